#include "judge/pass.h"

#include "base/error.h"

#include "noise/noise.h"
#include "value/value.h"
#include <string.h>

static const char *const placements[LS_VARIANTS] = {
    [LS_SHIFTED] = "with buffers that start at a page boundary",
    [LS_UNALIGNED] = "with buffers that have their type's alignment and no more",
};

static bool same_text(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static ls_status note_printed(ls_finding *finding, const ls_outcome *outcome, ls_error *error) {
    if (!outcome->printed || !*outcome->printed) return LS_OK;
    return ls_finding_add_note(finding, error, "printed", "%s", outcome->printed);
}

/* Whether a run that failed would have come out otherwise on aligned buffers. */
static ls_status depends_on_alignment(bool *out, const ls_pair *pair, ls_attempt *attempt,
                                      ls_variant variant, ls_error *error) {
    const ls_outcome *failed = attempt->outcomes[LS_CANDIDATE][variant], *aligned;
    ls_outcome *const *reference = attempt->outcomes[LS_REFERENCE];
    const ls_outcome *counterpart = reference[ls_counterpart(pair, LS_SHIFTED)];
    if ((variant != LS_PLAIN && variant != LS_UNALIGNED) || !counterpart ||
        (failed->ending != LS_CRASHED && failed->ending != LS_RETURNED))
        return LS_OK;
    LS_TRY(ls_attempt_outcome(&aligned, attempt, pair, LS_CANDIDATE, LS_SHIFTED, error));
    *out = aligned->ending == LS_RETURNED &&
           (variant == LS_UNALIGNED || failed->ending == LS_CRASHED ||
            (ls_outcomes_identical(reference[LS_PLAIN], counterpart) &&
             !ls_outcomes_identical(failed, aligned)));
    return LS_OK;
}

static ls_status note_placement(ls_finding *finding, const ls_pair *pair, ls_attempt *attempt,
                                ls_variant variant, ls_error *error) {
    if (!pair->has_buffers || !ls_side_has(pair, LS_CANDIDATE, LS_CAN_PLACE)) return LS_OK;
    if (placements[variant])
        LS_TRY(ls_finding_add_note(finding, error, "buffers", "fails %s", placements[variant]));
    ls_session *session = pair->sessions[LS_CANDIDATE];
    bool depends = false;
    if (finding->detailed && session->path->kind->add_addresses)
        LS_TRY(depends_on_alignment(&depends, pair, attempt, variant, error));
    if (!depends) return LS_OK;
    ls_request request;
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_attempt_request(&request, attempt, pair, variant, error));
    LS_TRY(session->path->kind->add_addresses(&text, session, &request, error));
    if (text.failed) return ls_fail_memory(error);
    return ls_finding_add_note(finding, error, "addresses", "%s modulo %d", ls_text_string(&text),
                               LS_ADDRESS_MODULUS);
}

static ls_status blame_reference(ls_finding *finding, const ls_pair *pair,
                                 const ls_outcome *outcome, ls_error *error) {
    finding->verdict = LS_UNDECIDED;
    finding->cause = outcome->ending == LS_TIMED_OUT     ? LS_CAUSE_REFERENCE_TIMED_OUT
                     : outcome->ending == LS_LEFT_BUFFER ? LS_CAUSE_REFERENCE_LEFT_BUFFER
                                                         : LS_CAUSE_REFERENCE_CRASHED;
    ls_text_printf(&finding->reason, "the reference %s %s",
                   pair->sessions[LS_REFERENCE]->path->name, outcome->message);
    LS_TRY(note_printed(finding, outcome, error));
    return ls_advise_on_failure(finding, pair, outcome, error);
}

static ls_status blame_candidate(ls_finding *finding, const ls_pair *pair,
                                 const ls_outcome *outcome, ls_error *error) {
    const ls_mismatch_kind kind = outcome->ending == LS_TIMED_OUT     ? LS_MISMATCH_TIMEOUT
                                  : outcome->ending == LS_LEFT_BUFFER ? LS_MISMATCH_OUT_OF_BOUNDS
                                                                      : LS_MISMATCH_CRASH;
    finding->verdict = LS_MISMATCH;
    LS_TRY(ls_diff_add(finding->diff, error, kind, outcome->at ? outcome->at : "call", "%s %s",
                       pair->names[LS_CANDIDATE], outcome->message));
    return note_printed(finding, outcome, error);
}

