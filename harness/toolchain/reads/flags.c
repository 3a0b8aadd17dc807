/* The flags and environment variables whose effect on what a compiler reads is known. */
#include "base/file.h"
#include "toolchain/reads/reads.h"
#include <string.h>
#include <unistd.h>

/* A name or a number, as opposed to something that the compiler may open. */
static bool is_plain_setting(const char *setting, const char *folder) {
    /* Flags with these in their names read files of their own choosing. */
    static const char *const stems[] = {"plugin", "profile", "probabilities", "module", "lto",
                                        "-load",  "list",    "pch",           "file",   "opencl"};
    /* But not gcc's optimisations, such as -fipa-profile and -fhoist-adjacent-loads. */
    static const char *const harmless[] = {"-fno-",    "-fipa-", "-fhoist-",
                                           "-fsched-", "-mavx",  NULL};
    const char *value = strchrnul(setting, '=');
    for (size_t i = 0; i < LS_LENGTH_OF(stems); i++) {
        const char *stem = strstr(setting, stems[i]);
        if (stem && stem < value && !ls_starts_with_any(setting, harmless)) return false;
    }
    if (!*value) return true;
    LS_AUTO(char) *file = ls_file_join(folder, value + 1);
    return file && !strchr(value, '/') && access(file, F_OK) != 0;
}

static bool is_known_to_linker(const char *flag) {
    static const char *const whole[] = {"-Wl,--as-needed",     "-Wl,--no-as-needed",
                                        "-Wl,--gc-sections",   "-Wl,--allow-multiple-definition",
                                        "-Wl,--whole-archive", "-Wl,--no-whole-archive",
                                        "-Wl,--start-group",   "-Wl,--end-group",
                                        "-Wl,-Bstatic",        "-Wl,-Bdynamic",
                                        "-Wl,--no-undefined",  NULL};
    static const char *const with_value[] = {"-Wl,-rpath,", "-Wl,-rpath=",      "-Wl,-z,",
                                             "-Wl,-L,",     "-Wl,-rpath-link,", "-Wl,-O"};
    for (size_t i = 0; i < LS_LENGTH_OF(with_value); i++) {
        const char *value = ls_after(flag, with_value[i]);
        if (value) return !strchr(value, ',');
    }
    return ls_list_contains(whole, flag);
}

static bool is_known(const char *flag, const char *folder) {
    static const char *const whole[] = {"-w",   "-ansi",   "-pthread",  "-pipe", "-s",
                                        "-pie", "-no-pie", "-rdynamic", NULL};
    static const char *const families[] = {
        "-O",         "-g",        "-D",         "-U",       "-I",       "-L",
        "-l",         "-std=",     "-pedantic",  "-static",  "-isystem", "-iquote",
        "-idirafter", "--target=", "--sysroot=", "--param=", "-stdlib=", NULL};
    if (*flag != '-') return *flag != '@' && ls_is_linker_input(flag);
    if (ls_after(flag, LS_INCLUDE_FLAG)) return !ls_after(flag, LS_INCLUDE_FLAG "-");
    if (ls_after(flag, "-Wl,")) return is_known_to_linker(flag);
    if (ls_after(flag, "-W")) return !strchr(flag, ',');
    if (ls_after(flag, "-f") || ls_after(flag, "-m")) return is_plain_setting(flag, folder);
    return ls_list_contains(whole, flag) ||
           (ls_starts_with_any(flag, families) && strcmp(flag, "-I-") != 0);
}

bool ls_flags_are_known(const char *const *flags, const char *folder) {
    static const char *const with_value[] = {
        "-D",      "-U",         "-I",      "-L",       "-l",       "-isystem", "-iquote",
        "-target", "-idirafter", "--param", "-include", "-imacros", NULL};
    for (; *flags; flags++) {
        const bool is_llvm = strcmp(*flags, "-mllvm") == 0;
        if (!is_llvm && !ls_list_contains(with_value, *flags)) {
            if (!is_known(*flags, folder)) return false;
        } else if (!*++flags || **flags == '@' ||
                   (is_llvm && (**flags != '-' || !is_plain_setting(*flags, folder)))) {
            return false;
        }
    }
    return true;
}

bool ls_reads_are_known(const ls_toolchain *toolchain) {
    static const char *const redirections[] = {"COMPILER_PATH",        "GCC_EXEC_PREFIX",
                                               "CCC_OVERRIDE_OPTIONS", "GCC_COMPARE_DEBUG",
                                               "DEPENDENCIES_OUTPUT",  "LD_AUDIT"};
    for (size_t i = 0; i < LS_LENGTH_OF(redirections); i++)
        if (getenv(redirections[i])) return false;
    return ls_flags_are_known(ls_words_list(&toolchain->compile) + 1, toolchain->folder) &&
           ls_flags_are_known(ls_words_list(&toolchain->link), toolchain->folder);
}

void ls_reads_add_environment(ls_words *context, const ls_toolchain *toolchain) {
    static const char *const documented[] = {"CPATH=",
                                             "C_INCLUDE_PATH=",
                                             "CPLUS_INCLUDE_PATH=",
                                             "LIBRARY_PATH=",
                                             "LD_",
                                             "LDEMULATION=",
                                             "GNUTARGET=",
                                             "CLANG_",
                                             "SOURCE_DATE_EPOCH=",
                                             "LLVM_",
                                             NULL};
    static const char *const of_the_shell[] = {"_=", "PWD=", "OLDPWD=", "SHLVL=", NULL};
    /* A compiler that somebody built may have been taught to read any variable. */
    const bool is_packaged = !toolchain->is_transparent || ls_is_system_file(toolchain->driver);
    for (char *const *setting = environ; setting && *setting; setting++)
        if (is_packaged ? ls_starts_with_any(*setting, documented)
                        : !ls_starts_with_any(*setting, of_the_shell))
            ls_words_add(context, *setting);
}
