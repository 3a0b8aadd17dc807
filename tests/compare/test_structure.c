#include "comparing.h"

#define S ls_string

static ls_value *nested(float weight) {
    return ls_list(ls_null(), ls_tuple(ls_bool(true), ls_int(-3), ls_bytes("a\0b", 3)),
                   ls_dict(S("w"), ls_vector_f32(weight), ls_int(2), S("two")));
}

Test(structure, equal_trees_agree_and_count_every_leaf) {
    LS_AUTO(ls_diff) *diff = diff_of(nested(1), nested(1), NULL);
    cr_assert_eq(ls_diff_count(diff), 0);
    cr_assert_eq(ls_diff_distance(diff)->compared, 6);
}

Test(structure, a_mismatch_names_its_place_and_both_values) {
    assert_only(diff_of(nested(1), nested(0), NULL), LS_MISMATCH_VALUE, "result[2][\"w\"]",
                "reference 1 (0x1p+0), candidate 0 (0x0p+0)");
    assert_only(diff_under(0, "", nested(1), nested(0), NULL), LS_MISMATCH_VALUE, "[2][\"w\"]",
                "reference 1 (0x1p+0), candidate 0 (0x0p+0)");
}

Test(structure, kinds_must_be_equal) {
    cr_assert_not(agree(ls_list(ls_int(1)), ls_tuple(ls_int(1)), NULL));
    cr_assert_not(agree(ls_int(1), ls_float(1), NULL));
    cr_assert_not(agree(S("a"), ls_bytes("a", 1), NULL));
    cr_assert_not(agree(ls_null(), ls_container(LS_LIST, 0, NULL), NULL));
    assert_only(diff_of(ls_int(1), ls_bool(true), NULL), LS_MISMATCH_TYPE, "result",
                "types differ: reference int 1, candidate bool true");
}

Test(structure, scalars_are_exact_unless_a_tolerance_is_given) {
    ls_compare_options options = ls_compare_defaults();
    cr_assert_not(agree(ls_float(1), ls_float(nextafter(1, 2)), &options));
    cr_assert(agree(ls_float(0.0), ls_float(-0.0), &options));
    cr_assert(agree(ls_float(NAN), ls_float(-NAN), &options));
    options.atol = 0;
    cr_assert(agree(ls_float(1), ls_float(1 + 1e-7), &options));
}

Test(structure, integers_are_exact_at_all_bits_under_any_tolerance) {
    ls_compare_options options = ls_compare_defaults();
    options.rtol = 0.5;
    cr_assert_not(agree(ls_int(INT64_MAX), ls_int(INT64_MAX - 1), &options));
    cr_assert_not(agree(ls_uint(UINT64_MAX), ls_int(-1), &options));
    cr_assert_not(agree(ls_int(INT64_MIN), ls_uint(UINT64_C(1) << 63), &options));
    cr_assert_not(agree(ls_bool(true), ls_bool(false), &options));
    cr_assert(agree(ls_uint(7), ls_int(7), &options));
}

static size_t file_mismatches(ls_value *reference, ls_value *candidate) {
    LS_AUTO(ls_diff) *diff = diff_under(LS_DIFF_FILES, "", reference, candidate, NULL);
    return ls_diff_count(diff);
}

Test(structure, in_files_a_number_is_a_number_and_keys_have_no_order) {
    cr_assert_eq(file_mismatches(ls_int(1), ls_float(1 + 1e-7)), 0);
    cr_assert_eq(file_mismatches(ls_int(1), ls_float(1.001)), 1);
    cr_assert_eq(file_mismatches(ls_int(100000000), ls_int(100000001)), 1);
    cr_assert_eq(file_mismatches(ls_int(1), ls_bool(true)), 1);
    cr_assert_eq(file_mismatches(ls_dict(S("a"), ls_int(1), S("b"), ls_int(2)),
                                 ls_dict(S("b"), ls_int(2), S("a"), ls_int(1))),
                 0);
}

Test(structure, lists_of_two_lengths_still_compare_what_they_share) {
    LS_AUTO(ls_diff) *diff = diff_of(ls_list(ls_int(1), ls_int(2)), ls_list(ls_int(5)), NULL);
    cr_assert_eq(ls_diff_count(diff), 2);
    cr_assert_eq(ls_diff_at(diff, 0)->kind, LS_MISMATCH_LENGTH);
    cr_assert_str_eq(ls_diff_at(diff, 1)->at, "result[0]");
}

Test(structure, long_strings_are_quoted_where_they_part) {
    char left[301] = {0}, right[301] = {0};
    memset(left, 'a', 300);
    memset(right, 'a', 300);
    right[200] = 'Z';
    LS_AUTO(ls_diff) *diff = diff_of(S(left), S(right), NULL);
    assert_contains(ls_diff_at(diff, 0)->message, "byte 200");
    assert_contains(ls_diff_at(diff, 0)->message, "aZa");
    cr_assert_not(agree(S("ab"), S("abc"), NULL));
}

