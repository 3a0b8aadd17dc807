/* One run of a callback. */
#ifndef LS_PATH_CALLBACK_FRAME_H
#define LS_PATH_CALLBACK_FRAME_H

#include "path/trace/record.h"

/* The sessions of the paths that a callback has invoked. Start from {0}. */
typedef struct ls_subpaths {
    ls_session **sessions;
    size_t count, capacity;
} ls_subpaths;

void ls_subpaths_clear(ls_subpaths *subpaths);

typedef struct ls_callback_target {
    const char *name;
    ls_callback forward;
    ls_backward backward;
    void *user;
    ls_subpaths *subpaths;
    ls_recorder *recorder; /* Set in the copy that one traced run is given. */
} ls_callback_target;

/* What the frame of a callback shares with those of the callbacks that it invokes. */
typedef struct ls_frame_state {
    const ls_request *request;
    ls_outcome *outcome;
    ls_subpaths *subpaths;
    ls_recorder *recorder; /* Or NULL. */
    ls_status status;      /* A failure of the check itself, which `error` describes. */
    ls_error *error;
} ls_frame_state;

struct ls_frame {
    ls_value *call; /* The callback's own copy. */
    ls_frame_state *run;
    const ls_value *outputs, *output_gradients; /* In a backward pass: tuples, by argument. */
};

/* Runs the request in this process, on a copy of its call. */
ls_status ls_frame_run(ls_outcome **out, const ls_callback_target *callee,
                       const ls_request *request, ls_error *error);
/* Likewise in a forked child, whose crash or hang is an outcome. */
ls_status ls_frame_run_isolated(ls_outcome **out, const ls_callback_target *callee,
                                const ls_request *request, ls_error *error);
/* Fails if the frame has, or if the callback gave NULL for no reason. */
ls_status ls_frame_check_return(const ls_frame *frame, const char *name, const ls_value *returned);

/* NULL unless the session is of a callback that runs in this process. */
const ls_callback_target *ls_session_target(const ls_session *base);

#endif
