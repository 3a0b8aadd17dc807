/* Lists, tuples, dicts and sets. */
#include "base/error.h"
#include "value/node.h"
#include <string.h>

enum {
    MOST_UNINDEXED = 8,  /* A dict or set this small is searched in order. */
    SLOTS_PER_ENTRY = 2, /* At least, so that lookups stay short. */
    FIRST_SLOT_COUNT = 32,
};

static bool is_sequence(ls_kind kind) { return kind == LS_LIST || kind == LS_TUPLE; }

bool ls_is_sequence(const ls_value *value) { return is_sequence(ls_value_kind(value)); }

bool ls_is_container(const ls_value *value) {
    return value && (is_sequence(value->kind) || ls_kind_is_keyed(value->kind));
}

static size_t place_size(ls_kind kind) {
    return ls_kind_is_keyed(kind) ? sizeof(ls_entry) : sizeof(ls_value *);
}

ls_value *ls_container_for(ls_kind kind, size_t capacity) {
    if (!is_sequence(kind) && !ls_kind_is_keyed(kind)) return NULL;
    size_t extra;
    if (__builtin_mul_overflow(capacity, place_size(kind), &extra)) return NULL;
    ls_value *container = ls_node_new(kind, extra);
    if (!container) return NULL;
    container->container.capacity = capacity;
    container->container.items = capacity ? (ls_value **)(container + 1) : NULL;
    return container;
}

void ls_container_release(ls_value *container) {
    if (container->container.outgrown) free(container->container.items);
    free(container->container.slots);
}

static bool make_room(ls_value *container) {
    const size_t count = container->container.count, size = place_size(container->kind);
    if (count < container->container.capacity) return true;
    if (container->container.outgrown)
        return ls_grow(&container->container.items, &container->container.capacity, count + 1,
                       size);
    ls_value **items = NULL;
    size_t capacity = 0;
    if (!ls_grow(&items, &capacity, 2 * count + 1, size)) return false;
    if (count) memcpy(items, container->container.items, count * size);
    container->container.items = items;
    container->container.capacity = capacity;
    container->container.outgrown = true;
    return true;
}

static void index_entry(ls_value *keyed, size_t position) {
    const size_t mask = keyed->container.slot_count - 1;
    size_t slot = (size_t)keyed->container.entries[position].hash & mask;
    while (keyed->container.slots[slot]) slot = (slot + 1) & mask;
    keyed->container.slots[slot] = position + 1;
}

static bool make_index_room(ls_value *keyed) {
    const size_t count = keyed->container.count;
    if (count < MOST_UNINDEXED || count < keyed->container.slot_count / SLOTS_PER_ENTRY)
        return true;
    size_t slot_count = FIRST_SLOT_COUNT;
    while (slot_count / SLOTS_PER_ENTRY < keyed->container.capacity) slot_count *= 2;
    size_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots) return false;
    free(keyed->container.slots);
    keyed->container.slots = slots;
    keyed->container.slot_count = slot_count;
    for (size_t i = 0; i < count; i++) index_entry(keyed, i);
    return true;
}

const ls_entry *ls_next_with_hash(const ls_value *keyed, uint64_t hash, size_t *cursor) {
    const size_t *slots = keyed->container.slots, mask = keyed->container.slot_count - 1;
    for (;;) {
        const size_t step = (*cursor)++;
        const size_t position = slots ? slots[((size_t)hash + step) & mask] - 1 : step;
        if (position >= keyed->container.count) return NULL; /* An empty slot wraps around. */
        if (keyed->container.entries[position].hash == hash)
            return &keyed->container.entries[position];
    }
}

/* Sets `found` to the key's entry, or to NULL. */
static ls_status find(const ls_entry **found, uint64_t *hash, const ls_value *keyed,
                      const ls_value *key) {
    LS_TRY(ls_key_hash(hash, key));
    size_t cursor = 0;
    bool equal = false;
    while (!equal && (*found = ls_next_with_hash(keyed, *hash, &cursor)))
        LS_TRY(ls_keys_equal(&equal, (*found)->key, key));
    return LS_OK;
}

static ls_status insert(ls_value *keyed, ls_value *given_key, ls_value *given_item) {
    LS_AUTO(ls_value) *key = given_key;
    LS_AUTO(ls_value) *item = given_item;
    const ls_entry *found;
    uint64_t hash;
    LS_TRY(find(&found, &hash, keyed, key));
    if (found) {
        ls_entry *entry = &keyed->container.entries[found - keyed->container.entries];
        ls_value *replaced = entry->item;
        entry->item = LS_TAKE(item);
        ls_value_free(replaced);
        return LS_OK;
    }
    if (!make_room(keyed) || !make_index_room(keyed)) return LS_E_MEMORY;
    const size_t position = keyed->container.count++;
    keyed->container.entries[position] = (ls_entry){LS_TAKE(key), LS_TAKE(item), hash};
    if (keyed->container.slots) index_entry(keyed, position);
    return LS_OK;
}

/* Consumes a part that cannot be added. A missing part is most likely a failed allocation. */
static ls_status refuse(ls_value *part) {
    const ls_status status = part ? LS_E_ARGUMENT : LS_E_MEMORY;
    ls_value_free(part);
    return status;
}

