#include "worker/host/sequence.h"

#include "worker/host/arena.h"
#include "worker/host/host.h"
#include "worker/host/job.h"
#include <math.h>
#include <string.h>

enum { MOST_KEPT_TURNS = 32, IGNORED_RESULT_WORDS = 32 };

/* What the object holds before the first step, by placement. */
static const unsigned char junk[] = {0xC7, 0x4B, 0xFF};

typedef struct sequence {
    const ls_module *module;
    const ls_host_job *job;
    const ls_host_plan *plan;
    uint32_t *current; /* In the reply, where it outlasts a crash. */
    char *object;
    size_t kept_count;
    uint32_t kept[MOST_KEPT_TURNS];
} sequence;

static const ls_host_turn *turn_at(const sequence *run, uint32_t position) {
    return (const ls_host_turn *)ls_host_input(run->plan->turns) + position;
}

static ls_host_job job_of(const sequence *run, const ls_host_turn *turn) {
    ls_host_job job = *run->job;
    job.plan = turn->plan;
    job.reply += turn->reply;
    return job;
}

static const ls_host_pass *pass_of(const ls_host_turn *turn) {
    return &((const ls_host_plan *)ls_host_input(turn->plan))->passes[LS_HOST_FORWARD];
}

/* An object may keep a pointer to a buffer of a step that runs once, and use it in later steps. So
 * such buffers stay where they are, and are read back at the end. */
static bool take_turn(sequence *run, uint32_t position, double *seconds) {
    const ls_host_turn *turn = turn_at(run, position);
    const ls_host_job job = job_of(run, turn);
    max_align_t ignored[IGNORED_RESULT_WORDS];
    ls_turn_call call = {.step = &run->module->steps[turn->step], .object_at = turn->object_at};
    call.seconds = seconds;
    if (turn->use == LS_HOST_OBJECT_BY_ADDRESS) call.object = &run->object;
    if (turn->use == LS_HOST_OBJECT_BY_VALUE) call.object = run->object;
    if (!pass_of(turn)->result_room) call.result = ignored;
    if (turn->use == LS_HOST_OBJECT_RETURNED) call.result = run->object;
    *run->current = position;
    char *const *placed = ls_job_call_turn(run->module, &job, &call);
    if (!placed) return false;
    if (!turn->keeps_buffers || run->kept_count == MOST_KEPT_TURNS || !ls_arenas_shelve())
        return ls_job_finish_turn(run->module, &job, placed);
    run->kept[run->kept_count++] = position;
    return true;
}

static bool run_once(sequence *run, double *seconds) {
    run->object = *ls_arenas_place(&run->plan->object, 1, run->job->placement);
    memset(run->object, junk[run->job->placement % sizeof junk], run->plan->object.size);
    ls_arenas_shelve();
    for (uint32_t i = 0; i < run->plan->turn_count; i++)
        if (!take_turn(run, i, seconds)) return false;
    while (run->kept_count) {
        const ls_host_turn *turn = turn_at(run, *run->current = run->kept[--run->kept_count]);
        const ls_host_job job = job_of(run, turn);
        if (!ls_job_finish_turn(run->module, &job, ls_arenas_unshelve(pass_of(turn)->buffer_count)))
            return false;
    }
    *run->current = run->plan->turn_count;
    ls_arenas_unshelve(1);
    return ls_job_check_canaries();
}

bool ls_sequence_run(const ls_module *module, const ls_host_job *job) {
    sequence run = {.module = module, .job = job, .plan = ls_host_input(job->plan)};
    run.current = (uint32_t *)(ls_host_reply_of(job) + run.plan->current_turn);
    if (!run_once(&run, NULL)) return false;
    if (!(job->timing > 0)) return true;
    const double end = ls_host_seconds_on(CLOCK_MONOTONIC) + job->timing;
    double quickest = INFINITY;
    do {
        double seconds = 0;
        if (!run_once(&run, &seconds)) return false;
        quickest = fmin(quickest, seconds);
    } while (ls_host_seconds_on(CLOCK_MONOTONIC) < end);
    ((ls_host_reply *)ls_host_reply_of(job))->seconds = quickest;
    return true;
}
