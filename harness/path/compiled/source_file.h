/* A source file as one toolchain sees it. All that grows with the file is done once for a run, so
 * that a file's cost grows no faster than its number of checks. */
#ifndef LS_PATH_COMPILED_SOURCE_FILE_H
#define LS_PATH_COMPILED_SOURCE_FILE_H

#include "toolchain/build.h"

typedef struct ls_source_file {
    ls_shared shared;
    ls_digest key;
    ls_unit *unit;
    bool keeps_statics; /* The compiler emits static functions as they stand, used or not. */
    char *thunk;        /* For each function that ls_is_in_shared_thunk(). */
} ls_source_file;

ls_status ls_source_file_open(ls_source_file **out, const ls_toolchain *toolchain, const char *file,
                              ls_error *error);
void ls_source_file_close(ls_source_file *source); /* Accepts NULL. */

bool ls_is_in_shared_thunk(const ls_source_file *source, const ls_function *function);

/* The module with the shared thunk and `more` after it. NULL if that does not build, as when the
 * parser has misread a type of one of the other functions. */
char *ls_source_file_build(const ls_source_file *source, const ls_toolchain *toolchain,
                           const char *file, const char *more);

#endif
