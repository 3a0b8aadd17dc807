/* Results made by hand, for the tests of each format. */
#ifndef LS_TESTS_REPORT_SAMPLES_H
#define LS_TESTS_REPORT_SAMPLES_H

#include "compare/diff.h"
#include "result/result.h"
#include "support/support.h"
#include "value/value.h"
#include <lockstep/report.h>

#define assert_lacks(text, part) cr_assert(!contains(text, part), "\"%s\" is in: %s", part, text)

static inline ls_result *concluded(const char *name, ls_verdict verdict, const char *summary) {
    ls_result *result = ls_result_new(name, LS_DIFF_DETAILS | LS_DIFF_ROWS);
    cr_assert_not_null(result);
    assert_ok(ls_result_conclude(result, &error, verdict, "%s", summary));
    return result;
}

/* Consumes the values. */
static inline void compare_into(ls_result *result, const char *at, ls_value *reference,
                                ls_value *candidate) {
    LS_AUTO(ls_rules) *rules = NULL;
    assert_ok(ls_rules_new(&rules, NULL, &error));
    assert_ok(ls_diff_compare(result->diff, rules, at, reference, candidate, &error));
    ls_value_free(reference);
    ls_value_free(candidate);
}

static inline ls_result *failed_sum(void) {
    ls_result *result =
        concluded("sum.c:sum_avx2", LS_MISMATCH, "sum_avx2 differs from sum_ref (case 3)");
    result->file = strdup("sum.c");
    result->line = 4;
    result->cases = 3;
    result->input = ls_dict(ls_string("x"), ls_vector_f32(1), ls_string("n"), ls_int(1));
    assert_ok(ls_diff_add(result->diff, &error, LS_MISMATCH_VALUE, "result", "1 against 0"));
    assert_ok(ls_result_add_note(result, &error, "replay", "lockstep check sum.c --replay a.case"));
    assert_ok(ls_result_add_note(result, &error, "sizes", "fails for n = 1..7\npasses for n = 8"));
    return result;
}

/* Takes the results. */
#define report_of(...) collect(LS_ARRAY(ls_result *, __VA_ARGS__))
static inline ls_report *collect(size_t count, ls_result *const *results) {
    ls_report *report;
    assert_ok(ls_report_new(&report, &error));
    for (size_t i = 0; i < count; i++) assert_ok(ls_report_add(report, results[i], &error));
    return report;
}

static inline char *rendered(const ls_report *report, ls_report_format format) {
    char *text;
    assert_ok(ls_report_render(&text, report, format, &error));
    return text;
}

#endif
