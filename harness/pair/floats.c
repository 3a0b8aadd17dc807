#include "pair/floats.h"

#include "value/tensor.h"
#include <string.h>

static bool is_leaf(const ls_value *value) {
    const ls_kind kind = ls_value_kind(value);
    return kind == LS_FLOAT || (kind == LS_TENSOR && ls_dtype_is_float(ls_tensor_dtype(value)));
}

static ls_dtype number_dtype(const ls_value *leaf) {
    return ls_value_kind(leaf) == LS_FLOAT ? LS_F64 : ls_dtype_part(ls_tensor_dtype(leaf));
}

static size_t number_count(const ls_value *leaf) {
    if (ls_value_kind(leaf) == LS_FLOAT) return 1;
    return ls_tensor_count(leaf) * (ls_dtype_is_complex(ls_tensor_dtype(leaf)) ? 2 : 1);
}

/* A custom value stands for its parts. Gives a new reference, or NULL for NULL. */
static ls_status opened(ls_value **out, const ls_value *value, ls_error *error) {
    const ls_custom_type *type = ls_custom_type_of(value);
    if (type && type->flatten) return ls_custom_parts(out, value, error);
    *out = ls_value_ref(value);
    return LS_OK;
}

/* What `other` has where `container` has its item at this position. */
static const ls_value *counterpart(const ls_value *other, const ls_value *container,
                                   size_t position) {
    if (ls_value_kind(container) == LS_DICT) return ls_lookup(other, ls_key(container, position));
    return ls_is_sequence(other) ? ls_item(other, position) : NULL;
}

typedef struct finder {
    ls_floats *floats;
    const ls_words *names;
    ls_float_filter filter;
    size_t slot;
    ls_text name;
    ls_error *error;
} finder;

static bool is_wanted(const finder *state, const ls_value *guide) {
    const ls_float_filter *filter = &state->filter;
    const char *name = ls_text_string(&state->name);
    LS_AUTO(char) *gradient = filter->rules ? ls_format(LS_GRADIENT_PREFIX "%s", name) : NULL;
    if (gradient && ls_rules_ignore(filter->rules, gradient)) return false;
    if (!filter->patterns || !*filter->patterns)
        return !filter->guide || ls_value_kind(guide) != LS_NULL;
    for (const char *const *pattern = filter->patterns; *pattern; pattern++)
        if (ls_place_matches(*pattern, name)) return true;
    return false;
}

static ls_status add_leaf(finder *state, const ls_value *value) {
    ls_floats *floats = state->floats;
    if (state->name.failed ||
        !LS_GROW(floats->leaves, floats->leaf_capacity, floats->leaf_count + 1))
        return ls_fail_memory(state->error);
    const ls_float_leaf leaf = {strdup(ls_text_string(&state->name)),
                                value,
                                number_dtype(value),
                                state->slot,
                                floats->count,
                                number_count(value)};
    floats->leaves[floats->leaf_count++] = leaf;
    floats->count += leaf.count;
    return leaf.name ? LS_OK : ls_fail_memory(state->error);
}

static ls_status find(ls_value **form, finder *state, const ls_value *whole,
                      const ls_value *whole_guide, size_t depth) {
    LS_AUTO(ls_value) *value = NULL;
    LS_AUTO(ls_value) *guide = NULL;
    LS_TRY(opened(&value, whole, state->error));
    LS_TRY(opened(&guide, whole_guide, state->error));
    if (!ls_is_container(value) || ls_value_kind(value) == LS_SET) {
        const bool kept = is_leaf(value) && is_wanted(state, guide);
        if (kept) LS_TRY(add_leaf(state, value));
        *form = kept ? LS_TAKE(value) : ls_null();
        return LS_OK;
    }
    LS_TRY(ls_check_depth(depth, state->error));
    LS_AUTO(ls_value) *container = ls_container_for(ls_value_kind(value), ls_length(value));
    const size_t length = state->name.length;
    for (size_t i = 0; i < ls_length(value); i++) {
        if (depth == 0)
            ls_text_add(&state->name, state->names->items[state->slot = i]);
        else
            ls_text_add_step(&state->name, value, i);
        ls_value *item;
        LS_TRY(find(&item, state, ls_item(value, i), counterpart(guide, value, i), depth + 1));
        LS_TRY(ls_add_item(container, ls_value_ref(ls_key(value, i)), item, state->error));
        ls_text_truncate(&state->name, length);
    }
    *form = LS_TAKE(container);
    return *form ? LS_OK : ls_fail_memory(state->error);
}

ls_status ls_floats_find(ls_floats *out, const ls_value *values, const ls_words *names,
                         ls_float_filter filter, ls_error *error) {
    if (!values || names->failed) return ls_fail_memory(error);
    finder state = {.floats = out, .names = names, .filter = filter, .error = error};
    const ls_status status = find(&out->form, &state, values, filter.guide, 0);
    ls_text_clear(&state.name);
    return status;
}

void ls_floats_clear(ls_floats *floats) {
    for (size_t i = 0; i < floats->leaf_count; i++) free(floats->leaves[i].name);
    free(floats->leaves);
    ls_value_free(floats->form);
    *floats = (ls_floats){0};
}

