/* Rounding noise: the second look that a float gets when no tolerance was given.
 * docs/reference/noise.md explains the model. */
#ifndef LS_NOISE_NOISE_H
#define LS_NOISE_NOISE_H

#include "noise/tally.h"
#include "pair/attempt.h"
#include "pair/place.h"

/* Follows a comparison of the places that gave this diff. Where they differ, replaces the values by
 * copies in which elements within noise are equal, and those that prove nothing are NaN on both
 * sides. `variant` is the candidate's. */
ls_status ls_noise_excuse(ls_noise_tally *out, ls_places *places, const ls_diff *diff,
                          const ls_pair *pair, ls_attempt *attempt, ls_variant variant,
                          ls_error *error);
/* Likewise for an exact comparison of two runs of the candidate. */
ls_status ls_noise_excuse_repeat(ls_places *places, const ls_pair *pair, ls_attempt *attempt,
                                 ls_variant variant, ls_error *error);

/* The bounds of every float of the places, for a recording to keep as the `noise` of this variant's
 * outcome. */
ls_status ls_noise_measure(ls_value **out, ls_places *places, const ls_pair *pair,
                           ls_attempt *attempt, ls_variant variant, ls_error *error);

#endif
