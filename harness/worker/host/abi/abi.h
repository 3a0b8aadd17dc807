/* Checking that a function keeps to the calling convention. For the main thread alone. */
#ifndef LS_WORKER_HOST_ABI_ABI_H
#define LS_WORKER_HOST_ABI_ABI_H

#include "worker/host/protocol.h"

typedef struct ls_abi_call {
    ls_host_thunk thunk;
    ls_host_function function;
    const ls_host_convention *convention;
    void **arguments;
    void *result;
} ls_abi_call;

void ls_abi_describe(ls_host_registers *registers);

/* Gives what the thunk is to call in place of the function. `junked` has a bit for each narrow
 * argument whose upper half is to hold junk, and `*place` tells where the first of them goes. */
ls_host_function ls_abi_enter(uint32_t *place, const ls_abi_call *call, uint64_t junked);
/* Once the thunk has returned. False, with `*breach` untouched, if all is as it should be. */
bool ls_abi_leave(ls_host_breach *breach);

#endif
