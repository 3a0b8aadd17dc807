/* Each failure either is ordinary, or adds a concession to the terms, under which the search is
 * tried again. Every concession narrows the terms, so this ends. */
#include "check/advice/advise.h"

#include "base/error.h"
#include "check/advice/concede.h"
#include "check/advice/rerun.h"
#include "check/advice/traits.h"
#include "check/minimise.h"
#include <math.h>

enum { MOST_TRIALS = 24 };

typedef enum progress { GOES_ON, SETTLED, ENDED } progress;

typedef struct dispute {
    ls_run *run; /* The user's own. */
    ls_failure *shown;
    ls_failure first_loss; /* The first gross one, met before any domain was narrowed for it. */
    ls_terms terms;
    ls_finding *second_look;
    double largest_loss;     /* That was seen to be rounding. */
    bool is_past_tolerating; /* Rounding noise alone would need a gross tolerance. */
} dispute;

static void clear_dispute(dispute *state) {
    ls_failure_clear(&state->first_loss);
    ls_terms_clear(&state->terms);
    ls_finding_free(state->second_look);
}

static ls_status passes_as_asked(bool *passes, dispute *state, ls_pair *pair, ls_attempt *attempt,
                                 ls_error *error) {
    ls_rules *trial_rules = pair->criteria.rules;
    pair->criteria.rules = state->run->pair.criteria.rules;
    const ls_status status = ls_judge(state->second_look, pair, attempt, error);
    pair->criteria.rules = trial_rules;
    *passes = state->second_look->verdict == LS_PASS;
    return status;
}

/* The tolerance grows to cover what cancellation loses, and the noise that it must stand in for. */
static ls_status tolerate(bool *tolerated, void *user, const ls_finding *finding, ls_pair *pair,
                          ls_attempt *attempt, ls_error *error) {
    dispute *state = user;
    ls_gap gap;
    LS_TRY(ls_gap_measure(&gap, finding, attempt, pair, error));
    bool is_rounding = gap.is_rounding, passes = false;
    if (!gap.is_bounded || !is_rounding) {
        LS_TRY(passes_as_asked(&passes, state, pair, attempt, error));
        is_rounding = passes || ls_gap_is_loss(&gap, state->second_look);
    }
    if (is_rounding && gap.is_bounded) state->largest_loss = fmax(state->largest_loss, gap.atol);
    /* Directed modes can cancel, and hide a loss that they showed on other cases. */
    is_rounding |= gap.is_slight && gap.atol <= LS_ATOL_MARGIN * state->largest_loss;
    *tolerated = gap.is_bounded ? is_rounding : passes && state->is_past_tolerating;
    state->terms.met_rounding = is_rounding;
    if (*tolerated) state->terms.gap = fmax(state->terms.gap, gap.atol);
    return LS_OK;
}

static ls_status diagnose(ls_diagnosis *out, dispute *state, ls_failure *failure, ls_run *run,
                          ls_error *error) {
    const bool as_asked = !state->terms.tolerant;
    LS_TRY(ls_concede(out, &state->terms, failure, run, &state->run->pair.criteria.options, error));
    if (!out->is_gross_loss || !as_asked || state->first_loss.calls) return LS_OK;
    state->first_loss = (ls_failure){ls_value_ref(failure->calls), .seed = failure->seed,
                                     .number = failure->number};
    return ls_copy_string(&state->first_loss.recorded, failure->recorded) ? LS_OK
                                                                          : ls_fail_memory(error);
}

/* Makes a failure the one to show, if the user's own check has it too. */
static ls_status show(ls_verdict *verdict, dispute *state, ls_failure *failure, ls_error *error) {
    ls_run *run = state->run;
    run->pair.criteria.options.seed = failure->seed;
    const ls_status status = ls_failure_retry(verdict, state->shown, run, failure->calls, error);
    if (status == LS_OK && *verdict == LS_MISMATCH) {
        state->shown->seed = failure->seed;
        state->shown->number = failure->number;
        state->shown->stage = failure->stage;
        free(state->shown->recorded);
        state->shown->recorded = LS_TAKE(failure->recorded);
        if (run->result->cases < failure->number) run->result->cases = failure->number;
    }
    run->pair.criteria.options.seed = state->shown->seed;
    return status;
}

