#include "noise/noise.h"

#include "base/error.h"
#include "noise/measure.h"
#include "value/tensor.h"
#include <math.h>

static const double noise_margin = 8;
/* Directed roundings of n terms add up, where those to nearest mostly cancel. */
static const double rounding_per_jitter = 64;
/* Sums and products of a few numbers below this cannot overflow, in any order. */
static const double moderate_input = 1e6;

/* rint() moves by a whole step when the mode changes, yet is flat between steps, where a noisy
 * result is not. So a large movement counts only beside jitter to match. */
static double credible_rounding(const ls_gauge *gauge, const ls_suspect *suspect) {
    const double movement = suspect->rounding[LS_REFERENCE];
    const bool credible =
        !gauge->inputs.floats || movement <= ls_modest_movement(gauge, suspect) ||
        movement <= rounding_per_jitter * (double)gauge->inputs.longest * suspect->jitter;
    return credible ? movement : 0;
}

/* Products of large inputs are rounded by 1 or more, so that what follows them, such as a softmax,
 * can jump by rounding alone. There the whole jump that a nudge causes is noise. */
static double credible_jump(const ls_gauge *gauge, const ls_suspect *suspect) {
    const ls_inputs *inputs = &gauge->inputs;
    const bool large = inputs->largest * inputs->largest * inputs->epsilon >= 1;
    const double moved = fmax(suspect->rounding[LS_REFERENCE], suspect->rounding[LS_CANDIDATE]);
    return large ? 2 * fmin(moved, LS_NUDGE_EPSILONS * suspect->sensitivity) : 0;
}

static double allowance(const ls_gauge *gauge, const ls_suspect *suspect) {
    const double last_place = ls_dtype_epsilon(gauge->suspects.leaves[suspect->leaf].dtype) *
                              ls_complex_size(suspect->values[LS_REFERENCE]);
    const double long_sum = (double)gauge->inputs.longest * fmax(suspect->sensitivity, last_place);
    /* Backward passes subtract sums that are equal, which the reference does exactly however it
     * rounds, and a fused multiply-add does not. So there the candidate's noise counts in full. */
    const double own = suspect->rounding[LS_CANDIDATE];
    return noise_margin * fmax(credible_rounding(gauge, suspect), suspect->sensitivity) +
           credible_jump(gauge, suspect) +
           (gauge->request.output_gradients ? noise_margin * own : fmin(own, long_sum));
}

/* For a suspect that is not finite on one side or both. */
static bool is_overflow_by_order(const ls_gauge *gauge, const ls_suspect *suspect) {
    const ls_leaf *leaf = &gauge->suspects.leaves[suspect->leaf];
    if (gauge->inputs.largest >= moderate_input || leaf->count < gauge->inputs.longest)
        return suspect->unstable || gauge->suspects.overflows_far;
    /* Moderate inputs, mapped one to one: overflow is the function's own, as in exp(), and the
     * sides may differ only at its very edge. */
    if (!suspect->saturates) return suspect->unstable || gauge->suspects.overflows_near;
    const double edge = copysign(ls_dtype_max(leaf->dtype), suspect->values[LS_REFERENCE].real);
    return suspect->values[LS_CANDIDATE].real / edge > 1 / noise_margin;
}

static bool is_finite_on_both_sides(const ls_suspect *suspect) {
    return ls_complex_is_finite(suspect->values[LS_REFERENCE]) &&
           ls_complex_is_finite(suspect->values[LS_CANDIDATE]);
}

static ls_fate fate_of(const ls_gauge *gauge, const ls_suspect *suspect) {
    if (suspect->varies) return LS_UNEXPLAINED;
    if (!is_finite_on_both_sides(suspect))
        return is_overflow_by_order(gauge, suspect) ? LS_UNBOUNDED : LS_UNEXPLAINED;
    const double gap = ls_complex_gap(suspect->values[LS_REFERENCE], suspect->values[LS_CANDIDATE]);
    if (gap <= allowance(gauge, suspect)) return LS_WITHIN_NOISE;
    return suspect->unstable ? LS_UNBOUNDED : LS_UNEXPLAINED;
}

/* Which suspects are still unexplained. */
enum { FINITE_ONES = 1, OTHERS = 2 };

