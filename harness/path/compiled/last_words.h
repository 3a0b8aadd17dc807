/* What code that lockstep added to a module said, before it ended a call with abort(). */
#ifndef LS_PATH_COMPILED_LAST_WORDS_H
#define LS_PATH_COMPILED_LAST_WORDS_H

#include "path/session.h"
#include "worker/host/protocol.h"

/* Makes the outcome of an exception or a panic one that raised, in which `call` and `globals` are
 * as they were. A call that touched a missing symbol is LS_E_BUILD. */
ls_status ls_outcome_heed_last_words(ls_outcome *outcome, const ls_host_failure *failure,
                                     const ls_value *call, const ls_value *globals,
                                     ls_error *error);

#endif
