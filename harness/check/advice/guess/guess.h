/* Advice for a failure that comes from a wrong guess about the contract. */
#ifndef LS_CHECK_ADVICE_GUESS_GUESS_H
#define LS_CHECK_ADVICE_GUESS_GUESS_H

#include "check/run.h"

/* For a search that has concluded with a failure, and has no advice yet. */
ls_status ls_advise_on_guesses(ls_run *run, ls_error *error);

#endif
