#include "path/pieces/join.h"

#include "signature/contract/fields.h"
#include "signature/parameter.h"
#include "signature/type.h"
#include "value/tensor.h"
#include <string.h>
#include <sys/param.h>

/* The pieces have one dtype, and differ in their first length alone. */
static ls_value *joined_tensors(const ls_value *pieces) {
    const ls_value *first = ls_item(pieces, 0);
    ls_shape shape = {.rank = ls_tensor_rank(first)};
    memcpy(shape.extents, ls_tensor_shape(first), shape.rank * sizeof *shape.extents);
    size_t count = ls_tensor_count(first);
    for (size_t i = 1; i < ls_length(pieces); i++) {
        const ls_value *piece = ls_item(pieces, i);
        if (ls_tensor_dtype(piece) != ls_tensor_dtype(first) || !ls_tensor_rank(piece)) return NULL;
        shape.extents[0] += ls_tensor_shape(piece)[0];
        count += ls_tensor_count(piece);
    }
    if (ls_shape_elements(&shape) != count) shape = (ls_shape){1, {(int64_t)count}};
    ls_value *whole = ls_tensor_unfilled(ls_tensor_dtype(first), shape.rank, shape.extents);
    char *next = ls_tensor_data(whole);
    for (size_t i = 0; whole && count && i < ls_length(pieces); i++) {
        const ls_value *piece = ls_item(pieces, i);
        ls_tensor_gather(next, piece, 0, ls_tensor_count(piece));
        next += ls_tensor_size(piece);
    }
    return whole;
}

static ls_value *joined(const ls_value *pieces, const ls_type *type) {
    if (ls_value_kind(ls_item(pieces, 0)) == LS_TENSOR) return joined_tensors(pieces);
    if (type->kind == LS_TYPE_STRING) {
        LS_AUTO_TEXT text = {0};
        for (size_t i = 0; i < ls_length(pieces); i++)
            ls_text_add_bytes(&text, ls_as_string(ls_item(pieces, i)),
                              ls_length(ls_item(pieces, i)));
        return text.failed ? NULL : ls_string_n(ls_text_string(&text), text.length);
    }
    if (ls_type_leaf(type)->kind == LS_TYPE_NUMBER) {
        ls_shape none = {1, {0}};
        ls_shape_add_type(&none, type->element);
        return ls_tensor(ls_type_leaf(type)->dtype, none.rank, none.extents, NULL);
    }
    LS_AUTO(ls_value) *items = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(pieces); i++) {
        const ls_value *piece = ls_item(pieces, i);
        const bool is_one = !ls_is_sequence(piece);
        for (size_t k = 0; k < (is_one ? 1 : ls_length(piece)); k++)
            if (ls_append(items, ls_value_ref(is_one ? piece : ls_item(piece, k))) != LS_OK)
                return NULL;
    }
    return LS_TAKE(items);
}

static const ls_value *argument_of(const ls_sequence *sequence, const ls_value *turn,
                                   const char *name) {
    const ls_sequence_step *step = ls_turn_step(sequence, turn);
    const ls_parameter *found = ls_step_parameter(step, name);
    return found ? ls_item(ls_turn_args(turn), (size_t)(found - step->signature->parameters))
                 : NULL;
}

/* Calls */

static bool has_piece(const ls_sequence *sequence, const ls_sequence_step *step) {
    for (size_t i = 0; i < step->own_count; i++)
        if (ls_whole_share(sequence, step->signature->parameters[i].name) == LS_SHARE_JOINED)
            return true;
    return false;
}

static ls_value *summed(const ls_sequence *sequence, const ls_value *turns,
                        const ls_parameter *parameter) {
    int64_t sum = 0;
    for (size_t i = 0; i < ls_length(turns); i++) {
        const ls_sequence_step *step = ls_turn_step(sequence, ls_item(turns, i));
        if (step->repeats || has_piece(sequence, step))
            sum += ls_as_int(argument_of(sequence, ls_item(turns, i), parameter->name));
    }
    return ls_type_is_buffer(parameter->type) ? ls_list(ls_int(sum)) : ls_int(sum);
}

