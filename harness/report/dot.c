/* The traces of a report as one Graphviz graph, with a cluster for each check. */
#include "report/escape.h"
#include "report/formats.h"
#include "report/wording.h"

#define NONE SIZE_MAX

typedef struct family {
    size_t first_child, next_sibling;
} family;

LS_DEFINE_AUTO(family, free)

static const char *node_style(ls_node_state state) {
    switch (state) {
    case LS_NODE_AGREES: return "fillcolor=white";
    case LS_NODE_CULPRIT: return "fillcolor=red3, fontcolor=white, penwidth=3";
    case LS_NODE_DIFFERS: return "fillcolor=moccasin";
    default: return "style=dashed";
    }
}

static void add_node(ls_text *out, const ls_graph *graph, size_t check, size_t position) {
    const ls_graph_node *node = &graph->nodes[position];
    ls_text_printf(out, "    n%zu_%zu [label=\"", check, position);
    ls_text_add_dot(out, node->name);
    ls_text_add(out, "\\n");
    ls_text_add_node_outcome(out, node);
    ls_text_printf(out, "\", class=\"%s\", %s];\n", ls_node_state_name(node->state),
                   node_style(node->state));
}

/* Links each step to those nested in it, and returns the first outermost step. */
static size_t link_families(family *families, const ls_graph *graph) {
    size_t first_outermost = NONE;
    for (size_t i = 0; i < graph->node_count; i++) families[i].first_child = NONE;
    for (size_t i = graph->node_count; i-- > 0;) {
        const size_t parent = graph->nodes[i].parent;
        size_t *first = parent == NONE ? &first_outermost : &families[parent].first_child;
        families[i].next_sibling = *first;
        *first = i;
    }
    return first_outermost;
}

/* A step that holds others shares a cluster with them. */
static void add_nodes(ls_text *out, const ls_graph *graph, size_t check) {
    LS_AUTO(family) *families = calloc(graph->node_count, sizeof *families);
    if (!families) {
        out->failed = true;
        return;
    }
    for (size_t step = link_families(families, graph); step != NONE;) {
        const size_t child = families[step].first_child;
        if (child != NONE)
            ls_text_printf(out, "    subgraph cluster_%zu_%zu { label=\"\";\n", check, step);
        add_node(out, graph, check, step);
        if (child != NONE) {
            step = child;
            continue;
        }
        while (families[step].next_sibling == NONE && graph->nodes[step].parent != NONE) {
            ls_text_add(out, "    }\n");
            step = graph->nodes[step].parent;
        }
        step = families[step].next_sibling;
    }
}

static void add_trace(ls_text *out, const ls_result *result, size_t check) {
    ls_text_printf(out, "  subgraph cluster_%zu {\n    label=\"", check);
    ls_text_add_dot(out, result->name);
    ls_text_add(out, "\";\n");
    add_nodes(out, &result->graph, check);
    for (size_t i = 0; i < result->graph.edge_count; i++)
        ls_text_printf(out, "    n%zu_%zu -> n%zu_%zu;\n", check, result->graph.edges[i].from,
                       check, result->graph.edges[i].to);
    ls_text_add(out, "  }\n");
}

void ls_render_dot(ls_text *out, const ls_report *report) {
    ls_text_add(out, "digraph lockstep {\n"
                     "  graph [fontname=Helvetica, color=gray60, style=rounded];\n"
                     "  node [fontname=Helvetica, shape=box, style=filled];\n");
    bool traced = false;
    for (size_t i = 0; i < report->count; i++) {
        if (!report->results[i]->graph.node_count) continue;
        add_trace(out, report->results[i], i);
        traced = true;
    }
    if (!traced) ls_text_add(out, "  label=\"No check recorded a trace: see --trace.\";\n");
    ls_text_add(out, "}\n");
}
