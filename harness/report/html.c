/* One page with no script and nothing to fetch. */
#include "report/drawings.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/wording.h"
#include <inttypes.h>
#include <string.h>

enum { PICTURES_PER_CHECK = 6, TENSOR_ROWS = 100 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n";

static const char style[] =
    "<style>\n"
    ":root { color-scheme: light dark; --page: #ffffff; --panel: #f3f4f6; --rule: #c9ced6;\n"
    "  --ink: #1b1f24; --faint: #565e69; --pass: #17692f; --fail: #b81f24; --error: #7a34b8;\n"
    "  --skip: #7d5700 }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #14171b; --panel: #1f242a;\n"
    "  --rule: #444c56; --ink: #e4e8ec; --faint: #a2abb6; --pass: #62cf7f; --fail: #ff8a84;\n"
    "  --error: #cfa5ff; --skip: #e3b94f } }\n"
    "body { background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;\n"
    "  max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.4rem; margin: 0; color: var(--verdict) }\n"
    "p, dt, th, figcaption { color: var(--faint) }\n"
    ".pass { --verdict: var(--pass) } .mismatch { --verdict: var(--fail) }\n"
    ".error { --verdict: var(--error) } .skipped, .xfail { --verdict: var(--skip) }\n"
    "details { border: 1px solid var(--rule); border-left: 4px solid var(--verdict);\n"
    "  border-radius: 4px; margin: .6rem 0; padding: .5rem .8rem; overflow-x: auto }\n"
    "summary { cursor: pointer } summary b { color: var(--verdict); margin-right: .5rem }\n"
    "dl, pre, table, svg { font: 13px/1.5 ui-monospace, monospace }\n"
    "dl { display: grid; grid-template-columns: fit-content(30%) 1fr; gap: .2rem 1.2rem }\n"
    "dd, pre { margin: 0; white-space: pre-wrap } pre { margin-top: .6rem }\n"
    ".warning { color: var(--skip); font-weight: bold }\n"
    ".replay { background: var(--panel); user-select: all }\n"
    "table { border-collapse: collapse; margin: .8rem 0 }\n"
    "th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid var(--rule) }\n"
    "th:first-child, td:first-child { text-align: left; padding-left: 0 }\n"
    "th + th, td + td { white-space: nowrap } .trace { overflow: visible }\n"
    "figure { display: inline-block; vertical-align: top; margin: .6rem 2rem .4rem 0 }\n"
    "figcaption { font-size: 13px; margin-bottom: .3rem } svg text { fill: var(--ink) }\n"
    ".heat, .histogram { max-width: 100% }\n"
    ".heat { background: var(--panel); outline: 1px solid var(--rule); stroke: var(--fail);\n"
    "  shape-rendering: crispEdges }\n"
    ".heat1 { opacity: .45 } .heat2 { opacity: .62 } .heat3 { opacity: .8 }\n"
    ".histogram { fill: var(--fail); font-size: 11px; text-anchor: middle; overflow: visible }\n"
    ".histogram .equal { fill: var(--pass) }\n"
    ".histogram path, .trace path { fill: none; stroke: var(--faint) }\n"
    ".trace circle { fill: var(--page); stroke: var(--faint) } .trace tspan { fill: var(--faint) "
    "}\n"
    ".agrees circle { fill: var(--pass) } .differs circle { fill: var(--skip) }\n"
    ".trace .culprit * { fill: var(--fail); font-weight: bold }\n"
    "</style>\n";

/* `opening` is the element's name, perhaps followed by attributes. */
static void add_element(ls_text *out, const char *opening, const char *content) {
    ls_text_printf(out, "<%s>", opening);
    ls_text_add_markup(out, content);
    ls_text_printf(out, "</%.*s>", (int)strcspn(opening, " "), opening);
}

static void add_table(ls_text *out, const ls_words *cells, size_t columns) {
    out->failed |= cells->failed;
    if (!cells->count) return;
    ls_text_add(out, "<table>\n");
    for (size_t i = 0; i < cells->count; i++) {
        if (i % columns == 0) ls_text_add(out, "<tr>");
        add_element(out, i < columns ? "th" : "td", cells->items[i]);
        if (i % columns == columns - 1) ls_text_add(out, "</tr>\n");
    }
    ls_text_add(out, "</table>\n");
}

static void add_line(ls_text *out, const char *label, const char *text) {
    if (!text) return;
    add_element(out, strcmp(label, "warning") == 0 ? "dt class=\"warning\"" : "dt", label);
    add_element(out, strcmp(label, "replay") == 0 ? "dd class=\"replay\"" : "dd", text);
    ls_text_add(out, "\n");
}

static void add_lines(ls_text *out, const ls_result *result) {
    LS_AUTO_WORDS cells = {0};
    ls_describe_result(&cells, result);
    out->failed |= cells.failed;
    ls_text_add(out, "<dl>\n");
    for (size_t i = 0; i + 1 < cells.count; i += 2)
        add_line(out, cells.items[i], cells.items[i + 1]);
    if (!ls_is_failure(result->verdict)) {
        add_line(out, "reference", result->reference);
        add_line(out, "candidate", result->candidate);
    }
    ls_text_printf(out, "<dt>run</dt><dd>seed %" PRIu64 ", %.2f s</dd>\n</dl>\n", result->seed,
                   result->seconds);
}

static void add_pictures(ls_text *out, const ls_diff *diff) {
    for (size_t i = 0, drawn = 0; i < ls_diff_count(diff) && drawn < PICTURES_PER_CHECK; i++) {
        const ls_picture *picture = ls_diff_picture(diff, i);
        if (!picture) continue;
        drawn++;
        ls_text_add(out, "<div><figure><figcaption>Where ");
        add_element(out, "code", ls_diff_at(diff, i)->at);
        ls_text_printf(out, " differs%s</figcaption>", picture->sampled ? " (a sample)" : "");
        ls_draw_heat_map(out, picture);
        ls_text_add(out, "</figure>\n<figure><figcaption>Elements by relative error (log scales)"
                         "</figcaption>");
        ls_draw_histogram(out, picture);
        ls_text_add(out, "</figure></div>\n");
    }
}

static void add_headline(ls_text *out, const ls_result *result) {
    const size_t first_line = strcspn(result->summary, "\n");
    LS_AUTO_TEXT headline = {0};
    ls_text_add_location(&headline, result);
    ls_text_add_bytes(&headline, result->summary, first_line);
    out->failed |= headline.failed;
    ls_text_printf(out, "<summary><b>%s</b> ", ls_verdict_word(result->verdict));
    ls_text_add_markup(out, ls_text_string(&headline));
    ls_text_add(out, "</summary>\n");
    if (result->summary[first_line]) add_element(out, "pre", result->summary + first_line + 1);
}

static void add_result(ls_text *out, const ls_result *result) {
    ls_text_printf(out, "<details class=\"%s\"%s>\n", ls_verdict_name(result->verdict),
                   ls_is_failure(result->verdict) || result->warning_count ? " open" : "");
    add_headline(out, result);
    LS_AUTO_WORDS tensors = {0};
    const size_t left_out = ls_describe_tensors(&tensors, result, TENSOR_ROWS);
    add_table(out, &tensors, LS_TENSOR_COLUMNS);
    if (left_out) ls_text_printf(out, "<p>And %zu more, none of them worse.</p>\n", left_out);
    add_lines(out, result);
    add_pictures(out, result->diff);
    if (result->graph.node_count) {
        ls_text_add(out, "<figure><figcaption>Steps in order; an arc joins a step to one that "
                         "reads its output</figcaption>");
        ls_draw_trace(out, &result->graph);
        ls_text_add(out, "</figure>\n");
    }
    ls_text_add(out, "</details>\n");
}

static void add_top(ls_text *out, const ls_report *report) {
    LS_AUTO_TEXT totals = {0};
    LS_AUTO_TEXT conditions = {0};
    ls_text_add_totals(&totals, report);
    ls_text_printf(&conditions, "lockstep %s, ", ls_version());
    ls_text_add_conditions(&conditions, report);
    out->failed |= totals.failed || conditions.failed;
    ls_text_printf(out,
                   "%s<title>lockstep: %s</title>\n%s</head>\n<body>\n<h1 class=\"%s\">%s</h1>\n",
                   head, ls_text_string(&totals), style, ls_verdict_name(ls_report_verdict(report)),
                   ls_text_string(&totals));
    add_element(out, "p", ls_text_string(&conditions));
}

void ls_render_html(ls_text *out, const ls_report *report) {
    static const ls_verdict order[] = {LS_MISMATCH, LS_UNDECIDED, LS_XFAIL, LS_SKIPPED, LS_PASS};
    add_top(out, report);
    for (size_t rank = 0; rank < LS_LENGTH_OF(order); rank++)
        for (size_t i = 0; i < report->count; i++)
            if (report->results[i]->verdict == order[rank]) add_result(out, report->results[i]);
    for (size_t i = 0; i < report->count; i++) {
        LS_AUTO_WORDS builds = {0};
        ls_describe_builds(&builds, report, i);
        add_table(out, &builds, LS_BUILD_COLUMNS);
    }
    ls_text_add(out, "</body>\n</html>\n");
}
