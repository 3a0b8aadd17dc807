/* A lane takes chunks of the space, one after another, and runs them on a pair of its own. */
#ifndef LS_CHECK_EXHAUSTIVE_LANE_H
#define LS_CHECK_EXHAUSTIVE_LANE_H

#include "check/exhaustive/chunk.h"
#include "check/failure.h"
#include <pthread.h>
#include <stdatomic.h>

#define LS_NO_INPUT UINT64_MAX
/* A function has no state to speak of if no more calls than this change it, as by filling a table.
 */
enum { LS_SETTLING_CALLS = 16 };

/* What the lanes share. */
typedef struct ls_course {
    const ls_space *space;
    const ls_value *first_calls; /* Each lane makes these first, as they may fill tables. */
    double deadline;
    bool surveys; /* It goes on past a wrong float, to find the worst. */

    pthread_mutex_t lock;
    const ls_slice *slice; /* That of the next input. */
    uint64_t next;
    _Atomic uint64_t failed; /* The first input that is known to fail. Later ones are not judged. */
    atomic_bool is_over;
} ls_course;

/* Starts zeroed but for the first three. */
typedef struct ls_lane {
    ls_course *course;
    ls_run *run;
    ls_record record;

    ls_chunk chunk;
    uint64_t tried, noisy, undefined;
    bool met_state; /* Calls changed it. */
    ls_failure failure;
    uint64_t failed;
} ls_lane;

ls_status ls_lane_run(ls_lane *lane, ls_error *error);
void ls_lane_clear(ls_lane *lane);

/* Whether all that is wrong is floats, of which some may be worse than others. */
bool ls_is_float_failure(const ls_finding *finding, const ls_attempt *attempt);

#endif
