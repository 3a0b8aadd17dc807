#include "path/program/named_files.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/cache.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* What would take the copies past either limit is linked. */
enum { COPIED_BYTES = 64 << 20, COPIED_FILES = 1000 };
/* Named files carry this time, the start of the year 2000, until something writes to them. */
static const struct timespec prop_time = {.tv_sec = 946684800};

static void add_pair(ls_words *pairs, const char *name, const char *source) {
    ls_words_add(pairs, name);
    ls_words_add(pairs, source);
}

static bool leads_upwards(const char *name) {
    for (const char *dots = name; (dots = strstr(dots, "..")); dots++)
        if ((dots == name || dots[-1] == '/') && (!dots[2] || dots[2] == '/')) return true;
    return false;
}

/* False if the file is past the limits. */
static bool add_copy(ls_named_files *named, const char *name, const char *source) {
    struct stat found;
    if (!source || stat(source, &found) != 0 || !S_ISREG(found.st_mode) ||
        access(source, R_OK) != 0 || named->copies.count / 2 >= COPIED_FILES ||
        named->copied_bytes + (uint64_t)found.st_size > COPIED_BYTES)
        return false;
    named->copied_bytes += (uint64_t)found.st_size;
    add_pair(&named->copies, name, source);
    return true;
}

/* False if the folder is past the limits, so that only a part was added. */
static bool add_folder_copy(ls_named_files *named, const char *name, const char *source) {
    LS_AUTO_WORDS files = {0};
    bool fits = ls_folder_list(&files, source, true, NULL) == LS_OK && files.count <= COPIED_FILES;
    for (size_t i = 0; fits && i < files.count; i++) {
        LS_AUTO(char) *inner_name = ls_file_join(name, files.items[i]);
        LS_AUTO(char) *inner_source = ls_file_join(source, files.items[i]);
        fits = add_copy(named, inner_name, inner_source);
    }
    ls_words_add(&named->folders, name);
    return fits;
}

/* A file that the program is to make needs the folder that would hold it. */
static void add_parent(ls_named_files *named, const char *name, const char *source) {
    LS_AUTO(char) *parent = ls_file_folder(name), *source_parent = ls_file_folder(source);
    if (strchr(name, '/') && source_parent && ls_is_folder(source_parent))
        ls_words_add(&named->folders, parent);
}

static ls_status add_name(ls_named_files *named, const char *text, size_t length,
                          const char *folder, ls_error *error) {
    while (length && text[length - 1] == '/') length--;
    LS_AUTO(char) *name = strndup(text, length);
    LS_AUTO(char) *source = name ? ls_file_join(folder, name) : NULL;
    if (!source) return ls_fail_memory(error);
    if (*text == '/' || !name[strspn(name, "./")] || leads_upwards(name)) return LS_OK;
    if (access(source, F_OK) != 0)
        add_parent(named, name, source);
    else if (!(ls_is_folder(source) ? add_folder_copy : add_copy)(named, name, source))
        add_pair(&named->links, name, source);
    const bool failed = named->links.failed || named->copies.failed || named->folders.failed;
    return failed ? ls_fail_memory(error) : LS_OK;
}

/* A name may be the word, or a part of it, as in --data=in.txt and sh -c './sort <in.txt'. */
static ls_status add_names_in(ls_named_files *named, const char *word, const char *folder,
                              ls_error *error) {
    static const char separators[] = " \t\n=,:;<>|&()'\"";
    LS_TRY(add_name(named, word, strlen(word), folder, error));
    const char *value = strchr(word, '=');
    if (value && strpbrk(++value, separators))
        LS_TRY(add_name(named, value, strlen(value), folder, error));
    for (const char *part = strpbrk(word, separators) ? word : ""; *part;) {
        const size_t length = strcspn(part, separators);
        LS_TRY(add_name(named, part, length, folder, error));
        part += length + (part[length] != '\0');
    }
    return LS_OK;
}

static ls_status add_argument(ls_words *words, ls_named_files *named, const char *word,
                              const char *folder, ls_error *error) {
    const char *equals = strchr(word, '='), *name = equals ? equals + 1 : word;
    LS_AUTO(char) *file = ls_file_join(folder, name);
    if (!file) return ls_fail_memory(error);
    const bool lies_outside = leads_upwards(name) && access(file, F_OK) == 0;
    LS_AUTO(char) *changed = ls_format("%.*s%s", (int)(name - word), word, file);
    ls_words_add(words, lies_outside ? changed : word);
    if (words->failed) return ls_fail_memory(error);
    return lies_outside ? LS_OK : add_names_in(named, word, folder, error);
}

