/* What comparing the results of two programs as values does not say. */
#include "judge/judge.h"
#include "judge/pass.h"

#include "base/error.h"
#include "compare/rules.h"
#include "files/output.h"
#include "path/program/launch.h"
#include "value/value.h"
#include <inttypes.h>
#include <string.h>

static const ls_value *status_of(const ls_outcome *outcome) {
    return ls_field(outcome->result, LS_PROGRAM_STATUS);
}

static const char *signal_of(const ls_outcome *outcome) { return ls_as_string(status_of(outcome)); }

/* A new string, or NULL. */
static char *ending_of(const ls_outcome *outcome) {
    if (signal_of(outcome)) return strdup(signal_of(outcome));
    return ls_format("exit status %" PRId64, ls_as_int(status_of(outcome)));
}

static bool has_failed(const ls_outcome *outcome) {
    return signal_of(outcome) || ls_as_int(status_of(outcome)) != 0;
}

static bool is_silent(const ls_outcome *outcome) {
    LS_AUTO(ls_value) *name_and_bytes = NULL;
    const ls_value *printed = ls_field(outcome->result, LS_PROGRAM_STDOUT);
    return ls_custom_parts(&name_and_bytes, printed, NULL) == LS_OK &&
           !ls_length(ls_item(name_and_bytes, 1)) &&
           !ls_length(ls_field(outcome->result, LS_PROGRAM_FILES));
}

static ls_status note_stderr(ls_finding *finding, const ls_outcome *outcome, ls_error *error) {
    if (!outcome->printed) return LS_OK;
    return ls_finding_add_note(finding, error, "stderr", "%s", outcome->printed);
}

static ls_status review_outputs(ls_output_doubts *doubts, const ls_pair *pair,
                                const ls_outcome *reference, const ls_outcome *candidate,
                                ls_error *error) {
    static const char *const places[] = {LS_PROGRAM_STDOUT, LS_PROGRAM_FILES};
    for (size_t i = 0; i < LS_LENGTH_OF(places); i++)
        LS_TRY(ls_outputs_review(doubts, pair->criteria.rules, places[i],
                                 ls_field(reference->result, places[i]),
                                 ls_field(candidate->result, places[i]), error));
    return LS_OK;
}

static ls_status review_pass(ls_finding *finding, const ls_pair *pair, const ls_outcome *reference,
                             const ls_outcome *candidate, ls_error *error) {
    LS_AUTO(char) *ending = ending_of(reference);
    if (!ending) return ls_fail_memory(error);
    const bool silent = is_silent(reference);
    const bool failed = has_failed(reference);
    const bool has_status = !ls_rules_ignore(pair->criteria.rules, LS_PROGRAM_STATUS);
    const ls_outcome *complainer = reference->printed ? reference : candidate;
    LS_AUTO_OUTPUT_DOUBTS doubts = {0};
    if (pair->criteria.rules->ignored.count)
        LS_TRY(review_outputs(&doubts, pair, reference, candidate, error));
    if (doubts.ignored && !doubts.compared) {
        finding->verdict = LS_UNDECIDED;
        ls_text_add(&finding->reason,
                    "nothing was compared: --ignore leaves out all the data in the output; to "
                    "compare the status alone, ignore stdout and files by those names");
    } else if (silent && signal_of(reference)) {
        finding->verdict = LS_UNDECIDED;
        finding->cause = LS_CAUSE_REFERENCE_CRASHED;
        ls_text_printf(&finding->reason,
                       "the reference %s crashed with %s before it gave any output",
                       pair->sessions[LS_REFERENCE]->path->name, ending);
    } else if (silent && failed && complainer->printed) {
        finding->verdict = LS_UNDECIDED;
        ls_text_printf(&finding->reason,
                       "nothing was compared: the reference %s failed with %s, and neither side "
                       "gave any output except on standard error",
                       pair->sessions[LS_REFERENCE]->path->name, ending);
    } else if (silent && !has_status) {
        finding->verdict = LS_UNDECIDED;
        ls_text_add(&finding->reason, "nothing was compared: there is no output, and the "
                                      "status is ignored");
    } else if (silent) {
        LS_TRY(ls_notes_add(&finding->notes, error, "status",
                            "both sides ended with %s, and only that was compared: nothing was "
                            "printed or written",
                            ending));
    }
    return failed ? note_stderr(finding, complainer, error) : LS_OK;
}

static bool is_at(const ls_outcome *outcome, const char *place) {
    return outcome->at && strcmp(outcome->at, place) == 0;
}

static bool has_too_much_output(const ls_outcome *outcome) {
    return is_at(outcome, LS_PROGRAM_STDOUT) || is_at(outcome, LS_PROGRAM_FILES);
}

