#include "judge/gradient/verify.h"

#include "judge/gradient/difference.h"
#include "noise/nudge.h"
#include "noise/rule.h"
#include <math.h>

/* A move judges a point if its tolerance is within this share of the predicted change, */
static const double coarsest_resolution = 0.1;
/* or, for a gradient near zero, within this share of the step. */
static const double coarsest_slope = 1e-3;
static const double fine_resolution = 2e-3; /* Good enough to try no other step. */
static const double dwarfing = 16;
enum { DEAD_ENDS = 3 };

/* A backward pass has errors of its own, which differences cannot see: half the digits must hold.
 */
static double own_error(const ls_point *point, size_t position) {
    return fmax(LS_DEFAULT_RTOL,
                sqrt(ls_dtype_epsilon(ls_floats_leaf_at(&point->inputs, position)->dtype)));
}

bool ls_slope_refutes(const ls_slope *slope, const ls_point *point, size_t position,
                      double gradient) {
    const double allowed = slope->tolerance + own_error(point, position) * fabs(slope->value);
    return slope->known && !(fabs(gradient - slope->value) <= allowed);
}

static bool slopes_agree(const ls_slope *left, const ls_slope *right) {
    return fabs(left->value - right->value) <= left->tolerance + right->tolerance;
}

/* The most precise slope counts if another step bears it out, and no shorter one casts doubt. */
static ls_slope choose_slope(const ls_slope *slopes) {
    const ls_slope *best = NULL;
    for (size_t rung = 0; rung < LS_RUNGS; rung++)
        if (slopes[rung].known && (!best || slopes[rung].tolerance < best->tolerance))
            best = &slopes[rung];
    bool borne_out = false;
    for (const ls_slope *other = slopes; best && other != slopes + LS_RUNGS; other++) {
        const bool agrees = other->known && slopes_agree(best, other);
        if (other->step < best->step && !agrees) return (ls_slope){0};
        borne_out |= agrees && other->step != best->step;
    }
    return borne_out ? *best : (ls_slope){0};
}

ls_status ls_slope_measure(ls_slope *out, ls_point *point, size_t position) {
    const double *gradients = point->gradients[LS_CANDIDATE];
    const double predicted = isfinite(gradients[position]) ? gradients[position] : 0;
    *out = (ls_slope){0};
    /* A step in this input could vanish in a sum with products of the largest. */
    if (point->largest_input > ls_point_large_input(point, position) &&
        point->largest_input > dwarfing * fabs(point->x[position]))
        return LS_OK;
    ls_slope slopes[LS_RUNGS];
    for (size_t rung = 0; rung < LS_RUNGS; rung++) {
        ls_difference difference;
        LS_TRY(ls_difference_take(&difference, point, gradients,
                                  (ls_move){rung, position, position + 1}));
        const double step = ls_step_at(point, rung, position);
        slopes[rung] = (ls_slope){.known = difference.smooth, .step = fabs(step)};
        if (!difference.smooth) continue;
        slopes[rung].value = predicted + difference.residual / step;
        slopes[rung].tolerance = difference.tolerance / fabs(step);
    }
    *out = choose_slope(slopes);
    return LS_OK;
}

/* The candidate's gradient of one input, with that input shifted. */
static ls_status gradient_near(double *out, ls_point *point, size_t position, double shift) {
    for (size_t j = 0; j < point->inputs.count; j++) point->moved[j] = point->x[j];
    point->moved[position] += shift;
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(ls_point_moved_call(&call, point));
    ls_request request = point->request;
    request.call = call;

    request.output_gradients = point->output_gradients;
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_pair_run(point->pair, LS_CANDIDATE, &request, 1, &outcome, point->error));
    const ls_float_leaf *misfit;
    LS_TRY(ls_point_read_gradients(point->moved, &misfit, point, outcome));
    *out = outcome->gradients ? point->moved[position] : NAN;
    return LS_OK;
}

/* Asks the backward pass itself for two excuses: its own rounding, and a feature narrower than any
 * step, on both sides of which it agrees with the differences. */
