#include "helpers.h"

#include "signature/expr.h"
#include <math.h>

/* Over m = 7 and k = -2. */
static bool evaluate(ls_wide *out, const char *text) {
    LS_AUTO(ls_signature) *signature = described(WORDS("int m", "int k"));
    LS_AUTO(ls_value) *args = ls_tuple(ls_int(7), ls_int(-2));
    LS_AUTO(ls_expr) *expr = NULL;
    assert_ok(ls_expr_from_text(&expr, text, signature, &error));
    return ls_expr_integer(out, expr, args);
}

Test(expr, follows_the_arithmetic_of_c) {
    const struct {
        const char *text;
        ls_wide value;
    } rows[] = {
        {"1+2*3", 7},       {"(1+2)*3", 9},
        {"m-k-1", 8},       {"m/k", -3},
        {"m%k", 1},         {"- -m", 7},
        {"min(m,k,0)", -2}, {" max( m , 9 ) ", 9},
        {"abs(k)*m", 14},   {"0x1e+1", 31},
        {"1<<m+1", 256},    {"m>>1", 3},
        {"1e3", 1000},      {"4UL*'a'", 388},
        {"010", 10},        {"18446744073709551615", UINT64_MAX},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(rows); i++) {
        ls_wide value = 0;
        cr_assert(evaluate(&value, rows[i].text) && value == rows[i].value, "%s", rows[i].text);
    }
}

Test(expr, overflow_and_division_by_zero_have_no_value) {
    const char *const *texts =
        WORDS("m/(k+2)", "m%0", "1<<k", "(1<<64)*(1<<64)", "-(1<<64)*(1<<63)/-1");
    ls_wide value = 0;
    for (; *texts; texts++) cr_assert_not(evaluate(&value, *texts), "%s", *texts);
}

Test(expr, a_domain_of_floats_divides_without_truncating) {
    LS_AUTO(ls_signature) *signature = described(WORDS("int n", "f64 x=-inf..1/n|0x1p-3|.5f"));
    LS_AUTO(ls_value) *args = ls_tuple(ls_int(4));
    const ls_range *ranges = signature->parameters[1].ranges;
    double value = 0;
    cr_assert(ls_expr_real(&value, ranges[0].low, args) && value == -(double)INFINITY);
    cr_assert(ls_expr_real(&value, ranges[0].high, args) && value == 0.25);
    cr_assert(ls_expr_real(&value, ranges[1].low, args) && value == 0.125);
    cr_assert(ls_expr_real(&value, ranges[2].low, args) && value == 0.5);
}

Test(expr, depth_and_length_are_limited) {
    LS_AUTO(ls_signature) *signature = described(WORDS("int m"));
    for (const char *const *piece = WORDS("(", "-", "abs(", "m+"); *piece; piece++) {
        LS_AUTO_TEXT text = {0};
        for (int i = 0; i < 100000; i++) ls_text_add(&text, *piece);
        ls_expr *expr = NULL;
        assert_fails(ls_expr_from_text(&expr, text.data, signature, &error), LS_E_LIMIT,
                     "an expression may");
    }
}
