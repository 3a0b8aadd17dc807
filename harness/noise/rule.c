#include "noise/rule.h"

#include "value/tensor.h"
#include <math.h>

static const double margin = 8;
/* A movement that dwarfs the problem's own conditioning is a jump, or the bias of directed
 * roundings that all add up. Either is an upper bound already, and gets less of a margin. */
static const double slim_margin = 2, dwarfing = 1024;
/* A few runs can understate one element's error, so it may borrow from the rest of its array. */
static const double borrowing = 64;
static const double own_margin = 4, short_formula = 16;
static const double modest_roundings = 1024;
static const double rounding_per_jitter = 64;
/* Sums and products of a few numbers below this cannot overflow, in any order. */
static const double huge_input = 1e6;

ls_scale ls_scale_of(ls_dtype dtype) {
    const ls_dtype part = ls_dtype_part(dtype), arithmetic = part == LS_F64 ? LS_F64 : LS_F32;
    const bool narrow = part != arithmetic;
    return (ls_scale){.epsilon = ls_dtype_epsilon(arithmetic),
                      .least_normal = ls_dtype_min_normal(arithmetic),
                      .storage_epsilon = narrow ? ls_dtype_epsilon(part) : 0,
                      .storage_least_normal = narrow ? ls_dtype_min_normal(part) : 0,
                      .most = ls_dtype_max(part),
                      .terms = 1,
                      .fan_in = 1};
}

double ls_storage_step(const ls_scale *scale, double size) {
    if (scale->storage_epsilon == 0) return 0;
    return scale->storage_epsilon * fmax(size, scale->storage_least_normal);
}

bool ls_inputs_are_huge(const ls_scale *scale) { return scale->largest_input >= huge_input; }

bool ls_overflow_is_inherent(const ls_scale *scale) {
    return !ls_inputs_are_huge(scale) && scale->fan_in <= 1;
}

double ls_modest_movement(const ls_scale *scale) {
    const double size = fmax(fmax(1, scale->largest), scale->fan_in * scale->largest_input);
    return (modest_roundings + 2 * scale->terms) * scale->epsilon * size;
}

/* rint() moves by a whole step when the mode changes, wherever the input lies, and yet is flat
 * between steps. A noisy result is rough, and one that rounding tips over a step does not last. */
double ls_rounding_error(const ls_scale *scale, const ls_movement *movement, ls_measure measure) {
    const double moved = movement->by[measure], lasting = movement->by[LS_LASTING];
    if (moved == 0) return 0;
    const bool is_noise = fmin(moved, lasting) <= ls_modest_movement(scale) ||
                          lasting <= rounding_per_jitter * scale->terms * movement->by[LS_JITTER];
    return is_noise ? moved : 0;
}

/* What one rounding of the inputs, or of the output, costs any algorithm. */
static double inherent_error(const ls_scale *scale, double size, const ls_movement *movement) {
    const double *by = movement->by;
    /* A narrow type's epsilon counts only as far as the reference is seen to work in that type. */
    const double coarse = by[LS_SENSITIVITY] * (scale->storage_epsilon / scale->epsilon);
    /* One vector may come in several arrays, as real and imaginary parts do. Both the inputs and
     * the outputs must bear that out, since arrays may as well be in unrelated units. */
    const double joint = fmin(by[LS_JOINT_SENSITIVITY], scale->epsilon * scale->surrounding);
    const double forward = fmax(scale->epsilon * fmax(size, scale->largest), joint);
    const double backward = fmax(by[LS_SENSITIVITY], by[LS_NORM_SENSITIVITY]);
    return fmax(fmax(forward, backward), fmin(coarse, by[LS_BEND]));
}

static double borrowed(double error, double inherent, double noisiest) {
    return fmax(error, fmin(noisiest, borrowing * fmax(error, inherent)));
}

/* Near a pole errors have no bound once this holds, since a divisor may round to nothing. */
static bool has_few_digits(const ls_scale *scale, double noisiest) {
    return noisiest * borrowing > scale->largest;
}

