#include "check/minimise.h"

#include "base/error.h"
#include "check/advice/traits.h"
#include "check/finite.h"
#include "check/saved.h"
#include "generate/sequence/turns.h"
#include "generate/shrink/shrink.h"
#include "generate/shrink/subset.h"
#include "pair/prepare.h"
#include <inttypes.h>
#include <math.h>

/* Shrinking through hangs cannot wait out the whole timeout at each step. */
static const double shortest_timeout = 0.03, timeout_per_case_time = 20;
static const double survey_share = 0.4; /* Of the time for shrinking, and on top of it. */
static const double most_for_compiling = 120;
enum { EARLIER_CALLS_SHRUNK = 4, CONFIRMATIONS = 3, ANY_TRAITS = 0xffff };

typedef struct minimiser {
    ls_run *run; /* Its finding is the failure to keep. */
    ls_finding *trial;
    ls_value *earlier; /* The list of calls that lead up to the failing one. */
    ls_value *call;
    bool is_drawn; /* It has yet to go through --prepare, as every other call that is tried has. */
    size_t varied; /* The earlier call that is being shrunk. */
    unsigned
        traits; /* Those of the failure. A smaller case that adds one would be easier to dismiss. */
    ls_shrinker shrinker;
    ls_allowance allowance;
    double most_seconds; /* Time in which a JIT compiles is added to the allowance, up to this. */
} minimiser;

static void clear_minimiser(minimiser *state) {
    ls_finding_free(state->trial);
    ls_value_free(state->earlier);
    ls_value_free(state->call);
}

static ls_status enter_state(ls_pair *pair, const ls_value *earlier, ls_error *error) {
    return ls_enter_state(pair, earlier, ls_length(earlier), error);
}

static ls_status prepared(ls_value **out, const minimiser *state, const ls_value *call,
                          ls_error *error) {
    if (call != state->call || state->is_drawn)
        return ls_pair_prepare(out, &state->run->pair, call, error);
    *out = ls_value_ref(call);
    return LS_OK;
}

static double compiling_time(const ls_pair *pair) {
    return pair->sessions[LS_REFERENCE]->compiling + pair->sessions[LS_CANDIDATE]->compiling;
}

static ls_status try_call(ls_trial *out, const ls_value *call, void *user, ls_error *error) {
    minimiser *state = user;
    const double compiled = compiling_time(&state->run->pair);
    LS_AUTO_ATTEMPT attempt = {0};
    ls_status status = prepared(&attempt.call, state, call, error);
    *out = LS_TRIAL_OTHER;
    if (!attempt.call) return status == LS_E_MEMORY ? status : LS_OK;
    status = ls_run_judge_if_defined(state->trial, state->run, &attempt, error);
    const bool is_alike = status == LS_OK && ls_findings_alike(state->trial, state->run->finding);
    ls_traits traits = {0};
    if (is_alike && state->traits != ANY_TRAITS)
        status = ls_traits_find(&traits, state->trial, &attempt, &state->run->pair, false, error);
    if (status == LS_E_MEMORY) return status;
    state->allowance.seconds =
        fmin(state->allowance.seconds + compiling_time(&state->run->pair) - compiled,
             state->most_seconds);
    /* A path may be unable to take a smaller call, which is no reason to lose the failure. */
    if (status != LS_OK) return LS_OK;
    if (is_alike && !(traits.bits & ~state->traits)) *out = LS_TRIAL_FAILS;
    if (state->trial->verdict == LS_PASS && state->trial->evidence != LS_INCONCLUSIVE)
        *out = LS_TRIAL_PASSES;
    return LS_OK;
}

static ls_status try_after(ls_trial *out, minimiser *state, const ls_value *earlier,
                           ls_error *error) {
    if (!earlier) return ls_fail_memory(error);
    LS_TRY(enter_state(&state->run->pair, earlier, error));
    return try_call(out, state->call, state, error);
}

/* A new list, with `item` (or nothing, if that is NULL) in place of positions `from` to `to`. */
static ls_value *spliced(const ls_value *list, size_t from, size_t to, const ls_value *item) {
    LS_AUTO(ls_value) *result = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i <= ls_length(list); i++) {
        if (i == from && item && ls_append(result, ls_value_ref(item)) != LS_OK) return NULL;
        const bool kept = i < ls_length(list) && (i < from || i >= to);
        if (kept && ls_append(result, ls_value_ref(ls_item(list, i))) != LS_OK) return NULL;
    }
    return LS_TAKE(result);
}

static ls_value *members_of(const ls_value *list, const char *set) {
    LS_AUTO(ls_value) *members = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; set[i]; i++)
        if (set[i] == LS_MEMBER && ls_append(members, ls_value_ref(ls_item(list, i))) != LS_OK)
            return NULL;
    return LS_TAKE(members);
}

