/* Where in this process the code under test can keep state. */
#ifndef LS_WORKER_HOST_REGIONS_H
#define LS_WORKER_HOST_REGIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ls_region {
    char *start;
    size_t size;
} ls_region;

enum { LS_MAX_REGIONS = 1024 };

typedef struct ls_region_list {
    size_t count;
    ls_region items[LS_MAX_REGIONS];
} ls_region_list;

typedef struct ls_regions {
    /* The static and thread-local variables of the module and of the libraries that it brought,
     * other than the compiler's run-time ones. */
    ls_region_list own;
    ls_region_list images; /* All the segments of those, code included. */
    ls_region_list libc;   /* The C library's variables. */
    bool uses_libc_state;  /* It imports rand(), strtok() or the like. */
    bool heap_is_hidden;   /* A sanitizer has replaced malloc(). */
    char *heap_start;
    size_t earlier_objects;
} ls_regions;

/* Call these before and after loading. `symbol` is a library's function that is called directly. */
void ls_regions_begin(ls_regions *regions);
void ls_regions_find(ls_regions *regions, const char *symbol);

ls_region ls_regions_heap(const ls_regions *regions);
/* Whether malloc() has memory outside that region: a sanitizer's, or what it has mapped because the
 * heap could not grow, as under qemu. */
bool ls_regions_miss_heap(const ls_regions *regions);
/* On RISC-V, the loader leaves the address of one among each library's variables. */
bool ls_is_loaders_record(uintptr_t address);
bool ls_region_holds(ls_region region, uintptr_t address);
bool ls_region_list_holds(const ls_region_list *list, uintptr_t address);

#endif
