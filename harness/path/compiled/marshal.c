#include "path/compiled/marshal.h"

#include "value/tensor.h"
#include <limits.h>
#include <string.h>

static bool has_elements(const ls_type *type) {
    return type->kind == LS_TYPE_ARRAY || type->kind == LS_TYPE_VECTOR;
}

static const ls_type *innermost(const ls_type *type) {
    while (has_elements(type)) type = type->element;
    return type;
}

size_t ls_pointee_size(const ls_type *pointer) {
    const ls_type *leaf = ls_type_leaf(pointer);
    return pointer->kind == LS_TYPE_POINTER && leaf->size ? leaf->size : 1;
}

size_t ls_pointee_alignment(const ls_type *pointer) {
    const bool is_known = pointer->kind == LS_TYPE_POINTER && pointer->element->alignment;
    const size_t natural = is_known ? pointer->element->alignment : 1;
    return pointer->promise > natural ? pointer->promise : natural;
}

bool ls_type_has_number(const ls_type *type, bool (*test)(ls_dtype dtype)) {
    type = innermost(type);
    for (size_t i = 0; type->kind == LS_TYPE_STRUCT && i < type->count; i++)
        if (ls_type_has_number(type->members[i].type, test)) return true;
    return type->kind == LS_TYPE_NUMBER && (!test || test(type->dtype));
}

bool ls_type_has_only_numbers(const ls_type *type) {
    type = innermost(type);
    for (size_t i = 0; type->kind == LS_TYPE_STRUCT && i < type->count; i++)
        if (!ls_type_has_only_numbers(type->members[i].type)) return false;
    return type->kind == LS_TYPE_NUMBER || type->kind == LS_TYPE_STRUCT;
}

static bool is_pointer(const ls_type *type) {
    return ls_type_is_buffer(type) || type->kind == LS_TYPE_FUNCTION ||
           ls_type_is_unnamed_pointer(type);
}

bool ls_type_has_pointer(const ls_type *type) {
    type = innermost(type);
    for (size_t i = 0; type->kind == LS_TYPE_STRUCT && i < type->count; i++)
        if (ls_type_has_pointer(type->members[i].type)) return true;
    return is_pointer(type);
}

static bool is_text(const ls_value *value) {
    return ls_value_kind(value) == LS_STRING || ls_value_kind(value) == LS_BYTES;
}

size_t ls_marshalled_size(const ls_type *type, const ls_value *like) {
    if (!ls_type_is_buffer(type)) return type->size;
    if (is_text(like)) return ls_length(like) + (ls_value_kind(like) == LS_STRING);
    if (ls_value_kind(like) == LS_TENSOR) return ls_tensor_size(like);
    if (!ls_is_sequence(like)) return ls_pointee_size(type);
    size_t size = 0;
    for (size_t i = 0; i < ls_length(like); i++) size += ls_marshalled_size(type, ls_item(like, i));
    return size;
}

/* Bit-fields fill bytes from the low bit, as on every little-endian machine. */

static void store_bits(char *out, const ls_member *member, uint64_t bits) {
    for (size_t i = 0, at = member->bit_offset; i < member->bit_width; i++, at++)
        out[at / CHAR_BIT] = (char)(out[at / CHAR_BIT] | (char)((bits >> i & 1) << at % CHAR_BIT));
}

static uint64_t load_bits(const char *bytes, const ls_member *member) {
    uint64_t bits = 0;
    for (size_t i = 0, at = member->bit_offset; i < member->bit_width; i++, at++)
        bits |= (uint64_t)((unsigned char)bytes[at / CHAR_BIT] >> at % CHAR_BIT & 1) << i;
    const uint64_t sign = UINT64_C(1) << (member->bit_width - 1);
    return ls_dtype_is_signed(member->type->dtype) ? (bits ^ sign) - sign : bits;
}

/* To bytes */

static uint64_t integer_bits(const ls_value *value) {
    return ls_as_float(value) < 0 ? (uint64_t)ls_as_int(value) : ls_as_uint(value);
}

static bool put_tensor(char *out, size_t size, ls_dtype dtype, const ls_value *tensor) {
    const size_t count = ls_tensor_count(tensor), step = ls_dtype_size(dtype);
    const ls_dtype given = ls_tensor_dtype(tensor);
    if (size / step != count || (given != dtype && ls_dtype_is_complex(given))) return false;
    if (given == dtype) {
        ls_tensor_gather(out, tensor, 0, count);
        return true;
    }
    const bool are_integers = !ls_dtype_is_float(given) && !ls_dtype_is_float(dtype);
    for (size_t i = 0; i < count; i++, out += step) {
        const void *element = ls_tensor_element(tensor, i);
        if (are_integers)
            ls_element_store_bits(dtype, out, ls_element_load_bits(given, element));
        else
            ls_element_store(dtype, out, ls_element_load(given, element));
    }
    return true;
}

static bool put_number(char *out, ls_dtype dtype, const ls_value *value) {
    const ls_kind kind = ls_value_kind(value);
    if (ls_dtype_is_float(dtype))
        ls_element_store(dtype, out, ls_as_float(value));
    else
        ls_element_store_bits(dtype, out, dtype == LS_B8 ? ls_as_bool(value) : integer_bits(value));
    return kind == LS_BOOL || kind == LS_INT || (kind == LS_FLOAT && ls_dtype_is_float(dtype));
}

