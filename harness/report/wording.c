#include "report/wording.h"

#include "compare/diff.h"
#include "report/escape.h"
#include "value/gist.h"
#include "value/value.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ARGUMENT_WIDTH = 160, INPUT_WIDTH = 2000 };
#define NO_ULP UINT64_MAX               /* Between a number and a NaN or an infinity. */
static const double small_error = 1e-3; /* Relative. */

const char *ls_verdict_word(ls_verdict verdict) {
    switch (verdict) {
    case LS_PASS: return "PASS";
    case LS_MISMATCH: return "FAIL";
    case LS_SKIPPED: return "SKIP";
    case LS_XFAIL: return "XFAIL";
    default: return "ERROR";
    }
}

const char *ls_node_state_name(ls_node_state state) {
    switch (state) {
    case LS_NODE_AGREES: return "agrees";
    case LS_NODE_CULPRIT: return "culprit";
    case LS_NODE_DIFFERS: return "differs";
    case LS_NODE_REFERENCE_ONLY: return "reference-only";
    default: return "candidate-only";
    }
}

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* Moves the text into a cell. */
static void add_cell(ls_words *cells, ls_text *text) {
    LS_AUTO(char) *cell = ls_text_take(text);
    ls_words_add(cells, cell);
}

static LS_PRINTF(2, 3) void add_formatted_cell(ls_words *cells, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LS_AUTO(char) *cell = ls_vformat(format, arguments);
    va_end(arguments);
    ls_words_add(cells, cell);
}

/* A name may start with its file, or with the end of the file's path. */
static const char *name_within_file(const ls_result *result) {
    const size_t length = strcspn(result->name, ":"), file_length = strlen(result->file);
    if (length > file_length ||
        strncmp(result->name, result->file + file_length - length, length) != 0)
        return result->name;
    return result->name + length + (result->name[length] == ':');
}

void ls_text_add_location(ls_text *text, const ls_result *result) {
    const size_t start = text->length;
    if (result->file) {
        ls_text_add(text, result->file);
        if (result->line) ls_text_printf(text, ":%zu", result->line);
        ls_text_add(text, ": ");
        if (strstr(result->summary, ls_text_string(text) + start) == result->summary) {
            ls_text_truncate(text, start);
            return;
        }
    }
    const char *subject = result->file ? name_within_file(result) : result->name;
    if (!strstr(result->summary, subject)) ls_text_printf(text, "%s: ", subject);
}

static bool is_scalar(const ls_value *value) {
    if (ls_value_kind(value) == LS_TENSOR) return ls_tensor_rank(value) == 0;
    return !ls_is_container(value);
}

static void add_arguments(ls_text *text, const ls_value *input, bool scalars, size_t start) {
    for (size_t i = 0; i < ls_length(input) && text->length - start < INPUT_WIDTH; i++) {
        if (is_scalar(ls_item(input, i)) != scalars) continue;
        if (text->length > start) ls_text_add(text, ", ");
        const ls_value *key = ls_key(input, i);
        if (ls_value_kind(key) == LS_STRING)
            ls_text_add(text, ls_as_string(key));
        else
            ls_text_add_value(text, key, ARGUMENT_WIDTH);
        ls_text_add(text, " = ");
        ls_text_add_gist(text, ls_item(input, i), ARGUMENT_WIDTH);
        if (text->length - start >= INPUT_WIDTH) ls_text_add(text, ", ...");
    }
}

void ls_text_add_input(ls_text *text, const ls_result *result) {
    if (result->input_text) {
        ls_text_add(text, result->input_text);
        return;
    }
    /* Sizes and modes come before the buffers that they describe. */
    const size_t start = text->length;
    add_arguments(text, result->input, true, start);
    add_arguments(text, result->input, false, start);
}

static void add_largest_error(ls_text *text, const ls_distance *distance, bool relative) {
    enum { FEW_ULP = 1000 };
    if (distance->max_abs == 0 && !distance->max_ulp) {
        ls_text_add(text, "largest error 0");
        return;
    }
    ls_text_printf(text, "largest error %.3g absolute", distance->max_abs);
    if (relative) ls_text_printf(text, ", %.3g relative", distance->max_rel);
    if (distance->max_ulp && distance->max_ulp != NO_ULP &&
        (relative || distance->max_ulp <= FEW_ULP))
        ls_text_printf(text, ", %" PRIu64 " ULP", distance->max_ulp);
}

