#include "result/result.h"

#include "base/error.h"
#include "compare/diff.h"
#include "value/value.h"
#include <stdio.h>
#include <string.h>

const char *ls_verdict_name(ls_verdict verdict) {
    switch (verdict) {
    case LS_PASS: return "pass";
    case LS_MISMATCH: return "mismatch";
    case LS_SKIPPED: return "skipped";
    case LS_XFAIL: return "xfail";
    default: return "error";
    }
}

bool ls_is_failure(ls_verdict verdict) { return verdict == LS_MISMATCH || verdict == LS_UNDECIDED; }

ls_result *ls_result_new(const char *name, unsigned diff_flags) {
    LS_AUTO(ls_result) *result = calloc(1, sizeof *result);
    if (!result) return NULL;
    result->verdict = LS_UNDECIDED;
    result->name = strdup(name ? name : "");
    result->summary = strdup("");
    result->diff = ls_diff_new(diff_flags);
    result->details = ls_container(LS_DICT, 0, NULL);
    if (!result->name || !result->summary || !result->diff || !result->details) return NULL;
    return LS_TAKE(result);
}

void ls_result_free(ls_result *result) {
    if (!result) return;
    ls_words_clear(&result->notes);
    for (size_t i = 0; i < result->warning_count; i++) {
        free(result->warnings[i].kind);
        free(result->warnings[i].message);
    }
    free(result->warnings);
    ls_words_clear(&result->advice);
    for (size_t i = 0; i < result->graph.node_count; i++) free(result->graph.nodes[i].name);
    free(result->graph.nodes);
    free(result->graph.edges);
    free(result->name);
    free(result->summary);
    free(result->file);
    free(result->reference);
    free(result->candidate);
    free(result->group);
    free(result->saved);
    free(result->input_text);
    ls_diff_free(result->diff);
    ls_value_free(result->input);
    ls_value_free(result->calls);
    ls_value_free(result->details);
    free(result);
}

ls_status ls_result_conclude(ls_result *result, ls_error *error, ls_verdict verdict,
                             const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *summary = ls_vformat(format, arguments);
    va_end(arguments);
    if (!summary) return ls_fail_memory(error);
    free(result->summary);
    result->summary = summary;
    result->verdict = verdict;
    return LS_OK;
}

