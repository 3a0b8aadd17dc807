/* The deep search, which follows the numbered cases: guided cases, positions, bulk and the ladder.
 * docs/internals/deep-search.md describes it. */
#ifndef LS_CHECK_DEEP_DEEP_H
#define LS_CHECK_DEEP_DEEP_H

#include "check/exhaustive/space.h"
#include "check/failure.h"

typedef struct ls_deep ls_deep;

/* The run has a complete signature. Unless `generates`, this only keeps track of the sizes. No case
 * starts after the deadline, which is by ls_now(). */
ls_status ls_deep_new(ls_deep **out, ls_run *run, bool generates, double deadline, ls_error *error);
void ls_deep_free(ls_deep *deep);
/* Whether there is one to run. Accepts NULL. */
bool ls_deep_applies(const ls_deep *deep);

/* Takes note of a numbered case that has passed. */
ls_status ls_deep_see(ls_deep *deep, const ls_value *call, ls_error *error);
/* Likewise of the inputs of a space, of which all or some have passed. */
ls_status ls_deep_see_space(ls_deep *deep, const ls_space *space, ls_error *error);
/* One round, from the initial state, as far as a failure. Only the first has every stage. */
ls_status ls_deep_search(ls_failure *failure, ls_deep *deep, ls_error *error);
/* Tells the result of a search that passed how far it got. */
ls_status ls_deep_report(ls_deep *deep, ls_error *error);

#endif
