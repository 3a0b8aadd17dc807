/* Where the numbers of an argument or result lie within its bytes. */
#ifndef LS_CHECK_EXHAUSTIVE_CELLS_H
#define LS_CHECK_EXHAUSTIVE_CELLS_H

#include "signature/type.h"

/* Numbers of one type that lie in a row. */
typedef struct ls_cell {
    size_t offset, count;
    const ls_type *type;
    const ls_parameter *owner; /* The parameter or field that has their domain; NULL in a result. */
    bool is_member;
} ls_cell;

/* Starts zeroed. */
typedef struct ls_cells {
    ls_cell *items;
    size_t count, capacity;
    bool failed;
} ls_cells;

/* Whether it, or what it points to, is numbers alone, and none of them a bit-field. */
bool ls_has_plain_cells(const ls_type *type);
/* For such a type. `size` is that of the value, or of the buffer behind a pointer. */
void ls_cells_add(ls_cells *cells, const ls_signature *signature, const ls_parameter *owner,
                  const ls_type *type, size_t size);
void ls_cells_clear(ls_cells *cells);
#define LS_AUTO_CELLS __attribute__((cleanup(ls_cells_clear))) ls_cells

#endif
