/* An operand is most often an input as it stands, or differs from one by a constant. So one side
 * is looked for in the case and replaced by the other; or else the case moves by their gap. */
#include "generate/deep/mutate.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

static int64_t as_signed(const ls_operands *operands, int side) {
    const unsigned unused = (unsigned)(sizeof(uint64_t) - operands->sizes[side]) * CHAR_BIT;
    return (int64_t)(operands->sides[side].integer << unused) >> unused;
}

/* The bytes that an integer needs, whether it was widened with its sign or without. */
static size_t width_of(const ls_operands *operands, int side) {
    const int64_t number = as_signed(operands, side);
    size_t width = 1;
    while (width < operands->sizes[side] && number >> (width * CHAR_BIT) != 0 &&
           number >> (width * CHAR_BIT - 1) != -1)
        width++;
    return width;
}

typedef struct spelling {
    unsigned char bytes[LS_OPERAND_BYTES];
    size_t length;
} spelling;

static spelling spell(const ls_operands *operands, int side, size_t width, bool is_big_endian) {
    spelling out = {.length = operands->kind == LS_TEXT_OPERANDS ? operands->sizes[side] : width};
    if (operands->kind == LS_TEXT_OPERANDS)
        memcpy(out.bytes, operands->sides[side].text, out.length);
    for (size_t i = 0; operands->kind != LS_TEXT_OPERANDS && i < width; i++)
        out.bytes[is_big_endian ? width - 1 - i : i] =
            (unsigned char)((uint64_t)as_signed(operands, side) >> (i * CHAR_BIT));
    return out;
}

static size_t write_bytes(const ls_canvas *canvas, size_t position, const spelling *word) {
    const ls_elements *elements = &canvas->elements;
    const size_t length = MIN(word->length, (elements->count - position) * elements->size);
    size_t count = 1;
    while (count * elements->size < length) count++;
    memcpy(elements->data + position * elements->size, word->bytes, length);
    for (size_t i = position; i < position + count; i++)
        ls_canvas_set(canvas, i, ls_elements_get(elements, i));
    return count;
}

size_t ls_canvas_write(const ls_canvas *canvas, size_t position, const ls_operands *operands,
                       int side) {
    const bool is_text = operands->kind == LS_TEXT_OPERANDS, is_float = canvas->elements.is_float;
    if (operands->kind == LS_FLOAT_OPERANDS || (is_float && !is_text)) {
        ls_canvas_set(canvas, position,
                      operands->kind == LS_FLOAT_OPERANDS ? operands->sides[side].real
                                                          : (double)as_signed(operands, side));
        return 1;
    }
    const size_t width = is_text ? 0 : MAX(width_of(operands, side), canvas->elements.size);
    const bool is_big_endian = width > canvas->elements.size && ls_draw_one_in(canvas->draw, 3);
    const spelling word = spell(operands, side, width, is_big_endian);
    return write_bytes(canvas, position, &word);
}

/* Side 1 of these is what the case gave, and side 0 what is wanted in its place. */
static bool replace_float(const ls_canvas *canvas, const ls_operands *goal, size_t first) {
    const ls_elements *elements = &canvas->elements;
    const double found = goal->sides[1].real, wanted = goal->sides[0].real;
    for (size_t i = 0; i < elements->count; i++) {
        const size_t position = (first + i) % elements->count;
        const double number = (double)ls_elements_get(elements, position);
        if (fabs(number) != fabs(found)) continue;
        const int direction = (int)ls_draw_int(canvas->draw, -1, 1);
        const ls_number near = ls_number_round(elements->dtype, number == found ? wanted : -wanted);
        ls_canvas_set(canvas, position,
                      direction ? ls_number_step(elements->dtype, near, direction) : near);
        return true;
    }
    return false;
}

static bool replace(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    (void)domain;
    const ls_operands *goal = user;
    const ls_elements *elements = &canvas->elements;
    const size_t first = ls_draw_below(canvas->draw, elements->count);
    if (goal->kind == LS_FLOAT_OPERANDS) return replace_float(canvas, goal, first);
    const bool is_text = goal->kind == LS_TEXT_OPERANDS;
    const size_t width = is_text ? 0
                                 : MAX(MAX(width_of(goal, 0), width_of(goal, 1)),
                                       MIN(elements->size, goal->sizes[0]));
    for (int is_big_endian = 0; is_big_endian < (width > 1 ? 2 : 1); is_big_endian++) {
        const spelling found = spell(goal, 1, width, is_big_endian);
        const spelling wanted = spell(goal, 0, width, is_big_endian);
        for (size_t i = 0; i < elements->count; i++) {
            const size_t position = (first + i) % elements->count;
            if (found.length > (elements->count - position) * elements->size ||
                memcmp(elements->data + position * elements->size, found.bytes, found.length) != 0)
                continue;
            write_bytes(canvas, position, &wanted);
            return true;
        }
    }
    return false;
}

