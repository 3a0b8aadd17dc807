/* What comparing the results of two programs as values does not say. */
#ifndef LS_JUDGE_PROGRAM_H
#define LS_JUDGE_PROGRAM_H

#include "judge/finding.h"
#include "pair/attempt.h"

/*  Puts a crash ahead of its consequences, and says what a pass rests on. */
ls_status ls_program_review(ls_finding *finding, const ls_pair *pair, const ls_attempt *attempt,
                            ls_error *error);

#endif
