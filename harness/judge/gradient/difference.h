/* Central differences of the loss along a direction, with a bound on their error. */
#ifndef LS_JUDGE_GRADIENT_DIFFERENCE_H
#define LS_JUDGE_GRADIENT_DIFFERENCE_H

#include "judge/gradient/point.h"

/* No one step suits every function, so there is a ladder of them, absolute and relative. */
enum { LS_RUNGS = 5 };

/* The step of one input; 0 where its floats are too sparse to difference. */
double ls_step_at(const ls_point *point, size_t rung, size_t position);

/* The inputs from `from` up to `to` move by their steps, along the point's direction. */
typedef struct ls_move {
    size_t rung, from, to;
} ls_move;

/* Changes of the loss, for one whole move. */
typedef struct ls_difference {
    double residual;  /* What the differences show, less what the gradient predicts. */
    double tolerance; /* Infinite if the differences could not be taken. */
    bool smooth;      /* False across a kink, or where the step is too long. */
    double signal;    /* The root sum of squares of the inputs' predicted shares. */
    double blur; /* Likewise for moving each by one epsilon, as rounding within the pass does. */
    double least_step, step_norm;
    size_t moved; /* How many inputs did. */
} ls_difference;

/* Takes six forward calls, however many inputs move. Gradients that are not finite count as 0. */
ls_status ls_difference_take(ls_difference *out, ls_point *point, const double *gradients,
                             ls_move move);

#endif
