/* Checks a backward pass against central differences of the forward pass. A call is
 * ({"weights": w, "norm": {"gain": g, "bias": b}}, x, labels), and its gradients have that form. */
#include "network.h"

#include <lockstep/criterion.h>
#include <math.h>

enum { PARAMETERS, X, LABELS };

static ls_value *network_call(ls_value *weights, ls_value *gain, ls_value *bias, ls_value *x,
                              ls_value *labels) {
    ls_value *norm = ls_dict(ls_string("gain"), gain, ls_string("bias"), bias);
    return ls_call(ls_dict(ls_string("weights"), weights, ls_string("norm"), norm), x, labels);
}

static ls_value *zeroes(int64_t rows, ls_value *labels) {
    return network_call(ls_tensor(LS_F32, LS_SHAPE(FEATURES, CLASSES), NULL),
                        ls_tensor(LS_F32, LS_SHAPE(CLASSES), NULL),
                        ls_tensor(LS_F32, LS_SHAPE(CLASSES), NULL),
                        ls_tensor(LS_F32, LS_SHAPE(rows, FEATURES), NULL), labels);
}

static float *floats(const ls_value *tensor, size_t count) {
    return ls_tensor_count(tensor) == count ? ls_tensor_data(tensor) : NULL;
}

/* False if the shapes do not fit, as happens while a failure is shrunk. */
static bool unpack(tensors *out, const ls_value *call, size_t rows) {
    const ls_value *parameters = ls_item(ls_call_args(call), PARAMETERS);
    const ls_value *norm = ls_field(parameters, "norm");
    *out = (tensors){.weights = floats(ls_field(parameters, "weights"), (size_t)FEATURES * CLASSES),
                     .gain = floats(ls_field(norm, "gain"), CLASSES),
                     .bias = floats(ls_field(norm, "bias"), CLASSES),
                     .x = floats(ls_item(ls_call_args(call), X), rows * FEATURES)};
    return rows > 0 && out->weights && out->gain && out->bias && out->x;
}

static ls_value *forward(ls_frame *frame, void *user) {
    (void)user;
    const ls_value *labels = ls_frame_arg(frame, LABELS);
    const size_t rows = ls_tensor_count(labels);
    tensors in;
    if (!unpack(&in, ls_frame_call(frame), rows))
        return ls_frame_raise(frame, "ShapeError", "the shapes do not fit");
    /* A tensor, and not ls_float(), tells lockstep that the loss has the precision of f32. */
    return ls_vector_f32(network_loss(in, ls_tensor_data(labels), rows));
}

static ls_value *backward(ls_frame *frame, const ls_value *loss, const ls_value *d_loss,
                          void *planted) {
    (void)loss;
    const ls_value *labels = ls_frame_arg(frame, LABELS);
    const size_t rows = ls_tensor_count(labels);
    ls_value *gradients = zeroes((int64_t)rows, ls_null()); /* Labels have no gradient. */
    tensors in, out;
    if (unpack(&in, ls_frame_call(frame), rows) && unpack(&out, gradients, rows))
        network_backward(out, (float)ls_as_float(d_loss), in, ls_tensor_data(labels), rows,
                         *(const fault *)planted);
    return gradients;
}

static ls_value *draw_call(ls_draw *draw, void *user) {
    (void)user;
    const int64_t rows = ls_draw_int(draw, 1, 8);
    ls_value *weights = ls_draw_tensor(draw, LS_F32, LS_SHAPE(FEATURES, CLASSES), -1, 1);
    ls_value *gain = ls_draw_tensor(draw, LS_F32, LS_SHAPE(CLASSES), 0.5, 2);
    ls_value *bias = ls_draw_tensor(draw, LS_F32, LS_SHAPE(CLASSES), -1, 1);
    ls_value *x = ls_draw_tensor(draw, LS_F32, LS_SHAPE(rows, FEATURES), -3, 3);
    ls_value *labels = ls_draw_tensor(draw, LS_I32, LS_SHAPE(rows), 0, CLASSES - 1);
    return network_call(weights, gain, bias, x, labels);
}

static fault planted;
static ls_path *reference, *candidate;
static ls_source *generator;
static const ls_source *sources[2];
static ls_check_options search;

static void set_up(void) {
    /* The reference has no backward pass, so lockstep takes differences of it. */
    ls_callback_options options = ls_callback_defaults();
    cr_assert_eq(ls_path_callback(&reference, "forward", forward, &options, NULL), LS_OK);
    options.backward = backward;
    options.user = &planted;
    cr_assert_eq(ls_path_callback(&candidate, "backward", forward, &options, NULL), LS_OK);

    cr_assert_eq(ls_source_generator(&generator, draw_call, LS_ENDLESS, NULL, NULL), LS_OK);
    sources[0] = generator;
    search = ls_check_defaults();
    search.aspects |= LS_CHECK_GRADIENTS;
    search.sources = sources;
}

static void tear_down(void) {
    ls_source_free(generator);
    ls_path_free(candidate);
    ls_path_free(reference);
}

TestSuite(network, .init = set_up, .fini = tear_down);

Test(network, gradients_match_at_one_point) {
    float weights[FEATURES * CLASSES];
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++) weights[i] = sinf((float)i);
    const float x[2][FEATURES] = {{1, -2, 0.5f, 3, 0, -1}, {0.25f, 1, 2, -1, -3, 2}};
    ls_assert_gradients_match(reference, candidate,
                              network_call(ls_tensor(LS_F32, LS_SHAPE(FEATURES, CLASSES), weights),
                                           ls_vector_f32(1, 0.5f, 2, 1),
                                           ls_vector_f32(0, 0.25f, -0.5f, 0),
                                           ls_tensor(LS_F32, LS_SHAPE(2, FEATURES), x),
                                           ls_vector(LS_I32, int32_t, 3, 1)));
}

Test(network, gradients_match_throughout_a_search) {
    ls_assert_paths_match(reference, candidate, &search);
}

static void assert_caught(fault kind, const char *place) {
    planted = kind;
    ls_result *result;
    ls_error error;
    cr_assert_eq(ls_check_search(&result, reference, candidate, &search, &error), LS_OK, "%s",
                 error.message);
    cr_assert_eq(ls_result_verdict(result), LS_MISMATCH, "%s", ls_result_summary(result));
    const ls_mismatch *first = ls_diff_at(ls_result_diff(result), 0);
    cr_expect_eq(first->kind, LS_MISMATCH_GRADIENT);
    cr_expect_str_eq(first->at, place);
    ls_result_free(result);
}

Test(network, a_forgotten_term_of_the_layer_norm_is_caught) {
    /* The gradient of x is wrong as well. */
    search.gradients_of = (const char *const[]){"weights", NULL};
    assert_caught(VARIANCE_TAKEN_AS_CONSTANT, "grad_args[0][\"weights\"]");
}

Test(network, a_bias_gradient_that_is_not_summed_over_rows_is_caught) {
    assert_caught(BIAS_FROM_LAST_ROW_ONLY, "grad_args[0][\"norm\"][\"bias\"]");
}
