/* A failure that a search has met. What judging it found is the run's finding. */
#ifndef LS_CHECK_FAILURE_H
#define LS_CHECK_FAILURE_H

#include "check/run.h"

/* Starts zeroed. */
typedef struct ls_failure {
    ls_value *calls;    /* Those that changed the state, then the one that failed; or NULL. */
    ls_attempt attempt; /* Of the last. */
    uint64_t seed;      /* Fills and output gradients depend on it. */
    uint64_t number;    /* Among the cases of the search, from 1; 0 for a saved failure. */
    const char *stage;  /* Of the deep search, as a phrase; or NULL. */
    char *recorded;     /* The recorded case that it came from; or NULL. */
} ls_failure;

void ls_failure_clear(ls_failure *failure);
#define LS_AUTO_FAILURE __attribute__((cleanup(ls_failure_clear))) ls_failure

/* Resets both sides, and moves them on by the first `count` of the calls. */
ls_status ls_enter_state(ls_pair *pair, const ls_value *calls, size_t count, ls_error *error);

/* Judges the last of other calls after the rest. If that is a mismatch, they replace the failure's
 * own. Either way the sessions are left in the state before the failure's last call. */
ls_status ls_failure_retry(ls_verdict *out, ls_failure *failure, ls_run *run, const ls_value *calls,
                           ls_error *error);

#endif
