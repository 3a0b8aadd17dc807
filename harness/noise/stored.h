/* The noise that recordings hold. */
#ifndef LS_NOISE_STORED_H
#define LS_NOISE_STORED_H

#include "noise/inquiry.h"

/* The bounds of every real of the reference's gauge, rounded up; NULL if memory runs out. */
ls_value *ls_bounds_store(const ls_inquiry *inquiry);

/* The table of the place last asked for. Start with `stored` alone. */
typedef struct ls_stored_bounds {
    const ls_value *stored, *table;
    const ls_place *place;
    size_t first;
} ls_stored_bounds;

/* Where the recording has nothing for the real, its bound is 0. */
ls_bound ls_bounds_load(ls_stored_bounds *bounds, const ls_inquiry *inquiry,
                        const ls_open_real *real);

/* Recordings of version 1 hold measurements, and are judged by the rule that they were made for.
 * Settles the suspects that it explains, with what the candidate's gauge knows so far. */
void ls_settle_by_version1(ls_inquiry *inquiry, const ls_value *stored);

#endif
