/* What the runs at one point of a probe teach a gauge about one real. */
#ifndef LS_NOISE_LEARN_H
#define LS_NOISE_LEARN_H

#include "noise/gauge.h"

enum { LS_MOST_RUNS = 4 }; /* At one point. */

typedef struct ls_sample {
    ls_gauge *gauge;
    const ls_scale *scale;
    ls_array_movement *array;
    size_t at;    /* Among the gauge's reals. */
    double value; /* At the case's own input. */
    double runs[LS_MOST_RUNS];
    size_t point;
    double share;    /* By which the inputs were nudged. */
    bool overflowed; /* The first run did, or cannot tell. */
} ls_sample;

typedef void ls_lesson(const ls_sample *sample);

ls_lesson ls_learn_repeat;      /* One run. */
ls_lesson ls_learn_modes;       /* Up, down and toward zero. */
ls_lesson ls_learn_neighbour;   /* To nearest, then those three. */
ls_lesson ls_learn_nearby;      /* Likewise. */
ls_lesson ls_learn_absorption;  /* Likewise. */
ls_lesson ls_learn_purpose;     /* Likewise. */
ls_lesson ls_learn_jitter;      /* Three evenly spaced. */
ls_lesson ls_learn_norm;        /* One. */
ls_lesson ls_learn_joint;       /* One. */
ls_lesson ls_learn_sensitivity; /* Two opposite nudges. */
ls_lesson ls_learn_overflow;    /* One, which at point 0 is magnified only a little. */
ls_lesson ls_learn_history;     /* One. */

#endif
