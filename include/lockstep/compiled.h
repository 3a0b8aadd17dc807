/* Paths that call a C function, built from source or found in a shared library. The function runs
 * in a worker process, never in the caller's. */
#ifndef LOCKSTEP_COMPILED_H
#define LOCKSTEP_COMPILED_H

#include <lockstep/path.h>

LS_BEGIN_DECLS

#define LS_REFERENCE_CC "cc -O0 -march=native -ffp-contract=off"
#define LS_CANDIDATE_CC "cc -O3 -march=native"

/* Builds, stored by content. Threads and processes may share one folder. */
typedef struct ls_cache ls_cache;

LS_API ls_status ls_cache_open(ls_cache **out, const char *folder, ls_error *error);
LS_API ls_status ls_cache_clear(ls_cache *cache, ls_error *error);
LS_API uint64_t ls_cache_builds(const ls_cache *cache); /* Those made through this handle. */
LS_API void ls_cache_free(ls_cache *cache);             /* After the paths that use it. */

/* Lists are NULL-terminated, or NULL. */
typedef struct ls_build_options {
    size_t size;
    const char *compiler;       /* A command, with shell-style quoting. Default LS_CANDIDATE_CC. */
    const char *const *flags;   /* One word each, such as "-Iinclude", "-DN=4", "-Llib", "-lz". */
    const char *const *with;    /* Further source files. */
    const char *folder;         /* Where the compiler runs. NULL: the current folder. */
    ls_cache *cache;            /* NULL: .lockstep/cache. */
    const char *backward;       /* The function's backward pass, in the same sources; or NULL. */
    const char *const *globals; /* Variables to expose beyond the non-static ones. */
    /* A folder with compile_commands.json, which gives each file its compiler and flags, and the
     * files that define what the function reaches; or NULL. `compiler`, if set, replaces its. */
    const char *project;
    /* The default compiler is LS_REFERENCE_CC, and a project's files are built unoptimised. */
    bool is_reference;
    /* A function without parameters to call once, before all others; or NULL. A check needs at
     * least one of its sides to have it. */
    const char *setup;
    /* A command to put before the worker that calls a function, such as an emulator; or NULL. */
    const char *runner;
    const char *runner_folder; /* Where it starts. NULL: the current folder. */
    /* The compiler that preprocesses and links, if `compiler` cannot. NULL: cc. */
    const char *assistant;
    /* Functions that an --arg will name as `&NAME`, wherever in the build they are; or NULL. */
    const char *const *pointees;
    double timeout; /* Seconds for one run of the compiler. 0: an hour. */
} ls_build_options;

static inline ls_build_options ls_build_defaults(void) {
    ls_build_options options = LS_ZEROED;
    options.size = sizeof options;
    return options;
}

/* The file is C or C++, and the function may be static. Its prototype is read now; it is built when
 * first needed. */
LS_API ls_status ls_path_source(ls_path **out, const char *file, const char *function,
                                const ls_build_options *options, ls_error *error);

/* `library` is a file, or a name that the dynamic loader knows. The signature is copied. The
 * options build the small thunk through which the symbol is called. The file may also be an object,
 * an archive, or a source in assembly, Fortran or Rust, which is then linked with that thunk. */
LS_API ls_status ls_path_library(ls_path **out, const char *library, const char *symbol,
                                 const ls_signature *signature, const ls_build_options *options,
                                 ls_error *error);

/* A list of the names of the non-static functions that the file defines, in order. */
LS_API ls_status ls_source_functions(ls_value **out, const char *file,
                                     const ls_build_options *options, ls_error *error);

LS_END_DECLS
#endif
