/* Writes JSON as Python's json module does, NaN and Infinity included. */
#include "format/json/json.h"

#include "base/error.h"
#include "value/tensor.h"
#include <json-c/json.h>
#include <math.h>
#include <string.h>

static ls_status write_value(ls_text *out, const ls_value *value, size_t depth, ls_error *error);

static void write_element(ls_text *out, ls_dtype dtype, const void *element) {
    const double number = ls_element_load(dtype, element);
    const size_t start = out->length;
    if (dtype == LS_B8) {
        ls_text_add(out, number != 0 ? "true" : "false");
    } else if (!isfinite(number)) {
        ls_text_add(out, isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
    } else {
        ls_text_add_element(out, dtype, element);
        if (ls_dtype_is_float(dtype) && !strpbrk(ls_text_string(out) + start, ".e"))
            ls_text_add(out, ".0");
    }
}

static void write_axis(ls_text *out, const ls_value *tensor, size_t axis, size_t *position) {
    if (axis == ls_tensor_rank(tensor)) {
        write_element(out, ls_tensor_dtype(tensor), ls_tensor_element(tensor, (*position)++));
        return;
    }
    ls_text_add(out, "[");
    for (int64_t i = 0; i < ls_tensor_shape(tensor)[axis] && !out->failed; i++) {
        if (i) ls_text_add(out, ", ");
        write_axis(out, tensor, axis + 1, position);
    }
    ls_text_add(out, "]");
}

static ls_status write_string(ls_text *out, const ls_value *value, ls_error *error) {
    const ls_slice text = {ls_as_string(value), ls_length(value)};
    if (text.length > LS_MAX_HELD_BYTES || ls_slice_valid_utf8(text) < text.length)
        return ls_fail(error, LS_E_FORMAT, "a JSON string must be UTF-8, of at most %d MiB",
                       LS_MAX_HELD_BYTES >> 20);
    json_object *string = json_object_new_string_len(text.data, (int)text.length);
    const char *quoted =
        string ? json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE) : NULL;
    if (quoted) ls_text_add(out, quoted);
    json_object_put(string);
    return quoted ? LS_OK : ls_fail_memory(error);
}

static ls_status write_container(ls_text *out, const ls_value *value, size_t depth,
                                 ls_error *error) {
    const bool dict = ls_value_kind(value) == LS_DICT;
    ls_text_add(out, dict ? "{" : "[");
    for (size_t i = 0; i < ls_length(value); i++) {
        if (i) ls_text_add(out, ", ");
        if (dict) {
            if (ls_value_kind(ls_key(value, i)) != LS_STRING)
                return ls_fail(error, LS_E_FORMAT, "the keys of a JSON object must be strings");
            LS_TRY(write_string(out, ls_key(value, i), error));
            ls_text_add(out, ": ");
        }
        LS_TRY(write_value(out, ls_item(value, i), depth + 1, error));
    }
    ls_text_add(out, dict ? "}" : "]");
    return LS_OK;
}

static ls_status write_value(ls_text *out, const ls_value *value, size_t depth, ls_error *error) {
    if (depth + ls_tensor_rank(value) >= LS_MAX_DEPTH)
        return ls_fail(error, LS_E_LIMIT, "the value has a cycle, or more than %d levels",
                       LS_MAX_DEPTH);
    switch (ls_value_kind(value)) {
    case LS_NULL: ls_text_add(out, "null"); return LS_OK;
    case LS_BOOL: ls_text_add(out, ls_as_bool(value) ? "true" : "false"); return LS_OK;
    case LS_INT: ls_text_add_value(out, value, 0); return LS_OK;
    case LS_FLOAT: write_element(out, LS_F64, &(double){ls_as_float(value)}); return LS_OK;
    case LS_STRING: return write_string(out, value, error);
    case LS_LIST:
    case LS_TUPLE:
    case LS_DICT: return write_container(out, value, depth, error);
    case LS_TENSOR:
        if (ls_dtype_is_complex(ls_tensor_dtype(value)))
            return ls_fail(error, LS_E_FORMAT, "JSON has no complex numbers: write .npy or .npz");
        write_axis(out, value, 0, &(size_t){0});
        return LS_OK;
    default:
        return ls_fail(error, LS_E_FORMAT, "JSON has no form for a value of kind %s",
                       ls_kind_name(ls_value_kind(value)));
    }
}

ls_status ls_json_write(ls_text *out, const ls_value *value, ls_error *error) {
    LS_TRY(write_value(out, value, 0, error));
    ls_text_add(out, "\n");
    return out->failed ? ls_fail_memory(error) : LS_OK;
}
