/* Values as JSON, for data files and for reports. */
#include "format/json/json.h"

#include "base/error.h"
#include "value/tensor.h"
#include <math.h>
#include <string.h>

enum { DEEPEST_SHOWN = 64, DESCRIPTION_WIDTH = 200, BYTES_PER_ITEM = 8 };

typedef struct writer {
    ls_text *out;
    bool for_report;
    size_t budget; /* Of a report. */
    ls_error *error;
} writer;

static void write_string(ls_text *out, const char *text, size_t length) {
    static const char special[] = "\"\\\b\f\n\r\t", escapes[] = "\"\\bfnrt";
    ls_text_add(out, "\"");
    for (const char *at = text; at != text + length; at++) {
        const char *found = *at ? strchr(special, *at) : NULL;
        if (found)
            ls_text_printf(out, "\\%c", escapes[found - special]);
        else if ((unsigned char)*at < ' ')
            ls_text_printf(out, "\\u%04x", (unsigned)*at);
        else
            ls_text_add_bytes(out, at, 1);
    }
    ls_text_add(out, "\"");
}

static void write_element(const writer *to, ls_dtype dtype, const char *element) {
    const ls_dtype part = ls_dtype_part(dtype);
    const double number = ls_element_load(part, element);
    const size_t start = to->out->length;
    if (part != dtype) {
        ls_text_add(to->out, "[");
        write_element(to, part, element);
        ls_text_add(to->out, ", ");
        write_element(to, part, element + ls_dtype_size(part));
        ls_text_add(to->out, "]");
    } else if (dtype == LS_B8) {
        ls_text_add(to->out, number != 0 ? "true" : "false");
    } else if (!isfinite(number)) {
        ls_text_printf(to->out, to->for_report ? "\"%s\"" : "%s",
                       isnan(number) ? "NaN"
                       : number < 0  ? "-Infinity"
                                     : "Infinity");
    } else {
        ls_text_add_element(to->out, dtype, element);
        if (ls_dtype_is_float(dtype) && !strpbrk(ls_text_string(to->out) + start, ".e"))
            ls_text_add(to->out, ".0");
    }
}

static void write_axis(const writer *to, const ls_value *tensor, size_t axis, size_t *position) {
    if (axis == ls_tensor_rank(tensor)) {
        write_element(to, ls_tensor_dtype(tensor), ls_tensor_element(tensor, (*position)++));
        return;
    }
    ls_text_add(to->out, "[");
    for (int64_t i = 0; i < ls_tensor_shape(tensor)[axis] && !to->out->failed; i++) {
        if (i) ls_text_add(to->out, ", ");
        write_axis(to, tensor, axis + 1, position);
    }
    ls_text_add(to->out, "]");
}

static bool is_c_string(const ls_value *value) {
    return ls_value_kind(value) == LS_STRING && strlen(ls_as_string(value)) == ls_length(value);
}

/* How many items a value adds to a report, its own items' parts aside; SIZE_MAX if it has no form.
 */
static size_t cost_of(const ls_value *value, size_t depth) {
    const ls_kind kind = ls_value_kind(value);
    if (kind == LS_NULL || kind == LS_BOOL || kind == LS_INT || kind == LS_FLOAT) return 0;
    if (is_c_string(value)) return ls_length(value) / BYTES_PER_ITEM;
    if (ls_is_container(value) && depth <= DEEPEST_SHOWN) return ls_length(value);
    if (kind != LS_TENSOR || depth + ls_tensor_rank(value) >= DEEPEST_SHOWN) return SIZE_MAX;
    size_t cost = 1; /* An empty tensor can have a great many empty rows. */
    for (size_t axis = 0; axis < ls_tensor_rank(value) && ls_tensor_shape(value)[axis]; axis++)
        if (__builtin_mul_overflow(cost, ls_tensor_shape(value)[axis], &cost)) return SIZE_MAX;
    return cost;
}

