#include "judge/judge.h"

#include "base/error.h"
#include "judge/gradient/gradient.h"
#include "judge/machine/machine.h"

ls_status ls_judge(ls_finding *finding, ls_pair *pair, ls_attempt *attempt, ls_error *error) {
    LS_TRY(ls_judge_attempt(finding, pair, attempt, error));
    if (ls_side_has(pair, LS_REFERENCE, LS_IS_PROGRAM))
        return ls_program_review(finding, pair, attempt, error);
    if (finding->verdict == LS_PASS) LS_TRY(ls_judge_convention(finding, pair, attempt, error));
    if (finding->verdict == LS_PASS) LS_TRY(ls_judge_teams(finding, pair, attempt, error));
    if (finding->verdict == LS_PASS) LS_TRY(ls_judge_races(finding, pair, attempt, error));
    if (finding->verdict != LS_PASS || !(pair->criteria.options.aspects & LS_CHECK_GRADIENTS))
        return LS_OK;
    LS_TRY(ls_judge_gradients(finding, pair, attempt, error));
    if (finding->verdict != LS_PASS || !attempt->backward) return LS_OK;
    return ls_judge_convention(finding, pair, attempt->backward, error);
}
