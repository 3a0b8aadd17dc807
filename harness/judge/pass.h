/* Judging one pass of a case: the forward one or, given output gradients, the backward one. */
#ifndef LS_JUDGE_PASS_H
#define LS_JUDGE_PASS_H

#include "judge/finding.h"
#include "pair/attempt.h"

ls_status ls_judge_attempt(ls_finding *finding, ls_pair *pair, ls_attempt *attempt,
                           ls_error *error);

/* Goes on from a pass to a further run of the candidate, unless the reference fails in its own. */
ls_status ls_judge_variant(ls_finding *finding, ls_pair *pair, ls_attempt *attempt,
                           ls_variant variant, ls_error *error);

/* Causes that a plain comparison does not show. Each replaces the finding if it finds its cause,
 * and says so in `*found`. */

/* A candidate that varies between identical calls; or a reference that does, where they differ. */
ls_status ls_judge_repeats(bool *found, ls_finding *finding, ls_pair *pair, ls_attempt *attempt,
                           ls_variant variant, ls_error *error);
/* An `out` element that the candidate never writes, or reads before it writes it. */
ls_status ls_judge_unwritten(bool *found, ls_finding *finding, const ls_pair *pair,
                             ls_attempt *attempt, ls_error *error);

/* For programs: puts a crash ahead of its consequences, and says what a pass rests on. */
ls_status ls_program_review(ls_finding *finding, const ls_pair *pair, const ls_attempt *attempt,
                            ls_error *error);

/* For a reference that raised: adds a note with the --arg that would leave this call out. */
ls_status ls_advise_on_refusal(ls_finding *finding, const ls_pair *pair, const ls_value *call,
                               ls_error *error);

/* Likewise for a reference that crashed, hung or left a buffer. */
ls_status ls_advise_on_failure(ls_finding *finding, const ls_pair *pair, const ls_outcome *outcome,
                               ls_error *error);

#endif
