/* The fields that have contracts of their own, and their values in a call. */
#ifndef LS_SIGNATURE_CONTRACT_FIELDS_H
#define LS_SIGNATURE_CONTRACT_FIELDS_H

#include "signature/type.h"

/* Finds a parameter, or a field such as "img.size.w". A field is added when it is first named,
 * which moves the others and chooses it within a union. */
ls_status ls_signature_reach(size_t *out, ls_signature *signature, const char *path,
                             ls_error *error);
/* Likewise for a member of the structs in `holder`. */
ls_status ls_signature_add_field(size_t *out, ls_signature *signature, size_t holder,
                                 const char *name, ls_error *error);
bool ls_parameter_has_fields(const ls_parameter *parameter);

/* Flat arguments with null for each parameter and field; or NULL. */
ls_value *ls_flat_blank(const ls_signature *signature);
/* As ls_flat_args(), but always a new tuple, which the caller may change. */
ls_value *ls_flat_copy(const ls_signature *signature, const ls_value *args);
/* Sets the fields in `flat` to those of a struct of this type, or of the first in a list of them.
 * False if memory runs out. */
bool ls_flat_enter(ls_value *flat, const ls_type *type, const ls_value *value);
/* The arguments that lead `flat`, and a call of them; or NULL. */
ls_value *ls_args_of_flat(const ls_signature *signature, const ls_value *flat);
ls_value *ls_call_of_flat(const ls_signature *signature, const ls_value *flat);

/* A parameter, or one occurrence of a field. */
typedef struct ls_visit {
    const ls_parameter *parameter;
    const ls_value *value;
    const ls_value *twin; /* What the twin arguments have in its place; or NULL. */
    const ls_value *flat; /* With the fields of the structs around this value. */
    void *user;
    ls_error *error;
} ls_visit;

/* Leaves `*changed` NULL to keep the value. */
typedef ls_status ls_visitor(ls_value **changed, const ls_visit *visit);

typedef struct ls_visiting {
    const ls_signature *signature;
    ls_value *flat;       /* The arguments to visit. Its fields are overwritten. */
    const ls_value *twin; /* A tuple of like arguments; or NULL. */
    ls_visitor *visitor;
    void *user;
} ls_visiting;

/* Visits each holder before its fields, and puts the arguments that change into `flat`. */
ls_status ls_flat_visit(const ls_visiting *visiting, ls_error *error);

#endif
