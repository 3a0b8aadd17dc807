#include "judge/gradient/point.h"

#include "noise/probe.h"
#include "pair/slots.h"
#include "value/tensor.h"
#include <math.h>
#include <xxhash.h>

enum { NORM_POINTS = 4, JITTER_POINTS = 16, NEIGHBOURS = 24 };

/* Points each of `arrays` at its own part of one allocation, which the first one owns. */
static ls_status allocate(double **const *arrays, size_t array_count, size_t length,
                          ls_error *error) {
    double *block = calloc(length + 1, array_count * sizeof *block);
    if (!block) return ls_fail_memory(error);
    for (size_t i = 0; i < array_count; i++) *arrays[i] = block + i * length;
    return LS_OK;
}

/* Few bits, so that it is exact in every dtype. */
static double draw_signed_size(ls_draw *draw) {
    enum { EIGHTHS = 8, SIZES = 5 };
    const uint64_t bits = ls_draw_bits(draw);
    const double size = (double)(EIGHTHS - (bits >> 1) % SIZES) / EIGHTHS;
    return bits & 1 ? size : -size;
}

/* A backward pass need not take every output's gradient: the rest, such as a saved mean, get 0. One
 * that takes none at all is that of a loss, whose gradient is 1. */
static void apply_conventions(ls_point *point) {
    const bool *taken = point->pair->sessions[LS_CANDIDATE]->takes_gradient;
    const ls_floats *outputs = &point->outputs;
    bool takes_any = !taken;
    for (size_t i = 0; taken && i < outputs->leaf_count; i++)
        takes_any |= taken[outputs->leaves[i].slot];
    for (size_t i = 0; taken && i < outputs->leaf_count; i++) {
        const ls_float_leaf *leaf = &outputs->leaves[i];
        for (size_t k = leaf->first; !taken[leaf->slot] && k < leaf->first + leaf->count; k++)
            point->weights[k] = takes_any ? 0 : 1;
    }
}

static void draw_weights(ls_point *point) {
    const ls_pair *pair = point->pair;
    /* From the case itself, so that a replay draws the same. NaN has too many bit patterns. */
    uint64_t hash = point->outputs.count;
    for (size_t k = 0; k < point->outputs.count; k++)
        if (!isnan(point->y[k])) hash = XXH3_64bits_withSeed(&point->y[k], sizeof(double), hash);
    ls_draw_restart(point->draw, pair->criteria.options.seed, hash);
    /* Other scales show a backward pass that is not linear in its gradients, as by clipping. */
    static const double scales[] = {1, 1, 2, 16};
    const double scale = scales[ls_draw_bits(point->draw) % LS_LENGTH_OF(scales)];
    for (size_t i = 0; i < point->outputs.leaf_count; i++) {
        const ls_float_leaf *leaf = &point->outputs.leaves[i];
        for (size_t k = leaf->first; k < leaf->first + leaf->count; k++)
            point->weights[k] = pair->criteria.options.loss == LS_LOSS_MEAN
                                    ? 1 / (double)leaf->count
                                    : scale * draw_signed_size(point->draw);
    }
    apply_conventions(point);
    const bool differenced = !ls_side_has(pair, LS_REFERENCE, LS_CAN_BACKWARD);
    point->outputs_finite = true;
    for (size_t k = 0; k < point->outputs.count; k++) {
        point->outputs_finite &= isfinite(point->y[k]);
        if (differenced && !isfinite(point->y[k])) point->weights[k] = 0;
        point->typical_weight = fmax(point->typical_weight, fabs(point->weights[k]));
    }
}

ls_status ls_point_open(ls_point *point, const ls_pair *pair, ls_attempt *forward,
                        ls_error *error) {
    /* A recording cannot be asked about other inputs, but has just vouched for the candidate. */
    const bool recorded = !ls_side_takes_any_call(pair, LS_REFERENCE);
    *point =
        (ls_point){.pair = pair, .side = recorded ? LS_CANDIDATE : LS_REFERENCE, .error = error};
    if (!(point->draw = ls_draw_new())) return ls_fail_memory(error);
    LS_TRY(ls_attempt_request(&point->request, forward, pair, LS_PLAIN, error));
    const ls_outcome *reference = forward->outcomes[LS_REFERENCE][LS_PLAIN];
    point->forward = forward->outcomes[point->side][LS_PLAIN];
    LS_AUTO(ls_value) *slots = ls_output_slots(pair, reference);
    LS_AUTO_WORDS names = {0};
    ls_output_names(&names, pair);
    LS_TRY(ls_floats_find(&point->outputs, slots, &names, (ls_float_filter){0}, error));
    double **arrays[3 + LS_STENCIL] = {&point->y, &point->weights, &point->rounding};
    for (size_t i = 0; i < LS_STENCIL; i++) arrays[3 + i] = &point->samples[i];
    LS_TRY(allocate(arrays, LS_LENGTH_OF(arrays), point->outputs.count, error));
    bool found;
    LS_TRY(ls_point_read_outputs(point->y, &found, point, reference));
    draw_weights(point);
    if (recorded)
        LS_TRY(ls_point_read_outputs(point->y, &found, point,
                                     forward->outcomes[LS_CANDIDATE][LS_PLAIN]));
    LS_AUTO(ls_value) *weights = NULL;
    LS_TRY(ls_floats_write(&weights, point->weights, &point->outputs, point->outputs.form, error));
    point->output_gradients = ls_output_gradients_from_slots(weights);
    return point->output_gradients ? LS_OK : ls_fail_memory(error);
}

