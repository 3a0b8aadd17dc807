#include "worker/host/state/pagemap.h"

#include "worker/host/host.h"
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

/* From Linux's Documentation/admin-guide/mm/pagemap.rst. */
#define EXCLUSIVE (UINT64_C(1) << 56)
#define FILE_BACKED (UINT64_C(1) << 61)
#define SWAPPED (UINT64_C(1) << 62)

void ls_pagemap_open(ls_pagemap *map) {
    *map = (ls_pagemap){.descriptor = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)};
    /* We have just written `map`, so a kernel that keeps track has seen a fault and a write. */
    const bool is_reliable = ls_pagemap_refresh(map) && ls_pagemap_written(map, map);
    if (!is_reliable) {
        close(map->descriptor);
        map->descriptor = -1;
    }
    map->faults = -1;
}

bool ls_pagemap_refresh(ls_pagemap *map) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0) return true;
    const long earlier = map->faults;
    map->faults = usage.ru_minflt + usage.ru_majflt;
    map->count = 0;
    return map->faults != earlier;
}

bool ls_pagemap_written(ls_pagemap *map, const void *address) {
    const uintptr_t page = (uintptr_t)address / ls_page_size;
    if (page - map->first >= map->count) {
        const ssize_t length = pread(map->descriptor, map->entries, sizeof map->entries,
                                     (off_t)(page * sizeof *map->entries));
        if (length <= 0) return true;
        map->first = page;
        map->count = (size_t)length / sizeof *map->entries;
    }
    const uint64_t entry = map->entries[page - map->first];
    return (entry & SWAPPED) || (entry & (EXCLUSIVE | FILE_BACKED)) == EXCLUSIVE;
}
