/* Saying at which step a mismatch arises. */
#ifndef LS_EXPLAIN_TRACE_TRACE_H
#define LS_EXPLAIN_TRACE_TRACE_H

#include "judge/judge.h"
#include "result/result.h"

/* Under LS_CHECK_TRACE, adds a note, a detail and a graph to a concluded result, and leaves its
 * verdict as it is. `calls` are those that led to it, or NULL after a search that passed. */
ls_status ls_explain_by_trace(ls_result *result, const ls_pair *pair, const ls_value *calls,
                              ls_error *error);

#endif
