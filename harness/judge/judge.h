/* Judging one case from the sessions' present state, which it leaves as it is. */
#ifndef LS_JUDGE_JUDGE_H
#define LS_JUDGE_JUDGE_H

#include "judge/finding.h"
#include "pair/attempt.h"
#include "result/result.h"

ls_status ls_judge(ls_finding *finding, ls_pair *pair, ls_attempt *attempt, ls_error *error);
/* For two programs that agreed: warns if what they agreed on was to fail. */
ls_status ls_program_warn(ls_result *result, const ls_pair *pair, const ls_attempt *attempt,
                          ls_error *error);

#endif
