/* The numbers in nested values, found so that those of two runs of one call line up. */
#ifndef LS_NOISE_LEAVES_H
#define LS_NOISE_LEAVES_H

#include "value/tensor.h"
#include <string.h>

/* A tensor or a scalar float. A complex element counts as two reals. */
typedef struct ls_leaf {
    ls_value *value;  /* NULL where the value has nothing like what the guide has. */
    ls_value *parent; /* Borrowed, with `key` or `position` saying where it holds the value. */
    const ls_value *key;
    size_t position;
    size_t root;         /* The item of the outermost container that it lies in. */
    size_t first, count; /* Its reals, among those of all the leaves; integers have none. */
    ls_dtype dtype;      /* Of each real. */
    const char *data;    /* NULL unless they are contiguous. */
    /* One field of a list of structs is an array too. This is the first leaf of the array, which
     * ls_leaves_survey() gives the figures below. */
    size_t leader;
    size_t elements;
    double lowest, highest; /* The finite ones, and 0. */
    bool has_nonfinite;     /* In this leaf itself. */
} ls_leaf;

typedef struct ls_leaves {
    ls_leaf *items;
    size_t count, capacity;
    size_t reals;
    size_t longest, longest_axis; /* Of any tensor or list. */
} ls_leaves;

ls_leaf ls_leaf_of(const ls_value *value); /* It borrows the value, and lies in nothing. */

/* Adds a leaf for each one that the container `guide` has. `leaves` starts zeroed. */
ls_status ls_leaves_add(ls_leaves *leaves, const ls_value *container, const ls_value *guide,
                        ls_error *error);
void ls_leaves_survey(ls_leaves *leaves);
void ls_leaves_clear(ls_leaves *leaves);
#define LS_AUTO_LEAVES __attribute__((cleanup(ls_leaves_clear))) ls_leaves

/* The largest finite magnitude in the leaf's array, once surveyed. */
static inline double ls_leaf_norm(const ls_leaves *leaves, const ls_leaf *leaf) {
    const ls_leaf *leader = &leaves->items[leaf->leader];
    return leader->highest > -leader->lowest ? leader->highest : -leader->lowest;
}

double ls_leaf_get_any(const ls_leaf *leaf, size_t position);
/* Only for a tensor that the caller may change. */
void ls_leaf_set(const ls_leaf *leaf, size_t position, double number);

static inline double ls_leaf_get(const ls_leaf *leaf, size_t position) {
    if (leaf->data && leaf->dtype == LS_F32)
        return *(float *)memcpy(&(float){0}, leaf->data + position * sizeof(float), sizeof(float));
    if (leaf->data && leaf->dtype == LS_F64)
        return *(double *)memcpy(&(double){0}, leaf->data + position * sizeof(double),
                                 sizeof(double));
    return ls_leaf_get_any(leaf, position);
}

static inline bool ls_leaf_is_complex(const ls_leaf *leaf) {
    return ls_value_kind(leaf->value) == LS_TENSOR &&
           ls_dtype_is_complex(ls_tensor_dtype(leaf->value));
}

#endif
