#include "path/sanitized/sanitized.h"

#include "base/error.h"
#include "path/compiled/path.h"
#include "path/pieces/path.h"
#include "path/program/path.h"
#include "toolchain/project/project.h"
#include <string.h>

const char *ls_sanitizers_flag(ls_sanitizers sanitizers) {
    return sanitizers == LS_ASAN_AND_UBSAN ? "-fsanitize=address,undefined,float-cast-overflow"
                                           : "-fsanitize=undefined,float-cast-overflow";
}

void ls_command_add_unfolded(ls_words *out, const ls_words *command) {
    const char *const *words = ls_words_list(command);
    const size_t driver = ls_command_driver_length(words);
    for (size_t i = 0; i < driver; i++) ls_words_add(out, words[i]);
    ls_words_add(out, LS_UNFOLDED_FLAG);
    ls_words_add_all(out, words + driver);
}

/* A function's worker sets the like itself. */
static const char *const program_environment[] = {
    "ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1:allocator_may_return_null=1:"
    "print_legend=0:malloc_context_size=4:allow_addr2line=1:verify_asan_link_order=0",
    "UBSAN_OPTIONS=print_stacktrace=0", NULL};

/* The path's own flags stay, since some of them define what C does not, as -fwrapv does. */
static ls_status add_sanitizers(ls_toolchain **out, const ls_toolchain *plain,
                                const char *const *added, ls_error *error) {
    LS_AUTO_TEXT compiler = {0};
    LS_AUTO_WORDS flags = {0};
    ls_text_add_shell_word(&compiler, plain->compile.items[0]);
    ls_command_add_unfolded(&flags, &plain->compile);
    ls_words_add_all(&flags, added);
    ls_words_add_all(&flags, ls_words_list(&plain->link));
    if (compiler.failed || flags.failed) return ls_fail_memory(error);
    ls_build_options options = ls_build_defaults();
    options.compiler = compiler.data;
    options.flags = ls_words_list(&flags) + 1;
    options.with = ls_words_list(&plain->with);
    options.folder = plain->folder;
    options.cache = plain->cache;
    return ls_toolchain_new(out, &options, error);
}

ls_status ls_path_sanitized(ls_path **out, const ls_path *given, ls_sanitizers sanitizers,
                            ls_error *error) {
    *out = NULL;
    const ls_path *plain = ls_path_unjoined(given);
    const ls_compiled_path *compiled = (const ls_compiled_path *)plain;
    const bool is_function = plain->kind == &ls_compiled_kind && !compiled->symbol;
    ls_translation unit = is_function ? ls_path_translation(plain) : (ls_translation){0};
    const ls_toolchain *own =
        is_function ? compiled->toolchain : ls_program_source(plain, &unit.file);
    if (!own)
        return ls_fail(error, LS_E_ARGUMENT, "%s has no source to build with sanitizers",
                       plain->name);
    LS_AUTO(ls_toolchain) *toolchain = NULL;
    LS_AUTO(char) *built = NULL;
    const char *const flags[] = {ls_sanitizers_flag(sanitizers), "-fno-sanitize-recover=all", "-g",
                                 "-w", NULL};
    LS_TRY(add_sanitizers(&toolchain, own, flags, error));
    /* The project's other files have commands of their own. These copies borrow all else. */
    ls_toolchain side;
    ls_project project;
    if (unit.side && unit.side->project) {
        side = *unit.side;
        project = *side.project;
        project.first_flag = LS_UNFOLDED_FLAG;
        project.last_flags = flags;
        side.project = &project;
        unit.side = &side;
    }
    LS_TRY(ls_build(&built, toolchain, is_function ? LS_PRODUCT_MODULE : LS_PRODUCT_PROGRAM, unit,
                    error));
    if (!is_function)
        return ls_path_on_executable(out, plain, built, toolchain, program_environment, error);
    LS_AUTO(ls_path) *path = NULL;
    LS_TRY(ls_path_on_module(&path, plain, built, toolchain, error));
    LS_TRY(ls_path_join_like(&path, given, error));
    *out = LS_TAKE(path);
    return LS_OK;
}

ls_status ls_sanitized_read(ls_undefined *found, const ls_outcome *outcome, ls_error *error) {
    if (!outcome->printed) return LS_OK;
    LS_TRY(ls_undefined_read(found, outcome->printed, error));
    const bool is_unexplained = !found->message && ls_outcome_finished(outcome);
    const char *complaint = is_unexplained ? strstr(outcome->printed, "Sanitizer") : NULL;
    if (!complaint) return LS_OK;
    while (complaint > outcome->printed && complaint[-1] != '\n') complaint--;
    return ls_fail(error, LS_E_IO, "%.*s", (int)strcspn(complaint, "\n"), complaint);
}
