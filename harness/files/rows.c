/* Rows of a table that may or may not be data, which only the other file can tell. */
#include "files/file_pair.h"

#include "result/result.h"

/* Of a table, or of the same cells in any other format. */
static size_t count_rows(const ls_value *value) {
    if (ls_value_kind(value) == LS_DICT) value = ls_item(value, 0);
    const ls_array *array = ls_as_array(value);
    if (array) return array->rank ? (size_t)array->shape[0] : 0;
    return ls_is_container(value) ? ls_length(value) : 0;
}

static size_t count_gaps(const ls_contents *side) {
    return ls_gaps_before_end(&side->gaps, count_rows(side->value));
}

static ls_status fill_gaps(ls_result *result, ls_contents *side, ls_error *error) {
    const size_t count = count_gaps(side);
    if (!count) return LS_OK;
    LS_TRY(ls_result_add_note(result, error, "assumed",
                              "%s: empty rows are missing values, as the other file's length "
                              "suggests (%zu, from line %zu)",
                              side->file, count, side->gaps.items[0].line));
    return ls_gaps_fill(&side->value, &side->gaps, count) ? LS_OK : ls_fail_memory(error);
}

ls_status ls_rows_settle(ls_result *result, ls_contents *reference, ls_contents *candidate,
                         ls_error *error) {
    const size_t left = count_rows(reference->value), right = count_rows(candidate->value);
    if (left == right || left + count_gaps(reference) != right + count_gaps(candidate))
        return LS_OK;
    LS_TRY(fill_gaps(result, reference, error));
    return fill_gaps(result, candidate, error);
}

static bool starts_with_numbering(const ls_value *rows) {
    const ls_value *first = ls_item(rows, 0);
    for (size_t i = 0; i < ls_length(first); i++)
        if (ls_value_kind(ls_item(first, i)) != LS_INT || ls_as_uint(ls_item(first, i)) != i)
            return false;
    return ls_value_kind(rows) == LS_LIST && ls_length(first) > 0;
}

ls_status ls_rows_explain(ls_result *result, const ls_contents *side, const ls_contents *other,
                          ls_error *error) {
    if (side->format != LS_FORMAT_TABLE) return LS_OK;
    const size_t gaps = count_gaps(side);
    if (gaps && side->gaps.count != other->gaps.count)
        LS_TRY(ls_result_add_note(result, error, "assumed",
                                  "%s: empty rows are spacing, not missing values, and are left "
                                  "out (%zu, from line %zu)",
                                  side->file, gaps, side->gaps.items[0].line));
    /* It is not left out unasked: 0,1 may as well be a first step that the other side lacks. */
    if (result->verdict != LS_MISMATCH || !starts_with_numbering(side->value) ||
        count_rows(side->value) != count_rows(other->value) + 1)
        return LS_OK;
    return ls_result_add_note(result, error, "header",
                              "%s: the first row counts from 0, and was read as data; if pandas "
                              "wrote it, save with header=False",
                              side->file);
}
