#include "toolchain/toolchain.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define DEFAULT_CACHE ".lockstep/cache"
enum { QUESTION_SECONDS = 60, LONGEST_ANSWER = 1 << 16 };

static bool starts_with_any(const char *text, const char *const *prefixes) {
    while (*prefixes && !ls_starts_with(text, *prefixes)) prefixes++;
    return *prefixes != NULL;
}

bool ls_is_shared_library(const char *file) {
    return ls_file_has_extension(file, ".so") || strstr(ls_file_basename(file), ".so.");
}

bool ls_is_linker_input(const char *file) {
    return ls_file_has_extension(file, ".o") || ls_file_has_extension(file, ".a") ||
           ls_is_shared_library(file);
}

/* The loader must find a library where the linker did. */
static void add_run_path(ls_toolchain *toolchain, const char *folder) {
    LS_AUTO(char) *absolute = folder ? ls_file_join(toolchain->folder, folder) : NULL;
    ls_words_add_all(&toolchain->link, (const char *[]){"-Xlinker", "-rpath", "-Xlinker", NULL});
    ls_words_add(&toolchain->link, absolute ? absolute : "");
    toolchain->link.failed |= !absolute;
}

static void sort_words(ls_toolchain *toolchain, const char *const *words) {
    static const char *const take_value[] = {"-l", "-L", "-Xlinker", NULL};
    static const char *const for_linker[] = {"-l", "-L", "-Xlinker", "-Wl,", "-fuse-ld=", NULL};
    for (; *words; words++) {
        const char *word = *words;
        const bool is_file = *word != '-' && ls_is_linker_input(word);
        if (!is_file && !starts_with_any(word, for_linker)) {
            ls_words_add(&toolchain->compile, word);
            continue;
        }
        ls_words_add(&toolchain->link, word);
        const char *value = ls_list_contains(take_value, word) && words[1] ? *++words : NULL;
        if (value) ls_words_add(&toolchain->link, value);
        if (ls_starts_with(word, "-L"))
            add_run_path(toolchain, value ? value : word + strlen("-L"));
        LS_AUTO(char) *folder = is_file ? ls_file_folder(word) : NULL;
        if (is_file && ls_is_shared_library(word)) add_run_path(toolchain, folder);
    }
}

/* Returns whether the file is a script. */
static bool add_file_identity(ls_text *identity, const char *file) {
    struct stat found;
    if (!file || stat(file, &found) != 0 || !S_ISREG(found.st_mode)) return false;
    ls_text_printf(identity, "%s %jd %jd.%ld\n", file, (intmax_t)found.st_size,
                   (intmax_t)found.st_ctim.tv_sec, found.st_ctim.tv_nsec);
    char start[2] = {0};
    const int descriptor = open(file, O_RDONLY | O_CLOEXEC);
    const bool has_start = descriptor >= 0 && read(descriptor, start, sizeof start) == sizeof start;
    if (descriptor >= 0) close(descriptor);
    return has_start && memcmp(start, "#!", sizeof start) == 0;
}

/* Every program of that name counts, since one such as ccache passes the work on to the next. */
static bool add_program_identity(ls_text *identity, const char *program, const char *folder) {
    LS_AUTO(char) *local = ls_file_join(folder, program);
    bool is_script = add_file_identity(identity, local);
    for (const char *next = strchr(program, '/') ? NULL : getenv("PATH"); next && *next;) {
        const size_t length = strcspn(next, ":");
        LS_AUTO(char) *file = ls_format("%.*s/%s", (int)length, next, program);
        is_script |= add_file_identity(identity, file);
        next += length + (next[length] == ':');
    }
    return is_script;
}

typedef struct question {
    const ls_toolchain *toolchain;
    ls_words command;
} question;

