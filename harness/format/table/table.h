/* CSV and TSV. A table stays a grid until it is known what it will be compared with. */
#ifndef LS_FORMAT_TABLE_TABLE_H
#define LS_FORMAT_TABLE_TABLE_H

#include "format/packed/packed.h"
#include "format/table/grid.h"

/* Empty rows with room for every column: spacing as a rule, but they may be missing values. */
typedef struct ls_gaps {
    size_t count;
    size_t inner; /* All but the blank lines that end the table. */
    size_t first_line;
    uint64_t places; /* A hash of where they stand. */
} ls_gaps;

/* Start from {0}. */
typedef struct ls_table {
    ls_text title; /* The rows above it. */
    ls_text guess; /* Where it left its decimal mark open: what was assumed. */
    bool has_header;
    size_t rows; /* Below any header, and without the gaps. */
    ls_gaps gaps;
    size_t filled_gaps; /* How many of the first gaps are read as rows of empty cells. */

    ls_grid grid;
    ls_grid_row header, top; /* The first row of data follows `top`. */
    size_t first_column;     /* Beside any index. */
    size_t width;
    uint8_t *column_marks; /* The decimal marks that each column is seen to use, */
    unsigned marks;        /* and that all of them are. */
} ls_table;

/* `spaces` as for ls_grid_split(). */
ls_status ls_table_read(ls_table *table, ls_slice text, bool spaces, ls_error *error);
void ls_table_clear(ls_table *table);

bool ls_table_is_gap(const ls_table *table, const ls_grid_row *row);
/* Whether two tables have as many gaps at other places, so that leaving them out could hide values
 * that have moved. */
bool ls_gaps_moved(const ls_gaps *left, const ls_gaps *right);
/* Has the first `count` gaps read as missing values. None is a gap after that. */
void ls_table_fill_gaps(ls_table *table, size_t count);
/* The decimal mark under which a cell is read. */
unsigned ls_table_mark(const ls_table *table, size_t column, ls_slice cell);

/* The same cells may be saved in several layouts. A table that does not fit one takes the next. */
typedef enum ls_table_layout {
    LS_TABLE_COLUMNS, /* A dict of lists; without a header, rows. */
    LS_TABLE_RECORDS, /* A list of dicts; without a header, rows. */
    LS_TABLE_SCALAR,
    LS_TABLE_VECTOR, /* One row or one column as a plain list. */
    LS_TABLE_ROWS,
} ls_table_layout;

/* Packs the cells into `tree`, and lets go of the grid. */
ls_status ls_table_pack(ls_packed *out, ls_text *tree, ls_table *table, ls_table_layout layout,
                        ls_error *error);

#endif
