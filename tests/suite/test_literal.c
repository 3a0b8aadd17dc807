#include "suite/emit/literal.h"
#include "support/support.h"
#include "value/value.h"
#include <math.h>

/* The expression, compiled here, makes a value whose text is that same expression. */
#define assert_round_trip(expression)                                                              \
    do {                                                                                           \
        LS_AUTO(ls_value) *value = expression;                                                     \
        LS_AUTO_TEXT text = {0};                                                                   \
        ls_text_add_constructor(&text, value);                                                     \
        cr_assert_str_eq(ls_text_string(&text), #expression);                                      \
    } while (0)

// clang-format off
Test(literal, floats_keep_every_bit) {
    assert_round_trip(ls_tensor(LS_F32, LS_SHAPE(4), (float[]){-0.0f, 0.1f, -INFINITY, -NAN}));
    assert_round_trip(ls_tensor(LS_F32, 0, NULL, (float[]){__builtin_nansf("0x5")}));
    assert_round_trip(ls_tensor(LS_C128, 0, NULL, (double[]){1.0, __builtin_nan("0xabc")}));
    assert_round_trip(ls_tensor(LS_BF16, LS_SHAPE(1, 2), (uint16_t[]){0x0, 0x7fc1}));
    assert_round_trip(ls_float(0.30000000000000004));
}

Test(literal, integers_keep_their_extremes) {
    assert_round_trip(ls_list(ls_int(INT64_MIN), ls_uint(18446744073709551615u)));
    assert_round_trip(ls_tensor(LS_I8, LS_SHAPE(2), (int8_t[]){-128, 127}));
}

Test(literal, text_and_empty_things_compile) {
    assert_round_trip(ls_dict(ls_string("\"\\\0121?\?/"), ls_string_n("a\000b", 3)));
    assert_round_trip(ls_tuple(ls_container(LS_SET, 0, NULL), ls_bool(true), ls_null()));
    assert_round_trip(ls_tensor(LS_F64, LS_SHAPE(0, 3), NULL));
}
// clang-format on

Test(literal, aliased_arguments_view_one_array_as_long_as_the_longest) {
    int32_t buffer[] = {1, 2, 3};
    LS_AUTO(ls_value) *call = ls_call(ls_tensor_view(LS_I32, LS_SHAPE(2), NULL, buffer),
                                      ls_tensor_view(LS_I32, LS_SHAPE(3), NULL, buffer));
    LS_AUTO_TEXT text = {0};
    ls_text_add_shared_buffers(&text, call, 1);
    ls_text_add_call(&text, call, 1, NULL);
    assert_contains(text.data, "static int32_t shared_1_2[] = {1, 2, 3};");
    assert_contains(text.data, "ls_tensor_view(LS_I32, LS_SHAPE(2), NULL, shared_1_2)");
    assert_contains(text.data, "ls_tensor_view(LS_I32, LS_SHAPE(3), NULL, shared_1_2)");
}
