#include "generate/describe.h"

#include "generate/shrink/shrink.h"
#include <math.h>

enum { SEEDS = 6 };

typedef struct judge {
    predicate *fails;
    const ls_signature *signature;
    size_t trials, failures, outside;
} judge;

static ls_status try_call(ls_trial *out, const ls_value *call, void *user, ls_error *error) {
    (void)error;
    judge *tally = user;
    tally->trials++;
    tally->outside += tally->signature && !ls_signature_admits(tally->signature, call);
    *out = tally->fails(call) ? LS_TRIAL_FAILS : LS_TRIAL_PASSES;
    tally->failures += *out == LS_TRIAL_FAILS;
    return LS_OK;
}

static ls_shrinker shrinker_for(judge *tally) {
    return (ls_shrinker){.signature = tally->signature, .try_call = try_call, .user = tally};
}

static judge shrink(ls_value **call, const ls_signature *signature, predicate *fails) {
    cr_assert_not_null(*call);
    judge tally = {.fails = fails, .signature = signature};
    ls_shrinker shrinker = shrinker_for(&tally);
    assert_ok(ls_shrink(call, &shrinker, &error));
    cr_assert(fails(*call));
    cr_assert_eq(tally.outside, 0);
    cr_assert_eq(shrinker.steps, tally.failures);
    return tally;
}

/* From the first failing case of several seeds, with no warm-up to keep it small. */
static void assert_shrinks_to(const char *expected, predicate *fails,
                              const char *const *parameters) {
    LS_AUTO(ls_signature) *signature = described(parameters);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        ls_stream_plan plan = plan_for(signature, seed);
        plan.warmup = 0;
        plan.mix = "constant:1";
        LS_AUTO(ls_stream) *stream = opened(plan);
        LS_AUTO(ls_value) *call = next_case(stream);
        for (int i = 0; i < 100 * DEFAULT_CASES && !fails(call); i++) {
            ls_value_free(call);
            call = next_case(stream);
        }
        shrink(&call, signature, fails);
        assert_text(ls_call_args(call), expected);
    }
}

static bool drops_tail(const ls_value *call) {
    double tail = 0;
    for (size_t i = count_of(call, 0) / 8 * 8; i < count_of(call, 0); i++) tail += at(call, 0, i);
    return tail != 0;
}

Test(shrink, a_dropped_tail_ends_as_a_single_one) {
    assert_shrinks_to("([1], 1)", drops_tail, WORDS("f32 x[n]"));
}

static bool fails_at_odd_lengths(const ls_value *call) { return count_of(call, 0) % 16 == 11; }

Test(shrink, finds_the_least_size_when_failure_is_not_monotonic) {
    assert_shrinks_to("([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], 11)", fails_at_odd_lengths,
                      WORDS("i32 x[n]"));
}

static bool holds_large(const ls_value *call) {
    for (size_t i = 0; i < count_of(call, 0); i++)
        if (at(call, 0, i) > 1234) return true;
    return false;
}

static bool holds_a_half(const ls_value *call) { return fabs(fmod(at(call, 0, 0), 2)) == 0.5; }

Test(shrink, numbers_end_at_a_threshold_or_with_few_digits) {
    assert_shrinks_to("([1235], 1)", holds_large, WORDS("i32 x[n]"));
    assert_shrinks_to("([2000], 1)", holds_large, WORDS("f32 x[n]=-2000..2000"));
    assert_shrinks_to("(0.5,)", holds_a_half, WORDS("f64 x"));
}

static bool is_long_or_uneven(const ls_value *call) {
    return count_of(call, 0) >= 40 ||
           (count_of(call, 0) > 1 && at(call, 0, 1) > 0 && at(call, 0, 0) > 1 + at(call, 0, 1));
}

Test(shrink, tries_new_numbers_where_the_old_ones_need_a_long_buffer) {
    LS_AUTO(ls_signature) *signature = described(WORDS("i32 x[n]"));
    LS_AUTO(ls_value) *call = ls_call(ls_tensor(LS_I32, LS_SHAPE(90), NULL), ls_int(90));
    shrink(&call, signature, is_long_or_uneven);
    assert_text(ls_call_args(call), "([3, 1], 2)");
}

static bool always(const ls_value *call) { return call != NULL; }

Test(shrink, stays_inside_the_domains) {
    assert_shrinks_to("([5, 5, 5], 3, -2)", always,
                      WORDS("f32 x[n]=5..9", "i32 n=3..90", "i8 k=-9..-2"));
}

