/* The path that runs another as parts. Data-parallel groups of tensor-parallel parts are one such
 * path around another. */
#include "path/split/splitter.h"

#include "path/session.h"
#include "value/join.h"
#include <string.h>

/* Shards share round trips to the inner path, but not so many that their calls fill memory. */
enum { PARTS_PER_TRIP = 64 };

typedef struct split_path {
    ls_path base;
    ls_path *inner;
    size_t count;
    char *dimension; /* If this is set, the plan follows from the session's signature. */
    ls_split_plan plan;
    ls_split rules[]; /* What the plan points to. */
} split_path;

typedef struct split_session {
    ls_session base;
    ls_session *inner;
    ls_splitter splitter;
    ls_dimension_split by_name; /* Empty unless the path names a dimension. */
} split_session;

static const unsigned inherited_abilities = LS_FLUSHES_SUBNORMALS | LS_CAN_PLACE | LS_CAN_BATCH |
                                            LS_CAN_UNDO | LS_CAN_ROUND | LS_CAN_ERRNO |
                                            LS_HAS_FRAME_GLOBALS;

/* The parts of a few requests, on their way through the inner path. */
typedef struct part_trip {
    ls_value *calls; /* Keeps the requests' calls alive. */
    ls_request *requests;
    ls_outcome **outcomes;
    size_t count;
} part_trip;

static void clear_trip(part_trip *trip) {
    for (size_t i = 0; i < trip->count; i++) ls_outcome_free(trip->outcomes[i]);
    free(trip->outcomes);
    free(trip->requests);
    ls_value_free(trip->calls);
}
#define AUTO_TRIP __attribute__((cleanup(clear_trip))) part_trip

static ls_status plan_trip(part_trip *trip, const ls_splitter *splitter, const ls_request *requests,
                           size_t count, ls_error *error) {
    trip->calls = ls_container_for(LS_LIST, count);
    trip->requests = calloc(count * splitter->count, sizeof *trip->requests);
    trip->outcomes = calloc(count * splitter->count, sizeof *trip->outcomes);
    if (!trip->calls || !trip->requests || !trip->outcomes) return ls_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        ls_value *calls = NULL;
        LS_TRY(ls_splitter_scatter(&calls, splitter, requests[i].call, error));
        LS_TRY(ls_add_item(trip->calls, NULL, calls, error));
        for (size_t part = 0; part < splitter->count; part++) {
            ls_request *request = &trip->requests[trip->count++];
            *request = requests[i];
            request->call = ls_item(calls, part);
            request->trace = false;
            request->output_gradients = NULL;
        }
    }
    return LS_OK;
}

static ls_status end_with(ls_outcome *outcome, char *message, ls_error *error) {
    free(outcome->message);
    outcome->message = message;
    return message ? LS_OK : ls_fail_memory(error);
}

/* Shards that do not fit together count as a crash: unlike an error, that can never match. */
static ls_status misfit(ls_outcome **out, const char *cause, ls_error *error) {
    *out = ls_outcome_new(LS_CRASHED);
    if (!*out) return ls_fail_memory(error);
    return end_with(*out, ls_format("gave shards that do not fit together %s", cause), error);
}

/* The first part that raised speaks for all. */
static void merge_side_effects(ls_outcome *joined, ls_outcome *part) {
    if (part->ending == LS_RAISED && joined->ending == LS_RETURNED) {
        joined->ending = LS_RAISED;
        joined->error_kind = LS_TAKE(part->error_kind);
        joined->message = LS_TAKE(part->message);
        joined->printed = LS_TAKE(part->printed);
    }
    if (!joined->fp_env) joined->fp_env = LS_TAKE(part->fp_env);
    if (part->errno_after) joined->errno_after = part->errno_after;
    joined->overflowed |= part->overflowed;
    joined->result_is_unread |= part->result_is_unread;
    joined->changes_state = part->changes_state;
}

static ls_status join_finished(ls_outcome **out, const ls_splitter *splitter,
                               ls_outcome *const *parts, ls_error *error) {
    LS_AUTO(ls_outcome) *joined = ls_outcome_new(LS_RETURNED);
    LS_AUTO(ls_value) *results = ls_container_for(LS_LIST, splitter->count);
    LS_AUTO(ls_value) *calls = ls_container_for(LS_LIST, splitter->count);
    if (!joined) return ls_fail_memory(error);
    for (size_t i = 0; i < splitter->count; i++) {
        merge_side_effects(joined, parts[i]);
        LS_TRY(ls_add_item(calls, NULL, ls_value_ref(parts[i]->after), error));
        if (joined->ending == LS_RETURNED)
            LS_TRY(ls_add_item(results, NULL, ls_value_ref(parts[i]->result), error));
    }
    ls_error cause;
    ls_status status = ls_splitter_join_calls(&joined->after, splitter, calls, &cause);
    if (status == LS_OK && joined->ending == LS_RETURNED)
        status = ls_splitter_join_results(&joined->result, splitter, results, &cause);
    if (status == LS_E_ARGUMENT) return misfit(out, cause.message, error);
    if (status != LS_OK) return ls_fail(error, status, "%s", cause.message);
    *out = LS_TAKE(joined);
    return LS_OK;
}

