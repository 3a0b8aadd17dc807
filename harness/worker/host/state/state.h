/* Seeing what a call did to the state of the code under test, and undoing or keeping it. */
#ifndef LS_WORKER_HOST_STATE_H
#define LS_WORKER_HOST_STATE_H

#include "worker/host/state/regions.h"

typedef enum ls_state_change {
    LS_STATE_SAME,
    LS_STATE_CHANGED, /* In the module's own variables alone, so that copying undoes it. */
    LS_STATE_ESCAPED, /* Into the heap, the C library or threads: it takes a new process. */
} ls_state_change;

/* In the holder. `found` must last. */
void ls_state_init(const ls_regions *found);
void ls_state_adopt_kept(void); /* Takes on what runners have kept. */
void ls_state_note_commit(void);

/* In a runner */
void ls_state_snapshot(void);
ls_state_change ls_state_check(void);
/* These concern the changes that the last check found. */
bool ls_state_may_differ(const char *start, size_t size);
void ls_state_undo(void);
/* False if it kept so much that a new runner would check faster than this one. */
bool ls_state_keep(void);
void ls_state_keep_only(const char *start, size_t size);

#endif
