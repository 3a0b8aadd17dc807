#include "helpers.h"

Test(spec, a_description_gains_the_sizes_that_it_names) {
    LS_AUTO(ls_signature) *signature = completed(described(
        WORDS("out f32 y[m]", "f32 a[m*k] = -1..1", "u8 at[k]=0..m-1", "string text[4]")));
    assert_args(signature, "out y[m] a[m*k]=-1..1 at[k]=0..m-1 string text[4] m k");
    cr_assert_eq(ls_signature_count(signature), 6);
    cr_assert_str_eq(ls_signature_name(signature, 5), "k");
    cr_assert_null(ls_signature_name(signature, 6));
    cr_assert(signature->parameters[4].is_size);
}

Test(spec, type_names_mean_what_they_do_in_c) {
    LS_AUTO(ls_signature) *signature =
        described(WORDS("float a", "double b", "int c", "size d", "bool e", "inout bf16 f[d]"));
    assert_prototype(signature, "(f32 a, f64 b, i32 c, u64 d, bool e, bf16* f)");
}

Test(spec, a_description_needs_types_and_distinct_names) {
    ls_signature *signature = NULL;
    assert_fails(ls_signature_describe(&signature, WORDS("x[n]"), &error), LS_E_ARGUMENT,
                 "put a type before x");
    assert_fails(ls_signature_describe(&signature, WORDS("int a", "f32 a"), &error), LS_E_ARGUMENT,
                 "two parameters called a");
    cr_assert_null(signature);
}

Test(spec, a_later_arg_overrides_only_what_it_states) {
    LS_AUTO(ls_signature) *signature = declared(
        "void f(float *in, float *out, int n)",
        WORDS("in[n]=0..1", "in[2*n]", "in in", "out out", "out[n]", "n=1..4", "n=1..8|64"));
    assert_args(signature, "in[2*n]=0..1 out out[n] n=1..8|64");
    cr_assert_eq(signature->parameters[0].direction, LS_IN);
}

Test(spec, a_bad_arg_names_its_cause_and_changes_nothing) {
    const struct {
        const char *spec;
        ls_status status;
        const char *message;
    } rows[] = {
        {"z=1", LS_E_SIGNATURE, "f has no parameter z; it has x, y, n, a, b"},
        {"y[len]", LS_E_SIGNATURE, "no parameter len"},
        {"y[a]", LS_E_ARGUMENT, "a has the type float, where an integer is needed"},
        {"y[2]=5..1", LS_E_ARGUMENT, "5..1 is empty"},
        {"b=0..256", LS_E_ARGUMENT, "256 is outside the range of unsigned char, 0..255"},
        {"a=1e39", LS_E_ARGUMENT, "outside the range of float"},
        {"n=1.5", LS_E_ARGUMENT, "1.5 is not an integer"},
        {"n=1/0", LS_E_ARGUMENT, "divides by zero"},
        {"n=1..", LS_E_ARGUMENT, "--arg 'n=1..': expected a number or a name at the end"},
        {"n=1,2", LS_E_ARGUMENT, "as in 1..8|64"},
        {"y[-1]", LS_E_ARGUMENT, "-1 is not a length"},
        {"y[n", LS_E_ARGUMENT, "expected ]"},
        {"n[4]", LS_E_SIGNATURE, "not a pointer"},
        {"out x", LS_E_SIGNATURE, "x points to const"},
        {"output y", LS_E_ARGUMENT, "output is not in, out"},
        {"string y", LS_E_SIGNATURE, "cannot be a string"},
        {"", LS_E_ARGUMENT, "expected a parameter's name"},
    };
    LS_AUTO(ls_signature) *signature =
        declared("void f(const float *x, float *y, int n, float a, uint8_t b)", NULL);
    for (size_t i = 0; i < LS_LENGTH_OF(rows); i++)
        assert_fails(ls_signature_arg(signature, rows[i].spec, &error), rows[i].status,
                     rows[i].message);
    assert_args(signature, "x y n a b");
}

Test(spec, one_dimension_for_a_pointer_to_rows_counts_rows) {
    LS_AUTO(ls_signature) *signature =
        declared("void f(int m, int n, float (*a)[n], float b[][3], float c[m][n])",
                 WORDS("a[m]", "b[n]", "c[m*n]"));
    assert_args(signature, "m n a[m][n] b[n][3] c[m*n]");
}

Test(spec, a_length_makes_characters_a_buffer_unless_they_are_called_a_string) {
    LS_AUTO(ls_signature) *signature =
        declared("void f(const char *a, const char *b, const char *c, char *d)",
                 WORDS("a='a'..'z'|'|'", "b[8]", "string c[8]", "string d"));
    assert_args(signature, "string a='a'..'z'|'|' b[8] string c[8] string d");
}

Test(spec, only_two_like_buffers_may_be_aliased) {
    LS_AUTO(ls_signature) *signature = described(WORDS("out f32 y[n]", "f32 x[n]", "f64 z[n]"));
    assert_ok(ls_signature_alias(signature, "y = x", &error));
    assert_ok(ls_signature_alias(signature, "y=x", &error));
    cr_assert(signature->alias_count == 1 && signature->aliases[0].second == 1);
    assert_fails(ls_signature_alias(signature, "y=z", &error), LS_E_SIGNATURE, "differ in size");
    assert_fails(ls_signature_alias(signature, "y=n", &error), LS_E_SIGNATURE, "not a buffer");
    assert_fails(ls_signature_alias(signature, "y=y", &error), LS_E_SIGNATURE, "two different");
    assert_fails(ls_signature_alias(signature, "y", &error), LS_E_ARGUMENT, "as in y=x");
}

Test(spec, null_is_refused) {
    ls_signature *signature = NULL;
    assert_fails(ls_signature_describe(&signature, NULL, &error), LS_E_ARGUMENT, "describe");
    assert_fails(ls_signature_arg(NULL, "x", &error), LS_E_ARGUMENT, "--arg");
    assert_fails(ls_signature_alias(NULL, "y=x", &error), LS_E_ARGUMENT, "--alias");
    assert_fails(ls_signature_copy(&signature, NULL, &error), LS_E_ARGUMENT, "copy");
    assert_fails(ls_signature_from_prototype(&signature, NULL, NULL, &error), LS_E_ARGUMENT,
                 "prototype");
    assert_fails(ls_signature_from_header(&signature, "a.h", NULL, NULL, &error), LS_E_ARGUMENT,
                 "name");
}
