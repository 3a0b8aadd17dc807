/* The comparison of one element. A sum, product or quotient of floats that is worked out in double
 * and then rounded equals the one worked out in float, so one routine serves every dtype. */
#include "kernel.h"
#include "number.h"
#include <float.h>

#define HALF_MAX 65504.0
#define HALF_MIN 0x1p-14
#define HALF_EPSILON 0x1p-10
#define DOUBLE_EXPONENT_MASK UINT64_C(0x7ff0000000000000)

static double round_to_half(double magnitude) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const double binade = ls_larger(ls_double_from_bits(bits & DOUBLE_EXPONENT_MASK), HALF_MIN);
    if (binade > HALF_MAX) return INFINITY;
    /* A double this large has the spacing of the halves in the binade. */
    const double offset = binade * (HALF_EPSILON / DBL_EPSILON);
    const double rounded = (magnitude + offset) - offset;
    return rounded > HALF_MAX ? INFINITY : rounded;
}

/* The precision of the statistics. */
LS_ALWAYS_INLINE double working(ls_dtype dtype, double number) {
    return ls_needs_double(ls_layout_of(dtype)) ? number : (float)number;
}

/* The precision of the test, which is NumPy's. */
LS_ALWAYS_INLINE double tested(ls_dtype dtype, double magnitude) {
    return dtype == LS_F16 ? round_to_half(magnitude) : working(dtype, magnitude);
}

LS_ALWAYS_INLINE double largest_tested(ls_dtype dtype) {
    if (dtype == LS_F16) return HALF_MAX;
    return ls_needs_double(ls_layout_of(dtype)) ? DBL_MAX : FLT_MAX;
}

ls_tolerance ls_tolerance_for(ls_dtype dtype, const ls_tolerance *tolerance) {
    ls_tolerance rounded = *tolerance;
    /* An infinite rtol would make the bound of a zero NaN. */
    rounded.rtol = tested(dtype, ls_smaller(tolerance->rtol, largest_tested(dtype)));
    rounded.atol = tested(dtype, tolerance->atol);
    return rounded;
}

double ls_with_rounding_margin(ls_dtype dtype, double least) {
    /* Four roundings of half an epsilon each lie between the measurement and the next test. */
    enum { EPSILONS = 3 };
    if (least == 0) return 0;
    if (dtype == LS_F16) return least * (1 + EPSILONS * HALF_EPSILON) + HALF_MIN * HALF_EPSILON;
    if (ls_needs_double(ls_layout_of(dtype)))
        return least * (1 + EPSILONS * DBL_EPSILON) + DBL_TRUE_MIN;
    return least * (1 + EPSILONS * (double)FLT_EPSILON) + FLT_TRUE_MIN;
}

static ls_errors measure_integers(const ls_block *block, size_t position) {
    const ls_layout left = ls_layout_of(block->dtype), right = ls_layout_of(block->candidate_dtype);
    const uint64_t reference_bits = ls_part_bits(left, block->reference, position);
    const uint64_t candidate_bits = ls_part_bits(right, block->candidate, position);
    const uint64_t reference = ls_extended(left, reference_bits);
    const uint64_t candidate = ls_extended(right, candidate_bits);
    const bool negative = ls_is_negative(left, reference_bits);
    const bool opposite = negative != ls_is_negative(right, candidate_bits);
    const bool rises = opposite ? negative : candidate >= reference;
    const uint64_t high = rises ? candidate : reference, low = rises ? reference : candidate;
    const bool overflows = opposite && high >= low;
    const uint64_t gap = overflows ? UINT64_MAX : high - low;

    const double base = ls_part_value(block->dtype, reference_bits);
    const double drift = working(block->dtype, (rises ? (double)gap : -(double)gap) / base);
    return (ls_errors){.differing = gap != 0,
                       .max_ulp = gap,
                       .max_abs = (double)gap,
                       .max_rel = ls_larger(fabs(drift), 0),
                       .low_drift = ls_smaller(drift, INFINITY),
                       .high_drift = ls_larger(drift, -INFINITY)};
}

LS_ALWAYS_INLINE uint64_t ulp_distance(ls_layout layout, uint64_t reference, uint64_t candidate) {
    const uint64_t sign = ls_sign_bit(layout);
    const uint64_t left = reference & ~sign, right = candidate & ~sign;
    if ((reference ^ candidate) & sign) return left + right;
    return left > right ? left - right : right - left;
}

/* Two real or complex numbers. */
typedef struct float_pair {
    double reference[2], candidate[2];
    uint64_t ulp;
    bool same_bits; /* With any NaN equal to any other. */
    bool finite;
} float_pair;

