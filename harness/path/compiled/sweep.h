/* The columns of a sweep, laid out for the worker and found again in its reply. */
#ifndef LS_PATH_COMPILED_SWEEP_H
#define LS_PATH_COMPILED_SWEEP_H

#include "path/compiled/batch.h"

/* For the batch's latest job, whose reply it lengthens. */
ls_status ls_batch_add_sweep(ls_batch *batch, const ls_callee *callee, const ls_sweep *sweep,
                             ls_error *error);
void ls_answer_fill_sweep(const ls_answer *answer);

#endif
