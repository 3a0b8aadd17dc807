/* The traces of two sides on one call, matched step by step. See docs/guides/traces.md. */
#ifndef LS_EXPLAIN_TRACE_ALIGNMENT_H
#define LS_EXPLAIN_TRACE_ALIGNMENT_H

#include "explain/trace/noise.h"
#include "result/result.h"

/* Ways to tell whether two values agree, from the most cautious on. A culprit is sought by each in
 * turn, so that a sound step is not blamed while a clearer case remains. */
typedef enum ls_yardstick {
    LS_BY_TENSOR_NOISE,
    LS_BY_ELEMENT_NOISE,
    LS_BY_TOLERANCE,
    LS_YARDSTICKS
} ls_yardstick;

/* How far apart the sides are in all the inputs of a step, or in all its outputs. */
typedef struct ls_step_gap {
    double max_abs;
    double max_rel;               /* As a share of the tensor's largest value. */
    double excess[LS_YARDSTICKS]; /* In units of what rounding explains. */
} ls_step_gap;

enum { LS_AGREEING_EXCESS = 8 };

typedef struct ls_match {
    const ls_step *steps[LS_SIDES]; /* NULL on a side that lacks it. */
    ls_step_gap inputs, outputs;
} ls_match;

/* Starts zeroed. Pointers to matches are NULL where there is none. */
typedef struct ls_alignment {
    ls_outcome *outcomes[LS_SIDES];
    ls_match *matches; /* In the order in which they began. */
    size_t count;
    size_t *positions[LS_SIDES]; /* For each step, that of its match. */
    ls_trace_noise *noise[LS_SIDES];

    bool vanished; /* The builds with probes agree, though those without did not. */
    ls_yardstick yardstick;
    const ls_match *culprit;
    const ls_match *symptom; /* The first to differ, if its inputs did so already. */
    const ls_match *stopped; /* Where the candidate crashed or hung. */
} ls_alignment;

/* These run in turn, once the outcomes are there. */
ls_status ls_alignment_match(ls_alignment *alignment, ls_error *error);
ls_status ls_alignment_measure(ls_alignment *alignment, const ls_pair *pair, ls_error *error);
void ls_alignment_blame(ls_alignment *alignment, const ls_pair *pair);
ls_status ls_alignment_report(ls_result *result, const ls_alignment *alignment, ls_error *error);
void ls_alignment_clear(ls_alignment *alignment);
#define LS_AUTO_ALIGNMENT __attribute__((cleanup(ls_alignment_clear))) ls_alignment

static inline const ls_trace *ls_side_trace(const ls_alignment *alignment, ls_side side) {
    return ls_outcome_trace(alignment->outcomes[side]);
}

static inline const ls_match *ls_match_of(const ls_alignment *alignment, ls_side side,
                                          const ls_step *step) {
    return &alignment->matches[alignment->positions[side][step->position]];
}

static inline bool ls_match_is_shared(const ls_match *match) {
    return match->steps[LS_REFERENCE] && match->steps[LS_CANDIDATE];
}

static inline bool ls_step_gap_is_wide(const ls_step_gap *gap, ls_yardstick yardstick) {
    return gap->excess[yardstick] > LS_AGREEING_EXCESS;
}

#endif
