/* Pairs up what two files hold, down to the tensors that are still in them. */
#include "files/file_pair.h"

#include "files/text_tree.h"
#include <string.h>

/* Against the strings of a NumPy array, text has to be a value too. */
static ls_value *comparable(const ls_value *member, const ls_value *other) {
    const ls_packed *text = ls_as_text_tree(member);
    return text && !ls_as_text_tree(other) ? ls_unpack(*text) : ls_value_ref(member);
}

static ls_status compare_members(ls_file_pair *pair, const char *place, const ls_value *reference,
                                 const ls_value *candidate) {
    if (ls_rules_ignore(pair->rules, place)) return LS_OK;
    const ls_array *left = ls_as_array(reference), *right = ls_as_array(candidate);
    if (left && right) return ls_file_pair_compare_arrays(pair, place, left, right);
    const ls_packed *text = ls_as_text_tree(left ? candidate : reference);
    if ((left || right) && text)
        return ls_file_pair_compare_mixed(pair, place, left ? left : right, *text, !left);
    LS_AUTO(ls_value) *expected = comparable(reference, candidate);
    LS_AUTO(ls_value) *found = comparable(candidate, reference);
    if (!expected || !found) return ls_fail_memory(pair->error);
    return ls_diff_compare(pair->diff, pair->rules, place, expected, found, pair->error);
}

/* The members that `other` lacks, or NULL. */
static ls_value *unshared_members(const ls_value *dict, const ls_value *other) {
    LS_AUTO(ls_value) *unshared = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < ls_length(dict); i++) {
        const ls_value *key = ls_key(dict, i);
        if (!ls_lookup(other, key) && ls_put(unshared, ls_value_ref(key), ls_null()) != LS_OK)
            return NULL;
    }
    return LS_TAKE(unshared);
}

static ls_status compare_names(ls_file_pair *pair, const ls_value *reference,
                               const ls_value *candidate) {
    LS_AUTO(ls_value) *left = unshared_members(reference, candidate);
    LS_AUTO(ls_value) *right = unshared_members(candidate, reference);
    if (!left || !right) return ls_fail_memory(pair->error);
    if (!ls_length(left) && !ls_length(right)) return LS_OK;
    return ls_diff_compare(pair->diff, pair->rules, "", left, right, pair->error);
}

static uint64_t array_bytes(const ls_value *value) {
    return ls_as_array(value) ? ls_array_bytes(ls_as_array(value)) : 0;
}

static size_t count_findings(const ls_diff *diff) {
    return ls_diff_count(diff) + ls_diff_omitted(diff);
}

static ls_status compare_values(ls_file_pair *pair, const ls_value *reference,
                                const ls_value *candidate) {
    pair->bytes = array_bytes(reference);
    if (ls_value_kind(reference) != LS_DICT || ls_value_kind(candidate) != LS_DICT)
        return compare_members(pair, "", reference, candidate);

    LS_TRY(compare_names(pair, reference, candidate));
    for (size_t i = 0; i < ls_length(reference); i++)
        pair->bytes += array_bytes(ls_item(reference, i));
    for (size_t i = 0; i < ls_length(reference); i++) {
        const ls_value *member = ls_item(reference, i);
        const ls_value *counterpart = ls_lookup(candidate, ls_key(reference, i));
        LS_AUTO_TEXT place = {0};
        ls_text_add_step(&place, reference, i);
        if (place.failed) return ls_fail_memory(pair->error);
        const size_t findings = count_findings(pair->diff);
        if (counterpart) LS_TRY(compare_members(pair, place.data, member, counterpart));
        if (count_findings(pair->diff) > findings && !pair->differing_tensors++)
            ls_text_add(&pair->first_differing, place.data);
        pair->bytes_done += array_bytes(member);
    }
    return LS_OK;
}

static ls_value *members_of(ls_packed dict) {
    LS_AUTO(ls_value) *members = ls_container_for(LS_DICT, dict.length);
    for (ls_packed_items each = ls_packed_items_of(dict); ls_packed_next(&each);)
        if (ls_put(members, ls_string_n(each.key.data, each.key.length),
                   ls_text_tree_value(each.item, true)) != LS_OK)
            return NULL;
    return LS_TAKE(members);
}

/* A side as a value that pairs up with the other's; a raw dump takes the other's shape. */
static ls_value *value_like(const ls_contents *side, const ls_contents *other) {
    if (!side->value)
        return side->packed.kind == LS_PACKED_DICT && ls_value_kind(other->value) == LS_DICT
                   ? members_of(side->packed)
                   : ls_text_tree_value(side->packed, true);
    const ls_array *array = ls_as_array(side->value), *model = ls_as_array(other->value);
    if (side->format != LS_FORMAT_RAW || !model || model->count != array->count)
        return ls_value_ref(side->value);
    ls_array shaped = *array;
    shaped.rank = model->rank;
    memcpy(shaped.shape, model->shape, sizeof shaped.shape);
    return ls_array_value(&shaped);
}

ls_status ls_file_pair_compare_trees(ls_file_pair *pair, const ls_contents *reference,
                                     const ls_contents *candidate) {
    LS_AUTO(ls_value) *left = value_like(reference, candidate);
    LS_AUTO(ls_value) *right = value_like(candidate, reference);
    return left && right ? compare_values(pair, left, right) : ls_fail_memory(pair->error);
}
