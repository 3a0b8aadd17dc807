/* The values of parameters, in the form that their C types have in a call. */
#ifndef LS_GENERATE_ARGUMENTS_H
#define LS_GENERATE_ARGUMENTS_H

#include "generate/fill.h"

/* Draws all but the sizes, which `flat` has already. If a parameter or field is left without a
 * domain or a layout, `*misfit` is that one; otherwise it is NULL. */
ls_status ls_arguments_draw(const ls_parameter **misfit, ls_value *flat,
                            const ls_signature *signature, ls_filler *filler, ls_error *error);

#endif