/* A walk over the form, which meets the leaves in order. */
typedef struct cursor {
    double *numbers;
    const ls_float_leaf *leaf, *misfit;
    ls_error *error;
} cursor;

static bool has_shape_of(const ls_value *value, const ls_float_leaf *leaf) {
    if (!is_leaf(value) || number_count(value) != leaf->count) return false;
    if (ls_value_kind(value) == LS_FLOAT || ls_value_kind(leaf->value) == LS_FLOAT) return true;
    const size_t rank = ls_tensor_rank(value);
    return rank == ls_tensor_rank(leaf->value) &&
           (rank == 0 ||
            !memcmp(ls_tensor_shape(value), ls_tensor_shape(leaf->value), rank * sizeof(int64_t)));
}

static ls_status read_leaf(cursor *at, const ls_value *value) {
    const ls_float_leaf *leaf = at->leaf++;
    double *numbers = at->numbers + leaf->first;
    if (!has_shape_of(value, leaf)) {
        if (ls_value_kind(value) != LS_NULL && !at->misfit) at->misfit = leaf;
        for (size_t i = 0; i < leaf->count; i++) numbers[i] = 0;
        return LS_OK;
    }
    if (ls_value_kind(value) == LS_FLOAT) {
        *numbers = ls_as_float(value);
        return LS_OK;
    }
    LS_AUTO(ls_value) *dense =
        ls_tensor_is_contiguous(value) ? ls_value_ref(value) : ls_tensor_clone(value);
    if (!dense) return ls_fail_memory(at->error);
    const ls_dtype dtype = number_dtype(value);
    const size_t size = ls_dtype_size(dtype);
    const char *data = ls_tensor_data(dense);
    if (dtype == LS_F64) memcpy(numbers, data, leaf->count * size);
    for (size_t i = 0; dtype != LS_F64 && i < leaf->count; i++)
        numbers[i] = ls_element_load(dtype, data + i * size);
    return LS_OK;
}

static ls_status read_form(cursor *at, const ls_value *form, const ls_value *whole) {
    if (ls_value_kind(form) == LS_NULL) return LS_OK;
    LS_AUTO(ls_value) *value = NULL;
    LS_TRY(opened(&value, whole, at->error));
    if (!ls_is_container(form)) return read_leaf(at, value);
    for (size_t i = 0; i < ls_length(form); i++)
        LS_TRY(read_form(at, ls_item(form, i), counterpart(value, form, i)));
    return LS_OK;
}

ls_status ls_floats_read(double *numbers, const ls_float_leaf **misfit, const ls_floats *floats,
                         const ls_value *values, ls_error *error) {
    if (!values) return ls_fail_memory(error);
    cursor at = {.leaf = floats->leaves, .error = error};
    at.numbers = numbers;
    LS_TRY(read_form(&at, floats->form, values));
    *misfit = at.misfit;
    return LS_OK;
}

static ls_value *written_leaf(cursor *at) {
    const ls_float_leaf *leaf = at->leaf++;
    const ls_value *like = leaf->value;
    double *numbers = at->numbers + leaf->first;
    if (ls_value_kind(like) == LS_FLOAT) return ls_float(*numbers);
    ls_value *tensor =
        ls_tensor_unfilled(ls_tensor_dtype(like), ls_tensor_rank(like), ls_tensor_shape(like));
    const size_t size = ls_dtype_size(leaf->dtype);
    char *data = ls_tensor_data(tensor);
    if (tensor && leaf->dtype == LS_F64) memcpy(data, numbers, leaf->count * size);
    for (size_t i = 0; tensor && leaf->dtype != LS_F64 && i < leaf->count; i++) {
        ls_element_store(leaf->dtype, data + i * size, numbers[i]);
        numbers[i] = ls_element_load(leaf->dtype, data + i * size);
    }
    return tensor;
}

static ls_status write_form(ls_value **out, cursor *at, const ls_value *form,
                            const ls_value *whole) {
    if (!ls_is_container(form)) {
        *out = ls_value_kind(form) == LS_NULL ? ls_value_ref(whole) : written_leaf(at);
        return *out ? LS_OK : ls_fail_memory(at->error);
    }
    LS_AUTO(ls_value) *base = NULL;
    LS_TRY(opened(&base, whole, at->error));
    LS_AUTO(ls_value) *container = ls_container_for(ls_value_kind(form), ls_length(form));
    if (!container) return ls_fail_memory(at->error);
    for (size_t i = 0; i < ls_length(form); i++) {
        ls_value *item;
        LS_TRY(write_form(&item, at, ls_item(form, i), ls_item(base, i)));
        LS_TRY(ls_add_item(container, ls_value_ref(ls_key(form, i)), item, at->error));
    }
    if (base != whole) return ls_custom_rebuild(out, whole, container, at->error);
    *out = LS_TAKE(container);
    return LS_OK;
}

ls_status ls_floats_write(ls_value **out, double *numbers, const ls_floats *floats,
                          const ls_value *base, ls_error *error) {
    cursor at = {.leaf = floats->leaves, .error = error};
    at.numbers = numbers;
    return write_form(out, &at, floats->form, base);
}

const ls_float_leaf *ls_floats_leaf_at(const ls_floats *floats, size_t position) {
    const ls_float_leaf *leaf = floats->leaves;
    while (position >= leaf->first + leaf->count) leaf++;
    return leaf;
}