static int64_t gap_of(const ls_operands *goal) {
    return (int64_t)((uint64_t)as_signed(goal, 0) - (uint64_t)as_signed(goal, 1));
}

static bool shift(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    const ls_operands *goal = user;
    const ls_elements *elements = &canvas->elements;
    const size_t position = ls_draw_below(canvas->draw, elements->count);
    const bool is_subtracted = ls_draw_one_in(canvas->draw, 3);
    if (goal->kind == LS_TEXT_OPERANDS || ls_draw_one_in(canvas->draw, 4))
        return ls_canvas_write(canvas, position, goal, 0) > 0;
    if (goal->kind == LS_FLOAT_OPERANDS || domain->is_float) {
        const double gap = goal->kind == LS_FLOAT_OPERANDS
                               ? goal->sides[0].real - goal->sides[1].real
                               : (double)gap_of(goal);
        ls_canvas_set(canvas, position,
                      ls_elements_get(elements, position) + (is_subtracted ? -gap : gap));
        return true;
    }
    char *element = elements->data + position * elements->size;
    const uint64_t bits = ls_element_load_bits(elements->dtype, element),
                   gap = (uint64_t)gap_of(goal);
    const uint64_t choices[] = {bits + gap, bits + gap, bits - gap,
                                bits ^ goal->sides[0].integer ^ goal->sides[1].integer};
    ls_element_store_bits(elements->dtype, element, LS_DRAW_FROM(canvas->draw, choices));
    ls_canvas_set(canvas, position, ls_elements_get(elements, position));
    return true;
}

static ls_operands choose_goal(ls_draw *draw, const ls_operands *operands) {
    ls_operands goal = *operands;
    if (!operands->has_constant && ls_draw_one_in(draw, 2)) {
        for (int side = 0; side < 2; side++) {
            goal.sides[side] = operands->sides[1 - side];
            goal.sizes[side] = operands->sizes[1 - side];
        }
    }
    if (goal.kind == LS_INTEGER_OPERANDS && ls_draw_one_in(draw, 3))
        goal.sides[0].integer += ls_draw_one_in(draw, 2) ? 1 : UINT64_MAX;
    return goal;
}

/* Where the operand may be a length, or a count of something in a buffer. */
static bool steer_length(ls_sketch *sketch, const ls_operands *goal) {
    const int64_t gap = goal->kind == LS_INTEGER_OPERANDS ? gap_of(goal) : 0;
    if (gap == 0 || gap < -LS_USUAL_SIZE_LIMIT || gap > LS_USUAL_SIZE_LIMIT) return false;
    const ls_value *before = sketch->call;
    ls_sketch_stretch(sketch, ls_sketch_any_column(sketch), gap);
    return sketch->call != before;
}

/* A string that is compared as a whole must have the other's length too. */
static void make_room(ls_sketch *sketch, const ls_column *column, const ls_operands *goal) {
    const ls_axis *axis = ls_sketch_axis_of(sketch, column);
    if (axis && axis->is_string) ls_sketch_resize(sketch, axis, goal->sizes[0], false);
}

static bool write_first(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    (void)domain;
    return ls_canvas_write(canvas, 0, user, 0) > 0;
}

bool ls_steer(ls_sketch *sketch, const ls_operands *operands) {
    const ls_columns *columns = &sketch->columns;
    if (columns->count == 0) return false;
    const ls_operands goal = choose_goal(sketch->draw, operands);
    const size_t first = ls_draw_below(sketch->draw, columns->count);
    bool done = ls_draw_one_in(sketch->draw, 4) && steer_length(sketch, &goal);
    if (!done && goal.kind == LS_TEXT_OPERANDS && ls_draw_one_in(sketch->draw, 3)) {
        make_room(sketch, &columns->items[first], &goal);
        done = ls_sketch_edit(sketch, &columns->items[first], write_first, &goal);
    }
    for (size_t i = 0; i < columns->count && !done; i++)
        done =
            ls_sketch_edit(sketch, &columns->items[(first + i) % columns->count], replace, &goal);
    if (!done && !(ls_draw_one_in(sketch->draw, 2) && steer_length(sketch, &goal)))
        ls_sketch_edit(sketch, &columns->items[first], shift, &goal);
    ls_sketch_conform(sketch);
    return done;
}
