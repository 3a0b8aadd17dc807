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
/* Adds to the reply the variables that pass the test; all of them if that is NULL. */
void ls_job_report_variables(const ls_module *module, const ls_host_job *job,
                             bool (*may_differ)(const char *start, size_t size));

#endif
