/* Making a program on which two builds differ as small as it can be. See docs/guides/reduce.md. */
#ifndef LOCKSTEP_REDUCE_H
#define LOCKSTEP_REDUCE_H

#include <lockstep/suite.h>

LS_BEGIN_DECLS

typedef struct ls_reduce_options {
    size_t size;
    const char
        *command; /* The absolute name of the lockstep command, which C-Vise runs. Required. */
    /* These are optional, and are called several times a second. */
    void (*progress)(void *user, uint64_t bytes, uint64_t original_bytes);
    bool (*stops)(void *user); /* True ends the work with the best program so far. */
    void *user;
} ls_reduce_options;

static inline ls_reduce_options ls_reduce_defaults(void) {
    ls_reduce_options options = LS_ZEROED;
    options.size = sizeof options;
    return options;
}

/* As `lockstep reduce`. The report's one result is a mismatch if a program was written. */
LS_API ls_status ls_job_reduce(ls_report **out, const ls_job *job, const ls_reduce_options *options,
                               ls_error *error);

/* What the command does when it is started without arguments and this variable names a file: it
 * tells whether the variant in the current folder still shows the mismatch. */
#define LS_REDUCTION_VARIABLE "LOCKSTEP_REDUCTION"
LS_API ls_status ls_reduction_test(bool *holds, const char *file, ls_error *error);

LS_END_DECLS
#endif
