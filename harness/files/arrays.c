/* Small tensors are compared whole, and large ones a piece at a time. */
#include "files/file_pair.h"

#include "compare/tally.h"
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    PIECE_BYTES = 8 << 20,
    /* Each piece of a column-major array costs a pass over its file, so these are larger. */
    COLUMN_MAJOR_PIECE_BYTES = 16 << 20,
    PROGRESS_FROM_BYTES = 64 << 20,
    TRANSPOSE_PROBES = 64,
};

static void show_progress(const ls_file_pair *pair, uint64_t bytes_of_this_tensor) {
    if (pair->options->progress && pair->bytes >= PROGRESS_FROM_BYTES)
        pair->options->progress(pair->options->progress_user, pair->name,
                                pair->bytes_done + bytes_of_this_tensor, pair->bytes);
}

static ls_status preview(const ls_file_pair *pair, ls_tally *tally, const ls_array *reference,
                         size_t piece) {
    LS_AUTO(ls_array_reader) *reader = NULL;
    LS_TRY(ls_array_reader_new(&reader, reference, pair->error));
    for (size_t done = 0; done < reference->count; done += piece) {
        const size_t count = MIN(piece, reference->count - done);
        const void *elements;
        LS_TRY(ls_array_read(&elements, reader, count, pair->error));
        ls_tally_preview(tally, elements, count);
    }
    return LS_OK;
}

static ls_status feed(const ls_file_pair *pair, ls_tally *tally, const ls_array *reference,
                      const ls_array *candidate) {
    LS_AUTO(ls_array_reader) *left = NULL;
    LS_AUTO(ls_array_reader) *right = NULL;
    LS_TRY(ls_array_reader_new(&left, reference, pair->error));
    LS_TRY(ls_array_reader_new(&right, candidate, pair->error));
    const size_t size = ls_dtype_size(reference->dtype);
    const size_t piece_bytes =
        reference->column_major || candidate->column_major ? COLUMN_MAJOR_PIECE_BYTES : PIECE_BYTES;
    const size_t piece = piece_bytes / MAX(size, ls_dtype_size(candidate->dtype));
    if (ls_tally_needs_preview(tally)) LS_TRY(preview(pair, tally, reference, piece));
    for (size_t done = 0; done < reference->count; done += piece) {
        const size_t count = MIN(piece, reference->count - done);
        const void *left_piece, *right_piece;
        LS_TRY(ls_array_read(&left_piece, left, count, pair->error));
        LS_TRY(ls_array_read(&right_piece, right, count, pair->error));
        LS_TRY(ls_tally_add(tally, left_piece, right_piece, count, pair->error));
        show_progress(pair, (done + count) * size);
    }
    return ls_tally_finish(tally, pair->error);
}

static ls_status stream(const ls_file_pair *pair, ls_diff *diff, const char *place,
                        const ls_array *reference, const ls_array *candidate) {
    const ls_tensor_form left = {reference->dtype, reference->rank, reference->shape};
    const ls_tensor_form right = {candidate->dtype, candidate->rank, candidate->shape};
    LS_AUTO(ls_tally) *tally = NULL;
    LS_TRY(ls_tally_begin(&tally, diff, pair->rules, place, &left, &right, pair->error));
    return tally ? feed(pair, tally, reference, candidate) : LS_OK;
}

/* Two column-major arrays are much quicker to read in the order of their storage. That settles a
 * pass; a mismatch needs row-major order for its indexes and patterns. */
