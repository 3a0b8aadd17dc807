/* A compiled path built again, to watch what it does. Such a build never gives a verdict. */
#include "base/error.h"
#include "base/process.h"
#include "path/branches.h"
#include "path/compiled/path.h"
#include "toolchain/target/target.h"
#include <unistd.h>

/* Unoptimised code has the branches of its source. clang needs telling to keep and number them. */
static void add_coverage_flags(ls_words *command, const ls_toolchain *toolchain) {
    ls_words_add_all(command, (const char *[]){"-fno-sanitize=all", "-g", "-gdwarf-4", NULL});
    if (ls_toolchain_is_clang(toolchain))
        ls_words_add_all(command,
                         (const char *[]){"-fsanitize-coverage=bb,no-prune,trace-pc,trace-cmp",
                                          "-fdebug-info-for-profiling", NULL});
    else
        ls_words_add(command, "-fsanitize-coverage=trace-pc,trace-cmp");
}

static ls_status build(ls_path **out, const ls_compiled_path *path, ls_instrument instrument,
                       const char *level, ls_error *error) {
    static const char wraps[] = "-Wl,--wrap=memcmp,--wrap=strcmp,--wrap=strncmp,--wrap=strcasecmp,"
                                "--wrap=strncasecmp,--wrap=strstr";
    static const char *const traps[] = {
        "-fsanitize=signed-integer-overflow,bounds,float-cast-overflow",
        "-fsanitize-undefined-trap-on-error", NULL};
    LS_AUTO_WORDS compile = {0}, link = {0};
    ls_words_add_all(&compile, ls_words_list(&path->toolchain->compile));
    ls_words_add_all(&compile, (const char *[]){"-w", "-fno-lto", level, NULL});
    ls_words_add_all(&link, ls_words_list(&path->toolchain->link));
    if (instrument == LS_FOR_COVERAGE) {
        add_coverage_flags(&compile, path->toolchain);
        ls_words_add(&link, wraps);
    } else {
        ls_words_add_all(&compile, traps);
    }
    if (compile.failed || link.failed) return ls_fail_memory(error);
    ls_toolchain toolchain = *path->toolchain; /* Borrows all but the command. */
    toolchain.compile = compile;
    toolchain.link = link;
    LS_AUTO(char) *module = NULL;
    LS_TRY(ls_compiled_build(&module, path, &toolchain, error));
    return ls_path_on_module(out, &path->path, module, path->toolchain, error);
}

ls_status ls_compiled_instrumented(ls_path **out, const ls_path *base, ls_instrument instrument,
                                   ls_error *error) {
    const ls_compiled_path *path = (const ls_compiled_path *)base;
    if (!path->file || path->symbol || !ls_toolchain_is_like_gcc(path->toolchain)) return LS_OK;
    const ls_status status = build(out, path, instrument, "-O0", error);
    /* Some intrinsics and asm compile only once their operands are folded to constants. */
    if (status != LS_E_BUILD || base->abilities & LS_IS_UNOPTIMISED) return status;
    return build(out, path, instrument, NULL, error);
}

/* Not those of system headers, nor of the thunk, whose file is gone by now. */
static void keep_users_branches(ls_branches *branches) {
    size_t kept = 0;
    bool is_users = false;
    for (uint32_t i = 0, file = UINT32_MAX; i < branches->count; i++) {
        const char *name = branches->files.items[branches->items[i].file];
        if (file != branches->items[i].file)
            is_users = access(name, F_OK) == 0 && !ls_is_system_file(name);
        file = branches->items[i].file;
        if (is_users) branches->items[kept++] = branches->items[i];
    }
    branches->count = kept;
}

ls_status ls_compiled_branches(ls_branches *out, const ls_path *base, ls_error *error) {
    enum { PATIENCE_SECONDS = 600, LONGEST_LISTING = 1 << 28 };
    const ls_compiled_path *path = (const ls_compiled_path *)base;
    LS_AUTO(char) *objdump = ls_target_tool(path->source->toolchain, "objdump");
    if (!objdump) return ls_fail_memory(error);
    const char *const argv[] = {objdump, "-d", "-l", "--no-show-raw-insn", path->module, NULL};
    const ls_command command = {.argv = argv, .environment = (const char *[]){"LC_ALL=C", NULL}};
    LS_AUTO_CAPTURE capture = {.timeout = PATIENCE_SECONDS, .limit = LONGEST_LISTING};
    LS_TRY(ls_process_run(&capture, &command, error));
    if (!ls_capture_succeeded(&capture) || !capture.out.data)
        return ls_fail(error, LS_E_IO, "objdump cannot read the build");
    if (!ls_branches_read(out, capture.out.data)) return ls_fail_memory(error);
    keep_users_branches(out);
    return LS_OK;
}
