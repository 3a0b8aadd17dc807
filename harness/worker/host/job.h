/* Making the calls of one job. */
#ifndef LS_WORKER_HOST_JOB_H
#define LS_WORKER_HOST_JOB_H

#include "worker/host/module.h"

/* A death or a timeout between these two is blamed on the job. */
void ls_job_begin(const ls_host_job *job);
void ls_job_end(void);

/* Fills in the reply, but for state and variables. False, with the failure on the board, if a call
 * damaged a canary. */
bool ls_job_run(const ls_module *module, const ls_host_job *job);
/* Makes the forward call alone, into a reply of the caller's. Threads may do so at once, each with
 * a job and arenas of its own. */
bool ls_job_repeat(ls_host_failure *failure, const ls_module *module, const ls_host_job *job,
                   char *reply, _Atomic bool *is_in_call);

/* One call of a sequence, beyond what its job says. */
typedef struct ls_turn_call {
    const ls_module_step *step;
    void *object;     /* Where one more argument lies; or NULL if the job has them all. */
    size_t object_at; /* Its position. */
    void *result;     /* Or NULL, for the job's reply. */
    double *seconds;  /* Gains the time that it takes; or NULL. */
} ls_turn_call;

/* The first makes the call and gives its buffers, which the second reads back. Like the third, they
 * give NULL or false, with the failure on the board, if a canary is damaged. */
char *const *ls_job_call_turn(const ls_module *module, const ls_host_job *job,
                              const ls_turn_call *turn);
bool ls_job_finish_turn(const ls_module *module, const ls_host_job *job, char *const *placed);
bool ls_job_check_canaries(void);

/* Adds to the reply the variables that pass the test; all of them if that is NULL. */
void ls_job_report_variables(const ls_module *module, const ls_host_job *job,
                             bool (*may_differ)(const char *start, size_t size));

#endif
