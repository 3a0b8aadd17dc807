/* A user's test program, which test_criterion.py runs. The suite "faulty" is meant to fail. */
#include <lockstep/criterion.h>

#include <lockstep/compiled.h>
#include <stdio.h>

static ls_value *twice(ls_frame *frame, void *user) {
    (void)user;
    const double x = ls_as_float(ls_frame_arg(frame, 0));
    if (x < 0) return ls_frame_raise(frame, "ValueError", "%g is negative", x);
    return ls_vector_f64(2 * x);
}

static ls_value *thrice(ls_frame *frame, void *user) {
    (void)user;
    return ls_vector_f64(3 * ls_as_float(ls_frame_arg(frame, 0)));
}

static ls_value *twice_and_clear(ls_frame *frame, void *user) {
    ls_value *result = twice(frame, user);
    ls_tensor_set(ls_frame_arg(frame, 0), 0, 0);
    return result;
}

static ls_value *twice_and_count(ls_frame *frame, void *user) {
    ls_put(ls_frame_globals(frame), ls_string("calls"), ls_int(1));
    return twice(frame, user);
}

static ls_value *cannot_run(ls_frame *frame, void *user) {
    (void)frame, (void)user;
    return NULL;
}

static ls_value *scale_gradient(ls_frame *frame, const ls_value *result,
                                const ls_value *result_gradient, void *slope) {
    (void)frame, (void)result;
    return ls_call(ls_vector_f64(*(const double *)slope * ls_as_float(result_gradient)));
}

static ls_value *one(void) {
    return ls_call_with_globals(ls_call(ls_vector_f64(1)), ls_dict(ls_string("calls"), ls_int(0)));
}

static ls_path *reference, *candidate;

static void free_paths(void) {
    ls_path_free(reference);
    ls_path_free(candidate);
}

static void differentiate_twice_as(double slope) {
    static double slopes[2];
    ls_callback_options options = ls_callback_defaults();
    options.backward = scale_gradient;
    slopes[0] = 2;
    slopes[1] = slope;
    options.user = &slopes[0];
    ls_path_callback(&reference, "twice", twice, &options, NULL);
    options.user = &slopes[1];
    ls_path_callback(&candidate, "twice_again", twice, &options, NULL);
}

/* test_criterion.py writes the file. */
static void compile_halves(const char *function) {
    ls_path_source(&reference, "halves.c", "divide", NULL, NULL);
    ls_path_source(&candidate, "halves.c", function, NULL, NULL);
}

TestSuite(sound, .fini = free_paths);
TestSuite(faulty, .fini = free_paths);

Test(sound, values) {
    ls_compare_options loose = ls_compare_defaults();
    loose.atol = 1;
    ls_assert_values_match(ls_list(ls_int(1), ls_int(2)), ls_list(ls_int(1), ls_int(2)));
    ls_expect_values_match(ls_vector_f32(1, 2), ls_vector_f32(1.5f, 2), &loose);
}

Test(sound, kept_values) {
    ls_value *kept = ls_list(ls_int(1));
    const ls_value *borrowed = kept;
    ls_assert_values_match(ls_value_ref(kept), borrowed);
    ls_assert_values_match(borrowed, ls_list(ls_int(1)));
    ls_value_free(kept);
}

Test(sound, calls) {
    ls_check_options loose = ls_check_defaults();
    ls_compare_options within_one = ls_compare_defaults();
    within_one.atol = 1;
    loose.compare = &within_one;
    ls_assert_results_match(twice, twice_and_clear, one());
    ls_expect_results_match(twice, thrice, one(), &loose);
    ls_assert_effects_match(twice, twice_and_count, one());
    ls_expect_effects_match(twice_and_clear, twice_and_clear, one());
    ls_assert_globals_match(twice_and_count, twice_and_count, one());
    ls_expect_globals_match(twice, twice, one());
}

Test(sound, raises) {
    ls_assert_raises(twice, ls_call(ls_int(-1)), "ValueError", "is neg.*ive");
    ls_expect_raises(twice, ls_call(ls_int(-1)), NULL, NULL);
}

Test(sound, gradients) {
    differentiate_twice_as(2);
    ls_assert_gradients_match(reference, candidate, one());
    ls_expect_gradients_match(reference, candidate, one());
}

Test(sound, paths) {
    compile_halves("adjust_and_shift");
    ls_assert_paths_match(reference, candidate);
    ls_expect_paths_match(reference, candidate, NULL);
}

/* Each of these prints "went on" between its expect form and its assert form, and never after. */
#define FAILS_TWICE(form, ...)                                                                     \
    ls_expect_##form(__VA_ARGS__);                                                                 \
    fputs("went on\n", stderr);                                                                    \
    ls_assert_##form(__VA_ARGS__);                                                                 \
    fputs("went on\n", stderr)

Test(faulty, values) { FAILS_TWICE(values_match, ls_string("100%s"), ls_string("100%n")); }
Test(faulty, results) { FAILS_TWICE(results_match, twice, thrice, one()); }
Test(faulty, effects) { FAILS_TWICE(effects_match, twice, twice_and_clear, one()); }
Test(faulty, globals) { FAILS_TWICE(globals_match, twice, twice_and_count, one()); }
Test(faulty, raises) { FAILS_TWICE(raises, twice, ls_call(ls_int(-1)), "ValueError", "positive"); }
Test(faulty, undecided) { FAILS_TWICE(results_match, cannot_run, cannot_run, one()); }
Test(faulty, no_value) { FAILS_TWICE(values_match, ls_string(NULL), ls_string(NULL)); }

Test(faulty, gradients) {
    differentiate_twice_as(3);
    FAILS_TWICE(gradients_match, reference, candidate, one());
}

Test(faulty, paths) {
    compile_halves("shift");
    FAILS_TWICE(paths_match, reference, candidate);
}
