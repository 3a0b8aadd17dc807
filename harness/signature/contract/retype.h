/* Changing a type to what a contract says that it is. Types change in place, and keep what C
 * declares in `declared`. */
#ifndef LS_SIGNATURE_CONTRACT_RETYPE_H
#define LS_SIGNATURE_CONTRACT_RETYPE_H

#include "signature/type.h"

/* A dtype or a synonym of one, such as "float". */
bool ls_dtype_from_word(ls_dtype *out, const char *word);
/* That, or a typedef or tag of the signature's source. Gives NULL if there is none. */
ls_status ls_type_named(ls_type **out, const ls_signature *signature, const char *name,
                        ls_error *error);
/* What a pointer that is still unsupported points to; of a union, a struct of all its members. */
ls_status ls_type_target(ls_type **out, const ls_signature *signature, const ls_type *hiding,
                         ls_error *error);

/* Makes a parameter's elements, or the parameter itself, of the type with that name. */
ls_status ls_parameter_retype(ls_parameter *parameter, const ls_signature *signature,
                              const char *name, ls_error *error);

#endif
