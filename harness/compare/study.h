/* A closer look at tensors that differ: their picture, and plain patterns. */
#ifndef LS_COMPARE_STUDY_H
#define LS_COMPARE_STUDY_H

#include "compare/scan.h"
#include "compare/tally.h"

/* Start from zeros. */
typedef struct ls_study {
    uint16_t seen[LS_HEAT_SIDE * LS_HEAT_SIDE], failed[LS_HEAT_SIDE * LS_HEAT_SIDE];
    uint64_t histogram[LS_HISTOGRAM_BINS];
    size_t samples;
    size_t nan_from, zero_from; /* Where the candidate's closing run of such elements starts. */
} ls_study;

/* Call it for every piece in turn. */
void ls_study_add(ls_study *study, const ls_scan_plan *plan, const ls_piece *piece);
void ls_study_draw(ls_picture *out, const ls_study *study, const ls_scan_plan *plan,
                   const ls_scan_totals *findings);

/* pattern.c */

/* Appends "; " and a clause for each pattern that holds, transposition apart. */
void ls_text_add_patterns(ls_text *text, const ls_study *study, const ls_scan_plan *plan,
                          const ls_scan_totals *findings, const ls_tensor_form *form,
                          ls_dtype candidate);
/* Whether the candidate passes once its last two axes are swapped. The element at `suspect` is
 * tried first. */
bool ls_is_transposed(const ls_scan_plan *plan, const ls_value *reference,
                      const ls_value *candidate, size_t suspect);

/* An index, or a shape, such as [2,4]. */
void ls_text_add_index(ls_text *text, size_t rank, const int64_t *index);
void ls_text_add_position(ls_text *text, const ls_tensor_form *form, size_t position);
void ls_unravel(int64_t *index, const ls_tensor_form *form, size_t position);

#endif
