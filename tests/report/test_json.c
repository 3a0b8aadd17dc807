#include "report/samples.h"

#include "format/json/json.h"
#include <math.h>
#include <yajl/yajl_tree.h>

/* One field of the check's JSON, written again without spaces. yajl knows strict JSON alone. */
static char *field_of(ls_result *taken, const char *pointer) {
    LS_AUTO(ls_report) *report = report_of(taken);
    LS_AUTO(char) *text = rendered(report, LS_REPORT_JSON);
    yajl_val strict = yajl_tree_parse(text, NULL, 0);
    cr_assert_not_null(strict, "%s", text);
    yajl_tree_free(strict);
    LS_AUTO(ls_value) *root = NULL;
    assert_ok(ls_json_parse(&root, (ls_slice){text, strlen(text)}, &error));
    const ls_value *field = ls_item(ls_field(root, "checks"), 0);
    LS_AUTO(char) *steps = strdup(pointer);
    for (char *rest = steps + 1, *step; (step = strsep(&rest, "/"));)
        field = ls_value_kind(field) == LS_DICT ? ls_field(field, step)
                                                : ls_item(field, strtoul(step, NULL, 10));
    cr_assert_not_null(field, "%s", text);
    LS_AUTO_TEXT written = {0};
    assert_ok(ls_json_write(&written, field, &error));
    ls_text compact = {0};
    for (const char *at = written.data; *at; at++)
        if (!ls_is_space(*at)) ls_text_add_bytes(&compact, at, 1);
    return ls_text_take(&compact);
}

static char *input_of(ls_value *x) {
    ls_result *result = concluded("f", LS_MISMATCH, "");
    result->input = ls_dict(ls_string("x"), x);
    return field_of(result, "/input/x");
}

#define assert_text(made, expected)                                                                \
    do {                                                                                           \
        LS_AUTO(char) *text = made;                                                                \
        cr_assert_str_eq(text, expected, "%s", text);                                              \
    } while (0)

Test(json, numbers_keep_every_digit_and_floats_stay_floats) {
    assert_text(input_of(ls_list(ls_float(1 + 0x1p-52), ls_float(0.1 + 0.2), ls_float(-0.0),
                                 ls_int(INT64_MIN), ls_uint(UINT64_MAX), ls_vector_f32(0.1f, 3))),
                "[1.0000000000000002,0.30000000000000004,-0.0,-9223372036854775808,"
                "18446744073709551615,[0.1,3.0]]");
}

Test(json, nan_and_infinities_are_strings) {
    assert_text(input_of(ls_vector_f32(NAN, INFINITY, -INFINITY)),
                "[\"NaN\",\"Infinity\",\"-Infinity\"]");
}

Test(json, tensors_nest_and_complex_elements_and_odd_keys_make_pairs) {
    const int8_t matrix[] = {1, 2, 3, -4};
    const float complex_number[] = {1, -2};
    assert_text(input_of(ls_tensor(LS_I8, LS_SHAPE(2, 2), matrix)), "[[1,2],[3,-4]]");
    assert_text(input_of(ls_tensor(LS_C64, LS_SHAPE(1), complex_number)), "[[1.0,-2.0]]");
    assert_text(input_of(ls_dict(ls_int(1), ls_null(), ls_string("1"), ls_bool(true))),
                "[[1,null],[\"1\",true]]");
}

Test(json, bytes_that_are_not_utf8_become_escapes) {
    assert_text(field_of(concluded("a\xff\xed\xa0\x80\"\xc3\xa9", LS_PASS, ""), "/name"),
                "\"a\\\\xff\\\\xed\\\\xa0\\\\x80\\\"\xc3\xa9\"");
}

Test(json, a_huge_input_is_described_in_a_short_string) {
    float one = 1;
    const int64_t strides[] = {0, 0};
    LS_AUTO(char) *huge =
        input_of(ls_tensor_view(LS_F32, LS_SHAPE(1 << 20, 1 << 20), strides, &one));
    LS_AUTO(char) *hollow = input_of(ls_tensor(LS_F32, LS_SHAPE(1 << 30, 0), NULL));
    cr_assert(huge[0] == '"' && strlen(huge) < 1000, "%s", huge);
    cr_assert(hollow[0] == '"' && strlen(hollow) < 1000, "%s", hollow);
}

Test(json, a_mismatch_has_the_worst_index_and_the_errors) {
    const char *const expected[][2] = {{"/mismatches/0/kind", "\"value\""},
                                       {"/mismatches/0/at", "\"result\""},
                                       {"/mismatches/0/count", "2"},
                                       {"/mismatches/0/first", "[0]"},
                                       {"/mismatches/0/index", "[2]"},
                                       {"/mismatches/0/max_abs", "4.0"},
                                       {"/max_rel", "1.0"}};
    for (size_t i = 0; i < LS_LENGTH_OF(expected); i++) {
        ls_result *result = concluded("f", LS_MISMATCH, "");
        compare_into(result, "result", ls_vector_f32(2, 3, 4), ls_vector_f32(2.5f, 3, 8));
        assert_text(field_of(result, expected[i][0]), expected[i][1]);
    }
}

static ls_result *with_detail(const char *name, ls_value *value) {
    ls_result *result = failed_sum();
    assert_ok(ls_result_add_detail(result, name, value, &error));
    return result;
}

Test(json, details_are_further_fields_that_cannot_replace_the_standard_ones) {
    assert_text(field_of(with_detail("noise_cases", ls_int(5)), "/noise_cases"), "5");
    assert_text(field_of(with_detail("verdict", ls_string("pass")), "/verdict"), "\"mismatch\"");
}
