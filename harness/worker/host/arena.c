#include "worker/host/arena.h"

#include "worker/host/host.h"
#include <string.h>
#include <sys/mman.h>

enum {
    WIDE_GUARD = 1 << 23, /* So that an access far off is still blamed on its buffer. */
    USUAL_CAPACITY = 1 << 16,
    CANARY_SIZE = LS_HOST_CANARY_SIZE,
    CANARY_BYTE = 0xA5,
    MOST_SHELVED = 1 << 10,
};

typedef struct arena {
    char *start; /* Of the usable memory, which has a guard on each side. */
    size_t capacity, guard;
    char *buffer;
    size_t size, canary_before, canary_after;
} arena;

typedef struct arena_set {
    arena arenas[LS_HOST_MAX_BUFFERS];
    char *addresses[LS_HOST_MAX_BUFFERS];
    uint32_t used;
} arena_set;

static arena_set usual_set, *racers_sets[LS_HOST_MOST_RACERS];
static _Thread_local arena_set *set = &usual_set;

void ls_arenas_choose(uint32_t racer) {
    if (!racers_sets[racer])
        racers_sets[racer] = ls_host_map(sizeof *set, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    set = racers_sets[racer];
}

/* Arenas past the number of arguments hold rows, which may be many, so they take less room. */
static void reserve(arena *place, size_t needed) {
    if (needed <= place->capacity) return;
    if (place->start) munmap(place->start - place->guard, place->capacity + 2 * place->guard);
    const bool is_for_row = place - set->arenas >= LS_HOST_MAX_ARGUMENTS;
    place->guard = is_for_row ? USUAL_CAPACITY : WIDE_GUARD;
    place->capacity = is_for_row ? ls_page_size : USUAL_CAPACITY;
    while (place->capacity < needed) place->capacity *= 2;
    char *whole = ls_host_map(place->capacity + 2 * place->guard, PROT_NONE, MAP_PRIVATE);
    place->start = whole + place->guard;
    if (mprotect(place->start, place->capacity, PROT_READ | PROT_WRITE) != 0)
        ls_host_refuse("there is no memory for a buffer of %zu bytes", needed);
}

static size_t at_most(size_t size, size_t limit) { return size < limit ? size : limit; }

static char *place_buffer(arena *place, const ls_host_buffer *buffer, ls_host_placement placement) {
    const size_t size = buffer->size;
    reserve(place, size + 2 * (CANARY_SIZE + buffer->alignment));
    const size_t offset = ls_host_place(buffer, placement, place->capacity);
    place->buffer = place->start + offset;
    place->size = size;
    place->canary_before = at_most(offset, CANARY_SIZE);
    place->canary_after = at_most(place->capacity - offset - size, CANARY_SIZE);
    memset(place->buffer - place->canary_before, CANARY_BYTE, place->canary_before);
    memset(place->buffer + size, CANARY_BYTE, place->canary_after);
    return place->buffer;
}

char *const *ls_arenas_place(const ls_host_buffer *buffers, uint32_t count,
                             ls_host_placement placement) {
    for (set->used = 0; set->used < count; set->used++)
        set->addresses[set->used] =
            place_buffer(&set->arenas[set->used], &buffers[set->used], placement);
    return set->addresses;
}

static arena shelf[MOST_SHELVED];
static uint32_t shelved;

static void swap_with_shelf(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const arena own = set->arenas[i];
        set->arenas[i] = shelf[shelved + i];
        shelf[shelved + i] = own;
        set->addresses[i] = set->arenas[i].buffer;
    }
}

bool ls_arenas_shelve(void) {
    if (set->used > MOST_SHELVED - shelved) return false;
    swap_with_shelf(set->used);
    shelved += set->used;
    set->used = 0;
    return true;
}

char *const *ls_arenas_unshelve(uint32_t count) {
    shelved -= count;
    swap_with_shelf(count);
    set->used = count;
    return set->addresses;
}

static const char *first_damage(const char *canary, size_t size) {
    const char intact = (char)CANARY_BYTE;
    if (!size || (*canary == intact && memcmp(canary, canary + 1, size - 1) == 0)) return NULL;
    while (*canary == intact) canary++;
    return canary;
}

bool ls_arenas_find_damage(ls_host_failure *failure) {
    for (const arena *place = set->arenas; place < set->arenas + set->used; place++) {
        const char *damage = first_damage(place->buffer + place->size, place->canary_after);
        if (!damage)
            damage = first_damage(place->buffer - place->canary_before, place->canary_before);
        if (damage) return ls_arenas_locate(failure, damage);
    }
    return false;
}

bool ls_arenas_locate(ls_host_failure *failure, const void *address) {
    for (uint32_t i = 0; i < set->used; i++) {
        const uintptr_t from_guard =
            (uintptr_t)address - ((uintptr_t)set->arenas[i].start - set->arenas[i].guard);
        if (from_guard >= set->arenas[i].capacity + 2 * set->arenas[i].guard) continue;
        failure->buffer = i;
        failure->offset = (intptr_t)address - (intptr_t)set->arenas[i].buffer;
        return true;
    }
    return false;
}
