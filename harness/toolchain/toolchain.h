/* Build options, checked and owned, with the compiler that they name identified. */
#ifndef LS_TOOLCHAIN_TOOLCHAIN_H
#define LS_TOOLCHAIN_TOOLCHAIN_H

#include "signature/unit.h"
#include "toolchain/cache.h"

/* Threads may share one. */
typedef struct ls_toolchain {
    ls_words compile; /* The command and the flags, but for those in `link`. */
    ls_words link;    /* What matters to the linker alone; it goes after the objects. */
    ls_words with;
    char *folder;      /* Absolute. */
    char *description; /* For reports: the command, and the compiler's version. */
    char *version;     /* The first line that --version prints. */
    char *identity;    /* Changes when the compiler's files do. */
    bool is_script;    /* Then its files say nothing of the compiler that it starts. */
    ls_cache *cache, *own_cache;
} ls_toolchain;

/* Uses all of the options, which may be NULL, but `backward` and `globals`. */
ls_status ls_toolchain_new(ls_toolchain **out, const ls_build_options *given, ls_error *error);
void ls_toolchain_free(ls_toolchain *toolchain);
LS_DEFINE_AUTO(ls_toolchain, ls_toolchain_free)

/* Adds to a cache key what the result of a command depends on beside its words and inputs. */
void ls_toolchain_add_key(ls_words *key, const ls_toolchain *toolchain, const ls_words *command);

/* The declarations of a file, from the cache if it can. `wanted` is as for ls_unit_parse(). */
ls_status ls_toolchain_parse(ls_unit **out, const ls_toolchain *toolchain, const char *file,
                             const char *wanted, ls_error *error);

/* The sanitizer library that must be loaded before a module of this toolchain; or NULL. */
ls_status ls_toolchain_runtime(char **out, const ls_toolchain *toolchain, ls_error *error);
bool ls_toolchain_is_sanitizing_clang(const ls_toolchain *toolchain);

/* An object file or a library, by its name. */
bool ls_is_linker_input(const char *file);
bool ls_is_shared_library(const char *file);

#endif
