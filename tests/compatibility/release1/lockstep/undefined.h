/* Whether a failure is the source's own fault. See docs/programs.md. */
#ifndef LOCKSTEP_UNDEFINED_H
#define LOCKSTEP_UNDEFINED_H

#include <lockstep/check.h>

LS_BEGIN_DECLS

/* Builds `path` again with UBSan and ASan, and makes the calls of a failed result on that build.
 * The result keeps its verdict. It gains the note "undefined" and the detail "undefined_behaviour",
 * which say what was found and where, or that nothing was, or why the sanitizers could not run.
 * `path` is from ls_path_source() or ls_path_program(); `options` are those of the check. */
LS_API ls_status ls_find_undefined(ls_result *result, const ls_path *path,
                                   const ls_check_options *options, ls_error *error);

LS_END_DECLS
#endif
