#include "generate/shrink/shrinking.h"

bool ls_shrinker_is_late(ls_shrinker *shrinker) {
    return shrinker->ran_out_of_time |=
           shrinker->allowance && ls_allowance_is_spent(shrinker->allowance);
}

bool ls_shrinking_is_over(ls_shrinking *work) {
    return work->status != LS_OK || ls_shrinker_is_late(work->shrinker);
}

bool ls_shrinking_check(ls_shrinking *work, ls_status status) {
    if (work->status == LS_OK) work->status = status;
    return work->status == LS_OK;
}

bool ls_shrinking_offer(ls_shrinking *work, ls_value *call) {
    LS_AUTO(ls_value) *offered = call;
    if (ls_shrinking_is_over(work)) return false;
    if (!offered) return ls_shrinking_check(work, ls_fail_memory(work->error));
    const bool is_admitted = work->signature && ls_signature_admits(work->signature, offered);
    if (work->is_admitted && !is_admitted) return false;
    if (ls_value_identical(offered, work->call)) return false;

    ls_shrinker *shrinker = work->shrinker;
    ls_trial trial = LS_TRIAL_OTHER;
    if (!ls_shrinking_check(work,
                            shrinker->try_call(&trial, offered, shrinker->user, work->error)) ||
        trial != LS_TRIAL_FAILS)
        return false;
    ls_value_free(work->call);
    work->call = LS_TAKE(offered);
    work->is_admitted = is_admitted;
    shrinker->steps++;
    return true;
}

static size_t item_count(const ls_value *value) {
    return ls_is_container(value) && ls_value_kind(value) != LS_SET ? ls_length(value) : 0;
}

size_t ls_part_count(const ls_value *value) {
    size_t count = 1;
    for (size_t i = 0; i < item_count(value); i++) count += ls_part_count(ls_item(value, i));
    return count;
}

static const ls_value *find_part(const ls_value *value, size_t *to_go) {
    if ((*to_go)-- == 0) return value;
    const ls_value *found = NULL;
    for (size_t i = 0; i < item_count(value) && !found; i++)
        found = find_part(ls_item(value, i), to_go);
    return found;
}

const ls_value *ls_part_at(const ls_value *call, size_t number) { return find_part(call, &number); }

typedef struct changer {
    ls_part_change *change;
    void *user;
    size_t number;
} changer;

static ls_value *changed(const ls_value *value, changer *walk) {
    ls_value *replacement = NULL;
    if (!walk->change(&replacement, value, walk->number, walk->user)) return NULL;
    if (replacement || item_count(value) == 0) {
        walk->number += ls_part_count(value);
        return replacement ? replacement : ls_value_ref(value);
    }
    walk->number++;
    LS_AUTO(ls_value) *copy = ls_container_for(ls_value_kind(value), ls_length(value));
    bool is_same = true;
    for (size_t i = 0; copy && i < ls_length(value); i++) {
        ls_value *item = changed(ls_item(value, i), walk);
        is_same &= item == ls_item(value, i);
        if (ls_add_item(copy, ls_value_ref(ls_key(value, i)), item, NULL) != LS_OK) return NULL;
    }
    return copy && is_same ? ls_value_ref(value) : LS_TAKE(copy);
}

ls_value *ls_parts_changed(const ls_value *call, ls_part_change *change, void *user) {
    return changed(call, &(changer){.change = change, .user = user});
}

typedef struct swap {
    size_t number;
    const ls_value *old, *new;
} swap;

bool ls_same_buffer(const ls_value *left, const ls_value *right) {
    if (left == right) return ls_value_kind(left) == LS_TENSOR || ls_is_container(left);
    return ls_tensor_count(left) > 0 && ls_tensor_data(left) == ls_tensor_data(right) &&
           ls_tensors_alike(left, right) && ls_tensor_is_contiguous(left) &&
           ls_tensor_is_contiguous(right);
}

static bool swap_part(ls_value **out, const ls_value *part, size_t number, void *user) {
    const swap *wanted = user;
    if (number == wanted->number || ls_same_buffer(part, wanted->old))
        *out = ls_value_ref(wanted->new);
    return true;
}

bool ls_shrinking_offer_part(ls_shrinking *work, size_t number, ls_value *part) {
    LS_AUTO(ls_value) *new = part;
    if (!new) return ls_shrinking_offer(work, NULL);
    LS_AUTO(ls_value) *call = ls_parts_changed(
        work->call, swap_part, &(swap){number, ls_part_at(work->call, number), new});
    if (!call || !work->signature) return ls_shrinking_offer(work, LS_TAKE(call));
    return ls_shrinking_offer(work, ls_call_like(work->call, ls_args_copy(call), work->signature));
}
