#include "base/file.h"
#include "support/support.h"
#include "value/value.h"
#include <lockstep/format.h>
#include <unistd.h>

TestSuite(read_write, .init = enter_scratch, .fini = leave_scratch);

static void assert_reads_as(const char *file, const ls_read_options *options, ls_value *expected) {
    LS_AUTO(ls_value) *wanted = expected;
    LS_AUTO(ls_value) *value = NULL;
    assert_ok(ls_read_file(&value, file, options, &error));
    LS_AUTO(char) *text = ls_value_text(value, 0);
    cr_assert(ls_value_identical(value, wanted), "%s", text);
}

Test(read_write, json_keeps_integers_apart_from_floats) {
    LS_AUTO(ls_value) *value = NULL;
    assert_ok(ls_value_from_json(&value, "{\"a\": [1, 1.0, 18446744073709551615]}", &error));
    LS_AUTO(ls_value) *expected =
        ls_dict(ls_string("a"), ls_list(ls_int(1), ls_float(1), ls_uint(UINT64_MAX)));
    cr_assert(ls_value_identical(value, expected));
}

Test(read_write, a_table_is_columns_with_a_header_and_rows_without) {
    write_text("named.csv", "n,x\n1,0.5\n2\n");
    assert_reads_as("named.csv", NULL,
                    ls_dict(ls_string("n"), ls_list(ls_int(1), ls_int(2)), ls_string("x"),
                            ls_list(ls_float(0.5), ls_null())));
    write_text("bare.tsv", "1\t0,5\n");
    assert_reads_as("bare.tsv", NULL, ls_list(ls_list(ls_int(1), ls_float(0.5))));
}

Test(read_write, a_value_is_refused_where_the_decimal_mark_would_be_a_guess) {
    write_text("a.csv", "a;b\n1,234;2\n");
    ls_value *value;
    assert_fails(ls_read_file(&value, "a.csv", NULL, &error), LS_E_FORMAT, "line 2");
    cr_assert_null(value);
}

Test(read_write, other_files_are_a_string_or_a_raw_dump) {
    write_text("dump", "AB");
    assert_reads_as("dump", NULL, ls_string("AB"));
    ls_read_options options = ls_read_defaults();
    options.raw = "u8";
    assert_reads_as("dump", &options, ls_vector(LS_U8, uint8_t, 'A', 'B'));
}

Test(read_write, strided_tensors_and_scalars_are_written_by_value) {
    float data[] = {1, 2, 3};
    LS_AUTO(ls_value) *dict =
        ls_dict(ls_string("x"), ls_tensor_view(LS_F32, LS_SHAPE(2), (int64_t[]){-2}, &data[2]),
                ls_string("n"), ls_int(-7));
    assert_ok(ls_write_file(dict, "out.npz", &error));
    assert_reads_as("out.npz", NULL,
                    ls_dict(ls_string("x"), ls_vector_f32(3, 1), ls_string("n"),
                            ls_tensor(LS_I64, 0, NULL, &(int64_t){-7})));
}

Test(read_write, what_was_read_outlives_its_file) {
    LS_AUTO(ls_value) *written = ls_vector_f32(1, 2);
    assert_ok(ls_write_file(written, "a.npy", &error));
    LS_AUTO(ls_value) *value = NULL;
    assert_ok(ls_read_file(&value, "a.npy", NULL, &error));
    cr_assert_eq(truncate("a.npy", 0), 0);
    cr_assert(ls_value_identical(value, written));
}

Test(read_write, a_failed_write_leaves_the_old_file_and_nothing_else) {
    LS_AUTO(ls_value) *good = ls_dict(ls_string("x"), ls_vector_f32(1));
    LS_AUTO(ls_value) *bad = ls_dict(ls_string("x"), ls_vector_f32(2), ls_string("half"),
                                     ls_tensor(LS_BF16, LS_SHAPE(2), NULL));
    assert_ok(ls_write_file(good, "a.npz", &error));
    assert_fails(ls_write_file(bad, "a.npz", &error), LS_E_FORMAT, "a.npz: half: NumPy has no");
    assert_reads_as("a.npz", NULL, ls_value_ref(good));
    LS_AUTO_WORDS files = {0};
    assert_ok(ls_folder_list(&files, ".", true, &error));
    cr_assert_eq(files.count, 1);
}

Test(read_write, a_value_that_the_format_cannot_hold_is_refused) {
    LS_AUTO(ls_value) *int_keys = ls_dict(ls_int(1), ls_int(2));
    LS_AUTO(ls_value) *complex = ls_tensor(LS_C64, LS_SHAPE(1), NULL);
    LS_AUTO(ls_value) *latin = ls_string("caf\xE9");
    assert_fails(ls_write_file(int_keys, "a.json", &error), LS_E_FORMAT, "keys");
    assert_fails(ls_write_file(int_keys, "a.npz", &error), LS_E_FORMAT, "keys");
    assert_fails(ls_write_file(int_keys, "a.npy", &error), LS_E_FORMAT, "dict");
    assert_fails(ls_write_file(complex, "a.json", &error), LS_E_FORMAT, "complex");
    assert_fails(ls_write_file(latin, "a.json", &error), LS_E_FORMAT, "UTF-8");
    assert_fails(ls_write_file(complex, "a.csv", &error), LS_E_ARGUMENT, ".npy, .npz or .json");
}

Test(read_write, null_arguments_are_refused) {
    ls_value *value;
    assert_fails(ls_read_file(&value, NULL, NULL, &error), LS_E_ARGUMENT, "NULL");
    assert_fails(ls_write_file(NULL, "a.npy", &error), LS_E_ARGUMENT, "NULL");
    assert_fails(ls_value_from_json(NULL, "1", &error), LS_E_ARGUMENT, "NULL");
}
