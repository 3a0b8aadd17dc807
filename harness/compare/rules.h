/* What the options of a comparison come to. */
#ifndef LS_COMPARE_RULES_H
#define LS_COMPARE_RULES_H

#include "base/text.h"
#include "compare/diff.h"
#include "compare/kernel/kernel.h"
#include <stdatomic.h>

enum { LS_PATTERN_LIMIT = 1024 }; /* Bytes in a pattern of places. */

/* A tolerance as the user gave it, with LS_UNSET for what was left out. */
typedef struct ls_stated_tolerance {
    double rtol, atol;
    int64_t ulp;
    bool exact, by_dtype;
    double norm, l2, cosine;
} ls_stated_tolerance;

static inline bool ls_has_whole_limit(const ls_stated_tolerance *setting) {
    return setting && (setting->l2 != LS_UNSET || setting->cosine != LS_UNSET);
}

/* Whether it has such a limit, and none for single elements. */
bool ls_has_only_whole_limits(const ls_stated_tolerance *setting);

struct ls_rules {
    ls_stated_tolerance general;
    ls_words patterns;             /* Of places with a tolerance of their own... */
    ls_stated_tolerance *settings; /* ...and those tolerances. */
    ls_words ignored;
    atomic_bool *matched; /* Whether each of `patterns`, then of `ignored`, has met a place. */
    bool has_whole_settings, any_key_order, any_dtype;
    bool floorless;
    size_t max_mismatches, threads;
    const ls_kernel *kernel;
};

/* `place` is read only if there are patterns. With `strict`, floats have no tolerance by default.
 */
ls_tolerance ls_rules_tolerance(const ls_rules *rules, const char *place, ls_dtype dtype,
                                bool strict);
/* The setting of a place if it has norm, l2 or cosine; otherwise NULL. */
const ls_stated_tolerance *ls_rules_whole_setting(const ls_rules *rules, const char *place);
/* Whether some pattern of --tol has yet to match, so that even equal numbers must be looked up. */
bool ls_rules_await_match(const ls_rules *rules);

#endif
