/* Dividing a call among parts by the rules of a plan, and joining what they give. */
#include "path/split/splitter.h"

#include "value/join.h"

static ls_split rule_at(const ls_split *rules, size_t count, size_t position) {
    return position < count ? rules[position] : (ls_split){.rule = LS_SPLIT_SAME};
}

static ls_split arg_rule(const ls_splitter *splitter, size_t position) {
    return rule_at(splitter->plan.args, splitter->plan.arg_count, position);
}

static ls_status blame_arg(ls_status status, const ls_splitter *splitter, size_t position,
                           const char *verb, ls_error *error) {
    const char *name = splitter->signature && position < splitter->signature->count
                           ? splitter->signature->parameters[position].name
                           : NULL;
    if (status != LS_OK && name) ls_error_prefix(error, "%s %s", verb, name);
    if (status != LS_OK && !name) ls_error_prefix(error, "%s args[%zu]", verb, position);
    return status;
}

/* A list of `first`, then `other` as often as makes `count`. */
static ls_status first_then(ls_value **out, const ls_value *first, const ls_value *other,
                            size_t count, ls_error *error) {
    LS_AUTO(ls_value) *list = ls_container_for(LS_LIST, count);
    for (size_t i = 0; i < count; i++)
        LS_TRY(ls_add_item(list, NULL, ls_value_ref(i ? other : first), error));
    *out = LS_TAKE(list);
    return LS_OK;
}

/* A list of the items that all these containers have at one position. */
static ls_status column(ls_value **out, const ls_value *rows, size_t position, ls_error *error) {
    LS_AUTO(ls_value) *items = ls_container_for(LS_LIST, ls_length(rows));
    for (size_t i = 0; i < ls_length(rows); i++)
        LS_TRY(ls_add_item(items, NULL, ls_value_ref(ls_item(ls_item(rows, i), position)), error));
    *out = LS_TAKE(items);
    return LS_OK;
}

static ls_status check_even(uint64_t length, size_t count, ls_error *error) {
    if (length % count == 0) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "%ju does not split evenly into %zu shards",
                   (uintmax_t)length, count);
}

static ls_status check_list(const ls_value *value, ls_error *error) {
    if (ls_is_sequence(value)) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "expected a list or tuple, but this is of the kind %s",
                   ls_kind_name(ls_value_kind(value)));
}

static ls_status check_rows(const ls_value *rows, size_t length, ls_error *error) {
    for (size_t i = 0; i < ls_length(rows); i++) {
        LS_TRY(check_list(ls_item(rows, i), error));
        if (ls_length(ls_item(rows, i)) != length)
            return ls_fail(error, LS_E_ARGUMENT, "part %zu has %zu items, not %zu", i,
                           ls_length(ls_item(rows, i)), length);
    }
    return LS_OK;
}

static ls_status slice_items(ls_value **out, const ls_value *list, int64_t depth, size_t part,
                             size_t count, ls_error *error) {
    LS_TRY(check_list(list, error));
    if (depth == 0) LS_TRY(check_even(ls_length(list), count, error));
    const size_t length = depth ? ls_length(list) : ls_length(list) / count;
    LS_AUTO(ls_value) *slice = ls_container_for(ls_value_kind(list), length);
    if (!slice) return ls_fail_memory(error);
    for (size_t i = 0; i < length; i++) {
        ls_value *item = depth ? NULL : ls_value_ref(ls_item(list, part * length + i));
        if (depth) LS_TRY(slice_items(&item, ls_item(list, i), depth - 1, part, count, error));
        LS_TRY(ls_add_item(slice, NULL, item, error));
    }
    *out = LS_TAKE(slice);
    return LS_OK;
}

static ls_status scatter_items(ls_value **out, const ls_value *list, int64_t depth, size_t count,
                               ls_error *error) {
    LS_AUTO(ls_value) *slices = ls_container_for(LS_LIST, count);
    for (size_t i = 0; i < count; i++) {
        ls_value *slice = NULL;
        LS_TRY(slice_items(&slice, list, depth, i, count, error));
        LS_TRY(ls_add_item(slices, NULL, slice, error));
    }
    *out = LS_TAKE(slices);
    return LS_OK;
}