static ls_status join_outcomes(ls_outcome **out, const ls_splitter *splitter, ls_outcome **parts,
                               ls_error *error) {
    for (size_t i = 0; i < splitter->count; i++) {
        if (ls_outcome_finished(parts[i])) continue;
        *out = LS_TAKE(parts[i]);
        if (splitter->count == 1) return LS_OK;
        return end_with(
            *out, ls_format("%s, in shard %zu of %zu", (*out)->message, i + 1, splitter->count),
            error);
    }
    return join_finished(out, splitter, parts, error);
}

static ls_status run_split(ls_session *base, const ls_request *requests, size_t count,
                           ls_outcome **outcomes, ls_error *error) {
    const split_session *session = (const split_session *)base;
    const ls_splitter *splitter = &session->splitter;
    const size_t most = splitter->count < PARTS_PER_TRIP ? PARTS_PER_TRIP / splitter->count : 1;
    for (size_t i = 0; session->by_name.rules && i < count; i++)
        LS_TRY(ls_dimension_split_admit(&session->by_name, requests[i].call, error));
    for (size_t done = 0; done < count;) {
        AUTO_TRIP trip = {0};
        LS_TRY(plan_trip(&trip, splitter, requests + done,
                         count - done < most ? count - done : most, error));
        LS_TRY(ls_session_run(session->inner, trip.requests, trip.count, trip.outcomes, error));
        for (size_t first = 0; first < trip.count; first += splitter->count, done++) {
            LS_TRY(join_outcomes(&outcomes[done], splitter, trip.outcomes + first, error));
            if (!ls_outcome_finished(outcomes[done])) return LS_OK;
        }
    }
    return LS_OK;
}

/* The state moves on by the last part, which is run again for the outcome that this needs. */
static ls_status commit_split(ls_session *base, const ls_request *request,
                              const ls_outcome *outcome, ls_error *error) {
    const split_session *session = (const split_session *)base;
    if (!outcome->changes_state) return LS_OK;
    AUTO_TRIP trip = {0};
    LS_TRY(plan_trip(&trip, &session->splitter, request, 1, error));
    const ls_request *last = &trip.requests[trip.count - 1];
    LS_TRY(ls_session_run(session->inner, last, 1, trip.outcomes, error));
    if (!ls_outcome_finished(trip.outcomes[0]))
        return ls_fail(error, LS_E_IO, "%s %s when a shard that had finished was run again",
                       base->path->name, trip.outcomes[0]->message);
    return ls_session_commit(session->inner, last, trip.outcomes[0], error);
}

static ls_status reset_split(ls_session *base, ls_error *error) {
    return ls_session_reset(((split_session *)base)->inner, error);
}

static void close_split(ls_session *base) {
    split_session *session = (split_session *)base;
    ls_session_close(session->inner);
    ls_dimension_split_clear(&session->by_name);
    free(session);
}

static ls_status start_session(split_session *session, const split_path *path,
                               const ls_signature *signature, ls_error *error) {
    static const ls_split summed = {.rule = LS_SPLIT_SUM};
    session->splitter = (ls_splitter){path->count, path->plan, signature};
    if (path->dimension) {
        LS_TRY(ls_dimension_split_make(&session->by_name, signature, path->dimension, error));
        session->splitter.plan =
            (ls_split_plan){signature->count, session->by_name.rules, 1, &summed};
    }
    LS_TRY(ls_session_open(&session->inner, path->inner, signature, error));
    session->base.abilities = session->inner->abilities & inherited_abilities;
    session->base.setup = session->inner->setup;
    return LS_OK;
}

static ls_status open_split(ls_session **out, const ls_path *path, const ls_signature *signature,
                            ls_error *error) {
    split_session *session = calloc(1, sizeof *session);
    if (!session) return ls_fail_memory(error);
    const ls_status status = start_session(session, (const split_path *)path, signature, error);
    if (status == LS_OK)
        *out = &session->base;
    else
        close_split(&session->base);
    return status;
}

static void release_split(ls_path *base) {
    split_path *path = (split_path *)base;
    ls_path_free(path->inner);
    free(path->dimension);
}