static ls_status is_excused(bool *out, ls_point *point, const ls_outcome *backward, size_t position,
                            const ls_slope *slope) {
    const double gradient = point->gradients[LS_CANDIDATE][position];
    const double error = fabs(gradient - slope->value), shift = slope->step / 16;
    double above, below, own;
    LS_TRY(gradient_near(&above, point, position, shift));
    LS_TRY(gradient_near(&below, point, position, -shift));
    const double expected = fabs(slope->value) <= slope->tolerance ? 0 : slope->value;
    LS_TRY(ls_point_own_allowance(&own, point, backward, position, expected));
    *out = isfinite(gradient) && (fabs((above + below) / 2 - slope->value) < error / 4 ||
                                  error <= slope->tolerance + own);
    return LS_OK;
}

/* A tolerance that the user gave is for a backward pass that is only meant to be approximate. */
static ls_status is_tolerated(bool *out, const ls_point *point, size_t position,
                              const ls_slope *slope) {
    const ls_float_leaf *leaf = ls_floats_leaf_at(&point->inputs, position);
    LS_AUTO(char) *name = ls_format(LS_GRADIENT_PREFIX "%s", leaf->name);
    LS_AUTO(ls_value) *expected = ls_tensor(leaf->dtype, 0, NULL, NULL);
    LS_AUTO(ls_value) *actual = ls_tensor(leaf->dtype, 0, NULL, NULL);
    LS_AUTO(ls_diff) *diff = ls_diff_new(0);
    if (!name || !expected || !actual || !diff) return ls_fail_memory(point->error);
    const double gradient = point->gradients[LS_CANDIDATE][position];
    ls_tensor_set(expected, 0, slope->value + copysign(slope->tolerance, gradient - slope->value));
    ls_tensor_set(actual, 0, gradient);
    LS_TRY(
        ls_diff_compare(diff, point->pair->criteria.rules, name, expected, actual, point->error));
    *out = ls_diff_count(diff) == 0;
    return LS_OK;
}

typedef struct hunt {
    ls_verification *result;
    ls_point *point;
    const ls_outcome *backward;
    size_t rung, dead_ends;
    bool in_doubt; /* Some element could be neither refuted nor cleared. */
} hunt;

static ls_status examine(hunt *state, size_t position) {
    ls_point *point = state->point;
    ls_slope slope;
    LS_TRY(ls_slope_measure(&slope, point, position));
    const double gradient = point->gradients[LS_CANDIDATE][position];
    bool cleared = !ls_slope_refutes(&slope, point, position, gradient), excused = false;
    if (!cleared) LS_TRY(is_tolerated(&cleared, point, position, &slope));
    if (!cleared) LS_TRY(is_excused(&excused, point, state->backward, position, &slope));
    state->in_doubt |= !slope.known || excused;
    state->dead_ends++;
    if (cleared || excused) return LS_OK;
    *state->result = (ls_verification){LS_GRADIENT_WRONG, .position = position, .slope = slope};
    return LS_OK;
}

/* Leaves room for the backward pass's own error in one element only, or many would hide one. */
static double allowed_residual(const ls_difference *difference, const ls_point *point,
                               size_t position) {
    const double typical_share = difference->signal / sqrt(fmax(1, (double)difference->moved));
    return difference->tolerance + own_error(point, position) * typical_share;
}

static double suspicion(const ls_difference *difference, const ls_point *point, size_t position) {
    if (difference->residual == 0) return 0;
    return fabs(difference->residual) / allowed_residual(difference, point, position);
}

static ls_status measure(ls_difference *out, const hunt *state, ls_move move) {
    return ls_difference_take(out, state->point, state->point->gradients[LS_CANDIDATE], move);
}

/* Halves a range that is off by `residual`, and follows the worse half first. Residuals add up, so
 * the second half need not be measured where the first has nearly all of it, or nearly none. */
