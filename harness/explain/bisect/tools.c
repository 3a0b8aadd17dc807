#include "explain/bisect/tools.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include <string.h>
#include <sys/stat.h>

enum { TOOL_SECONDS = 600, LONGEST_OUTPUT = 1 << 20 };

ls_status ls_toolchain_with_command(ls_toolchain **out, const ls_toolchain *base,
                                    const ls_text *command, ls_error *error) {
    if (command->failed) return ls_fail_memory(error);
    ls_build_options options = ls_build_defaults();
    options.compiler = ls_text_string(command);
    options.folder = base->folder;
    options.cache = base->cache;
    options.with = ls_words_list(&base->with); /* Fortran finds its modules there. */
    return ls_toolchain_new(out, &options, error);
}

ls_status ls_toolchain_with_flags(ls_toolchain **out, const ls_toolchain *base,
                                  const char *const *flags, const char *const *more_flags,
                                  ls_error *error) {
    const char *const *const lists[] = {ls_words_list(&base->compile), ls_words_list(&base->link),
                                        flags, more_flags};
    LS_AUTO_TEXT command = {0};
    for (size_t i = 0; i < LS_LENGTH_OF(lists); i++)
        for (const char *const *word = lists[i]; word && *word; word++) {
            if (command.length) ls_text_add(&command, " ");
            ls_text_add_shell_word(&command, *word);
        }
    return ls_toolchain_with_command(out, base, &command, error);
}

static bool find_file(struct stat *out, const ls_toolchain *toolchain, const char *name) {
    LS_AUTO(char) *file = ls_file_join(toolchain->folder, name);
    return file && stat(file, out) == 0;
}

bool ls_toolchain_same_file(const ls_toolchain *one, const char *file, const ls_toolchain *other,
                            const char *other_file) {
    struct stat found, other_found;
    /* A missing file is for the build to report. */
    if (!find_file(&found, one, file) || !find_file(&other_found, other, other_file))
        return strcmp(file, other_file) == 0;
    return found.st_dev == other_found.st_dev && found.st_ino == other_found.st_ino;
}

ls_status ls_tool_run(ls_text *out, const ls_toolchain *toolchain, const ls_words *command,
                      ls_error *error) {
    if (command->failed) return ls_fail_memory(error);
    /* gcc translates even the "[enabled]" of its list of optimisations. */
    const ls_command tool = {.argv = ls_words_list(command),
                             .environment = (const char *[]){"LC_ALL=C", NULL},
                             .folder = toolchain->folder};
    LS_AUTO_CAPTURE capture = {.timeout = TOOL_SECONDS, .limit = LONGEST_OUTPUT};
    LS_TRY(ls_process_run(&capture, &tool, error));
    if (!ls_capture_succeeded(&capture))
        return ls_fail(error, LS_E_BUILD, "%s failed: %s", command->items[0],
                       ls_text_string(&capture.err));
    ls_text_add(out, ls_text_string(&capture.out));
    return out->failed ? ls_fail_memory(error) : LS_OK;
}
