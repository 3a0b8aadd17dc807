#include "noise/nudge.h"

#include <float.h>
#include <math.h>
#include <xxhash.h>

/* A choice selects a branch, and moving it would cross to another. */
static bool is_choice(const ls_parameter *parameter) {
    for (size_t i = 0; i < parameter->range_count; i++)
        if (parameter->ranges[i].high) return false;
    return parameter->range_count > 0;
}

static bool is_movable(const ls_parameter *parameter) {
    return !parameter || (parameter->direction != LS_OUT && !is_choice(parameter));
}

static ls_value *sections_of(ls_value *args, const ls_value *call, const ls_value *gradients) {
    return ls_tuple(args, ls_value_ref(ls_call_kwargs(call)), ls_value_ref(ls_call_globals(call)),
                    gradients ? ls_value_ref(gradients) : ls_null());
}

ls_status ls_inputs_survey(ls_inputs *out, const ls_pair *pair, const ls_request *request,
                           ls_error *error) {
    const ls_value *args = ls_call_args(request->call);
    LS_AUTO(ls_value) *movable = ls_container_for(LS_TUPLE, ls_length(args));
    for (size_t i = 0; i < ls_length(args); i++) {
        const bool moves = is_movable(ls_pair_parameter(pair, i));
        LS_TRY(
            ls_add_item(movable, NULL, moves ? ls_value_ref(ls_item(args, i)) : ls_null(), error));
    }
    out->pair = pair;
    out->guide = sections_of(LS_TAKE(movable), request->call, request->output_gradients);
    if (!out->guide) return ls_fail_memory(error);
    LS_TRY(ls_leaves_add(&out->leaves, out->guide, out->guide, error));
    ls_leaves_survey(&out->leaves);
    for (size_t i = 0; i < out->leaves.count; i++) {
        const ls_leaf *leaf = &out->leaves.items[i];
        if (!leaf->count) continue;
        out->has_nonfinite |= leaf->has_nonfinite;
        out->largest = fmax(out->largest, ls_leaf_norm(&out->leaves, leaf));
        out->epsilon = fmax(out->epsilon, ls_dtype_epsilon(leaf->dtype));
    }
    return LS_OK;
}

void ls_inputs_clear(ls_inputs *inputs) {
    ls_leaves_clear(&inputs->leaves);
    ls_value_free(LS_TAKE(inputs->guide));
}

static bool same_bound(const ls_expr *left, const ls_expr *right) {
    return left && right ? strcmp(ls_expr_text(left), ls_expr_text(right)) == 0 : left == right;
}

static bool same_domain(const ls_parameter *left, const ls_parameter *right) {
    if (!left || !right || left->range_count != right->range_count) return false;
    for (size_t i = 0; i < left->range_count; i++)
        if (!same_bound(left->ranges[i].low, right->ranges[i].low) ||
            !same_bound(left->ranges[i].high, right->ranges[i].high))
            return false;
    return true;
}

/* NULL unless the leaf is a whole positional argument. */
static const ls_parameter *parameter_of(const ls_inputs *inputs, const ls_leaf *leaf) {
    return leaf->parent == ls_item(inputs->guide, 0)
               ? ls_pair_parameter(inputs->pair, leaf->position)
               : NULL;
}

static double joint_norm(const ls_inputs *inputs, const ls_leaf *leaf) {
    const ls_parameter *parameter = parameter_of(inputs, leaf);
    double norm = ls_leaf_norm(&inputs->leaves, leaf);
    for (size_t i = 0; parameter && i < inputs->leaves.count; i++) {
        const ls_leaf *other = &inputs->leaves.items[i];
        if (other->count == leaf->count && same_domain(parameter, parameter_of(inputs, other)))
            norm = fmax(norm, ls_leaf_norm(&inputs->leaves, other));
    }
    return norm;
}

/* The nudge of one leaf. */
typedef struct mover {
    ls_nudge nudge;
    const ls_leaf *leaf, *leader;
    double norm, epsilon, most;
} mover;

/* A step that a narrow type can take exactly, in both directions. */
static double whole_step(const mover *state, double size, double step) {
    if (state->epsilon <= FLT_EPSILON) return step;
    double element;
    ls_element_store(state->leaf->dtype, &element, fmin(size + fabs(step), state->most));
    return copysign(ls_element_load(state->leaf->dtype, &element) - size, step);
}

