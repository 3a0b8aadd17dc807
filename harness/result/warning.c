#include "result/warning.h"

#include "base/error.h"
#include "result/result.h"
#include <string.h>

const char *ls_warning_kind_name(ls_warning_kind kind) {
    static const char *const names[] = {
        [LS_WARN_CONSTANT_OUTPUT] = "constant-output",
        [LS_WARN_SAME_CODE] = "same-code",
        [LS_WARN_SAME_FILE] = "same-file",
        [LS_WARN_MOSTLY_SKIPPED] = "mostly-skipped",
        [LS_WARN_MOSTLY_RAISED] = "mostly-raised",
        [LS_WARN_BOTH_FAILED] = "both-failed",
        [LS_WARN_NO_DATA] = "no-data",
        [LS_WARN_DEFAULT_TOLERANCE] = "default-tolerance",
        [LS_WARN_DEFAULT_ATOL] = "default-atol",
        [LS_WARN_LEFT_OUT] = "left-out",
        [LS_WARN_NOT_COMPARED] = "not-compared",
        [LS_WARN_UNUSED_PATTERN] = "unused-pattern",
        [LS_WARN_UNUSED_LIBRARY] = "unused-library",
        [LS_WARN_BEYOND_NOISE] = "beyond-noise",
        [LS_WARN_SIDE_WARNED] = "side-warned",
        [LS_WARN_CONVERTED] = "converted",
    };
    return names[kind];
}

ls_status ls_result_restore_warning(ls_result *result, const char *kind, const char *message,
                                    ls_error *error) {
    LS_AUTO(char) *kind_copy = strdup(kind), *message_copy = strdup(message);
    if (!kind_copy || !message_copy ||
        !LS_GROW(result->warnings, result->warning_capacity, result->warning_count + 1))
        return ls_fail_memory(error);
    result->warnings[result->warning_count++] =
        (ls_warning){LS_TAKE(kind_copy), LS_TAKE(message_copy)};
    return LS_OK;
}

/* A NULL message stands for any. */
static bool has_warning(const ls_result *result, ls_warning_kind kind, const char *message) {
    for (size_t i = 0; i < result->warning_count; i++)
        if (strcmp(result->warnings[i].kind, ls_warning_kind_name(kind)) == 0 &&
            (!message || strcmp(result->warnings[i].message, message) == 0))
            return true;
    return false;
}

bool ls_result_has_warning(const ls_result *result, ls_warning_kind kind) {
    return has_warning(result, kind, NULL);
}

ls_status ls_result_add_warning(ls_result *result, ls_error *error, ls_warning_kind kind,
                                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LS_AUTO(char) *message = ls_vformat(format, arguments);
    va_end(arguments);
    if (!message) return ls_fail_memory(error);
    if (has_warning(result, kind, message)) return LS_OK;
    return ls_result_restore_warning(result, ls_warning_kind_name(kind), message, error);
}

size_t ls_result_warning_count(const ls_result *result) {
    return result ? result->warning_count : 0;
}

const char *ls_result_warning_kind(const ls_result *result, size_t position) {
    return position < ls_result_warning_count(result) ? result->warnings[position].kind : NULL;
}

const char *ls_result_warning_message(const ls_result *result, size_t position) {
    return position < ls_result_warning_count(result) ? result->warnings[position].message : NULL;
}

void ls_result_make_strict(ls_result *result) {
    if (!ls_result_warning_count(result) || ls_is_failure(result->verdict)) return;
    result->verdict = LS_UNDECIDED;
    /* Without memory the summary stays as it is, and the warnings still explain the verdict. */
    (void)ls_result_conclude(result, NULL, LS_UNDECIDED, "%s, but --strict allows no warning",
                             result->summary);
}

void ls_report_make_strict(ls_report *report) {
    for (size_t i = 0; i < ls_report_count(report); i++) ls_result_make_strict(report->results[i]);
}
