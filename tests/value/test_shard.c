#include "support/values.h"
#include "value/join.h"

/* The call under test makes `&out`. */
#define assert_makes(call, expected)                                                               \
    do {                                                                                           \
        LS_AUTO(ls_value) *out = NULL;                                                             \
        assert_ok(call);                                                                           \
        assert_shows(out, expected);                                                               \
    } while (0)

static void add_hundreds(ls_value *tensor, size_t repeat, void *user) {
    (void)user;
    for (size_t i = 0; i < ls_tensor_count(tensor); i++)
        ls_tensor_set(tensor, i, ls_tensor_get(tensor, i) + 100.0 * (double)repeat);
}

Test(shard, slices_along_any_axis) {
    LS_AUTO(ls_value) *matrix = counting(LS_SHAPE(2, 4));
    assert_makes(ls_shard(&out, matrix, 0, 2, &error), "[[[0, 1, 2, 3]], [[4, 5, 6, 7]]]");
    assert_makes(ls_shard(&out, matrix, -1, 2, &error), "[[[0, 1], [4, 5]], [[2, 3], [6, 7]]]");
}

Test(shard, refuses_an_uneven_split_and_a_missing_axis) {
    LS_AUTO(ls_value) *tree = ls_dict(ls_string("w"), ls_list(counting(LS_SHAPE(2, 4))));
    ls_value *out;
    assert_fails(ls_shard(&out, tree, 1, 3, &error), LS_E_ARGUMENT,
                 "at [\"w\"][0]: axis 1 of i32[2, 4] does not split evenly");
    assert_fails(ls_shard(&out, tree, -3, 1, &error), LS_E_ARGUMENT, "axis -3 is out of range");
    assert_fails(ls_shard(&out, tree, 0, 0, &error), LS_E_ARGUMENT, "counts from 1");
}

Test(shard, concatenating_the_shards_gives_the_value_back) {
    LS_AUTO(ls_value) *cube = counting(LS_SHAPE(4, 2, 6));
    int32_t *last = (int32_t *)ls_tensor_data(cube) + 5;
    LS_AUTO(ls_value) *tree =
        ls_tuple(ls_tensor_view(LS_I32, LS_SHAPE(6, 2, 4), (int64_t[]){-1, 6, 12}, last),
                 ls_value_ref(cube), counting(LS_SHAPE(2, 0, 2)), ls_string("label"));
    for (int64_t axis = -3; axis < 3; axis++) {
        LS_AUTO(ls_value) *shards = NULL;
        LS_AUTO(ls_value) *whole = NULL;
        assert_ok(ls_shard(&shards, tree, axis, 2, &error));
        assert_ok(ls_concat(&whole, shards, axis, &error));
        cr_assert(ls_value_identical(whole, tree));
    }
}

Test(concat, joins_unequal_lengths_and_matches_keys_by_name) {
    LS_AUTO(ls_value) *parts =
        ls_list(ls_dict(ls_string("x"), counting(LS_SHAPE(2, 1)), ls_string("n"), ls_int(1)),
                ls_dict(ls_string("n"), ls_int(1), ls_string("x"), counting(LS_SHAPE(2, 2))));
    assert_makes(ls_concat(&out, parts, 1, &error), "{\"x\": [[0, 0, 1], [1, 2, 3]], \"n\": 1}");
}

static void assert_cannot_join(ls_value *first, ls_value *second, const char *cause) {
    LS_AUTO(ls_value) *parts = ls_list(first, second);
    ls_value *out;
    assert_fails(ls_concat(&out, parts, 0, &error), LS_E_ARGUMENT, cause);
}

Test(concat, names_what_differs) {
    assert_cannot_join(counting(LS_SHAPE(1, 2)), counting(LS_SHAPE(1, 3)), "with i32[1, 3]");
    assert_cannot_join(ls_vector_f32(1), ls_vector_f64(1), "f32[1] of part 0 with f64[1]");
    assert_cannot_join(ls_list(ls_int(1)), ls_list(ls_int(2)), "at [0]: cannot join 1");
    assert_cannot_join(ls_list(ls_int(1)), ls_tuple(ls_int(1)), "(1,) of part 1");
    assert_cannot_join(ls_dict(ls_int(1), ls_null()), ls_dict(ls_int(2), ls_null()), "{2: null}");
}

Test(repeat, adds_an_axis_and_may_change_each_repeat) {
    LS_AUTO(ls_value) *vector = counting(LS_SHAPE(2));
    assert_makes(ls_repeat(&out, vector, 0, 3, NULL, NULL, &error), "[[0, 1], [0, 1], [0, 1]]");
    assert_makes(ls_repeat(&out, vector, -1, 2, add_hundreds, NULL, &error),
                 "[[0, 100], [1, 101]]");
    assert_shows(vector, "[0, 1]");
}

Test(replicate, lays_out_replicas_in_tensor_parallel_groups) {
    LS_AUTO(ls_value) *items = counting(LS_SHAPE(4));
    LS_AUTO(ls_value) *rows = counting(LS_SHAPE(2, 2));
    assert_makes(ls_replicate(&out, items, 2, 1, NULL, NULL, &error), "[[0, 1], [2, 3]]");
    assert_makes(ls_replicate(&out, items, 2, 2, NULL, NULL, &error),
                 "[[0, 0], [1, 1], [2, 2], [3, 3]]");
    assert_makes(ls_replicate(&out, items, 4, 2, NULL, NULL, &error),
                 "[[0, 0, 1, 1], [2, 2, 3, 3]]");
    assert_makes(ls_replicate(&out, rows, 4, 2, add_hundreds, NULL, &error),
                 "[[[0, 1], [100, 101], [2, 3], [102, 103]]]");
}

Test(replicate, needs_tp_to_divide_rf_and_the_groups_the_items) {
    LS_AUTO(ls_value) *items = counting(LS_SHAPE(4));
    ls_value *out;
    assert_fails(ls_replicate(&out, items, 4, 3, NULL, NULL, &error), LS_E_ARGUMENT, "divide rf");
    assert_fails(ls_replicate(&out, items, 4, 0, NULL, NULL, &error), LS_E_ARGUMENT, "at least 1");
    assert_fails(ls_replicate(&out, items, 6, 2, NULL, NULL, &error), LS_E_ARGUMENT, "evenly");
}

Test(sum, adds_in_each_dtype_and_keeps_what_only_the_first_wrote) {
    LS_AUTO(ls_value) *parts = ls_list(
        ls_tuple(ls_vector_f32(0x1p24f, -0.0f), ls_vector(LS_U8, uint8_t, 200), ls_int(-5),
                 new_point(1, 2)),
        ls_tuple(ls_vector_f32(1, 0), ls_vector(LS_U8, uint8_t, 100), ls_int(2), new_point(3, 4)));
    assert_makes(ls_sum(&out, parts, &error), "([16777216, -0], [44], -3, point([4, 6]))");
}
