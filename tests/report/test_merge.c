#include "report/samples.h"

#include "base/text.h"
#include <math.h>

TestSuite(merge, .init = enter_scratch, .fini = leave_scratch);

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define assert_refused(status, part, ...)                                                          \
    do {                                                                                           \
        ls_report *refused;                                                                        \
        assert_fails(ls_report_merge(&refused, FILES(__VA_ARGS__), &error), status, part);         \
        cr_assert_null(refused);                                                                   \
    } while (0)

static ls_result *at(size_t position, ls_result *result) {
    result->position = position;
    return result;
}

static void write_shard(const char *file, size_t shard, size_t run_checks, const char *run,
                        ls_report *taken) {
    LS_AUTO(ls_report) *report = taken;
    report->shard = shard;
    report->shard_count = 2;
    report->run_checks = run_checks;
    report->run = strdup(run);
    assert_ok(ls_report_write(report, LS_REPORT_JSON, file, &error));
}

static void add_graph(ls_graph *graph) {
    const ls_graph_node nodes[] = {{strdup("net#1"), SIZE_MAX, LS_NODE_DIFFERS, 0.1, INFINITY},
                                   {strdup("dense#1"), 0, LS_NODE_AGREES, 0, 0},
                                   {strdup("gelu#1"), 0, LS_NODE_CULPRIT, 1 + 0x1p-52, NAN}};
    graph->node_count = LS_LENGTH_OF(nodes);
    graph->nodes = memcpy(malloc(sizeof nodes), nodes, sizeof nodes);
    graph->edge_count = 1;
    graph->edges =
        memcpy(malloc(sizeof *graph->edges), &(ls_graph_edge){1, 2}, sizeof *graph->edges);
}

static ls_result *with_every_field(void) {
    ls_result *result = failed_sum();
    result->seed = UINT64_MAX;
    result->seconds = 0.1 + 0.2;
    result->skipped = 1;
    result->reference = strdup("cc -O0");
    result->candidate = strdup("cc -O3 -DNAME=\"<\xc3\xa9>\"");
    result->group = strdup("sum");
    result->saved = strdup("a.case");
    cr_assert_eq(ls_put_field(result->input, "y", ls_vector_f32(0.1f, -0.0f, NAN, 1e30f)), LS_OK);
    cr_assert_eq(ls_put_field(result->input, "big", ls_tensor(LS_F16, LS_SHAPE(300, 300), NULL)),
                 LS_OK);
    compare_into(result, "a", ls_vector_f64(1, 0, 3), ls_vector_f64(1.1, 1e-3, NAN));
    compare_into(result, "b", ls_vector_f32(0, 0), ls_vector_f32(0, 0));
    compare_into(result, "c", ls_vector_f32(1, 2), ls_vector_f32(1, 3));
    ls_diff_add_omitted(result->diff, 2);
    assert_ok(
        ls_result_add_detail(result, "extra", ls_list(ls_float(1 + 0x1p-52), ls_null()), &error));
    add_graph(&result->graph);
    return result;
}

static ls_result *expected_failure(size_t position) {
    ls_result *result = concluded("known", LS_XFAIL, "a known fault");
    result->group = strdup("sum");
    return at(position, result);
}

Test(merge, every_format_of_merged_shards_equals_that_of_one_run) {
    LS_AUTO(ls_report) *whole =
        report_of(at(0, concluded("first", LS_PASS, "fine")), at(1, with_every_field()),
                  expected_failure(1), at(2, concluded("last", LS_UNDECIDED, "two\nlines")));
    write_shard("1.json", 1, 3, "run",
                report_of(at(2, concluded("last", LS_UNDECIDED, "two\nlines")),
                          at(0, concluded("first", LS_PASS, "fine"))));
    write_shard("2.json", 2, 3, "run", report_of(at(1, with_every_field()), expected_failure(1)));
    LS_AUTO(ls_report) *merged = NULL;
    assert_ok(ls_report_merge(&merged, FILES("2.json", "1.json"), &error));
    for (ls_report_format format = LS_REPORT_TEXT; format <= LS_REPORT_DOT; format++) {
        LS_AUTO(char) *expected = rendered(whole, format);
        LS_AUTO(char) *actual = rendered(merged, format);
        cr_assert_str_eq(actual, expected, "%s\ninstead of\n%s", actual, expected);
    }
}

