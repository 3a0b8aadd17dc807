#include "worker/host/watchdog.h"

#include "base/allowance.h"
#include "worker/host/host.h"
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

enum { TICK_NANOSECONDS = 20000000 };

typedef struct account {
    uint64_t serial; /* Of the job that is being charged. */
    ls_allowance allowance;
} account;

static bool is_overdue(account *job, pid_t runner) {
    const uint64_t serial = ls_board->serial;
    if (serial % 2 == 0) return false;
    if (serial != job->serial)
        *job = (account){serial, ls_allowance_start(runner, ls_board->timeout)};
    return ls_allowance_is_spent(&job->allowance) && ls_board->serial == serial;
}

int ls_watchdog_wait(pid_t runner, bool *timed_out) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    account job = {0};
    *timed_out = false;
    int wait_status = SIGKILL;
    while (waitpid(runner, &wait_status, WNOHANG) == 0) {
        if (sigtimedwait(&child_ended, NULL, &(struct timespec){0, TICK_NANOSECONDS}) > 0) continue;
        ls_host_trim_output();
        if (!*timed_out && is_overdue(&job, runner)) *timed_out = kill(runner, SIGKILL) == 0;
    }
    return wait_status;
}
