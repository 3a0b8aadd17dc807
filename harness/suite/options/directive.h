/* Finding the lines of a file that describe checks. */
#ifndef LS_SUITE_OPTIONS_DIRECTIVE_H
#define LS_SUITE_OPTIONS_DIRECTIVE_H

#include "suite/options/job.h"

typedef struct ls_directive {
    size_t line;
    char *options;       /* What follows "lockstep:", with continued lines joined. */
    bool is_defaults;    /* It is no check, but lies under the later ones. */
    const char *mistake; /* Why the line is not quite a directive; or NULL. */
} ls_directive;

/* Start from {0}. */
typedef struct ls_directives {
    ls_directive *items;
    size_t count, capacity;
} ls_directives;

bool ls_is_source_file(const char *file); /* By its extension, as the next one. */
bool ls_is_list_file(const char *file);   /* A .lockstep file. */

/* Adds the directives in the text of a .lockstep file, if `is_list`, or else of a C file. The text
 * is followed by a NUL. */
ls_status ls_directives_find(ls_directives *out, const char *text, size_t length, bool is_list,
                             ls_error *error);
/* In a file of an unknown language, where one is a whole line after // or #. Overwrites the text.
 */
ls_status ls_directives_find_in_foreign(ls_directives *out, ls_text *text, ls_error *error);
void ls_directives_clear(ls_directives *directives);

/* The job that a directive in `file` describes. */
ls_status ls_directive_read(ls_job **out, const ls_directive *directive, const char *file,
                            ls_error *error);

#endif
