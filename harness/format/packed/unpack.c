/* A packed tree as values. Keys and small numbers recur, so recent leaves are shared. */
#include "format/packed/packed.h"

#include "format/number.h"
#include "value/value.h"
#include <sys/param.h>
#include <xxhash.h>

enum { RECENT_LEAVES = 4096, PREVIEW_ITEMS = 64 };

typedef struct recent_leaf {
    ls_packed leaf;
    ls_value *value;
} recent_leaf;

typedef struct unpacker {
    recent_leaf *recent; /* Or NULL. */
    size_t budget;       /* Of items. */
} unpacker;

static ls_value *leaf_value(ls_packed leaf) {
    ls_value *number;
    switch (leaf.kind) {
    case LS_PACKED_FALSE: return ls_bool(false);
    case LS_PACKED_TRUE: return ls_bool(true);
    case LS_PACKED_STRING: return ls_string_n(leaf.body, leaf.length);
    case LS_PACKED_NUMBER:
        return ls_number_to_value(&number, ls_packed_text(leaf)) == LS_OK ? number : NULL;
    default: return ls_null();
    }
}

static ls_value *shared_leaf(const unpacker *state, ls_packed leaf) {
    if (!state->recent) return leaf_value(leaf);
    recent_leaf *slot = &state->recent[XXH3_64bits(leaf.body, leaf.length) % RECENT_LEAVES];
    if (!slot->value || slot->leaf.kind != leaf.kind ||
        !ls_slices_equal(ls_packed_text(slot->leaf), ls_packed_text(leaf))) {
        ls_value_free(slot->value);
        *slot = (recent_leaf){leaf, leaf_value(leaf)};
    }
    return ls_value_ref(slot->value);
}

static ls_value *unpack(unpacker *state, ls_packed part) {
    if (!ls_packed_is_container(part)) return shared_leaf(state, part);
    ls_packed_items each = ls_packed_items_of(part);
    LS_AUTO(ls_value) *container =
        ls_container_for(each.keyed ? LS_DICT : LS_LIST, MIN(part.length, state->budget));
    while (state->budget && ls_packed_next(&each)) {
        state->budget--;
        const ls_packed name = {LS_PACKED_STRING, each.key.length, part.tree, each.key.data};
        ls_value *key = each.keyed && container ? shared_leaf(state, name) : NULL;
        if (ls_add_item(container, key, unpack(state, each.item), NULL) != LS_OK) return NULL;
    }
    return LS_TAKE(container);
}

ls_value *ls_unpack(ls_packed part) {
    if (!ls_packed_is_container(part)) return leaf_value(part);
    unpacker state = {.budget = SIZE_MAX};
    if (ls_packed_size(part) < RECENT_LEAVES) return unpack(&state, part);
    if (!(state.recent = calloc(RECENT_LEAVES, sizeof *state.recent))) return NULL;
    ls_value *value = unpack(&state, part);
    for (size_t i = 0; i < RECENT_LEAVES; i++) ls_value_free(state.recent[i].value);
    free(state.recent);
    return value;
}

ls_value *ls_unpack_preview(ls_packed part) {
    return unpack(&(unpacker){.budget = PREVIEW_ITEMS}, part);
}
