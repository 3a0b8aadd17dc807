#include "base/allowance.h"
#include "support/support.h"
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const double allowed = 0.1;

static double seconds_on(clockid_t clock) {
    struct timespec time;
    cr_assert_eq(clock_gettime(clock, &time), 0);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void *spin(void *stop) {
    while (!atomic_load((atomic_bool *)stop)) continue;
    return NULL;
}

Test(allowance, a_thread_is_not_charged_for_waiting_for_a_core) {
    cpu_set_t one = {0};
    CPU_SET((size_t)sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    atomic_bool stop = false;
    pthread_t rivals[2];
    for (size_t i = 0; i < 2; i++) cr_assert_eq(pthread_create(&rivals[i], NULL, spin, &stop), 0);
    const double before = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    for (ls_allowance own = ls_allowance_start_own(allowed); !ls_allowance_is_spent(&own);)
        continue;
    const double computed = seconds_on(CLOCK_THREAD_CPUTIME_ID) - before;
    atomic_store(&stop, true);
    for (size_t i = 0; i < 2; i++) pthread_join(rivals[i], NULL);
    cr_assert(computed > allowed / 2 && computed < 2 * allowed, "%g", computed);
}

Test(allowance, a_thread_answers_for_the_processes_that_it_starts) {
    atomic_bool never = false;
    const pid_t child = fork();
    if (child == 0) spin(&never);
    clockid_t clock;
    cr_assert_eq(clock_getcpuclockid(child, &clock), 0);
    while (seconds_on(clock) < allowed) usleep(10000);
    const double counted = ls_family_own_activity().cpu - seconds_on(CLOCK_THREAD_CPUTIME_ID);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    cr_assert_gt(counted, allowed / 2);
}
