#include "check/inputs.h"

#include "pair/attempt.h"
#include "signature/expr.h"
#include "signature/type.h"
#include "value/tensor.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* A product of four numbers fits in f32, and one of sixteen in f64. In f16, only a square does. */
double ls_ordinary_limit(ls_dtype dtype) {
    switch (dtype) {
    case LS_F64: return 0x1p63;
    case LS_F32:
    case LS_BF16: return 0x1p31;
    default: return 0x1p7;
    }
}

static void add_number(ls_extent *extent, double number, double limit, double root_of_max) {
    const double size = fabs(number);
    extent->nans += isnan(number) != 0;
    extent->infinities += isinf(number) != 0;
    extent->has_negative |= number < 0;
    if (!isfinite(number)) return;
    extent->finite++;
    extent->zeros += size == 0;
    extent->extreme += size > limit || (size > 0 && size * limit < 1);
    extent->huge += size > root_of_max;
    if (size > extent->largest) extent->largest = size;
    extent->total += size;
}

static void add_tensor(ls_extent *extent, const ls_value *tensor) {
    const ls_dtype part = ls_dtype_part(ls_tensor_dtype(tensor));
    if (!ls_dtype_is_float(part)) return;
    const size_t size = ls_dtype_size(ls_tensor_dtype(tensor)), step = ls_dtype_size(part);
    const double limit = ls_ordinary_limit(part), root_of_max = sqrt(ls_dtype_max(part));
    const char *data = ls_tensor_is_contiguous(tensor) ? ls_tensor_data(tensor) : NULL;
    extent->epsilon = fmax(extent->epsilon, ls_dtype_epsilon(part));
    for (size_t i = 0, count = ls_tensor_count(tensor); i < count; i++) {
        const char *element = data ? data + i * size : ls_tensor_element(tensor, i);
        for (size_t offset = 0; offset < size; offset += step)
            add_number(extent, ls_element_load(part, element + offset), limit, root_of_max);
    }
}

static size_t item_count(const ls_value *value, size_t depth) {
    const bool is_open = ls_is_sequence(value) || ls_value_kind(value) == LS_DICT;
    return is_open && depth < LS_MAX_DEPTH ? ls_length(value) : 0;
}

static void add_value(ls_extent *extent, const ls_value *value, size_t depth) {
    if (ls_value_kind(value) == LS_TENSOR) add_tensor(extent, value);
    if (ls_value_kind(value) == LS_FLOAT) {
        add_number(extent, ls_as_float(value), ls_ordinary_limit(LS_F64), sqrt(DBL_MAX));
        extent->epsilon = fmax(extent->epsilon, DBL_EPSILON);
    }
    for (size_t i = 0; i < item_count(value, depth); i++)
        add_value(extent, ls_item(value, i), depth + 1);
}

ls_extent ls_extent_of(const ls_value *value) {
    ls_extent extent = {0};
    add_value(&extent, value, 0);
    return extent;
}

bool ls_finding_names_place(const ls_finding *finding, const ls_place *place) {
    const size_t length = strlen(place->name);
    for (size_t i = 0; i < ls_diff_count(finding->diff); i++) {
        const char *at = ls_diff_at(finding->diff, i)->at;
        if (strncmp(at, place->name, length) == 0 && strchr("[.", at[length])) return true;
    }
    return false;
}

ls_extent ls_extent_where_differing(const ls_finding *finding, const ls_outcome *outcome) {
    ls_extent extent = {0};
    for (size_t i = 0; i < finding->places.count; i++)
        if (ls_finding_names_place(finding, &finding->places.items[i]))
            add_value(&extent, ls_place_in(&finding->places.items[i], outcome), 0);
    return extent;
}

size_t ls_input_count(const ls_value *call) { return ls_length(ls_call_args(call)) + 1; }

static ls_value *input_of(const ls_value *call, size_t input) {
    return input + 1 < ls_input_count(call) ? ls_item(ls_call_args(call), input)
                                            : ls_call_kwargs(call);
}

ls_extent ls_input_extent(const ls_pair *pair, const ls_value *call, size_t input) {
    const ls_parameter *parameter = ls_pair_parameter(pair, input);
    return ls_extent_of(parameter && parameter->direction == LS_OUT ? NULL : input_of(call, input));
}

