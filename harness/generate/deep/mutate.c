#include "generate/deep/mutate.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

const ls_column *ls_sketch_any_column(const ls_sketch *sketch) {
    return &sketch->columns.items[ls_draw_below(sketch->draw, sketch->columns.count)];
}

/* Often an end, or beside the edge of a block. */
static size_t any_position(const ls_canvas *canvas) {
    const size_t count = canvas->elements.count, anywhere = ls_draw_below(canvas->draw, count);
    const size_t block = (size_t)8 << ls_draw_below(canvas->draw, 4);
    const size_t edge = anywhere / block * block;
    const size_t positions[] = {0,        count - 1, edge,    edge ? edge - 1 : 0,
                                anywhere, anywhere,  anywhere};
    return LS_DRAW_FROM(canvas->draw, positions);
}

static size_t any_count(ls_draw *draw) {
    return 1 + ls_draw_below(draw, 1U << ls_draw_below(draw, 8));
}

/* As among the random cases, most floats are tame. */
static bool is_wild(const ls_canvas *canvas, ls_domain *domain) {
    static const double tame_reach = 1e6;
    if (!domain->is_float || ls_draw_one_in(canvas->draw, 6)) return true;
    ls_domain_narrow(domain, tame_reach);
    return false;
}

static bool set_sharp(const ls_canvas *canvas, ls_domain *domain, const void *unused) {
    (void)unused;
    const size_t position = any_position(canvas);
    const size_t count = ls_draw_one_in(canvas->draw, 4) ? any_count(canvas->draw) : 1;
    const bool wild = is_wild(canvas, domain);
    ls_canvas_fill(canvas, position, count, ls_number_sharp(canvas->draw, domain, wild));
    return true;
}

static bool set_pattern(const ls_canvas *canvas, ls_domain *domain, const void *unused) {
    (void)unused;
    const bool wild = is_wild(canvas, domain);
    ls_pattern_any(canvas, (uint32_t)ls_draw_bits(canvas->draw), wild);
    return true;
}

static bool nudge(const ls_canvas *canvas, ls_domain *domain, const void *unused) {
    (void)unused;
    const ls_elements *elements = &canvas->elements;
    const size_t position = any_position(canvas);
    const ls_number number = ls_elements_get(elements, position);
    const int sign = ls_draw_one_in(canvas->draw, 2) ? 1 : -1;
    const ls_number bit = ldexpl(1, (int)ls_draw_below(canvas->draw, elements->size * CHAR_BIT));
    const ls_number choices[] = {ls_number_step(elements->dtype, number, sign), -number,
                                 number + sign * (ls_number)any_count(canvas->draw),
                                 domain->is_float ? ldexpl(number, sign) : number + sign * bit};
    ls_canvas_set(canvas, position, LS_DRAW_FROM(canvas->draw, choices));
    return true;
}

static bool copy_stretch(const ls_canvas *canvas, ls_domain *domain, const void *unused) {
    (void)domain;
    (void)unused;
    const ls_elements *elements = &canvas->elements;
    const size_t from = any_position(canvas), wanted = any_count(canvas->draw);
    const size_t to = any_position(canvas);
    const size_t count = MIN(wanted, elements->count - MAX(from, to));
    memmove(elements->data + to * elements->size, elements->data + from * elements->size,
            count * elements->size);
    return from != to;
}

static bool set_constant(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    (void)domain;
    const ls_constants *constants = user;
    const ls_operands *chosen = &constants->items[ls_draw_below(canvas->draw, constants->count)];
    size_t position = any_position(canvas);
    for (size_t left = ls_draw_one_in(canvas->draw, 4) ? any_count(canvas->draw) : 1;
         left > 0 && position < canvas->elements.count; left--)
        position += ls_canvas_write(canvas, position, chosen, 0);
    return true;
}

/* A few of the constants in any order, densely or sparsely, as the tokens of a language. */
static bool set_constants(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    (void)domain;
    enum { FEW = 4 };
    const ls_constants *constants = user;
    const ls_operands *few[FEW];
    for (size_t i = 0; i < FEW; i++)
        few[i] = &constants->items[ls_draw_below(canvas->draw, constants->count)];
    const size_t gap = (size_t)1 << ls_draw_below(canvas->draw, 5);
    for (size_t at = any_position(canvas), left = 2 * any_count(canvas->draw);
         left > 0 && at < canvas->elements.count; left--) {
        at += ls_canvas_write(canvas, at, LS_DRAW_FROM(canvas->draw, few), 0);
        at += ls_draw_below(canvas->draw, gap);
    }
    return true;
}

