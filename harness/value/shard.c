/* Sharding, repeating and concatenating. */
#include "value/join.h"
#include <inttypes.h>

/* `rank` is the tensor's, or one more if the axis is a new one. */
static ls_status find_axis(size_t *out, const ls_value *tensor, size_t rank, int64_t axis,
                           ls_error *error) {
    const int64_t from_first = axis < 0 ? axis + (int64_t)rank : axis;
    *out = (size_t)from_first;
    if (from_first >= 0 && *out < rank) return LS_OK;
    LS_AUTO_TEXT type = {0};
    ls_text_add_tensor_type(&type, tensor);
    return ls_fail(error, LS_E_ARGUMENT, "axis %" PRId64 " is out of range for %s", axis,
                   ls_text_string(&type));
}

/* The tensor's shape as an i64 vector, with `length` at an axis that is replaced or new. */
static ls_value *shape_with(const ls_value *tensor, size_t axis, int64_t length, bool is_new) {
    const size_t rank = ls_tensor_rank(tensor) + is_new;
    ls_value *shape = ls_tensor_unfilled(LS_I64, LS_SHAPE((int64_t)rank));
    int64_t *lengths = ls_tensor_data(shape);
    for (size_t i = 0; shape && i < rank; i++)
        lengths[i] = i == axis ? length : ls_tensor_shape(tensor)[i - (is_new && i > axis)];
    return shape;
}

static ls_status refuse_uneven(const ls_value *tensor, size_t axis, size_t count, ls_error *error) {
    LS_AUTO_TEXT type = {0};
    ls_text_add_tensor_type(&type, tensor);
    return ls_fail(error, LS_E_ARGUMENT,
                   "axis %zu of %s does not split evenly: %" PRId64 " is not a multiple of %zu",
                   axis, ls_text_string(&type), ls_tensor_shape(tensor)[axis], count);
}

typedef struct slicing {
    int64_t axis;
    size_t position, count;
} slicing;

static ls_status slice_leaf(ls_value **out, const ls_value *only, void *user, ls_error *error) {
    const slicing *slice = user;
    const ls_value *tensor = ls_item(only, 0);
    if (ls_value_kind(tensor) != LS_TENSOR) return ls_join_identical(out, only, NULL, error);
    size_t axis;
    LS_TRY(find_axis(&axis, tensor, ls_tensor_rank(tensor), slice->axis, error));
    const size_t whole = (size_t)ls_tensor_shape(tensor)[axis], length = whole / slice->count;
    if (whole % slice->count) return refuse_uneven(tensor, axis, slice->count, error);
    LS_AUTO(ls_value) *shape = shape_with(tensor, axis, (int64_t)length, false);
    if (!shape) return ls_fail_memory(error);
    const ls_dtype dtype = ls_tensor_dtype(tensor);
    const int64_t *strides = ls_tensor_strides(tensor);
    char *first = ls_tensor_data(tensor);
    if (ls_tensor_count(tensor))
        first += (int64_t)(slice->position * length * ls_dtype_size(dtype)) * strides[axis];
    LS_AUTO(ls_value) *view =
        ls_tensor_view(dtype, ls_tensor_count(shape), ls_tensor_data(shape), strides, first);
    *out = ls_tensor_clone(view);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status check_request(ls_value **out, const ls_value *value, size_t count,
                               ls_error *error) {
    if (out) *out = NULL;
    if (out && value && count && count <= INT32_MAX) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "laying out data takes a value and counts from 1 to %d",
                   INT32_MAX);
}

ls_status ls_shard(ls_value **out, const ls_value *value, int64_t axis, size_t count,
                   ls_error *error) {
    LS_TRY(check_request(out, value, count, error));
    LS_AUTO(ls_value) *shards = ls_container_for(LS_LIST, 0);
    for (size_t i = 0; i < count; i++) {
        ls_value *shard = NULL;
        LS_TRY(ls_map_leaves(&shard, value, slice_leaf, &(slicing){axis, i, count}, error));
        LS_TRY(ls_add_item(shards, NULL, shard, error));
    }
    *out = LS_TAKE(shards);
    return LS_OK;
}

typedef struct joining {
    int64_t axis;
    bool is_new;
} joining;

static bool alike_but_for(const ls_value *first, const ls_value *other, size_t free_axis) {
    bool alike = ls_tensor_dtype(first) == ls_tensor_dtype(other) &&
                 ls_tensor_rank(first) == ls_tensor_rank(other);
    for (size_t i = 0; alike && i < ls_tensor_rank(first); i++)
        alike = i == free_axis || ls_tensor_shape(first)[i] == ls_tensor_shape(other)[i];
    return alike;
}

/* For each index before the axis, each tensor gives one run of its elements. */
static void interleave(ls_value *joined, const ls_value *tensors, size_t axis) {
    if (ls_tensor_count(joined) == 0) return;
    size_t rounds = 1;
    for (size_t i = 0; i < axis; i++) rounds *= (size_t)ls_tensor_shape(joined)[i];
    char *next = ls_tensor_data(joined);
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < ls_length(tensors); i++) {
            const ls_value *tensor = ls_item(tensors, i);
            const size_t run = ls_tensor_count(tensor) / rounds;
            ls_tensor_gather(next, tensor, round * run, run);
            next += run * ls_dtype_size(ls_tensor_dtype(tensor));
        }
    }
}

