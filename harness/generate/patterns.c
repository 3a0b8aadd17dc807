#include "generate/patterns.h"

#include <math.h>
#include <string.h>

enum { CHUNK = 256 }; /* Random words that are drawn at once. */

static size_t at_most(size_t count, size_t limit) { return count < limit ? count : limit; }

/* Most cases spend their time here, so it avoids a call for each element. */
static void fill_f32(const ls_canvas *canvas, ls_interval window) {
    const double low = (double)window.low, step = ((double)window.high - low) * 0x1p-32;
    uint32_t words[CHUNK];
    float numbers[CHUNK];
    for (size_t done = 0; done < canvas->elements.count; done += CHUNK) {
        const size_t count = at_most(canvas->elements.count - done, CHUNK);
        ls_draw_words(canvas->draw, words, count);
        for (size_t i = 0; i < count; i++) numbers[i] = (float)(low + step * words[i]);
        memcpy(canvas->elements.data + done * sizeof *numbers, numbers, count * sizeof *numbers);
    }
}

void ls_pattern_window(const ls_canvas *canvas, ls_interval window) {
    const ls_elements *elements = &canvas->elements;
    char *element = elements->data;
    if (canvas->domain->count > 1) {
        /* A window lies in one alternative, and a buffer should mix them. */
        for (size_t i = 0; i < elements->count; i++)
            ls_elements_set(elements, i, ls_number_ordinary(canvas->draw, canvas->domain));
    } else if (window.low == window.high) {
        ls_pattern_constant(canvas, window.low);
    } else if (elements->dtype == LS_F32) {
        fill_f32(canvas, window);
    } else if (elements->is_float) {
        const double low = (double)window.low, high = (double)window.high;
        for (size_t i = 0; i < elements->count; i++, element += elements->size)
            ls_element_store(elements->dtype, element, ls_draw_float(canvas->draw, low, high));
    } else {
        const uint64_t low = ls_number_bits(window.low);
        const uint64_t count = ls_number_bits(window.high) - low + 1;
        for (size_t i = 0; i < elements->count; i++, element += elements->size)
            ls_element_store_bits(elements->dtype, element,
                                  low + ls_draw_below(canvas->draw, count));
    }
}

static void copy_element(const ls_elements *elements, size_t to, size_t from) {
    /* A constant size lets the compiler replace the call, for the commonest dtypes. */
    const size_t word = sizeof(uint32_t), size = elements->size;
    if (size == word)
        memcpy(elements->data + to * word, elements->data + from * word, word);
    else
        memcpy(elements->data + to * size, elements->data + from * size, size);
}

/* Makes each element after the first `pool`, of at most 2^16, a copy of one of those. */
static void scatter(const ls_canvas *canvas, size_t pool) {
    const ls_elements elements = canvas->elements;
    uint64_t bits = 0;
    for (size_t i = 0; pool + i < elements.count; i++, bits >>= 16) {
        if (i % 4 == 0) bits = ls_draw_bits(canvas->draw);
        copy_element(&elements, pool + i, (bits & UINT16_MAX) * pool >> 16);
    }
}

/* Sets up to `wanted` elements at the start, and says how many. */
static size_t sample(const ls_canvas *canvas, ls_sampler *sampler, size_t wanted) {
    const size_t count = at_most(wanted, canvas->elements.count);
    for (size_t i = 0; i < count; i++)
        ls_elements_set(&canvas->elements, i, sampler(canvas->draw, canvas->domain));
    return count;
}

/* Sampling costs more than copying, so a long buffer repeats what its start has. */
static void fill_sampled(const ls_canvas *canvas, ls_sampler *sampler) {
    enum { POOL = 12 };
    scatter(canvas, sample(canvas, sampler, POOL));
}

static ls_number tame_number(ls_draw *draw, const ls_domain *domain) {
    static ls_sampler *const samplers[] = {
        ls_number_ordinary, ls_number_ordinary, ls_number_ordinary, ls_number_ordinary,
        ls_number_ordinary, ls_number_small,    ls_number_tie,      ls_number_landmark};
    /* No integer spoils a result, as a huge float does. */
    if (!domain->is_float && ls_draw_one_in(draw, 4))
        return (ls_draw_one_in(draw, 2) ? ls_number_special : ls_number_magnitude)(draw, domain);
    return LS_DRAW_FROM(draw, samplers)(draw, domain);
}

static ls_number wild_number(ls_draw *draw, const ls_domain *domain) {
    static ls_sampler *const samplers[] = {
        ls_number_special,  ls_number_special, ls_number_magnitude, ls_number_magnitude,
        ls_number_landmark, ls_number_bound,   ls_number_tie,       ls_number_ordinary};
    return LS_DRAW_FROM(draw, samplers)(draw, domain);
}

