/* Long inputs that fill counters and accumulators, or put what matters past a narrow index. */
#include "generate/deep/cases.h"

#include "generate/text/numerals.h"
#include "generate/text/texts.h"
#include <math.h>
#include <sys/param.h>

enum {
    TILE = 8191,       /* A prime, so that an index which wraps around finds another number. */
    FLOAT_REACH = 16,  /* Sums of millions of these stay finite, and whole ones stay exact. */
    CROWDED_RUNG = 14, /* From here on, the other sizes are as small as they can be, */
    SPARSE_RUNG = 16,  /* a rung has few lengths from here, so the first is a prime, */
    COSTLY_RUNG = 18,  /* and from here floats are whole, as measuring noise takes many calls. */
};

typedef enum fill {
    ALL_TOP,
    PLAIN_BUT_LATE,
    OPPOSED, /* The top in one buffer and the bottom in the next, for sums of differences. */
    ALL_BOTTOM,
    ALL_ALIKE, /* Scalars too, as when a key is counted. */
    LONG_RUNS,
    VARIED_BUT_LATE,
    RISING,
    FILLS
} fill;

typedef struct brush {
    fill fill;
    bool is_costly;
    bool redraws;    /* Even a single number: it is blank, or its domain may have grown. */
    size_t *buffers; /* Painted so far. */
    uint64_t theme;
} brush;

/* Before the tail that a vector loop leaves, yet past the power of 2. */
static void plant_late_extremes(const ls_canvas *canvas, ls_interval hull) {
    const size_t count = canvas->elements.count, last = count - 1 - count / 128;
    ls_canvas_set(canvas, last - ls_draw_below(canvas->draw, count / 256 + 1), hull.low);
    ls_canvas_set(canvas, last - ls_draw_below(canvas->draw, count / 256 + 1), hull.high);
}

static void paint_varied(const ls_canvas *canvas, ls_interval hull, bool whole) {
    ls_canvas tile = *canvas;
    tile.elements.count = MIN(TILE, canvas->elements.count);
    ls_pattern_ordinary(&tile);
    const ls_number margin = (hull.high - hull.low) / 64;
    for (size_t i = 0; i < tile.elements.count; i++) {
        const ls_number number = ls_number_clamp(ls_elements_get(&tile.elements, i),
                                                 hull.low + margin, hull.high - margin);
        ls_canvas_set(&tile, i, whole ? truncl(number) : number);
    }
    ls_elements_repeat(&canvas->elements, tile.elements.count);
}

/* A short text in which one character is repeated until it fills the buffer. */
static bool paint_stretched_text(const ls_canvas *canvas) {
    enum { SHORT = 12 };
    LS_AUTO_TEXT text = {0};
    if (ls_draw_one_in(canvas->draw, 2))
        ls_text_add_numeral(&text, canvas->draw);
    else
        ls_draw_text(&text, canvas->draw, (ls_text_request){.length = SHORT});
    const size_t count = canvas->elements.count;
    if (text.length == 0 || text.length > count) return false;
    const size_t repeated = ls_draw_below(canvas->draw, text.length);
    for (size_t i = 0, at = 0; i < text.length; i++) {
        const size_t length = i == repeated ? count - text.length + 1 : 1;
        ls_canvas_fill(canvas, at, length, ls_element_load(canvas->elements.dtype, text.data + i));
        at += length;
    }
    return true;
}

static void paint_runs(const ls_canvas *canvas, bool whole) {
    if (ls_canvas_takes_text(canvas) && paint_stretched_text(canvas)) return;
    const size_t count = canvas->elements.count;
    for (size_t at = 0, length; at < count; at += length) {
        const ls_number number = ls_number_sharp(canvas->draw, canvas->domain, false);
        length = 1 + (count >> ls_draw_below(canvas->draw, 4)) - count / 128;
        ls_canvas_fill(canvas, at, length, whole ? truncl(number) : number);
    }
}

static void paint_rising(const ls_canvas *canvas, ls_interval hull, bool whole) {
    enum { MOST_STEPS = 1 << 17 };
    const size_t count = canvas->elements.count, length = 1 + count / MOST_STEPS;
    const ls_number low = ls_number_max(hull.low, ls_number_min(0, hull.high - (ls_number)count));
    const ls_number slope = ls_number_min(1, (hull.high - low) / (ls_number)count);
    for (size_t at = 0; at < count; at += length) {
        const ls_number number = low + slope * (ls_number)at;
        ls_canvas_fill(canvas, at, length, whole ? floorl(number) : number);
    }
}

