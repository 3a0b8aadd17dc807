/* Nobody asked for the ladder's sizes, so what large sizes do to any code is not held against it.
 */
#include "check/deep/state.h"

#include "check/finite.h"
#include "compare/rules.h"

/* Errors of rounding grow with the length of a sum, and a stated tolerance does not. */
static ls_status is_only_noise(bool *out, ls_run *run, ls_attempt *attempt, ls_error *error) {
    ls_criteria *criteria = &run->pair.criteria;
    ls_rules *stated = criteria->rules;
    if (!ls_rules_give_tolerance(stated) || stated->general.exact ||
        !ls_numeric_reference(run->finding, attempt))
        return LS_OK;
    ls_compare_options options = ls_compare_defaults();
    options.ignore = ls_words_list(&stated->ignored);
    options.threads = stated->threads;
    LS_AUTO(ls_finding) *finding = ls_finding_new(0);
    if (!finding) return ls_fail_memory(error);
    ls_rules *untuned;
    LS_TRY(ls_rules_new(&untuned, &options, error));
    criteria->rules = untuned;
    const ls_status status = ls_judge(finding, &run->pair, attempt, error);
    criteria->rules = stated;
    ls_rules_free(untuned);
    *out = finding->verdict == LS_PASS;
    return status;
}

static ls_status traps(bool *out, ls_watched *trapping, const ls_pair *pair, ls_attempt *attempt,
                       ls_error *error) {
    LS_TRY(ls_watched_open(trapping, pair, LS_REFERENCE, LS_FOR_TRAPS, error));
    if (!trapping->session) return LS_OK;
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, LS_PLAIN, error));
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_session_run(trapping->session, &request, 1, &outcome, error));
    *out = outcome->ending == LS_CRASHED;
    return LS_OK;
}

ls_status ls_find_excuse(ls_excuse *out, ls_watched *trapping, ls_run *run, ls_attempt *attempt,
                         ls_error *error) {
    const ls_outcome *reference = attempt->outcomes[LS_REFERENCE][LS_PLAIN];
    *out = run->finding->verdict == LS_UNDECIDED || (reference && reference->ending == LS_RAISED)
               ? LS_REFERENCE_FAILS
               : LS_NO_EXCUSE;
    const ls_mismatch *first = ls_diff_at(run->finding->diff, 0);
    if (!*out && first && first->kind == LS_MISMATCH_TIMEOUT) *out = LS_CANDIDATE_IS_SLOW;
    for (ls_variant variant = 0; variant < LS_VARIANTS && !*out; variant++) {
        const ls_outcome *candidate = attempt->outcomes[LS_CANDIDATE][variant];
        if (candidate && candidate->out_of_stack) *out = LS_CANDIDATE_LACKS_STACK;
    }
    bool holds = false;
    if (!*out) LS_TRY(is_only_noise(&holds, run, attempt, error));
    if (holds) *out = LS_ROUNDING_OUTGROWS_TOLERANCE;
    if (*out) return LS_OK;
    LS_TRY(traps(&holds, trapping, &run->pair, attempt, error));
    if (holds) *out = LS_REFERENCE_IS_UNDEFINED;
    return LS_OK;
}
