/* Searches over callbacks: noise, shrinking, state, saved failures and recordings. */
#include "base/file.h"
#include "check/paths.h"
#include <lockstep/golden.h>
#include <unistd.h>

TestSuite(search, .init = enter_scratch, .fini = leave_scratch);

#define CALLBACK(name) static ls_value *name(ls_frame *frame, __attribute__((unused)) void *user)
#define FLOATS WORDS("f32 x[n]")

static ls_value *sum_in_lanes(const ls_frame *frame, size_t lanes, bool with_tail) {
    const ls_value *tensor = ls_frame_arg(frame, 0);
    const float *x = ls_tensor_data(tensor);
    const size_t n = ls_tensor_count(tensor);
    float part[8] = {0}, total = 0;
    for (size_t i = 0; i < (with_tail ? n : n - n % lanes); i++) part[i % lanes] += x[i];
    for (size_t lane = 0; lane < lanes; lane++) total += part[lane];
    return ls_vector_f32(total);
}

CALLBACK(sum) { return sum_in_lanes(frame, 1, true); }
CALLBACK(sum_reordered) { return sum_in_lanes(frame, 8, true); }
CALLBACK(sum_without_tail) { return sum_in_lanes(frame, 8, false); }

Test(search, a_reordered_sum_passes_within_noise_but_not_within_a_given_tolerance) {
    assert_verdict(search(sum, sum_reordered, FLOATS, NULL), LS_PASS, "rounding noise");
    ls_compare_options tolerance = ls_compare_defaults();
    tolerance.rtol = 1e-6;
    ls_check_options options = ls_check_defaults();
    options.compare = &tolerance;
    assert_finds(search(sum, sum_reordered, FLOATS, &options), LS_MISMATCH_VALUE, "result");
}

Test(search, a_dropped_tail_shrinks_to_one_element) {
    ls_result *result = search(sum, sum_without_tail, FLOATS, NULL);
    LS_AUTO(ls_value) *least = ls_vector_f32(1);
    cr_assert(ls_value_identical(ls_field(result->input, "x"), least));
    assert_verdict(result, LS_MISMATCH, "fails for n = 1..7, 9..15");
}

static ls_value *small_vector(ls_draw *draw, void *user) {
    (void)user;
    return ls_call(ls_draw_tensor(draw, LS_F32, LS_SHAPE(ls_draw_int(draw, 0, 20)), -1, 1));
}

Test(search, a_generator_serves_in_place_of_a_signature) {
    ls_source *source;
    assert_ok(ls_source_generator(&source, small_vector, LS_ENDLESS, NULL, &error));
    ls_check_options options = ls_check_defaults();
    options.sources = (const ls_source *const[]){source, NULL};
    assert_passes(search(sum, sum_reordered, NULL, &options));
    assert_finds(search(sum, sum_without_tail, NULL, &options), LS_MISMATCH_VALUE, "result");
    ls_source_free(source);
}

CALLBACK(echo) { return ls_value_ref(ls_frame_arg(frame, 0)); }
CALLBACK(echo_first) {
    ls_value *globals = ls_frame_globals(frame);
    if (!ls_field(globals, "first")) ls_put_field(globals, "first", echo(frame, NULL));
    return ls_value_ref(ls_field(globals, "first"));
}

Test(search, a_failure_that_needs_an_earlier_call_keeps_it_and_replays) {
    LS_AUTO(ls_path) *slow = path_of(echo, WORDS("i32 gain=0..8"), false);
    LS_AUTO(ls_path) *fast = path_of(echo_first, NULL, false);
    ls_check_options options = ls_check_defaults();
    options.aspects = 0;
    options.failures = "failures";
    LS_AUTO(ls_result) *found = NULL;
    assert_ok(ls_check_search(&found, slow, fast, &options, &error));
    cr_assert_eq(ls_length(ls_result_calls(found)), 2);
    assert_contains(ls_result_note(found, "state"), "only after 1 earlier call");

    ls_result *result;
    assert_ok(ls_check_replay(&result, slow, fast, found->saved, &options, &error));
    assert_finds(result, LS_MISMATCH_VALUE, "result");
    assert_ok(ls_check_replay(&result, slow, slow, found->saved, &options, &error));
    assert_passes(result);
}

