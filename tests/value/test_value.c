#include "support/values.h"
#include <math.h>
#include <pthread.h>

Test(value, a_nested_value_is_one_expression) {
    LS_AUTO(ls_value) *batch = ls_dict(ls_string("ids"), ls_list(ls_int(4), ls_int(-7)),
                                       ls_string("x"), ls_vector_f32(0.5f, 1.5f));
    cr_assert_eq(ls_as_int(ls_item(ls_field(batch, "ids"), 1)), -7);
    cr_assert_eq(ls_tensor_get(ls_field(batch, "x"), 1), 1.5);
    cr_assert_null(ls_field(batch, "missing"));
}

Test(value, one_bad_part_fails_the_whole_expression) {
    cr_assert_null(ls_list(ls_int(1), ls_tuple(ls_string(NULL), ls_int(2)), ls_int(3)));
    cr_assert_null(ls_dict(ls_string("key without an item")));
    cr_assert_null(ls_container(LS_INT, LS_ARRAY(ls_value *, ls_int(1))));
}

Test(value, accessors_accept_null_and_other_kinds) {
    LS_AUTO(ls_value) *number = ls_int(3);
    cr_assert_eq(ls_value_kind(NULL), LS_NULL);
    cr_assert_eq(ls_length(number) + ls_tensor_count(number) + ls_tensor_rank(NULL), 0);
    cr_assert(!ls_item(number, 0) && !ls_lookup(NULL, number) && !ls_as_string(number));
    cr_assert_eq(ls_append(number, ls_int(1)), LS_E_ARGUMENT);
    cr_assert_eq(ls_put(number, ls_int(1), ls_int(2)), LS_E_ARGUMENT);
    cr_assert_eq(ls_replace(NULL, 0, ls_int(1)), LS_E_ARGUMENT);
}

Test(value, conversions_keep_64_bits_and_saturate) {
    LS_AUTO(ls_value) *all = ls_list(ls_uint(UINT64_MAX), ls_int(INT64_MIN), ls_float(-1e300),
                                     ls_float(NAN), ls_vector(LS_I64, int64_t, INT64_MAX - 1));
    cr_assert_eq(ls_as_uint(ls_item(all, 0)), UINT64_MAX);
    cr_assert_eq(ls_as_int(ls_item(all, 0)), INT64_MAX);
    cr_assert_eq(ls_as_int(ls_item(all, 1)), INT64_MIN);
    cr_assert_eq(ls_as_uint(ls_item(all, 1)), 0);
    cr_assert_eq(ls_as_int(ls_item(all, 2)), INT64_MIN);
    cr_assert_eq(ls_as_int(ls_item(all, 3)), 0);
    cr_assert_eq(ls_as_int(ls_item(all, 4)), INT64_MAX - 1);
}

Test(value, freeing_a_million_levels_needs_no_stack) {
    ls_value *deep = nested_lists(1000000);
    cr_assert_not_null(deep);
    ls_value_free(deep);
}

static void *take_and_drop(void *value) {
    for (int i = 0; i < 100000; i++) ls_value_free(ls_value_ref(value));
    return NULL;
}

Test(value, threads_may_share_a_value) {
    LS_AUTO(ls_value) *shared = ls_list(ls_int(1));
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, take_and_drop, shared), 0);
    take_and_drop(shared);
    pthread_join(thread, NULL);
    cr_assert_not(ls_value_is_shared(shared));
}

Test(dict, keeps_the_order_of_insertion_when_an_item_is_replaced) {
    LS_AUTO(ls_value) *dict =
        ls_dict(ls_string("b"), ls_int(1), ls_string("a"), ls_int(2), ls_string("b"), ls_int(3));
    assert_shows(dict, "{\"b\": 3, \"a\": 2}");
}

Test(dict, keys_of_different_kinds_differ) {
    LS_AUTO(ls_value) *set =
        ls_set(ls_int(1), ls_uint(1), ls_float(1), ls_bool(true), ls_string("1"), ls_bytes("1", 1),
               ls_list(ls_int(1)), ls_tuple(ls_int(1)), ls_int(-1), ls_uint(UINT64_MAX));
    assert_shows(set, "{1, 1.0, true, \"1\", b\"1\", [1], (1,), -1, 18446744073709551615}");
}

Test(dict, every_nan_is_one_key_and_so_are_both_zeros) {
    LS_AUTO(ls_value) *set = ls_set(ls_float(NAN), ls_float(-NAN), ls_float(0), ls_float(-0.0),
                                    ls_vector_f32(NAN, 0), ls_vector_f32(-NAN, -0.0f));
    assert_shows(set, "{nan, 0.0, [nan, 0]}");
}

