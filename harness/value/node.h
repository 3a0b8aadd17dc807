/* The layout of a value, for this folder alone. */
#ifndef LS_VALUE_NODE_H
#define LS_VALUE_NODE_H

#include "value/tensor.h"
#include <stdatomic.h>

/* A key and item of a dict, or a member of a set, which has no item. */
typedef struct ls_entry {
    ls_value *key, *item;
    uint64_t hash;
} ls_entry;

/* What a value points to follows it in the same allocation, until a container outgrows that. */
struct ls_value {
    union {
        atomic_size_t references; /* 0 for a constant, which is never written or freed. */
        ls_value *next_dead;      /* While it is being freed. */
    };
    ls_kind kind;
    union {
        struct {
            uint64_t bits;
            bool negative;
        } integer; /* Bools too. */
        double real;
        struct {
            const char *data;
            size_t length;
        } string;
        struct {
            ls_dtype dtype;
            bool contiguous, is_view;
            size_t rank, count;
            int64_t *shape, *strides;
            char *data;
            ls_value *owner; /* What a view keeps alive, or NULL. */
        } tensor;
        struct {
            size_t count, capacity;
            union {
                ls_value **items;  /* Of a list or tuple. */
                ls_entry *entries; /* Of a dict or set. */
            };
            size_t *slots; /* Of a large dict or set: positions plus one, by hash. */
            size_t slot_count;
            bool outgrown; /* Its items have moved to an allocation of their own. */
        } container;
        struct {
            const ls_custom_type *type;
            void *object;
        } custom;
    };
};

/* A zeroed value with one reference, and `extra` bytes after it that are not zeroed; or NULL. */
ls_value *ls_node_new(ls_kind kind, size_t extra);

static inline bool ls_kind_is_keyed(ls_kind kind) { return kind == LS_DICT || kind == LS_SET; }

static inline size_t ls_reference_count(const ls_value *value) {
    return atomic_load_explicit(&value->references, memory_order_relaxed);
}

/* Frees what a container allocated beyond itself, but not its items. */
void ls_container_release(ls_value *container);

/* The hash and equality of keys. These fail on a cycle and on nesting past the limit. */
ls_status ls_key_hash(uint64_t *out, const ls_value *key);
ls_status ls_keys_equal(bool *out, const ls_value *left, const ls_value *right);

/* Steps through the entries of a dict or set that have this hash; `*cursor` starts at 0. */
const ls_entry *ls_next_with_hash(const ls_value *keyed, uint64_t hash, size_t *cursor);

#endif
