#include "report/samples.h"

static char *text_of(ls_result *taken) {
    LS_AUTO(ls_result) *result = taken;
    return ls_result_text(result, false);
}

Test(text, a_failure_has_its_location_and_aligned_lines_with_replay_last) {
    LS_AUTO(char) *text = text_of(failed_sum());
    cr_assert_str_eq(text,
                     "FAIL  sum.c:4: sum_avx2 differs from sum_ref (case 3)\n"
                     "  input      n = 1, x = [1]\n"
                     "  result     1 against 0\n"
                     "  sizes      fails for n = 1..7\n"
                     "             passes for n = 8\n"
                     "  replay     lockstep check sum.c --replay a.case\n",
                     "%s", text);
}

Test(text, a_check_is_named_where_its_summary_does_not_name_it) {
    ls_result *result = concluded("a.c:wide", LS_SKIPPED, "needs avx512f");
    result->file = strdup("src/a.c");
    LS_AUTO(char) *text = text_of(result);
    cr_assert_str_eq(text, "SKIP  src/a.c: wide: needs avx512f\n");
}

Test(text, a_location_that_the_summary_gives_is_not_repeated) {
    ls_result *result = concluded("a.c:3", LS_UNDECIDED, "a.c:3: unknown option --rtl");
    result->file = strdup("a.c");
    result->line = 3;
    LS_AUTO(char) *text = text_of(result);
    cr_assert_str_eq(text, "ERROR a.c:3: unknown option --rtl\n");
}

Test(text, a_pass_states_its_cases_skips_and_largest_error) {
    ls_result *result = concluded("f", LS_PASS, "f matches g");
    result->cases = 1000;
    result->skipped = 7;
    compare_into(result, "result", ls_vector_f32(1), ls_vector_f32(1 + 0x1p-23f));
    LS_AUTO(char) *text = text_of(result);
    assert_contains(text, "1000 cases, 7 skipped; largest error 1.19e-07 absolute");
    assert_contains(text, ", 1 ULP\n");
}

Test(text, a_mismatch_states_its_errors_and_tolerances_that_are_rounded_up) {
    ls_result *result = concluded("f", LS_MISMATCH, "f differs from g");
    compare_into(result, "result", ls_vector_f64(1, 10), ls_vector_f64(1, 11.01));
    LS_AUTO(char) *text = text_of(result);
    assert_contains(text, "largest error 1.01 absolute, 0.101 relative");
    assert_contains(text, "; would pass with rtol 0.11 or atol 1.1\n");
}

Test(text, no_tolerance_is_offered_on_the_strength_of_one_input) {
    ls_result *result = concluded("f", LS_MISMATCH, "f differs from g");
    result->input_text = strdup("x = 1");
    compare_into(result, "result", ls_vector_f64(10), ls_vector_f64(11.01));
    LS_AUTO(char) *text = text_of(result);
    assert_contains(text, "largest error 1.01 absolute");
    cr_assert_null(strstr(text, "would pass"));
}

Test(text, integers_have_a_difference_and_no_errors_of_floats) {
    ls_result *result = concluded("f", LS_MISMATCH, "f differs from g");
    compare_into(result, "y", ls_vector(LS_I32, int32_t, 1, 2),
                 ls_vector(LS_I32, int32_t, 1, 9002));
    LS_AUTO(char) *text = text_of(result);
    assert_contains(text, "largest difference 9000\n");
    cr_assert(!strstr(text, "relative") && !strstr(text, "ULP"), "%s", text);
}

Test(text, a_pass_leaves_out_the_relative_error_of_a_reference_at_zero) {
    ls_result *result = concluded("f", LS_PASS, "f matches g");
    compare_into(result, "result", ls_vector_f64(0), ls_vector_f64(1e-17));
    LS_AUTO(char) *text = text_of(result);
    assert_contains(text, "largest error 1e-17 absolute\n");
}

Test(text, a_pass_gives_the_relative_error_away_from_zero_instead) {
    ls_result *result = concluded("f", LS_PASS, "f matches g");
    compare_into(result, "result", ls_vector_f64(0, 1e20), ls_vector_f64(1e-17, 1e20 + 2e13));
    LS_AUTO(char) *text = text_of(result);
    assert_contains(text, "largest error 2e+13 absolute; away from 0, about 2e-07 relative\n");
}

Test(text, many_tensors_make_a_table_with_the_worst_first) {
    ls_result *result = concluded("a.npz", LS_MISMATCH, "differs");
    compare_into(result, "same", ls_vector_f32(1, 2), ls_vector_f32(1, 2));
    compare_into(result, "close", ls_vector_f32(1, 2), ls_vector_f32(1, 2.5f));
    compare_into(result, "far", ls_vector_f32(1, 2), ls_vector_f32(-1, -2));
    LS_AUTO(char) *text = text_of(result);
    assert_contains(text, "  tensor  differing  max abs  max rel     max ULP     cosine\n"
                          "  far        2 of 2        4        2  2147483648  -1.000000\n"
                          "  close      1 of 2      0.5     0.25     2097152   0.996546\n"
                          "  same       0 of 2        0        0           0   1.000000\n");
}

Test(text, no_control_character_of_a_user_reaches_the_terminal) {
    const char *hostile = "\033[2J\r\a\xc2\x9b\xff\xe2\x80\xae\xc3\xa9";
    ls_result *result = concluded("two\nlines", LS_MISMATCH, hostile);
    result->input = ls_dict(ls_string(hostile), ls_string(hostile));
    assert_ok(ls_diff_add(result->diff, &error, LS_MISMATCH_CRASH, hostile, "%s", hostile));
    assert_ok(ls_result_add_note(result, &error, hostile, "%s", hostile));
    LS_AUTO(char) *text = text_of(result);
    assert_contains(text, "two\\nlines: \\x1b[2J\\r\\x07\\u009b\\xff\\u202e\xc3\xa9\n");
    cr_assert_null(strpbrk(text, "\033\r\a\x9b\xff\xae"), "%s", text);
}

Test(text, colour_comes_only_on_request) {
    LS_AUTO(ls_report) *report = report_of(failed_sum());
    LS_AUTO(char) *plain = rendered(report, LS_REPORT_TEXT);
    LS_AUTO(char) *coloured = rendered(report, LS_REPORT_COLOUR_TEXT);
    assert_lacks(plain, "\033");
    assert_contains(coloured, "\033[1;31mFAIL\033[0m");
}

static ls_result *build_of_sum(const char *compiler, ls_verdict verdict) {
    ls_result *result = concluded("sum", verdict, "");
    result->group = strdup("sum");
    result->candidate = strdup(compiler);
    return result;
}

Test(text, the_closing_lines_have_a_table_of_builds_the_totals_and_the_seed) {
    LS_AUTO(ls_report) *report = report_of(build_of_sum("gcc -O3", LS_PASS), failed_sum(),
                                           build_of_sum("clang -Ofast -g", LS_MISMATCH));
    report->results[1]->seed = 42;
    LS_AUTO(char) *text = ls_report_totals_text(report, false);
    assert_contains(text, "\n"
                          "  builds of sum     verdict\n"
                          "  gcc -O3              pass\n"
                          "  clang -Ofast -g  mismatch\n"
                          "\n"
                          "3 checks: 1 passed, 2 failed (seed 42, CPU ");
}

Test(text, a_run_of_skips_says_that_nothing_was_compared) {
    LS_AUTO(ls_report) *report = report_of(concluded("a", LS_SKIPPED, "needs sve"));
    LS_AUTO(char) *text = ls_report_totals_text(report, false);
    assert_contains(text, "1 check: 1 skipped; nothing was compared");
}
