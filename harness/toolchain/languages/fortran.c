/* A Fortran file compiles only once the modules that it uses have been written. */
#include "toolchain/languages/language.h"

#include "base/error.h"
#include "base/file.h"
#include "format/slice.h"
#include "toolchain/toolchain.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

static size_t name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return length;
}

/* Adds, in lower case, the name that follows the keyword in each statement that starts with it. */
static void add_names(ls_words *out, const char *text, const char *keyword) {
    const size_t length = strlen(keyword);
    for (const char *end; *text; text = end + (*end != '\0')) {
        end = text + strcspn(text, ";\n");
        const char *start = text + strspn(text, " \t");
        if (name_length(start) != length || strncasecmp(start, keyword, length) != 0) continue;
        start += length + strspn(start + length, " \t");
        const char *colons = *start == ',' ? memmem(start, (size_t)(end - start), "::", 2) : NULL;
        if (colons) start = colons;
        start += strspn(start, " \t:(");
        LS_AUTO(char) *name = strndup(start, name_length(start));
        for (char *c = name; c && *c; c++) *c = (char)tolower((unsigned char)*c);
        ls_words_add(out, name);
    }
}

/* A file that cannot be read has none; its compiler will say why. */
static ls_status read_names(ls_words *out, const char *file, bool are_used, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    if (ls_file_read(&text, file, LS_MAX_HELD_BYTES, NULL) == LS_E_MEMORY)
        return ls_fail_memory(error);
    add_names(out, ls_text_string(&text), are_used ? "use" : "module");
    if (are_used) add_names(out, ls_text_string(&text), "submodule");
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

typedef struct walk {
    ls_build_site *site;
    ls_compilation job;
    const char *folder; /* That the names of files start from. */
    ls_words seen;
} walk;

static void clear_walk(walk *all) { ls_words_clear(&all->seen); }

static ls_status write_used_modules(walk *all, const char *file, ls_error *error) {
    ls_words_add(&all->seen, file);
    LS_AUTO_WORDS used = {0};
    LS_TRY(all->seen.failed ? ls_fail_memory(error) : read_names(&used, file, true, error));
    for (const char *const *each = ls_words_list(all->job.neighbours); used.count && *each;
         each++) {
        LS_AUTO(char) *other = ls_file_join(all->folder, *each);
        if (!other) return ls_fail_memory(error);
        if (ls_list_contains(ls_words_list(&all->seen), other)) continue;
        LS_AUTO_WORDS defined = {0};
        LS_TRY(read_names(&defined, other, false, error));
        bool is_used = false;
        for (size_t i = 0; i < defined.count; i++)
            is_used |= ls_list_contains(ls_words_list(&used), defined.items[i]);
        if (!is_used) continue;
        LS_TRY(write_used_modules(all, other, error));
        LS_TRY(ls_compilation_run(all->site, &all->job, (const char *[]){"-fsyntax-only", NULL},
                                  other, error));
    }
    return LS_OK;
}

static void add_command_from(ls_words *out, const ls_toolchain *toolchain) {
    const char *const *word = ls_words_list(&toolchain->compile);
    ls_words_add_file(out, strchr(*word, '/') ? toolchain->folder : NULL, *word);
    while (*++word) {
        const char *folder = ls_after(*word, "-I");
        if (!folder) folder = ls_after(*word, "-J");
        ls_words_add(out, folder ? "-I" : *word);
        if (folder)
            ls_words_add_file(out, toolchain->folder, !*folder && word[1] ? *++word : folder);
    }
    ls_words_add_all(out, (const char *[]){"-I", toolchain->folder, NULL});
}

ls_status ls_compile_fortran(ls_build_site *site, const ls_compilation *job, ls_error *error) {
    /* gfortran takes a module from its own folder first, and the user's may hold a stale one. */
    LS_AUTO_WORDS command = {0};
    add_command_from(&command, job->toolchain);
    LS_AUTO(char) *scratch = strdup(site->scratch);
    LS_AUTO(char) *file = ls_file_join(job->toolchain->folder, job->file);
    if (!scratch || !file || command.failed) return ls_fail_memory(error);
    ls_toolchain moved = *job->toolchain; /* Borrows the rest. */
    moved.compile = command;
    moved.folder = scratch;
    __attribute__((cleanup(clear_walk))) walk all = {site, *job, .folder = job->toolchain->folder};
    all.job.toolchain = &moved;
    LS_TRY(write_used_modules(&all, file, error));
    const char *const words[] = {
        "-fPIC", "-ffunction-sections", "-fdata-sections", "-c", "-o", site->output, NULL};
    return ls_compilation_run(site, &all.job, words, file, error);
}

bool ls_fortran_names_symbol(const char *text, const char *symbol) {
    static const char mark[] = "_MOD_";
    const char *in_module = strstr(symbol, mark),
               *name = in_module ? in_module + strlen(mark) : symbol;
    size_t length = strlen(name);
    if (length && name[length - 1] == '_') length--;
    for (const char *word = text; length && *word; word += name_length(word) + !name_length(word))
        if (name_length(word) == length && strncasecmp(word, name, length) == 0) return true;
    return false;
}
