/* The machine that a toolchain builds for. */
#ifndef LS_TOOLCHAIN_TARGET_TARGET_H
#define LS_TOOLCHAIN_TARGET_TARGET_H

#include "toolchain/toolchain.h"

/* Whether its instruction set is another than this machine's. */
bool ls_target_is_foreign(const ls_toolchain *toolchain);
/* Whether the code of one cannot be linked with that of the other. */
bool ls_targets_differ(const ls_toolchain *one, const ls_toolchain *other);
/* Fails, saying what to do, unless a function that it builds can be called with our values. */
ls_status ls_target_check(const ls_toolchain *toolchain, ls_error *error);
/* Likewise if the file is an object or a library for another machine than its own. */
ls_status ls_target_check_file(const ls_toolchain *toolchain, const char *file, ls_error *error);
/* The name of a program of binutils, such as "objdump", that reads its code; or NULL. */
char *ls_target_tool(const ls_toolchain *toolchain, const char *tool);

/* Adds what starts one of our helpers on the target. That of another machine is built first, from
 * its installed sources and through the cache. */
ls_status ls_target_add_helper(ls_words *argv, ls_words *environment, const ls_toolchain *side,
                               const char *name, ls_error *error);
/* Says that the runner did not start a helper, why, and which runner suits the compiler. */
ls_status ls_target_fail_runner(const ls_toolchain *side, const char *reason, ls_error *error);
/* Adds the lines that LS_HOST_ASK_FEATURES gives under the side's runner. */
ls_status ls_target_features(ls_words *out, const ls_toolchain *side, ls_error *error);

#endif
