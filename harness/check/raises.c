/* Expecting an error of one path. */
#include "base/error.h"
#include "path/session.h"
#include "result/result.h"
#include "value/value.h"
#include <regex.h>
#include <string.h>

static ls_status match(bool *out, const char *pattern, const char *message, ls_error *error) {
    regex_t expression;
    const int problem = regcomp(&expression, pattern ? pattern : "", REG_EXTENDED | REG_NOSUB);
    if (problem) {
        char cause[128];
        regerror(problem, &expression, cause, sizeof cause);
        return ls_fail(error, LS_E_ARGUMENT, "\"%s\" is not a regular expression: %s", pattern,
                       cause);
    }
    *out = message && regexec(&expression, message, 0, NULL, 0) == 0;
    regfree(&expression);
    return LS_OK;
}

static ls_status conclude(ls_result *result, const ls_outcome *outcome, const char *kind,
                          const char *pattern, ls_error *error) {
    bool matches;
    LS_TRY(match(&matches, pattern, outcome->message, error));
    LS_AUTO_TEXT text = {0};
    if (outcome->ending == LS_RAISED && matches && (!kind || !strcmp(kind, outcome->error_kind))) {
        ls_text_add_ending(&text, outcome);
        if (text.failed) return ls_fail_memory(error);
        return ls_result_conclude(result, error, LS_PASS, "%s %s", result->name, text.data);
    }
    ls_text_printf(&text, "expected %s", kind ? kind : "an error");
    if (pattern) ls_text_printf(&text, " matching /%s/", pattern);
    ls_text_add(&text, ", but it ");
    ls_text_add_ending(&text, outcome);
    if (text.failed) return ls_fail_memory(error);
    LS_TRY(ls_diff_add(result->diff, error, LS_MISMATCH_ERROR, "error", "%s", text.data));
    return ls_result_conclude(result, error, LS_MISMATCH, "%s does not raise the expected error",
                              result->name);
}

ls_status ls_check_raises(ls_result **out, const ls_path *path, const ls_value *call,
                          const char *kind, const char *pattern, ls_error *error) {
    if (!out) return ls_fail(error, LS_E_ARGUMENT, "a check needs a place for its result");
    *out = NULL;
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_path_run(&outcome, path, call, ls_check_defaults().timeout, error));
    LS_AUTO(ls_result) *result = ls_result_new(path->name, 0);
    if (!result) return ls_fail_memory(error);
    result->cases = 1;
    LS_TRY(conclude(result, outcome, kind, pattern, error));
    *out = LS_TAKE(result);
    return LS_OK;
}
