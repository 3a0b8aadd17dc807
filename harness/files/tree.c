/* Pairs up what two files hold, down to the tensors that are still in them. */
#include "files/file_pair.h"

static ls_status compare_members(ls_file_pair *pair, const char *place, const ls_value *reference,
                                 const ls_value *candidate) {
    const ls_array *left = ls_as_array(reference), *right = ls_as_array(candidate);
    if (!left && !right)
        return ls_diff_compare(pair->diff, pair->rules, place, reference, candidate, pair->error);
    if (ls_rules_ignore(pair->rules, place)) return LS_OK;
    if (left && right) return ls_file_pair_compare_arrays(pair, place, left, right);
    return ls_file_pair_compare_mixed(pair, place, reference, candidate);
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

ls_status ls_file_pair_compare_trees(ls_file_pair *pair, const ls_value *reference,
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
        if (counterpart) LS_TRY(compare_members(pair, place.data, member, counterpart));
        pair->bytes_done += array_bytes(member);
    }
    return LS_OK;
}