Test(dict, sets_and_dicts_as_keys_have_no_order) {
    LS_AUTO(ls_value) *set = ls_set(ls_set(ls_int(1), ls_set(ls_int(2), ls_int(3))),
                                    ls_set(ls_set(ls_int(3), ls_int(2)), ls_int(1)),
                                    ls_dict(ls_int(1), ls_int(2), ls_int(3), ls_int(4)),
                                    ls_dict(ls_int(3), ls_int(4), ls_int(1), ls_int(2)),
                                    ls_dict(ls_int(1), ls_int(4), ls_int(3), ls_int(2)));
    assert_shows(set, "{{1, {2, 3}}, {1: 2, 3: 4}, {1: 4, 3: 2}}");
}

Test(dict, custom_keys_are_equal_by_their_parts) {
    LS_AUTO(ls_value) *set = ls_set(new_point(1, 2), new_point(1, 2), new_point(2, 1));
    assert_shows(set, "{point([1, 2]), point([2, 1])}");
}

Test(dict, finds_every_key_at_every_size) {
    LS_AUTO(ls_value) *dict = ls_container(LS_DICT, 0, NULL);
    size_t wrong = 0;
    for (int64_t i = 0; i < 200000; i++) {
        LS_AUTO(ls_value) *key = ls_tuple(ls_int(i << 20));
        LS_AUTO(ls_value) *earlier = ls_tuple(ls_int(i / 2 << 20));
        wrong += ls_lookup(dict, key) != NULL;
        wrong += ls_put(dict, ls_value_ref(key), ls_int(i + 1)) != LS_OK;
        wrong += ls_as_int(ls_lookup(dict, earlier)) != i / 2 + 1;
    }
    cr_assert_eq(wrong, 0);
    cr_assert_eq(ls_length(dict), 200000);
}

Test(dict, a_key_with_many_routes_to_its_parts_is_quick) {
    LS_AUTO(ls_value) *set = ls_set(doubled_lists(200), doubled_lists(200), doubled_lists(199));
    cr_assert_eq(ls_length(set), 2);
}

Test(dict, a_key_nested_too_deeply_is_refused) {
    LS_AUTO(ls_value) *set = ls_container(LS_SET, 0, NULL);
    cr_assert_eq(ls_append(set, nested_lists(LS_MAX_DEPTH)), LS_OK);
    cr_assert_eq(ls_append(set, nested_lists(LS_MAX_DEPTH + 1)), LS_E_LIMIT);
}

static bool identical(ls_value *left, ls_value *right) {
    LS_AUTO(ls_value) *both = ls_tuple(left, right);
    cr_assert_not_null(both);
    return ls_value_identical(left, right);
}

Test(identical, sees_the_sign_of_zero_and_the_order_of_keys) {
    cr_assert(identical(ls_float(NAN), ls_float(NAN)));
    cr_assert(identical(ls_set(ls_int(1), ls_int(2)), ls_set(ls_int(2), ls_int(1))));
    cr_assert(identical(doubled_lists(200), doubled_lists(200)));
    cr_assert_not(identical(ls_vector_f64(0.0), ls_vector_f64(-0.0)));
    cr_assert_not(identical(counting(LS_SHAPE(2, 3)), counting(LS_SHAPE(3, 2))));
    cr_assert_not(identical(ls_dict(ls_int(1), ls_null(), ls_int(2), ls_null()),
                            ls_dict(ls_int(2), ls_null(), ls_int(1), ls_null())));
}

Test(call, has_arguments_keywords_and_globals) {
    LS_AUTO(ls_value) *call = ls_call_with_globals(
        ls_call_with_kwargs(ls_call(ls_int(1), ls_int(2)), ls_dict(ls_string("k"), ls_int(3))),
        ls_dict(ls_string("g"), ls_int(4)));
    LS_AUTO(ls_value) *changed = ls_call_replacing(call, 1, ls_null());
    assert_shows(changed, "{\"args\": (1, null), \"kwargs\": {\"k\": 3}, \"globals\": {\"g\": 4}}");
    assert_shows(ls_call_args(call), "(1, 2)");
    cr_assert_null(ls_call_replacing(call, 2, ls_int(0)));
}

Test(call, other_values_are_not_calls) {
    LS_AUTO(ls_value) *partial = ls_dict(ls_string("args"), ls_tuple(ls_int(1)));
    cr_assert_null(ls_call_args(partial));
    cr_assert_null(ls_call_with_kwargs(ls_int(1), ls_container(LS_DICT, 0, NULL)));
    cr_assert_null(ls_call_with_kwargs(ls_call(ls_int(1)), ls_dict(ls_int(1), ls_int(2))));
}
