/* Seeded randomness that can be restarted cheaply for each case. */
#ifndef LS_GENERATE_RANDOM_H
#define LS_GENERATE_RANDOM_H

#include "base/memory.h"
#include <lockstep/generate.h>

/* Where sizes end unless a domain asks for more: far enough past 1024 to leave a remainder. */
enum { LS_USUAL_SIZE_LIMIT = 1040 };

ls_draw *ls_draw_new(void); /* NULL if memory runs out. */
void ls_draw_restart(ls_draw *draw, uint64_t seed, uint64_t index);
void ls_draw_free(ls_draw *draw);

/* How far the warm-up has come, above 0 and up to 1. It starts at 1 and outlasts restarts. */
double ls_draw_warmth(const ls_draw *draw);
void ls_draw_set_warmth(ls_draw *draw, double warmth);

uint64_t ls_draw_bits(ls_draw *draw);
void ls_draw_words(ls_draw *draw, uint32_t *out, size_t count);
uint64_t ls_draw_below(ls_draw *draw, uint64_t count); /* A count of 0 stands for 2^64. */
bool ls_draw_one_in(ls_draw *draw, uint64_t count);
double ls_draw_unit(ls_draw *draw); /* From 0 to just below 1. */
/* A size in low..high, most often a small one or one near a multiple of a vector's width. */
int64_t ls_draw_size_between(ls_draw *draw, int64_t low, int64_t high);

#define LS_DRAW_FROM(draw, array) ((array)[ls_draw_below(draw, LS_LENGTH_OF(array))])

LS_DEFINE_AUTO(ls_draw, ls_draw_free)

#endif
