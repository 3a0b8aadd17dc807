/* How far apart the sides are at each step, beside what rounding explains. */
#include "base/error.h"
#include "explain/trace/alignment.h"

#include "value/tensor.h"
#include "value/value.h"
#include <math.h>

enum { MOST_FUSED_STEPS = 8 };

typedef struct measurer {
    const ls_alignment *alignment;
    const ls_rules *rules;
    ls_diff *diff;
    const ls_match *match;
    bool of_inputs;
    ls_error *error;
} measurer;

static void widen(ls_step_gap *gap, const ls_step_gap *other) {
    gap->max_abs = fmax(gap->max_abs, other->max_abs);
    gap->max_rel = fmax(gap->max_rel, other->max_rel);
    for (ls_yardstick by = 0; by < LS_YARDSTICKS; by++)
        gap->excess[by] = fmax(gap->excess[by], other->excess[by]);
}

static ls_step_gap unexplained(double max_abs, double max_rel) {
    return (ls_step_gap){max_abs, max_rel, {INFINITY, INFINITY, INFINITY}};
}

static double distance_between(double left, double right) {
    if (left == right || (isnan(left) && isnan(right))) return 0;
    return isnan(left) || isnan(right) ? INFINITY : fabs(left - right);
}

/* In eighths of what the rule allows. */
static double excess_of(const ls_scale *scale, const double numbers[LS_SIDES], ls_bound bound,
                        ls_own_error own) {
    const double reference = numbers[LS_REFERENCE], candidate = numbers[LS_CANDIDATE];
    if (ls_fate_of(scale, reference, candidate, bound, own) == LS_PROVES_NOTHING) return 0;
    return LS_AGREEING_EXCESS * distance_between(reference, candidate) /
           ls_allowance(scale, reference, bound, own);
}

/* The same rule for an element that stands alone, and takes nothing from the rest of its tensor. */
static double excess_alone(ls_scale scale, const double numbers[LS_SIDES], ls_movement movement,
                           ls_own_error own) {
    movement.by[LS_NORM_SENSITIVITY] = own.noisiest = scale.largest = scale.surrounding = 0;
    return excess_of(&scale, numbers, ls_bound_of(&scale, numbers[LS_REFERENCE], &movement, 0),
                     own);
}

static ls_step_gap measure_reals(const ls_port_noise ports[LS_SIDES]) {
    const ls_gauge *gauge = ports[LS_REFERENCE].gauge;
    const size_t leaf = ports[LS_REFERENCE].leaf;
    const ls_scale *scale = &gauge->scales[leaf];
    ls_step_gap gap = {0};
    for (size_t i = 0; i < gauge->leaves.items[leaf].count; i++) {
        double numbers[LS_SIDES];
        for (ls_side side = 0; side < LS_SIDES; side++)
            numbers[side] = ls_leaf_get(&ports[side].gauge->leaves.items[ports[side].leaf], i);
        const double distance = distance_between(numbers[LS_REFERENCE], numbers[LS_CANDIDATE]);
        if (distance == 0) continue;
        const ls_own_error own =
            ls_gauge_own_error(ports[LS_CANDIDATE].gauge, ports[LS_CANDIDATE].leaf, i);
        const double excess = excess_of(scale, numbers, ls_gauge_bound(gauge, leaf, i), own);
        if (excess == 0) continue;
        widen(&gap, &(ls_step_gap){distance,
                                   distance / scale->largest,
                                   {[LS_BY_TENSOR_NOISE] = excess,
                                    [LS_BY_ELEMENT_NOISE] = excess_alone(
                                        *scale, numbers, ls_gauge_movement(gauge, leaf, i), own)}});
    }
    return gap;
}

static bool find_reals(ls_port_noise out[LS_SIDES], const measurer *state,
                       const ls_value *const ports[LS_SIDES]) {
    size_t counts[LS_SIDES];
    for (ls_side side = 0; side < LS_SIDES; side++) {
        if (!ls_trace_noise_find(&out[side], state->alignment->noise[side], ports[side]))
            return false;
        counts[side] = out[side].gauge->leaves.items[out[side].leaf].count;
    }
    return counts[LS_REFERENCE] == counts[LS_CANDIDATE];
}

static ls_status measure_port(ls_step_gap *out, const measurer *state,
                              const ls_value *const ports[LS_SIDES]) {
    const ls_value *reference = ports[LS_REFERENCE], *candidate = ports[LS_CANDIDATE];
    *out = (ls_step_gap){0};
    if (ls_value_identical(reference, candidate)) return LS_OK;
    ls_diff_reset(state->diff);
    LS_TRY(ls_diff_compare(state->diff, state->rules, "value", reference, candidate, state->error));
    const bool passes = ls_diff_count(state->diff) == 0;
    ls_port_noise reals[LS_SIDES];
    if (!find_reals(reals, state, ports)) {
        const ls_distance *distance = ls_diff_distance(state->diff);
        if (!passes)
            *out = distance->max_abs > 0 ? unexplained(distance->max_abs, distance->max_rel)
                                         : unexplained(INFINITY, INFINITY);
        return LS_OK;
    }
    *out = measure_reals(reals);
    /* Without a tolerance, tensors are judged by their noise and scalars must be equal. */
    if (!ls_rules_give_tolerance(state->rules) && ls_value_kind(reference) == LS_TENSOR)
        return LS_OK;
    if (passes) *out = (ls_step_gap){.max_abs = out->max_abs, .max_rel = out->max_rel};
    out->excess[LS_BY_TOLERANCE] = passes ? 0 : INFINITY;
    return LS_OK;
}

