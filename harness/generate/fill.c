#include "generate/fill.h"

#include "generate/patterns.h"
#include "generate/text/texts.h"
#include <math.h>

static const double tame_reach = 1e6, ordinary_reach = 10;

typedef enum place { FIRST, LAST, SHARED, PLACE_COUNT } place;

ls_filler ls_filler_start(ls_draw *draw, ls_style style, uint64_t step) {
    uint32_t words[2];
    ls_draw_words(draw, words, LS_LENGTH_OF(words));
    return (ls_filler){
        .draw = draw, .style = style, .step = step, .theme = words[0], .spot = words[1]};
}

void ls_filler_clear(ls_filler *filler) {
    for (size_t i = 0; i < LS_FILLER_MEMORY; i++) ls_value_free(LS_TAKE(filler->earlier[i]));
}

/* The step's digits are the coefficients of a polynomial, evaluated at the tensor's number. So any
 * two tensors meet in every pair of edges within 11^2 steps, and any three within 11^3. */
static size_t corner_edge(const ls_filler *filler) {
    const uint64_t base = LS_EDGE_COUNT, step = filler->step, at = filler->filled % base;
    return (step % base + at * (step / base % base) + at * at * (step / base / base % base)) % base;
}

static size_t position_of(const ls_filler *filler, place where, size_t count) {
    return where == FIRST ? 0 : where == LAST ? count - 1 : filler->spot % count;
}

static size_t any_position(const ls_filler *filler, size_t count) {
    if (ls_draw_one_in(filler->draw, 4)) return ls_draw_below(filler->draw, count);
    return position_of(filler, (place)ls_draw_below(filler->draw, PLACE_COUNT), count);
}

static ls_elements any_earlier(const ls_filler *filler) {
    const size_t known = filler->filled < LS_FILLER_MEMORY ? filler->filled : LS_FILLER_MEMORY;
    return ls_elements_of(filler->earlier[ls_draw_below(filler->draw, known)]);
}

static void set_if_admitted(const ls_canvas *canvas, size_t position, ls_number number) {
    if (!canvas->domain->is_float) number = rintl(number);
    if (ls_domain_contains(canvas->domain, number))
        ls_elements_set(&canvas->elements, position, number);
}

/* Makes the elements equal or opposite to those of an earlier tensor. */
static void echo_buffer(const ls_filler *filler, const ls_canvas *canvas, int sign) {
    const ls_elements earlier = any_earlier(filler);
    for (size_t i = 0; i < canvas->elements.count && i < earlier.count; i++)
        set_if_admitted(canvas, i, sign * ls_elements_get(&earlier, i));
}

/* Makes one element equal to an earlier one, as a key that is found, or its opposite or neighbour.
 */
static void echo_element(const ls_filler *filler, const ls_canvas *canvas) {
    const ls_elements earlier = any_earlier(filler);
    ls_number number = ls_elements_get(&earlier, any_position(filler, earlier.count));
    if (ls_draw_one_in(filler->draw, 6)) number = -number;
    if (ls_draw_one_in(filler->draw, 4))
        number = ls_number_step(earlier.dtype, number, ls_draw_one_in(filler->draw, 2) ? 1 : -1);
    set_if_admitted(canvas, any_position(filler, canvas->elements.count), number);
}

/* Puts the greatest or least element in a further place. */
static void repeat_extreme(const ls_filler *filler, const ls_canvas *canvas) {
    const int sign = ls_draw_one_in(filler->draw, 3) ? -1 : 1;
    const ls_elements *elements = &canvas->elements;
    size_t best = 0;
    double extreme = -INFINITY;
    for (size_t i = 0; i < elements->count; i++) {
        const double number =
            sign * ls_element_load(elements->dtype, elements->data + i * elements->size);
        if (number > extreme) {
            extreme = number;
            best = i;
        }
    }
    ls_elements_set(elements, any_position(filler, elements->count),
                    ls_elements_get(elements, best));
}

/* One odd number, sometimes twice in a row. */
static void plant(const ls_filler *filler, const ls_canvas *canvas, bool wild) {
    const size_t position = any_position(filler, canvas->elements.count);
    const ls_number number = ls_draw_one_in(filler->draw, 2)
                                 ? ls_number_special(filler->draw, canvas->domain)
                                 : ls_number_sharp(filler->draw, canvas->domain, wild);
    ls_elements_set(&canvas->elements, position, number);
    if (ls_draw_one_in(filler->draw, 4) && (position ^ 1) < canvas->elements.count)
        ls_elements_set(&canvas->elements, position ^ 1, number);
}

static void fill_buffer(const ls_filler *filler, const ls_canvas *canvas, bool wild) {
    ls_draw *draw = filler->draw;
    ls_pattern_any(canvas, ls_draw_one_in(draw, 2) ? filler->theme : (uint32_t)ls_draw_bits(draw),
                   wild);
    if (filler->filled > 0 && ls_draw_one_in(draw, 10)) {
        echo_buffer(filler, canvas, ls_draw_one_in(draw, 3) ? -1 : 1);
        if (ls_draw_one_in(draw, 2)) plant(filler, canvas, wild);
        return;
    }
    if (filler->filled > 0 && ls_draw_one_in(draw, 8)) echo_element(filler, canvas);
    if (ls_draw_one_in(draw, 12)) repeat_extreme(filler, canvas);
    if (ls_draw_one_in(draw, wild ? 3 : 8)) plant(filler, canvas, wild);
}

