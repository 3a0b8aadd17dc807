#include "path/compiled/memory/links.h"

#include "base/error.h"
#include "path/compiled/marshal.h"
#include "signature/contract/fields.h"
#include "value/value.h"
#include <limits.h>
#include <string.h>

/* Where some bytes lie: in a buffer, or at an input if that is LS_HOST_NONE. */
typedef struct site {
    int64_t buffer;
    uint64_t offset;
} site;

static site moved_by(site from, size_t bytes) { return (site){from.buffer, from.offset + bytes}; }

static ls_status add_link(ls_draft *draft, site slot, ls_host_target target) {
    ls_pass_lists *lists = draft->lists;
    if (!LS_GROW(lists->links, lists->link_capacity, draft->pass->link_count + 1))
        return ls_fail_memory(draft->error);
    lists->links[draft->pass->link_count++] = (ls_host_link){slot.buffer, slot.offset, target};
    const uint64_t base = slot.buffer == LS_HOST_NONE ? 0 : lists->buffers[slot.buffer].input;
    memcpy(draft->batch->inputs + base + slot.offset, &target, sizeof target);
    return LS_OK;
}

/* Null pointers are links too, so that it shows where a call points them. */
static ls_status add_nulls(ls_draft *draft, site slots, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(void *))
        LS_TRY(add_link(draft, moved_by(slots, offset), ls_host_target_in(LS_HOST_NOWHERE, 0)));
    return LS_OK;
}

static ls_status link_function(ls_draft *draft, site slot, const ls_parameter *parameter,
                               const ls_value *value) {
    if (ls_value_kind(value) == LS_NULL) return add_nulls(draft, slot, sizeof(void *));
    const ls_words *names = &draft->callee->functions;
    for (size_t i = 0; ls_as_string(value) && i < names->count; i++)
        if (strcmp(names->items[i], ls_as_string(value)) == 0)
            return add_link(draft, slot, ls_host_target_in(LS_HOST_FUNCTIONS, (int64_t)i));
    return ls_fail(draft->error, LS_E_SIGNATURE,
                   "%s of %s takes the name of a function that an --arg gives, as in '%s=&NAME'",
                   parameter->name, draft->callee->name, parameter->name);
}

/* Rows */

static ls_status add_table(ls_draft *draft, ls_piece piece, size_t length) {
    ls_demand table = {.piece = piece, .alignment = _Alignof(void *)};
    table.piece.row_size = length * sizeof(void *);
    table.piece.element_size = sizeof(void *);
    table.piece.is_table = true;
    table.piece.pad = 0;
    table.piece.at = 0;
    LS_TRY(ls_draft_add_buffer(draft, &table, table.piece.row_size));
    return ls_draft_add_piece(draft, &table.piece);
}

static ls_status add_row(ls_draft *draft, ls_demand *row, const char *dense) {
    LS_TRY(ls_draft_add_buffer(draft, row, row->piece.row_size + row->piece.pad));
    ls_draft_store(draft, &row->piece, dense, row->piece.pad > 0);
    return ls_draft_add_piece(draft, &row->piece);
}

static void set_positions(ls_piece *piece, const ls_shape *shape, size_t depth, size_t number) {
    piece->depth = (uint8_t)depth;
    for (size_t axis = depth; axis-- > 0; number /= (size_t)shape->extents[axis])
        piece->positions[axis] = (uint16_t)(number % (size_t)shape->extents[axis]);
}

/* The first table is `own_table`, if that is not NULL; otherwise it is the first piece added. */
static ls_status lay_rows(ls_draft *draft, const site *own_table, const ls_parameter *parameter,
                          const ls_value *value) {
    ls_demand row;
    LS_TRY(ls_draft_measure(&row, draft, parameter, value));
    const ls_shape *shape = &row.layout.shape;
    LS_AUTO(char) *dense = NULL;
    LS_TRY(ls_draft_marshal(&dense, draft, parameter, value,
                            (size_t)row.layout.rows * row.piece.row_size));
    const ls_batch *batch = draft->batch;
    size_t tables = batch->piece_count, count = 1;
    if (!own_table) LS_TRY(add_table(draft, row.piece, (size_t)shape->extents[0]));
    for (size_t depth = 1; depth <= parameter->type->indirections; depth++) {
        const size_t length = (size_t)shape->extents[depth - 1], first = batch->piece_count;
        count *= length;
        for (size_t i = 0; i < count; i++) {
            set_positions(&row.piece, shape, depth, i);
            if (depth < parameter->type->indirections)
                LS_TRY(add_table(draft, row.piece, (size_t)shape->extents[depth]));
            else
                LS_TRY(add_row(draft, &row, dense + i * row.piece.row_size));
            const site table = depth == 1 && own_table
                                   ? *own_table
                                   : (site){batch->pieces[tables + i / length].buffer, 0};
            LS_TRY(add_link(draft, moved_by(table, i % length * sizeof(void *)),
                            ls_piece_target(&batch->pieces[first + i])));
        }
        tables = first;
    }
    return ls_draft_link_elements(draft, tables, parameter->type->element, value);
}