/* The call's inputs, without the `out` buffers that it only lends. */
static ls_value *true_inputs(const ls_point *point) {
    LS_AUTO(ls_value) *slots = ls_input_slots(point->request.call, point->request.call);
    for (size_t i = 0; ls_pair_parameter(point->pair, i); i++)
        if (ls_pair_parameter(point->pair, i)->direction == LS_OUT &&
            ls_replace(slots, i, ls_null()) != LS_OK)
            return NULL;
    return LS_TAKE(slots);
}

ls_status ls_point_all_inputs(ls_floats *out, const ls_point *point) {
    LS_AUTO(ls_value) *inputs = true_inputs(point);
    LS_AUTO_WORDS names = {0};
    ls_input_names(&names, point->pair, point->request.call);
    return ls_floats_find(out, inputs, &names, (ls_float_filter){0}, point->error);
}

ls_status ls_point_choose_inputs(ls_point *point, const ls_outcome *backward) {
    const ls_value *call = point->request.call;
    ls_error *error = point->error;
    point->slots = ls_input_slots(call, call);
    LS_AUTO(ls_value) *inputs = true_inputs(point);
    LS_AUTO(ls_value) *gradients = ls_input_slots(call, backward->gradients);
    if (!point->slots || !gradients) return ls_fail_memory(error);
    LS_AUTO_WORDS names = {0};
    ls_input_names(&names, point->pair, call);
    const ls_float_filter filter = {point->pair->criteria.options.gradients_of, gradients,
                                    point->pair->criteria.rules};
    LS_TRY(ls_floats_find(&point->inputs, inputs, &names, filter, error));
    double **const arrays[] = {&point->x, &point->moved, &point->gradients[LS_REFERENCE],
                               &point->gradients[LS_CANDIDATE], &point->direction};
    LS_TRY(allocate(arrays, LS_LENGTH_OF(arrays), point->inputs.count, error));
    const ls_float_leaf *misfit;
    LS_TRY(ls_floats_read(point->x, &misfit, &point->inputs, inputs, error));
    ls_draw_restart(point->draw, point->pair->criteria.options.seed, point->inputs.count);
    point->inputs_finite = true;
    for (size_t j = 0; j < point->inputs.count; j++) {
        point->direction[j] = draw_signed_size(point->draw);
        point->inputs_finite &= isfinite(point->x[j]);
        point->largest_input = fmax(point->largest_input, fabs(point->x[j]));
    }
    return LS_OK;
}

double ls_point_large_input(const ls_point *point, size_t position) {
    return 1 / sqrt(ls_dtype_epsilon(ls_floats_leaf_at(&point->inputs, position)->dtype));
}

ls_status ls_point_read_gradients(double *gradients, const ls_float_leaf **misfit,
                                  const ls_point *point, const ls_outcome *backward) {
    LS_AUTO(ls_value) *slots = ls_input_slots(point->request.call, backward->gradients);
    return ls_floats_read(gradients, misfit, &point->inputs, slots, point->error);
}

ls_status ls_point_moved_call(ls_value **out, ls_point *point) {
    LS_AUTO(ls_value) *slots = NULL;
    LS_TRY(ls_floats_write(&slots, point->moved, &point->inputs, point->slots, point->error));
    *out = ls_call_from_slots(point->request.call, slots);
    return *out ? LS_OK : ls_fail_memory(point->error);
}

ls_status ls_point_read_outputs(double *outputs, bool *found, const ls_point *point,
                                const ls_outcome *outcome) {
    *found = outcome && outcome->ending == LS_RETURNED;
    if (!*found) return LS_OK;
    LS_AUTO(ls_value) *slots = ls_output_slots(point->pair, outcome);
    const ls_float_leaf *misfit;
    LS_TRY(ls_floats_read(outputs, &misfit, &point->outputs, slots, point->error));
    *found = !misfit;
    return LS_OK;
}

