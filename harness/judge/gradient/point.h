/* One case as a point at which a loss is differentiated. */
#ifndef LS_JUDGE_GRADIENT_POINT_H
#define LS_JUDGE_GRADIENT_POINT_H

#include "generate/random.h"
#include "pair/attempt.h"
#include "pair/floats.h"

enum { LS_STENCIL = 6 };

typedef struct ls_point {
    const ls_pair *pair;
    ls_side side;       /* Whose forward pass is differenced. */
    ls_request request; /* The plain forward one. */
    ls_draw *draw;
    const ls_outcome *forward; /* What that side gave for it. */
    ls_error *error;

    ls_floats outputs;
    double *y;
    double *weights;  /* The loss is their dot product with the outputs. */
    double *rounding; /* How far each output moves in other rounding modes; 0 until measured. */
    double *samples[LS_STENCIL];
    double typical_weight;
    bool outputs_finite;
    ls_value *output_gradients; /* The weights, as a request takes them. */

    ls_value *slots;
    ls_floats inputs;
    double *x, *moved;
    double *gradients[LS_SIDES];
    double *direction; /* Random, with sizes from a half to 1. */
    double largest_input;
    bool inputs_finite;
} ls_point;

/* `point` starts zeroed. Draws the weights for an attempt that has passed its forward check. */
ls_status ls_point_open(ls_point *point, const ls_pair *pair, ls_attempt *forward, ls_error *error);
/* Every float input, whether it has a gradient or not. */
ls_status ls_point_all_inputs(ls_floats *out, const ls_point *point);
/* Finds the inputs that have a gradient in this outcome, or that the options choose. */
ls_status ls_point_choose_inputs(ls_point *point, const ls_outcome *backward);
/* The size from which, in this input's dtype, the product of two is rounded by 1 or more. */
double ls_point_large_input(const ls_point *point, size_t position);
/* `*misfit` is as for ls_floats_read(). */
ls_status ls_point_read_gradients(double *gradients, const ls_float_leaf **misfit,
                                  const ls_point *point, const ls_outcome *backward);
/* The call with `moved` as its inputs. Rounds those to their dtypes. */
ls_status ls_point_moved_call(ls_value **out, ls_point *point);
/* `*found` is false if the outcome does not have the point's outputs. */
ls_status ls_point_read_outputs(double *outputs, bool *found, const ls_point *point,
                                const ls_outcome *outcome);
ls_status ls_point_measure_rounding(ls_point *point);
/* How much of a gap from this slope the candidate's own rounding excuses in one gradient. */
ls_status ls_point_own_allowance(double *out, const ls_point *point, const ls_outcome *backward,
                                 size_t position, double slope);
void ls_point_clear(ls_point *point);
#define LS_AUTO_POINT __attribute__((cleanup(ls_point_clear))) ls_point

/* A pattern of the options that chooses no float input is an error that lists them. */
ls_status ls_refuse_unmatched_patterns(const ls_point *point);
/* Adds "x, gain", or "x (not of w)". */
ls_status ls_describe_coverage(ls_text *text, ls_point *point, const ls_outcome *backward);

#endif
