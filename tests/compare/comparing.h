/* What the tests of comparison share. */
#ifndef LS_TESTS_COMPARE_COMPARING_H
#define LS_TESTS_COMPARE_COMPARING_H

#include "compare/diff.h"
#include "support/support.h"
#include "value/tensor.h"
#include <math.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* These consume both values. */
static inline ls_diff *diff_under(unsigned flags, const char *root, ls_value *reference,
                                  ls_value *candidate, const ls_compare_options *options) {
    LS_AUTO(ls_rules) *rules = NULL;
    assert_ok(ls_rules_new(&rules, options, &error));
    ls_diff *diff = ls_diff_new(flags);
    assert_ok(ls_diff_compare(diff, rules, root, reference, candidate, &error));
    ls_value_free(reference);
    ls_value_free(candidate);
    return diff;
}

static inline ls_diff *diff_of(ls_value *reference, ls_value *candidate,
                               const ls_compare_options *options) {
    return diff_under(LS_DIFF_DETAILS, "result", reference, candidate, options);
}

static inline bool agree(ls_value *reference, ls_value *candidate,
                         const ls_compare_options *options) {
    LS_AUTO(ls_diff) *diff = diff_of(reference, candidate, options);
    cr_assert_gt(ls_diff_distance(diff)->compared, 0);
    return ls_diff_count(diff) == 0;
}

/* Consumes the diff, which must hold this mismatch alone. */
static inline void assert_only(ls_diff *diff, ls_mismatch_kind kind, const char *at,
                               const char *message) {
    cr_assert_eq(ls_diff_count(diff), 1, "%zu mismatches, not: %s", ls_diff_count(diff), message);
    cr_assert_str_eq(ls_diff_at(diff, 0)->message, message);
    cr_assert_str_eq(ls_diff_at(diff, 0)->at, at);
    cr_assert_eq(ls_diff_at(diff, 0)->kind, kind);
    ls_diff_free(diff);
}

/* A matrix whose elements count up from 1, and start again after a prime number of them. */
static inline ls_value *counting_matrix(ls_dtype dtype, int64_t rows, int64_t columns) {
    ls_value *matrix = ls_tensor(dtype, LS_SHAPE(rows, columns), NULL);
    for (size_t i = 0; i < ls_tensor_count(matrix); i++)
        ls_tensor_set(matrix, i, (double)(i % 101 + 1));
    return matrix;
}

#endif
