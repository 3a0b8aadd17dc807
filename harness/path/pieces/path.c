/* The paths that let a sequence and a single function be checked against each other. Both take the
 * calls of the sequence, and both give the outputs of the single function. */
#include "path/pieces/path.h"

#include "path/pieces/join.h"
#include <lockstep/sequence.h>

enum { CALLS_PER_TRIP = 64 };

typedef struct pieces_path {
    ls_path base;
    ls_path *inner;
    bool is_whole;
} pieces_path;

typedef struct pieces_session {
    ls_session base;
    ls_session *inner;
    ls_signature *completed; /* The path's, if the session was given none. */
} pieces_session;

static const unsigned inherited_abilities = LS_FLUSHES_SUBNORMALS | LS_CAN_PLACE | LS_CAN_BATCH |
                                            LS_CAN_UNDO | LS_CAN_ROUND | LS_CAN_ERRNO |
                                            LS_HAS_FRAME_GLOBALS | LS_CAN_TIME | LS_IS_UNOPTIMISED;

static bool is_whole(const ls_session *session) {
    return ((const pieces_path *)session->path)->is_whole;
}

static const ls_sequence *sequence_of(const ls_session *session) {
    return (session->signature ? session->signature : ((const pieces_session *)session)->completed)
        ->sequence;
}

static ls_status answer_for_turns(ls_outcome *outcome, const ls_sequence *sequence,
                                  const ls_value *call, ls_error *error) {
    if (!outcome || !ls_outcome_finished(outcome)) return LS_OK;
    if (outcome->ending == LS_RETURNED) LS_TRY(ls_whole_gather(outcome, sequence, error));
    LS_AUTO(ls_value) *after = outcome->after;
    outcome->after = ls_call_of_turns(ls_value_ref(ls_call_args(call)), after);
    return outcome->after ? LS_OK : ls_fail_memory(error);
}

static ls_status run_whole(pieces_session *session, const ls_request *requests, size_t count,
                           ls_outcome **outcomes, ls_error *error) {
    const ls_sequence *sequence = sequence_of(&session->base);
    LS_AUTO(ls_value) *calls = ls_container_for(LS_LIST, count);
    ls_request joined[CALLS_PER_TRIP];
    for (size_t i = 0; i < count; i++) {
        joined[i] = requests[i];
        if (i == 0 || requests[i].call != requests[i - 1].call) {
            ls_value *call = NULL;
            LS_TRY(ls_pieces_join(&call, sequence, requests[i].call, error));
            LS_TRY(ls_add_item(calls, NULL, call, error));
        }
        joined[i].call = ls_item(calls, ls_length(calls) - 1);
    }
    LS_TRY(ls_session_run(session->inner, joined, count, outcomes, error));
    for (size_t i = 0; i < count; i++)
        LS_TRY(answer_for_turns(outcomes[i], sequence, requests[i].call, error));
    return LS_OK;
}

static ls_status run(ls_session *base, const ls_request *requests, size_t count,
                     ls_outcome **outcomes, ls_error *error) {
    pieces_session *session = (pieces_session *)base;
    if (!is_whole(base)) {
        LS_TRY(ls_session_run(session->inner, requests, count, outcomes, error));
        for (size_t i = 0; i < count; i++)
            if (outcomes[i] && outcomes[i]->ending == LS_RETURNED)
                LS_TRY(ls_pieces_gather(outcomes[i], sequence_of(base), error));
        return LS_OK;
    }
    for (size_t done = 0; done < count;) {
        const size_t trip = count - done < CALLS_PER_TRIP ? count - done : CALLS_PER_TRIP;
        LS_TRY(run_whole(session, requests + done, trip, outcomes + done, error));
        done += trip;
        if (!outcomes[done - 1] || !ls_outcome_finished(outcomes[done - 1])) break;
    }
    return LS_OK;
}

static ls_status commit(ls_session *base, const ls_request *request, const ls_outcome *outcome,
                        ls_error *error) {
    LS_AUTO(ls_value) *call = NULL;
    if (is_whole(base)) LS_TRY(ls_pieces_join(&call, sequence_of(base), request->call, error));
    ls_request own = *request;
    if (call) own.call = call;
    return ls_session_commit(((pieces_session *)base)->inner, &own, outcome, error);
}

static ls_status reset(ls_session *base, ls_error *error) {
    return ls_session_reset(((pieces_session *)base)->inner, error);
}

static void close_session(ls_session *base) {
    ls_session_close(((pieces_session *)base)->inner);
    ls_signature_free(((pieces_session *)base)->completed);
    free(base);
}

