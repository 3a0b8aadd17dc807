#include "generate/domain.h"

#include "signature/parameter.h"
#include <limits.h>
#include <math.h>

static ls_domain *domain_new(ls_dtype dtype, size_t capacity) {
    ls_domain *domain = malloc(sizeof *domain + capacity * sizeof(ls_interval));
    if (!domain) return NULL;
    *domain = (ls_domain){.dtype = ls_dtype_part(dtype), .is_float = ls_dtype_is_float(dtype)};
    return domain;
}

static ls_interval whole_type(const ls_domain *domain, unsigned bit_width) {
    if (domain->dtype == LS_F8_E4M3)
        return (ls_interval){-ls_dtype_max(domain->dtype), ls_dtype_max(domain->dtype)};
    if (domain->is_float) return (ls_interval){-INFINITY, INFINITY};
    if (domain->dtype == LS_B8) return (ls_interval){0, 1};
    const size_t bits = bit_width ? bit_width : ls_dtype_size(domain->dtype) * CHAR_BIT;
    const ls_number half = (ls_number)((uint64_t)1 << (bits - 1));
    if (ls_dtype_is_signed(domain->dtype)) return (ls_interval){-half, half - 1};
    return (ls_interval){0, 2 * half - 1};
}

/* The first number of the dtype from `bound` on, going up for a direction of 1 or down for -1. */
static ls_number round_inward(const ls_domain *domain, ls_number bound, int direction) {
    if (domain->is_float && isfinite(bound)) {
        const double max = ls_dtype_max(domain->dtype);
        if (bound * direction > max) return (ls_number)direction * INFINITY;
        bound = ls_number_clamp(bound, -max, max);
    }
    const ls_number rounded = ls_number_round(domain->dtype, bound);
    const bool outside = direction > 0 ? rounded < bound : rounded > bound;
    return outside ? ls_number_step(domain->dtype, rounded, direction) : rounded;
}

/* The number that is so many steps from `low`. */
static ls_number stepped(const ls_domain *domain, ls_number low, ls_number steps) {
    if (!domain->is_float) return low + steps * domain->step;
    return ls_number_round(domain->dtype, (double)low + (double)steps * domain->step);
}

/* The ends of a float interval stay as they were written, so that all count steps alike. */
static void add_stepped(ls_domain *domain, ls_interval wanted, ls_interval type) {
    enum { ROUNDING_SLACK = 1 << 30 }; /* 0.3 is 3 steps of 0.1, though 0.3 / 0.1 is below 3. */
    if (!isfinite(wanted.low)) return;
    if (!domain->is_float) wanted.low = ceill(wanted.low);
    if (wanted.low < type.low)
        wanted.low += ceill((type.low - wanted.low) / domain->step) * domain->step;
    const ls_number high = ls_number_min(wanted.high, ls_interval_finite(type, domain->dtype).high);
    const ls_number slack = domain->is_float ? 1.0L / ROUNDING_SLACK : 0;
    const ls_number steps = floorl((high - wanted.low) / domain->step + slack);
    if (steps >= 0)
        domain->intervals[domain->count++] =
            (ls_interval){wanted.low, stepped(domain, wanted.low, steps)};
}

static void add_interval(ls_domain *domain, ls_interval wanted, ls_interval type) {
    if (isnan(wanted.low) || isnan(wanted.high)) return;
    if (domain->step != 0) {
        add_stepped(domain, wanted, type);
        return;
    }
    /* A single value such as 0.1 means the float that is nearest to it. */
    if (domain->is_float && wanted.low == wanted.high)
        wanted.low = wanted.high = ls_number_round(domain->dtype, wanted.low);
    const ls_interval interval = {round_inward(domain, ls_number_max(wanted.low, type.low), 1),
                                  round_inward(domain, ls_number_min(wanted.high, type.high), -1)};
    if (interval.low <= interval.high) domain->intervals[domain->count++] = interval;
}

ls_domain *ls_domain_between(ls_dtype dtype, ls_number low, ls_number high) {
    ls_domain *domain = domain_new(dtype, 1);
    if (!domain) return NULL;
    add_interval(domain, (ls_interval){low, high}, whole_type(domain, 0));
    domain->has_nan =
        domain->is_float && domain->count > 0 && low < high && isinf(low) && isinf(high);
    return domain;
}

/* NaN if the expression has no value. */
static ls_number evaluate(const ls_domain *domain, const ls_expr *expr, const ls_value *args) {
    ls_wide integer;
    double real;
    if (!domain->is_float && ls_expr_integer(&integer, expr, args)) return (ls_number)integer;
    return ls_expr_real(&real, expr, args) ? real : NAN;
}