ls_status ls_draft_pass_rows(ls_draft *draft, const ls_parameter *parameter,
                             const ls_value *value) {
    const size_t first = draft->batch->piece_count;
    LS_TRY(lay_rows(draft, NULL, parameter, value));
    ls_draft_point_at(draft, &draft->batch->pieces[first]);
    return LS_OK;
}

/* Fields */

static ls_status link_pointer(ls_draft *draft, site slot, const ls_parameter *field,
                              const ls_value *value) {
    const ls_type *type = field->type;
    const size_t first = draft->batch->piece_count;
    if (ls_value_kind(value) == LS_NULL) return add_nulls(draft, slot, type->size);
    if (type->holds_table) return lay_rows(draft, &slot, field, value);
    if (type->indirections) {
        LS_TRY(lay_rows(draft, NULL, field, value));
    } else {
        ls_demand demand;
        LS_TRY(ls_draft_measure(&demand, draft, field, value));
        LS_TRY(ls_draft_put_alone(draft, &demand, field, value));
    }
    return add_link(draft, slot, ls_piece_target(&draft->batch->pieces[first]));
}

/* Structs that follow each other, from a site on or through pieces. */
typedef struct structs {
    const ls_type *type;
    site start;
    const size_t *first_piece; /* Or NULL. */
    size_t done;
} structs;

static site next_site(const ls_draft *draft, structs *all) {
    const size_t offset = all->done++ * all->type->size;
    if (!all->first_piece) return moved_by(all->start, offset);
    const ls_piece *first = &draft->batch->pieces[*all->first_piece];
    const size_t row = first->row_size ? offset / first->row_size : 0;
    const ls_piece *piece = first + row / first->rows;
    const int64_t start = (int64_t)piece->start + (int64_t)(row % first->rows) * piece->stride;
    return (site){piece->buffer, (uint64_t)start + offset - row * first->row_size};
}

static ls_status link_structs(ls_draft *draft, structs *all, const ls_value *value);

static ls_status link_member(ls_draft *draft, site slot, const ls_member *member,
                             const ls_value *value) {
    const ls_type *type = member->type;
    const ls_parameter *field = &draft->callee->checked->parameters[member->field];
    if (ls_type_is_unnamed_pointer(type)) return add_nulls(draft, slot, type->size);
    if (type->kind == LS_TYPE_FUNCTION) return link_function(draft, slot, field, value);
    if (ls_type_is_buffer(type)) return link_pointer(draft, slot, field, value);
    if (!ls_type_has_pointer(type)) return LS_OK;
    return link_structs(draft, &(structs){.type = ls_type_leaf(type), .start = slot}, value);
}

static ls_status link_structs(ls_draft *draft, structs *all, const ls_value *value) {
    for (size_t i = 0; ls_is_sequence(value) && i < ls_length(value); i++)
        LS_TRY(link_structs(draft, all, ls_item(value, i)));
    if (ls_value_kind(value) != LS_DICT) return LS_OK;
    const site start = next_site(draft, all);
    if (!ls_flat_enter(draft->flat, all->type, value)) return ls_fail_memory(draft->error);
    for (size_t i = 0; i < all->type->count; i++) {
        const ls_member *member = &all->type->members[i];
        LS_TRY(link_member(draft, moved_by(start, member->bit_offset / CHAR_BIT), member,
                           ls_field(value, member->name)));
    }
    return LS_OK;
}

ls_status ls_draft_link_elements(ls_draft *draft, size_t first_piece, const ls_type *element,
                                 const ls_value *value) {
    if (ls_value_kind(value) == LS_TENSOR || !ls_type_has_pointer(element)) return LS_OK;
    return link_structs(
        draft, &(structs){.type = ls_type_leaf(element), .first_piece = &first_piece}, value);
}

ls_status ls_draft_link_value(ls_draft *draft, uint64_t input, const ls_parameter *parameter,
                              const ls_value *value) {
    const site start = {LS_HOST_NONE, input};
    const ls_type *type = parameter->type;
    if (ls_type_declared(type)->hides == LS_HIDES_FUNCTION)
        return link_function(draft, start, parameter, value);
    if (!ls_type_has_pointer(type)) return LS_OK;
    return link_structs(draft, &(structs){.type = ls_type_leaf(type), .start = start}, value);
}
