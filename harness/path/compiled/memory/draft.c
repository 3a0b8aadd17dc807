#include "path/compiled/memory/draft.h"

#include "base/error.h"
#include "path/compiled/marshal.h"
#include "path/compiled/memory/links.h"
#include "value/value.h"
#include <string.h>
#include <sys/param.h>

enum { SHOWN_VALUE_WIDTH = 80 };

ls_status ls_batch_add_input(uint64_t *out, ls_batch *batch, const void *data, size_t size,
                             ls_error *error) {
    const size_t start = ls_batch_aligned(batch->length);
    if (size > PTRDIFF_MAX || !LS_GROW(batch->inputs, batch->capacity, start + size + 1))
        return ls_fail_memory(error);
    if (data)
        memcpy(batch->inputs + start, data, size);
    else
        memset(batch->inputs + start, 0, size);
    batch->length = start + size;
    *out = start;
    return LS_OK;
}

uint64_t ls_plan_add_output(ls_host_plan *plan, size_t size) {
    const size_t start = plan->reply_size;
    plan->reply_size = ls_batch_aligned(start + size);
    return start;
}

ls_status ls_draft_misfit(const ls_draft *draft, const char *name, const ls_type *type,
                          const ls_value *value) {
    LS_AUTO_TEXT shown = {0};
    ls_text_add_value(&shown, value, SHOWN_VALUE_WIDTH);
    return ls_fail(draft->error, LS_E_SIGNATURE, "%s of %s has type %s, and cannot take %s", name,
                   draft->callee->name, type ? type->spelling : "bytes", ls_text_string(&shown));
}

/* What C itself asks of a pointer's address. */
static size_t declared_alignment(const ls_type *type) {
    const ls_type *declared = ls_type_declared(type);
    const bool is_direct = declared->kind == LS_TYPE_POINTER && !declared->element->hides;
    return MAX(is_direct ? ls_pointee_alignment(declared) : 1, type->promise);
}

static size_t alignment_of(const ls_draft *draft, const ls_parameter *parameter, size_t stated) {
    const ls_type *type = parameter->type;
    /* Behind `void *`, a clause may ask for less than the type that an --arg gave. */
    size_t alignment =
        stated && type->is_retyped ? declared_alignment(type) : ls_pointee_alignment(type);
    const ls_signature *own =
        draft->pass == draft->plan->passes ? draft->callee->forward : draft->callee->backward;
    const ls_type *own_type = own->parameters[draft->argument].type;
    /* Types that match differ only in what they promise, unless one of them is `void *`. */
    const bool are_alike = !type->declared && !own_type->declared && own_type->element &&
                           type->element &&
                           own_type->element->alignment == type->element->alignment;
    if (!parameter->is_field)
        alignment = MAX(alignment, are_alike ? own_type->promise : declared_alignment(own_type));
    return MAX(alignment, stated ? stated : draft->callee->checked->alignment);
}

static ls_status apply_layout(ls_demand *demand, const ls_draft *draft,
                              const ls_parameter *parameter, const ls_value *value) {
    ls_piece *piece = &demand->piece;
    const ls_layout *layout = &demand->layout;
    const char *cause = ls_parameter_layout(&demand->layout, parameter, draft->flat);
    if (cause)
        return ls_fail(draft->error, LS_E_SIGNATURE, "%s of %s breaks its contract: %s",
                       parameter->name, draft->callee->name, cause);
    const size_t size = parameter->type->element->size;
    piece->at = layout->at * (int64_t)size;
    piece->pad = layout->pad;
    if (!parameter->clauses[LS_CLAUSE_STRIDE] && !parameter->type->indirections) return LS_OK;
    const size_t row_size = (size_t)layout->row_length * size;
    if ((ls_wide)row_size * layout->rows != piece->row_size)
        return ls_draft_misfit(draft, parameter->name, parameter->type, value);
    piece->row_size = row_size;
    if (parameter->type->indirections) return LS_OK;
    piece->rows = (size_t)layout->rows;
    piece->stride = layout->stride * (int64_t)size;
    if (piece->stride < 0) piece->start = ls_piece_span(piece) - (piece->rows ? row_size : 0);
    return LS_OK;
}

ls_status ls_draft_measure(ls_demand *out, const ls_draft *draft, const ls_parameter *parameter,
                           const ls_value *value) {
    const bool has_layout = ls_parameter_has_layout(parameter);
    out->piece = (ls_piece){.name = parameter->name,
                            .argument = draft->argument,
                            .rows = 1,
                            .row_size = ls_marshalled_size(parameter->type, value),
                            .element_size = ls_pointee_size(parameter->type),
                            .is_writable = parameter->direction != LS_IN && !parameter->is_const};
    if (has_layout) LS_TRY(apply_layout(out, draft, parameter, value));
    out->alignment = alignment_of(draft, parameter, has_layout ? out->layout.alignment : 0);
    return LS_OK;
}

