/* Text split into rows of cells, before any cell has a meaning. It takes about as many bytes as the
 * text, because it has no index: rows are read in order. */
#ifndef LS_FORMAT_TABLE_GRID_H
#define LS_FORMAT_TABLE_GRID_H

#include "format/slice.h"

typedef struct ls_grid {
    char separator;
    ls_text cells;
} ls_grid;

/* A row, and the place of the next. Copy it to read it again. */
typedef struct ls_grid_row {
    size_t cells; /* 0 for a blank line, which is a row only where there is no separator. */
    size_t width; /* Up to its last cell that is not empty. */
    size_t line;
    const char *cell, *next, *end;
} ls_grid_row;

/* Finds the separator among tab, semicolon, bar and comma, and space too if `spaces` or if only
 * numbers stand between the spaces. */
ls_status ls_grid_split(ls_grid *out, ls_slice text, bool spaces, ls_error *error);
void ls_grid_clear(ls_grid *grid);
#define LS_AUTO_GRID __attribute__((cleanup(ls_grid_clear))) ls_grid

ls_grid_row ls_grid_start(const ls_grid *grid); /* Before the first row. */
/* These move on to the next row, or to the next that is not empty. False at the end. */
bool ls_grid_next_or_empty(ls_grid_row *row);
bool ls_grid_next(ls_grid_row *row);
/* Takes the row's next cell, which is empty past its end. Only quoted spaces are part of it. */
ls_slice ls_grid_take_cell(ls_grid_row *row);
static inline ls_slice ls_grid_first_cell(ls_grid_row row) { return ls_grid_take_cell(&row); }

#endif
