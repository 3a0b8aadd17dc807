/* Inputs that kernels' faults need must turn up in a default run, whatever the seed. */
#include "generate/describe.h"

#include <math.h>

enum { SEEDS = 10 };

#define assert_always_found(holds, ...) always_found(holds, #holds, WORDS(__VA_ARGS__))

static void always_found(predicate *holds, const char *what, const char *const *parameters) {
    LS_AUTO(ls_signature) *signature = described(parameters);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        LS_AUTO(ls_value) *found = first_case(signature, seed, holds);
        cr_expect(found, "%s never held with seed %ju", what, (uintmax_t)seed);
    }
}

typedef struct summary {
    size_t count, finite, zeroes, at_most;
    double least, most;
    bool rises, falls;
} summary;

static summary summarise(const ls_value *call, size_t position) {
    summary all = {.count = count_of(call, position),
                   .least = INFINITY,
                   .most = -INFINITY,
                   .rises = true,
                   .falls = true};
    for (size_t i = 0; i < all.count; i++) {
        const double number = at(call, position, i);
        all.finite += isfinite(number) != 0;
        all.zeroes += number == 0;
        all.at_most = number > all.most ? 1 : all.at_most + (number == all.most);
        all.least = fmin(all.least, number);
        all.most = fmax(all.most, number);
        all.rises &= i == 0 || number > at(call, position, i - 1);
        all.falls &= i == 0 || number < at(call, position, i - 1);
    }
    return all;
}

static bool holds_number(const ls_value *call, double number) {
    for (size_t i = 0; i < count_of(call, 0); i++)
        if (at(call, 0, i) == number) return true;
    return false;
}

static bool only_last_is_nan(const ls_value *call) {
    const summary x = summarise(call, 0);
    return x.count > 8 && x.finite == x.count - 1 && isnan(at(call, 0, x.count - 1));
}
static bool only_first_is_minus_infinity(const ls_value *call) {
    const summary x = summarise(call, 0);
    return x.count > 8 && x.finite == x.count - 1 && at(call, 0, 0) == -INFINITY;
}
static bool zero_meets_infinity(const ls_value *call) {
    for (size_t i = 0; i < count_of(call, 0); i++)
        if (at(call, 0, i) == 0 && isinf(at(call, 1, i))) return true;
    return false;
}

Test(sharpness, special_values_stand_alone_at_the_ends_and_meet_across_buffers) {
    assert_always_found(only_last_is_nan, "f32 x[n]");
    assert_always_found(only_first_is_minus_infinity, "f64 x[n]");
    assert_always_found(zero_meets_infinity, "f32 x[n]", "f32 y[n]");
}

static bool long_buffers_saturate(const ls_value *call) {
    return count_of(call, 0) >= 32 && summarise(call, 0).least == 255 &&
           summarise(call, 1).most == -128;
}
static bool long_buffer_is_all_255(const ls_value *call) {
    return count_of(call, 0) > 512 && summarise(call, 0).least == 255;
}
static bool divides_least_by_minus_one(const ls_value *call) {
    return int_arg(call, 0) == INT32_MIN && int_arg(call, 1) == -1;
}
static bool shifts_by_the_width(const ls_value *call) {
    return int_arg(call, 0) != 0 && int_arg(call, 1) == 32;
}

Test(sharpness, extremes_come_in_pairs) {
    assert_always_found(long_buffers_saturate, "u8 a[n]", "i8 b[n]");
    assert_always_found(long_buffer_is_all_255, "u8 a[n]");
    assert_always_found(divides_least_by_minus_one, "i32 a", "i32 b");
    assert_always_found(shifts_by_the_width, "u32 a", "i32 count");
}

static bool holds_1024(const ls_value *call) { return holds_number(call, 1024); }
static bool holds_32767(const ls_value *call) { return holds_number(call, 32767); }
static bool holds_2_and_a_half(const ls_value *call) { return holds_number(call, 2.5); }
static bool holds_just_under_a_half(const ls_value *call) {
    return holds_number(call, nextafterf(0.5f, 0));
}
static bool is_255(const ls_value *call) { return ls_as_float(arg(call, 0)) == 255; }
static bool is_1000(const ls_value *call) { return ls_as_float(arg(call, 0)) == 1000; }

Test(sharpness, round_constants_and_their_neighbours_turn_up) {
    assert_always_found(holds_1024, "i32 x[n]");
    assert_always_found(holds_32767, "f32 x[n]=-1e6..1e6");
    assert_always_found(holds_2_and_a_half, "f32 x[n]=-127..127");
    assert_always_found(holds_just_under_a_half, "f32 x[n]");
    assert_always_found(is_255, "i64 x");
    assert_always_found(is_1000, "f32 x");
}

