/* Empty rows of a table, which are spacing as a rule, but may be missing values. */
#ifndef LS_FORMAT_TABLE_GAPS_H
#define LS_FORMAT_TABLE_GAPS_H

#include <lockstep/value.h>

typedef struct ls_gap {
    size_t row; /* How many rows that are not empty lie above it. */
    size_t line;
    size_t cells; /* 0 for a blank line. */
} ls_gap;

/* Start from {0}. */
typedef struct ls_gaps {
    ls_gap *items;
    size_t count, capacity;
} ls_gaps;

bool ls_gaps_add(ls_gaps *gaps, ls_gap gap); /* False if memory runs out. */
/* All but the blank lines that end a table of so many rows. */
size_t ls_gaps_before_end(const ls_gaps *gaps, size_t rows);
/* Whether two tables have as many gaps at other places, so that leaving them out could hide values
 * that have moved. */
bool ls_gaps_moved(const ls_gaps *left, const ls_gaps *right);
/* Replaces a table's value by one with rows of nulls for the first `count` gaps, which are then
 * gaps no more. False if memory runs out. */
bool ls_gaps_fill(ls_value **table, ls_gaps *gaps, size_t count);

#endif
