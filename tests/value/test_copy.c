#include "support/values.h"

static ls_value *copy_of(const ls_value *value) {
    ls_value *copy;
    assert_ok(ls_value_copy(&copy, value, &error));
    cr_assert(ls_value_identical(copy, value));
    return copy;
}

Test(copy, shares_nothing_that_can_change) {
    int32_t data[] = {1, 2};
    LS_AUTO(ls_value) *value = ls_list(ls_tensor_view(LS_I32, LS_SHAPE(2), NULL, data),
                                       ls_list(ls_string("a")), new_point(3, 4));
    LS_AUTO(ls_value) *copy = copy_of(value);
    ls_tensor_set(ls_item(copy, 0), 0, 9);
    ls_append(ls_item(copy, 1), ls_null());
    ((point *)ls_as_custom(ls_item(copy, 2), &point_type))->at[0] = 9;
    assert_shows(value, "[[1, 2], [\"a\"], point([3, 4])]");
}

Test(copy, a_part_reached_twice_is_still_one) {
    ls_value *list = ls_list(ls_int(1)), *tensor = ls_vector_f32(1);
    LS_AUTO(ls_value) *value = ls_tuple(list, tensor, ls_value_ref(list), ls_value_ref(tensor));
    LS_AUTO(ls_value) *copy = copy_of(value);
    cr_assert(ls_item(copy, 0) == ls_item(copy, 2) && ls_item(copy, 0) != list);
    cr_assert(ls_item(copy, 1) == ls_item(copy, 3) && ls_item(copy, 1) != tensor);
}

Test(copy, partly_overlapping_views_still_overlap) {
    int32_t data[] = {0, 1, 2, 3, 4, 5, 6};
    LS_AUTO(ls_value) *value =
        ls_list(ls_tensor_view(LS_I32, LS_SHAPE(3), NULL, data + 2),
                ls_tensor_view(LS_I32, LS_SHAPE(3), NULL, data),
                ls_tensor_view(LS_I32, LS_SHAPE(2), (int64_t[]){-1}, data + 5),
                ls_tensor_view(LS_I32, LS_SHAPE(1), NULL, data + 6));
    LS_AUTO(ls_value) *copy = copy_of(value);
    for (size_t i = 0; i < 3; i++) ls_tensor_set(ls_item(copy, 0), i, 9);
    assert_shows(copy, "[[9, 9, 9], [0, 1, 9], [5, 9], [6]]");
    cr_assert_eq(data[2], 2);
}

Test(copy, a_view_of_an_owned_tensor_keeps_the_tensor_aligned) {
    ls_value *owned = ls_vector_f64(1, 2);
    char *bytes = ls_tensor_data(owned);
    LS_AUTO(ls_value) *value =
        ls_list(ls_tensor_view(LS_U8, LS_SHAPE(8), NULL, bytes + 3),
                ls_tensor_view(LS_F64, LS_SHAPE(1), NULL, bytes + sizeof(double)));
    LS_AUTO(ls_value) *copy = copy_of(value);
    cr_assert_eq((uintptr_t)ls_tensor_data(ls_item(copy, 1)) % sizeof(double), 0);
    ls_append(value, owned);
    LS_AUTO(ls_value) *with_owner = copy_of(value);
    ls_tensor_set(ls_item(with_owner, 2), 1, 7);
    assert_shows(ls_item(with_owner, 1), "[7]");
}

Test(copy, keeps_strides_unless_the_view_is_a_thin_slice_of_much) {
    LS_AUTO(ls_value) *whole = counting(LS_SHAPE(1000, 1000));
    int32_t *data = ls_tensor_data(whole);
    LS_AUTO(ls_value) *small = ls_tensor_view(LS_I32, LS_SHAPE(3, 2), (int64_t[]){1, 1000}, data);
    LS_AUTO(ls_value) *column = ls_tensor_view(LS_I32, LS_SHAPE(1000), (int64_t[]){1000}, data);
    LS_AUTO(ls_value) *small_copy = copy_of(small);
    LS_AUTO(ls_value) *column_copy = copy_of(column);
    cr_assert_eq(ls_tensor_strides(small_copy)[1], 1000);
    cr_assert(ls_tensor_is_contiguous(column_copy));
}

Test(copy, many_sliding_windows_are_copied_as_one_buffer) {
    enum { COUNT = 100000 };
    LS_AUTO(ls_value) *whole = counting(LS_SHAPE(COUNT + COUNT));
    LS_AUTO(ls_value) *windows = ls_container(LS_LIST, 0, NULL);
    LS_AUTO(ls_value) *copy = NULL;
    for (size_t i = COUNT; i-- > 0;)
        ls_append(windows, ls_tensor_view(LS_I32, LS_SHAPE(COUNT), NULL,
                                          (int32_t *)ls_tensor_data(whole) + i));
    assert_ok(ls_value_copy(&copy, windows, &error));
    ls_tensor_set(ls_item(copy, 0), 0, -1);
    cr_assert_eq(ls_tensor_get(ls_item(copy, COUNT - 1), COUNT - 1), -1);
    cr_assert_eq(ls_tensor_get(ls_item(copy, 0), 1), COUNT);
}

Test(copy, many_routes_to_one_part_are_quick) {
    LS_AUTO(ls_value) *value = doubled_lists(200);
    LS_AUTO(ls_value) *copy = copy_of(value);
    cr_assert_eq(ls_item(copy, 0), ls_item(copy, 1));
}

Test(copy, nesting_stops_at_the_limit) {
    LS_AUTO(ls_value) *deepest = nested_lists(LS_MAX_DEPTH);
    LS_AUTO(ls_value) *too_deep = ls_list(copy_of(deepest));
    ls_value *copy;
    assert_fails(ls_value_copy(&copy, too_deep, &error), LS_E_LIMIT, "256 deep");
    cr_assert_null(copy);
}

Test(copy, a_cycle_is_an_error_in_every_walk) {
    LS_AUTO(ls_value) *cycle = ls_list(ls_null(), ls_null());
    LS_AUTO(ls_value) *set = ls_container(LS_SET, 0, NULL);
    ls_value *out;
    for (size_t i = 0; i < 2; i++) ls_replace(cycle, i, ls_list(ls_value_ref(cycle)));
    assert_fails(ls_value_copy(&out, cycle, &error), LS_E_LIMIT, "cycle");
    assert_fails(ls_flatten(&out, cycle, NULL, &error), LS_E_LIMIT, "cycle");
    assert_fails(ls_rebuild(&out, cycle, cycle, NULL, &error), LS_E_LIMIT, "cycle");
    cr_assert_eq(ls_append(set, ls_value_ref(cycle)), LS_E_LIMIT);
    for (size_t i = 0; i < 2; i++) ls_replace(cycle, i, ls_null());
}

Test(copy, a_type_without_copy_is_named) {
    static const ls_custom_type handle = {.size = sizeof handle, .name = "handle"};
    int object;
    LS_AUTO(ls_value) *value = ls_list(ls_custom(&handle, &object));
    ls_value *copy;
    assert_fails(ls_value_copy(&copy, value, &error), LS_E_ARGUMENT, "cannot copy a handle");
}
