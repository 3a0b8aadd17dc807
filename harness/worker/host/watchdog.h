/* Waiting for a runner, and ending it when a job takes too long. */
#ifndef LS_WORKER_HOST_WATCHDOG_H
#define LS_WORKER_HOST_WATCHDOG_H

#include <stdbool.h>
#include <sys/types.h>

/* Returns the runner's wait status. SIGCHLD must be blocked. */
int ls_watchdog_wait(pid_t runner, bool *timed_out);

#endif
