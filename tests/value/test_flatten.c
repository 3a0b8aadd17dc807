#include "support/values.h"

static ls_value *new_tree(void) {
    return ls_dict(
        ls_string("b"), ls_tuple(ls_vector_f32(1), ls_int(7)), ls_string("a"),
        ls_dict(ls_string("y"), counting(LS_SHAPE(2)), ls_string("x"), ls_vector_f32(3)));
}

static bool is_float(const ls_value *tensor, void *user) {
    (void)user;
    return ls_tensor_dtype(tensor) == LS_F32;
}

Test(flatten, lists_the_tensors_depth_first_without_copying) {
    LS_AUTO(ls_value) *tree = new_tree();
    LS_AUTO(ls_value) *tensors = NULL;
    assert_ok(ls_flatten(&tensors, tree, NULL, &error));
    assert_shows(tensors, "[[1], [0, 1], [3]]");
    cr_assert_eq(ls_item(tensors, 2), ls_field(ls_field(tree, "a"), "x"));
}

Test(flatten, follows_the_key_order_of_another_value_at_every_level) {
    LS_AUTO(ls_value) *tree = new_tree();
    LS_AUTO(ls_value) *order =
        ls_dict(ls_string("other"), ls_null(), ls_string("a"), ls_dict(ls_string("x"), ls_null()));
    LS_AUTO(ls_value) *tensors = NULL;
    LS_AUTO(ls_value) *rebuilt = NULL;
    ls_flatten_options options = ls_flatten_defaults();
    options.key_order = order;
    assert_ok(ls_flatten(&tensors, tree, &options, &error));
    assert_shows(tensors, "[[3], [0, 1], [1]]");
    assert_ok(ls_rebuild(&rebuilt, tree, tensors, &options, &error));
    cr_assert(ls_value_identical(rebuilt, tree));
}

Test(flatten, rebuilding_replaces_only_what_the_filter_keeps) {
    LS_AUTO(ls_value) *tree = new_tree();
    LS_AUTO(ls_value) *tensors = ls_list(ls_vector_f32(8), ls_vector_f32(9));
    LS_AUTO(ls_value) *rebuilt = NULL;
    ls_flatten_options options = ls_flatten_defaults();
    options.keep = is_float;
    assert_ok(ls_rebuild(&rebuilt, tree, tensors, &options, &error));
    assert_shows(rebuilt, "{\"b\": ([8], 7), \"a\": {\"y\": [0, 1], \"x\": [9]}}");
    assert_shows(ls_field(tree, "b"), "([1], 7)");
}

Test(flatten, rebuilding_needs_the_right_number_of_tensors) {
    LS_AUTO(ls_value) *tree = new_tree();
    LS_AUTO(ls_value) *tensors = ls_list(ls_vector_f32(8));
    ls_value *out;
    assert_fails(ls_rebuild(&out, tree, tensors, NULL, &error), LS_E_ARGUMENT,
                 "3 tensors, not for 1");
    assert_fails(ls_rebuild(&out, tensors, ls_field(tree, "b"), NULL, &error), LS_E_ARGUMENT,
                 "1 tensors, not for 2");
}

Test(flatten, views_of_a_custom_object_keep_it_alive) {
    ls_value *tree = ls_list(new_point(1, 2));
    LS_AUTO(ls_value) *tensors = NULL;
    LS_AUTO(ls_value) *others = ls_list(ls_vector_f32(5, 6));
    LS_AUTO(ls_value) *rebuilt = NULL;
    assert_ok(ls_flatten(&tensors, tree, NULL, &error));
    assert_ok(ls_rebuild(&rebuilt, tree, others, NULL, &error));
    ls_value_free(tree);
    assert_shows(tensors, "[[1, 2]]");
    assert_shows(rebuilt, "[point([5, 6])]");
}

Test(flatten, many_routes_to_a_part_without_tensors_are_quick) {
    LS_AUTO(ls_value) *tree = ls_list(doubled_lists(200), ls_vector_f32(1));
    LS_AUTO(ls_value) *tensors = NULL;
    assert_ok(ls_flatten(&tensors, tree, NULL, &error));
    assert_shows(tensors, "[[1]]");
}