static double moved(const mover *state, double number, double sign) {
    const double amount = state->nudge.amount, size = fabs(number);
    if (!isfinite(number)) return state->nudge.kind >= LS_MAGNIFY ? 0 : number;
    switch (state->nudge.kind) {
    case LS_MOVE_EACH: return number + whole_step(state, size, sign * amount * size);
    case LS_MOVE_BY_ULPS: return number * (1 + sign * amount * state->epsilon);
    case LS_RAISE_TINY: return size < amount ? amount * frexp(number, &(int){0}) : number;
    case LS_MAGNIFY_SIZES: return size * amount;
    case LS_MAGNIFY_MIXED: return sign * size * amount;
    case LS_MOVE_BY_NORM:
    case LS_MOVE_JOINTLY: break;
    default: return number * amount;
    }

    /* An array of one sign may be all that the function takes, as with weights or lengths. */
    const double sum = number + sign * amount * state->norm;
    const bool has_that_sign = sum < 0 ? state->leader->lowest < 0 : state->leader->highest > 0;
    const bool is_zero = state->leader->lowest == state->leader->highest;
    return sum != 0 && (has_that_sign || is_zero) ? sum : number;
}

static ls_status replace_scalar(const ls_leaf *copy, double number, ls_error *error) {
    if (!copy->parent) return LS_OK; /* A custom value gives only copies of its scalars. */
    const ls_status status = copy->key
                                 ? ls_put(copy->parent, ls_value_ref(copy->key), ls_float(number))
                                 : ls_replace(copy->parent, copy->position, ls_float(number));
    return status == LS_OK ? LS_OK : ls_fail_memory(error);
}

/* Writes from the original, so that a buffer that two arguments share moves only once. */
static ls_status move_leaf(const ls_leaf *copy, const mover *state, ls_error *error) {
    enum { SIGNS = 64 };
    const bool is_scalar = ls_value_kind(copy->value) == LS_FLOAT;
    uint64_t signs = 0;
    for (size_t i = 0; i < copy->count; i++, signs >>= 1) {
        const uint64_t index = copy->first + i;
        if (i % SIGNS == 0)
            signs = XXH3_64bits_withSeed(&index, sizeof index, state->nudge.pattern);
        const double before = ls_leaf_get(state->leaf, i);
        double number = moved(state, before, signs & 1 ? 1 : -1);
        if (isfinite(before) && fabs(number) > state->most) number = copysign(state->most, number);
        if (is_scalar) return replace_scalar(copy, number, error);
        ls_leaf_set(copy, i, number);
    }
    return LS_OK;
}

ls_status ls_nudge_request(ls_value **owner, ls_request *request, const ls_inputs *inputs,
                           ls_nudge nudge, ls_error *error) {
    const ls_value *gradients = request->output_gradients;
    LS_AUTO(ls_value) *both =
        ls_tuple(ls_value_ref(request->call), gradients ? ls_value_ref(gradients) : ls_null());
    if (!both) return ls_fail_memory(error);
    LS_TRY(ls_value_copy(owner, both, error));
    request->call = ls_item(*owner, 0);
    if (gradients) request->output_gradients = ls_item(*owner, 1);
    LS_AUTO(ls_value) *sections = sections_of(ls_value_ref(ls_call_args(request->call)),
                                              request->call, request->output_gradients);
    if (!sections) return ls_fail_memory(error);
    LS_AUTO_LEAVES copies = {0};
    LS_TRY(ls_leaves_add(&copies, sections, inputs->guide, error));
    for (size_t i = 0; i < copies.count && i < inputs->leaves.count; i++) {
        const ls_leaf *leaf = &inputs->leaves.items[i];
        const mover state = {nudge,
                             leaf,
                             &inputs->leaves.items[leaf->leader],
                             nudge.kind == LS_MOVE_JOINTLY ? joint_norm(inputs, leaf)
                                                           : ls_leaf_norm(&inputs->leaves, leaf),
                             ls_dtype_epsilon(leaf->dtype),
                             ls_dtype_max(leaf->dtype)};
        if (copies.items[i].value) LS_TRY(move_leaf(&copies.items[i], &state, error));
    }
    return LS_OK;
}

ls_status ls_step_integer(ls_value **out, const ls_pair *pair, const ls_value *call,
                          size_t position, int steps, ls_error *error) {
    /* Below the one, other measures cover an integer; past the other, a float cannot hold it. */
    enum { LEAST = 4, MOST = 1 << 24 };
    *out = NULL;
    const ls_parameter *parameter = ls_pair_parameter(pair, position);
    if (!parameter || !is_movable(parameter) || parameter->is_size ||
        parameter->type->kind != LS_TYPE_NUMBER || parameter->type->enumerators ||
        ls_dtype_is_float(parameter->type->dtype) || !pair->signature->order)
        return LS_OK;
    const ls_value *argument = ls_item(ls_call_args(call), position);
    const int64_t number = ls_as_int(argument);
    if (ls_value_kind(argument) != LS_INT || number < -MOST || number > MOST ||
        llabs(number) < LEAST)
        return LS_OK;
    LS_AUTO(ls_value) *stepped =
        ls_call_replacing(call, position, ls_int(number > 0 ? number - steps : number + steps));
    if (!stepped) return ls_fail_memory(error);
    if (ls_signature_admits(pair->signature, stepped)) *out = LS_TAKE(stepped);
    return LS_OK;
}
