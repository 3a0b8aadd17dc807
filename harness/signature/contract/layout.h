/* Where the elements of a buffer lie in memory, as its clauses have it for one call. */
#ifndef LS_SIGNATURE_CONTRACT_LAYOUT_H
#define LS_SIGNATURE_CONTRACT_LAYOUT_H

#include "signature/type.h"

enum {
    LS_MAX_ALIGNMENT = 4096, /* A page, which is all that guarded memory is aligned to. */
    LS_MAX_PAD = 1 << 24,
    LS_MAX_ROW_POINTERS = 2048,
};

typedef struct ls_layout {
    ls_shape shape; /* Set only for a buffer with rows, or with `at`. */
    /* Of a buffer with a stride or with row pointers; otherwise 0. All count elements. */
    int64_t rows, row_length, stride;
    int64_t at;
    size_t pad, alignment; /* In bytes; 0 without the clause. */
} ls_layout;

/* Whether it has any of `align`, `pad`, `at` and `stride`, or row pointers. */
bool ls_parameter_has_layout(const ls_parameter *parameter);
/* Gives NULL; or, if these arguments leave it without a layout, a phrase that says why. */
const char *ls_parameter_layout(ls_layout *out, const ls_parameter *parameter,
                                const ls_value *flat);
bool ls_is_alignment(ls_wide bytes);

#endif
