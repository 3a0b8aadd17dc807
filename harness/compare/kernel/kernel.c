/* Choosing a kernel, and finishing in scalar code what it leaves. */
#include "kernel.h"
#include "number.h"

static bool always(void) { return true; }

#ifdef __x86_64__
static bool has_avx512(void) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
}

/* Every processor that has these two has F16C as well, for which clang 14 cannot ask. */
static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

static const ls_kernel kernels[] = {
#if defined(__x86_64__)
    {"avx512", has_avx512, &ls_avx512_narrow, &ls_avx512_wide},
    {"avx2", has_avx2, &ls_avx2_narrow, &ls_avx2_wide},
#elif defined(__aarch64__)
    {"neon", always, &ls_neon_narrow, &ls_neon_wide},
#endif
    {"scalar", always, NULL, NULL},
};

const ls_kernel *ls_kernel_at(size_t position) {
    return position < sizeof kernels / sizeof kernels[0] ? &kernels[position] : NULL;
}

const ls_kernel *ls_kernel_fastest(void) {
    const ls_kernel *kernel = kernels;
    while (!kernel->runs()) kernel++;
    return kernel;
}

static const ls_lanes *lanes_for(const ls_kernel *kernel, const ls_block *block) {
    enum { SHORTEST = 8 }; /* Below this, setting up the vectors costs more than they save. */
    if (block->count < SHORTEST || block->dtype != block->candidate_dtype) return NULL;
    return ls_needs_double(ls_layout_of(block->dtype)) ? kernel->wide : kernel->narrow;
}

void ls_kernel_measure(ls_measurement *out, const ls_kernel *kernel, const ls_block *block) {
    const ls_lanes *lanes = lanes_for(kernel, block);
    out->errors = LS_NO_ERRORS;
    for (size_t i = lanes ? lanes->measure(out, block) : 0; i < block->count; i++) {
        const ls_errors errors = ls_measure_element(block, i);
        if (i % LS_WORD_BITS == 0) out->failed[i / LS_WORD_BITS] = 0;
        out->failed[i / LS_WORD_BITS] |= errors.differing << i % LS_WORD_BITS;
        ls_errors_merge(&out->errors, &errors);
    }
}

void ls_kernel_correlate(ls_products *sums, const ls_kernel *kernel, const ls_block *block) {
    const ls_lanes *lanes = lanes_for(kernel, block);
    for (size_t i = lanes ? lanes->correlate(sums, block) : 0; i < block->count; i++)
        ls_correlate_element(sums, block, i);
}
