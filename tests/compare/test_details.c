/* Plain patterns, pictures and rows, of tensors in memory and of those that come in pieces. */
#include "compare/tally.h"
#include "comparing.h"

enum { ROWS = 150, COLUMNS = 130, COUNT = ROWS * COLUMNS };

typedef double fault(double number, size_t row, size_t column);

static double scaled(double number, size_t row, size_t column) {
    (void)row, (void)column;
    return number * 0.1;
}

static double scaled_but_one(double number, size_t row, size_t column) {
    return row == 77 && column == 5 ? number : number * 0.1;
}

static double scaled_after_a_while(double number, size_t row, size_t column) {
    (void)column;
    return row * COLUMNS + column < 8192 ? number : number * 0.1;
}

static double bad_tail(double number, size_t row, size_t column) {
    (void)row;
    return column >= COLUMNS - 2 ? number + 1 : number;
}

static double bad_tail_and_one_more(double number, size_t row, size_t column) {
    return row == 140 && column == 60 ? 0 : bad_tail(number, row, column);
}

static double turns_nan(double number, size_t row, size_t column) {
    return row * COLUMNS + column >= 20 * COLUMNS + 7 ? NAN : number;
}

static double nan_with_a_gap(double number, size_t row, size_t column) {
    return row == 90 && column == 1 ? number : turns_nan(number, row, column);
}

static double never_written(double number, size_t row, size_t column) {
    (void)number, (void)row, (void)column;
    return 0;
}

static double one_stray(double number, size_t row, size_t column) {
    return row == 149 && column == 64 ? -number : number;
}

static const struct {
    fault *apply;
    const char *pattern;
} faults[] = {
    {scaled, "; the candidate is the reference times a constant factor of 0.1"},
    {bad_tail, "; only the last 2 columns differ"},
    {turns_nan, "; the candidate is NaN from index [20,7] on"},
    {never_written, "; the candidate is zero everywhere"},
    {scaled_but_one, ""},
    {scaled_after_a_while, ""},
    {bad_tail_and_one_more, ""},
    {nan_with_a_gap, ""},
    {one_stray, ""},
};

static ls_value *faulty_matrix(fault *apply) {
    ls_value *matrix = counting_matrix(LS_F32, ROWS, COLUMNS);
    for (size_t i = 0; i < COUNT; i++)
        ls_tensor_set(matrix, i, apply(ls_tensor_get(matrix, i), i / COLUMNS, i % COLUMNS));
    return matrix;
}

static ls_diff *diff_with(fault *apply) {
    return diff_under(LS_DIFF_DETAILS | LS_DIFF_ROWS, "w", counting_matrix(LS_F32, ROWS, COLUMNS),
                      faulty_matrix(apply), NULL);
}

/* Consumes the diff. A pattern follows the last value. */
static void assert_pattern(ls_diff *diff, const char *expected) {
    const char *message = ls_diff_at(diff, 0)->message;
    const char *pattern = strstr(message, "; the candidate");
    if (strstr(message, "; only")) pattern = strstr(message, "; only");
    cr_assert_str_eq(pattern ? pattern : "", expected, "%s", message);
    ls_diff_free(diff);
}

Test(patterns, are_told_only_when_every_element_bears_them_out) {
    for (size_t i = 0; i < LS_LENGTH_OF(faults); i++)
        assert_pattern(diff_with(faults[i].apply), faults[i].pattern);
}

Test(patterns, show_in_vectors_and_integers) {
    assert_pattern(diff_of(ls_vector_f32(1, 2, 3, 4), ls_vector_f32(1, 2, 4, 7), NULL),
                   "; only the last 2 elements differ");
    assert_pattern(diff_of(ls_vector_f32(1, 2, 3, 4), ls_vector_f32(1, 2, 9, 4), NULL), "");
    assert_pattern(diff_of(ls_vector(LS_I32, int32_t, 0, 2, -5),
                           ls_vector(LS_I32, int32_t, 0, -200, 500), NULL),
                   "; the candidate is the reference times a constant factor of -100");
    assert_pattern(diff_of(ls_vector_f32(0, 2, 5), ls_vector_f32(1, 4, 10), NULL), "");
}

