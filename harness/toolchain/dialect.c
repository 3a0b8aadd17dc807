#include "toolchain/dialect.h"

#include "base/error.h"
#include "toolchain/run.h"
#include "worker/parse/protocol.h"

enum { DECIMAL = 10, C99 = 199901, C11 = 201112, C17 = 201710 };

/* Whether the compiler takes the condition for a true constant. */
static ls_status holds(bool *out, const ls_toolchain *toolchain, const char *condition,
                       ls_error *error) {
    LS_AUTO(char) *source =
        ls_format("enum lockstep_enum { lockstep_zero };\n"
                  "struct lockstep_padded { char lockstep_a; double lockstep_b; };\n"
                  "struct lockstep_wide { char lockstep_a; long double lockstep_b; };\n"
                  "struct lockstep_bits { char lockstep_a : 1; int lockstep_b : 1; };\n"
                  "extern char lockstep_holds[%s ? 1 : -1];\n",
                  condition);
    if (!source) return ls_fail_memory(error);
    const bool is_like_gcc = ls_toolchain_is_like_gcc(toolchain);
    const ls_question question = {(const char *[]){"-w", is_like_gcc ? "-S" : "-c", NULL},
                                  .source = source};
    LS_AUTO_RESPONSE response = {0};
    LS_TRY(ls_toolchain_ask(&response, toolchain, &question, error));
    *out = response.succeeded;
    return LS_OK;
}

/* No macro tells how enums and structs are laid out. */
static ls_status add_layout(ls_words *dialect, const ls_toolchain *toolchain, ls_error *error) {
    static const char usual[] =
        "sizeof(enum lockstep_enum) == 4 && sizeof(struct lockstep_wide) == 32 && "
        "sizeof(struct lockstep_bits) == 4";
    static const char *const unusual[][2] = {
        {"sizeof(enum lockstep_enum) == 1", "-fshort-enums"},
        {"sizeof(struct lockstep_padded) == 9", "-fpack-struct=1"},
        {"sizeof(struct lockstep_padded) == 10", "-fpack-struct=2"},
        {"sizeof(struct lockstep_padded) == 12", "-fpack-struct=4"},
        {"sizeof(struct lockstep_wide) == 24", "-fpack-struct=8"},
        {"sizeof(struct lockstep_bits) > 4", "-mms-bitfields"},
    };
    bool is_usual, is_so;
    LS_TRY(holds(&is_usual, toolchain, usual, error));
    for (size_t i = 0; !is_usual && i < LS_LENGTH_OF(unusual); i++) {
        LS_TRY(holds(&is_so, toolchain, unusual[i][0], error));
        if (is_so) ls_words_add(dialect, unusual[i][1]);
    }
    return LS_OK;
}

static ls_status add_standard(ls_words *dialect, const ls_toolchain *toolchain, ls_error *error) {
    /* Keywords of C23, in terms that a libclang from before it knows. */
    static const char *const keywords[] = {"-Dbool=_Bool",
                                           "-Dtrue=((_Bool)1)",
                                           "-Dfalse=((_Bool)0)",
                                           "-Dnullptr=((void *)0)",
                                           "-Dconstexpr=static const",
                                           "-Dalignas=_Alignas",
                                           "-Dalignof=_Alignof",
                                           "-Dstatic_assert=_Static_assert",
                                           "-Dthread_local=_Thread_local",
                                           "-Dtypeof=__typeof__",
                                           "-Dtypeof_unqual=__typeof__",
                                           NULL};
    const char *written = ls_toolchain_macro(toolchain, "__STDC_VERSION__");
    const long version = written ? strtol(written, NULL, DECIMAL) : 0;
    const char *year = version > C17 ? "2x" : version >= C11 ? "11" : version >= C99 ? "99" : "89";
    LS_AUTO(char) *standard = ls_format(
        "-std=%s%s", ls_toolchain_macro(toolchain, "__STRICT_ANSI__") ? "c" : "gnu", year);
    ls_words_add(dialect, standard);
    bool has_keywords = false;
    if (version > C17) LS_TRY(holds(&has_keywords, toolchain, "sizeof(bool)", error));
    if (has_keywords) ls_words_add_all(dialect, keywords);
    return LS_OK;
}

