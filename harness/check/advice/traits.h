/* What may make a failure one that many accept. A failure with none of these is ordinary. */
#ifndef LS_CHECK_ADVICE_TRAITS_H
#define LS_CHECK_ADVICE_TRAITS_H

#include "check/advice/gap.h"

enum {
    LS_TRAIT_EXTREME = 1 << 0,   /* An input is not finite, or too large or small for arithmetic. */
    LS_TRAIT_SINGULAR = 1 << 1,  /* The reference is at or near a pole. */
    LS_TRAIT_NEGATIVE = 1 << 2,  /* It gives NaN, and an input is below 0. */
    LS_TRAIT_FAR = 1 << 3,       /* An input lies in a far tail. */
    LS_TRAIT_CANCELLED = 1 << 4, /* The gap is rounding, and bounded. */
    LS_TRAIT_ZERO = 1 << 5,      /* The candidate gives NaN or an infinity because an input is 0, */
    LS_TRAIT_END = 1 << 6,       /* or at an end of its domain. */
};

typedef struct ls_traits {
    unsigned bits;
    ls_gap gap;
    bool is_gross_loss;    /* To cancellation: the gap is rounding, but not bounded. */
    double largest_result; /* The reference's, where the sides differ. */
    double reach;          /* Of a far tail: the widest that advice may give to leave it out. */
} ls_traits;

/* Advice to stay within a reach rests on a search that went this much further. */
#define LS_REACH_MARGIN 1.25
/* A domain without zero starts here. */
#define LS_LEAST_NONZERO 1e-9
/* A domain without its ends loses this share of its width at each. */
#define LS_END_SHARE 1e-3

/* `finding` is the failure of `attempt`, and the sessions are in the state in which it was judged.
 * With `is_rounding`, the gap is known to be no more than that. */
ls_status ls_traits_find(ls_traits *out, const ls_finding *finding, const ls_attempt *attempt,
                         const ls_pair *pair, bool is_rounding, ls_error *error);

/* Whether an --arg can bound this input's floats, and leave it those of everyday size. */
bool ls_input_can_narrow(const ls_pair *pair, size_t input);
bool ls_input_can_drop_negatives(const ls_pair *pair, const ls_value *call, size_t input);
/* As ls_input_map(), if an --arg can leave the zeros out. */
ls_status ls_input_drop_zeros(bool *changed, ls_value **call, const ls_pair *pair, size_t input,
                              ls_error *error);
/* Likewise for the two ends of the domain. */
ls_status ls_input_drop_ends(bool *changed, ls_value **call, const ls_pair *pair, size_t input,
                             ls_error *error);

#endif