/* Unless rtol is what allowed it, a large relative error in a pass comes from a reference near 0 or
 * lost in rounding noise, and says nothing about the candidate. */
static bool relative_error_tells(const ls_result *passed) {
    const ls_distance *distance = ls_diff_distance(passed->diff);
    if (distance->max_rel <= small_error) return true;
    return distance->max_rel < 1 && distance->max_rel <= 2 * distance->least_rtol &&
           !ls_as_uint(ls_result_detail(passed, "noise_cases"));
}

/* Two digits, rounded up so that the printed tolerance does pass. False if none would. */
static bool add_tolerance(ls_text *text, const char *before, const char *name, double least) {
    if (!isnormal(least) || least < 0) return false;
    LS_AUTO(char) *nearest = ls_format("%.2g", least);
    text->failed |= !nearest;
    double shown = nearest ? ls_parse_double(nearest, NULL) : least;
    if (shown < least) shown += pow(10, floor(log10(least)) - 1);
    ls_text_printf(text, "%s %s %.2g", before, name, shown);
    return true;
}

static void add_mismatch(ls_text *text, const ls_mismatch *mismatch, bool has_input) {
    ls_text_add(text, mismatch->message);
    if (mismatch->kind != LS_MISMATCH_VALUE && *mismatch->at)
        ls_text_printf(text, " [%s]", ls_mismatch_kind_name(mismatch->kind));
    const ls_distance *distance = mismatch->distance;
    if (!distance || !(distance->max_abs > 0) || isinf(distance->max_abs)) return;
    if (ls_distance_is_of_integers(distance)) {
        if (distance->compared > 1)
            ls_text_printf(text, "\nlargest difference %.*g", DBL_DIG, distance->max_abs);
        return;
    }
    ls_text_add(text, "\n");
    add_largest_error(text, distance, true);
    /* Other inputs may need far more than the one that is shown. */
    if (has_input) return;
    const char *lead = "; would pass with";
    const bool by_rtol = add_tolerance(text, lead, "rtol", distance->least_rtol);
    add_tolerance(text, by_rtol ? " or" : lead, "atol", distance->least_atol);
}

static void describe_mismatches(ls_words *cells, const ls_diff *diff, bool has_input) {
    for (size_t i = 0; i < ls_diff_count(diff); i++) {
        const ls_mismatch *mismatch = ls_diff_at(diff, i);
        LS_AUTO_TEXT text = {0};
        add_mismatch(&text, mismatch, has_input);
        ls_words_add(cells, *mismatch->at ? mismatch->at : ls_mismatch_kind_name(mismatch->kind));
        add_cell(cells, &text);
    }
    const size_t omitted = ls_diff_omitted(diff);
    if (!omitted) return;
    ls_words_add(cells, "...");
    add_formatted_cell(cells, "and %zu more mismatch%s", omitted, omitted == 1 ? "" : "es");
}

/* Quoted lines say more than a row for each number in them, and gross errors need no figures. */
static void describe_quoted_mismatches(ls_words *cells, const ls_diff *diff) {
    size_t unsaid = ls_diff_omitted(diff);
    for (size_t i = 0; i < ls_diff_count(diff); i++) {
        const ls_mismatch *mismatch = ls_diff_at(diff, i);
        const char *earlier = i ? ls_diff_at(diff, i - 1)->at : "";
        const size_t output = strcspn(mismatch->at, " ");
        if (mismatch->at[output] && strncmp(earlier, mismatch->at, output + 1) == 0) {
            unsaid++;
            continue;
        }
        LS_AUTO_TEXT text = {0};
        if (mismatch->distance && mismatch->distance->max_rel > small_error)
            ls_text_add(&text, mismatch->message);
        else
            add_mismatch(&text, mismatch, true);
        ls_words_add(cells, mismatch->at);
        add_cell(cells, &text);
    }
    if (!unsaid) return;
    ls_words_add(cells, "...");
    add_formatted_cell(cells, "and %zu more mismatch%s", unsaid, unsaid == 1 ? "" : "es");
}

