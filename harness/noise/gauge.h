/* What has been measured of one side on one case: how far each of its floats moves. */
#ifndef LS_NOISE_GAUGE_H
#define LS_NOISE_GAUGE_H

#include "noise/nudge.h"
#include "noise/rule.h"

/* Picks the values to measure from any outcome of the call, as a new tuple; NULL without memory. */
typedef struct ls_reader {
    ls_value *(*read)(const ls_outcome *outcome, const void *user);
    const void *user;
} ls_reader;

/* A call of one side, and what to watch. All is borrowed. */
typedef struct ls_subject {
    const ls_pair *pair;
    ls_side side;
    ls_request request;
    const ls_inputs *inputs;
    const ls_outcome *outcome; /* That of the request. */
    ls_reader reader;
    const ls_value *guide; /* What the reader gives for the reference. */
    double surrounding;    /* The largest of all its outputs, watched or not; or 0. */
    ls_attempt *attempt;   /* If set, it keeps the request's outcomes in other rounding modes. */
} ls_subject;

/* The kinds of extra run; probe.h takes them. */
typedef enum ls_probe {
    LS_PROBE_REPEAT,
    LS_PROBE_MODES,
    LS_PROBE_OVERFLOW,
    LS_PROBE_NORM,
    LS_PROBE_JOINT,
    LS_PROBE_SENSITIVITY,
    LS_PROBE_INTEGERS,
    LS_PROBE_NEIGHBOURS,
    LS_PROBE_JITTER,
    LS_PROBE_NEARBY,
    LS_PROBE_ABSORPTION,
    LS_PROBE_PURPOSE,
    LS_PROBE_SECANT,
    LS_PROBE_HISTORY,
    LS_PROBES
} ls_probe;

typedef struct ls_array_movement {
    double noisiest;
    unsigned events; /* These hold for each of its elements. */
} ls_array_movement;

typedef struct ls_gauge {
    ls_subject subject;
    ls_leaves leaves;
    ls_scale *scales;          /* For each leaf. */
    ls_array_movement *arrays; /* For each leaf that leads one. */
    /* For each real. A measure is NULL until something is learnt of it. */
    double *measures[LS_MEASURES];
    uint8_t *events;
    size_t points[LS_PROBES]; /* How many of each were taken. */
    ls_error *error;
} ls_gauge;

/* `gauge` starts zeroed, and is cleared even after a failure. */
ls_status ls_gauge_open(ls_gauge *gauge, const ls_subject *subject, ls_error *error);
void ls_gauge_clear(ls_gauge *gauge);
#define LS_AUTO_GAUGE __attribute__((cleanup(ls_gauge_clear))) ls_gauge

/* Judges a leaf by the precision of this type, if that is coarser than its own. */
void ls_gauge_coarsen(ls_gauge *gauge, size_t leaf, ls_dtype dtype);
ls_status ls_gauge_make_room(ls_gauge *gauge, ls_measure measure);
/* Finds the noisiest of each array, after a probe. */
void ls_gauge_review(ls_gauge *gauge);

/* These are of the real at a position in a leaf. */
ls_movement ls_gauge_movement(const ls_gauge *gauge, size_t leaf, size_t position);
ls_bound ls_gauge_bound(const ls_gauge *gauge, size_t leaf, size_t position);
ls_own_error ls_gauge_own_error(const ls_gauge *gauge, size_t leaf, size_t position);
/* Whether it moved in other modes by more than is yet believed to be noise. */
bool ls_gauge_doubts(const ls_gauge *gauge, size_t leaf, size_t position);

#endif
