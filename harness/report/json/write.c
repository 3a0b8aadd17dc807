#include "report/json/json.h"

#include "compare/diff.h"
#include "format/json/json.h"
#include "report/escape.h"
#include "report/formats.h"
#include "report/wording.h"
#include "value/value.h"
#include <cjson/cJSON.h>

enum { ITEMS_PER_VALUE = 20000 };

bool ls_is_standard_check_field(const char *name) {
    static const char *const fields[] = {
        "name",       "verdict",   "summary",    "file",    "line",       "position",
        "group",      "reference", "candidate",  "seed",    "seconds",    "cases",
        "skipped",    "input",     "input_text", "saved",   "mismatches", "omitted",
        "compared",   "count",     "max_abs",    "max_rel", "max_ulp",    "least_rtol",
        "least_atol", "notes",     "tensors",    "graph",   "warnings",   NULL};
    return ls_list_contains(fields, name);
}

/* Leaves the field out if the string is NULL. */
/* Adds to an object, or to an array if `name` is NULL. A failure frees both and sets the parent to
 * NULL, so one test at the end serves for a whole tree. */
static void json_add(cJSON **parent, const char *name, cJSON *item) {
    if (*parent && item &&
        (name ? cJSON_AddItemToObject(*parent, name, item) : cJSON_AddItemToArray(*parent, item)))
        return;
    cJSON_Delete(item);
    cJSON_Delete(*parent);
    *parent = NULL;
}

/* As raw text, because cJSON's own numbers lose digits. */
static cJSON *json_value(const ls_value *value, size_t budget) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_json(&text, value, budget);
    return text.failed ? NULL : cJSON_CreateRaw(text.data);
}

static cJSON *from_number(ls_value *made) {
    LS_AUTO(ls_value) *number = made;
    return number ? json_value(number, 0) : NULL;
}

static cJSON *json_count(uint64_t count) { return from_number(ls_uint(count)); }

static cJSON *json_real(double number) { return from_number(ls_float(number)); }

static void add_string(cJSON **object, const char *name, const char *string) {
    if (string) json_add(object, name, cJSON_CreateString(string));
}

static void add_count(cJSON **parent, const char *name, uint64_t count) {
    json_add(parent, name, json_count(count));
}

static void add_real(cJSON **parent, const char *name, double number) {
    json_add(parent, name, json_real(number));
}

static void add_distance(cJSON **object, const ls_distance *distance) {
    add_count(object, "compared", distance->compared);
    add_count(object, "count", distance->differing);
    add_real(object, "max_abs", distance->max_abs);
    add_real(object, "max_rel", distance->max_rel);
    add_count(object, "max_ulp", distance->max_ulp);
    add_real(object, "least_rtol", distance->least_rtol);
    add_real(object, "least_atol", distance->least_atol);
}

static cJSON *from_index(const int64_t *index, size_t rank) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; index && i < rank; i++) add_count(&array, NULL, (uint64_t)index[i]);
    return array;
}

static cJSON *from_picture(const ls_picture *picture) {
    cJSON *heat = cJSON_CreateArray(), *histogram = cJSON_CreateArray();
    for (size_t i = 0; i < picture->rows * picture->columns; i++)
        add_count(&heat, NULL, picture->heat[i]);
    for (size_t i = 0; i < LS_HISTOGRAM_BINS; i++)
        add_count(&histogram, NULL, picture->histogram[i]);
    cJSON *json = cJSON_CreateObject();
    add_count(&json, "rows", picture->rows);
    add_count(&json, "columns", picture->columns);
    json_add(&json, "heat", heat);
    json_add(&json, "histogram", histogram);
    json_add(&json, "sampled", cJSON_CreateBool(picture->sampled));
    return json;
}

static cJSON *from_mismatches(const ls_diff *diff) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < ls_diff_count(diff); i++) {
        const ls_mismatch *mismatch = ls_diff_at(diff, i);
        const ls_picture *picture = ls_diff_picture(diff, i);
        cJSON *json = cJSON_CreateObject();
        add_string(&json, "kind", ls_mismatch_kind_name(mismatch->kind));
        add_string(&json, "at", mismatch->at);
        add_string(&json, "message", mismatch->message);
        json_add(&json, "index", from_index(mismatch->worst, mismatch->rank));
        json_add(&json, "first", from_index(mismatch->first, mismatch->rank));
        add_string(&json, "reference", mismatch->reference);
        add_string(&json, "candidate", mismatch->candidate);
        if (mismatch->distance) add_distance(&json, mismatch->distance);
        if (picture) json_add(&json, "picture", from_picture(picture));
        json_add(&array, NULL, json);
    }
    return array;
}

static cJSON *from_rows(const ls_row *rows, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++) {
        cJSON *json = cJSON_CreateObject();
        add_string(&json, "at", rows[i].at);
        add_distance(&json, &rows[i].distance);
        add_real(&json, "cosine", rows[i].cosine);
        json_add(&array, NULL, json);
    }
    return array;
}

static cJSON *from_notes(const ls_result *result) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i + 1 < result->notes.count; i += 2) {
        cJSON *json = cJSON_CreateObject();
        add_string(&json, "label", result->notes.items[i]);
        add_string(&json, "text", result->notes.items[i + 1]);
        json_add(&array, NULL, json);
    }
    return array;
}

