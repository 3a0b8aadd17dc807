#include "path/compiled/source_file.h"

#include "base/error.h"
#include "path/compiled/thunk.h"
#include <string.h>

/* Thunks for these change nothing in how the file compiles, so every check's build has them all. */
bool ls_is_in_shared_thunk(const ls_source_file *source, const ls_function *function) {
    return function->is_defined && (!function->is_static || source->keeps_statics) &&
           !function->is_inline && strcmp(function->name, "main") != 0 &&
           ls_thunk_check(function->name, function->signature, NULL) == LS_OK;
}

/* gcc does at -O0, which also makes each build of its own cost as much as the whole file. */
static bool keeps_statics(const ls_toolchain *toolchain) {
    static const char *const pruning[] = {"-flto", "-ftoplevel-reorder", "-ffunction-sections",
                                          "-fwhole-program", NULL};
    for (size_t i = 0; i < toolchain->compile.count; i++)
        if (ls_starts_with_any(toolchain->compile.items[i], pruning)) return false;
    return toolchain->is_transparent && !ls_toolchain_is_clang(toolchain) &&
           !ls_toolchain_macro(toolchain, "__OPTIMIZE__");
}

/* A cache that outlives a run must notice files that change. */
static void keep(const ls_toolchain *toolchain, ls_digest key, ls_shared *item) {
    if (toolchain->cache->is_for_one_run) ls_recent_keep(&toolchain->cache->recent, key, item);
}

static bool name_source(ls_digest *out, const ls_toolchain *toolchain, const char *file) {
    const ls_words *const lists[] = {&toolchain->compile, &toolchain->link, &toolchain->with};
    LS_AUTO_WORDS words = {0};
    ls_words_add_all(&words, (const char *[]){toolchain->context.hex, file, NULL});
    for (size_t i = 0; i < LS_LENGTH_OF(lists); i++) {
        ls_words_add(&words, "");
        ls_words_add_all(&words, ls_words_list(lists[i]));
    }
    return ls_digest_words(out, &words);
}

static void clear_source(ls_shared *shared) {
    ls_source_file *source = (ls_source_file *)shared;
    ls_unit_free(source->unit);
    free(source->thunk);
}

void ls_source_file_close(ls_source_file *source) { ls_shared_release((ls_shared *)source); }

LS_DEFINE_AUTO(ls_source_file, ls_source_file_close)

static char *write_shared_thunk(const ls_source_file *source) {
    const ls_unit *unit = source->unit;
    ls_text thunk = {0};
    for (size_t i = 0; i < unit->function_count; i++) {
        const ls_function *function = &unit->functions[i];
        if (!ls_is_in_shared_thunk(source, function)) continue;
        ls_thunk_add_assumptions(&thunk, &function->assumptions);
        ls_thunk_add_function(&thunk, function->name, function->signature, LS_LINK_BY_NAME);
    }
    return ls_text_take(&thunk);
}

ls_status ls_source_file_open(ls_source_file **out, const ls_toolchain *toolchain, const char *file,
                              ls_error *error) {
    ls_digest key;
    if (!name_source(&key, toolchain, file)) return ls_fail_memory(error);
    if ((*out = ls_recent_find(&toolchain->cache->recent, key))) return LS_OK;
    LS_AUTO(ls_source_file) *source = ls_shared_new(sizeof *source, clear_source);
    if (!source) return ls_fail_memory(error);
    source->key = key;
    source->keeps_statics = keeps_statics(toolchain);
    LS_TRY(ls_toolchain_parse(&source->unit, toolchain, file, NULL, error));
    if (!(source->thunk = write_shared_thunk(source))) return ls_fail_memory(error);
    keep(toolchain, key, &source->shared);
    *out = LS_TAKE(source);
    return LS_OK;
}

typedef struct shared_module {
    ls_shared shared;
    char *file; /* NULL if it does not build. */
} shared_module;

static void clear_module(ls_shared *shared) { free(((shared_module *)shared)->file); }

char *ls_source_file_build(const ls_source_file *source, const ls_toolchain *toolchain,
                           const char *file, const char *more) {
    ls_digest key;
    if (!name_source(&key, toolchain, file)) return NULL;
    LS_AUTO_WORDS words = {0};
    ls_words_add_all(&words, (const char *[]){source->key.hex, key.hex, more, NULL});
    if (!*source->thunk || !ls_digest_words(&key, &words)) return NULL;
    shared_module *module = ls_recent_find(&toolchain->cache->recent, key);
    if (!module) {
        LS_AUTO(char) *thunk = ls_format("%s%s", source->thunk, more);
        if (!thunk || !(module = ls_shared_new(sizeof *module, clear_module))) return NULL;
        ls_build(&module->file, toolchain, LS_PRODUCT_MODULE,
                 (ls_translation){file, .thunk = thunk}, NULL);
        keep(toolchain, key, &module->shared);
    }
    char *built = module->file ? strdup(module->file) : NULL;
    ls_shared_release(&module->shared);
    return built;
}
