#include "toolchain/store/inputs.h"

#include "base/file.h"
#include "base/memory.h"
#include "toolchain/store/digest.h"
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool ls_is_system_file(const char *file) {
    static const char *const folders[] = {"/usr/", "/lib/", "/lib64/", "/bin/"};
    if (strncmp(file, "/usr/local/", strlen("/usr/local/")) == 0 ||
        strncmp(file, "/usr/src/", strlen("/usr/src/")) == 0)
        return false;
    for (size_t i = 0; i < LS_LENGTH_OF(folders); i++)
        if (strncmp(file, folders[i], strlen(folders[i])) == 0) return true;
    return false;
}

static char *find_executable(const char *name, const char *folder) {
    LS_AUTO(char) *file = name ? ls_file_join(folder, name) : NULL;
    return file && access(file, X_OK) == 0 && !ls_is_folder(file) ? realpath(file, NULL) : NULL;
}

char *ls_find_program(const char *program, const char *folder) {
    if (strchr(program, '/')) return find_executable(program, folder);
    const char *next = getenv("PATH");
    for (next = next ? next : "/bin:/usr/bin";; next++) {
        const size_t length = strcspn(next, ":");
        LS_AUTO(char) *name = ls_format("%.*s%s%s", (int)length, next, length ? "/" : "", program);
        char *file = find_executable(name, folder);
        next += length;
        if (file || !*next) return file;
    }
}

static char *locate(int kind, const char *name, const char *folder) {
    return kind == LS_INPUT_PROGRAM ? ls_find_program(name, folder) : ls_file_join(folder, name);
}

/* One missing folder stands for all that was sought in it. */
static void cut_to_first_missing(char *file) {
    for (char *slash; (slash = strrchr(file, '/')) && slash > file;) {
        *slash = '\0';
        if (access(file, F_OK) != 0) continue;
        *slash = '/';
        return;
    }
}

bool ls_inputs_add(ls_inputs *inputs, ls_input_kind kind, const char *name) {
    if (name && strncmp(name, inputs->scratch, strlen(inputs->scratch)) == 0) return false;
    const bool is_program = kind == LS_INPUT_PROGRAM;
    LS_AUTO(char) *file = name ? ls_file_join(is_program ? NULL : inputs->folder, name) : NULL;
    struct stat found;
    const bool exists = file && !is_program && stat(file, &found) == 0;
    if (file && !is_program && !exists) cut_to_first_missing(file);
    LS_AUTO(char) *entry = file ? ls_format("%c%s", kind, file) : NULL;
    ls_words_add(&inputs->entries, entry);
    return exists && S_ISREG(found.st_mode);
}

bool ls_inputs_add_in(ls_inputs *inputs, const char *folder, const char *name) {
    LS_AUTO(char) *file = folder && name ? ls_file_join(folder, name) : NULL;
    return ls_inputs_add(inputs, LS_INPUT_FILE, file);
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void ls_inputs_list(ls_text *manifest, ls_inputs *inputs) {
    const ls_words *entries = &inputs->entries;
    if (inputs->has_unknown) ls_text_add_bytes(manifest, (char[]){LS_INPUT_UNKNOWN, '\0'}, 2);
    if (entries->count) qsort(entries->items, entries->count, sizeof *entries->items, by_text);
    for (size_t i = 0; i < entries->count; i++)
        if (!i || strcmp(entries->items[i - 1], entries->items[i]) != 0)
            ls_text_add_bytes(manifest, entries->items[i], strlen(entries->items[i]) + 1);
    manifest->failed |= entries->failed;
}

bool ls_manifest_has_unknown(const ls_text *manifest) {
    return *ls_text_string(manifest) == LS_INPUT_UNKNOWN;
}

bool ls_inputs_changed_since(const ls_inputs *inputs, struct timespec start) {
    for (const char *const *entry = ls_words_list(&inputs->entries); *entry; entry++) {
        LS_AUTO(char) *file = locate(**entry, *entry + 1, inputs->folder);
        struct stat found;
        if (!file || stat(file, &found) != 0 || !S_ISREG(found.st_mode)) continue;
        if (found.st_ctim.tv_sec == start.tv_sec ? found.st_ctim.tv_nsec > start.tv_nsec
                                                 : found.st_ctim.tv_sec > start.tv_sec)
            return true;
    }
    return false;
}

static char *state_of(int kind, const char *name, const char *folder) {
    LS_AUTO(char) *file = locate(kind, name, folder);
    struct stat found;
    if (!file && kind != LS_INPUT_PROGRAM) return NULL;
    if (!file || stat(file, &found) != 0) return strdup("absent");
    if (kind == LS_INPUT_FILE && S_ISDIR(found.st_mode)) return realpath(file, NULL);
    if (kind != LS_INPUT_FILE || ls_is_system_file(file))
        return ls_format("%ju %jd %jd.%ld", (uintmax_t)found.st_ino, (intmax_t)found.st_size,
                         (intmax_t)found.st_ctim.tv_sec, found.st_ctim.tv_nsec);
    ls_digest contents;
    return S_ISREG(found.st_mode) && ls_digest_file(&contents, file) ? strdup(contents.hex) : NULL;
}

bool ls_manifest_add_states(ls_words *out, const ls_text *manifest, const char *folder,
                            const char *run) {
    for (size_t at = 0; at < manifest->length; at += strlen(manifest->data + at) + 1) {
        const char *entry = manifest->data + at;
        if (!*entry) return false;
        LS_AUTO(char) *state =
            *entry == LS_INPUT_UNKNOWN ? strdup(run) : state_of(*entry, entry + 1, folder);
        if (!state) return false;
        ls_words_add_all(out, (const char *[]){entry, state, NULL});
    }
    return true;
}
