/* From the command for one language to that for another, as from "aarch64-linux-gnu-gcc-12 -O2" to
 * "aarch64-linux-gnu-g++-12 -O2". */
#include "toolchain/languages/language.h"

#include "base/file.h"
#include "toolchain/words.h"
#include <fnmatch.h>
#include <string.h>

/* The part of a program's name that says which driver it is. */
typedef struct driver_name {
    const ls_language *language; /* NULL if no part does. */
    size_t family;
    const char *start, *end;
} driver_name;

static driver_name read_name(const char *program) {
    for (const char *part = ls_file_basename(program), *end; *part; part = end + (*end != '\0')) {
        end = strchrnul(part, '-');
        for (const ls_language *const *row = ls_languages; *row; row++)
            for (size_t family = 0; family < LS_FAMILIES; family++)
                if ((*row)->drivers[family] && ls_after(part, (*row)->drivers[family]) == end)
                    return (driver_name){*row, family, part, end};
    }
    return (driver_name){0};
}

size_t ls_command_driver_length(const char *const *command) {
    size_t length = 1;
    while (command[length] && !strchr("-@", *command[length]) &&
           !ls_is_linker_input(command[length]))
        length++;
    return length;
}

const ls_language *ls_command_language(const char *const *command) {
    return read_name(command[ls_command_driver_length(command) - 1]).language;
}

static void add_driver(ls_words *out, const char *const *command, const ls_language *language) {
    const size_t last = ls_command_driver_length(command) - 1;
    const driver_name name = read_name(command[last]);
    const char *sibling = name.language ? language->drivers[name.family] : NULL;
    if (!sibling && language->compiler) {
        ls_words_add(out, language->compiler);
        return;
    }
    for (size_t i = 0; i < last; i++) ls_words_add(out, command[i]);
    /* A compiler that we do not know is given every language that cc takes. */
    LS_AUTO(char) *program = sibling ? ls_format("%.*s%s%s", (int)(name.start - command[last]),
                                                 command[last], sibling, name.end)
                                     : strdup(command[last]);
    ls_words_add(out, program);
}

void ls_command_translate(ls_words *out, const char *const *command, const ls_language *language,
                          const ls_toolchain *from) {
    add_driver(out, command, language);
    LS_AUTO_WORDS flags = {0};
    for (const char *const *flag = command + ls_command_driver_length(command); *flag; flag++)
        if (!ls_after(*flag, "-std=") ||
            (language->standards && fnmatch(language->standards, *flag, 0) == 0))
            ls_words_add(&flags, *flag);
    out->failed |= flags.failed;
    if (language->translate)
        language->translate(out, ls_words_list(&flags), from);
    else
        ls_words_add_all(out, ls_words_list(&flags));
}

char *ls_compiler_package(const char *program) {
    const char *base = ls_file_basename(program);
    for (const ls_language *const *row = ls_languages; *row; row++)
        if ((*row)->compiler && strcmp(base, (*row)->compiler) == 0) return strdup((*row)->package);
    const driver_name name = read_name(program);
    if (!name.language) return NULL;
    if (name.family == LS_FAMILY_CLANG) return ls_format("clang%s", name.end);
    const int target_length = name.start > base ? (int)(name.start - base) - 1 : 0;
    return ls_format("%s%s%s%.*s", name.language->package, name.end, target_length ? "-" : "",
                     target_length, base);
}
