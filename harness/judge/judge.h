/* Judging one case from the sessions' present state, which it leaves as it is. */
#ifndef LS_JUDGE_JUDGE_H
#define LS_JUDGE_JUDGE_H

#include "judge/finding.h"
#include "pair/attempt.h"

ls_status ls_judge(ls_finding *finding, ls_pair *pair, ls_attempt *attempt, ls_error *error);

#endif
