/* Backward functions in C. */
#include "compiled_rig.h"

static void set_up(void) {
    set_up_rig();
    rig.options.backward = "b";
}

TestSuite(compiled_backward, .init = set_up, .fini = tear_down_rig);

static const ls_value *gradient(size_t position) {
    return ls_item(ls_call_args(rig.outcome->gradients), position);
}

#define SCALE "void f(float *y, const float *x, float a, long n) { while (n--) y[n] = a * x[n]; }\n"

static ls_value *scale_call(void) {
    assert_ok(ls_signature_arg(rig.path->signature, "out y[n]", &error));
    if (!rig.gradients)
        rig.gradients =
            ls_tuple(ls_null(), ls_tuple(ls_vector_f32(1, 10), ls_null(), ls_null(), ls_null()));
    return ls_call(ls_vector_f32(0, 0), ls_vector_f32(2, 3), ls_float(4), ls_int(2));
}

Test(compiled_backward, binds_values_outputs_and_gradients_by_name) {
    load(SCALE "void b(int n, float *grad_x, float *da, const float *dy, const float *y, float a) {"
               "  while (n--) { grad_x[n] += a * dy[n]; *da += dy[n] * y[n] / a; } }");
    for (int repeat = 0; repeat < 2; repeat++) {
        result_of(scale_call());
        cr_assert_eq(ls_tensor_get(gradient(1), 1), 40);
        cr_assert_eq(ls_as_float(gradient(2)), 32);
    }
    cr_assert_eq(ls_value_kind(gradient(0)), LS_NULL);
    cr_assert_eq(ls_value_kind(gradient(3)), LS_NULL);
}

Test(compiled_backward, an_in_place_argument_comes_as_the_result_and_its_gradient_goes_both_ways) {
    load("void f(float *x) { *x = 1 / *x; }\nvoid b(float *dx, const float *x) { *dx *= -*x * *x; "
         "}");
    rig.gradients = ls_tuple(ls_null(), ls_tuple(ls_vector_f32(10)));
    result_of(ls_call(ls_vector_f32(0.5F)));
    cr_assert_eq(ls_as_float(arg_after(0)), 2);
    cr_assert_eq(ls_as_float(gradient(0)), -40);
}

Test(compiled_backward, a_returned_float_is_the_gradient_of_the_one_scalar) {
    load("double f(int k, double x) { return k * x; }\n"
         "double b(double dret, double ret, double x) { return dret * ret / x; }");
    rig.gradients = ls_tuple(ls_float(0.5), ls_tuple(ls_null(), ls_null()));
    result_of(ls_call(ls_int(6), ls_float(2)));
    cr_assert_eq(ls_as_float(gradient(1)), 3);
}

Test(compiled_backward, a_fault_says_that_it_was_in_the_backward_pass) {
    load(SCALE "void b(float *dx, long n) { dx[n] = 0; }");
    assert_ends(scale_call(), LS_LEFT_BUFFER, "dx[2], past its 2 elements, in the backward pass");
}

Test(compiled_backward, a_changed_const_input_shows_afterwards) {
    load(SCALE "void b(float *dx, const float *x) { *(float *)x = 99; }");
    result_of(scale_call());
    cr_assert_eq(ls_tensor_get(arg_after(1), 0), 99);
}

Test(compiled_backward, refuses_parameters_that_bind_to_nothing_or_have_another_type) {
    assert_fails(try_source(SCALE "void b(float *gx) {}", &error), LS_E_SIGNATURE,
                 "y, dy, grad_y, x, dx, grad_x, a, da, grad_a, n");
    assert_fails(try_source(SCALE "void b(double *dx) {}", &error), LS_E_SIGNATURE, "dx of b");
}
