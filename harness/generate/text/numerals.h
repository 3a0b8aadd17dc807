/* Text that spells a number. */
#ifndef LS_GENERATE_TEXT_NUMERALS_H
#define LS_GENERATE_TEXT_NUMERALS_H

#include "base/text.h"
#include "generate/random.h"

/* The steps take the integers at and beside the bounds of each type, then the edges of floats. */
void ls_text_add_edge_numeral(ls_text *text, uint64_t step);
/* One of those or any other, perhaps with something before or after it. */
void ls_text_add_numeral(ls_text *text, ls_draw *draw);

#endif