static void add_error_of_pass(ls_text *text, const ls_result *passed) {
    const ls_distance *distance = ls_diff_distance(passed->diff);
    if (ls_result_detail(passed, "excused") && distance->max_abs == 0) {
        ls_text_add(text, "equal, but for the elements excused");
        return;
    }
    const bool relative = relative_error_tells(passed);
    add_largest_error(text, distance, relative);
    /* The absolute error alone may be that of a huge value, and look as bad. */
    if (!relative && distance->least_rtol > 0 && distance->least_rtol <= small_error)
        ls_text_printf(text, "; away from 0, about %.1g relative", distance->least_rtol);
}

static void describe_pass(ls_words *cells, const ls_result *result) {
    const ls_distance *distance = ls_diff_distance(result->diff);
    LS_AUTO_TEXT text = {0};
    if (result->cases > 1 || !distance->compared)
        ls_text_printf(&text, "%" PRIu64 " case%s", result->cases, plural(result->cases));
    else
        ls_text_printf(&text, "%" PRIu64 " value%s", distance->compared,
                       plural(distance->compared));
    if (result->skipped) ls_text_printf(&text, ", %" PRIu64 " skipped", result->skipped);
    if (distance->compared) {
        ls_text_add(&text, "; ");
        add_error_of_pass(&text, result);
    }
    ls_words_add(cells, "compared");
    add_cell(cells, &text);
}

static void describe_line(ls_words *cells, const char *label, const char *text) {
    if (!text || !*text) return;
    ls_words_add(cells, label);
    ls_words_add(cells, text);
}

/* What the reader should do next comes last. */
static bool is_closing(const char *label) {
    return strcmp(label, "replay") == 0 || strcmp(label, "advice") == 0;
}

static void describe_notes(ls_words *cells, const ls_result *result, bool closing) {
    for (size_t i = 0; i + 1 < result->notes.count; i += 2)
        if (is_closing(result->notes.items[i]) == closing)
            describe_line(cells, result->notes.items[i], result->notes.items[i + 1]);
}

static void describe_warnings(ls_words *cells, const ls_result *result) {
    for (size_t i = 0; i < result->warning_count; i++) {
        ls_words_add(cells, "warning");
        add_formatted_cell(cells, "%s [%s]", result->warnings[i].message, result->warnings[i].kind);
    }
}

static void describe_advice(ls_words *cells, const ls_words *advice) {
    if (!advice->count) return;
    LS_AUTO_TEXT text = {0};
    ls_text_add(&text, "the whole search passes with");
    for (size_t i = 0; i < advice->count; i++) {
        ls_text_add(&text, " ");
        ls_text_add_pasteable_word(&text, advice->items[i]);
    }
    ls_words_add(cells, "advice");
    add_cell(cells, &text);
}

void ls_describe_result(ls_words *cells, const ls_result *result) {
    LS_AUTO_TEXT input = {0};
    ls_text_add_input(&input, result);
    cells->failed |= input.failed;
    describe_line(cells, "input", input.data);
    if (ls_result_note(result, LS_EXCERPT_LABEL))
        describe_quoted_mismatches(cells, result->diff);
    else
        describe_mismatches(cells, result->diff, input.length > 0);
    if (result->verdict == LS_PASS) describe_pass(cells, result);
    describe_notes(cells, result, false);
    describe_warnings(cells, result);
    if (ls_is_failure(result->verdict)) {
        describe_line(cells, "reference", result->reference);
        describe_line(cells, "candidate", result->candidate);
    }
    if (!ls_result_note(result, "replay")) describe_line(cells, "saved", result->saved);
    describe_notes(cells, result, true);
    describe_advice(cells, &result->advice);
}

