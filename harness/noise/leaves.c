#include "noise/leaves.h"

#include <math.h>

static size_t larger(size_t left, size_t right) { return left > right ? left : right; }

ls_leaf ls_leaf_of(const ls_value *value) {
    ls_leaf leaf = {
        .value = (ls_value *)value, .count = ls_value_kind(value) == LS_FLOAT, .dtype = LS_F64};
    if (ls_value_kind(value) != LS_TENSOR) return leaf;
    leaf.dtype = ls_dtype_part(ls_tensor_dtype(value));
    leaf.data = ls_tensor_is_contiguous(value) ? ls_tensor_data(value) : NULL;
    if (ls_dtype_is_float(leaf.dtype))
        leaf.count = ls_tensor_count(value) * (ls_leaf_is_complex(&leaf) ? 2 : 1);
    return leaf;
}

static ls_status add_leaf(ls_leaves *leaves, ls_leaf at, const ls_value *guide, ls_error *error) {
    if (!LS_GROW(leaves->items, leaves->capacity, leaves->count + 1)) return ls_fail_memory(error);
    const ls_leaf expected = ls_leaf_of(guide), found = ls_leaf_of(at.value);
    const bool fits =
        ls_value_kind(at.value) == ls_value_kind(guide) && found.count == expected.count;
    at.value = fits ? ls_value_ref(at.value) : NULL;
    at.dtype = fits ? found.dtype : expected.dtype;
    at.data = fits ? found.data : NULL;
    at.first = leaves->reals;
    at.count = expected.count;
    at.leader = leaves->count;
    leaves->items[leaves->count++] = at;
    leaves->reals += at.count;
    leaves->longest = larger(leaves->longest, ls_tensor_count(guide));
    for (size_t axis = 0; ls_tensor_count(guide) && axis < ls_tensor_rank(guide); axis++)
        leaves->longest_axis = larger(leaves->longest_axis, (size_t)ls_tensor_shape(guide)[axis]);
    return LS_OK;
}

static bool is_scalar(const ls_leaf *leaf) {
    return leaf->count && (ls_value_kind(leaf->value) != LS_TENSOR || !ls_tensor_rank(leaf->value));
}

/* The leaves from `start` to `end` are those of a list's first item, and from `item` on, of its
 * latest. */
static void follow_first_item(ls_leaves *leaves, size_t start, size_t end, size_t item) {
    for (size_t i = 0; item + i < leaves->count && start + i < end; i++)
        if (is_scalar(&leaves->items[item + i]) && is_scalar(&leaves->items[start + i]))
            leaves->items[item + i].leader = leaves->items[start + i].leader;
}

static bool has_parts(const ls_value *value) {
    const ls_custom_type *type = ls_custom_type_of(value);
    return type && type->flatten;
}

static ls_status open_parts(ls_value **out, const ls_value *value, ls_error *error) {
    if (has_parts(value)) return ls_custom_parts(out, value, error);
    *out = ls_value_ref(value);
    return LS_OK;
}

/* `at` holds the value that is the counterpart of `guide`, and where that lies. */
static ls_status walk(ls_leaves *leaves, ls_leaf at, const ls_value *guide, size_t depth,
                      ls_error *error) {
    const ls_kind kind = ls_value_kind(guide);
    if (has_parts(guide) || (has_parts(at.value) && kind != LS_NULL)) {
        LS_AUTO(ls_value) *guide_parts = NULL;
        LS_AUTO(ls_value) *parts = NULL;
        LS_TRY(ls_check_depth(depth, error));
        LS_TRY(open_parts(&guide_parts, guide, error));
        LS_TRY(open_parts(&parts, at.value, error));
        const size_t first = leaves->count;
        LS_TRY(walk(leaves, (ls_leaf){.value = parts, .root = at.root}, guide_parts, depth + 1,
                    error));
        for (size_t i = first; i < leaves->count; i++) leaves->items[i].parent = NULL;
        return LS_OK;
    }
    if (kind == LS_TENSOR || kind == LS_FLOAT) return add_leaf(leaves, at, guide, error);
    if (kind != LS_DICT && !ls_is_sequence(guide)) return LS_OK;
    LS_TRY(ls_check_depth(depth, error));
    if (kind == LS_LIST) {
        leaves->longest = larger(leaves->longest, ls_length(guide));
        leaves->longest_axis = larger(leaves->longest_axis, ls_length(guide));
    }
    for (size_t i = 0, start = leaves->count, end = start; i < ls_length(guide); i++) {
        ls_leaf next = {.parent = at.value, .position = i, .root = depth ? at.root : i};
        next.key = kind == LS_DICT ? ls_key(guide, i) : NULL;
        if (next.key || ls_is_sequence(at.value))
            next.value = next.key ? ls_lookup(at.value, next.key) : ls_item(at.value, i);
        const size_t item = leaves->count;
        LS_TRY(walk(leaves, next, ls_item(guide, i), depth + 1, error));
        if (i == 0) end = leaves->count;
        if (i > 0 && kind == LS_LIST && depth > 0) follow_first_item(leaves, start, end, item);
    }
    return LS_OK;
}

ls_status ls_leaves_add(ls_leaves *leaves, const ls_value *container, const ls_value *guide,
                        ls_error *error) {
    return walk(leaves, (ls_leaf){.value = (ls_value *)container}, guide, 0, error);
}

void ls_leaves_survey(ls_leaves *leaves) {
    for (size_t i = 0; i < leaves->count; i++) {
        ls_leaf *leaf = &leaves->items[i];
        if (!leaf->value) continue;
        ls_leaf *leader = &leaves->items[leaf->leader];
        double lowest = leader->lowest, highest = leader->highest;
        for (size_t k = 0; k < leaf->count; k++) {
            const double number = ls_leaf_get(leaf, k);
            if (!isfinite(number))
                leaf->has_nonfinite = true;
            else if (number < lowest)
                lowest = number;
            else if (number > highest)
                highest = number;
        }
        leader->lowest = lowest;
        leader->highest = highest;
        leader->elements += leaf->count / (ls_leaf_is_complex(leaf) ? 2 : 1);
    }
}

void ls_leaves_clear(ls_leaves *leaves) {
    for (size_t i = 0; i < leaves->count; i++) ls_value_free(leaves->items[i].value);
    free(leaves->items);
    *leaves = (ls_leaves){0};
}

static char *address_of(const ls_leaf *leaf, size_t position) {
    const size_t size = ls_dtype_size(leaf->dtype);
    if (leaf->data) return (char *)leaf->data + position * size;
    const size_t parts = ls_leaf_is_complex(leaf) ? 2 : 1;
    return (char *)ls_tensor_element(leaf->value, position / parts) + position % parts * size;
}

double ls_leaf_get_any(const ls_leaf *leaf, size_t position) {
    if (ls_value_kind(leaf->value) == LS_FLOAT) return ls_as_float(leaf->value);
    return ls_element_load(leaf->dtype, address_of(leaf, position));
}

void ls_leaf_set(const ls_leaf *leaf, size_t position, double number) {
    if (leaf->data && leaf->dtype == LS_F32)
        memcpy((char *)leaf->data + position * sizeof(float), &(float){(float)number},
               sizeof(float));
    else
        ls_element_store(leaf->dtype, address_of(leaf, position), number);
}
