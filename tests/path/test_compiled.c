/* Types, names and errors of compiled and library paths. */
#include "compiled_rig.h"

#include "path/compiled/path.h"
#include <errno.h>

TestSuite(compiled, .init = set_up_rig, .fini = tear_down_rig);

Test(compiled, reaches_a_static_function_beside_main_under_strict_flags) {
    rig.options.compiler = "cc -O2 -std=c89 -pedantic -Wall -Wextra -Wmissing-prototypes -Werror "
                           "-fvisibility=hidden";
    const char *file = "-odd 'name' #$.c";
    write_text(file, "\xEF\xBB\xBFstatic int f(int x) { return -x; }\r\n"
                     "int main(void) { return f(0); }\r\n");
    assert_ok(try_file(file, "f", &error));
    cr_assert_eq(int_of(ls_call(ls_int(7))), -7);
}

Test(compiled, reaches_an_inline_definition) {
    load("inline unsigned long f(unsigned long x) { return ~x; }");
    cr_assert_eq(ls_as_uint(result_of(ls_call(ls_int(0)))), UINT64_MAX);
}

Test(compiled, passes_and_returns_structs_with_bit_fields) {
    load("typedef struct { char tag; int low : 3; unsigned high : 9; short pair[2]; } item;\n"
         "item f(item x) { x.low -= 3; x.high++; x.pair[1] = x.tag; return x; }");
    const ls_value *result = result_of(ls_call(
        ls_dict(ls_string("tag"), ls_int(9), ls_string("low"), ls_int(-1), ls_string("high"),
                ls_int(300), ls_string("pair"), ls_list(ls_int(1), ls_int(2)))));
    cr_assert_eq(ls_as_int(ls_field(result, "low")), -4);
    cr_assert_eq(ls_as_int(ls_field(result, "high")), 301);
    cr_assert_eq(ls_tensor_get(ls_field(result, "pair"), 1), 9);
}

Test(compiled, passes_vectors_and_complex_numbers) {
    load("typedef long long pair __attribute__((vector_size(16)));\n"
         "pair f(pair x, double _Complex z) { return x + (long long)__imag__ z; }");
    const ls_value *result = result_of(
        ls_call(ls_vector(LS_I64, int64_t, 1, 2), ls_tensor(LS_C128, 0, NULL, (double[]){0, 5})));
    cr_assert_eq(ls_tensor_get(result, 1), 7);
}

Test(compiled, shows_written_buffers_and_shares_the_others) {
    load("void f(const float *x, const float *y, int n) { ((float *)y)[n - 1] = x[0]; }");
    result_of(ls_call(ls_vector_f32(5, 6), ls_vector_f32(1, 2), ls_int(2)));
    cr_assert_eq(arg_after(0), ls_item(ls_call_args(rig.call), 0));
    cr_assert_eq(ls_tensor_get(arg_after(1), 1), 5);
    cr_assert_eq(ls_tensor_get(ls_item(ls_call_args(rig.call), 1), 1), 2);
}

Test(compiled, arguments_that_share_memory_are_one_buffer) {
    load("long f(float *y, const float *x) { *y = 9; return y - x; }");
    ls_value *both = ls_vector_f32(1, 2);
    cr_assert_eq(int_of(ls_call(ls_value_ref(both), both)), 0);
    cr_assert_eq(ls_tensor_data(arg_after(0)), ls_tensor_data(arg_after(1)));
    static float memory[] = {1, 2, 3};
    cr_assert_eq(int_of(ls_call(ls_tensor_view(LS_F32, LS_SHAPE(2), NULL, memory + 1),
                                ls_tensor_view(LS_F32, LS_SHAPE(2), NULL, memory))),
                 1);
    cr_assert_eq(ls_tensor_get(arg_after(1), 1), 9);
    cr_assert_eq(memory[1], 2);
}

Test(compiled, returned_pointers_are_text_or_places_and_never_addresses) {
    load("const char *f(const char *s, int skip) { return skip < 0 ? 0 : s + skip; }\n"
         "int *g(int *x, int i) { static int own; return i < 0 ? &own : x + i; }");
    cr_assert_str_eq(ls_as_string(result_of(ls_call(ls_string("lockstep"), ls_int(4)))), "step");
    cr_assert_eq(ls_value_kind(result_of(ls_call(ls_string(""), ls_int(-1)))), LS_NULL);
    assert_ok(try_file("kernel.c", "g", &error));
    assert_text(result_of(ls_call(ls_vector(LS_I32, int32_t, 1, 2), ls_int(2))), "\"&x[2]\"");
    assert_contains(text_of(result_of(ls_call(ls_vector(LS_I32, int32_t, 1), ls_int(-1)))),
                    "outside the arguments");
}

Test(compiled, errno_starts_at_zero) {
    load("#include <errno.h>\nvoid f(int set) { if (set) errno = EDOM; }");
    cr_assert_eq(run(ls_call(ls_int(1)))->errno_after, EDOM);
    cr_assert_eq(run(ls_call(ls_int(0)))->errno_after, 0);
}

Test(compiled, its_own_functions_win_over_those_of_libc) {
    rig.options.with = WORDS("other.c");
    write_text("other.c", "int atoi(const char *s) { return 77; }\nint g(int x) { return -x; }");
    load("int atoi(const char *);\nint f(void) { return atoi(\"1\"); }");
    cr_assert_eq(int_of(NO_ARGS), 77);
    assert_ok(try_file("kernel.c", "g", &error));
    cr_assert_eq(int_of(ls_call(ls_int(3))), -3);
}

