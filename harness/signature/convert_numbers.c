/* Numbers, and tensors of them, from scalars, tensors, text and nested lists. */
#include "base/error.h"
#include "signature/convert.h"
#include "signature/type.h"
#include "value/tensor.h"
#include <math.h>

enum { SHOWN_WIDTH = 60 };
static const double INTEGER_LIMIT = 0x1p65;

typedef struct number {
    bool is_integer;
    ls_wide integer;
    double real, imaginary;
} number;

ls_status ls_fail_value(const ls_value *value, const char *complaint, ls_error *error) {
    LS_AUTO_TEXT shown = {0};
    ls_text_add_value(&shown, value, SHOWN_WIDTH);
    return ls_fail(error, LS_E_SIGNATURE, "%s %s", ls_text_string(&shown), complaint);
}

static number from_integer(ls_wide integer) {
    return (number){.is_integer = true, .integer = integer, .real = (double)integer};
}

static number from_element(ls_dtype dtype, const unsigned char *element) {
    if (!ls_dtype_is_float(dtype))
        return from_integer(ls_wide_of_bits(dtype, ls_element_load_bits(dtype, element)));
    const ls_dtype part = ls_dtype_part(dtype);
    return (number){.real = ls_element_load(part, element),
                    .imaginary =
                        part == dtype ? 0 : ls_element_load(part, element + ls_dtype_size(part))};
}

/* An enumerator's name, or NaN or an infinity, which JSON can only hold as strings. */
static bool from_string(number *out, const ls_type *leaf, const char *text) {
    ls_wide integer = 0;
    if (ls_type_enumerator(&integer, leaf, text)) {
        *out = from_integer(integer);
        return true;
    }
    char *end = NULL;
    *out = (number){.real = ls_parse_double(text, &end)};
    return !*end && !isfinite(out->real);
}

static ls_status read_number(number *out, const ls_type *leaf, const ls_value *value,
                             ls_error *error) {
    const ls_kind kind = ls_value_kind(value);
    if (kind == LS_INT || kind == LS_BOOL)
        *out = from_integer(ls_wide_of_value(value));
    else if (kind == LS_FLOAT)
        *out = (number){.real = ls_as_float(value)};
    else if (ls_tensor_count(value) == 1)
        *out = from_element(ls_tensor_dtype(value), ls_tensor_element(value, 0));
    else if (kind != LS_STRING || !from_string(out, leaf, ls_as_string(value)))
        return ls_fail_value(value, "is not a number", error);
    return LS_OK;
}

static ls_status to_integer(ls_wide *out, const ls_type *leaf, unsigned bit_width, number given,
                            ls_error *error) {
    if (!given.is_integer && (given.imaginary != 0 || given.real != floor(given.real)))
        return ls_fail(error, LS_E_SIGNATURE, "%.17g is not an integer", given.real);
    *out = given.is_integer ? given.integer
                            : (ls_wide)fmax(-INTEGER_LIMIT, fmin(INTEGER_LIMIT, given.real));
    const ls_limits limits = ls_integer_limits(leaf->dtype, bit_width);
    if (*out >= limits.least && *out <= limits.most) return LS_OK;
    LS_AUTO_TEXT span = {0};
    ls_text_add_limits(&span, limits);
    return ls_fail(error, LS_E_SIGNATURE, "%.20g is outside the range of %s, %s", given.real,
                   leaf->spelling, ls_text_string(&span));
}

ls_status ls_convert_integer(ls_value **out, const ls_type *leaf, unsigned bit_width,
                             const ls_value *value, ls_error *error) {
    number given = {0};
    ls_wide integer = 0;
    LS_TRY(read_number(&given, leaf, value, error));
    LS_TRY(to_integer(&integer, leaf, bit_width, given, error));
    const ls_kind kind = leaf->dtype == LS_B8 ? LS_BOOL : LS_INT;
    *out = ls_value_kind(value) == kind ? ls_value_ref(value)
           : kind == LS_BOOL            ? ls_bool(integer != 0)
                                        : ls_value_of_wide(integer);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status store_real(void *element, ls_dtype dtype, double real, ls_error *error) {
    ls_element_store(dtype, element, real);
    if (!isfinite(real) || isfinite(ls_element_load(dtype, element))) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE, "%g is outside the range of %s", real,
                   ls_dtype_name(dtype));
}

/* Stores at *cursor, and moves it on. */
static ls_status store(unsigned char **cursor, const ls_type *leaf, number given, ls_error *error) {
    unsigned char *element = *cursor;
    *cursor += ls_dtype_size(leaf->dtype);
    if (ls_type_is_integer(leaf)) {
        ls_wide integer = 0;
        LS_TRY(to_integer(&integer, leaf, 0, given, error));
        ls_element_store_bits(leaf->dtype, element, (uint64_t)integer);
        return LS_OK;
    }
    const ls_dtype part = ls_dtype_part(leaf->dtype);
    LS_TRY(store_real(element, part, given.real, error));
    if (part != leaf->dtype)
        return store_real(element + ls_dtype_size(part), part, given.imaginary, error);
    if (given.imaginary == 0) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE, "a complex number does not fit %s", leaf->spelling);
}