static ls_status open_session(ls_session **out, const ls_path *base, const ls_signature *signature,
                              ls_error *error) {
    const pieces_path *path = (const pieces_path *)base;
    LS_AUTO(ls_signature) *completed = NULL;
    if (!signature) LS_TRY(ls_signature_complete(&completed, base->signature, error));
    if (!signature) signature = completed;
    if (!signature->sequence || !signature->sequence->whole)
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s can be checked only against the path that it was "
                       "joined with",
                       base->name);
    LS_AUTO(ls_session) *inner = NULL;
    LS_TRY(ls_session_open(&inner, path->inner,
                           path->is_whole ? signature->sequence->whole : signature, error));
    pieces_session *session = calloc(1, sizeof *session);
    if (!session) return ls_fail_memory(error);
    session->base.abilities = inner->abilities & inherited_abilities;
    session->base.setup = inner->setup;
    session->inner = LS_TAKE(inner);
    session->completed = LS_TAKE(completed);
    *out = &session->base;
    return LS_OK;
}

static void release(ls_path *base) { ls_path_free(((pieces_path *)base)->inner); }

static ls_status instrumented(ls_path **out, const ls_path *base, ls_instrument instrument,
                              ls_error *error) {
    const ls_path *inner = ((const pieces_path *)base)->inner;
    LS_AUTO(ls_path) *built = NULL;
    if (inner->kind->instrumented)
        LS_TRY(inner->kind->instrumented(&built, inner, instrument, error));
    LS_TRY(ls_path_join_like(&built, base, error));
    *out = LS_TAKE(built);
    return LS_OK;
}

static ls_status branches(ls_branches *out, const ls_path *base, ls_error *error) {
    const ls_path *inner = ((const pieces_path *)base)->inner;
    return inner->kind->branches(out, inner, error);
}

static const ls_path_kind pieces_kind = {.open = open_session,
                                         .run = run,
                                         .commit = commit,
                                         .reset = reset,
                                         .close = close_session,
                                         .release = release,
                                         .instrumented = instrumented,
                                         .branches = branches};

static bool is_sequence(const ls_path *path) {
    return path->signature && path->signature->sequence;
}

static ls_status wrap(ls_path **path, const ls_signature *signature, ls_error *error) {
    pieces_path *wrapper = ls_path_new(sizeof *wrapper, &pieces_kind, (*path)->name);
    if (!wrapper) return ls_fail_memory(error);
    wrapper->inner = *path;
    wrapper->is_whole = !is_sequence(*path);
    wrapper->base.abilities = (*path)->abilities & inherited_abilities;
    *path = &wrapper->base;
    if (!ls_copy_string(&wrapper->base.origin, wrapper->inner->origin))
        return ls_fail_memory(error);
    return ls_signature_copy(&wrapper->base.signature, signature, error);
}

const ls_path *ls_path_unjoined(const ls_path *path) {
    return path->kind == &pieces_kind ? ((const pieces_path *)path)->inner : path;
}

ls_status ls_path_join_like(ls_path **built, const ls_path *like, ls_error *error) {
    return *built && like->kind == &pieces_kind ? wrap(built, like->signature, error) : LS_OK;
}

ls_status ls_paths_join(ls_path **reference, ls_path **candidate, ls_error *error) {
    if (!reference || !candidate || !*reference || !*candidate)
        return ls_fail(error, LS_E_ARGUMENT, "ls_paths_join needs two paths");
    if (is_sequence(*reference) == is_sequence(*candidate)) return LS_OK;
    const bool single_is_reference = is_sequence(*candidate);
    const ls_path *single = single_is_reference ? *reference : *candidate;
    const ls_path *steps = single_is_reference ? *candidate : *reference;
    if (single->abilities & LS_IS_PROGRAM || ls_path_fixed_cases(single) ||
        ls_path_fixed_cases(steps))
        return ls_fail(error, LS_E_ARGUMENT,
                       "cannot compare %s with %s: a program or a recording cannot take the place "
                       "of a sequence, or of the function that does its work at once",
                       (*reference)->name, (*candidate)->name);
    LS_AUTO(ls_signature) *signature = NULL;
    LS_TRY(ls_signature_copy(&signature, steps->signature, error));
    LS_TRY(
        ls_sequence_set_whole(signature->sequence, single->signature, single_is_reference, error));
    if (single->signature) LS_TRY(ls_signature_learn_types(signature, single->signature, error));
    LS_TRY(wrap(reference, signature, error));
    return wrap(candidate, signature, error);
}
