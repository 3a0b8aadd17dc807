/* Code that works in blocks must carry its state from one to the next. */
#include "generate/deep/cases.h"

#include <string.h>
#include <sys/param.h>

enum { LEAST_BLOCK = 16, BLOCKS = 7, SMALL = 3 };

typedef enum place {
    ENDS_THE_DATA, /* And the block. */
    ENDS_A_BLOCK,
    STRADDLES,
    STARTS_A_BLOCK,
    STARTS_THE_TAIL, /* And is all of it. */
    FILLS_THE_FIRST,
    FILLS_THE_SECOND,
    PLACES
} place;

/* Characters that are cut short, whole and malformed, and what opens or closes a span of text. */
static const char *const sequences[] = {"\xc3",
                                        "\xe2\x82",
                                        "\xf0\x9f\x98",
                                        "\xc3\xa9",
                                        "\xe2\x82\xac",
                                        "\xf0\x9f\x98\x80",
                                        "\xed\xa0\x80",
                                        "\r\n",
                                        "\"a,\n\",",
                                        "\"\\\"\",",
                                        "\\\\\"",
                                        " ",
                                        "="};
static const uint16_t surrogates[][2] = {{0xd800, 'a'}, {0xd83d, 0xde00}, {'a', 0xdc00}};

typedef struct oddity {
    size_t block;
    place place;
    size_t which; /* An edge of the domain; past those, a sequence. */
    uint64_t theme;
} oddity;

static bool may_hold_sequences(const ls_column *column) {
    const ls_type *type = column->slot.type;
    return type->kind == LS_TYPE_STRING ||
           (type->dtype != LS_B8 && !ls_dtype_is_float(type->dtype) &&
            ls_dtype_size(type->dtype) <= 2);
}

static bool is_buffer(const ls_sketch *sketch, const ls_column *column) {
    return sketch->signature->parameters[column->argument].type->kind != LS_TYPE_NUMBER;
}

uint64_t ls_position_count(const ls_sketch *sketch) {
    size_t oddities = 0;
    for (size_t i = 0; i < sketch->columns.count; i++) {
        const ls_column *column = &sketch->columns.items[i];
        const size_t count =
            LS_EDGE_COUNT + (may_hold_sequences(column) ? LS_LENGTH_OF(sequences) : 0);
        if (is_buffer(sketch, column)) oddities = MAX(oddities, count);
    }
    return oddities * PLACES * BLOCKS;
}

static bool paint_plain(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    enum { FLOAT_REACH = 10 };
    const uint64_t theme = ((const oddity *)user)->theme;
    const size_t count = canvas->elements.count;
    if (count == 1) return false;
    if (domain->is_float) ls_domain_narrow(domain, FLOAT_REACH);
    if (((const oddity *)user)->which >= LS_EDGE_COUNT ||
        (ls_canvas_takes_text(canvas) && theme % 2))
        ls_canvas_fill(canvas, 0, count, 'a');
    else if (theme % 3 == 0)
        ls_pattern_ordinary(canvas);
    else
        ls_canvas_fill(canvas, 0, count, theme % 3 - 1);
    return true;
}

enum { LONGEST = 8 };

static size_t spell(ls_number *out, const ls_canvas *canvas, const oddity *odd) {
    const ls_elements *elements = &canvas->elements;
    const size_t which = odd->which - LS_EDGE_COUNT;
    if (odd->which < LS_EDGE_COUNT || elements->is_float || elements->size > 2) {
        out[0] = out[1] = ls_number_edge(canvas->draw, canvas->domain, odd->which % LS_EDGE_COUNT);
        return odd->place == STRADDLES ? 2 : 1;
    }
    const bool is_wide = elements->size == 2;
    const char *units =
        is_wide ? (const char *)surrogates[which % LS_LENGTH_OF(surrogates)] : sequences[which];
    const size_t length = is_wide ? 2 : strlen(units);
    for (size_t i = 0; i < length; i++)
        out[i] = ls_element_load(elements->dtype, units + i * elements->size);
    return length;
}

static bool paint_oddity(const ls_canvas *canvas, ls_domain *domain, const void *user) {
    (void)domain;
    const oddity *odd = user;
    const size_t count = canvas->elements.count;
    ls_number numbers[LONGEST];
    const size_t length = spell(numbers, canvas, odd);
    if (length == 0) return false;
    size_t start = odd->block, end = 0;
    switch (odd->place) {
    case ENDS_THE_DATA:
    case ENDS_A_BLOCK: start -= length; break;
    case STRADDLES: start -= 1 + (odd->theme % 2 ? 0 : ls_draw_below(canvas->draw, length)); break;
    case FILLS_THE_FIRST:
        start = 0;
        end = odd->block;
        break;
    case FILLS_THE_SECOND: end = 2 * odd->block; break;
    default: break;
    }
    for (size_t i = start; i < MAX(end, start + length) && i < count; i++)
        ls_canvas_set(canvas, i, numbers[(i - start) % length]);
    return start < count;
}

static int64_t length_for(ls_draw *draw, const oddity *odd) {
    const int64_t block = (int64_t)odd->block;
    if (odd->place == ENDS_THE_DATA) return block;
    if (odd->place == STARTS_THE_TAIL) return block + 1;
    const int64_t lengths[] = {2 * block, 2 * block + 1, 3 * block + 5, block + LONGEST + 1};
    return LS_DRAW_FROM(draw, lengths);
}

static const ls_column *choose_buffer(const ls_sketch *sketch, bool for_sequence) {
    const ls_columns *columns = &sketch->columns;
    const size_t first = ls_draw_below(sketch->draw, columns->count);
    for (size_t i = 0; i < columns->count; i++) {
        const ls_column *column = &columns->items[(first + i) % columns->count];
        if (is_buffer(sketch, column) && (!for_sequence || may_hold_sequences(column)))
            return column;
    }
    return NULL;
}

void ls_position_case(ls_sketch *sketch, uint64_t step) {
    enum { STRIDE = 331 }; /* A prime that divides no count. */
    const uint64_t count = ls_position_count(sketch);
    if (count == 0) return;
    step = step * STRIDE % count;
    const oddity odd = {.block = (size_t)LEAST_BLOCK << step % BLOCKS,
                        .place = (place)(step / BLOCKS % PLACES),
                        .which = step / BLOCKS / PLACES,
                        .theme = ls_draw_bits(sketch->draw)};
    const ls_column *column = choose_buffer(sketch, odd.which >= LS_EDGE_COUNT);
    const ls_axis *axis = ls_sketch_axis_of(sketch, column);
    /* A string is seldom drawn at full length, but it may be that long. */
    const int64_t most = !axis || axis->is_string ? LS_USUAL_SIZE_LIMIT : axis->usual;
    ls_sketch_start(sketch, SMALL);
    const int64_t length = length_for(sketch->draw, &odd);
    if (axis) ls_sketch_resize(sketch, axis, MIN(length, most), false);
    for (size_t i = 0; i < sketch->columns.count; i++)
        ls_sketch_paint(sketch, &sketch->columns.items[i], paint_plain, &odd);
    if (!ls_sketch_edit(sketch, column, paint_oddity, &odd)) ls_value_free(LS_TAKE(sketch->call));
}
