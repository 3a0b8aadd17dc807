/* Placing a mismatch among the sub-paths of composite callbacks. */
#include "check/paths.h"
#include <lockstep/trace.h>
#include <math.h>

enum { LAYERS = 12, KINDS = 2, WIDTH = 4 };

typedef enum fault { SCALES, RAISES, LEAVES_A_RESULT_OUT } fault;

typedef struct network {
    ls_path *layers[KINDS];
    bool is_candidate;
    int faulty_call, calls; /* The first counts from 1; the second restarts with each run. */
    fault fault;
} network;

/* Consumes y. */
static ls_value *finish_layer(ls_frame *frame, network *net, ls_value *y) {
    if (++net->calls != net->faulty_call) return y;
    if (net->fault == SCALES) {
        ls_tensor_set(y, 0, ls_tensor_get(y, 0) * 1.001);
        return y;
    }
    ls_value_free(y);
    return net->fault == RAISES ? ls_frame_raise(frame, "Error", "bad layer") : ls_null();
}

/* The two sides add in opposite orders, and so round differently. */
static ls_value *mix(ls_frame *frame, void *user) {
    network *net = user;
    const ls_value *x = ls_frame_arg(frame, 0);
    ls_value *y = ls_tensor(LS_F32, LS_SHAPE(WIDTH), NULL);
    for (size_t row = 0; row < WIDTH; row++) {
        float sum = 0;
        for (size_t i = 0; i < WIDTH; i++) {
            const size_t k = net->is_candidate ? WIDTH - 1 - i : i;
            sum += (float)ls_tensor_get(x, k) * (k == row ? 0.9f : -0.1f * (float)(k + 1));
        }
        ls_tensor_set(y, row, sum);
    }
    return finish_layer(frame, net, y);
}

static ls_value *bend(ls_frame *frame, void *user) {
    const ls_value *x = ls_frame_arg(frame, 0);
    ls_value *y = ls_tensor(LS_F32, LS_SHAPE(WIDTH), NULL);
    for (size_t i = 0; i < WIDTH; i++) ls_tensor_set(y, i, asinhf((float)ls_tensor_get(x, i)));
    return finish_layer(frame, user, y);
}

static ls_value *forward(ls_frame *frame, void *user) {
    network *net = user;
    net->calls = 0;
    ls_value *x = ls_value_ref(ls_frame_arg(frame, 0));
    for (int i = 0; i < LAYERS; i++) x = ls_frame_invoke(frame, net->layers[i % KINDS], ls_call(x));
    return x;
}

static ls_path *part_of(network *net, const char *name, ls_callback callback) {
    ls_callback_options options = ls_callback_defaults();
    options.user = net;
    ls_path *path;
    assert_ok(ls_path_callback(&path, name, callback, &options, &error));
    return path;
}

static ls_result *check_with(int faulty_call, fault kind, unsigned aspects) {
    network nets[] = {{.is_candidate = false},
                      {.is_candidate = true, .faulty_call = faulty_call, .fault = kind}};
    ls_path *paths[LS_LENGTH_OF(nets)];
    for (size_t i = 0; i < LS_LENGTH_OF(nets); i++) {
        nets[i].layers[0] = part_of(&nets[i], "mix", mix);
        nets[i].layers[1] = part_of(&nets[i], "bend", bend);
        paths[i] = part_of(&nets[i], "network", forward);
    }
    LS_AUTO(ls_value) *call = ls_call(ls_vector_f32(1.3f, -0.7f, 2.9f, 0.1f));
    ls_check_options options = ls_check_defaults();
    options.aspects |= aspects;
    ls_result *result;
    assert_ok(ls_check_call(&result, paths[0], paths[1], call, &options, &error));
    for (size_t i = 0; i < LS_LENGTH_OF(nets); i++) {
        ls_path_free(paths[i]);
        for (size_t k = 0; k < KINDS; k++) ls_path_free(nets[i].layers[k]);
    }
    return result;
}

static void assert_blames(int faulty_call, fault kind) {
    LS_AUTO(ls_result) *result = check_with(faulty_call, kind, LS_CHECK_TRACE);
    LS_AUTO(char) *node =
        ls_format("%s#%d", faulty_call % KINDS ? "mix" : "bend", (faulty_call + 1) / KINDS);
    const char *culprit = ls_as_string(ls_field(ls_result_detail(result, "trace"), "culprit"));
    cr_assert_str_eq(or_null(culprit), node, "%s", or_null(ls_result_note(result, "trace")));
    cr_assert_eq(result->graph.nodes[faulty_call - 1].state, LS_NODE_CULPRIT);
}

Test(blame, a_fault_in_any_call_is_named_as_that_node) {
    for (int call = 1; call <= LAYERS; call++) assert_blames(call, SCALES);
}

Test(blame, a_step_that_raises_or_gives_no_result_is_named) {
    assert_blames(LAYERS / 2, RAISES);
    assert_blames(LAYERS / 2, LEAVES_A_RESULT_OUT);
}

Test(blame, a_sound_candidate_gets_a_graph_in_which_every_step_agrees) {
    LS_AUTO(ls_result) *result = check_with(0, SCALES, LS_CHECK_TRACE);
    cr_assert_eq(result->verdict, LS_PASS);
    cr_assert_eq(result->graph.node_count, LAYERS);
    cr_assert_eq(result->graph.edge_count, LAYERS - 1);
    double largest_error = 0;
    for (size_t i = 0; i < LAYERS; i++) {
        cr_assert_eq(result->graph.nodes[i].state, LS_NODE_AGREES);
        largest_error = fmax(largest_error, result->graph.nodes[i].max_abs);
    }
    cr_assert_gt(largest_error, 0);
}

Test(blame, nothing_is_traced_unasked) {
    LS_AUTO(ls_result) *result = check_with(1, SCALES, 0);
    cr_assert_eq(result->verdict, LS_MISMATCH);
    cr_assert_eq(result->graph.node_count, 0);
    cr_assert_null(ls_result_note(result, "trace"));
}
