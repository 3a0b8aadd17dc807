#include "judge/machine/machine.h"

#include "base/error.h"

static const char *const teams[LS_VARIANTS] = {
    [LS_ONE_THREAD] = "with one OpenMP thread, as under OMP_NUM_THREADS=1",
    [LS_ODD_THREADS] = "with three OpenMP threads, as under OMP_NUM_THREADS=3",
    [LS_FEWER_THREADS] = ("when OpenMP grants fewer threads than were asked for, as it does inside "
                          "another parallel region"),
};

ls_status ls_judge_teams(ls_finding *finding, ls_pair *pair, ls_attempt *attempt, ls_error *error) {
    if (!ls_side_has(pair, LS_CANDIDATE, LS_CAN_TEAM)) return LS_OK;
    for (ls_variant variant = LS_ONE_THREAD; variant <= LS_FEWER_THREADS; variant++) {
        const ls_outcome *outcome;
        LS_TRY(ls_attempt_outcome(&outcome, attempt, pair, LS_CANDIDATE, variant, error));
        if (ls_outcomes_identical(attempt->outcomes[LS_CANDIDATE][LS_PLAIN], outcome)) continue;
        LS_TRY(ls_judge_variant(finding, pair, attempt, variant, error));
        if (finding->verdict != LS_PASS)
            return ls_finding_add_note(finding, error, "threads", "fails %s", teams[variant]);
    }
    return LS_OK;
}