ls_status ls_draft_add_buffer(ls_draft *draft, ls_demand *demand, size_t size) {
    ls_pass_lists *lists = draft->lists;
    const uint32_t index = draft->pass->buffer_count;
    if (index == LS_HOST_MAX_BUFFERS)
        return ls_fail(draft->error, LS_E_LIMIT,
                       "a call may have %d buffers and rows; lower the sizes of %s with --arg",
                       LS_HOST_MAX_BUFFERS, demand->piece.name);
    if (index == lists->buffer_capacity &&
        !LS_GROW(lists->buffers, lists->buffer_capacity, index + 1))
        return ls_fail_memory(draft->error);
    demand->piece.buffer = draft->pass->buffer_count++;
    lists->buffers[index] =
        (ls_host_buffer){.size = size,
                         .alignment = demand->alignment,
                         .anchor = demand->piece.start + (uint64_t)demand->piece.at,
                         .output = ls_plan_add_output(draft->plan, size),
                         .follows = LS_HOST_NONE};
    return ls_batch_add_input(&lists->buffers[index].input, draft->batch, NULL, size, draft->error);
}

ls_status ls_draft_add_piece(ls_draft *draft, const ls_piece *piece) {
    ls_batch *batch = draft->batch;
    if (batch->piece_count == batch->piece_capacity &&
        !LS_GROW(batch->pieces, batch->piece_capacity, batch->piece_count + 1))
        return ls_fail_memory(draft->error);
    batch->pieces[batch->piece_count++] = *piece;
    draft->pass->piece_count++;
    return LS_OK;
}

void ls_draft_store(ls_draft *draft, const ls_piece *piece, const char *dense, bool adds_junk) {
    const ls_host_buffer *buffer = &draft->lists->buffers[piece->buffer];
    char *bytes = draft->batch->inputs + buffer->input;
    if (adds_junk)
        ls_junk_fill(
            bytes, buffer->size,
            (ls_junk){draft->placement, draft->junk_count++, dense, piece->rows * piece->row_size});
    ls_piece_scatter(bytes, piece, dense);
}

ls_status ls_draft_marshal(char **out, const ls_draft *draft, const ls_parameter *parameter,
                           const ls_value *value, size_t size) {
    *out = calloc(size + 1, 1);
    if (!*out) return ls_fail_memory(draft->error);
    if (ls_marshal(*out, size, parameter->type, value)) return LS_OK;
    return ls_draft_misfit(draft, parameter->name, parameter->type, value);
}

ls_status ls_draft_put(ls_draft *draft, const ls_piece *piece, const ls_parameter *parameter,
                       const ls_value *value, bool adds_junk) {
    LS_TRY(ls_draft_add_piece(draft, piece));
    if (adds_junk || ls_piece_has_junk(piece)) {
        LS_AUTO(char) *dense = NULL;
        LS_TRY(ls_draft_marshal(&dense, draft, parameter, value, piece->rows * piece->row_size));
        ls_draft_store(draft, piece, dense, adds_junk);
    } else {
        char *bytes =
            draft->batch->inputs + draft->lists->buffers[piece->buffer].input + piece->start;
        if (!ls_marshal(bytes, piece->rows * piece->row_size, parameter->type, value))
            return ls_draft_misfit(draft, parameter->name, parameter->type, value);
    }
    if (!parameter->type->element || parameter->type->element->kind == LS_TYPE_NUMBER) return LS_OK;
    return ls_draft_link_elements(draft, draft->batch->piece_count - 1, parameter->type->element,
                                  value);
}

ls_status ls_draft_put_alone(ls_draft *draft, ls_demand *demand, const ls_parameter *parameter,
                             const ls_value *value) {
    const ls_piece *piece = &demand->piece;
    LS_TRY(ls_draft_add_buffer(draft, demand, ls_piece_span(piece) + piece->pad));
    return ls_draft_put(draft, piece, parameter, value, ls_piece_has_junk(piece));
}

void ls_draft_point_at(ls_draft *draft, const ls_piece *piece) {
    draft->arguments[draft->argument] =
        (ls_host_argument){LS_HOST_BY_POINTER, piece->buffer, (int64_t)piece->start + piece->at};
}

ls_status ls_draft_pass_value(ls_draft *draft, const ls_parameter *parameter,
                              const ls_value *value) {
    const ls_type *type = parameter->type;
    uint64_t input = 0;
    LS_TRY(ls_batch_add_input(&input, draft->batch, NULL, type->size, draft->error));
    draft->arguments[draft->argument] =
        (ls_host_argument){.passing = LS_HOST_BY_VALUE, .offset = (int64_t)input};
    const bool is_pointer = type->kind == LS_TYPE_FUNCTION || type->hides == LS_HIDES_FUNCTION;
    if (!is_pointer && !ls_marshal(draft->batch->inputs + input, type->size, type, value))
        return ls_draft_misfit(draft, parameter->name, type, value);
    return type->kind == LS_TYPE_NUMBER ? LS_OK
                                        : ls_draft_link_value(draft, input, parameter, value);
}
