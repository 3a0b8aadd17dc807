/* From the failure that a search met to the least one like it, saved and reported. */
#ifndef LS_CHECK_MINIMISE_H
#define LS_CHECK_MINIMISE_H

#include "check/run.h"

/* Concludes the run. `calls` are those that changed the state, then the one that failed, and the
 * sessions are in the state before that one. `when` says where in the check it came. */
ls_status ls_minimise_failure(ls_run *run, const ls_value *calls, const char *when,
                              ls_error *error);

#endif
