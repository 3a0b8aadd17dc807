/* The graph of one traced run. */
#ifndef LS_PATH_TRACE_TRACE_H
#define LS_PATH_TRACE_TRACE_H

#include "path/session.h"
#include "path/trace/journal.h"
#include <lockstep/trace.h>

enum { LS_MOST_STEPS = 100000, LS_MOST_PORTS = 1000000, LS_MOST_EDGES = 1000000 };
#define LS_NO_STEP SIZE_MAX

typedef struct ls_edge {
    size_t from, to;
} ls_edge;

typedef struct ls_node {
    ls_step step;
    size_t parent; /* Or LS_NO_STEP. */
    bool from_probes;
    ls_value *name, *inputs, *outputs; /* These own what `step` shows. */
} ls_node;

struct ls_trace {
    ls_node *nodes;
    size_t count, capacity;
    ls_edge *edges;
    size_t edge_count, edge_capacity;
    const ls_step **links; /* Holds all lists of producers and readers. */
    const ls_step *open;   /* The innermost step that the run never left; or NULL. */
    char *flaw;
};

/* Entries that make no sense end the trace with a flaw: code under test can write over them. */
ls_status ls_trace_decode(ls_trace **out, const char *entries, size_t length, bool is_full,
                          ls_error *error);
ls_status ls_trace_read(ls_trace **out, const ls_journal *journal, ls_error *error);
/* Fills in the pointers between steps, once the nodes and edges are all there. */
ls_status ls_trace_link(ls_trace *trace, ls_error *error);
void ls_trace_free(ls_trace *trace);
LS_DEFINE_AUTO(ls_trace, ls_trace_free)

/* Sorts edges by their reader, drops repeats, and returns how many are left. */
size_t ls_edges_tidy(ls_edge *edges, size_t count);

#endif
