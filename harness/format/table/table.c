/* CSV and TSV: a dict of columns where there is a header, and otherwise a list of rows. */
#include "format/contents.h"

#include "base/error.h"
#include "format/table/cell.h"
#include "format/table/grid.h"
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* Short rows are filled with empty cells, but a small file may not ask for this many. */
enum { MAX_FILLED_CELLS = 1 << 20 };

LS_DEFINE_AUTO(uint8_t, free)

typedef struct table {
    ls_contents *contents;
    const ls_grid *grid;
    size_t first_row;    /* Below any title. */
    size_t first_column; /* Beside any index. */
    size_t width;
    uint8_t *column_marks; /* The decimal marks that each column is seen to use, */
    unsigned marks;        /* and that all of them are. */
} table;

static bool has_number(const ls_grid *grid, size_t row) {
    for (size_t column = 0; column < grid->rows[row].width; column++)
        if (ls_cell_marks(ls_grid_cell(grid, row, column))) return true;
    return false;
}

static bool has_only_bools(const ls_grid *grid, size_t row) {
    for (size_t column = 0; column < grid->rows[row].width; column++) {
        const ls_slice cell = ls_grid_cell(grid, row, column);
        if (!ls_slice_is(cell, "true") && !ls_slice_is(cell, "false")) return false;
    }
    return true;
}

/* A comment, or a lone cell of text above a wider table. */
static bool is_title(const table *sheet, size_t row) {
    const ls_slice first = ls_grid_cell(sheet->grid, row, 0);
    if (first.data[0] == '#' && (first.data[1] == ' ' || sheet->grid->separator == ' '))
        return true;
    return sheet->width > 1 && sheet->grid->rows[row].width == 1 && !ls_cell_marks(first);
}

static size_t widest_row(const ls_grid *grid, size_t first_row) {
    size_t width = 0;
    for (size_t row = first_row; row < grid->row_count; row++)
        width = MAX(width, grid->rows[row].width);
    return width;
}

static void take_title(table *sheet) {
    const ls_grid *grid = sheet->grid;
    ls_text *title = &sheet->contents->title;
    sheet->width = widest_row(grid, 0);
    for (; sheet->first_row < grid->row_count && is_title(sheet, sheet->first_row);
         sheet->first_row++)
        for (size_t column = 0, width = grid->rows[sheet->first_row].width; column < width;
             column++)
            ls_text_printf(title, "%s%c", ls_grid_cell(grid, sheet->first_row, column).data,
                           column + 1 < width ? ' ' : '\n');
    sheet->width = widest_row(grid, sheet->first_row);
}

static bool spells(ls_slice cell, size_t number) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%zu", number);
    return ls_slice_is(cell, digits);
}

/* Under an empty corner pandas numbers the rows from 0, and beside it columns without names. */
static void skip_numbering(table *sheet) {
    const ls_grid *grid = sheet->grid;
    const size_t top = sheet->first_row;
    if (top + 1 >= grid->row_count || ls_grid_cell(grid, top, 0).length) return;
    for (size_t row = top + 1; row < grid->row_count; row++)
        if (!spells(ls_grid_cell(grid, row, 0), row - top - 1)) return;
    bool numbered = true;
    for (size_t column = 1; numbered && column < sheet->width; column++)
        numbered = spells(ls_grid_cell(grid, top, column), column - 1);
    if (numbered || !has_number(grid, top)) sheet->first_column = 1;
    sheet->first_row += numbered;
}

/* Those below the header that have room for a whole row of missing values. */
static bool keep_gaps(const table *sheet, bool has_header) {
    const size_t top = sheet->first_row + has_header;
    for (size_t i = 0; i < sheet->grid->gaps.count; i++) {
        ls_gap gap = sheet->grid->gaps.items[i];
        if (gap.row < top || MAX(gap.cells, 1) < sheet->width) continue;
        gap.row -= top;
        if (!ls_gaps_add(&sheet->contents->gaps, gap)) return false;
    }
    return true;
}

static void gather_marks(table *sheet) {
    for (size_t row = sheet->first_row; row < sheet->grid->row_count; row++)
        for (size_t column = 0; column < sheet->grid->rows[row].width; column++) {
            const unsigned mark = ls_cell_evidence(ls_grid_cell(sheet->grid, row, column));
            sheet->column_marks[column] |= (uint8_t)mark;
            sheet->marks |= mark;
        }
}

/* For a cell like 1,234 where the table uses neither mark elsewhere, or both. */
static ls_status assume_mark(unsigned *out, const table *sheet, ls_slice cell, size_t line,
                             ls_error *error) {
    const bool comma = memchr(cell.data, ',', cell.length);
    const bool semicolons = sheet->grid->separator == ';';
    *out = comma ? LS_MARK_COMMA : LS_MARK_POINT;
    if (!comma && !semicolons && !sheet->marks) return LS_OK;
    if (sheet->marks || !semicolons)
        return ls_fail(error, LS_E_FORMAT,
                       "line %zu: the %s in %s may be a decimal mark or separate thousands: save "
                       "the table with decimal points and no separators of thousands",
                       line, comma ? "comma" : "point", cell.data);
    if (!sheet->contents->guess.length)
        ls_text_printf(&sheet->contents->guess,
                       "line %zu: the %s in %s may separate thousands, though a decimal mark is "
                       "likelier",
                       line, comma ? "comma" : "point", cell.data);
    return LS_OK;
}

