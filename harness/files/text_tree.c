/* Walks two packed trees, and makes values only of the leaves that are spelt differently. */
#include "files/text_tree.h"

#include "compare/whole.h"
#include "files/ignored.h"
#include <string.h>

enum { KEYS_NAMED = 8 };

typedef struct text_tree {
    ls_packed part;
    bool blank_is_nan;
} text_tree;

/* Steps live on the stack, and become text only where a place is needed. */
typedef struct tree_step {
    const struct tree_step *parent;
    const ls_packed_items *items;
    size_t position;
} tree_step;

typedef struct tree_walk {
    ls_comparer *comparer;
    bool blank_is_nan;
    ls_text place;
} tree_walk;

void ls_text_add_packed_step(ls_text *place, const ls_packed_items *items, size_t position) {
    ls_text_add(place, "[");
    if (items->keyed) {
        LS_AUTO(ls_value) *key = ls_string_n(items->key.data, items->key.length);
        place->failed |= !key;
        ls_text_add_value(place, key, 0);
    } else {
        ls_text_printf(place, "%zu", position);
    }
    ls_text_add(place, "]");
}

static void add_steps(ls_text *place, const tree_step *step) {
    if (!step) return;
    add_steps(place, step->parent);
    ls_text_add_packed_step(place, step->items, step->position);
}

/* If memory runs out, the comparison fails at its end. */
static const char *place_of(tree_walk *walk, const tree_step *step) {
    ls_text_truncate(&walk->place, 0);
    add_steps(&walk->place, step);
    return ls_text_string(&walk->place);
}

static ls_status is_ignored(bool *out, tree_walk *walk, const tree_step *step) {
    *out = false;
    if (!walk->comparer->rules->ignored.count) return LS_OK;
    return ls_comparer_ignores(out, walk->comparer, place_of(walk, step));
}

static ls_status compare_parts(tree_walk *walk, const tree_step *step, ls_packed reference,
                               ls_packed candidate);

/* Lists of different lengths agree if all that one has more is ignored. */
static ls_status compare_lengths(tree_walk *walk, const tree_step *step, size_t reference,
                                 size_t candidate) {
    const ls_packed_items list = {.keyed = false};
    tree_step extra = {step, &list, reference < candidate ? reference : candidate};
    bool excused = true;
    for (; excused && (extra.position < reference || extra.position < candidate); extra.position++)
        LS_TRY(is_ignored(&excused, walk, &extra));
    if (excused) return LS_OK;
    return ls_comparer_mismatch(walk->comparer, place_of(walk, step), LS_MISMATCH_LENGTH,
                                "lengths differ: reference %zu, candidate %zu", reference,
                                candidate);
}

static ls_status compare_in_order(tree_walk *walk, const tree_step *step, ls_packed reference,
                                  ls_packed candidate) {
    ls_packed_items left = ls_packed_items_of(reference), right = ls_packed_items_of(candidate);
    for (size_t i = 0; ls_packed_next(&left) && ls_packed_next(&right); i++)
        LS_TRY(compare_parts(walk, &(tree_step){step, &left, i}, left.item, right.item));
    return LS_OK;
}

static bool have_same_keys(ls_packed reference, ls_packed candidate) {
    ls_packed_items left = ls_packed_items_of(reference), right = ls_packed_items_of(candidate);
    while (ls_packed_next(&left) && ls_packed_next(&right))
        if (!ls_slices_equal(left.key, right.key)) return false;
    return reference.length == candidate.length;
}

/* Names the keys of `dict` that the other lacks, ignored ones apart. */
static ls_status add_unshared_keys(ls_text *message, tree_walk *walk, const tree_step *step,
                                   ls_packed dict, const ls_packed_keys *other, const char *side) {
    size_t count = 0;
    for (ls_packed_items each = ls_packed_items_of(dict); ls_packed_next(&each);) {
        if (ls_packed_keys_find(&(ls_packed){0}, other, each.key)) continue;
        bool ignored;
        LS_TRY(is_ignored(&ignored, walk, &(tree_step){step, &each, 0}));
        if (ignored || ++count > KEYS_NAMED) continue;
        if (count == 1)
            ls_text_printf(message, "%sonly the %s has", message->length ? "; " : "", side);
        LS_AUTO(ls_value) *key = ls_string_n(each.key.data, each.key.length);
        if (!key) return LS_E_MEMORY;
        ls_text_add(message, count == 1 ? " " : ", ");
        ls_text_add_value(message, key, (size_t)2 * LS_QUOTE_WIDTH);
    }
    if (count > KEYS_NAMED) ls_text_printf(message, " and %zu more", count - KEYS_NAMED);
    return message->failed ? LS_E_MEMORY : LS_OK;
}

static ls_status compare_by_name(tree_walk *walk, const tree_step *step, ls_packed reference,
                                 ls_packed candidate) {
    LS_AUTO_PACKED_KEYS left = {0};
    LS_AUTO_PACKED_KEYS right = {0};
    if (!ls_packed_keys_sort(&left, reference) || !ls_packed_keys_sort(&right, candidate))
        return LS_E_MEMORY;
    LS_AUTO_TEXT unshared = {0};
    LS_TRY(add_unshared_keys(&unshared, walk, step, reference, &right, "reference"));
    LS_TRY(add_unshared_keys(&unshared, walk, step, candidate, &left, "candidate"));
    if (unshared.length)
        LS_TRY(ls_comparer_mismatch(walk->comparer, place_of(walk, step), LS_MISMATCH_KEYS, "%s",
                                    unshared.data));
    ls_packed counterpart;
    for (ls_packed_items each = ls_packed_items_of(reference); ls_packed_next(&each);)
        if (ls_packed_keys_find(&counterpart, &right, each.key))
            LS_TRY(compare_parts(walk, &(tree_step){step, &each, 0}, each.item, counterpart));
    return LS_OK;
}

