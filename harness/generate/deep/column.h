/* The inputs of a call as columns. A column is all the numbers that one parameter, or one field
 * throughout its structs, holds; so a scalar, a buffer and a string are changed in the same way. */
#ifndef LS_GENERATE_DEEP_COLUMN_H
#define LS_GENERATE_DEEP_COLUMN_H

#include "generate/domain.h"

enum { LS_COLUMN_DEPTH = 8 };

typedef struct ls_column {
    size_t argument;
    size_t depth;
    const char *fields[LS_COLUMN_DEPTH]; /* The way to it through nested structs. */
    ls_slot slot;                        /* Its type is a number or a string. */
} ls_column;

typedef struct ls_columns {
    ls_column *items; /* Each after those on which its domain depends. Sizes are not among them. */
    size_t count, capacity;
} ls_columns;

/* These give false or NULL if memory runs out. */
bool ls_columns_list(ls_columns *out, const ls_signature *signature);
ls_domain *ls_column_domain(const ls_column *column, const ls_signature *signature,
                            const ls_value *call);
/* A new flat tensor of the column's length, which holds its numbers only if `filled`. */
ls_value *ls_column_numbers(const ls_column *column, const ls_value *call, bool filled);
/* A call with such a tensor in the column's place, which shares that tensor and all the rest. */
ls_value *ls_column_replace(const ls_column *column, const ls_signature *signature,
                            const ls_value *call, const ls_value *numbers);

#endif
