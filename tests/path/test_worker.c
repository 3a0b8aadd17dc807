/* What the worker sees beyond a call's outputs. */
#include "compiled_rig.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(worker, .init = set_up_rig, .fini = tear_down_rig);

static ls_value *at(int64_t index, bool write) {
    return ls_call(ls_vector_f32(1, 2, 3), ls_int(index), ls_bool(write));
}

Test(worker, guards_and_canaries_name_the_element) {
    load("float f(float *x, long i, _Bool write) { return write ? x[i] = 0 : x[i]; }");
    assert_ends(at(3, false), LS_LEFT_BUFFER, "read x[3], past its 3 elements");
    cr_assert_str_eq(rig.outcome->at, "x");
    assert_ends(at(100000, true), LS_LEFT_BUFFER, "wrote x[100000]");
    assert_ends(ls_call(ls_tensor(LS_F32, LS_SHAPE(0), NULL), ls_int(0), ls_bool(false)),
                LS_LEFT_BUFFER, " x[0], past its 0 elements");
    rig.request.placement = LS_PLACE_AT_START;
    assert_ends(at(-1, false), LS_LEFT_BUFFER, " x[-1], before its start");
    for (ls_placement place = LS_PLACE_AT_END; place <= LS_PLACE_UNALIGNED; place++) {
        rig.request.placement = place;
        assert_ends(at(4, true), LS_LEFT_BUFFER, " x[4]");
        assert_ends(at(-2, true), LS_LEFT_BUFFER, " x[-2]");
        cr_assert_eq(int_of(at(2, false)), 3);
    }
}

Test(worker, strings_and_structs_are_guarded) {
    load("struct p { int a; };\nint f(const char *s, struct p *p, int i) { return s[i] + p[!i].a; "
         "}");
    assert_ends(ls_call(ls_string("ab"), ls_dict(ls_string("a"), ls_int(1)), ls_int(3)),
                LS_LEFT_BUFFER, " s[3]");
    assert_ends(ls_call(ls_string("ab"), ls_dict(ls_string("a"), ls_int(1)), ls_int(0)),
                LS_LEFT_BUFFER, " p[1]");
}

Test(worker, an_unaligned_buffer_has_only_its_types_alignment) {
    load("int f(double *x) { return (unsigned long)x % 16; }");
    rig.request.placement = LS_PLACE_UNALIGNED;
    cr_assert_eq(int_of(ls_call(ls_vector_f64(1, 2))), 8);
}

Test(worker, every_way_to_die_is_an_outcome_and_the_next_call_works) {
    load("#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
         "int f(int how) {\n"
         "  printf(\"way %d\", how);\n"
         "  if (how == 1) abort();\n  if (how == 2) exit(0);\n  if (how == 3) _exit(9);\n"
         "  if (how == 4) return *(volatile int *)0;\n  return how; }\n"
         "int deep(int n) { return deep(n + 1) + 1; }");
    const char *const messages[] = {"SIGABRT", "called exit(0)", "called exit(9)", "null pointer"};
    for (int how = 1; how <= 4; how++) {
        cr_assert_eq(int_of(ls_call(ls_int(0))), 0);
        assert_ends(ls_call(ls_int(how)), LS_CRASHED, messages[how - 1]);
    }
    cr_assert_str_eq(rig.outcome->printed, "way 4");
    assert_ok(try_file("kernel.c", "deep", &error));
    assert_ends(ls_call(ls_int(0)), LS_CRASHED, "overflowed the stack");
}

Test(worker, spinning_sleeping_and_printing_for_ever_time_out) {
    load("#include <stdio.h>\n#include <unistd.h>\n"
         "int f(int how) { while (how) { if (how == 2) pause(); if (how == 3) puts(\"more\"); }\n"
         "  return getchar(); }");
    rig.request.timeout = rig.machine ? 0.01 : 0.1; /* A runner gets ten times as long. */
    for (int how = 1; how <= 3; how++) assert_ends(ls_call(ls_int(how)), LS_TIMED_OUT, "0.1 s");
    assert_contains(rig.outcome->printed, "more\nmore");
    rig.request.timeout = PATIENT_SECONDS;
    cr_assert_eq(int_of(ls_call(ls_int(0))), EOF);
}

Test(worker, a_call_that_closes_every_descriptor_does_no_harm) {
    load("#include <unistd.h>\nint f(int x) { for (int i = 0; i < 999; i++) close(i); return x; }");
    for (int x = 0; x < 3; x++) cr_assert_eq(int_of(ls_call(ls_int(x))), x);
}

