#include "noise/nudge.h"

#include "base/error.h"
#include "value/tensor.h"
#include <float.h>
#include <math.h>

/* A choice such as beta=0|1 selects a branch, and moving it would cross to another. */
static bool is_choice(const ls_parameter *parameter) {
    for (size_t i = 0; i < parameter->range_count; i++)
        if (parameter->ranges[i].high) return false;
    return parameter->range_count > 0;
}

static bool is_movable(const ls_pair *pair, size_t position) {
    const ls_parameter *parameter = ls_pair_parameter(pair, position);
    return !parameter || (parameter->direction != LS_OUT && !is_choice(parameter));
}

static double larger(double largest, double number) {
    return fabs(number) > largest && isfinite(number) ? fabs(number) : largest;
}

static double largest_of(const ls_value *value) {
    if (ls_value_kind(value) == LS_FLOAT) return larger(0, ls_as_float(value));
    const size_t count = ls_tensor_count(value);
    const void *data = ls_tensor_data(value);
    const bool plain_floats = ls_tensor_dtype(value) == LS_F32 && ls_tensor_is_contiguous(value) &&
                              (uintptr_t)data % sizeof(float) == 0;
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest =
            larger(largest, plain_floats ? ((const float *)data)[i] : ls_tensor_get(value, i));
    return largest;
}

/* Calls have been copied before they get here, so they are known not to nest too deeply. */
static ls_status survey(ls_inputs *inputs, const ls_value *value, ls_error *error) {
    const ls_kind kind = ls_value_kind(value);
    if (kind == LS_CUSTOM) {
        LS_AUTO(ls_value) *tensors = NULL;
        LS_TRY(ls_flatten(&tensors, value, NULL, error));
        return survey(inputs, tensors, error);
    }
    const size_t count = kind == LS_FLOAT ? 1 : ls_tensor_count(value);
    const size_t length = ls_is_container(value) ? ls_length(value) : 0;
    if (count > inputs->longest) inputs->longest = count;
    if (kind == LS_LIST && length > inputs->longest) inputs->longest = length;
    for (size_t i = 0; i < length; i++) LS_TRY(survey(inputs, ls_item(value, i), error));
    if (count == 0) return LS_OK;
    const ls_dtype dtype = kind == LS_FLOAT ? LS_F64 : ls_tensor_dtype(value);
    const double largest = largest_of(value);
    inputs->largest = fmax(inputs->largest, largest);
    if (!ls_dtype_is_float(dtype)) return LS_OK;
    inputs->floats += count;
    inputs->epsilon = fmax(inputs->epsilon, ls_dtype_epsilon(dtype));
    inputs->fullness = fmax(inputs->fullness, largest / ls_dtype_max(dtype));
    return LS_OK;
}

ls_status ls_inputs_survey(ls_inputs *out, const ls_pair *pair, const ls_request *request,
                           ls_error *error) {
    *out = (ls_inputs){.longest = 1};
    const ls_value *args = ls_call_args(request->call);
    for (size_t i = 0; i < ls_length(args); i++)
        if (is_movable(pair, i)) LS_TRY(survey(out, ls_item(args, i), error));
    LS_TRY(survey(out, ls_call_kwargs(request->call), error));
    LS_TRY(survey(out, ls_call_globals(request->call), error));
    return survey(out, request->output_gradients, error);
}

typedef struct mover {
    ls_nudge nudge;
    ls_draw *draw;
    uint64_t signs;
    unsigned signs_left;
    ls_error *error;
} mover;

static double moved(mover *state, double number, double epsilon, double most) {
    if (state->nudge.finite_only && !isfinite(number)) return 0;
    double factor = state->nudge.factor;
    if (state->nudge.epsilons != 0) {
        if (state->signs_left == 0) {
            state->signs = ls_draw_bits(state->draw);
            state->signs_left = 64;
        }
        const bool up = state->signs >> --state->signs_left & 1;
        factor = 1 + (up ? epsilon : -epsilon) * state->nudge.epsilons;
    }
    const double product = number * factor;
    return isfinite(number) && fabs(product) > most ? copysign(most, number) : product;
}

