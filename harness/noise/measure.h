/* The extra runs that measure noise. Each adds what it learns to the suspects. */
#ifndef LS_NOISE_MEASURE_H
#define LS_NOISE_MEASURE_H

#include "noise/suspect.h"

enum { LS_SIGN_PATTERNS = 48 };
/* A step of one epsilon would let the jump at a rounding tie pass for noise. */
enum { LS_NUDGE_EPSILONS = 64 };

typedef struct ls_gauge {
    const ls_pair *pair;
    ls_attempt *attempt;
    ls_variant variants[LS_SIDES];
    ls_request request; /* The reference's. */
    ls_inputs inputs;
    ls_draw *draw;
    ls_suspects suspects;
    ls_complex *numbers, *baseline, *spare; /* Scratch space, one of each for a suspect. */
    ls_error *error;
} ls_gauge;

/* `gauge` starts zeroed. `variant` is the candidate's; `every` is as in ls_suspects_gather(). */
ls_status ls_gauge_start(ls_gauge *gauge, ls_places *places, const ls_pair *pair,
                         ls_attempt *attempt, ls_variant variant, bool every, ls_error *error);
void ls_gauge_clear(ls_gauge *gauge);
#define LS_AUTO_GAUGE __attribute__((cleanup(ls_gauge_clear))) ls_gauge

/* The most that a suspect could move by a thousand roundings, and two for each element of the
 * longest input, of numbers the size of the inputs, of the result or of 1. */
double ls_modest_movement(const ls_gauge *gauge, const ls_suspect *suspect);

ls_status ls_measure_repeat(ls_gauge *gauge);
ls_status ls_measure_rounding(ls_gauge *gauge, ls_side side);
ls_status ls_measure_jitter(ls_gauge *gauge);
ls_status ls_measure_neighbours(ls_gauge *gauge);
ls_status ls_measure_sensitivity(ls_gauge *gauge, size_t patterns);
ls_status ls_measure_overflow(ls_gauge *gauge);
/* Rounding that earlier calls left in the state: makes them all again in other modes. */
ls_status ls_measure_history(ls_gauge *gauge);

#endif