static bool has_nan_then_infinity(const ls_value *call) {
    bool seen_nan = false;
    for (size_t i = 0; i < count_of(call, 0); i++) {
        if (seen_nan && isinf(at(call, 0, i))) return true;
        seen_nan |= isnan(at(call, 0, i));
    }
    return false;
}

Test(shrink, keeps_culprits_that_lie_far_apart_in_the_middle) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 x[n]"));
    ls_value *x = ls_tensor(LS_F32, LS_SHAPE(1000), NULL);
    ls_tensor_set(x, 333, NAN);
    ls_tensor_set(x, 777, -INFINITY);
    LS_AUTO(ls_value) *call = ls_call(x, ls_int(1000));
    shrink(&call, signature, has_nan_then_infinity);
    assert_text(ls_call_args(call), "([nan, inf], 2)");
}

/* Of a[m*lda], m, k, lda. */
static bool has_nan_below_the_diagonal(const ls_value *call) {
    for (int64_t row = 0; row < int_arg(call, 1); row++)
        for (int64_t column = 0; column < row && column < int_arg(call, 2); column++)
            if (isnan(at(call, 0, (size_t)(row * int_arg(call, 3) + column)))) return true;
    return false;
}

Test(shrink, cuts_flat_matrices_by_axis_and_dependent_sizes_follow) {
    LS_AUTO(ls_signature) *signature =
        described(WORDS("f32 a[m*lda]", "i32 m", "i32 k", "i32 lda=k..k+4"));
    ls_value *a = ls_tensor(LS_F32, LS_SHAPE(1500), NULL);
    ls_tensor_set(a, 37 * 30 + 19, NAN);
    LS_AUTO(ls_value) *call = ls_call(a, ls_int(50), ls_int(27), ls_int(30));
    shrink(&call, signature, has_nan_below_the_diagonal);
    assert_text(ls_call_args(call), "([0, nan], 2, 1, 1)");
}

static bool repeats_an_index(const ls_value *call) {
    for (size_t i = 1; i < count_of(call, 1); i++)
        if (at(call, 1, i) == at(call, 1, i - 1)) return true;
    return false;
}

static bool is_square(const ls_value *call) {
    return int_arg(call, 1) > 1 && int_arg(call, 1) == int_arg(call, 2);
}

Test(shrink, keeps_indexes_in_their_table_and_equal_sizes_equal) {
    assert_shrinks_to("([0], [0, 0], 1, 2)", repeats_an_index,
                      WORDS("f32 table[m]", "i32 index[n]=0..m-1"));
    assert_shrinks_to("([[0, 0], [0, 0]], 2, 2)", is_square, WORDS("u8 a[m][n]"));
}

static bool breaks_in_place(const ls_value *call) {
    return count_of(call, 0) > 2 && ls_tensor_data(arg(call, 0)) == ls_tensor_data(arg(call, 1)) &&
           at(call, 1, 0) != 0;
}

Test(shrink, keeps_aliasing) {
    ls_signature *raw;
    assert_ok(ls_signature_describe(&raw, WORDS("out u8 y[n]", "u8 x[n]"), &error));
    assert_ok(ls_signature_alias(raw, "y=x", &error));
    LS_AUTO(ls_signature) *signature = completed(raw);
    LS_AUTO(ls_value) *call = first_case(signature, 0, breaks_in_place);
    shrink(&call, signature, breaks_in_place);
    assert_text(ls_call_args(call), "([1, 0, 0], [1, 0, 0], 3)");
}

static bool has_fast_cell(const ls_value *call) {
    for (size_t i = 0; i < ls_length(arg(call, 0)); i++)
        if (i > 0 && ls_as_int(ls_field(ls_item(arg(call, 0), i), "mode")) == 70) return true;
    return false;
}

Test(shrink, reaches_the_fields_of_structs) {
    LS_AUTO(ls_signature) *signature =
        prototyped("enum mode { SLOW = 4, FAST = 70 }; struct cell { float x; enum mode mode; };"
                   "void f(const struct cell *cells, size_t n)",
                   WORDS("cells[n]"));
    LS_AUTO(ls_value) *call = first_case(signature, 0, has_fast_cell);
    shrink(&call, signature, has_fast_cell);
    assert_text(arg(call, 0), "[{\"x\": 0, \"mode\": 4}, {\"x\": 0, \"mode\": 70}]");
}

