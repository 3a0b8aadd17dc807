/* All that the cases so far have done at each block and comparison of the two sides. */
#ifndef LS_CHECK_DEEP_ATLAS_H
#define LS_CHECK_DEEP_ATLAS_H

#include "generate/deep/mutate.h"
#include "pair/pair.h"
#include "path/coverage.h"

/* A case, and what it made the code compare. */
typedef struct ls_clue {
    ls_value *call; /* Or NULL. */
    ls_operands operands;
} ls_clue;

typedef struct ls_junction {
    uint64_t key;
    uint32_t magnitudes; /* A bit for each order of magnitude of the times that a case came by. */
    uint8_t relations;
    uint32_t tries; /* At steering it, since a case last came nearer. */
    uint64_t gap;
    ls_clue nearest, latest;
} ls_junction;

/* Start from {0}. */
typedef struct ls_atlas {
    ls_junction *junctions;
    size_t count, capacity;
    uint32_t *index; /* A hash table of positions, from 1. */
    ls_operands *constants;
    size_t constant_count, constant_capacity;
    ls_value *corpus; /* A list of the cases that did something new. */
    bool is_full;
} ls_atlas;

/* False if memory runs out. Sets `*is_new` if the case did something new, and otherwise leaves it.
 */
bool ls_atlas_add(bool *is_new, ls_atlas *atlas, ls_side side, const ls_coverage *coverage,
                  const ls_value *call);
bool ls_atlas_has(const ls_atlas *atlas, ls_side side, uint32_t address);
/* A clue to a comparison, most likely one that has yet to come out every way; or NULL. */
const ls_clue *ls_atlas_choose(ls_atlas *atlas, ls_draw *draw);
void ls_atlas_clear(ls_atlas *atlas);

#endif