static ls_status refuse_formless(const ls_value *value, size_t depth, ls_error *error) {
    if (depth + ls_tensor_rank(value) >= LS_MAX_DEPTH)
        return ls_fail(error, LS_E_LIMIT, "the value has a cycle, or more than %d levels",
                       LS_MAX_DEPTH);
    const ls_kind kind = ls_value_kind(value);
    const ls_slice text = {ls_as_string(value), ls_length(value)};
    if (kind == LS_STRING &&
        (text.length > LS_MAX_HELD_BYTES || ls_slice_valid_utf8(text) < text.length))
        return ls_fail(error, LS_E_FORMAT, "a JSON string must be UTF-8, of at most %d MiB",
                       LS_MAX_HELD_BYTES >> 20);
    if (kind == LS_TENSOR && ls_dtype_is_complex(ls_tensor_dtype(value)))
        return ls_fail(error, LS_E_FORMAT, "JSON has no complex numbers: write .npy or .npz");
    if (kind == LS_BYTES || kind == LS_SET || kind == LS_CUSTOM)
        return ls_fail(error, LS_E_FORMAT, "JSON has no form for a value of kind %s",
                       ls_kind_name(kind));
    for (size_t i = 0; kind == LS_DICT && i < ls_length(value); i++)
        if (ls_value_kind(ls_key(value, i)) != LS_STRING)
            return ls_fail(error, LS_E_FORMAT, "the keys of a JSON object must be strings");
    return LS_OK;
}

static ls_status write_value(writer *to, const ls_value *value, size_t depth);

static ls_status write_container(writer *to, const ls_value *value, size_t depth) {
    const bool is_dict = ls_value_kind(value) == LS_DICT;
    bool as_pairs = false;
    for (size_t i = 0; is_dict && to->for_report && i < ls_length(value); i++)
        as_pairs |=
            !is_c_string(ls_key(value, i)) || ls_length(ls_key(value, i)) > DESCRIPTION_WIDTH;
    ls_text_add(to->out, is_dict && !as_pairs ? "{" : "[");
    for (size_t i = 0; i < ls_length(value); i++) {
        if (i) ls_text_add(to->out, ", ");
        if (as_pairs) {
            LS_AUTO(ls_value) *pair =
                ls_tuple(ls_value_ref(ls_key(value, i)), ls_value_ref(ls_item(value, i)));
            LS_TRY(pair ? write_container(to, pair, depth + 1) : ls_fail_memory(to->error));
            continue;
        }
        if (is_dict) {
            LS_TRY(write_value(&(writer){to->out, to->for_report, DESCRIPTION_WIDTH, to->error},
                               ls_key(value, i), depth));
            ls_text_add(to->out, ": ");
        }
        LS_TRY(write_value(to, ls_item(value, i), depth + 1));
    }
    ls_text_add(to->out, is_dict && !as_pairs ? "}" : "]");
    return LS_OK;
}

static ls_status write_value(writer *to, const ls_value *value, size_t depth) {
    if (!to->for_report) LS_TRY(refuse_formless(value, depth, to->error));
    const size_t cost = to->for_report ? cost_of(value, depth) : 0;
    if (cost == SIZE_MAX || cost > to->budget) {
        LS_AUTO(char) *description = ls_value_text(value, DESCRIPTION_WIDTH);
        if (!description) return ls_fail_memory(to->error);
        write_string(to->out, description, strlen(description));
        return LS_OK;
    }
    to->budget -= cost;
    switch (ls_value_kind(value)) {
    case LS_NULL: ls_text_add(to->out, "null"); break;
    case LS_BOOL: ls_text_add(to->out, ls_as_bool(value) ? "true" : "false"); break;
    case LS_INT: ls_text_add_value(to->out, value, 0); break;
    case LS_FLOAT: write_element(to, LS_F64, (const char *)&(double){ls_as_float(value)}); break;
    case LS_STRING: write_string(to->out, ls_as_string(value), ls_length(value)); break;
    case LS_TENSOR: write_axis(to, value, 0, &(size_t){0}); break;
    default: return write_container(to, value, depth);
    }
    return LS_OK;
}

ls_status ls_json_write(ls_text *out, const ls_value *value, ls_error *error) {
    LS_TRY(write_value(&(writer){.out = out, .error = error}, value, 0));
    ls_text_add(out, "\n");
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

void ls_text_add_json(ls_text *out, const ls_value *value, size_t budget) {
    if (write_value(&(writer){out, true, budget, NULL}, value, 0) != LS_OK) out->failed = true;
}
