/* Making the calls of a failure again, on a build with sanitizers. */
#include <lockstep/undefined.h>

#include "base/error.h"
#include "base/file.h"
#include "path/sanitized/sanitized.h"
#include "result/result.h"
#include "toolchain/cache.h"
#include "value/value.h"
#include <inttypes.h>
#include <string.h>

static const char *const FINDING_NOTHING[LS_SANITIZER_CHOICES] = {
    "UBSan and ASan find no undefined behaviour on this input (they do not see uninitialised "
    "reads, aliasing or data races)",
    "UBSan finds no undefined behaviour on this input; ASan could not run, so memory errors go "
    "unseen",
};

static ls_status run_sanitized(ls_undefined *found, const ls_path *path, const ls_value *calls,
                               double timeout, ls_error *error) {
    LS_AUTO(ls_session) *session = NULL;
    LS_TRY(ls_session_open(&session, path, NULL, error));
    for (size_t i = 0; i < ls_length(calls); i++) {
        const ls_request request = {.call = ls_item(calls, i),
                                    .timeout = LS_SANITIZED_SLOWDOWN * timeout};
        LS_AUTO(ls_outcome) *outcome = NULL;
        LS_TRY(ls_session_run(session, &request, 1, &outcome, error));
        LS_TRY(ls_sanitized_read(found, outcome, error));
        if (found->message) break;
        /* Only a run that reached its end shows that there is nothing to find. */
        if (!ls_outcome_finished(outcome))
            return ls_fail(error, LS_E_IO, "the sanitized build %s", outcome->message);
        LS_TRY(ls_session_commit(session, &request, outcome, error));
    }
    return LS_OK;
}

static ls_value *new_detail(const char *finding, const char *message) {
    return ls_dict(ls_string("finding"), ls_string(finding), ls_string("message"),
                   ls_string(message));
}

static ls_status report_found(ls_result *result, const ls_undefined *found, ls_error *error) {
    LS_AUTO(ls_value) *detail = new_detail("found", found->message);
    LS_AUTO_TEXT place = {0};
    if (found->file) {
        const char *file = ls_file_from_here(found->file);
        ls_text_printf(&place, " at %s:%" PRIu64, file, found->line);
        if (place.failed || ls_put_field(detail, "file", ls_string(file)) != LS_OK ||
            ls_put_field(detail, "line", ls_uint(found->line)) != LS_OK)
            return ls_fail_memory(error);
    }
    LS_TRY(ls_result_add_note(result, error, "undefined",
                              "the source is at fault: undefined behaviour%s\n%s",
                              ls_text_string(&place), found->message));
    return ls_result_add_detail(result, "undefined_behaviour", LS_TAKE(detail), error);
}

static ls_status report_other(ls_result *result, const char *finding, const char *lead,
                              const char *message, ls_error *error) {
    LS_TRY(ls_result_add_note(result, error, "undefined", "%s%s", lead, message));
    return ls_result_add_detail(result, "undefined_behaviour", new_detail(finding, message), error);
}

ls_status ls_find_undefined(ls_result *result, const ls_path *path, const ls_check_options *given,
                            ls_error *error) {
    if (!result || !path || !ls_length(result->calls))
        return ls_fail(error, LS_E_ARGUMENT,
                       "ls_find_undefined needs a path, and the result of a check that failed");
    ls_check_options options = ls_check_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    ls_error problem;
    for (ls_sanitizers choice = 0; choice < LS_SANITIZER_CHOICES; choice++) {
        LS_AUTO(ls_path) *sanitized = NULL;
        LS_AUTO_UNDEFINED found = {0};
        ls_status status = ls_path_sanitized(&sanitized, path, choice, &problem);
        if (status == LS_E_ARGUMENT) return ls_fail(error, status, "%s", problem.message);
        if (status == LS_OK)
            status = run_sanitized(&found, sanitized, result->calls, options.timeout, &problem);
        if (status == LS_E_MEMORY) return ls_fail_memory(error);
        if (status != LS_OK) continue;
        if (found.message) return report_found(result, &found, error);
        return report_other(result, "none", "", FINDING_NOTHING[choice], error);
    }
    return report_other(result, "unknown", "the sanitizers could not tell: ", problem.message,
                        error);
}
