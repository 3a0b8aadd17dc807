#include "report/samples.h"

static ls_verdict verdict_of(ls_verdict first, ls_verdict second) {
    LS_AUTO(ls_report) *report = report_of(concluded("a", first, ""), concluded("b", second, ""));
    return ls_report_verdict(report);
}

Test(verdict, could_not_tell_wins_over_a_mismatch_which_wins_over_a_pass) {
    cr_assert_eq(verdict_of(LS_MISMATCH, LS_UNDECIDED), LS_UNDECIDED);
    cr_assert_eq(verdict_of(LS_PASS, LS_MISMATCH), LS_MISMATCH);
    cr_assert_eq(verdict_of(LS_PASS, LS_SKIPPED), LS_PASS);
    cr_assert_eq(verdict_of(LS_XFAIL, LS_SKIPPED), LS_PASS);
}

Test(verdict, a_run_that_compared_nothing_is_no_pass_but_an_empty_shard_is) {
    cr_assert_eq(verdict_of(LS_SKIPPED, LS_SKIPPED), LS_UNDECIDED);
    LS_AUTO(ls_report) *empty = collect(0, NULL);
    cr_assert_eq(ls_report_verdict(empty), LS_UNDECIDED);
    empty->shard_count = 2;
    cr_assert_eq(ls_report_verdict(empty), LS_PASS);
}

Test(verdict, null_and_bad_arguments_are_refused) {
    LS_AUTO(ls_report) *report = report_of(failed_sum());
    char *text;
    cr_assert_eq(ls_result_verdict(NULL), LS_UNDECIDED);
    cr_assert_eq(ls_report_verdict(NULL), LS_UNDECIDED);
    cr_assert_null(ls_report_at(report, 1));
    cr_assert_null(ls_result_text(NULL, false));
    assert_fails(ls_report_add(NULL, failed_sum(), &error), LS_E_ARGUMENT, "needs a report");
    assert_fails(ls_report_render(&text, NULL, LS_REPORT_JSON, &error), LS_E_ARGUMENT, "a report");
    assert_fails(ls_report_render(&text, report, (ls_report_format)(LS_REPORT_DOT + 1), &error),
                 LS_E_ARGUMENT, "not a report format");
    assert_fails(ls_report_write(report, LS_REPORT_JSON, NULL, &error), LS_E_ARGUMENT, "file name");
}
