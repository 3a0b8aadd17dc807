/* What the linker read, and where a new library would hide one of those. */
#include "base/file.h"
#include "toolchain/reads/reads.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void ls_linker_trace_read(ls_words *out, const char *trace, const char *folder) {
    LS_AUTO_WORDS lines = {0};
    ls_words_add_parts(&lines, trace, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        /* Some linkers put a member after its archive. */
        char *member = strstr(lines.items[i], ".a(");
        if (member) member[strlen(".a")] = '\0';
        LS_AUTO(char) *file = ls_file_join(folder, lines.items[i]);
        if (!file || (access(file, F_OK) == 0 && !ls_list_contains(ls_words_list(out), file)))
            ls_words_add(out, file);
    }
    out->failed |= lines.failed;
}

/* A thin archive and a linker script name further files, which not every linker lists. */
static bool holds_its_own_code(const char *file) {
    static const char *const magics[] = {"\177ELF", "!<arch>", NULL};
    char start[sizeof "!<arch>"] = {0};
    const int descriptor = open(file, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool has_start = read(descriptor, start, sizeof start - 1) > 0;
    close(descriptor);
    return has_start && ls_starts_with_any(start, magics);
}

static void add_once(ls_words *words, const char *word) {
    if (!word || !ls_list_contains(ls_words_list(words), word)) ls_words_add(words, word);
}

static void add_library_names(ls_words *names, const char *library) {
    LS_AUTO(char) *shared = *library == ':' ? strdup(library + 1) : ls_format("lib%s.so", library);
    LS_AUTO(char) *archive = ls_format("lib%s.a", library);
    add_once(names, shared);
    add_once(names, archive);
}

static void add_folder(ls_words *folders, ls_inputs *inputs, const char *name) {
    LS_AUTO(char) *folder = name ? ls_file_join(inputs->folder, name) : NULL;
    /* The compiler's own folders come by many names, which will go on meaning the same. */
    LS_AUTO(char) *real = folder && ls_is_system_file(folder) ? realpath(folder, NULL) : NULL;
    add_once(folders, real ? real : folder);
}

void ls_reads_add_libraries(ls_inputs *inputs, const ls_words *linked, const ls_words *plan) {
    LS_AUTO_WORDS searched = {0}, folders = {0}, names = {0};
    ls_words_add(&searched, "/usr/local/lib"); /* The linker's own addition. */
    ls_words_add_parts(&searched, getenv("LIBRARY_PATH"), ':');
    add_library_names(&names, "m");
    for (const char *const *word = ls_words_list(plan); *word; word++) {
        const bool is_folder = ls_after(*word, "-L");
        if (!is_folder && !ls_after(*word, "-l")) continue;
        const char *value = (*word)[2] || !word[1] ? *word + 2 : word[1];
        if (is_folder)
            ls_words_add(&searched, value);
        else
            add_library_names(&names, value);
    }
    for (const char *const *file = ls_words_list(linked); *file; file++) {
        if (!ls_inputs_add(inputs, LS_INPUT_FILE, *file)) continue;
        LS_AUTO(char) *folder = ls_file_folder(*file);
        const bool is_runtime = ls_is_system_file(*file) || ls_folder_holds(folder, "libc.so") ||
                                ls_folder_holds(folder, "libgcc.a");
        inputs->has_unknown |= !is_runtime && !holds_its_own_code(*file);
        /* A script, such as libgcc_s.so, may have named it without a folder. */
        if (is_runtime && !ls_file_has_extension(*file, ".o"))
            add_once(&names, ls_file_basename(*file));
    }
    for (size_t i = 0; i < searched.count; i++) add_folder(&folders, inputs, searched.items[i]);
    for (size_t i = 0; i < folders.count; i++)
        for (size_t k = 0; k < names.count; k++)
            ls_inputs_add_in(inputs, folders.items[i], names.items[k]);
    inputs->has_unknown |= !linked->count || !plan->count || linked->failed || searched.failed ||
                           folders.failed || names.failed;
}
