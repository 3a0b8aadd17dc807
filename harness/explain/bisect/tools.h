/* What bisection asks of a toolchain beside building. */
#ifndef LS_EXPLAIN_BISECT_TOOLS_H
#define LS_EXPLAIN_BISECT_TOOLS_H

#include "toolchain/toolchain.h"

/* A toolchain in the folder and on the cache of `base`, with another command. */
ls_status ls_toolchain_with_command(ls_toolchain **out, const ls_toolchain *base,
                                    const ls_text *command, ls_error *error);
/* `base`, with further flags: NULL-terminated lists, of which the second may be NULL. */
ls_status ls_toolchain_with_flags(ls_toolchain **out, const ls_toolchain *base,
                                  const char *const *flags, const char *const *more_flags,
                                  ls_error *error);
/* Whether two names, each as its toolchain reads it, are one file. */
bool ls_toolchain_same_file(const ls_toolchain *one, const char *file, const ls_toolchain *other,
                            const char *other_file);

/* Runs a program in the toolchain's folder and appends what it prints. Its failure is LS_E_BUILD.
 */
ls_status ls_tool_run(ls_text *out, const ls_toolchain *toolchain, const ls_words *command,
                      ls_error *error);

#endif
