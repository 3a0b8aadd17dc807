/* The numbers in a tensor, whatever their dtype. */
#ifndef LS_GENERATE_ELEMENTS_H
#define LS_GENERATE_ELEMENTS_H

#include "value/tensor.h"
#include <float.h>

/* Holds every int64_t, uint64_t and double exactly. */
typedef long double ls_number;
_Static_assert(LDBL_MANT_DIG >= 64, "long double must hold 64-bit integers");

/* A view of contiguous real numbers. */
typedef struct ls_elements {
    ls_dtype dtype;
    bool is_float;
    size_t count, size;
    char *data;
} ls_elements;

/* Of a contiguous tensor. A complex element counts as two. */
ls_elements ls_elements_of(const ls_value *tensor);
ls_number ls_elements_get(const ls_elements *elements, size_t position);
/* An integer must be one that the dtype has. */
void ls_elements_set(const ls_elements *elements, size_t position, ls_number number);
/* Fills the rest with repeats of the first `period` elements. */
void ls_elements_repeat(const ls_elements *elements, size_t period);

/* A bool, int or float of the given kind from a tensor of rank 0, and back. */
ls_value *ls_scalar_from_tensor(ls_kind kind, const ls_value *tensor);
ls_value *ls_tensor_from_scalar(ls_dtype dtype, const ls_value *scalar);

ls_number ls_number_round(ls_dtype dtype, ls_number number); /* To the nearest of the dtype. */
/* The next number of the dtype, above for a direction of 1 and below for -1. */
ls_number ls_number_step(ls_dtype dtype, ls_number number, int direction);

static inline ls_number ls_number_min(ls_number left, ls_number right) {
    return right < left ? right : left;
}
static inline ls_number ls_number_max(ls_number left, ls_number right) {
    return right > left ? right : left;
}
static inline ls_number ls_number_clamp(ls_number number, ls_number low, ls_number high) {
    return ls_number_min(ls_number_max(low, number), high); /* NaN gives `low`. */
}
/* Two's complement, of any int64_t or uint64_t. */
static inline uint64_t ls_number_bits(ls_number integer) {
    return integer < 0 ? (uint64_t)(int64_t)integer : (uint64_t)integer;
}

#endif
