/* The vector kernel, written once for every instruction set and both widths of lane. It does the
 * same IEEE operations as scalar.c, and so finds the same bits. No loop branches on the data, so
 * that it is about as fast when everything differs. Include an instruction set's header first. */
#ifndef LS_COMPARE_KERNEL_VECTOR_H
#define LS_COMPARE_KERNEL_VECTOR_H

#include "lanes.h"

#define SIGN ((bits_lane)1 << (LANE_BITS - 1))
#define INFINITE_BITS BY_WIDTH(UINT32_C(0x7f800000), UINT64_C(0x7ff0000000000000))
#define EACH_DTYPE(apply)                                                                          \
    BY_WIDTH(apply(LS_F32) apply(LS_F16) apply(LS_BF16) apply(LS_I8) apply(LS_U8) apply(LS_B8)     \
                 apply(LS_I16) apply(LS_U16),                                                      \
             apply(LS_F64) apply(LS_I32) apply(LS_U32) apply(LS_I64) apply(LS_U64))

enum { PREFETCH_BYTES = 2048 };

/* Each form has fewer operations than the next, and finds out afterwards whether they sufficed. */
typedef enum form {
    NEAR,    /* As FINITE, and all pass, each with its sign and within a factor of about 2. */
    FINITE,  /* The test is LS_TEST_CLOSE, and no number is NaN or infinite. */
    GENERAL, /* Anything. */
} form;

/* The extremes so far, lane by lane. */
typedef struct records {
    bits max_abs; /* As bits, among which NaN is the largest. */
    bits max_ulp;
    reals low_drift, high_drift, least_rtol, least_atol;
    bits special, unbounded; /* Masks: a side was not finite; and the other did not match it. */
} records;

typedef struct limits {
    reals rtol, atol;
    bits ulp;
    ls_test test;
} limits;

VECTOR_INLINE reals all_reals(double number) { return (reals){0} + (real_lane)number; }
VECTOR_INLINE reals magnitude(reals number) { return (reals)((bits)number & ~SIGN); }
VECTOR_INLINE bits is_special(reals number) {
    return ~(bits)(magnitude(number) < all_reals(INFINITY));
}
VECTOR_INLINE bits is_nan(reals number) {
    return ~(bits)(magnitude(number) <= all_reals(INFINITY));
}

/* How far up its lane a float of 16 bits is moved, to have its sign at the top. */
VECTOR_INLINE int padding(ls_dtype dtype) {
    const ls_layout layout = ls_layout_of(dtype);
    return layout.fraction_bits ? LANE_BITS - layout.size * CHAR_BIT : 0;
}

VECTOR_INLINE bits load_bits(ls_dtype dtype, const unsigned char *data) {
    const ls_layout layout = ls_layout_of(dtype);
    if (layout.size < sizeof(bits_lane)) return load_widened(layout, data) << padding(dtype);
    bits loaded;
    memcpy(&loaded, data, sizeof loaded);
    return loaded;
}

/* The difference of the bits. Halves are subtracted before they are widened, which saves work. */
VECTOR_INLINE bits load_steps(ls_dtype dtype, const unsigned char *left,
                              const unsigned char *right) {
    if (dtype != LS_F16) return load_bits(dtype, left) - load_bits(dtype, right);
    uint16_t __attribute__((vector_size(VECTOR_BYTES / 2))) steps, subtrahend;
    memcpy(&steps, left, sizeof steps);
    memcpy(&subtrahend, right, sizeof subtrahend);
    steps -= subtrahend;
    return load_bits(dtype, (const unsigned char *)&steps);
}

#if LANE_BITS == 32
VECTOR_INLINE reals load_reals(ls_dtype dtype, const unsigned char *data) {
    if (dtype == LS_F16) return load_halves(data);
    const bits loaded = load_bits(dtype, data);
    return ls_layout_of(dtype).fraction_bits ? (reals)loaded
                                             : __builtin_convertvector((ints)loaded, reals);
}