/* No concession removes this failure, so there will be no advice. */
static ls_status meet_ordinary(progress *next, dispute *state, ls_failure *failure,
                               bool is_gross_loss, ls_error *error) {
    ls_verdict verdict;
    LS_TRY(show(&verdict, state, failure, error));
    const bool looks_further =
        verdict == LS_PASS && state->terms.tolerant && !state->is_past_tolerating;
    state->is_past_tolerating = true;
    *next = looks_further ? GOES_ON : ENDED;
    /* A loss is plainest where the numbers are large. */
    if (!is_gross_loss || !state->first_loss.calls) return LS_OK;
    LS_AUTO_FAILURE first_loss = state->first_loss;
    state->first_loss = (ls_failure){0};
    return show(&verdict, state, &first_loss, error);
}

static ls_status run_trial(progress *next, dispute *state, ls_error *error) {
    *next = ENDED;
    const ls_pair *asked = &state->run->pair;
    LS_AUTO_WORDS words = {0};
    ls_terms_words(&words, &state->terms, asked, LS_FOR_TRIAL);
    LS_AUTO_RERUN trial = {0};
    LS_TRY(ls_rerun_start(&trial, state->run, &words, error));
    if (state->terms.tolerant) trial.run.pardon = (ls_pardon){tolerate, state};
    state->terms.gap = 0;
    LS_AUTO_FAILURE failure = {0};
    LS_TRY(ls_search(&failure, &trial.run, error));
    if (!failure.calls) LS_TRY(ls_search_further(&failure, &trial.run, error));
    if (!failure.calls) {
        state->terms.met_singular =
            state->terms.finite && (trial.run.singular_cases || !state->terms.extreme);
        *next = state->is_past_tolerating ? ENDED : SETTLED;
        return LS_OK;
    }
    if (trial.run.finding->verdict != LS_MISMATCH) return LS_OK;
    state->run->slowest_case = fmax(state->run->slowest_case, trial.run.slowest_case);
    ls_diagnosis found;
    LS_TRY(diagnose(&found, state, &failure, &trial.run, error));
    *next = GOES_ON;
    return found.conceded ? LS_OK
                          : meet_ordinary(next, state, &failure, found.is_gross_loss, error);
}

static ls_status go_on(progress *next, dispute *state, ls_error *error) {
    ls_diagnosis found;
    LS_TRY(diagnose(&found, state, state->shown, state->run, error));
    *next = found.conceded ? GOES_ON : ENDED;
    for (int i = 0; *next == GOES_ON && i < MOST_TRIALS; i++) LS_TRY(run_trial(next, state, error));
    return LS_OK;
}

static bool may_be_disputed(const ls_run *run) {
    const ls_mismatch *first = ls_diff_at(run->finding->diff, 0);
    /* A failure that comes and goes would seem cured by anything. */
    return !run->pair.criteria.options.first_failure && run->finding->verdict == LS_MISMATCH &&
           first && first->kind != LS_MISMATCH_NONDETERMINISTIC &&
           first->kind != LS_MISMATCH_RACE && first->kind != LS_MISMATCH_ABI;
}

ls_status ls_advise_and_conclude(ls_run *run, ls_failure *failure, ls_error *error) {
    if (!may_be_disputed(run)) return ls_minimise_failure(run, failure, error);
    __attribute__((cleanup(clear_dispute)))
    dispute state = {.run = run, .shown = failure, .second_look = ls_finding_new(0)};
    if (!state.second_look) return ls_fail_memory(error);
    LS_TRY(ls_terms_start(&state.terms, &run->pair, error));
    progress next = ENDED;
    /* A path may be unable to take a changed call, which is no reason to lose the failure. */
    const ls_status status = go_on(&next, &state, error);
    if (status == LS_E_MEMORY) return status;
    LS_TRY(ls_minimise_failure(run, failure, error));
    if (status != LS_OK || next != SETTLED) return LS_OK;

    /* Only now, as the user's next run starts with the failure that has just been saved. */
    LS_AUTO_WORDS words = {0};
    ls_terms_words(&words, &state.terms, &run->pair, LS_FOR_ADVICE);
    bool given;
    LS_TRY(ls_advice_try(&given, run, &words, error));
    ls_text text = {0};
    if (state.terms.extreme) ls_terms_name_extreme(&state.terms, &run->pair, run->result->calls);
    if (given) ls_text_add_dispute(&text, &state.terms, &run->pair);
    return ls_result_take_note(run->result, "disputed", &text, error);
}