static ls_status scatter_length(ls_value **out, const ls_value *length, size_t count,
                                ls_error *error) {
    if (ls_value_kind(length) != LS_INT || ls_int_is_negative(length))
        return ls_fail(error, LS_E_ARGUMENT, "a length must be an int, and not negative");
    LS_TRY(check_even(ls_as_uint(length), count, error));
    LS_AUTO(ls_value) *share = ls_uint(ls_as_uint(length) / count);
    return first_then(out, share, share, count, error);
}

/* A list of what each part gets of one argument. */
static ls_status scatter(ls_value **out, const ls_value *arg, ls_split split, size_t count,
                         ls_error *error) {
    LS_AUTO(ls_value) *zeroes = NULL;
    switch (ls_value_kind(arg) == LS_NULL ? LS_SPLIT_SAME : split.rule) {
    case LS_SPLIT_AXIS: return ls_shard(out, arg, split.axis, count, error);
    case LS_SPLIT_ITEMS: return scatter_items(out, arg, split.axis, count, error);
    case LS_SPLIT_LENGTH: return scatter_length(out, arg, count, error);
    case LS_SPLIT_SUM:
        LS_TRY(ls_zeroes_like(&zeroes, arg, error));
        return first_then(out, arg, zeroes, count, error);
    default: return first_then(out, arg, arg, count, error);
    }
}

static bool are_one_buffer(const ls_value *left, const ls_value *right) {
    return left == right ||
           (ls_tensors_alike(left, right) && ls_tensor_data(left) == ls_tensor_data(right) &&
            ls_tensor_is_contiguous(left) && ls_tensor_is_contiguous(right));
}

/* The first argument that is the same buffer under the same rule, and so has the same parts. */
static size_t first_alias(const ls_splitter *splitter, const ls_value *args, size_t position) {
    const ls_split split = arg_rule(splitter, position);
    for (size_t i = 0; i < position && split.rule != LS_SPLIT_SAME; i++)
        if (arg_rule(splitter, i).rule == split.rule && arg_rule(splitter, i).axis == split.axis &&
            are_one_buffer(ls_item(args, i), ls_item(args, position)))
            return i;
    return position;
}