static const ls_path_kind split_kind = {.open = open_split,
                                        .run = run_split,
                                        .commit = commit_split,
                                        .reset = reset_split,
                                        .close = close_split,
                                        .release = release_split};

static ls_status check_rules(const ls_split *rules, size_t count, ls_error *error) {
    if (count && !rules) return ls_fail(error, LS_E_ARGUMENT, "a plan has a count but no rules");
    for (size_t i = 0; i < count; i++) {
        if ((unsigned)rules[i].rule > LS_SPLIT_ITEMS)
            return ls_fail(error, LS_E_ARGUMENT, "rule %zu of a plan is no ls_split_rule", i);
        if (rules[i].rule == LS_SPLIT_ITEMS && (uint64_t)rules[i].axis >= LS_MAX_DEPTH)
            return ls_fail(error, LS_E_ARGUMENT, "LS_SPLIT_ITEMS needs an axis from 0 to %d",
                           LS_MAX_DEPTH - 1);
    }
    return LS_OK;
}

static void keep_plan(split_path *path, const ls_split_plan *plan) {
    ls_split *results = path->rules + plan->arg_count;
    for (size_t i = 0; i < plan->arg_count; i++) path->rules[i] = plan->args[i];
    for (size_t i = 0; i < plan->result_count; i++) results[i] = plan->results[i];
    path->plan = (ls_split_plan){plan->arg_count, path->rules, plan->result_count, results};
}

/* Replaces `*path` by one around it, which its name calls `count` of `what`. */
static ls_status wrap(ls_path **path, size_t count, const ls_split_plan *plan, const char *what,
                      ls_error *error) {
    const ls_path *inner = *path;
    LS_TRY(ls_check_part_count(count, error));
    LS_TRY(check_rules(plan->args, plan->arg_count, error));
    LS_TRY(check_rules(plan->results, plan->result_count, error));
    if (inner->abilities & LS_IS_PROGRAM || ls_path_fixed_cases(inner))
        return ls_fail(error, LS_E_ARGUMENT,
                       "%s is a program or a recording, and cannot run as shards", inner->name);
    if (inner->signature && inner->signature->sequence)
        return ls_fail(error, LS_E_ARGUMENT, "%s is a sequence, and cannot run as shards",
                       inner->name);
    LS_AUTO(char) *name = ls_format("%s in %zu %s", inner->name, count, what);
    const size_t size =
        sizeof(split_path) + (plan->arg_count + plan->result_count) * sizeof(ls_split);
    split_path *wrapper =
        name ? ls_path_new(size, &split_kind, count > 1 ? name : inner->name) : NULL;
    if (!wrapper) return ls_fail_memory(error);
    wrapper->inner = *path;
    wrapper->count = count;
    wrapper->base.abilities = inner->abilities & inherited_abilities;
    keep_plan(wrapper, plan);
    *path = &wrapper->base;
    if (inner->origin && !(wrapper->base.origin = strdup(inner->origin)))
        return ls_fail_memory(error);
    if (!inner->signature) return LS_OK;
    return ls_signature_copy(&wrapper->base.signature, inner->signature, error);
}

ls_status ls_path_sharded(ls_path **out, ls_path *inner, const ls_sharded_options *options,
                          ls_error *error) {
    LS_AUTO(ls_path) *path = inner;
    if (out) *out = NULL;
    if (!out || !inner) return ls_fail(error, LS_E_ARGUMENT, "ls_path_sharded needs a path");
    ls_sharded_options given = ls_sharded_defaults();
    LS_TRY(ls_options_adopt(&given, options, error));
    LS_TRY(ls_check_replicas(given.rf, given.tp, error));
    LS_TRY(ls_check_part_count(given.rf, error));
    LS_TRY(wrap(&path, given.tp, &given.tensor, "tensor-parallel shards", error));
    LS_TRY(wrap(&path, given.rf / given.tp, &given.data, "data-parallel groups", error));
    *out = LS_TAKE(path);
    return LS_OK;
}

ls_status ls_path_split(ls_path **out, ls_path *inner, const char *dimension, size_t count,
                        ls_error *error) {
    LS_AUTO(ls_path) *path = inner;
    if (out) *out = NULL;
    if (!out || !inner || !dimension)
        return ls_fail(error, LS_E_ARGUMENT, "ls_path_split needs a path and a dimension's name");
    LS_AUTO(char) *what = ls_format("shards of %s", dimension);
    LS_AUTO(char) *kept = strdup(dimension);
    if (!what || !kept) return ls_fail_memory(error);
    LS_TRY(wrap(&path, count, &(ls_split_plan){0}, what, error));
    ((split_path *)path)->dimension = LS_TAKE(kept);
    *out = LS_TAKE(path);
    return LS_OK;
}
