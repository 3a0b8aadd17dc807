/* Comparing data files and folders, as `lockstep diff` does. docs/formats.md has the rules. */
#ifndef LOCKSTEP_FILES_H
#define LOCKSTEP_FILES_H

#include <lockstep/result.h>

LS_BEGIN_DECLS

typedef struct ls_files_options {
    size_t size;
    const ls_compare_options *compare; /* NULL: the defaults. */
    /* A dtype's name: a file in no other format is a bare dump of such elements. Or NULL. */
    const char *raw;
    ls_progress progress; /* Told how many bytes of a large reference file are done; or NULL. */
    void *progress_user;
} ls_files_options;

static inline ls_files_options ls_files_defaults(void) {
    ls_files_options options = LS_ZEROED;
    options.size = sizeof options;
    return options;
}

/* Compares two files, or two folders file by file, and adds one result for each pair to the
 * report. A file that cannot be read, or a pair with nothing to compare, gives an undecided result
 * that says why. The call itself fails for bad options, a name that does not exist, a folder
 * against a file, and two folders without files. */
LS_API ls_status ls_compare_files(ls_report *report, const char *reference, const char *candidate,
                                  const ls_files_options *options, ls_error *error);

LS_END_DECLS
#endif
