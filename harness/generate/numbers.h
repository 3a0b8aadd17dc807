/* Single numbers of the kinds that break kernels. All lie in the domain, which must not be empty;
 * where it has none of the kind asked for, they are some other number from it. */
#ifndef LS_GENERATE_NUMBERS_H
#define LS_GENERATE_NUMBERS_H

#include "generate/domain.h"
#include "generate/random.h"

/* A prime, so that corner cases can pair every edge with every other. */
enum { LS_EDGE_COUNT = 11 };

/* 0, 1, -1 and the bounds; then -0, NaN, infinities, huge and tiny floats, or shift counts and the
 * neighbours of integers' bounds. */
ls_number ls_number_edge(ls_draw *draw, const ls_domain *domain, size_t which);
/* The tour visits the powers of 2 and 10, then their neighbours and negatives. Writes its stops
 * from `step` on, as far as they lie in the domain and there is room, and says how many. */
size_t ls_number_tour(const ls_elements *out, const ls_domain *domain, uint64_t step);

/* A part of the domain in which everyday numbers lie: all of it, or one around 0 or a bound. */
ls_interval ls_window_ordinary(ls_draw *draw, const ls_domain *domain);
/* A narrow part, far from 0. */
ls_interval ls_window_offset(ls_draw *draw, const ls_domain *domain);
/* A part around 0 of any magnitude, subnormal and huge included. */
ls_interval ls_window_scaled(ls_draw *draw, const ls_domain *domain);

typedef ls_number ls_sampler(ls_draw *draw, const ls_domain *domain);

ls_sampler ls_number_ordinary;
ls_sampler ls_number_small;     /* A small integer. */
ls_sampler ls_number_tie;       /* Halfway between integers; of integers, a pattern of bits. */
ls_sampler ls_number_landmark;  /* A round constant, or its neighbour. */
ls_sampler ls_number_bound;     /* The least or the greatest, or close to one. */
ls_sampler ls_number_special;   /* Any edge. */
ls_sampler ls_number_magnitude; /* With every order of magnitude equally likely. */

#endif
