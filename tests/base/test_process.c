#include "base/file.h"
#include "base/process.h"
#include "support/support.h"
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(process, .init = enter_scratch, .fini = leave_scratch);

static void run_script(ls_capture *capture, const char *script) {
    const ls_command command = {.argv = (const char *[]){"sh", "-c", script, NULL},
                                .environment = (const char *[]){"GREETING=hello", NULL}};
    assert_ok(ls_process_run(capture, &command, &error));
}

Test(process, captures_both_streams_and_the_status) {
    write_text("input", "fed");
    LS_AUTO_CAPTURE capture = {.input = "input"};
    run_script(&capture, "cat; echo $GREETING >&2; exit 3");
    cr_assert_str_eq(ls_text_string(&capture.out), "fed");
    cr_assert_str_eq(ls_text_string(&capture.err), "hello\n");
    LS_AUTO_TEXT ending = {0};
    ls_text_add_wait_status(&ending, capture.wait_status);
    cr_assert_str_eq(ls_text_string(&ending), "exit status 3");
}

Test(process, a_timeout_ends_the_whole_group) {
    LS_AUTO_CAPTURE capture = {.timeout = 1};
    run_script(&capture, "sleep 60 & echo $!; wait");
    cr_assert(capture.timed_out);
    const pid_t grandchild = (pid_t)strtol(ls_text_string(&capture.out), NULL, 10);
    cr_assert_gt(grandchild, 0);
    cr_assert_neq(kill(grandchild, 0), 0);
}

Test(process, output_is_capped) {
    LS_AUTO_CAPTURE capture = {.limit = 1000};
    run_script(&capture, "yes");
    cr_assert(capture.overflowed);
    cr_assert_eq(capture.out.length, 1000);
}

Test(process, a_missing_program_is_named) {
    LS_AUTO_CAPTURE capture = {0};
    const ls_command command = {.argv = (const char *[]){"no-such-program", NULL}};
    assert_fails(ls_process_run(&capture, &command, &error), LS_E_IO, "no-such-program");
}

Test(process, what_leaves_the_session_ends_too) {
    LS_AUTO_CAPTURE capture = {0};
    run_script(&capture,
               "mkfifo pid; setsid sh -c 'setsid sleep 60 & echo $! >pid; wait' & cat pid");
    const pid_t stray = (pid_t)strtol(ls_text_string(&capture.out), NULL, 10);
    cr_assert_gt(stray, 0);
    cr_assert_neq(kill(stray, 0), 0);
}

Test(process, the_work_of_children_counts_against_the_timeout) {
    LS_AUTO_CAPTURE capture = {.timeout = 0.05};
    run_script(&capture, "while :; do sh -c :; done");
    cr_assert(capture.timed_out);
}
