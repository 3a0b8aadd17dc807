/* The other end of the macros in lockstep/probe.h. */
#ifndef LS_WORKER_HOST_HOOKS_PROBES_H
#define LS_WORKER_HOST_HOOKS_PROBES_H

#include "worker/host/protocol.h"

/* Sends the probes that this thread meets to the job's journal, or nowhere if it has none. */
void ls_probes_begin(const ls_host_job *job);

#endif
