/* Each failure either shows a guess to be wrong, and the search is tried again with the correction,
 * or ends the inquiry. */
#include "check/advice/guess/guess.h"

#include "base/error.h"
#include "check/advice/advise.h"
#include "check/advice/guess/inquiry.h"

enum { MOST_ROUNDS = 12 };

static void clear_inquiry(ls_inquiry *inquiry) {
    ls_value_free(inquiry->args);
    ls_text_clear(&inquiry->findings);
}

static ls_status observe(ls_inquiry *inquiry) {
    inquiry->reference_fails = inquiry->has_crashed = inquiry->has_progressed = false;
    for (ls_side side = 0; side < LS_SIDES; side++) {
        for (ls_placement placement = 0;
             placement <= LS_PLACE_UNALIGNED && ls_side_has(inquiry->pair, side, LS_CAN_PLACE);
             placement++) {
            LS_AUTO(ls_outcome) *outcome = NULL;
            LS_TRY(ls_probe_side(&outcome, inquiry->pair, side, inquiry->call, placement,
                                 inquiry->error));
            inquiry->reference_fails |= side == LS_REFERENCE && outcome->ending != LS_RETURNED;
            inquiry->has_crashed |= outcome->ending == LS_CRASHED;
        }
    }
    return LS_OK;
}

/* One correction at most, since each changes what the others would see. */
static ls_status correct_call(ls_inquiry *inquiry) {
    LS_TRY(observe(inquiry));
    LS_TRY(ls_correct_alignment(inquiry));
    if (!ls_side_has(inquiry->pair, LS_REFERENCE, LS_CAN_PLACE)) return LS_OK;
    if (!inquiry->has_progressed && inquiry->reference_fails) LS_TRY(ls_correct_multiple(inquiry));
    if (!inquiry->has_progressed) LS_TRY(ls_correct_lengths(inquiry));
    if (!inquiry->has_progressed && inquiry->reference_fails)
        LS_TRY(ls_correct_least_size(inquiry));
    return LS_OK;
}

static ls_status correct(ls_inquiry *inquiry, ls_pair *pair, const ls_value *calls) {
    inquiry->has_progressed = false;
    if (ls_length(calls) != 1) return LS_OK;
    inquiry->pair = pair;
    inquiry->call = ls_item(calls, 0);
    const ls_status status = correct_call(inquiry);
    /* Both last only for this round. */
    inquiry->pair = NULL;
    inquiry->call = NULL;
    return status;
}

/* A failure that remains may be one that is disputed, with advice of its own. */
static ls_status add_concessions(ls_words *words, bool *passes, ls_run *trial, ls_failure *failure,
                                 ls_error *error) {
    trial->pair.criteria.options.failures = NULL;
    trial->pair.criteria.options.shrink_time = 0;
    LS_TRY(ls_advise_and_conclude(trial, failure, error));
    *passes = trial->result->advice.count > 0;
    ls_words_add_all(words, ls_words_list(&trial->result->advice));
    return LS_OK;
}

static ls_status run_round(ls_words *advice, ls_inquiry *inquiry) {
    LS_AUTO_RERUN rerun = {0};
    LS_AUTO_FAILURE failure = {0};
    LS_TRY(ls_inquiry_rerun(&rerun, inquiry, &(ls_words){0}));
    LS_TRY(ls_search(&failure, &rerun.run, inquiry->error));
    LS_TRY(correct(inquiry, &rerun.run.pair, failure.calls));
    if (inquiry->has_progressed) return LS_OK;
    bool passes = !failure.calls;
    ls_inquiry_add_words(advice, inquiry);
    if (!passes) LS_TRY(add_concessions(advice, &passes, &rerun.run, &failure, inquiry->error));
    if (!passes) ls_words_clear(advice);
    return LS_OK;
}

static ls_status inquire(bool *given, ls_inquiry *inquiry, ls_run *run) {
    LS_AUTO_WORDS advice = {0};
    LS_TRY(correct(inquiry, &run->pair, run->result->calls));
    for (int i = 0; i < MOST_ROUNDS && inquiry->has_progressed; i++)
        LS_TRY(run_round(&advice, inquiry));
    return advice.count ? ls_advice_try(given, run, &advice, inquiry->error) : LS_OK;
}

static bool may_rest_on_guess(const ls_run *run) {
    const ls_mismatch *first = ls_diff_at(run->result->diff, 0);
    const ls_pair *pair = &run->pair;
    if (first &&
        (first->kind == LS_MISMATCH_NONDETERMINISTIC || first->kind == LS_MISMATCH_TIMEOUT))
        return false;
    return pair->signature && pair->has_buffers && !pair->criteria.options.first_failure &&
           !run->result->advice.count && ls_side_takes_any_call(pair, LS_REFERENCE);
}

ls_status ls_advise_on_guesses(ls_run *run, ls_error *error) {
    if (!may_rest_on_guess(run)) return LS_OK;
    ls_error problem;
    __attribute__((cleanup(clear_inquiry)))
    ls_inquiry inquiry = {.asked = run, .args = ls_container(LS_DICT, 0, NULL), .error = &problem};
    bool given = false;
    /* A path may be unable to take a changed call, which is no reason to lose the failure. */
    if (!inquiry.args || inquire(&given, &inquiry, run) == LS_E_MEMORY)
        return ls_fail_memory(error);
    if (!given && inquiry.findings.length) {
        ls_text_add(&inquiry.findings, "\nthe search still fails with");
        for (size_t i = 0; i < ls_length(inquiry.args); i++) {
            ls_text_add(&inquiry.findings, " --arg ");
            ls_text_add_shell_word(&inquiry.findings, ls_as_string(ls_item(inquiry.args, i)));
        }
    }
    return ls_result_take_note(run->result, "contract", &inquiry.findings, error);
}