static void add_cxx_standard(ls_words *dialect, const ls_toolchain *toolchain) {
    static const struct {
        long version;
        const char *flag;
    } standards[] = {{199711, "-std=gnu++98"}, {201103, "-std=gnu++11"}, {201402, "-std=gnu++14"},
                     {201703, "-std=gnu++17"}, {202002, "-std=gnu++20"}, {0, "-std=gnu++2b"}};
    const char *written = ls_toolchain_macro(toolchain, "__cplusplus");
    const long version = written ? strtol(written, NULL, DECIMAL) : 0;
    size_t row = 0;
    while (standards[row].version && standards[row].version < version) row++;
    ls_words_add_all(dialect, (const char *[]){LS_PARSE_CXX, standards[row].flag, NULL});
}

/* gcc's arm_neon.h rests on built-in types, such as __Float32x4_t, that clang does not have. */
static void add_neon_types(ls_words *dialect) {
    static const struct {
        const char *name, *type;
        int size;
    } elements[] = {{"Int8", "signed char", 1},
                    {"Uint8", "unsigned char", 1},
                    {"Int16", "short", 2},
                    {"Uint16", "unsigned short", 2},
                    {"Int32", "int", 4},
                    {"Uint32", "unsigned", 4},
                    {"Int64", "long", 8},
                    {"Uint64", "unsigned long", 8},
                    {"Poly8", "unsigned char", 1},
                    {"Poly16", "unsigned short", 2},
                    {"Poly64", "unsigned long", 8},
                    {"Float16", "__fp16", 2},
                    {"Float32", "float", 4},
                    {"Float64", "double", 8}};
    enum { HALF_REGISTER = 8, REGISTER = 16 };
    for (size_t i = 0; i < LS_LENGTH_OF(elements); i++) {
        const char *name = elements[i].name, *type = elements[i].type;
        LS_AUTO(char) *scalar = ls_format("-D__%s_t=%s", name, type);
        if (ls_starts_with(name, "Poly")) ls_words_add(dialect, scalar);
        for (int size = HALF_REGISTER; size <= REGISTER; size *= 2) {
            LS_AUTO(char) *vector = ls_format("-D__%sx%d_t=%s __attribute__((vector_size(%d)))",
                                              name, size / elements[i].size, type, size);
            ls_words_add(dialect, vector);
        }
    }
}

ls_status ls_dialect_read(ls_words *dialect, const ls_toolchain *toolchain, ls_error *error) {
    /* Types that are built into gcc, each with the macro that announces it. */
    static const char *const types[][2] = {
        {"__FLT32_MANT_DIG__", "-D_Float32=float"},
        {"__FLT64_MANT_DIG__", "-D_Float64=double"},
        {"__FLT32X_MANT_DIG__", "-D_Float32x=double"},
        {"__FLT64X_MANT_DIG__", "-D_Float64x=long double"},
        {"__FLT128_MANT_DIG__", "-D_Float128=long double"},
    };
    ls_words_add(dialect, "-undef");
    ls_words_add(dialect, ls_toolchain_macro(toolchain, "__CHAR_UNSIGNED__") ? "-funsigned-char"
                                                                             : "-fsigned-char");
    for (size_t i = 0; i < LS_LENGTH_OF(types); i++)
        if (ls_toolchain_macro(toolchain, types[i][0])) ls_words_add(dialect, types[i][1]);
    if (ls_toolchain_macro(toolchain, "__aarch64__") && !ls_toolchain_is_clang(toolchain))
        add_neon_types(dialect);
    const char *target = ls_toolchain_target(toolchain);
    LS_AUTO(char) *flag = target ? ls_format("--target=%s", target) : NULL;
    if (target) ls_words_add(dialect, flag);
    LS_TRY(add_layout(dialect, toolchain, error));
    if (toolchain->language != &ls_language_cxx) return add_standard(dialect, toolchain, error);
    add_cxx_standard(dialect, toolchain);
    return LS_OK;
}
