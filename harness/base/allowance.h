/* The time that a process and its descendants may take. They are charged what an idle machine would
 * have needed: for computing and for sleeping, but not for waiting for a core. So a busy machine
 * makes no false timeouts. */
#ifndef LS_BASE_ALLOWANCE_H
#define LS_BASE_ALLOWANCE_H

#include "base/family.h"
#include <stdbool.h>

typedef struct ls_allowance {
    pid_t root; /* 0 for the calling thread. */
    double seconds, charged;
    double started, sampled; /* The times of the start and of the latest sample, */
    ls_activity activity;    /* and that sample, */
    bool has_sample;         /* which a quick job never needs. */
} ls_allowance;

/* 0 seconds means no limit. */
ls_allowance ls_allowance_start(pid_t root, double seconds);
/* For the calling thread and the processes that it starts, which take turns at some work. */
ls_allowance ls_allowance_start_own(double seconds);
/* For poll(): how long to wait before asking again. */
int ls_allowance_pause(const ls_allowance *allowance);
bool ls_allowance_is_spent(ls_allowance *allowance); /* May be asked at any rate. */

#endif
