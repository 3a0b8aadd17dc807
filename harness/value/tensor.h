/* Elements and memory of tensors. */
#ifndef LS_VALUE_TENSOR_H
#define LS_VALUE_TENSOR_H

#include "value/value.h"

bool ls_dtype_is_float(ls_dtype dtype); /* Complex ones too. */
bool ls_dtype_is_complex(ls_dtype dtype);
bool ls_dtype_is_signed(ls_dtype dtype);    /* Of integers. */
ls_dtype ls_dtype_part(ls_dtype dtype);     /* f32 for c64, f64 for c128, otherwise itself. */
double ls_dtype_epsilon(ls_dtype dtype);    /* The gap above 1; 0 for integers. */
double ls_dtype_max(ls_dtype dtype);        /* The largest finite value. */
double ls_dtype_min_normal(ls_dtype dtype); /* Of floats. */

/* One element, or the real part of a complex one, at any alignment. Storing rounds to the nearest
 * even, and saturates integers. A float that overflows is infinite or, in e4m3, NaN. */
double ls_element_load(ls_dtype dtype, const void *element);
void ls_element_store(ls_dtype dtype, void *element, double number);
/* An integer's 64 bits, sign-extended if it is signed; a real float's bit pattern. */
uint64_t ls_element_load_bits(ls_dtype dtype, const void *element);
void ls_element_store_bits(ls_dtype dtype, void *element, uint64_t bits);
/* Floats take the fewest digits that read back alike in the dtype; "nan", "inf", "-inf". */
void ls_text_add_element(ls_text *text, ls_dtype dtype, const void *element);
void ls_text_add_tensor_type(ls_text *text, const ls_value *tensor); /* "f32[2, 3]" */

/* False for an unknown dtype, a negative length, and a size in bytes that overflows. */
bool ls_shape_count(size_t *count, ls_dtype dtype, size_t rank, const int64_t *shape);

/* The bytes from a tensor's lowest element to its highest, of which some lie before its first. */
typedef struct ls_reach {
    size_t before, size;
} ls_reach;

/* For a shape that ls_shape_count() accepts. False if the reach overflows. */
bool ls_strides_reach(ls_reach *out, ls_dtype dtype, size_t rank, const int64_t *shape,
                      const int64_t *strides);

/* The same bytes by their addresses. */
typedef struct ls_span {
    uintptr_t start, end;
} ls_span;

ls_span ls_tensor_span(const ls_value *tensor);

/* As ls_tensor(), for a caller that writes every element. */
ls_value *ls_tensor_unfilled(ls_dtype dtype, size_t rank, const int64_t *shape);
size_t ls_tensor_size(const ls_value *tensor);                      /* Bytes of all its elements. */
bool ls_tensors_alike(const ls_value *left, const ls_value *right); /* In dtype and shape. */
bool ls_tensor_is_contiguous(const ls_value *tensor);
void *ls_tensor_element(const ls_value *tensor, size_t position); /* Row-major position. */
void ls_tensor_unravel(int64_t *index, const ls_value *tensor, size_t position);
/* Copies `count` elements from a row-major position on into contiguous memory. */
void ls_tensor_gather(void *out, const ls_value *tensor, size_t position, size_t count);
ls_value *ls_tensor_clone(const ls_value *tensor);                    /* Owned and row-major. */
bool ls_tensors_overlap(const ls_value *left, const ls_value *right); /* Their spans do. */

/* A view that keeps `owner`, a tensor, bytes or custom value, alive. NULL strides: row-major. */
ls_value *ls_tensor_view_of(const ls_value *owner, ls_dtype dtype, size_t rank,
                            const int64_t *shape, const int64_t *strides, void *data);

#endif
