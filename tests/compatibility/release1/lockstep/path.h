/* A path is one way to run a function. Every kind returns an outcome, so every check takes any
 * kind. This header has callbacks; compiled.h, program.h and python.h have other kinds. */
#ifndef LOCKSTEP_PATH_H
#define LOCKSTEP_PATH_H

#include <lockstep/call.h>
#include <lockstep/signature.h>

LS_BEGIN_DECLS

typedef struct ls_path ls_path;
typedef struct ls_outcome ls_outcome;

LS_API const char *ls_path_name(const ls_path *path);
/* The path's own signature, which ls_signature_arg() may refine between checks; or NULL. */
LS_API ls_signature *ls_path_signature(const ls_path *path);
LS_API void ls_path_free(ls_path *path);

/* Callbacks */

/* One run of a callback, with its own deep copy of the call, which it may change. */
typedef struct ls_frame ls_frame;

LS_API ls_value *ls_frame_call(const ls_frame *frame);
LS_API ls_value *ls_frame_arg(const ls_frame *frame, size_t position);    /* Or NULL. */
LS_API ls_value *ls_frame_kwarg(const ls_frame *frame, const char *name); /* Or NULL. */
LS_API ls_value *ls_frame_globals(const ls_frame *frame);
/* For a backward pass: an `out` or `inout` argument as the forward pass left it, and its gradient.
 */
LS_API const ls_value *ls_frame_output(const ls_frame *frame, size_t position);
LS_API const ls_value *ls_frame_output_gradient(const ls_frame *frame, size_t position);
/* Ends the run with an error, to be compared with the other side's. Returns NULL, so that a
 * callback can write `return ls_frame_raise(...)`. */
LS_API ls_value *ls_frame_raise(ls_frame *frame, const char *kind, const char *format, ...)
    LS_PRINTF(3, 4);

/* Returns a new reference to the result. NULL without ls_frame_raise() means that the callback
 * could not run, which is an error of the check and never a pass. */
typedef ls_value *(*ls_callback)(ls_frame *frame, void *user);

/* A vector-Jacobian product. The frame holds the arguments as the forward pass got them, and
 * `result_gradient` has the structure of `result`. Returns ls_call(...) of the gradients, each
 * with the structure of its argument and ls_null() wherever there is none. */
typedef ls_value *(*ls_backward)(ls_frame *frame, const ls_value *result,
                                 const ls_value *result_gradient, void *user);

typedef struct ls_callback_options {
    size_t size;
    void *user;
    void (*release)(void *user); /* Called when the path is freed. */
    ls_backward backward;
    const ls_signature *signature; /* Copied. Names the arguments and lets checks generate them. */
    bool isolate; /* Run in a forked child, so that a crash or hang is a finding. */
    /* For a kind of path of your own. A check calls start() whenever it needs the path in its
     * initial state, gives `*state` to the callbacks in place of `user`, and ends with stop(). */
    ls_status (*start)(void **state, void *user, ls_error *error);
    void (*stop)(void *state);
} ls_callback_options;

static inline ls_callback_options ls_callback_defaults(void) {
    ls_callback_options options = LS_ZEROED;
    options.size = sizeof options;
    return options;
}

/* A check may call a callback many times for one case, and can undo only what it does to its
 * frame: keep state that lasts from call to call in the frame's globals. */
LS_API ls_status ls_path_callback(ls_path **out, const char *name, ls_callback callback,
                                  const ls_callback_options *options, ls_error *error);

/* Outcomes */

typedef enum ls_ending {
    LS_RETURNED,
    LS_RAISED,
    LS_CRASHED, /* By a signal, or by calling exit(). */
    LS_TIMED_OUT,
    LS_LEFT_BUFFER,
} ls_ending;

/* Runs a path once from its initial state, on a copy of the call. `timeout` is in seconds. */
LS_API ls_status ls_path_run(ls_outcome **out, const ls_path *path, const ls_value *call,
                             double timeout, ls_error *error);

LS_API ls_ending ls_outcome_ending(const ls_outcome *outcome);
LS_API const ls_value *ls_outcome_result(const ls_outcome *outcome); /* NULL unless it returned. */
/* The arguments and globals afterwards, as a call; NULL unless it returned or raised. */
LS_API const ls_value *ls_outcome_after(const ls_outcome *outcome);
LS_API const char *ls_outcome_error_kind(const ls_outcome *outcome); /* NULL unless it raised. */
LS_API const char *ls_outcome_message(const ls_outcome *outcome);    /* NULL if it returned. */
LS_API void ls_outcome_free(ls_outcome *outcome);

LS_END_DECLS
#endif
