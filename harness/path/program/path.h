/* The kind of path that is a whole program. */
#ifndef LS_PATH_PROGRAM_PATH_H
#define LS_PATH_PROGRAM_PATH_H

#include "path/program/launch.h"
#include "toolchain/toolchain.h"
#include <lockstep/program.h>

/* Either `file`, with `build` or `builder`; or `command`. The two folders are as options.folder,
 * which is left to the arguments and the input: a directive and a command line may each give some
 * of these. */
typedef struct ls_program_spec {
    const char *file;
    const ls_build_options *build;
    const char *builder; /* A command with {src} and {out}. */
    double build_timeout;
    const char *command, *command_folder; /* The folder is that of a builder too. */
    const char *name;                     /* Or NULL, for that of the file or command. */
    const char *runner_folder;
    ls_program_options options;
} ls_program_spec;

ls_status ls_program_path_new(ls_path **out, const ls_program_spec *spec, ls_error *error);

/* Gives a program the arguments and the input that a recording holds, where it has none. */
ls_status ls_program_follow(ls_path *program, const ls_path *recording, ls_error *error);

/* What builds a path's program, and from which file; NULL unless it is a program with a source. */
const ls_toolchain *ls_program_source(const ls_path *path, const char **file);

/* A path like `source`, which must outlive it, that runs another build of the program. `toolchain`
 * made that build. `environment` holds NAME=VALUE settings, and is NULL-terminated or NULL. */
ls_status ls_path_on_executable(ls_path **out, const ls_path *source, const char *executable,
                                const ls_toolchain *toolchain, const char *const *environment,
                                ls_error *error);

#endif
