#include "suite/pool.h"

#include "base/error.h"
#include "base/system.h"
#include "suite/execute.h"
#include "suite/limits.h"
#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <time.h>

enum { NANOSECONDS = 1000000000, PROGRESS_INTERVAL = NANOSECONDS / 10 };

typedef struct slot {
    bool is_done;
    ls_result *result; /* NULL if memory ran out. */
    ls_text test;
    _Atomic uint64_t done, total; /* Cases. */
} slot;

typedef struct pool {
    const ls_pool_task *task;
    bool fails_fast;
    slot *slots;
    pthread_mutex_t lock; /* For what follows, and for each slot's `is_done`. */
    pthread_cond_t finished;
    size_t next;     /* The first check that no thread has taken. */
    size_t end;      /* No check from this one on is started. */
    size_t complete; /* How many are done. */
} pool;

static bool has_failed(const ls_result *result) { return ls_is_failure(ls_result_verdict(result)); }

static void note_progress(void *user, const char *what, uint64_t done, uint64_t total) {
    (void)what;
    slot *running = user;
    atomic_store_explicit(&running->done, done, memory_order_relaxed);
    atomic_store_explicit(&running->total, total, memory_order_relaxed);
}

static void fill_slot(const pool *p, size_t index) {
    slot *s = &p->slots[index];
    const ls_execution execution = {.check = &p->task->plan->checks[index],
                                    .cache = p->task->cache,
                                    .command_line = p->task->command_line,
                                    .test = p->task->tests ? &s->test : NULL,
                                    .progress = note_progress,
                                    .progress_user = s};
    if (ls_execute(&s->result, &execution, NULL) != LS_OK) return;
    /* No report needs the calls, which may be the whole history of a search. */
    ls_value_free(LS_TAKE(s->result->calls));
}

static void *work(void *argument) {
    pool *p = argument;
    pthread_mutex_lock(&p->lock);
    while (p->next < p->end) {
        const size_t index = p->next++;
        pthread_mutex_unlock(&p->lock);
        fill_slot(p, index);
        pthread_mutex_lock(&p->lock);
        if (p->fails_fast && has_failed(p->slots[index].result)) p->end = MIN(p->end, index + 1);
        p->slots[index].is_done = true;
        p->complete++;
        pthread_cond_signal(&p->finished);
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

/* A single check counts its cases, and a suite its checks. */
static void tell_progress(const pool *p, size_t index, size_t complete) {
    const ls_run_options *options = p->task->options;
    const ls_plan *plan = p->task->plan;
    if (!options->progress) return;
    const bool is_single = plan->count == 1;
    options->progress(options->user, plan->checks[index].name,
                      is_single ? p->slots[index].done : complete,
                      is_single ? p->slots[index].total : plan->count);
}

static void await_slot(pool *p, size_t index) {
    for (;;) {
        struct timespec deadline;
        clock_gettime(CLOCK_MONOTONIC, &deadline);
        deadline.tv_nsec += PROGRESS_INTERVAL;
        deadline.tv_sec += deadline.tv_nsec / NANOSECONDS;
        deadline.tv_nsec %= NANOSECONDS;
        pthread_mutex_lock(&p->lock);
        if (!p->slots[index].is_done)
            pthread_cond_clockwait(&p->finished, &p->lock, CLOCK_MONOTONIC, &deadline);
        const bool is_done = p->slots[index].is_done;
        const size_t complete = p->complete;
        pthread_mutex_unlock(&p->lock);
        if (is_done) return;
        tell_progress(p, index, complete);
    }
}

static ls_status take_result(ls_result **out, pool *p, size_t index, ls_error *error) {
    await_slot(p, index);
    slot *s = &p->slots[index];
    if (!s->result || s->test.failed) return ls_fail_memory(error);
    if (s->test.length) ls_text_add(p->task->tests, s->test.data);
    ls_text_clear(&s->test);
    *out = LS_TAKE(s->result);
    return LS_OK;
}

/* Under --fail-fast, all that follows the first failure counts as skipped, even if a thread got to
 * it, so that the verdicts do not depend on the number of threads. */
static ls_status hand_over(pool *p, ls_error *error) {
    const ls_pool_task *task = p->task;
    bool has_stopped = false;
    for (size_t i = 0; i < task->plan->count; i++) {
        ls_result *result;
        LS_TRY(has_stopped ? ls_execute_not(&result, &task->plan->checks[i], LS_SKIPPED,
                                            "not run, because of --fail-fast", error)
                           : take_result(&result, p, i, error));
        has_stopped |= p->fails_fast && has_failed(result);
        LS_TRY(ls_report_add(task->report, result, error));
        if (task->options->finished) task->options->finished(task->options->user, result);
    }
    return LS_OK;
}

static ls_status run_threads(pool *p, pthread_t *threads, size_t wanted, ls_error *error) {
    size_t started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, work, p) == 0) started++;
    if (!started) return ls_fail(error, LS_E_IO, "cannot start a thread to run the checks");
    const ls_status status = hand_over(p, error);
    pthread_mutex_lock(&p->lock);
    p->end = 0;
    pthread_mutex_unlock(&p->lock);
    while (started) pthread_join(threads[--started], NULL);
    return status;
}

ls_status ls_pool_run(const ls_pool_task *task, ls_error *error) {
    const size_t count = task->plan->count;
    if (count == 0) return LS_OK;
    /* Checks that run at once would disturb one another's timings. */
    const size_t usual_jobs = ls_job_has(task->command_line, LS_OPT_BENCH) ? 1 : ls_core_count();
    const size_t jobs = ls_job_whole(task->command_line, LS_OPT_JOBS, usual_jobs);
    const size_t thread_count = MIN(MIN(jobs, count), ls_affordable_jobs());
    pool p = {.task = task,
              .fails_fast = ls_job_has(task->command_line, LS_OPT_FAIL_FAST),
              .slots = calloc(count, sizeof *p.slots),
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .finished = PTHREAD_COND_INITIALIZER,
              .end = count};
    pthread_t *threads = calloc(thread_count, sizeof *threads);
    const ls_status status =
        p.slots && threads ? run_threads(&p, threads, thread_count, error) : ls_fail_memory(error);
    for (size_t i = 0; p.slots && i < count; i++) {
        ls_result_free(p.slots[i].result);
        ls_text_clear(&p.slots[i].test);
    }
    free(p.slots);
    free(threads);
    pthread_cond_destroy(&p.finished);
    pthread_mutex_destroy(&p.lock);
    return status;
}
