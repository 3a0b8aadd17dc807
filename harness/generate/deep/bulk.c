/* Edge cases and patterns favour round numbers, but a rounding step or a carry that is rarely
 * needed shows on ragged ones, and most often near the top of their range. */
#include "generate/deep/cases.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

typedef enum spread { EVERYWHERE, NEAR_THE_TOP, ONE_MAGNITUDE, CARRIES, PRODUCTS, SPREADS } spread;

/* Runs of ones and zeroes, through which a carry travels far. */
static void paint_carries(const ls_canvas *canvas, ls_interval hull) {
    const ls_elements *elements = &canvas->elements;
    const unsigned width = (unsigned)elements->size * CHAR_BIT;
    for (size_t i = 0; i < elements->count; i++) {
        const uint64_t choice = ls_draw_bits(canvas->draw);
        const uint64_t ones = UINT64_MAX >> (64 - width), shift = (choice >> 8) % width;
        const uint64_t choices[] = {
            ones,         ones, 0, (choice >> 16) % 4, ones - 1, ones >> shift, ones << width / 2,
            ones << shift};
        ls_element_store_bits(elements->dtype, elements->data + i * elements->size,
                              choices[choice % LS_LENGTH_OF(choices)]);
        const ls_number number = ls_elements_get(elements, i);
        if (!ls_domain_contains(canvas->domain, number))
            ls_canvas_set(canvas, i, hull.high - ((choice >> 16) % 8 >= 6));
    }
}

/* As in long multiplication, where a limb meets its neighbours. */
static void pair_factors(const ls_canvas *canvas) {
    enum { REACH = 4 };
    for (size_t i = 1; i < canvas->elements.count; i++) {
        if (ls_draw_one_in(canvas->draw, 2)) continue;
        const size_t other = i - 1 - ls_draw_below(canvas->draw, MIN(i, REACH));
        ls_canvas_set(canvas, i,
                      ls_canvas_cofactor(canvas, ls_elements_get(&canvas->elements, other)));
    }
}

static bool paint(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    static const double tame_reach = 1e6;
    const spread chosen = *(const spread *)user;
    if (domain->is_float) ls_domain_narrow(domain, tame_reach);
    ls_interval window = ls_domain_hull(domain);
    if (chosen == ONE_MAGNITUDE) {
        window = ls_window_scaled(canvas->draw, domain);
    } else if (domain->is_float) {
        window = ls_window_ordinary(canvas->draw, domain);
    } else if (chosen == NEAR_THE_TOP) {
        window.low = window.high - ceill((window.high - window.low) / 8);
    } else if (chosen == CARRIES) {
        paint_carries(canvas, window);
        return true;
    }
    ls_pattern_window(canvas, window);
    if (chosen == PRODUCTS && !domain->is_float) pair_factors(canvas);
    return true;
}

void ls_bulk_case(ls_sketch *sketch) {
    enum { SMALL = 5, SHORT = 70 };
    ls_sketch_start(sketch, SMALL);
    if (sketch->axis_count > 0) {
        const ls_axis *axis = &sketch->axes[ls_draw_below(sketch->draw, sketch->axis_count)];
        const int64_t most = ls_draw_one_in(sketch->draw, 2) ? SHORT : LS_USUAL_SIZE_LIMIT;
        ls_sketch_resize(sketch, axis, ls_draw_int(sketch->draw, 1, MIN(most, axis->usual)), true);
    }
    const spread chosen = (spread)ls_draw_below(sketch->draw, SPREADS);
    for (size_t i = 0; i < sketch->columns.count; i++)
        ls_sketch_paint(sketch, &sketch->columns.items[i], paint, &chosen);
}