static cJSON *from_warnings(const ls_result *result) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < result->warning_count; i++) {
        cJSON *json = cJSON_CreateObject();
        add_string(&json, "kind", result->warnings[i].kind);
        add_string(&json, "message", result->warnings[i].message);
        json_add(&array, NULL, json);
    }
    return array;
}

static cJSON *from_words(const ls_words *words) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < words->count; i++) add_string(&array, NULL, words->items[i]);
    return array;
}

static cJSON *from_graph(const ls_graph *graph) {
    cJSON *nodes = cJSON_CreateArray(), *edges = cJSON_CreateArray();
    for (size_t i = 0; i < graph->node_count; i++) {
        const ls_graph_node *node = &graph->nodes[i];
        cJSON *json = cJSON_CreateObject();
        add_string(&json, "name", node->name);
        add_string(&json, "state", ls_node_state_name(node->state));
        if (node->parent != SIZE_MAX) add_count(&json, "parent", node->parent);
        add_real(&json, "max_abs", node->max_abs);
        add_real(&json, "max_rel", node->max_rel);
        json_add(&nodes, NULL, json);
    }
    for (size_t i = 0; i < graph->edge_count; i++) {
        cJSON *pair = cJSON_CreateArray();
        add_count(&pair, NULL, graph->edges[i].from);
        add_count(&pair, NULL, graph->edges[i].to);
        json_add(&edges, NULL, pair);
    }
    cJSON *json = cJSON_CreateObject();
    json_add(&json, "nodes", nodes);
    json_add(&json, "edges", edges);
    return json;
}

static void add_input(cJSON **json, const ls_result *result) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_input(&text, result);
    /* An input that was read from a report has been cut to size already. */
    const size_t budget = result->input_text ? SIZE_MAX : ITEMS_PER_VALUE;
    json_add(json, "input", json_value(result->input, budget));
    json_add(json, "input_text", text.failed ? NULL : cJSON_CreateString(ls_text_string(&text)));
}

static void add_details(cJSON **json, const ls_value *details) {
    for (size_t i = 0; i < ls_length(details); i++) {
        const char *name = ls_as_string(ls_key(details, i));
        if (name && !ls_is_standard_check_field(name))
            json_add(json, name, json_value(ls_item(details, i), ITEMS_PER_VALUE));
    }
}

static cJSON *from_result(const ls_result *result) {
    cJSON *json = cJSON_CreateObject();
    add_string(&json, "name", result->name);
    add_string(&json, "verdict", ls_verdict_name(result->verdict));
    add_string(&json, "summary", result->summary);
    add_string(&json, "file", result->file);
    if (result->line) add_count(&json, "line", result->line);
    add_count(&json, "position", result->position);
    add_string(&json, "group", result->group);
    add_string(&json, "reference", result->reference);
    add_string(&json, "candidate", result->candidate);
    add_count(&json, "seed", result->seed);
    add_real(&json, "seconds", result->seconds);
    add_count(&json, "cases", result->cases);
    add_count(&json, "skipped", result->skipped);
    if (result->input) add_input(&json, result);
    add_string(&json, "saved", result->saved);
    json_add(&json, "mismatches", from_mismatches(result->diff));
    add_count(&json, "omitted", ls_diff_omitted(result->diff));
    add_distance(&json, ls_diff_distance(result->diff));
    json_add(&json, "notes", from_notes(result));
    json_add(&json, "warnings", from_warnings(result));
    /* A bisection has advice of its own, as one string. */
    if (result->advice.count && !ls_field(result->details, "advice"))
        json_add(&json, "advice", from_words(&result->advice));
    size_t row_count;
    const ls_row *rows = ls_diff_rows(result->diff, &row_count);
    if (row_count) json_add(&json, "tensors", from_rows(rows, row_count));
    if (result->graph.node_count) json_add(&json, "graph", from_graph(&result->graph));
    add_details(&json, result->details);
    return json;
}

static cJSON *from_shard(const ls_report *report) {
    cJSON *json = cJSON_CreateObject();
    add_count(&json, "index", report->shard);
    add_count(&json, "count", report->shard_count);
    add_count(&json, "checks", report->run_checks);
    add_string(&json, "run", report->run ? report->run : "");
    return json;
}

static cJSON *from_report(const ls_report *report) {
    cJSON *totals = cJSON_CreateObject(), *checks = cJSON_CreateArray();
    for (ls_verdict verdict = LS_PASS; verdict <= LS_XFAIL; verdict++)
        add_count(&totals, ls_verdict_name(verdict), ls_report_count_of(report, verdict));
    for (size_t i = 0; checks && i < report->count; i++)
        json_add(&checks, NULL, from_result(report->results[i]));
    cJSON *json = cJSON_CreateObject();
    add_count(&json, "format", LS_REPORT_VERSION);
    add_string(&json, "verdict", ls_verdict_name(ls_report_verdict(report)));
    add_string(&json, "lockstep", ls_version());
    add_string(&json, "cpu", report->cpu);
    if (report->shard_count > 1) json_add(&json, "shard", from_shard(report));
    json_add(&json, "totals", totals);
    json_add(&json, "checks", checks);
    return json;
}

void ls_render_json(ls_text *out, const ls_report *report) {
    cJSON *json = from_report(report);
    char *printed = json ? cJSON_Print(json) : NULL;
    cJSON_Delete(json);
    if (printed)
        ls_text_add_clean_json(out, printed);
    else
        out->failed = true;
    ls_text_add(out, "\n");
    cJSON_free(printed);
}
