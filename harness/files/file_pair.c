#include "files/file_pair.h"

#include "compare/tally.h"
#include "files/log.h"
#include "result/result.h"
#include <string.h>
#include <sys/param.h>

static bool is_text(const ls_contents *contents) { return contents->text.data; }

static bool is_blank(const ls_contents *contents) {
    const ls_value *value = contents->value;
    if (contents->format == LS_FORMAT_LOG) return !ls_slice_trim(contents->text).length;
    if (contents->format == LS_FORMAT_RAW) return !ls_as_array(value)->count;
    if (contents->format == LS_FORMAT_TABLE) return !ls_length(ls_item(value, 0));
    return ls_is_container(value) && !ls_length(value);
}

static ls_status compare_logs(const ls_file_pair *pair, const char *place, ls_slice reference,
                              ls_slice candidate) {
    LS_AUTO(ls_value) *left = ls_log_value(reference, *place);
    LS_AUTO(ls_value) *right = ls_log_value(candidate, *place);
    if (!left || !right) return ls_fail_memory(pair->error);
    return ls_diff_compare(pair->diff, pair->rules, place, left, right, pair->error);
}

static bool same_bytes(const ls_mapping *left, const ls_mapping *right) {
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
    if (!same_bytes(&reference->mapping, &candidate->mapping))
        return ls_contents_refuse_unknown(
            reference->format == LS_FORMAT_UNKNOWN ? reference : candidate, pair->error);
    ls_diff_add_distance(pair->diff, &(ls_distance){.compared = reference->mapping.bytes.length});
    return LS_OK;
}

/* The value, in the other's layout where its own format has none. NULL if memory runs out. */
static ls_value *laid_out_like(const ls_contents *contents, const ls_contents *other) {
    const ls_array *array = ls_as_array(contents->value), *model = ls_as_array(other->value);
    if (contents->format == LS_FORMAT_TABLE && other->format != LS_FORMAT_TABLE)
        return ls_table_like(contents->value, other->value);
    if (contents->format != LS_FORMAT_RAW || !model || model->count != array->count)
        return ls_value_ref(contents->value);
    ls_array shaped = *array;
    shaped.rank = model->rank;
    memcpy(shaped.shape, model->shape, sizeof shaped.shape);
    return ls_array_value(&shaped);
}

static ls_status compare_contents(ls_result *result, ls_file_pair *pair, ls_contents *reference,
                                  ls_contents *candidate) {
    if (reference->format == LS_FORMAT_UNKNOWN || candidate->format == LS_FORMAT_UNKNOWN)
        return compare_unknown(pair, reference, candidate);
    if (reference->format == LS_FORMAT_LOG && candidate->format == LS_FORMAT_LOG)
        return compare_logs(pair, "", reference->text, candidate->text);
    if (reference->format == LS_FORMAT_LOG) LS_TRY(ls_contents_parse_log(reference, pair->error));
    if (candidate->format == LS_FORMAT_LOG) LS_TRY(ls_contents_parse_log(candidate, pair->error));

    if (reference->title.length && candidate->title.length)
        LS_TRY(compare_logs(pair, "title", ls_slice_of_text(&reference->title),
                            ls_slice_of_text(&candidate->title)));
    pair->has_table = reference->format == LS_FORMAT_TABLE || candidate->format == LS_FORMAT_TABLE;
    LS_TRY(ls_rows_settle(result, reference, candidate, pair->error));
    LS_AUTO(ls_value) *left = laid_out_like(reference, candidate);
    LS_AUTO(ls_value) *right = laid_out_like(candidate, reference);
    if (!left || !right) return ls_fail_memory(pair->error);
    if ((reference->format == LS_FORMAT_TABLE && !ls_table_adopt_nans(left, right)) ||
        (candidate->format == LS_FORMAT_TABLE && !ls_table_adopt_nans(right, left)))
        return ls_fail_memory(pair->error);
    return ls_file_pair_compare_trees(pair, left, right);
}