/* Code runs where it lies, since it may look for its own neighbours. */
static bool is_code(const char *file) {
    static const char *const scripts[] = {".sh", ".py", ".pl", ".rb", ".js", ".lua", ".jar"};
    struct stat found;
    if (stat(file, &found) != 0 || !S_ISREG(found.st_mode)) return false;
    for (size_t i = 0; i < LS_LENGTH_OF(scripts); i++)
        if (ls_file_has_extension(file, scripts[i])) return true;
    return access(file, X_OK) == 0;
}

ls_status ls_named_files_add_command(ls_words *words, ls_named_files *named, const char *command,
                                     const char *folder, ls_error *error) {
    LS_AUTO(char) *base = NULL;
    LS_AUTO_WORDS given = {0};
    LS_TRY(ls_make_absolute(&base, folder, error));
    LS_TRY(ls_words_split(&given, command, error));
    if (!given.count) return ls_fail(error, LS_E_ARGUMENT, "a command is empty: name a program");
    for (size_t i = 0; i < given.count; i++) {
        const char *word = given.items[i];
        LS_AUTO(char) *file = ls_file_join(base, word);
        if (!file) return ls_fail_memory(error);
        if (i == 0)
            ls_words_add(words, is_code(file) || strchr(word, '/') ? file : word);
        else if (is_code(file))
            ls_words_add(words, file);
        else
            LS_TRY(add_argument(words, named, word, base, error));
    }
    return words->failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_named_files_add_arguments(ls_words *words, ls_named_files *named,
                                       const char *const *arguments, const char *folder,
                                       ls_error *error) {
    LS_AUTO(char) *base = NULL;
    LS_TRY(ls_make_absolute(&base, folder, error));
    for (; arguments && *arguments; arguments++)
        LS_TRY(add_argument(words, named, *arguments, base, error));
    return LS_OK;
}

static ls_status make_link(const char *file, const char *source, ls_error *error) {
    return symlink(source, file) == 0 ? LS_OK : ls_fail_errno(error, "cannot link to %s", source);
}

static ls_status make_copy(const char *file, const char *source, ls_error *error) {
    LS_AUTO_TEXT bytes = {0};
    LS_TRY(ls_file_read(&bytes, source, COPIED_BYTES, error));
    LS_TRY(ls_file_write(file, ls_text_string(&bytes), bytes.length, error));
    if (access(source, X_OK) != 0 || chmod(file, S_IRWXU) == 0) return LS_OK;
    return ls_fail_errno(error, "cannot copy %s", source);
}

static ls_status lay_out(const ls_words *pairs, const char *folder,
                         ls_status (*make)(const char *, const char *, ls_error *),
                         ls_error *error) {
    for (size_t i = 0; i + 1 < pairs->count; i += 2) {
        LS_AUTO(char) *file = ls_file_join(folder, pairs->items[i]);
        LS_AUTO(char) *parent = file ? ls_file_folder(file) : NULL;
        if (!parent) return ls_fail_memory(error);
        /* It was named twice, or it lies in a folder that is linked. */
        if (access(file, F_OK) == 0) continue;
        LS_TRY(ls_folder_make(parent, error));
        LS_TRY(make(file, pairs->items[i + 1], error));
        const struct timespec times[] = {prop_time, prop_time};
        if (utimensat(AT_FDCWD, file, times, AT_SYMLINK_NOFOLLOW) != 0)
            return ls_fail_errno(error, "cannot set the time of %s", file);
    }
    return LS_OK;
}

ls_status ls_named_files_lay_out(const ls_named_files *named, const char *folder, ls_error *error) {
    LS_TRY(lay_out(&named->links, folder, make_link, error));
    for (size_t i = 0; i < named->folders.count; i++) {
        LS_AUTO(char) *inner = ls_file_join(folder, named->folders.items[i]);
        LS_TRY(inner ? ls_folder_make(inner, error) : ls_fail_memory(error));
    }
    return lay_out(&named->copies, folder, make_copy, error);
}

bool ls_is_untouched_copy(const struct stat *found) {
    return found->st_mtim.tv_sec == prop_time.tv_sec && found->st_mtim.tv_nsec == prop_time.tv_nsec;
}

void ls_named_files_clear(ls_named_files *named) {
    ls_words_clear(&named->links);
    ls_words_clear(&named->copies);
    ls_words_clear(&named->folders);
}
