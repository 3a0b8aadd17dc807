/* Files and folders. Every error names the file. */
#ifndef LS_BASE_FILE_H
#define LS_BASE_FILE_H

#include "base/text.h"

/* Appends the file to `out`; LS_E_LIMIT if it holds more than `limit` bytes. */
ls_status ls_file_read(ls_text *out, const char *file, size_t limit, ls_error *error);
/* Writes under a temporary name, then renames; makes missing folders. Something that is not a
 * regular file, such as /dev/stdout, is written in place. */
ls_status ls_file_write(const char *file, const void *data, size_t length, ls_error *error);

/* The same in steps, for output that is too large to hold. */
typedef struct ls_staged_file {
    int descriptor;
    char *temporary, *file;
    bool is_nameless; /* So far. */
} ls_staged_file;

ls_status ls_staged_open(ls_staged_file *out, const char *file, ls_error *error);
ls_status ls_staged_write(ls_staged_file *staged, const void *data, size_t length, ls_error *error);
/* Renames the file if `status` is LS_OK and removes it otherwise. Returns the final status. */
ls_status ls_staged_close(ls_staged_file *staged, ls_status status, ls_error *error);

bool ls_is_folder(const char *name);
ls_status ls_folder_make(const char *folder, ls_error *error); /* With its parents. */
/* A new empty folder in `parent`, or in $TMPDIR if that is NULL. */
ls_status ls_folder_make_unique(char **out, const char *parent, ls_error *error);
ls_status ls_folder_remove(const char *folder, ls_error *error); /* With all that it holds. */
/* Fails if the disk or the quota is full. */
ls_status ls_folder_check_room(const char *folder, ls_error *error);
/* Adds the files at any depth, relative to the folder and sorted. Links to folders are not
 * followed; names that start with a dot are left out unless `hidden`. */
ls_status ls_folder_list(ls_words *out, const char *folder, bool hidden, ls_error *error);
/* Likewise, and adds to `links` the links to folders, unless that is NULL. */
ls_status ls_folder_list_with_links(ls_words *out, ls_words *links, const char *folder, bool hidden,
                                    ls_error *error);

/* New strings, or NULL. An absolute `name`, or a NULL or "." folder, gives `name` itself. */
char *ls_file_join(const char *folder, const char *name);
char *ls_file_folder(const char *file);
const char *ls_file_basename(const char *file);
/* The end of the name, if the file lies within the current folder; otherwise all of it. */
const char *ls_file_from_here(const char *file);
bool ls_file_has_extension(const char *file, const char *extension); /* ".npy", in any case. */

/* A file that is installed with the library: a helper program, or the Python adapter. */
ls_status ls_helper_file(char **out, const char *name, ls_error *error);

#endif
