#include "suite/side/side.h"
#include "support/support.h"

static ls_job *parsed(const char *line) {
    ls_job *job;
    assert_ok(ls_job_new(&job, &error));
    assert_ok(ls_job_parse(job, line, &error));
    return job;
}

Test(job, reads_every_spelling_of_an_option) {
    LS_AUTO(ls_job) *job = parsed("a.c --ulp=1 --ulp 3 -DN=4 -I inc -j2 --exact b.c -- -x --ulp");
    cr_assert_str_eq(ls_job_get(job, "--ulp"), "3");
    cr_assert_str_eq(ls_job_get(job, "-D"), "N=4");
    cr_assert_str_eq(ls_job_get(job, "-I"), "inc");
    cr_assert_str_eq(ls_job_get(job, "--jobs"), "2");
    cr_assert_str_eq(ls_job_get(job, "--exact"), "");
    cr_assert_null(ls_job_get(job, "--rtol"));
    cr_assert_str_eq(ls_job_file(job, 1), "b.c");
    cr_assert_null(ls_job_file(job, 2));
    cr_assert_eq(ls_job_count(job, LS_OPT_PROGRAM_ARG), 2);
}

Test(job, numbers_are_read_whole_or_not_at_all) {
    static const char *const bad[] = {
        "--cases 0",  "--cases 10x",  "--cases 1e3", "--cases -1", "--seed 18446744073709551616",
        "--rtol 1,5", "--rtol -1e-3", "--atol nan",  "--ulp 1.5",  "--timeout 0",
        "--warmup 2", "--shard 0/2",  "--shard 3/2", "--shard 1",  "-j 0",
        "--loss mea", "--fn",         "--fn --ulp",
    };
    LS_AUTO(ls_job) *job = parsed("--seed 18446744073709551615 --rtol 0 --ulp 0 --cases 010");
    for (size_t i = 0; i < LS_LENGTH_OF(bad); i++)
        assert_fails(ls_job_parse(job, bad[i], &error), LS_E_ARGUMENT, " needs ");
    cr_assert_eq(ls_job_whole(job, LS_OPT_SEED, 0), UINT64_MAX);
    cr_assert_eq(ls_job_whole(job, LS_OPT_CASES, 0), 10);
}

Test(job, an_unknown_option_gets_a_suggestion_and_changes_nothing) {
    LS_AUTO(ls_job) *job = parsed("");
    assert_fails(ls_job_parse(job, "--exact --rtoll=1", &error), LS_E_ARGUMENT, "mean --rtol?");
    assert_fails(ls_job_parse(job, "--candidate f", &error), LS_E_ARGUMENT, "mean --cand?");
    assert_fails(ls_job_parse(job, "-fn f", &error), LS_E_ARGUMENT, "mean --fn?");
    assert_fails(ls_job_parse(job, "--raw f32", &error), LS_E_ARGUMENT, "not an option of this");
    assert_fails(ls_job_set(job, "--exact", "yes", &error), LS_E_ARGUMENT, "takes no argument");
    cr_assert_eq(job->count, 0);
}

Test(job, the_command_line_adds_to_lists_and_replaces_the_rest) {
    LS_AUTO(ls_job) *job = parsed("a.c --arg n=1 --ulp 2 --cand-cc gcc --cand-cc icc --seed 1");
    LS_AUTO(ls_job) *command_line = parsed("dir --arg n=2 --rtol 0.1 --cand-cc clang");
    assert_ok(ls_job_override(job, command_line, &error));
    cr_assert_eq(ls_job_count(job, LS_OPT_ARG), 2);
    cr_assert_str_eq(ls_job_get(job, "--arg"), "n=2");
    cr_assert_eq(ls_job_count(job, LS_OPT_CAND_CC), 1);
    cr_assert_str_eq(ls_job_get(job, "--cand-cc"), "clang");
    cr_assert_null(ls_job_get(job, "--ulp"));
    cr_assert_str_eq(ls_job_get(job, "--seed"), "1");
    cr_assert_null(ls_job_file(job, 1));
}

static void assert_side(const ls_side_spec *side, ls_side_kind kind, const char *target,
                        const char *function) {
    cr_assert_eq(side->kind, kind);
    cr_assert_str_eq(side->target, target);
    cr_assert_str_eq(or_null(side->function), or_null(function));
}

Test(job, each_side_fills_in_what_the_other_leaves_out) {
    static const struct {
        const char *line;
        ls_side_kind kind;
        const char *reference[2], *candidate[2];
    } pairs[] = {
        {"a.c --fn f", LS_SIDE_SOURCE, {"a.c", "f"}, {"a.c", "f"}},
        {"a.c --fn f --ref g", LS_SIDE_SOURCE, {"a.c", "g"}, {"a.c", "f"}},
        {"--ref a.c:f --cand g", LS_SIDE_SOURCE, {"a.c", "f"}, {"a.c", "g"}},
        {"--ref x:y/a.c --cand b.c:g", LS_SIDE_SOURCE, {"x:y/a.c", "g"}, {"b.c", "g"}},
        {"--ref libz.so.1:f --cand b.c", LS_SIDE_LIBRARY, {"libz.so.1", "f"}, {"b.c", "f"}},
        {"a.c --ref py:m.py:f", LS_SIDE_PYTHON, {"m.py", "f"}, {"a.c", "f"}},
        {"a.c --ref 'exec:./p a:b'", LS_SIDE_EXEC, {"./p a:b", NULL}, {"a.c", NULL}},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(pairs); i++) {
        LS_AUTO(ls_job) *job = parsed(pairs[i].line);
        LS_AUTO_SIDES sides = {0};
        assert_ok(ls_sides_read(&sides, job, &error));
        assert_side(&sides.reference, pairs[i].kind, pairs[i].reference[0], pairs[i].reference[1]);
        assert_side(&sides.candidate, LS_SIDE_SOURCE, pairs[i].candidate[0], pairs[i].candidate[1]);
    }
}

Test(job, public_functions_refuse_null) {
    ls_suite *suite;
    ls_report *report;
    ls_result *result;
    assert_fails(ls_job_set(NULL, "--exact", NULL, &error), LS_E_ARGUMENT, "NULL");
    assert_fails(ls_job_parse(NULL, "", &error), LS_E_ARGUMENT, "NULL");
    assert_fails(ls_job_run(&result, NULL, NULL, &error), LS_E_ARGUMENT, "NULL");
    assert_fails(ls_job_diff(&report, NULL, NULL, &error), LS_E_ARGUMENT, "NULL");
    assert_fails(ls_suite_new(&suite, NULL, &error), LS_E_ARGUMENT, "NULL");
    assert_fails(ls_suite_run(&report, NULL, NULL, &error), LS_E_ARGUMENT, "NULL");
    cr_assert_null(ls_suite_name(NULL, 0));
}

Test(job, neither_the_environment_nor_a_value_changes_how_words_are_read) {
    cr_assert_eq(setenv("POSIXLY_CORRECT", "1", 1), 0);
    LS_AUTO(ls_job) *job = NULL;
    assert_ok(ls_job_new(&job, &error));
    assert_ok(ls_job_parse(job, "a.c --name x!#:+y b.c -DN=1 -j 2 --xfail=-a=b", &error));
    cr_assert_str_eq(ls_job_get(job, "--name"), "x!#:+y");
    cr_assert_str_eq(ls_job_file(job, 1), "b.c");
    cr_assert_str_eq(ls_job_get(job, "-D"), "N=1");
    cr_assert_str_eq(ls_job_get(job, "--jobs"), "2");
    cr_assert_str_eq(ls_job_get(job, "--xfail"), "-a=b");
}
