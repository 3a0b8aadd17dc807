/* A callback's calls to other paths. */
#include "base/error.h"
#include "path/callback/frame.h"
#include "signature/model.h"
#include "value/tensor.h"
#include "value/value.h"

static ls_status session_of(ls_session **out, ls_subpaths *subpaths, const ls_path *path,
                            ls_error *error) {
    for (size_t i = 0; i < subpaths->count; i++)
        if ((*out = subpaths->sessions[i])->path == path) return LS_OK;
    if (!LS_GROW(subpaths->sessions, subpaths->capacity, subpaths->count + 1))
        return ls_fail_memory(error);
    LS_TRY(ls_session_open(out, path, path->signature, error));
    subpaths->sessions[subpaths->count++] = *out;
    return LS_OK;
}

/* The sub-path shares the frame's outcome, which is how its error propagates. */
static ls_status call_directly(ls_value **out, const ls_frame *frame,
                               const ls_callback_target *callee, ls_value *call) {
    ls_frame inner = {.call = call, .run = frame->run};
    *out = callee->forward(&inner, callee->user);
    return ls_frame_check_return(&inner, callee->name, *out);
}

/* Makes the call's tensors hold what their copies did after a run elsewhere. */
static ls_status write_back(const ls_value *call, const ls_value *after, ls_error *error) {
    LS_AUTO(ls_value) *own = NULL;
    LS_AUTO(ls_value) *copies = NULL;
    LS_TRY(ls_flatten(&own, call, NULL, error));
    LS_TRY(ls_flatten(&copies, after, NULL, error));
    for (size_t i = 0; i < ls_length(own) && i < ls_length(copies); i++) {
        const ls_value *tensor = ls_item(own, i), *copy = ls_item(copies, i);
        if (!ls_tensors_alike(tensor, copy) || ls_value_identical(tensor, copy)) continue;
        for (size_t k = 0; k < ls_tensor_count(tensor); k++)
            ls_tensor_gather(ls_tensor_element(tensor, k), copy, k, 1);
    }
    return LS_OK;
}

static ls_status call_through_session(ls_value **out, ls_frame *frame, ls_session *session,
                                      const ls_value *call) {
    ls_frame_state *run = frame->run;
    const ls_request request = {
        .call = call, .timeout = run->request->timeout, .rounding = run->request->rounding};
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_session_run(session, &request, 1, &outcome, run->error));
    if (!ls_outcome_finished(outcome)) {
        run->outcome->ending = outcome->ending;
        run->outcome->message =
            ls_format("called %s, which %s", session->path->name, outcome->message);
        return run->outcome->message ? LS_OK : ls_fail_memory(run->error);
    }
    run->outcome->overflowed |= outcome->overflowed;
    LS_TRY(write_back(call, outcome->after, run->error));
    if (outcome->ending == LS_RETURNED) return ls_value_copy(out, outcome->result, run->error);
    ls_frame_raise(frame, outcome->error_kind, "%s", outcome->message);
    return run->status;
}

/* A callback in this process sees the frame's globals, unless its call brings some. */
static ls_status prepare_call(ls_value **out, const ls_frame *frame, const ls_path *path,
                              const ls_value *call, bool is_direct) {
    ls_error *error = frame->run->error;
    LS_AUTO(ls_value) *bound = NULL;
    if (path->signature) LS_TRY(ls_signature_bind(&bound, path->signature, call, error));
    if (bound) call = bound;
    const bool shares = is_direct && ls_length(ls_call_globals(call)) == 0;
    *out =
        ls_call_from_parts(ls_value_ref(ls_call_args(call)), ls_value_ref(ls_call_kwargs(call)),
                           ls_value_ref(shares ? ls_frame_globals(frame) : ls_call_globals(call)));
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status invoke(ls_value **out, ls_frame *frame, const ls_path *path,
                        const ls_value *given) {
    ls_frame_state *run = frame->run;
    if (!path || !ls_call_args(given))
        return ls_fail(run->error, LS_E_ARGUMENT,
                       "ls_frame_invoke needs a path and a call from ls_call()");
    ls_session *session;
    LS_TRY(session_of(&session, run->subpaths, path, run->error));
    const ls_callback_target *callee = ls_session_target(session);
    LS_AUTO(ls_value) *call = NULL;
    LS_AUTO(ls_value) *before = NULL;
    LS_TRY(prepare_call(&call, frame, path, given, callee != NULL));
    if (run->recorder) LS_TRY(ls_record_begin(&before, run->recorder, path, call, run->error));
    LS_TRY(callee ? call_directly(out, frame, callee, call)
                  : call_through_session(out, frame, session, call));
    if (run->outcome->ending != LS_RETURNED) ls_value_free(LS_TAKE(*out));
    if (!run->recorder || !ls_outcome_finished(run->outcome)) return LS_OK;
    return ls_record_end(run->recorder, path, call, before, *out, run->outcome, run->error);
}

ls_value *ls_frame_invoke(ls_frame *frame, const ls_path *path, ls_value *call) {
    LS_AUTO(ls_value) *consumed = call;
    if (!frame || frame->run->status != LS_OK || frame->run->outcome->ending != LS_RETURNED)
        return NULL;
    LS_AUTO(ls_value) *result = NULL;
    frame->run->status = invoke(&result, frame, path, consumed);
    return frame->run->status == LS_OK ? LS_TAKE(result) : NULL;
}

bool ls_frame_catch(ls_frame *frame, const char *kind) {
    if (!frame || frame->run->status != LS_OK) return false;
    ls_outcome *outcome = frame->run->outcome;
    if (outcome->ending != LS_RAISED || (kind && strcmp(kind, outcome->error_kind) != 0))
        return false;
    outcome->ending = LS_RETURNED;
    free(LS_TAKE(outcome->error_kind));
    free(LS_TAKE(outcome->message));
    return true;
}