size_t ls_describe_tensors(ls_words *cells, const ls_result *result, size_t limit) {
    static const char *const headings[LS_TENSOR_COLUMNS + 1] = {"tensor",  "differing", "max abs",
                                                                "max rel", "max ULP",   "cosine"};
    size_t count;
    const ls_row *rows = ls_diff_rows(result->diff, &count);
    if (count < 2) return 0;
    ls_words_add_all(cells, headings);
    for (size_t i = 0; i < count && i < limit; i++) {
        const ls_distance *distance = &rows[i].distance;
        ls_words_add(cells, rows[i].at);
        add_formatted_cell(cells, "%" PRIu64 " of %" PRIu64, distance->differing,
                           distance->compared);
        add_formatted_cell(cells, "%.3g", distance->max_abs);
        const bool integers = ls_distance_is_of_integers(distance);
        add_formatted_cell(cells, integers ? "-" : "%.3g", distance->max_rel);
        add_formatted_cell(cells, integers || distance->max_ulp == NO_ULP ? "-" : "%" PRIu64,
                           distance->max_ulp);
        add_formatted_cell(cells, isnan(rows[i].cosine) ? "-" : "%.6f", rows[i].cosine);
    }
    return count > limit ? count - limit : 0;
}

static bool in_group(const ls_result *result, const char *group) {
    return result->group && strcmp(result->group, group) == 0;
}

void ls_describe_builds(ls_words *cells, const ls_report *report, size_t position) {
    const char *group = report->results[position]->group;
    if (!group) return;
    for (size_t i = position; i-- > 0;)
        if (in_group(report->results[i], group)) return;
    size_t members = 0;
    for (size_t i = position; i < report->count; i++)
        members += in_group(report->results[i], group);
    if (members < 2) return;
    add_formatted_cell(cells, "builds of %s", group);
    ls_words_add(cells, "verdict");
    for (size_t i = position; i < report->count; i++) {
        const ls_result *result = report->results[i];
        if (!in_group(result, group)) continue;
        ls_words_add(cells, result->candidate ? result->candidate : result->name);
        ls_words_add(cells, ls_verdict_name(result->verdict));
    }
}

void ls_text_add_totals(ls_text *text, const ls_report *report) {
    static const char *const outcomes[] = {[LS_PASS] = "passed",
                                           [LS_MISMATCH] = "failed",
                                           [LS_UNDECIDED] = "could not tell",
                                           [LS_SKIPPED] = "skipped",
                                           [LS_XFAIL] = "failed as expected"};
    if (report->shard_count > 1)
        ls_text_printf(text, "shard %zu of %zu, ", report->shard, report->shard_count);
    ls_text_printf(text, "%zu check%s", report->count, plural(report->count));
    const char *separator = ": ";
    for (size_t verdict = 0; verdict < LS_LENGTH_OF(outcomes); verdict++) {
        const size_t count = ls_report_count_of(report, (ls_verdict)verdict);
        if (!count) continue;
        ls_text_printf(text, "%s%zu %s", separator, count, outcomes[verdict]);
        separator = ", ";
    }
    size_t warnings = 0;
    for (size_t i = 0; i < report->count; i++) warnings += report->results[i]->warning_count;
    if (warnings) ls_text_printf(text, "; %zu warning%s", warnings, plural(warnings));
    if (ls_report_compared_nothing(report)) ls_text_add(text, "; nothing was compared");
}

void ls_text_add_conditions(ls_text *text, const ls_report *report) {
    const ls_result *seeded = NULL;
    bool several = false;
    for (size_t i = 0; i < report->count; i++) {
        const ls_result *result = report->results[i];
        if (result->cases <= 1 && !result->input) continue;
        if (!seeded) seeded = result;
        several |= result->seed != seeded->seed;
    }
    if (seeded)
        ls_text_printf(text, "seed %" PRIu64 "%s, ", seeded->seed, several ? " and others" : "");
    ls_text_printf(text, "CPU %s", report->cpu);
}

void ls_text_add_node_outcome(ls_text *text, const ls_graph_node *node) {
    ls_text_add(text, node->state == LS_NODE_CULPRIT ? "first to differ"
                                                     : ls_node_state_name(node->state));
    if (node->max_abs != 0)
        ls_text_printf(text, ", abs %.3g, rel %.3g", node->max_abs, node->max_rel);
}
