/* The extra runs that measure noise. They leave the side's state as it is. */
#ifndef LS_NOISE_PROBE_H
#define LS_NOISE_PROBE_H

#include "noise/gauge.h"

/* Inputs move by this many epsilons. A step of one would let the jump at a tie pass for noise. */
enum { LS_NUDGE_EPSILONS = 64 };
/* A share of itself that is large enough for an input to take it, and for an output to show it. */
double ls_nudge_share(double input_epsilon, const ls_scale *output);
enum { LS_OVERFLOW_POINTS = 5 };

/* Takes further points of a probe, up to this many in all. Does nothing that the side cannot do. */
ls_status ls_gauge_probe(ls_gauge *gauge, ls_probe probe, size_t points);

#endif
