#include "files/file_pair.h"

#include "compare/tally.h"
#include "files/census.h"
#include "files/log.h"
#include "result/result.h"
#include <string.h>
#include <sys/param.h>

static bool is_text(const ls_contents *contents) { return contents->text.data; }

static bool is_blank(const ls_contents *contents) {
    const ls_value *value = contents->value;
    if (contents->format == LS_FORMAT_LOG) return !ls_slice_trim(contents->text).length;
    if (contents->format == LS_FORMAT_RAW) return !ls_as_array(value)->count;
    if (contents->format == LS_FORMAT_TABLE) return !contents->table.rows;
    if (value) return ls_is_container(value) && !ls_length(value);
    return ls_packed_is_container(contents->packed) && !contents->packed.length;
}

static ls_status compare_logs(const ls_file_pair *pair, const char *place, ls_slice reference,
                              ls_slice candidate) {
    LS_AUTO(ls_value) *left = ls_log_value(reference, *place);
    LS_AUTO(ls_value) *right = ls_log_value(candidate, *place);
    if (!left || !right) return ls_fail_memory(pair->error);
    return ls_diff_compare(pair->diff, pair->rules, place, left, right, pair->error);
}

bool ls_same_bytes(const ls_mapping *left, const ls_mapping *right) {
    enum { PIECE = 8 << 20 };
    const size_t length = left->bytes.length;
    if (length != right->bytes.length) return false;
    for (size_t done = 0; done < length; done += PIECE) {
        const size_t piece = MIN(length - done, PIECE);
        if (memcmp(left->bytes.data + done, right->bytes.data + done, piece) != 0) return false;
        ls_mapping_drop(left, done, piece);
        ls_mapping_drop(right, done, piece);
    }
    return true;
}

/* Equal bytes mean the same whatever they are. Others may still be within tolerance. */
static ls_status compare_unknown(const ls_file_pair *pair, const ls_contents *reference,
                                 const ls_contents *candidate) {
    if (!ls_same_bytes(&reference->mapping, &candidate->mapping))
        return ls_contents_refuse_unknown(
            reference->format == LS_FORMAT_UNKNOWN ? reference : candidate, pair->error);
    ls_diff_add_distance(pair->diff, &(ls_distance){.compared = reference->mapping.bytes.length});
    return LS_OK;
}

static ls_status compare_contents(ls_result *result, ls_file_pair *pair, ls_contents *reference,
                                  ls_contents *candidate) {
    if (reference->format == LS_FORMAT_UNKNOWN || candidate->format == LS_FORMAT_UNKNOWN)
        return compare_unknown(pair, reference, candidate);
    if (reference->format == LS_FORMAT_LOG && candidate->format == LS_FORMAT_LOG)
        return compare_logs(pair, "", reference->text, candidate->text);
    if (reference->format == LS_FORMAT_LOG) LS_TRY(ls_contents_parse_log(reference, pair->error));
    if (candidate->format == LS_FORMAT_LOG) LS_TRY(ls_contents_parse_log(candidate, pair->error));

    const ls_slice title = ls_slice_of_text(&reference->table.title);
    const ls_slice other_title = ls_slice_of_text(&candidate->table.title);
    if (title.length && other_title.length) LS_TRY(compare_logs(pair, "title", title, other_title));
    LS_TRY(ls_tables_settle(result, reference, candidate, pair->error));
    return ls_file_pair_compare_trees(pair, reference, candidate);
}

/* Text that differs in its bytes may look the same. */
static ls_status explain_encoding(ls_result *result, const ls_contents *side,
                                  const ls_contents *other, ls_error *error) {
    const size_t valid = side->utf8_length;
    if (valid < side->text.length && other->utf8_length == other->text.length)
        return ls_result_add_note(
            result, error, "encoding",
            "%s: line %zu is not UTF-8, as the other file is: save both alike", side->file,
            ls_slice_line(side->text, valid));
    if (ls_slice_is_normalised(side->text) || !ls_slice_is_normalised(other->text)) return LS_OK;
    return ls_result_add_note(result, error, "encoding",
                              "only %s has look-alike characters, such as separate accents, "
                              "no-break spaces or full-width digits; they count as different",
                              side->file);
}

