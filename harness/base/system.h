/* The clock and the cores. */
#ifndef LS_BASE_SYSTEM_H
#define LS_BASE_SYSTEM_H

#include <stddef.h>

double ls_now(void); /* Monotonic seconds. */
/* For poll(): the time left until an ls_now() deadline, rounded up; 0 once it has passed. */
int ls_milliseconds_until(double deadline);
/* How many times longer this thread's work has taken so far for having to wait for a core. */
double ls_crowding(void);
size_t ls_core_count(void); /* Those that this process may use. */

#endif
