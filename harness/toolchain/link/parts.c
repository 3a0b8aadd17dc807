#include "toolchain/link/parts.h"

#include "toolchain/words.h"

bool ls_parts_add_flags(ls_parts *parts, const char *const *flags) {
    const size_t count = parts->flags.count;
    for (; flags && *flags; flags++)
        if (!ls_list_contains(ls_words_list(&parts->flags), *flags))
            ls_words_add(&parts->flags, *flags);
    return parts->flags.count > count;
}

void ls_parts_add(ls_parts *parts, const char *object, const ls_language *language) {
    ls_words_add(&parts->objects, object);
    ls_parts_add_flags(parts, language->link_flags);
    parts->is_undivided |= !language->is_divisible && !ls_is_shared_library(object);
}

void ls_parts_clear(ls_parts *parts) {
    ls_words_clear(&parts->objects);
    ls_words_clear(&parts->flags);
    free(parts->entries);
}
