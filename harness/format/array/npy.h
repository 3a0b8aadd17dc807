/* NumPy's .npy format, which is also that of each member of a .npz archive. */
#ifndef LS_FORMAT_ARRAY_NPY_H
#define LS_FORMAT_ARRAY_NPY_H

#include "format/array/array.h"

#define LS_NPY_MAGIC "\x93NUMPY"

enum { LS_NPY_MAX_HEADER = 1 << 16 };

typedef struct ls_npy_header {
    ls_array array; /* Without its file and storage. */
    /* For an array of strings, the bytes of each and of one of their characters; otherwise 0. */
    size_t string_size, character_size;
} ls_npy_header;

/* `start` is all of a file of `total` bytes, or at least its first LS_NPY_MAX_HEADER. */
ls_status ls_npy_parse_header(ls_npy_header *out, ls_slice start, uint64_t total, ls_error *error);
/* The elements of an array of strings, as nested lists. */
ls_status ls_npy_strings(ls_value **out, const ls_npy_header *header, const char *elements,
                         ls_error *error);

/* Appends the header for a tensor's elements in row-major order. */
ls_status ls_npy_write_header(ls_text *out, const ls_value *tensor, ls_error *error);
ls_status ls_npy_write(const ls_value *value, const char *file, ls_error *error);
ls_status ls_npz_write(const ls_value *value, const char *file, ls_error *error);
/* A tensor, or a scalar as one of rank 0, with its elements contiguous. */
ls_status ls_npy_tensor(ls_value **out, const ls_value *value, ls_error *error);

#endif
