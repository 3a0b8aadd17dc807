/* For the compare functions of this folder's custom types. */
#ifndef LS_FILES_IGNORED_H
#define LS_FILES_IGNORED_H

#include "compare/site.h"

/* Whether --ignore covers this step of the object that is being compared. */
static inline ls_status ls_comparer_ignores(bool *out, ls_comparer *comparer, const char *step) {
    const ls_place_step part = {.parent = comparer->object, .text = step};
    return ls_site_ignored(out, comparer, &part);
}

#endif
