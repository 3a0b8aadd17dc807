/* Seeded blocks that are hard on a kernel: every dtype and test, any length and alignment, special
 * values, and pairs on both sides of the tolerance's edge. This needs only the kernel's folder. */
#ifndef LS_TESTS_COMPARE_BLOCKS_H
#define LS_TESTS_COMPARE_BLOCKS_H

#include "compare/kernel/kernel.h"
#include "compare/kernel/number.h"

typedef struct block_memory {
    unsigned char reference[LS_BLOCK_LIMIT * sizeof(double) + 1];
    unsigned char candidate[LS_BLOCK_LIMIT * sizeof(double) + 1];
} block_memory;

static inline uint64_t next_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    const uint64_t folded = (*state ^ *state >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return folded ^ folded >> 32;
}

enum { ORDINARY, WITH_EDGES, ANY_BITS, STYLES };

static inline uint64_t draw_bits(uint64_t *state, ls_layout layout, uint64_t style) {
    const uint64_t sign = ls_sign_bit(layout), unit = UINT64_C(1) << layout.fraction_bits;
    const uint64_t infinity = sign - unit, one = infinity >> 1 & infinity;
    const uint64_t edges[] = {0, 1, unit - 1, unit, infinity - 1, infinity, infinity + 1, sign - 1};
    const uint64_t bits = next_random(state);
    if (style == ANY_BITS) return bits;
    if (style == WITH_EDGES && next_random(state) % 16 == 0) return edges[bits % 8] ^ (bits & sign);
    if (!layout.fraction_bits) return bits % 200 - 100;
    return (one - 4 * unit + bits % (8 * unit)) | (next_random(state) & sign);
}

static inline ls_block draw_block(block_memory *memory, uint64_t seed) {
    static const ls_dtype dtypes[] = {LS_F32, LS_F64,  LS_F16, LS_BF16, LS_F32, LS_F64,
                                      LS_F16, LS_BF16, LS_B8,  LS_I8,   LS_U8,  LS_I16,
                                      LS_U16, LS_I32,  LS_U32, LS_I64,  LS_U64};
    static const ls_test tests[] = {LS_TEST_CLOSE, LS_TEST_CLOSE, LS_TEST_ULP, LS_TEST_EXACT};
    static const uint64_t ulps[] = {0, 1, 3, UINT64_C(1) << 16, UINT64_C(1) << 40};
    const ls_dtype dtype = dtypes[seed % (sizeof dtypes / sizeof *dtypes)];
    const ls_layout layout = ls_layout_of(dtype);
    const double epsilon = ls_power_of_two(-layout.fraction_bits);
    const double amounts[] = {0, 1e-8, epsilon, 2 * epsilon, 3.3 * epsilon, 1e-3, 1.5, 1e300};
    uint64_t state = seed;
    ls_tolerance tolerance = {.test = tests[next_random(&state) % 4]};
    tolerance.rtol = amounts[next_random(&state) % 8];
    tolerance.atol = amounts[next_random(&state) % 8];
    tolerance.ulp = ulps[next_random(&state) % 5];

    const uint64_t style = next_random(&state) % STYLES, wild = next_random(&state) % 4 * 12;
    const size_t count = next_random(&state) % 64 ? next_random(&state) % 200 : LS_BLOCK_LIMIT;
    /* A kernel has a form of its own for pairs that are less than a binade apart. */
    const uint64_t leap = next_random(&state) % 4 ? 0 : (UINT64_C(1) << layout.fraction_bits) - 3;
    unsigned char *left = memory->reference + seed % 2, *right = memory->candidate + seed / 2 % 2;
    for (size_t i = 0; i < count; i++) {
        const uint64_t reference = draw_bits(&state, layout, style), choice = next_random(&state);
        uint64_t candidate = choice % 3 ? reference + choice / 3 % 9 - 4 : reference;
        if (choice % 64 == 1) candidate += choice & 64 ? leap : -leap;
        if (next_random(&state) % 100 < wild) candidate = draw_bits(&state, layout, style);
        memcpy(left + i * layout.size, &reference, layout.size);
        memcpy(right + i * layout.size, &candidate, layout.size);
    }
    return (ls_block){dtype, dtype, ls_tolerance_for(dtype, &tolerance), left, right, count};
}

enum { EXACT_WORDS = 8 + LS_BLOCK_WORDS, ROUNDED_NUMBERS = 3 };

/* All that a kernel finds in a block. */
typedef struct block_answer {
    uint64_t exact[EXACT_WORDS];
    double
        rounded[ROUNDED_NUMBERS]; /* The sums, on a scale of 1. Their order of addition is free. */
} block_answer;

static inline block_answer answer_of(const ls_kernel *kernel, const ls_block *block, bool hint) {
    ls_measurement measured = {.special = hint};
    ls_kernel_measure(&measured, kernel, block);
    const ls_errors *errors = &measured.errors;
    /* Adding zero drops the sign of a zero, which nothing reads. */
    const double numbers[] = {errors->max_abs,    errors->max_rel,       errors->least_rtol,
                              errors->least_atol, errors->low_drift + 0, errors->high_drift + 0};
    block_answer answer = {.exact = {errors->differing, errors->max_ulp}};
    memcpy(&answer.exact[2], numbers, sizeof numbers);
    memcpy(&answer.exact[8], measured.failed, sizeof measured.failed);

    ls_products sums = {0};
    ls_kernel_correlate(&sums, kernel, block);
    if (isnormal(sums.reference) && isnormal(sums.candidate)) {
        answer.rounded[0] = log(sums.reference);
        answer.rounded[1] = log(sums.candidate);
        answer.rounded[2] = sums.mixed / sqrt(sums.reference) / sqrt(sums.candidate);
    }
    return answer;
}

static inline const ls_kernel *kernel_named(const char *name) {
    const ls_kernel *kernel = NULL;
    for (size_t i = 0; (kernel = ls_kernel_at(i)) && strcmp(kernel->name, name) != 0;) i++;
    return kernel;
}

#endif
