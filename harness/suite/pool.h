/* Running a plan's checks on several threads, with their results handed over in order. */
#ifndef LS_SUITE_POOL_H
#define LS_SUITE_POOL_H

#include "result/result.h"
#include "suite/plan.h"

typedef struct ls_pool_task {
    const ls_plan *plan;
    const ls_job *command_line;
    ls_cache *cache;
    const ls_run_options *options;
    ls_report *report;
    ls_text *tests; /* Receives each failure as a Criterion test; or NULL. */
} ls_pool_task;

ls_status ls_pool_run(const ls_pool_task *task, ls_error *error);

#endif
