/* Joining values of one structure, leaf by leaf. */
#ifndef LS_VALUE_JOIN_H
#define LS_VALUE_JOIN_H

#include "value/tensor.h"
#include <lockstep/shard.h>

/* Makes one value from the leaves, tensors or not, that several values have in one place. */
typedef ls_status (*ls_leaf_join)(ls_value **out, const ls_value *leaves, void *user,
                                  ls_error *error);

/* The structure that a list of values share, with their leaves joined. Errors name the place. */
ls_status ls_join(ls_value **out, const ls_value *values, ls_leaf_join join, void *user,
                  ls_error *error);
/* The same for a single value: `change` gets each leaf in a list of one. */
ls_status ls_map_leaves(ls_value **out, const ls_value *value, ls_leaf_join change, void *user,
                        ls_error *error);
/* An ls_leaf_join for leaves that must be identical. */
ls_status ls_join_identical(ls_value **out, const ls_value *leaves, void *user, ls_error *error);

/* The error for a tensor whose dtype or shape does not go with that of the first. */
ls_status ls_refuse_tensors(const ls_value *first, const ls_value *other, size_t position,
                            ls_error *error);

ls_status ls_check_replicas(size_t rf, size_t tp, ls_error *error);

/* The element-wise sum of a list of values of one structure, added in order and rounded to the
 * dtype at each step. Integers wrap around; bools are true where any is. */
ls_status ls_sum(ls_value **out, const ls_value *values, ls_error *error);
/* The value with every number and tensor in it zero. */
ls_status ls_zeroes_like(ls_value **out, const ls_value *value, ls_error *error);

#endif
