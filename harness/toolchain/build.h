/* Running the user's compiler, through the cache. Each result is the absolute name of a file in
 * the cache. A failure is LS_E_BUILD, in the compiler's own words. */
#ifndef LS_TOOLCHAIN_BUILD_H
#define LS_TOOLCHAIN_BUILD_H

#include "toolchain/link/parts.h"
#include "toolchain/toolchain.h"

typedef enum ls_product {
    LS_PRODUCT_MODULE, /* A shared library for the worker. */
    LS_PRODUCT_PROGRAM,
} ls_product;

/* A file, and the text of the thunk that calls into it. Either may be NULL. */
typedef struct ls_translation {
    const char *file, *thunk;
    const char *symbol;         /* That the file must define, if it is in neither C nor C++. */
    const char *const *exports; /* What the worker seeks by symbol, NULL-terminated; or NULL. */
    /* From ls_toolchain_open(), for its project and the command of its own language; or NULL. */
    const ls_toolchain *side;
    /* Symbols to link too, if its archives or its project define them; NULL-terminated, or NULL. */
    const char *const *sought;
} ls_translation;

/* All in one: the unit and the toolchain's further sources, compiled and linked. In the module
 * of a side, symbols that the thunk cannot reach may be undefined. */
ls_status ls_build(char **out, const ls_toolchain *toolchain, ls_product product,
                   ls_translation unit, ls_error *error);
/* Gives what such a module is linked from. */
ls_status ls_build_parts(ls_parts *out, const ls_toolchain *toolchain, ls_translation unit,
                         ls_error *error);

/* In steps, for which the toolchains may differ. These leave out the further sources. Compiling a
 * file that is already an object or a library gives that file. `objects` is NULL-terminated, and
 * holds that of the unit. */
ls_status ls_build_object(char **out, const ls_toolchain *toolchain, ls_product product,
                          ls_translation unit, ls_error *error);
ls_status ls_build_link(char **out, const ls_toolchain *toolchain, ls_product product,
                        const char *const *objects, ls_translation unit, ls_error *error);

#endif
