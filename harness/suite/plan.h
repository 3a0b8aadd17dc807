/* The checks of a run, before any has started. */
#ifndef LS_SUITE_PLAN_H
#define LS_SUITE_PLAN_H

#include "suite/side/side.h"

typedef struct ls_planned {
    char *name;
    char *group;      /* Shared by checks that differ only in their compiler; or NULL. */
    char *file;       /* Where it was written, or NULL, */
    size_t line;      /* and on which line, or 0. */
    ls_job *job;      /* With one candidate and one compiler. NULL if it could not be read. */
    char *problem;    /* Why it cannot run; or NULL. */
    bool is_skipped;  /* The problem is a reason to skip it, and no error. */
    bool is_left_out; /* And nothing else in the run makes up for that. */
    ls_words unused_filters; /* The run's, which its first check reports. */
    uint64_t file_hash;
    size_t position; /* Among the checks of all shards. */
} ls_planned;

/* Start from {0}. */
typedef struct ls_plan {
    ls_planned *checks;
    size_t count, capacity;
    ls_value *names; /* A dict of how often each name was asked for. */
} ls_plan;

/* Where checks come from. */
typedef struct ls_origin {
    const char *file; /* Or NULL. */
    size_t line;
    const char *label; /* The file, as the names of checks start; or NULL. */
    uint64_t file_hash;
} ls_origin;

/* Adds one check for each of the job's candidates, functions and compilers. What is wrong with the
 * job becomes a check with a problem. */
ls_status ls_plan_add(ls_plan *plan, const ls_origin *origin, const ls_job *job, ls_cache *cache,
                      ls_error *error);
/* `job` may be NULL. */
ls_status ls_plan_add_problem(ls_plan *plan, const ls_origin *origin, const ls_job *job,
                              const char *problem, ls_error *error);
/* Drops the checks for which `keeps` is false. */
void ls_plan_keep(ls_plan *plan, bool (*keeps)(const ls_planned *check, const void *context),
                  const void *context);
void ls_plan_clear(ls_plan *plan);
#define LS_AUTO_PLAN __attribute__((cleanup(ls_plan_clear))) ls_plan

/* In collect.c: adds the checks of a command line, reading its files and folders. */
ls_status ls_plan_collect(ls_plan *plan, const ls_job *command_line, ls_cache *cache,
                          ls_error *error);

/* In select.c: applies --filter and --replay, and numbers the checks that are left. */
ls_status ls_plan_select(ls_plan *plan, const ls_job *command_line, ls_error *error);
/* Text that is equal for equal checks, wherever their files lie; or NULL. */
char *ls_plan_fingerprint(const ls_plan *plan);
void ls_plan_keep_shard(ls_plan *plan, size_t shard, size_t shard_count);

#endif