/* Whether every usual run finished. A candidate is blamed only where the reference gets through. */
static ls_status judge_endings(ls_finding *finding, const ls_pair *pair, ls_attempt *attempt,
                               ls_error *error) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const unsigned usual = ls_usual_variants(pair, side);
        LS_TRY(ls_attempts_fetch(attempt, 1, pair, side, usual, error));
        for (ls_variant variant = LS_PLAIN; variant <= LS_UNALIGNED; variant++) {
            if (!(usual & LS_VARIANT_BIT(variant))) continue;
            const ls_outcome *outcome, *reference;
            LS_TRY(ls_attempt_outcome(&outcome, attempt, pair, side, variant, error));
            if (ls_outcome_finished(outcome)) continue;
            const bool places =
                side == LS_REFERENCE || ls_side_has(pair, LS_REFERENCE, LS_CAN_PLACE);
            LS_TRY(ls_attempt_outcome(&reference, attempt, pair, LS_REFERENCE,
                                      places ? variant : LS_PLAIN, error));
            if (!ls_outcome_finished(reference))
                return blame_reference(finding, pair, reference, error);
            LS_TRY(blame_candidate(finding, pair, outcome, error));
            return note_placement(finding, pair, attempt, variant, error);
        }
    }
    return LS_OK;
}

static ls_status compare_errors(ls_diff *diff, const ls_pair *pair, const ls_outcome *reference,
                                const ls_outcome *candidate, ls_error *error) {
    if (same_text(reference->error_kind, candidate->error_kind) &&
        (same_text(reference->message, candidate->message) ||
         (reference->has_stock_message && candidate->has_stock_message) ||
         ls_rules_ignore(pair->criteria.rules, "error.message")))
        return LS_OK;
    LS_AUTO_TEXT text = {0};
    ls_text_add(&text, "reference ");
    ls_text_add_ending(&text, reference);
    ls_text_add(&text, "; candidate ");
    ls_text_add_ending(&text, candidate);
    if (text.failed) return ls_fail_memory(error);
    return ls_diff_add(diff, error, LS_MISMATCH_ERROR, "error", "%s", text.data);
}

static const char *errno_name(int number) {
    const char *name = number ? strerrorname_np(number) : "unset";
    return name ? name : "unknown";
}

static ls_status compare_surroundings(ls_diff *diff, const ls_pair *pair,
                                      const ls_outcome *reference, const ls_outcome *candidate,
                                      ls_error *error) {
    if (!same_text(reference->fp_env, candidate->fp_env))
        LS_TRY(ls_diff_add(diff, error, LS_MISMATCH_FP_ENV, "fp-env",
                           "the candidate changed %s; the reference changed %s",
                           candidate->fp_env ? candidate->fp_env : "nothing",
                           reference->fp_env ? reference->fp_env : "nothing"));
    if (pair->criteria.options.aspects & LS_CHECK_ERRNO &&
        reference->errno_after != candidate->errno_after)
        LS_TRY(ls_diff_add(diff, error, LS_MISMATCH_ERROR, "errno",
                           "reference %d (%s), candidate %d (%s)", reference->errno_after,
                           errno_name(reference->errno_after), candidate->errno_after,
                           errno_name(candidate->errno_after)));
    return LS_OK;
}

/* Compares the places, and gives floats that differ their second look. */
static ls_status compare_places(ls_finding *finding, ls_pair *pair, ls_attempt *attempt,
                                ls_variant variant, ls_error *error) {
    LS_TRY(ls_places_compare(finding->diff, &finding->places, pair, pair->criteria.rules, error));
    ls_distance distance = *ls_diff_distance(finding->diff);
    if (!ls_rules_give_tolerance(pair->criteria.rules)) {
        ls_noise_tally tally;
        LS_TRY(ls_noise_excuse(&tally, &finding->places, finding->diff, pair, attempt, variant,
                               error));
        if (tally.accepted || tally.excused) {
            ls_diff_reset(finding->diff);
            LS_TRY(ls_places_compare(finding->diff, &finding->places, pair, pair->criteria.rules,
                                     error));
        }
        ls_noise_tally_merge(&finding->noise, &tally);
        pair->lost_precision |= tally.beyond_noise > 0 && !ls_diff_count(finding->diff);
        /* An error beside an element that proves nothing would be infinite. */
        if (tally.excused) distance = *ls_diff_distance(finding->diff);
    }
    ls_distance_keep_largest(&finding->distance, &distance);
    return LS_OK;
}

