/* cmake/Portable.cmake installs what is built here. */
#include "toolchain/target/target.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/run.h"
#include "worker/host/protocol.h"
#include <gnu/lib-names.h>
#include <string.h>

enum { LONGEST_LISTING = 1 << 20 };

typedef struct helper {
    const ls_toolchain *toolchain;
    const char *name;
    ls_words command; /* But for its output. */
} helper;

static void clear_helper(helper *job) { ls_words_clear(&job->command); }

/* Not -march and the like, so that one helper runs on every CPU of the target. */
static void add_target_flags(ls_words *command, const char *const *flags) {
    static const char *const with_value[] = {"-target", "--sysroot", "-isysroot", "-B", NULL};
    static const char *const joined[] = {
        "--target=", "--sysroot=",      "--gcc-toolchain=", "--gcc-install-dir=", "-B",
        "-fuse-ld=", "-mlittle-endian", "--ld-path=",       "--rtlib=",           "--unwindlib=",
        NULL};
    for (; *flags; flags++) {
        const bool has_value = ls_list_contains(with_value, *flags) && flags[1];
        if (has_value) ls_words_add(command, *flags++);
        if (has_value || ls_starts_with_any(*flags, joined)) ls_words_add(command, *flags);
    }
}

static void add_compiler(ls_words *command, const ls_toolchain *toolchain) {
    LS_AUTO_WORDS for_c = {0};
    ls_command_translate(&for_c, ls_words_list(&toolchain->compile), &ls_language_c, NULL);
    if ((command->failed |= for_c.failed)) return;
    const char *const *word = ls_words_list(&for_c);
    for (size_t left = ls_command_driver_length(word); left; left--) ls_words_add(command, *word++);
    add_target_flags(command, word);
    add_target_flags(command, ls_words_list(&toolchain->link));
    ls_words_add_all(command,
                     (const char *[]){"-std=gnu11", "-D_GNU_SOURCE", "-O1", "-w", "-pipe", NULL});
}

static void add_sources(ls_words *command, const char *folder, const char *const *words) {
    static const char *const header_folders[] = {"harness", "include"};
    for (size_t i = 0; i < LS_LENGTH_OF(header_folders); i++) {
        ls_words_add(command, "-I");
        ls_words_add_file(command, folder, header_folders[i]);
    }
    for (; *words; words++)
        if (**words == '-')
            ls_words_add(command, *words);
        else
            ls_words_add_file(command, folder, *words);
}

/* qemu 10 leaves an AArch64 PIE no room for the heap, in which the worker tracks state. So it gets
 * the fixed address that earlier versions chose. Only GNU ld has this option. */
static void add_address(ls_words *command, const ls_toolchain *toolchain) {
    static const char *const other_linker[] = {"-fuse-ld=", "--ld-path=", NULL};
    const char *target = ls_toolchain_target(toolchain);
    if (!target || !ls_after(target, "aarch64")) return;
    for (size_t i = 0; i < command->count; i++)
        if (ls_starts_with_any(command->items[i], other_linker)) return;
    ls_words_add_all(command, (const char *[]){"-no-pie", "-Wl,-Ttext-segment=0x5500000000", NULL});
}

static ls_status make(ls_build_site *site, const void *user, ls_error *error) {
    const helper *job = user;
    LS_AUTO_WORDS command = {0};
    ls_words_add_all(&command, ls_words_list(&job->command));
    ls_words_add_all(&command, (const char *[]){"-o", site->output, NULL});
    LS_AUTO_CAPTURE capture = {0};
    LS_TRY(ls_toolchain_run(&capture, job->toolchain, &command, site, error));
    if (!ls_capture_succeeded(&capture))
        return ls_toolchain_fail(job->toolchain, job->name, &capture, error);
    /* It holds no code under test, so it serves whatever else the compiler may have read. */
    ls_words_clear(&site->inputs.entries);
    site->inputs.has_unknown = false;
    return LS_OK;
}

