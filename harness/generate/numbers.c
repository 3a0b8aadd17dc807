#include "generate/numbers.h"

#include <limits.h>
#include <math.h>

enum { TRIES = 3 }; /* For a number of one kind, before any other will do. */

static int bit_count(const ls_domain *domain) {
    return (int)ls_dtype_size(domain->dtype) * CHAR_BIT;
}

static ls_interval any_interval(ls_draw *draw, const ls_domain *domain) {
    const size_t which = domain->count > 1 ? ls_draw_below(draw, domain->count) : 0;
    return ls_interval_finite(domain->intervals[which], domain->dtype);
}

static ls_number reach_of(ls_interval interval) {
    return ls_number_max(fabsl(interval.low), fabsl(interval.high));
}

static int any_sign(ls_draw *draw) { return ls_draw_one_in(draw, 2) ? 1 : -1; }

/* The part of `whole` within low..high, or its nearest end. */
static ls_interval window_in(const ls_domain *domain, ls_interval whole, ls_number low,
                             ls_number high) {
    return (ls_interval){
        ls_number_round(domain->dtype, ls_number_clamp(low, whole.low, whole.high)),
        ls_number_round(domain->dtype, ls_number_clamp(high, whole.low, whole.high))};
}

/* Up to `radius` from the number nearest to 0, on both sides of it or on one. */
static ls_interval window_near_zero(ls_draw *draw, const ls_domain *domain, ls_interval whole,
                                    ls_number radius) {
    enum sides { BOTH, ABOVE, BELOW };
    static const enum sides choices[] = {BOTH, BOTH, BOTH, BOTH, BOTH, ABOVE, ABOVE, BELOW};
    const ls_number centre = ls_number_clamp(0, whole.low, whole.high);
    const bool straddles = whole.low < centre && centre < whole.high;
    const enum sides sides = straddles ? LS_DRAW_FROM(draw, choices) : BOTH;
    return window_in(domain, whole, sides == ABOVE ? centre : centre - radius,
                     sides == BELOW ? centre : centre + radius);
}

ls_interval ls_window_ordinary(ls_draw *draw, const ls_domain *domain) {
    static const double float_radii[] = {0.1, 1, 1, 1, 4, 10, 10, 100, 1000};
    static const double integer_radii[] = {3, 10, 64, 127, 1000, 40000};
    static const double narrow_reach = 1e4;
    const ls_interval whole = any_interval(draw, domain);
    /* All of a wide range of floats would hold nothing but huge ones. */
    const bool is_wide = domain->is_float && reach_of(whole) > narrow_reach;
    if (ls_draw_one_in(draw, is_wide ? 10 : 2)) return whole;
    const double radius =
        domain->is_float ? LS_DRAW_FROM(draw, float_radii) : LS_DRAW_FROM(draw, integer_radii);
    return window_near_zero(draw, domain, whole, radius);
}

ls_interval ls_window_offset(ls_draw *draw, const ls_domain *domain) {
    static const double offsets[] = {30, 100, 200, 1e3, 1e4, 1e5, 1e6, 1e9, INFINITY};
    static const double spreads[] = {1e-2, 1e-3, 1e-4, 1e-5, 1e-7};
    enum { LEAST_STEPS = 4 };
    const ls_interval whole = any_interval(draw, domain);
    const int sign = whole.low >= 0 ? 1 : whole.high <= 0 ? -1 : any_sign(draw);
    const ls_number centre =
        ls_number_clamp(sign * LS_DRAW_FROM(draw, offsets), whole.low, whole.high);
    const ls_number step = domain->is_float ? fabsl(centre) * ls_dtype_epsilon(domain->dtype) : 1;
    const ls_number spread =
        ls_number_max(fabsl(centre) * LS_DRAW_FROM(draw, spreads), LEAST_STEPS * step);
    return window_in(domain, whole, centre - spread, centre + spread);
}

/* An exponent of 2 that numbers up to `reach` have. */
static int any_exponent(ls_draw *draw, const ls_domain *domain, ls_number reach) {
    enum { USUAL = 100 }; /* 1e-30 to 1e30 */
    int high = reach > 0 && isfinite(reach) ? ilogbl(reach) : 0, low = 0;
    if (domain->is_float) {
        low = ilogbl(ls_number_step(domain->dtype, 0, 1));
        if (!ls_draw_one_in(draw, 3)) {
            low = low < -USUAL ? -USUAL : low;
            high = high > USUAL ? USUAL : high;
        }
    }
    return (int)ls_draw_int(draw, low < high ? low : high, high);
}

