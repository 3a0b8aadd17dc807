/* One run of a compiler, through the cache. */
#ifndef LS_TOOLCHAIN_STEP_H
#define LS_TOOLCHAIN_STEP_H

#include "toolchain/build.h"

typedef struct ls_step {
    const ls_toolchain *toolchain; /* Of the unit's language. */
    ls_product product;
    ls_translation unit;
    const char *const *objects;    /* NULL to compile without linking. */
    const char *const *link_flags; /* Or NULL. */
    /* Each function and variable gets a section, and a link keeps those that exports reach. */
    bool is_divided;
    /* If set, a link that lacks symbols adds them here, and succeeds with no result. */
    ls_words *missing;
} ls_step;

ls_status ls_step_run(char **out, const ls_step *job, ls_error *error);

#endif
