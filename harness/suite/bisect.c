/* `lockstep bisect`: the checks of a command line, each bisected if it fails. */
#include <lockstep/bisect.h>

#include "base/error.h"
#include "base/system.h"
#include "explain/bisect/mixer.h"
#include "suite/bisect_plan.h"
#include "suite/execute.h"
#include "suite/judging.h"
#include "suite/side/build.h"

static ls_status refuse_other_pairs(const ls_paths *paths, ls_error *error) {
    LS_AUTO_MIXER mixer = {0};
    return ls_mixer_open(&mixer, paths->reference, paths->candidate, NULL, error);
}

static ls_status check_and_bisect(ls_result **out, const ls_execution *execution, ls_error *error) {
    const ls_planned *check = execution->check;
    LS_AUTO(ls_result) *result = NULL;
    LS_TRY(ls_execute(&result, execution, error));
    if (result->verdict == LS_PASS || result->verdict == LS_MISMATCH) {
        LS_AUTO_PATHS paths = {0};
        LS_AUTO_JUDGING judging = {0};
        LS_TRY(ls_paths_open(&paths, check->job, check->group ? check->group : check->name,
                             execution->cache, error));
        LS_TRY(refuse_other_pairs(&paths, error));
        LS_TRY(ls_judging_read(&judging, check->job, error));
        judging.check.prepare = paths.prepare;
        judging.check.progress = execution->progress;
        judging.check.progress_user = execution->progress_user;
        const double start = ls_now();
        if (result->verdict == LS_MISMATCH)
            LS_TRY(ls_bisect(result, paths.reference, paths.candidate, &judging.check, error));
        result->seconds += ls_now() - start;
    }
    *out = LS_TAKE(result);
    return LS_OK;
}

ls_status ls_job_bisect(ls_report **out, const ls_job *job, const ls_run_options *given,
                        ls_error *error) {
    if (out) *out = NULL;
    if (!out || !job) return ls_fail(error, LS_E_ARGUMENT, "ls_job_bisect: NULL argument");
    ls_run_options options = ls_run_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    LS_AUTO(ls_cache) *cache = NULL;
    LS_TRY(ls_job_open_cache(&cache, job, error));
    LS_AUTO_PLAN plan = {0};
    LS_AUTO(ls_job) *command_line = NULL;
    LS_TRY(ls_plan_bisection(&plan, &command_line, job, cache, error));
    LS_AUTO(ls_report) *report = NULL;
    LS_TRY(ls_report_new(&report, error));
    report->run_checks = plan.count;
    for (size_t i = 0; i < plan.count; i++) {
        const ls_execution execution = {.check = &plan.checks[i],
                                        .cache = cache,
                                        .command_line = command_line,
                                        .progress = options.progress,
                                        .progress_user = options.user};
        ls_result *result = NULL;
        ls_error problem;
        if (check_and_bisect(&result, &execution, &problem) != LS_OK)
            LS_TRY(ls_execute_not(&result, execution.check, LS_UNDECIDED, problem.message, error));
        LS_TRY(ls_report_add(report, result, error));
        if (options.finished) options.finished(options.user, result);
    }
    *out = LS_TAKE(report);
    return LS_OK;
}
