/* Backward callbacks on nested values. */
#include "check/paths.h"

static size_t forward_calls;

/* The dot product of params["w"] and the keyword x, plus params["b"][0]. */
static ls_value *affine(ls_frame *frame, void *user) {
    (void)user;
    forward_calls++;
    const ls_value *params = ls_frame_arg(frame, 0), *x = ls_frame_kwarg(frame, "x");
    double total = ls_as_float(ls_item(ls_field(params, "b"), 0));
    for (size_t i = 0; i < ls_tensor_count(x); i++)
        total += ls_tensor_get(ls_field(params, "w"), i) * ls_tensor_get(x, i);
    return ls_dict(ls_string("y"), ls_vector_f32((float)total), ls_string("steps"), ls_int(1));
}

static ls_value *scaled(const ls_value *tensor, double factor) {
    ls_value *product = ls_tensor(LS_F32, 1, ls_tensor_shape(tensor), NULL);
    for (size_t i = 0; i < ls_tensor_count(tensor); i++)
        ls_tensor_set(product, i, factor * ls_tensor_get(tensor, i));
    return product;
}

typedef enum bias_gradient { RIGHT, DOUBLED, ZERO, NONE } bias_gradient;

static ls_value *affine_backward(ls_frame *frame, const ls_value *result, const ls_value *gradient,
                                 void *user) {
    (void)result;
    const bias_gradient bias = *(const bias_gradient *)user;
    const double dy = ls_as_float(ls_field(gradient, "y"));
    ls_value *db = bias == NONE ? ls_null()
                                : ls_float(bias == ZERO      ? 0
                                           : bias == DOUBLED ? 2 * dy
                                                             : dy);
    ls_value *dw = scaled(ls_frame_kwarg(frame, "x"), dy);
    ls_value *dx = scaled(ls_field(ls_frame_arg(frame, 0), "w"), dy);
    return ls_call_with_kwargs(ls_call(ls_dict(ls_string("w"), dw, ls_string("b"), ls_list(db))),
                               ls_dict(ls_string("x"), dx));
}

static ls_path *affine_path(bias_gradient *bias) {
    ls_callback_options options = ls_callback_defaults();
    options.backward = bias ? affine_backward : NULL;
    options.user = bias;
    ls_path *path;
    assert_ok(ls_path_callback(&path, "affine", affine, &options, &error));
    return path;
}

static ls_value *ramp(int64_t length) {
    ls_value *tensor = ls_tensor(LS_F32, LS_SHAPE(length), NULL);
    for (size_t i = 0; i < (size_t)length; i++) ls_tensor_set(tensor, i, (double)(i % 7) / 4 - 0.7);
    return tensor;
}

static ls_result *check_affine(bias_gradient *reference, bias_gradient candidate, int64_t length,
                               const char *const *chosen) {
    LS_AUTO(ls_path) *slow = affine_path(reference);
    LS_AUTO(ls_path) *fast = affine_path(&candidate);
    LS_AUTO(ls_value) *call = ls_call_with_kwargs(
        ls_call(ls_dict(ls_string("w"), ramp(length), ls_string("b"), ls_list(ls_float(0.5)))),
        ls_dict(ls_string("x"), ramp(length)));
    ls_check_options options = ls_check_defaults();
    options.aspects |= LS_CHECK_GRADIENTS;
    options.gradients_of = chosen;
    ls_result *result;
    assert_ok(ls_check_call(&result, slow, fast, call, &options, &error));
    return result;
}

#define BIAS "grad_args[0][\"b\"][0]"

Test(gradients, differences_reach_inputs_anywhere_in_the_arguments) {
    assert_verdict(check_affine(NULL, RIGHT, 5, NULL), LS_PASS, "could have seen");
    assert_finds(check_affine(NULL, DOUBLED, 5, NULL), LS_MISMATCH_GRADIENT, BIAS);
}

Test(gradients, no_gradient_differs_from_zeros_between_two_backward_passes) {
    assert_passes(check_affine(&(bias_gradient){NONE}, NONE, 5, NULL));
    assert_finds(check_affine(&(bias_gradient){NONE}, ZERO, 5, NULL), LS_MISMATCH_GRADIENT, BIAS);
}

Test(gradients, only_chosen_inputs_count) {
    assert_passes(check_affine(NULL, DOUBLED, 5, WORDS("w")));
    assert_passes(check_affine(&(bias_gradient){RIGHT}, DOUBLED, 5, WORDS("x")));
    assert_verdict(check_affine(NULL, NONE, 5, NULL), LS_PASS, "(not of args[0][\"b\"][0])");
    assert_finds(check_affine(NULL, NONE, 5, WORDS("b")), LS_MISMATCH_GRADIENT, BIAS);
}

Test(gradients, calls_do_not_grow_with_the_input) {
    assert_passes(check_affine(NULL, RIGHT, 2000, NULL));
    cr_assert_lt(forward_calls, 50);
}
