/* Paths that run a whole program, each time in a fresh folder. See docs/reference/programs.md.
 *
 * A program takes one empty call, so ls_check_search() runs each side once. Its result is a dict:
 * "status" (the exit status, or a signal's name), "stdout", and "files" (a dict by name). */
#ifndef LOCKSTEP_PROGRAM_H
#define LOCKSTEP_PROGRAM_H

#include <lockstep/compiled.h>

LS_BEGIN_DECLS

typedef struct ls_program_options {
    size_t size;
    const char *const *arguments; /* NULL-terminated, or NULL. */
    const char *input;            /* A file for standard input. NULL: nothing to read. */
    const char *runner;           /* A command to put first, such as an emulator; or NULL. */
    const char *folder;           /* Where relative names start. NULL: the current folder. */
    uint64_t output_limit;        /* Bytes of standard output, and of all files. Default 64 MiB. */
} ls_program_options;

static inline ls_program_options ls_program_defaults(void) {
    ls_program_options options = LS_ZEROED;
    options.size = sizeof options;
    options.output_limit = UINT64_C(64) << 20;
    return options;
}

/* A source file with main(). It is built when first needed. */
LS_API ls_status ls_path_program(ls_path **out, const char *file, const ls_build_options *build,
                                 const ls_program_options *options, ls_error *error);

/* A program that is built already. The command has shell-style quoting, but no shell runs it. */
LS_API ls_status ls_path_command(ls_path **out, const char *command,
                                 const ls_program_options *options, ls_error *error);

/* A reference that printed this file, and exited with 0. */
LS_API ls_status ls_path_expected(ls_path **out, const char *file, ls_error *error);

LS_END_DECLS
#endif
