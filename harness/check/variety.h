/* Whether the reference's outputs ever varied. Two sides that give one answer to every input, as
 * they do with a table that nobody filled, agree whatever their faults. */
#ifndef LS_CHECK_VARIETY_H
#define LS_CHECK_VARIETY_H

#include "pair/place.h"
#include "result/result.h"

typedef struct ls_variety ls_variety;

ls_variety *ls_variety_new(void); /* Or NULL. */
/* Adds a case that passed, with the places that were compared. */
ls_status ls_variety_add(ls_variety *variety, const ls_pair *pair, const ls_value *call,
                         const ls_places *places, ls_error *error);
/* Adds the warning, if it is due. */
ls_status ls_variety_warn(ls_result *result, const ls_variety *variety, const ls_pair *pair,
                          ls_error *error);
void ls_variety_free(ls_variety *variety);

#endif
