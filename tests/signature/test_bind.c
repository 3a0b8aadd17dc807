#include "helpers.h"

#include <math.h>

#define S ls_string
#define NAMED(...) ls_call_with_kwargs(ls_call_of(0, NULL), ls_dict(__VA_ARGS__))
#define SCALAR(number) ls_tensor(LS_F32, 0, NULL, &(float){number})

/* These take the call. */
static ls_status bind(ls_value **out, const ls_signature *signature, ls_value *call,
                      ls_error *error) {
    LS_AUTO(ls_value) *owned = call;
    return ls_signature_bind(out, signature, owned, error);
}

static void assert_binds(const ls_signature *signature, ls_value *call, ls_value *expected) {
    LS_AUTO(ls_value) *bound = NULL;
    LS_AUTO(ls_value) *owned = expected;
    assert_ok(bind(&bound, signature, call, &error));
    LS_AUTO(char) *text = ls_value_text(bound, 0);
    cr_assert(ls_value_identical(bound, owned), "%s", text);
}

static void assert_refuses(const ls_signature *signature, ls_value *call, const char *part) {
    ls_value *bound = NULL;
    assert_fails(bind(&bound, signature, call, &error), LS_E_SIGNATURE, part);
    cr_assert_null(bound);
}

static bool admits(const ls_signature *signature, ls_value *call) {
    LS_AUTO(ls_value) *owned = call;
    return ls_signature_admits(signature, owned);
}

Test(bind, names_bind_and_the_rest_follows) {
    LS_AUTO(ls_signature) *signature = declared(
        "void f(float *y, const float *x, size_t n, int incX, float a)", WORDS("out y", "incx=1"));
    assert_binds(signature, NAMED(S("a"), ls_int(2), S("x"), ls_list(ls_float(0.5), S("-inf"))),
                 ls_call(ls_vector_f32(0, 0), ls_vector_f32(0.5f, -INFINITY), ls_int(2), ls_int(1),
                         SCALAR(2)));
}

Test(bind, a_lone_array_goes_to_the_one_parameter_that_needs_it) {
    LS_AUTO(ls_signature) *signature = described(WORDS("int n", "out f32 y[n-1]", "f32 x[2*n]"));
    assert_binds(signature, ls_call(ls_vector_f64(1, 2, 3, 4)),
                 ls_call(ls_int(2), ls_vector_f32(0), ls_vector_f32(1, 2, 3, 4)));
}

Test(bind, matrices_give_the_factors_of_a_flat_length) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 a[m*k]", "f32 b[k*n]", "int lda=k"));
    assert_binds(signature,
                 NAMED(S("a"), ls_tensor(LS_F32, LS_SHAPE(2, 3), NULL), S("b"),
                       ls_tensor(LS_F32, LS_SHAPE(12), NULL)),
                 ls_call(ls_tensor(LS_F32, LS_SHAPE(6), NULL),
                         ls_tensor(LS_F32, LS_SHAPE(12), NULL), ls_int(3), ls_int(2), ls_int(3),
                         ls_int(4)));
}

Test(bind, a_size_that_a_shape_leaves_open_is_not_guessed) {
    LS_AUTO(ls_signature) *signature = described(WORDS("u8 bits[(n+7)/8]"));
    assert_refuses(signature, ls_call(ls_list(ls_int(1))), "no argument for n");
}

Test(bind, shapes_must_fit) {
    LS_AUTO(ls_signature) *signature = described(WORDS("f32 x[n]", "f32 y[n]"));
    assert_refuses(signature, ls_call(ls_vector_f32(1), ls_vector_f32(1, 2)),
                   "y has the shape [2], but 'y[n]' calls for [1]");
    assert_refuses(signature, ls_call(ls_vector_f32(1), ls_vector_f32(1, 2), ls_int(2)),
                   "x has the shape [1]");
    LS_AUTO(ls_signature) *matrix = described(WORDS("f32 a[2][3]"));
    assert_refuses(matrix, ls_call(ls_tensor(LS_F32, LS_SHAPE(3, 2), NULL)), "calls for [2][3]");
    assert_refuses(matrix, ls_call(ls_list(ls_list(ls_int(1)), ls_int(2))), "different lengths");
}

Test(bind, nothing_is_lost_in_silence) {
    LS_AUTO(ls_signature) *signature = described(WORDS("u8 x[1]", "f32 a=0"));
    assert_refuses(signature, ls_call(ls_vector_f64(1.5)), "argument x: 1.5 is not an integer");
    assert_refuses(signature, ls_call(ls_vector_f64(NAN)), "is not an integer");
    assert_refuses(signature, ls_call(ls_list(ls_int(-1))),
                   "-1 is outside the range of u8, 0..255");
    assert_refuses(signature, ls_call(ls_int(1), ls_float(1e300)), "outside the range of f32");
    assert_refuses(signature, ls_call(ls_int(1), S("one")), "is not a number");
    LS_AUTO(ls_signature) *wide = described(WORDS("u64 x[1]"));
    assert_binds(wide, ls_call(ls_list(ls_uint(UINT64_MAX - 1))),
                 ls_call(ls_vector(LS_U64, uint64_t, UINT64_MAX - 1)));
}

