/* The floats in a list of nested values, seen as one flat array. */
#ifndef LS_PAIR_FLOATS_H
#define LS_PAIR_FLOATS_H

#include "pair/pair.h"
#include "value/value.h"

/* A float tensor or scalar. A complex element counts as two numbers. */
typedef struct ls_float_leaf {
    char *name;
    const ls_value *value; /* Held by the form. */
    ls_dtype dtype;        /* Of each number. */
    size_t slot;           /* The item of the list that holds it. */
    size_t first, count;
} ls_float_leaf;

typedef struct ls_floats {
    ls_value *form; /* The list, with null in place of all that is not a leaf. */
    ls_float_leaf *leaves;
    size_t leaf_count, leaf_capacity;
    size_t count;
} ls_floats;

/* Which leaves to keep. Zeroed, it keeps them all. */
typedef struct ls_float_filter {
    const char *const *patterns; /* If there are any, those that they match; */
    const ls_value *guide;       /* otherwise, if this is set, those where it is not null. */
    const ls_rules *rules;       /* And none whose gradient these ignore. */
} ls_float_filter;

/* Finds the leaves of `values`, which are called `names`. */
ls_status ls_floats_find(ls_floats *out, const ls_value *values, const ls_words *names,
                         ls_float_filter filter, ls_error *error);
void ls_floats_clear(ls_floats *floats);
#define LS_AUTO_FLOATS __attribute__((cleanup(ls_floats_clear))) ls_floats

/* Reads the leaves' places in other values, with zeroes for null. Sets `*misfit` to the first leaf
 * whose place holds something of another shape or kind, or to NULL. */
ls_status ls_floats_read(double *numbers, const ls_float_leaf **misfit, const ls_floats *floats,
                         const ls_value *values, ls_error *error);
/* Values like `base` with these numbers at the leaves. Rounds `numbers` to what was stored. */
ls_status ls_floats_write(ls_value **out, double *numbers, const ls_floats *floats,
                          const ls_value *base, ls_error *error);

const ls_float_leaf *ls_floats_leaf_at(const ls_floats *floats, size_t position);

#endif
