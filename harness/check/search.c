#include "check/search.h"

#include "base/error.h"
#include "base/system.h"
#include "check/deep/deep.h"
#include "check/exhaustive/exhaustive.h"
#include "check/finite.h"
#include "check/saved.h"
#include "generate/source/stream.h"

#include "pair/prepare.h"
#include "value/tensor.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { DEFAULT_CASES = 1000, DISCARDS_PER_CASE = 10 };
enum { CASES_PER_SHAPE = 11 }; /* A prime, so that each kind of case gets to choose sizes. */
/* A batch grows while it is this quick, which also bounds the memory that it holds. */
static const double batch_seconds = 0.02;

typedef struct search {
    ls_run *run;
    ls_stream_plan plan;
    ls_stream *stream;
    const ls_fixed_cases *fixed; /* Those of the reference; or NULL. */
    ls_source *fixed_sources[2];
    uint64_t planned; /* 0 if only time ends the search. */
    uint64_t pause;   /* If so, the cases after which the deep search has its turn; or 0. */
    ls_deep *deep;    /* NULL without a signature. */
    ls_exhaustion *exhaustion; /* NULL unless every input is to be tried. */
    uint64_t drawn, judged;
    uint64_t discarded;   /* By --prepare. These do not count as drawn. */
    uint64_t made_finite; /* Recorded cases that --finite changed. */
    bool goes_further;
    double deadline;
    ls_attempt queue[LS_LARGEST_BATCH];
    ls_case_origin origins[LS_LARGEST_BATCH]; /* Of the latest cases drawn, as a ring. */
    size_t queued, batch;
    unsigned inconclusive_in_a_row;
} search;

static void clear_search(search *state) {
    for (size_t i = 0; i < state->queued; i++) ls_attempt_clear(&state->queue[i]);
    ls_deep_free(state->deep);
    ls_exhaustion_free(state->exhaustion);
    ls_stream_free(state->stream);
    ls_source_free(state->fixed_sources[0]);
}

static bool wants_another(const search *state) {
    if (ls_stream_is_spent(state->stream)) return false;
    if (state->discarded / DISCARDS_PER_CASE >=
        (state->drawn > DEFAULT_CASES ? state->drawn : DEFAULT_CASES))
        return false;
    if (state->pause) return state->drawn < state->pause;
    return !state->planned || state->drawn < state->planned ||
           (!state->run->pair.criteria.options.cases && !state->goes_further &&
            ls_stream_has_unseen(state->stream));
}

static ls_status fill_queue(search *state, ls_error *error) {
    ls_pair *pair = &state->run->pair;
    while (state->queued < state->batch && wants_another(state)) {
        ls_attempt *attempt = &state->queue[state->queued++];
        *attempt = (ls_attempt){0};
        if (ls_pair_recompiles(pair) && state->drawn % CASES_PER_SHAPE)
            ls_stream_hold_sizes(state->stream);
        LS_TRY(ls_stream_next(&attempt->call, state->stream, error));
        const ls_case_origin origin = ls_stream_origin(state->stream);
        state->origins[state->drawn % LS_LARGEST_BATCH] = origin;
        bool changed = false;
        if (pair->criteria.options.finite && !state->fixed)
            LS_TRY(ls_make_finite(&changed, &attempt->call, pair, error));
        state->made_finite += changed && origin.source;
        if (!origin.source) LS_TRY(ls_attempt_prepare(attempt, pair, error));
        *(attempt->call ? &state->drawn : &state->discarded) += 1;
        state->queued -= !attempt->call;
    }
    return LS_OK;
}

/* Only a worker gains from batches. A callback is called case by case, as its user would expect. */
static ls_status fetch_ahead(search *state, ls_error *error) {
    const ls_run *run = state->run;
    const size_t count = state->queued < state->batch ? state->queued : state->batch;
    for (ls_side side = 0; side < LS_SIDES; side++) {
        if (!ls_side_has(&run->pair, side, LS_CAN_BATCH)) continue;
        unsigned variants =
            ls_usual_variants(&run->pair, side) | ls_further_variants(&run->pair, side);
        enum { NOISY_ONE_IN = 8 };
        if (side == LS_REFERENCE && run->noisy_cases * NOISY_ONE_IN > state->judged)
            variants |= LS_ROUNDED_VARIANTS;
        LS_TRY(ls_attempts_fetch(state->queue, count, &run->pair, side, variants, error));
    }
    return LS_OK;
}

