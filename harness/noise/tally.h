/* What the rule for rounding noise did with the floats of a case, or of a whole check. */
#ifndef LS_NOISE_TALLY_H
#define LS_NOISE_TALLY_H

#include "result/result.h"

/* The floats of a failing case that nothing explained. */
typedef struct ls_excess {
    size_t finite;    /* Those that are finite on both sides, */
    size_t nonfinite; /* and the others. */
    size_t cancelled; /* Finite ones that are within the candidate's own rounding movement. */
    double gap;       /* The widest among the finite ones, */
    double of_bound;  /* as a multiple of what noise allows, */
    double of_norm;   /* and as a share of the largest in the reference's array. */
    bool overflowed;  /* On either side. */
} ls_excess;

typedef struct ls_noise_tally {
    uint64_t accepted; /* Elements within noise. */
    uint64_t excused;  /* Elements that differ, but prove nothing. */
    bool drifted;      /* It took the rounding of earlier calls to explain them. */
    /* The relative error of an f64 that the default rtol passed, far beyond its noise; or 0. */
    double beyond_noise;
    ls_excess excess;
} ls_noise_tally;

/* For several comparisons of one case, whose elements count once. */
void ls_noise_tally_merge(ls_noise_tally *tally, const ls_noise_tally *other);
/* For several cases. */
void ls_noise_tally_add(ls_noise_tally *total, const ls_noise_tally *tally);
/* Tells a check that passed what it excused, and warns of lost precision. */
ls_status ls_noise_report(ls_result *passed, const ls_noise_tally *total, ls_error *error);

#endif
