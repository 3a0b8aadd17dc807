#include "base/error.h"
#include "suite/cpu.h"
#include "suite/emit/emit.h"
#include "suite/pool.h"
#include "suite/side/build.h"
#include <string.h>

struct ls_suite {
    ls_job *command_line;
    ls_cache *cache;
    ls_plan plan; /* This shard's checks. */
    size_t shard, shard_count;
    size_t run_checks; /* In all shards together. */
    char *fingerprint; /* Of the whole run; NULL without --shard. */
};

LS_DEFINE_AUTO(ls_suite, ls_suite_free)

static ls_status take_share(ls_suite *suite, ls_error *error) {
    suite->shard = suite->shard_count = 1;
    suite->run_checks = suite->plan.count;
    const char *share = ls_job_text(suite->command_line, LS_OPT_SHARD);
    if (!share || !ls_parse_shard(&suite->shard, &suite->shard_count, share)) return LS_OK;
    suite->fingerprint = ls_plan_fingerprint(&suite->plan);
    ls_plan_keep_shard(&suite->plan, suite->shard, suite->shard_count);
    return suite->fingerprint ? LS_OK : ls_fail_memory(error);
}

ls_status ls_suite_new(ls_suite **out, const ls_job *job, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !job) return ls_fail(error, LS_E_ARGUMENT, "ls_suite_new: NULL argument");
    LS_AUTO(ls_suite) *suite = calloc(1, sizeof *suite);
    if (!suite) return ls_fail_memory(error);
    LS_TRY(ls_job_copy(&suite->command_line, job, error));
    LS_TRY(ls_job_open_cache(&suite->cache, job, error));
    LS_TRY(ls_plan_collect(&suite->plan, job, suite->cache, error));
    LS_TRY(ls_plan_select(&suite->plan, job, error));
    LS_TRY(take_share(suite, error));
    *out = LS_TAKE(suite);
    return LS_OK;
}

size_t ls_suite_count(const ls_suite *suite) { return suite ? suite->plan.count : 0; }

const char *ls_suite_name(const ls_suite *suite, size_t position) {
    return position < ls_suite_count(suite) ? suite->plan.checks[position].name : NULL;
}

const char *ls_suite_problem(const ls_suite *suite, size_t position) {
    if (position >= ls_suite_count(suite)) return NULL;
    const ls_planned *check = &suite->plan.checks[position];
    LS_AUTO_WORDS missing = {0};
    const bool is_skipped =
        check->problem && check->job &&
        ls_missing_features(&missing, check->job, suite->cache, NULL) == LS_OK && missing.count > 0;
    return is_skipped || check->is_skipped ? NULL : check->problem;
}

static ls_status start_report(ls_report **out, const ls_suite *suite, ls_error *error) {
    LS_TRY(ls_report_new(out, error));
    ls_report *report = *out;
    report->shard = suite->shard;
    report->shard_count = suite->shard_count;
    report->run_checks = suite->run_checks;
    if (suite->shard_count == 1) return LS_OK;
    report->run = strdup(suite->fingerprint);
    return report->run ? LS_OK : ls_fail_memory(error);
}

ls_status ls_suite_run(ls_report **out, const ls_suite *suite, const ls_run_options *options,
                       ls_error *error) {
    if (out) *out = NULL;
    if (!out || !suite) return ls_fail(error, LS_E_ARGUMENT, "ls_suite_run: NULL argument");
    ls_run_options adopted = ls_run_defaults();
    LS_TRY(ls_options_adopt(&adopted, options, error));
    LS_AUTO(char) *test_file = NULL;
    LS_TRY(ls_job_path(&test_file, suite->command_line, LS_OPT_EMIT_TEST, error));
    if (test_file) LS_TRY(ls_tests_check_file(test_file, error));

    LS_AUTO(ls_report) *report = NULL;
    LS_TRY(start_report(&report, suite, error));
    LS_AUTO_TEXT tests = {0};
    const ls_pool_task task = {.plan = &suite->plan,
                               .command_line = suite->command_line,
                               .cache = suite->cache,
                               .options = &adopted,
                               .report = report,
                               .tests = test_file ? &tests : NULL};
    LS_TRY(ls_pool_run(&task, error));
    if (tests.length || tests.failed) LS_TRY(ls_tests_write(test_file, &tests, error));
    *out = LS_TAKE(report);
    return LS_OK;
}

void ls_suite_free(ls_suite *suite) {
    if (!suite) return;
    ls_plan_clear(&suite->plan);
    ls_cache_free(suite->cache);
    ls_job_free(suite->command_line);
    free(suite->fingerprint);
    free(suite);
}
