/* Generated cases keep to their signature. */
#include "generate/describe.h"

#include "generate/random.h"
#include <math.h>

/* Takes the signature. */
static void assert_all_admitted(ls_signature *taken) {
    LS_AUTO(ls_signature) *signature = taken;
    LS_AUTO(ls_stream) *stream = opened(plan_for(signature, 3));
    int admitted = 0;
    for (int i = 0; i < DEFAULT_CASES; i++) {
        LS_AUTO(ls_value) *call = next_case(stream);
        LS_AUTO(ls_value) *bound = NULL;
        ls_error error = {0};
        if (!ls_signature_admits(signature, call) ||
            ls_signature_bind(&bound, signature, call, &error) != LS_OK)
            cr_assert_fail("case %d is %s %s", i, ls_value_text(call, 400), error.message);
        admitted += ls_value_identical(bound, call);
    }
    cr_assert_eq(admitted, DEFAULT_CASES);
}

Test(cases, every_dtype_keeps_to_its_domain) {
    for (ls_dtype dtype = LS_B8; dtype <= LS_F8_E5M2; dtype++) {
        const char *name = ls_dtype_name(dtype);
        const char *domain = dtype == LS_B8             ? "1"
                             : ls_dtype_is_float(dtype) ? "-0.3..0.7|100"
                                                        : "3..9|100";
        LS_AUTO(char) *bounded = ls_format("%s x[n]=%s", name, domain);
        LS_AUTO(char) *unbounded = ls_format("%s y[n]", name);
        LS_AUTO(char) *scalar = ls_format("%s z=%s", name, domain);
        assert_all_admitted(described(WORDS(bounded, unbounded, scalar, "i32 n=0..20")));
    }
}

Test(cases, domains_may_be_odd_and_may_depend_on_each_other) {
    assert_all_admitted(described(WORDS("f32 a[m*lda]=0..inf", "i32 k", "i32 lda=k..k+4")));
    assert_all_admitted(described(WORDS("f32 table[m]", "i32 index[n]=0..m-1", "u64 k=10..n")));
    assert_all_admitted(described(WORDS("f64 x[1+(n-1)*step]=1e300..inf", "i32 step=1|2|7")));
    assert_all_admitted(described(WORDS("f32 low=-5..5", "f32 high=low..5", "f32 x[n]=low..high")));
    assert_all_admitted(described(WORDS("f32 x[n]=-inf|1e-40..1e-39", "u64 y[n]", "i64 z=-9..-7")));
    assert_all_admitted(described(WORDS("f32 x[n]=inf", "f64 y[n]=-inf..-1e308", "f32 z[n]=0")));
    assert_all_admitted(described(WORDS("string word[n]=97..122", "string digits=48..57")));
}

Test(cases, structs_enums_bit_fields_and_vectors_take_their_c_forms) {
    assert_all_admitted(prototyped(
        "typedef float quad __attribute__((vector_size(16))); enum mode { SLOW = -4, FAST = 70 };"
        "struct cell { int low : 3; unsigned flag : 1; enum mode mode; double xy[2]; _Bool on; };"
        "void f(enum mode mode, struct cell one, const struct cell *cells, quad v, quad *vs, "
        "size_t n)",
        WORDS("cells[n]", "vs[n]", "n=0..9")));
}

static bool leaves_a_tenth(const ls_value *call) {
    for (size_t i = 0; i < count_of(call, 0); i++)
        if (!(at(call, 0, i) >= 0.1 && at(call, 0, i) <= 0.3)) return true;
    return false;
}

Test(cases, bounds_that_f16_lacks_are_rounded_inward) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f16 x[n]=0.1..0.3"));
    cr_assert_null(first_case(signature, 0, leaves_a_tenth));
}

Test(cases, a_seed_and_a_name_fix_them) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 x[n]"));
    ls_stream_plan renamed = plan_for(signature, 0);
    renamed.name = "other";
    const ls_stream_plan plans[] = {plan_for(signature, 0), plan_for(signature, (uint64_t)1 << 32),
                                    renamed};
    for (size_t which = 0; which < LS_LENGTH_OF(plans); which++) {
        LS_AUTO(ls_stream) *first = opened(plans[0]);
        LS_AUTO(ls_stream) *second = opened(plans[which]);
        int same = 0;
        for (int i = 0; i < 100; i++) {
            LS_AUTO(ls_value) *left = next_case(first);
            LS_AUTO(ls_value) *right = next_case(second);
            same += ls_value_identical(left, right);
        }
        cr_assert(which == 0 ? same == 100 : same < 30, "%d are the same", same);
    }
}

Test(cases, those_of_one_source_do_not_depend_on_the_others) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 a[m][n]", "f32 b[n]"));
    ls_stream_plan plan = plan_for(signature, 5);
    plan.warmup = 0;
    LS_AUTO(ls_stream) *mixed = opened(plan);
    plan.mix = "constant:1";
    LS_AUTO(ls_stream) *alone = opened(plan);
    for (int i = 0; i < 50; i++) {
        ls_value_free(next_case(mixed));
        LS_AUTO(ls_value) *left = next_case(mixed);
        LS_AUTO(ls_value) *right = next_case(alone);
        cr_assert(ls_value_identical(left, right));
    }
}

