/* Files of two folders that are not compared, though the user did not plainly ask for that. */
#ifndef LS_FILES_LEFT_OUT_H
#define LS_FILES_LEFT_OUT_H

#include "compare/diff.h"
#include "format/folder.h"
#include <lockstep/result.h>

/* Start from the folders. */
typedef struct ls_left_out {
    const char *folders[2];
    ls_words by_pattern; /* By an --ignore that may have been meant for a place in the files. */
    ls_words unlisted;   /* Hidden, or not regular. */
} ls_left_out;

/* Whether --ignore leaves this file out. */
bool ls_left_out_by_pattern(ls_left_out *left_out, const ls_rules *rules, const char *name);
/* Adds what the listings passed over, but for files that are the same on both sides. */
void ls_left_out_add_unlisted(ls_left_out *left_out, const ls_rules *rules,
                              const ls_data_folder *reference, const ls_data_folder *candidate);
ls_status ls_left_out_warn(ls_result *result, const ls_left_out *left_out, ls_error *error);
void ls_left_out_clear(ls_left_out *left_out);
#define LS_AUTO_LEFT_OUT __attribute__((cleanup(ls_left_out_clear))) ls_left_out

#endif