/* Quotes the first output that differs. */
static ls_status note_excerpt(ls_finding *finding, const ls_outcome *reference,
                              const ls_outcome *candidate, ls_error *error) {
    LS_AUTO_TEXT text = {0}, place = {0};
    ls_text_add_output_excerpt(&text, LS_PROGRAM_STDOUT,
                               ls_field(reference->result, LS_PROGRAM_STDOUT),
                               ls_field(candidate->result, LS_PROGRAM_STDOUT), finding->diff);
    const ls_value *files = ls_field(reference->result, LS_PROGRAM_FILES);
    for (size_t i = 0; !text.length && i < ls_length(files); i++) {
        const ls_value *other =
            ls_lookup(ls_field(candidate->result, LS_PROGRAM_FILES), ls_key(files, i));
        ls_text_truncate(&place, 0);
        ls_text_add(&place, LS_PROGRAM_FILES);
        ls_text_add_step(&place, files, i);
        if (other && !place.failed)
            ls_text_add_output_excerpt(&text, place.data, ls_item(files, i), other, finding->diff);
    }
    if (text.failed || place.failed) return ls_fail_memory(error);
    return text.length ? ls_finding_add_note(finding, error, LS_EXCERPT_LABEL, "%s", text.data)
                       : LS_OK;
}

static ls_status review_unfinished(ls_finding *finding, const ls_outcome *candidate,
                                   ls_error *error) {
    const bool is_unbuilt = is_at(candidate, LS_PROGRAM_BUILD);
    if (is_unbuilt) ls_diff_relabel(finding->diff, 0, LS_MISMATCH_BUILD);
    if (candidate->ending == LS_TIMED_OUT)
        return ls_finding_add_note(finding, error, "fix",
                                   "if it is only slow, allow it longer with %s",
                                   is_unbuilt ? "--build-timeout" : "--timeout");
    if (has_too_much_output(candidate)) ls_diff_relabel(finding->diff, 0, LS_MISMATCH_LENGTH);
    return LS_OK;
}

static ls_status review_mismatch(ls_finding *finding, const ls_pair *pair,
                                 const ls_outcome *reference, const ls_outcome *candidate,
                                 ls_error *error) {
    if (!ls_outcome_finished(candidate)) return review_unfinished(finding, candidate, error);
    if (ls_value_identical(status_of(reference), status_of(candidate)) ||
        ls_rules_ignore(pair->criteria.rules, LS_PROGRAM_STATUS))
        return note_excerpt(finding, reference, candidate, error);
    if (signal_of(reference) || signal_of(candidate)) {
        /* A signal also loses buffered output, which is no finding of its own. */
        LS_AUTO(char) *expected = ending_of(reference), *found = ending_of(candidate);
        if (!expected || !found) return ls_fail_memory(error);
        ls_diff_reset(finding->diff);
        LS_TRY(ls_diff_add(finding->diff, error,
                           signal_of(candidate) ? LS_MISMATCH_CRASH : LS_MISMATCH_VALUE,
                           LS_PROGRAM_STATUS, "the reference ended with %s, the candidate with %s",
                           expected, found));
    }
    LS_TRY(note_excerpt(finding, reference, candidate, error));
    return note_stderr(finding, candidate->printed ? candidate : reference, error);
}

ls_status ls_program_review(ls_finding *finding, const ls_pair *pair, const ls_attempt *attempt,
                            ls_error *error) {
    const ls_outcome *reference = attempt->outcomes[LS_REFERENCE][LS_PLAIN];
    const ls_outcome *candidate = attempt->outcomes[LS_CANDIDATE][LS_PLAIN];
    switch (finding->verdict) {
    case LS_PASS: return review_pass(finding, pair, reference, candidate, error);
    case LS_MISMATCH: return review_mismatch(finding, pair, reference, candidate, error);
    default:
        if (has_too_much_output(reference) || is_at(reference, LS_PROGRAM_BUILD))
            finding->cause = LS_CAUSE_NONE;
        return LS_OK;
    }
}

ls_status ls_program_warn(ls_result *result, const ls_pair *pair, const ls_attempt *attempt,
                          ls_error *error) {
    const ls_outcome *reference = attempt->outcomes[LS_REFERENCE][LS_PLAIN];
    const ls_outcome *candidate = attempt->outcomes[LS_CANDIDATE][LS_PLAIN];
    LS_AUTO_OUTPUT_DOUBTS doubts = {0};
    LS_TRY(review_outputs(&doubts, pair, reference, candidate, error));
    if (doubts.no_data.length)
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_NO_DATA, "%s", doubts.no_data.data));
    if (doubts.left_out.length)
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_LEFT_OUT, "%s", doubts.left_out.data));
    if (!has_failed(reference) || !has_failed(candidate)) return LS_OK;
    /* To ignore the status is to say that it is no sign of failure. */
    if (ls_rules_ignore(pair->criteria.rules, LS_PROGRAM_STATUS) && !signal_of(reference) &&
        !reference->printed)
        return LS_OK;
    LS_AUTO(char) *ending = ending_of(reference);
    if (!ending) return ls_fail_memory(error);
    return ls_result_add_warning(result, error, LS_WARN_BOTH_FAILED,
                                 "both sides failed, the reference with %s, so they may have "
                                 "stopped before the code that matters",
                                 ending);
}
