#include "judge/gradient/gradient.h"

#include "compare/study.h"
#include "judge/gradient/point.h"
#include "judge/gradient/verify.h"
#include "judge/pass.h"

#include "value/tensor.h"
#include <math.h>

enum { GRADIENT_WIDTH = 120 };

/* Sets `*index` to a new array, which the caller frees. */
static bool element_index(int64_t **index, size_t *rank, ls_text *text, const ls_float_leaf *leaf,
                          size_t position) {
    const bool is_tensor = ls_value_kind(leaf->value) == LS_TENSOR;
    const size_t parts = is_tensor ? leaf->count / ls_tensor_count(leaf->value) : 1;
    *rank = is_tensor ? ls_tensor_rank(leaf->value) : 0;
    if (!(*index = calloc(*rank + 1, sizeof **index))) return false;
    if (is_tensor) ls_tensor_unravel(*index, leaf->value, (position - leaf->first) / parts);
    if (*rank) ls_text_add_index(text, *rank, *index);
    if (parts > 1) ls_text_add(text, (position - leaf->first) % parts ? ".imag" : ".real");
    return true;
}

static ls_status report_wrong(ls_finding *finding, const ls_point *point,
                              const ls_verification *wrong) {
    const ls_float_leaf *leaf = ls_floats_leaf_at(&point->inputs, wrong->position);
    const double gradient = point->gradients[LS_CANDIDATE][wrong->position];
    const double error = isfinite(gradient) ? fabs(gradient - wrong->slope.value) : INFINITY;
    const double relative = error / fabs(wrong->slope.value);
    const ls_distance distance = {.compared = 1,
                                  .differing = 1,
                                  .max_abs = error,
                                  .max_rel = relative,
                                  .least_rtol = relative,
                                  .least_atol = error};
    LS_AUTO(char) *at = ls_format(LS_GRADIENT_PREFIX "%s", leaf->name);
    LS_AUTO(char) *expected = ls_format("%.6g", wrong->slope.value);
    LS_AUTO(char) *actual = ls_format("%.6g", isnan(gradient) ? NAN : gradient);
    LS_AUTO_TEXT message = {0};
    ls_text_printf(&message, "for %s", leaf->name);
    int64_t *index = NULL;
    ls_mismatch mismatch = {LS_MISMATCH_GRADIENT, at, .distance = &distance,
                            .reference = wrong->slope.known ? expected : NULL,
                            .candidate = wrong->slope.known ? actual : NULL};
    const bool whole = at && expected && actual &&
                       element_index(&index, &mismatch.rank, &message, leaf, wrong->position);
    ls_text_printf(&message, " the backward pass gives %s, ", actual ? actual : "");
    if (wrong->slope.known)
        ls_text_printf(&message, "central differences %.6g +- %.1g", wrong->slope.value,
                       wrong->slope.tolerance);
    else
        ls_text_add(&message, "though every input and output is finite");
    mismatch.message = message.data;
    mismatch.first = mismatch.worst = index;
    const ls_status status =
        whole && !message.failed
            ? ls_diff_add_mismatch(finding->diff, &mismatch, NULL, point->error)
            : ls_fail_memory(point->error);
    free(index);
    return status;
}

static ls_status report_misfit(ls_finding *finding, const ls_float_leaf *leaf, ls_error *error) {
    LS_AUTO(char) *at = ls_format(LS_GRADIENT_PREFIX "%s", leaf->name);
    if (!at) return ls_fail_memory(error);
    return ls_diff_add(finding->diff, error, LS_MISMATCH_GRADIENT, at,
                       "the gradient is not a float of the shape of %s", leaf->name);
}

