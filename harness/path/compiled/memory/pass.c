#include "path/compiled/memory/pass.h"

#include "base/error.h"
#include "path/compiled/marshal.h"
#include "path/compiled/memory/links.h"
#include "value/tensor.h"
#include <sys/param.h>

/* The forward pass */

/* The caller's memory behind an argument; empty if no other argument can share it. */
typedef struct extent {
    uintptr_t start, end;
} extent;

static bool is_declared_alias(const ls_signature *signature, size_t position) {
    for (size_t i = 0; i < signature->alias_count; i++)
        if (signature->aliases[i].first == position || signature->aliases[i].second == position)
            return true;
    return false;
}

static extent extent_of(const ls_draft *draft, size_t position) {
    const ls_value *value = ls_item(draft->flat, position);
    const ls_type *type = ls_callee_parameter(draft->callee, position)->type;
    if (!ls_type_is_buffer(type) || type->indirections || ls_value_kind(value) == LS_NULL)
        return (extent){0, 0};
    if (ls_value_kind(value) == LS_TENSOR && ls_tensor_is_contiguous(value)) {
        const uintptr_t start = (uintptr_t)ls_tensor_data(value);
        return (extent){start, start + ls_marshalled_size(type, value)};
    }
    /* Other values share memory only by being one object, for which its address stands. */
    const bool may_share =
        ls_value_kind(value) == LS_TENSOR || is_declared_alias(draft->callee->checked, position);
    return may_share ? (extent){(uintptr_t)value, (uintptr_t)value + 1} : (extent){0, 0};
}

static bool overlap(extent left, extent right) {
    return left.start < left.end && right.start < right.end && left.start < right.end &&
           right.start < left.end;
}

/* Widens an extent to all that overlap it, directly or through others. */
static extent widen(extent whole, const extent *extents, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const extent other = extents[i];
        if (!overlap(whole, other) || (other.start >= whole.start && other.end <= whole.end))
            continue;
        return widen((extent){MIN(other.start, whole.start), MAX(other.end, whole.end)}, extents,
                     count);
    }
    return whole;
}

static ls_status measure_argument(ls_demand *out, ls_draft *draft, size_t position) {
    draft->argument = (uint32_t)position;
    LS_TRY(ls_draft_measure(out, draft, ls_callee_parameter(draft->callee, position),
                            ls_item(draft->flat, position)));
    out->piece.name = draft->callee->checked->parameters[position].name;
    return LS_OK;
}

static bool is_alone(const extent *extents, size_t position, size_t count) {
    for (size_t i = position + 1; i < count; i++)
        if (extents[i].start < extents[position].end && overlap(extents[position], extents[i]))
            return false;
    return true;
}

static ls_status pass_own_buffer(ls_draft *draft, const ls_parameter *parameter,
                                 const ls_value *value) {
    ls_demand demand;
    LS_TRY(ls_draft_measure(&demand, draft, parameter, value));
    demand.piece.name = draft->callee->checked->parameters[draft->argument].name;
    LS_TRY(ls_draft_put_alone(draft, &demand, parameter, value));
    ls_draft_point_at(draft, &demand.piece);
    return LS_OK;
}

/* Gives the argument at `first`, and all that share memory with it, one buffer. */
static ls_status pass_shared_buffer(ls_draft *draft, size_t first, const extent *extents) {
    const size_t count = draft->callee->forward->count;
    const extent whole = widen(extents[first], extents, count);
    ls_demand lead, other;
    ls_piece pieces[LS_HOST_MAX_ARGUMENTS], *end = pieces;
    size_t size = 0;
    bool has_junk = false;
    for (size_t i = first; i < count; i++) {
        if (i != first && !overlap(whole, extents[i])) continue;
        ls_demand *demand = i == first ? &lead : &other;
        LS_TRY(measure_argument(demand, draft, i));
        const size_t offset = extents[i].start - whole.start;
        if (demand->piece.stride != lead.piece.stride || (offset && lead.piece.stride))
            return ls_fail(draft->error, LS_E_SIGNATURE,
                           "%s and %s of %s share memory, but not their stride", lead.piece.name,
                           demand->piece.name, draft->callee->name);
        size = MAX(size, offset + ls_piece_span(&demand->piece) + demand->piece.pad);
        lead.alignment = MAX(lead.alignment, demand->alignment);
        has_junk |= ls_piece_has_junk(&demand->piece);
        *end = demand->piece;
        end++->start += offset;
    }
    LS_TRY(ls_draft_add_buffer(draft, &lead, size));
    for (ls_piece *piece = pieces; piece < end; piece++) {
        piece->buffer = lead.piece.buffer;
        draft->argument = piece->argument;
        ls_draft_point_at(draft, piece);
        LS_TRY(ls_draft_put(draft, piece, ls_callee_parameter(draft->callee, piece->argument),
                            ls_item(draft->flat, piece->argument), has_junk && piece == pieces));
    }
    return LS_OK;
}