/* `*out` is NULL if no turn has it. */
static ls_status find_argument(ls_value **out, const ls_sequence *sequence, const ls_value *turns,
                               const ls_parameter *parameter, ls_error *error) {
    const ls_share share = ls_whole_share(sequence, parameter->name);
    if (parameter->is_null) {
        *out = ls_null();
    } else if (share == LS_SHARE_SUMMED) {
        *out = summed(sequence, turns, parameter);
    } else if (share == LS_SHARE_JOINED) {
        LS_AUTO(ls_value) *pieces = ls_container(LS_LIST, 0, NULL);
        for (size_t i = 0; i < ls_length(turns); i++) {
            const ls_value *piece = argument_of(sequence, ls_item(turns, i), parameter->name);
            if (piece) LS_TRY(ls_add_item(pieces, NULL, ls_value_ref(piece), error));
        }
        *out = joined(pieces, parameter->type);
    } else {
        const ls_value *once = ls_first_argument(sequence, turns, parameter->name, false);
        *out =
            ls_value_ref(once ? once : ls_first_argument(sequence, turns, parameter->name, true));
        return LS_OK;
    }
    return *out ? LS_OK : ls_fail_memory(error);
}

/* An `out` buffer of the whole has a length of its own, but holds the same fill as the pieces. */
static void pass_fills_on(const ls_value *bound, const ls_value *fills) {
    for (size_t i = 0; i < ls_length(fills); i++) {
        ls_value *buffer = ls_item(ls_call_args(bound), (size_t)ls_as_int(ls_key(fills, i)));
        const ls_value *fill = ls_item(fills, i);
        const size_t count = MIN(ls_tensor_count(buffer), ls_tensor_count(fill));
        if (count && ls_tensor_dtype(buffer) == ls_tensor_dtype(fill))
            ls_tensor_gather(ls_tensor_data(buffer), fill, 0, count);
    }
}

ls_status ls_pieces_join(ls_value **out, const ls_sequence *sequence, const ls_value *call,
                         ls_error *error) {
    const ls_signature *whole = sequence->whole;
    LS_AUTO(ls_value) *kwargs = ls_container(LS_DICT, 0, NULL);
    LS_AUTO(ls_value) *fills = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < whole->count; i++) {
        const ls_parameter *parameter = &whole->parameters[i];
        ls_value *value = NULL;
        LS_TRY(find_argument(&value, sequence, ls_call_args(call), parameter, error));
        if (parameter->direction == LS_OUT && ls_value_kind(value) == LS_TENSOR)
            LS_TRY(ls_add_item(fills, ls_uint(i), value, error));
        else if (value)
            LS_TRY(ls_add_item(kwargs, ls_string(parameter->name), value, error));
    }
    LS_AUTO(ls_value) *named = ls_call_from_parts(ls_container(LS_TUPLE, 0, NULL), LS_TAKE(kwargs),
                                                  ls_value_ref(ls_call_globals(call)));
    const ls_status status =
        named ? ls_signature_bind(out, whole, named, error) : ls_fail_memory(error);
    if (status != LS_OK) ls_error_prefix(error, "the joined pieces do not fit the single function");
    if (status == LS_OK) pass_fills_on(*out, fills);
    return status;
}

typedef struct spreading {
    const ls_sequence *sequence;
    const ls_value *args; /* Of the whole. */
    size_t *taken;        /* From each, in bytes of a tensor or a string, or in items. */
} spreading;

