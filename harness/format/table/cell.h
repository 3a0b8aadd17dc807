/* The cells of a table, whose numbers may have a decimal comma and separators of thousands. */
#ifndef LS_FORMAT_TABLE_CELL_H
#define LS_FORMAT_TABLE_CELL_H

#include "format/slice.h"

enum {
    LS_MARK_POINT = 1 << 0,
    LS_MARK_COMMA = 1 << 1,
    LS_MARK_EITHER = LS_MARK_POINT | LS_MARK_COMMA
};

/* The decimal marks under which the cell is a number: both for 12 and 1,234; none for text. */
unsigned ls_cell_marks(ls_slice cell);
/* The one mark that the cell proves its table to use, or 0. */
unsigned ls_cell_evidence(ls_slice cell);
/* Whether it is one number under each mark, as 1,234 is. */
bool ls_cell_is_ambiguous(ls_slice cell);
bool ls_cell_is_bool(ls_slice cell);
bool ls_cell_spells(ls_slice cell, size_t number);
/* Adds a number under that one mark, a bool, a blank or a string to a packed tree. */
void ls_cell_pack(ls_text *tree, ls_slice cell, unsigned mark);

#endif