ls_status ls_notes_add(ls_words *notes, ls_error *error, const char *label, const char *format,
                       ...) {
    va_list arguments;
    va_start(arguments, format);
    LS_AUTO(char) *text = ls_vformat(format, arguments);
    va_end(arguments);
    ls_words_add(notes, label);
    ls_words_add(notes, text);
    return notes->failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_result_take_note(ls_result *result, const char *label, ls_text *text,
                              ls_error *error) {
    LS_AUTO(char) *note = ls_text_take(text);
    if (!note) return ls_fail_memory(error);
    return *note ? ls_result_add_note(result, error, label, "%s", note) : LS_OK;
}

ls_status ls_result_set_advice(ls_result *result, const char *const *words, ls_error *error) {
    ls_words_clear(&result->advice);
    ls_words_add_all(&result->advice, words);
    return result->advice.failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_result_add_detail(ls_result *result, const char *name, ls_value *value,
                               ls_error *error) {
    return ls_put_field(result->details, name, value) == LS_OK ? LS_OK : ls_fail_memory(error);
}

const char *ls_result_name(const ls_result *result) { return result ? result->name : ""; }

ls_verdict ls_result_verdict(const ls_result *result) {
    return result ? result->verdict : LS_UNDECIDED;
}

const char *ls_result_summary(const ls_result *result) { return result ? result->summary : ""; }

uint64_t ls_result_cases(const ls_result *result) { return result ? result->cases : 0; }

uint64_t ls_result_skipped(const ls_result *result) { return result ? result->skipped : 0; }

const ls_diff *ls_result_diff(const ls_result *result) { return result ? result->diff : NULL; }

const ls_value *ls_result_calls(const ls_result *result) { return result ? result->calls : NULL; }

const char *ls_result_note(const ls_result *result, const char *label) {
    if (!result || !label) return NULL;
    for (size_t i = 0; i + 1 < result->notes.count; i += 2)
        if (strcmp(result->notes.items[i], label) == 0) return result->notes.items[i + 1];
    return NULL;
}

const char *const *ls_result_advice(const ls_result *result) {
    return result && result->advice.count ? ls_words_list(&result->advice) : NULL;
}

const ls_value *ls_result_detail(const ls_result *result, const char *name) {
    return result && name ? ls_field(result->details, name) : NULL;
}

/* Not every architecture's kernel names the model. */
static char *cpu_model(void) {
    FILE *info = fopen("/proc/cpuinfo", "re");
    char line[256], model[sizeof line] = "unknown";
    while (info && fgets(line, sizeof line, info))
        if (sscanf(line, "model name : %255[^\n]", model) == 1) break;
    if (info) fclose(info);
    return strdup(model);
}

ls_status ls_report_new(ls_report **out, ls_error *error) {
    if (!out) return ls_fail(error, LS_E_ARGUMENT, "ls_report_new needs a place for the report");
    *out = NULL;
    LS_AUTO(ls_report) *report = calloc(1, sizeof *report);
    if (!report) return ls_fail_memory(error);
    report->shard = report->shard_count = 1;
    report->cpu = cpu_model();
    if (!report->cpu) return ls_fail_memory(error);
    *out = LS_TAKE(report);
    return LS_OK;
}

ls_status ls_report_add(ls_report *report, ls_result *result, ls_error *error) {
    LS_AUTO(ls_result) *taken = result;
    if (!report || !taken)
        return ls_fail(error, LS_E_ARGUMENT, "ls_report_add needs a report and a result");
    if (!LS_GROW(report->results, report->capacity, report->count + 1))
        return ls_fail_memory(error);
    report->results[report->count++] = LS_TAKE(taken);
    return LS_OK;
}

ls_status ls_report_of_problem(ls_report **out, const char *name, const char *problem,
                               ls_error *error) {
    if (out) *out = NULL;
    if (!out || !name || !problem)
        return ls_fail(error, LS_E_ARGUMENT, "ls_report_of_problem: NULL argument");
    LS_AUTO(ls_result) *result = ls_result_new(name, 0);
    if (!result) return ls_fail_memory(error);
    LS_TRY(ls_result_conclude(result, error, LS_UNDECIDED, "%s", problem));
    LS_AUTO(ls_report) *report = NULL;
    LS_TRY(ls_report_new(&report, error));
    LS_TRY(ls_report_add(report, LS_TAKE(result), error));
    report->run_checks = report->count;
    *out = LS_TAKE(report);
    return LS_OK;
}

size_t ls_report_count(const ls_report *report) { return report ? report->count : 0; }

const ls_result *ls_report_at(const ls_report *report, size_t position) {
    return position < ls_report_count(report) ? report->results[position] : NULL;
}

size_t ls_report_count_of(const ls_report *report, ls_verdict verdict) {
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) count += report->results[i]->verdict == verdict;
    return count;
}

bool ls_report_compared_nothing(const ls_report *report) {
    return report->shard_count <= 1 && ls_report_count_of(report, LS_SKIPPED) == report->count;
}

ls_verdict ls_report_verdict(const ls_report *report) {
    if (!report || ls_report_count_of(report, LS_UNDECIDED) || ls_report_compared_nothing(report))
        return LS_UNDECIDED;
    return ls_report_count_of(report, LS_MISMATCH) ? LS_MISMATCH : LS_PASS;
}

void ls_report_free(ls_report *report) {
    if (!report) return;
    for (size_t i = 0; i < report->count; i++) ls_result_free(report->results[i]);
    free(report->results);
    free(report->cpu);
    free(report->run);
    free(report);
}
