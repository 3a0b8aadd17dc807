#include "format/table/grid.h"

#include "base/error.h"
#include "base/memory.h"
#include "format/number.h"
#include "format/table/cell.h"
#include <csv.h>
#include <string.h>

enum { SAMPLE_LINES = 100, MIN_BLOCK = 128, MAX_GROWTHS = 16 };
/* For a table of one column. It cannot occur, because text with a NUL is refused. */
enum { NO_SEPARATOR = '\0' };

typedef struct splitter {
    ls_grid *grid;
    ls_grid_row row;
    size_t line;
    bool in_row; /* Within quotes, a row goes on past the end of a line. */
    bool failed;
} splitter;

static void end_cell(void *data, size_t length, void *user) {
    splitter *split = user;
    ls_grid *grid = split->grid;
    const ls_slice cell = ls_slice_trim((ls_slice){length ? data : "", length});
    if (!cell.length && grid->separator == ' ') return;
    if (!LS_GROW(grid->starts, grid->cell_capacity, grid->cell_count + 1)) {
        split->failed = true;
        return;
    }
    if (!split->row.cells++) split->row.first = grid->cell_count;
    if (cell.length) split->row.width = split->row.cells;
    grid->starts[grid->cell_count++] = grid->text.length;
    /* A line break inside a cell is the same whichever system saved the file. */
    for (size_t i = 0, start = 0; i <= cell.length; i++) {
        if (i < cell.length && (cell.data[i] != '\r' || ls_slice_at(cell, i + 1) != '\n')) continue;
        ls_text_add_bytes(&grid->text, cell.data + start, i - start);
        start = i + 1;
    }
    ls_text_add_bytes(&grid->text, "", 1);
}

static void add_gap(splitter *split) {
    const ls_gap gap = {split->grid->row_count, split->line, split->row.cells};
    if (!ls_gaps_add(&split->grid->gaps, gap)) split->failed = true;
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    splitter *split = user;
    ls_grid *grid = split->grid;
    split->row.line = split->line;
    if (!split->row.width)
        add_gap(split);
    else if (LS_GROW(grid->rows, grid->row_capacity, grid->row_count + 1))
        grid->rows[grid->row_count++] = split->row;
    else
        split->failed = true;
    split->in_row = false;
    split->row = (ls_grid_row){0};
}

/* Splits at most `max_lines` lines. A stray quote is kept as text, as in 5" disk. */
static ls_status split_lines(ls_grid *grid, ls_slice text, size_t first_line, size_t max_lines,
                             ls_error *error) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)grid->separator);
    /* Its buffer grows by a fixed step, which must be large for a huge cell to take linear time. */
    csv_set_blk_size(&parser, text.length / MAX_GROWTHS + MIN_BLOCK);
    splitter split = {.grid = grid, .line = first_line - 1};
    size_t last_row_end = split.line;
    while (text.length && max_lines-- && !split.failed) {
        const size_t length = ls_slice_line_length(text), rows = grid->row_count;
        split.line++;
        split.in_row |= ls_slice_trim((ls_slice){text.data, length}).length > 0;
        if (!split.in_row && grid->separator == NO_SEPARATOR) add_gap(&split);
        if (csv_parse(&parser, text.data, length, end_cell, end_row, &split) != length)
            split.failed = true;
        if (grid->row_count > rows) last_row_end = split.line;
        text = ls_slice_from(text, length);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool unclosed = csv_fini(&parser, end_cell, end_row, &split) != 0 && !text.length;
    csv_free(&parser);
    if (split.failed || grid->text.failed) return ls_fail_memory(error);
    if (unclosed)
        return ls_fail(error, LS_E_FORMAT,
                       "a quote that opens on or after line %zu is never closed: the file is cut "
                       "short, or a quote inside a cell is not doubled",
                       last_row_end + 1);
    return LS_OK;
}

/* In how many rows the separator splits anything, leaving out comments. */
static size_t count_split_rows(const ls_grid *grid) {
    size_t count = 0;
    for (size_t row = 0; row < grid->row_count; row++)
        count += grid->rows[row].cells > 1 && ls_grid_cell(grid, row, 0).data[0] != '#';
    return count;
}

