/* compile_commands.json: how a project compiles each of its files. */
#ifndef LS_TOOLCHAIN_PROJECT_DATABASE_H
#define LS_TOOLCHAIN_PROJECT_DATABASE_H

#include "format/slice.h"
#include "toolchain/languages/language.h"

typedef struct ls_entry {
    char *file, *folder; /* Absolute; the file with links resolved, if it exists. */
    char *output;        /* As written, or "". Those of one target start alike. */
    /* The compiler and its flags, but for those that name this run's input and outputs, and those
     * that need the project to have been built. */
    ls_words command;
    const ls_language *language;
} ls_entry;

typedef struct ls_database {
    ls_shared shared;
    size_t count;
    ls_entry *entries;
} ls_database;

/* `place` is the file, or its folder. */
ls_status ls_database_open(ls_database **out, const char *place, ls_cache *cache, ls_error *error);
/* Relative folders start from `folder`. */
ls_status ls_database_parse(ls_database **out, ls_slice text, const char *folder, ls_error *error);
void ls_database_close(ls_database *database); /* Accepts NULL. */
LS_DEFINE_AUTO(ls_database, ls_database_close)

size_t ls_common_length(const char *one, const char *other); /* Of the start that they share. */

#endif
