/* Trying every input of a function that has few enough. */
#ifndef LS_CHECK_EXHAUSTIVE_EXHAUSTIVE_H
#define LS_CHECK_EXHAUSTIVE_EXHAUSTIVE_H

#include "check/exhaustive/space.h"
#include "check/failure.h"

typedef struct ls_exhaustion {
    ls_run *run;
    ls_space space;
    bool keeps_state;
    ls_value *first_calls; /* If not, those after which the state has settled; or NULL. */
} ls_exhaustion;

/* Gives NULL if the search is not to try every input. If the options ask for that and it cannot be
 * done, the error says why. */
ls_status ls_exhaustion_plan(ls_exhaustion **out, ls_run *run, ls_error *error);
void ls_exhaustion_free(ls_exhaustion *exhaustion);

/* Learns from the numbered cases, which have just run, whether calls change state. */
ls_status ls_exhaustion_see_state(ls_exhaustion *exhaustion, ls_error *error);
/* Follows the ordinary cases, and fills in `failure` as a search does. If they have failed already,
 * it may put a worse input in that one's place. Sets the run's `is_exhaustive`. */
ls_status ls_exhaust(ls_failure *failure, const ls_exhaustion *exhaustion, double deadline,
                     ls_error *error);

LS_DEFINE_AUTO(ls_exhaustion, ls_exhaustion_free)

#endif
