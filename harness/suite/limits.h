/* What the system's limits leave room for. */
#ifndef LS_SUITE_LIMITS_H
#define LS_SUITE_LIMITS_H

#include <stddef.h>

/* How many checks can run at once without one starving another of descriptors, processes or
 * address space; at least 1. */
size_t ls_affordable_jobs(void);

#endif
