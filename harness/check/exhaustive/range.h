/* All the numbers of a domain, counted off as bit patterns. */
#ifndef LS_CHECK_EXHAUSTIVE_RANGE_H
#define LS_CHECK_EXHAUSTIVE_RANGE_H

#include "generate/domain.h"

/* Counts stop here, which is past anything that can be tried. */
#define LS_UNCOUNTABLE (UINT64_C(1) << 62)

typedef struct ls_stretch {
    uint64_t first, step, count;
} ls_stretch;

/* Starts zeroed. */
typedef struct ls_patterns {
    ls_dtype dtype;
    ls_stretch *stretches;
    size_t stretch_count, capacity;
    uint64_t count;
} ls_patterns;

/* With `finite`, floats are those that --finite allows. False if memory runs out. */
bool ls_patterns_of(ls_patterns *out, const ls_slot *slot, const ls_value *flat, bool finite);
void ls_patterns_clear(ls_patterns *patterns);
#define LS_AUTO_PATTERNS __attribute__((cleanup(ls_patterns_clear))) ls_patterns

/* Writes `count` numbers, `stride` bytes apart, from position `first` of the endless sequence in
 * which each pattern comes `repeats` times in a row. */
void ls_patterns_write(char *out, size_t stride, const ls_patterns *patterns, uint64_t repeats,
                       uint64_t first, size_t count);

static inline uint64_t ls_count_product(uint64_t left, uint64_t right) {
    return right && left > LS_UNCOUNTABLE / right ? LS_UNCOUNTABLE : left * right;
}

#endif
