/* Threads that merely start together seldom overlap, on one core or on a busy machine. So a timer
 * also stops each at arbitrary instructions, for long enough that the others make whole calls. */
#include "worker/host/threads/race.h"

#include "worker/host/arena.h"
#include "worker/host/host.h"
#include "worker/host/job.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { RUN_NANOSECONDS = 12000, NAP_NANOSECONDS = 20000, LEAST_CALLS = 2 };
enum { MOST_NAPS = 4 };        /* In a pause. The others may be waiting for a lock that it holds. */
enum { TICKS_PER_PAUSE = 32 }; /* A call may be too short for the timer to meet. */
enum { FIRST_PAUSE_STRIDE = 1009 }; /* Nanoseconds by which it moves from job to job. */
#define WAKING_SECONDS 1e-4

typedef struct racer {
    pthread_t thread;
    uint32_t number;
    const ls_host_job *job;
    timer_t timer;
    atomic_bool is_in_call;
    _Atomic uint32_t ticks_left;
    uint64_t calls;
} racer;

static struct {
    const ls_module *module;
    const ls_host_race *rules;
    pthread_barrier_t start;
    pthread_mutex_t turn;
    _Atomic uint32_t asleep;
    _Atomic uint32_t unsatisfied; /* Threads that have not yet had all their pauses. */
    _Atomic uint64_t calls;
    atomic_bool is_decided;
} race;

static _Thread_local racer *self;

/* Of the reply, up to the variables. */
static size_t passes_size(const ls_host_job *job) {
    return ((const ls_host_plan *)ls_host_input(job->plan))->variables;
}

static void set_timer(long nanoseconds) {
    timer_settime(self->timer, 0, &(struct itimerspec){.it_value.tv_nsec = nanoseconds}, NULL);
}

static void pause_if_in_call(int signal_number) {
    (void)signal_number;
    const int saved = errno;
    const uint64_t enough = race.calls + LEAST_CALLS;
    for (int i = 0; self->is_in_call && i < MOST_NAPS && race.calls < enough; i++)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    self->ticks_left -= MIN(self->ticks_left, self->is_in_call ? TICKS_PER_PAUSE : 1);
    if (self->ticks_left) set_timer(RUN_NANOSECONDS);
    errno = saved;
}

static void start_pausing(void) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX - 2};
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_MONOTONIC, &event, &self->timer) != 0)
        ls_host_refuse("cannot make a timer for a thread: %s", strerror(errno));
    prctl(PR_SET_TIMERSLACK, 1);
    pthread_barrier_wait(&race.start);
    /* The first calls may be the only ones to race, as over a table that is filled once. */
    race.asleep--;
    const double patience = ls_host_seconds_on(CLOCK_MONOTONIC) + WAKING_SECONDS;
    while (race.asleep && ls_host_seconds_on(CLOCK_MONOTONIC) < patience) continue;
    set_timer(1 + (long)(ls_board->serial * FIRST_PAUSE_STRIDE % RUN_NANOSECONDS));
}

/* Ends the race if the call fails, or its reply is not the one that it had alone. */
static void call_again(char *reply, size_t size) {
    char *alone = ls_host_reply_of(self->job);
    ls_host_failure failure = {0};
    if (race.rules->in_turn) pthread_mutex_lock(&race.turn);
    const bool is_intact =
        ls_job_repeat(&failure, race.module, self->job, reply, &self->is_in_call);
    race.calls++;
    if (race.rules->in_turn) pthread_mutex_unlock(&race.turn);
    if (is_intact && memcmp(reply, alone, size) == 0) return;
    if (atomic_exchange(&race.is_decided, true)) return;
    if (!is_intact) ls_board->failure = failure;
    memcpy(alone, reply, size);
    ((ls_host_reply *)alone)->was_disturbed = true;
}

static void *run_racer(void *argument) {
    self = argument;
    const size_t size = passes_size(self->job);
    char *reply = ls_host_map(size, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    memcpy(reply, ls_host_reply_of(self->job), size);
    ls_arenas_choose(self->number);
    start_pausing();
    for (bool is_satisfied = false; !race.is_decided && race.unsatisfied;) {
        call_again(reply, size);
        if (is_satisfied || ++self->calls < LEAST_CALLS || self->ticks_left) continue;
        is_satisfied = true;
        race.unsatisfied--;
    }
    timer_delete(self->timer);
    munmap(reply, size);
    return NULL;
}

bool ls_race_run(const ls_module *module, const ls_host_job *job) {
    racer racers[LS_HOST_MOST_RACERS];
    const uint32_t count = job->race.threads;
    race.module = module;
    race.rules = &job->race;
    race.asleep = race.unsatisfied = count;
    race.is_decided = false;
    memcpy(ls_host_reply_of(job), ls_host_reply_of(job - 1), passes_size(job));
    pthread_barrier_init(&race.start, NULL, count);
    pthread_mutex_init(&race.turn, NULL);
    sigaction(SIGRTMAX - 2,
              &(struct sigaction){.sa_handler = pause_if_in_call, .sa_flags = SA_RESTART}, NULL);
    for (uint32_t i = 0; i < count; i++) {
        racers[i] = (racer){
            .number = i, .job = job - count + i, .ticks_left = job->race.pauses * TICKS_PER_PAUSE};
        const int problem = pthread_create(&racers[i].thread, NULL, run_racer, &racers[i]);
        if (problem) ls_host_refuse("cannot start %u threads: %s", count, strerror(problem));
    }
    for (uint32_t i = 0; i < count; i++) pthread_join(racers[i].thread, NULL);
    pthread_barrier_destroy(&race.start);
    return ls_board->failure.cause == LS_HOST_NO_FAILURE;
}