VECTOR_INLINE reals tested(ls_dtype dtype, reals number) {
    return dtype == LS_F16 ? round_to_halves(number) : number;
}
#else
/* AVX2 cannot convert 64-bit integers. Each half is laid into the fraction of a power of two, which
 * is then subtracted; only the last addition rounds. */
VECTOR_INLINE reals unsigned_to_reals(bits number) {
    const reals low_base = all_reals(0x1p52), high_base = all_reals(0x1p84);
    const reals low = (reals)((number & UINT32_MAX) | (bits)low_base);
    const reals high = (reals)(number >> LANE_BITS / 2 | (bits)high_base);
    return high - (high_base + low_base) + low;
}

VECTOR_INLINE reals load_reals(ls_dtype dtype, const unsigned char *data) {
    const bits loaded = load_bits(dtype, data);
    if (dtype == LS_F64) return (reals)loaded;
    if (dtype == LS_U64) return unsigned_to_reals(loaded);
    if (dtype == LS_I64)
        return (reals)((bits)unsigned_to_reals(absolute(loaded)) | (loaded & SIGN));
    const reals base = all_reals(0x1.8p52);
    return (reals)((bits)base + loaded) - base;
}

VECTOR_INLINE reals tested(ls_dtype dtype, reals number) {
    (void)dtype;
    return number;
}
#endif

VECTOR_INLINE void note_error(records *best, reals error, reals reference) {
    const reals drift = error / reference;
    best->max_abs = larger_bits((bits)magnitude(error), best->max_abs);
    best->low_drift = smaller(drift, best->low_drift);
    best->high_drift = larger(drift, best->high_drift);
}

/* Each of these takes one vector of each side, and returns the mask of the lanes that differ. */

VECTOR_INLINE bits step_integers(records *best, ls_dtype dtype, const unsigned char *left,
                                 const unsigned char *right) {
    const bits reference = load_bits(dtype, left), candidate = load_bits(dtype, right);
    reals error = load_reals(dtype, right) - load_reals(dtype, left);
#if LANE_BITS == 64
    if (dtype == LS_I64 || dtype == LS_U64) {
        const bits falls = dtype == LS_U64 ? (bits)(candidate < reference)
                                           : (bits)((ints)candidate < (ints)reference);
        const bits gap = pick(falls, reference - candidate, candidate - reference);
        best->max_ulp = larger_bits(gap, best->max_ulp);
        error = (reals)((bits)unsigned_to_reals(gap) | (falls & SIGN));
    }
#endif
    note_error(best, error, load_reals(dtype, left));
    return (bits)(reference != candidate);
}

VECTOR_INLINE bits step_floats(records *best, const limits *limit, ls_dtype dtype, form as,
                               const unsigned char *left, const unsigned char *right) {
    const bool general = as == GENERAL;
    reals reference = load_reals(dtype, left), candidate = load_reals(dtype, right);
    bits left_bits = load_bits(dtype, left), right_bits = load_bits(dtype, right);
    bits unbounded = {0};
    if (general) { /* Note the lanes that are not finite, then treat them as zeros. */
        const bits special = is_special(reference) | is_special(candidate);
        const bits agree =
            (bits)(left_bits == right_bits) | (is_nan(reference) & is_nan(candidate));
        unbounded = special & ~agree;
        best->special |= special;
        best->unbounded |= unbounded;
        reference = (reals)((bits)reference & ~special);
        candidate = (reals)((bits)candidate & ~special);
        left_bits &= ~special;
        right_bits &= ~special;
    }
    bits ulp = absolute(as == NEAR ? load_steps(dtype, left, right) : left_bits - right_bits);
    if (as != NEAR) ulp = pick(left_bits ^ right_bits, (left_bits + right_bits) ^ SIGN, ulp);
    best->max_ulp = larger_bits(ulp, best->max_ulp);

    const reals error = candidate - reference, size = magnitude(reference);
    /* The difference of near numbers is exact in their own dtype. */
    const reals gap = as == NEAR ? magnitude(error) : tested(dtype, magnitude(error));
    const reals slack = tested(dtype, limit->rtol * size);
    note_error(best, error, reference);
    best->least_atol = larger(gap - slack, best->least_atol);
    best->least_rtol = larger((gap - limit->atol) / size, best->least_rtol);
    if (as == NEAR) return (bits){0};
    if (general && limit->test == LS_TEST_ULP) return unbounded | (bits)(ulp > limit->ulp);
    if (general && limit->test == LS_TEST_EXACT) return unbounded | (bits)(left_bits != right_bits);
    return unbounded | (bits)(gap > tested(dtype, limit->atol + slack));
}

