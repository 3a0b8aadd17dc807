/* Running the lanes, and telling the run what they found. */
#include "check/exhaustive/exhaustive.h"

#include "base/error.h"
#include "base/system.h"
#include "check/exhaustive/lane.h"
#include "compare/rules.h"
#include "value/value.h"
#include <inttypes.h>

enum { INPUTS_PER_LANE = 1 << 19, MOST_LANES = 256, CONFIRMATIONS = 3, SHOWN_WIDTH = 60 };

typedef struct runner {
    ls_lane lane;
    const ls_run *original;
    ls_run own;
    pthread_t thread;
    bool has_thread;
    ls_status status;
    ls_error error;
} runner;

/* The first runner uses the check's own run, on the caller's thread. */
typedef struct team {
    ls_run *run;
    ls_course course;
    runner *runners;
    size_t count;
    ls_lane total;
} team;

static void clear_team(team *all) {
    for (size_t i = 0; all->runners && i < all->count; i++) {
        ls_lane_clear(&all->runners[i].lane);
        ls_run_clear(&all->runners[i].own);
    }
    free(all->runners);
}

static ls_status open_own_run(runner *self) {
    const ls_pair *pair = &self->original->pair;
    const ls_value *calls = self->lane.course->first_calls;
    self->lane.run = &self->own;
    ls_check_options options = pair->criteria.options;
    options.progress = NULL;
    LS_TRY(ls_run_start(&self->own, pair->sessions[LS_REFERENCE]->path,
                        pair->sessions[LS_CANDIDATE]->path, &options, true, &self->error));
    return ls_commit_calls(&self->own.pair, calls, ls_length(calls), &self->error);
}

static void *run_lane(void *argument) {
    runner *self = argument;
    if (!self->lane.run) self->status = open_own_run(self);
    if (self->status == LS_OK) self->status = ls_lane_run(&self->lane, &self->error);
    if (self->status != LS_OK) self->lane.course->is_over = true;
    return NULL;
}

static size_t lane_count(const ls_run *run, const ls_space *space) {
    const size_t jobs = run->pair.criteria.rules->threads;
    const size_t cores = jobs ? jobs : ls_core_count(), useful = space->count / INPUTS_PER_LANE;
    if (!ls_can_sweep(&run->pair) || useful < 2) return 1;
    return cores < useful && cores < MOST_LANES ? cores : useful < MOST_LANES ? useful : MOST_LANES;
}

static ls_status run_team(team *all, ls_error *error) {
    all->count = lane_count(all->run, all->course.space);
    if (!(all->runners = calloc(all->count, sizeof *all->runners))) return ls_fail_memory(error);
    all->total.record = LS_NO_RECORD;
    all->total.record.by_absolute = all->run->pair.criteria.rules->general.atol > 0;
    for (size_t i = all->count; i-- > 0;) {
        runner *next = &all->runners[i];
        next->original = all->run;
        next->lane = (ls_lane){&all->course, i ? NULL : all->run, .record = all->total.record};
        next->has_thread = i && pthread_create(&next->thread, NULL, run_lane, next) == 0;
    }
    run_lane(all->runners);
    for (size_t i = 0; i < all->count; i++)
        if (all->runners[i].has_thread) pthread_join(all->runners[i].thread, NULL);
    for (const runner *next = all->runners; next < all->runners + all->count; next++) {
        if (next->status != LS_OK) return ls_fail(error, next->status, "%s", next->error.message);
        ls_record_merge(&all->total.record, &next->lane.record);
        all->total.tried += next->lane.tried;
        all->total.undefined += next->lane.undefined + next->own.undefined_cases;
        all->total.noisy += next->lane.noisy;
        all->total.met_state |= next->lane.met_state;
    }
    return LS_OK;
}

/* Failures */

