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

/* Adds the names of the members of a struct or union, with those of its anonymous unions. */
ls_status ls_type_list_members(ls_words *names, const ls_type *type, const ls_signature *signature,
                               ls_error *error);

ls_status ls_type_keep_declared(ls_type *type, ls_error *error); /* Call it before a change. */
/* Gives `type` the contents of `other`, which it takes, and which is NULL if memory ran out. */
ls_status ls_type_become(ls_type *type, ls_type *other, ls_error *error);
/* Finds a member of the struct or union called `holder`. A union becomes a struct of that member.
 */
ls_status ls_type_choose_member(ls_member **out, ls_type *type, const ls_signature *signature,
                                const char *holder, const char *name, ls_error *error);
/* Makes a hidden pointer a buffer, rows or a function pointer. Other types stay as they are. */
ls_status ls_parameter_open(ls_parameter *parameter, const ls_signature *signature,
                            ls_error *error);
/* Makes a parameter's elements, or the parameter itself, of the type with that name. */
ls_status ls_parameter_retype(ls_parameter *parameter, const ls_signature *signature,
                              const char *name, ls_error *error);

#endif
