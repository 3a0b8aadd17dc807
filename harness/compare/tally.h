/* Comparing one pair of tensors piece by piece, for those too large to hold. */
#ifndef LS_COMPARE_TALLY_H
#define LS_COMPARE_TALLY_H

#include "compare/diff.h"

typedef struct ls_tally ls_tally;

/* A tensor without its elements. */
typedef struct ls_tensor_form {
    ls_dtype dtype;
    size_t rank;
    const int64_t *shape;
} ls_tensor_form;

/* Starts on the tensors at `place`. Where no element is needed, *out is NULL and the comparison is
 * complete: the place is ignored, or the diff now holds a mismatch of dtype or shape. The diff and
 * the rules must outlive the tally; the place and the forms are copied. */
ls_status ls_tally_begin(ls_tally **out, ls_diff *diff, const ls_rules *rules, const char *place,
                         const ls_tensor_form *reference, const ls_tensor_form *candidate,
                         ls_error *error);

/* A tolerance by norm needs the reference's largest magnitude first. If this says so, show the
 * tally all of the reference, in pieces like those below, before any is added. */
bool ls_tally_needs_preview(const ls_tally *tally);
void ls_tally_preview(ls_tally *tally, const void *reference, size_t count);

/* The next `count` elements of both sides, each contiguous in its own dtype, in row-major order
 * and this machine's byte order, at any alignment. They are not looked at after the call. Any count
 * will do; from a few MiB up, threads share a piece. Too many elements is LS_E_ARGUMENT. */
ls_status ls_tally_add(ls_tally *tally, const void *reference, const void *candidate, size_t count,
                       ls_error *error);

/* Adds to the diff what ls_diff_compare() would: distance, mismatch, row, picture and patterns,
 * except "transposed", which needs both tensors whole. Too few elements is LS_E_ARGUMENT. */
ls_status ls_tally_finish(ls_tally *tally, ls_error *error);

void ls_tally_free(ls_tally *tally); /* Finished or not; accepts NULL. */

/* A faint tensor differs, and passes only because it lies below the default atol. Under
 * LS_DIFF_ROWS a diff counts them, and keeps the first one's place. */
ls_status ls_diff_add_faint(ls_diff *diff, const char *place, ls_error *error);
size_t ls_diff_faint(const ls_diff *diff, const char **first);

LS_DEFINE_AUTO(ls_tally, ls_tally_free)

#endif
