#include "path/session.h"
#include "signature/model.h"
#include "support/values.h"
#include <lockstep/check.h>
#include <lockstep/split.h>

/* linear(x[m][k], w[k][n], bias[n]) returns x * w + bias. */
static ls_value *linear(ls_frame *frame, void *user) {
    const ls_value *x = ls_frame_arg(frame, 0), *w = ls_frame_arg(frame, 1);
    const int64_t *w_shape = ls_tensor_shape(w), rows = ls_tensor_shape(x)[0];
    const size_t k = (size_t)w_shape[0], n = (size_t)w_shape[1];
    ls_value *y = ls_tensor(LS_I32, LS_SHAPE(rows, w_shape[1]), NULL);
    for (size_t at = 0; at < ls_tensor_count(y); at++) {
        double sum = ls_tensor_get(ls_frame_arg(frame, 2), at % n);
        for (size_t i = 0; i < k; i++)
            sum += ls_tensor_get(x, at / n * k + i) * ls_tensor_get(w, i * n + at % n);
        ls_tensor_set(y, at, sum);
    }
    ++*(size_t *)user;
    return y;
}

static ls_path *new_path(ls_callback callback, void *user, const char *const *parameters) {
    LS_AUTO(ls_signature) *signature = NULL;
    if (parameters) assert_ok(ls_signature_describe(&signature, parameters, &error));
    ls_callback_options options = ls_callback_defaults();
    options.user = user;
    options.signature = signature;
    ls_path *path;
    assert_ok(ls_path_callback(&path, "kernel", callback, &options, &error));
    return path;
}

static ls_path *sharded(ls_path *inner, size_t rf, size_t tp, ls_split_plan data,
                        ls_split_plan tensor) {
    const ls_sharded_options options = {sizeof options, rf, tp, data, tensor};
    ls_path *path;
    assert_ok(ls_path_sharded(&path, inner, &options, &error));
    return path;
}

/* Consumes the call. */
static ls_outcome *run(const ls_path *path, ls_value *given) {
    LS_AUTO(ls_value) *call = given;
    ls_outcome *outcome;
    assert_ok(ls_path_run(&outcome, path, call, 2, &error));
    return outcome;
}

static const ls_split same = {LS_SPLIT_SAME, 0}, summed = {LS_SPLIT_SUM, 0};
static const ls_split rows = {LS_SPLIT_AXIS, 0}, columns = {LS_SPLIT_AXIS, -1};
static const ls_split_plan no_plan = {0}, by_rows = {1, &rows, 1, &rows};
#define RULES(...) LS_ARRAY(ls_split, __VA_ARGS__)

static ls_value *linear_call(void) {
    return ls_call(counting(LS_SHAPE(4, 6)), counting(LS_SHAPE(6, 2)), counting(LS_SHAPE(2)));
}

/* Whether two groups of two, with this plan within a group, do what one call does. */
static bool linear_agrees(ls_split_plan within_group) {
    size_t whole_runs = 0, shard_runs = 0;
    LS_AUTO(ls_path) *whole = new_path(linear, &whole_runs, NULL);
    LS_AUTO(ls_path) *shards =
        sharded(new_path(linear, &shard_runs, NULL), 4, 2, by_rows, within_group);
    LS_AUTO(ls_outcome) *expected = run(whole, linear_call());
    LS_AUTO(ls_outcome) *actual = run(shards, linear_call());
    cr_assert_eq(shard_runs, 4);
    cr_assert(ls_value_identical(actual->after, expected->after));
    return ls_value_identical(actual->result, expected->result);
}

Test(sharded, a_linear_layer_splits_by_columns_or_by_its_inner_axis) {
    cr_assert(linear_agrees((ls_split_plan){RULES(same, columns, rows), RULES(columns)}));
    cr_assert(linear_agrees((ls_split_plan){RULES(columns, rows, summed), RULES(summed)}));
}

Test(sharded, a_bias_that_every_shard_adds_shows) {
    cr_assert_not(linear_agrees((ls_split_plan){RULES(columns, rows, same), RULES(summed)}));
}

Test(sharded, an_uneven_call_is_an_error_that_names_the_argument) {
    size_t runs = 0;
    LS_AUTO(ls_path) *path = sharded(new_path(linear, &runs, NULL), 3, 1, by_rows, no_plan);
    LS_AUTO(ls_value) *call = linear_call();
    ls_outcome *outcome;
    assert_fails(ls_path_run(&outcome, path, call, 2, &error), LS_E_ARGUMENT,
                 "cannot split args[0]: axis 0 of i32[4, 6]");
}

Test(sharded, tp_must_divide_rf) {
    ls_sharded_options options = ls_sharded_defaults();
    options.rf = 4;
    options.tp = 3;
    ls_path *path;
    assert_fails(ls_path_sharded(&path, new_path(linear, NULL, NULL), &options, &error),
                 LS_E_ARGUMENT, "must divide");
}

