/* One run of a program in a fresh folder, from its words to its outcome. */
#ifndef LS_PATH_PROGRAM_LAUNCH_H
#define LS_PATH_PROGRAM_LAUNCH_H

#include "path/program/named_files.h"
#include "path/session.h"

/* The keys of a program's result. An outcome that has none is `at` one of them. */
#define LS_PROGRAM_STATUS "status"
#define LS_PROGRAM_STDOUT "stdout"
#define LS_PROGRAM_FILES "files"
#define LS_PROGRAM_BUILD "build" /* Only ever what an outcome is at. */

typedef struct ls_program_launch {
    ls_words runner, command, arguments; /* No command, for a program that we build. */
    ls_named_files named;
    char *input;           /* Absolute, or NULL. */
    ls_value *input_bytes; /* In place of that; or NULL. */
    ls_words given;        /* The arguments as the user wrote them. */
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

/* How a shell or the loader ends when it cannot start a program. */
bool ls_is_status_of_no_start(int wait_status);

#endif