Test(bind, what_is_missing_or_left_over_is_named) {
    LS_AUTO(ls_signature) *signature = described(WORDS("int a", "inout f32 y[1]"));
    assert_refuses(signature, NAMED(S("a"), ls_int(1)), "no argument for y (if it is only written");
    assert_refuses(signature, NAMED(S("b"), ls_int(1)), "no parameter b; it has a, y");
    assert_refuses(signature, NAMED(S("a"), ls_int(1), S("A"), ls_int(1)), "given twice");
    assert_refuses(signature, ls_call(ls_int(1), ls_int(2), ls_int(3)), "3 arguments");
}

Test(bind, structs_take_their_fields_in_order) {
    LS_AUTO(ls_signature) *signature =
        declared("enum e { OFF, ON }; struct p { float x; enum e mode; int small : 3; };"
                 "void f(const struct p *points, int n)",
                 WORDS("points[n]"));
    assert_binds(
        signature,
        ls_call(ls_list(ls_dict(S("small"), ls_int(-4), S("mode"), S("ON"), S("x"), ls_int(1)))),
        ls_call(ls_list(ls_dict(S("x"), SCALAR(1), S("mode"), ls_int(1), S("small"), ls_int(-4))),
                ls_int(1)));
    assert_refuses(signature, ls_call(ls_list(ls_dict(S("x"), ls_int(1)))),
                   "field mode: it is missing");
    assert_refuses(
        signature,
        ls_call(ls_list(ls_dict(S("x"), ls_int(1), S("mode"), ls_int(1), S("small"), ls_int(4)))),
        "-4..3");
}

Test(bind, text_and_tensors_become_bytes_where_c_takes_bytes) {
    LS_AUTO(ls_signature) *signature = declared("void f(const void *p, size_t n)", NULL);
    assert_binds(signature, ls_call(S("ab")),
                 ls_call(ls_vector(LS_U8, uint8_t, 'a', 'b'), ls_int(2)));
    assert_binds(signature, ls_call(ls_vector_f32(0)),
                 ls_call(ls_tensor(LS_U8, LS_SHAPE(4), NULL), ls_int(4)));
}

Test(bind, aliasing_and_globals_survive_and_a_bound_call_is_shared) {
    LS_AUTO(ls_signature) *signature = described(WORDS("inout f32 y[n]", "f32 x[n]"));
    ls_value *buffer = ls_vector_f64(1, 2);
    LS_AUTO(ls_value) *bound = NULL;
    LS_AUTO(ls_value) *again = NULL;
    assert_ok(bind(
        &bound, signature,
        ls_call_with_globals(ls_call(buffer, ls_value_ref(buffer)), ls_dict(S("g"), ls_int(5))),
        &error));
    const ls_value *args = ls_call_args(bound);
    cr_assert_eq(ls_tensor_dtype(ls_item(args, 0)), LS_F32);
    cr_assert_eq(ls_tensor_data(ls_item(args, 0)), ls_tensor_data(ls_item(args, 1)));
    cr_assert_eq(ls_as_int(ls_field(ls_call_globals(bound), "g")), 5);
    assert_ok(ls_signature_bind(&again, signature, bound, &error));
    cr_assert_eq(again, bound);
}

Test(bind, an_output_past_the_limit_is_refused) {
    LS_AUTO(ls_signature) *signature = described(WORDS("out f64 y[n][n]"));
    ls_value *bound = NULL;
    assert_fails(bind(&bound, signature, NAMED(S("n"), ls_int(INT64_MAX)), &error), LS_E_LIMIT,
                 "too large");
}

Test(admits, only_calls_within_the_lengths_and_domains) {
    LS_AUTO(ls_signature) *signature =
        completed(described(WORDS("f32 x[n]=0..0.1|5", "int at=0..n-1", "string s='a'..'c'")));
    cr_assert(admits(signature, ls_call(ls_vector_f32(0.1f, 5), ls_int(1), S("cab"), ls_int(2))));
    cr_assert_not(admits(signature, ls_call(ls_vector_f32(1, 5), ls_int(1), S(""), ls_int(2))));
    cr_assert_not(admits(signature, ls_call(ls_vector_f32(NAN, 5), ls_int(1), S(""), ls_int(2))));
    cr_assert_not(admits(signature, ls_call(ls_vector_f32(0, 5), ls_int(2), S(""), ls_int(2))));
    cr_assert_not(admits(signature, ls_call(ls_vector_f32(0, 5), ls_int(1), S("d"), ls_int(2))));
    cr_assert_not(admits(signature, ls_call(ls_vector_f32(0), ls_int(1), S(""), ls_int(2))));
}