/* Counts its calls in a global, raises on a negative first item, and returns (items, first). */
static ls_value *items_and_first(ls_frame *frame, void *user) {
    (void)user;
    ls_value *items = ls_frame_arg(frame, 0), *globals = ls_frame_globals(frame);
    ls_put_field(globals, "calls", ls_int(ls_as_int(ls_field(globals, "calls")) + 1));
    if (ls_as_int(ls_item(items, 0)) < 0) return ls_frame_raise(frame, "range", "negative");
    return ls_tuple(ls_value_ref(items), ls_value_ref(ls_item(items, 0)));
}

static ls_path *in_halves(ls_split for_first) {
    const ls_split items = {LS_SPLIT_ITEMS, 0};
    return sharded(new_path(items_and_first, NULL, NULL), 2, 1,
                   (ls_split_plan){RULES(items), RULES(items, for_first)}, no_plan);
}

Test(sharded, each_item_of_a_result_has_its_own_rule) {
    LS_AUTO(ls_path) *path = in_halves(summed);
    LS_AUTO(ls_outcome) *outcome =
        run(path, ls_call(ls_list(ls_int(1), ls_int(2), ls_int(30), ls_int(4))));
    assert_shows(outcome->result, "([1, 2, 30, 4], 31)");
}

Test(sharded, replicas_that_disagree_are_a_finding) {
    LS_AUTO(ls_path) *path = in_halves(same);
    LS_AUTO(ls_outcome) *outcome = run(path, ls_call(ls_list(ls_int(1), ls_int(2))));
    cr_assert_eq(outcome->ending, LS_CRASHED);
    assert_contains(outcome->message, "do not fit together in the result: cannot join 1");
}

Test(sharded, an_error_in_any_shard_is_the_error_of_the_whole) {
    LS_AUTO(ls_path) *path = in_halves(summed);
    LS_AUTO(ls_outcome) *outcome = run(path, ls_call(ls_list(ls_int(1), ls_int(-2))));
    cr_assert_eq(outcome->ending, LS_RAISED);
    cr_assert_str_eq(outcome->error_kind, "range");
    assert_shows(ls_call_args(outcome->after), "([1, -2],)");
}

Test(sharded, state_moves_on_once_for_each_call) {
    LS_AUTO(ls_path) *path = in_halves(summed);
    LS_AUTO(ls_value) *call = ls_call(ls_list(ls_int(1), ls_int(2)));
    LS_AUTO(ls_session) *session = NULL;
    const ls_request request = {.call = call, .timeout = 2};
    assert_ok(ls_session_open(&session, path, NULL, &error));
    for (int64_t calls = 1; calls <= 3; calls++) {
        LS_AUTO(ls_outcome) *outcome = NULL;
        assert_ok(ls_session_run(session, &request, 1, &outcome, &error));
        cr_assert_eq(ls_as_int(ls_field(ls_call_globals(outcome->after), "calls")), calls);
        assert_ok(ls_session_commit(session, &request, outcome, &error));
    }
}

static ls_value *is_in_place(ls_frame *frame, void *user) {
    (void)user;
    return ls_int(ls_tensor_data(ls_frame_arg(frame, 0)) == ls_tensor_data(ls_frame_arg(frame, 1)));
}

Test(sharded, one_buffer_passed_twice_is_one_in_every_shard) {
    LS_AUTO(ls_path) *path = sharded(new_path(is_in_place, NULL, NULL), 4, 1,
                                     (ls_split_plan){RULES(rows, rows), RULES(summed)}, no_plan);
    ls_value *buffer = counting(LS_SHAPE(8));
    LS_AUTO(ls_outcome) *outcome = run(path, ls_call(buffer, ls_value_ref(buffer)));
    assert_shows(outcome->result, "4");
}

/* Doubles x[n] into y[n], adds it up into total[1], and returns n. */
static ls_value *double_and_total(ls_frame *frame, void *user) {
    (void)user;
    ls_value *total = ls_frame_arg(frame, 2), *n = ls_frame_arg(frame, 3);
    for (size_t i = 0; i < ls_as_uint(n); i++) {
        const double x = ls_tensor_get(ls_frame_arg(frame, 0), i);
        ls_tensor_set(ls_frame_arg(frame, 1), i, 2 * x);
        ls_tensor_set(total, 0, ls_tensor_get(total, 0) + x);
    }
    return ls_value_ref(n);
}

#define PARAMETERS(...) ((const char *[]){__VA_ARGS__, NULL})

Test(split, outputs_with_the_dimension_are_concatenated_and_the_rest_summed) {
    LS_AUTO(ls_path) *path = new_path(double_and_total, NULL,
                                      PARAMETERS("i32 x[n]", "out i32 y[n]", "inout i32 total[1]"));
    assert_ok(ls_path_split(&path, path, "n", 2, &error));
    LS_AUTO(ls_outcome) *outcome = run(path, ls_call(counting(LS_SHAPE(4)), counting(LS_SHAPE(4)),
                                                     ls_vector(LS_I32, int32_t, 100), ls_int(4)));
    assert_shows(ls_call_args(outcome->after), "([0, 1, 2, 3], [0, 2, 4, 6], [106], 4)");
    assert_shows(outcome->result, "4");
    cr_assert_str_eq(ls_path_name(path), "kernel in 2 shards of n");
}

