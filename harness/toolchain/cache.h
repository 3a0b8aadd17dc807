/* Files that are made once for each recipe and for each state of the files that they come from. */
#ifndef LS_TOOLCHAIN_CACHE_H
#define LS_TOOLCHAIN_CACHE_H

#include "base/memory.h"
#include "toolchain/store/digest.h"
#include "toolchain/store/inputs.h"
#include "toolchain/store/recent.h"
#include <lockstep/compiled.h>

/* Set the first three, if at all, before its first use. */
struct ls_cache {
    bool is_afresh; /* Nothing from an earlier run is used. */
    /* The handle lasts for one run. Otherwise each toolchain is a run of its own. */
    bool is_for_one_run;
    uint64_t limit; /* In bytes. */
    ls_digest run;
    char *folder;     /* Within the user's folder, which may hold other things. */
    ls_recent recent; /* Empty unless it lasts for one run. */
    _Atomic uint64_t builds;
    _Atomic int presence; /* A descriptor whose lock keeps others from trimming; or -1. */
};

typedef struct ls_build_site {
    const char *scratch; /* An empty folder, removed afterwards. */
    const char *output;  /* The file to make, in it. */
    ls_inputs inputs;    /* To fill in. */
} ls_build_site;

typedef struct ls_recipe {
    const ls_words *key; /* All that the result depends on, but for its inputs. */
    const char *folder;  /* That the names of inputs start from. */
    ls_digest run;       /* A result with an unknown input serves this run alone. */
    const char *extension;
    bool is_build; /* It counts in ls_cache_builds(). */
    ls_status (*make)(ls_build_site *site, const void *user, ls_error *error);
    const void *user;
} ls_recipe;

/* Gives the absolute name of the result, which lasts as long as the handle. Of those who ask at
 * once, one makes it and the rest wait. Failures are not kept. */
ls_status ls_cache_get(char **out, ls_cache *cache, const ls_recipe *recipe, ls_error *error);
/* Likewise, but appends the result's contents. */
ls_status ls_cache_get_text(ls_text *out, ls_cache *cache, const ls_recipe *recipe,
                            ls_error *error);
/* Fails, saying what to do, if the file system forbids running what is built there. */
ls_status ls_cache_require_execution(const ls_cache *cache, ls_error *error);

/* `name` made absolute, though it need not exist; the current folder for NULL. */
ls_status ls_make_absolute(char **out, const char *name, ls_error *error);

LS_DEFINE_AUTO(ls_cache, ls_cache_free)

#endif
