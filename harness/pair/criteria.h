/* What a check judges by. */
#ifndef LS_PAIR_CRITERIA_H
#define LS_PAIR_CRITERIA_H

#include "compare/diff.h"
#include <lockstep/check.h>

typedef struct ls_criteria {
    ls_check_options options;
    ls_rules *rules, *exact_rules;
} ls_criteria;

/* `criteria` starts zeroed, and is cleared even after a failure. `given` may be NULL. */
ls_status ls_criteria_adopt(ls_criteria *criteria, const ls_check_options *given, ls_error *error);
void ls_criteria_clear(ls_criteria *criteria);

#endif