/* As much of `all` as `old` holds, from `*taken` on. */
static ls_value *next_piece(const ls_value *all, const ls_value *old, size_t *taken) {
    const size_t start = *taken;
    const ls_kind kind = ls_value_kind(old);
    if (kind == LS_TENSOR && ls_value_kind(all) == LS_TENSOR) {
        *taken += ls_tensor_size(old);
        if (*taken == start || *taken > ls_tensor_size(all)) return ls_value_ref(old);
        ls_value *piece =
            ls_tensor_unfilled(ls_tensor_dtype(old), ls_tensor_rank(old), ls_tensor_shape(old));
        const size_t size = ls_dtype_size(ls_tensor_dtype(all));
        if (piece)
            ls_tensor_gather(ls_tensor_data(piece), all, start / size, (*taken - start) / size);
        return piece;
    }
    if (kind == LS_STRING) {
        *taken = MIN(start + ls_length(old), ls_length(all));
        return ls_string_n(ls_as_string(all) + start, *taken - start);
    }
    if (!ls_is_sequence(all)) return ls_value_ref(all);
    if (!ls_is_sequence(old)) return ls_value_ref(ls_item(all, (*taken)++));
    LS_AUTO(ls_value) *items = ls_container_for(kind, ls_length(old));
    for (size_t i = 0; i < ls_length(old); i++)
        if (ls_append(items, ls_value_ref(ls_item(all, (*taken)++))) != LS_OK) return NULL;
    return LS_TAKE(items);
}

static ls_value *spread_to_turn(const ls_sequence_step *step, const ls_value *call,
                                const void *user) {
    const spreading *from = user;
    LS_AUTO(ls_value) *changed = ls_value_ref(call);
    for (size_t i = 0; changed && i < step->own_count; i++) {
        const ls_parameter *own = &step->signature->parameters[i];
        const ls_parameter *whole = ls_whole_parameter(from->sequence, own->name);
        if (!whole || own->direction == LS_OUT || own->is_size || own->type->kind == LS_TYPE_NUMBER)
            continue;
        const size_t position = (size_t)(whole - from->sequence->whole->parameters);
        if (ls_whole_share(from->sequence, own->name) != LS_SHARE_JOINED) from->taken[position] = 0;
        const ls_value *old = ls_item(ls_call_args(call), i);
        LS_AUTO(ls_value) *piece =
            next_piece(ls_item(from->args, position), old, &from->taken[position]);
        if (ls_value_identical(piece, old)) continue;
        LS_AUTO(ls_value) *before = LS_TAKE(changed);
        changed = ls_call_replacing(before, i, LS_TAKE(piece));
    }
    return LS_TAKE(changed);
}

ls_value *ls_pieces_spread(const ls_sequence *sequence, const ls_value *call,
                           const ls_value *whole) {
    size_t taken[LS_MAX_PARAMETERS] = {0};
    return ls_turns_changed(sequence, call, spread_to_turn,
                            &(spreading){sequence, ls_call_args(whole), taken});
}

/* Outcomes */

/* An output as the call left it. If it may be joined or cut, its elements are in one row. */
static ls_value *valid_part(const ls_signature *signature, const ls_parameter *parameter,
                            const ls_value *after, const ls_value *result, bool is_joined) {
    const ls_value *args = ls_call_args(after);
    const ls_value *value = ls_item(args, (size_t)(parameter - signature->parameters));
    const ls_expr *valid = parameter->clauses[LS_CLAUSE_VALID];
    const bool is_tensor = ls_value_kind(value) == LS_TENSOR;
    if ((!valid && !is_joined) || (!is_tensor && !ls_is_sequence(value)))
        return ls_value_ref(value);
    size_t count = is_tensor ? ls_tensor_count(value) : ls_length(value);
    if (valid) {
        LS_AUTO(ls_value) *flat = ls_flat_copy(signature, args);
        if (ls_append(flat, ls_value_ref(result)) != LS_OK) return NULL;
        ls_shape lanes = {0};
        ls_shape_add_type(&lanes, parameter->type->element);
        ls_wide kept = 0;
        if (ls_expr_integer(&kept, valid, flat) && kept < (ls_wide)count)
            count = MIN(count, kept < 0 ? 0 : (size_t)kept * ls_shape_elements(&lanes));
    }
    LS_AUTO(ls_value) *part =
        is_tensor ? ls_tensor_unfilled(ls_tensor_dtype(value), LS_SHAPE((int64_t)count))
                  : ls_container(LS_LIST, 0, NULL);
    if (is_tensor && part && count) ls_tensor_gather(ls_tensor_data(part), value, 0, count);
    for (size_t i = 0; !is_tensor && i < count; i++)
        if (ls_append(part, ls_value_ref(ls_item(value, i))) != LS_OK) return NULL;
    return LS_TAKE(part);
}

