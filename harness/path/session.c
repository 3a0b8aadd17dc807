#include "path/session.h"

#include "base/error.h"
#include "signature/model.h"
#include "value/value.h"
#include <lockstep/trace.h>
#include <string.h>

void *ls_path_new(size_t size, const ls_path_kind *kind, const char *name) {
    ls_path *path = calloc(1, size);
    if (!path) return NULL;
    path->kind = kind;
    path->name = strdup(name);
    if (path->name) return path;
    free(path);
    return NULL;
}

const char *ls_path_name(const ls_path *path) { return path ? path->name : NULL; }

ls_signature *ls_path_signature(const ls_path *path) { return path ? path->signature : NULL; }

void ls_path_free(ls_path *path) {
    if (!path) return;
    if (path->kind->release) path->kind->release(path);
    ls_signature_free(path->signature);
    free(path->name);
    free(path->origin);
    free(path->fingerprint);
    free(path);
}

ls_status ls_session_open(ls_session **out, const ls_path *path, const ls_signature *signature,
                          ls_error *error) {
    *out = NULL;
    LS_TRY(path->kind->open(out, path, signature, error));
    (*out)->path = path;
    (*out)->signature = signature;
    (*out)->abilities |= path->abilities;
    if (path->fingerprint) (*out)->fingerprint = path->fingerprint;
    return LS_OK;
}

ls_status ls_session_run(ls_session *session, const ls_request *requests, size_t count,
                         ls_outcome **outcomes, ls_error *error) {
    for (size_t i = 0; i < count; i++) outcomes[i] = NULL;
    if (count == 0) return LS_OK;
    session->requests += count;
    ls_status status = session->path->kind->run(session, requests, count, outcomes, error);
    const bool masks =
        session->signature && ls_signature_has_clause(session->signature, LS_CLAUSE_VALID);
    for (size_t i = 0; masks && status == LS_OK && i < count; i++)
        if (outcomes[i] && outcomes[i]->after)
            status = ls_signature_keep_valid(&outcomes[i]->after, session->signature,
                                             requests[i].call, outcomes[i]->result, error);
    for (size_t i = 0; status != LS_OK && i < count; i++) ls_outcome_free(LS_TAKE(outcomes[i]));
    return status;
}

ls_status ls_session_commit(ls_session *session, const ls_request *request,
                            const ls_outcome *outcome, ls_error *error) {
    const ls_path_kind *kind = session->path->kind;
    return kind->commit ? kind->commit(session, request, outcome, error) : LS_OK;
}

ls_status ls_session_reset(ls_session *session, ls_error *error) {
    const ls_path_kind *kind = session->path->kind;
    return kind->reset ? kind->reset(session, error) : LS_OK;
}

void ls_session_close(ls_session *session) {
    if (session) session->path->kind->close(session);
}

static ls_status run_once(ls_outcome **out, const ls_path *path, ls_request request,
                          ls_error *error) {
    /* The outcome may share parts with the call that was run, and must not with the caller's. */
    LS_AUTO(ls_value) *copy = NULL;
    LS_AUTO(ls_value) *bound = NULL;
    LS_TRY(ls_value_copy(&copy, request.call, error));
    if (path->signature) LS_TRY(ls_signature_bind(&bound, path->signature, copy, error));
    LS_AUTO(ls_session) *session = NULL;
    LS_TRY(ls_session_open(&session, path, path->signature, error));
    request.call = bound ? bound : copy;
    return ls_session_run(session, &request, 1, out, error);
}

ls_status ls_path_run(ls_outcome **out, const ls_path *path, const ls_value *call, double timeout,
                      ls_error *error) {
    if (out) *out = NULL;
    if (!out || !path || !ls_call_args(call) || !(timeout > 0))
        return ls_fail(error, LS_E_ARGUMENT,
                       "ls_path_run needs a path, a call from ls_call() and a timeout above 0");
    return run_once(out, path, (ls_request){.call = call, .timeout = timeout}, error);
}

ls_status ls_path_trace(ls_outcome **out, const ls_path *path, const ls_value *call, double timeout,
                        ls_error *error) {
    if (out) *out = NULL;
    if (!out || !path || !ls_call_args(call) || !(timeout > 0))
        return ls_fail(error, LS_E_ARGUMENT,
                       "ls_path_trace needs a path, a call from ls_call() and a timeout above 0");
    if (!(path->abilities & LS_CAN_TRACE))
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s cannot be traced: only callbacks and C functions can", path->name);
    LS_AUTO(ls_path) *probed = NULL;
    LS_TRY(ls_path_with_probes(&probed, path, error));
    const ls_request request = {.call = call, .timeout = timeout, .trace = true};
    return run_once(out, probed ? probed : path, request, error);
}
