/* Seeded randomness that can be restarted cheaply for each case. */
#ifndef LS_GENERATE_RANDOM_H
#define LS_GENERATE_RANDOM_H

#include "base/memory.h"
#include <lockstep/generate.h>

ls_draw *ls_draw_new(void); /* NULL if memory runs out. */
void ls_draw_restart(ls_draw *draw, uint64_t seed, uint64_t index);
uint64_t ls_draw_bits(ls_draw *draw);
void ls_draw_free(ls_draw *draw);

LS_DEFINE_AUTO(ls_draw, ls_draw_free)

#endif