ls_bound ls_bound_of(const ls_scale *scale, double reference, const ls_movement *movement,
                     double noisiest) {
    const double size = isfinite(reference) ? fabs(reference) : 0;
    const double inherent = inherent_error(scale, size, movement);
    const double error = ls_rounding_error(scale, movement, LS_ROUNDING);
    /* An array that is nothing but noise has no size to limit the borrowing by. */
    const bool all_noise = scale->largest <= noisiest && noisiest <= ls_modest_movement(scale);
    const double rounding = all_noise ? noisiest : borrowed(error, inherent, noisiest);
    const double noise =
        fmin(margin * fmax(inherent, rounding), slim_margin * rounding + dwarfing * inherent);
    const double long_sum = (scale->terms + short_formula) * inherent;
    const double other_outputs = short_formula * scale->epsilon * scale->surrounding;
    const double underflow = scale->least_normal * scale->largest_input;
    const double like_reference =
        margin * fmax(rounding, ls_rounding_error(scale, movement, LS_NEARBY));
    unsigned events = movement->events;
    if (events & LS_NEAR_POLE && has_few_digits(scale, noisiest)) events |= LS_UNSTABLE;
    if (error > size / 2 && movement->by[LS_SENSITIVITY] > ls_modest_movement(scale))
        events |= LS_MEANINGLESS;
    return (ls_bound){.allowed = noise + 2 * ls_storage_step(scale, size) + scale->least_normal,
                      .room = long_sum + other_outputs + underflow + like_reference,
                      .events = events};
}

double ls_allowance(const ls_scale *scale, double reference, ls_bound bound, ls_own_error own) {
    const double error = borrowed(own.rounding, scale->epsilon * scale->largest, own.noisiest);
    double credit = fmin(own_margin * error, bound.room);
    /* Nudges of random sign show the root sum of squares of the terms. A sum's error can reach the
     * sum of their sizes, but coarser arithmetic moves by far more than even that. */
    if (own.rounding <= bound.room * sqrt(scale->fan_in)) credit = fmax(credit, own.rounding);
    /* Terms that cancel exactly hide their size, and leave a residue under a fused multiply-add. */
    if (reference == 0) credit = fmax(credit, own_margin * own.rounding);
    return bound.allowed + credit;
}

static bool is_near_overflow(const ls_scale *scale, double number, double infinity) {
    return number / copysign(scale->most, infinity) > 1 / margin && isinf(infinity);
}

/* The reference is not finite, and the candidate is. */
static bool reference_lost_it(const ls_scale *scale, double reference, double candidate,
                              ls_bound bound, ls_own_error own) {
    if (!(bound.events & LS_SATURATES))
        return bound.events & LS_UNSTABLE ||
               (bound.events & LS_OVERFLOWED && ls_inputs_are_huge(scale));
    /* The true result is past the largest number, unless it is a sum that huge terms undo. */
    const bool may_cancel =
        ls_inputs_are_huge(scale) && (scale->fan_in > 1 || own.events & LS_OVERFLOWED);
    return may_cancel || is_near_overflow(scale, candidate, reference);
}

/* The candidate is not finite, and the reference is finite or the other infinity. */
static bool candidate_lost_it(const ls_scale *scale, double reference, double candidate,
                              ls_bound bound, ls_own_error own) {
    /* Other threads keep their flags to themselves. */
    const bool overflowed = own.events & LS_OVERFLOWED || ls_inputs_are_huge(scale) ||
                            is_near_overflow(scale, reference, candidate);
    /* Where both saturate, and with opposite signs, one of them has the wrong sign. */
    const bool opposed = bound.events & own.events & LS_SATURATES && !ls_inputs_are_huge(scale);
    return bound.events & (LS_UNSTABLE | LS_MEANINGLESS) ||
           (bound.events & LS_PRONE && overflowed && !opposed);
}

ls_fate ls_fate_of(const ls_scale *scale, double reference, double candidate, ls_bound bound,
                   ls_own_error own) {
    if (bound.events & LS_VARIES) return LS_UNEXPLAINED;
    if (bound.events & LS_NEAR_POLE &&
        (has_few_digits(scale, own.noisiest) || own.events & LS_UNSTABLE))
        bound.events |= LS_UNSTABLE;
    const double allowed = ls_allowance(scale, reference, bound, own);
    if (isfinite(reference) && isfinite(candidate)) {
        if (fabs(candidate - reference) <= allowed) return LS_WITHIN_NOISE;
        return bound.events & LS_UNSTABLE ? LS_PROVES_NOTHING : LS_UNEXPLAINED;
    }
    if (!isfinite(reference) && !isfinite(candidate) && !isnan(reference) != !isnan(candidate))
        return LS_PROVES_NOTHING;
    const bool rounds_past_most =
        own.events & LS_SATURATES && isfinite(reference) &&
        fabs(copysign(scale->most, candidate) - reference) <= bound.allowed;
    const bool has_no_digit = own.events & LS_UNSTABLE || own.rounding > fabs(candidate) / 2;
    const bool lost = isfinite(candidate)
                          ? reference_lost_it(scale, reference, candidate, bound, own)
                          : candidate_lost_it(scale, reference, candidate, bound, own);
    return lost || rounds_past_most || (bound.events & LS_SINGULAR && has_no_digit)
               ? LS_PROVES_NOTHING
               : LS_UNEXPLAINED;
}
