#include "failing.h"
#include "support/support.h"
#include <lockstep/lockstep.h>
#include <stdio.h>

TestSuite(documents, .init = enter_scratch, .fini = leave_scratch);

static attempt diff(const void *arguments, ls_error *error) {
    ls_job *command = NULL;
    ls_report *report = NULL;
    attempt outcome = {.status = ls_job_new(&command, error)};
    if (outcome.status == LS_OK)
        outcome.status = ls_job_parse_words(command, "diff", arguments, error);
    if (outcome.status == LS_OK) outcome.status = ls_job_diff(&report, command, NULL, error);
    if (outcome.status == LS_OK) {
        outcome.verdict = ls_report_verdict(report);
        for (size_t i = 0; i < ls_report_count(report); i++)
            outcome.work += ls_diff_distance(ls_result_diff(ls_report_at(report, i)))->compared;
    }
    ls_report_free(report);
    ls_job_free(command);
    return outcome;
}

static void assert_diffs_survive(const char *reference, const char *close, const char *far) {
    const char *const passing[] = {reference, close, "--rtol", "1e-3", NULL};
    const char *const failing[] = {reference, far, "--rtol", "1e-3", NULL};
    assert_survives(diff, passing, LS_PASS);
    assert_survives(diff, failing, LS_MISMATCH);
}

Test(documents, a_diff_of_json) {
    write_text("a.json", "{\"name\": \"x\", \"rows\": [[1, 2], {\"y\": 1.5}]}");
    write_text("b.json", "{\"name\": \"x\", \"rows\": [[1, 2], {\"y\": 1.5001}]}");
    write_text("c.json", "{\"name\": \"x\", \"rows\": [[1, 2], {\"y\": 2.5}]}");
    assert_diffs_survive("a.json", "b.json", "c.json");
}

Test(documents, a_diff_of_tables) {
    write_text("a.csv", "name,loss\nx,1\n\"y, z\",1.5\n");
    write_text("b.csv", "name,loss\nx,1\n\"y, z\",1.5001\n");
    write_text("c.csv", "name,loss\nx,1\n\"y, z\",2.5\n");
    assert_diffs_survive("a.csv", "b.csv", "c.csv");
}

Test(documents, a_diff_of_logs) {
    write_text("a.log", "step 1\nloss = 1.5\n");
    write_text("b.log", "step 1\nloss = 1.5001\n");
    write_text("c.log", "step 1\nloss = 2.5\n");
    assert_diffs_survive("a.log", "b.log", "c.log");
}

static void write_arrays(const char *file, float last) {
    ls_value *arrays =
        ls_dict(ls_string("w"), ls_vector_f32(1, 2), ls_string("b"), ls_vector_f32(3, last));
    assert_ok(ls_write_file(arrays, file, &error));
    ls_value_free(arrays);
}

Test(documents, a_diff_of_folders_of_arrays) {
    const char *const folders[] = {"a", "b", "c"};
    const float last[] = {1.5f, 1.5001f, 2.5f};
    for (size_t i = 0; i < 3; i++) {
        char file[32];
        snprintf(file, sizeof file, "%s/first.log", folders[i]);
        write_text(file, "the same\n");
        snprintf(file, sizeof file, "%s/second.npz", folders[i]);
        write_arrays(file, last[i]);
    }
    assert_diffs_survive("a", "b", "c");
}

static ls_value *scaled(ls_frame *frame, void *factor) {
    return ls_vector_f64(*(const double *)factor * ls_tensor_get(ls_frame_arg(frame, 0), 0));
}

/* A report with a pass, and a mismatch that has an input. */
static ls_report *sample_report(void) {
    static double factors[] = {2, 3};
    ls_path *paths[2];
    ls_value *call = ls_call(ls_vector_f32(1, 2), ls_string("<text>"));
    ls_report *report;
    assert_ok(ls_report_new(&report, &error));
    for (size_t i = 0; i < 2; i++) {
        ls_callback_options options = ls_callback_defaults();
        options.user = &factors[i];
        assert_ok(ls_path_callback(&paths[i], i ? "thrice" : "twice", scaled, &options, &error));
        ls_result *result;
        assert_ok(ls_check_call(&result, paths[0], paths[i], call, NULL, &error));
        assert_ok(ls_report_add(report, result, &error));
    }
    ls_path_free(paths[0]);
    ls_path_free(paths[1]);
    ls_value_free(call);
    return report;
}

typedef struct rendering {
    const ls_report *report;
    ls_report_format format;
} rendering;

/* Counts as a pass, so that a text with a part left out is a wrong outcome. */
static attempt render(const void *input, ls_error *error) {
    const rendering *wanted = input;
    char *text = NULL;
    const ls_status status = ls_report_render(&text, wanted->report, wanted->format, error);
    const attempt outcome = {status, LS_PASS, text ? strlen(text) : 0};
    ls_text_free(text);
    return outcome;
}

Test(documents, a_report_is_whole_or_refused) {
    ls_report *report = sample_report();
    for (ls_report_format format = LS_REPORT_TEXT; format <= LS_REPORT_DOT; format++) {
        const size_t harmful = first_harmful_failure(render, &(rendering){report, format}, LS_PASS);
        cr_expect_eq(harmful, 0, "format %d lost text at allocation %zu", format, harmful);
    }
    ls_report_free(report);
}

static attempt merge(const void *file, ls_error *error) {
    ls_report *report = NULL;
    attempt outcome = {.status = ls_report_merge(&report, (const char *[]){file, NULL}, error)};
    if (outcome.status == LS_OK) outcome.verdict = ls_report_verdict(report);
    ls_report_free(report);
    return outcome;
}

Test(documents, a_merge_keeps_its_mismatch) {
    ls_report *report = sample_report();
    assert_ok(ls_report_write(report, LS_REPORT_JSON, "report.json", &error));
    ls_report_free(report);
    assert_survives(merge, "report.json", LS_MISMATCH);
}
