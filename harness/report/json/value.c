#include "report/json/value.h"

#include "value/tensor.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { DEEPEST = 64, DESCRIPTION_WIDTH = 200, BYTES_PER_ITEM = 8 };

void ls_json_add(cJSON **parent, const char *name, cJSON *item) {
    if (*parent && item &&
        (name ? cJSON_AddItemToObject(*parent, name, item) : cJSON_AddItemToArray(*parent, item)))
        return;
    cJSON_Delete(item);
    cJSON_Delete(*parent);
    *parent = NULL;
}

static cJSON *from_real_element(ls_dtype dtype, const void *element) {
    const double number = ls_element_load(dtype, element);
    if (dtype == LS_B8) return cJSON_CreateBool(number != 0);
    if (isnan(number)) return cJSON_CreateString("NaN");
    if (isinf(number)) return cJSON_CreateString(number < 0 ? "-Infinity" : "Infinity");
    LS_AUTO_TEXT digits = {0};
    ls_text_add_element(&digits, dtype, element);
    if (ls_dtype_is_float(dtype) && !strpbrk(ls_text_string(&digits), ".e"))
        ls_text_add(&digits, ".0");
    return digits.failed ? NULL : cJSON_CreateRaw(digits.data);
}

cJSON *ls_json_count(uint64_t count) { return from_real_element(LS_U64, &count); }

cJSON *ls_json_real(double number) { return from_real_element(LS_F64, &number); }

static cJSON *from_element(ls_dtype dtype, const char *element) {
    if (!ls_dtype_is_complex(dtype)) return from_real_element(dtype, element);
    const ls_dtype part = ls_dtype_part(dtype);
    cJSON *pair = cJSON_CreateArray();
    ls_json_add(&pair, NULL, from_real_element(part, element));
    ls_json_add(&pair, NULL, from_real_element(part, element + ls_dtype_size(part)));
    return pair;
}

static cJSON *from_axis(const ls_value *tensor, size_t axis, size_t *position) {
    if (axis == ls_tensor_rank(tensor))
        return from_element(ls_tensor_dtype(tensor), ls_tensor_element(tensor, (*position)++));
    cJSON *array = cJSON_CreateArray();
    for (int64_t i = 0; array && i < ls_tensor_shape(tensor)[axis]; i++)
        ls_json_add(&array, NULL, from_axis(tensor, axis + 1, position));
    return array;
}

/* An empty tensor can have a great many empty rows. */
static size_t tensor_cost(const ls_value *tensor) {
    size_t cost = 1;
    for (size_t axis = 0; axis < ls_tensor_rank(tensor) && ls_tensor_shape(tensor)[axis]; axis++)
        if (__builtin_mul_overflow(cost, ls_tensor_shape(tensor)[axis], &cost)) return SIZE_MAX;
    return cost;
}

static bool is_c_string(const ls_value *value) {
    return ls_value_kind(value) == LS_STRING && strlen(ls_as_string(value)) == ls_length(value);
}

static bool has_names_as_keys(const ls_value *dict) {
    for (size_t i = 0; i < ls_length(dict); i++)
        if (!is_c_string(ls_key(dict, i)) || ls_length(ls_key(dict, i)) > DESCRIPTION_WIDTH)
            return false;
    return true;
}

static cJSON *from_value(const ls_value *value, size_t *budget, size_t depth);

static cJSON *from_container(const ls_value *container, size_t *budget, size_t depth) {
    const bool is_dict = ls_value_kind(container) == LS_DICT;
    const bool is_object = is_dict && has_names_as_keys(container);
    cJSON *json = is_object ? cJSON_CreateObject() : cJSON_CreateArray();
    for (size_t i = 0; json && i < ls_length(container); i++) {
        if (is_dict && !is_object) {
            cJSON *pair = cJSON_CreateArray();
            ls_json_add(&pair, NULL, from_value(ls_key(container, i), budget, depth + 2));
            ls_json_add(&pair, NULL, from_value(ls_item(container, i), budget, depth + 2));
            ls_json_add(&json, NULL, pair);
        } else {
            ls_json_add(&json, is_object ? ls_as_string(ls_key(container, i)) : NULL,
                        from_value(ls_item(container, i), budget, depth + 1));
        }
    }
    return json;
}

static bool spend(size_t *budget, size_t cost) {
    if (cost > *budget) return false;
    *budget -= cost;
    return true;
}

static cJSON *from_value(const ls_value *value, size_t *budget, size_t depth) {
    switch (ls_value_kind(value)) {
    case LS_NULL: return cJSON_CreateNull();
    case LS_BOOL: return cJSON_CreateBool(ls_as_bool(value));
    case LS_FLOAT: return ls_json_real(ls_as_float(value));
    case LS_INT:
        if (ls_int_is_negative(value))
            return from_real_element(LS_I64, &(int64_t){ls_as_int(value)});
        return ls_json_count(ls_as_uint(value));
    case LS_STRING:
        if (is_c_string(value) && spend(budget, ls_length(value) / BYTES_PER_ITEM))
            return cJSON_CreateString(ls_as_string(value));
        break;
    case LS_TENSOR:
        if (depth + ls_tensor_rank(value) < DEEPEST && spend(budget, tensor_cost(value)))
            return from_axis(value, 0, &(size_t){0});
        break;
    default:
        if (ls_is_container(value) && depth <= DEEPEST && spend(budget, ls_length(value)))
            return from_container(value, budget, depth);
    }
    LS_AUTO(char) *description = ls_value_text(value, DESCRIPTION_WIDTH);
    return description ? cJSON_CreateString(description) : NULL;
}

cJSON *ls_json_value(const ls_value *value, size_t budget) { return from_value(value, &budget, 0); }