/* Going by the first item at each level. */
static ls_status find_shape(ls_shape *shape, const ls_value *value, ls_error *error) {
    for (; ls_is_sequence(value) && shape->rank < LS_MAX_SHAPE; value = ls_item(value, 0))
        shape->extents[shape->rank++] = (int64_t)ls_length(value);
    if (ls_is_sequence(value) || shape->rank + ls_tensor_rank(value) > LS_MAX_SHAPE)
        return ls_fail(error, LS_E_LIMIT, "an array may have %d dimensions", LS_MAX_SHAPE);
    for (size_t i = 0; i < ls_tensor_rank(value); i++)
        shape->extents[shape->rank++] = ls_tensor_shape(value)[i];
    return LS_OK;
}

static bool is_rectangular(const ls_value *value, const ls_shape *shape, size_t axis) {
    if (!ls_is_sequence(value)) {
        if (axis + ls_tensor_rank(value) != shape->rank) return false;
        for (size_t i = axis; i < shape->rank; i++)
            if (ls_tensor_shape(value)[i - axis] != shape->extents[i]) return false;
        return true;
    }
    if (axis == shape->rank || (int64_t)ls_length(value) != shape->extents[axis]) return false;
    for (size_t i = 0; i < ls_length(value); i++)
        if (!is_rectangular(ls_item(value, i), shape, axis + 1)) return false;
    return true;
}

static ls_status fill(unsigned char **cursor, const ls_type *leaf, const ls_value *value,
                      ls_error *error) {
    if (ls_is_sequence(value)) {
        for (size_t i = 0; i < ls_length(value); i++)
            LS_TRY(fill(cursor, leaf, ls_item(value, i), error));
    } else if (ls_value_kind(value) == LS_TENSOR) {
        const ls_dtype dtype = ls_tensor_dtype(value);
        for (size_t i = 0, count = ls_tensor_count(value); i < count; i++)
            LS_TRY(store(cursor, leaf, from_element(dtype, ls_tensor_element(value, i)), error));
    } else {
        number given = {0};
        LS_TRY(read_number(&given, leaf, value, error));
        return store(cursor, leaf, given, error);
    }
    return LS_OK;
}

/* Where C itself deals in raw bytes, they are taken as they are. */
static bool takes_bytes_of(const ls_type *leaf, const ls_value *value) {
    if (ls_as_string(value))
        return ls_type_is_integer(leaf) && leaf->size == 1 && leaf->dtype != LS_B8;
    if (ls_value_kind(value) != LS_TENSOR || ls_tensor_dtype(value) == leaf->dtype) return false;
    return ls_type_is_spelled(leaf, "void") ||
           (ls_type_is_spelled(leaf, "char") && ls_tensor_dtype(value) == LS_U8);
}

static ls_value *bytes_of(ls_dtype dtype, const ls_value *value) {
    if (ls_as_string(value))
        return ls_tensor(dtype, LS_SHAPE((int64_t)ls_length(value)), ls_as_string(value));
    const size_t count = ls_tensor_count(value);
    const size_t size = count * ls_dtype_size(ls_tensor_dtype(value));
    ls_value *bytes = ls_tensor(dtype, LS_SHAPE((int64_t)size), NULL);
    if (bytes) ls_tensor_gather(ls_tensor_data(bytes), value, 0, count);
    return bytes;
}

ls_status ls_convert_tensor(ls_value **out, const ls_type *leaf, const ls_value *value,
                            ls_error *error) {
    if (takes_bytes_of(leaf, value)) {
        *out = bytes_of(leaf->dtype, value);
    } else if (ls_value_kind(value) == LS_TENSOR && ls_tensor_dtype(value) == leaf->dtype) {
        *out = ls_tensor_is_contiguous(value) ? ls_value_ref(value) : ls_tensor_clone(value);
    } else {
        ls_shape shape = {0};
        LS_TRY(find_shape(&shape, value, error));
        if (!is_rectangular(value, &shape, 0))
            return ls_fail_value(value, "has rows of different lengths", error);
        LS_AUTO(ls_value) *tensor = ls_tensor(leaf->dtype, shape.rank, shape.extents, NULL);
        unsigned char *cursor = ls_tensor_data(tensor);
        if (tensor) LS_TRY(fill(&cursor, leaf, value, error));
        *out = LS_TAKE(tensor);
    }
    return *out ? LS_OK : ls_fail_memory(error);
}
