#include "failing.h"
#include "support/support.h"
#include <lockstep/lockstep.h>

TestSuite(checks, .init = enter_scratch, .fini = leave_scratch);

static attempt attempt_of(ls_status status, ls_result *result) {
    attempt outcome = {status, ls_result_verdict(result), 0};
    if (result) outcome.work = ls_diff_distance(ls_result_diff(result))->compared;
    ls_result_free(result);
    return outcome;
}

static attempt passes_what_it_cannot_read(const void *input, ls_error *error) {
    (void)error;
    char *copy = strdup(input);
    const ls_verdict verdict = copy && *copy == 'x' ? LS_MISMATCH : LS_PASS;
    ls_text_free(copy);
    return (attempt){LS_OK, verdict, 0};
}

Test(checks, a_pass_that_comes_from_a_failure_is_noticed) {
    cr_assert_eq(first_harmful_failure(passes_what_it_cannot_read, "x", LS_MISMATCH), 1);
}

static ls_value *nested(float last) {
    return ls_dict(ls_string("ids"), ls_set(ls_int(4), ls_string("seven")), ls_int(2),
                   ls_list(ls_bytes("ab", 2), ls_tuple(ls_vector_f32(0.5f, last))));
}

static attempt compare_values(const void *last, ls_error *error) {
    ls_value *reference = nested(1), *candidate = nested(*(const float *)last);
    ls_compare_options options = ls_compare_defaults();
    options.tolerances = (const char *const[]){"*:rtol=1e-3", NULL};
    ls_result *result = NULL;
    const ls_status status = reference && candidate
                                 ? ls_check_values(&result, reference, candidate, &options, error)
                                 : LS_E_MEMORY;
    ls_value_free(reference);
    ls_value_free(candidate);
    return attempt_of(status, result);
}

Test(checks, of_values) {
    assert_survives(compare_values, &(float){1.0001f}, LS_PASS);
    assert_survives(compare_values, &(float){2}, LS_MISMATCH);
}

/* Doubles x into y, and returns a sum that is off by `*user` for each element after the first. */
static ls_value *twice(ls_frame *frame, void *user) {
    const ls_value *x = ls_frame_arg(frame, 0);
    double sum = 0;
    for (size_t i = 0; i < ls_tensor_count(x); i++) {
        ls_tensor_set(ls_frame_arg(frame, 1), i, 2 * ls_tensor_get(x, i));
        sum += ls_tensor_get(x, i) + (user && i ? *(const double *)user : 0);
    }
    return ls_vector_f32((float)sum);
}

typedef struct search {
    double offset, shrink_time;
    const ls_compare_options *compare;
} search;

static attempt search_callbacks(const void *input, ls_error *error) {
    search wanted = *(const search *)input;
    static const char *const parameters[] = {"f32 x[n]=1..2", "out f32 y[n]", "i32 n=2", NULL};
    ls_signature *signature = NULL;
    ls_path *reference = NULL, *candidate = NULL;
    ls_result *result = NULL;
    ls_status status = ls_signature_describe(&signature, parameters, error);
    ls_callback_options callback = ls_callback_defaults();
    callback.signature = signature;
    if (status == LS_OK) status = ls_path_callback(&reference, "slow", twice, &callback, error);
    callback.user = &wanted.offset;
    if (status == LS_OK) status = ls_path_callback(&candidate, "fast", twice, &callback, error);
    ls_check_options options = ls_check_defaults();
    options.cases = 3;
    options.shrink_time = wanted.shrink_time;
    options.compare = wanted.compare;
    if (status == LS_OK) status = ls_check_search(&result, reference, candidate, &options, error);
    ls_path_free(reference);
    ls_path_free(candidate);
    ls_signature_free(signature);
    return attempt_of(status, result);
}

Test(checks, a_search_that_passes) { assert_survives(search_callbacks, &(search){0}, LS_PASS); }

Test(checks, a_search_that_measures_noise_and_fails) {
    assert_survives(search_callbacks, &(search){.offset = 1}, LS_MISMATCH);
}

Test(checks, a_search_that_fails_and_shrinks) {
    ls_compare_options exact = ls_compare_defaults();
    exact.exact = true;
    assert_survives(search_callbacks, (&(search){1, 60, &exact}), LS_MISMATCH);
}

static attempt call_compiled(const void *input, ls_error *error) {
    ls_path *const *sides = input;
    ls_value *call = ls_call(ls_vector(LS_I32, int32_t, 1, 2), ls_int(2));
    ls_result *result = NULL;
    const ls_status status =
        call ? ls_check_call(&result, sides[0], sides[1], call, NULL, error) : LS_E_MEMORY;
    ls_value_free(call);
    return attempt_of(status, result);
}

Test(checks, a_call_of_compiled_functions) {
    write_text("k.c", "void all(int *x, int n) { while (n--) x[n]++; }\n"
                      "void most(int *x, int n) { while (--n > 0) x[n]++; }\n");
    ls_path *sides[2];
    assert_ok(ls_path_source(&sides[0], "k.c", "all", NULL, &error));
    assert_ok(ls_path_source(&sides[1], "k.c", "most", NULL, &error));
    assert_survives(call_compiled, sides, LS_MISMATCH);
    ls_path_free(sides[0]);
    ls_path_free(sides[1]);
}