/* Text that differs in its bytes may look the same. */
static ls_status explain_encoding(ls_result *result, const ls_contents *side,
                                  const ls_contents *other, ls_error *error) {
    const size_t valid = ls_slice_valid_utf8(side->text);
    if (valid < side->text.length && ls_slice_valid_utf8(other->text) == other->text.length)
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
    const ls_slice title = ls_slice_of_text(&side->title);
    if (title.length && !other->title.length) {
        const ls_slice first = ls_slice_trim((ls_slice){title.data, ls_slice_line_length(title)});
        LS_TRY(ls_result_add_note(result, error, "assumed",
                                  "%s: what is above the table is a title, and is left out: %.*s",
                                  side->file, LS_EXCERPT(first)));
    }
    if (side->guess.length)
        LS_TRY(
            ls_result_add_note(result, error, "assumed", "%s: %s", side->file, side->guess.data));
    if (side->is_text_despite_raw)
        LS_TRY(ls_result_add_note(
            result, error, "assumed",
            "%s is text, so --raw does not apply; name it .bin if it is a dump", side->file));
    LS_TRY(ls_rows_explain(result, side, other, error));
    if (result->verdict != LS_MISMATCH || !is_text(side) || !is_text(other)) return LS_OK;
    return explain_encoding(result, side, other, error);
}

static ls_status note_faint_tensors(ls_result *result, bool raw, ls_error *error) {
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
    return ls_result_add_note(result, error, "tiny", "%s", text.data);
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

static ls_status conclude(ls_result *result, const ls_contents *reference,
                          const ls_contents *candidate, ls_verdict if_blank, ls_error *error) {
    const uint64_t compared = ls_diff_distance(result->diff)->compared;
    const size_t places = ls_diff_count(result->diff) + ls_diff_omitted(result->diff);
    result->cases = 1;
    if (places)
        return ls_result_conclude(result, error, LS_MISMATCH, "%s differs from %s in %zu place%s",
                                  candidate->file, reference->file, places, places > 1 ? "s" : "");
    const bool blank = reference->format != LS_FORMAT_UNKNOWN && is_blank(reference);
    if (blank || !compared) {
        result->cases = 0;
        return ls_result_conclude(result, error, blank ? if_blank : LS_UNDECIDED,
                                  "nothing was compared: %s and %s hold %s", reference->file,
                                  candidate->file, blank ? "no data" : "only ignored places");
    }
    if (ls_gaps_moved(&reference->gaps, &candidate->gaps))
        return ls_result_conclude(
            result, error, LS_UNDECIDED,
            "%s and %s agree but for where their empty rows stand (from lines %zu and %zu)\n"
            "write nan in those that are missing values, and remove the others",
            reference->file, candidate->file, reference->gaps.items[0].line,
            candidate->gaps.items[0].line);
    return ls_result_conclude(result, error, LS_PASS, "%s %s %s", candidate->file,
                              reference->format == LS_FORMAT_UNKNOWN ? "has the same bytes as"
                                                                     : "agrees with",
                              reference->file);
}

ls_status ls_file_pair_judge(ls_result *result, ls_contents *reference, ls_contents *candidate,
                             const ls_files_options *options, const ls_rules *rules,
                             ls_verdict if_blank, ls_error *error) {
    ls_file_pair pair = {.options = options,
                         .rules = rules,
                         .diff = result->diff,
                         .name = result->name,
                         .error = error};
    LS_TRY(compare_contents(result, &pair, reference, candidate));
    LS_TRY(conclude(result, reference, candidate, if_blank, error));
    LS_TRY(note_faint_tensors(result, reference->format == LS_FORMAT_RAW, error));
    LS_TRY(note_first_line(result, reference, candidate, error));
    LS_TRY(add_notes(result, reference, candidate, error));
    return add_notes(result, candidate, reference, error);
}
