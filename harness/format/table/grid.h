/* Text split into rows of cells, before any cell has a meaning. */
#ifndef LS_FORMAT_TABLE_GRID_H
#define LS_FORMAT_TABLE_GRID_H

#include "format/slice.h"
#include "format/table/gaps.h"

typedef struct ls_grid_row {
    size_t first; /* Among all cells. */
    size_t width; /* Up to its last cell that is not empty, so at least 1. */
    size_t cells; /* With the empty ones at its end. */
    size_t line;
} ls_grid_row;

typedef struct ls_grid {
    char separator;
    ls_grid_row *rows;
    size_t row_count, row_capacity;
    ls_gaps gaps;   /* Rows of empty cells, and blank lines where there is no separator. */
    ls_text text;   /* Each cell, followed by a NUL. */
    size_t *starts; /* Of each cell in the text. */
    size_t cell_count, cell_capacity;
} ls_grid;

/* Finds the separator among tab, semicolon, bar and comma, and space too if `spaces` or if only
 * numbers stand between the spaces. */
ls_status ls_grid_split(ls_grid *out, ls_slice text, bool spaces, ls_error *error);
/* NUL-terminated and trimmed; empty past the end of the row. */
ls_slice ls_grid_cell(const ls_grid *grid, size_t row, size_t column);
void ls_grid_clear(ls_grid *grid);
#define LS_AUTO_GRID __attribute__((cleanup(ls_grid_clear))) ls_grid

#endif