Test(merge, a_shard_that_is_missing_doubled_foreign_or_cut_short_is_refused) {
    write_shard("1.json", 1, 2, "run", report_of(failed_sum()));
    write_shard("2.json", 2, 2, "run", report_of(at(1, failed_sum())));
    write_shard("other.json", 2, 2, "another run", report_of(at(1, failed_sum())));
    write_shard("short.json", 2, 2, "run", collect(0, NULL));
    LS_AUTO(ls_report) *whole = report_of(failed_sum());
    assert_ok(ls_report_write(whole, LS_REPORT_JSON, "whole.json", &error));
    assert_refused(LS_E_FORMAT, "shard 2/2 is missing", "1.json");
    assert_refused(LS_E_FORMAT, "shard 1/2 is missing", "2.json");
    assert_refused(LS_E_FORMAT, "shard 1/2 is given twice", "1.json", "2.json", "1.json");
    assert_refused(LS_E_FORMAT, "other.json is from another run", "1.json", "other.json");
    assert_refused(LS_E_FORMAT, "whole.json is the report of a whole run", "1.json", "whole.json");
    assert_refused(LS_E_FORMAT, "1 of the run's 2 checks", "1.json", "short.json");
}

Test(merge, a_set_in_which_nothing_was_compared_is_refused) {
    write_shard("1.json", 1, 1, "run", report_of(concluded("a", LS_SKIPPED, "needs sve")));
    write_shard("2.json", 2, 1, "run", collect(0, NULL));
    assert_refused(LS_E_EMPTY, "every check was skipped", "1.json", "2.json");
}

Test(merge, a_bom_crlf_and_unknown_fields_do_no_harm) {
    write_text("a.json",
               "\xef\xbb\xbf{\"format\": 1, \"new\": 1,\r\n\"checks\": [{\"name\": \"f\", "
               "\"verdict\": \"mismatch\", \"later\": 9007199254740993}]}\r\n");
    LS_AUTO(ls_report) *merged = NULL;
    assert_ok(ls_report_merge(&merged, FILES("a.json"), &error));
    cr_assert_eq(ls_report_verdict(merged), LS_MISMATCH);
    cr_assert_eq(ls_as_int(ls_result_detail(ls_report_at(merged, 0), "later")), 9007199254740993);
}

Test(merge, checks_say_which_cpu_ran_them_where_the_shards_differ) {
    const char *const files[] = {"1.json", "2.json", NULL}, *const cpus[] = {"Zen", "Xeon"};
    for (size_t i = 0; i < LS_LENGTH_OF(cpus); i++) {
        ls_report *report = report_of(at(i, failed_sum()));
        free(report->cpu);
        report->cpu = strdup(cpus[i]);
        write_shard(files[i], i + 1, 2, "run", report);
    }
    LS_AUTO(ls_report) *merged = NULL;
    assert_ok(ls_report_merge(&merged, files, &error));
    cr_assert_str_eq(merged->cpu, "Zen; Xeon");
    cr_assert_str_eq(ls_as_string(ls_result_detail(ls_report_at(merged, 1), "cpu")), "Xeon");
}

#define CHECK(fields) "{\"format\": 1, \"checks\": [{\"name\": \"f\", " fields "}]}"
#define PASS "\"verdict\": \"pass\", "

Test(merge, a_damaged_report_is_refused_with_its_name_and_the_cause) {
    const char *const cases[][2] = {
        {"", "bad.json is empty"},
        {"{\"format\": 1, \"checks\": [", "bad.json: "},
        {"[1, 2]", "not a lockstep report"},
        {"{\"format\": 2, \"checks\": []}", "upgrade"},
        {"{\"format\": 1, \"checks\": [7]}", "check 1: \"name\""},
        {CHECK("\"verdict\": \"fine\""), "\"verdict\" should be"},
        {CHECK(PASS "\"cases\": -1"), "\"cases\" should be"},
        {CHECK(PASS "\"mismatches\": [{\"kind\": \"odd\", \"at\": \"\", \"message\": \"\"}]"),
         "\"kind\""},
        {CHECK(PASS "\"graph\": {\"nodes\": [], \"edges\": [[0, 0]]}"), "\"edges\""},
        {CHECK(PASS "\"graph\": {\"nodes\": [{\"name\": \"a\", \"parent\": 0}]}"), "\"parent\""},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(cases); i++) {
        write_text("bad.json", cases[i][0]);
        assert_refused(LS_E_FORMAT, cases[i][1], "bad.json");
    }
    assert_refused(LS_E_IO, "absent.json", "absent.json");
}
