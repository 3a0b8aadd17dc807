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
/* Adds to the reply the variables that pass the test; all of them if that is NULL. */
void ls_job_report_variables(const ls_module *module, const ls_host_job *job,
                             bool (*may_differ)(const char *start, size_t size));

#endif
