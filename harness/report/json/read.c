/* A JSON report back into results. Fields that are missing take their defaults, apart from those
 * that decide a verdict; fields that we do not know become details. */
#include "report/json/json.h"

#include "base/error.h"
#include "compare/diff.h"
#include "format/json/json.h"
#include "report/wording.h"
#include "value/value.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

LS_DEFINE_AUTO(int64_t, free)

/* Keeps the first failure, so that fields can be read one after another and checked once. */
typedef struct reader {
    ls_status status;
    ls_error *error;
} reader;

static void keep(reader *in, ls_status status) {
    if (in->status == LS_OK) in->status = status;
}

static void refuse(reader *in, const char *name, const char *expected) {
    if (in->status == LS_OK)
        in->status = ls_fail(in->error, LS_E_FORMAT, "\"%s\" should be %s", name, expected);
}

static void *allocated(reader *in, void *memory) {
    if (!memory && in->status == LS_OK) in->status = ls_fail_memory(in->error);
    return memory;
}

/* NULL if the field is missing, or is refused for being of another kind. */
static const ls_value *field_of(reader *in, const ls_value *object, const char *name,
                                ls_kind kind) {
    const ls_value *field = ls_field(object, name);
    if (!field || ls_value_kind(field) == kind) return field;
    refuse(in, name, kind == LS_STRING ? "a string" : kind == LS_LIST ? "an array" : "an object");
    return NULL;
}

static const char *read_string(reader *in, const ls_value *object, const char *name) {
    return ls_as_string(field_of(in, object, name, LS_STRING));
}

static const char *need_string(reader *in, const ls_value *object, const char *name) {
    const char *string = read_string(in, object, name);
    if (!string) refuse(in, name, "there");
    return string ? string : "";
}

static void copy_string(reader *in, char **out, const ls_value *object, const char *name) {
    const char *string = read_string(in, object, name);
    if (!string) return;
    free(*out);
    *out = allocated(in, strdup(string));
}

/* 0 for a value that is missing or refused. */
static uint64_t as_count(reader *in, const ls_value *value, const char *name, uint64_t most) {
    if (!value) return 0;
    if (ls_value_kind(value) == LS_INT && !ls_int_is_negative(value) && ls_as_uint(value) <= most)
        return ls_as_uint(value);
    refuse(in, name, "a whole number in its range");
    return 0;
}

static uint64_t read_count(reader *in, const ls_value *object, const char *name) {
    return as_count(in, ls_field(object, name), name, UINT64_MAX);
}

static double read_real(reader *in, const ls_value *object, const char *name) {
    const ls_value *field = ls_field(object, name);
    if (!field) return 0;
    if (ls_value_kind(field) == LS_INT || ls_value_kind(field) == LS_FLOAT)
        return ls_as_float(field);
    const char *word = ls_as_string(field);
    if (word && strcmp(word, "NaN") == 0) return NAN;
    if (word && strcmp(word, "Infinity") == 0) return INFINITY;
    if (word && strcmp(word, "-Infinity") == 0) return -INFINITY;
    refuse(in, name, "a number");
    return 0;
}

static ls_distance read_distance(reader *in, const ls_value *object) {
    return (ls_distance){.compared = read_count(in, object, "compared"),
                         .differing = read_count(in, object, "count"),
                         .max_abs = read_real(in, object, "max_abs"),
                         .max_rel = read_real(in, object, "max_rel"),
                         .max_ulp = read_count(in, object, "max_ulp"),
                         .least_rtol = read_real(in, object, "least_rtol"),
                         .least_atol = read_real(in, object, "least_atol")};
}

static int64_t *read_index(reader *in, const ls_value *index, size_t rank) {
    int64_t *numbers = allocated(in, calloc(rank + 1, sizeof *numbers));
    for (size_t i = 0; numbers && i < rank; i++)
        numbers[i] = (int64_t)as_count(in, ls_item(index, i), "index", INT64_MAX);
    return numbers;
}

static ls_picture read_picture(reader *in, const ls_value *json) {
    ls_picture picture = {.rows = as_count(in, ls_field(json, "rows"), "rows", LS_HEAT_SIDE),
                          .columns =
                              as_count(in, ls_field(json, "columns"), "columns", LS_HEAT_SIDE),
                          .sampled = ls_as_bool(ls_field(json, "sampled"))};
    const ls_value *heat = field_of(in, json, "heat", LS_LIST);
    const ls_value *histogram = field_of(in, json, "histogram", LS_LIST);
    for (size_t i = 0; i < picture.rows * picture.columns; i++)
        picture.heat[i] = (uint8_t)as_count(in, ls_item(heat, i), "heat", UINT8_MAX);
    for (size_t i = 0; i < LS_HISTOGRAM_BINS; i++)
        picture.histogram[i] = as_count(in, ls_item(histogram, i), "histogram", UINT64_MAX);
    return picture;
}

