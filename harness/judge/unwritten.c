/* `out` elements that the candidate never writes, or reads first. Each side runs with two fills. */
#include "base/error.h"
#include "compare/study.h"
#include "judge/pass.h"
#include "value/tensor.h"
#include <math.h>
#include <string.h>

typedef enum habit { SOUND, NEVER_WRITES, READS_FIRST, WRITES_MORE, HABITS } habit;

/* One part of the outputs: as it was filled, if it was, and as each side left it. */
typedef struct views {
    const ls_value *filled[LS_FILLS], *left[LS_SIDES][LS_FILLS];
} views;

typedef struct scan {
    ls_diff *diff;
    ls_text at;
    const ls_rules *rules;
    habit first;
    bool writes_more;
    ls_error *error;
} scan;

static bool same_at(const ls_value *left, const ls_value *right, size_t position) {
    if (!left || !right) return false;
    if (ls_value_kind(left) != LS_TENSOR) return ls_value_identical(left, right);
    const ls_dtype dtype = ls_tensor_dtype(left);
    const void *one = ls_tensor_element(left, position),
               *other = ls_tensor_element(right, position);
    return memcmp(one, other, ls_dtype_size(dtype)) == 0 ||
           (isnan(ls_element_load(dtype, one)) && isnan(ls_element_load(dtype, other)));
}

static habit habit_at(const views *part, size_t position) {
    bool unwritten[LS_SIDES], steady[LS_SIDES];
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const ls_value *const *left = part->left[side];
        unwritten[side] = same_at(left[LS_FILL_FIRST], part->filled[LS_FILL_FIRST], position) &&
                          same_at(left[LS_FILL_SECOND], part->filled[LS_FILL_SECOND], position);
        steady[side] = same_at(left[LS_FILL_FIRST], left[LS_FILL_SECOND], position);
    }
    if (unwritten[LS_REFERENCE]) return unwritten[LS_CANDIDATE] ? SOUND : WRITES_MORE;
    if (!steady[LS_REFERENCE] || steady[LS_CANDIDATE]) return SOUND;
    return unwritten[LS_CANDIDATE] ? NEVER_WRITES : READS_FIRST;
}

static ls_status report(scan *state, const ls_value *leaf, habit found, size_t count,
                        size_t first) {
    const size_t rank = ls_value_kind(leaf) == LS_TENSOR ? ls_tensor_rank(leaf) : 0;
    int64_t *index = calloc(rank + 1, sizeof *index);
    if (!index) return ls_fail_memory(state->error);
    LS_AUTO_TEXT message = {0};
    if (rank) {
        ls_tensor_unravel(index, leaf, first);
        ls_text_printf(&message, "%zu of %zu elements, first at ", count, ls_tensor_count(leaf));
        ls_text_add_index(&message, rank, index);
        ls_text_add(&message, ": ");
    }
    ls_text_add(&message, found == NEVER_WRITES
                              ? "never written by the candidate"
                              : "the candidate reads an out buffer before it writes it");
    const ls_mismatch mismatch = {.kind = LS_MISMATCH_UNWRITTEN,
                                  .at = state->at.data,
                                  .message = message.data,
                                  .rank = rank,
                                  .first = index,
                                  .worst = index};
    const ls_status status = message.failed || state->at.failed
                                 ? ls_fail_memory(state->error)
                                 : ls_diff_add_mismatch(state->diff, &mismatch, NULL, state->error);
    free(index);
    if (state->first == SOUND) state->first = found;
    return status;
}

static ls_status scan_leaf(scan *state, const views *part) {
    const ls_value *leaf = part->left[LS_REFERENCE][LS_FILL_FIRST];
    size_t counts[HABITS] = {0}, firsts[HABITS] = {0};
    for (size_t i = ls_value_kind(leaf) == LS_TENSOR ? ls_tensor_count(leaf) : 1; i-- > 0;) {
        const habit found = habit_at(part, i);
        counts[found]++;
        firsts[found] = i;
    }
    state->writes_more |= counts[WRITES_MORE] > 0;
    /* Adding 0 to an element looks like not writing it, so any sign of reading decides. */
    const habit found = counts[READS_FIRST] ? READS_FIRST : NEVER_WRITES;
    return counts[found] ? report(state, leaf, found, counts[found], firsts[found]) : LS_OK;
}

static bool same_form(const ls_value *left, const ls_value *right) {
    return left && right && ls_value_kind(left) == ls_value_kind(right) &&
           (ls_value_kind(left) != LS_TENSOR || (ls_tensor_dtype(left) == ls_tensor_dtype(right) &&
                                                 ls_tensor_count(left) == ls_tensor_count(right)));
}

