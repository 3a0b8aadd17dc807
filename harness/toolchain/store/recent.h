/* What the checks of one run share in memory, so that each does not read it from the cache anew. */
#ifndef LS_TOOLCHAIN_STORE_RECENT_H
#define LS_TOOLCHAIN_STORE_RECENT_H

#include "toolchain/store/digest.h"
#include <pthread.h>

/* The first member of a struct that threads share, and that none changes once it is kept. */
typedef struct ls_shared {
    _Atomic size_t references;
    void (*clear)(struct ls_shared *shared);
} ls_shared;

/* A zeroed struct of `size` bytes with one reference; or NULL. */
void *ls_shared_new(size_t size, void (*clear)(ls_shared *shared));
void ls_shared_release(ls_shared *shared); /* Accepts NULL. */

enum { LS_RECENT_SLOTS = 64 };

/* The checks of a file follow one another, so only the latest few things are kept. */
typedef struct ls_recent {
    pthread_mutex_t lock;
    struct {
        ls_digest key;
        ls_shared *item;
    } slots[LS_RECENT_SLOTS];
    size_t added;
} ls_recent;

#define LS_RECENT_INIT ((ls_recent){.lock = PTHREAD_MUTEX_INITIALIZER})

void *ls_recent_find(ls_recent *recent, ls_digest key); /* A new reference; or NULL. */
void ls_recent_keep(ls_recent *recent, ls_digest key, ls_shared *item); /* Takes its own. */
void ls_recent_clear(ls_recent *recent);

#endif
