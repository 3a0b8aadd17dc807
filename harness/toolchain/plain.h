/* Compilers that are not like gcc. Each is given only the flags that it has been seen to take, and
 * an assistant does the steps that it cannot. */
#ifndef LS_TOOLCHAIN_PLAIN_H
#define LS_TOOLCHAIN_PLAIN_H

#include "toolchain/toolchain.h"

/* skills.c. Fills in `skills`. */
ls_status ls_toolchain_learn_skills(ls_toolchain *toolchain, ls_error *error);
/* The reference's compiler if that is like gcc, or else cc, with this one's folders, macros and
 * libraries. */
ls_status ls_toolchain_assistant(ls_toolchain **out, const ls_toolchain *plain, ls_error *error);

#endif
