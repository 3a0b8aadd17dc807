/* Running one planned check, from its paths to a finished result. */
#ifndef LS_SUITE_EXECUTE_H
#define LS_SUITE_EXECUTE_H

#include "result/result.h"
#include "suite/plan.h"

typedef struct ls_execution {
    const ls_planned *check;
    ls_cache *cache;
    const ls_job *command_line; /* For the replay command; or NULL, for none. */
    const ls_value *calls;      /* To make in place of a search; or NULL. */
    ls_text *test;              /* Receives the failure as a Criterion test; or NULL. */
    ls_progress progress;
    void *progress_user;
} ls_execution;

/* Whatever keeps the check from running becomes an undecided result. */
ls_status ls_execute(ls_result **out, const ls_execution *execution, ls_error *error);
/* The result of a check that did not run. */
ls_status ls_execute_not(ls_result **out, const ls_planned *check, ls_verdict verdict,
                         const char *reason, ls_error *error);

#endif
