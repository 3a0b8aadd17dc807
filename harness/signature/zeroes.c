/* Values of a type, filled with zeroes. */
#include "base/error.h"
#include "signature/parameter.h"
#include "value/tensor.h"
#include <string.h>

static const size_t MAX_BUFFER_BYTES = (size_t)1 << 32;
/* Each struct is a dict, which takes far more memory than its bytes. */
static const size_t MAX_STRUCTS = (size_t)1 << 22;

static ls_value *zeroes(const ls_type *type, const ls_shape *outer);

static ls_value *zero_struct(const ls_type *type) {
    LS_AUTO(ls_value) *dict = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < type->count; i++) {
        const ls_member *member = &type->members[i];
        if (ls_put_field(dict, member->name, zeroes(member->type, NULL)) != LS_OK) return NULL;
    }
    return LS_TAKE(dict);
}

static ls_value *zero_structs(const ls_type *type, const ls_shape *shape, size_t axis) {
    if (axis == shape->rank) return zero_struct(type);
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    for (int64_t i = 0; i < shape->extents[axis]; i++)
        if (ls_append(list, zero_structs(type, shape, axis + 1)) != LS_OK) return NULL;
    return LS_TAKE(list);
}

/* `outer` holds a buffer's dimensions, and is NULL for what is passed by value. */
static ls_value *zeroes(const ls_type *type, const ls_shape *outer) {
    if (!outer && ls_type_is_integer(type))
        return type->dtype == LS_B8 ? ls_bool(false) : ls_int(0);
    ls_shape shape = outer ? *outer : (ls_shape){0};
    ls_shape_add_type(&shape, type);
    const ls_type *leaf = ls_type_leaf(type);
    if (ls_type_is_buffer(type)) return ls_null();
    if (leaf->kind == LS_TYPE_STRUCT) return zero_structs(leaf, &shape, 0);
    if (leaf->kind != LS_TYPE_NUMBER) return ls_null();
    return ls_tensor(leaf->dtype, shape.rank, shape.extents, NULL);
}

/* A string cannot hold zeroes, so it holds the digit. */
static ls_value *zero_string(size_t length) {
    LS_AUTO(char) *text = malloc(length + 1);
    return text ? ls_string_n(memset(text, '0', length), length) : NULL;
}

static bool is_too_large(const ls_type *element, const ls_shape *shape) {
    if (element->kind != LS_TYPE_STRUCT)
        return element->size && ls_shape_elements(shape) > MAX_BUFFER_BYTES / element->size;
    /* Rows take memory even when they are empty. */
    ls_shape lists = *shape;
    for (; lists.rank; lists.rank--)
        if (ls_shape_elements(&lists) > MAX_STRUCTS) return true;
    return false;
}

ls_status ls_parameter_zeroes(ls_value **out, const ls_parameter *parameter, const ls_value *args,
                              ls_error *error) {
    *out = NULL;
    const ls_type *type = parameter->type;
    ls_shape shape;
    if (parameter->is_null) return (*out = ls_null()) ? LS_OK : ls_fail_memory(error);
    if (!ls_parameter_shape(&shape, parameter, args))
        return ls_fail(error, LS_E_SIGNATURE,
                       "a length of %s is negative or undefined; narrow the domains of its sizes",
                       parameter->name);
    if (ls_type_is_buffer(type) && is_too_large(type->element, &shape)) {
        LS_AUTO_TEXT extents = {0};
        ls_text_add_extents(&extents, &shape);
        return ls_fail(error, LS_E_LIMIT, "%s%s is too large; narrow the domains of its sizes",
                       parameter->name, ls_text_string(&extents));
    }
    if (type->kind == LS_TYPE_STRING)
        *out = zero_string(shape.rank ? (size_t)shape.extents[0] : 0);
    else
        *out = type->kind == LS_TYPE_POINTER ? zeroes(type->element, &shape) : zeroes(type, NULL);
    return *out ? LS_OK : ls_fail_memory(error);
}