/* Says what the reader of one side left out or assumed, and what may explain a mismatch. */
static ls_status add_notes(ls_result *result, const ls_contents *side, const ls_contents *other,
                           ls_error *error) {
    if (side->is_text_despite_raw)
        LS_TRY(ls_result_add_note(
            result, error, "assumed",
            "%s is text, so --raw does not apply; name it .bin if it is a dump", side->file));
    LS_TRY(ls_table_explain(result, side, other, error));
    if (result->verdict != LS_MISMATCH || !is_text(side) || !is_text(other)) return LS_OK;
    return explain_encoding(result, side, other, error);
}

static ls_status warn_of_faint_tensors(ls_result *result, bool raw, ls_error *error) {
    const char *first;
    const size_t count = ls_diff_faint(result->diff, &first);
    if (!count) return LS_OK;
    LS_AUTO_TEXT text = {0};
    ls_text_add(&text, *first ? first : "the tensor");
    if (count > 1) ls_text_printf(&text, ", like %zu more,", count - 1);
    ls_text_add(&text, " passes only because it is smaller than the default atol: give --atol 0 to "
                       "judge it by its own size");
    if (raw) ls_text_add(&text, "; integers look like this if --raw names a float dtype");
    if (text.failed) return ls_fail_memory(error);
    return ls_result_add_warning(result, error, LS_WARN_DEFAULT_ATOL, "%s", text.data);
}

/* A mismatch of two numbers does not show where in its line they stand. */
static ls_status note_first_line(ls_result *result, const ls_contents *reference,
                                 const ls_contents *candidate, ls_error *error) {
    const ls_mismatch *first = ls_diff_at(result->diff, 0);
    if (!first || !first->distance || reference->format != LS_FORMAT_LOG) return LS_OK;
    LS_AUTO_TEXT text = {0};
    ls_text_add_log_lines(&text, reference->text, candidate->text, first->at);
    if (text.failed) return ls_fail_memory(error);
    return text.length ? ls_result_add_note(result, error, "text", "%s", text.data) : LS_OK;
}

static ls_status add_warning(ls_result *result, ls_warning_kind kind, const ls_text *message,
                             ls_error *error) {
    if (message->failed) return ls_fail_memory(error);
    return message->length ? ls_result_add_warning(result, error, kind, "%s", message->data)
                           : LS_OK;
}

/* For files that agree. */
static ls_status warn_of_left_out(ls_result *result, const ls_contents *reference,
                                  const ls_contents *candidate, const ls_rules *rules,
                                  ls_error *error) {
    if (reference->metadata && candidate->metadata && !ls_rules_ignore(rules, LS_METADATA)) {
        LS_AUTO(ls_diff) *diff = ls_diff_new(LS_DIFF_FILES);
        if (!diff) return ls_fail_memory(error);
        LS_TRY(ls_diff_compare(diff, rules, LS_METADATA, reference->metadata, candidate->metadata,
                               error));
        if (ls_diff_count(diff))
            return ls_result_add_warning(result, error, LS_WARN_LEFT_OUT,
                                         "%s differs, and is left out; if that is meant, add "
                                         "--ignore " LS_METADATA,
                                         ls_diff_at(diff, 0)->at);
    }
    if (reference->format != LS_FORMAT_LOG) return LS_OK;
    LS_AUTO_TEXT doubt = {0};
    LS_TRY(ls_text_add_log_doubt(&doubt, rules, "", reference->text, candidate->text, error));
    return add_warning(result, LS_WARN_LEFT_OUT, &doubt, error);
}