VECTOR_INLINE ls_errors errors_from(records best, ls_dtype dtype) {
    const ls_layout layout = ls_layout_of(dtype);
    ls_errors errors = LS_NO_ERRORS;
    for (size_t i = 0; i < LANES; i++) {
        ls_errors lane = {.max_ulp = best.max_ulp[i] >> padding(dtype),
                          .max_abs = ((reals)best.max_abs)[i],
                          .least_rtol = best.least_rtol[i],
                          .least_atol = best.least_atol[i],
                          .low_drift = best.low_drift[i],
                          .high_drift = best.high_drift[i]};
        ls_errors_merge(&errors, &lane);
    }
    errors.max_rel = ls_larger(ls_larger(errors.high_drift, -errors.low_drift), 0);
    if (!layout.fraction_bits && layout.size < sizeof(uint64_t))
        errors.max_ulp = (uint64_t)errors.max_abs;
    return top_bits(best.unbounded) ? ls_unbounded_error() : errors;
}

VECTOR_INLINE bool sufficed(records best, const limits *limit, ls_dtype dtype, form as) {
    if (as == GENERAL) return true;
    if (top_bits((bits)(best.max_abs >= INFINITE_BITS))) return false;
    if (as == FINITE) return true;
    /* Opposite signs show as more steps than a binade has. Rounding keeps order, so an excess over
     * the relative bound that is zero, or below atol, is one that passes. */
    const bits_lane binade = (bits_lane)1 << (ls_layout_of(dtype).fraction_bits + padding(dtype));
    const bits may_fail = (bits)(best.least_atol >= limit->atol) & (bits)(best.least_atol > 0);
    return !top_bits((bits)(best.max_ulp > binade) | may_fail);
}

/* False if the block needs a more general form. */
VECTOR_INLINE bool measure_as(ls_measurement *out, const ls_block *block, ls_dtype dtype, form as) {
    const ls_layout layout = ls_layout_of(dtype);
    const ls_tolerance *tolerance = &block->tolerance;
    const uint64_t most_ulp = (bits_lane)-1 >> padding(dtype);
    const uint64_t ulp = tolerance->ulp < most_ulp ? tolerance->ulp : most_ulp;
    const limits limit = {all_reals(tolerance->rtol), all_reals(tolerance->atol),
                          (bits){0} + (bits_lane)(ulp << padding(dtype)), tolerance->test};
    records best = {.low_drift = all_reals(INFINITY), .high_drift = all_reals(-INFINITY)};
    const unsigned char *left = block->reference, *right = block->candidate;
    const size_t count = block->count - block->count % LANES, stride = (size_t)LANES * layout.size;
    uint64_t differing = 0;
    for (size_t start = 0; start < count; start += LS_WORD_BITS) {
        const size_t length = count - start < LS_WORD_BITS ? count - start : LS_WORD_BITS;
        uint64_t failed = 0;
        for (size_t i = 0; i < length; i += LANES, left += stride, right += stride) {
            __builtin_prefetch(left + PREFETCH_BYTES);
            __builtin_prefetch(right + PREFETCH_BYTES);
            const bits mask = layout.fraction_bits
                                  ? step_floats(&best, &limit, dtype, as, left, right)
                                  : step_integers(&best, dtype, left, right);
            failed |= top_bits(mask) << i;
        }
        out->failed[start / LS_WORD_BITS] = failed;
        differing += (uint64_t)__builtin_popcountll(failed);
    }
    if (!sufficed(best, &limit, dtype, as)) return false;
    out->errors = errors_from(best, dtype);
    out->errors.differing = differing;
    out->special = top_bits(best.special) != 0;
    return true;
}

