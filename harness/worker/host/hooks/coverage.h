/* The functions that -fsanitize-coverage makes code call, and stand-ins for memcmp() and its kin.
 */
#ifndef LS_WORKER_HOST_HOOKS_COVERAGE_H
#define LS_WORKER_HOST_HOOKS_COVERAGE_H

#include "worker/host/module.h"

void ls_coverage_begin(const ls_module *module, const ls_host_job *job);

#endif
