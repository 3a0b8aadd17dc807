#include "signature/type.h"

#include "value/tensor.h"
#include <inttypes.h>
#include <limits.h>
#include <string.h>

ls_type *ls_type_number(ls_dtype dtype, const char *spelling) {
    LS_AUTO(ls_type) *type = calloc(1, sizeof *type);
    if (!type) return NULL;
    *type = (ls_type){.kind = LS_TYPE_NUMBER,
                      .spelling = strdup(spelling),
                      .size = ls_dtype_size(dtype),
                      .alignment = ls_dtype_size(ls_dtype_part(dtype)),
                      .dtype = dtype};
    return type->spelling ? LS_TAKE(type) : NULL;
}

ls_type *ls_type_pointer(ls_type *element) {
    LS_AUTO(ls_type) *type = element ? calloc(1, sizeof *type) : NULL;
    if (!type) {
        ls_type_free(element);
        return NULL;
    }
    *type = (ls_type){.kind = LS_TYPE_POINTER,
                      .spelling = ls_format("%s *", element->spelling),
                      .size = sizeof(void *),
                      .alignment = _Alignof(void *),
                      .element = element};
    return type->spelling ? LS_TAKE(type) : NULL;
}

ls_type *ls_type_array(ls_type *element, size_t size) {
    LS_AUTO(ls_type) *type = ls_type_pointer(element);
    if (!type) return NULL;
    type->kind = LS_TYPE_ARRAY;
    type->size = size;
    type->alignment = element->alignment;
    type->count = size / element->size;
    free(type->spelling);
    type->spelling = ls_format("%s[%zu]", element->spelling, type->count);
    return type->spelling ? LS_TAKE(type) : NULL;
}

static bool copy_members(ls_type *copy, const ls_type *type) {
    copy->members = calloc(type->count + 1, sizeof *copy->members);
    for (size_t i = 0; copy->members && i < type->count; i++) {
        ls_member *member = &copy->members[i];
        *member = type->members[i];
        member->name = strdup(member->name);
        member->type = ls_type_copy(member->type);
        if (!member->name || !member->type) return false;
    }
    return copy->members != NULL;
}

static bool copy_enumerators(ls_type *copy, const ls_type *type) {
    copy->enumerators = calloc(type->count + 1, sizeof *copy->enumerators);
    if (!copy->enumerators) return false;
    memcpy(copy->enumerators, type->enumerators, type->count * sizeof *copy->enumerators);
    ls_words_add_all(&copy->enumerator_names, ls_words_list(&type->enumerator_names));
    return !copy->enumerator_names.failed;
}

ls_type *ls_type_copy(const ls_type *type) {
    LS_AUTO(ls_type) *copy = calloc(1, sizeof *copy);
    if (!copy) return NULL;
    *copy = (ls_type){.kind = type->kind,
                      .size = type->size,
                      .alignment = type->alignment,
                      .dtype = type->dtype,
                      .count = type->count,
                      .hides = type->hides,
                      .points_to_const = type->points_to_const,
                      .promise = type->promise,
                      .indirections = type->indirections,
                      .holds_table = type->holds_table,
                      .is_retyped = type->is_retyped};
    if (type->target && !(copy->target = strdup(type->target))) return NULL;
    if (type->declared && !(copy->declared = ls_type_copy(type->declared))) return NULL;
    if (type->spelling && !(copy->spelling = strdup(type->spelling))) return NULL;
    if (type->obstacle && !(copy->obstacle = strdup(type->obstacle))) return NULL;
    if (type->element && !(copy->element = ls_type_copy(type->element))) return NULL;
    if (type->members && !copy_members(copy, type)) return NULL;
    if (type->enumerators && !copy_enumerators(copy, type)) return NULL;
    return LS_TAKE(copy);
}

void ls_type_free(ls_type *type) {
    if (!type) return;
    for (size_t i = 0; type->members && i < type->count; i++) {
        free(type->members[i].name);
        ls_type_free(type->members[i].type);
    }
    ls_type_free(type->element);
    ls_type_free(type->declared);
    free(type->target);
    ls_words_clear(&type->enumerator_names);
    free(type->members);
    free(type->enumerators);
    free(type->spelling);
    free(type->obstacle);
    free(type);
}