ls_number ls_number_sharp(ls_draw *draw, const ls_domain *domain, bool wild) {
    return wild ? wild_number(draw, domain) : tame_number(draw, domain);
}

void ls_pattern_constant(const ls_canvas *canvas, ls_number number) {
    ls_elements_set(&canvas->elements, 0, number);
    ls_elements_repeat(&canvas->elements, 1);
}

void ls_pattern_ordinary(const ls_canvas *canvas) {
    ls_pattern_window(canvas, ls_window_ordinary(canvas->draw, canvas->domain));
}

static void offset(const ls_canvas *canvas) {
    ls_pattern_window(canvas, ls_window_offset(canvas->draw, canvas->domain));
}

static void scaled(const ls_canvas *canvas) {
    ls_pattern_window(canvas, ls_window_scaled(canvas->draw, canvas->domain));
}

static void tame_constant(const ls_canvas *canvas) {
    ls_pattern_constant(canvas, tame_number(canvas->draw, canvas->domain));
}

static void wild_constant(const ls_canvas *canvas) {
    ls_pattern_constant(canvas, wild_number(canvas->draw, canvas->domain));
}

static void small_integers(const ls_canvas *canvas) { fill_sampled(canvas, ls_number_small); }
static void ties(const ls_canvas *canvas) { fill_sampled(canvas, ls_number_tie); }
static void landmarks(const ls_canvas *canvas) { fill_sampled(canvas, ls_number_landmark); }
static void magnitudes(const ls_canvas *canvas) { fill_sampled(canvas, ls_number_magnitude); }
static void medley(const ls_canvas *canvas) { fill_sampled(canvas, wild_number); }

static void tour(const ls_canvas *canvas) {
    enum { LATEST_START = 100 };
    const uint64_t start =
        ls_draw_one_in(canvas->draw, 2) ? 0 : ls_draw_below(canvas->draw, LATEST_START);
    const size_t stops = ls_number_tour(&canvas->elements, canvas->domain, start);
    if (stops > 0)
        scatter(canvas, stops);
    else
        landmarks(canvas);
}

static size_t a_few(ls_draw *draw) { return (size_t)ls_draw_int(draw, 2, 5); }

static void few_values(const ls_canvas *canvas) {
    scatter(canvas, sample(canvas, tame_number, a_few(canvas->draw)));
}

static void few_specials(const ls_canvas *canvas) {
    scatter(canvas, sample(canvas, ls_number_special, a_few(canvas->draw)));
}

static void extremes(const ls_canvas *canvas) {
    scatter(canvas, sample(canvas, ls_number_bound, a_few(canvas->draw) - 1));
}

static void periodic(const ls_canvas *canvas) {
    static const size_t periods[] = {2, 2, 3, 4, 8};
    const size_t period = LS_DRAW_FROM(canvas->draw, periods);
    ls_elements_repeat(&canvas->elements, sample(canvas, tame_number, period));
}

static void runs(const ls_canvas *canvas) {
    const uint64_t length = (uint64_t)2 << ls_draw_below(canvas->draw, 6);
    ls_pattern_ordinary(canvas);
    for (size_t i = 1; i < canvas->elements.count; i++)
        if (!ls_draw_one_in(canvas->draw, length)) copy_element(&canvas->elements, i, i - 1);
}

static void sparse(const ls_canvas *canvas) {
    const ls_elements *elements = &canvas->elements;
    ls_pattern_ordinary(canvas);
    if (!ls_domain_contains(canvas->domain, 0)) return;
    const uint64_t rarity = ls_draw_one_in(canvas->draw, 2) ? 2 : elements->count / 2 + 1;
    for (size_t i = 0; i < elements->count; i++)
        if (!ls_draw_one_in(canvas->draw, rarity))
            memset(elements->data + i * elements->size, 0, elements->size);
}

/* Each element lies in its own slice of the window, which saves a sort. The order starts at
 * `first`, and wraps around. */
static void fill_sorted(const ls_canvas *canvas, bool rising, size_t first) {
    enum { SUBDIVISIONS = 1 << 15 };
    const ls_elements *elements = &canvas->elements;
    const ls_interval window = ls_window_ordinary(canvas->draw, canvas->domain);
    const ls_number slice = (window.high - window.low) / (ls_number)elements->count;
    for (size_t i = 0; i < elements->count; i++) {
        ls_number number =
            window.low +
            slice * ((double)i + (double)ls_draw_below(canvas->draw, SUBDIVISIONS) / SUBDIVISIONS);
        number =
            ls_number_clamp(elements->is_float ? number : rintl(number), window.low, window.high);
        ls_elements_set(elements,
                        (first + (rising ? i : elements->count - 1 - i)) % elements->count,
                        isnan(number) ? window.low : number);
    }
}