LS_ALWAYS_INLINE float_pair load_pair(ls_dtype dtype, const ls_block *block, size_t position) {
    const ls_layout layout = ls_layout_of(dtype);
    float_pair pair = {.same_bits = true, .finite = true};
    for (size_t part = 0; part < layout.parts; part++) {
        const uint64_t left =
            ls_part_bits(layout, block->reference, position * layout.parts + part);
        const uint64_t right =
            ls_part_bits(layout, block->candidate, position * layout.parts + part);
        const double reference = pair.reference[part] = ls_part_value(dtype, left);
        const double candidate = pair.candidate[part] = ls_part_value(dtype, right);
        const uint64_t ulp = ulp_distance(layout, left, right);
        if (ulp > pair.ulp) pair.ulp = ulp;
        pair.same_bits &= left == right || (isnan(reference) && isnan(candidate));
        pair.finite &= isfinite(reference) && isfinite(candidate);
    }
    return pair;
}

static bool specials_agree(const float_pair *pair, ls_test test) {
    const double *reference = pair->reference, *candidate = pair->candidate;
    if (test == LS_TEST_EXACT) return pair->same_bits;
    if (isnan(reference[0]) || isnan(reference[1]))
        return isnan(candidate[0]) || isnan(candidate[1]);
    return reference[0] == candidate[0] && reference[1] == candidate[1];
}

LS_ALWAYS_INLINE double modulus(ls_dtype dtype, const double parts[2]) {
    if (dtype == LS_C64) return hypotf((float)parts[0], (float)parts[1]);
    return dtype == LS_C128 ? hypot(parts[0], parts[1]) : fabs(parts[0]);
}

/* The imaginary part of the quotient widens the range, so that only a real factor looks constant.
 */
static void add_complex_drift(ls_errors *errors, const double error[2], const double reference[2],
                              double size) {
    const double cosine = reference[0] / size, sine = reference[1] / size;
    const double along = (error[0] * cosine + error[1] * sine) / size;
    const double across = fabs(error[1] * cosine - error[0] * sine) / size;
    if (isnan(along + across) && errors->max_abs == 0) return;
    errors->low_drift = ls_larger(along - across, -INFINITY);
    errors->high_drift = ls_smaller(along + across, INFINITY);
}

LS_ALWAYS_INLINE ls_errors measure_floats(ls_dtype dtype, const ls_block *block, size_t position) {
    const ls_tolerance *tolerance = &block->tolerance;
    const float_pair pair = load_pair(dtype, block, position);
    ls_errors errors = LS_NO_ERRORS;
    if (!pair.finite) return specials_agree(&pair, tolerance->test) ? errors : ls_unbounded_error();

    const double error[2] = {working(dtype, pair.candidate[0] - pair.reference[0]),
                             working(dtype, pair.candidate[1] - pair.reference[1])};
    /* A complex modulus that overflows would let anything pass. */
    const double size = ls_smaller(modulus(dtype, pair.reference), largest_tested(dtype));
    errors.max_ulp = pair.ulp;
    errors.max_abs = modulus(dtype, error);
    errors.max_rel = ls_larger(working(dtype, errors.max_abs / size), 0);
    if (ls_layout_of(dtype).parts > 1) {
        add_complex_drift(&errors, error, pair.reference, size);
    } else {
        const double drift = working(dtype, error[0] / pair.reference[0]);
        errors.low_drift = ls_smaller(drift, INFINITY);
        errors.high_drift = ls_larger(drift, -INFINITY);
    }

    const double gap = tested(dtype, errors.max_abs), slack = tested(dtype, tolerance->rtol * size);
    errors.least_atol = ls_larger(working(dtype, gap - slack), 0);
    errors.least_rtol = ls_larger(working(dtype, working(dtype, gap - tolerance->atol) / size), 0);
    switch (tolerance->test) {
    case LS_TEST_ULP: errors.differing = pair.ulp > tolerance->ulp; break;
    case LS_TEST_EXACT: errors.differing = !pair.same_bits; break;
    default: errors.differing = gap > tested(dtype, tolerance->atol + slack);
    }
    return errors;
}

ls_errors ls_measure_element(const ls_block *block, size_t position) {
    if (block->dtype == LS_F32) return measure_floats(LS_F32, block, position);
    if (block->dtype == LS_F64) return measure_floats(LS_F64, block, position);
    if (!ls_layout_of(block->dtype).fraction_bits) return measure_integers(block, position);
    return measure_floats(block->dtype, block, position);
}

void ls_correlate_element(ls_products *sums, const ls_block *block, size_t position) {
    for (size_t part = 0; part < ls_layout_of(block->dtype).parts; part++) {
        const double reference = ls_part_at(block->dtype, block->reference, position, part);
        const double candidate =
            ls_part_at(block->candidate_dtype, block->candidate, position, part);
        if (!isfinite(reference) || !isfinite(candidate)) continue;
        sums->reference += reference * reference;
        sums->candidate += candidate * candidate;
        sums->mixed += reference * candidate;
    }
}
