/* The cases of the deep search that need no feedback. Each is left in the sketch, and depends only
 * on its arguments and the state of the sketch's randomness. */
#ifndef LS_GENERATE_DEEP_CASES_H
#define LS_GENERATE_DEEP_CASES_H

#include "generate/deep/sketch.h"

enum { LS_TOP_RUNG = 22, LS_MOST_PARTNERS = 2 };

typedef struct ls_rung {
    const ls_axis *axis;
    const ls_axis *partners[LS_MOST_PARTNERS + 1]; /* Sizes that climb with it, then NULL. */
    int exponent;  /* Its length is just past 2 to this power, or the most that it may be. */
    uint64_t turn; /* Later turns try other distances from that power. */
    uint64_t fill; /* 0 saturates, 1 has a late extreme, and in both floats add up exactly. */
} ls_rung;

void ls_ladder_case(ls_sketch *sketch, const ls_rung *rung);

/* Plain data with one oddity at the edge of a block, or a block of them. Steps below the count
 * have each oddity in each place, and any stretch of them is a fair sample. */
uint64_t ls_position_count(const ls_sketch *sketch);
void ls_position_case(ls_sketch *sketch, uint64_t step);

/* Numbers with no pattern, for faults that one in thousands meets. */
void ls_bulk_case(ls_sketch *sketch);

#endif
