#include "helpers.h"

#include "toolchain/toolchain.h"

TestSuite(unit, .init = enter_scratch, .fini = leave_scratch);

static ls_status try_parse(ls_unit **out, const char *source, const char *const *flags,
                           ls_error *error) {
    write_text("kernel.c", source);
    ls_build_options options = ls_build_defaults();
    options.compiler = "gcc";
    options.flags = flags;
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_TRY(ls_toolchain_new(&toolchain, &options, error));
    return ls_toolchain_parse(out, toolchain, "kernel.c", NULL, error);
}

static ls_unit *parsed(const char *source, const char *const *flags) {
    ls_unit *unit = NULL;
    assert_ok(try_parse(&unit, source, flags, &error));
    return unit;
}

Test(unit, reads_every_kind_of_number) {
    LS_AUTO(ls_signature) *signature =
        declared("char *f(bool a, signed char b, uint16_t, float complex d, _Float16 e, __m256 v,"
                 " const __m128i *w, void *raw)",
                 NULL);
    assert_prototype(signature,
                     "(bool a, i8 b, u16 arg3, c64 d, f16 e, f32x8 v, i64x2* w, u8* raw) -> i8*");
    cr_assert_str_eq(signature->parameters[4].type->spelling, "_Float16");
    cr_assert_str_eq(signature->result->element->spelling, "char");
}

Test(unit, reads_bf16_though_libclang_may_lack_it) {
    LS_AUTO(ls_signature) *signature = declared("__bf16 f(const __bf16 *x)", NULL);
    assert_prototype(signature, "(bf16* x) -> bf16");
    cr_assert_str_eq(signature->result->spelling, "__bf16");
}

Test(unit, reads_bounds_through_macros_enumerators_and_typedefs) {
    LS_AUTO(ls_signature) *signature = declared(
        "#define PAD 2u\nenum { LANES = 8 }; static const int K = -1; typedef float vec[3];"
        "void f(int m, int n, const float a[static 4], const float b[restrict m][n + PAD],"
        " float c[static n * LANES - K], const vec d, vec *e, float g[LANES])",
        NULL);
    assert_args(signature, "m n a[4] b[m][n+2U] c[n*8-(-1)] d[3] e[3] g[8]");
    const ls_parameter *p = signature->parameters;
    cr_assert(p[3].direction == LS_IN && p[4].direction == LS_INOUT && p[5].direction == LS_IN);
    cr_assert(p[6].lacks_outer);
}

Test(unit, reads_the_layout_of_structs) {
    LS_AUTO(ls_signature) *signature =
        declared("typedef struct { char tag; struct { int x, y; }; unsigned : 2, flag : 3;"
                 " struct in { double w[2]; } list[4]; } item; void f(item v)",
                 NULL);
    assert_prototype(signature,
                     "({i8 tag, i32 x, i32 y, u32 flag:3, {f64[2] w}[4] list} v) -> void");
    const ls_type *type = signature->parameters[0].type;
    cr_assert_eq(type->members[2].bit_offset, 64);
    cr_assert_eq(type->members[3].bit_offset, 98);
    cr_assert_eq(type->size, 80);
}

Test(unit, enumerators_keep_all_their_bits) {
    LS_AUTO(ls_signature) *signature =
        declared("enum a { BIG = 0xfffffffffffffff1 }; enum b { HIGH = 0x80000000u };"
                 "enum c { LOW = -3 }; void f(enum a a, enum b b, enum c c)",
                 WORDS("a=BIG"));
    cr_assert_eq((uint64_t)signature->parameters[0].type->enumerators[0], 0xfffffffffffffff1);
    cr_assert_eq(signature->parameters[1].type->enumerators[0], 0x80000000);
    cr_assert_eq(signature->parameters[2].type->enumerators[0], -3);
}

Test(unit, tells_definitions_from_declarations) {
    LS_AUTO(ls_unit) *unit =
        parsed("\xef\xbb\xbf#include <math.h>\r\n"
               "#define DEFINE(name) static inline int name(int a) { return a; }\r\n"
               "int late(int); int absent(void); DEFINE(made)\r\n"
               "int late(int named) { return named; } int old() { return 1; }\r\n"
               "int renamed(void) __asm__(\"other\");\r\n",
               NULL);
    cr_assert_eq(unit->function_count, 5);
    const ls_function *f = unit->functions;
    cr_assert(f[0].is_defined && !f[0].is_static && !f[1].is_defined);
    assert_args(f[0].signature, "named");
    cr_assert(f[2].is_defined && f[2].is_static && f[2].is_inline);
    cr_assert(f[3].is_defined && !f[3].signature->obstacle);
    cr_assert_str_eq(f[4].symbol, "other");
    const ls_function *found = NULL;
    assert_fails(ls_unit_function(&found, unit, "mode", &error), LS_E_SIGNATURE,
                 "no function mode; those that exist are made, ");
    assert_fails(ls_unit_function(&found, unit, "made_neon", &error), LS_E_SIGNATURE,
                 "are made, late, old. If an #if hides it");
}

