/* Nested values: what paths take and return, and what is compared.
 *
 * Values are reference counted. A constructor returns a new reference, or NULL for a bad argument
 * or a failed allocation. A function that takes a non-const value as a part consumes that
 * reference, even when it fails, and it fails when given NULL. So a nested value is one expression
 * with one check:
 *
 *     ls_value *batch = ls_dict(ls_string("ids"), ls_list(ls_int(4), ls_int(7)),
 *                               ls_string("x"), ls_vector_f32(0.5f, 1.5f));
 */
#ifndef LOCKSTEP_VALUE_H
#define LOCKSTEP_VALUE_H

#include <lockstep/status.h>

LS_BEGIN_DECLS

/* Deeper nesting, and so any cycle, is LS_E_LIMIT wherever a value is walked. */
#define LS_MAX_DEPTH 256

typedef struct ls_value ls_value;

typedef enum ls_kind {
    LS_NULL,
    LS_BOOL,
    LS_INT, /* any of int64_t and uint64_t */
    LS_FLOAT,
    LS_STRING,
    LS_BYTES,
    LS_TENSOR,
    LS_LIST,
    LS_TUPLE,
    LS_DICT,
    LS_SET,
    LS_CUSTOM,
} ls_kind;

typedef enum ls_dtype {
    LS_B8, /* bool, one byte each */
    LS_I8,
    LS_I16,
    LS_I32,
    LS_I64,
    LS_U8,
    LS_U16,
    LS_U32,
    LS_U64,
    LS_F16,
    LS_BF16,
    LS_F32,
    LS_F64,
    LS_C64,     /* two f32 */
    LS_C128,    /* two f64 */
    LS_F8_E4M3, /* finite or NaN, as PyTorch's float8_e4m3fn */
    LS_F8_E5M2,
} ls_dtype;

LS_API const char *ls_kind_name(ls_kind kind);
LS_API const char *ls_dtype_name(ls_dtype dtype); /* "bool", "i32", "bf16", "c64", "f8e4m3", ... */
LS_API bool ls_dtype_from_name(ls_dtype *out, const char *name);
LS_API size_t ls_dtype_size(ls_dtype dtype);

/* Lifetime */

LS_API ls_value *ls_value_ref(const ls_value *value); /* One more reference; accepts NULL. */
LS_API void ls_value_free(ls_value *value);           /* One fewer. */

/* A deep copy that owns all its memory. Parts that were one object, and tensors whose memory
 * overlapped, are shared in the same way within the copy. */
LS_API ls_status ls_value_copy(ls_value **out, const ls_value *value, ls_error *error);

/* Scalars */

LS_API ls_value *ls_null(void);
LS_API ls_value *ls_bool(bool truth);
LS_API ls_value *ls_int(int64_t number);
LS_API ls_value *ls_uint(uint64_t number);
LS_API ls_value *ls_float(double number);
LS_API ls_value *ls_string(const char *text);
LS_API ls_value *ls_string_n(const char *text, size_t length);
LS_API ls_value *ls_bytes(const void *data, size_t length);

LS_API ls_kind ls_value_kind(const ls_value *value); /* LS_NULL for NULL. */

/* These convert a bool, int, float or one-element tensor, saturating, and give 0 for the rest. */
LS_API bool ls_as_bool(const ls_value *value);
LS_API int64_t ls_as_int(const ls_value *value);
LS_API uint64_t ls_as_uint(const ls_value *value);
LS_API double ls_as_float(const ls_value *value);
/* The ls_length() bytes of a string or bytes, followed by a NUL; NULL for other kinds. */
LS_API const char *ls_as_string(const ls_value *value);

/* Tensors. Strides count elements and may be zero or negative; memory need not be aligned. */

/* An owned row-major tensor, copied from `data`, or zeroed if that is NULL. */
LS_API ls_value *ls_tensor(ls_dtype dtype, size_t rank, const int64_t *shape, const void *data);
/* A view of the caller's memory, which must outlive it. NULL strides mean row-major. */
LS_API ls_value *ls_tensor_view(ls_dtype dtype, size_t rank, const int64_t *shape,
                                const int64_t *strides, void *data);

LS_API ls_dtype ls_tensor_dtype(const ls_value *tensor);
LS_API size_t ls_tensor_rank(const ls_value *tensor);
LS_API const int64_t *ls_tensor_shape(const ls_value *tensor);
LS_API const int64_t *ls_tensor_strides(const ls_value *tensor);
LS_API size_t ls_tensor_count(const ls_value *tensor); /* 0 for other kinds. */
LS_API void *ls_tensor_data(const ls_value *tensor); /* The first element; NULL for other kinds. */
/* The element at a row-major position, whatever the strides; of a complex one, the real part.
 * Out of range, the first gives NaN and the second does nothing. Setting rounds and saturates. */
LS_API double ls_tensor_get(const ls_value *tensor, size_t position);
LS_API void ls_tensor_set(ls_value *tensor, size_t position, double number);

/* Containers */

/* A list, tuple or set of the items, or a dict of alternating keys and values. A dict keeps the
 * order of insertion. Any value may be a key or a member of a set, and must not change after. */
