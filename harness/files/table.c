/* The same table may be saved as columns, rows or records, and its empty rows may or may not be
 * data. Only the other file can tell. */
#include "files/file_pair.h"

#include "format/table/cell.h"
#include "result/result.h"

static ls_table_layout layout_like_text(ls_packed other) {
    if (other.kind == LS_PACKED_DICT) return LS_TABLE_COLUMNS;
    if (!ls_packed_is_list(other)) return LS_TABLE_SCALAR;
    const ls_packed first = ls_packed_first(other);
    if (first.kind == LS_PACKED_DICT) return LS_TABLE_RECORDS;
    return ls_packed_is_list(first) ? LS_TABLE_ROWS : LS_TABLE_VECTOR;
}

static ls_table_layout layout_like(const ls_contents *other) {
    if (other->format == LS_FORMAT_TABLE || ls_value_kind(other->value) == LS_DICT)
        return LS_TABLE_COLUMNS;
    if (!other->value) return layout_like_text(other->packed);
    const ls_array *array = ls_as_array(other->value);
    size_t rank = array ? array->rank : 0;
    for (const ls_value *list = other->value; ls_is_container(list); list = ls_item(list, 0))
        rank++;
    return rank == 0 ? LS_TABLE_SCALAR : rank == 1 ? LS_TABLE_VECTOR : LS_TABLE_ROWS;
}

/* Of a table, or of the same cells in any other format. */
static size_t count_rows(const ls_contents *side) {
    if (side->format == LS_FORMAT_TABLE) return side->table.rows;
    if (!side->value) {
        const ls_packed root = side->packed;
        return ls_packed_items_of(root.kind == LS_PACKED_DICT ? ls_packed_first(root) : root).left;
    }
    const ls_value *value =
        ls_value_kind(side->value) == LS_DICT ? ls_item(side->value, 0) : side->value;
    const ls_array *array = ls_as_array(value);
    if (array) return array->rank ? (size_t)array->shape[0] : 0;
    return ls_is_container(value) ? ls_length(value) : 0;
}

static ls_status fill_gaps(ls_result *result, ls_contents *side, ls_error *error) {
    const ls_gaps gaps = side->table.gaps;
    if (!gaps.inner) return LS_OK;
    ls_table_fill_gaps(&side->table, gaps.inner);
    return ls_result_add_note(result, error, "assumed",
                              "%s: empty rows are missing values, as the other file's length "
                              "suggests (%zu, from line %zu)",
                              side->file, gaps.inner, gaps.first_line);
}

ls_status ls_tables_settle(ls_result *result, ls_contents *reference, ls_contents *candidate,
                           ls_error *error) {
    const size_t left = count_rows(reference), right = count_rows(candidate);
    if (left != right &&
        left + reference->table.gaps.inner == right + candidate->table.gaps.inner) {
        LS_TRY(fill_gaps(result, reference, error));
        LS_TRY(fill_gaps(result, candidate, error));
    }
    LS_TRY(ls_contents_pack(reference, layout_like(candidate), error));
    return ls_contents_pack(candidate, layout_like(reference), error);
}

static bool starts_with_numbering(const ls_contents *side) {
    if (side->table.has_header || !side->table.rows) return false;
    const ls_packed first = ls_packed_first(side->packed);
    if (!ls_packed_is_list(first)) return ls_cell_spells(ls_packed_text(first), 0);
    ls_packed_items each = ls_packed_items_of(first);
    for (size_t i = 0; ls_packed_next(&each); i++)
        if (!ls_cell_spells(ls_packed_text(each.item), i)) return false;
    return first.length > 0;
}

ls_status ls_table_explain(ls_result *result, const ls_contents *side, const ls_contents *other,
                           ls_error *error) {
    const ls_table *table = &side->table;
    if (side->format != LS_FORMAT_TABLE) return LS_OK;
    if (table->title.length && !other->table.title.length) {
        const ls_slice title = ls_slice_of_text(&table->title);
        const ls_slice first = ls_slice_trim((ls_slice){title.data, ls_slice_line_length(title)});
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_LEFT_OUT,
                                     "only %s has text above its table, which was taken for a "
                                     "title and left out: %.*s",
                                     side->file, LS_EXCERPT(first)));
    }
    if (table->guess.length)
        LS_TRY(
            ls_result_add_note(result, error, "assumed", "%s: %s", side->file, table->guess.data));
    if (table->gaps.inner && table->gaps.count != other->table.gaps.count)
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_LEFT_OUT,
                                     "%s: empty rows are spacing, not missing values, and are left "
                                     "out (%zu, from line %zu); remove them, or write nan in them",
                                     side->file, table->gaps.inner, table->gaps.first_line));
    /* It is not left out unasked: 0,1 may as well be a first step that the other side lacks. */
    if (result->verdict != LS_MISMATCH || !starts_with_numbering(side) ||
        count_rows(side) != count_rows(other) + 1)
        return LS_OK;
    return ls_result_add_note(result, error, "header",
                              "%s: the first row counts from 0, and was read as data; if pandas "
                              "wrote it, save with header=False",
                              side->file);
}
