/* What `out` buffers hold before a call. An element that keeps two different fills was not written,
 * and one that follows the fill was read. */
#ifndef LS_PAIR_FILL_H
#define LS_PAIR_FILL_H

#include "pair/pair.h"

typedef enum ls_fill { LS_FILL_FIRST, LS_FILL_SECOND, LS_FILLS } ls_fill;

/* A call like this one with its `out` arguments filled, unless they alias others; or NULL. */
ls_value *ls_fill_outputs(const ls_pair *pair, const ls_value *call, ls_fill fill);

#endif