static void fill_scalar(const ls_filler *filler, const ls_canvas *canvas, bool wild) {
    ls_elements_set(&canvas->elements, 0, ls_number_sharp(filler->draw, canvas->domain, wild));
    if (filler->filled > 0 && ls_draw_one_in(filler->draw, 5)) echo_element(filler, canvas);
}

static void tour_buffer(const ls_filler *filler, const ls_canvas *canvas) {
    ls_pattern_ordinary(canvas);
    if (filler->filled > 0 && ls_draw_one_in(filler->draw, 4)) return;
    /* Two buffers that differ in that place alone. */
    if (filler->filled > 0 && ls_draw_one_in(filler->draw, 2)) echo_buffer(filler, canvas, 1);
    const place where = (place)(filler->step / LS_EDGE_COUNT % PLACE_COUNT);
    ls_elements_set(&canvas->elements, position_of(filler, where, canvas->elements.count),
                    ls_number_edge(filler->draw, canvas->domain, corner_edge(filler)));
}

static void tour_scalar(const ls_filler *filler, const ls_canvas *canvas) {
    /* Apart, or all the scalars of a call would be equal. */
    const uint64_t step = filler->step ^ (filler->filled % LS_EDGE_COUNT);
    if (ls_number_tour(&canvas->elements, canvas->domain, step) == 0)
        fill_scalar(filler, canvas, true);
}

/* Whether it is the turn of text, for a buffer of bytes that may be that. The buffers of a case
 * agree. Tours begin on it once they have had each edge in each place, twice. */
static bool wants_text(const ls_filler *filler, const ls_canvas *canvas) {
    enum { RARITY = 5, FIRST_TOUR = 2 * LS_EDGE_COUNT * PLACE_COUNT, TOURS = 100, PERIOD = 400 };
    if (canvas->elements.size != 1 || canvas->elements.is_float || canvas->elements.count == 1 ||
        !ls_domain_contains(canvas->domain, 'z'))
        return false;
    if (filler->style == LS_STYLE_TOUR)
        return filler->step % PERIOD >= FIRST_TOUR && filler->step % PERIOD < FIRST_TOUR + TOURS;
    return (filler->style == LS_STYLE_TAME || filler->style == LS_STYLE_WILD) &&
           (filler->theme >> 16) % RARITY == 0;
}

static void fill_text(const ls_filler *filler, const ls_canvas *canvas) {
    enum { TURNS = 3 }; /* Of a tour: two odd texts, then a periodic one. */
    ls_text_request request = {.length = (int64_t)canvas->elements.count, .any_bytes = true};
    const ls_elements earlier = filler->filled > 0 ? any_earlier(filler) : (ls_elements){0};
    if (earlier.size == 1 && earlier.count > 1) {
        request.model = earlier.data;
        request.model_length = earlier.count;
    }
    LS_AUTO_TEXT text = {0};
    const uint64_t turn = filler->step % TURNS, round = filler->step / TURNS;
    if (filler->style == LS_STYLE_TOUR && turn == TURNS - 1)
        ls_draw_periodic_text(&text, filler->draw, request, round);
    else if (filler->style == LS_STYLE_TOUR)
        ls_draw_odd_text(&text, filler->draw, request, filler->step - round, filler->spot);
    else
        ls_draw_text(&text, filler->draw, request);
    ls_pattern_ordinary(canvas); /* For the bytes that the domain lacks. */
    for (size_t i = 0; i < text.length && i < canvas->elements.count; i++)
        set_if_admitted(canvas, i, ls_element_load(canvas->elements.dtype, text.data + i));
}

static void fill_ordinary(const ls_canvas *canvas, ls_domain *domain) {
    if (domain->is_float) ls_domain_narrow(domain, ordinary_reach);
    ls_pattern_ordinary(canvas);
}

void ls_fill(ls_filler *filler, ls_value *tensor, ls_domain *domain) {
    const ls_canvas canvas = {filler->draw, domain, ls_elements_of(tensor)};
    if (canvas.elements.count == 0) return;
    const bool is_scalar = canvas.elements.count == 1, wild = filler->style != LS_STYLE_TAME;
    if (!wild && domain->is_float) ls_domain_narrow(domain, tame_reach);

    if (wants_text(filler, &canvas))
        fill_text(filler, &canvas);
    else if (filler->style == LS_STYLE_ORDINARY)
        fill_ordinary(&canvas, domain);
    else if (filler->style == LS_STYLE_CORNER)
        ls_pattern_constant(&canvas, ls_number_edge(filler->draw, domain, corner_edge(filler)));
    else if (filler->style == LS_STYLE_TOUR)
        (ls_tensor_rank(tensor) == 0 && is_scalar ? tour_scalar : tour_buffer)(filler, &canvas);
    else
        (is_scalar ? fill_scalar : fill_buffer)(filler, &canvas, wild);

    ls_value **memory = &filler->earlier[filler->filled++ % LS_FILLER_MEMORY];
    ls_value_free(*memory);
    *memory = ls_value_ref(tensor);
}

ls_value *ls_draw_tensor(ls_draw *draw, ls_dtype dtype, size_t rank, const int64_t *shape,
                         double low, double high) {
    LS_AUTO(ls_value) *tensor = draw ? ls_tensor(dtype, rank, shape, NULL) : NULL;
    LS_AUTO(ls_domain) *domain = tensor ? ls_domain_between(dtype, low, high) : NULL;
    if (!domain || domain->count == 0) return NULL;
    LS_AUTO_FILLER filler =
        ls_filler_start(draw, ls_draw_one_in(draw, 4) ? LS_STYLE_WILD : LS_STYLE_TAME, 0);
    ls_fill(&filler, tensor, domain);
    return LS_TAKE(tensor);
}