static ls_status narrow_down(hunt *state, size_t from, size_t to, double residual) {
    if (to - from == 1) return examine(state, from);
    const ls_point *point = state->point;
    const size_t middle = from + (to - from) / 2;
    const ls_move halves[] = {{state->rung, from, middle}, {state->rung, middle, to}};
    ls_difference parts[2];
    LS_TRY(measure(&parts[0], state, halves[0]));
    parts[1] = (ls_difference){.residual = residual - parts[0].residual};
    const double first = fabs(parts[0].residual), rest = fabs(parts[1].residual);
    const bool is_plain =
        fmax(first, rest) > dwarfing * (fmin(first, rest) + allowed_residual(parts, point, from));
    if (!is_plain) LS_TRY(measure(&parts[1], state, halves[1]));
    const size_t worse = is_plain
                             ? rest > first
                             : suspicion(&parts[1], point, middle) > suspicion(parts, point, from);
    LS_TRY(narrow_down(state, halves[worse].from, halves[worse].to, parts[worse].residual));
    if (state->result->outcome == LS_GRADIENT_WRONG || state->dead_ends >= DEAD_ENDS) return LS_OK;
    if (is_plain && worse == 0) LS_TRY(measure(&parts[1], state, halves[1]));
    const ls_move other = halves[!worse];
    return suspicion(&parts[!worse], point, other.from) > 1
               ? narrow_down(state, other.from, other.to, parts[!worse].residual)
               : LS_OK;
}

static bool can_judge(const ls_difference *difference, const ls_point *point) {
    return difference->tolerance <= coarsest_resolution * difference->signal ||
           difference->tolerance <= coarsest_slope * point->typical_weight * difference->step_norm;
}

static double resolution_of(const ls_difference *difference, const ls_point *point) {
    if (difference->signal == 0) return INFINITY;
    const double typical = difference->signal / difference->step_norm;
    return allowed_residual(difference, point, 0) / difference->least_step / typical;
}

/* Moves all inputs at once, with one step after another until one is fine enough. */
static ls_status screen(hunt *state) {
    ls_point *point = state->point;
    ls_verification *result = state->result;
    for (state->rung = 0; state->rung < LS_RUNGS && result->resolution > fine_resolution;
         state->rung++) {
        ls_difference difference;
        const ls_move move = {state->rung, 0, point->inputs.count};
        LS_TRY(measure(&difference, state, move));
        if (suspicion(&difference, point, 0) > 1 && state->dead_ends < DEAD_ENDS) {
            if (!state->dead_ends) LS_TRY(ls_point_measure_rounding(point));
            LS_TRY(narrow_down(state, move.from, move.to, difference.residual));
            if (result->outcome == LS_GRADIENT_WRONG) return LS_OK;
            /* An error that was seen and let pass bounds what this step can claim to see. */
            difference.tolerance += fabs(difference.residual);
        }
        if (!can_judge(&difference, point)) continue;
        const double resolution = resolution_of(&difference, point);
        if (result->outcome == LS_CANNOT_JUDGE || resolution < result->resolution)
            *result =
                (ls_verification){LS_GRADIENT_HOLDS, resolution, .elements = difference.moved};
    }
    if (state->in_doubt) result->outcome = LS_CANNOT_JUDGE;
    return LS_OK;
}

/* Differences cannot refute it at a kink, but there too a NaN would spoil all that follows. */
static ls_status blame_nan(hunt *state, size_t position) {
    *state->result = (ls_verification){LS_GRADIENT_WRONG, .position = position};
    return ls_slope_measure(&state->result->slope, state->point, position);
}

ls_status ls_verify_gradients(ls_verification *out, ls_point *point, const ls_outcome *backward) {
    *out = (ls_verification){.outcome = LS_CANNOT_JUDGE, .resolution = INFINITY};
    if (!point->inputs_finite) return LS_OK;
    hunt state = {.result = out, .point = point, .backward = backward};
    const double *gradients = point->gradients[LS_CANDIDATE];
    size_t worst = SIZE_MAX; /* The first NaN, or else an infinity. */
    for (size_t j = point->inputs.count; j-- > 0;)
        if (isnan(gradients[j]) || (isinf(gradients[j]) && worst == SIZE_MAX)) worst = j;
    if (worst == SIZE_MAX) return screen(&state);
    LS_AUTO_INPUTS all = {0};
    LS_TRY(ls_inputs_survey(&all, point->pair, &point->request, point->error));
    /* A backward pass may overflow on huge inputs, where the forward one does not. */
    const bool overflowed =
        ls_inputs_are_huge(&(ls_scale){.largest_input = all.largest}) &&
        (backward->overflowed || !ls_side_has(point->pair, LS_CANDIDATE, LS_CAN_ROUND));
    if (!point->outputs_finite || all.has_nonfinite || overflowed) return LS_OK;
    return isnan(gradients[worst]) ? blame_nan(&state, worst) : examine(&state, worst);
}
