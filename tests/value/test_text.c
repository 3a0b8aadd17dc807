#include "support/values.h"
#include <float.h>
#include <math.h>

static void assert_text(ls_value *given, size_t width, const char *expected) {
    LS_AUTO(ls_value) *value = given;
    LS_AUTO(char) *text = ls_value_text(value, width);
    cr_assert_str_eq(text, expected);
}

Test(value_text, floats_take_the_fewest_digits_of_their_dtype) {
    assert_text(ls_vector_f32(0.1f, 100, -0.0f, 1e-5f, 1e15f, FLT_MAX, -INFINITY, -NAN), 0,
                "[0.1, 100, -0, 1e-05, 1000000000000000, 3.4028235e+38, -inf, nan]");
    assert_text(ls_vector_f64(0.1 + 0.2, 5e-324), 0, "[0.30000000000000004, 5e-324]");
    assert_text(ls_vector(LS_F16, uint16_t, 0x2e66, 0x7bff), 0, "[0.1, 65504]");
    assert_text(ls_tensor(LS_C64, 0, NULL, (float[]){1, -2.5f}), 0, "1-2.5i");
}

Test(value_text, tensors_are_nested_lists) {
    assert_text(counting(LS_SHAPE(2, 1, 2)), 0, "[[[0, 1]], [[2, 3]]]");
    assert_text(counting(LS_SHAPE(0)), 0, "[]");
    assert_text(counting(LS_SHAPE(2, 0)), 0, "[] i32[2, 0]");
    assert_text(ls_vector(LS_B8, uint8_t, 0, 1), 0, "[false, true]");
}

Test(value_text, long_values_are_cut_short_and_closed) {
    assert_text(counting(LS_SHAPE(1000)), 10, "[0, 1, 2, ...] i32[1000]");
    assert_text(counting(LS_SHAPE(9, 2)), 10, "[[0, 1], [2, ...]] i32[9, 2]");
    assert_text(counting(LS_SHAPE(9, 2)), 8, "[[0, 1], ...] i32[9, 2]");
    assert_text(ls_list(ls_string("abcdefghijkl"), ls_int(1)), 6, "[\"abcd\"..., ...]");
}

Test(value_text, controls_and_invalid_utf8_are_escaped) {
    assert_text(ls_string("\x1b[0m\n\"\\ \xc3\xa9 \xff \xc2\x9b \xe2\x80\xa8 \xe2\x82"), 0,
                "\"\\x1b[0m\\n\\\"\\\\ \xc3\xa9 \\xff \\u009b \\u2028 \\xe2\\x82\"");
    assert_text(ls_bytes("a\0\xc3\xa9", 4), 0, "b\"a\\x00\\xc3\\xa9\"");
}

Test(value_text, a_cycle_ends_at_the_limit) {
    LS_AUTO(ls_value) *list = ls_list(ls_null(), ls_null());
    ls_replace(list, 0, ls_value_ref(list));
    ls_replace(list, 1, ls_value_ref(list));
    LS_AUTO(char) *text = ls_value_text(list, 0);
    assert_contains(text, "[[...], ...], ...]");
    ls_replace(list, 0, ls_null());
    ls_replace(list, 1, ls_null());
}

Test(value_text, steps_name_keys_and_positions) {
    LS_AUTO(ls_value) *dict = ls_dict(ls_string("w"), ls_list(ls_null()));
    LS_AUTO_TEXT place = {0};
    ls_text_add_step(&place, dict, 0);
    ls_text_add_step(&place, ls_item(dict, 0), 0);
    cr_assert_str_eq(place.data, "[\"w\"][0]");
}
