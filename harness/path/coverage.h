/* The way that one call took through an instrumented build. The worker includes this too. */
#ifndef LS_PATH_COVERAGE_H
#define LS_PATH_COVERAGE_H

#include "generate/deep/operands.h"
#include <stdbool.h>

enum { LS_BELOW = 1, LS_EQUAL = 2, LS_ABOVE = 4 };
enum { LS_MOST_FOOTPRINTS = 2048, LS_STEP_LIMIT = 1 << 24 };

/* All that happened at one basic block, or at one comparison. */
typedef struct ls_footprint {
    uint32_t address; /* In the module, just after the call that reported it. */
    uint32_t count;
    uint16_t label;            /* Tells the cases of one switch apart. */
    uint8_t relations;         /* How the operands compared; 0 for a block. */
    uint64_t gap;              /* Between the nearest; UINT64_MAX if they were always equal. */
    ls_operands nearest, last; /* Of those that differed. */
} ls_footprint;

typedef struct ls_coverage {
    uint64_t steps; /* Blocks and comparisons. A call is stopped at LS_STEP_LIMIT. */
    uint32_t count;
    bool is_full;     /* Some footprints are missing. */
    bool has_threads; /* Others ran too, and were not recorded. */
    ls_footprint footprints[];
} ls_coverage;

#define LS_COVERAGE_SIZE(count) (sizeof(ls_coverage) + (count) * sizeof(ls_footprint))

#endif
