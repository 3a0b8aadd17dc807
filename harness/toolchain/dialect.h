/* Flags for libclang that stand for what preprocessing leaves open. Each comes from asking the
 * user's compiler, never from reading its flags. */
#ifndef LS_TOOLCHAIN_DIALECT_H
#define LS_TOOLCHAIN_DIALECT_H

#include "toolchain/toolchain.h"

/* The target, the standard, the sign of `char`, layouts, and keywords that libclang lacks. */
ls_status ls_dialect_read(ls_words *dialect, const ls_toolchain *toolchain, ls_error *error);

#endif
