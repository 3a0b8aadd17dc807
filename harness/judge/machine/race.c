/* The other threads make earlier calls of the history, so a race shrinks, is saved and replays as
 * any failure does that needs earlier calls. */
#include "judge/machine/machine.h"

#include "base/error.h"
#include "compare/study.h"
#include "noise/noise.h"
#include <math.h>

enum { FIRST_ROUNDS = 16, CONFIRMING_ROUNDS = 128, CONTROL_ROUNDS = 2, PAUSES = 6 };
enum { ALWAYS_RACED = 32, STATELESS_ONE_IN = 8 };
/* Threads that wait for each other cannot be told from threads that wait for a core. */
static const double least_timeout = 1;

typedef struct contest {
    ls_pair *pair;
    size_t threads;
    ls_attempt *entrants[LS_MOST_THREADS];
    ls_attempt earlier[LS_MOST_THREADS];
    ls_diff *change;     /* From the outcome of one call alone. */
    size_t disturbed;    /* That call. */
    ls_outcome *failure; /* Or else how the threads ended. */
} contest;

static void clear_contest(contest *state) {
    for (size_t i = 0; i < state->threads; i++) ls_attempt_clear(&state->earlier[i]);
    ls_diff_free(state->change);
    ls_outcome_free(state->failure);
}

/* A race needs shared state, so a case that writes some gets more. So does an early one, which is
 * also what a case is while it shrinks, unless it has lost the writes that it raced with. */
static size_t rounds_for(const ls_pair *pair, bool changes_state) {
    if (pair->is_deep) return changes_state;
    if (pair->racer_wrote && !changes_state) return 1;
    const ls_history *history = &pair->history;
    const size_t earlier = changes_state ? history->changes : ls_length(history->calls);
    const size_t rounds = FIRST_ROUNDS / (1 + 3 * earlier);
    if (rounds) return rounds;
    return changes_state || earlier < ALWAYS_RACED || earlier % STATELESS_ONE_IN == 0;
}

/* The latest calls, but first the latest that wrote state. If they run out, they come round again.
 */
static void choose_entrants(contest *state, ls_attempt *attempt) {
    const ls_history *history = &state->pair->history;
    const size_t count = ls_length(history->calls);
    state->entrants[0] = attempt;
    for (size_t i = 1; i < state->threads; i++) {
        if (i > count) {
            state->entrants[i] = state->entrants[i - count - 1];
            continue;
        }
        const size_t position = i == 1 && history->changes ? history->latest_change : count - i;
        state->earlier[i].call = ls_value_ref(ls_item(history->calls, position));
        state->entrants[i] = &state->earlier[i];
    }
}

static ls_status compare_with_alone(contest *state, const ls_request *request,
                                    const ls_outcome *raced, ls_error *error) {
    const ls_pair *pair = state->pair;
    ls_attempt *attempt = state->entrants[state->disturbed];
    const ls_outcome *alone;
    LS_TRY(ls_attempt_outcome(&alone, attempt, pair, LS_CANDIDATE, LS_PLAIN, error));
    if (!ls_outcome_finished(alone)) return LS_OK;
    const ls_rules *rules = pair->criteria.rules;
    LS_AUTO_PLACES places = {0};
    LS_TRY(ls_places_collect(&places, pair, request, alone, raced, error));
    LS_TRY(ls_places_compare(state->change, &places, pair, rules, error));
    if (!ls_diff_count(state->change) || ls_rules_give_tolerance(rules)) return LS_OK;
    /* Noise is measured on the reference, which may fail on an earlier call in the present state
     * or, if it is a recording, not hold it. */
    const ls_outcome *expected;
    const ls_status status =
        ls_attempt_outcome(&expected, attempt, pair, LS_REFERENCE, LS_PLAIN, error);
    if (status != LS_OK) return ls_side_takes_any_call(pair, LS_REFERENCE) ? status : LS_OK;
    if (!ls_outcome_finished(expected)) return LS_OK;
    LS_TRY(ls_noise_excuse_repeat(&places, pair, attempt, LS_PLAIN, error));
    ls_diff_reset(state->change);
    return ls_places_compare(state->change, &places, pair, rules, error);
}

static bool went_wrong(const contest *state) {
    return state->failure || ls_diff_count(state->change);
}