static void sorted(const ls_canvas *canvas) {
    fill_sorted(canvas, ls_draw_one_in(canvas->draw, 2), 0);
}

/* A position from 1 to count - 1: often the last, or where a block of a power of 2 starts. */
static size_t seam(ls_draw *draw, size_t count) {
    static const unsigned halvings[] = {0, 0, 0, 1, 2, 3};
    if (ls_draw_one_in(draw, 4))
        return ls_draw_one_in(draw, 2) ? count - 1 : 1 + ls_draw_below(draw, count - 1);
    size_t block = 1;
    while (2 * block < count) block *= 2;
    block >>= LS_DRAW_FROM(draw, halvings);
    return block ? block * (1 + ls_draw_below(draw, (count - 1) / block)) : 1;
}

/* One adjacent pair is out of order: the two are swapped, or two sorted runs meet there. */
static void nearly_sorted(const ls_canvas *canvas) {
    const ls_elements *elements = &canvas->elements;
    const bool rising = !ls_draw_one_in(canvas->draw, 4), swaps = ls_draw_one_in(canvas->draw, 3);
    const size_t position = elements->count > 1 ? seam(canvas->draw, elements->count) : 0;
    fill_sorted(canvas, rising, swaps ? 0 : position);
    if (!swaps || position == 0) return;
    const ls_number displaced = ls_elements_get(elements, position);
    copy_element(elements, position, position - 1);
    ls_elements_set(elements, position - 1, displaced);
}

/* The second half mirrors the first, with the other sign where the domain has it. */
static void cancelling(const ls_canvas *canvas) {
    const ls_elements *elements = &canvas->elements;
    ls_pattern_ordinary(canvas);
    for (size_t i = 0; i < elements->count / 2; i++) {
        const ls_number number = ls_elements_get(elements, i);
        ls_elements_set(elements, elements->count - 1 - i,
                        ls_domain_contains(canvas->domain, -number) ? -number : number);
    }
}

/* A unit vector or a distribution, often a little off, as it is after some use. */
static void normalised(const ls_canvas *canvas) {
    static const double drifts[] = {0, 1e-5, 1e-4, 1e-3, 1e-2};
    const ls_elements *elements = &canvas->elements;
    ls_pattern_ordinary(canvas);
    if (!elements->is_float) return;
    ls_number sum = 0, squares = 0;
    bool is_signed = false;
    for (size_t i = 0; i < elements->count; i++) {
        const ls_number number = ls_elements_get(elements, i);
        sum += number;
        squares += number * number;
        is_signed |= number < 0;
    }
    const ls_number norm = is_signed || ls_draw_one_in(canvas->draw, 2) ? sqrtl(squares) : sum;
    const double drift = LS_DRAW_FROM(canvas->draw, drifts) * ls_draw_float(canvas->draw, -1, 1);
    for (size_t i = 0; norm > 0 && i < elements->count; i++) {
        const ls_number number =
            ls_number_round(elements->dtype, ls_elements_get(elements, i) / norm * (1 + drift));
        if (ls_domain_contains(canvas->domain, number)) ls_elements_set(elements, i, number);
    }
}

static const struct pattern {
    void (*fill)(const ls_canvas *canvas);
    unsigned tame_weight, wild_weight;
} patterns[] = {
    {ls_pattern_ordinary, 15, 5},
    {normalised, 1, 0},
    {offset, 4, 2},
    {small_integers, 2, 0},
    {few_values, 2, 0},
    {tame_constant, 1, 0},
    {ties, 2, 1},
    {landmarks, 1, 1},
    {tour, 1, 1},
    {extremes, 2, 2},
    {periodic, 1, 0},
    {runs, 1, 0},
    {sparse, 2, 1},
    {sorted, 2, 0},
    {nearly_sorted, 3, 1},
    {cancelling, 1, 0},
    {scaled, 0, 5},
    {magnitudes, 0, 2},
    {wild_constant, 0, 1},
    {few_specials, 0, 2},
    {medley, 0, 2},
};

static unsigned weight_of(const struct pattern *pattern, bool wild) {
    return wild ? pattern->wild_weight : pattern->tame_weight;
}

void ls_pattern_any(const ls_canvas *canvas, uint32_t ticket, bool wild) {
    unsigned total = 0;
    for (size_t i = 0; i < LS_LENGTH_OF(patterns); i++) total += weight_of(&patterns[i], wild);
    const struct pattern *pattern = patterns;
    for (ticket %= total; ticket >= weight_of(pattern, wild); pattern++)
        ticket -= weight_of(pattern, wild);
    pattern->fill(canvas);
}
