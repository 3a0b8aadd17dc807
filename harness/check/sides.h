/* What the two sides are, apart from any case, that makes a pass mean little. */
#ifndef LS_CHECK_SIDES_H
#define LS_CHECK_SIDES_H

#include "pair/pair.h"
#include "result/result.h"

ls_status ls_warn_of_sides(ls_result *result, const ls_pair *pair, ls_error *error);
/* Passes on what the code itself warned of, whatever the verdict. */
ls_status ls_relay_warnings(ls_result *result, const ls_pair *pair, ls_error *error);

#endif
