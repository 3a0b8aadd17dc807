/* The extra runs that measure noise. Each adds what it learns to the suspects. */
#ifndef LS_CHECK_PROBE_H
#define LS_CHECK_PROBE_H

#include "check/suspect.h"

enum { LS_SIGN_PATTERNS = 48 };
/* A step of one epsilon would let the jump at a rounding tie pass for noise. */
enum { LS_NUDGE_EPSILONS = 64 };

typedef struct ls_prober {
    const ls_pair *pair;
    ls_attempt *attempt;
    ls_variant variants[LS_SIDES];
    ls_request request; /* The reference's. */
    ls_inputs inputs;
    ls_suspects suspects;
    ls_number *numbers, *baseline, *spare; /* Scratch space, one of each for a suspect. */
    ls_error *error;
} ls_prober;

/* `prober` starts zeroed. `variant` is the candidate's; `every` is as in ls_suspects_gather(). */
ls_status ls_prober_start(ls_prober *prober, ls_places *places, const ls_pair *pair,
                          ls_attempt *attempt, ls_variant variant, bool every, ls_error *error);
void ls_prober_clear(ls_prober *prober);
#define LS_AUTO_PROBER __attribute__((cleanup(ls_prober_clear))) ls_prober

/* The most that a suspect could move by a thousand roundings, and two for each element of the
 * longest input, of numbers the size of the inputs, of the result or of 1. */
double ls_modest_movement(const ls_prober *prober, const ls_suspect *suspect);

ls_status ls_probe_repeat(ls_prober *prober);
ls_status ls_probe_rounding(ls_prober *prober, ls_side side);
ls_status ls_probe_jitter(ls_prober *prober);
ls_status ls_probe_neighbours(ls_prober *prober);
ls_status ls_probe_sensitivity(ls_prober *prober, size_t patterns);
ls_status ls_probe_overflow(ls_prober *prober);
/* Rounding that earlier calls left in the state: makes them all again in other modes. */
ls_status ls_probe_history(ls_prober *prober);

#endif
