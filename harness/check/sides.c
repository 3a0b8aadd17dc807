#include "check/sides.h"

#include "base/error.h"
#include <string.h>

ls_status ls_relay_warnings(ls_result *result, const ls_pair *pair, ls_error *error) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const ls_value *warnings = pair->sessions[side]->warnings;
        for (size_t i = 0; i < ls_length(warnings); i++)
            LS_TRY(ls_result_add_warning(result, error, LS_WARN_SIDE_WARNED, "%s warned: %s",
                                         pair->names[side], ls_as_string(ls_item(warnings, i))));
    }
    return LS_OK;
}

/* Against C, converting is the only way to compare. Between two sides that both convert, it can
 * hide a difference. */
static ls_status warn_of_conversions(ls_result *result, const ls_pair *pair, ls_error *error) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const ls_side other = side == LS_REFERENCE ? LS_CANDIDATE : LS_REFERENCE;
        const ls_value *own = pair->sessions[side]->conversions;
        const ls_value *others = pair->sessions[other]->conversions;
        for (size_t i = 0; others && i < ls_length(own); i++)
            if (!ls_lookup(others, ls_item(own, i)))
                LS_TRY(ls_result_add_warning(
                    result, error, LS_WARN_CONVERTED,
                    "%s gave %s, unlike %s, which converting to the prototype hid; to compare "
                    "them as they are, give typed --args in its place",
                    pair->names[side], ls_as_string(ls_item(own, i)), pair->names[other]));
    }
    return LS_OK;
}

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
    if (candidate->unused_library)
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_UNUSED_LIBRARY,
                                     "no code of %s ran, as the candidate's file takes nothing "
                                     "from it; see with nm whether it defines what you meant",
                                     candidate->unused_library));
    LS_TRY(warn_of_conversions(result, pair, error));
    /* A backward pass is checked against its own forward one. */
    if (aspects & LS_CHECK_GRADIENTS || !reference->fingerprint || !candidate->fingerprint ||
        strcmp(reference->fingerprint, candidate->fingerprint) != 0)
        return LS_OK;
    return ls_result_add_warning(result, error, LS_WARN_SAME_CODE,
                                 "both sides are the same code; name another function, library or "
                                 "compiler command for one of them");
}