static void read_mismatch(reader *in, ls_result *result, const ls_value *json) {
    const ls_value *index = field_of(in, json, "index", LS_LIST);
    const ls_value *first_index = field_of(in, json, "first", LS_LIST);
    const size_t rank = ls_length(index);
    LS_AUTO(int64_t) *worst = read_index(in, index, rank);
    LS_AUTO(int64_t) *first = read_index(in, first_index ? first_index : index, rank);
    const ls_distance distance = read_distance(in, json);
    ls_mismatch mismatch = {.at = need_string(in, json, "at"),
                            .message = need_string(in, json, "message"),
                            .distance = ls_field(json, "count") ? &distance : NULL,
                            .rank = rank,
                            .first = first,
                            .worst = worst,
                            .reference = read_string(in, json, "reference"),
                            .candidate = read_string(in, json, "candidate")};
    if (!ls_mismatch_kind_from_name(&mismatch.kind, need_string(in, json, "kind")))
        refuse(in, "kind", "a kind of mismatch that this release knows");
    const ls_value *drawn = field_of(in, json, "picture", LS_DICT);
    const ls_picture picture = read_picture(in, drawn);
    if (in->status == LS_OK)
        keep(in, ls_diff_add_mismatch(result->diff, &mismatch, drawn ? &picture : NULL, in->error));
}

static void read_row(reader *in, ls_result *result, const ls_value *json) {
    const ls_row row = {.at = (char *)need_string(in, json, "at"),
                        .distance = read_distance(in, json),
                        .cosine = read_real(in, json, "cosine")};
    if (in->status == LS_OK) keep(in, ls_diff_add_row(result->diff, &row, in->error));
}

static void read_note(reader *in, ls_result *result, const ls_value *json) {
    const char *label = need_string(in, json, "label"), *text = need_string(in, json, "text");
    if (in->status == LS_OK) keep(in, ls_result_add_note(result, in->error, label, "%s", text));
}

static void read_warning(reader *in, ls_result *result, const ls_value *json) {
    const char *kind = need_string(in, json, "kind"), *message = need_string(in, json, "message");
    if (in->status == LS_OK) keep(in, ls_result_restore_warning(result, kind, message, in->error));
}

static void read_advice_word(reader *in, ls_result *result, const ls_value *json) {
    if (ls_value_kind(json) != LS_STRING) {
        refuse(in, "advice", "an array of strings");
        return;
    }
    ls_words_add(&result->advice, ls_as_string(json));
    if (result->advice.failed) keep(in, ls_fail_memory(in->error));
}

static void read_node(reader *in, ls_result *result, const ls_value *json) {
    const size_t position = result->graph.node_count++;
    ls_graph_node *node = &result->graph.nodes[position];
    node->name = allocated(in, strdup(need_string(in, json, "name")));
    node->parent = ls_field(json, "parent") ? read_count(in, json, "parent") : SIZE_MAX;
    if (node->parent != SIZE_MAX && node->parent >= position)
        refuse(in, "parent", "an earlier node");
    node->max_abs = read_real(in, json, "max_abs");
    node->max_rel = read_real(in, json, "max_rel");
    const char *state = need_string(in, json, "state");
    for (node->state = LS_NODE_AGREES; node->state <= LS_NODE_CANDIDATE_ONLY; node->state++)
        if (strcmp(ls_node_state_name(node->state), state) == 0) return;
    refuse(in, "state", "a state of a node that this release knows");
}

static void read_edge(reader *in, ls_result *result, const ls_value *json) {
    ls_graph *graph = &result->graph;
    if (!graph->node_count || ls_value_kind(json) != LS_LIST || ls_length(json) != 2) {
        refuse(in, "edges", "pairs of nodes");
        return;
    }
    graph->edges[graph->edge_count++] =
        (ls_graph_edge){as_count(in, ls_item(json, 0), "edges", graph->node_count - 1),
                        as_count(in, ls_item(json, 1), "edges", graph->node_count - 1)};
}

static void read_each(reader *in, ls_result *result, const ls_value *object, const char *name,
                      void (*read_item)(reader *, ls_result *, const ls_value *)) {
    const ls_value *items = field_of(in, object, name, LS_LIST);
    for (size_t i = 0; i < ls_length(items) && in->status == LS_OK; i++)
        read_item(in, result, ls_item(items, i));
}

static void read_graph(reader *in, ls_result *result, const ls_value *json) {
    if (!json) return;
    ls_graph *graph = &result->graph;
    graph->nodes =
        allocated(in, calloc(ls_length(ls_field(json, "nodes")) + 1, sizeof *graph->nodes));
    graph->edges =
        allocated(in, calloc(ls_length(ls_field(json, "edges")) + 1, sizeof *graph->edges));
    read_each(in, result, json, "nodes", read_node);
    read_each(in, result, json, "edges", read_edge);
}

