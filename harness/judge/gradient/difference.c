#include "judge/gradient/difference.h"

#include "compare/kernel/kernel.h"
#include "value/tensor.h"
#include <float.h>
#include <gsl/gsl_deriv.h>
#include <math.h>

/* Fractions of the step, in pairs: two five-point rules that share their inner points. */
static const double stencil[LS_STENCIL] = {1, -1, 0.5, -0.5, 0.25, -0.25};
enum { WHOLE = 0, HALF = 2, QUARTER = 4 };

static const struct {
    double step;
    bool relative;
} rungs[LS_RUNGS] = {
    {0x1p-2, false}, {0x1p-5, false}, {0x1p-3, true}, {0x1p-6, true}, {0x1p-9, false}};

/* Past this size an input's absolute steps grow with it, or they would round away. */
static const double large_input = 1024, tiny_input = 0x1p-20;
/* Samples that lie further apart than a function's features can look smooth by accident. */
static const double widest_spacing = 0x1p-6;
static const double error_margin = 4;
static const double stencil_gain = 4, kink_gain = 40; /* How each estimate amplifies rounding. */
static const double roughest = 0.05;                  /* As a share of how much the outputs move. */

static double step_for(double x, size_t rung, double epsilon) {
    if (!(fabs(x) * epsilon < widest_spacing)) return 0;
    /* A five-point rule balances truncation and rounding at the fifth root of epsilon. */
    const double precision = epsilon < FLT_EPSILON ? 0x1p-6 : epsilon > FLT_EPSILON ? 2 : 1;
    const double size =
        rungs[rung].relative ? fmax(fabs(x), tiny_input) : fmax(1, fabs(x) / large_input);
    int exponent;
    frexp(size, &exponent);
    return ldexp(rungs[rung].step * precision, exponent - 1);
}

double ls_step_at(const ls_point *point, size_t rung, size_t position) {
    const ls_dtype dtype = ls_floats_leaf_at(&point->inputs, position)->dtype;
    return step_for(point->x[position], rung, ls_dtype_epsilon(dtype)) * point->direction[position];
}

static double finite_or_zero(double number) { return isfinite(number) ? number : 0; }

static ls_status plan_steps(double **out, ls_difference *difference, const ls_point *point,
                            const double *gradients, ls_move move) {
    double *steps = *out = calloc(point->inputs.count, sizeof *steps);
    if (!steps) return ls_fail_memory(point->error);
    *difference = (ls_difference){.tolerance = INFINITY, .least_step = INFINITY};
    for (size_t i = 0; i < point->inputs.leaf_count; i++) {
        const ls_float_leaf *leaf = &point->inputs.leaves[i];
        const double epsilon = ls_dtype_epsilon(leaf->dtype);
        for (size_t j = leaf->first; j < leaf->first + leaf->count; j++) {
            if (j < move.from || j >= move.to) continue;
            steps[j] = step_for(point->x[j], move.rung, epsilon) * point->direction[j];
            if (steps[j] == 0) continue;
            const double share = finite_or_zero(gradients[j]) * steps[j];
            difference->signal += share * share;
            const double blur = finite_or_zero(gradients[j]) * point->x[j] * epsilon;
            difference->blur += blur * blur;
            difference->step_norm += steps[j] * steps[j];
            difference->least_step = fmin(difference->least_step, fabs(steps[j]));
            difference->moved++;
        }
    }
    difference->signal = sqrt(difference->signal);
    difference->blur = sqrt(difference->blur);
    difference->step_norm = sqrt(difference->step_norm);
    return LS_OK;
}

typedef struct stencil_runs {
    double *steps;
    ls_value *calls[LS_STENCIL];
    ls_outcome *outcomes[LS_STENCIL];
    double residuals[LS_STENCIL]; /* The change of the loss, less the predicted one. */
} stencil_runs;

static void clear_runs(stencil_runs *runs) {
    free(runs->steps);
    for (size_t s = 0; s < LS_STENCIL; s++) {
        ls_outcome_free(runs->outcomes[s]);
        ls_value_free(runs->calls[s]);
    }
}

static ls_status sample(bool *found, stencil_runs *runs, ls_point *point, const double *gradients) {
    ls_request requests[LS_STENCIL];
    for (size_t s = 0; s < LS_STENCIL; s++) {
        for (size_t j = 0; j < point->inputs.count; j++)
            point->moved[j] = point->x[j] + stencil[s] * runs->steps[j];
        LS_TRY(ls_point_moved_call(&runs->calls[s], point));
        double residual = 0;
        for (size_t j = 0; j < point->inputs.count; j++)
            residual -= finite_or_zero(gradients[j]) * (point->moved[j] - point->x[j]);
        runs->residuals[s] = residual;
        requests[s] = point->request;
        requests[s].call = runs->calls[s];
    }
    LS_TRY(
        ls_pair_run(point->pair, point->side, requests, LS_STENCIL, runs->outcomes, point->error));
    for (size_t s = 0; s < LS_STENCIL; s++) {
        LS_TRY(ls_point_read_outputs(point->samples[s], found, point, runs->outcomes[s]));
        double residual = runs->residuals[s];
        for (size_t k = 0; *found && k < point->outputs.count; k++)
            if (point->weights[k] != 0)
                residual += point->weights[k] * (point->samples[s][k] - point->y[k]);
        runs->residuals[s] = residual;
        *found = *found && isfinite(runs->residuals[s]);
        if (!*found) break;
    }
    return LS_OK;
}

