/* Running the user's compiler, through the cache. Each result is the absolute name of a file in
 * the cache. A failure is LS_E_BUILD, in the compiler's own words. */
#ifndef LS_TOOLCHAIN_BUILD_H
#define LS_TOOLCHAIN_BUILD_H

#include "toolchain/toolchain.h"

typedef enum ls_product {
    LS_PRODUCT_MODULE, /* A shared library for the worker. */
    LS_PRODUCT_PROGRAM,
} ls_product;

/* One translation unit: `file`, followed by the text of `thunk`. Either may be NULL. */
typedef struct ls_translation {
    const char *file, *thunk;
} ls_translation;

/* All in one: the unit and the toolchain's further sources, compiled and linked. */
ls_status ls_build(char **out, const ls_toolchain *toolchain, ls_product product,
                   ls_translation unit, ls_error *error);

/* In steps, for which the toolchains may differ. These leave out the further sources. Compiling a
 * file that is already an object or a library gives that file. `objects` is NULL-terminated. */
ls_status ls_build_object(char **out, const ls_toolchain *toolchain, ls_product product,
                          ls_translation unit, ls_error *error);
ls_status ls_build_link(char **out, const ls_toolchain *toolchain, ls_product product,
                        const char *const *objects, ls_error *error);

/* These two take a path from ls_path_source(), which must outlive what they give. The first gives
 * the unit from which its module is built. The second makes a path like it that runs `module`,
 * which must hold that unit; `toolchain` linked it, and is not needed afterwards. */
ls_translation ls_path_translation(const ls_path *source);
ls_status ls_path_on_module(ls_path **out, const ls_path *source, const char *module,
                            const ls_toolchain *toolchain, ls_error *error);
/* The path built again with the macros of probe.h compiled in; it must outlive that. Gives NULL for
 * a path that is not built from source, which is traced as it is. */
ls_status ls_path_with_probes(ls_path **out, const ls_path *base, ls_error *error);

#endif
