/* On x86-64, code that was compiled for a program finds the variables of shared libraries, such as
 * stderr and std::cout, at a fixed distance from itself. In a module only the loader can fill that
 * distance in, which the linker allows only if it takes the code to be writable. */
#ifndef LS_TOOLCHAIN_LINK_RELOCATION_H
#define LS_TOOLCHAIN_LINK_RELOCATION_H

#include "base/text.h"

/* By what the linker printed. */
bool ls_link_needs_relocatable_code(const char *messages);
/* Adds the name of such a copy, in `folder`, of each object and archive; a shared library stays. */
ls_status ls_copy_as_relocatable(ls_words *out, const char *const *objects, const char *folder,
                                 ls_error *error);

#endif
