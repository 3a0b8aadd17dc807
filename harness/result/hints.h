/* Notes on tolerances and patterns that did not do what their user would expect. */
#ifndef LS_RESULT_HINTS_H
#define LS_RESULT_HINTS_H

#include "compare/diff.h"
#include "result/result.h"

/* Names each pattern that matched no place. `exact_rules` is NULL for files; for calls, it is the
 * other set that they were compared under. */
ls_status ls_advise_on_patterns(ls_result *result, const ls_rules *rules,
                                const ls_rules *exact_rules, ls_error *error);
/* Says so if a pass owes a large relative error to the default atol. */
ls_status ls_advise_on_atol(ls_result *result, const ls_rules *rules, ls_error *error);

#endif
