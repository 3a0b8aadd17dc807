#include "worker/host/watchdog.h"

#include "worker/host/host.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TICK_NANOSECONDS = 20000000 };
/* A job that neither computes nor sleeps, as when it is stopped, is charged at this rate. */
#define LEAST_RATE 0.02

/* A job is charged for the time in which it computes or sleeps, but not for that in which it waits
 * for a core, so that a busy machine makes no false timeouts. */
typedef struct account {
    uint64_t serial;
    double wall, cpu; /* At the last tick. */
    double charged;
} account;

static bool is_asleep(pid_t runner) {
    char text[128];
    snprintf(text, sizeof text, "/proc/%d/stat", runner);
    const int descriptor = open(text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return true;
    const ssize_t length = read(descriptor, text, sizeof text - 1);
    close(descriptor);
    text[length > 0 ? length : 0] = '\0';
    const char *name_end = strrchr(text, ')');
    return !name_end || strncmp(name_end, ") S", strlen(") S")) == 0;
}

static bool is_overdue(account *job, pid_t runner) {
    const uint64_t serial = ls_board->serial;
    clockid_t cpu_clock;
    if (serial % 2 == 0 || clock_getcpuclockid(runner, &cpu_clock) != 0) return false;
    const account earlier = *job;
    *job = (account){serial, ls_host_seconds_on(CLOCK_MONOTONIC), ls_host_seconds_on(cpu_clock), 0};
    if (serial != earlier.serial) return false;
    const double elapsed = job->wall - earlier.wall;
    double charge = is_asleep(runner) ? elapsed : job->cpu - earlier.cpu;
    if (charge > elapsed) charge = elapsed; /* Several threads. */
    if (charge < LEAST_RATE * elapsed) charge = LEAST_RATE * elapsed;
    job->charged = earlier.charged + charge;
    const double timeout = ls_board->timeout;
    return timeout > 0 && job->charged >= timeout && ls_board->serial == serial;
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
