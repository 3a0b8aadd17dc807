#include "comparing.h"

#define S ls_string

Test(rules, patterns_that_met_no_place_are_known_and_hidden_ones_are_not_among_them) {
    ls_compare_options options = ls_compare_defaults();
    options.tolerances = (const char *const[]){"y:exact", "typo:exact", "*:ulp=1", NULL};
    options.ignore = (const char *const[]){"seed", "s*", "slip", NULL};
    LS_AUTO(ls_rules) *rules = NULL;
    assert_ok(ls_rules_new(&rules, &options, &error));
    LS_AUTO(ls_diff) *diff = ls_diff_new(0);
    LS_AUTO(ls_value) *one = ls_float(1);
    assert_ok(ls_diff_compare(diff, rules, "y", one, one, &error));
    assert_ok(ls_diff_compare(diff, rules, "seed", one, one, &error));
    LS_AUTO_WORDS unmatched = {0};
    ls_rules_unmatched_tolerances(&unmatched, rules);
    ls_rules_unmatched_ignores(&unmatched, rules);
    cr_assert_eq(unmatched.count, 2);
    cr_assert_str_eq(unmatched.items[0], "typo");
    cr_assert_str_eq(unmatched.items[1], "slip");
}

Test(places, patterns_cover_what_people_mean) {
    static const char *const covered[][2] = {
        {"time", "[\"time\"]"},
        {"time", "result[\"stats\"][\"time\"][3]"},
        {"time", "result.time"},
        {"time", "line 3.time"},
        {"layer1.*", "[\"layer1.weight\"]"},
        {"layer1.*", "result[\"layer1\"][\"bias\"]"},
        {"result[2]", "result[2]"},
        {"result[2]", "result[2][\"w\"]"},
        {"result[*][\"w\"]", "result[12][\"w\"]"},
        {"result['w']", "result[\"w\"]"},
        {"result[w]", "result[\"w\"]"},
        {"layers.0.w", "[\"layers\"][0][\"w\"]"},
        {"layers[0].w", "value[\"layers\"][0][\"w\"]"},
        {"*weight*", "[\"fc.weight_v\"]"},
        {"h?", "[\"h\xc3\xa9\"]"},
        {"say \"hi\"", "[\"say \\\"hi\\\"\"]"},
        {"a[0]", "[\"a[0]\"]"},
        {"*", ""},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(covered); i++)
        cr_expect(ls_place_matches(covered[i][0], covered[i][1]), "%s, %s", covered[i][0],
                  covered[i][1]);
}

Test(places, patterns_cover_only_whole_steps) {
    static const char *const spared[][2] = {
        {"time", "[\"runtime\"]"},
        {"time", "[\"times\"]"},
        {"time", "[\"a.time\"]"},
        {"time", ""},
        {"layer1.*", "[\"layer10.w\"]"},
        {"result[2]", "result[21]"},
        {"result[12]", "result[1]"},
        {"result[2]", "result"},
        {"2", "result[2]"},
        {"[2]", "result[0][2]"},
        {"line 3", "line 30"},
        {"h?", "[\"h\"]"},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(spared); i++)
        cr_expect_not(ls_place_matches(spared[i][0], spared[i][1]), "%s, %s", spared[i][0],
                      spared[i][1]);
}

Test(ignore, a_place_may_differ_move_or_be_missing) {
    ls_compare_options options = ls_compare_defaults();
    options.ignore = WORDS("time", "result[1]");
    cr_assert(agree(ls_dict(S("time"), ls_int(1), S("x"), ls_int(2)),
                    ls_dict(S("x"), ls_int(2), S("time"), S("late")), &options));
    cr_assert(agree(ls_dict(S("x"), ls_int(2)), ls_dict(S("time"), ls_int(1), S("x"), ls_int(2)),
                    &options));
    cr_assert(agree(ls_list(ls_int(1), ls_int(2)), ls_list(ls_int(1)), &options));
    cr_assert_not(agree(ls_dict(S("time"), ls_int(1), S("x"), ls_int(2)),
                        ls_dict(S("x"), ls_int(3)), &options));
}

Test(ignore, leaving_out_everything_is_no_pass) {
    ls_compare_options options = ls_compare_defaults();
    options.ignore = WORDS("x");
    LS_AUTO(ls_value) *value = ls_dict(S("x"), ls_int(2));
    ls_diff *diff = NULL;
    assert_fails(ls_compare(&diff, value, value, &options, &error), LS_E_EMPTY, "nothing");
    cr_assert_null(diff);
}

