#include "toolchain/words.h"

#include "base/file.h"
#include "base/memory.h"
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

const char *ls_after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool ls_starts_with_any(const char *text, const char *const *prefixes) {
    while (*prefixes && !ls_after(text, *prefixes)) prefixes++;
    return *prefixes != NULL;
}

void ls_words_add_parts(ls_words *out, const char *text, char separator) {
    while (text && *text) {
        const char *end = strchrnul(text, separator);
        LS_AUTO(char) *part = strndup(text, (size_t)(end - text));
        if (end > text) ls_words_add(out, part);
        text = end + (*end != '\0');
    }
}

void ls_words_add_flags(ls_words *out, const char *const *flags, const char *const *starts) {
    for (; *flags; flags++) {
        if (!ls_starts_with_any(*flags, starts)) continue;
        ls_words_add(out, *flags);
        if (ls_list_contains(starts, *flags) && flags[1]) ls_words_add(out, *++flags);
    }
}

void ls_words_add_file(ls_words *command, const char *folder, const char *name) {
    LS_AUTO(char) *file = ls_file_join(folder, name);
    LS_AUTO(char) *plain =
        file ? ls_format("%s%s", *file == '-' || *file == '@' ? "./" : "", file) : NULL;
    ls_words_add(command, plain);
}

bool ls_is_identifier(const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (!isalnum(*c) && *c != '_' && *c != '$' && isascii(*c)) return false;
    return *text && !isdigit((unsigned char)*text);
}

bool ls_is_shared_library(const char *file) {
    return ls_file_has_extension(file, ".so") || strstr(ls_file_basename(file), ".so.");
}

bool ls_is_linker_input(const char *file) {
    return ls_file_has_extension(file, ".o") || ls_file_has_extension(file, ".a") ||
           ls_is_shared_library(file);
}

bool ls_is_same_file(const char *one, const char *other) {
    struct stat found, other_found;
    return one && other && stat(one, &found) == 0 && stat(other, &other_found) == 0 &&
           found.st_dev == other_found.st_dev && found.st_ino == other_found.st_ino;
}

bool ls_folder_holds(const char *folder, const char *name) {
    LS_AUTO(char) *file = folder ? ls_file_join(folder, name) : NULL;
    struct stat found;
    return file && stat(file, &found) == 0;
}
