/* Values of each kind of type. */
#include "signature/convert.h"

#include "base/error.h"
#include "signature/type.h"
#include "value/tensor.h"
#include <string.h>

/* Prefers the original, when `converted` holds the very same items in the same order. */
static ls_value *either(ls_value *converted, const ls_value *original) {
    bool is_same = ls_value_kind(converted) == ls_value_kind(original) &&
                   ls_length(converted) == ls_length(original);
    for (size_t i = 0; is_same && i < ls_length(converted); i++)
        is_same = ls_item(converted, i) == ls_item(original, i) &&
                  (!ls_key(converted, i) ||
                   ls_value_identical(ls_key(converted, i), ls_key(original, i)));
    return ls_value_ref(is_same ? original : converted);
}

static ls_status convert_member(ls_value *dict, const ls_member *member, const ls_value *given,
                                ls_error *error) {
    ls_value *item = NULL;
    ls_status status = LS_OK;
    if (!given && (member->field || ls_type_is_unnamed_pointer(member->type)))
        item = ls_null(); /* Binding gives a field what its contract implies. */
    else if (!given)
        status = ls_fail(error, LS_E_SIGNATURE, "it is missing");
    else if (member->bit_width)
        status = ls_convert_integer(&item, member->type, member->bit_width, given, error);
    else
        status = ls_convert(&item, member->type, given, error);
    if (status == LS_OK)
        return ls_put_field(dict, member->name, item) == LS_OK ? LS_OK : ls_fail_memory(error);
    ls_error_prefix(error, "field %s", member->name);
    return status;
}

static ls_status convert_struct(ls_value **out, const ls_type *type, const ls_value *value,
                                ls_error *error) {
    if (ls_value_kind(value) != LS_DICT)
        return ls_fail_value(value, "is not a dict of the struct's fields", error);
    LS_AUTO(ls_value) *dict = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < type->count; i++)
        LS_TRY(
            convert_member(dict, &type->members[i], ls_field(value, type->members[i].name), error));
    for (size_t i = 0; i < ls_length(value); i++)
        if (!ls_lookup(dict, ls_key(value, i)))
            return ls_fail_value(ls_key(value, i), "is not a field of the struct", error);
    *out = either(dict, value);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status convert_structs(ls_value **out, const ls_type *type, const ls_value *value,
                                 const ls_shape *shape, size_t axis, ls_error *error) {
    if (axis == shape->rank) return convert_struct(out, type, value, error);
    if (!ls_is_sequence(value) || (int64_t)ls_length(value) != shape->extents[axis]) {
        LS_AUTO(char) *complaint = ls_format("is not a list of %zu", (size_t)shape->extents[axis]);
        return complaint ? ls_fail_value(value, complaint, error) : ls_fail_memory(error);
    }
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(value); i++) {
        ls_value *item = NULL;
        LS_TRY(convert_structs(&item, type, ls_item(value, i), shape, axis + 1, error));
        if (ls_append(list, item) != LS_OK) return ls_fail_memory(error);
    }
    *out = either(list, value);
    return *out ? LS_OK : ls_fail_memory(error);
}

static bool has_shape(const ls_value *tensor, const ls_shape *shape, size_t from) {
    if (ls_tensor_rank(tensor) != from + shape->rank) return false;
    for (size_t i = 0; i < shape->rank; i++)
        if (ls_tensor_shape(tensor)[from + i] != shape->extents[i]) return false;
    return true;
}

ls_value *ls_reshaped(const ls_value *tensor, const ls_shape *shape) {
    if (has_shape(tensor, shape, 0)) return ls_value_ref(tensor);
    return ls_tensor_view_of(tensor, ls_tensor_dtype(tensor), shape->rank, shape->extents, NULL,
                             ls_tensor_data(tensor));
}

/* A float, a vector or a fixed array. */
static ls_status convert_fixed(ls_value **out, const ls_type *type, const ls_value *value,
                               ls_error *error) {
    const ls_type *leaf = ls_type_leaf(type);
    ls_shape shape = {0};
    ls_shape_add_type(&shape, type);
    if (leaf->kind == LS_TYPE_STRUCT) return convert_structs(out, leaf, value, &shape, 0, error);
    LS_AUTO(ls_value) *tensor = NULL;
    LS_TRY(ls_convert_tensor(&tensor, leaf, value, error));
    if (ls_tensor_count(tensor) != ls_shape_elements(&shape))
        return ls_fail(error, LS_E_SIGNATURE, "%zu numbers were given, and %s holds %zu",
                       ls_tensor_count(tensor), type->spelling, ls_shape_elements(&shape));
    *out = ls_reshaped(tensor, &shape);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status convert_buffer(ls_value **out, const ls_type *element, const ls_value *value,
                                ls_error *error) {
    ls_shape shape = {0};
    if (element->kind == LS_TYPE_STRUCT) {
        for (const ls_value *level = value; ls_is_sequence(level) && shape.rank < LS_MAX_DIMENSIONS;
             level = ls_item(level, 0))
            shape.extents[shape.rank++] = (int64_t)ls_length(level);
        return convert_structs(out, element, value, &shape, 0, error);
    }
    LS_AUTO(ls_value) *tensor = NULL;
    LS_TRY(ls_convert_tensor(&tensor, ls_type_leaf(element), value, error));
    ls_shape_add_type(&shape, element);
    const size_t rank = ls_tensor_rank(tensor), lanes = ls_shape_elements(&shape);
    if (rank >= shape.rank && has_shape(tensor, &shape, rank - shape.rank)) {
        *out = LS_TAKE(tensor);
        return LS_OK;
    }
    if (!lanes || ls_tensor_count(tensor) % lanes != 0)
        return ls_fail(error, LS_E_SIGNATURE, "%zu numbers do not make whole vectors of %zu",
                       ls_tensor_count(tensor), lanes);
    shape = (ls_shape){.rank = 1, .extents = {(int64_t)(ls_tensor_count(tensor) / lanes)}};
    ls_shape_add_type(&shape, element);
    *out = ls_reshaped(tensor, &shape);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status convert_string(ls_value **out, const ls_value *value, ls_error *error) {
    const char *text = ls_as_string(value);
    if (!text) return ls_fail_value(value, "is not a string", error);
    if (strlen(text) != ls_length(value))
        return ls_fail_value(value, "holds a NUL, which would end the string", error);
    *out = ls_value_kind(value) == LS_STRING ? ls_value_ref(value) : ls_string(text);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_convert(ls_value **out, const ls_type *type, const ls_value *value, ls_error *error) {
    *out = NULL;
    const ls_type *leaf = ls_type_leaf(type);
    const bool is_function = type->kind == LS_TYPE_FUNCTION;
    if (ls_value_kind(value) == LS_NULL &&
        (ls_type_is_buffer(type) || is_function || ls_type_is_unnamed_pointer(type))) {
        *out = ls_value_ref(value);
        return LS_OK;
    }
    if (is_function) return convert_string(out, value, error);
    if (leaf->kind != LS_TYPE_NUMBER && leaf->kind != LS_TYPE_STRUCT)
        return ls_fail(error, LS_E_SIGNATURE, "no value can stand for %s (%s)",
                       leaf->obstacle ? leaf->obstacle : "nothing", leaf->spelling);
    if (type->kind == LS_TYPE_STRING) return convert_string(out, value, error);
    if (type->kind == LS_TYPE_POINTER) return convert_buffer(out, type->element, value, error);
    if (ls_type_is_integer(type)) return ls_convert_integer(out, type, 0, value, error);
    return convert_fixed(out, type, value, error);
}
