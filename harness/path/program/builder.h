/* Building a program by a command of the user's, to which nothing is added. */
#ifndef LS_PATH_PROGRAM_BUILDER_H
#define LS_PATH_PROGRAM_BUILDER_H

#include "base/process.h"
#include "path/session.h"

#define LS_SOURCE_MARK "{src}"
#define LS_PRODUCT_MARK "{out}"

/* Start from {0}, and clear it even after a failure. */
typedef struct ls_builder {
    ls_words command;
    char *folder, *source; /* Absolute. */
    double timeout;
} ls_builder;

ls_status ls_builder_plan(ls_builder *out, const char *command, const char *folder,
                          const char *source, double timeout, ls_error *error);
void ls_builder_clear(ls_builder *builder);

/* Likewise. The program lasts until this is cleared. */
typedef struct ls_built {
    char *scratch, *program;
    char *failure, *complaint; /* If it was not built: how the command ended, and what it said. */
    ls_capture capture;
} ls_built;

/* A command that fails is LS_OK here, unless it never reached the compiler. */
ls_status ls_builder_run(ls_built *out, const ls_builder *builder, ls_error *error);
ls_status ls_built_failure(ls_outcome **out, const ls_built *built, ls_error *error);
void ls_built_clear(ls_built *built);

void ls_words_add_replacing(ls_words *out, const ls_words *words, const char *mark,
                            const char *replacement);

#endif
