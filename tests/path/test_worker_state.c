/* Requests leave no trace, and commits last, wherever the code keeps its state. */
#include "compiled_rig.h"

TestSuite(worker_state, .init = set_up_rig, .fini = tear_down_rig);

/* `next` is a function body that gives 1, 2, 3 and so on. */
static void assert_counts(const char *declarations, const char *next) {
    LS_AUTO(char) *source =
        ls_format("#include <stdlib.h>\n#include <string.h>\n%s\n"
                  "static int next(void) { %s }\n"
                  "int f(int crash) { int n = next(); if (crash) abort(); return n; }",
                  declarations, next);
    load(source);
    for (int count = 1; count <= 4; count++) {
        if (count == 3) assert_ends(ls_call(ls_int(1)), LS_CRASHED, "SIGABRT");
        for (int repeat = 0; repeat < 3; repeat++) cr_assert_eq(int_of(ls_call(ls_int(0))), count);
        cr_assert(rig.outcome->changes_state);
        commit();
    }
    assert_ok(ls_session_reset(rig.session, &error));
    cr_assert_eq(int_of(ls_call(ls_int(0))), 1);
}

Test(worker_state, in_a_static) { assert_counts("static int n;", "return ++n;"); }

Test(worker_state, in_a_thread_local) { assert_counts("static __thread int n;", "return ++n;"); }

Test(worker_state, in_a_large_table) {
    assert_counts("static char seen[1 << 24];",
                  "int n = 1; while (seen[n << 20]) n++; seen[n << 20] = 1; return n;");
}

Test(worker_state, on_the_heap) {
    assert_counts("static int *n;", "if (!n) n = calloc(1 << 20, 1); return ++n[9999];");
}

Test(worker_state, on_the_heap_from_a_constructor) {
    assert_counts(
        "static int *n; __attribute__((constructor)) void start(void) { n = calloc(4, 1); }",
        "return ++*n;");
}

Test(worker_state, in_the_c_library) {
    assert_counts("static char list[] = \"0,1,2,3,4,5\";\n"
                  "__attribute__((constructor)) void start(void) { strtok(list, \",\"); }",
                  "return atoi(strtok(0, \",\"));");
}

Test(worker_state, in_rand_alone) {
    load("#include <stdlib.h>\nint f(int draw) { return draw ? rand() : 0; }");
    cr_assert_not(run(ls_call(ls_int(0)))->changes_state);
    const int64_t first = int_of(ls_call(ls_int(1)));
    cr_assert_eq(int_of(ls_call(ls_int(1))), first);
    commit();
    cr_assert_neq(int_of(ls_call(ls_int(1))), first);
}

Test(worker_state, on_a_sanitizers_heap) {
    compile_with("-fsanitize=address");
    assert_counts("static int *n;", "if (!n) n = calloc(4, 1); return ++*n;");
}

Test(worker_state, on_the_heap_with_openmp) {
    compile_with("-fopenmp");
    assert_counts("static int *n;", "if (!n) n = calloc(4, 1);\n"
                                    "#pragma omp parallel num_threads(2)\n#pragma omp single\n"
                                    "++*n;\nreturn *n;");
}

Test(worker_state, another_team_of_threads_is_no_state) {
    compile_with("-fopenmp");
    load("#include <omp.h>\n#include <stdlib.h>\n"
         "int f(int draw) { return draw ? rand() : omp_get_max_threads(); }");
    rig.request.team = LS_TEAM_ODD;
    cr_assert_eq(int_of(ls_call(ls_int(0))), 3);
    cr_assert_not(rig.outcome->changes_state);
}

Test(worker_state, in_a_global_with_a_thread_pool) {
    assert_counts(
        "#include <pthread.h>\n#include <semaphore.h>\n"
        "int n; static pthread_t pool; static sem_t go, done;\n"
        "static void *serve(void *p) { for (;;) { sem_wait(&go); n++; sem_post(&done); } }",
        "if (!pool) { sem_init(&go, 0, 0); sem_init(&done, 0, 0);\n"
        "  pthread_create(&pool, 0, serve, 0); }\n"
        "sem_post(&go); sem_wait(&done); return n;");
}

Test(worker_state, a_table_that_is_built_once_changes_state_once) {
    load("#include <stdlib.h>\n"
         "int f(int i) { static int *table; if (!table) table = calloc(9, 4); return table[i]; }");
    cr_assert(run(ls_call(ls_int(1)))->changes_state);
    commit();
    cr_assert_not(run(ls_call(ls_int(2)))->changes_state);
}

Test(worker_state, passing_allocations_and_output_are_no_state) {
    load(
        "#include <stdio.h>\n#include <stdlib.h>\nvoid f(void) { free(malloc(99)); puts(\"x\"); }");
    cr_assert_not(run(NO_ARGS)->changes_state);
}

Test(worker_state, globals_are_the_public_and_the_named_variables) {
    rig.options.globals = WORDS("named", "absent");
    load("int total = 1; const int fixed = 2; static int hidden, named; int *pointer;\n"
         "void f(int x) { total += x; hidden++; named--; }");
    assert_text(ls_call_globals(run(ls_call(ls_int(4)))->after), "{\"total\": 5, \"named\": -1}");
    run(ls_call_with_globals(ls_call(ls_int(4)), ls_dict(ls_string("total"), ls_int(10))));
    assert_text(ls_call_globals(rig.outcome->after), "{\"total\": 14, \"named\": -1}");
    commit();
    assert_text(ls_call_globals(run(ls_call(ls_int(0)))->after), "{\"total\": 14, \"named\": -2}");
}

/* As in OpenBLAS. A restarted thread has the handle of the last, so only `is_running` changes. */
Test(worker_state, a_pool_that_stops_for_each_fork_is_never_started_twice) {
    load("#include <pthread.h>\n#include <sys/stat.h>\n#include <unistd.h>\n"
         "static pthread_t pool; static int is_running;\n"
         "static void *idle(void *p) { for (;;) pause(); }\n"
         "static void stop(void) {\n"
         "  if (is_running) pthread_cancel(pool), pthread_join(pool, 0);\n  is_running = 0; }\n"
         "__attribute__((constructor)) void start(void) { pthread_atfork(stop, 0, 0); }\n"
         "int f(void) { if (!is_running) pthread_create(&pool, 0, idle, 0);\n  is_running = 1;\n"
         "  struct stat tasks; stat(\"/proc/self/task\", &tasks); return tasks.st_nlink; }");
    const int64_t with_one_pool = int_of(NO_ARGS);
    commit();
    for (int repeat = 0; repeat < 3; repeat++) cr_assert_eq(int_of(NO_ARGS), with_one_pool);
}