const ls_type *ls_type_declared(const ls_type *type) {
    return type->declared ? type->declared : type;
}

bool ls_type_is_integer(const ls_type *type) {
    return type->kind == LS_TYPE_NUMBER && !ls_dtype_is_float(type->dtype);
}

bool ls_type_is_buffer(const ls_type *type) {
    return type->kind == LS_TYPE_POINTER || type->kind == LS_TYPE_STRING;
}

bool ls_type_is_unnamed_pointer(const ls_type *type) {
    while (type->kind == LS_TYPE_ARRAY) type = type->element;
    return type->hides == LS_HIDES_POINTER || type->hides == LS_HIDES_FUNCTION;
}

bool ls_type_is_spelled(const ls_type *type, const char *spelling) {
    return type && type->spelling && strcmp(type->spelling, spelling) == 0;
}

const ls_type *ls_type_leaf(const ls_type *type) {
    while (type->element) type = type->element;
    return type;
}

const ls_type *ls_type_unsupported(const ls_type *type) {
    type = ls_type_leaf(type);
    if (type->kind == LS_TYPE_UNSUPPORTED) return type;
    for (size_t i = 0; type->members && i < type->count; i++) {
        const ls_type *found = ls_type_unsupported(type->members[i].type);
        if (found) return found;
    }
    return NULL;
}

bool ls_type_enumerator(ls_wide *out, const ls_type *type, const char *name) {
    for (size_t i = 0; i < type->enumerator_names.count; i++) {
        if (strcmp(type->enumerator_names.items[i], name) != 0) continue;
        *out = ls_wide_of_bits(type->dtype, (uint64_t)type->enumerators[i]);
        return true;
    }
    return false;
}

void ls_shape_add_type(ls_shape *shape, const ls_type *type) {
    for (; type->element && shape->rank < LS_MAX_SHAPE; type = type->element)
        shape->extents[shape->rank++] = (int64_t)type->count;
}

size_t ls_shape_elements(const ls_shape *shape) {
    size_t count = 1;
    bool overflowed = false;
    for (size_t i = 0; i < shape->rank; i++) {
        if (shape->extents[i] == 0) return 0;
        overflowed |= __builtin_mul_overflow(count, shape->extents[i], &count);
    }
    return overflowed ? SIZE_MAX : count;
}

bool ls_shape_equal(const ls_shape *left, const ls_shape *right) {
    return left->rank == right->rank &&
           memcmp(left->extents, right->extents, left->rank * sizeof *left->extents) == 0;
}

void ls_text_add_extents(ls_text *text, const ls_shape *shape) {
    for (size_t i = 0; i < shape->rank; i++)
        ls_text_printf(text, "[%" PRId64 "]", shape->extents[i]);
}

ls_limits ls_integer_limits(ls_dtype dtype, unsigned bit_width) {
    if (dtype == LS_B8) return (ls_limits){0, 1};
    const size_t bits = bit_width ? bit_width : ls_dtype_size(dtype) * CHAR_BIT;
    const ls_wide span = (ls_wide)1 << bits;
    if (ls_dtype_is_signed(dtype)) return (ls_limits){-span / 2, span / 2 - 1};
    return (ls_limits){0, span - 1};
}

ls_wide ls_wide_of_bits(ls_dtype dtype, uint64_t bits) {
    return ls_dtype_is_signed(dtype) ? (ls_wide)(int64_t)bits : (ls_wide)bits;
}

ls_wide ls_wide_of_value(const ls_value *integer) {
    const int64_t number = ls_as_int(integer);
    return number < 0 ? (ls_wide)number : (ls_wide)ls_as_uint(integer);
}

ls_value *ls_value_of_wide(ls_wide number) {
    return number <= INT64_MAX ? ls_int((int64_t)number) : ls_uint((uint64_t)number);
}

void ls_text_add_limits(ls_text *text, ls_limits limits) {
    ls_text_printf(text, "%" PRId64 "..%" PRIu64, (int64_t)limits.least, (uint64_t)limits.most);
}
