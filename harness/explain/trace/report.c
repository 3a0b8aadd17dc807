/* An alignment as a note, a JSON detail and a graph. */
#include "base/error.h"
#include "explain/trace/alignment.h"
#include "value/value.h"

enum { ROWS_SHOWN = 24, ROWS_AFTER_CULPRIT = 6, DETAIL_ROWS = 1000, INDENT = 2, ERROR_WIDTH = 9 };

static const char *const side_names[LS_SIDES] = {"reference", "candidate"};

LS_DEFINE_AUTO(ls_edge, free)

/* The side that gives a node its name and its parent. */
static ls_side leading_side(const ls_match *match) {
    return match->steps[LS_REFERENCE] ? LS_REFERENCE : LS_CANDIDATE;
}

static size_t position_of(const ls_alignment *alignment, const ls_match *match) {
    return (size_t)(match - alignment->matches);
}

static ls_node_state state_of(const ls_alignment *alignment, const ls_match *match) {
    if (match == alignment->culprit) return LS_NODE_CULPRIT;
    if (!match->steps[LS_CANDIDATE]) return LS_NODE_REFERENCE_ONLY;
    if (!match->steps[LS_REFERENCE]) return LS_NODE_CANDIDATE_ONLY;
    const bool is_cut_short = alignment->stopped && !match->steps[LS_CANDIDATE]->ended;
    return is_cut_short || ls_step_gap_is_wide(&match->outputs, alignment->yardstick)
               ? LS_NODE_DIFFERS
               : LS_NODE_AGREES;
}

/* The graph */

static ls_status add_nodes(ls_graph *graph, const ls_alignment *alignment, ls_error *error) {
    if (!(graph->nodes = calloc(alignment->count + 1, sizeof *graph->nodes)))
        return ls_fail_memory(error);
    for (size_t i = 0; i < alignment->count; i++) {
        const ls_match *match = &alignment->matches[i];
        const ls_side side = leading_side(match);
        const ls_step *step = match->steps[side];
        char *name = ls_format("%s#%zu", step->name, step->call);
        if (!name) return ls_fail_memory(error);
        graph->nodes[graph->node_count++] = (ls_graph_node){
            .name = name,
            .parent = step->parent ? alignment->positions[side][step->parent->position] : SIZE_MAX,
            .state = state_of(alignment, match),
            .max_abs = match->outputs.max_abs,
            .max_rel = match->outputs.max_rel};
    }
    return LS_OK;
}

static ls_status add_edges(ls_graph *graph, const ls_alignment *alignment, ls_error *error) {
    size_t most = 1, count = 0;
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (ls_side_trace(alignment, side)) most += ls_side_trace(alignment, side)->edge_count;
    LS_AUTO(ls_edge) *edges = calloc(most, sizeof *edges);
    if (!edges || !(graph->edges = calloc(most, sizeof *graph->edges)))
        return ls_fail_memory(error);
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const ls_trace *trace = ls_side_trace(alignment, side);
        const size_t *positions = alignment->positions[side];
        for (size_t i = 0; trace && i < trace->edge_count; i++)
            edges[count++] =
                (ls_edge){positions[trace->edges[i].from], positions[trace->edges[i].to]};
    }
    graph->edge_count = ls_edges_tidy(edges, count);
    for (size_t i = 0; i < graph->edge_count; i++)
        graph->edges[i] = (ls_graph_edge){edges[i].from, edges[i].to};
    return LS_OK;
}

/* The note */

typedef struct view {
    const ls_alignment *alignment;
    const ls_graph *graph;
} view;

static const char *name_of(view shown, const ls_match *match) {
    return shown.graph->nodes[position_of(shown.alignment, match)].name;
}

static void add_culprit(ls_text *text, view shown) {
    const ls_match *culprit = shown.alignment->culprit;
    const ls_step *reference = culprit->steps[LS_REFERENCE],
                  *candidate = culprit->steps[LS_CANDIDATE];
    ls_text_add(text, name_of(shown, culprit));
    if (!reference) {
        ls_text_add(text,
                    ", which only the candidate has, is all that lies before the difference\n");
        return;
    }
    if (candidate->call != reference->call)
        ls_text_printf(text, " (the candidate's %s#%zu)", candidate->name, candidate->call);
    ls_text_add(text, ls_step_gap_is_wide(&culprit->outputs, shown.alignment->yardstick)
                          ? " is the first step whose inputs agree and whose outputs do not\n"
                          : " is where the error rises most, before it outgrows rounding noise\n");
}

static void add_finding(ls_text *text, view shown) {
    const ls_alignment *alignment = shown.alignment;
    if (alignment->culprit && alignment->culprit != alignment->stopped) add_culprit(text, shown);
    if (alignment->symptom)
        ls_text_printf(text,
                       "the inputs of %s differ already, from code before it that the sides have "
                       "no common step for\n",
                       name_of(shown, alignment->symptom));
    if (alignment->stopped)
        ls_text_printf(text, "within %s, the candidate %s\n", name_of(shown, alignment->stopped),
                       alignment->outcomes[LS_CANDIDATE]->message);
    if (!alignment->culprit && !alignment->symptom)
        ls_text_add(text,
                    "every step that both sides recorded agrees, so the cause lies elsewhere\n");
}

static void add_flaws(ls_text *text, const ls_alignment *alignment) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const char *flaw = ls_trace_flaw(ls_side_trace(alignment, side));
        if (flaw && !(side == LS_CANDIDATE && alignment->stopped))
            ls_text_printf(text, "the %s's trace %s\n", side_names[side], flaw);
    }
}

typedef struct window {
    size_t first, end;
} window;