Test(split, a_buffer_with_spare_room_is_refused) {
    LS_AUTO(ls_path) *path = new_path(is_in_place, NULL, PARAMETERS("i32 x[n]"));
    LS_AUTO(ls_value) *call = ls_call(counting(LS_SHAPE(8)), ls_int(4));
    ls_outcome *outcome;
    assert_ok(ls_path_split(&path, path, "n", 2, &error));
    assert_fails(ls_path_run(&outcome, path, call, 2, &error), LS_E_ARGUMENT, "x: it has 8");
}

static void assert_cannot_split(const char *const *parameters, const char *cause) {
    LS_AUTO(ls_path) *path = NULL;
    LS_AUTO(ls_session) *session = NULL;
    assert_ok(ls_path_split(&path, new_path(linear, NULL, parameters), "n", 2, &error));
    assert_fails(ls_session_open(&session, path, path->signature, &error), LS_E_SIGNATURE, cause);
}

Test(split, the_dimension_must_be_an_axis_of_its_own) {
    assert_cannot_split(PARAMETERS("f32 a[m*n]"), "not an axis of its own");
    assert_cannot_split(PARAMETERS("f32 a[n]", "f32 b[n+1]"), "b[n+1]");
    assert_cannot_split(PARAMETERS("f32 a[n][n]"), "two axes");
    assert_cannot_split(PARAMETERS("f32 a[n]", "i32 at[m]=0..n-1"), "domain depends on it");
    assert_cannot_split(PARAMETERS("f32 a[m]", "i32 n"), "no buffer has it");
    assert_cannot_split(PARAMETERS("f32 a[m][k]"), "(there are: m, k)");
    assert_cannot_split(NULL, "neither path has a signature");
}

Test(split, multiples_of_one_size_combine) {
    LS_AUTO(ls_signature) *signature = NULL;
    assert_ok(ls_signature_describe(&signature, PARAMETERS("f32 x[n]"), &error));
    assert_ok(ls_signature_multiple(signature, "n", 4, &error));
    assert_ok(ls_signature_multiple(signature, "n", 6, &error));
    cr_assert_eq(signature->parameters[1].multiple, 12);
    assert_fails(ls_signature_multiple(signature, "n", 0, &error), LS_E_ARGUMENT, "from 1 to");
    assert_fails(ls_signature_multiple(signature, "x", 2, &error), LS_E_SIGNATURE, "no integer");
}

/* Adds a[m][k] * b[k][n] to c[m][n], and with it the bias that `user` points to. */
static ls_value *matmul(ls_frame *frame, void *user) {
    const ls_value *a = ls_frame_arg(frame, 0), *b = ls_frame_arg(frame, 1);
    ls_value *c = ls_frame_arg(frame, 2);
    const size_t k = (size_t)ls_tensor_shape(b)[0], n = (size_t)ls_tensor_shape(b)[1];
    for (size_t at = 0; at < ls_tensor_count(c); at++) {
        float sum = (float)ls_tensor_get(c, at) + *(const float *)user;
        for (size_t i = 0; i < k; i++)
            sum +=
                (float)ls_tensor_get(a, at / n * k + i) * (float)ls_tensor_get(b, i * n + at % n);
        ls_tensor_set(c, at, sum);
    }
    return ls_null();
}

static ls_verdict search_matmul(const char *dimension, float bias) {
    const char *const *parameters = PARAMETERS("f32 a[m][k]", "f32 b[k][n]", "inout f32 c[m][n]");
    LS_AUTO(ls_path) *whole = new_path(matmul, &bias, parameters);
    LS_AUTO(ls_path) *shards = NULL;
    assert_ok(ls_path_split(&shards, new_path(matmul, &bias, NULL), dimension, 4, &error));
    assert_ok(ls_signature_multiple(ls_path_signature(whole), dimension, 4, &error));
    ls_check_options options = ls_check_defaults();
    options.cases = 100;
    ls_result *result;
    assert_ok(ls_check_search(&result, whole, shards, &options, &error));
    const ls_verdict verdict = ls_result_verdict(result);
    ls_result_free(result);
    return verdict;
}

Test(split, a_search_passes_a_matmul_and_catches_a_bias_in_every_shard) {
    cr_assert_eq(search_matmul("m", 1), LS_PASS);
    cr_assert_eq(search_matmul("n", 1), LS_PASS);
    cr_assert_eq(search_matmul("k", 0), LS_PASS);
    cr_assert_eq(search_matmul("k", 1), LS_MISMATCH);
}
