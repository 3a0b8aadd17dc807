/* The search for a failing input. It does not conclude the run. */
#ifndef LS_CHECK_SEARCH_H
#define LS_CHECK_SEARCH_H

#include "check/failure.h"

/* Runs saved failures, then the stream of cases, as far as the first that fails. That fills in
 * `failure`, and leaves the sessions in the state before it. */
ls_status ls_search(ls_failure *failure, ls_run *run, ls_error *error);
/* Goes on after a search that passed, with the usual number of cases from another seed. */
ls_status ls_search_further(ls_failure *failure, ls_run *run, ls_error *error);

#endif