/* At most so many nodes, which lead up to the culprit. */
static window rows_around(const ls_alignment *alignment, size_t rows) {
    const ls_match *focus = alignment->symptom ? alignment->symptom : alignment->culprit;
    size_t end = focus ? position_of(alignment, focus) + 1 + ROWS_AFTER_CULPRIT : 0;
    if (end < rows) end = rows;
    if (end > alignment->count) end = alignment->count;
    return (window){end > rows ? end - rows : 0, end};
}

static int indent_of(const ls_graph *graph, size_t node) {
    int indent = 0;
    while ((node = graph->nodes[node].parent) != SIZE_MAX) indent += INDENT;
    return indent;
}

static void add_row(ls_text *text, view shown, size_t row, int width) {
    static const char *const remarks[] = {[LS_NODE_AGREES] = "",
                                          [LS_NODE_CULPRIT] = "  <- here",
                                          [LS_NODE_DIFFERS] = "  differs",
                                          [LS_NODE_REFERENCE_ONLY] = "  reference only",
                                          [LS_NODE_CANDIDATE_ONLY] = "  candidate only"};
    const ls_graph_node *node = &shown.graph->nodes[row];
    const ls_match *match = &shown.alignment->matches[row];
    const int indent = indent_of(shown.graph, row);
    ls_text_printf(text, "%*s%-*s", indent, "", width - indent, node->name);
    if (ls_match_is_shared(match))
        ls_text_printf(text, "%*.2g%*.2g", ERROR_WIDTH, match->inputs.max_rel, ERROR_WIDTH,
                       match->outputs.max_rel);
    else
        ls_text_printf(text, "%*s%*s", ERROR_WIDTH, "-", ERROR_WIDTH, "-");
    ls_text_printf(text, "%s\n", remarks[node->state]);
}

static void add_table(ls_text *text, view shown) {
    const window rows = rows_around(shown.alignment, ROWS_SHOWN);
    int width = (int)strlen("step");
    for (size_t i = rows.first; i < rows.end; i++) {
        const int needed = indent_of(shown.graph, i) + (int)strlen(shown.graph->nodes[i].name);
        if (needed > width) width = needed;
    }
    ls_text_printf(text, "%-*s%*s%*s  (largest error / largest value)\n", width, "step",
                   ERROR_WIDTH, "inputs", ERROR_WIDTH, "outputs");
    if (rows.first) ls_text_printf(text, "... %zu before\n", rows.first);
    for (size_t i = rows.first; i < rows.end; i++) add_row(text, shown, i, width);
    if (rows.end < shown.alignment->count)
        ls_text_printf(text, "... %zu after\n", shown.alignment->count - rows.end);
}

/* The detail */

static ls_value *name_or_null(view shown, const ls_match *match) {
    return match ? ls_string(name_of(shown, match)) : ls_null();
}

static ls_value *detail_of(view shown) {
    const ls_alignment *alignment = shown.alignment;
    const window rows = rows_around(alignment, DETAIL_ROWS);
    LS_AUTO(ls_value) *steps = ls_container(LS_LIST, 0, NULL);
    for (const ls_match *match = &alignment->matches[rows.first];
         match < &alignment->matches[rows.end]; match++) {
        if (!ls_match_is_shared(match)) continue;
        ls_value *row = ls_dict(ls_string("name"), name_or_null(shown, match),
                                ls_string("input_error"), ls_float(match->inputs.max_rel),
                                ls_string("output_error"), ls_float(match->outputs.max_rel));
        if (ls_append(steps, row) != LS_OK) return NULL;
    }
    return ls_dict(ls_string("culprit"), name_or_null(shown, alignment->culprit),
                   ls_string("vanished"), ls_bool(alignment->vanished), ls_string("steps"),
                   LS_TAKE(steps));
}

static bool add_missing_steps(ls_text *text, const ls_alignment *alignment) {
    const bool reference = ls_trace_count(ls_side_trace(alignment, LS_REFERENCE)) > 0;
    const bool candidate = ls_trace_count(ls_side_trace(alignment, LS_CANDIDATE)) > 0;
    if (reference && candidate) return false;
    if (reference || candidate)
        ls_text_printf(text, "the %s recorded no steps",
                       side_names[reference ? LS_CANDIDATE : LS_REFERENCE]);
    else
        ls_text_add(text, "neither side recorded any steps");
    ls_text_add(text, ": mark them with the macros of <lockstep/probe.h>, or in a callback, call "
                      "sub-paths with ls_frame_invoke()\n");
    return true;
}

static void add_note(ls_text *text, view shown, ls_verdict verdict) {
    const ls_alignment *alignment = shown.alignment;
    const bool lacks_steps = add_missing_steps(text, alignment);
    if (alignment->vanished)
        ls_text_add(text, "the mismatch vanishes when tracing is compiled in: probes change how "
                          "code is optimised, so try fewer of them, or `lockstep bisect`\n");
    else if (verdict == LS_PASS && !lacks_steps)
        ls_text_printf(text, "%zu steps in one of the cases\n", alignment->count);
    else if (!lacks_steps)
        add_finding(text, shown);
    add_flaws(text, alignment);
    if (verdict != LS_PASS && !lacks_steps && !alignment->vanished) add_table(text, shown);
    if (text->length) ls_text_truncate(text, text->length - 1);
}

ls_status ls_alignment_report(ls_result *result, const ls_alignment *alignment, ls_error *error) {
    LS_TRY(add_nodes(&result->graph, alignment, error));
    LS_TRY(add_edges(&result->graph, alignment, error));
    const view shown = {alignment, &result->graph};
    LS_AUTO_TEXT note = {0};
    add_note(&note, shown, result->verdict);
    if (note.failed) return ls_fail_memory(error);
    LS_TRY(ls_result_add_note(result, error, "trace", "%s", note.data));
    return ls_result_add_detail(result, "trace", detail_of(shown), error);
}
