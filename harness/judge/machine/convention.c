#include "judge/machine/machine.h"

#include "base/error.h"
#include "signature/type.h"

/* Enough that a candidate which merely varies, as a parallel sum does, is not blamed by chance.
 * The bits say which runs get junk. They have no period, since threads often take turns. */
enum { CONFIRMATIONS = 64 };
static const uint64_t junked_runs = 0x9e3779b97f4a7c14;

static ls_status run_with_junk(ls_outcome **out, const ls_pair *pair, ls_attempt *attempt,
                               uint64_t junked, ls_error *error) {
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, LS_PLAIN, error));
    request.junked = junked;
    return ls_pair_run(pair, LS_CANDIDATE, &request, 1, out, error);
}

static ls_status is_due_to_junk(bool *out, const ls_pair *pair, ls_attempt *attempt,
                                ls_error *error) {
    const ls_outcome *plain = attempt->outcomes[LS_CANDIDATE][LS_PLAIN];
    *out = true;
    for (int i = 0; i < CONFIRMATIONS && *out; i++) {
        const bool has_junk = (junked_runs >> i) & 1;
        LS_AUTO(ls_outcome) *again = NULL;
        LS_TRY(run_with_junk(&again, pair, attempt, has_junk ? LS_ALL_JUNKED : 0, error));
        *out = ls_outcomes_identical(plain, again) != has_junk;
    }
    return LS_OK;
}

static ls_status blame_junk(ls_finding *finding, const ls_pair *pair, const char *argument,
                            const ls_outcome *outcome, ls_error *error) {
    const char *place = outcome->junked ? outcome->junked : "call";
    LS_AUTO_TEXT text = {0};
    ls_text_printf(&text, "%s uses the upper half of ", pair->names[LS_CANDIDATE]);
    if (argument)
        ls_text_printf(&text, "%s, but %s fills only 32 bits of it", place, argument);
    else
        ls_text_add(&text, "an argument of 32 bits or fewer");
    ls_text_printf(&text, ": with junk there, it %s",
                   ls_outcome_finished(outcome) ? "gave another result" : outcome->message);
    if (text.failed) return ls_fail_memory(error);
    ls_finding_reset(finding);
    finding->verdict = LS_MISMATCH;
    LS_TRY(ls_diff_add(finding->diff, error, LS_MISMATCH_ABI, place, "%s", text.data));
    return ls_finding_add_note(finding, error, "fix",
                               "extend the argument to 64 bits before using all of them");
}

/* Junk in one argument at a time shows which is misread. */
static ls_status blame_argument(ls_finding *finding, const ls_pair *pair, ls_attempt *attempt,
                                ls_error *error) {
    ls_outcome *const *outcomes = attempt->outcomes[LS_CANDIDATE];
    const bool can_name = finding->detailed && !attempt->output_gradients;
    for (size_t i = 0; can_name && ls_pair_parameter(pair, i); i++) {
        const ls_parameter *parameter = ls_pair_parameter(pair, i);
        if (!ls_type_is_integer(parameter->type)) continue;
        LS_AUTO(ls_outcome) *outcome = NULL;
        LS_TRY(run_with_junk(&outcome, pair, attempt, UINT64_C(1) << i, error));
        if (!ls_outcomes_identical(outcomes[LS_PLAIN], outcome))
            return blame_junk(finding, pair, parameter->name, outcome, error);
    }
    return blame_junk(finding, pair, NULL, outcomes[LS_JUNKED], error);
}

ls_status ls_judge_convention(ls_finding *finding, const ls_pair *pair, ls_attempt *attempt,
                              ls_error *error) {
    for (ls_variant variant = LS_PLAIN; variant <= LS_UNALIGNED; variant++) {
        const ls_outcome *outcome = attempt->outcomes[LS_CANDIDATE][variant];
        if (!outcome || !outcome->breach) continue;
        ls_finding_reset(finding);
        finding->verdict = LS_MISMATCH;
        return ls_diff_add(finding->diff, error, LS_MISMATCH_ABI, outcome->at, "%s %s",
                           pair->names[LS_CANDIDATE], outcome->breach);
    }
    if (!ls_side_has(pair, LS_CANDIDATE, LS_CAN_JUNK)) return LS_OK;
    const ls_outcome *junked;
    LS_TRY(ls_attempt_outcome(&junked, attempt, pair, LS_CANDIDATE, LS_JUNKED, error));
    if (ls_outcomes_identical(attempt->outcomes[LS_CANDIDATE][LS_PLAIN], junked)) return LS_OK;
    bool is_due = true;
    if (ls_outcome_finished(junked)) LS_TRY(is_due_to_junk(&is_due, pair, attempt, error));
    return is_due ? blame_argument(finding, pair, attempt, error) : LS_OK;
}
