/* --prepare: the user's function that makes a generated case fit, or discards it. */
#ifndef LS_PAIR_PREPARE_H
#define LS_PAIR_PREPARE_H

#include "pair/attempt.h"

/* Does nothing unless the pair's options name such a function. */
ls_status ls_preparer_open(ls_pair *pair, ls_error *error);

/* What the function leaves of a call, which is NULL if it discards it. Without a function, that is
 * the call itself. */
ls_status ls_pair_prepare(ls_value **out, const ls_pair *pair, const ls_value *call,
                          ls_error *error);

#endif
