#include "noise/nudge.h"

#include "signature/sequence/sequence.h"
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

static ls_status find_leaves(ls_leaves *leaves, size_t *of_arguments, const ls_value *sections,
                             const ls_value *guide, ls_error *error) {
    for (size_t i = 0; i < ls_length(guide); i++) {
        LS_TRY(ls_leaves_add(leaves, ls_item(sections, i), ls_item(guide, i), error));
        if (i == 0) *of_arguments = leaves->count;
    }
    return LS_OK;
}

/* Numbers of one domain are each the largest in some case, so a fault in any of them shows. */
static ls_status find_joint_norms(ls_inputs *inputs, const ls_pair *pair, ls_error *error) {
    const size_t count = ls_length(ls_item(inputs->guide, 0));
    double *joint = inputs->joint_norms = calloc(count + 1, 3 * sizeof *joint);
    if (!joint) return ls_fail_memory(error);
    double *norms = joint + count, *reals = norms + count;
    const bool has_field_domains =
        pair->signature && ls_signature_total(pair->signature) > pair->signature->count;
    for (size_t i = 0; i < inputs->argument_leaves; i++) {
        const ls_leaf *leaf = &inputs->leaves.items[i];
        if (has_field_domains && leaf->parent != ls_item(inputs->guide, 0)) continue;
        norms[leaf->root] = fmax(norms[leaf->root], ls_leaf_norm(&inputs->leaves, leaf));
        reals[leaf->root] += (double)leaf->count;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count && reals[i] > 0; k++)
            if (reals[i] == reals[k] &&
                same_domain(ls_pair_parameter(pair, i), ls_pair_parameter(pair, k)))
                joint[i] = fmax(joint[i], norms[k]);
    return LS_OK;
}

static ls_value *movable_in_turn(const ls_sequence_step *step, const ls_value *call,
                                 const void *unused) {
    (void)unused;
    ls_value *movable = ls_value_ref(call);
    for (size_t i = 0; movable && i < step->signature->count; i++) {
        if (is_movable(&step->signature->parameters[i])) continue;
        LS_AUTO(ls_value) *previous = movable;
        movable = ls_call_replacing(previous, i, ls_null());
    }
    return movable;
}

ls_status ls_inputs_survey(ls_inputs *out, const ls_pair *pair, const ls_request *request,
                           ls_error *error) {
    const ls_sequence *sequence = pair->signature ? pair->signature->sequence : NULL;
    LS_AUTO(ls_value) *call = sequence
                                  ? ls_turns_changed(sequence, request->call, movable_in_turn, NULL)
                                  : ls_value_ref(request->call);
    if (!call) return ls_fail_memory(error);
    const ls_value *args = ls_call_args(call);
    LS_AUTO(ls_value) *movable = ls_container_for(LS_TUPLE, ls_length(args));
    for (size_t i = 0; i < ls_length(args); i++) {
        const bool moves = is_movable(ls_pair_parameter(pair, i));
        LS_TRY(
            ls_add_item(movable, NULL, moves ? ls_value_ref(ls_item(args, i)) : ls_null(), error));
    }

    out->guide = sections_of(LS_TAKE(movable), request->call, request->output_gradients);
    if (!out->guide) return ls_fail_memory(error);
    LS_TRY(find_leaves(&out->leaves, &out->argument_leaves, out->guide, out->guide, error));
    ls_leaves_survey(&out->leaves);
    for (size_t i = 0; i < out->leaves.count; i++) {
        const ls_leaf *leaf = &out->leaves.items[i];
        if (!leaf->count) continue;
        out->has_nonfinite |= leaf->has_nonfinite;
        out->largest = fmax(out->largest, ls_leaf_norm(&out->leaves, leaf));
        out->epsilon = fmax(out->epsilon, ls_dtype_epsilon(leaf->dtype));
    }
    return find_joint_norms(out, pair, error);
}

void ls_inputs_clear(ls_inputs *inputs) {
    ls_leaves_clear(&inputs->leaves);
    ls_value_free(LS_TAKE(inputs->guide));
    free(LS_TAKE(inputs->joint_norms));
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

static double moved(const mover *state, double number, uint64_t bits) {
    const double sign = bits & 1 ? 1 : -1, amount = state->nudge.amount, size = fabs(number);
    if (!isfinite(number)) return state->nudge.kind >= LS_MAGNIFY ? 0 : number;
    switch (state->nudge.kind) {
    case LS_MOVE_EACH: return number + whole_step(state, size, sign * amount * size);
    case LS_MOVE_BY_ULPS: return bits & 2 ? number : number * (1 + sign * amount * state->epsilon);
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
    enum { SIGNS = 32 /* Two bits each. */ };
    const bool is_scalar = ls_value_kind(copy->value) == LS_FLOAT;
    uint64_t signs = 0;
    for (size_t i = 0; i < copy->count; i++, signs >>= 2) {
        const uint64_t index = copy->first + i;
        if (i % SIGNS == 0)
            signs = XXH3_64bits_withSeed(&index, sizeof index, state->nudge.pattern);
        const double before = ls_leaf_get(state->leaf, i);
        double number = moved(state, before, signs);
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
    size_t of_arguments = 0;
    LS_TRY(find_leaves(&copies, &of_arguments, sections, inputs->guide, error));
    for (size_t i = 0; i < copies.count && i < inputs->leaves.count; i++) {
        const ls_leaf *leaf = &inputs->leaves.items[i];
        const bool jointly = nudge.kind == LS_MOVE_JOINTLY && i < of_arguments;
        const mover state = {nudge,
                             leaf,
                             &inputs->leaves.items[leaf->leader],
                             fmax(ls_leaf_norm(&inputs->leaves, leaf),
                                  jointly ? inputs->joint_norms[leaf->root] : 0),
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
