/* Values as C lays them out, and back. signature/model.h has the correspondence. */
#ifndef LS_PATH_COMPILED_MARSHAL_H
#define LS_PATH_COMPILED_MARSHAL_H

#include "signature/type.h"

/* Of what a pointer points to: the size of its leaf, and its alignment. */
size_t ls_pointee_size(const ls_type *pointer);
size_t ls_pointee_alignment(const ls_type *pointer);
/* Whether the type holds any number that passes the test, or any at all if that is NULL, or only
 * numbers. These do not look behind pointers. */
bool ls_type_has_number(const ls_type *type, bool (*test)(ls_dtype dtype));
bool ls_type_has_only_numbers(const ls_type *type);
bool ls_type_has_pointer(const ls_type *type); /* Or is one. */

/* For a pointer type, these three concern the buffer behind it, whose shape is that of a value.
 * Marshalling fills memory that is zeroed, where null stands for zeroes and numbers convert; it is
 * false if the value does not fit. Both ways leave out pointers within structs. */
size_t ls_marshalled_size(const ls_type *type, const ls_value *like);
bool ls_marshal(void *out, size_t size, const ls_type *type, const ls_value *value);
ls_value *ls_unmarshal(const void *bytes, const ls_type *type, const ls_value *like);

#endif