/* Aliases share their table, and so their rows. */
static ls_status pass_rows(ls_draft *draft, size_t position) {
    const ls_parameter *parameter = ls_callee_parameter(draft->callee, position);
    const ls_value *value = ls_item(draft->flat, position);
    for (size_t i = 0; i < position && ls_tensor_count(value); i++) {
        const ls_value *other = ls_item(draft->flat, i);
        if (ls_tensor_data(other) != ls_tensor_data(value) ||
            ls_tensor_size(other) != ls_tensor_size(value) ||
            ls_callee_parameter(draft->callee, i)->type->indirections !=
                parameter->type->indirections)
            continue;
        draft->arguments[position] = draft->arguments[i];
        return LS_OK;
    }
    return ls_draft_pass_rows(draft, parameter, value);
}

ls_status ls_draft_forward(ls_draft *draft) {
    const size_t count = draft->callee->forward->count;
    extent extents[LS_HOST_MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++) {
        extents[i] = extent_of(draft, i);
        draft->arguments[i] = (ls_host_argument){.passing = LS_HOST_NULL};
    }
    for (uint32_t i = 0; i < count; i++) {
        const ls_parameter *parameter = ls_callee_parameter(draft->callee, i);
        const ls_value *value = ls_item(draft->flat, i);
        draft->argument = i;
        if (!ls_type_is_buffer(parameter->type))
            LS_TRY(ls_draft_pass_value(draft, parameter, value));
        else if (draft->arguments[i].passing != LS_HOST_NULL || ls_value_kind(value) == LS_NULL)
            continue;
        else if (parameter->type->indirections)
            LS_TRY(pass_rows(draft, i));
        else if (is_alone(extents, i, count))
            LS_TRY(pass_own_buffer(draft, parameter, value));
        else
            LS_TRY(pass_shared_buffer(draft, i, extents));
    }
    return LS_OK;
}

/* The backward pass */

static const ls_parameter *own_parameter(const ls_draft *draft) {
    return &draft->callee->backward->parameters[draft->argument];
}

/* A buffer of its own that is laid out for `like`, and holds `value` or else zeroes. */
static ls_status pass_like(ls_draft *draft, const ls_parameter *contract, const ls_value *like,
                           const ls_value *value) {
    ls_demand demand;
    LS_TRY(ls_draft_measure(&demand, draft, contract, like));
    demand.piece.name = own_parameter(draft)->name;
    demand.piece.is_writable = own_parameter(draft)->direction != LS_IN;
    if (!ls_type_is_buffer(contract->type))
        demand.piece.element_size = ls_type_leaf(contract->type)->size;
    LS_TRY(ls_draft_put_alone(draft, &demand, contract, value));
    ls_draft_point_at(draft, &demand.piece);
    return LS_OK;
}

static ls_status pass_result_gradient(ls_draft *draft, const ls_value *gradient) {
    if (!ls_type_is_buffer(own_parameter(draft)->type))
        return ls_draft_pass_value(draft, own_parameter(draft), gradient);
    return pass_like(
        draft,
        &(ls_parameter){.name = own_parameter(draft)->name, .type = draft->callee->forward->result},
        NULL, gradient);
}

/* An output of the forward pass comes in as that pass left it. */
static void follow(ls_draft *draft, const ls_draft *forward, size_t argument) {
    const ls_host_argument *source = &forward->arguments[argument];
    ls_host_buffer *buffer = &draft->lists->buffers[draft->arguments[draft->argument].buffer];
    buffer->follows = source->buffer;
    buffer->input = forward->lists->buffers[source->buffer].input +
                    (uint64_t)(source->offset - draft->arguments[draft->argument].offset);
}

static ls_status pass_bound_argument(ls_draft *draft, const ls_draft *forward, ls_binding binding,
                                     const ls_value *of_outputs) {
    const ls_parameter *contract = ls_callee_parameter(draft->callee, binding.argument);
    const ls_value *value = ls_item(draft->flat, binding.argument);
    const bool is_input = draft->callee->checked->parameters[binding.argument].direction == LS_IN;
    if (forward->arguments[binding.argument].passing == LS_HOST_NULL) return LS_OK;
    if (!ls_type_is_buffer(own_parameter(draft)->type))
        return ls_draft_pass_value(
            draft, contract->type->declared ? contract : own_parameter(draft), value);
    if (binding.role == LS_ROLE_GRADIENT)
        return pass_like(draft, contract, value,
                         is_input ? NULL : ls_item(of_outputs, binding.argument));
    LS_TRY(pass_like(draft, contract, value, value));
    if (!is_input) follow(draft, forward, binding.argument);
    return LS_OK;
}

ls_status ls_draft_backward(ls_draft *draft, const ls_draft *forward,
                            const ls_value *output_gradients) {
    for (uint32_t i = 0; i < draft->callee->backward->count; i++) {
        const ls_binding binding = draft->callee->bindings[i];
        draft->argument = i;
        draft->arguments[i] = (ls_host_argument){.passing = LS_HOST_NULL};
        if (binding.role == LS_ROLE_RESULT)
            draft->arguments[i].passing = LS_HOST_FORWARD_RESULT;
        else if (binding.role == LS_ROLE_RESULT_GRADIENT)
            LS_TRY(pass_result_gradient(draft, ls_item(output_gradients, 0)));
        else
            LS_TRY(pass_bound_argument(draft, forward, binding, ls_item(output_gradients, 1)));
    }
    return LS_OK;
}