static ls_status build(char **out, const ls_toolchain *toolchain, const char *name,
                       ls_error *error) {
    LS_TRY(ls_cache_require_execution(toolchain->cache, error));
    LS_AUTO(char) *relative = ls_format("sources/%s.words", name);
    LS_AUTO(char) *file = NULL;
    LS_TRY(relative ? ls_helper_file(&file, relative, error) : ls_fail_memory(error));
    LS_AUTO_TEXT listing = {0};
    LS_TRY(ls_file_read(&listing, file, LONGEST_LISTING, error));
    LS_AUTO_WORDS words = {0}, key = {0};
    ls_words_add_parts(&words, listing.data, '\n');
    LS_AUTO(char) *folder = ls_file_folder(file);
    if (!folder || words.failed) return ls_fail_memory(error);
    if (!words.count) return ls_fail(error, LS_E_IO, "%s is empty: install lockstep again", file);

    __attribute__((cleanup(clear_helper))) helper job = {.toolchain = toolchain, .name = name};
    add_compiler(&job.command, toolchain);
    /* Not the version's whole line, which differs between one compiler's C and C++ drivers. */
    ls_words_add(&key, listing.data);
    ls_words_add(&key, toolchain->version + strcspn(toolchain->version, " "));
    ls_words_add_all(&key, (const char *[]){ls_toolchain_target(toolchain), NULL});
    ls_words_add_all(&key, ls_words_list(&job.command));
    add_sources(&job.command, folder, ls_words_list(&words) + 1);
    add_address(&job.command, toolchain);
    if (job.command.failed) return ls_fail_memory(error);
    const ls_recipe recipe = {.key = &key,
                              .folder = toolchain->folder,
                              .run = toolchain->run,
                              .extension = ".exe",
                              .is_build = true,
                              .make = make,
                              .user = &job};
    return ls_cache_get(out, toolchain->cache, &recipe, error);
}

/* qemu finds the target's loader and libraries under this folder, unless its -L names another. */
static ls_status add_library_root(ls_words *environment, const ls_toolchain *side,
                                  ls_error *error) {
    if (getenv("QEMU_LD_PREFIX")) return LS_OK;
    LS_AUTO_RESPONSE response = {0};
    const ls_question question = {.words = (const char *[]){"-print-file-name=" LIBC_SO, NULL}};
    LS_TRY(ls_toolchain_ask(&response, side, &question, error));
    if (!response.succeeded || *response.out != '/') return LS_OK;
    const int length = (int)(strrchr(response.out, '/') - response.out);
    LS_AUTO(char) *setting = ls_format("QEMU_LD_PREFIX=%.*s/..", length, response.out);
    ls_words_add(environment, setting);
    return LS_OK;
}

ls_status ls_target_add_helper(ls_words *argv, ls_words *environment, const ls_toolchain *side,
                               const char *name, ls_error *error) {
    const bool is_foreign = ls_target_is_foreign(side);
    LS_AUTO(char) *program = NULL;
    LS_TRY(is_foreign ? build(&program, side, name, error) : ls_helper_file(&program, name, error));
    if (is_foreign) LS_TRY(add_library_root(environment, side, error));
    /* qemu may fork while another thread holds a lock of GLib's slice allocator, and then hang. */
    if (side->runner) ls_words_add(environment, "G_SLICE=always-malloc");
    if (side->runner) LS_TRY(ls_words_split(argv, side->runner, error));
    ls_words_add(argv, program);
    return LS_OK;
}

ls_status ls_target_features(ls_words *out, const ls_toolchain *side, ls_error *error) {
    enum { PATIENCE_SECONDS = 60 };
    LS_TRY(ls_target_check(side, error));
    LS_AUTO_WORDS argv = {0}, environment = {0};
    LS_TRY(ls_target_add_helper(&argv, &environment, side, LS_HOST_PROGRAM, error));
    ls_words_add(&argv, LS_HOST_ASK_FEATURES);
    if (argv.failed || environment.failed) return ls_fail_memory(error);
    const ls_command command = {.argv = ls_words_list(&argv),
                                .environment = ls_words_list(&environment),
                                .folder = side->runner_folder};
    LS_AUTO_CAPTURE capture = {.timeout = PATIENCE_SECONDS, .limit = LONGEST_LISTING};
    LS_TRY(ls_process_run(&capture, &command, error));
    if (!ls_capture_succeeded(&capture) || !capture.out.length) {
        const char *said = ls_text_string(&capture.err);
        LS_AUTO(char) *reason =
            *said ? strndup(said, strcspn(said, "\n")) : strdup("it said nothing");
        return reason ? ls_target_fail_runner(side, reason, error) : ls_fail_memory(error);
    }
    ls_words_add_parts(out, capture.out.data, '\n');
    return out->failed ? ls_fail_memory(error) : LS_OK;
}
