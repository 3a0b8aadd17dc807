/* Making and examining types. */
#ifndef LS_SIGNATURE_TYPE_H
#define LS_SIGNATURE_TYPE_H

#include "signature/model.h"

enum { LS_MAX_DIMENSIONS = 8, LS_MAX_SHAPE = 32, LS_MAX_INDIRECTIONS = 3 };

/* These give NULL if memory runs out. A pointer or array takes its element, even then. */
ls_type *ls_type_number(ls_dtype dtype, const char *spelling);
ls_type *ls_type_pointer(ls_type *element);
ls_type *ls_type_array(ls_type *element, size_t size); /* `size` is in bytes. */
ls_type *ls_type_copy(const ls_type *type);
void ls_type_free(ls_type *type);

LS_DEFINE_AUTO(ls_type, ls_type_free)

const ls_type *ls_type_declared(const ls_type *type); /* As it was before any contract. */
bool ls_type_is_integer(const ls_type *type);         /* Enums and _Bool too. */
bool ls_type_is_buffer(const ls_type *type);          /* A pointer or a string. */
/* A pointer within a struct, or an array of them, that no --arg names. Its value is null. */
bool ls_type_is_unnamed_pointer(const ls_type *type);
bool ls_type_is_spelled(const ls_type *type, const char *spelling);
/* What is left once pointers, arrays and vectors are taken away. */
const ls_type *ls_type_leaf(const ls_type *type);
/* The first unsupported type at any depth, or NULL. */
const ls_type *ls_type_unsupported(const ls_type *type);
bool ls_type_enumerator(ls_wide *out, const ls_type *type, const char *name);

typedef struct ls_shape {
    size_t rank;
    int64_t extents[LS_MAX_SHAPE];
} ls_shape;

/* Appends the lengths of nested arrays and vectors. */
void ls_shape_add_type(ls_shape *shape, const ls_type *type);
size_t ls_shape_elements(const ls_shape *shape); /* SIZE_MAX on overflow. */
bool ls_shape_equal(const ls_shape *left, const ls_shape *right);
void ls_text_add_extents(ls_text *text, const ls_shape *shape); /* "[2][3]" */

typedef struct ls_limits {
    ls_wide least, most;
} ls_limits;

/* Of an integer dtype, or of a bit-field if `bit_width` is not 0. */
ls_limits ls_integer_limits(ls_dtype dtype, unsigned bit_width);
ls_wide ls_wide_of_bits(ls_dtype dtype, uint64_t bits); /* From ls_element_load_bits(). */
ls_wide ls_wide_of_value(const ls_value *integer);
ls_value *ls_value_of_wide(ls_wide number);
void ls_text_add_limits(ls_text *text, ls_limits limits); /* "-128..127" */

#endif
