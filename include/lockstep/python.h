/* Paths that call a NumPy or PyTorch function. See docs/reference/python.md. */
#ifndef LOCKSTEP_PYTHON_H
#define LOCKSTEP_PYTHON_H

#include <lockstep/path.h>

LS_BEGIN_DECLS

typedef struct ls_python_options {
    size_t size;
    const char *interpreter; /* A command with shell-style quoting. NULL: "python3". */
    const char *folder;      /* Where it runs, and relative names start. NULL: the current one. */
    /* Copied. NULL: the other side's, and if that has none, calls pass through as they are. */
    const ls_signature *signature;
    /* A backward function in the same file, or "autograd". With NULL, a reference that takes
     * torch tensors still uses autograd. */
    const char *backward;
    const char *setup; /* As in ls_build_options. */
} ls_python_options;

static inline ls_python_options ls_python_defaults(void) {
    ls_python_options options = LS_ZEROED;
    options.size = sizeof options;
    return options;
}

/* Each check starts an interpreter and imports the file, and so reports what is wrong with them. */
LS_API ls_status ls_path_python(ls_path **out, const char *file, const char *function,
                                const ls_python_options *options, ls_error *error);

LS_END_DECLS
#endif
