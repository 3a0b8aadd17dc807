/* From the failure that a search met to the least one like it, saved and reported. */
#ifndef LS_CHECK_MINIMISE_H
#define LS_CHECK_MINIMISE_H

#include "check/failure.h"

/* Concludes the run. The sessions are in the state before the failure's last call. */
ls_status ls_minimise_failure(ls_run *run, const ls_failure *failure, ls_error *error);

#endif
