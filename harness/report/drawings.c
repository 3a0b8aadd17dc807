#include "report/drawings.h"

#include "report/escape.h"
#include "report/wording.h"
#include <inttypes.h>
#include <math.h>

/* Lengths are in pixels. */
enum { HEAT_LEVELS = 4, HEAT_SIZE = 160, THIN_HEAT_SIZE = 40 };
enum { BAR_PITCH = 26, BAR_WIDTH = 22, TALLEST_BAR = 126, BASELINE = 142, TEXT_HEIGHT = 14 };
enum { BIN_OF_ERROR_ONE = 13, BINS_PER_LABEL = 3 };
enum {
    MOST_STEPS = 120,
    MOST_EDGES = 4 * MOST_STEPS,
    DEEPEST_INDENT = 8,
    STEP_HEIGHT = 24,
    STEP_INDENT = 16,
    STEP_RADIUS = 5,
    LEAST_BULGE = 8,
    ARC_ROOM = 64,
    TRACE_WIDTH = 900,
};

static unsigned heat_level(uint8_t heat) {
    return heat ? 1 + heat * (unsigned)HEAT_LEVELS / (UINT8_MAX + 1) : 0;
}

/* One stroke for each run of cells at this level. */
static void draw_heat_level(ls_text *out, const ls_picture *picture, unsigned level) {
    ls_text_printf(out, "<path class=\"heat%u\" d=\"", level);
    for (size_t row = 0; row < picture->rows; row++) {
        const uint8_t *cells = picture->heat + row * picture->columns;
        for (size_t start = 0, end; start < picture->columns; start = end + 1) {
            for (end = start; end < picture->columns && heat_level(cells[end]) == level;) end++;
            if (end > start) ls_text_printf(out, "M%zu %zu.5h%zu", start, row, end - start);
        }
    }
    ls_text_add(out, "\"/>");
}

void ls_draw_heat_map(ls_text *out, const ls_picture *picture) {
    ls_text_printf(out,
                   "<svg class=\"heat\" role=\"img\" aria-label=\"heat map\" width=\"%d\" "
                   "height=\"%d\" viewBox=\"0 0 %zu %zu\" preserveAspectRatio=\"none\">",
                   2 * HEAT_SIZE, picture->rows > 1 ? HEAT_SIZE : THIN_HEAT_SIZE, picture->columns,
                   picture->rows);
    for (unsigned level = 1; level <= HEAT_LEVELS; level++) draw_heat_level(out, picture, level);
    ls_text_add(out, "</svg>");
}

static void add_bin_name(ls_text *out, int bin) {
    if (bin == 0)
        ls_text_add(out, "equal");
    else if (bin <= BIN_OF_ERROR_ONE)
        ls_text_printf(out, "up to 1e%d", bin - BIN_OF_ERROR_ONE);
    else
        ls_text_add(out, bin < LS_HISTOGRAM_BINS - 1 ? "over 1" : "not finite");
}

static void draw_bin_label(ls_text *out, int bin) {
    const bool is_end = bin == 0 || bin == LS_HISTOGRAM_BINS - 1;
    if (!is_end && (bin == 1 || (BIN_OF_ERROR_ONE - bin) % BINS_PER_LABEL)) return;
    ls_text_printf(out, "<text x=\"%d\" y=\"%d\">", bin * BAR_PITCH + BAR_WIDTH / 2,
                   BASELINE + TEXT_HEIGHT);
    if (is_end)
        ls_text_add(out, bin ? "inf" : "0");
    else if (bin == BIN_OF_ERROR_ONE)
        ls_text_add(out, "1");
    else
        ls_text_printf(out, "1e%d", bin - BIN_OF_ERROR_ONE);
    ls_text_add(out, "</text>");
}

