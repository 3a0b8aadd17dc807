#include "toolchain/build.h"

#include "base/error.h"
#include "base/file.h"
#include "toolchain/link/complete.h"
#include "toolchain/link/symbols.h"
#include "toolchain/step.h"
#include <string.h>

enum { MOST_NAMES_SHOWN = 12 };

/* The thunk is part of the file's translation unit where that is C or C++. */
static const ls_language *language_of_thunk(ls_translation unit) {
    const ls_language *language = unit.file ? ls_language_of(unit.file) : &ls_language_c;
    return language->dialect ? language : &ls_language_c;
}

static bool is_parsed(ls_translation unit) {
    return !unit.file || ls_language_of(unit.file)->dialect;
}

/* Runs a step with the toolchain that goes with the step's own, for the language of its unit. */
static ls_status run_translated(char **out, ls_step step, ls_error *error) {
    LS_AUTO(ls_toolchain) *own = NULL;
    const bool is_further = step.unit.file && !step.unit.thunk && !step.objects;
    if (is_further)
        LS_TRY(ls_toolchain_derive(&own, step.toolchain, step.unit.side, step.unit.file, error));
    else if (language_of_thunk(step.unit) != step.toolchain->language)
        LS_TRY(ls_toolchain_translate(&own, step.toolchain, language_of_thunk(step.unit), error));
    if (own) step.toolchain = own;
    return ls_step_run(out, &step, error);
}

static ls_status compile(char **out, ls_step step, ls_error *error) {
    if (!step.unit.file || !ls_is_linker_input(step.unit.file))
        return run_translated(out, step, error);
    *out = ls_file_join(step.toolchain->folder, step.unit.file);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status add_part(ls_parts *parts, ls_step step, ls_translation unit, ls_error *error) {
    LS_AUTO(char) *object = NULL;
    step.unit = unit;
    LS_TRY(compile(&object, step, error));
    ls_parts_add(parts, object, unit.thunk ? &ls_language_c : ls_language_of(unit.file));
    return parts->objects.failed || parts->flags.failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status add_further_parts(ls_parts *parts, ls_step step, ls_error *error) {
    for (const char *const *file = ls_words_list(&step.toolchain->with); *file; file++)
        LS_TRY(add_part(parts, step, (ls_translation){*file, .side = step.unit.side}, error));
    return LS_OK;
}

/* Otherwise a function of that name in the C library or in a further file would run instead. */
static ls_status require_symbol(const char *object, ls_translation unit, ls_error *error) {
    LS_AUTO_WORDS functions = {0};
    LS_TRY(ls_symbols_defined(NULL, &functions, object, error));
    if (ls_list_contains(ls_words_list(&functions), unit.symbol)) return LS_OK;
    /* Compilers and macros add to a name, as in `__module_MOD_f` and `f_avx2`. */
    LS_AUTO_TEXT names = {0};
    size_t shown = 0;
    for (size_t i = 0; i < functions.count && shown < MOST_NAMES_SHOWN; i++)
        if (functions.count <= MOST_NAMES_SHOWN || strcasestr(functions.items[i], unit.symbol))
            ls_text_printf(&names, "%s%.100s", shown++ ? ", " : "; it has ", functions.items[i]);
    return ls_fail(error, LS_E_BUILD, "%s defines no global function with the symbol %s%s",
                   unit.file, unit.symbol, ls_text_string(&names));
}

static ls_status add_own_parts(ls_parts *parts, ls_step step, ls_error *error) {
    const ls_translation unit = step.unit;
    if (is_parsed(unit)) return add_part(parts, step, unit, error);
    LS_TRY(add_part(parts, step, (ls_translation){.thunk = unit.thunk}, error));
    LS_TRY(add_part(parts, step, (ls_translation){unit.file, .side = unit.side}, error));
    return require_symbol(parts->objects.items[parts->objects.count - 1], unit, error);
}

static ls_status build_from(char **out, ls_parts *parts, ls_step step, ls_error *error) {
    step.is_divided = true;
    LS_TRY(add_own_parts(parts, step, error));
    LS_TRY(add_further_parts(parts, step, error));
    return ls_link_completely(out, step.toolchain, step.unit, parts, error);
}

static ls_status build_in_parts(char **out, ls_step step, ls_error *error) {
    LS_AUTO_PARTS parts = {0};
    return build_from(out, &parts, step, error);
}

ls_status ls_build_parts(ls_parts *out, const ls_toolchain *toolchain, ls_translation unit,
                         ls_error *error) {
    LS_AUTO(char) *module = NULL;
    return build_from(&module, out, (ls_step){toolchain, LS_PRODUCT_MODULE, .unit = unit}, error);
}

static ls_status build_whole(char **out, ls_step step, ls_words *missing, ls_error *error) {
    LS_AUTO_PARTS parts = {0};
    LS_TRY(add_further_parts(&parts, step, error));
    step.objects = ls_words_list(&parts.objects);
    step.link_flags = ls_words_list(&parts.flags);
    step.missing = missing;
    return run_translated(out, step, error);
}

ls_status ls_build(char **out, const ls_toolchain *toolchain, ls_product product,
                   ls_translation unit, ls_error *error) {
    *out = NULL;
    const ls_step step = {toolchain, product, .unit = unit};
    if (product == LS_PRODUCT_PROGRAM) return build_whole(out, step, NULL, error);
    if (!is_parsed(unit) || unit.sought || (unit.side && unit.side->project))
        return build_in_parts(out, step, error);
    /* One run of the compiler serves most files. A preloaded library may define anything. */
    LS_AUTO_WORDS missing = {0};
    LS_TRY(build_whole(out, step, getenv("LD_PRELOAD") ? NULL : &missing, error));
    if (!missing.count) return LS_OK;
    if (unit.side) return build_in_parts(out, step, error);
    return ls_fail(error, LS_E_BUILD, "undefined symbol: %s", missing.items[0]);
}

ls_status ls_build_object(char **out, const ls_toolchain *toolchain, ls_product product,
                          ls_translation unit, ls_error *error) {
    /* The caller has chosen the flags, so the project has no say. */
    unit.side = NULL;
    return compile(out, (ls_step){toolchain, product, .unit = unit}, error);
}

ls_status ls_build_link(char **out, const ls_toolchain *toolchain, ls_product product,
                        const char *const *objects, ls_translation unit, ls_error *error) {
    LS_AUTO_WORDS missing = {0};
    const ls_step step = {toolchain, product, .objects = objects,
                          .missing = product == LS_PRODUCT_MODULE ? &missing : NULL};
    LS_TRY(ls_step_run(out, &step, error));
    if (!missing.count && !unit.sought) return LS_OK;
    free(LS_TAKE(*out));
    LS_AUTO_PARTS parts = {0};
    for (; *objects; objects++) ls_parts_add(&parts, *objects, &ls_language_built);
    return ls_link_completely(out, toolchain, unit, &parts, error);
}
