/* Calls for timing: of a chosen size, with everyday numbers that take no slow path. */
#ifndef LS_GENERATE_TYPICAL_H
#define LS_GENERATE_TYPICAL_H

#include "generate/random.h"
#include "signature/model.h"

/* A bound call of a complete signature. Each size is its largest, divided by `divisor`, as far as
 * its domain allows. The result is LS_OK with `*out` NULL if no call has such sizes. */
ls_status ls_typical_case(ls_value **out, const ls_signature *signature, int64_t divisor,
                          ls_draw *draw, ls_error *error);

#endif
