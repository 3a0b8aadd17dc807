/* Making a failing call smaller, and finding the sizes at which it fails. */
#ifndef LS_GENERATE_SHRINK_SHRINK_H
#define LS_GENERATE_SHRINK_SHRINK_H

#include "base/allowance.h"
#include "base/text.h"
#include <lockstep/call.h>
#include <lockstep/signature.h>

typedef enum ls_trial {
    LS_TRIAL_PASSES,
    LS_TRIAL_FAILS, /* In the same way as the call that is being shrunk. */
    LS_TRIAL_OTHER, /* Fails in another way, or proves nothing. */
} ls_trial;

typedef struct ls_shrinker {
    const ls_signature *signature; /* Complete; NULL to shrink by the call's structure alone. */
    ls_status (*try_call)(ls_trial *out, const ls_value *call, void *user, ls_error *error);
    void *user;
    ls_allowance *allowance; /* No trial starts once it is spent. NULL for no limit. */
    /* Results */
    size_t steps;
    bool ran_out_of_time;
} ls_shrinker;

bool ls_shrinker_is_late(ls_shrinker *shrinker);

/* Replaces *call by the smallest failing one found: sizes first, then values toward 0 and 1,
 * within the domains and keeping its aliasing. */
ls_status ls_shrink(ls_value **call, ls_shrinker *shrinker, ls_error *error);

/* Tries the failing call at other sizes and adds "fails for n = 1..7, 9..15; passes for n = 0, 8,
 * 16"; nothing if it has no sizes. */
ls_status ls_survey_sizes(ls_text *out, const ls_value *call, ls_shrinker *shrinker,
                          ls_error *error);

#endif
