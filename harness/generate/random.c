#include "generate/random.h"

#define HAVE_INLINE /* GSL's switch for an inline gsl_rng_get(). */
#include <float.h>
#include <gsl/gsl_rng.h>
#include <math.h>
#include <xxhash.h>

struct ls_draw {
    gsl_rng generator;
    uint64_t index;
    double warmth;
    max_align_t state[]; /* Ours, because gsl_rng_alloc() aborts when memory runs out. */
};

ls_draw *ls_draw_new(void) {
    /* taus2 has three words of state, where mt19937 would seed 624 for each case. */
    ls_draw *draw = calloc(1, sizeof *draw + gsl_rng_taus2->size);
    if (!draw) return NULL;
    draw->generator = (gsl_rng){.type = gsl_rng_taus2, .state = draw->state};
    draw->warmth = 1;
    ls_draw_restart(draw, 0, 0);
    return draw;
}

void ls_draw_restart(ls_draw *draw, uint64_t seed, uint64_t index) {
    /* GSL keeps 32 bits of a seed, so all of ours must reach those. */
    const uint64_t key[] = {seed, index};
    gsl_rng_set(&draw->generator, (uint32_t)XXH3_64bits(key, sizeof key));
    draw->index = index;
}

void ls_draw_free(ls_draw *draw) { free(draw); }

uint64_t ls_draw_index(const ls_draw *draw) { return draw ? draw->index : 0; }

double ls_draw_warmth(const ls_draw *draw) { return draw->warmth; }

void ls_draw_set_warmth(ls_draw *draw, double warmth) { draw->warmth = warmth; }

static uint64_t word(ls_draw *draw) { return gsl_rng_get(&draw->generator); }

uint64_t ls_draw_bits(ls_draw *draw) {
    const uint64_t upper = word(draw);
    return upper << 32 | word(draw);
}

void ls_draw_words(ls_draw *draw, uint32_t *out, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = (uint32_t)word(draw);
}

/* Not gsl_rng_uniform_int(), which divides, and aborts on ranges past 32 bits. */
uint64_t ls_draw_below(ls_draw *draw, uint64_t count) {
    if (count == 0) return ls_draw_bits(draw);
    if (count <= UINT16_MAX) return word(draw) * count >> 32;
    __extension__ const unsigned __int128 bits = ls_draw_bits(draw);
    return (uint64_t)(bits * count >> 64);
}

bool ls_draw_one_in(ls_draw *draw, uint64_t count) { return ls_draw_below(draw, count) == 0; }

double ls_draw_unit(ls_draw *draw) { return (double)(ls_draw_bits(draw) >> 11) * 0x1p-53; }

int64_t ls_draw_int(ls_draw *draw, int64_t low, int64_t high) {
    if (!draw || high <= low) return low;
    return (int64_t)((uint64_t)low + ls_draw_below(draw, (uint64_t)high - (uint64_t)low + 1));
}

double ls_draw_float(ls_draw *draw, double low, double high) {
    if (!draw || !(low < high)) return low;
    const double from = fmax(low, -DBL_MAX), to = fmin(high, DBL_MAX), share = ls_draw_unit(draw);
    return fmin(fmax(from * (1 - share) + to * share, from), to);
}

static int64_t near_multiple(ls_draw *draw, int64_t low, int64_t high) {
    static const int64_t widths[] = {4, 8, 8, 16, 16, 32, 64};
    enum { MOST_VECTORS = 5 };
    const int64_t width = LS_DRAW_FROM(draw, widths);
    const int64_t first = low / width + 1, last = high / width;
    const int64_t vectors =
        ls_draw_int(draw, first, last - first < MOST_VECTORS ? last : first + MOST_VECTORS - 1);
    return vectors * width + ls_draw_int(draw, -1, 1);
}

static int64_t near_power(ls_draw *draw, int64_t high) {
    enum { LEAST_EXPONENT = 6 };
    const int64_t exponent = ls_draw_int(draw, LEAST_EXPONENT, ilogb((double)high + 1));
    return ((int64_t)1 << exponent) + ls_draw_int(draw, -1, 1);
}

int64_t ls_draw_size_between(ls_draw *draw, int64_t low, int64_t high) {
    enum { TINY = 8, SMALL = 70 };
    enum kind { IS_TINY, IS_SMALL, NEAR_MULTIPLE, NEAR_POWER, ANY };
    static const enum kind kinds[] = {IS_TINY,       IS_TINY,       IS_SMALL,   IS_SMALL,
                                      NEAR_MULTIPLE, NEAR_MULTIPLE, NEAR_POWER, ANY};
    if (high - low <= TINY || low < 0) return ls_draw_int(draw, low, high);
    int64_t size = -1;
    switch (LS_DRAW_FROM(draw, kinds)) {
    case IS_TINY: size = low + ls_draw_int(draw, 0, TINY); break;
    case IS_SMALL: size = low + ls_draw_int(draw, 0, SMALL); break;
    case NEAR_MULTIPLE: size = near_multiple(draw, low, high); break;
    case NEAR_POWER: size = near_power(draw, high); break;
    case ANY: break;
    }
    return size >= low && size <= high ? size : ls_draw_int(draw, low, high);
}

size_t ls_draw_size(ls_draw *draw) {
    if (!draw) return 0;
    return (size_t)ls_draw_size_between(draw, 0, (int64_t)ceil(draw->warmth * LS_USUAL_SIZE_LIMIT));
}
