#include "support/values.h"
#include <fenv.h>
#include <math.h>

static const ls_dtype narrow_floats[] = {LS_F16, LS_BF16, LS_F8_E4M3, LS_F8_E5M2};

static double from_bits(ls_dtype dtype, uint64_t bits) { return ls_element_load(dtype, &bits); }

static uint64_t to_bits(ls_dtype dtype, double number) {
    uint64_t bits = 0;
    ls_element_store(dtype, &bits, number);
    return bits;
}

Test(dtype, names_read_back) {
    for (ls_dtype dtype = LS_B8, named; dtype <= LS_F8_E5M2; dtype++)
        cr_assert(ls_dtype_from_name(&named, ls_dtype_name(dtype)) && named == dtype);
    cr_assert_not(ls_dtype_from_name(&(ls_dtype){LS_B8}, "f128"));
}

Test(dtype, narrow_floats_have_their_known_values) {
    cr_assert_eq(from_bits(LS_F16, 0x3c00), 1);
    cr_assert_eq(from_bits(LS_F16, 0x0001), 0x1p-24);
    cr_assert_eq(from_bits(LS_F16, 0xfbff), -65504);
    cr_assert_eq(from_bits(LS_F16, 0x7c00), INFINITY);
    cr_assert_eq(from_bits(LS_BF16, 0x4049), 3.140625);
    cr_assert_eq(from_bits(LS_F8_E4M3, 0x78), 256);
    cr_assert_eq(from_bits(LS_F8_E4M3, 0x7e), 448);
    cr_assert(isnan(from_bits(LS_F8_E4M3, 0x7f)));
    cr_assert_eq(from_bits(LS_F8_E5M2, 0x7b), 57344);
    cr_assert_eq(ls_dtype_min_normal(LS_F8_E4M3), 0x1p-6);
}

/* Tries each finite number, its negative, and both sides of the tie above it. */
static size_t count_wrong_roundings(ls_dtype dtype) {
    const uint64_t sign = 1ULL << (8 * ls_dtype_size(dtype) - 1);
    size_t wrong = 0;
    for (uint64_t bits = 0; from_bits(dtype, bits) < ls_dtype_max(dtype); bits++) {
        const double low = from_bits(dtype, bits), tie = (low + from_bits(dtype, bits + 1)) / 2;
        wrong += to_bits(dtype, low) != bits || to_bits(dtype, -low) != (bits | sign);
        wrong += to_bits(dtype, tie) != bits + bits % 2;
        wrong += to_bits(dtype, nextafter(tie, 0)) != bits;
        wrong += to_bits(dtype, nextafter(tie, INFINITY)) != bits + 1;
    }
    return wrong;
}

Test(dtype, narrow_floats_round_to_nearest_even_in_any_mode) {
    for (size_t i = 0; i < LS_LENGTH_OF(narrow_floats); i++) {
        cr_assert_eq(count_wrong_roundings(narrow_floats[i]), 0);
        fesetround(FE_UPWARD);
        cr_assert_eq(count_wrong_roundings(narrow_floats[i]), 0);
        fesetround(FE_TONEAREST);
        cr_assert(isnan(from_bits(narrow_floats[i], to_bits(narrow_floats[i], NAN))));
    }
}

Test(dtype, floats_overflow_and_integers_saturate) {
    cr_assert_eq(from_bits(LS_F16, to_bits(LS_F16, 65519)), 65504);
    cr_assert_eq(from_bits(LS_F16, to_bits(LS_F16, 65520)), INFINITY);
    cr_assert_eq(from_bits(LS_F8_E4M3, to_bits(LS_F8_E4M3, 464)), 448);
    cr_assert(isnan(from_bits(LS_F8_E4M3, to_bits(LS_F8_E4M3, 1e300))));
    cr_assert_eq(from_bits(LS_I8, to_bits(LS_I8, -1e9)), -128);
    cr_assert_eq(to_bits(LS_U8, 2.5), 2);
    cr_assert_eq(to_bits(LS_U32, -3), 0);
    cr_assert_eq(to_bits(LS_I64, 0x1p63), INT64_MAX);
    cr_assert_eq(to_bits(LS_U64, INFINITY), UINT64_MAX);
}

Test(tensor, impossible_shapes_are_refused) {
    int32_t data[1];
    cr_assert_null(ls_tensor(LS_F32, LS_SHAPE(-1), NULL));
    cr_assert_null(ls_tensor(LS_F32, LS_SHAPE(1LL << 31, 1LL << 31), NULL));
    cr_assert_null(ls_tensor((ls_dtype)99, LS_SHAPE(1), NULL));
    cr_assert_null(ls_tensor_view(LS_I32, LS_SHAPE(1), NULL, NULL));
    cr_assert_null(ls_tensor_view(LS_I32, LS_SHAPE(3), (int64_t[]){INT64_MAX / 4}, data));
}

Test(tensor, views_follow_any_strides) {
    int32_t data[] = {0, 1, 2, 3, 4, 5};
    LS_AUTO(ls_value) *views =
        ls_list(ls_tensor_view(LS_I32, LS_SHAPE(3, 2), (int64_t[]){1, 3}, data),
                ls_tensor_view(LS_I32, LS_SHAPE(3), (int64_t[]){-2}, data + 5),
                ls_tensor_view(LS_I32, LS_SHAPE(2, 2), (int64_t[]){0, 1}, data));
    ls_tensor_set(ls_item(views, 1), 1, 9);
    assert_shows(views, "[[[0, 9], [1, 4], [2, 5]], [5, 9, 1], [[0, 1], [0, 1]]]");
    int32_t run[3];
    ls_tensor_gather(run, ls_item(views, 0), 1, 3);
    cr_assert_arr_eq(run, ((int32_t[]){9, 1, 4}), sizeof run);
    cr_assert(isnan(ls_tensor_get(ls_item(views, 1), 3)));
}

Test(tensor, memory_need_not_be_aligned) {
    _Alignas(double) char bytes[1 + sizeof(double)] = {0};
    LS_AUTO(ls_value) *view = ls_tensor_view(LS_F64, 0, NULL, NULL, bytes + 1);
    ls_tensor_set(view, 0, 2.5);
    cr_assert_eq(ls_as_float(view), 2.5);
}

Test(tensor, may_have_any_rank) {
    int64_t shape[1000], index[1000];
    for (size_t i = 0; i < 1000; i++) shape[i] = i % 333 ? 1 : 2;
    LS_AUTO(ls_value) *tensor = counting(1000, shape);
    ls_tensor_unravel(index, tensor, 10);
    cr_assert_eq(ls_tensor_get(tensor, 15), 15);
    cr_assert(index[0] == 1 && index[333] == 0 && index[666] == 1 && index[999] == 0);
}
