#include "generate/deep/column.h"

#include "generate/shrink/resize.h"
#include "generate/text/texts.h"
#include "signature/type.h"
#include <string.h>

/* Adds the columns within `column` that belong to `owner`, a parameter or field. */
static bool add_columns(ls_columns *out, const ls_signature *signature, const ls_parameter *owner,
                        ls_column column) {
    const ls_type *type = column.slot.type;
    const ls_parameter *parameter = column.slot.parameter;
    if (type->kind != LS_TYPE_STRING) column.slot.type = type = ls_type_leaf(type);
    if (parameter->is_size || parameter->is_element_size || parameter->fixed ||
        parameter->direction == LS_OUT)
        return true;
    if (parameter == owner && (type->kind == LS_TYPE_NUMBER || type->kind == LS_TYPE_STRING)) {
        if (!LS_GROW(out->items, out->capacity, out->count + 1)) return false;
        out->items[out->count++] = column;
    }
    if (type->kind != LS_TYPE_STRUCT || column.depth == LS_COLUMN_DEPTH) return true;
    for (const ls_member *member = type->members; member < type->members + type->count; member++) {
        ls_column inner = column;
        inner.fields[inner.depth++] = member->name;
        inner.slot = (ls_slot){member->field ? &signature->parameters[member->field] : parameter,
                               member->type, member->bit_width};
        if (!add_columns(out, signature, owner, inner)) return false;
    }
    return true;
}

bool ls_columns_list(ls_columns *out, const ls_signature *signature) {
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        size_t root = signature->order[i];
        while (signature->parameters[root].is_field) root = signature->parameters[root].holder;
        const ls_parameter *argument = &signature->parameters[root];
        const ls_column whole = {.argument = root, .slot = {argument, argument->type, 0}};
        if (!add_columns(out, signature, &signature->parameters[signature->order[i]], whole))
            return false;
    }
    return true;
}

static bool is_string(const ls_column *column) { return column->slot.type->kind == LS_TYPE_STRING; }

static ls_dtype dtype_of(const ls_column *column) {
    return is_string(column) ? LS_U8 : column->slot.type->dtype;
}

ls_domain *ls_column_domain(const ls_column *column, const ls_signature *signature,
                            const ls_value *call) {
    const ls_type byte = {.kind = LS_TYPE_NUMBER, .dtype = LS_U8};
    ls_slot slot = column->slot;
    if (is_string(column) && slot.parameter->range_count == 0)
        return ls_domain_between(LS_U8, 1, UINT8_MAX);
    if (is_string(column)) slot.type = &byte;
    LS_AUTO(ls_value) *flat = ls_flat_args(signature, ls_call_args(call));
    return flat ? ls_domain_of_slot(&slot, flat) : NULL;
}

/* A walk over the parts of an argument that belong to a column. */
typedef struct walk {
    const ls_column *column;
    const ls_value *numbers; /* NULL while they are only counted. */
    size_t done;
    bool any_bytes; /* Otherwise a string must be UTF-8. */
} walk;

static bool leads_on(const walk *along, const ls_value *container, size_t position, size_t depth) {
    const char *key = ls_as_string(ls_key(container, position));
    return !key || (depth < along->column->depth && !strcmp(key, along->column->fields[depth]));
}

static size_t number_count(const walk *along, const ls_value *leaf) {
    const ls_kind kind = ls_value_kind(leaf);
    if (kind == LS_STRING) return is_string(along->column) ? ls_length(leaf) : 0;
    if (kind != LS_TENSOR) return kind == LS_INT || kind == LS_BOOL;
    return ls_tensor_dtype(leaf) == dtype_of(along->column) ? ls_tensor_count(leaf) : 0;
}

static char *next_number(const walk *along) {
    return (char *)ls_tensor_data(along->numbers) +
           along->done * ls_dtype_size(dtype_of(along->column));
}

static void gather(walk *along, const ls_value *value, size_t depth) {
    const ls_kind kind = ls_value_kind(value);
    for (size_t i = 0; ls_is_container(value) && i < ls_length(value); i++)
        if (leads_on(along, value, i, depth))
            gather(along, ls_item(value, i), depth + (kind == LS_DICT));
    const size_t count = number_count(along, value);
    if (count > 0 && along->numbers) {
        if (kind == LS_STRING)
            memcpy(next_number(along), ls_as_string(value), count);
        else if (kind == LS_TENSOR)
            ls_tensor_gather(next_number(along), value, 0, count);
        else
            ls_element_store_bits(dtype_of(along->column), next_number(along),
                                  (uint64_t)ls_wide_of_value(value));
    }
    along->done += count;
}

ls_value *ls_column_numbers(const ls_column *column, const ls_value *call, bool filled) {
    const ls_value *arg = ls_item(ls_call_args(call), column->argument);
    walk along = {.column = column};
    gather(&along, arg, 0);
    ls_value *numbers = ls_tensor_unfilled(dtype_of(column), LS_SHAPE((int64_t)along.done));
    if (numbers && filled) gather(&(walk){.column = column, .numbers = numbers}, arg, 0);
    return numbers;
}

static ls_value *new_leaf(walk *along, const ls_value *old) {
    const size_t count = number_count(along, old);
    if (count == 0) return ls_value_ref(old);
    const ls_kind kind = ls_value_kind(old);
    const ls_dtype dtype = dtype_of(along->column);
    char *first = next_number(along);
    along->done += count;
    if (kind == LS_STRING)
        return along->any_bytes || ls_is_utf8(first, count) ? ls_string_n(first, count)
                                                            : ls_value_ref(old);
    if (kind == LS_TENSOR && count == ls_tensor_count(along->numbers))
        return ls_tensor_view_of(along->numbers, dtype, ls_tensor_rank(old), ls_tensor_shape(old),
                                 NULL, first);
    if (kind == LS_TENSOR)
        return ls_tensor(dtype, ls_tensor_rank(old), ls_tensor_shape(old), first);
    const uint64_t bits = ls_element_load_bits(dtype, first);
    return kind == LS_BOOL ? ls_bool(bits != 0) : ls_value_of_wide(ls_wide_of_bits(dtype, bits));
}

static ls_value *scatter(walk *along, const ls_value *old, size_t depth) {
    if (!ls_is_container(old)) return new_leaf(along, old);
    const ls_kind kind = ls_value_kind(old);
    LS_AUTO(ls_value) *copy = ls_container_for(kind, ls_length(old));
    for (size_t i = 0; copy && i < ls_length(old); i++) {
        ls_value *item = leads_on(along, old, i, depth)
                             ? scatter(along, ls_item(old, i), depth + (kind == LS_DICT))
                             : ls_value_ref(ls_item(old, i));
        if (ls_add_item(copy, ls_value_ref(ls_key(old, i)), item, NULL) != LS_OK) return NULL;
    }
    return LS_TAKE(copy);
}

ls_value *ls_column_replace(const ls_column *column, const ls_signature *signature,
                            const ls_value *call, const ls_value *numbers) {
    LS_AUTO(ls_value) *args = ls_args_copy(call);
    walk along = {.column = column, .numbers = numbers, .any_bytes = signature->from_c};
    if (!args || ls_replace(args, column->argument,
                            scatter(&along, ls_item(args, column->argument), 0)) != LS_OK)
        return NULL;
    return ls_call_like(call, LS_TAKE(args), signature);
}