/* Heights are logarithmic, so that one bad element shows beside a million good ones. */
void ls_draw_histogram(ls_text *out, const ls_picture *picture) {
    const int width = LS_HISTOGRAM_BINS * BAR_PITCH;
    uint64_t most = 1;
    for (int bin = 0; bin < LS_HISTOGRAM_BINS; bin++)
        if (picture->histogram[bin] > most) most = picture->histogram[bin];
    ls_text_printf(out,
                   "<svg class=\"histogram\" role=\"img\" aria-label=\"error histogram\" "
                   "width=\"%d\" viewBox=\"0 0 %d %d\"><path d=\"M0 %dh%d\"/>",
                   width, width, HEAT_SIZE, BASELINE, width);
    for (int bin = 0; bin < LS_HISTOGRAM_BINS; bin++) {
        const uint64_t count = picture->histogram[bin];
        draw_bin_label(out, bin);
        if (!count) continue;
        const int height = (int)ceil(TALLEST_BAR * log1p((double)count) / log1p((double)most));
        ls_text_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"%s><title>",
                       bin * BAR_PITCH, BASELINE - height, BAR_WIDTH, height,
                       bin ? "" : " class=\"equal\"");
        add_bin_name(out, bin);
        ls_text_printf(out, ": %" PRIu64 "</title></rect>", count);
        if (count == most)
            ls_text_printf(out, "<text x=\"%d\" y=\"%d\">%" PRIu64 "</text>",
                           bin * BAR_PITCH + BAR_WIDTH / 2, BASELINE - height - STEP_RADIUS, count);
    }
    ls_text_add(out, "</svg>");
}

/* The steps that are drawn, one to a row. */
typedef struct window {
    size_t first, end;
} window;

static window around_culprit(const ls_graph *graph) {
    size_t first = 0;
    for (size_t i = MOST_STEPS / 2; i < graph->node_count && graph->node_count > MOST_STEPS; i++)
        if (graph->nodes[i].state == LS_NODE_CULPRIT) first = i - MOST_STEPS / 2;
    const size_t left = graph->node_count - first;
    return (window){first, first + (left < MOST_STEPS ? left : MOST_STEPS)};
}

static int step_y(size_t step, window shown) {
    return (int)(step - shown.first) * STEP_HEIGHT + STEP_HEIGHT / 2;
}

static void draw_edges(ls_text *out, const ls_graph *graph, window shown) {
    ls_text_add(out, "<path d=\"");
    for (size_t i = 0, drawn = 0; i < graph->edge_count && drawn < MOST_EDGES; i++) {
        const ls_graph_edge edge = graph->edges[i];
        if (edge.from < shown.first || edge.from >= shown.end) continue;
        if (edge.to < shown.first || edge.to >= shown.end) continue;
        const int from = step_y(edge.from, shown), to = step_y(edge.to, shown);
        const int bulge = LEAST_BULGE + abs(to - from) / 4;
        const int x = bulge < ARC_ROOM ? ARC_ROOM - bulge : 0;
        ls_text_printf(out, "M%d %dC%d %d %d %d %d %d", ARC_ROOM, from, x, from, x, to, ARC_ROOM,
                       to);
        drawn++;
    }
    ls_text_add(out, "\"/>");
}

static void draw_step(ls_text *out, const ls_graph *graph, size_t step, window shown) {
    const ls_graph_node *node = &graph->nodes[step];
    int depth = 0;
    for (size_t outer = node->parent; outer != SIZE_MAX && depth < DEEPEST_INDENT; depth++)
        outer = graph->nodes[outer].parent;
    const int y = step_y(step, shown);
    ls_text_printf(out,
                   "<g class=\"%s\"><circle cx=\"%d\" cy=\"%d\" r=\"%d\"/><text x=\"%d\" y=\"%d\">",
                   ls_node_state_name(node->state), ARC_ROOM, y, STEP_RADIUS,
                   ARC_ROOM + (depth + 1) * STEP_INDENT, y + STEP_RADIUS);
    ls_text_add_markup(out, node->name);
    ls_text_printf(out, "<tspan dx=\"%d\">", STEP_INDENT);
    ls_text_add_node_outcome(out, node);
    ls_text_add(out, "</tspan></text></g>\n");
}

void ls_draw_trace(ls_text *out, const ls_graph *graph) {
    const window shown = around_culprit(graph);
    ls_text_printf(out,
                   "<svg class=\"trace\" aria-label=\"trace graph\" width=\"%d\" height=\"%zu\">",
                   TRACE_WIDTH, (shown.end - shown.first) * STEP_HEIGHT);
    draw_edges(out, graph, shown);
    for (size_t step = shown.first; step < shown.end; step++) draw_step(out, graph, step, shown);
    ls_text_add(out, "</svg>");
    if (shown.end - shown.first < graph->node_count)
        ls_text_printf(out, "<p>Steps %zu to %zu of %zu; --dot draws them all.</p>",
                       shown.first + 1, shown.end, graph->node_count);
}
