/* What the rows of a grid are: a title, a header, an index, gaps and data. */
#include "format/table/table.h"

#include "base/error.h"
#include "base/memory.h"
#include "format/table/cell.h"
#include <string.h>
#include <sys/param.h>
#include <xxhash.h>

/* Short rows are filled with empty cells, but a small file may not ask for this many. */
enum { MAX_FILLED_CELLS = 1 << 20 };

static bool has_number(ls_grid_row row) {
    for (size_t column = 0; column < row.width; column++)
        if (ls_cell_marks(ls_grid_take_cell(&row))) return true;
    return false;
}

static bool has_only_bools(ls_grid_row row) {
    for (size_t column = 0; column < row.width; column++)
        if (!ls_cell_is_bool(ls_grid_take_cell(&row))) return false;
    return true;
}

/* A comment, or a lone cell of text above a wider table. */
static bool is_title(const ls_table *table, ls_grid_row row) {
    const ls_slice first = ls_grid_first_cell(row);
    if (ls_slice_starts_with(first, table->grid.separator == ' ' ? "#" : "# ")) return true;
    return table->width > 1 && row.width == 1 && !ls_cell_marks(first);
}

static size_t widest_row(ls_grid_row row) {
    size_t width = 0;
    while (ls_grid_next(&row)) width = MAX(width, row.width);
    return width;
}

static void take_title(ls_table *table) {
    table->width = widest_row(table->top);
    for (ls_grid_row row = table->top; ls_grid_next(&row) && is_title(table, row); table->top = row)
        for (size_t column = 0; column < row.width; column++) {
            const ls_slice cell = ls_grid_take_cell(&row);
            ls_text_add_bytes(&table->title, cell.data, cell.length);
            ls_text_add(&table->title, column + 1 < row.width ? " " : "\n");
        }
    if (table->title.length) table->width = widest_row(table->top);
}

/* Under an empty corner pandas numbers the rows from 0, and beside it columns without names. */
static void skip_numbering(ls_table *table) {
    ls_grid_row first = table->top;
    if (!ls_grid_next(&first) || ls_grid_take_cell(&first).length) return;
    size_t count = 0;
    for (ls_grid_row row = first; ls_grid_next(&row);)
        if (!ls_cell_spells(ls_grid_first_cell(row), count++)) return;
    if (!count) return;
    if (!has_number(first)) table->first_column = 1;
    for (size_t column = 1; column < table->width; column++)
        if (!ls_cell_spells(ls_grid_take_cell(&first), column - 1)) return;
    table->first_column = 1;
    table->top = first;
}

/* The first row is the header if it is of distinct names. */
static ls_status take_header(ls_table *table, ls_error *error) {
    ls_grid_row row = table->top;
    if (!ls_grid_next(&row) || has_number(row) || has_only_bools(row)) return LS_OK;
    if (table->first_column) ls_grid_take_cell(&row);
    table->header = row;
    LS_AUTO_TEXT names = {0};
    ls_pack_open(&names, LS_PACKED_DICT);
    for (size_t column = table->first_column; column < row.width; column++) {
        ls_pack_leaf(&names, LS_PACKED_STRING, ls_grid_take_cell(&row));
        ls_head_add(&names, LS_PACKED_NULL, 0);
    }
    ls_pack_close(&names, 0, row.width - table->first_column);
    LS_AUTO_PACKED_KEYS keys = {0};
    if (names.failed || !ls_packed_keys_sort(&keys, ls_packed_at(names.data, 0)))
        return ls_fail_memory(error);
    table->has_header = !ls_packed_keys_repeated(&keys);
    if (table->has_header) table->top = row;
    return LS_OK;
}

bool ls_table_is_gap(const ls_table *table, const ls_grid_row *row) {
    return !row->width && MAX(row->cells, 1) >= table->width;
}

static void count_gap(ls_table *table, const ls_grid_row *row) {
    ls_gaps *gaps = &table->gaps;
    if (!gaps->count++) gaps->first_line = row->line;
    if (row->cells) gaps->inner = gaps->count;
    gaps->places = XXH3_64bits_withSeed(&table->rows, sizeof table->rows, gaps->places);
}

