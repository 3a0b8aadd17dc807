/* The backward pass of one case: against the reference's, or else against central differences. */
#ifndef LS_JUDGE_GRADIENT_GRADIENT_H
#define LS_JUDGE_GRADIENT_GRADIENT_H

#include "judge/finding.h"
#include "pair/attempt.h"

/* Carries on from a finding in which the attempt's forward pass has passed. */
ls_status ls_judge_gradients(ls_finding *finding, ls_pair *pair, ls_attempt *forward,
                             ls_error *error);

#endif
