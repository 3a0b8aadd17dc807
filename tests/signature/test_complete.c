#include "helpers.h"

static void assert_assumes(const char *prototype, const char *const *args, const char *expected) {
    LS_AUTO(ls_signature) *signature = completed(declared(prototype, args));
    LS_AUTO_TEXT text = {0};
    ls_text_add_assumptions(&text, signature);
    cr_assert_str_eq(ls_text_string(&text), expected, "%s: %s", prototype, ls_text_string(&text));
}

static void assert_refused(const char *prototype, const char *const *args, const char *part) {
    LS_AUTO(ls_signature) *signature = declared(prototype, args);
    ls_signature *complete = NULL;
    assert_fails(ls_signature_complete(&complete, signature, &error), LS_E_SIGNATURE, part);
    cr_assert_null(complete);
}

Test(complete, the_one_size_is_every_length) {
    assert_assumes("void f(const float *x, float *y, size_t n, int k)", NULL, "x[n], y[n] in/out");
    assert_assumes("void f(const void *p, int numItems, size_t shift)", NULL, "p[numItems]");
    assert_assumes("int f(const char *text, unsigned buflen)", NULL, "text[buflen]");
    assert_assumes("float f(const float *, size_t, int)", NULL, "arg1[arg2]");
    assert_assumes("void f(const float *x, int n, int block_size)", NULL, "x[n]");
    assert_assumes("void f(int n, float x[n])", NULL, "");
}

Test(complete, a_size_that_belongs_to_one_pointer_is_not_the_length_of_the_others) {
    assert_assumes("void f(const float *x, int n, const float *taps, int num_taps)", NULL,
                   "x[n], taps[num_taps]");
    assert_assumes("void f(const float *x, int n, const float *w, int m)", WORDS("w[m]"), "x[n]");
}

Test(complete, a_count_of_bytes_covers_whole_elements) {
    const char *prototype = "void f(const float *x, size_t nbytes)";
    LS_AUTO(ls_signature) *signature = completed(declared(prototype, NULL));
    assert_args(signature, "x[nbytes/4] nbytes");
    cr_assert_eq(signature->parameters[1].multiple, 4);
    assert_assumes(prototype, WORDS("nbytes=1..9"), "x[(nbytes+3)/4]");
}

Test(complete, strings_structs_and_lone_results_need_no_size) {
    assert_assumes("struct s { int a; }; int f(const char *name, struct s *state, int key)", NULL,
                   "name (a string), state (one struct) in/out");
    assert_assumes("int f(const char *key, size_t buckets)", NULL, "key (a string)");
    assert_assumes("double f(double x, int *exponent)", WORDS("out exponent"), "exponent[1]");
}

Test(complete, an_unknown_length_prints_the_arg_to_add) {
    assert_refused("void f(int m, int n, const float *a, float *c)", WORDS("out c"),
                   "several sizes: m, n. Add --arg 'a[m]' --arg 'out c[m]'");
    assert_refused("void f(float *x, int k)", NULL, "--arg 'x[LENGTH]'");
    assert_refused("void f(char *s)", NULL, "--arg 'string s'");
    assert_refused("extern int g; void f(int n, float x[g])", NULL, "its bound g");
}

Test(complete, a_type_that_cannot_be_generated_names_its_parameter) {
    assert_refused("void f(int (*cb)(int))", NULL,
                   "cb (int (*)(int)), which is a function pointer");
    assert_refused("void f(char **argv)", NULL, "argv (char **), which points to a pointer");
    assert_refused("struct o; void f(struct o *h)", NULL, "points to an opaque struct");
    assert_refused("struct n { struct n *next; }; void f(struct n *list)", NULL, "holds a pointer");
    assert_refused("union u { int a; }; void f(union u v)", NULL, "v (union u), which is a union");
    assert_refused("void f(long double x)", NULL, "x (long double)");
    assert_refused("long double f(void)", NULL, "the result (long double)");
    assert_refused("int f(int a, ...)", NULL, "variable number of arguments");
    assert_refused("int f()", NULL, "declared without its parameters");
}

Test(complete, parameters_follow_what_they_depend_on) {
    LS_AUTO(ls_signature) *signature =
        completed(described(WORDS("f32 a[lda]", "int lda=k..k+4", "int k", "int at=0..k")));
    const size_t order[] = {2, 1, 0, 3};
    cr_assert_arr_eq(signature->order, order, sizeof order);
    cr_assert(signature->parameters[1].is_size && signature->parameters[2].is_size);
    cr_assert_not(signature->parameters[3].is_size);
}

Test(complete, a_cycle_is_an_error) {
    assert_refused("void f(int a, int b)", WORDS("a=0..b", "b=a..9"),
                   "a and b depend on each other");
    assert_refused("void f(int a)", WORDS("a=0..a"), "a depends on itself");
}

static ls_status match(const char *reference, const char *candidate, ls_error *error) {
    LS_AUTO(ls_signature) *left = declared(reference, NULL);
    LS_AUTO(ls_signature) *right = declared(candidate, NULL);
    return ls_signature_match(left, right, error);
}

Test(match, typedefs_qualifiers_and_names_do_not_count) {
    assert_ok(match("long f(const float *x, size_t n, const char *s)",
                    "long long g(float y[restrict], const uint64_t m, char *s)", &error));
}

Test(match, a_difference_names_the_parameter) {
    assert_fails(match("void f(float *x, size_t n)", "void g(float *x, int n)", &error),
                 LS_E_SIGNATURE,
                 "2, n, is unsigned long in the reference and int in the candidate");
    assert_fails(match("void f(int a)", "void g(int a, int b)", &error), LS_E_SIGNATURE,
                 "b has no counterpart");
    assert_fails(match("float f(void)", "double g(void)", &error), LS_E_SIGNATURE, "the result");
    assert_fails(match("void f(int a[][2])", "void g(int a[][3])", &error), LS_E_SIGNATURE,
                 "1, a,");
    assert_fails(match("struct s { int a; }; void f(struct s v)",
                       "struct s { float a; }; void g(struct s v)", &error),
                 LS_E_SIGNATURE, "its fields differ");
}

Test(match, a_description_matches_c_that_takes_the_same_values) {
    LS_AUTO(ls_signature) *c = declared("float f(const float *x, int n)", NULL);
    LS_AUTO(ls_signature) *alike = described(WORDS("f32 x[n]"));
    LS_AUTO(ls_signature) *wider = described(WORDS("f64 x[n]"));
    assert_ok(ls_signature_match(alike, c, &error));
    assert_fails(ls_signature_match(c, wider, &error), LS_E_SIGNATURE, "1, x,");
}