/* Counts rows and gaps, holds each row to the header, and gathers the decimal marks. */
static ls_status survey(ls_table *table, ls_error *error) {
    const size_t width = table->has_header ? table->header.width : SIZE_MAX;
    size_t filled = 0;
    for (ls_grid_row row = table->top; ls_grid_next_or_empty(&row);) {
        if (ls_table_is_gap(table, &row)) count_gap(table, &row);
        if (!row.width) continue;
        table->rows++;
        table->gaps.inner = table->gaps.count;
        if (row.width > width)
            return ls_fail(error, LS_E_FORMAT,
                           "line %zu has %zu cells, but the header on line %zu has %zu: quote "
                           "cells that hold the separator, such as numbers with a decimal comma, "
                           "and remove any title",
                           row.line, row.width, table->header.line, width);
        if (table->has_header) filled += width - MIN(width, row.cells);
        if (filled > MAX_FILLED_CELLS + table->grid.cells.length / 2)
            return ls_fail(error, LS_E_LIMIT, "by line %zu, most rows are shorter than the header",
                           row.line);
        for (size_t column = 0; column < row.width; column++) {
            const unsigned mark = ls_cell_evidence(ls_grid_take_cell(&row));
            table->column_marks[column] |= (uint8_t)mark;
            table->marks |= mark;
        }
    }
    return LS_OK;
}

/* What the column proves or else the table, or 0 if that is neither mark or both. */
static unsigned proven_mark(const ls_table *table, size_t column) {
    const unsigned marks = table->column_marks[column] ? table->column_marks[column] : table->marks;
    return marks == LS_MARK_EITHER ? 0 : marks;
}

static bool has_comma(ls_slice cell) { return memchr(cell.data, ',', cell.length); }

unsigned ls_table_mark(const ls_table *table, size_t column, ls_slice cell) {
    const unsigned mark = proven_mark(table, column);
    if (mark) return mark;
    return has_comma(cell) && ls_cell_marks(cell) & LS_MARK_COMMA ? LS_MARK_COMMA : LS_MARK_POINT;
}

/* For a cell like 1,234 where the table uses neither mark elsewhere, or both. */
static ls_status assume_mark(ls_table *table, ls_slice cell, size_t line, ls_error *error) {
    const char *mark = has_comma(cell) ? "comma" : "point";
    const bool semicolons = table->grid.separator == ';';
    if (!has_comma(cell) && !semicolons && !table->marks) return LS_OK;
    if (table->marks || !semicolons)
        return ls_fail(error, LS_E_FORMAT,
                       "line %zu: the %s in %.*s may be a decimal mark or separate thousands: save "
                       "the table with decimal points and no separators of thousands",
                       line, mark, LS_EXCERPT(cell));
    if (!table->guess.length)
        ls_text_printf(&table->guess,
                       "line %zu: the %s in %.*s may separate thousands, though a decimal mark is "
                       "likelier",
                       line, mark, LS_EXCERPT(cell));
    return LS_OK;
}

static ls_status settle_marks(ls_table *table, ls_error *error) {
    if (table->marks && table->marks != LS_MARK_EITHER) return LS_OK;
    for (ls_grid_row row = table->top; ls_grid_next(&row);)
        for (size_t column = 0; column < row.width; column++) {
            const ls_slice cell = ls_grid_take_cell(&row);
            if (cell.length > 1 && !proven_mark(table, column) && ls_cell_is_ambiguous(cell))
                LS_TRY(assume_mark(table, cell, row.line, error));
        }
    return LS_OK;
}

ls_status ls_table_read(ls_table *table, ls_slice text, bool spaces, ls_error *error) {
    LS_TRY(ls_grid_split(&table->grid, text, spaces, error));
    table->top = ls_grid_start(&table->grid);
    take_title(table);
    skip_numbering(table);
    LS_TRY(take_header(table, error));
    table->column_marks = calloc(table->width + 1, 1);
    if (!table->column_marks) return ls_fail_memory(error);
    LS_TRY(survey(table, error));
    LS_TRY(settle_marks(table, error));
    return table->title.failed || table->guess.failed ? ls_fail_memory(error) : LS_OK;
}

bool ls_gaps_moved(const ls_gaps *left, const ls_gaps *right) {
    return left->count == right->count && left->places != right->places;
}

void ls_table_fill_gaps(ls_table *table, size_t count) {
    table->rows += count;
    table->filled_gaps = count;
    table->gaps = (ls_gaps){0};
}

void ls_table_clear(ls_table *table) {
    ls_text_clear(&table->title);
    ls_text_clear(&table->guess);
    ls_grid_clear(&table->grid);
    free(table->column_marks);
}
