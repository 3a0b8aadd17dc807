#include "path/trace/trace.h"

#include "base/error.h"
#include "signature/model.h"

#include "value/value.h"

void ls_trace_free(ls_trace *trace) {
    if (!trace) return;
    for (size_t i = 0; i < trace->count; i++) {
        ls_value_free(trace->nodes[i].name);
        ls_value_free(trace->nodes[i].inputs);
        ls_value_free(trace->nodes[i].outputs);
    }
    free(trace->nodes);
    free(trace->edges);
    free(trace->links);
    free(trace->flaw);
    free(trace);
}

static int compare_edges(const void *left, const void *right) {
    const ls_edge *a = left, *b = right;
    if (a->to != b->to) return a->to < b->to ? -1 : 1;
    return (a->from > b->from) - (a->from < b->from);
}

size_t ls_edges_tidy(ls_edge *edges, size_t count) {
    if (count == 0) return 0;
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (compare_edges(&edges[kept - 1], &edges[i]) != 0) edges[kept++] = edges[i];
    return kept;
}

static void add_link(ls_trace *trace, const ls_step *const *list, size_t *count,
                     const ls_step *step) {
    trace->links[(size_t)(list - trace->links) + (*count)++] = step;
}

ls_status ls_trace_link(ls_trace *trace, ls_error *error) {
    trace->edge_count = ls_edges_tidy(trace->edges, trace->edge_count);
    trace->links = calloc(2 * trace->edge_count + 1, sizeof *trace->links);
    if (!trace->links) return ls_fail_memory(error);
    for (size_t i = 0; i < trace->edge_count; i++) {
        trace->nodes[trace->edges[i].from].step.reader_count++;
        trace->nodes[trace->edges[i].to].step.producer_count++;
    }
    const ls_step **next = trace->links;
    for (size_t i = 0; i < trace->count; i++) {
        const size_t parent = trace->nodes[i].parent;
        ls_step *step = &trace->nodes[i].step;
        step->parent = parent == LS_NO_STEP ? NULL : &trace->nodes[parent].step;
        step->producers = next;
        step->readers = next + step->producer_count;
        next += step->producer_count + step->reader_count;
        step->producer_count = step->reader_count = 0;
    }
    for (size_t i = 0; i < trace->edge_count; i++) {
        ls_step *from = &trace->nodes[trace->edges[i].from].step;
        ls_step *to = &trace->nodes[trace->edges[i].to].step;
        add_link(trace, from->readers, &from->reader_count, to);
        add_link(trace, to->producers, &to->producer_count, from);
    }
    return LS_OK;
}

const ls_trace *ls_outcome_trace(const ls_outcome *outcome) {
    return outcome ? outcome->trace : NULL;
}

size_t ls_trace_count(const ls_trace *trace) { return trace ? trace->count : 0; }

const ls_step *ls_trace_at(const ls_trace *trace, size_t position) {
    return position < ls_trace_count(trace) ? &trace->nodes[position].step : NULL;
}

const ls_step *ls_trace_find(const ls_trace *trace, const char *name, size_t call) {
    for (size_t i = 0; name && i < ls_trace_count(trace); i++) {
        const ls_step *step = &trace->nodes[i].step;
        if (step->call == call && strcmp(step->name, name) == 0) return step;
    }
    return NULL;
}

const char *ls_trace_flaw(const ls_trace *trace) { return trace ? trace->flaw : NULL; }

/* An outcome may share parts with the call that was run, and must not with the caller's. */
static ls_status bind_copy(ls_value **out, const ls_path *path, const ls_value *call,
                           ls_error *error) {
    if (!path->signature) return ls_value_copy(out, call, error);
    LS_AUTO(ls_value) *bound = NULL;
    LS_TRY(ls_signature_bind(&bound, path->signature, call, error));
    return ls_value_copy(out, bound, error);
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
    LS_AUTO(ls_value) *copy = NULL;
    LS_AUTO(ls_session) *session = NULL;
    LS_TRY(bind_copy(&copy, path, call, error));
    LS_TRY(ls_session_open(&session, probed ? probed : path, path->signature, error));
    const ls_request request = {.call = copy, .timeout = timeout, .trace = true};
    return ls_session_run(session, &request, 1, out, error);
}