static ls_value *transposed_matrix(int64_t rows, int64_t columns) {
    LS_AUTO(ls_value) *matrix = counting_matrix(LS_F32, rows, columns);
    LS_AUTO(ls_value) *view = ls_tensor_view(LS_F32, LS_SHAPE(columns, rows),
                                             (int64_t[]){1, columns}, ls_tensor_data(matrix));
    return ls_tensor_clone(view);
}

Test(patterns, a_transposed_matrix_is_recognised_square_or_not) {
    for (int64_t columns = 40; columns <= 41; columns++) {
        assert_pattern(
            diff_of(counting_matrix(LS_F32, 40, columns), transposed_matrix(40, columns), NULL),
            "; the candidate is the reference transposed");
        ls_value *spoilt = transposed_matrix(40, columns);
        ls_tensor_set(spoilt, 1500, -1);
        assert_pattern(diff_of(counting_matrix(LS_F32, 40, columns), spoilt, NULL), "");
    }
}

Test(pictures, of_a_small_tensor_count_every_element) {
    LS_AUTO(ls_diff) *diff =
        diff_of(ls_vector_f64(1, 1, 1, 1), ls_vector_f64(1, 1 + 5e-8, 0, NAN), NULL);
    const ls_picture *picture = ls_diff_picture(diff, 0);
    cr_assert(picture->rows == 1 && picture->columns == 4 && !picture->sampled);
    cr_assert_arr_eq(picture->heat, ((uint8_t[]){0, 0, 255, 255}), 4);
    const uint64_t histogram[LS_HISTOGRAM_BINS] = {[0] = 1, [6] = 1, [13] = 1, [15] = 1};
    cr_assert_arr_eq(picture->histogram, histogram, sizeof histogram);
}

Test(pictures, of_a_large_tensor_show_sparse_differences_that_the_sample_misses) {
    ls_value *candidate = ls_tensor(LS_U8, LS_SHAPE(1024, 1024), NULL);
    for (size_t i = 0; i < LS_HEAT_SIDE; i++) ls_tensor_set(candidate, i * 32 * 1025 + 5, 1);
    LS_AUTO(ls_diff) *diff = diff_of(ls_tensor(LS_U8, LS_SHAPE(1024, 1024), NULL), candidate, NULL);
    const ls_picture *picture = ls_diff_picture(diff, 0);
    cr_assert(picture->sampled);
    for (size_t cell = 0; cell < sizeof picture->heat; cell++)
        cr_assert_eq(picture->heat[cell] != 0, cell / LS_HEAT_SIDE == cell % LS_HEAT_SIDE);
}

Test(rows, come_worst_first_with_their_cosine) {
    LS_AUTO(ls_diff) *diff =
        diff_under(LS_DIFF_ROWS, "",
                   ls_list(ls_vector_f32(1e9F, -INFINITY), ls_vector_f32(1, 0), ls_vector_f32(3, 4),
                           ls_vector_f32(1, 1), ls_float(1)),
                   ls_list(ls_vector_f32(1e9F + 64, -INFINITY), ls_vector_f32(0, 1),
                           ls_vector_f32(-3, -4), ls_vector_f32(1, NAN), ls_float(2)),
                   NULL);
    size_t count = 0;
    const ls_row *rows = ls_diff_rows(diff, &count);
    cr_assert_eq(count, 4);
    cr_assert(strcmp(rows[0].at, "[3]") == 0 && isnan(rows[0].cosine));
    cr_assert(strcmp(rows[1].at, "[2]") == 0 && rows[1].cosine == -1);
    cr_assert(strcmp(rows[2].at, "[1]") == 0 && rows[2].cosine == 0);
    cr_assert(strcmp(rows[3].at, "[0]") == 0 && rows[3].cosine == 1);
}

