/* Judging the cases of the deep search, and counting their work. None moves the state on. */
#include "check/deep/state.h"

#include "base/system.h"
#include "check/finite.h"
#include "pair/prepare.h"
#include <math.h>
#include <string.h>
#include <xxhash.h>

/* The work of one request, beside that of its bytes. One that judging asks for is not batched. */
enum {
    BATCHED_REQUEST = 2500,
    LONE_REQUEST = 10000,
    SLOW_REQUEST = 60000,
    THREADED_REQUEST = 20000,
    EACH_TURN = 2000,
    RACE = 500000,
    RECOMPILE = 3000000
};
static const double per_byte = 0.6, per_byte_measured = 2;

void ls_case_batch_clear(ls_case_batch *batch) {
    for (; batch->count > 0; batch->count--) ls_attempt_clear(&batch->attempts[batch->count - 1]);
}

bool ls_deep_goes_on(const ls_deep *deep, double budget) {
    return !deep->failure->calls && deep->work < budget && ls_now() < deep->deadline;
}

void ls_deep_next_case(ls_deep *deep) {
    const ls_check_options *options = &deep->run->pair.criteria.options;
    const uint64_t seed = XXH3_64bits_withSeed(options->name, strlen(options->name), options->seed);
    ls_draw_restart(deep->easel.draw, ~seed + deep->stage, deep->sketched[deep->stage]++);
}

/* What the options do to every generated case. It may leave the attempt without a call. */
static ls_status admit(ls_attempt *attempt, ls_pair *pair, ls_error *error) {
    bool changed = false;
    if (pair->criteria.options.finite)
        LS_TRY(ls_make_finite(&changed, &attempt->call, pair, error));
    return ls_attempt_prepare(attempt, pair, error);
}

ls_status ls_deep_take_sketch(ls_case_batch *batch, ls_deep *deep, ls_sketch *sketch,
                              ls_error *error) {
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(ls_easel_finish(&call, &deep->easel, sketch, error));
    deep->work += LONE_REQUEST + ls_call_weight(call);
    if (!call) return LS_OK;
    ls_attempt *attempt = &batch->attempts[batch->count++];
    *attempt = (ls_attempt){.call = LS_TAKE(call)};
    LS_TRY(admit(attempt, &deep->run->pair, error));
    batch->count -= !attempt->call;
    return LS_OK;
}

void ls_deep_note_sizes(ls_deep *deep, const ls_value *call, bool is_usual) {
    ls_easel *easel = &deep->easel;
    for (ls_sketch *sketch = easel->sketches; sketch < easel->sketches + easel->count; sketch++) {
        for (ls_axis *axis = sketch->axes; axis < sketch->axes + sketch->axis_count; axis++) {
            const int64_t length = ls_easel_length(easel, sketch, axis, call);
            if (length > axis->largest) axis->largest = length;
            if (length > axis->usual && is_usual) axis->usual = length;
        }
    }
}

static unsigned batched_variants(const ls_pair *pair, ls_side side) {
    if (!ls_side_has(pair, side, LS_CAN_BATCH)) return 0;
    return ls_usual_variants(pair, side) | ls_further_variants(pair, side);
}

static ls_status fetch(ls_deep *deep, ls_attempt *attempts, size_t count, ls_error *error) {
    const ls_pair *pair = &deep->run->pair;
    for (ls_side side = 0; side < LS_SIDES; side++)
        LS_TRY(ls_attempts_fetch(attempts, count, pair, side, batched_variants(pair, side), error));
    return LS_OK;
}

/* Of a side's batched requests for a case, and of `others` that judging it took. */
static double work_of(const ls_deep *deep, const ls_attempt *attempt, ls_side side, double others) {
    const ls_pair *pair = &deep->run->pair;
    const ls_outcome *outcome = attempt->outcomes[side][LS_PLAIN];
    const double bytes = ls_call_weight(attempt->call);
    const int batched = __builtin_popcount(batched_variants(pair, side));
    /* The code's own work is known only for usual sizes. On the ladder, time stands in for it. */
    const double each =
        (deep->stage == LS_LADDER ? 0 : ls_follower_pace(&deep->follower) * bytes) +
        (outcome && outcome->took_a_process ? LS_WORK_OF_PROCESS : 0) +
        (ls_side_has(pair, side, LS_CAN_TEAM) ? THREADED_REQUEST : 0) +
        (deep->easel.sequence ? EACH_TURN * (double)ls_length(ls_call_args(attempt->call)) : 0);
    return batched * (BATCHED_REQUEST + per_byte * bytes + each) +
           others * ((batched ? LONE_REQUEST : SLOW_REQUEST) + per_byte_measured * bytes + each);
}

static uint64_t compiles_of(const ls_pair *pair) {
    return pair->sessions[LS_REFERENCE]->compiles + pair->sessions[LS_CANDIDATE]->compiles;
}

ls_status ls_deep_judge(ls_deep *deep, ls_attempt *attempt, ls_error *error) {
    ls_run *run = deep->run;
    ls_session *const *sessions = run->pair.sessions;
    const double started = ls_now();
    LS_TRY(fetch(deep, attempt, 1, error));
    const uint64_t before[] = {sessions[LS_REFERENCE]->requests, sessions[LS_CANDIDATE]->requests};
    const uint64_t compiles = compiles_of(&run->pair);
    run->pair.is_deep = true;
    const ls_status status = ls_run_judge(run->finding, run, attempt, error);
    run->pair.is_deep = false;
    LS_TRY(status);
    const ls_outcome *plain = attempt->outcomes[LS_CANDIDATE][LS_PLAIN];
    if (run->pair.criteria.options.threads > 1 && plain && plain->changes_state) deep->work += RACE;
    if (ls_pair_recompiles(&run->pair) && deep->stage != LS_LADDER)
        deep->work += RECOMPILE * (double)(compiles_of(&run->pair) - compiles);
    if (run->finding->verdict == LS_PASS && deep->stage != LS_LADDER)
        run->slowest_case = fmax(run->slowest_case, ls_now() - started);
    for (ls_side side = 0; side < LS_SIDES; side++)
        deep->work +=
            work_of(deep, attempt, side, (double)(sessions[side]->requests - before[side]));
    return LS_OK;
}

ls_status ls_deep_count(ls_deep *deep, ls_attempt *attempt, ls_error *error) {
    static const char *const phrases[LS_DEEP_STAGES] = {"guided", "by position", "in bulk",
                                                        "on the ladder of sizes"};
    ls_run *run = deep->run;
    LS_TRY(ls_run_count(run, attempt, error));
    deep->judged[deep->stage]++;
    ls_deep_note_sizes(deep, attempt->call, false);
    if (!ls_run_has_failed(run)) return LS_OK;
    *deep->failure = (ls_failure){.calls = ls_list(ls_value_ref(attempt->call)),
                                  .attempt = *attempt,
                                  .seed = run->pair.criteria.options.seed,
                                  .number = run->result->cases,
                                  .stage = phrases[deep->stage]};
    *attempt = (ls_attempt){0};
    return deep->failure->calls ? LS_OK : ls_fail_memory(error);
}

ls_status ls_deep_try(ls_deep *deep, ls_case_batch *batch, ls_error *error) {
    LS_TRY(fetch(deep, batch->attempts, batch->count, error));
    for (size_t i = 0; i < batch->count && !deep->failure->calls; i++) {
        LS_TRY(ls_deep_judge(deep, &batch->attempts[i], error));
        LS_TRY(ls_deep_count(deep, &batch->attempts[i], error));
    }
    return LS_OK;
}
