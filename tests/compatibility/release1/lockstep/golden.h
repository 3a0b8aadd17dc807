/* Recording a reference, to check against it where it cannot run. See docs/goldens.md. */
#ifndef LOCKSTEP_GOLDEN_H
#define LOCKSTEP_GOLDEN_H

#include <lockstep/check.h>

LS_BEGIN_DECLS

/* Runs the cases that ls_check_search() would, and stores them with their outcomes and rounding
 * noise in one file of the folder, named for the check. The verdict is LS_PASS if it was written;
 * otherwise the result says what was wrong with the reference, and an older file stays whole. */
LS_API ls_status ls_record(ls_result **out, const ls_path *reference, const char *folder,
                           const ls_check_options *options, ls_error *error);

/* A recording as a reference, for which ls_check_search() runs the recorded cases. `location` is
 * its file, or a folder in which `check`, a check's name, finds it. `signature` is the candidate's,
 * or NULL if that has none; it must have the recorded types. */
LS_API ls_status ls_path_golden(ls_path **out, const char *location, const char *check,
                                const ls_signature *signature, ls_error *error);

LS_END_DECLS
#endif
