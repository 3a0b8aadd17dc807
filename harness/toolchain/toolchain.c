#include "toolchain/toolchain.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/plain.h"
#include "toolchain/project/project.h"
#include "toolchain/reads/reads.h"
#include "toolchain/run.h"
#include <stdio.h>
#include <string.h>

#define DEFAULT_CACHE ".lockstep/cache"

/* The loader must find a library where the linker did. */
static void add_library_folder(ls_toolchain *toolchain, const char *folder) {
    LS_AUTO(char) *absolute = folder ? ls_file_join(toolchain->folder, folder) : NULL;
    ls_words_add(&toolchain->library_folders, absolute);
}

static void add_folder_if_library(ls_toolchain *toolchain, const char *file) {
    LS_AUTO(char) *folder = ls_file_folder(file);
    if (ls_is_shared_library(file)) add_library_folder(toolchain, folder);
}

static void sort_words(ls_toolchain *toolchain, const char *const *words) {
    static const char *const take_value[] = {"-l", "-L", "-Xlinker", NULL};
    static const char *const for_linker[] = {"-l", "-L", "-Xlinker", "-Wl,", "-fuse-ld=", NULL};
    for (; *words; words++) {
        const char *word = *words;
        const bool is_file = *word != '-' && ls_is_linker_input(word);
        if (!is_file && !ls_starts_with_any(word, for_linker)) {
            ls_words_add(&toolchain->compile, word);
            continue;
        }
        ls_words_add(&toolchain->link, word);
        const char *value = ls_list_contains(take_value, word) && words[1] ? *++words : NULL;
        if (value) ls_words_add(&toolchain->link, value);
        const char *folder = ls_after(word, "-L");
        if (folder) add_library_folder(toolchain, value ? value : folder);
        if (is_file) add_folder_if_library(toolchain, word);
    }
}

ls_status ls_command_read(ls_words *out, const char *command, ls_error *error) {
    LS_TRY(ls_words_split(out, command, error));
    if (out->count && *out->items[0] != '-' && !ls_is_linker_input(out->items[0])) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "the compiler command '%s' must start with a compiler, as in 'cc -O2'", command);
}

static ls_status gather_words(ls_toolchain *toolchain, const ls_toolchain_spec *spec,
                              ls_error *error) {
    const bool is_like_cc = !spec->language->compile;
    if (is_like_cc)
        sort_words(toolchain, ls_words_list(spec->command));
    else
        ls_words_add_all(&toolchain->compile, ls_words_list(spec->command));
    LS_AUTO(char) *headers = NULL;
    if (is_like_cc && ls_helper_file(&headers, "include", NULL) == LS_OK &&
        !ls_list_contains(ls_words_list(&toolchain->compile), headers))
        ls_words_add_all(&toolchain->compile, (const char *[]){"-I", headers, NULL});
    ls_words_add_all(&toolchain->with, spec->with);
    for (size_t i = 0; i < toolchain->with.count; i++)
        add_folder_if_library(toolchain, toolchain->with.items[i]);
    const bool failed = spec->command->failed || toolchain->compile.failed ||
                        toolchain->link.failed || toolchain->with.failed ||
                        toolchain->library_folders.failed;
    return failed ? ls_fail_memory(error) : LS_OK;
}

/* The model and features of the first core. */
static void add_cpu(ls_words *context) {
    static const char *const fields[] = {"model", "flags", "Features", "CPU ", NULL};
    FILE *cpus = fopen("/proc/cpuinfo", "re");
    if (!cpus) return;
    LS_AUTO(char) *line = NULL;
    for (size_t room = 0; getline(&line, &room, cpus) > 1;)
        if (ls_starts_with_any(line, fields)) ls_words_add(context, line);
    fclose(cpus);
}

static ls_status digest_context(ls_toolchain *toolchain, ls_error *error) {
    LS_AUTO_WORDS context = {0};
    ls_words_add(&context, toolchain->folder);
    ls_reads_add_environment(&context, toolchain);
    bool is_native = false;
    for (size_t i = 0; i < toolchain->compile.count; i++)
        is_native |= strstr(toolchain->compile.items[i], "=native") != NULL;
    if (is_native) add_cpu(&context);
    return ls_digest_words(&toolchain->context, &context) ? LS_OK : ls_fail_memory(error);
}

