/* The compiler lists the headers that it read, but not where it looked first, nor what it looked
 * for in vain. So each search is made again here. */
#include "base/file.h"
#include "toolchain/reads/depfile.h"
#include "toolchain/reads/mentions.h"
#include "toolchain/reads/reads.h"
#include <string.h>

enum { LONGEST_SOURCE = 1 << 28 };

typedef struct search {
    ls_inputs *inputs;
    ls_words folders; /* In order; the first few are for quoted names alone. */
    size_t quoted_count;
    ls_words computing; /* The folders of the files in which a macro names a header. */
} search;

static void clear_search(search *all) {
    ls_words_clear(&all->folders);
    ls_words_clear(&all->computing);
}

static void read_folders(search *all, const ls_words *settings) {
    bool is_in_list = false;
    for (const char *const *line = ls_words_list(settings); *line; line++) {
        is_in_list = ls_after(*line, "#include ") || (is_in_list && **line == ' ');
        if (ls_after(*line, "#include <")) all->quoted_count = all->folders.count;
        if (is_in_list && **line == ' ') ls_words_add(&all->folders, *line + 1);
    }
}

/* Gives whether the header is there. */
static bool look_in(const search *all, const char *folder, const char *name, bool by_user) {
    /* A precompiled header would be taken in its place. No system header can bring one in. */
    static const char *const precompiled[] = {".gch", ".pch"};
    for (size_t i = 0; by_user && i < LS_LENGTH_OF(precompiled); i++) {
        LS_AUTO(char) *twin = ls_format("%s%s", name, precompiled[i]);
        all->inputs->has_unknown |= ls_inputs_add_in(all->inputs, folder, twin);
    }
    return ls_inputs_add_in(all->inputs, folder, name);
}

static void seek(const search *all, const char *own_folder, int form, const char *name) {
    const bool by_user = !ls_is_system_file(own_folder);
    const bool goes_on = form == LS_MENTION_NEXT;
    if (form != LS_MENTION_ANGLED && look_in(all, own_folder, name, by_user) && !goes_on) return;
    for (size_t i = form == LS_MENTION_ANGLED ? all->quoted_count : 0; i < all->folders.count; i++)
        if (look_in(all, all->folders.items[i], name, by_user) && !goes_on) return;
}

static void add_mentioned(search *all, const char *own_folder, const char *text) {
    ls_mentions found = {0};
    ls_mentions_read(&found, text);
    for (const char *const *entry = ls_words_list(&found.headers); *entry; entry++)
        seek(all, own_folder, **entry, *entry + 1);
    if (found.has_computed && !ls_list_contains(ls_words_list(&all->computing), own_folder))
        ls_words_add(&all->computing, own_folder);
    all->inputs->has_unknown |= found.has_unknown || found.headers.failed;
    ls_words_clear(&found.headers);
}

static void add_read(search *all, const char *name) {
    if (ls_after(name, all->inputs->scratch)) return;
    LS_AUTO(char) *file = ls_file_join(all->inputs->folder, name);
    LS_AUTO(char) *folder = file ? ls_file_folder(file) : NULL;
    LS_AUTO_TEXT text = {0};
    if (folder && ls_inputs_add(all->inputs, LS_INPUT_FILE, file) &&
        ls_file_read(&text, file, LONGEST_SOURCE, NULL) == LS_OK &&
        strlen(ls_text_string(&text)) == text.length)
        add_mentioned(all, folder, ls_text_string(&text));
    else
        all->inputs->has_unknown = true;
}

/* A macro may have named any file that was read, from any folder that leads to it. */
static void add_computed(const search *all, const ls_words *read) {
    for (const char *const *folder = ls_words_list(&all->folders); *folder; folder++) {
        LS_AUTO(char) *absolute = ls_file_join(all->inputs->folder, *folder);
        LS_AUTO(char) *real = absolute ? realpath(absolute, NULL) : NULL;
        for (const char *const *file = ls_words_list(read); *file; file++) {
            const char *name = ls_after(*file, *folder);
            if (!name && real) name = ls_after(*file, real);
            if (!name && **file != '/') name = *file; /* gcc drops a leading "./". */
            for (size_t i = 0; name && i < all->computing.count; i++)
                seek(all, all->computing.items[i], LS_MENTION_NEXT, name + strspn(name, "/"));
        }
    }
}

static void add_flags(search *all, const ls_toolchain *toolchain) {
    for (const char *const *flag = ls_words_list(&toolchain->compile) + 1; *flag; flag++) {
        if (flag[1] && (strcmp(*flag, "-include") == 0 || strcmp(*flag, "-imacros") == 0))
            seek(all, toolchain->folder, LS_MENTION_QUOTED, flag[1]);
        const char *header = ls_after(*flag, LS_INCLUDE_FLAG);
        if (header && *header) seek(all, toolchain->folder, LS_MENTION_QUOTED, header);
        if (ls_after(*flag, "-D") || strcmp(flag[-1], "-D") == 0)
            add_mentioned(all, toolchain->folder, *flag);
    }
}

/* To the compiler, another extension may mean a language that reads files in other ways. */
static bool has_known_language(const ls_toolchain *toolchain, const char *file) {
    const char *extension = strrchr(file, '.');
    return extension && (ls_list_contains(toolchain->language->extensions, extension) ||
                         strcmp(extension, ".h") == 0);
}

void ls_reads_add_sources(ls_inputs *inputs, const ls_toolchain *toolchain, const char *file,
                          const char *text) {
    if (file) ls_inputs_add(inputs, LS_INPUT_FILE, file);
    if (!toolchain->is_transparent) return;
    __attribute__((cleanup(clear_search))) search all = {.inputs = inputs};
    read_folders(&all, &toolchain->settings);
    LS_AUTO(char) *depfile = ls_file_join(inputs->scratch, LS_DEPFILE);
    LS_AUTO_TEXT rule = {0};
    LS_AUTO_WORDS read = {0};
    /* Assembly that is not preprocessed gets no list. */
    const bool has_list = depfile && ls_file_read(&rule, depfile, LONGEST_SOURCE, NULL) == LS_OK;
    const bool needs_list = !file || !ls_file_has_extension(file, ".s") || strstr(file, ".S");
    ls_depfile_read(&read, ls_text_string(&rule));
    if (file && !ls_list_contains(ls_words_list(&read), file)) ls_words_add(&read, file);
    for (size_t i = 0; i < read.count; i++) add_read(&all, read.items[i]);
    if (file) look_in(&all, toolchain->folder, file, true);
    if (text) add_mentioned(&all, toolchain->folder, text);
    add_flags(&all, toolchain);
    if (all.computing.count) add_computed(&all, &read);
    inputs->has_unknown |= (needs_list && !has_list) ||
                           (file && !has_known_language(toolchain, file)) || !all.folders.count ||
                           all.folders.failed || all.computing.failed || read.failed;
}
