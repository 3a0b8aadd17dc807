/* Advice about inputs that the reference cannot take. */
#ifndef LS_JUDGE_REFUSAL_H
#define LS_JUDGE_REFUSAL_H

#include "judge/finding.h"
#include "pair/pair.h"

/* For a reference that raised: adds a note with the --arg that would leave this call out. */
ls_status ls_advise_on_refusal(ls_finding *finding, const ls_pair *pair, const ls_value *call,
                               ls_error *error);

/* Likewise for a reference that crashed, hung or left a buffer. */
ls_status ls_advise_on_failure(ls_finding *finding, const ls_pair *pair, const ls_outcome *outcome,
                               ls_error *error);

#endif
