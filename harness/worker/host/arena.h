/* Guarded memory for the buffers of a call: an arena for each, reused from call to call. */
#ifndef LS_WORKER_HOST_ARENA_H
#define LS_WORKER_HOST_ARENA_H

#include "worker/host/protocol.h"

/* Gives the calling thread arenas of its own. All other threads share the usual ones. */
void ls_arenas_choose(uint32_t racer);

/* Places the buffers of a new call. Gives the address of each, in a list that lasts until the next.
 */
char *const *ls_arenas_place(const ls_host_buffer *buffers, uint32_t count,
                             ls_host_placement placement);

/* Sets the buffers of the latest call aside, where later calls leave them alone; false if they are
 * too many. Taking the last ones back makes them those of the latest call again. */
bool ls_arenas_shelve(void);
char *const *ls_arenas_unshelve(uint32_t count);

/* These fill in the failure's buffer and offset, and are false if they find none. The first looks
 * for a damaged canary. The second takes any address in or near a buffer, and is safe in a signal
 * handler. */
bool ls_arenas_find_damage(ls_host_failure *failure);
bool ls_arenas_locate(ls_host_failure *failure, const void *address);

#endif
