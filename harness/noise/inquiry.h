/* The floats that differ in one comparison, and what has become of each. */
#ifndef LS_NOISE_INQUIRY_H
#define LS_NOISE_INQUIRY_H

#include "noise/gauge.h"
#include "pair/place.h"

/* An f64 that is off by this many times what noise allows has lost a quarter of its digits. */
enum { LS_FAR_BEYOND_NOISE = 1024, LS_DOUBTFUL_EPSILONS = 8 * LS_FAR_BEYOND_NOISE };

typedef enum ls_standing {
    LS_AGREES,
    LS_SUSPECT, /* It fails the default tolerance. */
    LS_DOUBTED, /* It passes that, but is an f64 with many wrong digits. */
    LS_ACCEPTED,
    LS_EXCUSED,
} ls_standing;

typedef enum ls_purpose {
    LS_OF_SIDES,     /* The places hold the reference's values and the candidate's. */
    LS_OF_REPEATS,   /* They hold those of two runs of the candidate. */
    LS_OF_REFERENCE, /* They hold the reference's twice, and every float is of interest. */
} ls_purpose;

typedef struct ls_inquiry {
    const ls_pair *pair;
    ls_attempt *attempt;
    ls_purpose purpose;
    ls_variant variants[LS_SIDES];
    const ls_places *all_places;
    ls_place **places; /* Those that take part: the root of a leaf is a position here. */
    size_t place_count;
    ls_value *guide;
    ls_leaves compared[LS_SIDES]; /* The leaves of the places' values. */
    uint8_t *standings;           /* For each real. */
    size_t suspects, doubted;
    ls_inputs inputs;
    ls_gauge gauges[LS_SIDES]; /* Each is zeroed until it is needed. */
    ls_error *error;
} ls_inquiry;

/* The caller sets the first four fields and the error. With `doubts`, it also looks into the places
 * that do not differ. The inquiry is cleared even after a failure. */
ls_status ls_inquiry_open(ls_inquiry *inquiry, ls_places *places, bool doubts);
ls_status ls_inquiry_gauge(ls_gauge **out, ls_inquiry *inquiry, ls_side side);
void ls_inquiry_clear(ls_inquiry *inquiry);
#define LS_AUTO_INQUIRY __attribute__((cleanup(ls_inquiry_clear))) ls_inquiry

/* One real, and a walk over those that are still suspect or doubted. Start from {0}. */
typedef struct ls_open_real {
    size_t leaf, position, next;
    uint8_t *standing;
    double values[LS_SIDES];
} ls_open_real;

bool ls_inquiry_next(ls_open_real *real, const ls_inquiry *inquiry);
void ls_inquiry_settle(ls_inquiry *inquiry, const ls_open_real *real, ls_fate fate);

/* Gives the places values of their own, in which accepted reals are equal and excused ones NaN. */
ls_status ls_inquiry_erase(ls_inquiry *inquiry);

#endif
