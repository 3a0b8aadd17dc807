/* Paths that call a NumPy or PyTorch function. See docs/reference/python.md. */
#ifndef LOCKSTEP_PYTHON_H
#define LOCKSTEP_PYTHON_H

#include <lockstep/path.h>
#include <lockstep/suite.h>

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

/* What the Python package stands on. Its values are bytes, as docs/internals/wire.md has them. */

/* A function in this process, which speaks docs/internals/protocol.md. */
typedef struct ls_python_server {
    size_t size;
    const char *name;
    void *user; /* The same on both sides only if they are one function. */
    /* Sets `*reply` to a length and a message, which last until the next call. Leaving it NULL ends
     * the check. */
    void (*answer)(void *user, const void *message, size_t length, const char **reply);
    /* If set, in place of that: forks a child that serves on the socket `channel` and prints to
     * `output`. Returns its process id, or 0 to end the check. */
    int (*fork)(void *user, int channel, int output);
} ls_python_server;

/* As ls_job_run(), with a server for each side that is not NULL, in place of the file that the
 * job's py: path names. `calls` is NULL for a search. Writes the reports that the job asks for. */
LS_API ls_status ls_python_check(ls_report **out, const ls_job *job,
                                 const ls_python_server *reference,
                                 const ls_python_server *candidate, const void *calls,
                                 size_t length, ls_error *error);
/* Likewise for ls_check_values(), on a tuple of the two values. */
LS_API ls_status ls_python_compare(ls_report **out, const ls_job *job, const void *values,
                                   size_t length, ls_error *error);

LS_END_DECLS
#endif