Test(dicts, missing_and_extra_keys_are_named) {
    assert_only(diff_of(ls_dict(S("a"), ls_int(1), S("b"), ls_int(2)),
                        ls_dict(S("a"), ls_int(1), S("c"), ls_int(2)), NULL),
                LS_MISMATCH_KEYS, "result",
                "only the reference has \"b\"; only the candidate has \"c\"");
    cr_assert_not(agree(ls_container(LS_DICT, 0, NULL), ls_dict(S("a"), ls_null()), NULL));
}

Test(dicts, key_order_counts_unless_relaxed) {
    ls_compare_options options = ls_compare_defaults();
    LS_AUTO(ls_value) *forward = ls_dict(S("a"), ls_null(), S("b"), ls_null());
    LS_AUTO(ls_value) *backward = ls_dict(S("b"), ls_null(), S("a"), ls_null());
    assert_only(diff_of(ls_value_ref(forward), ls_value_ref(backward), &options), LS_MISMATCH_KEYS,
                "result",
                "the order of keys differs: \"a\" comes before \"b\" in the reference, and after "
                "it in the candidate");
    options.any_key_order = true;
    cr_assert(agree(ls_value_ref(forward), ls_value_ref(backward), &options));
}

Test(structure, mismatches_past_the_cap_are_counted) {
    ls_compare_options options = ls_compare_defaults();
    options.max_mismatches = 1;
    LS_AUTO(ls_diff) *diff = diff_of(ls_list(ls_int(1), S("a"), ls_float(1)),
                                     ls_list(ls_int(2), S("b"), ls_float(9)), &options);
    cr_assert_eq(ls_diff_count(diff), 1);
    cr_assert_eq(ls_diff_omitted(diff), 2);
    cr_assert_eq(ls_diff_distance(diff)->max_abs, 8);
    ls_diff_reset(diff);
    cr_assert_eq(ls_diff_count(diff) + ls_diff_omitted(diff) + ls_diff_distance(diff)->compared, 0);
}

Test(structure, a_cycle_is_an_error) {
    LS_AUTO(ls_value) *loop = ls_list(ls_null());
    cr_assert_eq(ls_replace(loop, 0, ls_value_ref(loop)), LS_OK);
    ls_diff *diff = NULL;
    assert_fails(ls_compare(&diff, loop, loop, NULL, &error), LS_E_LIMIT, "cycle");
    cr_assert_eq(ls_replace(loop, 0, ls_null()), LS_OK);
}

static ls_value *wrapped(size_t depth, ls_kind kind) {
    ls_value *value = ls_float(1);
    for (size_t i = 0; i < depth; i++) value = ls_container(kind, 1, &value);
    return value;
}

Test(structure, nesting_is_allowed_up_to_the_limit) {
    cr_assert(agree(wrapped(LS_MAX_DEPTH, LS_LIST), wrapped(LS_MAX_DEPTH, LS_LIST), NULL));
    cr_assert(agree(wrapped(100, LS_SET), wrapped(100, LS_SET), NULL));
    LS_AUTO(ls_value) *deep = wrapped(LS_MAX_DEPTH + 1, LS_LIST);
    ls_diff *diff = NULL;
    assert_fails(ls_compare(&diff, deep, deep, NULL, &error), LS_E_LIMIT, "256");
}

static ls_value *doubling(double leaf) {
    ls_value *value = ls_float(leaf);
    for (int i = 0; i < 100; i++) value = ls_list(ls_value_ref(value), value);
    return value;
}

Test(structure, a_part_that_is_shared_many_times_over_is_compared_once) {
    cr_assert(agree(doubling(1), doubling(1), NULL));
    cr_assert_not(agree(doubling(1), doubling(2), NULL));
}

Test(structure, null_arguments_are_refused) {
    LS_AUTO(ls_value) *one = ls_int(1);
    ls_diff *diff = NULL;
    assert_fails(ls_compare(&diff, one, NULL, NULL, &error), LS_E_ARGUMENT, "candidate");
    assert_fails(ls_compare(NULL, one, one, NULL, &error), LS_E_ARGUMENT, "NULL");
}

Test(sets, order_does_not_count_at_any_depth) {
    cr_assert(agree(ls_set(ls_set(ls_int(1), ls_int(2)), S("x")),
                    ls_set(S("x"), ls_set(ls_int(2), ls_int(1))), NULL));
    assert_only(diff_of(ls_set(ls_int(1), ls_int(2)), ls_set(ls_int(3), ls_int(1)), NULL),
                LS_MISMATCH_VALUE, "result",
                "the reference's member 2 has no match; only the candidate has 3");
    assert_only(diff_of(ls_set(ls_int(1)), ls_set(ls_int(3), ls_int(1)), NULL), LS_MISMATCH_LENGTH,
                "result", "sizes differ: reference 1, candidate 2; only the candidate has 3");
}

