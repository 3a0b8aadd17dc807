/* The floating-point environment around a call. */
#ifndef LS_WORKER_HOST_MODES_H
#define LS_WORKER_HOST_MODES_H

#include "worker/host/protocol.h"

/* Takes the environment that loading left, which -ffast-math changes, as that of every call. */
void ls_modes_init(void);
void ls_modes_enter(ls_host_reply *reply, ls_host_rounding rounding);
void ls_modes_leave(ls_host_reply *reply);

#endif
