#include "check/deep/state.h"

#include "generate/deep/cases.h"
#include <math.h>

static const double position_budget = LS_WORK_MILLIONS(100), bulk_budget = LS_WORK_MILLIONS(60);
static const double most_seed_bytes = 64e6;
enum { BULK_CASES = 2048, MOST_FOLLOWED_INPUTS = 1 << 16 };

ls_status ls_deep_new(ls_deep **out, ls_run *run, bool generates, double deadline,
                      ls_error *error) {
    ls_deep *deep = *out = calloc(1, sizeof *deep);
    if (!deep || !(deep->seeds = ls_container(LS_LIST, 0, NULL))) return ls_fail_memory(error);
    deep->run = run;
    deep->deadline = deadline;
    LS_TRY(ls_easel_open(&deep->easel, run->pair.signature, error));
    const ls_check_options *options = &run->pair.criteria.options;
    /* A recording holds the cases that it was asked for, and no more. */
    deep->applies = generates && (!options->cases || options->time > 0) && !run->observer.passed &&
                    deep->easel.count > 0;
    return LS_OK;
}

void ls_deep_free(ls_deep *deep) {
    if (!deep) return;
    ls_easel_clear(&deep->easel);
    ls_follower_clear(&deep->follower);
    ls_value_free(deep->seeds);
    ls_text_clear(&deep->ladder_remarks);
    free(deep);
}

bool ls_deep_applies(const ls_deep *deep) { return deep && deep->applies; }

/* Only a branch that no case has taken yet makes it worth following cases that guide nothing. */
static ls_status gather_evidence(ls_deep *deep, const ls_case_batch *batch, ls_error *error) {
    double work = 0;
    if (!ls_follower_find_unreached(&deep->follower, NULL, NULL)) return LS_OK;
    const ls_value *calls[LS_DEEP_BATCH];
    for (size_t i = 0; i < batch->count; i++) calls[i] = batch->attempts[i].call;
    return ls_follow(&work, &deep->follower, LS_CANDIDATE, calls, batch->count, false, error);
}

ls_status ls_deep_see(ls_deep *deep, const ls_value *call, ls_error *error) {
    ls_deep_note_sizes(deep, call, true);
    if (!deep->applies) return LS_OK;
    deep->had_state |= deep->run->pair.history.changes > 0;
    if (deep->rounds > 0) return LS_OK;
    deep->seed_bytes += ls_call_weight(call);
    if (deep->seed_bytes > most_seed_bytes && ls_length(deep->seeds) > 0) {
        deep->follower.has_gaps = true;
        return LS_OK;
    }
    return ls_add_item(deep->seeds, NULL, ls_value_ref(call), error);
}

ls_status ls_deep_see_space(ls_deep *deep, const ls_space *space, ls_error *error) {
    const bool is_whole = deep->run->is_exhaustive;
    for (size_t i = 0; is_whole && deep->easel.sketches->axis_count && i < space->slice_count;
         i++) {
        LS_AUTO(ls_value) *call = NULL;
        LS_TRY(ls_space_call(&call, space, space->slices[i].first, error));
        ls_deep_note_sizes(deep, call, false);
    }
    deep->follower.has_gaps |= !is_whole || space->count > MOST_FOLLOWED_INPUTS;
    for (uint64_t next = 0; next < space->count && !deep->follower.has_gaps &&
                            ls_follower_find_unreached(&deep->follower, NULL, NULL);) {
        LS_AUTO_CASE_BATCH batch = {0};
        while (batch.count < LS_DEEP_BATCH && next < space->count)
            LS_TRY(ls_space_call(&batch.attempts[batch.count++].call, space, next++, error));
        LS_TRY(gather_evidence(deep, &batch, error));
    }
    return LS_OK;
}

static ls_status try_sketch(ls_deep *deep, ls_sketch *sketch, double budget, ls_error *error) {
    const uint64_t total = deep->stage == LS_POSITIONS ? ls_position_count(sketch) : BULK_CASES;
    for (uint64_t step = 0; step < total && ls_deep_goes_on(deep, budget);) {
        LS_AUTO_CASE_BATCH batch = {0};
        for (size_t i = 0; i < LS_DEEP_BATCH && step < total; i++, step++) {
            ls_deep_next_case(deep);
            if (deep->stage == LS_POSITIONS)
                ls_position_case(sketch, deep->sketched[LS_POSITIONS]);
            else
                ls_bulk_case(sketch);
            LS_TRY(ls_deep_take_sketch(&batch, deep, sketch, error));
        }
        LS_TRY(ls_deep_try(deep, &batch, error));
        if (!deep->failure->calls) LS_TRY(gather_evidence(deep, &batch, error));
    }
    return LS_OK;
}

static ls_status try_sketches(ls_deep *deep, double budget, ls_error *error) {
    const size_t count = deep->easel.count;
    for (size_t i = 0; i < count; i++)
        LS_TRY(try_sketch(deep, &deep->easel.sketches[i],
                          deep->work + (budget - deep->work) / (double)(count - i), error));
    return LS_OK;
}

static ls_status run_stage(ls_deep *deep, ls_error *error) {
    switch (deep->stage) {
    case LS_GUIDED: return ls_deep_guide(deep, error);
    case LS_POSITIONS: return try_sketches(deep, position_budget, error);
    case LS_BULK: return try_sketches(deep, bulk_budget, error);
    default: return deep->rounds == 0 ? ls_deep_climb(deep, error) : LS_OK;
    }
}

ls_status ls_deep_search(ls_failure *failure, ls_deep *deep, ls_error *error) {
    ls_pair *pair = &deep->run->pair;
    deep->failure = failure;
    if (pair->history.calls) LS_TRY(ls_pair_reset(pair, error));
    for (deep->stage = 0; deep->stage < LS_DEEP_STAGES && ls_deep_goes_on(deep, INFINITY);
         deep->stage++) {
        deep->work = 0;
        LS_TRY(run_stage(deep, error));
    }
    deep->rounds++;
    return LS_OK;
}
