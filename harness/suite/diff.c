/* A job as the comparison of two files or folders. */
#include "base/error.h"
#include "base/file.h"
#include "suite/execute.h"
#include "suite/judging.h"
#include <lockstep/files.h>

static ls_status compare_files(ls_report *report, const char *reference, const char *candidate,
                               const ls_job *job, const ls_run_options *run, ls_error *error) {
    LS_AUTO_JUDGING judging = {0};
    LS_TRY(ls_judging_read_compare(&judging, job, error));
    ls_files_options options = ls_files_defaults();
    options.compare = &judging.compare;
    options.raw = ls_job_text(job, LS_OPT_RAW);
    options.progress = run->progress;
    options.progress_user = run->user;
    return ls_compare_files(report, reference, candidate, &options, error);
}

ls_status ls_job_diff(ls_report **out, const ls_job *job, const ls_run_options *options,
                      ls_error *error) {
    if (out) *out = NULL;
    if (!out || !job) return ls_fail(error, LS_E_ARGUMENT, "ls_job_diff: NULL argument");
    ls_run_options run = ls_run_defaults();
    LS_TRY(ls_options_adopt(&run, options, error));
    if (ls_job_count(job, LS_OPT_FILE) != 2)
        return ls_fail(error, LS_E_ARGUMENT, "diff takes two files or two folders, but got %zu",
                       ls_job_count(job, LS_OPT_FILE));
    const ls_setting *first = ls_job_next(job, LS_OPT_FILE, NULL);
    const ls_setting *second = ls_job_last(job, LS_OPT_FILE);
    LS_AUTO(char) *reference = ls_file_join(first->folder, first->value);
    LS_AUTO(char) *candidate = ls_file_join(second->folder, second->value);
    if (!reference || !candidate) return ls_fail_memory(error);

    LS_AUTO(ls_report) *report = NULL;
    LS_TRY(ls_report_new(&report, error));
    ls_error problem;
    if (compare_files(report, reference, candidate, job, &run, &problem) != LS_OK) {
        /* A result, so that a script which reads the report learns of it too. */
        ls_result *result;
        LS_TRY(ls_execute_not(&result, &(ls_planned){.name = candidate}, LS_UNDECIDED,
                              problem.message, error));
        LS_TRY(ls_report_add(report, result, error));
    }
    if (ls_job_has(job, LS_OPT_STRICT)) ls_report_make_strict(report);
    for (size_t i = 0; run.finished && i < report->count; i++)
        run.finished(run.user, report->results[i]);
    *out = LS_TAKE(report);
    return LS_OK;
}
