#include "format/table/grid.h"

#include "base/error.h"
#include "base/memory.h"
#include "format/number.h"
#include "format/packed/packed.h"
#include "format/table/cell.h"
#include <csv.h>
#include <string.h>

enum { SAMPLE_LINES = 100, SAMPLE_BYTES = 1 << 20 };
enum { MIN_BLOCK = 128, MAX_GROWTHS = 16 };
/* For a table of one column. It cannot occur, because text with a NUL is refused. */
enum { NO_SEPARATOR = '\0' };

/* The kinds of head in a grid. A row counts as one line; LINES counts any others. */
enum { CELL, LAST_CELL, BLANK_LINE, LINES };

typedef struct splitter {
    ls_grid *grid;
    size_t line, lines_counted;
    size_t cells, first_head, last_head; /* Of the row so far. */
    size_t last_row_end;
    bool in_row; /* Within quotes, a row goes on past the end of a line. */
} splitter;

static void add_head(splitter *split, unsigned kind, size_t length) {
    ls_text *cells = &split->grid->cells;
    if (split->line > split->lines_counted + 1) {
        ls_head_add(cells, LINES, split->line - split->lines_counted - 1);
        split->lines_counted = split->line - 1;
    }
    split->last_head = cells->length;
    ls_head_add(cells, kind, length);
}

/* A line break inside a cell is the same whichever system saved the file. */
static size_t drop_carriage_returns(char *cell, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (cell[i] != '\r' || i + 1 == length || cell[i + 1] != '\n') cell[kept++] = cell[i];
    return kept;
}

static void end_cell(void *data, size_t length, void *user) {
    splitter *split = user;
    if (!length && split->grid->separator == ' ') return;
    length = drop_carriage_returns(data, length);
    add_head(split, CELL, length);
    if (length) ls_text_add_bytes(&split->grid->cells, data, length);
    split->cells++;
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    splitter *split = user;
    if (split->cells) {
        ls_head_set_kind(&split->grid->cells, split->last_head, LAST_CELL);
        split->last_row_end = split->line;
    } else {
        add_head(split, BLANK_LINE, 0);
    }
    split->lines_counted++;
    split->cells = 0;
    split->first_head = split->grid->cells.length;
    split->in_row = false;
}

/* Splits at most `max_lines` lines. A stray quote is kept as text, as in 5" disk. */
static ls_status split_lines(ls_grid *grid, ls_slice text, size_t first_line, size_t max_lines,
                             ls_error *error) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)grid->separator);
    /* Its buffer grows by a fixed step, which must be large for a huge cell to take linear time. */
    csv_set_blk_size(&parser, text.length / MAX_GROWTHS + MIN_BLOCK);
    splitter split = {.grid = grid, .line = first_line - 1, .last_row_end = first_line - 1};
    while (text.length && max_lines-- && !grid->cells.failed) {
        const size_t length = ls_slice_line_length(text);
        split.line++;
        split.in_row |= ls_slice_trim((ls_slice){text.data, length}).length > 0;
        if (!split.in_row && grid->separator == NO_SEPARATOR)
            end_row(0, &split);
        else if (csv_parse(&parser, text.data, length, end_cell, end_row, &split) != length)
            grid->cells.failed = true;
        text = ls_slice_from(text, length);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool unclosed = csv_fini(&parser, end_cell, end_row, &split) != 0 && !text.length;
    csv_free(&parser);
    /* A row that a sample leaves open says nothing of the separator, unless it is most of it. */
    if (grid->cells.length - split.first_head < SAMPLE_BYTES / 2)
        ls_text_truncate(&grid->cells, split.first_head);
    if (grid->cells.failed) return ls_fail_memory(error);
    if (unclosed)
        return ls_fail(error, LS_E_FORMAT,
                       "a quote that opens on or after line %zu is never closed: the file is cut "
                       "short, or a quote inside a cell is not doubled",
                       split.last_row_end + 1);
    return LS_OK;
}

