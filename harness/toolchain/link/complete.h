/* Linking a module of just what its thunk reaches, from wherever that is defined. */
#ifndef LS_TOOLCHAIN_LINK_COMPLETE_H
#define LS_TOOLCHAIN_LINK_COMPLETE_H

#include "toolchain/build.h"

typedef struct ls_parts {
    ls_words objects;
    ls_words flags;    /* That their languages need. */
    bool is_undivided; /* In some object, code that is reached shares a section with other code. */
} ls_parts;

void ls_parts_add(ls_parts *parts, const char *object, const ls_language *language);
void ls_parts_clear(ls_parts *parts);
#define LS_AUTO_PARTS __attribute__((cleanup(ls_parts_clear))) ls_parts

/* Adds to the parts what they lack: the runtimes of languages, and files of the side's project.
 * What is missing then is LS_E_BUILD, which lists it all. But if the parts are undivided, it may
 * be out of reach, so it is an error only once a call touches it. */
ls_status ls_link_completely(char **out, const ls_toolchain *toolchain, ls_translation unit,
                             ls_parts *parts, ls_error *error);

#endif
