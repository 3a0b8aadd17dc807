#include "format/packed/packed.h"

#include "format/number.h"
#include <string.h>

/* A head takes seven bits to a byte. That of a list or dict is padded, to be filled in later, and
 * the size of the items in bytes follows it. */
enum { KIND_BITS = 4, KIND_MASK = 0xF, DIGIT_BITS = 7, MORE = 0x80, PADDED_HEAD = 5 };
enum { LONGEST_HEAD = 10, OPENING = PADDED_HEAD + sizeof(uint32_t) };

static size_t write_head(char *out, unsigned kind, size_t length, size_t least_size) {
    uint64_t head = (uint64_t)length << KIND_BITS | kind;
    size_t size = 0;
    for (; head >= MORE || size + 1 < least_size; head >>= DIGIT_BITS)
        out[size++] = (char)(head | MORE);
    out[size] = (char)head;
    return size + 1;
}

void ls_head_add(ls_text *out, unsigned kind, size_t length) {
    char head[LONGEST_HEAD];
    ls_text_add_bytes(out, head, write_head(head, kind, length, 1));
}

void ls_head_set_kind(ls_text *out, size_t offset, unsigned kind) {
    if (!out->failed) out->data[offset] = (char)((out->data[offset] & ~KIND_MASK) | (int)kind);
}

void ls_pack_leaf(ls_text *tree, ls_packed_kind kind, ls_slice text) {
    ls_head_add(tree, kind, text.length);
    ls_text_add_bytes(tree, text.data, text.length);
}

size_t ls_pack_open(ls_text *tree, ls_packed_kind kind) {
    const size_t offset = tree->length;
    ls_text_add_bytes(tree, (const char[OPENING]){(char)kind}, OPENING);
    return offset;
}

void ls_pack_close(ls_text *tree, size_t offset, size_t items) {
    /* LS_MAX_HELD_BYTES keeps a tree well below this. */
    if (tree->length > UINT32_MAX) tree->failed = true;
    if (tree->failed) return;
    char *head = tree->data + offset;
    const uint32_t size = (uint32_t)(tree->length - offset - OPENING);
    write_head(head, (unsigned)*head, items, PADDED_HEAD);
    memcpy(head + PADDED_HEAD, &size, sizeof size);
}

ls_packed ls_packed_at(const char *tree, size_t offset) {
    unsigned kind;
    size_t length;
    const char *body = ls_head_read(&kind, &length, tree + offset);
    if (kind == LS_PACKED_ALIAS) return ls_packed_at(tree, length);
    return (ls_packed){kind, length, tree, body + (kind >= LS_PACKED_LIST ? sizeof(uint32_t) : 0)};
}

static const char *past_leaf(const char *at) {
    unsigned kind;
    size_t length;
    at = ls_head_read(&kind, &length, at);
    return kind == LS_PACKED_ALIAS ? at : at + length;
}

static const char *end_of(ls_packed item) {
    if (!ls_packed_is_container(item)) return item.body + item.length;
    if (item.kind == LS_PACKED_ROW) {
        while (item.length--) item.body = past_leaf(item.body);
        return item.body;
    }
    uint32_t size;
    memcpy(&size, item.body - sizeof size, sizeof size);
    return item.body + size;
}

size_t ls_packed_size(ls_packed part) { return (size_t)(end_of(part) - part.body); }

bool ls_packed_is_nan(ls_packed part) {
    return part.kind == LS_PACKED_NUMBER && ls_number_is_nan(ls_packed_text(part));
}

ls_packed_items ls_packed_items_of(ls_packed part) {
    return (ls_packed_items){.item = {.tree = part.tree, .body = part.body},
                             .offset = (size_t)(part.body - part.tree),
                             .left = ls_packed_is_container(part) ? part.length : 0,
                             .keyed = part.kind == LS_PACKED_DICT};
}

bool ls_packed_next(ls_packed_items *items) {
    if (!items->left) return false;
    items->left--;
    const char *tree = items->item.tree;
    if (items->keyed) {
        items->key = ls_packed_text(ls_packed_at(tree, items->offset));
        items->offset = (size_t)(past_leaf(tree + items->offset) - tree);
    }
    items->item = ls_packed_at(tree, items->offset);
    items->offset = (size_t)(end_of(items->item) - tree);
    return true;
}

ls_packed ls_packed_first(ls_packed container) {
    ls_packed_items items = ls_packed_items_of(container);
    ls_packed_next(&items);
    return items.item;
}
