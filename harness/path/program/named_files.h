/* The files that a program's words name, which it must find although it runs in a fresh folder.
 *
 * Words stay as they are where they can, and the files come to the folder. A word that only happens
 * to be a file's name is then harmless, and a file that the program overwrites is its own copy. */
#ifndef LS_PATH_PROGRAM_NAMED_FILES_H
#define LS_PATH_PROGRAM_NAMED_FILES_H

#include "base/text.h"
#include <sys/stat.h>

/* Start from {0}. */
typedef struct ls_named_files {
    ls_words links, copies; /* A name in the fresh folder and an absolute one, in turn. */
    ls_words folders;
    uint64_t copied_bytes;
} ls_named_files;

/* These add to `words` what to run, and to `named` what that names in `folder` (NULL: the current
 * one). `arguments` is NULL-terminated, or NULL. */
ls_status ls_named_files_add_command(ls_words *words, ls_named_files *named, const char *command,
                                     const char *folder, ls_error *error);
ls_status ls_named_files_add_arguments(ls_words *words, ls_named_files *named,
                                       const char *const *arguments, const char *folder,
                                       ls_error *error);

ls_status ls_named_files_lay_out(const ls_named_files *named, const char *folder, ls_error *error);
/* Whether a file of the fresh folder is one that was laid out, and has not been written since. */
bool ls_is_untouched_copy(const struct stat *found);
void ls_named_files_clear(ls_named_files *named);

#endif
