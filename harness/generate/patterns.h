/* Patterns that a whole buffer can have. */
#ifndef LS_GENERATE_PATTERNS_H
#define LS_GENERATE_PATTERNS_H

#include "generate/numbers.h"

/* Some elements, at least one, and the domain that they must lie in. */
typedef struct ls_canvas {
    ls_draw *draw;
    const ls_domain *domain;
    ls_elements elements;
} ls_canvas;

void ls_pattern_ordinary(const ls_canvas *canvas);
void ls_pattern_window(const ls_canvas *canvas, ls_interval window); /* Evenly spread over it. */
void ls_pattern_constant(const ls_canvas *canvas, ls_number number);
/* Equal tickets choose the same pattern. Only wild ones mix magnitudes and special values. */
void ls_pattern_any(const ls_canvas *canvas, uint32_t ticket, bool wild);
/* A number of any kind that those patterns are made of. */
ls_number ls_number_sharp(ls_draw *draw, const ls_domain *domain, bool wild);

#endif
