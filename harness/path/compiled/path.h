/* Compiled paths, as their sessions see them. */
#ifndef LS_PATH_COMPILED_PATH_H
#define LS_PATH_COMPILED_PATH_H

#include "path/compiled/source_file.h"
#include "path/session.h"

typedef struct ls_compiled_path ls_compiled_path;

struct ls_compiled_path {
    ls_path path;
    /* A path on a ready module has these three alone, and takes the rest from `source`. */
    const ls_compiled_path *source;
    char *module, *runtime;

    ls_toolchain *toolchain;
    char *file, *library; /* One of the two: what is linked with the thunk, or loaded beside it. */
    char *symbol;         /* NULL for a function of a file that is parsed. */
    const ls_unit *unit;  /* Of the file; or what declares a library's variables. */
    ls_source_file *parsed; /* One of these two owns it. */
    ls_unit *header;
    ls_signature *backward; /* Or NULL. */
    char *setup;            /* Or NULL. */
    ls_words sought;        /* As in ls_translation. */
    ls_words providers;     /* The libraries whose code it is meant to run. */
    ls_words variables;     /* The names to look for. */
    char *thunk;            /* For this path alone. */
    char *unshared_thunk;   /* What it needs beyond the file's shared thunk; or NULL. */
};

/* The name under which a library's thunk is exported. */
#define LS_LIBRARY_THUNK "library"

/* Has a path from ls_path_library() compare the variables that the other side's source declares,
 * by their types there; failing that, those of a header. Either may be NULL. */
ls_status ls_library_take_globals(ls_path *library, const ls_path *source, const char *header,
                                  ls_error *error);

/* Tells a path from ls_path_source() which of the libraries that it is linked with are under test.
 * The names are absolute, and the list is NULL-terminated. */
ls_status ls_source_take_providers(ls_path *source, const char *const *libraries, ls_error *error);

/* NULL if the unit gives it no type. */
const ls_variable *ls_compiled_path_variable(const ls_compiled_path *path, const char *name);

extern const ls_path_kind ls_compiled_kind;
void ls_compiled_path_release(ls_path *base);

/* These two take a path from ls_path_source(), which must outlive what they give. The first gives
 * the unit from which its module is built. The second makes a path like it that runs `module`,
 * which must hold that unit; `toolchain` linked it, and is not needed afterwards. */
ls_translation ls_path_translation(const ls_path *source);
ls_status ls_path_on_module(ls_path **out, const ls_path *source, const char *module,
                            const ls_toolchain *toolchain, ls_error *error);
/* The hook with_probes of this kind. */
ls_status ls_compiled_with_probes(ls_path **out, const ls_path *base, ls_error *error);
/* Its hooks instrumented and branches. */
ls_status ls_compiled_instrumented(ls_path **out, const ls_path *base, ls_instrument instrument,
                                   ls_error *error);
ls_status ls_compiled_branches(ls_branches *out, const ls_path *base, ls_error *error);
/* Builds the path's module, with its own toolchain or another. */
ls_status ls_compiled_build(char **out, const ls_compiled_path *path, const ls_toolchain *toolchain,
                            ls_error *error);

#endif