LS_API ls_value *ls_container(ls_kind kind, size_t count, ls_value *const *items);

LS_API ls_status ls_append(ls_value *list_tuple_or_set, ls_value *item);
LS_API ls_status ls_replace(ls_value *list_or_tuple, size_t position, ls_value *item);
LS_API ls_status ls_put(ls_value *dict, ls_value *key, ls_value *item);

/* Items of a container, or bytes of a string or bytes; otherwise 0. */
LS_API size_t ls_length(const ls_value *value);
/* These return NULL when there is no such item, or when given NULL. */
LS_API ls_value *ls_item(const ls_value *container, size_t position); /* Of a dict: the value. */
LS_API const ls_value *ls_key(const ls_value *dict, size_t position);
LS_API ls_value *ls_lookup(const ls_value *dict_or_set, const ls_value *key);
LS_API ls_value *ls_field(const ls_value *dict, const char *key);

/* Types of the user's own */

typedef struct ls_comparer ls_comparer; /* See compare.h. */

/* Registering a type is filling in this struct, which must outlive the type's values. */
typedef struct ls_custom_type {
    size_t size; /* sizeof(ls_custom_type) */
    const char *name;
    void *(*copy)(const void *object); /* NULL on failure. */
    void (*release)(void *object);
    /* Optional: the object's parts as a new value, in which tensors may be views of the object. */
    ls_value *(*flatten)(void *object);
    /* Optional: a new object like `like`, from parts shaped as flatten() gives them. */
    void *(*rebuild)(const void *like, const ls_value *parts);
    /* Optional: reports differences through the comparer. Without it, the parts are compared. */
    ls_status (*compare)(ls_comparer *comparer, const void *reference, const void *candidate);
} ls_custom_type;

LS_API ls_value *ls_custom(const ls_custom_type *type, void *object); /* Takes the object. */
LS_API void *ls_as_custom(const ls_value *value, const ls_custom_type *type); /* Or NULL. */

/* Flattening */

typedef struct ls_flatten_options {
    size_t size;
    const ls_value *key_order; /* Visit each dict in the order of its counterpart in this value. */
    bool (*keep)(const ls_value *tensor, void *user); /* Leave out the tensors that fail this. */
    void *user;
} ls_flatten_options;

static inline ls_flatten_options ls_flatten_defaults(void) {
    ls_flatten_options options = LS_ZEROED;
    options.size = sizeof options;
    return options;
}

/* A list of the value's tensors, depth first, sharing their memory. Keys are not visited. */
LS_API ls_status ls_flatten(ls_value **out, const ls_value *value,
                            const ls_flatten_options *options, ls_error *error);
/* The structure of `like` with `tensors` in the places that ls_flatten() visits. */
LS_API ls_status ls_rebuild(ls_value **out, const ls_value *like, const ls_value *tensors,
                            const ls_flatten_options *options, ls_error *error);

/* The value on one line, shortened to about `width` characters (0: whole). Free it with
 * ls_text_free(). NULL if memory runs out. */
LS_API char *ls_value_text(const ls_value *value, size_t width);

LS_END_DECLS

/* Shorthands. LS_ARRAY(type, ...) expands to two arguments, a count and a pointer, and evaluates
 * each item once. For an empty container, call ls_container(kind, 0, NULL). */
#ifdef __cplusplus
#include <initializer_list>
#define LS_ITEMS(type, ...) std::initializer_list<type>{__VA_ARGS__}.begin()
template <typename Item, size_t count> char (&ls_count_items(const Item (&)[count]))[count];
#define LS_COUNT(type, ...) sizeof(ls_count_items<type>({__VA_ARGS__}))
#else
#define LS_ITEMS(type, ...) ((type const[]){__VA_ARGS__})
#define LS_COUNT(type, ...) (sizeof LS_ITEMS(type, __VA_ARGS__) / sizeof(type))
#endif
#define LS_ARRAY(type, ...) LS_COUNT(type, __VA_ARGS__), LS_ITEMS(type, __VA_ARGS__)

#define ls_list(...) ls_container(LS_LIST, LS_ARRAY(ls_value *, __VA_ARGS__))
#define ls_tuple(...) ls_container(LS_TUPLE, LS_ARRAY(ls_value *, __VA_ARGS__))
#define ls_dict(...) ls_container(LS_DICT, LS_ARRAY(ls_value *, __VA_ARGS__))
#define ls_set(...) ls_container(LS_SET, LS_ARRAY(ls_value *, __VA_ARGS__))

/* Rank and shape, as in ls_tensor(LS_F32, LS_SHAPE(2, 3), data). */
#define LS_SHAPE(...) LS_ARRAY(int64_t, __VA_ARGS__)
#define ls_vector(dtype, type, ...)                                                                \
    ls_tensor(dtype, LS_SHAPE(LS_COUNT(type, __VA_ARGS__)), LS_ITEMS(type, __VA_ARGS__))
#define ls_vector_f32(...) ls_vector(LS_F32, float, __VA_ARGS__)
#define ls_vector_f64(...) ls_vector(LS_F64, double, __VA_ARGS__)

#endif