/* GSL takes the function to be exact in double precision, and would retry with a step far too
 * short for it. NaN outside the stencil makes it keep its first estimate. */
static double residual_at(double fraction, void *residuals) {
    for (size_t s = 0; s < LS_STENCIL; s++)
        if (stencil[s] == fraction) return ((const double *)residuals)[s];
    return NAN;
}

static double slope(stencil_runs *runs, double fraction) {
    const gsl_function residual = {residual_at, runs->residuals};
    double result, estimated_error;
    gsl_deriv_central(&residual, 0, fraction, &result, &estimated_error);
    return result;
}

/* Sums of squares over the outputs, weighted. The weights' signs keep errors from adding up. */
typedef struct errors {
    double roughness, rounding, movement;
    double coherent_rounding, coherent_kink; /* Signed, for weights of one sign. */
    double flatness; /* A maximum: the most that an output which stands still could hide. */
} errors;

static void add_output(errors *sum, const ls_point *point, size_t k, double epsilon) {
    double odd[LS_STENCIL], even[LS_STENCIL], movement = 0;
    double *const *samples = point->samples;
    for (size_t s = 0; s < LS_STENCIL; s += 2) {
        const double up = samples[s][k] - point->y[k], down = samples[s + 1][k] - point->y[k];
        odd[s] = (up - down) / (2 * stencil[s]);
        even[s] = (up + down) / stencil[s];
        movement = ls_larger(fabs(up), ls_larger(fabs(down), movement));
    }
    const double size = fabs(point->y[k]) + movement;
    const double rounding = epsilon * size / 2 + point->rounding[k] / 2;
    /* The two five-point rules agree where the output is smooth, and the second differences, taken
     * to a step of 0, vanish unless its slope jumps. */
    const double truncation = (odd[WHOLE] - 5 * odd[HALF] + 4 * odd[QUARTER]) / 3;
    const double jump = (even[WHOLE] - 10 * even[HALF] + 16 * even[QUARTER]) / 7;
    const double kink = copysign(ls_larger(fabs(jump) - kink_gain * rounding, 0), jump);
    const double weight = point->weights[k], squared = weight * weight;
    sum->roughness += squared * (truncation * truncation + kink * kink);
    sum->coherent_kink += weight * kink;
    sum->coherent_rounding += weight * rounding;
    sum->rounding += squared * rounding * rounding;
    sum->movement += squared * movement * movement;
    /* What cancels to a constant, as 1 - tanh(x) does, hides the rounding of larger numbers. */
    if (samples[WHOLE][k] == samples[HALF][k] || samples[WHOLE + 1][k] == samples[HALF + 1][k])
        sum->flatness = fmax(sum->flatness, fabs(weight) * epsilon * fmax(1, point->largest_input));
}

ls_status ls_difference_take(ls_difference *out, ls_point *point, const double *gradients,
                             ls_move move) {
    __attribute__((cleanup(clear_runs))) stencil_runs runs = {0};
    LS_TRY(plan_steps(&runs.steps, out, point, gradients, move));
    bool found = false;
    if (out->moved) LS_TRY(sample(&found, &runs, point, gradients));
    if (!found) return LS_OK;
    errors sum = {0};
    for (size_t i = 0; i < point->outputs.leaf_count; i++) {
        const ls_float_leaf *leaf = &point->outputs.leaves[i];
        const double epsilon = ls_dtype_epsilon(leaf->dtype);
        for (size_t k = leaf->first; k < leaf->first + leaf->count; k++)
            if (point->weights[k] != 0) add_output(&sum, point, k, epsilon);
    }
    out->residual = slope(&runs, stencil[HALF]);
    const double coherent =
        fabs(out->residual - slope(&runs, stencil[WHOLE])) + fabs(sum.coherent_kink);
    const double roughness = fmax(sqrt(sum.roughness), coherent / 2);
    /* Where nothing moved at all, the step may have been lost in a product of large inputs. */
    if (sum.movement == 0) sum.flatness *= fmax(1, point->largest_input * point->largest_input);
    const double rounding = stencil_gain * (fmax(sqrt(sum.rounding), fabs(sum.coherent_rounding)) +
                                            sum.flatness + out->blur);
    out->tolerance = error_margin * roughness + rounding;
    out->smooth = roughness <= roughest * sqrt(sum.movement) + error_margin * rounding;
    return LS_OK;
}