ls_interval ls_window_scaled(ls_draw *draw, const ls_domain *domain) {
    const ls_interval whole = any_interval(draw, domain);
    return window_near_zero(draw, domain, whole,
                            ldexpl(2, any_exponent(draw, domain, reach_of(whole))));
}

static ls_number number_within(ls_draw *draw, const ls_domain *domain, ls_interval window) {
    if (domain->is_float)
        return ls_number_round(domain->dtype,
                               ls_draw_float(draw, (double)window.low, (double)window.high));
    return window.low + ls_draw_below(draw, (uint64_t)(window.high - window.low) + 1);
}

ls_number ls_number_ordinary(ls_draw *draw, const ls_domain *domain) {
    return number_within(draw, domain, ls_window_ordinary(draw, domain));
}

/* What `propose` gives, once that lies in the domain. */
static ls_number admitted(ls_draw *draw, const ls_domain *domain, ls_sampler *propose) {
    for (int try = 0; try < TRIES; try++) {
        const ls_number number = ls_number_round(domain->dtype, propose(draw, domain));
        if (ls_domain_contains(domain, number)) return number;
    }
    return ls_number_ordinary(draw, domain);
}

static ls_number propose_small(ls_draw *draw, const ls_domain *domain) {
    static const int64_t reaches[] = {1, 2, 4, 10, 70};
    (void)domain;
    const int64_t reach = LS_DRAW_FROM(draw, reaches);
    return (ls_number)ls_draw_int(draw, ls_draw_one_in(draw, 2) ? 0 : -reach, reach);
}

ls_number ls_number_small(ls_draw *draw, const ls_domain *domain) {
    return admitted(draw, domain, propose_small);
}

static ls_number bit_pattern(ls_draw *draw, const ls_domain *domain) {
    static const uint64_t masks[] = {UINT64_MAX,         UINT64_MAX,         0x5555555555555555,
                                     0x8080808080808080, 0x00ff00ff00ff00ff, 0x0101010101010101};
    const uint64_t width = (uint64_t)bit_count(domain);
    uint64_t bits = ls_draw_one_in(draw, 3) ? ls_draw_bits(draw) : LS_DRAW_FROM(draw, masks);
    if (ls_draw_one_in(draw, 2)) bits >>= 64 - width + ls_draw_below(draw, width);
    if (ls_draw_one_in(draw, 2)) bits <<= ls_draw_below(draw, width);
    if (ls_draw_one_in(draw, 4)) bits ^= (uint64_t)1 << ls_draw_below(draw, width);
    uint64_t element;
    ls_element_store_bits(domain->dtype, &element, bits);
    const ls_elements one = {.dtype = domain->dtype, .count = 1, .data = (char *)&element};
    return ls_elements_get(&one, 0);
}

static ls_number propose_tie(ls_draw *draw, const ls_domain *domain) {
    if (!domain->is_float) return bit_pattern(draw, domain);
    const ls_number near =
        ls_draw_one_in(draw, 2) ? propose_small(draw, domain) : ls_number_ordinary(draw, domain);
    const ls_number tie = ls_number_round(domain->dtype, floor((double)near) + 0.5);
    return ls_draw_one_in(draw, 6) ? ls_number_step(domain->dtype, tie, any_sign(draw)) : tie;
}

ls_number ls_number_tie(ls_draw *draw, const ls_domain *domain) {
    return admitted(draw, domain, propose_tie);
}

/* How a round constant becomes a landmark. Integers use the first INTEGER_VARIANTS. */
static const struct variant {
    int sign, steps;
    double offset;
} variants[] = {{1, 0, 0},  {1, 0, -1}, {-1, 0, 0},   {1, 0, 1},  {-1, 0, 1},   {-1, 0, -1},
                {1, -1, 0}, {1, 1, 0},  {1, 0, -0.5}, {-1, 1, 0}, {-1, 0, 0.5}, {-1, -1, 0}};
enum { INTEGER_VARIANTS = 6 };

static const double other_constants[] = {10, 100, 1e3, 6, 1e4, 1e5, 1e6, 1e9};
static const double float_constants[] = {0.5, 0.25, 0.1, 1e-3, M_PI, M_PI_2, M_PI_4, 2 * M_PI, M_E};

static size_t power_count(const ls_domain *domain) {
    enum { FLOAT_POWERS = 33, INTEGER_POWERS = 64 };
    const ls_number reach = reach_of(ls_domain_hull(domain)) + 1;
    const size_t most = domain->is_float ? FLOAT_POWERS : INTEGER_POWERS;
    const size_t count = isfinite(reach) ? (size_t)ilogbl(reach) + 1 : most;
    return count < most ? count : most;
}

