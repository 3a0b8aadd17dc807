#include "generate/source/strategy.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include <string.h>

struct ls_strategies {
    const ls_strategy **added;
    size_t count, capacity;
};

/* The built-in ones, then those that were added; NULL past the last. */
static const ls_strategy *strategy_at(const ls_strategies *registry, size_t position) {
    size_t built_in = 0;
    while (ls_built_in_strategies[built_in]) built_in++;
    if (position < built_in) return ls_built_in_strategies[position];
    return registry && position - built_in < registry->count ? registry->added[position - built_in]
                                                             : NULL;
}

static const ls_strategy *find(const ls_strategies *registry, const char *name, size_t length) {
    const ls_strategy *strategy;
    for (size_t i = 0; (strategy = strategy_at(registry, i)); i++)
        if (strlen(strategy->name) == length && !memcmp(strategy->name, name, length)) break;
    return strategy;
}

static ls_status adopt(ls_strategy *out, const ls_strategy *strategy, ls_error *error) {
    *out = (ls_strategy){.size = sizeof *out};
    if (strategy->size <= sizeof strategy->size)
        return ls_fail(error, LS_E_ARGUMENT, "set the strategy's size to sizeof(ls_strategy)");
    return ls_options_adopt(out, strategy, error);
}

ls_status ls_strategies_new(ls_strategies **out, ls_error *error) {
    if (!out)
        return ls_fail(error, LS_E_ARGUMENT, "ls_strategies_new() needs a place for its result");
    *out = calloc(1, sizeof **out);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_strategies_add(ls_strategies *registry, const ls_strategy *strategy, ls_error *error) {
    if (!registry || !strategy)
        return ls_fail(error, LS_E_ARGUMENT, "ls_strategies_add() needs a registry and a strategy");
    ls_strategy whole;
    LS_TRY(adopt(&whole, strategy, error));
    if (!whole.name || !whole.name[0] || strchr(whole.name, ':') || !whole.next)
        return ls_fail(error, LS_E_ARGUMENT,
                       "a strategy needs a name without ':', and a next function");
    if (ls_strategies_find(registry, whole.name))
        return ls_fail(error, LS_E_ARGUMENT, "the strategy name '%s' is taken: choose another",
                       whole.name);
    if (!LS_GROW(registry->added, registry->capacity, registry->count + 1))
        return ls_fail_memory(error);
    registry->added[registry->count++] = strategy;
    return LS_OK;
}

const ls_strategy *ls_strategies_find(const ls_strategies *registry, const char *name) {
    return name ? find(registry, name, strlen(name)) : NULL;
}

void ls_strategies_free(ls_strategies *registry) {
    if (registry) free(registry->added);
    free(registry);
}

ls_status ls_strategy_parse(ls_strategy *out, const char **argument, const ls_strategies *registry,
                            const char *mix, ls_error *error) {
    if (!mix) mix = ls_built_in_strategies[0]->name;
    const size_t length = strcspn(mix, ":");
    *argument = mix[length] ? mix + length + 1 : NULL;
    const ls_strategy *strategy = find(registry, mix, length);
    if (strategy) return adopt(out, strategy, error);

    LS_AUTO_TEXT names = {0};
    for (size_t i = 0; (strategy = strategy_at(registry, i)); i++)
        ls_text_printf(&names, "%s%s", i ? ", " : "", strategy->name);
    return ls_fail(error, LS_E_ARGUMENT, "there is no mixing strategy '%.*s': choose from %s",
                   (int)length, mix, ls_text_string(&names));
}
