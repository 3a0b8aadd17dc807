/* Files that are made once for each recipe and for each content of the files that they come from.
 */
#ifndef LS_TOOLCHAIN_CACHE_H
#define LS_TOOLCHAIN_CACHE_H

#include "base/memory.h"
#include "base/text.h"
#include <lockstep/compiled.h>

typedef struct ls_build_site {
    const char *scratch; /* An empty folder, removed afterwards. */
    const char *output;  /* The file to make, in it. */
    ls_words inputs;     /* To fill with the files that were read. */
} ls_build_site;

typedef struct ls_recipe {
    const ls_words *key; /* All that the result depends on, but for the contents of its inputs. */
    const char *folder;  /* That the names of inputs start from. */
    const char *extension;
    bool is_build; /* It counts in ls_cache_builds(). */
    ls_status (*make)(ls_build_site *site, const void *user, ls_error *error);
    const void *user;
} ls_recipe;

/* Gives the absolute name of the result. Of those who ask at once, one makes it and the rest wait.
 * Failures are not kept. */
ls_status ls_cache_get(char **out, ls_cache *cache, const ls_recipe *recipe, ls_error *error);
/* Likewise, but appends the result's contents. */
ls_status ls_cache_get_text(ls_text *out, ls_cache *cache, const ls_recipe *recipe,
                            ls_error *error);

/* `name` made absolute, though it need not exist; the current folder for NULL. */
ls_status ls_make_absolute(char **out, const char *name, ls_error *error);

LS_DEFINE_AUTO(ls_cache, ls_cache_free)

#endif
