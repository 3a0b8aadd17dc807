/* What the worker needs for checking the calling convention, and what it found. */
#ifndef LS_PATH_COMPILED_CONVENTION_H
#define LS_PATH_COMPILED_CONVENTION_H

#include "path/compiled/batch.h"

/* Fills in the conventions and registers. Returns whether any argument can take junk. */
bool ls_callee_learn_convention(ls_callee *callee, const ls_host_registers *registers);
/* Fills in the outcome's `breach` and `junked`. False if memory runs out. */
bool ls_answer_add_convention(ls_outcome *outcome, const ls_answer *answer);

#endif