static ls_status try_storage_order(bool *passed, const ls_file_pair *pair, const char *place,
                                   const ls_array *reference, const ls_array *candidate) {
    const ls_array left = ls_array_transposed(reference), right = ls_array_transposed(candidate);
    LS_AUTO(ls_diff) *trial = ls_diff_new(LS_DIFF_FILES | LS_DIFF_ROWS);
    if (!trial) return ls_fail_memory(pair->error);
    LS_TRY(stream(pair, trial, place, &left, &right));
    *passed = !ls_diff_count(trial) && !ls_diff_omitted(trial);
    if (!*passed) return LS_OK;
    ls_diff_add_distance(pair->diff, ls_diff_distance(trial));
    const char *faint;
    if (ls_diff_faint(trial, &faint)) LS_TRY(ls_diff_add_faint(pair->diff, faint, pair->error));
    size_t count;
    const ls_row *rows = ls_diff_rows(trial, &count);
    return count ? ls_diff_add_row(pair->diff, rows, pair->error) : LS_OK;
}

/* Whether a sample of the first row of one is nearer to the other's first column than to its first
 * row. Confirming a transposition needs both tensors whole, which only a mapping can afford. */
static bool may_be_transposed(const ls_value *reference, const ls_value *candidate) {
    const size_t rank = ls_tensor_rank(reference);
    if (rank < 2 || rank != ls_tensor_rank(candidate)) return false;
    const int64_t *shape = ls_tensor_shape(reference) + rank - 2;
    const int64_t *other = ls_tensor_shape(candidate) + rank - 2;
    if (shape[0] != other[1] || shape[1] != other[0]) return false;
    double from_row = 0, from_column = 0;
    for (size_t i = 0; i < (size_t)MIN(shape[1], TRANSPOSE_PROBES); i++) {
        const double element = ls_tensor_get(reference, i);
        from_row += fabs(element - ls_tensor_get(candidate, i));
        from_column += fabs(element - ls_tensor_get(candidate, i * (size_t)other[1]));
    }
    enum { MUCH_NEARER = 100 };
    return MUCH_NEARER * from_column < from_row;
}

static ls_status compare_either_way(ls_file_pair *pair, const char *place,
                                    const ls_array *reference, const ls_array *candidate) {
    LS_AUTO(ls_value) *left = ls_array_view(reference);
    LS_AUTO(ls_value) *right = ls_array_view(candidate);
    if (MAX(ls_array_bytes(reference), ls_array_bytes(candidate)) <= PIECE_BYTES) {
        if (!left) LS_TRY(ls_array_load(&left, reference, pair->error));
        if (!right) LS_TRY(ls_array_load(&right, candidate, pair->error));
    } else if (!left || !right || !may_be_transposed(left, right)) {
        bool passed = false;
        if (reference->column_major && candidate->column_major)
            LS_TRY(try_storage_order(&passed, pair, place, reference, candidate));
        return passed ? LS_OK : stream(pair, pair->diff, place, reference, candidate);
    }
    return ls_diff_compare(pair->diff, pair->rules, place, left, right, pair->error);
}

static const char *type_of(const ls_array *array) {
    if (!array) return "text";
    return *array->foreign_type ? array->foreign_type : ls_dtype_name(array->dtype);
}

ls_status ls_file_pair_report_foreign(const ls_file_pair *pair, const char *place,
                                      const ls_array *reference, const ls_array *candidate) {
    const char *left = type_of(reference), *right = type_of(candidate);
    const bool same_dtype = strncmp(left, right, strcspn(left, "[") + 1) == 0;
    return ls_diff_add(pair->diff, pair->error, same_dtype ? LS_MISMATCH_SHAPE : LS_MISMATCH_TYPE,
                       place, "%s differ: reference %s, candidate %s%s",
                       same_dtype ? "shapes" : "dtypes", left, right,
                       same_dtype ? "" : "; this dtype is compared only with itself");
}

ls_status ls_file_pair_compare_arrays(ls_file_pair *pair, const char *place,
                                      const ls_array *reference, const ls_array *candidate) {
    if (strcmp(reference->foreign_type, candidate->foreign_type) != 0)
        return ls_file_pair_report_foreign(pair, place, reference, candidate);
    LS_TRY(compare_either_way(pair, place, reference, candidate));
    ls_array_drop(reference);
    ls_array_drop(candidate);
    show_progress(pair, ls_array_bytes(reference));
    return LS_OK;
}
