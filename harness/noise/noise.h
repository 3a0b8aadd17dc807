/* Rounding noise: the second look that a float gets when it fails the default tolerance.
 * docs/reference/noise.md explains the steps. */
#ifndef LS_NOISE_NOISE_H
#define LS_NOISE_NOISE_H

#include "pair/attempt.h"
#include "pair/place.h"

typedef struct ls_noise_tally {
    size_t accepted, unbounded;
    bool drifted; /* It took the rounding of earlier calls to explain them. */
} ls_noise_tally;

/* At the places that differ, replaces the values by copies in which elements within noise are
 * equal, and those that prove nothing are NaN on both sides. `variant` is the candidate's. */
ls_status ls_noise_excuse(ls_noise_tally *out, ls_places *places, const ls_pair *pair,
                          ls_attempt *attempt, ls_variant variant, ls_error *error);

/* The reference's noise in every float of the places, for a recording to keep as the `noise` of
 * this variant's outcome. */
ls_status ls_noise_measure(ls_value **out, ls_places *places, const ls_pair *pair,
                           ls_attempt *attempt, ls_variant variant, ls_error *error);

#endif