static unsigned decide(ls_gauge *gauge) {
    unsigned left = 0;
    for (size_t i = 0; i < gauge->suspects.count; i++) {
        ls_suspect *suspect = &gauge->suspects.items[i];
        if (suspect->fate == LS_UNEXPLAINED) suspect->fate = fate_of(gauge, suspect);
        if (suspect->fate == LS_UNEXPLAINED)
            left |= is_finite_on_both_sides(suspect) ? FINITE_ONES : OTHERS;
    }
    return left;
}

/* Cheapest first, and no further than it takes. */
static ls_status measure_reference(bool *drifted, ls_gauge *gauge) {
    const ls_pair *pair = gauge->pair;
    /* State that a session cannot undo would pass for noise. */
    if (pair->reference_varies || !ls_side_has(pair, LS_REFERENCE, LS_CAN_UNDO))
        LS_TRY(ls_measure_repeat(gauge));
    LS_TRY(ls_measure_rounding(gauge, LS_REFERENCE));
    if (decide(gauge) & OTHERS) LS_TRY(ls_measure_overflow(gauge));
    enum { FIRST_PATTERNS = 4 };
    if (decide(gauge) & FINITE_ONES) LS_TRY(ls_measure_sensitivity(gauge, FIRST_PATTERNS));
    if (decide(gauge) & FINITE_ONES) LS_TRY(ls_measure_neighbours(gauge));
    if (decide(gauge) & FINITE_ONES) LS_TRY(ls_measure_rounding(gauge, LS_CANDIDATE));
    if (decide(gauge) & FINITE_ONES)
        LS_TRY(ls_measure_sensitivity(gauge, LS_SIGN_PATTERNS - FIRST_PATTERNS));
    if (decide(gauge) & FINITE_ONES) LS_TRY(ls_measure_jitter(gauge));
    *drifted = pair->history.calls && decide(gauge);
    if (*drifted) LS_TRY(ls_measure_history(gauge));
    return LS_OK;
}

ls_status ls_noise_excuse(ls_noise_tally *out, ls_places *places, const ls_pair *pair,
                          ls_attempt *attempt, ls_variant variant, ls_error *error) {
    *out = (ls_noise_tally){0};
    LS_AUTO_GAUGE gauge = {0};
    LS_TRY(ls_gauge_start(&gauge, places, pair, attempt, variant, false, error));
    if (gauge.suspects.count == 0) return LS_OK;
    if (!ls_side_takes_any_call(pair, LS_REFERENCE)) {
        ls_suspects_load(&gauge.suspects,
                         attempt->outcomes[LS_REFERENCE][gauge.variants[LS_REFERENCE]]->noise);
        if (decide(&gauge) & FINITE_ONES) LS_TRY(ls_measure_rounding(&gauge, LS_CANDIDATE));
    } else {
        LS_TRY(measure_reference(&out->drifted, &gauge));
    }
    decide(&gauge);
    for (size_t i = 0; i < gauge.suspects.count; i++) {
        out->accepted += gauge.suspects.items[i].fate == LS_WITHIN_NOISE;
        out->unbounded += gauge.suspects.items[i].fate == LS_UNBOUNDED;
    }
    return ls_suspects_erase(&gauge.suspects, error);
}

ls_status ls_noise_measure(ls_value **out, ls_places *places, const ls_pair *pair,
                           ls_attempt *attempt, ls_variant variant, ls_error *error) {
    *out = NULL;
    LS_AUTO_GAUGE gauge = {0};
    LS_TRY(ls_gauge_start(&gauge, places, pair, attempt, variant, true, error));
    if (gauge.suspects.count == 0) return LS_OK;
    LS_TRY(ls_measure_rounding(&gauge, LS_REFERENCE));
    LS_TRY(ls_measure_overflow(&gauge));
    LS_TRY(ls_measure_sensitivity(&gauge, LS_SIGN_PATTERNS));
    LS_TRY(ls_measure_neighbours(&gauge));
    LS_TRY(ls_measure_jitter(&gauge));
    *out = ls_suspects_store(&gauge.suspects);
    return *out ? LS_OK : ls_fail_memory(error);
}
