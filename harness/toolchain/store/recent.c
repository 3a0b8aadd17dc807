#include "toolchain/store/recent.h"

#include <stdlib.h>
#include <string.h>

void *ls_shared_new(size_t size, void (*clear)(ls_shared *shared)) {
    ls_shared *shared = calloc(1, size);
    if (!shared) return NULL;
    shared->references = 1;
    shared->clear = clear;
    return shared;
}

void ls_shared_release(ls_shared *shared) {
    if (!shared || --shared->references) return;
    shared->clear(shared);
    free(shared);
}

void *ls_recent_find(ls_recent *recent, ls_digest key) {
    ls_shared *found = NULL;
    pthread_mutex_lock(&recent->lock);
    for (size_t i = 0; i < LS_RECENT_SLOTS && !found; i++)
        if (strcmp(recent->slots[i].key.hex, key.hex) == 0) found = recent->slots[i].item;
    if (found) found->references++;
    pthread_mutex_unlock(&recent->lock);
    return found;
}

void ls_recent_keep(ls_recent *recent, ls_digest key, ls_shared *item) {
    item->references++;
    pthread_mutex_lock(&recent->lock);
    const size_t slot = recent->added++ % LS_RECENT_SLOTS;
    ls_shared *oldest = recent->slots[slot].item;
    recent->slots[slot].key = key;
    recent->slots[slot].item = item;
    pthread_mutex_unlock(&recent->lock);
    ls_shared_release(oldest);
}

void ls_recent_clear(ls_recent *recent) {
    for (size_t i = 0; i < LS_RECENT_SLOTS; i++) ls_shared_release(recent->slots[i].item);
    pthread_mutex_destroy(&recent->lock);
}