static ls_status put_question(ls_text *answer, const question *asked, ls_error *error) {
    LS_AUTO_CAPTURE capture = {.timeout = QUESTION_SECONDS, .limit = LONGEST_ANSWER};
    const ls_command command = {.argv = ls_words_list(&asked->command),
                                .folder = asked->toolchain->folder};
    ls_error cause;
    if (ls_process_run(&capture, &command, &cause) != LS_OK)
        return ls_fail(error, LS_E_BUILD, "%s. Install that compiler, or name another",
                       cause.message);
    const char *text = ls_capture_succeeded(&capture) ? ls_text_string(&capture.out) : "";
    ls_text_add_bytes(answer, text, strcspn(text, "\n"));
    return answer->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status store_answer(ls_build_site *site, const void *asked, ls_error *error) {
    LS_AUTO_TEXT answer = {0};
    LS_TRY(put_question(&answer, asked, error));
    return ls_file_write(site->output, ls_text_string(&answer), answer.length, error);
}

/* The words before the first flag name the compiler, as in "ccache gcc". */
static size_t program_words(const ls_toolchain *toolchain) {
    size_t count = 1;
    while (count < toolchain->compile.count && *toolchain->compile.items[count] != '-') count++;
    return count;
}

/* The first line that the compiler prints when given `option` alone; empty if it refuses. */
static ls_status ask(char **out, const ls_toolchain *toolchain, const char *option,
                     ls_error *error) {
    LS_AUTO_WORDS command = {0}, key = {0};
    for (size_t i = 0; i < program_words(toolchain); i++)
        ls_words_add(&command, toolchain->compile.items[i]);
    ls_words_add(&command, option);
    ls_words_add_all(&key, ls_words_list(&command));
    ls_words_add(&key, toolchain->identity);
    if (command.failed) return ls_fail_memory(error);
    const question asked = {toolchain, command};
    const ls_recipe recipe = {
        .key = &key, .extension = ".txt", .make = store_answer, .user = &asked};
    LS_AUTO_TEXT answer = {0};
    LS_TRY(toolchain->is_script ? put_question(&answer, &asked, error)
                                : ls_cache_get_text(&answer, toolchain->cache, &recipe, error));
    *out = strdup(ls_text_string(&answer));
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status identify(ls_toolchain *toolchain, const char *command, ls_error *error) {
    LS_AUTO_TEXT identity = {0};
    ls_text_add(&identity, "programs\n");
    for (size_t i = 0; i < program_words(toolchain); i++)
        toolchain->is_script |=
            add_program_identity(&identity, toolchain->compile.items[i], toolchain->folder);
    if (!(toolchain->identity = ls_text_take(&identity))) return ls_fail_memory(error);
    LS_TRY(ask(&toolchain->version, toolchain, "--version", error));
    toolchain->description =
        *toolchain->version ? ls_format("%s [%s]", command, toolchain->version) : strdup(command);
    return toolchain->description ? LS_OK : ls_fail_memory(error);
}

static ls_status gather_words(ls_toolchain *toolchain, const ls_build_options *options,
                              ls_error *error) {
    LS_AUTO_WORDS words = {0};
    LS_TRY(ls_words_split(&words, options->compiler, error));
    if (!words.count || *words.items[0] == '-' || ls_is_linker_input(words.items[0]))
        return ls_fail(error, LS_E_ARGUMENT,
                       "the compiler command '%s' must start with a compiler, as in 'cc -O2'",
                       options->compiler);
    ls_words_add_all(&words, options->flags);
    LS_AUTO(char) *headers = NULL;
    if (ls_helper_file(&headers, "include", NULL) == LS_OK)
        ls_words_add_all(&words, (const char *[]){"-I", headers, NULL});
    sort_words(toolchain, ls_words_list(&words));
    ls_words_add_all(&toolchain->with, options->with);
    const bool failed = words.failed || toolchain->compile.failed || toolchain->link.failed ||
                        toolchain->with.failed;
    return failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_toolchain_new(ls_toolchain **out, const ls_build_options *given, ls_error *error) {
    *out = NULL;
    ls_build_options options = ls_build_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    if (!options.compiler) options.compiler = LS_CANDIDATE_CC;
    LS_AUTO(ls_toolchain) *toolchain = calloc(1, sizeof *toolchain);
    if (!toolchain) return ls_fail_memory(error);
    LS_TRY(ls_make_absolute(&toolchain->folder, options.folder, error));
    if (!ls_is_folder(toolchain->folder))
        return ls_fail(error, LS_E_IO, "cannot build in %s: it is not a folder", toolchain->folder);
    if (!options.cache) LS_TRY(ls_cache_open(&toolchain->own_cache, DEFAULT_CACHE, error));
    toolchain->cache = options.cache ? options.cache : toolchain->own_cache;
    LS_TRY(gather_words(toolchain, &options, error));
    LS_TRY(identify(toolchain, options.compiler, error));
    *out = LS_TAKE(toolchain);
    return LS_OK;
}

void ls_toolchain_free(ls_toolchain *toolchain) {
    if (!toolchain) return;
    ls_words_clear(&toolchain->compile);
    ls_words_clear(&toolchain->link);
    ls_words_clear(&toolchain->with);
    free(toolchain->folder);
    free(toolchain->description);
    free(toolchain->version);
    free(toolchain->identity);
    ls_cache_free(toolchain->own_cache);
    free(toolchain);
}

/* The model and features of the first core. */
static void add_cpu(ls_words *key) {
    static const char *const fields[] = {"model", "flags", "Features", "CPU ", NULL};
    FILE *cpus = fopen("/proc/cpuinfo", "re");
    if (!cpus) return;
    LS_AUTO(char) *line = NULL;
    for (size_t room = 0; getline(&line, &room, cpus) > 1;)
        if (starts_with_any(line, fields)) ls_words_add(key, line);
    fclose(cpus);
}

void ls_toolchain_add_key(ls_words *key, const ls_toolchain *toolchain, const ls_words *command) {
    static const char *const settings[] = {"CPATH",         "C_INCLUDE_PATH",  "LIBRARY_PATH",
                                           "COMPILER_PATH", "GCC_EXEC_PREFIX", NULL};
    ls_words_add(key, toolchain->folder);
    for (const char *const *name = settings; *name; name++) {
        const char *value = getenv(*name);
        ls_words_add(key, value ? value : "");
    }
    bool is_native = false;
    for (size_t i = 0; i < command->count; i++)
        is_native |= strstr(command->items[i], "=native") != NULL;
    if (is_native) add_cpu(key);
    ls_words_add_all(key, ls_words_list(command));
    key->failed |= command->failed;
}

/* Parsing */

typedef struct parse_job {
    const char *file, *wanted, *folder;
    const ls_words *flags;
} parse_job;

static ls_status store_parse(ls_build_site *site, const void *user, ls_error *error) {
    const parse_job *job = user;
    LS_AUTO_TEXT output = {0};
    LS_AUTO(ls_unit) *unit = NULL;
    LS_TRY(ls_unit_parse(&output, job->file, job->wanted, ls_words_list(job->flags), job->folder,
                         error));
    LS_TRY(ls_unit_read(&unit, ls_text_string(&output), error));
    ls_words_add(&site->inputs, job->file);
    ls_words_add_all(&site->inputs, ls_words_list(&unit->includes));
    return ls_file_write(site->output, output.data, output.length, error);
}

/* Without the flags that the parser ignores, the two sides of a check share one parse. */
static bool matters_to_parser(const char *flag) {
    static const char *const families[] = {"-O", "-f", "-g", "-W", NULL};
    static const char *const exceptions[] = {"-fshort-enums", "-fpack-struct", "-fopenmp", NULL};
    return !starts_with_any(flag, families) || starts_with_any(flag, exceptions);
}

ls_status ls_toolchain_parse(ls_unit **out, const ls_toolchain *toolchain, const char *file,
                             const char *wanted, ls_error *error) {

    *out = NULL;
    LS_AUTO_WORDS flags = {0}, key = {0};
    for (size_t i = program_words(toolchain); i < toolchain->compile.count; i++)
        if (matters_to_parser(toolchain->compile.items[i]))
            ls_words_add(&flags, toolchain->compile.items[i]);
    LS_AUTO(char) *parser = NULL;
    LS_TRY(ls_helper_file(&parser, "lockstep-parse", error));
    LS_AUTO_TEXT identity = {0}, output = {0};
    add_file_identity(&identity, parser);
    ls_words_add_all(&key,
                     (const char *[]){ls_text_string(&identity), file, wanted ? wanted : "", NULL});
    ls_toolchain_add_key(&key, toolchain, &flags);
    const parse_job job = {file, wanted, toolchain->folder, &flags};
    const ls_recipe recipe = {.key = &key,
                              .folder = toolchain->folder,
                              .extension = ".json",
                              .make = store_parse,
                              .user = &job};
    LS_TRY(ls_cache_get_text(&output, toolchain->cache, &recipe, error));
    return ls_unit_read(out, ls_text_string(&output), error);
}

/* Sanitizers */

static bool sanitizes(const ls_toolchain *toolchain, const char *what) {
    for (size_t i = 0; i < toolchain->compile.count; i++) {
        const char *word = toolchain->compile.items[i];
        if (ls_starts_with(word, "-fsanitize=") && strstr(word, what)) return true;
    }
    return false;
}

bool ls_toolchain_is_sanitizing_clang(const ls_toolchain *toolchain) {
    return sanitizes(toolchain, "") && strstr(toolchain->version, "clang");
}

ls_status ls_toolchain_runtime(char **out, const ls_toolchain *toolchain, ls_error *error) {
    *out = NULL;
    const bool is_clang = ls_toolchain_is_sanitizing_clang(toolchain);
    const bool for_addresses = sanitizes(toolchain, "address");
    struct utsname system;
    if ((!is_clang && !for_addresses) || uname(&system) != 0) return LS_OK;
    LS_AUTO(char) *option =
        is_clang ? ls_format("-print-file-name=libclang_rt.%s-%s.so",
                             for_addresses ? "asan" : "ubsan_standalone", system.machine)
                 : strdup("-print-file-name=libasan.so");
    if (!option) return ls_fail_memory(error);
    LS_TRY(ask(out, toolchain, option, error));
    /* A compiler that does not find the file repeats its name. */
    if (**out != '/') free(LS_TAKE(*out));
    return LS_OK;
}