Test(sizes, rise_over_the_warm_up_and_cover_the_usual_boundaries) {
    static const int64_t wanted[] = {0,   1,   2,   3,   7,   8,    9,    15,  16,  17,
                                     31,  32,  33,  63,  64,  65,   127,  128, 129, 255,
                                     256, 257, 511, 512, 513, 1023, 1024, 1025};
    LS_AUTO(ls_signature) *signature = described(WORDS("u8 x[n]"));
    LS_AUTO(ls_stream) *stream = opened(plan_for(signature, 0));
    bool seen[LS_USUAL_SIZE_LIMIT + 1] = {0};
    for (int i = 1; i <= DEFAULT_CASES; i++) {
        LS_AUTO(ls_value) *call = next_case(stream);
        const int64_t size = int_arg(call, 1);
        cr_assert_leq((double)size, fmin(1, i / 250.0) * LS_USUAL_SIZE_LIMIT + 1);
        seen[size] = true;
    }
    for (size_t i = 0; i < LS_LENGTH_OF(wanted); i++)
        cr_expect(seen[wanted[i]], "%jd", (intmax_t)wanted[i]);
}

static bool has_top_length(const ls_value *call) { return int_arg(call, 1) == 100000; }
static bool has_both_tops(const ls_value *call) {
    return int_arg(call, 1) == 300 && int_arg(call, 2) == 200;
}
static bool is_too_much_work(const ls_value *call) { return count_of(call, 0) > 20000; }
static bool is_uneven(const ls_value *call) { return int_arg(call, 1) % 6 != 0; }

Test(sizes, reach_the_top_of_a_domain_and_never_leave_it) {
    LS_AUTO(ls_signature) *wide = described(WORDS("u8 x[n]", "u64 n=0..100000"));
    LS_AUTO(ls_value) *longest = first_case(wide, 0, has_top_length);
    cr_assert_not_null(longest);
    LS_AUTO(ls_signature) *matrix = described(WORDS("u8 x[m][n]", "u64 m=1..300", "u64 n=1..200"));
    LS_AUTO(ls_value) *largest = first_case(matrix, 0, has_both_tops);
    cr_assert_not_null(largest);
    assert_all_admitted(described(WORDS("u8 x[n]", "u64 n=5000..5010")));
}

Test(sizes, have_a_bounded_product) {
    LS_AUTO(ls_signature) *cube = described(WORDS("u8 x[a][b][c]"));
    cr_assert_null(first_case(cube, 0, is_too_much_work));
    LS_AUTO(ls_signature) *square = described(WORDS("u8 x[n*n]"));
    cr_assert_null(first_case(square, 0, is_too_much_work));
}

Test(sizes, keep_to_their_multiple) {
    LS_AUTO(ls_signature) *signature = described(WORDS("u8 x[n]", "u64 n=1..100"));
    signature->parameters[1].multiple = 6;
    cr_assert_null(first_case(signature, 0, is_uneven));
}

Test(sizes, that_ask_for_too_large_a_buffer_are_refused_at_once) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 x[n]", "u64 n=1..4000000000"));
    const ls_stream_plan plan = plan_for(signature, 0);
    ls_stream *stream;
    assert_fails(ls_stream_open(&stream, &plan, &error), LS_E_LIMIT, "x would hold 4000000000");
}

Test(cases, a_domain_that_is_always_empty_is_an_error_that_names_it) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 x[n]", "i32 n=0..4", "i32 k=5..n"));
    LS_AUTO(ls_stream) *stream = opened(plan_for(signature, 0));
    ls_value *call;
    assert_fails(ls_stream_next(&call, stream, &error), LS_E_SIGNATURE, "k=5..n");
}

Test(cases, some_are_aliased_with_the_input_s_numbers_and_out_buffers_are_otherwise_zero) {
    ls_signature *raw;
    assert_ok(ls_signature_describe(&raw, WORDS("out f32 y[n]", "f32 x[n]=1..2"), &error));
    assert_ok(ls_signature_alias(raw, "y=x", &error));
    LS_AUTO(ls_signature) *signature = completed(raw);
    LS_AUTO(ls_stream) *stream = opened(plan_for(signature, 0));
    int aliased = 0;
    for (int i = 0; i < 300; i++) {
        LS_AUTO(ls_value) *call = next_case(stream);
        if (count_of(call, 0) == 0) continue;
        const bool is_aliased = ls_tensor_data(arg(call, 0)) == ls_tensor_data(arg(call, 1));
        cr_assert(is_aliased ? at(call, 0, 0) >= 1 : at(call, 0, 0) == 0);
        aliased += is_aliased;
    }
    cr_assert(aliased > 50 && aliased < 150, "%d", aliased);
}

Test(draw, takes_any_range_without_aborting) {
    LS_AUTO(ls_draw) *draw = ls_draw_new();
    int negative = 0;
    for (int i = 0; i < 100; i++) {
        negative += ls_draw_int(draw, INT64_MIN, INT64_MAX) < 0;
        cr_assert(isfinite(ls_draw_float(draw, -INFINITY, INFINITY)));
    }
    cr_assert(negative > 25 && negative < 75);
    cr_assert_eq(ls_draw_int(draw, 7, 7), 7);
    cr_assert_null(ls_draw_tensor(draw, LS_U8, LS_SHAPE(3), -5, -1));
    LS_AUTO(ls_value) *tensor = ls_draw_tensor(draw, LS_I8, LS_SHAPE(3), 1.5, 2.5);
    assert_text(tensor, "[2, 2, 2]");
}
