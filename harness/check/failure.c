#include "check/failure.h"

#include "value/value.h"

void ls_failure_clear(ls_failure *failure) {
    ls_value_free(failure->calls);
    ls_attempt_clear(&failure->attempt);
    free(failure->recorded);
}

ls_status ls_enter_state(ls_pair *pair, const ls_value *calls, size_t count, ls_error *error) {
    LS_TRY(ls_pair_reset(pair, error));
    return ls_commit_calls(pair, calls, count, error);
}

ls_status ls_failure_retry(ls_verdict *out, ls_failure *failure, ls_run *run, const ls_value *calls,
                           ls_error *error) {
    const size_t last = ls_length(calls) - 1, own_last = ls_length(failure->calls) - 1;
    LS_AUTO(ls_finding) *finding = ls_finding_new(0);
    if (!finding) return ls_fail_memory(error);
    LS_AUTO_ATTEMPT attempt = {.call = ls_value_ref(ls_item(calls, last))};
    if (last || own_last) LS_TRY(ls_enter_state(&run->pair, calls, last, error));
    LS_TRY(ls_run_judge(finding, run, &attempt, error));
    *out = finding->verdict;
    if (*out != LS_MISMATCH)
        return last || own_last ? ls_enter_state(&run->pair, failure->calls, own_last, error)
                                : LS_OK;
    ls_finding_free(run->finding);
    run->finding = LS_TAKE(finding);
    ls_attempt_clear(&failure->attempt);
    failure->attempt = attempt;
    attempt = (ls_attempt){0};
    ls_value_free(failure->calls);
    failure->calls = ls_value_ref(calls);
    return LS_OK;
}
