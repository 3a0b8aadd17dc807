/* Finding the first step whose inputs agree and whose outputs do not. */
#include "compare/rules.h"
#include "explain/trace/alignment.h"
#include <math.h>

/* By how much the step widens the gap that it is given. */
static double jump_at(const ls_match *match, ls_yardstick by) {
    return match->outputs.excess[by] / fmax(match->inputs.excess[by], 1);
}

/* Takes steps in the order in which they ended. A small fault may cross the line only some steps
 * on, so once it has, the blame goes to the steepest rise so far, which is `*steepest`. */
static void consider(ls_alignment *alignment, const ls_match **steepest, const ls_match *match) {
    const ls_yardstick by = alignment->yardstick;
    if (alignment->culprit || !ls_match_is_shared(match)) return;
    const bool differs = ls_step_gap_is_wide(&match->outputs, by);
    if (ls_step_gap_is_wide(&match->inputs, by)) {
        if (differs && !alignment->symptom) alignment->symptom = match;
        return;
    }
    const bool is_steepest = !*steepest || jump_at(match, by) > jump_at(*steepest, by);
    /* A step that holds others rises by as much as they do together. */
    if (is_steepest && match->steps[LS_REFERENCE]->is_leaf) *steepest = match;
    if (!differs || (alignment->symptom && jump_at(match, by) <= LS_AGREEING_EXCESS)) return;
    alignment->culprit = is_steepest ? match : *steepest;
}

static void search(ls_alignment *alignment) {
    const ls_trace *trace = ls_side_trace(alignment, LS_REFERENCE);
    const ls_match *steepest = NULL;
    for (size_t i = 0; i < ls_trace_count(trace); i++) {
        const ls_step *next = ls_trace_at(trace, i + 1), *still_open = next ? next->parent : NULL;
        for (const ls_step *step = ls_trace_at(trace, i); step != still_open; step = step->parent)
            consider(alignment, &steepest, ls_match_of(alignment, LS_REFERENCE, step));
    }
}

/* Counts the producers of a candidate's step that the reference lacks, and gives the last. */
static size_t own_producers(const ls_step **last, const ls_alignment *alignment,
                            const ls_step *step) {
    size_t count = 0;
    for (size_t i = 0; i < step->producer_count; i++) {
        if (ls_match_is_shared(ls_match_of(alignment, LS_CANDIDATE, step->producers[i]))) continue;
        *last = step->producers[i];
        count++;
    }
    return count;
}

/* A fused step has no counterpart, but it can be all that lies between agreement and a symptom. */
static void blame_fused_step(ls_alignment *alignment) {
    const ls_step *fused, *earlier;
    if (own_producers(&fused, alignment, alignment->symptom->steps[LS_CANDIDATE]) == 1 &&
        own_producers(&earlier, alignment, fused) == 0)
        alignment->culprit = ls_match_of(alignment, LS_CANDIDATE, fused);
}

void ls_alignment_blame(ls_alignment *alignment, const ls_pair *pair) {
    const ls_trace *candidate = ls_side_trace(alignment, LS_CANDIDATE);
    if (!ls_outcome_finished(alignment->outcomes[LS_CANDIDATE]) && candidate && candidate->open)
        alignment->stopped = ls_match_of(alignment, LS_CANDIDATE, candidate->open);

    /* To those who count bits, a step that rounds differently is not sound. */
    const ls_stated_tolerance *given = &pair->criteria.rules->general;
    const bool counts_bits = given->exact || given->ulp != LS_UNSET;
    const ls_yardstick first = counts_bits ? LS_BY_TOLERANCE : LS_BY_TENSOR_NOISE;
    for (alignment->yardstick = first; alignment->yardstick < LS_YARDSTICKS;
         alignment->yardstick++) {
        search(alignment);
        if (alignment->symptom) blame_fused_step(alignment);
        if (alignment->culprit || alignment->symptom) return;
        if (alignment->stopped) break;
    }
    alignment->yardstick = first;
    alignment->culprit = alignment->stopped;
}
