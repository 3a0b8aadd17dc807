/* Turning the values that users record into those that a parameter's type calls for. */
#ifndef LS_SIGNATURE_CONVERT_H
#define LS_SIGNATURE_CONVERT_H

#include "signature/type.h"

/* Gives another reference to a value that needs no change. A buffer keeps its own shape. Floats
 * are rounded; any other loss is LS_E_SIGNATURE. */
ls_status ls_convert(ls_value **out, const ls_type *type, const ls_value *value, ls_error *error);

/* The parts of ls_convert() that deal with numbers. `leaf` is a number type. */
ls_status ls_convert_integer(ls_value **out, const ls_type *leaf, unsigned bit_width,
                             const ls_value *value, ls_error *error);
ls_status ls_convert_tensor(ls_value **out, const ls_type *leaf, const ls_value *value,
                            ls_error *error);

/* A row-major tensor's memory, in another shape with as many elements. NULL if memory runs out. */
ls_value *ls_reshaped(const ls_value *tensor, const ls_shape *shape);
/* LS_E_SIGNATURE: "VALUE COMPLAINT". */
ls_status ls_fail_value(const ls_value *value, const char *complaint, ls_error *error);

#endif
