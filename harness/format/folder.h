/* The data files in a folder. Every name is relative to it. */
#ifndef LS_FORMAT_FOLDER_H
#define LS_FORMAT_FOLDER_H

#include "base/text.h"

/* Start from {0}. */
typedef struct ls_data_folder {
    ls_words files;    /* At any depth, in linked folders too; sorted by strcmp(). */
    ls_words left_out; /* What starts with a dot, and pipes, sockets and devices; sorted too. */
} ls_data_folder;

/* A link to a folder that it lies in adds nothing, since those files are listed already. */
ls_status ls_data_folder_list(ls_data_folder *out, const char *folder, ls_error *error);
void ls_data_folder_clear(ls_data_folder *listing);
#define LS_AUTO_DATA_FOLDER __attribute__((cleanup(ls_data_folder_clear))) ls_data_folder

/* Goes through two sorted lists of names together. */
typedef struct ls_name_merge {
    const char *const *left, *const *right;
    const char *name;
    bool in_left, in_right;
} ls_name_merge;

ls_name_merge ls_name_merge_of(const ls_words *left, const ls_words *right);
bool ls_name_merge_next(ls_name_merge *merge); /* False at the end. */

#endif
