/* Making several calls at once, each from a thread of its own. */
#ifndef LS_WORKER_HOST_RACE_H
#define LS_WORKER_HOST_RACE_H

#include "worker/host/module.h"

/* Each thread repeats one of the jobs before this one. The first to get another reply than that job
 * had puts it in its place. This job's own reply is that of the last. False, with the failure on
 * the board, if a call damaged a canary. */
bool ls_race_run(const ls_module *module, const ls_host_job *job);

#endif
