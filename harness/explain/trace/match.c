/* Which step of one side is which of the other. */
#include "base/error.h"
#include "explain/trace/alignment.h"
#include "explain/trace/noise.h"
#include "value/value.h"
#include <math.h>

/* How many calls of one name in a row a side may have fused away, and still be matched by data. */
enum { MOST_SKIPPED_CALLS = 16 };

LS_DEFINE_AUTO(size_t, free)

void ls_alignment_clear(ls_alignment *alignment) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        ls_trace_noise_free(alignment->noise[side]);
        ls_outcome_free(alignment->outcomes[side]);
        free(alignment->positions[side]);
    }
    free(alignment->matches);

    *alignment = (ls_alignment){0};
}

/* A dict of the positions of each name's calls; or NULL. */
static ls_value *calls_by_name(const ls_trace *trace) {
    LS_AUTO(ls_value) *calls = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < ls_trace_count(trace); i++) {
        const ls_step *step = ls_trace_at(trace, i);
        if (step->call == 1) ls_put_field(calls, step->name, ls_container(LS_LIST, 0, NULL));
        if (ls_append(ls_field(calls, step->name), ls_uint(i)) != LS_OK) return NULL;
    }
    return LS_TAKE(calls);
}

/* From 0 for equal values to 1 for unrelated ones. */
static double unlikeness(const ls_value *left, const ls_value *right) {
    if (ls_value_identical(left, right)) return 0;
    const ls_leaf numbers = ls_leaf_of(left), others = ls_leaf_of(right);
    if (!numbers.count || numbers.count != others.count) return 1;
    double widest = 0, largest = 0;
    for (size_t i = 0; i < numbers.count; i++) {
        const double number = ls_leaf_get(&numbers, i);
        widest = fmax(widest, fabs(number - ls_leaf_get(&others, i)));
        if (isfinite(number)) largest = fmax(largest, fabs(number));
    }
    return fmin(widest / largest, 1);
}

static double inputs_unlikeness(const ls_step *left, const ls_step *right) {
    double total = 0;
    for (size_t i = 0; i < ls_length(left->inputs); i++)
        total +=
            unlikeness(ls_item(left->inputs, i), ls_lookup(right->inputs, ls_key(left->inputs, i)));
    return total;
}

typedef struct call_list {
    const ls_trace *trace;
    const ls_value *positions;
} call_list;

static const ls_step *call_at(call_list calls, size_t position) {
    return ls_trace_at(calls.trace, ls_as_uint(ls_item(calls.positions, position)));
}

/* Calls match by their count. Where one side made fewer, the counts are out of step after the one
 * that it lacks, so each takes the closest in its inputs of those that it could be. */
static void match_calls(size_t *partners, const call_list calls[LS_SIDES]) {
    const bool reference_has_more =
        ls_length(calls[LS_REFERENCE].positions) > ls_length(calls[LS_CANDIDATE].positions);
    const call_list more = calls[reference_has_more ? LS_REFERENCE : LS_CANDIDATE];
    const call_list fewer = calls[reference_has_more ? LS_CANDIDATE : LS_REFERENCE];
    const size_t spare = ls_length(more.positions) - ls_length(fewer.positions);
    for (size_t i = 0, next = 0; i < ls_length(fewer.positions); i++) {
        const ls_step *step = call_at(fewer, i);
        size_t best = next;
        double least = next < i + spare ? inputs_unlikeness(step, call_at(more, next)) : 0;
        for (size_t k = next + 1; least > 0 && k <= i + spare && k <= next + MOST_SKIPPED_CALLS;
             k++) {
            const double distance = inputs_unlikeness(step, call_at(more, k));
            if (distance >= least) continue;
            best = k;
            least = distance;
        }
        const ls_step *other = call_at(more, best);
        if (reference_has_more)
            partners[step->position] = other->position;
        else
            partners[other->position] = step->position;
        next = best + 1;
    }
}

/* For each step of the candidate, that of the reference or LS_NO_STEP; NULL without memory. */
static size_t *find_partners(const ls_trace *reference, const ls_trace *candidate) {
    LS_AUTO(ls_value) *reference_calls = calls_by_name(reference);
    LS_AUTO(ls_value) *candidate_calls = calls_by_name(candidate);
    LS_AUTO(size_t) *partners = calloc(ls_trace_count(candidate) + 1, sizeof *partners);
    if (!reference_calls || !candidate_calls || !partners) return NULL;
    for (size_t i = 0; i < ls_trace_count(candidate); i++) partners[i] = LS_NO_STEP;
    for (size_t i = 0; i < ls_length(candidate_calls); i++) {
        const call_list calls[LS_SIDES] = {
            [LS_REFERENCE] = {reference, ls_lookup(reference_calls, ls_key(candidate_calls, i))},
            [LS_CANDIDATE] = {candidate, ls_item(candidate_calls, i)}};
        match_calls(partners, calls);
    }
    return LS_TAKE(partners);
}

static void place_step(ls_alignment *alignment, ls_side side, size_t step, size_t match) {
    alignment->matches[match].steps[side] = ls_trace_at(ls_side_trace(alignment, side), step);
    alignment->positions[side][step] = match;
}

ls_status ls_alignment_match(ls_alignment *alignment, ls_error *error) {
    const ls_trace *reference = ls_side_trace(alignment, LS_REFERENCE);
    const ls_trace *candidate = ls_side_trace(alignment, LS_CANDIDATE);
    const size_t most = ls_trace_count(reference) + ls_trace_count(candidate) + 1;
    LS_AUTO(size_t) *partners = find_partners(reference, candidate);
    size_t **positions = alignment->positions;
    alignment->matches = calloc(most, sizeof *alignment->matches);
    for (ls_side side = 0; side < LS_SIDES; side++) positions[side] = calloc(most, sizeof(size_t));
    if (!partners || !alignment->matches || !positions[LS_REFERENCE] || !positions[LS_CANDIDATE])
        return ls_fail_memory(error);

    /* The reference's order, with the candidate's own steps where it made them. */
    size_t placed = 0;
    for (size_t i = 0; i < ls_trace_count(candidate); i++) {
        const bool is_shared = partners[i] != LS_NO_STEP;
        while (is_shared && placed <= partners[i])
            place_step(alignment, LS_REFERENCE, placed++, alignment->count++);
        place_step(alignment, LS_CANDIDATE, i,
                   is_shared ? positions[LS_REFERENCE][partners[i]] : alignment->count++);
    }
    while (placed < ls_trace_count(reference))
        place_step(alignment, LS_REFERENCE, placed++, alignment->count++);
    return LS_OK;
}