Test(rows, only_the_worst_are_kept) {
    LS_AUTO(ls_diff) *diff = ls_diff_new(LS_DIFF_ROWS);
    char at[] = "x";
    for (int i = 0; i < 3 * LS_ROW_LIMIT; i++)
        assert_ok(ls_diff_add_row(diff, &(ls_row){at, {.max_abs = i * 7 % (3 * LS_ROW_LIMIT)}, 1},
                                  &error));
    size_t count = 0;
    const ls_row *rows = ls_diff_rows(diff, &count);
    cr_assert_eq(count, LS_ROW_LIMIT);
    for (int i = 0; i < LS_ROW_LIMIT; i++)
        cr_assert_eq(rows[i].distance.max_abs, 3 * LS_ROW_LIMIT - 1 - i);
}

static ls_diff *diff_in_pieces(fault *apply, size_t piece) {
    LS_AUTO(ls_value) *reference = counting_matrix(LS_F32, ROWS, COLUMNS);
    LS_AUTO(ls_value) *candidate = faulty_matrix(apply);
    LS_AUTO(ls_rules) *rules = NULL;
    LS_AUTO(ls_tally) *tally = NULL;
    ls_diff *diff = ls_diff_new(LS_DIFF_DETAILS | LS_DIFF_ROWS);
    const ls_tensor_form form = {LS_F32, LS_SHAPE(ROWS, COLUMNS)};
    assert_ok(ls_rules_new(&rules, NULL, &error));
    assert_ok(ls_tally_begin(&tally, diff, rules, "w", &form, &form, &error));
    for (size_t at = 0; at < COUNT; at += piece) {
        assert_fails(ls_tally_finish(tally, &error), LS_E_ARGUMENT, "only");
        assert_ok(ls_tally_add(tally, ls_tensor_element(reference, at),
                               ls_tensor_element(candidate, at),
                               COUNT - at < piece ? COUNT - at : piece, &error));
    }
    assert_fails(ls_tally_add(tally, &piece, &piece, 1, &error), LS_E_ARGUMENT, "more");
    assert_ok(ls_tally_finish(tally, &error));
    return diff;
}

Test(tally, pieces_of_any_size_give_what_the_whole_gives) {
    for (size_t i = 0; i < LS_LENGTH_OF(faults); i++) {
        LS_AUTO(ls_diff) *whole = diff_with(faults[i].apply);
        for (size_t piece = 7; piece < COUNT; piece *= 37) {
            LS_AUTO(ls_diff) *parts = diff_in_pieces(faults[i].apply, piece);
            const ls_picture *expected = ls_diff_picture(whole, 0),
                             *found = ls_diff_picture(parts, 0);
            size_t rows = 0;
            const double cosine = ls_diff_rows(whole, &rows)->cosine,
                         other = ls_diff_rows(parts, &rows)->cosine;
            cr_assert_str_eq(ls_diff_at(parts, 0)->message, ls_diff_at(whole, 0)->message);
            cr_assert_arr_eq(ls_diff_distance(parts), ls_diff_distance(whole), sizeof(ls_distance));
            cr_assert_arr_eq(found->histogram, expected->histogram, sizeof found->histogram);
            cr_assert(isnan(cosine) ? isnan(other) : fabs(cosine - other) < 1e-12);
        }
    }
}

Test(tally, is_not_needed_for_other_shapes_or_an_ignored_place) {
    ls_compare_options options = ls_compare_defaults();
    options.ignore = WORDS("skipped");
    LS_AUTO(ls_rules) *rules = NULL;
    assert_ok(ls_rules_new(&rules, &options, &error));
    ls_diff *diff = ls_diff_new(0);
    const ls_tensor_form wide = {LS_F32, LS_SHAPE(2, 3)}, tall = {LS_F32, LS_SHAPE(3, 2)};
    ls_tally *tally = NULL;
    assert_ok(ls_tally_begin(&tally, diff, rules, "skipped", &wide, &tall, &error));
    cr_assert_null(tally);
    assert_ok(ls_tally_begin(&tally, diff, rules, "w", &wide, &tall, &error));
    cr_assert_null(tally);
    assert_only(diff, LS_MISMATCH_SHAPE, "w", "shapes differ: reference [2,3], candidate [3,2]");
}
