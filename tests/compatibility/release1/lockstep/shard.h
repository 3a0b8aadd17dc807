/* Laying data out for devices: sharding, repeating and joining.
 *
 * Each function takes tensors, or nested values whose every tensor it treats alike. What is not a
 * tensor is carried along, and must be identical in values that are joined. An axis may be
 * negative, and then counts from the last. New tensors are row-major and own their memory. */
#ifndef LOCKSTEP_SHARD_H
#define LOCKSTEP_SHARD_H

#include <lockstep/value.h>

LS_BEGIN_DECLS

/* A list of `count` equal slices along an axis. An uneven split is an error. */
LS_API ls_status ls_shard(ls_value **out, const ls_value *value, int64_t axis, size_t count,
                          ls_error *error);

/* Join a list of values of one structure: along an axis that they have, or along a new one. */
LS_API ls_status ls_concat(ls_value **out, const ls_value *values, int64_t axis, ls_error *error);
LS_API ls_status ls_stack(ls_value **out, const ls_value *values, int64_t axis, ls_error *error);

/* Changes one repeat of a tensor in place. Repeats count from 0. */
typedef void (*ls_repeat_change)(ls_value *tensor, size_t repeat, void *user);

/* `count` repeats along a new axis. `change` may be NULL. */
LS_API ls_status ls_repeat(ls_value **out, const ls_value *value, int64_t axis, size_t count,
                           ls_repeat_change change, void *user, ls_error *error);

/* Lays out data for `rf` replicas in tensor-parallel groups of `tp`, which must divide `rf`. Items
 * of the first axis go to the rf / tp groups in turn, and each is repeated for the members of its
 * group. So an [n, ...] tensor becomes [n * tp / rf, rf, ...]: a row for each step and a column
 * for each replica. For 0, 1, 2, 3:
 *
 *     tp = 1, rf = 2   [[0, 1], [2, 3]]
 *     tp = 2, rf = 2   [[0, 0], [1, 1], [2, 2], [3, 3]]
 *     tp = 2, rf = 4   [[0, 0, 1, 1], [2, 2, 3, 3]]
 *
 * `change`, unless it is NULL, gets each member's repeat of the whole tensor beforehand. */
LS_API ls_status ls_replicate(ls_value **out, const ls_value *value, size_t rf, size_t tp,
                              ls_repeat_change change, void *user, ls_error *error);

LS_END_DECLS
#endif
