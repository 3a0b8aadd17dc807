/* The jobs of the Python package. */
#include "base/error.h"
#include "format/wire/wire.h"
#include "result/result.h"
#include "suite/judging.h"
#include "value/value.h"
#include <lockstep/report.h>

static const struct {
    ls_option_id option;
    ls_report_format format;
} REPORTS[] = {{LS_OPT_JSON, LS_REPORT_JSON},
               {LS_OPT_JUNIT, LS_REPORT_JUNIT},
               {LS_OPT_HTML, LS_REPORT_HTML},
               {LS_OPT_DOT, LS_REPORT_DOT}};

typedef enum task { COMPARES, CALLS, SEARCHES } task;

static bool has_effect(ls_option_id id, task what) {
    const unsigned traits = ls_option_at(id)->traits;
    for (size_t i = 0; i < LS_LENGTH_OF(REPORTS); i++)
        if (id == REPORTS[i].option) return true;
    switch (id) {
    case LS_OPT_JOBS:
    case LS_OPT_STRICT:
    case LS_OPT_ANY_KEY_ORDER: return true;
    case LS_OPT_OUT:
    case LS_OPT_NO_CACHE:
    case LS_OPT_XFAIL: return what != COMPARES;
    case LS_OPT_REPLAY: return what == SEARCHES;
    default:
        if (traits & LS_OF_RUN) return false;
        if (what == COMPARES) return traits & LS_FOR_DIFF;
        return what == SEARCHES || !(traits & LS_OF_SEARCH);
    }
}

static ls_status refuse_idle_options(const ls_job *job, task what, ls_error *error) {
    static const char *const names[] = {[COMPARES] = "a comparison of two values",
                                        [CALLS] = "a check of a given call",
                                        [SEARCHES] = "a single check"};
    for (size_t i = 0; i < job->count; i++)
        if (!has_effect(job->settings[i].id, what))
            return ls_fail(error, LS_E_ARGUMENT, "%s has no effect on %s: leave it out",
                           ls_option_at(job->settings[i].id)->name, names[what]);
    return LS_OK;
}

/* Takes the result. */
static ls_status report_on(ls_report **out, ls_result *given, const ls_job *job, ls_error *error) {
    LS_AUTO(ls_result) *result = given;
    if (ls_job_has(job, LS_OPT_STRICT)) ls_result_make_strict(result);
    LS_AUTO(ls_report) *report = NULL;
    LS_TRY(ls_report_new(&report, error));
    LS_TRY(ls_report_add(report, LS_TAKE(result), error));
    for (size_t i = 0; i < LS_LENGTH_OF(REPORTS); i++) {
        LS_AUTO(char) *file = NULL;
        LS_TRY(ls_job_path(&file, job, REPORTS[i].option, error));
        if (file) LS_TRY(ls_report_write(report, REPORTS[i].format, file, error));
    }
    *out = LS_TAKE(report);
    return LS_OK;
}

static bool can_serve(const ls_python_server *server) {
    return !server ||
           (server->size >= sizeof *server && server->name && (server->answer || server->fork));
}

ls_status ls_python_check(ls_report **out, const ls_job *job, const ls_python_server *reference,
                          const ls_python_server *candidate, const void *calls, size_t length,
                          ls_error *error) {
    if (out) *out = NULL;
    if (!out || !job || !can_serve(reference) || !can_serve(candidate))
        return ls_fail(error, LS_E_ARGUMENT, "ls_python_check needs a job, and whole servers");
    LS_TRY(refuse_idle_options(job, calls ? CALLS : SEARCHES, error));
    LS_AUTO(ls_value) *given = NULL;
    if (calls) LS_TRY(ls_wire_borrow(&given, calls, length, error));
    ls_job served = *job;
    served.servers[0] = reference;
    served.servers[1] = candidate;
    served.has_calls = calls != NULL;
    LS_AUTO(ls_result) *result = NULL;
    LS_TRY(ls_job_run(&result, &served, given, error));
    /* In Python, arguments that are wrong by mistake make both sides raise alike. */
    const char *raised = calls ? ls_result_note(result, "errors") : NULL;
    if (raised) LS_TRY(ls_result_add_warning(result, error, LS_WARN_MOSTLY_RAISED, "%s", raised));
    return report_on(out, LS_TAKE(result), job, error);
}

ls_status ls_python_compare(ls_report **out, const ls_job *job, const void *values, size_t length,
                            ls_error *error) {
    if (out) *out = NULL;
    if (!out || !job || !values)
        return ls_fail(error, LS_E_ARGUMENT, "ls_python_compare needs a job and two values");
    LS_TRY(refuse_idle_options(job, COMPARES, error));
    LS_AUTO_JUDGING judging = {0};
    LS_TRY(ls_judging_read_compare(&judging, job, error));
    LS_AUTO(ls_value) *pair = NULL;
    LS_TRY(ls_wire_borrow(&pair, values, length, error));
    ls_result *result;
    LS_TRY(ls_check_values(&result, ls_item(pair, 0), ls_item(pair, 1), &judging.compare, error));
    return report_on(out, result, job, error);
}