/* A NaN in the state would make every later case prove nothing, and noise in it would hide faults.
 * So then, and when the history grows too large to keep, both sides start afresh. */
static ls_status restart_if_due(bool *changed, search *state, uint64_t index, ls_error *error) {
    enum { POISONED_AFTER = 3, HISTORY_BYTES = 256 << 20 };
    ls_pair *pair = &state->run->pair;
    const ls_finding *finding = state->run->finding;
    state->inconclusive_in_a_row =
        finding->evidence == LS_INCONCLUSIVE ? state->inconclusive_in_a_row + 1 : 0;
    LS_AUTO(ls_value) *position = ls_uint(index);
    if (!position) return ls_fail_memory(error);
    const bool due = state->fixed
                         ? ls_lookup(state->fixed->restarts, position) != NULL
                         : pair->history.calls &&
                               (state->inconclusive_in_a_row >= POISONED_AFTER ||
                                finding->noise.drifted || pair->history.bytes > HISTORY_BYTES);
    if (!due) return LS_OK;
    state->inconclusive_in_a_row = 0;
    *changed = true;
    const ls_observer *observer = &state->run->observer;
    if (observer->restarted) LS_TRY(observer->restarted(observer->user, error));
    return ls_pair_reset(pair, error);
}

/* Judges the queue as far as a failure, which stays at its head, or a change of state. */
static ls_status judge_queue(bool *changed, search *state, ls_error *error) {
    size_t done = 0;
    *changed = false;
    while (done < state->queued && done < state->batch && !*changed) {
        LS_TRY(ls_run_case(changed, state->run, &state->queue[done], error));
        if (ls_run_has_failed(state->run)) break;
        if (state->deep) LS_TRY(ls_deep_see(state->deep, state->queue[done].call, error));
        LS_TRY(restart_if_due(changed, state, state->judged++, error));
        ls_attempt_clear(&state->queue[done++]);
    }
    state->queued -= done;
    memmove(state->queue, state->queue + done, state->queued * sizeof *state->queue);
    for (size_t i = 0; *changed && i < state->queued; i++) ls_attempt_forget(&state->queue[i]);
    return LS_OK;
}

static void pace(search *state, bool changed, double seconds) {
    ls_run *run = state->run;
    run->slowest_case = fmax(run->slowest_case, seconds / (double)state->batch);
    if (changed)
        state->batch = 1;
    else if (seconds < batch_seconds && state->batch < LS_LARGEST_BATCH)
        state->batch *= 2;
    else if (seconds > 2 * batch_seconds && state->batch > 1)
        state->batch /= 2;
}

static ls_status run_stream(search *state, ls_error *error) {
    const ls_check_options *options = &state->run->pair.criteria.options;
    for (double now = ls_now(); !state->judged || now < state->deadline;) {
        if (options->time > 0)
            ls_stream_set_time_used(state->stream, 1 - (state->deadline - now) / options->time);
        LS_TRY(fill_queue(state, error));
        if (state->queued == 0) break;
        LS_TRY(fetch_ahead(state, error));
        bool changed;
        LS_TRY(judge_queue(&changed, state, error));
        if (ls_run_has_failed(state->run)) break;
        const double before = now;
        now = ls_now();
        pace(state, changed, now - before);
        if (options->progress)
            options->progress(options->progress_user, options->name, state->judged, state->planned);
    }
    return LS_OK;
}

static ls_status take_failure(ls_failure *failure, search *state, ls_error *error) {
    const ls_pair *pair = &state->run->pair;
    failure->calls = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(pair->history.calls); i++)
        LS_TRY(ls_add_item(failure->calls, NULL, ls_value_ref(ls_item(pair->history.calls, i)),
                           error));
    LS_TRY(ls_add_item(failure->calls, NULL, ls_value_ref(state->queue[0].call), error));
    failure->attempt = state->queue[0];
    state->queue[0] = (ls_attempt){0};
    failure->seed = pair->criteria.options.seed;
    failure->number = state->goes_further ? state->run->result->cases : state->judged + 1;
    const ls_case_origin origin = state->origins[state->judged % LS_LARGEST_BATCH];
    if (!origin.source) return LS_OK;
    ls_text name = {0};
    ls_text_add_origin(&name, origin);
    return (failure->recorded = ls_text_take(&name)) ? LS_OK : ls_fail_memory(error);
}

