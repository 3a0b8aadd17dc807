#include "check/exhaustive/cells.h"

#include "path/compiled/marshal.h"
#include <limits.h>

bool ls_has_plain_cells(const ls_type *type) {
    const ls_type *leaf = ls_type_leaf(type);
    if (type->kind == LS_TYPE_STRING) return false;
    if (leaf->kind != LS_TYPE_STRUCT) return leaf->kind == LS_TYPE_NUMBER;
    for (const ls_member *member = leaf->members; member < leaf->members + leaf->count; member++)
        if (member->bit_width || ls_type_has_pointer(member->type) ||
            !ls_has_plain_cells(member->type))
            return false;
    return true;
}

/* `whole` has a type of any kind, and its count is in bytes. */
static void add(ls_cells *cells, const ls_signature *signature, ls_cell whole) {
    const ls_type *leaf = ls_type_leaf(whole.type);
    const size_t count = leaf->size ? whole.count / leaf->size : 0;
    if (leaf->kind == LS_TYPE_NUMBER && count) {
        cells->failed |= !LS_GROW(cells->items, cells->capacity, cells->count + 1);
        if (cells->failed) return;
        whole.type = leaf;
        whole.count = count;
        cells->items[cells->count++] = whole;
        return;
    }
    for (size_t i = 0; i < count; i++)
        for (const ls_member *field = leaf->members; field < leaf->members + leaf->count; field++)
            add(cells, signature,
                (ls_cell){.offset = whole.offset + i * leaf->size + field->bit_offset / CHAR_BIT,
                          .count = field->type->size,
                          .type = field->type,
                          .owner =
                              field->field ? &signature->parameters[field->field] : whole.owner,
                          .is_member = true});
}

void ls_cells_add(ls_cells *cells, const ls_signature *signature, const ls_parameter *owner,
                  const ls_type *type, size_t size) {
    add(cells, signature, (ls_cell){.count = size, .type = type, .owner = owner});
}

void ls_cells_clear(ls_cells *cells) {
    free(cells->items);
    *cells = (ls_cells){0};
}