/* The finding must be of the check's own pair, which outlives the lane's. */
static ls_status take_failure(ls_failure *failure, ls_run *run, ls_lane *lane, ls_error *error) {
    LS_AUTO(ls_finding) *first = lane->run->finding;
    if (!(lane->run->finding = ls_finding_new(0))) return ls_fail_memory(error);
    ls_finding_reset(run->finding);
    failure->calls = LS_TAKE(lane->failure.calls);
    failure->seed = run->pair.criteria.options.seed;
    const size_t last = ls_length(failure->calls) - 1;
    failure->attempt.call = ls_value_ref(ls_item(failure->calls, last));
    LS_TRY(ls_enter_state(&run->pair, failure->calls, last, error));
    for (int i = 0; i < CONFIRMATIONS && !ls_run_has_failed(run); i++) {
        ls_attempt_forget(&failure->attempt);
        LS_TRY(ls_run_judge(run->finding, run, &failure->attempt, error));
    }
    if (ls_run_has_failed(run)) return LS_OK;
    ls_places_clear(&first->places);
    ls_finding_free(run->finding);
    run->finding = LS_TAKE(first);
    return LS_OK;
}

/* It is shown as it is, for shrinking would make it less bad. */
static ls_status prefer_worst(ls_failure *failure, ls_run *run, const ls_value *call,
                              uint64_t number, ls_error *error) {
    LS_AUTO(ls_value) *calls = ls_list(ls_value_ref(call));
    if (!calls) return ls_fail_memory(error);
    ls_verdict verdict;
    LS_TRY(ls_failure_retry(&verdict, failure, run, calls, error));
    if (verdict != LS_MISMATCH) return LS_OK;
    failure->number = number;
    failure->stage = NULL;
    free(LS_TAKE(failure->recorded));
    run->pair.criteria.options.shrink_time = 0;
    return LS_OK;
}

/* Reporting */

static ls_status report_worst(ls_run *run, const ls_value *call, const ls_errors *worst,
                              ls_error *error) {
    const ls_signature *signature = run->pair.signature;
    LS_AUTO(ls_value) *input = ls_container(LS_DICT, 0, NULL);
    ls_text text = {0};
    if (worst->max_ulp == UINT64_MAX)
        ls_text_add(&text, "an unbounded error");
    else
        ls_text_printf(&text, "%" PRIu64 " ULP (%.3g absolute, %.3g relative)", worst->max_ulp,
                       worst->max_abs, worst->max_rel);
    for (size_t i = 0; i < signature->count; i++) {
        const ls_value *value = ls_item(ls_call_args(call), i);
        if (signature->parameters[i].direction == LS_OUT) continue;
        ls_text_printf(&text, "%s%s = ", ls_length(input) ? ", " : " at ",
                       signature->parameters[i].name);
        ls_text_add_value(&text, value, SHOWN_WIDTH);
        text.failed |= ls_put_field(input, signature->parameters[i].name, ls_value_ref(value));
    }
    LS_TRY(ls_result_take_note(run->result, "worst", &text, error));
    return ls_result_add_detail(run->result, "worst",
                                ls_dict(ls_string("input"), LS_TAKE(input), ls_string("ulp"),
                                        ls_uint(worst->max_ulp), ls_string("abs"),
                                        ls_float(worst->max_abs), ls_string("rel"),
                                        ls_float(worst->max_rel)),
                                error);
}

static ls_status report_reach(const team *all, ls_error *error) {
    ls_run *run = all->run;
    const ls_check_options *options = &run->pair.criteria.options;
    const uint64_t count = all->course.space->count, tried = all->total.tried;
    if (run->is_exhaustive && ls_run_has_failed(run))
        return ls_result_add_note(run->result, error, "exhaustive",
                                  "all %" PRIu64 " inputs were measured; %" PRIu64
                                  " numbers are outside the tolerance%s",
                                  count, all->total.record.errors.differing,
                                  ls_rules_give_tolerance(run->pair.criteria.rules)
                                      ? ""
                                      : ", if rounding noise is not allowed for");
    if (run->is_exhaustive)
        return ls_result_add_note(
            run->result, error, "exhaustive", "every input was tried: %" PRIu64 " in all%s%s",
            count, options->finite ? " that --finite allows" : "",
            options->skip_undefined
                ? "; those on which the sides agree may be undefined, and yet not count as skipped"
                : "");
    if (ls_run_has_failed(run) || !options->exhaustive) return LS_OK;
    if (tried < count)
        return ls_result_add_warning(run->result, error, LS_WARN_LEFT_OUT,
                                     "time ran out after %" PRIu64 " of the %" PRIu64
                                     " inputs; raise --time, or leave it out",
                                     tried, count);
    return ls_result_add_warning(
        run->result, error, LS_WARN_LEFT_OUT,
        "all %" PRIu64 " inputs were tried, but calls change state, and "
        "not every state was; check a wrapper that takes it as an argument",
        count);
}

