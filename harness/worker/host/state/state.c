#include "worker/host/state/state.h"

#include "worker/host/host.h"
#include "worker/host/state/pagemap.h"
#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

/* Up to this many pieces, comparing all is faster than asking the kernel which were written. */
enum { FEW_PIECES = 8 };
enum { MANY_CHANGED_PIECES = 64 };
#define LOWEST_ADDRESS (UINT64_C(1) << 32)
#define HIGHEST_ADDRESS (UINT64_C(1) << 48)

/* The part of a region that lies in one page. */
typedef struct piece {
    char *start;
    uint32_t size;
    bool is_suspect;
} piece;

typedef struct piece_list {
    size_t count;
    size_t *positions;
} piece_list;

static const ls_regions *regions;
static bool has_commits;
static bool misses_heap;              /* Calls may change memory that no piece covers. */
static size_t own_count, piece_count; /* The module's own pieces come first. */
static piece *pieces;
static char *snapshot; /* A page for each piece. */
static piece_list suspects, changed;
static ls_pagemap pagemap;
/* Shared with the holder: a page for each own piece, and whether it has news. */
static char *kept;
static bool *is_kept;

static void *map_array(size_t count, size_t size, int sharing) {
    return ls_host_map(count * size, PROT_READ | PROT_WRITE, sharing);
}

static size_t most_pieces(const ls_region *items, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += items[i].size / ls_page_size + 2;
    return total;
}

static void add_pieces(const ls_region *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (char *at = items[i].start, *end = at + items[i].size; at < end;) {
            const size_t in_page = ls_page_size - (uintptr_t)at % ls_page_size;
            const size_t size = in_page < (size_t)(end - at) ? in_page : (size_t)(end - at);
            pieces[piece_count++] = (piece){.start = at, .size = (uint32_t)size};
            at += size;
        }
    }
}

/* A piece has the same offset in its page as in its copy, which keeps the words aligned. */
static char *copy_of(char *pages, size_t position) {
    return pages + position * ls_page_size + (uintptr_t)pieces[position].start % ls_page_size;
}

void ls_state_init(const ls_regions *found) {
    regions = found;
    const ls_region_list *own = &regions->own;
    pieces = map_array(most_pieces(own->items, own->count), sizeof *pieces, MAP_PRIVATE);
    add_pieces(own->items, own->count);
    own_count = piece_count;
    kept = map_array(own_count, ls_page_size, MAP_SHARED);
    is_kept = map_array(own_count, sizeof *is_kept, MAP_SHARED);
}

void ls_state_adopt_kept(void) {
    for (size_t i = 0; i < own_count; i++) {
        if (is_kept[i]) ls_raw_copy(pieces[i].start, copy_of(kept, i), pieces[i].size);
        is_kept[i] = false;
    }
}

void ls_state_note_commit(void) { has_commits = true; }

static bool is_zero(const piece *part) {
    return part->start[0] == 0 && ls_raw_compare(part->start, part->start + 1, part->size - 1) == 0;
}

/* A runner may have put the program lower than Linux does. */
static bool may_be_address(uintptr_t word) {
    const uintptr_t heap = (uintptr_t)regions->heap_start;
    return word >= (heap < LOWEST_ADDRESS ? ls_page_size : LOWEST_ADDRESS) &&
           word < HIGHEST_ADDRESS;
}

/* Whether any aligned word that differs from the snapshot passes the test. */
static bool has_new_word(size_t position, bool (*test)(uintptr_t word)) {
    const piece *part = &pieces[position];
    const char *copy = copy_of(snapshot, position);
    const size_t step = sizeof(uintptr_t);
    for (size_t at = -(uintptr_t)part->start % step; at + step <= part->size; at += step) {
        const uintptr_t word = *(const uintptr_t *)(part->start + at);
        if (may_be_address(word) && word != *(const uintptr_t *)(copy + at) && test(word))
            return true;
    }
    return false;
}

static bool points_into_heap(uintptr_t word) {
    return ls_region_holds(ls_regions_heap(regions), word) && !ls_is_loaders_record(word);
}

static bool points_outside_module(uintptr_t word) {
    unsigned char resident;
    void *page = (void *)(word - word % ls_page_size); // NOLINT(performance-no-int-to-ptr)
    return !ls_region_list_holds(&regions->images, word) && mincore(page, 1, &resident) == 0;
}

static bool points_to_allocation(uintptr_t word) {
    Dl_info object;
    return points_outside_module(word) && !ls_is_loaders_record(word) &&
           !dladdr((void *)word, &object); // NOLINT(performance-no-int-to-ptr)
}

