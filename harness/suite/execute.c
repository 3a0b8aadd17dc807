#include "suite/execute.h"

#include "base/error.h"
#include "base/file.h"
#include "path/session.h"
#include "report/escape.h"
#include "suite/cpu.h"
#include "suite/emit/emit.h"
#include "suite/judging.h"
#include "suite/side/program.h"
#include <lockstep/bench.h>
#include <lockstep/golden.h>
#include <string.h>

static ls_status place_result(ls_result *result, const ls_planned *check, ls_error *error) {
    result->line = check->line;
    result->position = check->position;
    if (check->file && !result->file && !(result->file = strdup(check->file)))
        return ls_fail_memory(error);
    if (check->group && !(result->group = strdup(check->group))) return ls_fail_memory(error);
    return LS_OK;
}

ls_status ls_execute_not(ls_result **out, const ls_planned *check, ls_verdict verdict,
                         const char *reason, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_result) *result = ls_result_new(check->name, 0);
    if (!result) return ls_fail_memory(error);
    if (check->job) result->seed = ls_job_whole(check->job, LS_OPT_SEED, 0);
    LS_TRY(ls_result_conclude(result, error, verdict, "%s", reason));
    LS_TRY(place_result(result, check, error));
    *out = LS_TAKE(result);
    return LS_OK;
}

static ls_status judge(ls_result **out, const ls_execution *execution, const ls_paths *paths,
                       const ls_check_options *options, ls_error *error) {
    const ls_path *reference = paths->reference, *candidate = paths->candidate;
    if (execution->calls)
        return ls_check_calls(out, reference, candidate, execution->calls, options, error);
    LS_AUTO(char) *saved = NULL;
    LS_TRY(ls_job_path(&saved, execution->check->job, LS_OPT_REPLAY, error));
    if (saved) return ls_check_replay(out, reference, candidate, saved, options, error);
    return ls_check_search(out, reference, candidate, options, error);
}

/* Builds that are judged against one reference share its recording. */
static const char *recording_name(const ls_planned *check) {
    return check->group ? check->group : check->name;
}

static ls_status record_and_judge(ls_result **out, const ls_execution *execution,
                                  const ls_paths *paths, const ls_check_options *options,
                                  ls_error *error) {
    LS_AUTO(char) *folder = NULL;
    LS_TRY(ls_job_path(&folder, execution->check->job, LS_OPT_RECORD, error));
    ls_check_options recording = *options;
    recording.name = recording_name(execution->check);
    LS_AUTO(ls_result) *recorded = NULL;
    LS_TRY(ls_record(&recorded, paths->reference, folder, &recording, error));
    if (!paths->candidate) {
        *out = LS_TAKE(recorded);
        return LS_OK;
    }
    if (recorded->verdict != LS_PASS)
        return ls_fail(error, LS_E_EMPTY, "nothing was recorded: %s", recorded->summary);
    LS_TRY(judge(out, execution, paths, options, error));
    return ls_result_add_note(*out, error, "recorded", "%s", ls_result_note(recorded, "recorded"));
}

static void add_word(ls_text *command, const char *word) {
    ls_text_add(command, " ");
    ls_text_add_pasteable_word(command, word);
}

static void add_file(ls_text *command, const char *file) {
    ls_text_add(command, file[0] == '-' ? " ./" : " ");
    ls_text_add_pasteable_word(command, file);
}

/* The directive is read again and the saved case names its check, so the command needs only the
 * file, and those options of the command line that shaped the check. */
static ls_status add_replay_note(ls_result *result, const ls_execution *execution,
                                 ls_error *error) {
    const ls_job *given = execution->command_line;
    LS_AUTO_TEXT command = {0};
    ls_text_add(&command, "lockstep check");
    if (execution->check->file) add_file(&command, execution->check->file);
    for (size_t i = 0; i < given->count; i++) {
        const ls_setting *setting = &given->settings[i];
        const ls_option *option = ls_option_at(setting->id);
        const bool shapes_check = !(option->traits & (LS_OF_RUN | LS_OF_SEARCH));
        if (setting->id >= LS_OPT_FILE || !(shapes_check || setting->id == LS_OPT_OUT)) continue;
        add_word(&command, option->name);
        if (option->argument) add_word(&command, setting->value);
    }
    if (result->saved) {
        add_word(&command, "--replay");
        add_file(&command, result->saved);
    }
    if (ls_job_has(given, LS_OPT_PROGRAM_ARG)) add_word(&command, "--");
    LS_EACH_SETTING(word, given, LS_OPT_PROGRAM_ARG) add_word(&command, word->value);
    if (command.failed) return ls_fail_memory(error);
    return ls_result_add_note(result, error, "replay", "%s", command.data);
}

static ls_status expect_failure(ls_result *result, const char *reason, ls_error *error) {
    if (result->verdict == LS_PASS)
        return ls_result_conclude(result, error, LS_MISMATCH,
                                  "passes, but is marked as a known mismatch (%s): remove --xfail",
                                  reason);
    if (result->verdict != LS_MISMATCH) return LS_OK;
    result->verdict = LS_XFAIL;
    return ls_result_add_note(result, error, "xfail", "%s", reason);
}

