#include "explain/trace/noise.h"

#include "base/error.h"
#include "noise/nudge.h"
#include "value/tensor.h"
#include "value/value.h"
#include <math.h>

enum { SIGN_PATTERNS = 12 };
static const double nudge_epsilons = 64, largest_nudge = 1.0 / 16;
/* Code that rounds on purpose moves by a whole step in another rounding mode, which is no noise. */
static const double widest_rounding_epsilons = 1 << 14;

ls_reals ls_reals_of(const ls_value *port) {
    const ls_kind kind = ls_value_kind(port);
    if (kind == LS_FLOAT)
        return (ls_reals){.count = 1, .dtype = LS_F64, .scalar = ls_as_float(port)};
    if (kind != LS_TENSOR || !ls_dtype_is_float(ls_tensor_dtype(port)) ||
        !ls_tensor_is_contiguous(port))
        return (ls_reals){0};
    const ls_dtype part = ls_dtype_part(ls_tensor_dtype(port));
    return (ls_reals){.count = ls_tensor_size(port) / ls_dtype_size(part),
                      .dtype = part,
                      .data = ls_tensor_data(port)};
}

double ls_reals_at(const ls_reals *reals, size_t position) {
    if (!reals->data) return reals->scalar;
    const char *data = reals->data;
    if (reals->dtype != LS_F32)
        return ls_element_load(reals->dtype, data + position * ls_dtype_size(reals->dtype));
    float number; /* The usual case, without a call for each element. */
    memcpy(&number, data + position * sizeof number, sizeof number);
    return number;
}

double ls_reals_largest(const ls_reals *reals) {
    double largest = 0;
    for (size_t i = 0; i < reals->count; i++) {
        const double size = fabs(ls_reals_at(reals, i));
        if (isfinite(size) && size > largest) largest = size;
    }
    return largest;
}

const double *ls_trace_noise_of(const ls_value *noise, const ls_value *port) {
    LS_AUTO(ls_value) *key = ls_uint((uintptr_t)port);
    return ls_tensor_data(ls_lookup(noise, key));
}

static double *movements_for(ls_value *noise, const ls_value *port) {
    LS_AUTO(ls_value) *key = ls_uint((uintptr_t)port);
    if (!ls_lookup(noise, key))
        ls_put(noise, ls_value_ref(key),
               ls_tensor(LS_F64, LS_SHAPE((int64_t)ls_reals_of(port).count), NULL));
    return ls_tensor_data(ls_lookup(noise, key));
}

/* One further run. */
typedef struct repeat {
    ls_value *noise;
    double nudge; /* The share by which its inputs were moved; 0 for another rounding mode. */
} repeat;

static bool add_port(const repeat *run, const ls_value *port, const ls_value *moved) {
    const ls_reals numbers = ls_reals_of(port), others = ls_reals_of(moved);
    if (!numbers.count || others.count != numbers.count || ls_value_identical(port, moved))
        return true;
    double *movements = movements_for(run->noise, port);
    if (!movements) return false;
    const double epsilon = ls_dtype_epsilon(numbers.dtype);
    const bool is_nudged = run->nudge > 0;
    const double weight = is_nudged ? fmin(epsilon / run->nudge, 1) : 1;
    const double widest = widest_rounding_epsilons * epsilon * fmax(ls_reals_largest(&numbers), 1);
    for (size_t i = 0; i < numbers.count; i++) {
        const double number = ls_reals_at(&numbers, i), other = ls_reals_at(&others, i);
        const double gap = fabs(other - number);
        if (!is_nudged && !isfinite(number) != !isfinite(other))
            movements[i] = INFINITY;
        else if (is_nudged ? isfinite(gap) : gap <= widest)
            movements[i] = fmax(movements[i], weight * gap);
    }
    return true;
}

static bool add_ports(const repeat *run, const ls_value *ports, const ls_value *moved) {
    for (size_t i = 0; i < ls_length(ports); i++)
        if (!add_port(run, ls_item(ports, i), ls_lookup(moved, ls_key(ports, i)))) return false;
    return true;
}

/* A run that takes another branch counts as far as that branch. */
static ls_status add_run(const repeat *run, ls_session *session, const ls_request *request,
                         const ls_trace *trace, ls_error *error) {
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_session_run(session, request, 1, &outcome, error));
    for (size_t i = 0; i < ls_trace_count(trace); i++) {
        const ls_step *step = ls_trace_at(trace, i), *moved = ls_trace_at(outcome->trace, i);
        if (!moved || strcmp(step->name, moved->name) != 0) break;
        if (!add_ports(run, step->inputs, moved->inputs) ||
            !add_ports(run, step->outputs, moved->outputs))
            return ls_fail_memory(error);
    }
    return LS_OK;
}

static ls_status add_nudged_runs(ls_value *noise, const ls_pair *pair, const ls_request *request,
                                 const ls_trace *trace, ls_error *error) {
    ls_inputs inputs;
    LS_TRY(ls_inputs_survey(&inputs, pair, request, error));
    if (!inputs.floats) return LS_OK;
    const ls_nudge nudge = {.epsilons = fmin(nudge_epsilons, largest_nudge / inputs.epsilon)};
    const repeat run = {noise, nudge.epsilons * inputs.epsilon};
    LS_AUTO(ls_draw) *draw = ls_draw_new();
    if (!draw) return ls_fail_memory(error);
    ls_draw_restart(draw, pair->criteria.options.seed, 0);
    for (int i = 0; i < SIGN_PATTERNS; i++) {
        LS_AUTO(ls_value) *owner = NULL;
        ls_request nudged = *request;
        LS_TRY(ls_nudge_request(&owner, &nudged, pair, nudge, draw, error));
        LS_TRY(add_run(&run, pair->sessions[LS_REFERENCE], &nudged, trace, error));
    }
    return LS_OK;
}

ls_status ls_trace_noise_measure(ls_value *noise, const ls_pair *pair, ls_side side,
                                 const ls_request *request, const ls_trace *trace,
                                 ls_error *error) {
    ls_request rounded = *request;
    for (rounded.rounding = LS_ROUND_UP;
         rounded.rounding <= LS_ROUND_TO_ZERO && ls_side_has(pair, side, LS_CAN_ROUND);
         rounded.rounding++)
        LS_TRY(add_run(&(repeat){.noise = noise}, pair->sessions[side], &rounded, trace, error));
    return side == LS_REFERENCE ? add_nudged_runs(noise, pair, request, trace, error) : LS_OK;
}
