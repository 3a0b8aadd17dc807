/* Results that vary between identical calls from the same state. */
#include "base/error.h"
#include "compare/study.h"
#include "judge/pass.h"
#include "noise/noise.h"
#include <string.h>

/* A reference that varies only now and then, as a parallel sum does, must get its chance to. */
enum { REFERENCE_REPEATS = 8 };

static ls_status compare_beyond_noise(ls_diff *diff, ls_places *places, const ls_pair *pair,
                                      ls_attempt *attempt, ls_variant variant,
                                      const ls_rules *rules, ls_error *error) {
    LS_TRY(ls_places_compare(diff, places, pair, rules, error));
    if (!ls_diff_count(diff) || ls_rules_give_tolerance(pair->criteria.rules)) return LS_OK;
    LS_TRY(ls_noise_excuse_repeat(places, pair, attempt, variant, error));
    ls_diff_reset(diff);
    return ls_places_compare(diff, places, pair, rules, error);
}

/* Runs a variant again, and adds to the diff how the second outcome differs from the first. */
static ls_status compare_repeat(ls_diff *diff, const ls_pair *pair, ls_attempt *attempt,
                                ls_side side, ls_variant variant, const ls_rules *rules,
                                ls_error *error) {
    const ls_outcome *first = attempt->outcomes[side][variant];
    LS_AUTO(ls_outcome) *second = NULL;
    LS_TRY(ls_attempt_repeat(&second, attempt, pair, side, variant, error));
    if (second->ending != first->ending)
        return ls_diff_add(diff, error, LS_MISMATCH_ERROR, "error", "it ends in another way");
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, variant, error));
    LS_AUTO_PLACES places = {0};
    LS_TRY(ls_places_collect(&places, pair, &request, first, second, error));
    if (side == LS_REFERENCE) return ls_places_compare(diff, &places, pair, rules, error);
    return compare_beyond_noise(diff, &places, pair, attempt, variant, rules, error);
}

static bool mentions(const ls_diff *diff, const char *at) {
    for (size_t i = 0; i < ls_diff_count(diff); i++)
        if (strcmp(ls_diff_at(diff, i)->at, at) == 0) return true;
    return false;
}

static bool explains(const ls_diff *variation, const ls_diff *diff) {
    for (size_t i = 0; i < ls_diff_count(diff); i++)
        if (!mentions(variation, ls_diff_at(diff, i)->at)) return false;
    return true;
}

static void add_variation(ls_text *text, const ls_mismatch *mismatch) {
    if (!mismatch->reference || !mismatch->candidate) return;
    ls_text_printf(text, ": first %s, then %s", mismatch->reference, mismatch->candidate);
    if (mismatch->rank == 0) return;
    ls_text_add(text, " at ");
    ls_text_add_index(text, mismatch->rank, mismatch->worst);
}

static ls_status blame_candidate(ls_finding *finding, const ls_diff *variation, ls_error *error) {
    ls_finding_reset(finding);
    finding->verdict = LS_MISMATCH;
    for (size_t i = 0; i < ls_diff_count(variation); i++) {
        ls_mismatch mismatch = *ls_diff_at(variation, i);
        LS_AUTO_TEXT message = {0};
        ls_text_add(&message, "the candidate varies between identical calls");
        add_variation(&message, &mismatch);
        if (message.failed) return ls_fail_memory(error);
        mismatch.kind = LS_MISMATCH_NONDETERMINISTIC;
        mismatch.message = message.data;
        LS_TRY(ls_diff_add_mismatch(finding->diff, &mismatch, NULL, error));
    }
    return LS_OK;
}

/* A difference between the sides says nothing where the reference differs from itself. */
static ls_status doubt_reference(bool *found, ls_finding *finding, ls_pair *pair,
                                 ls_attempt *attempt, ls_error *error) {
    LS_AUTO(ls_diff) *variation = ls_diff_new(0);
    if (!variation) return ls_fail_memory(error);
    LS_TRY(compare_repeat(variation, pair, attempt, LS_REFERENCE, LS_PLAIN, pair->criteria.rules,
                          error));
    if (!explains(variation, finding->diff)) return LS_OK;
    *found = true;
    ls_finding_reset(finding);
    finding->verdict = LS_UNDECIDED;
    finding->cause = LS_CAUSE_REFERENCE_VARIES;
    const ls_mismatch *mismatch = ls_diff_at(variation, 0);
    ls_text_printf(&finding->reason, "the reference %s varies between identical calls in %s",
                   pair->sessions[LS_REFERENCE]->path->name, mismatch->at);
    add_variation(&finding->reason, mismatch);
    return ls_finding_add_note(finding, error, "fix", "%s",
                               ls_side_has(pair, LS_REFERENCE, LS_HAS_FRAME_GLOBALS)
                                   ? "keep the callback's state in its frame's globals"
                                   : "fix its seed, or leave that place out with --ignore");
}

