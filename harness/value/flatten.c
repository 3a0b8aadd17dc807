/* A value to its tensors, and back. */
#include "base/error.h"
#include "value/memo.h"
#include "value/node.h"

/* Flattening and rebuilding are one walk, so that they always agree on the order. */
typedef struct walker {
    ls_flatten_options options;
    ls_value *found;          /* The tensors so far, when flattening. */
    const ls_value *supplied; /* Their replacements, when rebuilding. */
    size_t visited;
    const ls_value *custom; /* The innermost custom value that the walk is inside. */
    ls_memo barren;         /* Shared parts that hold no tensor. */
    ls_error *error;
} walker;

/* Sets `*out` only when rebuilding, and only if the value held a tensor to replace. */
static ls_status visit(ls_value **out, walker *walk, const ls_value *value, const ls_value *order,
                       size_t depth);

static ls_status visit_tensor(ls_value **out, walker *walk, const ls_value *tensor) {
    if (walk->options.keep && !walk->options.keep(tensor, walk->options.user)) return LS_OK;
    const size_t position = walk->visited++;
    if (walk->supplied) {
        /* With too few, the walk goes on in order to count how many there should be. */
        const ls_value *next = ls_item(walk->supplied, position);
        *out = ls_value_ref(next ? next : tensor);
        return LS_OK;
    }
    const bool in_object = walk->custom && tensor->tensor.is_view && !tensor->tensor.owner;
    ls_value *kept = in_object ? ls_tensor_view_of(walk->custom, tensor->tensor.dtype,
                                                   tensor->tensor.rank, tensor->tensor.shape,
                                                   tensor->tensor.strides, tensor->tensor.data)
                               : ls_value_ref(tensor);
    return ls_add_item(walk->found, NULL, kept, walk->error);
}

static ls_status visit_custom(ls_value **out, walker *walk, const ls_value *custom,
                              const ls_value *order, size_t depth) {
    if (!custom->custom.type->flatten) return LS_OK;
    LS_AUTO(ls_value) *parts = NULL;
    LS_AUTO(ls_value) *order_parts = NULL;
    LS_AUTO(ls_value) *new_parts = NULL;
    LS_TRY(ls_custom_parts(&parts, custom, walk->error));
    if (ls_custom_type_of(order) == custom->custom.type)
        LS_TRY(ls_custom_parts(&order_parts, order, walk->error));
    const ls_value *outer = walk->custom;
    walk->custom = custom;
    LS_TRY(visit(&new_parts, walk, parts, order_parts, depth + 1));
    walk->custom = outer;
    return new_parts ? ls_custom_rebuild(out, custom, new_parts, walk->error) : LS_OK;
}

/* Visits one item. If that makes a new one, it goes to its place in `items`, a list of them all. */
static ls_status visit_item(ls_value **items, walker *walk, const ls_value *container,
                            size_t position, const ls_value *order, size_t depth) {
    LS_AUTO(ls_value) *item = NULL;
    LS_TRY(visit(&item, walk, ls_item(container, position), order, depth + 1));
    if (!item) return LS_OK;
    if (!*items) {
        *items = ls_container_for(LS_LIST, ls_length(container));
        for (size_t i = 0; i < ls_length(container); i++)
            LS_TRY(ls_add_item(*items, NULL, ls_value_ref(ls_item(container, i)), walk->error));
    }
    return ls_replace(*items, position, LS_TAKE(item));
}

static ls_status visit_items(ls_value **items, walker *walk, const ls_value *container,
                             const ls_value *order, size_t depth) {
    const bool by_key = container->kind == LS_DICT && ls_value_kind(order) == LS_DICT;
    for (size_t i = 0, position; by_key && i < ls_length(order); i++)
        if (ls_find_key(&position, container, ls_key(order, i)))
            LS_TRY(visit_item(items, walk, container, position, ls_item(order, i), depth));
    for (size_t i = 0; i < ls_length(container); i++) {
        if (by_key && ls_lookup(order, ls_key(container, i))) continue;
        LS_TRY(visit_item(items, walk, container, i, by_key ? NULL : ls_item(order, i), depth));
    }
    return LS_OK;
}

static ls_status visit_container(ls_value **out, walker *walk, const ls_value *container,
                                 const ls_value *order, size_t depth) {
    LS_AUTO(ls_value) *items = NULL;
    LS_TRY(visit_items(&items, walk, container, order, depth));
    if (!items) return LS_OK;
    LS_AUTO(ls_value) *rebuilt = ls_container_for(container->kind, ls_length(items));
    if (!rebuilt) return ls_fail_memory(walk->error);
    for (size_t i = 0; i < ls_length(items); i++)
        LS_TRY(ls_add_item(rebuilt, ls_value_ref(ls_key(container, i)),
                           ls_value_ref(ls_item(items, i)), walk->error));
    *out = LS_TAKE(rebuilt);
    return LS_OK;
}

static ls_status visit(ls_value **out, walker *walk, const ls_value *value, const ls_value *order,
                       size_t depth) {
    if (value->kind == LS_TENSOR) return visit_tensor(out, walk, value);
    if (value->kind != LS_CUSTOM && !ls_is_container(value)) return LS_OK;
    LS_TRY(ls_check_depth(depth, walk->error));
    const bool shared = ls_value_is_shared(value);
    if (shared && ls_memo_find(&walk->barren, value, NULL)) return LS_OK;
    const size_t before = walk->visited;
    LS_TRY(value->kind == LS_CUSTOM ? visit_custom(out, walk, value, order, depth)
                                    : visit_container(out, walk, value, order, depth));
    if (shared && walk->visited == before && !ls_memo_add(&walk->barren, value, NULL))
        return ls_fail_memory(walk->error);
    return LS_OK;
}

static ls_status walk_value(ls_value **out, walker *walk, const ls_value *value,
                            const ls_flatten_options *options) {
    walk->options = ls_flatten_defaults();
    LS_TRY(ls_options_adopt(&walk->options, options, walk->error));
    const ls_status status = visit(out, walk, value, walk->options.key_order, 0);
    ls_memo_clear(&walk->barren);
    return status;
}

ls_status ls_flatten(ls_value **out, const ls_value *value, const ls_flatten_options *options,
                     ls_error *error) {
    if (out) *out = NULL;
    if (!out || !value) return ls_fail(error, LS_E_ARGUMENT, "ls_flatten() was given NULL");
    LS_AUTO(ls_value) *found = ls_container_for(LS_LIST, 0);
    LS_AUTO(ls_value) *unused = NULL;
    if (!found) return ls_fail_memory(error);
    LS_TRY(walk_value(&unused, &(walker){.found = found, .error = error}, value, options));
    *out = LS_TAKE(found);
    return LS_OK;
}

ls_status ls_rebuild(ls_value **out, const ls_value *like, const ls_value *tensors,
                     const ls_flatten_options *options, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !like || !ls_is_sequence(tensors))
        return ls_fail(error, LS_E_ARGUMENT, "ls_rebuild() takes a value and a list of tensors");
    walker walk = {.supplied = tensors, .error = error};
    LS_AUTO(ls_value) *rebuilt = NULL;
    LS_TRY(walk_value(&rebuilt, &walk, like, options));
    if (walk.visited != ls_length(tensors))
        return ls_fail(error, LS_E_ARGUMENT, "the value has places for %zu tensors, not for %zu",
                       walk.visited, ls_length(tensors));
    *out = rebuilt ? LS_TAKE(rebuilt) : ls_value_ref(like);
    return LS_OK;
}