VECTOR_INLINE size_t measure_dtype(ls_measurement *out, const ls_block *block, ls_dtype dtype) {
    const bool finite = ls_layout_of(dtype).fraction_bits && !out->special &&
                        block->tolerance.test == LS_TEST_CLOSE;
    out->far = out->far || !finite || !measure_as(out, block, dtype, NEAR);
    if (out->far && !(finite && measure_as(out, block, dtype, FINITE)))
        measure_as(out, block, dtype, GENERAL);
    return block->count - block->count % LANES;
}

static TARGET size_t measure(ls_measurement *out, const ls_block *block) {
#define MEASURE(dtype)                                                                             \
    case dtype: return measure_dtype(out, block, dtype);
    switch (block->dtype) {
        EACH_DTYPE(MEASURE)
    default: return 0;
    }
}

typedef struct product_lanes {
    doubles reference, candidate, mixed;
} product_lanes;

VECTOR_INLINE void add_products(product_lanes *sums, doubles reference, doubles candidate) {
    sums->reference = multiply_add(reference, reference, sums->reference);
    sums->candidate = multiply_add(candidate, candidate, sums->candidate);
    sums->mixed = multiply_add(reference, candidate, sums->mixed);
}

/* In double, where the square of no float overflows. With `finite_only`, other pairs count as 0. */
VECTOR_INLINE ls_products correlate_as(const ls_block *block, ls_dtype dtype, bool finite_only) {
    const size_t size = ls_layout_of(dtype).size;
    const size_t end = (block->count - block->count % LANES) * size;
    product_lanes lower = {0}, upper = {0};
    for (size_t at = 0; at < end; at += LANES * size) {
        reals reference = load_reals(dtype, block->reference + at);
        reals candidate = load_reals(dtype, block->candidate + at);
        /* This block is in the cache already, so memory is free to bring the next. */
        __builtin_prefetch(block->reference + end + at, 0, 2);
        __builtin_prefetch(block->candidate + end + at, 0, 2);
        if (finite_only) {
            const bits special = is_special(reference) | is_special(candidate);
            reference = (reals)((bits)reference & ~special);
            candidate = (reals)((bits)candidate & ~special);
        }
#if LANE_BITS == 32
        add_products(&lower, half_as_doubles(reference, false), half_as_doubles(candidate, false));
        add_products(&upper, half_as_doubles(reference, true), half_as_doubles(candidate, true));
#else
        add_products(&lower, reference, candidate);
#endif
    }
    ls_products sums = {0};
    for (size_t i = 0; i < DOUBLE_LANES; i++) {
        sums.reference += lower.reference[i] + upper.reference[i];
        sums.candidate += lower.candidate[i] + upper.candidate[i];
        sums.mixed += lower.mixed[i] + upper.mixed[i];
    }
    return sums;
}

VECTOR_INLINE size_t correlate_dtype(ls_products *total, const ls_block *block, ls_dtype dtype) {
    ls_products sums = correlate_as(block, dtype, false);
    if (ls_layout_of(dtype).fraction_bits && !isfinite(sums.reference + sums.candidate))
        sums = correlate_as(block, dtype, true);
    ls_products_add(total, &sums);
    return block->count - block->count % LANES;
}

static TARGET size_t correlate(ls_products *sums, const ls_block *block) {
#define CORRELATE(dtype)                                                                           \
    case dtype: return correlate_dtype(sums, block, dtype);
    switch (block->dtype) {
        EACH_DTYPE(CORRELATE)
    default: return 0;
    }
}

#endif
