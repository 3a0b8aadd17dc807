/* Moving the inputs of a request a little, to see how far its outputs follow. */
#ifndef LS_NOISE_NUDGE_H
#define LS_NOISE_NUDGE_H

#include "noise/leaves.h"
#include "pair/attempt.h"

/* The inputs that may move: all but `out` buffers, and choices such as beta=0|1. */
typedef struct ls_inputs {

    ls_value *guide; /* The arguments, keywords, globals and output gradients that hold them. */
    ls_leaves leaves;
    size_t
        argument_leaves; /* The first so many lie in positional arguments, which are their roots. */
    double *joint_norms; /* For each such argument, the largest in any of its size and domain. */
    double largest;      /* The largest finite magnitude of a float. */
    double epsilon;      /* That of the coarsest float; 0 without any. */
    bool has_nonfinite;
} ls_inputs;

/* `out` starts zeroed, and is cleared even after a failure. */
ls_status ls_inputs_survey(ls_inputs *out, const ls_pair *pair, const ls_request *request,
                           ls_error *error);
void ls_inputs_clear(ls_inputs *inputs);
#define LS_AUTO_INPUTS __attribute__((cleanup(ls_inputs_clear))) ls_inputs

typedef enum ls_nudge_kind {
    LS_SCALE_ALL,     /* Each float is multiplied by the amount. */
    LS_MOVE_EACH,     /* It moves by that share of itself, */
    LS_MOVE_BY_NORM,  /* of the largest in its array, */
    LS_MOVE_JOINTLY,  /* of the largest in the arguments of its size and domain, */
    LS_MOVE_BY_ULPS,  /* or, half of the time, by that many epsilons of itself. */
    LS_RAISE_TINY,    /* If it is smaller than the amount, it takes an exponent like that. */
    LS_MAGNIFY,       /* It is multiplied by the amount, and becomes 0 if it is not finite; */
    LS_MAGNIFY_SIZES, /* and is made positive, */
    LS_MAGNIFY_MIXED, /* or given either sign. */
} ls_nudge_kind;

typedef struct ls_nudge {
    ls_nudge_kind kind;
    double amount;
    uint64_t pattern; /* Chooses the signs, so that a verdict depends on nothing but the case. */
} ls_nudge;

/* Points the request at moved copies of its inputs, which `*owner` holds. Finite floats stay
 * finite. */
ls_status ls_nudge_request(ls_value **owner, ls_request *request, const ls_inputs *inputs,
                           ls_nudge nudge, ls_error *error);

/* Sets `*out` to the call with an integer argument that many steps nearer to 0, or further from
 * it; or to NULL unless that is an integer of some size and the signature admits the new call. */
ls_status ls_step_integer(ls_value **out, const ls_pair *pair, const ls_value *call,
                          size_t position, int steps, ls_error *error);

#endif
