#include "value/gist.h"
#include "value/tensor.h"
#include <criterion/criterion.h>
#include <string.h>

/* Consumes the value. */
static void expect_gist(ls_value *made, const char *expected) {
    LS_AUTO(ls_value) *value = made;
    LS_AUTO_TEXT text = {0};
    ls_text_add_gist(&text, value, 40);
    cr_expect_str_eq(ls_text_string(&text), expected);
}

Test(gist, a_long_tensor_shows_what_stands_out) {
    uint8_t bytes[128] = {[3] = 7, [4] = 7, [127] = 194};
    expect_gist(ls_tensor(LS_U8, LS_SHAPE(128), bytes),
                "all 0 but [3]..[4] = 7, [127] = 194 (u8[128])");
    expect_gist(ls_tensor(LS_U8, LS_SHAPE(2, 61), bytes + 6),
                "all 0 but [1, 60] = 194 (u8[2, 61])");
    expect_gist(ls_tensor(LS_U8, LS_SHAPE(100), bytes + 5), "all 0 (u8[100])");
}

Test(gist, a_short_or_varied_tensor_stays_a_list) {
    uint8_t bytes[100];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)(i / 3);
    expect_gist(ls_tensor(LS_U8, LS_SHAPE(4), bytes), "[0, 0, 0, 1]");
    expect_gist(ls_tensor(LS_U8, LS_SHAPE(100), bytes),
                "[0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, ...] u8[100]");
}

Test(gist, a_long_struct_leaves_out_its_zeroes) {
    expect_gist(ls_dict(ls_string("a_long_first_name"), ls_int(0), ls_string("a_long_second_name"),
                        ls_null(), ls_string("width"), ls_int(7)),
                "{\"width\": 7, the rest 0 or null}");
    expect_gist(ls_dict(ls_string("x"), ls_int(0), ls_string("y"), ls_int(7)),
                "{\"x\": 0, \"y\": 7}");
}

Test(gist, a_long_string_shows_its_runs) {
    char digits[771] = "3.";
    memset(digits + 2, '1', 767);
    digits[769] = 'e';
    expect_gist(ls_string(digits), "\"3.\" + \"1\" * 767 + \"e\"");
}
