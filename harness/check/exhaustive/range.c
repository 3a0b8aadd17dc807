#include "check/exhaustive/range.h"

#include "check/inputs.h"
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_FLOAT_STEPS = 1 << 22 };

void ls_patterns_clear(ls_patterns *patterns) {
    free(patterns->stretches);
    *patterns = (ls_patterns){0};
}

static bool add_stretch(ls_patterns *out, uint64_t first, uint64_t step, ls_number count) {
    if (!LS_GROW(out->stretches, out->capacity, out->stretch_count + 1)) return false;
    const uint64_t counted = (uint64_t)ls_number_min(count, LS_UNCOUNTABLE);
    out->stretches[out->stretch_count++] = (ls_stretch){first, step, counted};
    out->count = MIN(out->count + counted, LS_UNCOUNTABLE);
    return true;
}

static uint64_t bits_of(ls_dtype dtype, ls_number number) {
    uint64_t element;
    ls_element_store(dtype, &element, (double)number);
    return ls_element_load_bits(dtype, &element);
}

static uint64_t sign_bit(ls_dtype dtype) {
    return UINT64_C(1) << (ls_dtype_size(dtype) * CHAR_BIT - 1);
}

static bool add_magnitudes(ls_patterns *out, uint64_t sign, ls_number low, ls_number high) {
    if (low > high) return true;
    const uint64_t first = bits_of(out->dtype, fabsl(low)), last = bits_of(out->dtype, fabsl(high));
    return add_stretch(out, sign | first, 1, (ls_number)(last - first) + 1);
}

static bool add_one_sign(ls_patterns *out, uint64_t sign, ls_interval sizes, bool is_ordinary) {
    sizes.low = ls_number_max(sizes.low, 0);
    if (!is_ordinary) return add_magnitudes(out, sign, sizes.low, sizes.high);
    const ls_number limit = ls_ordinary_limit(out->dtype);
    return add_magnitudes(out, sign, sizes.low, ls_number_min(sizes.high, 0)) &&
           add_magnitudes(out, sign, ls_number_max(sizes.low, 1 / limit),
                          ls_number_min(sizes.high, limit));
}

/* -0 belongs to an interval that reaches below 0, or starts with it. */
static bool add_floats(ls_patterns *out, ls_interval part, bool is_ordinary) {
    return add_one_sign(out, 0, part, is_ordinary) &&
           (!signbit(part.low) || add_one_sign(out, sign_bit(out->dtype),
                                               (ls_interval){-part.high, -part.low}, is_ordinary));
}

static bool add_nans(ls_patterns *out) {
    const uint64_t sign = sign_bit(out->dtype);
    const uint64_t first = out->dtype == LS_F8_E4M3 ? sign - 1 : bits_of(out->dtype, INFINITY) + 1;
    return add_stretch(out, first, 1, sign - first) &&
           add_stretch(out, sign | first, 1, sign - first);
}

static bool add_stepped_floats(ls_patterns *out, const ls_domain *domain, ls_interval part) {
    const ls_number steps = rintl((part.high - part.low) / domain->step);
    if (steps > MOST_FLOAT_STEPS) return add_stretch(out, 0, 0, LS_UNCOUNTABLE);
    for (uint64_t i = 0; i <= (uint64_t)steps; i++) {
        const ls_number number = ls_domain_nearest(domain, part.low + (ls_number)i * domain->step);
        if (!add_stretch(out, bits_of(out->dtype, number), 0, 1)) return false;
    }
    return true;
}

static bool add_intervals(ls_patterns *out, const ls_domain *domain, bool is_ordinary) {
    const ls_number step = domain->step != 0 ? domain->step : 1;
    bool is_whole = true;
    for (size_t i = 0; i < domain->count && is_whole; i++) {
        const ls_interval part = domain->intervals[i];
        is_whole = !domain->is_float   ? add_stretch(out, ls_number_bits(part.low), (uint64_t)step,
                                                     (part.high - part.low) / step + 1)
                   : domain->step != 0 ? add_stepped_floats(out, domain, part)
                                       : add_floats(out, part, is_ordinary);
    }
    return is_whole;
}

static int by_low_end(const void *left, const void *right) {
    const ls_interval *first = left, *second = right;
    return (first->low > second->low) - (first->low < second->low);
}

static void join_overlaps(ls_domain *domain) {
    if (domain->step != 0 || domain->count < 2) return;
    qsort(domain->intervals, domain->count, sizeof *domain->intervals, by_low_end);
    ls_interval *last = domain->intervals;
    for (size_t i = 1; i < domain->count; i++) {
        const ls_interval next = domain->intervals[i];
        if (next.low > last->high || (domain->is_float && next.low == last->high))
            *++last = next;
        else
            last->high = ls_number_max(last->high, next.high);
    }
    domain->count = (size_t)(last - domain->intervals) + 1;
}

bool ls_patterns_of(ls_patterns *out, const ls_slot *slot, const ls_value *flat, bool finite) {
    LS_AUTO(ls_domain) *domain = ls_domain_of_slot(slot, flat);
    if (!domain) return false;
    out->dtype = domain->dtype;
    join_overlaps(domain);
    if (!add_intervals(out, domain, finite)) return false;
    if (!finite) return !domain->has_nan || add_nans(out);
    /* A domain with no ordinary number keeps its finite ones. */
    if (out->count || !domain->is_float) return true;
    ls_domain_narrow(domain, ls_dtype_max(domain->dtype));
    return add_intervals(out, domain, false);
}

/* The lower bytes come first on every machine that lockstep runs on. */
static inline __attribute__((always_inline)) void
write_sized(char *out, size_t size, size_t stride, uint64_t bits, uint64_t step, size_t count) {
    for (size_t i = 0; i < count; i++, bits += step) memcpy(out + i * stride, &bits, size);
}

static void write_run(char *out, size_t size, size_t stride, uint64_t bits, uint64_t step,
                      size_t count) {
    switch (size) {
    case sizeof(uint8_t): write_sized(out, sizeof(uint8_t), stride, bits, step, count); break;
    case sizeof(uint16_t): write_sized(out, sizeof(uint16_t), stride, bits, step, count); break;
    case sizeof(uint32_t): write_sized(out, sizeof(uint32_t), stride, bits, step, count); break;
    default: write_sized(out, sizeof(uint64_t), stride, bits, step, count); break;
    }
}

void ls_patterns_write(char *out, size_t stride, const ls_patterns *patterns, uint64_t repeats,
                       uint64_t first, size_t count) {
    const ls_stretch *stretch = patterns->stretches, *end = stretch + patterns->stretch_count;
    const size_t size = ls_dtype_size(patterns->dtype);
    uint64_t within = first / repeats % patterns->count, done = first % repeats;
    while (count) {
        while (within >= stretch->count) {
            within -= stretch->count;
            if (++stretch == end) stretch = patterns->stretches;
        }
        const bool moves = repeats == 1;
        const size_t length = MIN(count, moves ? stretch->count - within : repeats - done);
        write_run(out, size, stride, stretch->first + within * stretch->step,
                  moves ? stretch->step : 0, length);
        out += length * stride;
        count -= length;
        within += moves ? length : 1;
        done = 0;
    }
}
