/* Making one call for each row of a table of arguments. */
#ifndef LS_WORKER_HOST_SWEEP_H
#define LS_WORKER_HOST_SWEEP_H

#include "worker/host/abi/abi.h"

/* The call has the job's own arguments, with its buffers in place. */
void ls_sweep_run(const ls_abi_call *call, const ls_host_job *job);

#endif
