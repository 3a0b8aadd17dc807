/* Measuring one block of elements. This folder calls nothing else in the library, so that it can be
 * built alone for another processor. It must be built with -ffp-contract=off. */
#ifndef LS_COMPARE_KERNEL_KERNEL_H
#define LS_COMPARE_KERNEL_KERNEL_H

#include <lockstep/value.h>
#include <math.h>

enum {
    LS_BLOCK_LIMIT = 4096, /* Elements in a block. */
    LS_WORD_BITS = 64,
    LS_BLOCK_WORDS = LS_BLOCK_LIMIT / LS_WORD_BITS,
    LS_ELEMENT_LIMIT = 16, /* Bytes in an element. */
};

typedef enum ls_test { LS_TEST_CLOSE, LS_TEST_ULP, LS_TEST_EXACT } ls_test;

typedef struct ls_tolerance {
    ls_test test;
    double rtol, atol; /* Under the other tests, these serve only for the least tolerances. */
    uint64_t ulp;
} ls_tolerance;

typedef struct ls_block {
    ls_dtype dtype;
    ls_dtype candidate_dtype; /* The same, except for u64 against i64, which no dtype can hold. */
    ls_tolerance tolerance;   /* From ls_tolerance_for(). */
    const unsigned char *reference, *candidate;
    size_t count;
} ls_block;

/* Maxima over elements, which therefore do not depend on the order of the work. */
typedef struct ls_errors {
    uint64_t differing, max_ulp;
    double max_abs, max_rel;
    double least_rtol, least_atol; /* Before the margin for rounding. */
    double low_drift, high_drift;  /* The range of (candidate - reference) / reference. */
} ls_errors;

#define LS_NO_ERRORS ((ls_errors){.low_drift = INFINITY, .high_drift = -INFINITY})

typedef struct ls_measurement {
    ls_errors errors;
    uint64_t failed[LS_BLOCK_WORDS]; /* A bit for each element that differs. */
    /* Hints from one block to the next, which change the speed and never the findings. */
    bool special; /* NaN or infinities are about. */
    bool far;     /* A block has failed, or has had elements far apart. */
} ls_measurement;

/* For the cosine: sums over the pairs in which both sides are finite. */
typedef struct ls_products {
    double reference, candidate, mixed;
} ls_products;

/* A vector kernel takes as many leading elements as it can, and returns their number. */
typedef struct ls_lanes {
    size_t (*measure)(ls_measurement *out, const ls_block *block);
    size_t (*correlate)(ls_products *sums, const ls_block *block);
} ls_lanes;

extern const ls_lanes ls_avx512_narrow, ls_avx512_wide, ls_avx2_narrow, ls_avx2_wide,
    ls_neon_narrow, ls_neon_wide;

typedef struct ls_kernel {
    const char *name;
    bool (*runs)(void);            /* Whether this processor can run it. */
    const ls_lanes *narrow, *wide; /* With lanes of 32 and of 64 bits; NULL in the scalar kernel. */
} ls_kernel;

/* Those built for this architecture, fastest first and the scalar one last; then NULL. */
const ls_kernel *ls_kernel_at(size_t position);
const ls_kernel *ls_kernel_fastest(void);
/* Overwrites `out`, of which it reads only the hints. */
void ls_kernel_measure(ls_measurement *out, const ls_kernel *kernel, const ls_block *block);
void ls_kernel_correlate(ls_products *sums, const ls_kernel *kernel, const ls_block *block);

/* The scalar code, which defines what every kernel must find. */
ls_errors ls_measure_element(const ls_block *block, size_t position);
void ls_correlate_element(ls_products *sums, const ls_block *block, size_t position);

/* The tolerance, rounded to the precision in which elements of the dtype are tested. */
ls_tolerance ls_tolerance_for(ls_dtype dtype, const ls_tolerance *tolerance);
/* Raises a measured least tolerance so that it passes whichever way the test rounds. */
double ls_with_rounding_margin(ls_dtype dtype, double least);

static inline double ls_larger(double number, double record) {
    return number > record ? number : record;
}

static inline double ls_smaller(double number, double record) {
    return number < record ? number : record;
}

static inline void ls_errors_merge(ls_errors *total, const ls_errors *part) {
    total->differing += part->differing;
    if (part->max_ulp > total->max_ulp) total->max_ulp = part->max_ulp;
    total->max_abs = ls_larger(part->max_abs, total->max_abs);
    total->max_rel = ls_larger(part->max_rel, total->max_rel);
    total->least_rtol = ls_larger(part->least_rtol, total->least_rtol);
    total->least_atol = ls_larger(part->least_atol, total->least_atol);
    total->low_drift = ls_smaller(part->low_drift, total->low_drift);
    total->high_drift = ls_larger(part->high_drift, total->high_drift);
}

static inline void ls_products_add(ls_products *total, const ls_products *part) {
    total->reference += part->reference;
    total->candidate += part->candidate;
    total->mixed += part->mixed;
}

/* One element that no tolerance would pass, such as a NaN against a number. */
static inline ls_errors ls_unbounded_error(void) {
    return (ls_errors){1, UINT64_MAX, INFINITY, INFINITY, INFINITY, INFINITY, -INFINITY, INFINITY};
}

#endif
