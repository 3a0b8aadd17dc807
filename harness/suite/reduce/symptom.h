/* What a smaller program must keep, and what it must not gain. */
#ifndef LS_SUITE_REDUCE_SYMPTOM_H
#define LS_SUITE_REDUCE_SYMPTOM_H

#include "result/result.h"

/* Text that is equal for mismatches of one kind, and empty for any other verdict; or NULL. */
char *ls_symptom_of(const ls_result *result);

/* A dict of how often the build command warns of each kind of undefined behaviour in the file.
 * Unless it is `thorough`, it only parses. LS_E_BUILD if the file does not compile. */
ls_status ls_count_warnings(ls_value **out, const char *command, const char *folder,
                            const char *file, bool thorough, ls_error *error);
bool ls_has_new_warnings(const ls_value *counts, const ls_value *before);

#endif