Test(search, saved_failures_run_first_and_a_damaged_one_is_named) {
    ls_check_options options = ls_check_defaults();
    options.failures = "failures";
    LS_AUTO(ls_result) *found = search(sum, sum_without_tail, FLOATS, &options);
    assert_verdict(search(sum, sum_without_tail, FLOATS, &options), LS_MISMATCH, "a saved failure");
    cr_assert_eq(truncate(found->saved, 40), 0);
    assert_verdict(search(sum, sum_reordered, FLOATS, &options), LS_PASS, found->saved);
}

CALLBACK(flickers) {
    static unsigned calls;
    return ls_vector_f32((float)ls_as_int(ls_frame_arg(frame, 0)) + (calls++ % 3 ? 0 : 0x1p-30F));
}
CALLBACK(as_float) { return ls_vector_f32((float)ls_as_int(ls_frame_arg(frame, 0))); }
CALLBACK(drifts) {
    static float total;
    return ls_vector_f32(total += (float)ls_tensor_count(ls_frame_arg(frame, 0)) + 100);
}

Test(search, a_result_that_varies_within_tolerance_is_still_found) {
    assert_passes(search(as_float, as_float, WORDS("i32 k=0..3"), NULL));
    assert_finds(search(as_float, flickers, WORDS("i32 k=0..3"), NULL),
                 LS_MISMATCH_NONDETERMINISTIC, "result");
}

Test(search, hidden_state_in_the_reference_does_not_pass_for_noise) {
    assert_verdict(search(drifts, sum, FLOATS, NULL), LS_UNDECIDED, "varies");
}

CALLBACK(does_nothing) { return frame ? ls_null() : NULL; }

Test(search, paths_that_do_nothing_do_not_pass) {
    assert_verdict(search(does_nothing, does_nothing, WORDS("inout i32 x[n]"), NULL), LS_UNDECIDED,
                   "nothing was compared");
}

CALLBACK(always_raises) { return ls_frame_raise(frame, "NameError", "no sine"); }

Test(search, paths_that_only_ever_raise_do_not_pass) {
    assert_verdict(search(always_raises, always_raises, FLOATS, NULL), LS_UNDECIDED,
                   "NameError: no sine");
}

static ls_result *against_recording(ls_callback candidate) {
    LS_AUTO(ls_path) *fast = path_of(candidate, FLOATS, false);
    LS_AUTO(ls_path) *golden = NULL;
    assert_ok(ls_path_golden(&golden, "goldens", NULL, ls_path_signature(fast), &error));
    ls_result *result;
    assert_ok(ls_check_search(&result, golden, fast, NULL, &error));
    return result;
}

Test(search, a_recording_stands_in_for_the_reference_and_its_noise) {
    LS_AUTO(ls_path) *slow = path_of(sum, FLOATS, false);
    ls_check_options options = ls_check_defaults();
    options.cases = 200;
    ls_result *result;
    assert_ok(ls_record(&result, slow, "goldens", &options, &error));
    assert_verdict(result, LS_PASS, "200 cases in goldens/");
    assert_verdict(against_recording(sum_reordered), LS_PASS, "rounding noise");
    assert_finds(against_recording(sum_without_tail), LS_MISMATCH_VALUE, "result");
}

Test(search, a_strict_one_does_not_pass_on_outputs_that_never_vary) {
    const char *const *zeros = WORDS("f32 x[n]=0..0");
    assert_verdict(search(sum, sum_reordered, zeros, NULL), LS_PASS, "[constant-output]");
    ls_check_options options = ls_check_defaults();
    options.strict = true;
    assert_verdict(search(sum, sum_reordered, zeros, &options), LS_UNDECIDED, "[constant-output]");
    assert_passes(search(sum, sum_reordered, FLOATS, &options));
}