Test(worker, a_long_batch_keeps_its_order_and_stops_at_a_crash) {
    enum { COUNT = 700, CRASH = 600 };
    load("int f(int x) { if (x == 600) __builtin_trap(); return x; }");
    ls_request requests[COUNT];
    ls_outcome *outcomes[COUNT];
    for (int i = 0; i < COUNT; i++)
        requests[i] = (ls_request){.call = ls_call(ls_int(i)), .timeout = PATIENT_SECONDS};
    assert_ok(ls_session_run(rig.session, requests, COUNT, outcomes, &error));
    for (int i = 0; i < CRASH; i++) cr_assert(ls_as_int(outcomes[i]->result) == i);
    cr_assert_eq(outcomes[CRASH]->ending, LS_CRASHED);
    cr_assert_null(outcomes[CRASH + 1]);
    for (int i = 0; i < COUNT; i++) {
        ls_outcome_free(outcomes[i]);
        ls_value_free((ls_value *)requests[i].call);
    }
}

Test(worker, uninitialised_stack_and_heap_vary_between_calls) {
    load("#include <stdlib.h>\n"
         "long f(int heap) { long local[8], *block = malloc(64), x = heap ? block[4] : local[4];\n"
         "  free(block); return x; }");
    for (int heap = 0; heap < 2; heap++) {
        const int64_t first = int_of(ls_call(ls_int(heap)));
        cr_assert_neq(int_of(ls_call(ls_int(heap))), first);
    }
}

Test(worker, honours_rounding_and_sees_overflow) {
    load("float f(float x, float y) { return x / y; }");
    rig.request.rounding = LS_ROUND_UP;
    const double above = ls_as_float(result_of(ls_call(ls_float(1), ls_float(3))));
    cr_assert(run(ls_call(ls_float(1e30), ls_float(1e-30)))->overflowed);
    rig.request.rounding = LS_ROUND_DOWN;
    cr_assert_lt(ls_as_float(result_of(ls_call(ls_float(1), ls_float(3)))), above);
    cr_assert(!rig.outcome->overflowed && !rig.outcome->fp_env);
}

Test(worker, reports_a_changed_rounding_mode_and_restores_it) {
    load("#include <fenv.h>\n"
         "int f(void) { int was = fegetround(); fesetround(FE_DOWNWARD); return was == "
         "FE_TONEAREST; }");
    for (int repeat = 0; repeat < 2; repeat++) cr_assert(int_of(NO_ARGS));
    cr_assert_str_eq(rig.outcome->fp_env, "rounding mode from nearest to down");
}

#ifdef __x86_64__
Test(worker, explains_the_faults_of_x86) {
    if (rig.machine) cr_skip_test("for this machine alone");
    load("#include <xmmintrin.h>\n"
         "int f(float *x, int how) {\n"
         "  if (how == 1) _mm_store_ps(x, _mm_setzero_ps());\n"
         "  if (how == 2) _mm_setcsr(_mm_getcsr() | 0x8040);\n"
         "  return how == 3 ? x[4] : 8 / how; }");
    assert_ends(ls_call(ls_vector_f32(1, 2, 3, 4), ls_int(3)), LS_LEFT_BUFFER, "read x[4]");
    assert_ends(ls_call(ls_vector_f32(1), ls_int(1)), LS_CRASHED, "aligned load or store");
    assert_ends(ls_call(ls_vector_f32(1), ls_int(0)), LS_CRASHED, "division by zero");
    cr_assert_str_eq(run(ls_call(ls_vector_f32(1), ls_int(2)))->fp_env,
                     "flush-to-zero from off to on, denormals-are-zero from off to on");
}
#endif

Test(worker, a_sanitizers_report_is_a_crash) {
    compile_with("-g -fsanitize=address,undefined");
    load("#include <stdlib.h>\nint calls;\n"
         "int f(int i, int add) { int *p = calloc(2, 4), x = p[i]; free(p); calls++; return x + i "
         "+ add; }");
    cr_assert_eq(int_of(ls_call(ls_int(1), ls_int(1))), 2);
    assert_ends(ls_call(ls_int(2), ls_int(0)), LS_CRASHED, "SIGABRT");
    assert_contains(rig.outcome->printed, "heap-buffer-overflow");
    assert_ends(ls_call(ls_int(1), ls_int(INT32_MAX)), LS_CRASHED, "SIGABRT");
    assert_contains(rig.outcome->printed, "signed integer overflow");
}

static size_t open_descriptors(void) {
    size_t count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

Test(worker, closing_leaves_no_process_or_descriptor) {
    /* The cache holds a descriptor of its own from its first use on. */
    load("int f(void) { return 0; }");
    close_path();
    const size_t before = open_descriptors();
    load("#include <unistd.h>\nint f(void) { return getpid(); }");
    const pid_t runner = (pid_t)int_of(NO_ARGS);
    close_path();
    cr_assert_eq(open_descriptors(), before);
    cr_assert(getpgid(runner) < 0 && errno == ESRCH);
    cr_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}
