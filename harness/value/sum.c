/* Adding up values of one structure. */
#include "value/join.h"

static void add_element(ls_dtype dtype, char *total, const char *term) {
    if (!ls_dtype_is_float(dtype)) {
        ls_element_store_bits(
            dtype, total, ls_element_load_bits(dtype, total) + ls_element_load_bits(dtype, term));
        return;
    }
    const ls_dtype part = ls_dtype_part(dtype);
    for (size_t at = 0; at < ls_dtype_size(dtype); at += ls_dtype_size(part)) {
        /* An element that only the first part wrote keeps its bits, even those of -0 or a NaN. */
        if (ls_element_load_bits(part, term + at) == 0) continue;
        ls_element_store(part, total + at,
                         ls_element_load(part, total + at) + ls_element_load(part, term + at));
    }
}

static ls_status sum_tensors(ls_value **out, const ls_value *tensors, ls_error *error) {
    LS_AUTO(ls_value) *total = ls_tensor_clone(ls_item(tensors, 0));
    if (!total) return ls_fail_memory(error);
    const ls_dtype dtype = ls_tensor_dtype(total);
    for (size_t i = 1; i < ls_length(tensors); i++) {
        const ls_value *term = ls_item(tensors, i);
        if (!ls_tensors_alike(total, term)) return ls_refuse_tensors(total, term, i, error);
        for (size_t at = 0; at < ls_tensor_count(total); at++)
            add_element(dtype, ls_tensor_element(total, at), ls_tensor_element(term, at));
    }
    *out = LS_TAKE(total);
    return LS_OK;
}

static ls_value *sum_ints(const ls_value *ints) {
    __extension__ __int128 total = 0;
    for (size_t i = 0; i < ls_length(ints); i++) {
        const ls_value *term = ls_item(ints, i);
        total += ls_int_is_negative(term) ? ls_as_int(term) : 0;
        total += ls_as_uint(term);
    }
    return total < 0 ? ls_int((int64_t)total) : ls_uint((uint64_t)total);
}

static ls_status sum_leaves(ls_value **out, const ls_value *leaves, void *user, ls_error *error) {
    double total = ls_as_float(ls_item(leaves, 0));
    for (size_t i = 1; i < ls_length(leaves); i++) total += ls_as_float(ls_item(leaves, i));
    switch (ls_value_kind(ls_item(leaves, 0))) {
    case LS_TENSOR: return sum_tensors(out, leaves, error);
    case LS_BOOL: *out = ls_bool(total != 0); break;
    case LS_INT: *out = sum_ints(leaves); break;
    case LS_FLOAT: *out = ls_float(total); break;
    default: return ls_join_identical(out, leaves, user, error);
    }
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_sum(ls_value **out, const ls_value *values, ls_error *error) {
    return ls_join(out, values, sum_leaves, NULL, error);
}

static ls_status zero_leaf(ls_value **out, const ls_value *only, void *user, ls_error *error) {
    const ls_value *leaf = ls_item(only, 0);
    switch (ls_value_kind(leaf)) {
    case LS_TENSOR:
        *out = ls_tensor(ls_tensor_dtype(leaf), ls_tensor_rank(leaf), ls_tensor_shape(leaf), NULL);
        break;
    case LS_BOOL: *out = ls_bool(false); break;
    case LS_INT: *out = ls_int(0); break;
    case LS_FLOAT: *out = ls_float(0); break;
    default: return ls_join_identical(out, only, user, error);
    }
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_zeroes_like(ls_value **out, const ls_value *value, ls_error *error) {
    return ls_map_leaves(out, value, zero_leaf, NULL, error);
}
