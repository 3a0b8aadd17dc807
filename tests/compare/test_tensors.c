#include "comparing.h"
#include <fenv.h>
#include <float.h>
#include <sys/wait.h>
#include <unistd.h>

Test(tensors, a_mismatch_gives_the_count_and_the_first_and_worst_elements) {
    ls_value *candidate = counting_matrix(LS_F32, 3, 5);
    ls_tensor_set(candidate, 1, 2.5);
    ls_tensor_set(candidate, 13, 10);
    ls_diff *diff = diff_of(counting_matrix(LS_F32, 3, 5), candidate, NULL);
    const ls_mismatch *found = ls_diff_at(diff, 0);
    cr_assert(found->rank == 2 && found->first[1] == 1 && found->worst[0] == 2 &&
              found->worst[1] == 3);
    cr_assert_str_eq(found->reference, "14");
    cr_assert_str_eq(found->candidate, "10");
    cr_assert(found->distance->compared == 15 && found->distance->differing == 2);
    cr_assert(found->distance->max_abs == 4 && found->distance->max_rel == 4.0F / 14);
    assert_only(
        diff, LS_MISMATCH_VALUE, "result",
        "2 of 15 elements differ; first at [0,1]: reference 2 (0x1p+1), candidate 2.5 (0x1.4p+1); "
        "worst at [2,3]: reference 14 (0x1.cp+3), candidate 10 (0x1.4p+3)");
}

static uint64_t ulps(ls_value *reference, ls_value *candidate) {
    LS_AUTO(ls_diff) *diff = diff_of(reference, candidate, NULL);
    return ls_diff_distance(diff)->max_ulp;
}

Test(tensors, ulp_error_counts_the_floats_between) {
    cr_assert_eq(ulps(ls_vector_f32(1), ls_vector_f32(0)), 1065353216);
    cr_assert_eq(ulps(ls_vector_f32(FLT_TRUE_MIN), ls_vector_f32(-FLT_TRUE_MIN)), 2);
    cr_assert_eq(ulps(ls_vector_f32(0.0F), ls_vector_f32(-0.0F)), 0);
    cr_assert_eq(ulps(ls_vector_f64(1), ls_vector_f64(nextafter(1, 0))), 1);
    cr_assert_eq(ulps(ls_vector_f32(1), ls_vector_f32(NAN)), UINT64_MAX);
}

Test(tensors, nan_equals_nan_and_an_infinity_only_itself_under_every_test) {
    for (int test = 0; test < 3; test++) {
        ls_compare_options options = ls_compare_defaults();
        if (test == 0) options.rtol = options.atol = 1e300;
        if (test == 1) options.ulp = INT64_MAX;
        options.exact = test == 2;
        cr_assert(agree(ls_vector_f32(NAN, INFINITY), ls_vector_f32(-NAN, INFINITY), &options));
        cr_assert_not(agree(ls_vector_f32(INFINITY), ls_vector_f32(FLT_MAX), &options));
        cr_assert_not(agree(ls_vector_f32(INFINITY), ls_vector_f32(-INFINITY), &options));
        cr_assert_not(agree(ls_vector_f32(1), ls_vector_f32(NAN), &options));
        cr_assert_eq(agree(ls_vector_f32(0.0F), ls_vector_f32(-0.0F), &options), test != 2);
    }
}

Test(tensors, dtypes_and_shapes_must_be_equal) {
    assert_only(diff_of(ls_vector_f32(1), ls_vector_f64(1), NULL), LS_MISMATCH_TYPE, "result",
                "dtypes differ: reference f32, candidate f64");
    assert_only(diff_of(ls_tensor(LS_F32, 0, NULL, NULL), ls_vector_f32(0), NULL),
                LS_MISMATCH_SHAPE, "result", "shapes differ: reference [], candidate [1]");
    cr_assert(agree(counting_matrix(LS_F32, 0, 3), counting_matrix(LS_F32, 0, 3), NULL));
    cr_assert_not(agree(counting_matrix(LS_F32, 0, 3), counting_matrix(LS_F32, 3, 0), NULL));
}

