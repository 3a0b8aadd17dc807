/* Linking a module of just what its thunk reaches, from wherever that is defined. */
#ifndef LS_TOOLCHAIN_LINK_COMPLETE_H
#define LS_TOOLCHAIN_LINK_COMPLETE_H

#include "toolchain/build.h"
#include "toolchain/link/parts.h"

/* Adds to the parts what they lack: the runtimes of languages, and files of the side's project.
 * What is missing then is LS_E_BUILD, which lists it all. But if the parts are undivided, it may
 * be out of reach, so it is an error only once a call touches it. */
ls_status ls_link_completely(char **out, const ls_toolchain *toolchain, ls_translation unit,
                             ls_parts *parts, ls_error *error);

#endif