static ls_status run_round(contest *state, bool in_turn, ls_error *error) {
    const size_t count = state->threads;
    ls_request requests[LS_MOST_THREADS + 1];
    ls_outcome *outcomes[LS_MOST_THREADS + 1];
    for (size_t i = 0; i < count; i++)
        LS_TRY(ls_attempt_request(&requests[i], state->entrants[i], state->pair, LS_PLAIN, error));
    requests[count] = requests[count - 1];
    requests[count].race = (ls_race){(uint32_t)count, PAUSES, in_turn};
    requests[count].timeout = fmax(least_timeout, state->pair->timeout) * 2 * (double)count;
    LS_TRY(ls_pair_run(state->pair, LS_CANDIDATE, requests, count + 1, outcomes, error));
    if (outcomes[count] && !ls_outcome_finished(outcomes[count]))
        state->failure = LS_TAKE(outcomes[count]);
    ls_status status = LS_OK;
    for (size_t i = 0; i < count && outcomes[count] && status == LS_OK && !went_wrong(state); i++) {
        if (!outcomes[i]->was_disturbed) continue;
        state->disturbed = i;
        status = compare_with_alone(state, &requests[i], outcomes[i], error);
    }
    for (size_t i = 0; i <= count; i++) ls_outcome_free(outcomes[i]);
    return status;
}

static ls_status run_rounds(contest *state, ls_attempt *attempt, size_t rounds, bool in_turn,
                            ls_error *error) {
    choose_entrants(state, attempt);
    if (!(state->change = ls_diff_new(0))) return ls_fail_memory(error);
    for (size_t i = 0; i < rounds && !went_wrong(state); i++)
        LS_TRY(run_round(state, in_turn, error));
    return LS_OK;
}

static ls_status blame(ls_finding *finding, const contest *state, ls_error *error) {
    ls_finding_reset(finding);
    finding->verdict = LS_MISMATCH;
    const char *name = state->pair->names[LS_CANDIDATE];
    if (state->failure)
        return ls_diff_add(finding->diff, error, LS_MISMATCH_RACE, "call",
                           "called from %zu threads at once, %s %s", state->threads, name,
                           state->failure->ending == LS_LEFT_BUFFER ? "left a buffer"
                                                                    : state->failure->message);
    const bool is_earlier = state->entrants[state->disturbed] != state->entrants[0];
    for (size_t i = 0; i < ls_diff_count(state->change); i++) {
        ls_mismatch mismatch = *ls_diff_at(state->change, i);
        LS_AUTO_TEXT text = {0};
        ls_text_printf(&text, "%schanges when %zu threads call %s at once",
                       is_earlier ? "of the other call " : "", state->threads, name);
        if (mismatch.reference && mismatch.candidate)
            ls_text_printf(&text, ": from %s to %s", mismatch.reference, mismatch.candidate);
        if (mismatch.rank) ls_text_add(&text, " at ");
        if (mismatch.rank) ls_text_add_index(&text, mismatch.rank, mismatch.worst);
        if (text.failed) return ls_fail_memory(error);
        mismatch.kind = LS_MISMATCH_RACE;
        mismatch.message = text.data;
        LS_TRY(ls_diff_add_mismatch(finding->diff, &mismatch, NULL, error));
    }
    return LS_OK;
}

ls_status ls_judge_races(ls_finding *finding, ls_pair *pair, ls_attempt *attempt, ls_error *error) {
    const size_t threads = pair->criteria.options.threads;
    if (threads < 2 || pair->order_matters) return LS_OK;
    const bool changes_state = attempt->outcomes[LS_CANDIDATE][LS_PLAIN]->changes_state;
    const bool confirms = finding->detailed && pair->searching;
    const size_t rounds = confirms ? CONFIRMING_ROUNDS : rounds_for(pair, changes_state);
    if (!rounds) return LS_OK;
    __attribute__((cleanup(clear_contest))) contest at_once = {.pair = pair, .threads = threads},
                                                    in_turn = {.pair = pair, .threads = threads};
    LS_TRY(run_rounds(&at_once, attempt, rounds, false, error));
    if (!went_wrong(&at_once)) return LS_OK;
    /* A counter behind a lock gives other results too, and has no race. */
    LS_TRY(run_rounds(&in_turn, attempt, confirms ? FIRST_ROUNDS : CONTROL_ROUNDS, true, error));
    pair->order_matters = went_wrong(&in_turn);
    pair->racer_wrote |= changes_state;
    return pair->order_matters ? LS_OK : blame(finding, &at_once, error);
}
