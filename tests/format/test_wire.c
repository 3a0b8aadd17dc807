#include "base/file.h"
#include "format/wire/wire.h"
#include "support/values.h"
#include <math.h>

#define WORD(low) low "\0\0\0\0\0\0\0"
#define HUGE_WORD "\0\0\0\0\0\0\0\x10"
#define assert_refused(bytes, status, cause)                                                       \
    assert_fails(ls_wire_decode(&(ls_value *){NULL}, bytes, sizeof(bytes) - 1, NULL, &error),      \
                 status, cause)

static ls_value *round_trip(const ls_value *value, const ls_value *const *types) {
    LS_AUTO_TEXT bytes = {0};
    ls_value *decoded;
    assert_ok(ls_wire_encode(&bytes, value, &error));
    assert_ok(ls_wire_decode(&decoded, bytes.data, bytes.length, types, &error));
    cr_assert(ls_value_identical(decoded, value));
    return decoded;
}

static ls_value *one_of_each(void) {
    ls_value *owned = counting(LS_SHAPE(2, 3));
    return ls_list(
        ls_null(), ls_bool(true), ls_bool(false), ls_int(INT64_MIN), ls_uint(UINT64_MAX),
        ls_float(-nan("5")), ls_string_n("a\0\xff", 3), ls_bytes("", 0),
        ls_vector_f32(-0.0f, nanf("7")), ls_tensor(LS_C128, 0, NULL, NULL),
        counting(LS_SHAPE(2, 0)), ls_dict(ls_set(ls_int(1)), ls_tuple(ls_int(2))), owned,
        ls_tensor_view(LS_I32, LS_SHAPE(2), (int64_t[]){-3}, (int32_t *)ls_tensor_data(owned) + 4),
        ls_value_ref(owned));
}

Test(wire, keeps_every_bit_and_all_aliasing) {
    LS_AUTO(ls_value) *value = one_of_each();
    LS_AUTO(ls_value) *decoded = round_trip(value, NULL);
    cr_assert_eq(ls_item(decoded, 12), ls_item(decoded, 14));
    ls_tensor_set(ls_item(decoded, 12), 1, 9);
    assert_shows(ls_item(decoded, 13), "[4, 9]");
}

Test(wire, has_the_documented_layout) {
    static const char expected[] =
        "T" WORD("\2") "A" WORD("\1") "\2" WORD("\2") "\5\0\6\0r" WORD("\0");
    ls_value *x = ls_vector(LS_I16, int16_t, 5, 6);
    LS_AUTO(ls_value) *pair = ls_tuple(x, ls_value_ref(x));
    LS_AUTO_TEXT bytes = {0};
    assert_ok(ls_wire_encode(&bytes, pair, &error));
    cr_assert_eq(bytes.length, sizeof expected - 1);
    cr_assert_arr_eq(bytes.data, expected, bytes.length);
}

Test(wire, deep_and_much_shared_values_travel) {
    LS_AUTO(ls_value) *value = doubled_lists(LS_MAX_DEPTH);
    LS_AUTO(ls_value) *decoded = round_trip(value, NULL);
    LS_AUTO(ls_value) *too_deep = ls_list(ls_value_ref(decoded));
    LS_AUTO_TEXT bytes = {0};
    assert_fails(ls_wire_encode(&bytes, too_deep, &error), LS_E_LIMIT, "nested");
}

Test(wire, a_custom_value_needs_one_of_its_type) {
    LS_AUTO(ls_value) *like = new_point(0, 0);
    LS_AUTO(ls_value) *value = ls_list(new_point(1, 2));
    ls_value_free(round_trip(value, (const ls_value *[]){like, NULL}));
    assert_refused("C" WORD("\5") "pointn", LS_E_FORMAT, "custom type \"point\"");
}

Test(wire, every_shorter_message_is_refused) {
    LS_AUTO(ls_value) *value = one_of_each();
    LS_AUTO_TEXT bytes = {0};
    ls_value *decoded;
    assert_ok(ls_wire_encode(&bytes, value, &error));
    for (size_t length = 0; length < bytes.length; length++)
        assert_fails(ls_wire_decode(&decoded, bytes.data, length, NULL, &error), LS_E_FORMAT,
                     "damaged");
}

