/* Libraries that a side is linked with so that their code is tested. Each list holds absolute
 * names, and is NULL-terminated. */
#ifndef LS_TOOLCHAIN_LINK_PROVIDER_H
#define LS_TOOLCHAIN_LINK_PROVIDER_H

#include "toolchain/toolchain.h"

/* Keeps the compiler from putting its own code in place of a call, as it does for sqrt, where one
 * of the libraries replaces that function of libc or libm. */
ls_status ls_providers_prefer(ls_toolchain *toolchain, const char *const *libraries,
                              ls_error *error);
/* Whether nm shows that the module takes no symbol from any of them. */
ls_status ls_providers_are_unused(bool *out, const char *module, const char *const *libraries,
                                  ls_error *error);

#endif