static bool is_comment(ls_grid_row row) { return ls_slice_at(ls_grid_first_cell(row), 0) == '#'; }

/* In how many rows the separator splits anything, leaving out comments. */
static size_t count_split_rows(const ls_grid *grid) {
    size_t count = 0;
    for (ls_grid_row row = ls_grid_start(grid); ls_grid_next(&row);)
        count += row.cells > 1 && !is_comment(row);
    return count;
}

/* A heading without a comma over numbers like 1,5 is one column, not a title over two. */
static bool is_one_column(const ls_grid *lines) {
    ls_grid_row row = ls_grid_start(lines);
    if (!ls_grid_next(&row) || is_comment(row)) return false;
    const ls_slice heading = ls_grid_first_cell(row);
    if (memchr(heading.data, ',', heading.length)) return false;
    size_t numbers = 0;
    for (; ls_grid_next(&row); numbers++)
        if (!ls_cell_marks(ls_grid_first_cell(row))) return false;
    return numbers > 0;
}

static ls_status split_sample(ls_grid *out, ls_slice text, char separator, ls_error *error) {
    *out = (ls_grid){.separator = separator};
    /* With the wrong separator, quotes need not pair up. */
    const ls_status status = split_lines(out, text, 1, SAMPLE_LINES, NULL);
    return status == LS_E_MEMORY ? ls_fail_memory(error) : LS_OK;
}

static bool holds_only_numbers(const ls_grid *grid) {
    for (ls_grid_row row = ls_grid_start(grid); ls_grid_next(&row);) {
        if (is_comment(row)) continue;
        for (size_t column = 0; column < row.width; column++)
            if (!ls_cell_marks(ls_grid_take_cell(&row))) return false;
    }
    return true;
}

/* A hundred lines of a wide table may be all of it. The cut spares a number if it can. */
static ls_slice sample_of(ls_slice text) {
    if (text.length <= SAMPLE_BYTES) return text;
    size_t length = SAMPLE_BYTES;
    while (length > SAMPLE_BYTES - LS_MAX_NUMBER_LENGTH && !ls_is_space(text.data[length]))
        length--;
    return (ls_slice){text.data, length};
}

/* The separator that splits the most rows. Commas and spaces also occur inside cells, as in 1,5,
 * so they lose a tie. */
static ls_status find_separator(char *out, ls_slice text, bool spaces, ls_error *error) {
    *out = NO_SEPARATOR;
    text = sample_of(text);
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

void ls_grid_clear(ls_grid *grid) { ls_text_clear(&grid->cells); }

ls_grid_row ls_grid_start(const ls_grid *grid) {
    const char *start = ls_text_string(&grid->cells);
    return (ls_grid_row){.cell = start, .next = start, .end = start + grid->cells.length};
}

bool ls_grid_next_or_empty(ls_grid_row *row) {
    row->cell = row->next;
    row->cells = row->width = 0;
    if (row->next == row->end) return false;
    row->line++;
    /* A sample may end within a row. */
    for (unsigned kind = CELL; kind != LAST_CELL && kind != BLANK_LINE && row->next < row->end;) {
        size_t length;
        row->next = ls_head_read(&kind, &length, row->next);
        if (kind == LINES) {
            row->line += length;
        } else if (kind != BLANK_LINE) {
            row->next += length;
            row->cells++;
            if (length) row->width = row->cells;
        }
    }
    return true;
}

bool ls_grid_next(ls_grid_row *row) {
    while (ls_grid_next_or_empty(row))
        if (row->width) return true;
    return false;
}

ls_slice ls_grid_take_cell(ls_grid_row *row) {
    while (row->cell < row->next) {
        unsigned kind;
        size_t length;
        row->cell = ls_head_read(&kind, &length, row->cell);
        if (kind == LINES) continue;
        row->cell += length;
        return (ls_slice){row->cell - length, length};
    }
    return (ls_slice){"", 0};
}
