/* What the stages of the deep search share. */
#ifndef LS_CHECK_DEEP_STATE_H
#define LS_CHECK_DEEP_STATE_H

#include "check/deep/deep.h"
#include "check/deep/follow.h"
#include "generate/deep/easel.h"

typedef enum ls_deep_stage {
    LS_GUIDED,
    LS_POSITIONS,
    LS_BULK,
    LS_LADDER,
    LS_DEEP_STAGES
} ls_deep_stage;

/* Work is counted, never timed, so that a seed always gives the same cases. The weights make a
 * unit about a nanosecond on a desktop machine. */
#define LS_WORK_MILLIONS(count) ((count)*1e6)

struct ls_deep {
    ls_run *run;
    double deadline;
    bool applies;
    uint64_t rounds;
    ls_easel easel;
    ls_follower follower;
    ls_value *seeds; /* A list of the numbered cases from which guidance starts. */
    double seed_bytes;
    bool had_state;

    ls_deep_stage stage;
    uint64_t sketched[LS_DEEP_STAGES], judged[LS_DEEP_STAGES];
    double work; /* Of the present stage. */
    ls_failure *failure;
    ls_text ladder_remarks;
};

enum { LS_DEEP_BATCH = 32 };

/* Start from {0}. */
typedef struct ls_case_batch {
    ls_attempt attempts[LS_DEEP_BATCH];
    size_t count;
} ls_case_batch;

void ls_case_batch_clear(ls_case_batch *batch);
#define LS_AUTO_CASE_BATCH __attribute__((cleanup(ls_case_batch_clear))) ls_case_batch

/* trial.c */

/* Whether there is no failure yet, and time and work are left. */
bool ls_deep_goes_on(const ls_deep *deep, double budget);
/* Seeds the easel for the next case of the stage. */
void ls_deep_next_case(ls_deep *deep);
/* Adds what the sketch has come to, if that is a case. */
ls_status ls_deep_take_sketch(ls_case_batch *batch, ls_deep *deep, ls_sketch *sketch,
                              ls_error *error);
/* Judges one case and adds its work. The finding is the run's. */
ls_status ls_deep_judge(ls_deep *deep, ls_attempt *attempt, ls_error *error);
/* Counts a case that has just been judged. One that failed moves to the failure. */
ls_status ls_deep_count(ls_deep *deep, ls_attempt *attempt, ls_error *error);
/* Both of those for each case, as far as a failure. */
ls_status ls_deep_try(ls_deep *deep, ls_case_batch *batch, ls_error *error);
void ls_deep_note_sizes(ls_deep *deep, const ls_value *call, bool is_usual);

ls_status ls_deep_guide(ls_deep *deep, ls_error *error);
ls_status ls_deep_climb(ls_deep *deep, ls_error *error);

/* Why a failure past the usual sizes is no fault of the candidate's. */
typedef enum ls_excuse {
    LS_NO_EXCUSE,
    LS_REFERENCE_FAILS,
    LS_CANDIDATE_IS_SLOW,
    LS_CANDIDATE_LACKS_STACK,
    LS_ROUNDING_OUTGROWS_TOLERANCE,
    LS_REFERENCE_IS_UNDEFINED,
    LS_EXCUSES
} ls_excuse;

/* For the run's finding. `*trapping` keeps a build of the reference from one call to the next. */
ls_status ls_find_excuse(ls_excuse *out, ls_watched *trapping, ls_run *run, ls_attempt *attempt,
                         ls_error *error);

#endif
