/* Holding a gradient against central differences. */
#ifndef LS_JUDGE_GRADIENT_VERIFY_H
#define LS_JUDGE_GRADIENT_VERIFY_H

#include "judge/gradient/point.h"

/* What differences say of one input's gradient. */
typedef struct ls_slope {
    bool known; /* False at a kink, or where it is too ill-conditioned. */
    double value, tolerance;
    double step;
} ls_slope;

ls_status ls_slope_measure(ls_slope *out, ls_point *point, size_t position);
bool ls_slope_refutes(const ls_slope *slope, const ls_point *point, size_t position,
                      double gradient);

typedef struct ls_verification {
    enum { LS_CANNOT_JUDGE, LS_GRADIENT_HOLDS, LS_GRADIENT_WRONG } outcome;
    /* If it holds: the least error in one element that would have shown, as a share of a typical
     * element, and among how many. Infinite if the gradient is zero. */
    double resolution;
    size_t elements;
    /* If it is wrong */
    size_t position;
    ls_slope slope;
} ls_verification;

/* Verifies the candidate's gradients. Calls grow only with the logarithm of the input's size, and
 * only when there is an element to name. */
ls_status ls_verify_gradients(ls_verification *out, ls_point *point, const ls_outcome *backward);

#endif