void ls_state_snapshot(void) {
    const ls_region heap = ls_regions_heap(regions);
    const ls_region_list *libc = &regions->libc;
    const size_t most = own_count + most_pieces(&heap, 1) + most_pieces(libc->items, libc->count);
    pieces =
        memcpy(map_array(most, sizeof *pieces, MAP_PRIVATE), pieces, own_count * sizeof *pieces);
    snapshot = map_array(most, ls_page_size, MAP_PRIVATE);
    suspects.positions = map_array(most, sizeof(size_t), MAP_PRIVATE);
    changed.positions = map_array(own_count, sizeof(size_t), MAP_PRIVATE);
    misses_heap = (has_commits || !regions->heap_is_hidden) && ls_regions_miss_heap(regions);
    bool owns_heap = false;
    for (size_t i = 0; i < own_count; i++) {
        if (is_zero(&pieces[i])) continue;
        owns_heap =
            owns_heap || has_new_word(i, misses_heap ? points_to_allocation : points_into_heap);
        ls_raw_copy(copy_of(snapshot, i), pieces[i].start, pieces[i].size);
    }
    misses_heap = misses_heap && (owns_heap || has_commits || regions->uses_libc_state);
    if (owns_heap || regions->uses_libc_state) add_pieces(libc->items, libc->count);
    if (owns_heap) add_pieces(&heap, 1);
    if (piece_count > FEW_PIECES) ls_pagemap_open(&pagemap);
    for (size_t i = own_count; i < piece_count; i++)
        if (!is_zero(&pieces[i]))
            ls_raw_copy(copy_of(snapshot, i), pieces[i].start, pieces[i].size);
}

/* A piece stays a suspect from its first write on, as further writes to it leave no sign. */
static void find_suspects(void) {
    const bool all = piece_count <= FEW_PIECES;
    if (suspects.count == piece_count || (!all && !ls_pagemap_refresh(&pagemap))) return;
    for (size_t i = 0; i < piece_count; i++) {
        if (pieces[i].is_suspect || !(all || ls_pagemap_written(&pagemap, pieces[i].start)))
            continue;
        pieces[i].is_suspect = true;
        suspects.positions[suspects.count++] = i;
    }
}

ls_state_change ls_state_check(void) {
    find_suspects();
    changed.count = 0;
    bool escaped = misses_heap;
    for (size_t i = 0; i < suspects.count; i++) {
        const size_t position = suspects.positions[i];
        const piece *part = &pieces[position];
        if (ls_raw_compare(part->start, copy_of(snapshot, position), part->size) == 0) continue;
        if (position < own_count) changed.positions[changed.count++] = position;
        escaped = escaped || position >= own_count || has_new_word(position, points_outside_module);
    }
    /* The variables may describe the threads, which copying them back would not end. */
    if (escaped || (changed.count && ls_host_has_threads())) return LS_STATE_ESCAPED;
    return changed.count ? LS_STATE_CHANGED : LS_STATE_SAME;
}

bool ls_state_may_differ(const char *start, size_t size) {
    for (size_t i = 0; i < changed.count; i++) {
        const piece *part = &pieces[changed.positions[i]];
        if (part->start < start + size && start < part->start + part->size) return true;
    }
    return !ls_region_list_holds(&regions->images, (uintptr_t)start);
}

void ls_state_undo(void) {
    for (size_t i = 0; i < changed.count; i++) {
        const size_t position = changed.positions[i];
        ls_raw_copy(pieces[position].start, copy_of(snapshot, position), pieces[position].size);
    }
}

static void keep_part(size_t position, const char *start, const char *end) {
    const piece *part = &pieces[position];
    if (start < part->start) start = part->start;
    if (end > part->start + part->size) end = part->start + part->size;
    if (start >= end) return;
    char *copy = copy_of(snapshot, position);
    ls_raw_copy(copy + (start - part->start), start, (size_t)(end - start));
    ls_raw_copy(copy_of(kept, position), copy, part->size);
    is_kept[position] = true;
}

bool ls_state_keep(void) {
    for (size_t i = 0; i < changed.count; i++) {
        const piece *part = &pieces[changed.positions[i]];
        keep_part(changed.positions[i], part->start, part->start + part->size);
    }
    return changed.count < MANY_CHANGED_PIECES;
}

void ls_state_keep_only(const char *start, size_t size) {
    for (size_t i = 0; i < changed.count; i++) keep_part(changed.positions[i], start, start + size);
}
