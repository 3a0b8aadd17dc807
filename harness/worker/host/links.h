/* Pointers within a call's data: addresses while it runs, and targets before and after. */
#ifndef LS_WORKER_HOST_LINKS_H
#define LS_WORKER_HOST_LINKS_H

#include "worker/host/module.h"

/* `buffers` has the address of each buffer of the pass. */
void ls_links_to_addresses(const ls_module *module, const ls_host_pass *pass, char *const *buffers);
/* For buffers that lie in the arenas. */
void ls_links_to_targets(const ls_module *module, const ls_host_pass *pass, char *const *buffers);

#endif