Test(sets, an_equal_pair_gives_way_when_that_lets_all_members_match) {
    ls_compare_options options = ls_compare_defaults();
    options.atol = 1.5;
    cr_assert(agree(ls_set(ls_float(1), ls_float(2)), ls_set(ls_float(2), ls_float(3)), &options));
    cr_assert_not(
        agree(ls_set(ls_float(1), ls_float(2)), ls_set(ls_float(2), ls_float(9)), &options));
}

Test(sets, exact_tells_zeros_apart_though_they_are_one_key) {
    ls_compare_options options = ls_compare_defaults();
    options.exact = true;
    cr_assert_not(agree(ls_set(ls_float(0.0)), ls_set(ls_float(-0.0)), &options));
}

Test(sets, many_close_members_are_paired_without_trying_every_pair) {
    enum { COUNT = 30000 };
    ls_value *reference = ls_container(LS_SET, 0, NULL), *candidate = ls_container(LS_SET, 0, NULL);
    for (int i = 1; i <= COUNT; i++) {
        cr_assert_eq(ls_append(reference, ls_vector_f64(i)), LS_OK);
        cr_assert_eq(ls_append(candidate, ls_vector_f64((COUNT + 1 - i) * (1 + 1e-9))), LS_OK);
    }
    LS_AUTO(ls_diff) *diff = diff_of(reference, candidate, NULL);
    cr_assert_eq(ls_diff_count(diff), 0);
    cr_assert_eq(ls_diff_distance(diff)->compared, COUNT);
    cr_assert_gt(ls_diff_distance(diff)->max_abs, 0);
}

typedef struct layer {
    int id;
    float weight;
} layer;

static void *copy_layer(const void *object) {
    layer *copy = malloc(sizeof *copy);
    if (copy) *copy = *(const layer *)object;
    return copy;
}

static ls_value *flatten_layer(void *object) {
    return ls_dict(S("weight"), ls_vector_f32(((layer *)object)->weight));
}

static ls_status compare_layers(ls_comparer *comparer, const void *reference,
                                const void *candidate) {
    const layer *left = reference, *right = candidate;
    if (left->id != right->id)
        return ls_comparer_mismatch(comparer, ".id", LS_MISMATCH_VALUE, "%d is not %d", left->id,
                                    right->id);
    LS_AUTO(ls_value) *first = ls_vector_f32(left->weight);
    LS_AUTO(ls_value) *second = ls_vector_f32(right->weight);
    return ls_comparer_values(comparer, ".weight", first, second);
}

static ls_status drop_a_failure(ls_comparer *comparer, const void *reference,
                                const void *candidate) {
    (void)reference, (void)candidate;
    (void)ls_comparer_values(comparer, "", NULL, NULL);
    return LS_OK;
}

#define LAYER_TYPE(...)                                                                            \
    { .size = sizeof(ls_custom_type), .copy = copy_layer, .release = free, __VA_ARGS__ }
static const ls_custom_type by_function = LAYER_TYPE(.name = "layer", .compare = compare_layers);
static const ls_custom_type by_parts = LAYER_TYPE(.name = "parts", .flatten = flatten_layer);
static const ls_custom_type careless = LAYER_TYPE(.name = "careless", .compare = drop_a_failure);

static ls_value *layer_of(const ls_custom_type *type, int id, float weight) {
    return ls_custom(type, copy_layer(&(layer){id, weight}));
}

Test(custom, a_compare_function_reports_under_the_place_of_its_object) {
    cr_assert(agree(layer_of(&by_function, 1, 2), layer_of(&by_function, 1, 2), NULL));
    assert_only(diff_of(layer_of(&by_function, 1, 2), layer_of(&by_function, 3, 2), NULL),
                LS_MISMATCH_VALUE, "result.id", "1 is not 3");
    ls_compare_options options = ls_compare_defaults();
    cr_assert_not(agree(layer_of(&by_function, 1, 2), layer_of(&by_function, 1, 3), &options));
    options.tolerances = WORDS("weight:atol=1");
    cr_assert(agree(layer_of(&by_function, 1, 2), layer_of(&by_function, 1, 3), &options));
}

Test(custom, without_a_compare_function_the_parts_are_compared) {
    cr_assert(agree(layer_of(&by_parts, 1, 2), layer_of(&by_parts, 5, 2), NULL));
    cr_assert_not(agree(layer_of(&by_parts, 1, 2), layer_of(&by_parts, 1, 3), NULL));
    assert_only(diff_of(layer_of(&by_parts, 1, 2), layer_of(&by_function, 1, 2), NULL),
                LS_MISMATCH_TYPE, "result", "types differ: reference parts, candidate layer");
}

Test(custom, a_failure_that_the_function_drops_is_no_pass) {
    LS_AUTO(ls_value) *object = layer_of(&careless, 1, 2);
    ls_diff *diff = NULL;
    assert_fails(ls_compare(&diff, object, object, NULL, &error), LS_E_ARGUMENT, "NULL");
}