static ls_status fails_after(bool *fails, const char *set, void *user, ls_error *error) {
    minimiser *state = user;
    if (ls_shrinker_is_late(&state->shrinker)) return LS_OK;
    LS_AUTO(ls_value) *fewer = members_of(state->earlier, set);
    ls_trial trial;
    LS_TRY(try_after(&trial, state, fewer, error));
    *fails = trial == LS_TRIAL_FAILS;
    state->shrinker.steps += *fails;
    return LS_OK;
}

static ls_status drop_earlier_calls(minimiser *state, ls_error *error) {
    LS_AUTO(char) *set = ls_subset_new(ls_length(state->earlier), LS_MEMBER);
    if (!set) return ls_fail_memory(error);
    LS_TRY(ls_subset_shrink(set, (ls_subset_test){fails_after, state}, error));
    LS_AUTO(ls_value) *all = state->earlier;
    return (state->earlier = members_of(all, set)) ? LS_OK : ls_fail_memory(error);
}

static ls_status try_earlier_call(ls_trial *out, const ls_value *call, void *user,
                                  ls_error *error) {
    minimiser *state = user;
    const ls_pair *pair = &state->run->pair;
    bool is_allowed = true;
    *out = LS_TRIAL_OTHER;
    if (pair->criteria.options.finite) LS_TRY(ls_is_finite(&is_allowed, call, pair, error));
    if (!is_allowed) return LS_OK;
    LS_AUTO(ls_value) *earlier = spliced(state->earlier, state->varied, state->varied + 1, call);
    return try_after(out, state, earlier, error);
}

static ls_status shrink_with(minimiser *state, ls_value **call,
                             ls_status (*try_one)(ls_trial *, const ls_value *, void *, ls_error *),
                             ls_error *error) {
    const ls_signature *signature = state->run->pair.signature;
    /* A recorded case may lie outside the domains, where the shrinker cannot move. */
    if (signature && !ls_signature_admits(signature, *call)) return LS_OK;
    state->shrinker.signature = signature;
    state->shrinker.try_call = try_one;
    state->shrinker.user = state;
    return (signature && signature->sequence ? ls_shrink_sequence
                                             : ls_shrink)(call, &state->shrinker, error);
}

/* Leaves the sessions in the state before the failing call. */
static ls_status shrink(minimiser *state, ls_error *error) {
    ls_pair *pair = &state->run->pair;
    if (ls_length(state->earlier)) {
        LS_TRY(drop_earlier_calls(state, error));
        LS_TRY(enter_state(pair, state->earlier, error));
    }
    const size_t steps_before = state->shrinker.steps;
    LS_TRY(shrink_with(state, &state->call, try_call, error));
    state->is_drawn |= state->shrinker.steps > steps_before;
    const size_t count = ls_length(state->earlier);
    /* Earlier calls are kept only as they were prepared. */
    if (count == 0 || count > EARLIER_CALLS_SHRUNK || pair->preparer.session) return LS_OK;
    for (state->varied = 0; state->varied < count; state->varied++) {
        LS_AUTO(ls_value) *call = ls_value_ref(ls_item(state->earlier, state->varied));
        LS_TRY(shrink_with(state, &call, try_earlier_call, error));
        if (ls_replace(state->earlier, state->varied, LS_TAKE(call)) != LS_OK)
            return ls_fail_memory(error);
    }
    return enter_state(pair, state->earlier, error);
}

/* Judges the call in full, and makes that the run's finding if it fails as before. */
static ls_status confirm(bool *confirmed, minimiser *state, ls_error *error) {
    ls_finding_free(state->trial);
    if (!(state->trial = ls_finding_new(LS_DIFF_DETAILS))) return ls_fail_memory(error);
    ls_trial trial = LS_TRIAL_OTHER;
    for (int i = 0; i < CONFIRMATIONS && trial != LS_TRIAL_FAILS; i++)
        LS_TRY(try_call(&trial, state->call, state, error));
    *confirmed = trial == LS_TRIAL_FAILS;
    if (!*confirmed) return LS_OK;
    ls_finding *first = state->run->finding;
    state->run->finding = state->trial;
    state->trial = first;
    return LS_OK;
}

static ls_status survey(ls_text *sizes, minimiser *state, ls_error *error) {
    const ls_pair *pair = &state->run->pair;
    if (!pair->signature || !ls_signature_admits(pair->signature, state->call)) return LS_OK;
    ls_allowance allowance =
        ls_allowance_start_own(survey_share * pair->criteria.options.shrink_time);
    ls_shrinker shrinker = {pair->signature, try_call, state, &allowance, 0, false};
    return ls_survey_sizes(sizes, state->call, &shrinker, error);
}

