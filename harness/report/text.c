#include <lockstep/report.h>

#include "report/escape.h"
#include "report/formats.h"
#include "report/wording.h"
#include <string.h>

enum {
    VERDICT_WIDTH = 4,
    LABEL_WIDTH = 9,
    WIDEST_LABEL = 32, /* A longer label pushes only its own text to the right. */
    WIDEST_COLUMN = 100,
    TENSOR_ROWS = 20,
    RECAP_FROM = 8, /* With this many checks, failures have probably scrolled away. */
    RECAP_LINES = 20,
};

#define GAP "  " /* Before each column. */
#define BOLD "\033[1m"
#define PLAIN "\033[0m"

static const char *verdict_colour(ls_verdict verdict) {
    switch (verdict) {
    case LS_PASS: return "\033[1;32m";
    case LS_MISMATCH: return "\033[1;31m";
    case LS_UNDECIDED: return "\033[1;35m";
    default: return "\033[1;33m";
    }
}

/* `style` may be NULL. */
static void add_styled(ls_text *out, const char *string, const char *style) {
    if (style) ls_text_add(out, style);
    ls_text_add_visible(out, string, NULL);
    if (style) ls_text_add(out, PLAIN);
}

static void add_padding(ls_text *out, const char *string, size_t width) {
    for (size_t used = ls_visible_width(string); used < width; used++) ls_text_add(out, " ");
}

/* Ends a line with text that may span several; the later ones start at `column`. */
static void add_paragraph(ls_text *out, const char *paragraph, size_t column) {
    size_t length = strlen(paragraph);
    while (length && paragraph[length - 1] == '\n') length--;
    LS_AUTO(char) *trimmed = strndup(paragraph, length);
    LS_AUTO(char) *line_break = ls_format("\n%*s", (int)column, "");
    if (trimmed && line_break)
        ls_text_add_visible(out, trimmed, line_break);
    else
        out->failed = true;
    ls_text_add(out, "\n");
}

static size_t column_width(const ls_words *cells, size_t column, size_t columns, size_t limit) {
    size_t widest = 0;
    for (size_t i = column; i < cells->count; i += columns) {
        const size_t width = ls_visible_width(cells->items[i]);
        if (width > widest && width <= limit) widest = width;
    }
    return widest;
}

static void add_labelled_lines(ls_text *out, const ls_words *cells) {
    out->failed |= cells->failed;
    size_t width = column_width(cells, 0, 2, WIDEST_LABEL);
    if (width < LABEL_WIDTH) width = LABEL_WIDTH;
    for (size_t i = 0; i + 1 < cells->count; i += 2) {
        ls_text_add(out, GAP);
        ls_text_add_visible(out, cells->items[i], NULL);
        add_padding(out, cells->items[i], width);
        ls_text_add(out, GAP);
        add_paragraph(out, cells->items[i + 1], strlen(GAP GAP) + width);
    }
}

/* The first row holds the headings. The first column is aligned left, and the others right. */
static void add_table(ls_text *out, const ls_words *cells, size_t columns, bool colour) {
    out->failed |= cells->failed;
    size_t widths[LS_TENSOR_COLUMNS];
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(cells, column, columns, WIDEST_COLUMN);
    for (size_t i = 0; i < cells->count; i++) {
        const size_t column = i % columns;
        ls_text_add(out, GAP);
        if (column) add_padding(out, cells->items[i], widths[column]);
        add_styled(out, cells->items[i], colour && i < columns ? BOLD : NULL);
        if (!column) add_padding(out, cells->items[i], widths[column]);
        if (column == columns - 1) ls_text_add(out, "\n");
    }
}

static void add_headline(ls_text *out, const ls_result *result, bool colour) {
    const char *word = ls_verdict_word(result->verdict);
    add_styled(out, word, colour ? verdict_colour(result->verdict) : NULL);
    ls_text_add(out, strlen(word) > VERDICT_WIDTH ? " " : GAP);
    LS_AUTO_TEXT location = {0};
    ls_text_add_location(&location, result);
    out->failed |= location.failed;
    ls_text_add_visible(out, ls_text_string(&location), NULL);
    add_paragraph(out, result->summary, strlen(GAP));
}

static void add_result(ls_text *out, const ls_result *result, bool colour) {
    add_headline(out, result, colour);
    LS_AUTO_WORDS tensors = {0};
    const size_t left_out = ls_describe_tensors(&tensors, result, TENSOR_ROWS);
    add_table(out, &tensors, LS_TENSOR_COLUMNS, colour);
    if (left_out) ls_text_printf(out, GAP "... and %zu more, none of them worse\n", left_out);
    if (tensors.count) ls_text_add(out, "\n");
    LS_AUTO_WORDS lines = {0};
    ls_describe_result(&lines, result);
    add_labelled_lines(out, &lines);
}

static void add_recap(ls_text *out, const ls_report *report) {
    LS_AUTO_WORDS lines = {0};
    size_t failures = 0;
    for (size_t i = 0; i < report->count; i++) {
        const ls_result *result = report->results[i];
        if (!ls_is_failure(result->verdict) || ++failures > RECAP_LINES) continue;
        ls_words_add(&lines, ls_verdict_name(result->verdict));
        ls_words_add(&lines, result->name);
    }
    if (failures) ls_text_add(out, "\n");
    add_labelled_lines(out, &lines);
    if (failures > RECAP_LINES)
        ls_text_printf(out, GAP "... and %zu more\n", failures - RECAP_LINES);
}

static void add_closing_lines(ls_text *out, const ls_report *report, bool colour) {
    for (size_t i = 0; i < report->count; i++) {
        LS_AUTO_WORDS builds = {0};
        ls_describe_builds(&builds, report, i);
        if (builds.count) ls_text_add(out, "\n");
        add_table(out, &builds, LS_BUILD_COLUMNS, colour);
    }
    if (report->count >= RECAP_FROM) add_recap(out, report);
    LS_AUTO_TEXT totals = {0};
    LS_AUTO_TEXT conditions = {0};
    ls_text_add_totals(&totals, report);
    ls_text_add_conditions(&conditions, report);
    out->failed |= totals.failed || conditions.failed;
    if (report->count) ls_text_add(out, "\n");
    add_styled(out, ls_text_string(&totals),
               colour ? verdict_colour(ls_report_verdict(report)) : NULL);
    ls_text_add(out, " (");
    ls_text_add_visible(out, ls_text_string(&conditions), NULL);
    ls_text_add(out, ")\n");
}

void ls_render_text(ls_text *out, const ls_report *report, bool colour) {
    for (size_t i = 0; i < report->count; i++) add_result(out, report->results[i], colour);
    add_closing_lines(out, report, colour);
}

char *ls_result_text(const ls_result *result, bool colour) {
    if (!result) return NULL;
    ls_text text = {0};
    add_result(&text, result, colour);
    return ls_text_take(&text);
}

char *ls_report_totals_text(const ls_report *report, bool colour) {
    if (!report) return NULL;
    ls_text text = {0};
    add_closing_lines(&text, report, colour);
    return ls_text_take(&text);
}
