/* One pass over the elements of two tensors, block by block, on several threads if they are large.
 */
#ifndef LS_COMPARE_SCAN_H
#define LS_COMPARE_SCAN_H

#include "compare/rules.h"

/* How two tensors are compared. */
typedef struct ls_scan_plan {
    ls_block block; /* The dtypes to which elements are converted, and the tolerance. */
    const ls_kernel *kernel;
    size_t threads;
    size_t count, columns; /* Of the whole tensor, and of its last axis. */
    bool cosine, details;
} ls_scan_plan;

/* Elements that lie in a row at `data` or, if that is NULL, are gathered from `tensor`. */
typedef struct ls_operand {
    ls_dtype dtype;
    const unsigned char *data;
    const ls_value *tensor;
} ls_operand;

typedef struct ls_piece {
    ls_operand reference, candidate;
    size_t position, count; /* Which elements of the whole tensor these are. */
} ls_piece;

typedef struct ls_scan_totals {
    ls_errors errors;
    ls_products products;
    /* The rest means something only if elements differ. */
    size_t first, worst;
    uint64_t severity; /* Of the worst. */
    /* With details */
    size_t least_column; /* The leftmost that differs. */
    bool last_column_differs;
    uint64_t cells[LS_HEAT_SIDE * LS_HEAT_SIDE / LS_WORD_BITS]; /* Known to hold a difference. */
} ls_scan_totals;

#define LS_NO_FINDINGS ((ls_scan_totals){.errors = LS_NO_ERRORS, .least_column = SIZE_MAX})

/* Adds what a piece shows to the findings from the pieces before it. */
void ls_scan(ls_scan_totals *findings, const ls_scan_plan *plan, const ls_piece *piece);

/* stage.c */

enum { LS_STAGE_BYTES = 8192 };

/* Room for elements that must be gathered or converted. */
typedef struct ls_staging_area {
    unsigned char reference[LS_STAGE_BYTES], candidate[LS_STAGE_BYTES], gathered[LS_STAGE_BYTES];
} ls_staging_area;

/* The dtypes in which two sides are compared, with the tolerance rounded for them. */
ls_block ls_block_for(ls_dtype reference, ls_dtype candidate, const ls_tolerance *tolerance);
ls_dtype ls_coarser_dtype(ls_dtype left, ls_dtype right); /* A float one, if either is. */
ls_operand ls_operand_of(const ls_value *tensor);
/* Elements in their own dtype, from an offset into the piece; `room` is used if need be. */
const unsigned char *ls_operand_fetch(unsigned char *room, const ls_operand *operand, size_t offset,
                                      size_t count);
/* As many as fit in a block of the `count` elements from an offset into the piece. */
ls_block ls_stage_block(ls_staging_area *stage, const ls_scan_plan *plan, const ls_piece *piece,
                        size_t offset, size_t count);

/* study.c */

enum { LS_SAMPLE_LIMIT = 16384 }; /* Larger tensors are drawn from a sample. */

size_t ls_heat_cell(const ls_scan_plan *plan, size_t position);

#endif