Test(tensors, any_two_dtypes_compare_on_request) {
    ls_compare_options options = ls_compare_defaults();
    options.any_dtype = true;
    for (ls_dtype left = LS_I8; left <= LS_F8_E5M2; left++) {
        for (ls_dtype right = LS_I8; right <= LS_F8_E5M2; right++) {
            ls_value *wrong = counting_matrix(right, 2, 4);
            ls_tensor_set(wrong, 5, 7);
            cr_assert(agree(counting_matrix(left, 2, 4), counting_matrix(right, 2, 4), &options));
            cr_assert_not(agree(counting_matrix(left, 2, 4), wrong, &options));
        }
    }
    cr_assert_not(
        agree(ls_vector(LS_I8, int8_t, -1), ls_vector(LS_U64, uint64_t, UINT64_MAX), &options));
}

Test(tensors, between_dtypes_the_coarser_sets_the_ulp_and_the_tolerance) {
    ls_compare_options options = ls_compare_defaults();
    options.any_dtype = true;
    LS_AUTO(ls_value) *half = ls_tensor(LS_F16, LS_SHAPE(1), NULL);
    ls_tensor_set(half, 0, 0.1);
    cr_assert_not(agree(ls_vector_f32(0.1F), ls_value_ref(half), &options));
    options.ulp = 0;
    cr_assert(agree(ls_vector_f32(0.1F), ls_value_ref(half), &options));
    options.ulp = LS_UNSET;
    options.tolerances = WORDS("dtype");
    cr_assert(agree(ls_vector_f32(0.1F), ls_value_ref(half), &options));
}

static ls_value *complex_of(double real, double imaginary) {
    return ls_tensor(LS_C128, LS_SHAPE(1), (double[]){real, imaginary});
}

Test(tensors, complex_numbers_compare_by_modulus) {
    cr_assert(agree(complex_of(1000, 0), complex_of(1000, 9e-4), NULL));
    cr_assert_not(agree(complex_of(1000, 0), complex_of(1000 + 8e-4, 8e-4), NULL));
    cr_assert(agree(complex_of(NAN, 1), complex_of(2, NAN), NULL));
    cr_assert_not(agree(complex_of(INFINITY, 1), complex_of(INFINITY, 2), NULL));
    cr_assert_not(agree(complex_of(DBL_MAX, DBL_MAX), complex_of(DBL_MAX, 0), NULL));
}

Test(tensors, strides_are_storage_not_value) {
    enum { ROWS = 70, COLUMNS = 45 };
    static double columns_first[COLUMNS][ROWS];
    for (int i = 0; i < ROWS * COLUMNS; i++) columns_first[i % COLUMNS][i / COLUMNS] = i % 101 + 1;
    LS_AUTO(ls_value) *view =
        ls_tensor_view(LS_F64, LS_SHAPE(ROWS, COLUMNS), (int64_t[]){1, ROWS}, columns_first);
    cr_assert(agree(counting_matrix(LS_F64, ROWS, COLUMNS), ls_value_ref(view), NULL));
    columns_first[7][60] = -1;
    LS_AUTO(ls_diff) *diff =
        diff_of(counting_matrix(LS_F64, ROWS, COLUMNS), ls_value_ref(view), NULL);
    assert_contains(ls_diff_at(diff, 0)->message, "1 of 3150 elements differs, at [60,7]");
    assert_contains(ls_diff_at(diff, 0)->message, "candidate -1 ");
}

