/* Asking the dynamic loader which libraries it would load, without running any of their code. */
#ifndef LS_TOOLCHAIN_LINK_LOADER_H
#define LS_TOOLCHAIN_LINK_LOADER_H

#include "toolchain/build.h"

/* LS_E_BUILD, naming both files, unless the site's output would load the very libraries that are
 * among the `linked` files. It then adds to `remedy` the folders of a run path that may mend it. */
ls_status ls_loader_check_build(ls_words *remedy, const ls_toolchain *toolchain, ls_product product,
                                const ls_words *linked, ls_build_site *site, ls_error *error);
/* Likewise, if LD_LIBRARY_PATH would keep a ready library from one that its run path leads to. */
ls_status ls_loader_check_library(const char *library, const char *folder, ls_error *error);

#endif