/* The steps that follow a verdict, while the paths are still open. */
static ls_status follow_up(ls_result *result, const ls_execution *execution, const ls_paths *paths,
                           ls_error *error) {
    const ls_planned *check = execution->check;
    if (paths->unused_fix)
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_LEFT_OUT, "%s", paths->unused_fix));
    if (execution->test && result->verdict == LS_MISMATCH)
        ls_text_add_test(execution->test, check, result, ls_paths_signature(paths));
    /* A program has one case, so the command alone replays it. */
    const bool replays = result->saved || (paths->reference->abilities & LS_IS_PROGRAM &&
                                           result->verdict == LS_MISMATCH);
    if (execution->command_line && replays) LS_TRY(add_replay_note(result, execution, error));
    /* A replay asks whether this one case fails. */
    if (ls_job_has(check->job, LS_OPT_XFAIL) && !ls_job_has(check->job, LS_OPT_REPLAY))
        LS_TRY(expect_failure(result, ls_job_text(check->job, LS_OPT_XFAIL), error));
    return place_result(result, check, error);
}

static ls_status run_check(ls_result **out, const ls_execution *execution, ls_error *error) {
    const ls_job *job = execution->check->job;
    LS_AUTO_JUDGING judging = {0};
    LS_TRY(ls_judging_read(&judging, job, error));
    judging.check.name = execution->check->name;
    judging.check.progress = execution->progress;
    judging.check.progress_user = execution->progress_user;
    if (execution->calls) judging.check.failures = NULL;
    LS_AUTO_PATHS paths = {0};
    LS_TRY(ls_paths_open(&paths, job, recording_name(execution->check), execution->cache, error));
    judging.check.prepare = paths.prepare;
    LS_AUTO(ls_result) *result = NULL;
    if (ls_job_has(job, LS_OPT_RECORD))
        LS_TRY(record_and_judge(&result, execution, &paths, &judging.check, error));
    else
        LS_TRY(judge(&result, execution, &paths, &judging.check, error));
    LS_TRY(ls_paths_blame_source(result, &paths, job, &judging.check, error));
    if (ls_job_has(job, LS_OPT_BENCH) && paths.candidate && result->verdict == LS_PASS)
        LS_TRY(ls_bench(result, paths.reference, paths.candidate, &judging.check, error));
    LS_TRY(follow_up(result, execution, &paths, error));
    *out = LS_TAKE(result);
    return LS_OK;
}

static ls_status run_or_skip(ls_result **out, const ls_execution *execution, ls_error *error) {
    const ls_planned *check = execution->check;
    /* This comes before any problem: code for another CPU need not even compile here. */
    LS_AUTO_WORDS missing = {0};
    if (check->job) LS_TRY(ls_missing_features(&missing, check->job, execution->cache, error));
    if (missing.count) {
        const bool has_runner =
            ls_job_has(check->job, LS_OPT_CAND_RUN) || ls_job_has(check->job, LS_OPT_REF_RUN);
        LS_AUTO(char) *reason = ls_format("requires %s, which %s CPU lacks", missing.items[0],
                                          has_runner ? "the runner's" : "this");
        return reason ? ls_execute_not(out, check, LS_SKIPPED, reason, error)
                      : ls_fail_memory(error);
    }
    if (check->problem)
        return ls_execute_not(out, check, check->is_skipped ? LS_SKIPPED : LS_UNDECIDED,
                              check->problem, error);
    return run_check(out, execution, error);
}

static ls_status warn_of_omissions(ls_result *result, const ls_planned *check, ls_error *error) {
    if (check->is_left_out)
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_LEFT_OUT,
                                     "any checks in %s were left out", check->file));
    for (size_t i = 0; i < check->unused_filters.count; i++)
        LS_TRY(ls_result_add_warning(result, error, LS_WARN_UNUSED_PATTERN,
                                     "--filter %s matches no check; --list names them",
                                     check->unused_filters.items[i]));
    return LS_OK;
}

static bool is_strict(const ls_execution *execution) {
    const ls_job *job = execution->check->job ? execution->check->job : execution->command_line;
    return job && ls_job_has(job, LS_OPT_STRICT);
}

ls_status ls_execute(ls_result **out, const ls_execution *execution, ls_error *error) {
    *out = NULL;
    ls_error problem;
    LS_AUTO(ls_result) *result = NULL;
    if (run_or_skip(&result, execution, &problem) != LS_OK)
        LS_TRY(ls_execute_not(&result, execution->check, LS_UNDECIDED, problem.message, error));
    LS_TRY(warn_of_omissions(result, execution->check, error));
    if (is_strict(execution)) ls_result_make_strict(result);
    *out = LS_TAKE(result);
    return LS_OK;
}

ls_status ls_job_run(ls_result **out, const ls_job *job, const ls_value *calls, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !job) return ls_fail(error, LS_E_ARGUMENT, "ls_job_run: NULL argument");
    LS_AUTO(ls_cache) *cache = NULL;
    LS_TRY(ls_job_open_cache(&cache, job, error));
    LS_AUTO(char) *file = NULL;
    LS_TRY(ls_job_path(&file, job, LS_OPT_FILE, error));
    const ls_origin origin = {.file = file, .label = file ? ls_file_basename(file) : NULL};
    LS_AUTO_PLAN plan = {0};
    LS_TRY(ls_plan_add(&plan, &origin, job, cache, error));
    if (plan.count != 1 || ls_job_count(job, LS_OPT_FILE) > 1)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the job describes several checks: give one file, function, candidate and "
                       "compiler, or run it as a suite");
    return ls_execute(out, &(ls_execution){.check = plan.checks, .cache = cache, .calls = calls},
                      error);
}
