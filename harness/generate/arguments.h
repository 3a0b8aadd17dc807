/* The value of one parameter, in the form that its C type has in a call. */
#ifndef LS_GENERATE_ARGUMENTS_H
#define LS_GENERATE_ARGUMENTS_H

#include "generate/fill.h"

/* `args` holds all that the parameter depends on, and its buffer fits. If it needs a number and its
 * domain has none, the result is LS_OK with `*out` NULL. */
ls_status ls_argument_draw(ls_value **out, const ls_signature *signature, size_t position,
                           const ls_value *args, ls_filler *filler, ls_error *error);

#endif
