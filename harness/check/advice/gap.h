/* How a difference in floats compares with the results that the reference gives for inputs of the
 * same sizes and magnitudes. What cancellation loses is large beside its own result, but no more
 * than the rounding of those. */
#ifndef LS_CHECK_ADVICE_GAP_H
#define LS_CHECK_ADVICE_GAP_H

#include "judge/judge.h"

enum { LS_ATOL_MARGIN = 3 }; /* Advice is this many times the largest gap that was seen. */

typedef struct ls_gap {
    double atol;      /* The least that would pass; infinite if none would. */
    bool is_rounding; /* Of results for evenly spread inputs up to 1, or up to the call's own. */
    bool is_slight;   /* It takes at most a quarter of the digits that such rounding leaves. */
    bool is_input_rounding; /* Of the largest input. That alone earns no tolerance. */
    bool is_bounded; /* With its margin, it is still small beside results for inputs up to 1. */
} ls_gap;

/* `finding` is that of `attempt`, and the sessions are in the state in which it was judged. */
ls_status ls_gap_measure(ls_gap *out, const ls_finding *finding, const ls_attempt *attempt,
                         const ls_pair *pair, ls_error *error);

/* Whether the gap is a loss to cancellation. `finding` is by the rule for rounding noise. */
bool ls_gap_is_loss(const ls_gap *gap, const ls_finding *finding);

#endif
