/* One run of a callback. */
#ifndef LS_PATH_FRAME_H
#define LS_PATH_FRAME_H

#include "path/session.h"

struct ls_frame {
    ls_value *call; /* The callback's own copy. */
    ls_outcome *outcome;
    const ls_value *outputs, *output_gradients; /* In a backward pass: tuples, by argument. */
    bool out_of_memory;
};

typedef struct ls_callee {
    const char *name;
    ls_callback forward;
    ls_backward backward;
    void *user;
} ls_callee;

/* Runs the request in this process, on a copy of its call. */
ls_status ls_frame_run(ls_outcome **out, const ls_callee *callee, const ls_request *request,
                       ls_error *error);
/* Likewise in a forked child, whose crash or hang is an outcome. */
ls_status ls_frame_run_isolated(ls_outcome **out, const ls_callee *callee,
                                const ls_request *request, ls_error *error);

#endif