Test(shrink, needs_few_failing_trials_since_each_may_be_a_hang) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 x[n]"));
    ls_value *x = ls_tensor(LS_F32, LS_SHAPE(1001), NULL);
    for (size_t i = 0; i < 1001; i++) ls_tensor_set(x, i, 0.37 + (double)i);
    LS_AUTO(ls_value) *call = ls_call(x, ls_int(1001));
    cr_assert_leq(shrink(&call, signature, drops_tail).failures, 2);
}

Test(shrink, starts_no_trial_once_its_allowance_is_spent) {
    LS_AUTO(ls_value) *call = ls_call(ls_vector_f32(4, 5));
    judge tally = {.fails = always};
    ls_shrinker shrinker = shrinker_for(&tally);
    shrinker.allowance = &(ls_allowance){.seconds = 1, .charged = 1};
    assert_ok(ls_shrink(&call, &shrinker, &error));
    cr_assert(shrinker.ran_out_of_time && tally.trials == 0);
    assert_text(ls_call_args(call), "([4, 5],)");
}

/* Of x, y, n, a list and a string. */
static bool fails_by_structure(const ls_value *call) {
    cr_assert(count_of(call, 0) == count_of(call, 1) &&
              (int64_t)count_of(call, 0) >= int_arg(call, 2));
    bool has_seven = false;
    for (size_t i = 0; i < ls_length(arg(call, 3)); i++)
        has_seven |= ls_as_int(ls_item(arg(call, 3), i)) >= 7;
    return holds_large(call) && has_seven && strstr(ls_as_string(arg(call, 4)), "\xc3");
}

Test(shrink, goes_by_structure_without_a_signature) {
    LS_AUTO(ls_value) *call =
        ls_call(ls_vector_f32(3, 2, 5000.25f, 9, 8), ls_vector_f64(1, 2, 3, 4, 5), ls_int(5),
                ls_list(ls_int(2), ls_int(90), ls_int(-4)), ls_string("caf\xc3\xa9 noir"));
    shrink(&call, NULL, fails_by_structure);
    assert_text(ls_call_args(call), "([10000], [0], 0, [7], \"\xc3\xa9\")");
}

static void assert_survey(const char *expected, predicate *fails, ls_value *taken,
                          const char *const *parameters) {
    LS_AUTO(ls_value) *call = taken;
    LS_AUTO(ls_signature) *signature = described(parameters);
    judge tally = {.fails = fails, .signature = signature};
    ls_shrinker shrinker = shrinker_for(&tally);
    LS_AUTO_TEXT text = {0};
    assert_ok(ls_survey_sizes(&text, call, &shrinker, &error));
    cr_assert_str_eq(ls_text_string(&text), expected);
    cr_assert_eq(tally.outside, 0);
}

static bool has_even_length(const ls_value *call) { return count_of(call, 0) % 2 == 0; }

static bool ends_in_one(const ls_value *call) {
    return count_of(call, 0) > 1 && at(call, 0, count_of(call, 0) - 1) == 1;
}

Test(survey, keeps_a_culprit_at_the_end) {
    assert_survey("fails for n = 2..16; passes for n = 0..1", ends_in_one,
                  ls_call(ls_vector_f32(0, 1), ls_int(2)), WORDS("f32 x[n]"));
}

Test(survey, lists_the_sizes_that_fail_and_pass) {
    assert_survey("fails for n = 1..7, 9..15; passes for n = 0, 8, 16", drops_tail,
                  ls_call(ls_vector_f32(1), ls_int(1)), WORDS("f32 x[n]"));
    assert_survey("fails for n = 0, 2, 4, 6, 8, 10, ...; passes for n = 1, 3, 5, 7, 9, 11, ...",
                  has_even_length, ls_call(ls_tensor(LS_F32, LS_SHAPE(0), NULL), ls_int(0)),
                  WORDS("f32 x[n]"));
    assert_survey(
        "fails for m = 2; passes for m = 1, 3..4\nfails for n = 2; passes for n = 0..1, 3..16",
        is_square, ls_call(ls_tensor(LS_U8, LS_SHAPE(2, 2), NULL), ls_int(2), ls_int(2)),
        WORDS("u8 a[m][n]", "i32 m=1..4"));
    assert_survey("", always, ls_call(ls_int(2)), WORDS("i32 x"));
}
