/* Finding the keys of a packed dict, at four bytes for each. */
#include "format/packed/packed.h"

#include <stdlib.h>
#include <string.h>

static ls_slice key_at(const char *tree, uint32_t offset) {
    return ls_packed_text(ls_packed_at(tree, offset));
}

static int order_of(ls_slice left, ls_slice right) {
    if (left.length != right.length) return left.length < right.length ? -1 : 1;
    return memcmp(left.data, right.data, left.length);
}

static int by_key(const void *left, const void *right, void *tree) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const int order = order_of(key_at(tree, a), key_at(tree, b));
    return order ? order : (a > b) - (a < b);
}

bool ls_packed_keys_sort(ls_packed_keys *out, ls_packed dict) {
    *out = (ls_packed_keys){dict.tree, calloc(dict.length + 1, sizeof *out->offsets), 0};
    if (!out->offsets) return false;
    for (ls_packed_items each = ls_packed_items_of(dict); each.left; ls_packed_next(&each))
        out->offsets[out->count++] = (uint32_t)each.offset;
    qsort_r(out->offsets, out->count, sizeof *out->offsets, by_key, (void *)dict.tree);
    return true;
}

static int to_key(const void *wanted, const void *offset) {
    const ls_packed_items *search = wanted;
    return order_of(search->key, key_at(search->item.tree, *(const uint32_t *)offset));
}

bool ls_packed_keys_find(ls_packed *item, const ls_packed_keys *keys, ls_slice key) {
    ls_packed_items search = {.item.tree = keys->tree, .key = key, .left = 1, .keyed = true};
    const uint32_t *found = bsearch(&search, keys->offsets, keys->count, sizeof *found, to_key);
    if (!found) return false;
    search.offset = *found;
    ls_packed_next(&search);
    *item = search.item;
    return true;
}

size_t ls_packed_keys_repeated(const ls_packed_keys *keys) {
    for (size_t i = 1; i < keys->count; i++)
        if (ls_slices_equal(key_at(keys->tree, keys->offsets[i - 1]),
                            key_at(keys->tree, keys->offsets[i])))
            return keys->offsets[i];
    return 0;
}

void ls_packed_keys_clear(ls_packed_keys *keys) { free(keys->offsets); }