static const ls_value *ports_of(const measurer *state, const ls_step *step) {
    return state->of_inputs ? step->inputs : step->outputs;
}

/* Adds the steps next to this one, in the direction at hand, that the other side lacks. */
static void add_fused(const ls_step **fused, size_t *count, const measurer *state, ls_side side,
                      const ls_step *step) {
    const ls_step *const *neighbours = state->of_inputs ? step->producers : step->readers;
    const size_t total = state->of_inputs ? step->producer_count : step->reader_count;
    for (size_t i = 0; i < total && *count < MOST_FUSED_STEPS; i++)
        if (!ls_match_is_shared(ls_match_of(state->alignment, side, neighbours[i])))
            fused[(*count)++] = neighbours[i];
}

/* The other side's step may do the work of this side's neighbours too, under the same name. Then
 * its outputs are those of a later step here, or its inputs those of an earlier one. */
static ls_status allow_for_fusion(ls_step_gap *gap, const measurer *state, ls_side side,
                                  const ls_value *const ports[LS_SIDES]) {
    const ls_step *fused[MOST_FUSED_STEPS];
    size_t count = 0;
    add_fused(fused, &count, state, side, state->match->steps[side]);
    for (size_t i = 0; i < count && gap->max_abs > 0; i++) {
        const ls_value *others = ports_of(state, fused[i]);
        for (size_t k = 0; k < ls_length(others); k++) {
            const ls_value *tried[LS_SIDES] = {ports[LS_REFERENCE], ports[LS_CANDIDATE]};
            tried[side] = ls_item(others, k);
            ls_step_gap other;
            LS_TRY(measure_port(&other, state, tried));
            if (other.max_abs < gap->max_abs) *gap = other;
        }
        add_fused(fused, &count, state, side, fused[i]);
    }
    return LS_OK;
}

/* A buffer that a sub-path left unchanged is among its inputs alone. */
static const ls_value *find_port(const measurer *state, ls_side side, const ls_value *place) {
    const ls_step *step = state->match->steps[side];
    const ls_value *port = ls_lookup(ports_of(state, step), place);
    return port || state->of_inputs ? port : ls_lookup(step->inputs, place);
}

/* A kernel may show fewer buffers than the other side's, but a sub-path shows all its outputs. */
static bool shows_all_outputs(const measurer *state, ls_side side) {
    const ls_step *step = state->match->steps[side];
    const ls_node *node = &ls_side_trace(state->alignment, side)->nodes[step->position];
    return step->ended && !node->from_probes && ls_length(step->inputs) + ls_length(step->outputs);
}

static ls_status measure_place(ls_step_gap *out, const measurer *state, const ls_value *place) {
    const ls_value *const ports[LS_SIDES] = {find_port(state, LS_REFERENCE, place),
                                             find_port(state, LS_CANDIDATE, place)};
    for (ls_side side = 0; side < LS_SIDES; side++) {
        if (ports[side]) continue;
        const bool is_missing = !state->of_inputs && shows_all_outputs(state, side);
        *out = is_missing ? unexplained(INFINITY, INFINITY) : (ls_step_gap){0};
        return LS_OK;
    }
    LS_TRY(measure_port(out, state, ports));
    for (ls_side side = 0; side < LS_SIDES; side++)
        LS_TRY(allow_for_fusion(out, state, side, ports));
    return LS_OK;
}

static ls_status measure_ports(ls_step_gap *gap, measurer *state, bool of_inputs) {
    state->of_inputs = of_inputs;
    const ls_value *reference = ports_of(state, state->match->steps[LS_REFERENCE]);
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const ls_value *ports = ports_of(state, state->match->steps[side]);
        for (size_t i = 0; i < ls_length(ports); i++) {
            if (side == LS_CANDIDATE && ls_lookup(reference, ls_key(ports, i))) continue;
            ls_step_gap here;
            LS_TRY(measure_place(&here, state, ls_key(ports, i)));
            widen(gap, &here);
        }
    }
    return LS_OK;
}

ls_status ls_alignment_measure(ls_alignment *alignment, const ls_pair *pair, ls_error *error) {
    LS_AUTO(ls_diff) *diff = ls_diff_new(0);
    if (!diff) return ls_fail_memory(error);
    measurer state = {
        .alignment = alignment, .rules = pair->criteria.rules, .diff = diff, .error = error};
    for (size_t i = 0; i < alignment->count; i++) {
        ls_match *match = &alignment->matches[i];
        if (!ls_match_is_shared(match)) continue;

        state.match = match;

        LS_TRY(measure_ports(&match->inputs, &state, true));
        LS_TRY(measure_ports(&match->outputs, &state, false));
    }
    return LS_OK;
}