static ls_status ask_version(ls_toolchain *toolchain, const char *command, ls_error *error) {
    LS_AUTO_RESPONSE response = {0};
    const ls_question question = {(const char *[]){"--version", NULL}, .flags = LS_NO_FLAGS};
    LS_TRY(ls_toolchain_ask(&response, toolchain, &question, error));
    const char *text = response.succeeded ? response.out : "";
    if (!(toolchain->version = strndup(text, strcspn(text, "\n")))) return ls_fail_memory(error);
    toolchain->is_transparent &= response.is_lasting;
    toolchain->description =
        *toolchain->version ? ls_format("%s [%s]", command, toolchain->version) : strdup(command);
    return toolchain->description ? LS_OK : ls_fail_memory(error);
}

/* A compiler that refuses its flags will say so again when it is given something to build. */
static ls_status ask_settings(ls_toolchain *toolchain, ls_error *error) {
    LS_AUTO_RESPONSE response = {0};
    const ls_question question = {(const char *[]){"-w", "-E", "-dM", "-v", NULL}, .source = ""};
    if (!toolchain->language->compile)
        LS_TRY(ls_toolchain_ask(&response, toolchain, &question, error));
    toolchain->macros = ls_format("\n%s", response.succeeded ? response.out : "");
    ls_words_add_parts(&toolchain->settings, response.err, '\n');
    if (!toolchain->macros || toolchain->settings.failed) return ls_fail_memory(error);
    toolchain->is_transparent &= response.is_lasting && ls_toolchain_is_like_gcc(toolchain);
    return LS_OK;
}

/* Folders and macros would make the command of a real project too long to read. */
static char *show_command(const ls_words *command) {
    static const char *const left_out[] = {"-I", "-D", "-W", NULL};
    ls_text text = {0};
    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->items[i];
        const bool is_left_out = ls_starts_with_any(word, left_out);
        if (ls_list_contains(left_out, word)) i++;
        if (is_left_out) continue;
        if (text.length) ls_text_add(&text, " ");
        ls_text_add_shell_word(&text, word);
    }
    return ls_text_take(&text);
}

ls_status ls_toolchain_make(ls_toolchain **out, const ls_toolchain_spec *spec, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_toolchain) *toolchain = calloc(1, sizeof *toolchain);
    LS_AUTO(char) *shown = spec->shown ? strdup(spec->shown) : show_command(spec->command);
    if (!toolchain || !shown || !(toolchain->folder = strdup(spec->folder)))
        return ls_fail_memory(error);
    if (!ls_is_folder(toolchain->folder))
        return ls_fail(error, LS_E_IO, "cannot build in %s: it is not a folder", toolchain->folder);
    toolchain->language = spec->language;
    toolchain->timeout = spec->timeout;
    if (spec->assistant && !(toolchain->assistant = strdup(spec->assistant)))
        return ls_fail_memory(error);
    if (!spec->cache) LS_TRY(ls_cache_open(&toolchain->own_cache, DEFAULT_CACHE, error));
    toolchain->cache = spec->cache ? spec->cache : toolchain->own_cache;
    toolchain->run = spec->run                          ? *spec->run
                     : toolchain->cache->is_for_one_run ? toolchain->cache->run
                                                        : ls_digest_unique();
    LS_TRY(gather_words(toolchain, spec, error));
    toolchain->driver = ls_find_program(toolchain->compile.items[0], toolchain->folder);
    if (!toolchain->driver) toolchain->package = ls_compiler_package(toolchain->compile.items[0]);
    /* Until its responses show otherwise. */
    toolchain->is_transparent =
        toolchain->driver && !spec->language->compile && ls_reads_are_known(toolchain);
    LS_TRY(digest_context(toolchain, error));
    LS_TRY(ask_version(toolchain, shown, error));
    LS_TRY(ask_settings(toolchain, error));
    LS_TRY(ls_toolchain_learn_skills(toolchain, error));
    *out = LS_TAKE(toolchain);
    return LS_OK;
}

