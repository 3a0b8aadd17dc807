/* How far apart the sides are at each step, beside what rounding explains. */
#include "base/error.h"
#include "explain/trace/alignment.h"
#include "explain/trace/noise.h"
#include "value/tensor.h"
#include "value/value.h"
#include <math.h>

/* A few runs can understate the noise of one element. So it may have this many times its own, up to
 * that of the noisiest in its tensor; and likewise up to the candidate's own, as in a long sum. */
static const double noise_doubt = 64;
enum { MOST_FUSED_STEPS = 8 };

typedef struct measurer {
    const ls_alignment *alignment;
    const ls_rules *rules;
    ls_diff *diff;
    const ls_match *match;
    bool of_inputs;
    double scale; /* The largest number that the reference's step reads or writes. */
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

static ls_step_gap measure_reals(const measurer *state, const ls_value *const ports[LS_SIDES]) {
    const ls_reals reference = ls_reals_of(ports[LS_REFERENCE]);
    const ls_reals candidate = ls_reals_of(ports[LS_CANDIDATE]);
    const double *moved = ls_trace_noise_of(state->alignment->noise, ports[LS_REFERENCE]);
    const double *candidate_moved = ls_trace_noise_of(state->alignment->noise, ports[LS_CANDIDATE]);
    const double epsilon =
        fmax(ls_dtype_epsilon(reference.dtype), ls_dtype_epsilon(candidate.dtype));
    const double largest = ls_reals_largest(&reference);
    double noisiest = epsilon * largest;
    for (size_t i = 0; moved && i < reference.count; i++)
        if (isfinite(moved[i])) noisiest = fmax(noisiest, moved[i]);

    ls_step_gap gap = {0};
    for (size_t i = 0; i < reference.count; i++) {
        const double number = ls_reals_at(&reference, i);
        const double distance = distance_between(number, ls_reals_at(&candidate, i));
        double noise = fmax(moved ? moved[i] : 0, isfinite(number) ? epsilon * fabs(number) : 0);
        if (distance == 0 || isinf(noise)) continue;
        /* Terms that cancel exactly leave their rounding error under a fused multiply-add. */
        const double residue = noise == 0 ? epsilon * state->scale : 0;
        if (candidate_moved) noise = fmax(noise, fmin(candidate_moved[i], noise_doubt * noise));
        noise = fmax(noise, ls_dtype_min_normal(reference.dtype));
        const double ample = fmax(fmax(noise, residue), fmin(noisiest, noise_doubt * noise));
        widen(&gap, &(ls_step_gap){distance,
                                   distance / largest,
                                   {[LS_BY_TENSOR_NOISE] = distance / ample,
                                    [LS_BY_ELEMENT_NOISE] = distance / noise}});
    }
    return gap;
}

static ls_status measure_port(ls_step_gap *out, const measurer *state,
                              const ls_value *const ports[LS_SIDES]) {
    const ls_value *reference = ports[LS_REFERENCE], *candidate = ports[LS_CANDIDATE];
    *out = (ls_step_gap){0};
    if (ls_value_identical(reference, candidate)) return LS_OK;
    ls_diff_reset(state->diff);
    LS_TRY(ls_diff_compare(state->diff, state->rules, "value", reference, candidate, state->error));
    const bool passes = ls_diff_count(state->diff) == 0;
    const size_t count = ls_reals_of(reference).count;
    if (!count || count != ls_reals_of(candidate).count) {
        const ls_distance *distance = ls_diff_distance(state->diff);
        if (!passes)
            *out = distance->max_abs > 0 ? unexplained(distance->max_abs, distance->max_rel)
                                         : unexplained(INFINITY, INFINITY);
        return LS_OK;
    }
    *out = measure_reals(state, ports);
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

static double largest_in(const ls_value *ports) {
    double largest = 0;
    for (size_t i = 0; i < ls_length(ports); i++) {
        const ls_reals reals = ls_reals_of(ls_item(ports, i));
        largest = fmax(largest, ls_reals_largest(&reals));
    }
    return largest;
}

ls_status ls_alignment_measure(ls_alignment *alignment, const ls_pair *pair, ls_error *error) {
    LS_AUTO(ls_diff) *diff = ls_diff_new(0);
    if (!diff) return ls_fail_memory(error);
    measurer state = {
        .alignment = alignment, .rules = pair->criteria.rules, .diff = diff, .error = error};
    for (size_t i = 0; i < alignment->count; i++) {
        ls_match *match = &alignment->matches[i];
        if (!ls_match_is_shared(match)) continue;
        const ls_step *reference = match->steps[LS_REFERENCE];
        state.match = match;
        state.scale = fmax(largest_in(reference->inputs), largest_in(reference->outputs));
        LS_TRY(measure_ports(&match->inputs, &state, true));
        LS_TRY(measure_ports(&match->outputs, &state, false));
    }
    return LS_OK;
}
