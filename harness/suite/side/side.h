/* What --ref and --cand name, and the paths that run it. */
#ifndef LS_SUITE_SIDE_SIDE_H
#define LS_SUITE_SIDE_SIDE_H

#include "suite/options/job.h"
#include <lockstep/compiled.h>

/* Sides open in this order, so that one with a prototype can lend it to the other. */
typedef enum ls_side_kind {
    LS_SIDE_SOURCE,
    LS_SIDE_LIBRARY,
    LS_SIDE_PYTHON,
    LS_SIDE_EXEC,
    LS_SIDE_BUILD, /* FILE, built by --ref-build or --cand-build. */
    LS_SIDE_EXPECT,
    LS_SIDE_GOLDEN,
} ls_side_kind;

typedef struct ls_side_spec {
    ls_side_kind kind;
    bool is_reference;
    bool follows_file;  /* It builds FILE, or has it in place of {src}. */
    char *target;       /* The file, library, command or folder, as it was written. */
    const char *folder; /* What that is relative to, or NULL. Borrowed from the job. */
    char *function;     /* NULL for a program, and until the functions of a file are listed. */
} ls_side_spec;

/* `side` starts zeroed, and takes only what the setting states. */
ls_status ls_side_read(ls_side_spec *side, const ls_setting *setting, ls_error *error);
void ls_side_clear(ls_side_spec *side);

/* Start from {0}. */
typedef struct ls_sides {
    ls_side_spec reference, candidate;
    bool only_records; /* --record, with no candidate: that is then the reference again. */
} ls_sides;

/* Reads the job's last --ref and --cand, and fills in what each leaves out. */
ls_status ls_sides_read(ls_sides *out, const ls_job *job, ls_error *error);
void ls_sides_clear(ls_sides *sides);
#define LS_AUTO_SIDES __attribute__((cleanup(ls_sides_clear))) ls_sides

/* Refuses one side that is named alone, where the other can only be the same function. */
ls_status ls_sides_require_two(const ls_sides *sides, const ls_job *job, ls_error *error);

/* Whether --fn, --ref or --cand holds the name of a function. */
bool ls_job_names_function(const ls_job *job);

/* Whether a side takes files in any language, each of which is then one check. */
bool ls_job_checks_corpus(const ls_job *job);
/* Whether a file is what an expect: reference reads for another, as a.txt is for expect:{src}.txt.
 */
bool ls_job_expects(const ls_job *job, const char *file);
bool ls_side_is_program(const ls_side_spec *side);   /* Whatever its file holds. */
bool ls_sides_are_one_source(const ls_sides *sides); /* The same file and, if any, function. */

/* The rest is in paths.c. */

/* The names of the functions to check when the job names none: a list, which is empty if the sides
 * are whole programs. */
ls_status ls_sides_functions(ls_value **out, const ls_sides *sides, const ls_job *job,
                             ls_cache *cache, ls_error *error);

/* Start from {0}. */
typedef struct ls_paths {
    ls_path *reference, *candidate; /* No candidate, if the job only records. */
    ls_path *prepare;               /* Or NULL. */
    char *unused_fix;               /* A warning; or NULL. */
} ls_paths;

/* The two paths of one check, with --arg, --alias and --split applied. `recording` is the name
 * under which a golden: side was recorded. */
ls_status ls_paths_open(ls_paths *out, const ls_job *job, const char *recording, ls_cache *cache,
                        ls_error *error);
ls_signature *ls_paths_signature(const ls_paths *paths); /* The one that cases follow, or NULL. */
void ls_paths_clear(ls_paths *paths);
#define LS_AUTO_PATHS __attribute__((cleanup(ls_paths_clear))) ls_paths

#endif