/* A heading without a comma over numbers like 1,5 is one column, not a title over two. */
static bool is_one_column(const ls_grid *lines) {
    if (lines->row_count < 2 || strchr(ls_grid_cell(lines, 0, 0).data, ',')) return false;
    for (size_t row = 1; row < lines->row_count; row++)
        if (!ls_cell_marks(ls_grid_cell(lines, row, 0))) return false;
    return ls_grid_cell(lines, 0, 0).data[0] != '#';
}

static ls_status split_sample(ls_grid *out, ls_slice text, char separator, ls_error *error) {
    *out = (ls_grid){.separator = separator};
    /* With the wrong separator, quotes need not pair up. */
    const ls_status status = split_lines(out, text, 1, SAMPLE_LINES, NULL);
    return status == LS_E_MEMORY ? ls_fail_memory(error) : LS_OK;
}

static bool holds_only_numbers(const ls_grid *grid) {
    for (size_t row = 0; row < grid->row_count; row++) {
        if (ls_grid_cell(grid, row, 0).data[0] == '#') continue;
        for (size_t column = 0; column < grid->rows[row].width; column++)
            if (!ls_cell_marks(ls_grid_cell(grid, row, column))) return false;
    }
    return true;
}

/* The separator that splits the most rows. Commas and spaces also occur inside cells, as in 1,5,
 * so they lose a tie. */
static ls_status find_separator(char *out, ls_slice text, bool spaces, ls_error *error) {
    *out = NO_SEPARATOR;
    LS_AUTO_GRID lines = {0};
    LS_TRY(split_sample(&lines, text, NO_SEPARATOR, error));
    if (!spaces && is_one_column(&lines)) return LS_OK;
    size_t most = 0;
    for (const char *next = "\t;|, "; *next; next++) {
        LS_AUTO_GRID sample = {0};
        LS_TRY(split_sample(&sample, text, *next, error));
        const size_t count = count_split_rows(&sample);
        if (count <= most) continue;
        /* As from numpy.savetxt; but a line like 1 234 is one number. */
        if (*next == ' ' && !spaces && (holds_only_numbers(&lines) || !holds_only_numbers(&sample)))
            continue;
        most = count;
        *out = *next;
    }
    return LS_OK;
}

ls_status ls_grid_split(ls_grid *out, ls_slice text, bool spaces, ls_error *error) {
    static const char hint[] = "sep="; /* Excel's way to name the separator. */
    *out = (ls_grid){0};
    if (text.length > LS_MAX_HELD_BYTES)
        return ls_fail(error, LS_E_LIMIT, "a table is limited to %d MiB: save it as .npz",
                       LS_MAX_HELD_BYTES >> 20);
    if (memchr(text.data, '\0', text.length))
        return ls_fail(error, LS_E_FORMAT, "the table holds NUL bytes: save it as UTF-8 text");
    const size_t first_length = ls_slice_line_length(text);
    if (ls_slice_starts_with(text, hint) && text.length > strlen(hint) &&
        ls_slice_trim((ls_slice){text.data, first_length}).length <= strlen(hint) + 1) {
        out->separator = text.data[strlen(hint)];
        return split_lines(out, ls_slice_from(text, first_length), 2, SIZE_MAX, error);
    }
    LS_TRY(find_separator(&out->separator, text, spaces, error));
    return split_lines(out, text, 1, SIZE_MAX, error);
}

ls_slice ls_grid_cell(const ls_grid *grid, size_t row, size_t column) {
    if (column >= grid->rows[row].width) return (ls_slice){"", 0};
    const char *cell = grid->text.data + grid->starts[grid->rows[row].first + column];
    return (ls_slice){cell, strlen(cell)};
}

void ls_grid_clear(ls_grid *grid) {
    free(grid->rows);
    free(grid->starts);
    free(grid->gaps.items);
    ls_text_clear(&grid->text);
    *grid = (ls_grid){0};
}
