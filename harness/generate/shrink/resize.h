/* The same call with other sizes. */
#ifndef LS_GENERATE_SHRINK_RESIZE_H
#define LS_GENERATE_SHRINK_RESIZE_H

#include "signature/model.h"

/* Which items of an axis are kept when it gets shorter. One that gets longer repeats its items, so
 * that it starts as before or, with a gap of 0, ends as before. */
typedef struct ls_cut {
    int64_t skip; /* This many are dropped from the front, as far as there is room, */
    int64_t gap;  /* and the rest of the loss comes after this many that are kept. */
} ls_cut;

static const ls_cut ls_keep_front = {0, INT64_MAX}, ls_keep_back = {0, 0};

int64_t ls_cut_origin(ls_cut cut, int64_t position, int64_t old_length, int64_t new_length);
ls_value *ls_cut_text(const ls_value *old, int64_t length, ls_cut cut); /* Or NULL. */

#define LS_EVERY_SIZE SIZE_MAX

typedef struct ls_resizing {
    size_t parameter; /* A size; or LS_EVERY_SIZE, for all that are larger than `size`. */
    int64_t size;
    ls_cut cut;
    bool column_major; /* In a flat buffer such as a[m*k], m varies fastest. */
    bool ones;         /* All numbers in buffers become 1, or the nearest that they may be. */
    bool blank;        /* They become 0 whatever their domain, for the caller to set. */
} ls_resizing;

/* Sizes that depend on a changed one follow it, numbers move into domains that depend on it, and
 * aliasing stays. LS_OK with `*out` NULL if there is no such call, or it is the same one. */
ls_status ls_resize(ls_value **out, const ls_signature *signature, const ls_value *call,
                    const ls_resizing *how, ls_error *error);

/* A tuple with the same items, or NULL. */
ls_value *ls_args_copy(const ls_value *call);
/* A call of `args`, which it consumes, with the globals and aliasing of `like`; or NULL. */
ls_value *ls_call_like(const ls_value *like, ls_value *args, const ls_signature *signature);

#endif