/* A saved case that no longer fits the function or its domains is no evidence against it. */
static ls_status check_fit(const ls_pair *pair, const ls_saved *saved, ls_error *problem) {
    for (size_t i = 0; i < ls_length(saved->calls); i++) {
        LS_AUTO(ls_value) *bound = NULL;
        LS_TRY(ls_pair_bind(&bound, pair, ls_item(saved->calls, i), problem));
        const ls_signature *signature =
            pair->preparer.signature ? pair->preparer.signature : pair->signature;
        if (signature && !ls_signature_admits(signature, bound))
            return ls_fail(problem, LS_E_SIGNATURE, "it lies outside the arguments' domains");
        bool is_allowed = true;
        if (pair->criteria.options.finite) LS_TRY(ls_is_finite(&is_allowed, bound, pair, problem));
        if (!is_allowed) return ls_fail(problem, LS_E_SIGNATURE, "--finite leaves it out");
    }
    return LS_OK;
}

static ls_status run_saved_failure(ls_failure *failure, ls_run *run, const char *file,
                                   ls_error *error) {
    ls_check_options *options = &run->pair.criteria.options;
    LS_AUTO_SAVED saved = {0};
    ls_error problem;
    if (ls_saved_read(&saved, file, &problem) != LS_OK)
        return ls_result_add_warning(run->result, error, LS_WARN_LEFT_OUT,
                                     "a saved failure was not run: %s", problem.message);
    if (strcmp(saved.check, options->name) != 0) return LS_OK;
    if (check_fit(&run->pair, &saved, &problem) != LS_OK)
        return ls_result_add_note(run->result, error, "not run", "%s: %s", file, problem.message);
    const uint64_t seed = options->seed;
    options->seed = saved.seed;
    LS_AUTO(ls_value) *made = NULL;
    LS_TRY(ls_run_calls(&made, &failure->attempt, run, saved.calls, error));
    if (ls_run_has_failed(run)) {
        failure->calls = LS_TAKE(made);
        failure->seed = saved.seed;
        return LS_OK;
    }
    options->seed = seed;
    return ls_pair_reset(&run->pair, error);
}

static ls_status run_saved_failures(ls_failure *failure, ls_run *run, ls_error *error) {
    const ls_check_options *options = &run->pair.criteria.options;
    LS_AUTO_WORDS files = {0};
    if (options->failures) LS_TRY(ls_saved_list(&files, options->failures, options->name, error));
    for (size_t i = 0; i < files.count && !ls_run_has_failed(run); i++)
        LS_TRY(run_saved_failure(failure, run, files.items[i], error));
    return LS_OK;
}

static ls_status warn_of_omissions(ls_result *result, const ls_stream *stream, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_stream_omissions(&text, stream);
    if (text.failed) return ls_fail_memory(error);
    return text.length ? ls_result_add_warning(result, error, LS_WARN_LEFT_OUT, "%s", text.data)
                       : LS_OK;
}

static ls_status plan(search *state, ls_error *error) {
    const ls_pair *pair = &state->run->pair;
    const ls_check_options *options = &pair->criteria.options;
    state->planned = options->cases || options->time > 0 ? options->cases : DEFAULT_CASES;
    state->plan = (ls_stream_plan){.signature = pair->signature,
                                   .sources = options->sources,
                                   .mix = options->mix,
                                   .strategies = options->strategies,
                                   .name = options->name,
                                   .seed = options->seed,
                                   .cases = options->cases ? options->cases : DEFAULT_CASES,
                                   .warmup = options->warmup};
    const bool has_sources = options->sources && *options->sources;
    state->fixed = ls_path_fixed_cases(pair->sessions[LS_REFERENCE]->path);
    if (!state->fixed) {
        if (pair->signature || has_sources) return LS_OK;
        return ls_fail(error, LS_E_ARGUMENT,
                       "a search needs inputs: give a path a signature, or the check a source");
    }
    if (has_sources)
        return ls_fail(error, LS_E_ARGUMENT,
                       "a recording brings its own cases: give --input when you record it");
    const uint64_t count = ls_length(state->fixed->calls);
    LS_TRY(ls_source_calls(&state->fixed_sources[0], state->fixed->calls, error));
    state->planned = options->cases && options->cases < count ? options->cases : count;
    state->plan = (ls_stream_plan){.sources = (const ls_source *const *)state->fixed_sources,
                                   .name = options->name,
                                   .cases = count};
    return LS_OK;
}

