#include "compare/comparing.h"

static ls_compare_options with(const char *const *tolerances) {
    ls_compare_options options = ls_compare_defaults();
    options.tolerances = tolerances;
    return options;
}

static bool agree_by(const char *tolerance, ls_value *reference, ls_value *candidate) {
    const char *const list[] = {tolerance, NULL};
    const ls_compare_options options = with(list);
    return agree(reference, candidate, &options);
}

static const char *const settings[] = {"*:norm=0.1", "*:l2=0.1", "*:cosine=0.99"};

Test(whole, norm_goes_by_the_references_largest_magnitude) {
    cr_assert(agree_by("*:norm=0.25", ls_vector_f32(-8, 0), ls_vector_f32(-8, 2)));
    cr_assert_not(agree_by("*:norm=0.25", ls_vector_f32(-8, 0), ls_vector_f32(-8, 2.001f)));
    cr_assert_not(agree_by("*:norm=0.95", ls_vector_f32(1, 0), ls_vector_f32(1, 100)));
    cr_assert_not(agree_by("*:norm=0.1", ls_vector_f32(INFINITY, 1), ls_vector_f32(INFINITY, 2)));
}

Test(whole, norm_adds_to_stated_tolerances_but_not_to_the_defaults) {
    cr_assert_not(agree_by("*:norm=0.1", ls_vector_f32(1e-12f), ls_vector_f32(2e-12f)));
    cr_assert(agree_by("*:norm=0.25,atol=1", ls_vector_f32(8, 0), ls_vector_f32(8, 3)));
    cr_assert_not(agree_by("*:norm=0.25,atol=1", ls_vector_f32(8, 0), ls_vector_f32(8, 3.1f)));
    ls_compare_options options = with(WORDS("*:norm=0.25"));
    options.rtol = 0.5;
    cr_assert(agree(ls_vector_f32(8, 0), ls_vector_f32(14, 2), &options));
    cr_assert_not(agree(ls_vector_f32(8, 0), ls_vector_f32(8, 3), &options));
}

Test(whole, l2_and_cosine_have_their_edges) {
    cr_assert(agree_by("*:l2=0.2", ls_vector_f32(3, 4, 0), ls_vector_f32(3, 4, 1)));
    cr_assert_not(agree_by("*:l2=0.199", ls_vector_f32(3, 4, 0), ls_vector_f32(3, 4, 1)));
    cr_assert(agree_by("*:cosine=0.96", ls_vector_f32(3, 4), ls_vector_f32(4, 3)));
    cr_assert_not(agree_by("*:cosine=0.961", ls_vector_f32(3, 4), ls_vector_f32(4, 3)));
    cr_assert(agree_by("*:cosine=1", ls_vector_f32(3, 4), ls_vector_f32(6, 8)));
    cr_assert_not(agree_by("*:cosine=1,l2=0.5", ls_vector_f32(3, 4), ls_vector_f32(6, 8)));
    cr_assert_not(agree_by("*:cosine=0", ls_vector_f32(3, 4), ls_vector_f32(-3, -4)));
}

Test(whole, elements_are_tested_only_if_the_same_setting_says_so) {
    ls_compare_options options = with(WORDS("*:l2=0.2"));
    options.exact = true;
    cr_assert(agree(ls_vector_f32(3, 4, 0), ls_vector_f32(3, 4, 1), &options));
    cr_assert_not(agree_by("*:l2=0.2,atol=0.5", ls_vector_f32(3, 4, 0), ls_vector_f32(3, 4, 1)));
    options = with(WORDS("*:l2=0.1,atol=2"));
    assert_only(diff_of(ls_vector_f32(3, 4, 0), ls_vector_f32(3, 4, 1), &options),
                LS_MISMATCH_VALUE, "result", "the relative L2 error is 0.2, above 0.1");
}