static size_t constant_count(const ls_domain *domain, size_t powers) {
    return powers + LS_LENGTH_OF(other_constants) +
           (domain->is_float ? LS_LENGTH_OF(float_constants) : 0);
}

static size_t variant_count(const ls_domain *domain) {
    return domain->is_float ? LS_LENGTH_OF(variants) : INTEGER_VARIANTS;
}

static ls_number round_constant(size_t which, size_t powers) {
    if (which < powers) return (ls_number)((uint64_t)1 << which);
    which -= powers;
    if (which < LS_LENGTH_OF(other_constants)) return other_constants[which];
    return float_constants[which - LS_LENGTH_OF(other_constants)];
}

static ls_number vary(const ls_domain *domain, ls_number constant, const struct variant *variant) {
    ls_number number = ls_number_round(domain->dtype, constant + variant->offset);
    if (variant->steps) number = ls_number_step(domain->dtype, number, variant->steps);
    return variant->sign * number;
}

size_t ls_number_tour(const ls_elements *out, const ls_domain *domain, uint64_t step) {
    const size_t powers = power_count(domain), constants = constant_count(domain, powers);
    size_t written = 0;
    for (; written < out->count && step / constants < variant_count(domain); step++) {
        const ls_number number =
            vary(domain, round_constant(step % constants, powers), &variants[step / constants]);
        if (ls_domain_contains(domain, number)) ls_elements_set(out, written++, number);
    }
    return written;
}

static ls_number propose_landmark(ls_draw *draw, const ls_domain *domain) {
    const size_t powers = power_count(domain);
    const ls_number constant =
        round_constant(ls_draw_below(draw, constant_count(domain, powers)), powers);
    return vary(domain, constant, &variants[ls_draw_below(draw, variant_count(domain))]);
}

ls_number ls_number_landmark(ls_draw *draw, const ls_domain *domain) {
    return admitted(draw, domain, propose_landmark);
}

static ls_number propose_bound(ls_draw *draw, const ls_domain *domain) {
    const ls_interval whole = any_interval(draw, domain);
    const int inward = any_sign(draw);
    const ls_number bound = inward > 0 ? whole.low : whole.high;
    return ls_draw_one_in(draw, 5) ? ls_number_step(domain->dtype, bound, inward) : bound;
}

ls_number ls_number_bound(ls_draw *draw, const ls_domain *domain) {
    return admitted(draw, domain, propose_bound);
}

static ls_number propose_magnitude(ls_draw *draw, const ls_domain *domain) {
    const int exponent = any_exponent(draw, domain, reach_of(any_interval(draw, domain)));
    const ls_number magnitude = ldexp(1 + ls_draw_unit(draw), exponent);
    return any_sign(draw) * magnitude;
}

ls_number ls_number_magnitude(ls_draw *draw, const ls_domain *domain) {
    return admitted(draw, domain, propose_magnitude);
}

static ls_number float_edge(const ls_domain *domain, ls_interval hull, size_t which) {
    const ls_dtype dtype = domain->dtype;
    /* Its square overflows, yet it is far enough from the largest to leave a verdict. */
    const double huge = ldexp(1, ilogb(ls_dtype_max(dtype)) * 3 / 4);
    const double tiny = ls_dtype_min_normal(dtype) * ls_dtype_epsilon(dtype);
    const double high = (double)hull.high, low = (double)hull.low;
    const double edges[LS_EDGE_COUNT] = {0,   1,        -1,        high, low, -0.0,
                                         NAN, INFINITY, -INFINITY, huge, tiny};
    return edges[which];
}

static ls_number integer_edge(const ls_domain *domain, ls_interval hull, size_t which) {
    const ls_number bits = bit_count(domain), sign_bit = ceill(hull.high / 2);
    const ls_number edges[LS_EDGE_COUNT] = {0,
                                            1,
                                            hull.low < 0 ? -1 : sign_bit - 1,
                                            hull.high,
                                            hull.low,
                                            2,
                                            bits - 1,
                                            bits,
                                            hull.low + 1,
                                            hull.high - 1,
                                            sign_bit};
    return edges[which];
}

ls_number ls_number_edge(ls_draw *draw, const ls_domain *domain, size_t which) {
    const ls_interval hull = ls_domain_hull(domain);
    const ls_number edge =
        domain->is_float ? float_edge(domain, hull, which) : integer_edge(domain, hull, which);
    if (ls_domain_contains(domain, edge)) return edge;
    return domain->count > 1 ? ls_number_bound(draw, domain) : ls_number_landmark(draw, domain);
}

ls_number ls_number_special(ls_draw *draw, const ls_domain *domain) {
    return ls_number_edge(draw, domain, ls_draw_below(draw, LS_EDGE_COUNT));
}
