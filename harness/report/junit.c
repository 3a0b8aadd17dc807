/* Keeps to junit-10.xsd, the schema of Jenkins's xUnit plugin. Its later revisions allow neither a
 * file on a case nor a count of skips on the root. */
#include <lockstep/report.h>

#include "report/escape.h"
#include "report/formats.h"
#include "report/wording.h"
#include <inttypes.h>
#include <string.h>

static void add_attribute(ls_text *out, const char *name, const char *value) {
    LS_AUTO_TEXT line = {0};
    ls_text_add_visible(&line, value, NULL);
    out->failed |= line.failed;
    ls_text_printf(out, " %s=\"", name);
    ls_text_add_markup(out, ls_text_string(&line));
    ls_text_add(out, "\"");
}

static void add_property(ls_text *out, const char *name, const char *value) {
    ls_text_add(out, "      <property");
    add_attribute(out, "name", name);
    add_attribute(out, "value", value);
    ls_text_add(out, "/>\n");
}

/* The element that tells CI of the verdict, or NULL for a pass. */
static const char *verdict_element(ls_verdict verdict) {
    switch (verdict) {
    case LS_PASS: return NULL;
    case LS_MISMATCH: return "failure";
    case LS_UNDECIDED: return "error";
    default: return "skipped";
    }
}

static void add_verdict(ls_text *out, const ls_result *result, const char *element,
                        const char *report) {
    const ls_mismatch *first = ls_diff_at(result->diff, 0);
    LS_AUTO(char) *message = strndup(result->summary, strcspn(result->summary, "\n"));
    out->failed |= !message;
    ls_text_printf(out, "      <%s", element);
    add_attribute(out, "message", message ? message : "");
    add_attribute(out, "type",
                  first && result->verdict == LS_MISMATCH ? ls_mismatch_kind_name(first->kind)
                                                          : ls_verdict_name(result->verdict));
    ls_text_add(out, ">");
    ls_text_add_markup(out, report);
    ls_text_printf(out, "</%s>\n", element);
}

static void add_labelled(ls_text *out, const char *label, const char *text) {
    if (!text) return;
    ls_text_printf(out, "%s: ", label);
    ls_text_add_markup(out, text);
    ls_text_add(out, "\n");
}

/* CI servers show a test's standard error apart from its other output. */
static void add_warnings(ls_text *out, const ls_result *result) {
    if (!result->warning_count) return;
    ls_text_add(out, "      <system-err>");
    for (size_t i = 0; i < result->warning_count; i++)
        add_labelled(out, "warning", result->warnings[i].message);
    ls_text_add(out, "</system-err>\n");
}

static void add_case(ls_text *out, const ls_result *result) {
    LS_AUTO(char) *report = ls_result_text(result, false);
    if (!report) {
        out->failed = true;
        return;
    }
    const char *element = verdict_element(result->verdict);
    ls_text_add(out, "    <testcase");
    add_attribute(out, "name", result->name);
    add_attribute(out, "classname", result->file ? result->file : "lockstep");
    ls_text_printf(out, " time=\"%.3f\">\n", result->seconds);
    if (element) add_verdict(out, result, element, report);
    ls_text_add(out, "      <system-out>");
    if (!element) ls_text_add_markup(out, report);
    add_labelled(out, "reference", result->reference);
    add_labelled(out, "candidate", result->candidate);
    ls_text_printf(out, "seed: %" PRIu64 "\n</system-out>\n", result->seed);
    add_warnings(out, result);
    ls_text_add(out, "    </testcase>\n");
}

/* A run that compared nothing gets one case in error, so that CI does not show it green. */
static void add_totals(ls_text *out, const ls_report *report) {
    const size_t nothing = ls_report_compared_nothing(report);
    double seconds = 0;
    for (size_t i = 0; i < report->count; i++) seconds += report->results[i]->seconds;
    ls_text_printf(out,
                   " name=\"lockstep\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"",
                   report->count + nothing, ls_report_count_of(report, LS_MISMATCH),
                   ls_report_count_of(report, LS_UNDECIDED) + nothing, seconds);
}

void ls_render_junit(ls_text *out, const ls_report *report) {
    ls_text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    add_totals(out, report);
    ls_text_add(out, ">\n  <testsuite");
    add_totals(out, report);
    ls_text_printf(out, " skipped=\"%zu\">\n    <properties>\n",
                   ls_report_count_of(report, LS_SKIPPED) + ls_report_count_of(report, LS_XFAIL));
    add_property(out, "lockstep", ls_version());
    add_property(out, "cpu", report->cpu);
    ls_text_add(out, "    </properties>\n");
    for (size_t i = 0; i < report->count; i++) add_case(out, report->results[i]);
    if (ls_report_compared_nothing(report))
        ls_text_add(out, "    <testcase name=\"run\" classname=\"lockstep\" time=\"0.000\">\n"
                         "      <error message=\"nothing was compared\" type=\"error\"/>\n"
                         "    </testcase>\n");
    ls_text_add(out, "  </testsuite>\n</testsuites>\n");
}
