/* Moving the float inputs of a request a little, to see how far its outputs follow. */
#ifndef LS_NOISE_NUDGE_H
#define LS_NOISE_NUDGE_H

#include "generate/random.h"
#include "pair/attempt.h"

typedef struct ls_inputs {
    size_t floats;   /* How many elements a nudge moves. */
    size_t longest;  /* Elements of the longest input, of any dtype; at least 1. */
    double largest;  /* The largest finite magnitude. */
    double epsilon;  /* That of the coarsest float; 0 without any. */
    double fullness; /* The largest share of its dtype's range that a float takes. */
} ls_inputs;

ls_status ls_inputs_survey(ls_inputs *out, const ls_pair *pair, const ls_request *request,
                           ls_error *error);

/* Each float is multiplied by `factor`, or if `epsilons` is not 0, by 1 plus or minus that many
 * epsilons of its dtype, with signs from a draw. Finite floats stay finite. */
typedef struct ls_nudge {
    double factor, epsilons;
    bool finite_only; /* NaN and infinities become 0. */
} ls_nudge;

/* Points the request at moved copies of its inputs, which `*owner` holds. */
ls_status ls_nudge_request(ls_value **owner, ls_request *request, const ls_pair *pair,
                           ls_nudge nudge, ls_draw *draw, ls_error *error);

#endif