static ls_status conclude_empty(ls_result *result, const ls_contents *reference,
                                const ls_contents *candidate, ls_verdict verdict, bool blank,
                                ls_error *error) {
    LS_TRY(ls_result_conclude(result, error, verdict, "nothing was compared: %s and %s hold %s",
                              reference->file, candidate->file,
                              blank ? "no data" : "only ignored places"));
    /* An empty log is what a quiet run leaves, but an empty table is not. */
    if (verdict != LS_SKIPPED || reference->format == LS_FORMAT_LOG) return LS_OK;
    return ls_result_add_warning(result, error, LS_WARN_NO_DATA,
                                 "there is no data in %s on either side; if that is meant, add "
                                 "--ignore for it",
                                 result->name);
}

static ls_status conclude_agreement(ls_result *result, const ls_contents *reference,
                                    const ls_contents *candidate, const ls_rules *rules,
                                    ls_verdict if_blank, ls_error *error) {
    const bool known = reference->format != LS_FORMAT_UNKNOWN;
    if (known && is_blank(reference))
        return conclude_empty(result, reference, candidate, if_blank, true, error);
    LS_AUTO_CENSUS census = {.rules = rules};
    LS_TRY(ls_census_add(&census, "", reference, error));
    if (!ls_diff_distance(result->diff)->compared || ls_census_all_ignored(&census))
        return conclude_empty(result, reference, candidate, LS_UNDECIDED, false, error);
    result->cases = 1;
    if (ls_gaps_moved(&reference->table.gaps, &candidate->table.gaps))
        return ls_result_conclude(
            result, error, LS_UNDECIDED,
            "%s and %s agree but for where their empty rows stand (from lines %zu and %zu)\n"
            "write nan in those that are missing values, and remove the others",
            reference->file, candidate->file, reference->table.gaps.first_line,
            candidate->table.gaps.first_line);
    LS_AUTO_TEXT doubt = {0};
    ls_text_add_census_doubt(&doubt, &census, "both files");
    LS_TRY(add_warning(result, LS_WARN_NO_DATA, &doubt, error));
    LS_TRY(warn_of_left_out(result, reference, candidate, rules, error));
    return ls_result_conclude(result, error, LS_PASS, "%s %s %s", candidate->file,
                              known ? "agrees with" : "has the same bytes as", reference->file);
}

static ls_status judge(ls_result *result, ls_file_pair *pair, ls_contents *reference,
                       ls_contents *candidate, ls_verdict if_blank) {
    ls_error *error = pair->error;
    LS_TRY(compare_contents(result, pair, reference, candidate));
    const size_t places = ls_diff_count(result->diff) + ls_diff_omitted(result->diff);
    if (!places)
        return conclude_agreement(result, reference, candidate, pair->rules, if_blank, error);
    result->cases = 1;
    if (pair->first_differing.failed) return ls_fail_memory(error);
    if (pair->differing_tensors > 1)
        LS_TRY(ls_result_add_note(result, error, "first",
                                  "%s is the first of %zu tensors that differ, in the order of %s",
                                  pair->first_differing.data, pair->differing_tensors,
                                  reference->file));
    return ls_result_conclude(result, error, LS_MISMATCH, "%s differs from %s in %zu place%s",
                              candidate->file, reference->file, places, places > 1 ? "s" : "");
}

ls_status ls_file_pair_judge(ls_result *result, ls_contents *reference, ls_contents *candidate,
                             const ls_files_options *options, const ls_rules *rules,
                             ls_verdict if_blank, ls_error *error) {
    ls_file_pair pair = {.options = options,
                         .rules = rules,
                         .diff = result->diff,
                         .name = result->name,
                         .error = error};
    const ls_status status = judge(result, &pair, reference, candidate, if_blank);
    ls_text_clear(&pair.first_differing);
    LS_TRY(status);
    LS_TRY(warn_of_faint_tensors(result, reference->format == LS_FORMAT_RAW, error));
    LS_TRY(note_first_line(result, reference, candidate, error));
    LS_TRY(add_notes(result, reference, candidate, error));
    return add_notes(result, candidate, reference, error);
}