static bool paint_buffer(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    static const int alike[] = {-1, 1, 'a', '\n'};
    const brush *with = user;
    const size_t count = canvas->elements.count;
    if (domain->is_float) ls_domain_narrow(domain, FLOAT_REACH);
    if (with->fill == ALL_ALIKE) {
        const int number = alike[with->theme % (canvas->elements.size == 1 ? 4 : 2)];
        ls_canvas_fill(canvas, 0, count, ls_domain_contains(domain, number) ? number : 1);
        return true;
    }
    if (count == 1) {
        if (with->redraws) ls_canvas_set(canvas, 0, ls_number_sharp(canvas->draw, domain, false));
        return with->redraws;
    }
    const ls_interval hull = ls_domain_hull(domain);
    const size_t earlier = (*with->buffers)++;
    switch (with->fill) {
    case ALL_TOP: ls_canvas_fill(canvas, 0, count, hull.high); break;
    case OPPOSED: ls_canvas_fill(canvas, 0, count, earlier % 2 ? hull.low : hull.high); break;
    case ALL_BOTTOM: ls_canvas_fill(canvas, 0, count, hull.low); break;
    case PLAIN_BUT_LATE:
        ls_canvas_fill(canvas, 0, count, ls_canvas_takes_text(canvas) ? 'a' : 1);
        if (earlier == 0) plant_late_extremes(canvas, hull);
        break;
    case LONG_RUNS: paint_runs(canvas, with->is_costly); break;
    case RISING: paint_rising(canvas, hull, with->is_costly); break;
    default: paint_varied(canvas, hull, with->is_costly); plant_late_extremes(canvas, hull);
    }
    return true;
}

/* So that no number of threads or blocks shares it evenly. Vector loops keep the same tail. */
static int64_t prime_from(int64_t odd) {
    enum { WIDEST_VECTOR = 64 };
    for (int64_t divisor = 3; divisor * divisor <= odd; divisor += 2) {
        if (odd % divisor) continue;
        odd += WIDEST_VECTOR;
        divisor = 1;
    }
    return odd;
}

static int64_t distance_from_power(ls_draw *draw, const ls_rung *rung) {
    enum { FIRST_TURNS = 4, ODD_TAIL = 37 };
    const int64_t power = (int64_t)1 << rung->exponent, turn = (int64_t)rung->turn - FIRST_TURNS;
    /* A sum of 255 * 255 wraps around only when it is a little longer than the power. */
    const int64_t first = power + power / 64 + ODD_TAIL;
    if (turn < 0) return (rung->exponent < SPARSE_RUNG ? first : prime_from(first)) - power;
    if (turn < 2) return turn;
    /* As after a stream's buffer of some smaller power. */
    return turn <= rung->exponent ? (power >> (turn - 1)) + 1 : ls_draw_int(draw, 2, power - 1);
}

void ls_ladder_case(ls_sketch *sketch, const ls_rung *rung) {
    enum { SMALL = 9 };
    ls_sketch_start(sketch, rung->exponent < CROWDED_RUNG ? SMALL : 1);
    const int64_t length = ((int64_t)1 << rung->exponent) + distance_from_power(sketch->draw, rung);
    ls_sketch_resize(sketch, rung->axis, length, true);
    /* They differ a little, so that taking one for another shows. */
    for (int64_t i = 0; rung->partners[i]; i++)
        ls_sketch_resize(sketch, rung->partners[i], length + 2 * (i + 1), true);
    const bool is_joint = rung->partners[0] != NULL;
    size_t buffers = 0;
    brush with = {.fill =
                      is_joint && rung->turn == 0 ? VARIED_BUT_LATE : (fill)(rung->fill % FILLS),
                  .is_costly = is_joint || rung->exponent >= COSTLY_RUNG,
                  .buffers = &buffers,
                  .theme = ls_draw_bits(sketch->draw)};
    for (size_t i = 0; i < sketch->columns.count; i++) {
        const ls_column *column = &sketch->columns.items[i];
        const ls_parameter *parameter = column->slot.parameter;
        with.redraws = parameter->rank > 0 || ls_domain_is_dependent(sketch->signature, parameter);
        ls_sketch_paint(sketch, column, paint_buffer, &with);
    }
}
