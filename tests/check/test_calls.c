/* One call through two callbacks: results, arguments, globals and errors. */
#include "check/paths.h"
#include <fenv.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#define CALLBACK(name) static ls_value *name(ls_frame *frame, __attribute__((unused)) void *user)

static int64_t first(const ls_frame *frame) { return ls_as_int(ls_frame_arg(frame, 0)); }

CALLBACK(doubles) { return ls_list(ls_dict(ls_string("w"), ls_int(2 * first(frame)))); }
CALLBACK(squares) { return ls_list(ls_dict(ls_string("w"), ls_int(first(frame) * first(frame)))); }

Test(calls, nested_results_are_compared) {
    assert_passes(check_once(doubles, squares, ls_call(ls_int(2)), NULL));
    assert_finds(check_once(doubles, squares, ls_call(ls_int(3)), NULL), LS_MISMATCH_VALUE,
                 "result[0][\"w\"]");
}

CALLBACK(leaves_alone) { return ls_bool(frame != NULL); }
CALLBACK(appends) { return ls_bool(ls_append(ls_frame_arg(frame, 0), ls_int(1)) == LS_OK); }
CALLBACK(appends_to_keyword) {
    return ls_bool(ls_append(ls_frame_kwarg(frame, "log"), ls_int(1)) == LS_OK);
}

Test(calls, each_side_changes_its_own_copy_and_never_the_callers) {
    LS_AUTO(ls_value) *list = ls_list(ls_int(0));
    assert_passes(check_once(appends, appends, ls_call(ls_value_ref(list)), NULL));
    cr_assert_eq(ls_length(list), 1);
}

Test(calls, a_changed_argument_is_a_side_effect_unless_only_results_count) {
    assert_finds(check_once(leaves_alone, appends, ls_call(ls_list(ls_int(0))), NULL),
                 LS_MISMATCH_SIDE_EFFECT, "args[0]");
    ls_value *keywords = ls_dict(ls_string("log"), ls_list(ls_int(0)));
    assert_finds(check_once(appends_to_keyword, leaves_alone,
                            ls_call_with_kwargs(ls_call_of(0, NULL), keywords), NULL),
                 LS_MISMATCH_SIDE_EFFECT, "kwargs[\"log\"]");
    ls_check_options options = ls_check_defaults();
    options.aspects = 0;
    assert_passes(check_once(leaves_alone, appends, ls_call(ls_list(ls_int(0))), &options));
}

static ls_value *add_to(const ls_frame *frame, const char *name, int64_t amount) {
    ls_value *globals = ls_frame_globals(frame);
    ls_put_field(globals, name, ls_int(ls_as_int(ls_field(globals, name)) + amount));
    return ls_null();
}

CALLBACK(counts) { return add_to(frame, "count", 1); }
CALLBACK(counts_twice) { return add_to(frame, "count", 2); }
CALLBACK(counts_and_caches) {
    ls_value_free(add_to(frame, "cache", 1));
    return add_to(frame, "count", 1);
}

static ls_value *with_count(void) {
    return ls_call_with_globals(ls_call_of(0, NULL), ls_dict(ls_string("count"), ls_int(5)));
}

Test(calls, globals_are_compared_all_or_by_name) {
    assert_passes(check_once(counts, counts, with_count(), NULL));
    assert_finds(check_once(counts, counts_twice, with_count(), NULL), LS_MISMATCH_GLOBAL,
                 "globals[\"count\"]");
    assert_finds(check_once(counts, counts_and_caches, with_count(), NULL), LS_MISMATCH_GLOBAL,
                 "globals[\"cache\"]");
    ls_check_options options = ls_check_defaults();
    options.globals = WORDS("count");
    assert_passes(check_once(counts, counts_and_caches, with_count(), &options));
}

Test(calls, a_mistyped_global_is_an_error) {
    LS_AUTO(ls_path) *path = path_of(counts, NULL, false);
    LS_AUTO(ls_value) *call = with_count();
    ls_check_options options = ls_check_defaults();
    options.globals = WORDS("cuont");
    ls_result *result;
    assert_fails(ls_check_call(&result, path, path, call, &options, &error), LS_E_ARGUMENT,
                 "cuont");
}

CALLBACK(refuses) { return ls_frame_raise(frame, "ValueError", "bad size %d", (int)first(frame)); }
CALLBACK(refuses_otherwise) { return ls_frame_raise(frame, "TypeError", "bad size 3"); }

Test(calls, both_sides_fail_alike_or_neither_does) {
    assert_verdict(check_once(refuses, refuses, ls_call(ls_int(3)), NULL), LS_PASS, "same error");
    assert_finds(check_once(refuses, doubles, ls_call(ls_int(3)), NULL), LS_MISMATCH_ERROR,
                 "error");
    assert_finds(check_once(doubles, refuses, ls_call(ls_int(3)), NULL), LS_MISMATCH_ERROR,
                 "error");
    assert_finds(check_once(refuses, refuses_otherwise, ls_call(ls_int(3)), NULL),
                 LS_MISMATCH_ERROR, "error");
}