static ls_status scan_part(scan *state, const views *part) {
    const ls_value *like = part->left[LS_REFERENCE][LS_FILL_FIRST];
    if (ls_rules_ignore(state->rules, ls_text_string(&state->at))) return LS_OK;
    for (ls_fill fill = 0; fill < LS_FILLS; fill++)
        if (!same_form(like, part->left[LS_REFERENCE][fill]) ||
            !same_form(like, part->left[LS_CANDIDATE][fill]) ||
            (part->filled[fill] && !same_form(like, part->filled[fill])))
            return LS_OK;
    if (!ls_is_container(like)) return scan_leaf(state, part);
    const size_t length = state->at.length;
    for (size_t i = 0; i < ls_length(like); i++) {
        views item;
        for (ls_fill fill = 0; fill < LS_FILLS; fill++) {
            item.filled[fill] = ls_item(part->filled[fill], i);
            for (ls_side side = 0; side < LS_SIDES; side++)
                item.left[side][fill] = ls_item(part->left[side][fill], i);
        }
        ls_text_add_step(&state->at, like, i);
        LS_TRY(scan_part(state, &item));
        ls_text_truncate(&state->at, length);
    }
    return LS_OK;
}

static ls_status scan_places(scan *state, const ls_places *places, const ls_attempt *attempt) {
    /* Only the fill sets the candidate's two runs apart, so that alignment cannot pass for it. */
    static const ls_variant runs[LS_SIDES][LS_FILLS] = {{LS_PLAIN, LS_SHIFTED},
                                                        {LS_PLAIN, LS_REFILLED}};
    for (size_t i = 0; i < places->count; i++) {
        const ls_place *place = &places->items[i];
        if (place->section == LS_IN_RESULT && place->key) continue; /* Joined, and with no fill. */
        views part;
        for (ls_fill fill = 0; fill < LS_FILLS; fill++) {
            part.filled[fill] = place->section == LS_IN_ARGS
                                    ? ls_place_in_call(place, attempt->filled[fill])
                                    : NULL;
            for (ls_side side = 0; side < LS_SIDES; side++)
                part.left[side][fill] =
                    ls_place_in(place, attempt->outcomes[side][runs[side][fill]]);
        }
        /* What both runs were given alike is an input, not a fill. */
        if (part.filled[LS_FILL_FIRST] == part.filled[LS_FILL_SECOND])
            part.filled[LS_FILL_FIRST] = part.filled[LS_FILL_SECOND] = NULL;
        ls_text_truncate(&state->at, 0);
        ls_text_add(&state->at, place->name);
        LS_TRY(scan_part(state, &part));
    }
    return LS_OK;
}

ls_status ls_judge_unwritten(bool *found, ls_finding *finding, const ls_pair *pair,
                             ls_attempt *attempt, ls_error *error) {
    *found = false;
    if (!pair->has_outputs || pair->reference_varies) return LS_OK;
    const ls_outcome *refilled; /* The ladder's largest cases have had neither of these runs. */
    LS_TRY(ls_attempt_outcome(&refilled, attempt, pair, LS_REFERENCE, LS_SHIFTED, error));
    LS_TRY(ls_attempt_outcome(&refilled, attempt, pair, LS_CANDIDATE, LS_REFILLED, error));
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, LS_PLAIN, error));
    LS_TRY(ls_places_collect(&finding->places, pair, &request,
                             attempt->outcomes[LS_REFERENCE][LS_PLAIN],
                             attempt->outcomes[LS_CANDIDATE][LS_PLAIN], error));
    LS_AUTO(ls_diff) *diff = ls_diff_new(0);
    if (!diff) return ls_fail_memory(error);
    scan state = {.diff = diff, .rules = pair->criteria.rules, .error = error};
    const ls_status status = scan_places(&state, &finding->places, attempt);
    ls_text_clear(&state.at);
    LS_TRY(status);
    *found = state.first != SOUND;
    if (*found) {
        ls_finding_reset(finding);
        finding->verdict = LS_MISMATCH;
        finding->cause =
            state.first == NEVER_WRITES ? LS_CAUSE_NEVER_WRITTEN : LS_CAUSE_READ_BEFORE_WRITTEN;
    }
    for (size_t i = 0; i < ls_diff_count(diff); i++)
        LS_TRY(ls_diff_add_mismatch(finding->diff, ls_diff_at(diff, i), NULL, error));
    if (!state.writes_more) return LS_OK;
    return ls_finding_add_note(finding, error, "unwritten",
                               "the candidate writes elements that the reference leaves alone, "
                               "which show the value that they were filled with");
}