typedef struct echo {
    size_t position;
    ls_number number;
} echo;

static bool listen(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    (void)domain;
    echo *heard = *(echo *const *)user;
    heard->position = any_position(canvas);
    heard->number = ls_elements_get(&canvas->elements, heard->position);
    return false;
}

/* Makes a number equal or opposite to one of another column, or their sum or product reach the
 * top. */
static bool answer(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    const echo *heard = user;
    const ls_number rest =
        domain->is_float ? 1 - heard->number : ls_domain_hull(domain).high - heard->number;
    const ls_number cofactor = domain->is_float ? rest : ls_canvas_cofactor(canvas, heard->number);
    const ls_number choices[] = {heard->number, heard->number, -heard->number,
                                 rest,          rest + 1,      cofactor};
    const size_t position = ls_draw_one_in(canvas->draw, 3)
                                ? any_position(canvas)
                                : heard->position % canvas->elements.count;
    ls_canvas_set(canvas, position, LS_DRAW_FROM(canvas->draw, choices));
    return true;
}

/* The buffer has grown at its end, or is about to shrink there, by `*user` elements. */
static bool shift_tail(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    (void)domain;
    const ls_elements *elements = &canvas->elements;
    const int64_t more = *(const int64_t *)user;
    const size_t gap = (size_t)llabs(more), size = elements->size;
    if (gap >= elements->count) return false;
    const size_t kept = elements->count - gap, position = ls_draw_below(canvas->draw, kept);
    char *near = elements->data + position * size, *far = near + gap * size;
    memmove(more > 0 ? far : near, more > 0 ? near : far, (kept - position) * size);
    if (more > 0) ls_canvas_fill(canvas, position, gap, ls_elements_get(elements, position));
    return true;
}

static int64_t most_of(const ls_axis *axis) {
    return axis->is_string ? LS_USUAL_SIZE_LIMIT : axis->usual;
}

void ls_sketch_stretch(ls_sketch *sketch, const ls_column *column, int64_t more) {
    const ls_axis *axis = ls_sketch_axis_of(sketch, column);
    if (!axis || !sketch->call) return;
    const int64_t length = ls_axis_length(sketch, axis, sketch->call);
    if (more < -length || more > most_of(axis) - length) return;
    if (more < 0) ls_sketch_edit(sketch, column, shift_tail, &more);
    ls_sketch_resize(sketch, axis, length + more, false);
    if (more > 0) ls_sketch_edit(sketch, column, shift_tail, &more);
}

static void change_length(ls_sketch *sketch) {
    const ls_axis *axis = &sketch->axes[ls_draw_below(sketch->draw, sketch->axis_count)];
    const int64_t most = MIN(most_of(axis), LS_USUAL_SIZE_LIMIT);
    ls_sketch_resize(sketch, axis, ls_draw_size_between(sketch->draw, 0, MAX(most, 0)), false);
}

static void change_column(ls_sketch *sketch, ls_constants constants) {
    enum { STRETCH, ECHO, PAINT };
    static ls_painter *const painters[] = {set_sharp,    set_sharp,    nudge,        set_pattern,
                                           copy_stretch, set_constant, set_constant, set_constants};
    enum { NEED_CONSTANTS = 3 };
    const ls_column *column = ls_sketch_any_column(sketch);
    const size_t choice = ls_draw_below(sketch->draw, PAINT + LS_LENGTH_OF(painters) -
                                                          (constants.count ? 0 : NEED_CONSTANTS));
    if (choice == STRETCH) {
        const int64_t more = (int64_t)any_count(sketch->draw);
        ls_sketch_stretch(sketch, column, ls_draw_one_in(sketch->draw, 3) ? -more : more);
    } else if (choice == ECHO) {
        echo heard = {0}, *place = &heard;
        ls_sketch_edit(sketch, ls_sketch_any_column(sketch), listen, &place);
        ls_sketch_edit(sketch, column, answer, &heard);
    } else {
        ls_sketch_edit(sketch, column, painters[choice - PAINT], &constants);
    }
}

void ls_mutate(ls_sketch *sketch, ls_constants constants) {
    for (uint64_t left = 1 + ls_draw_below(sketch->draw, 3); left > 0; left--) {
        if (sketch->axis_count > 0 && (!sketch->columns.count || ls_draw_one_in(sketch->draw, 6)))
            change_length(sketch);
        else if (sketch->columns.count > 0)
            change_column(sketch, constants);
    }
    ls_sketch_conform(sketch);
}
