/* Measuring the floats in a value, and making calls that differ from another only in their floats.
 */
#ifndef LS_CHECK_INPUTS_H
#define LS_CHECK_INPUTS_H

#include "judge/finding.h"

/* A complex element counts as two floats. */
typedef struct ls_extent {
    size_t finite, nans, infinities, zeros;
    size_t extreme; /* Finite, but outside ls_ordinary_limit(). */
    size_t huge;    /* Finite, but with a square that is not. */
    bool has_negative;
    double largest, total; /* Of the finite magnitudes. */
    double epsilon;        /* Of the coarsest dtype. */
} ls_extent;

ls_extent ls_extent_of(const ls_value *value); /* Accepts NULL. */
/* Whether one of its mismatches lies at the place, or within it. */
bool ls_finding_names_place(const ls_finding *finding, const ls_place *place);
/* Of all that an outcome holds at the places where a finding's sides differ. */
ls_extent ls_extent_where_differing(const ls_finding *finding, const ls_outcome *outcome);
/* Ordinary arithmetic neither overflows nor underflows between this and its reciprocal. */
double ls_ordinary_limit(ls_dtype dtype);

/* The inputs of a call are its positional arguments, then its keyword arguments as one. */
size_t ls_input_count(const ls_value *call);
ls_extent ls_input_extent(const ls_pair *pair, const ls_value *call, size_t input);

typedef double ls_float_map(double number, ls_dtype dtype, const void *user);
/* Replaces `*call` by a copy with the floats of one input mapped, unless that leaves the domains.
 * `changed` may be NULL. */
ls_status ls_input_map(bool *changed, ls_value **call, const ls_pair *pair, size_t input,
                       ls_float_map *map, const void *user, ls_error *error);

/* The bounds of an input's domain, which may be infinite. False unless they are constants, and
 * bound nothing but floats. */
bool ls_input_bounds(double *low, double *high, const ls_pair *pair, size_t input);

/* A side's outcome for a call that is no case of the check; NULL if it did not return. */
ls_status ls_ask_side(ls_outcome **out, const ls_pair *pair, ls_side side, const ls_value *call,
                      ls_error *error);

#endif
