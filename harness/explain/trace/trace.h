/* Saying at which step a mismatch arises. */
#ifndef LS_EXPLAIN_TRACE_TRACE_H
#define LS_EXPLAIN_TRACE_TRACE_H

#include "check/run.h"

/* Under LS_CHECK_TRACE, adds a note, a detail and a graph to a concluded result, and leaves its
 * verdict as it is. `calls` are those that led to it, or NULL after a search that passed. */
ls_status ls_run_trace(ls_run *run, const ls_value *calls, ls_error *error);

#endif
