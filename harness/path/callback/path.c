/* The path that calls a function of the user's program. Its state is its frame's globals. */
#include "base/error.h"
#include "path/callback/frame.h"
#include "value/value.h"

typedef struct callback_path {
    ls_path base;
    ls_callback forward;
    ls_callback_options options;
} callback_path;

typedef struct callback_session {
    ls_session base;
    const callback_path *path;
    ls_callback_target callee;
    ls_subpaths subpaths;
    bool started;
    ls_value *globals; /* As the last commit left them, or NULL. */
} callback_session;

static void stop(callback_session *session) {
    ls_subpaths_clear(&session->subpaths);
    if (session->started && session->path->options.stop)
        session->path->options.stop(session->callee.user);
    session->started = false;
    ls_value_free(LS_TAKE(session->globals));
}

static ls_status restart(ls_session *base, ls_error *error) {
    callback_session *session = (callback_session *)base;
    const callback_path *path = session->path;
    stop(session);
    session->callee = (ls_callback_target){.name = path->base.name,
                                           .forward = path->forward,
                                           .backward = path->options.backward,
                                           .user = path->options.user,
                                           .subpaths = &session->subpaths};
    if (!path->options.start) return LS_OK;
    ls_error cause = {.message = "it gave no reason"};
    const ls_status status = path->options.start(&session->callee.user, path->options.user, &cause);
    if (status != LS_OK)
        return ls_fail(error, status, "cannot start %s: %s", path->base.name, cause.message);
    session->started = true;
    return LS_OK;
}

static void close_session(ls_session *base) {
    stop((callback_session *)base);
    free(base);
}

static ls_status open_session(ls_session **out, const ls_path *path, const ls_signature *signature,
                              ls_error *error) {
    (void)signature;
    callback_session *session = calloc(1, sizeof *session);
    if (!session) return ls_fail_memory(error);
    session->path = (const callback_path *)path;
    const ls_status status = restart(&session->base, error);
    if (status == LS_OK)
        *out = &session->base;
    else
        close_session(&session->base);
    return status;
}

static ls_status run_one(ls_outcome **out, const callback_session *session, ls_request request,
                         ls_error *error) {
    LS_AUTO(ls_value) *call = ls_call_over_globals(request.call, session->globals);
    if (!call) return ls_fail_memory(error);
    request.call = call;
    LS_AUTO_RECORDER recorder = {0};
    ls_callback_target callee = session->callee;
    if (request.trace) {
        LS_TRY(ls_recorder_open(&recorder, error));
        callee.recorder = &recorder;
    }
    LS_TRY((session->path->options.isolate ? ls_frame_run_isolated
                                           : ls_frame_run)(out, &callee, &request, error));
    if (request.trace) LS_TRY(ls_trace_read(&(*out)->trace, recorder.journal, error));
    if (!ls_outcome_finished(*out)) return LS_OK;
    const ls_value *globals = ls_call_globals((*out)->after);
    (*out)->changes_state =
        session->globals ? !ls_value_identical(globals, session->globals) : ls_length(globals) > 0;
    return LS_OK;
}

static ls_status run(ls_session *base, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error) {
    for (size_t i = 0; i < count; i++) {
        LS_TRY(run_one(&outcomes[i], (callback_session *)base, requests[i], error));
        if (!ls_outcome_finished(outcomes[i])) break;
    }
    return LS_OK;
}

static ls_status commit(ls_session *base, const ls_request *request, const ls_outcome *outcome,
                        ls_error *error) {
    (void)request, (void)error;
    callback_session *session = (callback_session *)base;
    ls_value_free(session->globals);
    session->globals = ls_value_ref(ls_call_globals(outcome->after));
    return LS_OK;
}

static void release(ls_path *base) {
    const ls_callback_options *options = &((callback_path *)base)->options;
    if (options->release) options->release(options->user);
}

static const ls_path_kind callback_kind = {.open = open_session,
                                           .run = run,
                                           .commit = commit,
                                           .reset = restart,
                                           .close = close_session,
                                           .release = release};

const ls_callback_target *ls_session_target(const ls_session *base) {
    if (base->path->kind != &callback_kind) return NULL;
    const callback_session *session = (const callback_session *)base;
    return session->path->options.isolate ? NULL : &session->callee;
}

ls_status ls_path_callback(ls_path **out, const char *name, ls_callback callback,
                           const ls_callback_options *given, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !name || !callback)
        return ls_fail(error, LS_E_ARGUMENT, "ls_path_callback needs a name and a callback");
    ls_callback_options options = ls_callback_defaults();
    LS_TRY(ls_options_adopt(&options, given, error));
    callback_path *path = ls_path_new(sizeof *path, &callback_kind, name);
    if (!path) return ls_fail_memory(error);
    LS_AUTO(ls_path) *base = &path->base;
    if (options.signature) LS_TRY(ls_signature_copy(&base->signature, options.signature, error));
    base->abilities = LS_CAN_ROUND | LS_CAN_ERRNO | LS_CAN_TRACE | LS_HAS_FRAME_GLOBALS |
                      (options.backward ? LS_CAN_BACKWARD : 0);
    path->forward = callback;
    path->options = options;
    *out = LS_TAKE(base);
    return LS_OK;
}
