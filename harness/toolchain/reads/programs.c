/* The programs that a command starts, their libraries, and the files that set the compiler up. The
 * dynamic loader's own log tells of the first two, whatever the compiler claims. */
#include "base/file.h"
#include "base/process.h"
#include "toolchain/reads/reads.h"
#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#define LOG_NAME "loader-log"
enum { LONGEST_FILE = 1 << 24, LOADER_SECONDS = 600 };

const char *ls_loader_file(void) {
    void *handle = dlopen(LD_SO, RTLD_LAZY | RTLD_NOLOAD);
    const struct link_map *loader = NULL;
    if (!handle) return LD_SO;
    dlinfo(handle, RTLD_DI_LINKMAP, &loader);
    dlclose(handle);
    return loader ? loader->l_name : LD_SO;
}

bool ls_loader_starts(const char *program) {
    LS_AUTO_CAPTURE capture = {.timeout = LOADER_SECONDS, .limit = LONGEST_FILE};
    const ls_command command = {.argv =
                                    (const char *[]){ls_loader_file(), "--verify", program, NULL}};
    return ls_process_run(&capture, &command, NULL) == LS_OK && ls_capture_succeeded(&capture);
}

void ls_reads_watch_programs(ls_words *environment, const char *scratch) {
    LS_AUTO(char) *output = ls_format("LD_DEBUG_OUTPUT=%s/" LOG_NAME, scratch);
    ls_words_add(environment, "LD_DEBUG=libs");
    ls_words_add(environment, output);
}

static void read_log(ls_inputs *inputs, ls_words *programs, const char *file) {
    LS_AUTO_TEXT log = {0};
    LS_AUTO_WORDS lines = {0};
    inputs->has_unknown |= !file || ls_file_read(&log, file, LONGEST_FILE, NULL) != LS_OK;
    if (file) unlink(file);
    ls_words_add_parts(&lines, log.data, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i] + strspn(lines.items[i], " \t0123456789:"), *name;
        if ((name = ls_after(line, "trying file=")) || (name = ls_after(line, "calling init: ")) ||
            (name = ls_after(line, "search cache=")))
            ls_inputs_add(inputs, LS_INPUT_STAMP, name);
        else if ((name = ls_after(line, "initialize program: ")))
            ls_words_add(programs, name);
    }
    inputs->has_unknown |= lines.failed;
}

void ls_reads_add_loaded(ls_inputs *inputs, ls_words *programs) {
    LS_AUTO_WORDS files = {0};
    inputs->has_unknown |= ls_folder_list(&files, inputs->scratch, false, NULL) != LS_OK;
    for (size_t i = 0; i < files.count; i++) {
        LS_AUTO(char) *file = ls_file_join(inputs->scratch, files.items[i]);
        if (ls_after(files.items[i], LOG_NAME)) read_log(inputs, programs, file);
    }
    inputs->has_unknown |= programs->failed;
}

/* Whether it came with the system, or with the compiler: under the parent of the driver's folder.
 */
static bool is_installed(const char *file, const ls_toolchain *toolchain) {
    LS_AUTO(char) *real = file ? realpath(file, NULL) : NULL;
    LS_AUTO(char) *programs = ls_file_folder(toolchain->driver);
    LS_AUTO(char) *prefix = programs ? ls_file_folder(programs) : NULL;
    const char *within = real && prefix ? ls_after(real, prefix) : NULL;
    return real && (ls_is_system_file(real) ||
                    (within && *within == '/' && !ls_is_system_file(toolchain->driver)));
}

static bool is_tool(const char *program) {
    static const char *const names[] = {"cc1", "cc1plus", "collect2", "as",    "*-as",
                                        "ld",  "*-ld",    "ld.*",     "*-ld.*"};
    for (size_t i = 0; i < LS_LENGTH_OF(names); i++)
        if (fnmatch(names[i], ls_file_basename(program), 0) == 0) return true;
    return false;
}

