/* The lifetime of values, scalars and custom types. */
#include "base/error.h"
#include "value/node.h"
#include <math.h>
#include <string.h>

static const ls_value null_value = {.kind = LS_NULL};
static const ls_value false_value = {.kind = LS_BOOL};
static const ls_value true_value = {.kind = LS_BOOL, .integer = {.bits = 1}};

const char *ls_kind_name(ls_kind kind) {
    static const char *const names[] = {"null",   "bool", "int",   "float", "string", "bytes",
                                        "tensor", "list", "tuple", "dict",  "set",    "custom"};
    return (size_t)kind < LS_LENGTH_OF(names) ? names[kind] : "unknown";
}

ls_value *ls_node_new(ls_kind kind, size_t extra) {
    ls_value *value = extra < PTRDIFF_MAX - sizeof *value ? malloc(sizeof *value + extra) : NULL;
    if (!value) return NULL;
    memset(value, 0, sizeof *value);
    atomic_init(&value->references, 1);
    value->kind = kind;
    return value;
}

ls_value *ls_value_ref(const ls_value *value) {
    ls_value *shared = (ls_value *)value;
    if (shared && ls_reference_count(shared))
        atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

bool ls_value_is_shared(const ls_value *value) { return ls_reference_count(value) > 1; }

/* Gives up one reference, and adds the value to the list of the dead if that was the last. */
static void drop(ls_value **dead, ls_value *value) {
    if (!value) return;
    const size_t references = atomic_load_explicit(&value->references, memory_order_acquire);
    if (references == 0) return;
    if (references > 1 &&
        atomic_fetch_sub_explicit(&value->references, 1, memory_order_acq_rel) > 1)
        return;
    value->next_dead = *dead;
    *dead = value;
}

static void drop_items(ls_value **dead, const ls_value *container) {
    for (size_t i = 0; i < container->container.count; i++) {
        if (ls_kind_is_keyed(container->kind)) {
            drop(dead, container->container.entries[i].key);
            drop(dead, container->container.entries[i].item);
        } else {
            drop(dead, container->container.items[i]);
        }
    }
}

/* The list runs through the dead values themselves, so no depth costs stack or memory. */
void ls_value_free(ls_value *value) {
    ls_value *dead = NULL;
    drop(&dead, value);
    while (dead) {
        ls_value *last = dead;
        dead = last->next_dead;
        if (ls_is_container(last)) {
            drop_items(&dead, last);
            ls_container_release(last);
        } else if (last->kind == LS_TENSOR) {
            drop(&dead, last->tensor.owner);
        } else if (last->kind == LS_CUSTOM && last->custom.type->release) {
            last->custom.type->release(last->custom.object);
        }
        free(last);
    }
}

ls_value *ls_null(void) { return (ls_value *)&null_value; }

ls_value *ls_bool(bool truth) { return (ls_value *)(truth ? &true_value : &false_value); }

ls_value *ls_uint(uint64_t number) {
    ls_value *value = ls_node_new(LS_INT, 0);
    if (value) value->integer.bits = number;
    return value;
}

ls_value *ls_int(int64_t number) {
    ls_value *value = ls_uint((uint64_t)number);
    if (value) value->integer.negative = number < 0;
    return value;
}

ls_value *ls_float(double number) {
    ls_value *value = ls_node_new(LS_FLOAT, 0);
    if (value) value->real = number;
    return value;
}

static ls_value *new_string(ls_kind kind, const void *data, size_t length) {
    if ((!data && length) || length == SIZE_MAX) return NULL;
    ls_value *value = ls_node_new(kind, length + 1);
    if (!value) return NULL;
    char *own = (char *)(value + 1);
    if (length) memcpy(own, data, length);
    own[length] = '\0';
    value->string.data = own;
    value->string.length = length;
    return value;
}

ls_value *ls_string(const char *text) { return text ? ls_string_n(text, strlen(text)) : NULL; }

ls_value *ls_string_n(const char *text, size_t length) {
    return new_string(LS_STRING, text, length);
}

ls_value *ls_bytes(const void *data, size_t length) { return new_string(LS_BYTES, data, length); }

ls_kind ls_value_kind(const ls_value *value) { return value ? value->kind : LS_NULL; }

/* Reads a bool, an int or a one-element tensor of either, without passing through a double. */
static bool read_integer(uint64_t *bits, bool *negative, const ls_value *value) {
    const ls_kind kind = ls_value_kind(value);
    if (kind == LS_BOOL || kind == LS_INT) {
        *bits = value->integer.bits;
        *negative = value->integer.negative;
        return true;
    }
    if (kind != LS_TENSOR || value->tensor.count != 1 || ls_dtype_is_float(value->tensor.dtype))
        return false;
    *bits = ls_element_load_bits(value->tensor.dtype, value->tensor.data);
    *negative = ls_dtype_is_signed(value->tensor.dtype) && (int64_t)*bits < 0;
    return true;
}

double ls_as_float(const ls_value *value) {
    uint64_t bits;
    bool negative;
    if (read_integer(&bits, &negative, value))
        return negative ? (double)(int64_t)bits : (double)bits;
    if (ls_value_kind(value) == LS_FLOAT) return value->real;
    return ls_tensor_count(value) == 1 ? ls_tensor_get(value, 0) : 0;
}

bool ls_as_bool(const ls_value *value) { return ls_as_float(value) != 0; }

int64_t ls_as_int(const ls_value *value) {
    uint64_t bits;
    bool negative;
    if (read_integer(&bits, &negative, value))
        return !negative && bits > INT64_MAX ? INT64_MAX : (int64_t)bits;
    ls_element_store(LS_I64, &bits, trunc(ls_as_float(value)));
    return (int64_t)bits;
}

uint64_t ls_as_uint(const ls_value *value) {
    uint64_t bits;
    bool negative;
    if (read_integer(&bits, &negative, value)) return negative ? 0 : bits;
    ls_element_store(LS_U64, &bits, trunc(ls_as_float(value)));
    return bits;
}

bool ls_int_is_negative(const ls_value *value) {
    uint64_t bits;
    bool negative;
    return read_integer(&bits, &negative, value) && negative;
}

const char *ls_as_string(const ls_value *value) {
    const ls_kind kind = ls_value_kind(value);
    return kind == LS_STRING || kind == LS_BYTES ? value->string.data : NULL;
}

ls_value *ls_custom(const ls_custom_type *type, void *object) {
    /* Later fields may only be read once `size` shows that they are there. */
    if (!type || !object || type->size < sizeof *type) return NULL;
    ls_value *value = type->name ? ls_node_new(LS_CUSTOM, 0) : NULL;
    if (!value) {
        if (type->release) type->release(object);
        return NULL;
    }
    value->custom.type = type;
    value->custom.object = object;
    return value;
}

const ls_custom_type *ls_custom_type_of(const ls_value *value) {
    return ls_value_kind(value) == LS_CUSTOM ? value->custom.type : NULL;
}

void *ls_as_custom(const ls_value *value, const ls_custom_type *type) {
    return type && ls_custom_type_of(value) == type ? value->custom.object : NULL;
}

ls_status ls_custom_parts(ls_value **out, const ls_value *custom, ls_error *error) {
    const ls_custom_type *type = custom->custom.type;
    *out = type->flatten ? type->flatten(custom->custom.object) : NULL;
    if (*out) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "cannot take a %s apart: %s", type->name,
                   type->flatten ? "its flatten() failed" : "give its type a flatten()");
}

ls_status ls_custom_rebuild(ls_value **out, const ls_value *like, const ls_value *parts,
                            ls_error *error) {
    const ls_custom_type *type = like->custom.type;
    *out = type->rebuild ? ls_custom(type, type->rebuild(like->custom.object, parts)) : NULL;
    if (*out) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "cannot make a %s from its parts: %s", type->name,
                   type->rebuild ? "its rebuild() failed" : "give its type a rebuild()");
}
