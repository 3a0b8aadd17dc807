#include "report/json/json.h"
#include "report/samples.h"

#include <string.h>

static ls_result *doubted(ls_verdict verdict) {
    ls_result *result = concluded("f", verdict, "g matches f");
    assert_ok(ls_result_add_warning(result, &error, LS_WARN_SAME_CODE, "both are <%s>", "f"));
    return result;
}

static ls_report *read_back(const char *json) {
    ls_report *report;
    assert_ok(ls_report_from_json(&report, (ls_slice){json, strlen(json)}, &error));
    return report;
}

static void assert_renders(const ls_report *report, ls_report_format format, const char *part) {
    LS_AUTO(char) *text = rendered(report, format);
    cr_assert(contains(text, part), "\"%s\" is not in: %s", part, text);
}

Test(warnings, every_format_shows_them_and_the_totals_count_them) {
    LS_AUTO(ls_report) *report = report_of(doubted(LS_PASS), doubted(LS_PASS));
    assert_renders(report, LS_REPORT_TEXT, "\n  warning    both are <f> [same-code]\n");
    assert_renders(report, LS_REPORT_TEXT, "\n2 checks: 2 passed; 2 warnings (");
    assert_renders(report, LS_REPORT_JUNIT, "<system-err>warning: both are &lt;f&gt;\n");
    assert_renders(report, LS_REPORT_HTML, "<details class=\"pass\" open>");
    assert_renders(report, LS_REPORT_HTML, "both are &lt;f&gt;");
}

Test(warnings, a_repeated_one_counts_once) {
    LS_AUTO(ls_result) *result = doubted(LS_PASS);
    assert_ok(ls_result_add_warning(result, &error, LS_WARN_SAME_CODE, "both are <f>"));
    assert_ok(ls_result_add_warning(result, &error, LS_WARN_NO_DATA, "both are <f>"));
    cr_assert_eq(ls_result_warning_count(result), 2);
    cr_assert_str_eq(ls_result_warning_kind(result, 1), "no-data");
    cr_assert_null(ls_result_warning_message(result, 2));
}

Test(warnings, strictness_spares_a_mismatch_and_a_clean_pass) {
    LS_AUTO(ls_report) *report = report_of(doubted(LS_PASS), doubted(LS_SKIPPED),
                                           doubted(LS_MISMATCH), concluded("h", LS_PASS, ""));
    ls_report_make_strict(report);
    const ls_verdict expected[] = {LS_UNDECIDED, LS_UNDECIDED, LS_MISMATCH, LS_PASS};
    for (size_t i = 0; i < LS_LENGTH_OF(expected); i++)
        cr_assert_eq(ls_result_verdict(ls_report_at(report, i)), expected[i]);
}

Test(warnings, a_kind_from_a_later_release_is_kept) {
    LS_AUTO(ls_report) *report =
        read_back("{\"format\": 1, \"checks\": [{\"name\": \"f\", \"verdict\": \"pass\", "
                  "\"warnings\": [{\"kind\": \"new\", \"message\": \"why\"}]}]}");
    LS_AUTO(char) *json = rendered(report, LS_REPORT_JSON);
    LS_AUTO(ls_report) *again = read_back(json);
    cr_assert_str_eq(ls_result_warning_kind(ls_report_at(again, 0), 0), "new");
    cr_assert_str_eq(ls_result_warning_message(ls_report_at(again, 0), 0), "why");
}

Test(advice, its_words_survive_a_report_and_are_quoted_in_text) {
    ls_result *result = failed_sum();
    cr_assert_null(ls_result_advice(result));
    assert_ok(ls_result_set_advice(result, (const char *[]){"--arg", "x[n]=0..1", NULL}, &error));
    LS_AUTO(ls_report) *report = report_of(result);
    LS_AUTO(char) *json = rendered(report, LS_REPORT_JSON);
    LS_AUTO(ls_report) *again = read_back(json);
    cr_assert_str_eq(ls_result_advice(ls_report_at(again, 0))[1], "x[n]=0..1");
    assert_renders(again, LS_REPORT_TEXT, "passes with --arg 'x[n]=0..1'\n");
}

Test(advice, that_of_a_bisection_stays_a_string) {
    LS_AUTO(ls_report) *report =
        read_back("{\"format\": 1, \"checks\": [{\"name\": \"f\", \"verdict\": \"mismatch\", "
                  "\"advice\": \"add -O1\"}]}");
    assert_renders(report, LS_REPORT_JSON, "\"add -O1\"");
}
