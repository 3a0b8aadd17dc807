/* Giving OpenMP code another team of threads than it would have. */
#ifndef LS_WORKER_HOST_OPENMP_H
#define LS_WORKER_HOST_OPENMP_H

#include "worker/host/protocol.h"

/* Whether the loaded object brought an OpenMP run-time library. */
bool ls_openmp_find(void *handle);
void ls_openmp_enter(ls_host_team team);
void ls_openmp_leave(ls_host_team team);

#endif