static ls_value *read_output_slots(const ls_outcome *outcome, const void *point) {
    return ls_output_slots(((const ls_point *)point)->pair, outcome);
}

static ls_value *read_gradient_slots(const ls_outcome *outcome, const void *point) {
    return ls_input_slots(((const ls_point *)point)->request.call, outcome->gradients);
}

/* Round inputs may add up exactly, and still round once a step is added to them. So this measures
 * at a neighbour too. */
static ls_status measure(ls_gauge *gauge, ls_inputs *inputs, ls_subject subject, ls_error *error) {
    LS_TRY(ls_inputs_survey(inputs, subject.pair, &subject.request, error));
    subject.inputs = inputs;
    LS_TRY(ls_gauge_open(gauge, &subject, error));
    LS_TRY(ls_gauge_probe(gauge, LS_PROBE_MODES, 1));
    /* At one point directed modes often cancel. Among many outputs, that evens out. */
    return ls_gauge_probe(gauge, LS_PROBE_NEIGHBOURS, 1 + NEIGHBOURS / (gauge->leaves.reals + 1));
}

ls_status ls_point_measure_rounding(ls_point *point) {
    const ls_subject subject = {.pair = point->pair,
                                .side = point->side,
                                .request = point->request,
                                .outcome = point->forward,
                                .reader = {read_output_slots, point},
                                .guide = point->outputs.form};
    LS_AUTO_INPUTS inputs = {0};
    LS_AUTO_GAUGE gauge = {0};
    LS_TRY(measure(&gauge, &inputs, subject, point->error));
    const double *moved = gauge.measures[LS_ROUNDING];
    for (size_t k = 0; moved && k < point->outputs.count; k++) point->rounding[k] = moved[k];
    return LS_OK;
}

/* How many epsilons of its largest output the forward pass was seen to lose; at least 1. */
static double forward_loss(const ls_point *point) {
    double loss = 1;
    for (size_t i = 0; i < point->outputs.leaf_count; i++) {
        const ls_float_leaf *leaf = &point->outputs.leaves[i];
        double largest = 0, rounding = 0;
        for (size_t k = leaf->first; k < leaf->first + leaf->count; k++) {
            largest = fmax(largest, fabs(point->y[k]));
            rounding = fmax(rounding, point->rounding[k]);
        }
        if (largest > 0) loss = fmax(loss, rounding / (ls_dtype_epsilon(leaf->dtype) * largest));
    }
    return loss;
}

ls_status ls_point_own_allowance(double *out, const ls_point *point, const ls_outcome *backward,
                                 size_t position, double slope) {
    ls_subject subject = {.pair = point->pair,
                          .side = LS_CANDIDATE,
                          .request = point->request,
                          .outcome = backward,
                          .reader = {read_gradient_slots, point},
                          .guide = point->inputs.form};
    subject.request.output_gradients = point->output_gradients;
    LS_AUTO_INPUTS inputs = {0};
    LS_AUTO_GAUGE gauge = {0};
    LS_TRY(measure(&gauge, &inputs, subject, point->error));
    LS_TRY(ls_gauge_probe(&gauge, LS_PROBE_NORM, NORM_POINTS));
    const ls_float_leaf *input = ls_floats_leaf_at(&point->inputs, position);
    const size_t leaf = (size_t)(input - point->inputs.leaves), at = position - input->first;
    /* A large movement counts only once the gradient is seen to be rough. */
    if (ls_gauge_doubts(&gauge, leaf, at))
        LS_TRY(ls_gauge_probe(&gauge, LS_PROBE_JITTER, JITTER_POINTS));
    /* With no reference to measure, the backward pass shows its own conditioning. */
    ls_movement conditioning = {0};
    conditioning.by[LS_NORM_SENSITIVITY] =
        ls_gauge_movement(&gauge, leaf, at).by[LS_NORM_SENSITIVITY];
    ls_scale scale = gauge.scales[leaf];
    scale.largest = fmax(scale.largest, point->typical_weight);
    /* It starts from the forward pass's intermediate values, and so from what those have lost. */
    const ls_bound room_alone = {.room = ls_bound_of(&scale, slope, &conditioning, 0).room *
                                         forward_loss(point)};
    *out = ls_allowance(&scale, slope, room_alone, ls_gauge_own_error(&gauge, leaf, at));
    return LS_OK;
}

void ls_point_clear(ls_point *point) {
    ls_draw_free(point->draw);
    ls_floats_clear(&point->outputs);
    ls_floats_clear(&point->inputs);
    ls_value_free(point->output_gradients);
    ls_value_free(point->slots);
    free(point->y);
    free(point->x);
    *point = (ls_point){0};
}