static ls_status judge_by_differences(ls_finding *finding, ls_point *point,
                                      const ls_outcome *backward) {
    LS_TRY(ls_point_choose_inputs(point, backward));
    const ls_float_leaf *misfit;
    LS_TRY(ls_point_read_gradients(point->gradients[LS_CANDIDATE], &misfit, point, backward));
    finding->evidence = LS_NOTHING_SEEN;
    if (!misfit && point->inputs.count == 0) return LS_OK;
    ls_verification verified = {.outcome = LS_GRADIENT_WRONG};
    if (!misfit) LS_TRY(ls_verify_gradients(&verified, point, backward));
    if (verified.outcome == LS_GRADIENT_WRONG) {
        ls_finding_reset(finding);
        finding->verdict = LS_MISMATCH;
        return misfit ? report_misfit(finding, misfit, point->error)
                      : report_wrong(finding, point, &verified);
    }
    finding->evidence = verified.outcome == LS_GRADIENT_HOLDS ? LS_PROOF : LS_INCONCLUSIVE;
    if (finding->evidence == LS_PROOF && isfinite(verified.resolution))
        finding->resolution = (ls_resolution){verified.resolution, verified.elements};
    return LS_OK;
}

static size_t widest_disagreement(const ls_point *point) {
    size_t widest = SIZE_MAX;
    double widest_gap = 0;
    for (size_t j = 0; j < point->inputs.count; j++) {
        const double expected = point->gradients[LS_REFERENCE][j];
        const double actual = point->gradients[LS_CANDIDATE][j];
        if (expected == actual || (isnan(expected) && isnan(actual))) continue;
        const double gap = isnan(expected - actual) ? INFINITY : fabs(expected - actual);
        if ((isfinite(gap) && gap <= LS_DEFAULT_RTOL * fabs(expected)) || gap <= widest_gap)
            continue;
        widest = j;
        widest_gap = gap;
    }
    return widest;
}

/* Asks the differences which of two backward passes is wrong. */
static ls_status arbitrate(ls_finding *finding, ls_point *point, const ls_attempt *backward) {
    const ls_outcome *reference = backward->outcomes[LS_REFERENCE][LS_PLAIN];
    LS_TRY(ls_point_choose_inputs(point, reference));
    const ls_float_leaf *misfit;
    for (ls_side side = 0; side < LS_SIDES; side++)
        LS_TRY(ls_point_read_gradients(point->gradients[side], &misfit, point,
                                       backward->outcomes[side][LS_PLAIN]));
    const size_t position = widest_disagreement(point);
    if (position == SIZE_MAX) return LS_OK;
    ls_slope slope = {0};
    LS_TRY(ls_point_measure_rounding(point));
    if (point->inputs_finite) LS_TRY(ls_slope_measure(&slope, point, position));
    if (!slope.known)
        return ls_finding_add_note(finding, point->error, "blame",
                                   "differences cannot tell which side is wrong: the point is at a "
                                   "kink, or is too ill-conditioned");
    static const char *const verdicts[2][2] = {
        {"both backward passes are within that", "the candidate's backward pass is wrong"},
        {"the reference's backward pass is wrong", "both backward passes are wrong"}};
    bool wrong[LS_SIDES];
    for (ls_side side = 0; side < LS_SIDES; side++)
        wrong[side] = ls_slope_refutes(&slope, point, position, point->gradients[side][position]);
    const ls_float_leaf *leaf = ls_floats_leaf_at(&point->inputs, position);
    LS_AUTO_TEXT element = {0};
    int64_t *index;
    size_t rank;
    if (!element_index(&index, &rank, &element, leaf, position))
        return ls_fail_memory(point->error);
    free(index);
    return ls_finding_add_note(finding, point->error, "blame",
                               "for %s%s central differences give %.6g +- %.1g: %s", leaf->name,
                               ls_text_string(&element), slope.value, slope.tolerance,
                               verdicts[wrong[LS_REFERENCE]][wrong[LS_CANDIDATE]]);
}

static ls_status note_in_place(ls_finding *finding, const ls_point *point) {
    for (size_t i = 0; i < point->outputs.leaf_count; i++) {
        const size_t slot = point->outputs.leaves[i].slot;
        const ls_parameter *parameter = slot ? ls_pair_parameter(point->pair, slot - 1) : NULL;
        if (parameter && parameter->direction == LS_INOUT)
            return ls_finding_add_note(
                finding, point->error, "in/out",
                "%s is in/out, so the backward pass gets it as the forward one left it",
                parameter->name);
    }
    return LS_OK;
}

