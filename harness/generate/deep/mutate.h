/* Changing the case in a sketch into one that may go another way through the code. */
#ifndef LS_GENERATE_DEEP_MUTATE_H
#define LS_GENERATE_DEEP_MUTATE_H

#include "generate/deep/operands.h"
#include "generate/deep/sketch.h"

/* The first sides of these are constants that the code looks for. */
typedef struct ls_constants {
    const ls_operands *items;
    size_t count;
} ls_constants;

/* Makes a few changes at random. */
void ls_mutate(ls_sketch *sketch, ls_constants constants);
/* Tries to make a comparison that this case led to come out equal, or just the other way. Says
 * whether it found an operand in the case. */
bool ls_steer(ls_sketch *sketch, const ls_operands *operands);

/* Writes one side of a comparison at a position, and says how many elements that took. */
size_t ls_canvas_write(const ls_canvas *canvas, size_t position, const ls_operands *operands,
                       int side);
/* Repeats an element of the column `more` times or, if that is negative, drops so many. */
void ls_sketch_stretch(ls_sketch *sketch, const ls_column *column, int64_t more);
const ls_column *ls_sketch_any_column(const ls_sketch *sketch); /* It must have one. */

#endif