/* Nor does it where the reference's own result follows the junk that a contract puts in padding
 * and between rows. That junk changes with the placement. */
static ls_status doubt_junk(bool *found, ls_finding *finding, const ls_pair *pair,
                            ls_attempt *attempt, ls_placement placement, ls_error *error) {
    ls_request request;
    LS_AUTO(ls_outcome) *moved = NULL;
    LS_AUTO_PLACES places = {0};
    LS_AUTO(ls_diff) *variation = ls_diff_new(0);
    if (!variation) return ls_fail_memory(error);
    LS_TRY(ls_attempt_request(&request, attempt, pair, LS_PLAIN, error));
    request.placement = placement;
    LS_TRY(ls_session_run(pair->sessions[LS_REFERENCE], &request, 1, &moved, error));
    if (moved->ending != LS_RETURNED) return LS_OK;
    LS_TRY(ls_places_collect(&places, pair, &request, attempt->outcomes[LS_REFERENCE][LS_PLAIN],
                             moved, error));
    LS_TRY(compare_beyond_noise(variation, &places, pair, attempt, LS_PLAIN, pair->criteria.rules,
                                error));
    if (!explains(variation, finding->diff)) return LS_OK;
    *found = true;
    ls_finding_reset(finding);
    finding->verdict = LS_UNDECIDED;
    finding->cause = LS_CAUSE_REFERENCE_VARIES;
    ls_text_printf(&finding->reason,
                   "the reference %s lets padding, or a gap between rows, decide %s",
                   pair->sessions[LS_REFERENCE]->path->name, ls_diff_at(variation, 0)->at);
    return ls_finding_add_note(finding, error, "fix", "%s",
                               "if those bytes are data, count them in the buffer's length");
}

static bool gets_junk(const ls_pair *pair) {
    return pair->signature && ls_side_has(pair, LS_REFERENCE, LS_CAN_PLACE) &&
           (ls_signature_has_clause(pair->signature, LS_CLAUSE_PAD) ||
            ls_signature_has_clause(pair->signature, LS_CLAUSE_STRIDE));
}

ls_status ls_judge_repeats(bool *found, ls_finding *finding, ls_pair *pair, ls_attempt *attempt,
                           ls_variant variant, ls_error *error) {
    *found = false;
    LS_AUTO(ls_diff) *candidate = ls_diff_new(0);
    LS_AUTO(ls_diff) *reference = ls_diff_new(0);
    if (!candidate || !reference) return ls_fail_memory(error);
    const ls_rules *exact = pair->criteria.exact_rules, *rules = pair->criteria.rules;
    /* Threads may add in another order each time, which is rounding noise like any other. The
     * default rtol is for two algorithms, and not for two runs of one. */
    if (!ls_rules_give_tolerance(rules)) rules = exact;
    if (!pair->reference_varies) {
        LS_TRY(compare_repeat(candidate, pair, attempt, LS_CANDIDATE, LS_PLAIN, rules, error));
        if (variant != LS_PLAIN && !ls_diff_count(candidate))
            LS_TRY(compare_repeat(candidate, pair, attempt, LS_CANDIDATE, variant, rules, error));
    }
    for (int i = 0; ls_diff_count(candidate) && !pair->reference_varies && i < REFERENCE_REPEATS;
         i++) {
        LS_TRY(compare_repeat(reference, pair, attempt, LS_REFERENCE, LS_PLAIN, exact, error));
        pair->reference_varies = ls_diff_count(reference) > 0;
    }
    *found = ls_diff_count(candidate) && !pair->reference_varies;
    if (*found) return blame_candidate(finding, candidate, error);
    if (finding->verdict != LS_MISMATCH) return LS_OK;
    LS_TRY(doubt_reference(found, finding, pair, attempt, error));
    for (ls_placement other = LS_PLACE_AT_START;
         other <= LS_PLACE_UNALIGNED && !*found && gets_junk(pair); other++)
        LS_TRY(doubt_junk(found, finding, pair, attempt, other, error));
    return LS_OK;
}
