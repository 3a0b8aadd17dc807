#include "toolchain/languages/language.h"

#include "base/file.h"
#include "toolchain/words.h"
#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

const ls_language ls_language_c = {
    .name = "C",
    .extensions = LIST(".c"),
    .package = "gcc",
    .dialect = "-xc",
    .drivers = {"gcc", "clang", "cc"},
    .standards = "-std=[cgi]*[!+][0-9][0-9a-z]",
    .is_divisible = true,
};

/* Nothing catches what the function throws, so it ends up in this handler. */
static const char cxx_thunk_end[] =
    "}\n"
    "#if defined __cpp_exceptions || defined __EXCEPTIONS\n"
    "#include <cxxabi.h>\n#include <exception>\n#include <typeinfo>\n"
    "#include <stdio.h>\n#include <stdlib.h>\n"
    "static void lockstep_say(const std::type_info *lockstep_type, const char *lockstep_what) {\n"
    "    const char *lockstep_kind = abi::__cxa_demangle(lockstep_type->name(), 0, 0, 0);\n"
    "    fprintf(stderr, \"" LS_LAST_WORDS_ESCAPE "%.200s" LS_LAST_WORDS_ESCAPE
    "%.1000s" LS_LAST_WORDS_ESCAPE "\",\n"
    "            lockstep_kind ? lockstep_kind : lockstep_type->name(), lockstep_what);\n"
    "}\n"
    "static void lockstep_terminate() {\n"
    "    if (const std::type_info *lockstep_type = abi::__cxa_current_exception_type()) {\n"
    "        try { throw; }\n"
    "        catch (const std::exception &lockstep_e) {\n"
    "            lockstep_say(lockstep_type, lockstep_e.what()); }\n"
    "        catch (const char *lockstep_text) { lockstep_say(lockstep_type, lockstep_text); }\n"
    "        catch (...) { lockstep_say(lockstep_type, \"\"); }\n"
    "    }\n"
    "    abort();\n"
    "}\n"
    "__attribute__((__constructor__)) static void lockstep_watch() {\n"
    "    std::set_terminate(lockstep_terminate);\n"
    "}\n"
    "#endif\n";

const ls_language ls_language_cxx = {
    .name = "C++",
    .extensions = LIST(".cpp", ".cc", ".cxx", ".c++", ".C", ".hpp", ".hh", ".hxx"),
    .package = "g++",
    .dialect = "-xc++",
    .thunk_start = "#undef _Bool\n#define _Bool bool\nextern \"C\" {\n",
    .thunk_end = cxx_thunk_end,
    .drivers = {"g++", "clang++", "c++"},
    .standards = "-std=*++*",
    .is_divisible = true,
    .link_flags = LIST("-lstdc++"),
    .runtime_symbols = LIST("_ZSt", "_ZNSt", "_ZNKSt", "_ZT", "_Zn", "_Zd", "__cxa_", "__gxx_"),
};

/* Without a note that says otherwise, assembly asks for a stack that can be executed. */
const ls_language ls_language_assembly = {
    .name = "GNU assembly",
    .extensions = LIST(".s", ".S", ".sx"),
    .package = "gcc",
    .drivers = {"gcc", "clang", "cc"},
    .translate = ls_flags_without_includes,
    .link_flags = LIST("-Wl,-z,noexecstack"),
};

const ls_language ls_language_nasm = {
    .name = "nasm",
    .extensions = LIST(".asm", ".nasm"),
    .package = "nasm",
    .compiler = "nasm",
    .translate = ls_flags_for_nasm,
    .compile = ls_compile_nasm,
    .link_flags = LIST("-Wl,-z,noexecstack"),
};

const ls_language ls_language_fortran = {
    .name = "Fortran",
    .extensions = LIST(".f90", ".f", ".for", ".f95", ".f03", ".f08"),
    .package = "gfortran",
    .drivers = {"gfortran", NULL, "gfortran"},
    .compiler = "gfortran",
    .standards = "-std=[fl]*",
    .translate = ls_flags_without_includes,
    .compile = ls_compile_fortran,
    .names_symbol = ls_fortran_names_symbol,
    .is_divisible = true,
    .link_flags = LIST("-lgfortran"),
    .runtime_symbols = LIST("_gfortran_"),
};

const ls_language ls_language_rust = {
    .name = "Rust",
    .extensions = LIST(".rs"),
    .package = "rustc",
    .compiler = "rustc",
    .translate = ls_flags_for_rust,
    .compile = ls_compile_rust,
    .is_divisible = true,
    .link_flags = LIST("-Wl,-u,lockstep_watch_panics", "-pthread", "-ldl"),
};

const ls_language ls_language_built = {.name = "object code", .extensions = LIST(".o", ".a")};

const ls_language *const ls_languages[] = {
    &ls_language_c,       &ls_language_cxx,  &ls_language_assembly, &ls_language_nasm,
    &ls_language_fortran, &ls_language_rust, &ls_language_built,    NULL};

const ls_language *ls_language_of(const char *file) {
    if (ls_is_linker_input(file)) return &ls_language_built;
    const char *extension = strrchr(ls_file_basename(file), '.');
    /* Case tells .c from .C, and otherwise does not matter. */
    for (const ls_language *const *row = ls_languages; extension && *row; row++)
        if (ls_list_contains((*row)->extensions, extension)) return *row;
    for (const ls_language *const *row = ls_languages; *row; row++)
        for (const char *const *each = (*row)->extensions; *each; each++)
            if (ls_file_has_extension(file, *each)) return *row;
    return &ls_language_c;
}