static ls_status compare_variant(ls_finding *finding, ls_pair *pair, ls_attempt *attempt,
                                 ls_variant variant, ls_error *error) {
    const ls_outcome *reference = attempt->outcomes[LS_REFERENCE][ls_counterpart(pair, variant)];
    const ls_outcome *candidate = attempt->outcomes[LS_CANDIDATE][variant];
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, variant, error));
    ls_diff_reset(finding->diff);
    if (reference->ending == candidate->ending) {
        LS_TRY(ls_places_collect(&finding->places, pair, &request, reference, candidate, error));
        LS_TRY(compare_places(finding, pair, attempt, variant, error));
    }
    LS_TRY(compare_errors(finding->diff, pair, reference, candidate, error));
    LS_TRY(compare_surroundings(finding->diff, pair, reference, candidate, error));
    if (ls_diff_count(finding->diff)) {
        finding->verdict = LS_MISMATCH;
        if (reference->ending == LS_RAISED && candidate->ending == LS_RETURNED)
            LS_TRY(ls_advise_on_refusal(finding, pair, attempt->call, error));
        return note_placement(finding, pair, attempt, variant, error);
    }
    finding->raised = reference->ending == LS_RAISED;
    if (finding->raised && !finding->reason.length)
        ls_text_printf(&finding->reason, "%s: %s", reference->error_kind, reference->message);
    ls_evidence evidence =
        finding->distance.compared ? ls_places_evidence(&finding->places, pair) : LS_NOTHING_SEEN;
    if (finding->raised ||
        (pair->criteria.options.aspects & LS_CHECK_ERRNO && reference->errno_after))
        evidence = LS_PROOF;
    if (evidence > finding->evidence) finding->evidence = evidence;
    return LS_OK;
}

/* Compares the plain runs, then any other run of the candidate that came out differently. Sets
 * `*odd` to such a run if the reference gave no cause for it, or to the run that failed. */
static ls_status compare_variants(ls_variant *odd, ls_finding *finding, ls_pair *pair,
                                  ls_attempt *attempt, ls_error *error) {
    ls_outcome *const *reference = attempt->outcomes[LS_REFERENCE];
    ls_outcome *const *candidate = attempt->outcomes[LS_CANDIDATE];
    const unsigned usual = ls_usual_variants(pair, LS_CANDIDATE);
    for (ls_variant variant = LS_PLAIN; variant <= LS_UNALIGNED; variant++) {
        if (!(usual & LS_VARIANT_BIT(variant))) continue;
        if (variant != LS_PLAIN &&
            ls_outcomes_identical(reference[LS_PLAIN], reference[ls_counterpart(pair, variant)])) {
            if (ls_outcomes_identical(candidate[LS_PLAIN], candidate[variant])) continue;
            *odd = variant;
        }
        LS_TRY(compare_variant(finding, pair, attempt, variant, error));
        if (finding->verdict == LS_PASS) continue;
        *odd = variant;
        break;
    }
    return LS_OK;
}

ls_status ls_judge_variant(ls_finding *finding, ls_pair *pair, ls_attempt *attempt,
                           ls_variant variant, ls_error *error) {
    const ls_outcome *reference, *candidate;
    LS_TRY(ls_attempt_outcome(&reference, attempt, pair, LS_REFERENCE,
                              ls_counterpart(pair, variant), error));
    LS_TRY(ls_attempt_outcome(&candidate, attempt, pair, LS_CANDIDATE, variant, error));
    if (!ls_outcome_finished(reference)) return LS_OK;
    return ls_outcome_finished(candidate) ? compare_variant(finding, pair, attempt, variant, error)
                                          : blame_candidate(finding, pair, candidate, error);
}

ls_status ls_judge_attempt(ls_finding *finding, ls_pair *pair, ls_attempt *attempt,
                           ls_error *error) {
    ls_finding_reset(finding);
    LS_TRY(judge_endings(finding, pair, attempt, error));
    if (finding->verdict != LS_PASS) return LS_OK;
    ls_variant odd = LS_VARIANTS;
    LS_TRY(compare_variants(&odd, finding, pair, attempt, error));
    if (odd == LS_VARIANTS) return LS_OK;
    bool found;
    LS_TRY(ls_judge_repeats(&found, finding, pair, attempt, odd, error));
    /* Where both fills gave the reference's result, neither has had any effect. */
    if (found || finding->verdict == LS_PASS) return LS_OK;
    return ls_judge_unwritten(&found, finding, pair, attempt, error);
}
