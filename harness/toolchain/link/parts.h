/* What a module is linked from. */
#ifndef LS_TOOLCHAIN_LINK_PARTS_H
#define LS_TOOLCHAIN_LINK_PARTS_H

#include "toolchain/project/database.h"

typedef struct ls_parts {
    ls_words objects;
    ls_words flags;    /* That their languages need. */
    bool is_undivided; /* In some object, code that is reached shares a section with other code. */
    const ls_entry **entries; /* Those that the search of a project added. */
    size_t entry_count, entry_capacity;
} ls_parts;

void ls_parts_add(ls_parts *parts, const char *object, const ls_language *language);
bool ls_parts_add_flags(ls_parts *parts, const char *const *flags); /* Whether any was new. */
void ls_parts_clear(ls_parts *parts);
#define LS_AUTO_PARTS __attribute__((cleanup(ls_parts_clear))) ls_parts

#endif