static ls_status append_cell(ls_value *list, const table *sheet, size_t row, size_t column,
                             ls_error *error) {
    const ls_slice cell = ls_grid_cell(sheet->grid, row, column);
    unsigned mark = column < sheet->width ? sheet->column_marks[column] : 0;
    if (!mark) mark = sheet->marks;
    if (mark != LS_MARK_POINT && mark != LS_MARK_COMMA) {
        mark = ls_cell_evidence(cell) == LS_MARK_COMMA ? LS_MARK_COMMA : LS_MARK_POINT;
        if (ls_cell_is_ambiguous(cell))
            LS_TRY(assume_mark(&mark, sheet, cell, sheet->grid->rows[row].line, error));
    }
    return ls_append(list, ls_cell_value(cell, mark)) == LS_OK ? LS_OK : ls_fail_memory(error);
}

static ls_status read_rows(ls_value *rows, const table *sheet, ls_error *error) {
    for (size_t row = sheet->first_row; row < sheet->grid->row_count; row++) {
        LS_AUTO(ls_value) *cells = ls_container(LS_LIST, 0, NULL);
        const size_t width = MIN(sheet->grid->rows[row].cells, sheet->width);
        for (size_t column = sheet->first_column; column < width; column++)
            LS_TRY(append_cell(cells, sheet, row, column, error));
        if (ls_append(rows, LS_TAKE(cells)) != LS_OK) return ls_fail_memory(error);
    }
    return LS_OK;
}

static ls_status read_columns(const ls_value *columns, const table *sheet, ls_error *error) {
    const ls_grid *grid = sheet->grid;
    const size_t width = sheet->first_column + ls_length(columns);
    size_t filled = 0;
    for (size_t row = sheet->first_row + 1; row < grid->row_count; row++) {
        if (grid->rows[row].width > width)
            return ls_fail(error, LS_E_FORMAT,
                           "line %zu has %zu cells, but the header on line %zu has %zu: quote "
                           "cells that hold the separator, such as numbers with a decimal comma, "
                           "and remove any title",
                           grid->rows[row].line, grid->rows[row].width,
                           grid->rows[sheet->first_row].line, width);
        filled += width - MIN(width, grid->rows[row].cells);
        if (filled > MAX_FILLED_CELLS + grid->cell_count)
            return ls_fail(error, LS_E_LIMIT, "by line %zu, most rows are shorter than the header",
                           grid->rows[row].line);
        for (size_t column = sheet->first_column; column < width; column++)
            LS_TRY(append_cell(ls_item(columns, column - sheet->first_column), sheet, row, column,
                               error));
    }
    return LS_OK;
}

/* A dict of empty columns; or an empty list, unless the first row is of distinct names. */
static ls_value *start_value(const table *sheet) {
    const ls_grid *grid = sheet->grid;
    const size_t row = sheet->first_row;
    if (row == grid->row_count || has_number(grid, row) || has_only_bools(grid, row))
        return ls_container(LS_LIST, 0, NULL);
    LS_AUTO(ls_value) *columns = ls_container(LS_DICT, 0, NULL);
    for (size_t column = sheet->first_column; column < grid->rows[row].width; column++) {
        const char *name = ls_grid_cell(grid, row, column).data;
        if (ls_field(columns, name)) return ls_container(LS_LIST, 0, NULL);
        if (ls_put_field(columns, name, ls_container(LS_LIST, 0, NULL)) != LS_OK) return NULL;
    }
    return LS_TAKE(columns);
}

ls_status ls_table_read(ls_contents *contents, ls_error *error) {
    LS_AUTO_GRID grid = {0};
    LS_TRY(ls_grid_split(&grid, contents->text, contents->format == LS_FORMAT_LOG, error));
    table sheet = {.contents = contents, .grid = &grid};
    take_title(&sheet);
    skip_numbering(&sheet);
    LS_AUTO(uint8_t) *column_marks = sheet.column_marks = calloc(sheet.width + 1, 1);
    contents->value = start_value(&sheet);
    const bool has_header = ls_value_kind(contents->value) == LS_DICT;
    if (!column_marks || !contents->value || !keep_gaps(&sheet, has_header))
        return ls_fail_memory(error);
    gather_marks(&sheet);
    LS_TRY(has_header ? read_columns(contents->value, &sheet, error)
                      : read_rows(contents->value, &sheet, error));
    return contents->title.failed || contents->guess.failed ? ls_fail_memory(error) : LS_OK;
}