/* Writes from the original, so that a buffer that two arguments share moves only once. */
static void move_tensor(mover *state, const ls_value *copy, const ls_value *original) {
    const ls_dtype dtype = ls_tensor_dtype(copy), part = ls_dtype_part(dtype);
    if (!ls_dtype_is_float(dtype)) return;
    const double epsilon = ls_dtype_epsilon(part), most = ls_dtype_max(part);
    const size_t size = ls_dtype_size(dtype), part_size = ls_dtype_size(part);
    const bool contiguous = ls_tensor_is_contiguous(copy) && ls_tensor_is_contiguous(original);
    const size_t count = ls_tensor_count(copy), run = contiguous ? count : 1;
    for (size_t i = 0; i < count; i += run) {
        char *to = ls_tensor_element(copy, i);
        const char *from = ls_tensor_element(original, i);
        for (size_t at = 0; at < run * size; at += part_size)
            ls_element_store(part, to + at,
                             moved(state, ls_element_load(part, from + at), epsilon, most));
    }
}

static ls_status move_item(mover *state, ls_value *copies, const ls_value *originals,
                           size_t position);

static ls_status move_items(mover *state, ls_value *copies, const ls_value *originals) {
    const bool ordered = ls_is_container(copies) && ls_value_kind(copies) != LS_SET;
    for (size_t i = 0; ordered && i < ls_length(copies); i++)
        LS_TRY(move_item(state, copies, originals, i));
    return LS_OK;
}

static ls_status move_item(mover *state, ls_value *copies, const ls_value *originals,
                           size_t position) {
    ls_value *copy = ls_item(copies, position);
    const ls_value *original = ls_item(originals, position);
    const ls_kind kind = ls_value_kind(copy);
    if (kind == LS_TENSOR) move_tensor(state, copy, original);
    if (kind == LS_CUSTOM) {
        LS_AUTO(ls_value) *copied_parts = NULL;
        LS_AUTO(ls_value) *parts = NULL;
        LS_TRY(ls_flatten(&copied_parts, copy, NULL, state->error));
        LS_TRY(ls_flatten(&parts, original, NULL, state->error));
        return move_items(state, copied_parts, parts);
    }
    if (kind != LS_FLOAT) return move_items(state, copy, original);
    ls_value *number = ls_float(moved(state, ls_as_float(original), DBL_EPSILON, DBL_MAX));
    const ls_status status = ls_value_kind(copies) == LS_DICT
                                 ? ls_put(copies, ls_value_ref(ls_key(copies, position)), number)
                                 : ls_replace(copies, position, number);
    return status == LS_OK ? LS_OK : ls_fail_memory(state->error);
}

ls_status ls_nudge_request(ls_value **owner, ls_request *request, const ls_pair *pair,
                           ls_nudge nudge, ls_draw *draw, ls_error *error) {
    const ls_value *call = request->call, *gradients = request->output_gradients;
    LS_AUTO(ls_value) *inputs =
        ls_tuple(ls_value_ref(call), gradients ? ls_value_ref(gradients) : ls_null());
    if (!inputs) return ls_fail_memory(error);
    LS_TRY(ls_value_copy(owner, inputs, error));
    const ls_value *copy = ls_item(*owner, 0);
    mover state = {.nudge = nudge, .draw = draw, .error = error};
    for (size_t i = 0; i < ls_length(ls_call_args(call)); i++)
        if (is_movable(pair, i))
            LS_TRY(move_item(&state, ls_call_args(copy), ls_call_args(call), i));
    LS_TRY(move_items(&state, ls_call_kwargs(copy), ls_call_kwargs(call)));
    LS_TRY(move_items(&state, ls_call_globals(copy), ls_call_globals(call)));
    LS_TRY(move_item(&state, *owner, inputs, 1));
    request->call = copy;
    if (gradients) request->output_gradients = ls_item(*owner, 1);
    return LS_OK;
}