Test(compiled, errors_name_their_cause) {
    assert_fails(try_source("int f(void) { return missing; }", &error), LS_E_BUILD,
                 "kernel.c:1:22");
    assert_fails(try_source("int g(void);\nint f(void) { return g(); }", &error), LS_E_BUILD,
                 "undefined symbol: g");
    assert_fails(try_source("int other(void) { return 0; }", &error), LS_E_SIGNATURE, "other");
    assert_fails(try_source("int f(long double wide) { return 0; }", &error), LS_E_SIGNATURE,
                 "wide");
    assert_fails(
        try_source("__attribute__((constructor)) void f(void) { __builtin_abort(); }", &error),
        LS_E_BUILD, "SIGABRT");
    assert_fails(try_file("absent.c", "f", &error), LS_E_IO, "absent.c");
    rig.options.compiler = "no-such-compiler -O2";
    assert_fails(try_file("kernel.c", "f", &error), LS_E_BUILD, "no-such-compiler");
}

Test(compiled, lists_the_functions_that_a_file_exports) {
    write_text("kernel.c", "int b(void) { return 0; } static int c(void) { return 0; }\n"
                           "int d(void); int a(void) { return c(); }");
    LS_AUTO(ls_value) *names = NULL;
    assert_ok(ls_source_functions(&names, "kernel.c", &rig.options, &error));
    assert_text(names, "[\"b\", \"a\"]");
}

Test(compiled, calls_symbols_of_system_libraries) {
    assert_ok(try_library("libm.so.6", "sinf", "float sinf(float x);", &error));
    cr_assert_float_eq(ls_as_float(result_of(ls_call(ls_float(1)))), 0.841471, 1e-6);
    assert_ok(try_library("libc.so.6", "div",
                          "struct q { int quot, rem; }; struct q div(int, int);", &error));
    cr_assert_eq(ls_as_int(ls_field(result_of(ls_call(ls_int(7), ls_int(4))), "rem")), 3);
}

Test(compiled, refuses_what_a_library_does_not_itself_define) {
    assert_fails(try_library("libm.so.6", "abs", "int abs(int);", &error), LS_E_BUILD, "libc.so.6");
    assert_fails(try_library("libm.so.6", "nope", "int nope(int);", &error), LS_E_BUILD,
                 "no symbol nope");
    write_text("libscript.so", "GROUP ( libm.so.6 )\n");
    assert_fails(try_library("libscript.so", "sinf", "float sinf(float);", &error), LS_E_BUILD,
                 "linker script");
}

Test(compiled, a_named_variable_of_a_library_is_bytes) {
    write_text("lib.c", "short calls; void f(void) { calls = 0x4241; }");
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_AUTO(char) *library = NULL;
    assert_ok(ls_toolchain_new(&toolchain, &rig.options, &error));
    assert_ok(ls_build(&library, toolchain, LS_PRODUCT_MODULE, (ls_translation){.file = "lib.c"},
                       &error));
    rig.options.globals = WORDS("absent", "calls");
    assert_ok(try_library(library, "f", "void f(void);", &error));
    const ls_value *globals = ls_call_globals(run(NO_ARGS)->after);
    cr_assert_eq(ls_length(globals), 1);
    cr_assert_str_eq(ls_as_string(ls_field(globals, "calls")), "AB");
}

Test(compiled, runs_a_module_that_was_built_in_steps) {
    load("#ifndef N\n#define N 1\n#endif\nint f(void) { return N; }");
    rig.options.compiler = "cc -DN=2";
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_AUTO(char) *object = NULL;
    LS_AUTO(char) *module = NULL;
    LS_AUTO(ls_path) *path = NULL;
    LS_AUTO(ls_value) *call = NO_ARGS;
    assert_ok(ls_toolchain_new(&toolchain, &rig.options, &error));
    assert_ok(ls_build_object(&object, toolchain, LS_PRODUCT_MODULE, ls_path_translation(rig.path),
                              &error));
    assert_ok(ls_build_link(&module, toolchain, LS_PRODUCT_MODULE, WORDS(object),
                            ls_path_translation(rig.path), &error));
    assert_ok(ls_path_on_module(&path, rig.path, module, toolchain, &error));
    assert_ok(ls_path_run(&rig.outcome, path, call, PATIENT_SECONDS, &error));
    cr_assert_eq(ls_as_int(rig.outcome->result), 2);
}

static ls_verdict check_across_signs(const char *function, bool is_reference_signed) {
    ls_path *paths[2];
    for (int i = 0; i < 2; i++) {
        rig.options.compiler = i == is_reference_signed ? "cc -funsigned-char" : "cc -fsigned-char";
        assert_ok(ls_path_source(&paths[i], "kernel.c", function, &rig.options, &error));
    }
    ls_check_options options = ls_check_defaults();
    options.cases = 100;
    options.timeout = PATIENT_SECONDS;
    ls_result *result;
    assert_ok(ls_check_search(&result, paths[0], paths[1], &options, &error));
    const ls_verdict verdict = ls_result_verdict(result);
    ls_result_free(result);
    ls_path_free(paths[0]);
    ls_path_free(paths[1]);
    return verdict;
}

Test(compiled, sides_whose_char_differs_in_sign_get_the_same_bytes) {
    write_text("kernel.c", "char sound(char x[2], char c) { return x[0] ^= c | x[1]; }\n"
                           "int signs(const char x[1]) { return x[0]; }");
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        cr_assert_eq(check_across_signs("sound", is_signed), LS_PASS);
        cr_assert_eq(check_across_signs("signs", is_signed), LS_MISMATCH);
    }
}