void ls_reads_add_programs(ls_inputs *inputs, const ls_toolchain *toolchain) {
    LS_AUTO_WORDS programs = {0};
    ls_reads_add_loaded(inputs, &programs);
    ls_inputs_add(inputs, LS_INPUT_PROGRAM, toolchain->compile.items[0]);
    size_t drivers = 0;
    for (const char *const *program = ls_words_list(&programs); *program; program++) {
        LS_AUTO(char) *file = ls_find_program(*program, toolchain->folder);
        const bool is_driver = file && strcmp(file, toolchain->driver) == 0;
        drivers += is_driver && !is_tool(*program);
        if (!is_driver && !(is_tool(*program) && is_installed(file, toolchain)))
            inputs->has_unknown = true;
        ls_inputs_add(inputs, LS_INPUT_PROGRAM, *program);
        /* It may have been found on PATH, and started by its full name. */
        if (!is_driver) ls_inputs_add(inputs, LS_INPUT_PROGRAM, ls_file_basename(*program));
    }
    /* Asked for its version, a compiler starts nothing, so a second program is behind a wrapper.
     * A wrapper that is linked statically would not show in the log. */
    const bool is_first_question = !toolchain->version;
    if (!drivers ||
        (is_first_question && (programs.count > 1 || !ls_loader_starts(toolchain->driver))))
        inputs->has_unknown = true;
}

static void add_configuration(ls_inputs *inputs, const ls_toolchain *toolchain, const char *file) {
    LS_AUTO_TEXT text = {0};
    LS_AUTO_WORDS lines = {0}, flags = {0};
    bool is_known = ls_file_read(&text, file, LONGEST_FILE, NULL) == LS_OK;
    ls_words_add_parts(&lines, text.data, '\n');
    for (size_t i = 0; i < lines.count && is_known; i++) {
        const char *line = lines.items[i]; /* A dollar sign puts a flag after the user's. */
        is_known = *line == '#' || ls_words_split(&flags, line + (*line == '$'), NULL) == LS_OK;
    }
    ls_inputs_add(inputs, LS_INPUT_FILE, file);
    if (!is_known || lines.failed || !ls_flags_are_known(ls_words_list(&flags), toolchain->folder))
        inputs->has_unknown = true;
}

/* gcc looks for a file of specs wherever it looks for libraries. */
static void add_places_for_specs(ls_inputs *inputs, const char *path) {
    LS_AUTO_WORDS folders = {0};
    ls_words_add_parts(&folders, path, ':');
    for (size_t i = 0; i < folders.count; i++) ls_inputs_add_in(inputs, folders.items[i], "specs");
    inputs->has_unknown |= folders.failed;
}

static void add_parent(ls_inputs *inputs, const char *file) {
    LS_AUTO(char) *folder = ls_file_folder(file);
    ls_inputs_add(inputs, LS_INPUT_STAMP, folder);
}

void ls_reads_add_settings(ls_inputs *inputs, const ls_toolchain *toolchain,
                           const ls_words *lines) {
    bool is_in_search = false;
    for (size_t i = 0; toolchain->is_transparent && i < lines->count; i++) {
        const char *line = lines->items[i], *name;
        is_in_search = ls_after(line, "#include ") || (is_in_search && *line == ' ');
        if (is_in_search && *line == ' ') {
            ls_inputs_add(inputs, LS_INPUT_FILE, line + 1);
        } else if ((name = ls_after(line, "ignoring ")) && (name = strchr(name, '"'))) {
            LS_AUTO(char) *folder = strndup(name + 1, strcspn(name + 1, "\""));
            ls_inputs_add(inputs, LS_INPUT_FILE, folder);
        } else if ((name = ls_after(line, "Reading specs from "))) {
            ls_inputs_add(inputs, LS_INPUT_FILE, name);
            inputs->has_unknown |= !is_installed(name, toolchain);
        } else if ((name = ls_after(line, "LIBRARY_PATH="))) {
            add_places_for_specs(inputs, name);
        } else if ((name = ls_after(line, "Configuration file: "))) {
            add_configuration(inputs, toolchain, name);
        } else if ((name = strstr(line, " configuration file directory: "))) {
            ls_inputs_add(inputs, LS_INPUT_STAMP, strchr(name, ':') + strlen(": "));
        } else if ((name = ls_after(line, "Selected GCC installation: "))) {
            add_parent(inputs, name); /* clang would choose a newer one. */
        } else if (ls_after(line, "InstalledDir: ")) {
            add_parent(inputs, toolchain->driver); /* It looks there for configuration files. */
        }
    }
}
