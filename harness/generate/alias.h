/* Making two arguments one buffer. */
#ifndef LS_GENERATE_ALIAS_H
#define LS_GENERATE_ALIAS_H

#include "signature/model.h"

/* The one of the two whose contents both get: an input, and the one with a domain. */
size_t ls_alias_giver(const ls_signature *signature, ls_alias alias);
bool ls_alias_holds(const ls_value *args, ls_alias alias);
/* Joins two contiguous tensors in the tuple `args`, leaving those tensors themselves unchanged.
 * False if memory runs out. */
bool ls_alias_join(ls_value *args, const ls_signature *signature, ls_alias alias);

#endif
