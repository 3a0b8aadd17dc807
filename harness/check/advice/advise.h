/* What follows a search's first failure: the search goes on past failures that many accept. */
#ifndef LS_CHECK_ADVICE_ADVISE_H
#define LS_CHECK_ADVICE_ADVISE_H

#include "check/search.h"

/* Concludes a run that has just met `failure`. It shows an ordinary failure if there is one, and
 * otherwise this one, with advice. */
ls_status ls_advise_and_conclude(ls_run *run, ls_failure *failure, ls_error *error);

#endif
