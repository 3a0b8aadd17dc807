/* What --finite leaves out: numbers that are not ordinary, and singular points. */
#ifndef LS_CHECK_FINITE_H
#define LS_CHECK_FINITE_H

#include "judge/judge.h"

/* Moves each float of the inputs to the nearest ordinary one, as far as the domains allow. Sets
 * `*changed` if any moved, and otherwise leaves it. */
ls_status ls_make_finite(bool *changed, ls_value **call, const ls_pair *pair, ls_error *error);
ls_status ls_is_finite(bool *out, const ls_value *call, const ls_pair *pair, ls_error *error);

/* The reference's outcome if a finding holds nothing but numbers that differ; otherwise NULL. */
const ls_outcome *ls_numeric_reference(const ls_finding *finding, const ls_attempt *attempt);

/* Whether the candidate's own rounding was seen to move it as far as any finite float is off. */
bool ls_is_own_rounding(const ls_finding *finding);

/* Whether the sides differ where the reference gives a NaN or infinity that it does not give
 * nearby, as when it divides by zero; or close to such a pole. */
ls_status ls_is_singular(bool *out, const ls_finding *finding, const ls_attempt *attempt,
                         const ls_pair *pair, ls_error *error);

#endif
