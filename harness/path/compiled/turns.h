/* A sequence of calls on its way to the worker, and back. Each turn is laid out and read as a call
 * of its own. */
#ifndef LS_PATH_COMPILED_TURNS_H
#define LS_PATH_COMPILED_TURNS_H

#include "path/compiled/batch.h"

/* Gives the callee of a sequence one for each step. `is_library`: the object's size is a guess. */
ls_status ls_callee_add_steps(ls_callee *callee, bool is_library, ls_error *error);

ls_status ls_plan_turns(ls_host_plan *plan, ls_batch *batch, const ls_callee *callee,
                        const ls_request *request, ls_error *error);
/* As ls_answer_outcome() and ls_answer_failure(). */
ls_outcome *ls_turns_outcome(const ls_answer *answer, const ls_value *committed);
ls_outcome *ls_turns_failure(const ls_answer *answer, const ls_host_failure *failure);

#endif
