#include "support/support.h"
#include <lockstep/check.h>
#include <lockstep/program.h>
#include <lockstep/undefined.h>

TestSuite(program, .init = enter_scratch, .fini = leave_scratch);

enum { PATIENCE = 60 };

static ls_path *command(const char *words, const ls_program_options *options) {
    ls_path *path = NULL;
    assert_ok(ls_path_command(&path, words, options, &error));
    return path;
}

static ls_path *built(const char *compiler) {
    ls_build_options build = ls_build_defaults();
    build.compiler = compiler;
    ls_path *path = NULL;
    assert_ok(ls_path_program(&path, "prog.c", &build, NULL, &error));
    return path;
}

static ls_result *check(const ls_path *reference, const ls_path *candidate) {
    ls_check_options options = ls_check_defaults();
    options.timeout = PATIENCE;
    ls_result *result = NULL;
    assert_ok(ls_check_search(&result, reference, candidate, &options, &error));
    return result;
}

/* Frees the path. */
static ls_outcome *run_once(ls_path *path) {
    ls_value *call = ls_call_of(0, NULL);
    ls_outcome *outcome = NULL;
    assert_ok(ls_path_run(&outcome, path, call, PATIENCE, &error));
    ls_value_free(call);
    ls_path_free(path);
    return outcome;
}

Test(program, the_result_holds_status_output_and_files) {
    ls_outcome *outcome = run_once(command("sh -c 'echo hi; touch made; exit 3'", NULL));
    const ls_value *result = ls_outcome_result(outcome);
    cr_assert_eq(ls_as_int(ls_field(result, "status")), 3);
    cr_assert_not_null(ls_field(result, "stdout"));
    cr_assert_eq(ls_length(ls_field(result, "files")), 1);
    cr_assert_not_null(ls_field(ls_field(result, "files"), "made"));
    ls_outcome_free(outcome);
}

Test(program, input_arguments_and_runner_start_from_the_folder) {
    write_text("data/first.txt", "1\n");
    write_text("data/second.txt", "2\n");
    ls_program_options options = ls_program_defaults();
    options.folder = "data";
    options.input = "first.txt";
    options.arguments = (const char *[]){"-", "second.txt", NULL};
    options.runner = "env LC_ALL=C";
    ls_path *joined = command("cat", &options);
    const char *const references[] = {[LS_PASS] = "seq 2", [LS_MISMATCH] = "seq 3"};
    for (ls_verdict verdict = LS_PASS; verdict <= LS_MISMATCH; verdict++) {
        ls_path *reference = command(references[verdict], NULL);
        ls_result *result = check(reference, joined);
        cr_assert_eq(ls_result_verdict(result), verdict, "%s", ls_result_summary(result));
        ls_result_free(result);
        ls_path_free(reference);
    }
    ls_path_free(joined);
}

Test(program, the_limit_holds_for_output_and_for_files_together) {
    const struct {
        const char *words;
        ls_ending ending;
    } runs[] = {{"echo 123", LS_RETURNED},
                {"echo 1234", LS_CRASHED},
                {"sh -c 'echo 1 >a; echo 2 >b'", LS_RETURNED},
                {"sh -c 'echo 1 >a; echo 23 >b'", LS_CRASHED}};
    ls_program_options options = ls_program_defaults();
    options.output_limit = strlen("123\n");
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        ls_outcome *outcome = run_once(command(runs[i].words, &options));
        cr_assert_eq(ls_outcome_ending(outcome), runs[i].ending, "%s", runs[i].words);
        ls_outcome_free(outcome);
    }
}

Test(program, a_shift_that_is_too_wide_is_found_and_the_verdict_stays) {
    write_text("prog.c", "int main(int argc, char **argv) {\n"
                         "    volatile int bit = 1 << (argc + 40);\n"
                         "    return STATUS;\n"
                         "}\n");
    ls_path *reference = built("cc -DSTATUS=0"), *candidate = built("cc -DSTATUS=1");
    ls_result *result = check(reference, candidate);
    assert_ok(ls_find_undefined(result, reference, NULL, &error));
    cr_assert_eq(ls_result_verdict(result), LS_MISMATCH);
    assert_contains(ls_result_note(result, "undefined"), "at prog.c:2\nshift exponent 41");
    cr_assert_eq(ls_as_int(ls_field(ls_result_detail(result, "undefined_behaviour"), "line")), 2);
    ls_result_free(result);
    ls_path_free(reference);
    ls_path_free(candidate);
}

Test(program, sanitizers_need_a_source_and_a_failure) {
    ls_path *yes = command("true", NULL), *no = command("false", NULL);
    ls_result *failure = check(yes, no), *pass = check(yes, yes);
    assert_fails(ls_find_undefined(failure, yes, NULL, &error), LS_E_ARGUMENT, "has no source");
    assert_fails(ls_find_undefined(pass, yes, NULL, &error), LS_E_ARGUMENT, "a check that failed");
    assert_fails(ls_find_undefined(NULL, NULL, NULL, &error), LS_E_ARGUMENT, "needs a path");
    ls_result_free(failure);
    ls_result_free(pass);
    ls_path_free(yes);
    ls_path_free(no);
}

Test(program, bad_arguments_are_refused) {
    ls_path *path = NULL;
    assert_fails(ls_path_command(&path, NULL, NULL, &error), LS_E_ARGUMENT, "needs a command");
    assert_fails(ls_path_command(&path, " ", NULL, &error), LS_E_ARGUMENT, "is empty");
    assert_fails(ls_path_program(NULL, "a.c", NULL, NULL, &error), LS_E_ARGUMENT, "needs a file");
    assert_fails(ls_path_program(&path, "a.c", NULL, NULL, &error), LS_E_IO, "cannot read a.c");
    cr_assert_null(path);

    path = command("true", NULL);
    ls_value *call = ls_call(ls_int(1));
    ls_outcome *outcome = NULL;
    assert_fails(ls_path_run(&outcome, path, call, 1, &error), LS_E_SIGNATURE, "call is empty");
    ls_value_free(call);
    ls_path_free(path);
}
