#include "value/join.h"

enum { SHOWN_WIDTH = 60 };

typedef struct joiner {
    ls_leaf_join join;
    void *user;
    ls_error *error;
    /* After a failure, the steps that led to it, from the innermost out. */
    ls_words steps;
} joiner;

static ls_status join_values(ls_value **out, joiner *walk, const ls_value *values, size_t depth);

static ls_status refuse_pair(const ls_value *values, size_t other, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_value(&text, ls_item(values, 0), SHOWN_WIDTH);
    ls_text_printf(&text, " of part 0 with ");
    ls_text_add_value(&text, ls_item(values, other), SHOWN_WIDTH);
    return ls_fail(error, LS_E_ARGUMENT, "cannot join %s of part %zu", ls_text_string(&text),
                   other);
}

ls_status ls_join_identical(ls_value **out, const ls_value *leaves, void *user, ls_error *error) {
    (void)user;
    for (size_t i = 1; i < ls_length(leaves); i++)
        if (!ls_value_identical(ls_item(leaves, 0), ls_item(leaves, i)))
            return refuse_pair(leaves, i, error);
    *out = ls_value_ref(ls_item(leaves, 0));
    return LS_OK;
}

/* A list of the items that the containers have where the first has that at `position`. */
static ls_status items_at(ls_value **out, const ls_value *containers, size_t position,
                          ls_error *error) {
    const ls_value *key = ls_key(ls_item(containers, 0), position);
    *out = ls_container_for(LS_LIST, ls_length(containers));
    for (size_t i = 0; i < ls_length(containers); i++) {
        const ls_value *container = ls_item(containers, i);
        const ls_value *item = key ? ls_lookup(container, key) : ls_item(container, position);
        if (!item) return refuse_pair(containers, i, error);
        LS_TRY(ls_add_item(*out, NULL, ls_value_ref(item), error));
    }
    return LS_OK;
}

static void note_step(joiner *walk, const ls_value *container, size_t position) {
    LS_AUTO_TEXT step = {0};
    ls_text_add_step(&step, container, position);
    ls_words_add(&walk->steps, ls_text_string(&step));
}

static ls_status join_containers(ls_value **out, joiner *walk, const ls_value *containers,
                                 size_t depth) {
    const ls_value *first = ls_item(containers, 0);
    LS_AUTO(ls_value) *joined = ls_container_for(ls_value_kind(first), ls_length(first));
    if (!joined) return ls_fail_memory(walk->error);
    for (size_t i = 0; i < ls_length(first); i++) {
        LS_AUTO(ls_value) *items = NULL;
        ls_value *item = NULL;
        LS_TRY(items_at(&items, containers, i, walk->error));
        const ls_status status = join_values(&item, walk, items, depth + 1);
        if (status == LS_E_ARGUMENT) note_step(walk, first, i);
        LS_TRY(status);
        LS_TRY(ls_add_item(joined, ls_value_ref(ls_key(first, i)), item, walk->error));
    }
    *out = LS_TAKE(joined);
    return LS_OK;
}

static ls_status join_customs(ls_value **out, joiner *walk, const ls_value *customs, size_t depth) {
    LS_AUTO(ls_value) *all_parts = ls_container_for(LS_LIST, ls_length(customs));
    LS_AUTO(ls_value) *joined = NULL;
    for (size_t i = 0; i < ls_length(customs); i++) {
        ls_value *parts;
        LS_TRY(ls_custom_parts(&parts, ls_item(customs, i), walk->error));
        LS_TRY(ls_add_item(all_parts, NULL, parts, walk->error));
    }
    LS_TRY(join_values(&joined, walk, all_parts, depth + 1));
    return ls_custom_rebuild(out, ls_item(customs, 0), joined, walk->error);
}

static ls_status join_values(ls_value **out, joiner *walk, const ls_value *values, size_t depth) {
    const ls_value *first = ls_item(values, 0);
    const ls_custom_type *type = ls_custom_type_of(first);
    /* The members of a set have no places by which to pair them. */
    const bool has_items = ls_is_sequence(first) || ls_value_kind(first) == LS_DICT;
    for (size_t i = 1; i < ls_length(values); i++) {
        const ls_value *other = ls_item(values, i);
        if (ls_value_kind(other) != ls_value_kind(first) || ls_custom_type_of(other) != type ||
            (has_items && ls_length(other) != ls_length(first)))
            return refuse_pair(values, i, walk->error);
    }
    if (!has_items && !(type && type->flatten))
        return walk->join(out, values, walk->user, walk->error);
    LS_TRY(ls_check_depth(depth, walk->error));
    return (has_items ? join_containers : join_customs)(out, walk, values, depth);
}

ls_status ls_join(ls_value **out, const ls_value *values, ls_leaf_join join, void *user,
                  ls_error *error) {
    if (out) *out = NULL;
    if (!out || !ls_is_sequence(values) || ls_length(values) == 0)
        return ls_fail(error, LS_E_ARGUMENT, "joining takes a list of at least one value");
    joiner walk = {.join = join, .user = user, .error = error};
    const ls_status status = join_values(out, &walk, values, 0);
    LS_AUTO_TEXT place = {0};
    for (size_t i = walk.steps.count; i-- > 0;) ls_text_add(&place, walk.steps.items[i]);
    if (place.length) ls_error_prefix(error, "at %s", ls_text_string(&place));
    ls_words_clear(&walk.steps);
    return status;
}

ls_status ls_map_leaves(ls_value **out, const ls_value *value, ls_leaf_join change, void *user,
                        ls_error *error) {
    LS_AUTO(ls_value) *only = ls_list(ls_value_ref(value));
    return only ? ls_join(out, only, change, user, error) : ls_fail_memory(error);
}

ls_status ls_refuse_tensors(const ls_value *first, const ls_value *other, size_t position,
                            ls_error *error) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_tensor_type(&text, first);
    ls_text_add(&text, " of part 0 with ");
    ls_text_add_tensor_type(&text, other);
    return ls_fail(error, LS_E_ARGUMENT, "cannot join %s of part %zu", ls_text_string(&text),
                   position);
}