Test(unit, lists_the_variables_that_the_file_declares) {
    LS_AUTO(ls_unit) *unit = parsed("extern int elsewhere; int counter; static const float t[2][2];"
                                    "_Thread_local int own; int f(void) { static int local; }",
                                    NULL);
    cr_assert_eq(unit->variable_count, 4);
    const ls_variable *v = unit->variables + 1;
    cr_assert(!unit->variables->is_defined && v[0].is_defined);
    cr_assert(!v[0].is_static && !v[0].is_const && !v[0].is_thread_local);
    cr_assert(v[1].is_static && v[1].is_const && v[1].type->size == 16);
    cr_assert(v[2].is_thread_local);
}

Test(unit, what_only_gcc_knows_is_no_obstacle) {
    write_text("own.h", "typedef REAL real;");
    LS_AUTO(ls_unit) *unit =
        parsed("#include <omp.h>\n#include \"own.h\"\n#pragma GCC optimize(\"O3\")\n"
               "real f(real x) { real nested(void) { return x; }\n#pragma omp parallel\n; return "
               "nested(); }",
               WORDS("-D", "REAL=double", "-fopenmp", "-fipa-pta", "-g3"));
    assert_prototype(unit->functions[0].signature, "(f64 x) -> f64");
}

Test(unit, an_error_in_a_declaration_shows_its_place) {
    ls_unit *unit = NULL;
    assert_fails(try_parse(&unit, "\nvoid f(flaot x) {}", NULL, &error), LS_E_BUILD,
                 "kernel.c:2:8: error: unknown type name");
    assert_fails(ls_unit_read(&unit, "{\"format\":1,\"functions\":[{}]}", &error), LS_E_FORMAT,
                 "damaged");
}

Test(unit, a_type_that_doubles_at_each_level_is_cut_short) {
    LS_AUTO_TEXT source = {0};
    ls_text_add(&source, "struct s0 { char a; };");
    for (int i = 0; i < 24; i++)
        ls_text_printf(&source, "struct s%d { struct s%d a, b; };", i + 1, i);
    ls_text_add(&source, "void f(struct s24 *p)");
    LS_AUTO(ls_signature) *signature = declared(source.data, NULL);
    ls_signature *complete = NULL;
    assert_fails(ls_signature_complete(&complete, signature, &error), LS_E_SIGNATURE,
                 "too many parts");
}

static ls_signature *from_header(const char *header, const char *function) {
    ls_signature *signature = NULL;
    assert_ok(ls_signature_from_header(&signature, header, function, NULL, &error));
    return signature;
}

Test(unit, reads_real_headers) {
    LS_AUTO(ls_signature) *crc = completed(from_header("zlib.h", "crc32"));
    assert_args(crc, "crc buf[len] len");
    LS_AUTO(ls_signature) *sine = from_header("math.h", "sincosf");
    assert_ok(ls_signature_arg(sine, "x=-1..1", &error));
    LS_AUTO(ls_signature) *gemm = from_header("gsl/gsl_cblas.h", "cblas_dgemm");
    assert_ok(ls_signature_arg(gemm, "order=CblasRowMajor", &error));
    ls_wide order = 0;
    cr_assert(ls_expr_integer(&order, gemm->parameters[0].ranges[0].low, NULL) && order == 101);
    assert_fails(ls_signature_arg(gemm, "TransA=NoTrans", &error), LS_E_SIGNATURE, "CblasNoTrans");
}

Test(unit, a_mistake_about_a_header_or_prototype_is_explained) {
    ls_signature *signature = NULL;
    assert_fails(ls_signature_from_header(&signature, "zlib.h", "crc23", NULL, &error),
                 LS_E_SIGNATURE, "zlib.h: there is no function crc23; those that exist are crc32");
    assert_fails(ls_signature_from_header(&signature, "none.h", "f", NULL, &error), LS_E_BUILD,
                 "'none.h' file not found");
    assert_fails(ls_signature_from_prototype(&signature, "int x", NULL, &error), LS_E_SIGNATURE,
                 "declares no function");
}
