/* A tree packed into about as many bytes as its text took. An ls_value costs some 100 bytes for
 * each number, so JSON and tables are held and compared in this form.
 *
 * Each part starts with a head, which holds its kind and length. Text follows the head of a number
 * or string, and items that of a container, each after its key in a dict. */
#ifndef LS_FORMAT_PACKED_PACKED_H
#define LS_FORMAT_PACKED_PACKED_H

#include "format/slice.h"
#include <lockstep/value.h>

typedef enum ls_packed_kind {
    LS_PACKED_NULL,
    LS_PACKED_BLANK, /* An empty cell: a null that may stand for NaN. */
    LS_PACKED_FALSE,
    LS_PACKED_TRUE,
    LS_PACKED_NUMBER, /* Spelt as number.h reads it, and known to fit. */
    LS_PACKED_STRING,
    LS_PACKED_ALIAS, /* A key that is spelt earlier: its length is that offset. Never read back. */
    LS_PACKED_ROW,   /* A list without containers, which saves it from stating its size. */
    LS_PACKED_LIST,
    LS_PACKED_DICT,
} ls_packed_kind;

/* One part of a tree, which it borrows. */
typedef struct ls_packed {
    ls_packed_kind kind;
    size_t length; /* Bytes of text, or items. */
    const char *tree, *body;
} ls_packed;

/* Heads, which a table's grid uses too with kinds of its own, up to 15. */
void ls_head_add(ls_text *out, unsigned kind, size_t length);
static inline const char *ls_head_read(unsigned *kind, size_t *length, const char *at) {
    uint64_t head = 0;
    for (unsigned shift = 0;; shift += 7) {
        head |= (uint64_t)(*at & 0x7F) << shift;
        if (!(*at++ & 0x80)) break;
    }
    *kind = head & 0xF;
    *length = head >> 4;
    return at;
}
/* Changes the kind of the head at an offset. */
void ls_head_set_kind(ls_text *out, size_t offset, unsigned kind);

void ls_pack_leaf(ls_text *tree, ls_packed_kind kind, ls_slice text);
/* Starts a list or dict, and returns the offset to close it with once its items are added. */
size_t ls_pack_open(ls_text *tree, ls_packed_kind kind);
void ls_pack_close(ls_text *tree, size_t offset, size_t items);

ls_packed ls_packed_at(const char *tree, size_t offset);
static inline bool ls_packed_is_list(ls_packed part) {
    return part.kind == LS_PACKED_ROW || part.kind == LS_PACKED_LIST;
}
static inline bool ls_packed_is_container(ls_packed part) { return part.kind >= LS_PACKED_ROW; }
static inline ls_slice ls_packed_text(ls_packed leaf) { return (ls_slice){leaf.body, leaf.length}; }
size_t ls_packed_size(ls_packed part); /* Bytes of its text or items. */
bool ls_packed_is_nan(ls_packed part);
ls_packed ls_packed_first(ls_packed container); /* A null if there is none. */

/* for (ls_packed_items each = ls_packed_items_of(part); ls_packed_next(&each);) */
typedef struct ls_packed_items {
    ls_packed item;
    ls_slice key; /* In a dict. */
    size_t offset, left;
    bool keyed;
} ls_packed_items;

ls_packed_items ls_packed_items_of(ls_packed part); /* A leaf has none. */
bool ls_packed_next(ls_packed_items *items);

/* The keys of a dict, sorted for searching. Start from {0}. */
typedef struct ls_packed_keys {
    const char *tree;
    uint32_t *offsets;
    size_t count;
} ls_packed_keys;

bool ls_packed_keys_sort(ls_packed_keys *out, ls_packed dict); /* False if memory runs out. */
bool ls_packed_keys_find(ls_packed *item, const ls_packed_keys *keys, ls_slice key);
/* The offset of a key that repeats an earlier one, or 0. */
size_t ls_packed_keys_repeated(const ls_packed_keys *keys);
void ls_packed_keys_clear(ls_packed_keys *keys);
#define LS_AUTO_PACKED_KEYS __attribute__((cleanup(ls_packed_keys_clear))) ls_packed_keys

bool ls_packed_has_shape(ls_packed lists, size_t rank, const int64_t *shape);
/* Goes by the first item at each level. False unless the lists are rectangular. */
bool ls_packed_find_shape(size_t *rank, int64_t *shape, size_t most_axes, ls_packed lists);

/* These return NULL if memory runs out. A preview has only the first few items, for a message. */
ls_value *ls_unpack(ls_packed part);
ls_value *ls_unpack_preview(ls_packed part);
/* Rectangular lists of numbers as a tensor, if some dtype holds them exactly; else ls_unpack(). */
ls_value *ls_unpack_dense(ls_packed part);

#endif