ls_domain *ls_domain_of_slot(const ls_slot *slot, const ls_value *args) {
    const size_t range_count = slot->parameter->range_count;
    const size_t enumerator_count = !range_count && slot->type->enumerators ? slot->type->count : 0;
    ls_domain *domain = domain_new(slot->type->dtype, range_count + enumerator_count + 1);
    if (!domain) return NULL;
    const ls_interval type = whole_type(domain, slot->bit_width);
    const ls_expr *step = slot->parameter->clauses[LS_CLAUSE_STEP];
    if (step) domain->step = (double)evaluate(domain, step, args);
    if (step && !(domain->step > 0)) return domain;
    if (!domain->is_float && domain->step < 2) domain->step = 0;
    for (size_t i = 0; i < range_count; i++) {
        const ls_range *range = &slot->parameter->ranges[i];
        const ls_number low = evaluate(domain, range->low, args);
        const ls_number high = range->high ? evaluate(domain, range->high, args) : low;
        add_interval(domain, (ls_interval){low, high}, type);
    }
    for (size_t i = 0; i < enumerator_count; i++) {
        const int64_t bits = slot->type->enumerators[i];
        const ls_number value = domain->dtype == LS_U64 ? (ls_number)(uint64_t)bits : bits;
        add_interval(domain, (ls_interval){value, value}, type);
    }
    if (range_count + enumerator_count == 0 && domain->step != 0) {
        add_stepped(domain, (ls_interval){ceill(type.low / domain->step) * domain->step, type.high},
                    type);
    } else if (range_count + enumerator_count == 0) {
        domain->intervals[domain->count++] = type;
        domain->has_nan = domain->is_float;
    }
    return domain;
}

ls_domain *ls_domain_without_step(const ls_domain *domain) {
    ls_domain *dense = domain_new(domain->dtype, domain->count);
    if (!dense) return NULL;
    for (dense->count = 0; dense->count < domain->count; dense->count++) {
        const ls_interval part = domain->intervals[dense->count];
        dense->intervals[dense->count] =
            (ls_interval){ls_number_round(domain->dtype, part.low), part.high};
    }
    return dense;
}

bool ls_domain_is_dependent(const ls_signature *signature, const ls_parameter *parameter) {
    for (size_t other = 0; other < ls_signature_total(signature); other++)
        if (ls_parameter_domain_uses(parameter, other)) return true;
    return false;
}

void ls_domain_narrow(ls_domain *domain, ls_number reach) {
    reach = round_inward(domain, reach, -1);
    size_t kept = 0;
    for (size_t i = 0; i < domain->count; i++) {
        const ls_interval part = {ls_number_max(domain->intervals[i].low, -reach),
                                  ls_number_min(domain->intervals[i].high, reach)};
        if (part.low <= part.high) domain->intervals[kept++] = part;
    }
    if (kept > 0) domain->count = kept;
    domain->has_nan = false;
}

static ls_number nearest_in(const ls_domain *domain, ls_interval part, ls_number number) {
    number = ls_number_clamp(number, part.low, part.high);
    if (domain->step == 0) return number;
    return stepped(domain, part.low, rintl((number - part.low) / domain->step));
}

bool ls_domain_contains(const ls_domain *domain, ls_number number) {
    if (isnan(number)) return domain->has_nan;
    for (const ls_interval *part = domain->intervals; part < domain->intervals + domain->count;
         part++)
        if (domain->step == 0 ? number >= part->low && number <= part->high
                              : nearest_in(domain, *part, number) == number)
            return true;
    return false;
}

ls_number ls_domain_nearest(const ls_domain *domain, ls_number number) {
    if (ls_domain_contains(domain, number)) return number;
    if (isnan(number)) number = 0;
    ls_number best = 0;
    for (size_t i = 0; i < domain->count; i++) {
        const ls_number near = nearest_in(domain, domain->intervals[i], number);
        if (i == 0 || fabsl(near - number) < fabsl(best - number)) best = near;
    }
    return best;
}

ls_interval ls_interval_finite(ls_interval interval, ls_dtype dtype) {
    if (interval.low == interval.high) return interval;
    if (isinf(interval.low)) interval.low = -ls_dtype_max(dtype);
    if (isinf(interval.high)) interval.high = ls_dtype_max(dtype);
    return interval;
}

ls_interval ls_domain_hull(const ls_domain *domain) {
    ls_interval hull = domain->intervals[0];
    for (size_t i = 1; i < domain->count; i++) {
        hull.low = ls_number_min(hull.low, domain->intervals[i].low);
        hull.high = ls_number_max(hull.high, domain->intervals[i].high);
    }
    return ls_interval_finite(hull, domain->dtype);
}