static bool put_struct(char *out, const ls_type *type, const ls_value *value) {
    if (ls_value_kind(value) != LS_DICT) return false;
    for (size_t i = 0; i < type->count; i++) {
        const ls_member *member = &type->members[i];
        const ls_value *field = ls_field(value, member->name);
        if (is_pointer(member->type)) continue;
        if (!field) return false;
        if (member->bit_width)
            store_bits(out, member, integer_bits(field));
        else if (!ls_marshal(out + member->bit_offset / CHAR_BIT, member->type->size, member->type,
                             field))
            return false;
    }
    return true;
}

/* Fills `size` bytes with things of the type `leaf`, however the value nests them. */
static bool put_leaves(char *out, size_t size, const ls_type *leaf, const ls_value *value,
                       size_t depth) {
    if (ls_value_kind(value) == LS_NULL) return true;
    if (ls_is_sequence(value)) {
        const size_t count = ls_length(value), step = count ? size / count : 0;
        for (size_t i = 0; i < count; i++)
            if (depth == LS_MAX_SHAPE ||
                !put_leaves(out + i * step, step, leaf, ls_item(value, i), depth + 1))
                return false;
        return count * step == size;
    }
    if (leaf->kind == LS_TYPE_STRUCT) return size == leaf->size && put_struct(out, leaf, value);
    if (leaf->kind != LS_TYPE_NUMBER) return false;
    if (ls_value_kind(value) == LS_TENSOR) return put_tensor(out, size, leaf->dtype, value);
    return size == leaf->size && put_number(out, leaf->dtype, value);
}

bool ls_marshal(void *out, size_t size, const ls_type *type, const ls_value *value) {
    const ls_type *leaf = ls_type_leaf(type);
    const bool takes_bytes = ls_type_is_buffer(type) ? ls_pointee_size(type) == 1 : leaf->size == 1;
    if (takes_bytes && is_text(value)) {
        if (ls_length(value) <= size) memcpy(out, ls_as_string(value), ls_length(value));
        return ls_length(value) <= size;
    }
    if (takes_bytes && ls_type_is_buffer(type) && ls_value_kind(value) == LS_TENSOR)
        return put_tensor(out, size, ls_tensor_dtype(value), value);
    return put_leaves(out, size, leaf, value, 0);
}

/* From bytes */

static ls_value *integer_value(ls_dtype dtype, uint64_t bits) {
    if (dtype == LS_B8) return ls_bool(bits != 0);
    return ls_dtype_is_signed(dtype) ? ls_int((int64_t)bits) : ls_uint(bits);
}

static ls_value *get_struct(const char *bytes, const ls_type *type) {
    LS_AUTO(ls_value) *fields = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < type->count; i++) {
        const ls_member *member = &type->members[i];
        if (!ls_type_has_number(member->type, NULL)) continue;
        ls_value *field =
            member->bit_width
                ? integer_value(member->type->dtype, load_bits(bytes, member))
                : ls_unmarshal(bytes + member->bit_offset / CHAR_BIT, member->type, NULL);
        if (ls_put_field(fields, member->name, field) != LS_OK) return NULL;
    }
    return LS_TAKE(fields);
}

static ls_value *get_sequence(const char *bytes, const ls_type *type) {
    ls_shape shape = {0};
    ls_shape_add_type(&shape, type);
    const ls_type *leaf = innermost(type);
    if (leaf->kind == LS_TYPE_NUMBER)
        return ls_tensor(leaf->dtype, shape.rank, shape.extents, bytes);
    LS_AUTO(ls_value) *items = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < type->count; i++, bytes += type->element->size)
        if (ls_append(items, ls_unmarshal(bytes, type->element, NULL)) != LS_OK) return NULL;
    return LS_TAKE(items);
}

static ls_value *get_buffer(const char *bytes, const ls_type *pointer, const ls_value *like) {
    const ls_kind kind = ls_value_kind(like);
    if (kind == LS_STRING) return ls_string_n(bytes, strnlen(bytes, ls_length(like) + 1));
    if (kind == LS_BYTES) return ls_bytes(bytes, ls_length(like));
    if (kind == LS_TENSOR)
        return ls_tensor(ls_tensor_dtype(like), ls_tensor_rank(like), ls_tensor_shape(like), bytes);
    if (!ls_is_sequence(like)) return ls_unmarshal(bytes, ls_type_leaf(pointer), NULL);
    LS_AUTO(ls_value) *items = ls_container(kind, 0, NULL);
    for (size_t i = 0; i < ls_length(like); i++) {
        if (ls_append(items, get_buffer(bytes, pointer, ls_item(like, i))) != LS_OK) return NULL;
        bytes += ls_marshalled_size(pointer, ls_item(like, i));
    }
    return LS_TAKE(items);
}

ls_value *ls_unmarshal(const void *bytes, const ls_type *type, const ls_value *like) {
    if (ls_type_is_buffer(type)) return like ? get_buffer(bytes, type, like) : ls_null();
    if (has_elements(type)) return get_sequence(bytes, type);
    if (type->kind == LS_TYPE_STRUCT) return get_struct(bytes, type);
    if (type->kind != LS_TYPE_NUMBER) return ls_null();
    if (ls_dtype_is_float(type->dtype)) return ls_tensor(type->dtype, 0, NULL, bytes);
    return integer_value(type->dtype, ls_element_load_bits(type->dtype, bytes));
}