Test(tensors, the_least_tolerance_passes_and_a_little_less_does_not) {
    static const ls_dtype dtypes[] = {LS_F16, LS_BF16, LS_F32, LS_F64, LS_C64};
    for (size_t trial = 0; trial < 500; trial++) {
        const ls_dtype dtype = dtypes[trial % LS_LENGTH_OF(dtypes)];
        LS_AUTO(ls_value) *reference = counting_matrix(dtype, 1, 20);
        LS_AUTO(ls_value) *candidate = counting_matrix(dtype, 1, 20);
        for (size_t i = 0; i < 20; i++)
            ls_tensor_set(candidate, i, (double)(i + 1) + sin((double)(trial * 20 + i)));
        LS_AUTO(ls_diff) *diff = diff_of(ls_value_ref(reference), ls_value_ref(candidate), NULL);
        for (int attempt = 0; attempt < 4; attempt++) {
            ls_compare_options options = ls_compare_defaults();
            const double share = attempt < 2 ? 1 : 0.99;
            if (attempt % 2)
                options.rtol = ls_diff_distance(diff)->least_rtol * share;
            else
                options.atol = ls_diff_distance(diff)->least_atol * share;
            cr_assert_eq(agree(ls_value_ref(reference), ls_value_ref(candidate), &options),
                         attempt < 2);
        }
    }
}

Test(tensors, a_pass_reports_its_largest_error) {
    LS_AUTO(ls_diff) *diff = diff_of(ls_vector_f32(1, 2), ls_vector_f32(1, 2 + 0x1p-22F), NULL);
    cr_assert_eq(ls_diff_count(diff), 0);
    cr_assert(ls_diff_distance(diff)->max_abs == 0x1p-22 && ls_diff_distance(diff)->max_ulp == 1);
}

Test(tensors, the_callers_float_mode_neither_matters_nor_changes) {
    LS_AUTO(ls_value) *reference = ls_vector_f32(0, 3);
    LS_AUTO(ls_value) *candidate = ls_vector_f32(0, 4);
    LS_AUTO(ls_diff) *diff = NULL;
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_DOWNWARD);
    assert_ok(ls_compare(&diff, reference, candidate, NULL, &error));
    cr_assert_eq(fetestexcept(FE_ALL_EXCEPT), 0);
    cr_assert_eq(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);
    cr_assert_eq(ls_diff_distance(diff)->max_rel, 0x1.555556p-2);
}

static ls_diff *large_diff(size_t threads) {
    enum { ROWS = 2100, COLUMNS = 1001 };
    ls_value *reference = ls_tensor(LS_F32, LS_SHAPE(ROWS, COLUMNS), NULL);
    ls_value *candidate = ls_tensor(LS_F32, LS_SHAPE(ROWS, COLUMNS), NULL);
    float *left = ls_tensor_data(reference), *right = ls_tensor_data(candidate);
    for (int i = 0; i < ROWS * COLUMNS; i++) left[i] = right[i] = 1 / (float)(i % 977 + 1);
    for (int i = 700000; i < ROWS * COLUMNS; i += 9973) right[i] += 0.25F;
    right[1500 * COLUMNS + 3] = 50;
    ls_compare_options options = ls_compare_defaults();
    options.threads = threads;
    return diff_under(LS_DIFF_DETAILS | LS_DIFF_ROWS, "", reference, candidate, &options);
}

Test(threads, any_number_finds_the_same_bits) {
    LS_AUTO(ls_diff) *one = large_diff(1);
    assert_contains(ls_diff_at(one, 0)->message, "first at [699,301]");
    assert_contains(ls_diff_at(one, 0)->message, "worst at [1500,3]");
    for (size_t threads = 2; threads <= 4; threads += 2) {
        LS_AUTO(ls_diff) *many = large_diff(threads);
        size_t rows = 0;
        cr_assert_str_eq(ls_diff_at(many, 0)->message, ls_diff_at(one, 0)->message);
        cr_assert_arr_eq(ls_diff_distance(many), ls_diff_distance(one), sizeof(ls_distance));
        cr_assert_arr_eq(ls_diff_picture(many, 0)->heat, ls_diff_picture(one, 0)->heat,
                         sizeof ls_diff_picture(one, 0)->heat);
        cr_assert_eq(ls_diff_rows(many, &rows)->cosine, ls_diff_rows(one, &rows)->cosine);
    }
}

Test(threads, work_in_a_child_forked_after_their_use) {
    LS_AUTO(ls_diff) *before = large_diff(2);
    const pid_t child = fork();
    if (child == 0) _exit(ls_diff_count(large_diff(2)) == ls_diff_count(before) ? 0 : 1);
    int status = -1;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert_eq(status, 0);
}
