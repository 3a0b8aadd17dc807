/* A process and its descendants, as /proc shows them. The warden and the worker use this too, so
 * it needs no allocation and no other file. */
#ifndef LS_BASE_FAMILY_H
#define LS_BASE_FAMILY_H

#include <stddef.h>
#include <sys/types.h>

typedef void (*ls_process_visitor)(pid_t process, void *user);

/* Visits no child on a kernel that was built without CONFIG_PROC_CHILDREN. */
void ls_family_visit_children(pid_t parent, ls_process_visitor visit, void *user);

typedef struct ls_activity {
    size_t busy_threads; /* Those that run, or that wait for a core or a disk. */
    double cpu;          /* Seconds so far, with those of children that have ended. */
} ls_activity;

ls_activity ls_family_activity(pid_t root);
/* That of the calling thread, and of the processes that it has started and not yet reaped. */
ls_activity ls_family_own_activity(void);

#endif