Test(wire, lengths_that_lie_allocate_nothing) {
    assert_refused("L" HUGE_WORD "n", LS_E_FORMAT, "ends too soon");
    assert_refused("s" HUGE_WORD "abc", LS_E_FORMAT, "ends too soon");
    assert_refused("A" HUGE_WORD "\5", LS_E_FORMAT, "ends too soon");
    assert_refused("A" WORD("\1") "\5" HUGE_WORD, LS_E_FORMAT, "ends too soon");
    assert_refused("A" WORD("\2") "\5" HUGE_WORD HUGE_WORD, LS_E_FORMAT, "impossible shape");
}

#define ONE_BYTE "A" WORD("\0") "\5x"

Test(wire, impossible_structures_are_refused) {
    assert_refused("nn", LS_E_FORMAT, "more bytes follow");
    assert_refused("?" WORD("\0"), LS_E_FORMAT, "tag is unknown");
    assert_refused("L" WORD("\1") "r" WORD("\0"), LS_E_FORMAT, "has not come");
    assert_refused("S" WORD("\2") "nn", LS_E_FORMAT, "comes twice");
    assert_refused("V" WORD("\0") "\5" WORD("\1") ONE_BYTE, LS_E_FORMAT, "outside its buffer");
    assert_refused("V" WORD("\0") "\5" WORD("\0") "n", LS_E_FORMAT, "no tensor");
    assert_refused("S" WORD("\1") "V" WORD("\1") "\5" HUGE_WORD WORD("\0") WORD("\0") ONE_BYTE,
                   LS_E_LIMIT, "too many times");
}

Test(wire, nesting_past_the_limit_is_refused) {
    LS_AUTO_TEXT bytes = {0};
    ls_value *decoded;
    for (int i = 0; i < 100000; i++) ls_text_add_bytes(&bytes, "L" WORD("\1"), 9);
    assert_fails(ls_wire_decode(&decoded, bytes.data, bytes.length, NULL, &error), LS_E_LIMIT,
                 "256 deep");
}

TestSuite(stored, .init = enter_scratch, .fini = leave_scratch);

static void assert_unreadable(const void *bytes, size_t length, const char *cause) {
    ls_value *value;
    assert_ok(ls_file_write("bad.case", bytes, length, &error));
    assert_fails(ls_stored_read(&value, "bad.case", "case", 1, NULL, &error), LS_E_FORMAT, cause);
}

Test(stored, reads_its_own_and_earlier_versions_of_its_kind) {
    LS_AUTO(ls_value) *value = one_of_each();
    LS_AUTO(ls_value) *read = NULL;
    assert_ok(ls_stored_write("a.case", "case", 2, value, &error));
    assert_fails(ls_stored_read(&read, "a.case", "case", 1, NULL, &error), LS_E_FORMAT, "upgrade");
    assert_fails(ls_stored_read(&read, "a.case", "golden", 2, NULL, &error), LS_E_FORMAT,
                 "a.case: this is a lockstep file of the kind \"case\", not a golden");
    assert_ok(ls_stored_read(&read, "a.case", "case", 3, NULL, &error));
    cr_assert(ls_value_identical(read, value));
}

Test(stored, any_damage_is_noticed_and_named) {
    LS_AUTO(ls_value) *value = ls_vector_f32(1, 2);
    LS_AUTO_TEXT bytes = {0};
    assert_ok(ls_stored_write("a.case", "case", 1, value, &error));
    assert_ok(ls_file_read(&bytes, "a.case", SIZE_MAX / 2, &error));
    for (size_t i = 0; i < bytes.length; i++) {
        bytes.data[i] ^= 1;
        assert_unreadable(bytes.data, bytes.length, "bad.case: ");
        bytes.data[i] ^= 1;
    }
    assert_unreadable(bytes.data, bytes.length - 1, "cut short");
    assert_unreadable(bytes.data, bytes.length + 1, "bytes were added");
    assert_unreadable("", 0, "it is empty");
    assert_unreadable("{\"x\": [1, 2]}", 13, "not a case that lockstep wrote");
}