static bool is_compared(const ls_sequence *sequence, size_t position) {
    const ls_parameter *parameter = &sequence->whole->parameters[position];
    return parameter->direction != LS_IN && !parameter->is_null &&
           !ls_counts_valid(sequence->whole, position);
}

/* The step whose result is compared; or NULL. */
static const ls_sequence_step *compared_step(const ls_sequence *sequence) {
    const ls_sequence_step *step = ls_result_step(sequence);
    const bool is_for_one_piece = step && ls_counts_valid(step->signature, SIZE_MAX) &&
                                  ls_counts_valid(sequence->whole, SIZE_MAX);
    return is_for_one_piece ? NULL : step;
}

static ls_status replace_result(ls_outcome *outcome, ls_value *outputs) {
    ls_value_free(outcome->result);
    outcome->result = outputs;
    return LS_OK;
}

ls_status ls_whole_gather(ls_outcome *outcome, const ls_sequence *sequence, ls_error *error) {
    const ls_signature *whole = sequence->whole;
    LS_AUTO(ls_value) *outputs = ls_container(LS_DICT, 0, NULL);
    if (!outputs) return ls_fail_memory(error);
    if (compared_step(sequence))
        LS_TRY(ls_add_item(outputs, ls_string("result"), ls_value_ref(outcome->result), error));
    for (size_t i = 0; i < whole->count; i++) {
        const ls_parameter *parameter = &whole->parameters[i];
        if (!is_compared(sequence, i)) continue;
        const bool is_joined = ls_whole_share(sequence, parameter->name) == LS_SHARE_JOINED;
        LS_TRY(ls_add_item(outputs, ls_string(parameter->name),
                           valid_part(whole, parameter, outcome->after, outcome->result, is_joined),
                           error));
    }
    return replace_result(outcome, LS_TAKE(outputs));
}

/* All the pieces of an output; or, if it is not joined, what the last turn that has it left. */
static ls_value *gathered(const ls_outcome *outcome, const ls_sequence *sequence,
                          const ls_parameter *output) {
    const ls_value *turns = ls_call_args(outcome->after);
    const bool is_joined = ls_whole_share(sequence, output->name) == LS_SHARE_JOINED;
    LS_AUTO(ls_value) *pieces = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(turns); i++) {
        const ls_sequence_step *step = ls_turn_step(sequence, ls_item(turns, i));
        const ls_parameter *piece = ls_step_parameter(step, output->name);
        if (piece &&
            ls_append(pieces, valid_part(step->signature, piece, ls_turn_call(ls_item(turns, i)),
                                         ls_item(outcome->result, i), is_joined)) != LS_OK)
            return NULL;
    }
    if (!is_joined && ls_length(pieces))
        return ls_value_ref(ls_item(pieces, ls_length(pieces) - 1));
    const ls_type *leaf = ls_type_leaf(output->type);
    if (!ls_length(pieces) && output->type->kind == LS_TYPE_POINTER && leaf->kind == LS_TYPE_NUMBER)
        return ls_tensor(leaf->dtype, LS_SHAPE(0), NULL);
    return joined(pieces, output->type);
}

ls_status ls_pieces_gather(ls_outcome *outcome, const ls_sequence *sequence, ls_error *error) {
    const ls_value *turns = ls_call_args(outcome->after);
    const ls_sequence_step *last = compared_step(sequence);
    LS_AUTO(ls_value) *outputs = ls_container(LS_DICT, 0, NULL);
    if (!outputs) return ls_fail_memory(error);
    for (size_t i = ls_length(turns); last && !ls_length(outputs) && i-- > 0;)
        if (ls_turn_step(sequence, ls_item(turns, i)) == last)
            LS_TRY(ls_add_item(outputs, ls_string("result"),
                               ls_value_ref(ls_item(outcome->result, i)), error));
    for (size_t i = 0; i < sequence->whole->count; i++) {
        const ls_parameter *output = &sequence->whole->parameters[i];
        if (is_compared(sequence, i))
            LS_TRY(ls_add_item(outputs, ls_string(output->name),
                               gathered(outcome, sequence, output), error));
    }
    return replace_result(outcome, LS_TAKE(outputs));
}
