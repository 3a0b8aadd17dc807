#include "helpers.h"
#include <string.h>

#define TYPES                                                                                      \
    "typedef struct { uint16_t d; int8_t q[4]; } block;"                                           \
    "typedef struct image { int w, h; uint8_t *pixels; struct image *next; } image;"               \
    "typedef union { struct { int low, high; } range; float scale; } params;"

static const char PROTOTYPE[] =
    TYPES "int f(void *v, const image *img, const params *p, float **rows, float *x, int *len,"
          "      int n, int stride, int (*less)(int, int), float a)";

static void assert_printed(const char *spec, const char *place, const char *expected) {
    LS_AUTO(ls_signature) *signature = declared(PROTOTYPE, WORDS("block v[n]", spec));
    size_t position = 0;
    while (strcmp(signature->parameters[position].name, place) != 0) position++;
    LS_AUTO_TEXT text = {0};
    ls_text_add_arg(&text, signature, position);
    cr_assert_str_eq(text.data, expected);
    assert_ok(ls_signature_arg(signature, text.data, &error));
}

Test(contract, clauses_come_in_any_order_and_read_back) {
    assert_printed("out x[n][4] valid *len+result pad 8 stride stride/4 at 1 align 16", "x",
                   "out x[n][4] align 16 pad 8 at 1 stride stride/4 valid *len+result");
    assert_printed("stride step 4", "stride", "stride step 4");
    assert_printed("f16 v->d=0..1 step 0.25", "v.d", "f16 v.d=0..1 step 0.25");
    assert_printed("out img.pixels[img.h*img.w]", "img.pixels", "out img.pixels[img.h*img.w]");
    assert_printed("struct image x[2]", "x", "struct image x[2]");
    assert_printed("less = &a | &b", "less", "less=&a|&b");
    assert_printed("x=NULL", "x", "x=NULL");
}

Test(contract, a_bad_one_shows_the_word_at_fault_and_a_right_form) {
    const struct {
        const char *spec, *message;
    } rows[] = {
        {"x[n] algin 32", "algin is not one of the clauses step, align"},
        {"x algin 32", "algin is not one of the clauses"},
        {"x[n] align 24",
         "`align` needs a power of 2 up to 4096, as in 'x[n] align 32', and not 24"},
        {"x[n] pad", "`pad` needs from 0 to 16777216 bytes after it"},
        {"x align=16", "`align` needs a power of 2"},
        {"x[n,n]", "expected ][, as in x[h][w],"},
        {"x[w]", "w is a field: write img.w"},
        {"x[SIZE]", "Macros are not known"},
        {"x=null", "a null pointer is NULL alone"},
        {"x=NULL|0..1", "NULL takes no alternatives"},
        {"x align", "`align` needs a power of 2"},
        {"x[n] pad 1 pad 2", "`pad` is given twice"},
        {"x[n] pad 1=0..1", "the domain comes before `pad`"},
        {"x[n] at -1", "write 'x[n+2] at 2'"},
        {"n align 8", "n is not a buffer, so it takes no `align`"},
        {"n=0..9 step 0", "`step` needs a number above 0"},
        {"a step 0.5", "`step` needs a domain here"},
        {"rows[n][n] stride n", "rows has a pointer for each row"},
        {"x[result]", "only `valid` may use the result"},
        {"x[len]", "write *len"},
        {"x[*n]", "takes no *"},
        {"blok v[n]", "blok is not in, out, inout, string, a dtype or a typedef"},
        {"f64 a", "a is a float of 4 bytes"},
        {"v.d=0..1", "first say which, as in --arg 'TYPE v[n]'"},
        {"img.width=1", "img has no field width; it has w, h, pixels, next"},
        {"out img.w", "img.w cannot be written"},
        {"u8 img[24]", "give img its type before an --arg names its fields"},
        {"p.scale=1", "p.scale shares a union with a member that an earlier --arg chose"},
        {"less=by_value", "as in &by_value"},
        {"n=&f", "not a function pointer"},
        {"n=NULL", "not a pointer"},
    };
    LS_AUTO(ls_signature) *signature = declared(PROTOTYPE, WORDS("img.h=1", "p.range"));
    for (size_t i = 0; i < LS_LENGTH_OF(rows); i++) {
        ls_error error;
        cr_assert_neq(ls_signature_arg(signature, rows[i].spec, &error), LS_OK, "%s", rows[i].spec);
        cr_assert(strstr(error.message, rows[i].message), "%s", error.message);
    }
    cr_assert_eq(signature->field_count, 2);
}

static void assert_incomplete(const char *prototype, const char *const *args, const char *part) {
    LS_AUTO(ls_signature) *signature = declared(prototype, args);
    ls_signature *complete = NULL;
    assert_fails(ls_signature_complete(&complete, signature, &error), LS_E_SIGNATURE, part);
}

Test(contract, what_is_left_unsaid_prints_the_arg_to_add) {
    assert_incomplete(TYPES "void f(params *p)", NULL, "--arg 'p.range' or --arg 'p.scale'");
    assert_incomplete(TYPES "void f(image *img)", NULL, "--arg 'img.pixels[LENGTH]'");
    assert_incomplete(TYPES "void f(image *img)", WORDS("out img.pixels"), "img.pixels[LENGTH]");
    assert_incomplete("void f(int ***p)", WORDS("p[2][2]"), "--arg 'p[ROWS][ROWS][LENGTH]'");
    assert_incomplete("void f(const int *n, const float *x)", NULL, "--arg 'n[1]' --arg 'x[*n]'");
    assert_incomplete("void f(void (*done)(void))", NULL, "--arg 'done=&NAME'");
}

Test(contract, what_cannot_hold_together_is_refused) {
    assert_incomplete("void f(int *n, float *x)", WORDS("out n", "x[*n]"), "n cannot be `out`");
    assert_incomplete("void f(int *n, float *x)", WORDS("n[2]", "x[*n]"), "--arg 'n[1]'");
    assert_incomplete("int f(const float *x, int n)", WORDS("x valid result"), "x is an input");
    assert_incomplete(TYPES "void f(image *all, float *x)", WORDS("all[2]", "x[all.w]"),
                      "each element of all has its own");
}

static bool admits(const ls_signature *signature, ls_value *call) {
    LS_AUTO(ls_value) *owned = call;
    return ls_signature_admits(signature, owned);
}

Test(contract, steps_count_from_the_lower_bound_of_each_alternative) {
    LS_AUTO(ls_signature) *signature = completed(described(WORDS("int n=-7..-1|3..20 step 4")));
    for (int64_t n = -9; n < 24; n++)
        cr_assert_eq(admits(signature, ls_call(ls_int(n))),
                     n == -7 || n == -3 || (n > 0 && n < 20 && n % 4 == 3));
}

Test(contract, rows_that_would_overlap_are_not_admitted) {
    LS_AUTO(ls_signature) *signature =
        completed(described(WORDS("u8 x[2][3] stride pitch", "int pitch=-9..9")));
    for (int64_t pitch = -4; pitch <= 4; pitch++)
        cr_assert_eq(
            admits(signature, ls_call(ls_tensor(LS_U8, LS_SHAPE(2, 3), NULL), ls_int(pitch))),
            llabs(pitch) >= 3);
}
