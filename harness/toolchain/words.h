/* Picking apart what compilers, linkers and the loader are given, and what they print. */
#ifndef LS_TOOLCHAIN_WORDS_H
#define LS_TOOLCHAIN_WORDS_H

#include "base/text.h"

const char *ls_after(const char *text, const char *prefix); /* NULL if it does not start so. */
bool ls_starts_with_any(const char *text, const char *const *prefixes);
/* Adds the parts that are not empty. `text` may be NULL. */
void ls_words_add_parts(ls_words *out, const char *text, char separator);
/* Adds the flags that start with any of these, each with its value if that is the next word. */
void ls_words_add_flags(ls_words *out, const char *const *flags, const char *const *starts);
/* Adds a file by a name that a compiler will not take for an option. */
void ls_words_add_file(ls_words *command, const char *folder, const char *name);

/* Letters, digits and underscores, of which the first is no digit. */
bool ls_is_identifier(const char *text);
/* An object file or a library, by its name. */
bool ls_is_linker_input(const char *file);
bool ls_is_shared_library(const char *file);
bool ls_is_same_file(const char *one, const char *other); /* False if either is missing. */
bool ls_folder_holds(const char *folder, const char *name);

#endif
