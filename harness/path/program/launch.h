/* One run of a program in a fresh folder, from its words to its outcome. */
#ifndef LS_PATH_PROGRAM_LAUNCH_H
#define LS_PATH_PROGRAM_LAUNCH_H

#include "path/program/named_files.h"
#include "path/session.h"

/* The keys of a program's result. An outcome that has none is `at` one of them. */
#define LS_PROGRAM_STATUS "status"
#define LS_PROGRAM_STDOUT "stdout"
#define LS_PROGRAM_FILES "files"

typedef struct ls_program_launch {
    ls_words runner, command, arguments; /* No command, for a program that we build. */
    ls_named_files named;
    char *input; /* Absolute, or NULL. */
    size_t output_limit;
} ls_program_launch;

/* What differs between runs of one launch. */
typedef struct ls_program_run {
    const char *name;
    const char *executable;         /* In place of the command; or NULL. */
    const char *const *environment; /* NULL-terminated, or NULL. */
    double timeout;
} ls_program_run;

/* A program that cannot be started is LS_E_IO. The outcome's `printed` is the end of its standard
 * error, however it ended. */
ls_status ls_program_launch_run(ls_outcome **out, const ls_program_launch *launch,
                                const ls_program_run *run, ls_error *error);
void ls_program_launch_clear(ls_program_launch *launch);

#endif
