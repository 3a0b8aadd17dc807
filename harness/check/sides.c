#include "check/sides.h"

#include "base/error.h"
#include <string.h>

ls_status ls_warn_of_sides(ls_result *result, const ls_pair *pair, ls_error *error) {
    const ls_session *reference = pair->sessions[LS_REFERENCE];
    const ls_session *candidate = pair->sessions[LS_CANDIDATE];
    const unsigned aspects = pair->criteria.options.aspects;
    const char *misfit =
        candidate->misfit_global ? candidate->misfit_global : reference->misfit_global;
    if (misfit && aspects & LS_CHECK_GLOBALS && !pair->criteria.options.globals)
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_NOT_COMPARED,
                                     "the global %s was not compared, as its size is not that of "
                                     "its declaration; give it one type on both sides",
                                     misfit));
    /* A backward pass is checked against its own forward one. */
    if (aspects & LS_CHECK_GRADIENTS || !reference->fingerprint || !candidate->fingerprint ||
        strcmp(reference->fingerprint, candidate->fingerprint) != 0)
        return LS_OK;
    return ls_result_add_warning(result, error, LS_WARN_SAME_CODE,
                                 "both sides are the same code; name another function, library or "
                                 "compiler command for one of them");
}
