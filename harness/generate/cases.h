/* The edge cases and random cases of a signature. */
#ifndef LS_GENERATE_CASES_H
#define LS_GENERATE_CASES_H

#include "generate/sizes.h"

/* A bound call that depends only on the state of `draw`. */
ls_status ls_edge_case(ls_value **out, const ls_signature *signature, ls_sizer *sizer,
                       ls_draw *draw, ls_error *error);
ls_status ls_random_case(ls_value **out, const ls_signature *signature, ls_sizer *sizer,
                         ls_draw *draw, ls_error *error);

#endif