static ls_status note_output_gradients(ls_finding *finding, const ls_point *point) {
    LS_AUTO(ls_value) *weights = NULL;
    LS_TRY(ls_floats_write(&weights, point->weights, &point->outputs, point->outputs.form,
                           point->error));
    LS_AUTO_TEXT text = {0};
    for (size_t i = 0; i < ls_length(weights); i++) {
        if (ls_value_kind(ls_item(weights, i)) == LS_NULL) continue;
        ls_text_printf(&text, "%s" LS_GRADIENT_PREFIX "%s = ", text.length ? ", " : "",
                       i ? ls_pair_parameter(point->pair, i - 1)->name : "result");
        ls_text_add_value(&text, ls_item(weights, i), GRADIENT_WIDTH);
    }
    if (text.failed) return ls_fail_memory(point->error);
    return ls_finding_add_note(finding, point->error, "given", "%s", ls_text_string(&text));
}

/* After a call in place, the input that a gradient would belong to is gone. */
static bool overwrites_an_input(const ls_pair *pair, const ls_value *call) {
    for (size_t i = 0, other; ls_pair_parameter(pair, i); i++)
        if (ls_pair_parameter(pair, i)->direction != LS_IN && ls_call_aliases(&other, call, i))
            return true;
    return false;
}

ls_status ls_judge_gradients(ls_finding *finding, ls_pair *pair, ls_attempt *forward,
                             ls_error *error) {
    if (finding->evidence == LS_PROOF) finding->evidence = LS_NOTHING_SEEN;
    if (finding->raised || overwrites_an_input(pair, forward->call)) return LS_OK;
    LS_AUTO_POINT point = {0};
    LS_TRY(ls_point_open(&point, pair, forward, error));
    LS_TRY(ls_refuse_unmatched_patterns(&point));
    if (point.outputs.count == 0) return LS_OK;
    if (point.typical_weight == 0) {
        finding->evidence = LS_INCONCLUSIVE;
        return LS_OK;
    }
    ls_attempt *backward = forward->backward = calloc(1, sizeof *backward);
    if (!backward) return ls_fail_memory(error);
    backward->call = ls_value_ref(forward->call);
    backward->output_gradients = ls_value_ref(point.output_gradients);
    const bool two_passes = ls_side_has(pair, LS_REFERENCE, LS_CAN_BACKWARD);
    if (!two_passes) {
        /* The candidate's guards are judged as usual, against the reference's forward pass. */
        for (ls_variant variant = LS_PLAIN; variant <= LS_SHIFTED; variant++)
            backward->outcomes[LS_REFERENCE][variant] =
                LS_TAKE(forward->outcomes[LS_REFERENCE][variant]);
    }
    const ls_finding first = *finding;
    LS_TRY(ls_judge_attempt(finding, pair, backward, error));
    ls_noise_tally_merge(&finding->noise, &first.noise);
    ls_distance_keep_largest(&finding->distance, &first.distance);
    const ls_mismatch *mismatch = ls_diff_at(finding->diff, 0);
    if (finding->verdict == LS_PASS && !two_passes)
        LS_TRY(judge_by_differences(finding, &point, backward->outcomes[LS_CANDIDATE][LS_PLAIN]));
    else if (finding->detailed && mismatch && mismatch->kind == LS_MISMATCH_GRADIENT)
        LS_TRY(arbitrate(finding, &point, backward));
    for (ls_variant variant = LS_PLAIN; !two_passes && variant <= LS_SHIFTED; variant++)
        forward->outcomes[LS_REFERENCE][variant] =
            LS_TAKE(backward->outcomes[LS_REFERENCE][variant]);
    if (finding->verdict != LS_PASS) {
        finding->in_backward_pass = true;
        LS_TRY(note_output_gradients(finding, &point));
        return note_in_place(finding, &point);
    }
    if (finding->evidence == LS_PROOF)
        LS_TRY(ls_describe_coverage(&finding->differentiated, &point,
                                    backward->outcomes[LS_CANDIDATE][LS_PLAIN]));
    return LS_OK;
}