static ls_status search_stream(ls_failure *failure, search *state, ls_error *error) {
    LS_TRY(run_stream(state, error));
    return ls_run_has_failed(state->run) ? take_failure(failure, state, error) : LS_OK;
}

static ls_status go_deep(ls_failure *failure, search *state, ls_error *error) {
    if (!ls_deep_applies(state->deep) || failure->calls || ls_now() >= state->deadline)
        return LS_OK;
    return ls_deep_search(failure, state->deep, error);
}

static ls_status exhaust(ls_failure *failure, search *state, ls_error *error) {
    const uint64_t earlier = state->run->result->cases;
    LS_TRY(ls_exhaust(failure, state->exhaustion, state->deadline, error));
    if (failure->calls || state->run->result->cases == earlier) return LS_OK;
    return ls_deep_see_space(state->deep, &state->exhaustion->space, error);
}

/* With nothing but time to end it, numbered cases and the deep search take turns. */
static ls_status search_deeply(ls_failure *failure, search *state, ls_error *error) {
    enum { CASES_OF_A_TURN = 10 * DEFAULT_CASES };
    ls_run *run = state->run;
    if (run->pair.signature)
        LS_TRY(ls_deep_new(&state->deep, run, ls_stream_generates(state->stream), state->deadline,
                           error));
    if ((ls_deep_applies(state->deep) || state->exhaustion) && !state->planned)
        state->pause = DEFAULT_CASES;
    LS_TRY(search_stream(failure, state, error));
    if (state->exhaustion) LS_TRY(ls_exhaustion_see_state(state->exhaustion, error));
    LS_TRY(go_deep(failure, state, error));
    if (state->exhaustion) LS_TRY(exhaust(failure, state, error));
    while (state->pause && !run->is_exhaustive && !failure->calls && ls_now() < state->deadline &&
           !ls_stream_is_spent(state->stream)) {
        state->pause += CASES_OF_A_TURN;
        LS_TRY(search_stream(failure, state, error));
        LS_TRY(go_deep(failure, state, error));
    }
    return state->deep && !failure->calls ? ls_deep_report(state->deep, error) : LS_OK;
}

static search search_of(ls_run *run) {
    const double time = run->pair.criteria.options.time;
    return (search){.run = run, .deadline = time > 0 ? ls_now() + time : INFINITY, .batch = 1};
}

ls_status ls_search(ls_failure *failure, ls_run *run, ls_error *error) {
    __attribute__((cleanup(clear_search))) search state = search_of(run);
    LS_TRY(ls_exhaustion_plan(&state.exhaustion, run, error));
    LS_TRY(plan(&state, error));
    LS_TRY(ls_stream_open(&state.stream, &state.plan, error));
    /* Every failure against a recording is among its cases already. */
    if (!state.fixed) LS_TRY(run_saved_failures(failure, run, error));
    if (!ls_run_has_failed(run)) LS_TRY(search_deeply(failure, &state, error));
    LS_TRY(warn_of_omissions(run->result, state.stream, error));
    if (ls_pair_recompiles(&run->pair) && !ls_run_has_failed(run))
        LS_TRY(ls_result_add_note(run->result, error, "shapes",
                                  "a JIT kept compiling, so fewer shapes were tried than usual"));
    if (state.made_finite)
        LS_TRY(ls_result_add_note(run->result, error, "finite",
                                  "numbers were moved into range in %" PRIu64 " recorded case%s",
                                  state.made_finite, state.made_finite == 1 ? "" : "s"));
    ls_text text = {0};
    ls_text_add_stream_remarks(&text, state.stream);
    if (!ls_run_has_failed(run)) ls_text_add_stream_coverage(&text, state.stream);
    return ls_result_take_note(run->result, "inputs", &text, error);
}

ls_status ls_search_further(ls_failure *failure, ls_run *run, ls_error *error) {
    __attribute__((cleanup(clear_search))) search state = search_of(run);
    LS_TRY(plan(&state, error));
    if (state.fixed) return LS_OK;
    state.goes_further = true;
    state.plan.seed = ~state.plan.seed;
    if (!state.planned || state.planned > DEFAULT_CASES)
        state.planned = state.plan.cases = DEFAULT_CASES;
    LS_TRY(ls_stream_open(&state.stream, &state.plan, error));
    LS_TRY(ls_pair_reset(&run->pair, error));
    return search_stream(failure, &state, error);
}
