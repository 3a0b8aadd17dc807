#include "path/trace/trace.h"

#include "base/error.h"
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
