/* All that the command does, as a library. docs/options.md describes the options. */
#ifndef LOCKSTEP_SUITE_H
#define LOCKSTEP_SUITE_H

#include <lockstep/result.h>

LS_BEGIN_DECLS

/* Jobs */

/* Files and options, under their command-line names. */
typedef struct ls_job ls_job;

LS_API ls_status ls_job_new(ls_job **out, ls_error *error);
/* Paths that are given from now on are relative to this folder. NULL: the current one. */
LS_API ls_status ls_job_set_folder(ls_job *job, const char *folder, ls_error *error);
LS_API ls_status ls_job_add_file(ls_job *job, const char *file, ls_error *error);
/* `option` is such as "--ulp" or "-I", or "--" for one argument of a program. `argument` is NULL
 * for an option that takes none. */
LS_API ls_status ls_job_set(ls_job *job, const char *option, const char *argument, ls_error *error);
/* Adds files and options from a line with shell-style quoting, such as "sum.c --fn sum --ulp 2".
 * After a failure the job is as it was. */
LS_API ls_status ls_job_parse(ls_job *job, const char *line, ls_error *error);
/* Likewise from the NULL-terminated words that follow `command`, such as "check" or "diff". */
LS_API ls_status ls_job_parse_words(ls_job *job, const char *command, const char *const *words,
                                    ls_error *error);
/* The options of a command, as its --help lists them. Release the text with ls_text_free(). */
LS_API ls_status ls_job_help(char **out, const char *command, ls_error *error);

/* The option's last argument: "" if it takes none, and NULL if it was not given. */
LS_API const char *ls_job_get(const ls_job *job, const char *option);
LS_API const char *ls_job_file(const ls_job *job, size_t position); /* As given; or NULL. */

/* Runs a job that describes one check by itself: its file's directives are not read. `calls` is a
 * list of the calls to make, or NULL for a search. A check that cannot be set up is LS_OK, with an
 * undecided result. */
LS_API ls_status ls_job_run(ls_result **out, const ls_job *job, const ls_value *calls,
                            ls_error *error);
LS_API void ls_job_free(ls_job *job);

/* Runs of many checks */

/* The callbacks are optional, and are called on the thread that started the run. */
typedef struct ls_run_options {
    size_t size;
    void (*finished)(void *user, const ls_result *result); /* For each result, in order. */
    ls_progress progress;
    void *user;
} ls_run_options;

static inline ls_run_options ls_run_defaults(void) {
    ls_run_options options = LS_ZEROED;
    options.size = sizeof options;
    return options;
}

typedef struct ls_suite ls_suite;

/* Collects the checks that `lockstep check` would run, given the job as its command line. A file
 * or directive that cannot be read is a check too, which ends undecided. */
LS_API ls_status ls_suite_new(ls_suite **out, const ls_job *job, ls_error *error);
LS_API size_t ls_suite_count(const ls_suite *suite);
LS_API const char *ls_suite_name(const ls_suite *suite, size_t position); /* Or NULL. */
/* What is already known to keep a check from running; or NULL. */
LS_API const char *ls_suite_problem(const ls_suite *suite, size_t position);
/* The report is the caller's to write: options such as --json have no effect here. */
LS_API ls_status ls_suite_run(ls_report **out, const ls_suite *suite, const ls_run_options *options,
                              ls_error *error);
LS_API void ls_suite_free(ls_suite *suite);

/* Compares the job's two files or folders, as `lockstep diff` does. */
LS_API ls_status ls_job_diff(ls_report **out, const ls_job *job, const ls_run_options *options,
                             ls_error *error);

LS_END_DECLS
#endif