static ls_status save(ls_run *run, const ls_value *calls, ls_error *error) {
    const ls_check_options *options = &run->pair.criteria.options;
    if (!options->failures || run->finding->verdict != LS_MISMATCH) return LS_OK;
    ls_error problem;
    if (ls_saved_write(&run->result->saved, options->failures, options->name, options->seed, calls,
                       &problem) == LS_OK)
        return LS_OK;
    return ls_result_add_note(run->result, error, "not saved", "%s", problem.message);
}

static ls_status note_origin(ls_result *result, const char *recorded, ls_error *error) {
    if (!recorded) return LS_OK;
    LS_TRY(ls_result_add_note(result, error, "recorded", "first met in %s", recorded));
    return ls_result_add_detail(result, "recorded", ls_string(recorded), error);
}

static ls_status conclude(minimiser *state, const ls_value *calls, const ls_failure *failure,
                          const ls_text *sizes, ls_error *error) {
    LS_AUTO_TEXT detail = {0};
    if (failure->number)
        ls_text_printf(&detail, "case %" PRIu64, failure->number);
    else
        ls_text_add(&detail, "a saved failure");
    if (failure->stage) ls_text_printf(&detail, ", %s", failure->stage);
    const size_t steps = state->shrinker.steps;
    if (steps) ls_text_printf(&detail, ", shrunk in %zu step%s", steps, steps == 1 ? "" : "s");
    if (state->shrinker.ran_out_of_time) ls_text_add(&detail, "; shrinking ran out of time");
    if (detail.failed || sizes->failed || !calls) return ls_fail_memory(error);
    LS_TRY(ls_run_conclude(state->run, calls, detail.data, error));
    if (sizes->length)
        LS_TRY(ls_result_add_note(state->run->result, error, "sizes", "%s", sizes->data));
    LS_TRY(note_origin(state->run->result, failure->recorded, error));
    return save(state->run, calls, error);
}

static ls_status find_traits(minimiser *state, const ls_failure *failure, ls_error *error) {
    ls_traits traits;
    const ls_status status = ls_traits_find(&traits, state->run->finding, &failure->attempt,
                                            &state->run->pair, false, error);
    if (status == LS_OK) state->traits = traits.bits;
    return status == LS_E_MEMORY ? status : LS_OK;
}

ls_status ls_minimise_failure(ls_run *run, const ls_failure *failure, ls_error *error) {
    ls_pair *pair = &run->pair;
    const ls_value *calls = failure->calls;
    const size_t last = ls_length(calls) - 1;
    __attribute__((cleanup(clear_minimiser))) minimiser state = {
        .run = run,
        .trial = ls_finding_new(0),
        .earlier = spliced(calls, last, last + 1, NULL),
        .call =
            ls_value_ref(failure->attempt.drawn ? failure->attempt.drawn : ls_item(calls, last)),
        .is_drawn = failure->attempt.drawn != NULL,
        .traits = ANY_TRAITS,
        .allowance = ls_allowance_start_own(pair->criteria.options.shrink_time),
        .most_seconds = pair->criteria.options.shrink_time + most_for_compiling,
    };
    if (!state.trial || !state.earlier) return ls_fail_memory(error);
    state.shrinker.allowance = &state.allowance;
    const bool shrinks =
        pair->criteria.options.shrink_time > 0 && ls_side_takes_any_call(pair, LS_REFERENCE);
    const double brief = fmin(pair->criteria.options.timeout,
                              fmax(shortest_timeout, timeout_per_case_time * run->slowest_case));
    if (shrinks) LS_TRY(find_traits(&state, failure, error));
    pair->timeout = brief;
    if (shrinks) LS_TRY(shrink(&state, error));
    state.traits = ANY_TRAITS;
    pair->timeout = pair->criteria.options.timeout;
    bool confirmed;
    LS_TRY(confirm(&confirmed, &state, error));
    LS_AUTO_TEXT sizes = {0};
    if (!confirmed) {
        state.shrinker = (ls_shrinker){0};
        LS_TRY(conclude(&state, calls, failure, &sizes, error));
        return ls_result_add_note(run->result, error, "shrinking",
                                  "the failure does not come back reliably, so this is the input "
                                  "as it was first met");
    }
    pair->timeout = brief;
    if (shrinks) LS_TRY(survey(&sizes, &state, error));
    pair->timeout = pair->criteria.options.timeout;
    const size_t count = ls_length(state.earlier);
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(prepared(&call, &state, state.call, error));
    LS_AUTO(ls_value) *least =
        call ? spliced(state.earlier, count, count, call) : ls_value_ref(calls);
    return conclude(&state, least, failure, &sizes, error);
}
