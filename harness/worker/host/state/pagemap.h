/* Which pages this process has written since it was forked. The first write to a page is a page
 * fault, after which the page is no longer shared with the parent. */
#ifndef LS_WORKER_HOST_PAGEMAP_H
#define LS_WORKER_HOST_PAGEMAP_H

#include <stdbool.h>
#include <stdint.h>

enum { LS_PAGEMAP_WINDOW = 512 };

typedef struct ls_pagemap {
    int descriptor;
    long faults;
    uintptr_t first, count; /* The pages whose entries are held. */
    uint64_t entries[LS_PAGEMAP_WINDOW];
} ls_pagemap;

void ls_pagemap_open(ls_pagemap *map);
/* False if no further page can have been written since the last time that this was asked. */
bool ls_pagemap_refresh(ls_pagemap *map);
/* Also true wherever the kernel does not tell. */
bool ls_pagemap_written(ls_pagemap *map, const void *address);

#endif
