/* Making the calls of a sequence, on an object that lies in guarded memory. */
#ifndef LS_WORKER_HOST_SEQUENCE_H
#define LS_WORKER_HOST_SEQUENCE_H

#include "worker/host/module.h"

/* Runs and, if the job asks for that, times them. False, with the failure on the board, if a call
 * damaged a canary. */
bool ls_sequence_run(const ls_module *module, const ls_host_job *job);

#endif