ls_status ls_append(ls_value *list_tuple_or_set, ls_value *item) {
    ls_value *container = list_tuple_or_set;
    if (!item || !ls_is_container(container) || container->kind == LS_DICT) return refuse(item);
    if (container->kind == LS_SET) return insert(container, item, NULL);
    if (!make_room(container)) {
        ls_value_free(item);
        return LS_E_MEMORY;
    }
    container->container.items[container->container.count++] = item;
    return LS_OK;
}

ls_status ls_replace(ls_value *list_or_tuple, size_t position, ls_value *item) {
    if (!item || !is_sequence(ls_value_kind(list_or_tuple)) ||
        position >= list_or_tuple->container.count)
        return refuse(item);
    ls_value *replaced = list_or_tuple->container.items[position];
    list_or_tuple->container.items[position] = item;
    ls_value_free(replaced);
    return LS_OK;
}

ls_status ls_put(ls_value *dict, ls_value *key, ls_value *item) {
    if (key && item && ls_value_kind(dict) == LS_DICT) return insert(dict, key, item);
    const ls_status key_status = refuse(key), item_status = refuse(item);
    return key_status == LS_E_MEMORY ? key_status : item_status;
}

ls_status ls_put_field(ls_value *dict, const char *key, ls_value *item) {
    return ls_put(dict, ls_string(key), item);
}

ls_value *ls_container(ls_kind kind, size_t count, ls_value *const *items) {
    if (count && !items) return NULL;
    const size_t step = kind == LS_DICT ? 2 : 1;
    LS_AUTO(ls_value) *container = count % step ? NULL : ls_container_for(kind, count / step);
    bool sound = container != NULL;
    size_t used = 0;
    for (; sound && used < count; used += step)
        sound = (kind == LS_DICT ? ls_put(container, items[used], items[used + 1])
                                 : ls_append(container, items[used])) == LS_OK;
    for (; used < count; used++) ls_value_free(items[used]);
    return sound ? LS_TAKE(container) : NULL;
}

size_t ls_length(const ls_value *value) {
    if (ls_is_container(value)) return value->container.count;
    return ls_as_string(value) ? value->string.length : 0;
}

ls_value *ls_item(const ls_value *container, size_t position) {
    if (!ls_is_container(container) || position >= container->container.count) return NULL;
    if (is_sequence(container->kind)) return container->container.items[position];
    const ls_entry *entry = &container->container.entries[position];
    return container->kind == LS_SET ? entry->key : entry->item;
}

const ls_value *ls_key(const ls_value *dict, size_t position) {
    if (ls_value_kind(dict) != LS_DICT || position >= dict->container.count) return NULL;
    return dict->container.entries[position].key;
}

/* A lookup reads a slot, then an entry, then a key. Each is fetched a stage after the last. */
void ls_prefetch_keys(const ls_value *keyed, const ls_value *source, size_t position) {
    const size_t stage = 8, mask = keyed->container.slot_count - 1;
    const size_t *slots = keyed->container.slots;
    if (!slots || position + 3 * stage >= source->container.count) return;
    const ls_entry *coming = source->container.entries + position;
    __builtin_prefetch(&slots[coming[3 * stage].hash & mask]);
    const size_t later = slots[coming[2 * stage].hash & mask];
    if (later) __builtin_prefetch(&keyed->container.entries[later - 1].hash);
    const size_t sooner = slots[coming[stage].hash & mask];
    if (sooner) __builtin_prefetch(keyed->container.entries[sooner - 1].key);
}

bool ls_find_key(size_t *position, const ls_value *dict_or_set, const ls_value *key) {
    const ls_entry *found;
    uint64_t hash;
    if (!key || !ls_kind_is_keyed(ls_value_kind(dict_or_set)) ||
        find(&found, &hash, dict_or_set, key) != LS_OK || !found)
        return false;
    *position = (size_t)(found - dict_or_set->container.entries);
    return true;
}

ls_value *ls_lookup(const ls_value *dict_or_set, const ls_value *key) {
    size_t position;
    return ls_find_key(&position, dict_or_set, key) ? ls_item(dict_or_set, position) : NULL;
}

ls_value *ls_field(const ls_value *dict, const char *key) {
    if (!key || ls_value_kind(dict) != LS_DICT) return NULL;
    const ls_value borrowed = {.kind = LS_STRING, .string = {key, strlen(key)}};
    return ls_lookup(dict, &borrowed);
}

ls_status ls_add_item(ls_value *container, ls_value *key, ls_value *item, ls_error *error) {
    const ls_status status = ls_value_kind(container) == LS_DICT ? ls_put(container, key, item)
                                                                 : ls_append(container, item);
    if (status == LS_OK) return LS_OK;
    if (status == LS_E_LIMIT) return ls_check_depth(LS_MAX_DEPTH, error);
    if (status == LS_E_MEMORY || !container) return ls_fail_memory(error);
    return ls_fail(error, status, "the flatten() of a key failed");
}

ls_value *ls_container_clone(const ls_value *container) {
    LS_AUTO(ls_value) *copy = ls_container_for(ls_value_kind(container), ls_length(container));
    for (size_t i = 0; copy && i < ls_length(container); i++)
        if (ls_add_item(copy, ls_value_ref(ls_key(container, i)),
                        ls_value_ref(ls_item(container, i)), NULL) != LS_OK)
            return NULL;
    return LS_TAKE(copy);
}