static ls_verdict read_verdict(reader *in, const ls_value *json) {
    const char *name = need_string(in, json, "verdict");
    for (ls_verdict verdict = LS_PASS; verdict <= LS_XFAIL; verdict++)
        if (strcmp(ls_verdict_name(verdict), name) == 0) return verdict;
    refuse(in, "verdict", "pass, mismatch, error, skipped or xfail");
    return LS_UNDECIDED;
}

static void read_details(reader *in, ls_result *result, const ls_value *json) {
    for (size_t i = 0; i < ls_length(json) && in->status == LS_OK; i++) {
        const char *name = ls_as_string(ls_key(json, i));
        if (strcmp(name, "advice") == 0 && ls_value_kind(ls_item(json, i)) == LS_LIST)
            read_each(in, result, json, name, read_advice_word);
        else if (!ls_is_standard_check_field(name))
            keep(in, ls_result_add_detail(result, name, ls_value_ref(ls_item(json, i)), in->error));
    }
}

static void read_check(reader *in, ls_result *result, const ls_value *json) {
    result->verdict = read_verdict(in, json);
    copy_string(in, &result->summary, json, "summary");
    copy_string(in, &result->file, json, "file");
    copy_string(in, &result->group, json, "group");
    copy_string(in, &result->reference, json, "reference");
    copy_string(in, &result->candidate, json, "candidate");
    copy_string(in, &result->saved, json, "saved");
    copy_string(in, &result->input_text, json, "input_text");
    result->input = ls_value_ref(ls_field(json, "input"));
    result->line = read_count(in, json, "line");
    result->position = read_count(in, json, "position");
    result->seed = read_count(in, json, "seed");
    result->seconds = read_real(in, json, "seconds");
    result->cases = read_count(in, json, "cases");
    result->skipped = read_count(in, json, "skipped");
    const ls_distance distance = read_distance(in, json);
    ls_diff_add_distance(result->diff, &distance);
    read_each(in, result, json, "mismatches", read_mismatch);
    ls_diff_add_omitted(result->diff, read_count(in, json, "omitted"));
    read_each(in, result, json, "tensors", read_row);
    read_each(in, result, json, "notes", read_note);
    read_each(in, result, json, "warnings", read_warning);
    read_graph(in, result, field_of(in, json, "graph", LS_DICT));
    read_details(in, result, json);
}

static void read_checks(reader *in, ls_report *report, const ls_value *checks) {
    for (size_t i = 0; i < ls_length(checks) && in->status == LS_OK; i++) {
        const ls_value *json = ls_item(checks, i);
        LS_AUTO(ls_result) *result =
            allocated(in, ls_result_new(need_string(in, json, "name"), LS_DIFF_ROWS));
        if (in->status == LS_OK) read_check(in, result, json);
        if (in->status == LS_OK) keep(in, ls_report_add(report, LS_TAKE(result), in->error));
        if (in->status != LS_OK) ls_error_prefix(in->error, "check %zu", i + 1);
    }
}

static void read_shard(reader *in, ls_report *report, const ls_value *json) {
    if (!json) return;
    report->shard = read_count(in, json, "index");
    report->shard_count = read_count(in, json, "count");
    report->run_checks = read_count(in, json, "checks");
    report->run = allocated(in, strdup(need_string(in, json, "run")));
    if (!report->shard || report->shard > report->shard_count)
        refuse(in, "shard", "an index from 1 to its count");
}

static ls_status check_version(const ls_value *json, ls_error *error) {
    const ls_value *format = ls_field(json, "format");
    if (ls_value_kind(format) == LS_INT && ls_as_uint(format) > LS_REPORT_VERSION)
        return ls_fail(error, LS_E_FORMAT,
                       "the report is in format %" PRIu64
                       ", and lockstep %s reads format %d: upgrade",
                       ls_as_uint(format), ls_version(), LS_REPORT_VERSION);
    if (ls_value_kind(format) != LS_INT || ls_as_uint(format) != LS_REPORT_VERSION ||
        ls_value_kind(ls_field(json, "checks")) != LS_LIST)
        return ls_fail(error, LS_E_FORMAT, "not a lockstep report: write one with --json");
    return LS_OK;
}

ls_status ls_report_from_json(ls_report **out, ls_slice bytes, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_value) *root = NULL;
    LS_AUTO(ls_report) *report = NULL;
    LS_AUTO_TEXT storage = {0};
    ls_slice text;
    LS_TRY(ls_slice_decode(&text, &storage, bytes, error));
    LS_TRY(ls_json_parse(&root, text, error));
    LS_TRY(check_version(root, error));
    LS_TRY(ls_report_new(&report, error));
    reader in = {LS_OK, error};
    /* The CPU that matters is the one that ran the checks, not this one. */
    const char *cpu = read_string(&in, root, "cpu");
    free(report->cpu);
    report->cpu = allocated(&in, strdup(cpu ? cpu : "unknown"));
    read_shard(&in, report, field_of(&in, root, "shard", LS_DICT));
    read_checks(&in, report, ls_field(root, "checks"));
    if (in.status == LS_OK) *out = LS_TAKE(report);
    return in.status;
}