static bool maximum_repeats_once(const ls_value *call) {
    const summary x = summarise(call, 0);
    return x.count > 16 && x.at_most == 2;
}
static bool rises(const ls_value *call) {
    return count_of(call, 0) > 16 && summarise(call, 0).rises;
}
static bool falls(const ls_value *call) {
    return count_of(call, 0) > 16 && summarise(call, 0).falls;
}
static bool is_sparse(const ls_value *call) {
    const summary x = summarise(call, 0);
    return x.zeroes < x.count && x.zeroes > x.count * 3 / 4 + 4;
}
static bool has_large_offset(const ls_value *call) {
    const summary x = summarise(call, 0);
    return x.count > 8 && x.least > 900 && x.most > x.least && x.most - x.least < 5;
}
static bool is_all_very_negative(const ls_value *call) {
    const summary x = summarise(call, 0);
    return x.count > 8 && x.finite == x.count && x.most < -110 && x.least < x.most;
}
static bool square_overflows(const ls_value *call) {
    const double x = fabs(at(call, 0, 0));
    return x > 1e160 && x < 1e300;
}

Test(sharpness, whole_buffers_have_patterns) {
    assert_always_found(maximum_repeats_once, "f32 x[n]=-100..100");
    assert_always_found(rises, "f32 x[n]");
    assert_always_found(falls, "i32 x[n]");
    assert_always_found(is_sparse, "f32 x[n]");
    assert_always_found(has_large_offset, "f32 x[n]=-1e4..1e4");
    assert_always_found(is_all_very_negative, "f32 x[n]");
    assert_always_found(square_overflows, "f64 x");
}

static size_t count_unlike(const ls_value *call, double sign) {
    const summary x = summarise(call, 0);
    if (x.count < 9 || x.least == x.most) return SIZE_MAX;
    size_t unlike = 0;
    for (size_t i = 0; i < x.count; i++) unlike += at(call, 0, i) != sign * at(call, 1, i);
    return unlike;
}
static bool are_equal(const ls_value *call) { return count_unlike(call, 1) == 0; }
static bool are_opposite(const ls_value *call) { return count_unlike(call, -1) == 0; }
static bool differ_in_one_place(const ls_value *call) { return count_unlike(call, 1) == 1; }
static bool key_is_the_last_element(const ls_value *call) {
    const size_t count = count_of(call, 0);
    return count > 4 && at(call, 0, count - 1) == (double)int_arg(call, 1) &&
           at(call, 0, 0) != at(call, 0, count - 1);
}

Test(sharpness, arguments_echo_each_other) {
    assert_always_found(are_equal, "f32 x[n]", "f32 y[n]");
    assert_always_found(are_opposite, "f32 x[n]", "f32 y[n]");
    assert_always_found(differ_in_one_place, "u8 x[n]", "u8 y[n]");
    assert_always_found(key_is_the_last_element, "i32 x[n]", "i32 key");
}

static bool is_empty_text(const ls_value *call) { return ls_length(arg(call, 0)) == 0; }
static bool is_not_ascii(const ls_value *call) {
    for (const char *next = ls_as_string(arg(call, 0)); *next; next++)
        if ((unsigned char)*next > 127) return true;
    return false;
}
static bool are_equal_texts(const ls_value *call) {
    return ls_length(arg(call, 0)) > 16 && ls_value_identical(arg(call, 0), arg(call, 1));
}

Test(sharpness, strings_are_empty_foreign_and_alike) {
    assert_always_found(is_empty_text, "string text");
    assert_always_found(is_not_ascii, "string text");
    assert_always_found(are_equal_texts, "string left", "string right");
}

static bool is_square(const ls_value *call) {
    return int_arg(call, 1) > 8 && int_arg(call, 1) == int_arg(call, 2);
}
static bool is_long_and_thin(const ls_value *call) {
    return int_arg(call, 1) > 1 && int_arg(call, 2) > 512;
}
static bool is_past_64_both_ways(const ls_value *call) {
    return int_arg(call, 1) > 64 && int_arg(call, 2) > 64;
}

Test(sharpness, dimensions_are_equal_and_unequal) {
    assert_always_found(is_square, "f32 a[m][n]");
    assert_always_found(is_long_and_thin, "f32 a[m][n]");
    assert_always_found(is_past_64_both_ways, "f32 a[m][n]");
}

Test(sharpness, half_of_the_cases_are_finite_and_moderate) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 x[n]", "f32 y[n]", "f32 scale"));
    LS_AUTO(ls_stream) *stream = opened(plan_for(signature, 1));
    int moderate = 0;
    for (int i = 0; i < DEFAULT_CASES; i++) {
        LS_AUTO(ls_value) *call = next_case(stream);
        bool is_moderate = count_of(call, 0) > 0;
        for (size_t position = 0; position < 3; position++) {
            const summary x = summarise(call, position);
            is_moderate &= x.finite == x.count && x.least >= -1e6 && x.most <= 1e6;
        }
        moderate += is_moderate;
    }
    cr_assert_geq(moderate, DEFAULT_CASES / 2);
}
