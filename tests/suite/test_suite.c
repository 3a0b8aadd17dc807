#include "result/result.h"
#include "suite/options/job.h"
#include "support/support.h"
#include "value/value.h"
#include <pthread.h>

TestSuite(suite, .init = enter_scratch, .fini = leave_scratch);

static const char KERNELS[] = "// lockstep: --ref same --cand wrong_at_7 --arg x=0..9\n"
                              "// lockstep: --ref same --cand missing\n"
                              "// lockstep: --fn same --cases 20\n"
                              "int same(int x) { return x; }\n"
                              "int wrong_at_7(int x) { return x == 7 ? 0 : x; }\n";

static ls_job *job_of(const char *line) {
    write_text("k.c", KERNELS);
    ls_job *job;
    assert_ok(ls_job_new(&job, &error));
    assert_ok(ls_job_parse(job, line, &error));
    return job;
}

typedef struct listener {
    pthread_t thread;
    ls_text heard;
} listener;

static void hear(void *user, const ls_result *result) {
    listener *l = user;
    cr_assert(pthread_equal(l->thread, pthread_self()));
    ls_text_printf(&l->heard, "%s %s; ", result->name, ls_verdict_name(result->verdict));
}

Test(suite, hands_over_results_in_order_on_the_callers_thread) {
    LS_AUTO(ls_job) *job = job_of("k.c -j 3");
    ls_suite *suite;
    assert_ok(ls_suite_new(&suite, job, &error));
    listener l = {.thread = pthread_self()};
    ls_run_options options = ls_run_defaults();
    options.finished = hear;
    options.user = &l;
    LS_AUTO(ls_report) *report = NULL;
    assert_ok(ls_suite_run(&report, suite, &options, &error));
    cr_assert_str_eq(l.heard.data, "k.c:wrong_at_7 mismatch; k.c:missing error; k.c:same pass; ");
    cr_assert_eq(report->results[2]->line, 3);
    cr_assert_null(ls_result_calls(report->results[0]));
    ls_text_clear(&l.heard);
    ls_suite_free(suite);
}

static ls_verdict verdict_at(const ls_job *job, int64_t x) {
    LS_AUTO(ls_value) *calls = ls_list(ls_call(ls_int(x)));
    LS_AUTO(ls_result) *result = NULL;
    assert_ok(ls_job_run(&result, job, calls, &error));
    return result->verdict;
}

Test(suite, a_job_runs_just_the_given_calls) {
    LS_AUTO(ls_job) *job = job_of("k.c --ref same --cand wrong_at_7");
    cr_assert_eq(verdict_at(job, 6), LS_PASS);
    cr_assert_eq(verdict_at(job, 7), LS_MISMATCH);
}

Test(suite, a_job_of_several_checks_does_not_run_as_one) {
    LS_AUTO(ls_job) *job = job_of("k.c");
    ls_result *result;
    assert_fails(ls_job_run(&result, job, NULL, &error), LS_E_ARGUMENT, "several checks");
}