static void add_distance(ls_run *run, const ls_record *record) {
    const ls_errors *errors = &record->errors;
    ls_diff_add_distance(
        run->result->diff,
        &(ls_distance){.compared = record->compared,
                       .max_abs = errors->max_abs,
                       .max_rel = errors->max_rel,
                       .max_ulp = errors->max_ulp,
                       .least_rtol = ls_with_rounding_margin(LS_F32, errors->least_rtol),
                       .least_atol = ls_with_rounding_margin(LS_F32, errors->least_atol)});
}

static ls_status conclude(ls_failure *failure, team *all, uint64_t earlier_cases, ls_error *error) {
    ls_run *run = all->run;
    const ls_record *record = &all->total.record;
    run->result->cases = earlier_cases + all->total.tried;
    run->noisy_cases += all->total.noisy;
    run->undefined_cases += all->total.undefined;
    run->result->skipped += all->total.undefined;
    for (runner *next = all->runners; next < all->runners + all->count; next++) {
        if (!run->undefined.message) {
            run->undefined = next->own.undefined;
            next->own.undefined = (ls_undefined){0};
        }
        if (!next->lane.failure.calls || next->lane.failed != all->course.failed) continue;
        LS_TRY(take_failure(failure, run, &next->lane, error));
        failure->number = earlier_cases + next->lane.failed + 1;
        if (all->course.is_over) run->result->cases = failure->number;
    }
    const bool is_complete = all->total.tried == all->course.space->count && !all->course.is_over;
    run->is_exhaustive = is_complete && !all->total.met_state;
    LS_TRY(report_reach(all, error));
    if (!failure->calls) add_distance(run, record);
    if (!(record->worst.max_abs > 0) || (failure->calls && !is_complete)) return LS_OK;
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(ls_space_call(&call, all->course.space, record->worst_input, error));
    LS_TRY(report_worst(run, call, &record->worst, error));
    return failure->calls
               ? prefer_worst(failure, run, call, earlier_cases + record->worst_input + 1, error)
               : LS_OK;
}

ls_status ls_exhaustion_see_state(ls_exhaustion *exhaustion, ls_error *error) {
    const ls_history *history = &exhaustion->run->pair.history;
    exhaustion->keeps_state = history->changes > LS_SETTLING_CALLS;
    if (exhaustion->keeps_state || !history->changes) return LS_OK;
    return ls_value_copy(&exhaustion->first_calls, history->calls, error);
}

ls_status ls_exhaust(ls_failure *failure, const ls_exhaustion *exhaustion, double deadline,
                     ls_error *error) {
    ls_run *run = exhaustion->run;
    ls_pair *pair = &run->pair;
    const bool is_asked = pair->criteria.options.exhaustive;
    const bool keeps_state = exhaustion->keeps_state;
    if (keeps_state && !is_asked) return LS_OK;
    /* A survey judges nothing, so its worst input could be an undefined one. */
    const bool surveys = is_asked && !keeps_state && !pair->criteria.options.skip_undefined;
    if (failure->calls &&
        !(surveys && ls_can_sweep(pair) && ls_is_float_failure(run->finding, &failure->attempt)))
        return LS_OK;
    const ls_value *first_calls = exhaustion->first_calls;
    if (keeps_state || first_calls)
        LS_TRY(ls_enter_state(pair, first_calls, ls_length(first_calls), error));
    __attribute__((cleanup(clear_team)))
    team all = {.run = run,
                .course = {.space = &exhaustion->space,
                           .first_calls = first_calls,
                           .deadline = deadline,
                           .surveys = surveys,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .slice = exhaustion->space.slices,
                           .failed = failure->calls ? 0 : LS_NO_INPUT},
                .total.met_state = keeps_state};
    const uint64_t earlier_cases = run->result->cases;
    LS_TRY(run_team(&all, error));
    return conclude(failure, &all, earlier_cases, error);
}
