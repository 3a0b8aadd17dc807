/* Building and examining the parameters of a signature. */
#ifndef LS_SIGNATURE_PARAMETER_H
#define LS_SIGNATURE_PARAMETER_H

#include "signature/type.h"

enum { LS_MAX_PARAMETERS = 128, LS_MAX_FIELDS = 512, LS_MAX_RANGES = 1024 };

/* Appends a parameter, which moves the others. Takes the type, which is NULL if memory ran out. */
ls_status ls_signature_add(ls_signature *signature, const char *name, ls_type *type,
                           ls_error *error);
/* LS_E_SIGNATURE, with the names that do exist. */
ls_status ls_signature_unknown(const ls_signature *signature, const char *name, ls_error *error);
bool ls_signature_has_length_using(const ls_signature *signature, size_t parameter);

/* These take their expressions, even when they fail. */
ls_status ls_parameter_insert_dimension(ls_parameter *parameter, size_t position,
                                        ls_expr *dimension, ls_error *error);
ls_status ls_parameter_add_range(ls_parameter *parameter, ls_range range, ls_error *error);
ls_status ls_parameter_copy_ranges(ls_parameter *parameter, const ls_parameter *source,
                                   ls_error *error);
void ls_parameter_clear_dimensions(ls_parameter *parameter);
void ls_parameter_clear_ranges(ls_parameter *parameter);
void ls_parameter_clear(ls_parameter *parameter);
#define LS_AUTO_PARAMETER __attribute__((cleanup(ls_parameter_clear))) ls_parameter

bool ls_parameter_length_uses(const ls_parameter *parameter, size_t other);
bool ls_parameter_layout_uses(const ls_parameter *parameter, size_t other); /* Or its clauses. */
bool ls_parameter_domain_uses(const ls_parameter *parameter, size_t other);
bool ls_parameter_uses(const ls_parameter *parameter, size_t other); /* In its layout or domain. */
/* Its dimensions over `args`. False if one cannot be evaluated or is negative. */
bool ls_parameter_shape(ls_shape *out, const ls_parameter *parameter, const ls_value *args);
/* The dimensions of a value that has a buffer's type, without those of its elements. */
void ls_parameter_measure(ls_shape *out, const ls_parameter *parameter, const ls_value *value);

/* Fills in each missing size that follows from the shapes of
 * buffers and each parameter whose domain is one value, and clears its flag. */
ls_status ls_signature_solve(const ls_signature *signature, ls_value *args, bool *missing,
                             ls_error *error);
/* The value of a parameter whose domain has only one; otherwise NULL. */
ls_status ls_parameter_only_value(ls_value **out, const ls_parameter *parameter,
                                  const ls_value *args, ls_error *error);
/* Gives each pointer that has no length the one that its prototype suggests. */
ls_status ls_signature_assume(ls_signature *signature, ls_error *error);
/* The one parameter that looks like a size; or NULL. */
const ls_parameter *ls_signature_only_size(const ls_signature *signature);
/* Turns each `const char *` that nothing could give a length into a string. */
void ls_signature_assume_strings(ls_signature *signature);
/* Refuses constant bounds that are out of order or that the parameter's type cannot hold. */
ls_status ls_parameter_check_domain(const ls_parameter *parameter, ls_error *error);

#endif
