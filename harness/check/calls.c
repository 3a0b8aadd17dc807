/* Checks on calls that the user gives. */
#include "base/error.h"
#include "check/run.h"
#include "check/saved.h"
#include <string.h>

ls_status ls_check_calls(ls_result **out, const ls_path *reference, const ls_path *candidate,
                         const ls_value *calls, const ls_check_options *options, ls_error *error) {
    if (out) *out = NULL;
    const ls_kind kind = ls_value_kind(calls);
    if (!out || (kind != LS_LIST && kind != LS_TUPLE))
        return ls_fail(error, LS_E_ARGUMENT, "a check needs its calls, and a place for its result");
    if (ls_length(calls) == 0) return ls_fail(error, LS_E_EMPTY, "the list of calls is empty");
    LS_AUTO_RUN run = {0};
    LS_TRY(ls_run_start(&run, reference, candidate, options, false, error));
    LS_AUTO(ls_value) *made = NULL;
    LS_TRY(ls_run_calls(&made, NULL, &run, calls, error));
    LS_TRY(ls_run_conclude(&run, made, NULL, error));
    *out = ls_run_take_result(&run);
    return LS_OK;
}

ls_status ls_check_call(ls_result **out, const ls_path *reference, const ls_path *candidate,
                        const ls_value *call, const ls_check_options *options, ls_error *error) {
    LS_AUTO(ls_value) *calls = ls_list(ls_value_ref(call));
    return ls_check_calls(out, reference, candidate, calls, options, error);
}

ls_status ls_check_replay(ls_result **out, const ls_path *reference, const ls_path *candidate,
                          const char *file, const ls_check_options *given, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !file)
        return ls_fail(error, LS_E_ARGUMENT, "a replay needs a file, and a place for its result");
    ls_check_options options = ls_check_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    LS_AUTO_SAVED saved = {0};
    LS_TRY(ls_saved_read(&saved, file, error));
    options.seed = saved.seed;
    LS_AUTO(ls_result) *result = NULL;
    const ls_status status =
        ls_check_calls(&result, reference, candidate, saved.calls, &options, error);
    if (status == LS_E_SIGNATURE)
        ls_error_prefix(error, "cannot replay %s, saved by %s", file, saved.check);
    LS_TRY(status);
    if (result->verdict == LS_MISMATCH && !(result->saved = strdup(file)))
        return ls_fail_memory(error);
    *out = LS_TAKE(result);
    return LS_OK;
}