static void map_tensor(ls_value *tensor, ls_float_map *map, const void *user) {
    const ls_dtype part = ls_dtype_part(ls_tensor_dtype(tensor));
    const size_t size = ls_dtype_size(ls_tensor_dtype(tensor)), step = ls_dtype_size(part);
    char *data = ls_tensor_is_contiguous(tensor) ? ls_tensor_data(tensor) : NULL;
    const size_t count = ls_dtype_is_float(part) ? ls_tensor_count(tensor) : 0;
    for (size_t i = 0; i < count; i++) {
        char *element = data ? data + i * size : ls_tensor_element(tensor, i);
        for (char *number = element; number < element + size; number += step)
            ls_element_store(part, number, map(ls_element_load(part, number), part, user));
    }
}

/* Tensors change in place, so that aliases change with them. */
static ls_status map_item(ls_value *container, size_t position, ls_float_map *map,
                          const void *user) {
    ls_value *item = ls_item(container, position);
    if (ls_value_kind(item) == LS_TENSOR) map_tensor(item, map, user);
    for (size_t i = 0; i < item_count(item, 0); i++) LS_TRY(map_item(item, i, map, user));
    if (ls_value_kind(item) != LS_FLOAT) return LS_OK;
    ls_value *number = ls_float(map(ls_as_float(item), LS_F64, user));
    const ls_value *key = ls_key(container, position);
    return key ? ls_put(container, ls_value_ref(key), number)
               : ls_replace(container, position, number);
}

ls_status ls_input_map(bool *changed, ls_value **call, const ls_pair *pair, size_t input,
                       ls_float_map *map, const void *user, ls_error *error) {
    LS_AUTO(ls_value) *copy = NULL;
    LS_TRY(ls_value_copy(&copy, *call, error));
    const bool is_positional = input + 1 < ls_input_count(copy);
    ls_value *container = is_positional ? ls_call_args(copy) : ls_call_kwargs(copy);
    for (size_t i = 0; i < ls_length(container); i++)
        if ((!is_positional || i == input) && map_item(container, i, map, user) != LS_OK)
            return ls_fail_memory(error);
    const ls_signature *signature = pair->signature;
    /* A recorded call may lie outside the domains to begin with. */
    if (signature && !ls_signature_admits(signature, copy) && ls_signature_admits(signature, *call))
        return LS_OK;
    if (ls_value_identical(input_of(copy, input), input_of(*call, input))) return LS_OK;
    if (changed) *changed = true;
    ls_value_free(*call);
    *call = LS_TAKE(copy);
    return LS_OK;
}

static bool read_constant(double *out, const ls_expr *expr) {
    return ls_expr_is_constant(expr) && ls_expr_real(out, expr, NULL);
}

bool ls_input_bounds(double *low, double *high, const ls_pair *pair, size_t input) {
    const ls_parameter *parameter = ls_pair_parameter(pair, input);
    const ls_type *leaf = parameter ? ls_type_leaf(parameter->type) : NULL;
    if (!leaf || leaf->kind != LS_TYPE_NUMBER || !ls_dtype_is_float(leaf->dtype)) return false;
    *low = parameter->range_count ? INFINITY : -INFINITY;
    *high = -*low;
    for (size_t i = 0; i < parameter->range_count; i++) {
        const ls_range *range = &parameter->ranges[i];
        double first, last;
        if (!read_constant(&first, range->low) ||
            !read_constant(&last, range->high ? range->high : range->low))
            return false;
        *low = fmin(*low, first);
        *high = fmax(*high, last);
    }
    return true;
}

ls_status ls_ask_side(ls_outcome **out, const ls_pair *pair, ls_side side, const ls_value *call,
                      ls_error *error) {
    LS_AUTO_ATTEMPT attempt = {.call = ls_value_ref(call)};
    LS_TRY(ls_attempt_repeat(out, &attempt, pair, side, LS_PLAIN, error));
    if ((*out)->ending != LS_RETURNED) ls_outcome_free(LS_TAKE(*out));
    return LS_OK;
}
