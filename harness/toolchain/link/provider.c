#include "toolchain/link/provider.h"

#include "base/error.h"
#include "toolchain/link/symbols.h"
#include "value/value.h"
#include <dlfcn.h>
#include <gnu/lib-names.h>

/* What nm cannot read, such as a linker script, gives no symbols. The link has the last word. */
static ls_status list_symbols(ls_words *out, const char *file, ls_symbol_listing listing,
                              ls_error *error) {
    return ls_symbols_list(out, file, listing, NULL) == LS_E_MEMORY ? ls_fail_memory(error) : LS_OK;
}

static ls_status list_provided(ls_words *out, const char *library, ls_error *error) {
    return list_symbols(out, library,
                        ls_is_shared_library(library) ? LS_SYMBOLS_EXPORTED : LS_SYMBOLS_EXTERNAL,
                        error);
}

ls_status ls_providers_prefer(ls_toolchain *toolchain, const char *const *libraries,
                              ls_error *error) {
    if (!ls_toolchain_is_like_gcc(toolchain)) return LS_OK;
    LS_AUTO_WORDS provided = {0};
    for (; *libraries; libraries++) LS_TRY(list_provided(&provided, *libraries, error));
    void *standard = dlopen(LIBM_SO, RTLD_LAZY); /* Its scope holds libc too. */
    if (!standard) return ls_fail_memory(error);
    for (const char *const *name = ls_words_list(&provided); *name; name++) {
        if (**name == '_' || !dlsym(standard, *name)) continue;
        LS_AUTO(char) *flag = ls_format("-fno-builtin-%s", *name);
        ls_words_add(&toolchain->compile, flag);
    }
    dlclose(standard);
    return toolchain->compile.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status may_use(bool *out, const char *module, const char *library, ls_error *error) {
    LS_AUTO_WORDS provided = {0}, taken = {0};
    LS_TRY(list_provided(&provided, library, error));
    /* What comes from an archive is part of the module, and may have become local there. */
    LS_TRY(list_symbols(&taken, module,
                        ls_is_shared_library(library) ? LS_SYMBOLS_NEEDED : LS_SYMBOLS_OWN, error));
    LS_AUTO(ls_value) *names = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < taken.count; i++)
        if (ls_put_field(names, taken.items[i], ls_null()) != LS_OK) return ls_fail_memory(error);
    *out = !provided.count || !taken.count;
    for (size_t i = 0; i < provided.count && !*out; i++)
        *out = ls_field(names, provided.items[i]) != NULL;
    return LS_OK;
}

ls_status ls_providers_are_unused(bool *out, const char *module, const char *const *libraries,
                                  ls_error *error) {
    bool is_used = !*libraries;
    for (; *libraries && !is_used; libraries++)
        LS_TRY(may_use(&is_used, module, *libraries, error));
    *out = !is_used;
    return LS_OK;
}