static bool passes_at(const char *key, ls_dtype dtype, double candidate,
                      const ls_compare_options *options) {
    ls_value *left = ls_tensor(dtype, LS_SHAPE(1), NULL),
             *right = ls_tensor(dtype, LS_SHAPE(1), NULL);
    ls_tensor_set(left, 0, 1);
    ls_tensor_set(right, 0, candidate);
    return agree(ls_dict(S(key), left), ls_dict(S(key), right), options);
}

Test(tolerances, the_last_matching_pattern_wins) {
    ls_compare_options options = ls_compare_defaults();
    options.tolerances =
        WORDS("*weight*:rtol=1e-3", "a:b: rtol = 0 , atol=0.5", "u:ulp=2", "fc.weight:exact");
    cr_assert(passes_at("conv.weight", LS_F32, 1.0005, &options));
    cr_assert_not(passes_at("conv.weight", LS_F32, 1.002, &options));
    cr_assert_not(passes_at("conv.bias", LS_F32, 1.0005, &options));
    cr_assert_not(passes_at("fc.weight", LS_F32, 1 + 0x1p-23, &options));
    cr_assert(passes_at("a:b", LS_F32, 1.5, &options));
    cr_assert(passes_at("u", LS_F32, 1 + 0x2p-23, &options));
    cr_assert_not(passes_at("u", LS_F32, 1 + 0x3p-23, &options));
}

Test(tolerances, by_dtype_are_those_of_pytorch) {
    ls_compare_options options = ls_compare_defaults();
    options.tolerances = WORDS("dtype");
    static const struct {
        ls_dtype dtype;
        double within, beyond;
    } gaps[] = {{LS_F16, 0x1p-10, 0x2p-10},
                {LS_BF16, 0x2p-7, 0x3p-7},
                {LS_F32, 1.1e-5, 1.2e-5},
                {LS_C64, 1.1e-5, 1.2e-5},
                {LS_F64, 1.9e-7, 2.1e-7}};
    for (size_t i = 0; i < LS_LENGTH_OF(gaps); i++) {
        cr_assert(passes_at("x", gaps[i].dtype, 1 + gaps[i].within, &options));
        cr_assert_not(passes_at("x", gaps[i].dtype, 1 + gaps[i].beyond, &options));
    }
}

static void assert_refused(const ls_compare_options *options, const char *part) {
    ls_rules *rules = NULL;
    assert_fails(ls_rules_new(&rules, options, &error), LS_E_ARGUMENT, part);
    cr_assert_null(rules);
}

Test(tolerances, bad_text_is_refused_with_its_cause) {
    static const char *const bad[][2] = {
        {"x:rtol=-1", "from 0 up"},
        {"x:atol=nan", "finite"},
        {"x:rtol=inf", "finite"},
        {"x:ulp=1.5", "whole"},
        {"x:rtol=1,ulp=1", "contradicts"},
        {"x:exact,atol=0", "contradicts"},
        {"x:rtol=1,rtol=2", "twice"},
        {"x:rtol", "needs a number"},
        {"x:rtol=1e-3x", "cannot read"},
        {"x:tol=1", "cannot read"},
        {"x:", "cannot read"},
        {"rtol=1", "PATTERN"},
        {":rtol=1", "empty"},
        {"x:rtol=0,5", "cannot read"},
    };
    ls_compare_options options = ls_compare_defaults();
    for (size_t i = 0; i < LS_LENGTH_OF(bad); i++) {
        options.tolerances = WORDS(bad[i][0]);
        assert_refused(&options, bad[i][1]);
    }
}

Test(tolerances, bad_options_are_refused) {
    ls_compare_options options = ls_compare_defaults();
    options.rtol = -0.5;
    assert_refused(&options, "rtol");
    options.rtol = NAN;
    assert_refused(&options, "rtol");
    options.rtol = 0;
    options.exact = true;
    assert_refused(&options, "contradicts");
    options = ls_compare_defaults();
    options.ulp = -2;
    assert_refused(&options, "ulp");
    options = ls_compare_defaults();
    options.max_mismatches = 0;
    assert_refused(&options, "max_mismatches");
}

Test(tolerances, zero_counts_as_given) {
    ls_compare_options options = ls_compare_defaults();
    LS_AUTO(ls_rules) *plain = NULL;
    LS_AUTO(ls_rules) *given = NULL;
    assert_ok(ls_rules_new(&plain, &options, &error));
    options.atol = 0;
    assert_ok(ls_rules_new(&given, &options, &error));
    cr_assert(!ls_rules_give_tolerance(plain) && ls_rules_give_tolerance(given));
    cr_assert(ls_within_default_tolerance(1, 1 + 1e-6) &&
              !ls_within_default_tolerance(1, 1 + 2e-6));
}
