#include "base/memory.h"
#include "generate/shrink/subset.h"
#include "support/support.h"
#include <lockstep/lockstep.h>

/* A test that holds for the sets that contain one of some given ones. */
typedef struct oracle {
    const char *const *least;
    size_t questions;
} oracle;

static ls_status ask(bool *holds, const char *set, void *user, ls_error *error) {
    (void)error;
    oracle *asked = user;
    asked->questions++;
    *holds = false;
    for (const char *const *least = asked->least; *least && !*holds; least++) {
        *holds = true;
        for (size_t i = 0; set[i]; i++) *holds &= (*least)[i] != LS_MEMBER || set[i] == LS_MEMBER;
    }
    return LS_OK;
}

Test(subset, one_item_of_1024_is_found_in_two_tests_for_each_halving) {
    enum { HALVINGS = 10, COUNT = 1 << HALVINGS };
    for (size_t culprit = 0; culprit < COUNT; culprit += 93) {
        LS_AUTO(char) *least = ls_subset_new(COUNT, LS_ABSENT);
        LS_AUTO(char) *set = ls_subset_new(COUNT, LS_MEMBER);
        least[culprit] = LS_MEMBER;
        oracle asked = {.least = (const char *[]){least, NULL}};
        assert_ok(ls_subset_shrink(set, (ls_subset_test){ask, &asked}, &error));
        cr_assert_str_eq(set, least);
        cr_assert_leq(asked.questions, 2 * HALVINGS + 1);
    }
}

Test(subset, independent_joint_and_overlapping_sets_are_all_found) {
    oracle asked = {.least = (const char *[]){"-+-----", "+---+--", "+-----+", "--++-+-", NULL}};
    LS_AUTO_WORDS found = {0};
    bool is_cut_short = false;
    assert_ok(ls_subset_find_all(&found, &is_cut_short, "+++++++", (ls_subset_test){ask, &asked},
                                 &error));
    cr_assert_eq(found.count, 4);
    for (const char *const *least = asked.least; *least; least++)
        cr_assert(ls_list_contains(ls_words_list(&found), *least), "%s", *least);
    cr_assert_not(is_cut_short);
}

Test(subset, too_many_combinations_cut_the_search_short) {
    oracle asked = {.least = (const char *[]){"++++------------", "----++++--------",
                                              "--------++++----", "------------++++", NULL}};
    LS_AUTO_WORDS found = {0};
    bool is_cut_short = false;
    assert_ok(ls_subset_find_all(&found, &is_cut_short, "++++++++++++++++",
                                 (ls_subset_test){ask, &asked}, &error));
    cr_assert_eq(found.count, 4);
    cr_assert(is_cut_short);
}

static void count_progress(void *user, const char *what, uint64_t done, uint64_t total) {
    (void)done, (void)total;
    *(size_t *)user += contains(what, "bisecting f: functions");
}

static ls_path *build(const char *compiler) {
    ls_build_options options = ls_build_defaults();
    options.compiler = compiler;
    ls_path *path = NULL;
    assert_ok(ls_path_source(&path, "f.c", "f", &options, &error));
    return path;
}

Test(bisect, explains_a_failed_result_and_shows_its_progress, .init = enter_scratch,
     .fini = leave_scratch) {
    write_text("f.c", "static int step(void) { return STEP; }\nint f(void) { return step(); }\n");
    ls_path *reference = build("cc -DSTEP=1"), *candidate = build("cc -DSTEP=2");
    size_t reports = 0;
    ls_check_options options = ls_check_defaults();
    options.progress = count_progress;
    options.progress_user = &reports;
    ls_result *result = NULL;
    assert_ok(ls_check_search(&result, reference, candidate, &options, &error));
    assert_ok(ls_bisect(result, reference, candidate, &options, &error));
    cr_assert_eq(ls_result_verdict(result), LS_MISMATCH, "%s", ls_result_summary(result));
    cr_assert_str_eq(ls_result_note(result, "functions"), "step");
    cr_assert_gt(reports, 0);
    ls_result_free(result);

    assert_ok(ls_check_search(&result, reference, reference, NULL, &error));
    assert_fails(ls_bisect(result, reference, candidate, NULL, &error), LS_E_ARGUMENT, "failed");
    ls_result_free(result);
    ls_path_free(reference);
    ls_path_free(candidate);
}

Test(bisect, refuses_null) {
    assert_fails(ls_bisect(NULL, NULL, NULL, NULL, &error), LS_E_ARGUMENT, "two paths");
    assert_fails(ls_job_bisect(NULL, NULL, NULL, &error), LS_E_ARGUMENT, "NULL");
}