void ls_toolchain_free(ls_toolchain *toolchain) {
    if (!toolchain) return;
    ls_words *const lists[] = {&toolchain->compile,  &toolchain->link,
                               &toolchain->with,     &toolchain->library_folders,
                               &toolchain->settings, &toolchain->own_command};
    for (size_t i = 0; i < LS_LENGTH_OF(lists); i++) ls_words_clear(lists[i]);
    char *const strings[] = {toolchain->folder,        toolchain->driver,    toolchain->description,
                             toolchain->version,       toolchain->macros,    toolchain->runner,
                             toolchain->runner_folder, toolchain->assistant, toolchain->package};
    for (size_t i = 0; i < LS_LENGTH_OF(strings); i++) free(strings[i]);
    ls_project_free(toolchain->project);
    ls_cache_free(toolchain->own_cache);
    free(toolchain);
}

char *ls_toolchain_fingerprint(const ls_toolchain *toolchain, const char *file, const char *entry) {
    LS_AUTO(char) *absolute = ls_file_join(toolchain->folder, file);
    LS_AUTO(char) *real = absolute ? realpath(absolute, NULL) : NULL;
    LS_AUTO_WORDS words = {0};
    /* A link to ccache stands for the compiler of its own name, which the macros give away. */
    ls_words_add_all(&words, (const char *[]){toolchain->driver ? toolchain->driver : "",
                                              toolchain->macros, toolchain->folder, entry, NULL});
    ls_words_add(&words, real ? real : absolute);
    ls_words_add_all(&words, ls_words_list(&toolchain->compile) + toolchain->is_transparent);
    ls_words_add_all(&words, ls_words_list(&toolchain->link));
    ls_words_add_all(&words, ls_words_list(&toolchain->with));
    ls_words_add_all(&words, ls_words_list(&toolchain->own_command));
    ls_digest digest;
    return ls_digest_words(&digest, &words) ? strdup(digest.hex) : NULL;
}

/* Sanitizers */

static bool sanitizes(const ls_toolchain *toolchain, const char *what) {
    /* The settings hold the command that was really run, with the flags of a wrapper too. */
    for (const char *const *line = ls_words_list(&toolchain->settings); *line; line++)
        for (const char *flag = *line; (flag = strstr(flag, " -fsanitize=")); flag++)
            if (memmem(flag, 1 + strcspn(flag + 1, " "), what, strlen(what))) return true;
    return false;
}

bool ls_toolchain_is_sanitizing_clang(const ls_toolchain *toolchain) {
    return ls_toolchain_is_clang(toolchain) && sanitizes(toolchain, "=");
}

/* The name and the folder of clang's runtime depend on how LLVM was built, but its link has both.
 */
static ls_status find_clang_runtime(char **out, const ls_toolchain *toolchain, ls_error *error) {
    LS_AUTO_WORDS plan = {0};
    LS_TRY(ls_toolchain_plan(&plan, toolchain, "-shared-libsan", error));
    for (const char *const *word = ls_words_list(&plan); *word; word++)
        if (ls_after(ls_file_basename(*word), "libclang_rt.") && ls_is_shared_library(*word))
            return (*out = ls_file_join(toolchain->folder, *word)) ? LS_OK : ls_fail_memory(error);
    return LS_OK;
}

ls_status ls_toolchain_runtime(char **out, const ls_toolchain *toolchain, ls_error *error) {
    *out = NULL;
    if (ls_toolchain_is_sanitizing_clang(toolchain))
        return find_clang_runtime(out, toolchain, error);
    if (!sanitizes(toolchain, "address")) return LS_OK;
    LS_AUTO_RESPONSE response = {0};
    const ls_question question = {.words = (const char *[]){"-print-file-name=libasan.so", NULL}};
    LS_TRY(ls_toolchain_ask(&response, toolchain, &question, error));
    /* A compiler that does not find the file repeats its name. */
    if (!response.succeeded || *response.out != '/') return LS_OK;
    *out = strndup(response.out, strcspn(response.out, "\n"));
    return *out ? LS_OK : ls_fail_memory(error);
}