static ls_status survey(ls_number_list *list, tree_walk *walk, const tree_step *step,
                        ls_packed reference, ls_packed candidate) {
    if (ls_packed_is_list(reference) && ls_packed_is_list(candidate)) {
        ls_packed_items left = ls_packed_items_of(reference), right = ls_packed_items_of(candidate);
        for (size_t i = 0; ls_packed_next(&left) && ls_packed_next(&right); i++)
            LS_TRY(survey(list, walk, &(tree_step){step, &left, i}, left.item, right.item));
    }
    if (ls_packed_is_container(reference) || ls_packed_is_container(candidate)) return LS_OK;
    LS_AUTO(ls_value) *left = ls_unpack_preview(reference);
    LS_AUTO(ls_value) *right = ls_unpack_preview(candidate);
    if (!left || !right) return LS_E_MEMORY;
    return ls_comparer_survey(list, walk->comparer, place_of(walk, step), left, right);
}

/* Under norm, l2 or cosine, the outermost list is one tensor. */
static ls_status compare_lists(tree_walk *walk, const tree_step *step, ls_packed reference,
                               ls_packed candidate) {
    ls_comparer *comparer = walk->comparer;
    const ls_number_list *outer = comparer->list;
    ls_number_list list = {0};
    LS_TRY(compare_lengths(walk, step, reference.length, candidate.length));
    if (comparer->rules->has_whole_settings)
        LS_TRY(ls_comparer_whole_setting(&list.setting, comparer, place_of(walk, step)));
    if (!list.setting || (outer && outer->setting == list.setting))
        return compare_in_order(walk, step, reference, candidate);
    LS_TRY(survey(&list, walk, step, reference, candidate));
    LS_AUTO_TEXT shortfall = {0};
    ls_text_add_shortfall(&shortfall, &list.sums, list.setting, 1);
    if (shortfall.failed) return LS_E_MEMORY;
    if (shortfall.length)
        LS_TRY(ls_comparer_mismatch(comparer, place_of(walk, step), LS_MISMATCH_VALUE, "%s",
                                    shortfall.data));
    comparer->list = &list;
    const ls_status status = compare_in_order(walk, step, reference, candidate);
    comparer->list = outer;
    return status;
}

static ls_status compare_dicts(tree_walk *walk, const tree_step *step, ls_packed reference,
                               ls_packed candidate) {
    const ls_number_list *outer = LS_TAKE(walk->comparer->list);
    const ls_status status = have_same_keys(reference, candidate)
                                 ? compare_in_order(walk, step, reference, candidate)
                                 : compare_by_name(walk, step, reference, candidate);
    walk->comparer->list = outer;
    return status;
}

static bool are_spelt_alike(ls_packed left, ls_packed right) {
    return left.kind == right.kind && left.length == right.length &&
           (!left.length ||
            (!ls_packed_is_container(left) && memcmp(left.body, right.body, left.length) == 0));
}

static ls_status compare_parts(tree_walk *walk, const tree_step *step, ls_packed reference,
                               ls_packed candidate) {
    ls_comparer *comparer = walk->comparer;
    bool ignored;
    LS_TRY(is_ignored(&ignored, walk, step));
    if (ignored) return LS_OK;
    if (walk->blank_is_nan && reference.kind == LS_PACKED_BLANK && ls_packed_is_nan(candidate))
        reference = candidate;
    if (walk->blank_is_nan && candidate.kind == LS_PACKED_BLANK && ls_packed_is_nan(reference))
        candidate = reference;
    if (are_spelt_alike(reference, candidate) && !ls_rules_await_match(comparer->rules)) {
        comparer->distance->compared++;
        return LS_OK;
    }
    const bool has_items = reference.length || candidate.length;
    if (has_items && ls_packed_is_list(reference) && ls_packed_is_list(candidate))
        return compare_lists(walk, step, reference, candidate);
    if (has_items && reference.kind == LS_PACKED_DICT && candidate.kind == LS_PACKED_DICT)
        return compare_dicts(walk, step, reference, candidate);
    LS_AUTO(ls_value) *left = ls_unpack_preview(reference);
    LS_AUTO(ls_value) *right = ls_unpack_preview(candidate);
    if (!left || !right) return LS_E_MEMORY;
    return ls_comparer_file_values(comparer, place_of(walk, step), left, right);
}

static ls_status compare_trees(ls_comparer *comparer, const void *reference,
                               const void *candidate) {
    const text_tree *left = reference, *right = candidate;
    tree_walk walk = {.comparer = comparer, .blank_is_nan = left->blank_is_nan};
    comparer->delegated = true;
    ls_status status = compare_parts(&walk, NULL, left->part, right->part);
    if (walk.place.failed) status = LS_E_MEMORY;
    ls_text_clear(&walk.place);
    return status;
}

static void *copy_tree(const void *tree) {
    text_tree *copy = malloc(sizeof *copy);
    return copy ? memcpy(copy, tree, sizeof *copy) : NULL;
}

static const ls_custom_type tree_type = {.size = sizeof tree_type,
                                         .name = "text",
                                         .copy = copy_tree,
                                         .release = free,
                                         .compare = compare_trees};

ls_value *ls_text_tree_value(ls_packed part, bool blank_is_nan) {
    void *tree = copy_tree(&(text_tree){part, blank_is_nan});
    return tree ? ls_custom(&tree_type, tree) : NULL;
}

const ls_packed *ls_as_text_tree(const ls_value *value) {
    const text_tree *tree = ls_as_custom(value, &tree_type);
    return tree ? &tree->part : NULL;
}