Test(whole, special_values_zeros_and_integers_must_match) {
    for (size_t i = 0; i < LS_LENGTH_OF(settings); i++) {
        const char *by = settings[i];
        cr_assert(agree_by(by, ls_vector_f32(NAN, INFINITY, 9, 0),
                           ls_vector_f32(NAN, INFINITY, 9, 0.5f)));
        cr_assert_not(agree_by(by, ls_vector_f32(NAN, 9, 0), ls_vector_f32(NAN, 0, 9)));
        cr_assert_not(agree_by(by, ls_vector_f32(9, 0), ls_vector_f32(9, NAN)));
        cr_assert_not(agree_by(by, ls_vector_f32(9, INFINITY), ls_vector_f32(9, -INFINITY)));
        cr_assert(agree_by(by, ls_vector_f32(0, 0), ls_vector_f32(0, -0.0f)));
        cr_assert_not(agree_by(by, ls_vector_f32(0, 0), ls_vector_f32(0, 1e-30f)));
        cr_assert_not(agree_by(by, ls_vector_f32(0, 1), ls_vector_f32(0, 0)));
        cr_assert(agree_by(by, ls_tensor(LS_F32, LS_SHAPE(0), NULL),
                           ls_tensor(LS_F32, LS_SHAPE(0), NULL)));
        cr_assert_not(
            agree_by(by, ls_vector(LS_I32, int32_t, 1000, 0), ls_vector(LS_I32, int32_t, 1000, 1)));
    }
}

Test(whole, squares_neither_overflow_nor_vanish) {
    static const double scales[] = {1e300, 1e-300};
    for (size_t i = 0; i < LS_LENGTH_OF(settings) * LS_LENGTH_OF(scales); i++) {
        const double x = scales[i % 2];
        cr_assert(agree_by(settings[i / 2], ls_vector_f64(x, 0), ls_vector_f64(x, x / 20)));
        cr_assert_not(agree_by(settings[i / 2], ls_vector_f64(x, 0), ls_vector_f64(x, x)));
    }
}

Test(whole, both_parts_of_a_complex_number_count) {
    for (size_t i = 0; i < LS_LENGTH_OF(settings); i++) {
        const float reference[] = {0, 9, 0, 0}, near[] = {0, 9, 0, 0.5f}, far[] = {0, 9, 0, 5};
        cr_assert(agree_by(settings[i], ls_tensor(LS_C64, LS_SHAPE(2), reference),
                           ls_tensor(LS_C64, LS_SHAPE(2), near)));
        cr_assert_not(agree_by(settings[i], ls_tensor(LS_C64, LS_SHAPE(2), reference),
                               ls_tensor(LS_C64, LS_SHAPE(2), far)));
    }
}

static ls_value *column(double first, double second) {
    return ls_list(ls_list(ls_float(first)), ls_list(ls_float(second)));
}

Test(whole, lists_are_tensors_and_a_lone_number_is_its_own) {
    for (size_t i = 0; i < LS_LENGTH_OF(settings); i++) {
        const char *by = settings[i];
        cr_assert(agree_by(by, column(9, 0), column(9, 0.5)));
        cr_assert_not(agree_by(by, column(9, 0), column(9, 5)));
        cr_assert_not(agree_by(by, column(9, 0), column(9, NAN)));
        cr_assert(agree_by(by, ls_float(9), ls_float(9.5)));
        cr_assert_not(agree_by(by, ls_float(9), ls_float(90)));
        cr_assert_not(agree_by(by, ls_list(ls_float(900), ls_dict(ls_string("a"), ls_float(1))),
                               ls_list(ls_float(900), ls_dict(ls_string("a"), ls_float(2)))));
    }
}

Test(whole, an_ignored_item_lends_a_list_nothing) {
    ls_compare_options options = with(WORDS("*:norm=0.1"));
    options.ignore = WORDS("result[0]");
    cr_assert_not(agree(column(900, 1), column(900, 2), &options));
}

Test(whole, nonsense_is_refused) {
    static const char *const refused[] = {"x:cosine=1.5", "x:cosine=-1",    "x:l2=nan",    "x:norm",
                                          "x:l2=1,l2=1",  "x:norm=1,ulp=2", "x:l2=1,exact"};
    for (size_t i = 0; i < LS_LENGTH_OF(refused); i++) {
        const char *const list[] = {refused[i], NULL};
        const ls_compare_options options = with(list);
        ls_rules *rules = NULL;
        cr_assert_eq(ls_rules_new(&rules, &options, NULL), LS_E_ARGUMENT, "%s", refused[i]);
    }
}
