/* What a function takes: its parameters, their lengths and their domains. The syntax is in
 * docs/reference/arguments.md. */
#ifndef LOCKSTEP_SIGNATURE_H
#define LOCKSTEP_SIGNATURE_H

#include <lockstep/value.h>

LS_BEGIN_DECLS

typedef struct ls_signature ls_signature;

/* Describes a callback's positional arguments, without C. Each of the NULL-terminated
 * `parameters` is an --arg with a type before the name: "f32 x[n]=-1..1", "out f32 y[n]",
 * "i32 mode=0|1", "string text". A length that names no parameter becomes a further, last one. */
LS_API ls_status ls_signature_describe(ls_signature **out, const char *const *parameters,
                                       ls_error *error);

/* Read a C prototype, from text or from a header that is a file or is on the include path.
 * `flags` is NULL-terminated or NULL; of these, -I, -D, -U, -std and -m count. */
LS_API ls_status ls_signature_from_prototype(ls_signature **out, const char *prototype,
                                             const char *const *flags, ls_error *error);
LS_API ls_status ls_signature_from_header(ls_signature **out, const char *header,
                                          const char *function, const char *const *flags,
                                          ls_error *error);

/* Refine a signature as --arg and --alias do: "out c[m][n]", "n=1..64"; "y=x". */
LS_API ls_status ls_signature_arg(ls_signature *signature, const char *spec, ls_error *error);
LS_API ls_status ls_signature_alias(ls_signature *signature, const char *spec, ls_error *error);
/* As --align: the address of every buffer is a multiple of this power of 2. */
LS_API ls_status ls_signature_align(ls_signature *signature, size_t bytes, ls_error *error);

LS_API size_t ls_signature_count(const ls_signature *signature);
LS_API const char *ls_signature_name(const ls_signature *signature, size_t position); /* Or NULL. */

LS_API ls_status ls_signature_copy(ls_signature **out, const ls_signature *signature,
                                   ls_error *error);
LS_API void ls_signature_free(ls_signature *signature);

LS_END_DECLS
#endif