static ls_status join_leaves(ls_value **out, const ls_value *leaves, void *user, ls_error *error) {
    const joining *how = user;
    const ls_value *first = ls_item(leaves, 0);
    if (ls_value_kind(first) != LS_TENSOR) return ls_join_identical(out, leaves, NULL, error);
    size_t axis;
    int64_t length = 0;
    LS_TRY(find_axis(&axis, first, ls_tensor_rank(first) + how->is_new, how->axis, error));
    for (size_t i = 0; i < ls_length(leaves); i++) {
        const ls_value *tensor = ls_item(leaves, i);
        if (!alike_but_for(first, tensor, how->is_new ? SIZE_MAX : axis) ||
            __builtin_add_overflow(length, how->is_new ? 1 : ls_tensor_shape(tensor)[axis],
                                   &length))
            return ls_refuse_tensors(first, tensor, i, error);
    }
    LS_AUTO(ls_value) *shape = shape_with(first, axis, length, how->is_new);
    if (!shape) return ls_fail_memory(error);
    *out =
        ls_tensor_unfilled(ls_tensor_dtype(first), ls_tensor_count(shape), ls_tensor_data(shape));
    if (!*out) return ls_fail_memory(error);
    interleave(*out, leaves, axis);
    return LS_OK;
}

ls_status ls_concat(ls_value **out, const ls_value *values, int64_t axis, ls_error *error) {
    return ls_join(out, values, join_leaves, &(joining){axis, false}, error);
}

ls_status ls_stack(ls_value **out, const ls_value *values, int64_t axis, ls_error *error) {
    return ls_join(out, values, join_leaves, &(joining){axis, true}, error);
}

typedef struct repeating {
    int64_t axis;
    size_t count;
    size_t groups; /* Of replicas. */
    ls_repeat_change change;
    void *user;
} repeating;

static ls_status repeat_leaf(ls_value **out, const ls_value *only, void *user, ls_error *error) {
    const repeating *how = user;
    const ls_value *tensor = ls_item(only, 0);
    if (ls_value_kind(tensor) != LS_TENSOR) return ls_join_identical(out, only, NULL, error);
    LS_AUTO(ls_value) *repeats = ls_container_for(LS_LIST, how->count);
    for (size_t i = 0; i < how->count; i++) {
        ls_value *repeat = how->change ? ls_tensor_clone(tensor) : ls_value_ref(tensor);
        if (repeat && how->change) how->change(repeat, i, how->user);
        LS_TRY(ls_add_item(repeats, NULL, repeat, error));
    }
    return join_leaves(out, repeats, &(joining){how->axis, true}, error);
}

ls_status ls_repeat(ls_value **out, const ls_value *value, int64_t axis, size_t count,
                    ls_repeat_change change, void *user, ls_error *error) {
    LS_TRY(check_request(out, value, count, error));
    repeating how = {.axis = axis, .count = count, .change = change, .user = user};
    return ls_map_leaves(out, value, repeat_leaf, &how, error);
}

/* [n, ...] is repeated to [n, tp, ...], whose elements are those of [n / groups, rf, ...]. */
static ls_status replicate_leaf(ls_value **out, const ls_value *only, void *user, ls_error *error) {
    const repeating *how = user;
    const ls_value *tensor = ls_item(only, 0);
    if (ls_value_kind(tensor) != LS_TENSOR) return ls_join_identical(out, only, NULL, error);
    size_t axis;
    LS_TRY(find_axis(&axis, tensor, ls_tensor_rank(tensor), 0, error));
    const size_t items = (size_t)ls_tensor_shape(tensor)[axis];
    if (items % how->groups) return refuse_uneven(tensor, axis, how->groups, error);
    LS_AUTO(ls_value) *repeated = NULL;
    LS_TRY(repeat_leaf(&repeated, only, user, error));
    LS_AUTO(ls_value) *shape = shape_with(repeated, 0, (int64_t)(items / how->groups), false);
    if (!shape) return ls_fail_memory(error);
    int64_t *lengths = ls_tensor_data(shape);
    lengths[1] *= (int64_t)how->groups;
    *out = ls_tensor_view_of(repeated, ls_tensor_dtype(tensor), ls_tensor_count(shape), lengths,
                             NULL, ls_tensor_data(repeated));
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_check_replicas(size_t rf, size_t tp, ls_error *error) {
    if (rf && tp && rf % tp == 0) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "tp (%zu) must divide rf (%zu), and both be at least 1",
                   tp, rf);
}

ls_status ls_replicate(ls_value **out, const ls_value *value, size_t rf, size_t tp,
                       ls_repeat_change change, void *user, ls_error *error) {
    LS_TRY(check_request(out, value, rf, error));
    LS_TRY(ls_check_replicas(rf, tp, error));
    repeating how = {.axis = 1, .count = tp, .groups = rf / tp, .change = change, .user = user};
    return ls_map_leaves(out, value, replicate_leaf, &how, error);
}