static ls_result *expect_error(ls_callback callback, const char *kind, const char *pattern) {
    LS_AUTO(ls_path) *path = path_of(callback, NULL, false);
    LS_AUTO(ls_value) *call = ls_call(ls_int(3));
    ls_result *result;
    assert_ok(ls_check_raises(&result, path, call, kind, pattern, &error));
    return result;
}

Test(calls, an_error_is_expected_by_kind_and_pattern) {
    assert_verdict(expect_error(refuses, "ValueError", "size [0-9]+$"), LS_PASS, "bad size 3");
    assert_verdict(expect_error(refuses, "TypeError", NULL), LS_MISMATCH, "ValueError");
    assert_verdict(expect_error(refuses, NULL, "^size"), LS_MISMATCH, "bad size 3");
    assert_verdict(expect_error(doubles, NULL, NULL), LS_MISMATCH, "returned");
}

static ls_value *view_of_shared_memory(float number) {
    static float shared;
    shared = number;
    return ls_tensor_view(LS_F32, LS_SHAPE(1), NULL, &shared);
}

CALLBACK(views_input) { return view_of_shared_memory((float)first(frame)); }
CALLBACK(views_its_negative) { return view_of_shared_memory(-(float)first(frame)); }

Test(calls, results_in_one_buffer_are_not_compared_with_themselves) {
    assert_finds(check_once(views_input, views_its_negative, ls_call(ls_int(1)), NULL),
                 LS_MISMATCH_VALUE, "result");
}

CALLBACK(rounds_up_for_good) { return ls_bool(frame && fesetround(FE_UPWARD) == 0); }

Test(calls, a_leaked_rounding_mode_is_found_and_undone) {
    assert_finds(check_once(leaves_alone, rounds_up_for_good, ls_call_of(0, NULL), NULL),
                 LS_MISMATCH_FP_ENV, "fp-env");
    cr_assert_eq(fegetround(), FE_TONEAREST);
}

CALLBACK(gives_nan) { return frame ? ls_vector_f32(NAN, NAN) : NULL; }
CALLBACK(gives_nothing) { return ls_frame_arg(frame, 99); }

Test(calls, nan_on_both_sides_answers_a_given_call_but_proves_nothing_in_a_search) {
    assert_passes(check_once(gives_nan, gives_nan, ls_call_of(0, NULL), NULL));
    assert_verdict(search(gives_nan, gives_nan, WORDS("f32 x"), NULL), LS_UNDECIDED,
                   "nothing was compared");
}

Test(calls, a_callback_that_returns_null_is_an_error_and_no_pass) {
    LS_AUTO(ls_path) *path = path_of(gives_nothing, NULL, false);
    LS_AUTO(ls_value) *call = ls_call_of(0, NULL);
    ls_result *result;
    assert_fails(ls_check_call(&result, path, path, call, NULL, &error), LS_E_ARGUMENT, "NULL");
}

CALLBACK(misbehaves) {
    if (first(frame) == 1) raise(SIGSEGV);
    if (first(frame) == 2) exit(0);
    while (first(frame) == 3) pause();
    return doubles(frame, NULL);
}

static ls_result *isolated(ls_callback reference, ls_callback candidate, int64_t input) {
    LS_AUTO(ls_path) *slow = path_of(reference, NULL, reference == misbehaves);
    LS_AUTO(ls_path) *fast = path_of(candidate, NULL, candidate == misbehaves);
    LS_AUTO(ls_value) *call = ls_call(ls_int(input));
    ls_check_options options = ls_check_defaults();
    options.timeout = input == 3 ? 0.1 : 60;
    ls_result *result;
    assert_ok(ls_check_call(&result, slow, fast, call, &options, &error));
    return result;
}

Test(calls, an_isolated_callback_may_crash_exit_or_hang) {
    assert_passes(isolated(doubles, misbehaves, 4));
    assert_verdict(isolated(doubles, misbehaves, 1), LS_MISMATCH, "SIGSEGV");
    assert_finds(isolated(doubles, misbehaves, 2), LS_MISMATCH_CRASH, "call");
    assert_finds(isolated(doubles, misbehaves, 3), LS_MISMATCH_TIMEOUT, "call");
    assert_verdict(isolated(misbehaves, doubles, 1), LS_UNDECIDED, "the reference");
}

Test(calls, differing_signatures_are_refused_by_parameter) {
    LS_AUTO(ls_path) *slow = path_of(doubles, WORDS("f32 x[n]"), false);
    LS_AUTO(ls_path) *fast = path_of(doubles, WORDS("f64 x[n]"), false);
    ls_result *result;
    assert_fails(ls_check_search(&result, slow, fast, NULL, &error), LS_E_SIGNATURE, "x");
}
