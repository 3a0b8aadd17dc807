/* Timing calls, with nothing but the calls between two readings of the clock. */
#ifndef LS_WORKER_HOST_STOPWATCH_H
#define LS_WORKER_HOST_STOPWATCH_H

#include "worker/host/module.h"

/* The seconds that one forward call takes, from repeating it for the job's `timing`. The job has
 * run once, so its reply says which buffers must be restored between calls. */
double ls_stopwatch_run(const ls_module *module, const ls_host_job *job);

#endif