static ls_status part_call(ls_value **out, const ls_value *call, const ls_value *scattered,
                           size_t part, ls_error *error) {
    LS_AUTO(ls_value) *args = ls_container_for(LS_TUPLE, ls_length(scattered));
    for (size_t i = 0; i < ls_length(scattered); i++)
        LS_TRY(ls_add_item(args, NULL, ls_value_ref(ls_item(ls_item(scattered, i), part)), error));
    *out = ls_call_from_parts(LS_TAKE(args), ls_value_ref(ls_call_kwargs(call)),
                              ls_value_ref(ls_call_globals(call)));
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_splitter_scatter(ls_value **out, const ls_splitter *splitter, const ls_value *call,
                              ls_error *error) {
    const ls_value *args = ls_call_args(call);
    if (splitter->plan.arg_count > ls_length(args))
        return ls_fail(error, LS_E_ARGUMENT,
                       "the shards have rules for %zu arguments, but the call has %zu",
                       splitter->plan.arg_count, ls_length(args));
    LS_AUTO(ls_value) *scattered = ls_container_for(LS_LIST, ls_length(args));
    for (size_t i = 0; i < ls_length(args); i++) {
        ls_value *parts = ls_value_ref(ls_item(scattered, first_alias(splitter, args, i)));
        const ls_status status = parts ? LS_OK
                                       : scatter(&parts, ls_item(args, i), arg_rule(splitter, i),
                                                 splitter->count, error);
        LS_TRY(blame_arg(status, splitter, i, "cannot split", error));
        LS_TRY(ls_add_item(scattered, NULL, parts, error));
    }
    LS_AUTO(ls_value) *calls = ls_container_for(LS_LIST, splitter->count);
    for (size_t part = 0; part < splitter->count; part++) {
        ls_value *own = NULL;
        LS_TRY(part_call(&own, call, scattered, part, error));
        LS_TRY(ls_add_item(calls, NULL, own, error));
    }
    *out = LS_TAKE(calls);
    return LS_OK;
}

static ls_status chain_items(ls_value **out, const ls_value *slices, int64_t depth,
                             ls_error *error) {
    const ls_value *first = ls_item(slices, 0);
    LS_TRY(depth ? check_rows(slices, ls_length(first), error) : check_list(first, error));
    LS_AUTO(ls_value) *list = ls_container_for(ls_value_kind(first), 0);
    if (!list) return ls_fail_memory(error);
    for (size_t part = 0; depth == 0 && part < ls_length(slices); part++) {
        const ls_value *slice = ls_item(slices, part);
        LS_TRY(check_list(slice, error));
        for (size_t i = 0; i < ls_length(slice); i++)
            LS_TRY(ls_add_item(list, NULL, ls_value_ref(ls_item(slice, i)), error));
    }
    for (size_t i = 0; depth > 0 && i < ls_length(first); i++) {
        LS_AUTO(ls_value) *inner = NULL;
        ls_value *item = NULL;
        LS_TRY(column(&inner, slices, i, error));
        LS_TRY(chain_items(&item, inner, depth - 1, error));
        LS_TRY(ls_add_item(list, NULL, item, error));
    }
    *out = LS_TAKE(list);
    return LS_OK;
}

static ls_status gather(ls_value **out, const ls_value *parts, ls_split split, ls_error *error) {
    switch (ls_value_kind(ls_item(parts, 0)) == LS_NULL ? LS_SPLIT_SAME : split.rule) {
    case LS_SPLIT_AXIS: return ls_concat(out, parts, split.axis, error);
    case LS_SPLIT_ITEMS: return chain_items(out, parts, split.axis, error);
    case LS_SPLIT_LENGTH:
    case LS_SPLIT_SUM: return ls_sum(out, parts, error);
    default: return ls_join_identical(out, parts, NULL, error);
    }
}

static ls_status gather_column(ls_value *joined, const ls_value *rows, ls_split split,
                               ls_error *error) {
    LS_AUTO(ls_value) *parts = NULL;
    ls_value *item = NULL;
    LS_TRY(column(&parts, rows, ls_length(joined), error));
    LS_TRY(gather(&item, parts, split, error));
    return ls_add_item(joined, NULL, item, error);
}

static ls_status gather_results(ls_value **out, const ls_split_plan *plan, const ls_value *results,
                                ls_error *error) {
    if (plan->result_count <= 1)
        return gather(out, results, rule_at(plan->results, plan->result_count, 0), error);
    LS_TRY(check_rows(results, plan->result_count, error));
    LS_AUTO(ls_value) *joined = ls_container_for(ls_value_kind(ls_item(results, 0)), 0);
    for (size_t i = 0; i < plan->result_count; i++)
        LS_TRY(gather_column(joined, results, plan->results[i], error));
    *out = LS_TAKE(joined);
    return LS_OK;
}

ls_status ls_splitter_join_results(ls_value **out, const ls_splitter *splitter,
                                   const ls_value *results, ls_error *error) {
    const ls_status status = gather_results(out, &splitter->plan, results, error);
    if (status != LS_OK) ls_error_prefix(error, "in the result");
    return status;
}

ls_status ls_splitter_join_calls(ls_value **out, const ls_splitter *splitter, const ls_value *calls,
                                 ls_error *error) {
    LS_AUTO(ls_value) *all_args = ls_container_for(LS_LIST, splitter->count);
    LS_AUTO(ls_value) *all_kwargs = ls_container_for(LS_LIST, splitter->count);
    for (size_t i = 0; i < splitter->count; i++) {
        const ls_value *call = ls_item(calls, i);
        LS_TRY(ls_add_item(all_args, NULL, ls_value_ref(ls_call_args(call)), error));
        LS_TRY(ls_add_item(all_kwargs, NULL, ls_value_ref(ls_call_kwargs(call)), error));
    }
    const size_t count = ls_length(ls_item(all_args, 0));
    LS_TRY(check_rows(all_args, count, error));
    LS_AUTO(ls_value) *args = ls_container_for(LS_TUPLE, count);
    for (size_t i = 0; i < count; i++) {
        const ls_status status = gather_column(args, all_args, arg_rule(splitter, i), error);
        LS_TRY(blame_arg(status, splitter, i, "in", error));
    }
    ls_value *kwargs = NULL;
    LS_TRY(ls_join_identical(&kwargs, all_kwargs, NULL, error));
    const ls_value *globals = ls_call_globals(ls_item(calls, splitter->count - 1));
    *out = ls_call_from_parts(LS_TAKE(args), kwargs, ls_value_ref(globals));
    return *out ? LS_OK : ls_fail_memory(error);
}
