/* Finding the least length at which a failure stays. */
#include "generate/shrink/shrinking.h"

typedef struct search {
    ls_shrinking *work;
    ls_axis_offer *offer;
    void *axis;
    int64_t least, length;
} search;

static bool try_cut(search *hunt, int64_t length, ls_cut cut) {
    if (length < hunt->least || ls_shrinking_is_over(hunt->work) ||
        !hunt->offer(hunt->work, hunt->axis, length, cut))
        return false;
    hunt->length = length;
    return true;
}

/* The front, the back, and up to `most` stretches between them that are `stride` apart. */
static bool try_stretches(search *hunt, int64_t length, int64_t stride, int64_t most) {
    if (try_cut(hunt, length, ls_keep_front)) return true;
    if (length <= 0) return false;
    if (try_cut(hunt, length, ls_keep_back)) return true;
    const int64_t loss = hunt->length - length;
    for (int64_t skip = stride; skip < loss && loss / stride <= most; skip += stride)
        if (try_cut(hunt, length, (ls_cut){skip, INT64_MAX})) return true;
    return false;
}

static int64_t next_rung(int64_t length) {
    int64_t rung = length < 0 ? 0 : 1;
    while (rung <= length) rung *= 2;
    return rung;
}

/* The least length, then powers of 2, which keep an element in its lane of a vector. */
static void climb_powers(search *hunt) {
    enum { MOST_STRETCHES = 64 };
    for (int64_t length = hunt->least; length < hunt->length; length = next_rung(length))
        if (try_stretches(hunt, length, length, MOST_STRETCHES)) return;
}

/* For culprits that lie far apart. */
static void drop_blocks(search *hunt) {
    enum { MOST_BLOCKS = 64 };
    for (int64_t block = next_rung(hunt->length) / 2; block > 0; block /= 2) {
        if (hunt->length / block > MOST_BLOCKS &&
            !try_cut(hunt, hunt->length - block, ls_keep_front) &&
            !try_cut(hunt, hunt->length - block, ls_keep_back))
            continue;
        for (int64_t gap = 0; gap < hunt->length && hunt->length / block <= MOST_BLOCKS &&
                              hunt->length - block >= hunt->least;)
            if (!try_cut(hunt, hunt->length - block, (ls_cut){0, gap})) gap += block;
    }
}

/* For a failure at lengths that the bolder steps jump over. */
static void climb_singly(search *hunt) {
    enum { MOST_LENGTHS = 300, MOST_STRETCHES = 16 };
    for (int64_t length = hunt->least; length < hunt->length && length < hunt->least + MOST_LENGTHS;
         length++)
        if (try_stretches(hunt, length, 1, MOST_STRETCHES)) return;
}

void ls_shrink_axis(ls_shrinking *work, ls_axis_offer *offer, void *axis, int64_t least,
                    int64_t length) {
    search hunt = {work, offer, axis, least, length};
    climb_powers(&hunt);
    if (hunt.length > least) drop_blocks(&hunt);
    climb_singly(&hunt);
}
