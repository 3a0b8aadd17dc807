/* Shrinking numbers: toward 0 and 1, and failing that toward ones that are short to write. */
#include "generate/shrink/shrinking.h"

#include <math.h>

/* A part of the call, as a tensor whatever its kind. */
typedef struct subject {
    ls_shrinking *work;
    size_t number;
    ls_kind kind;
    const ls_domain *domain;
    ls_value *tensor;
    ls_elements elements;
    ls_number zero, one; /* The nearest that the domain has. */
} subject;

static bool is_same(ls_number left, ls_number right) {
    return isnan(left) ? isnan(right) : left == right && !signbit(left) == !signbit(right);
}

static ls_number with_digits(const subject *item, ls_number number, int digits) {
    LS_AUTO(char) *text = ls_format("%.*e", digits - 1, (double)number);
    return text ? ls_number_round(item->elements.dtype, ls_parse_double(text, NULL)) : number;
}

static int digit_count(const subject *item, ls_number number) {
    int digits = 1;
    while (digits < DBL_DECIMAL_DIG && with_digits(item, number, digits) != number) digits++;
    return digits;
}

/* Of a finite number that is not 0. A float that stands for 0.01 may lie just below it. */
static int decimal_exponent(ls_number number) { return (int)floorl(log10l(fabsl(number)) + 1e-7); }

/* Compared in order, lower being simpler. Every step goes down in this order, so shrinking ends. */
typedef struct complexity {
    ls_number measures[5];
} complexity;

static complexity complexity_of(const subject *item, ls_number number) {
    enum { ZERO, ONE, FINITE, INFINITE, NOT_A_NUMBER };
    if (is_same(number, item->zero)) return (complexity){{ZERO}};
    if (is_same(number, item->one)) return (complexity){{ONE}};
    if (isnan(number)) return (complexity){{NOT_A_NUMBER}};
    const bool has_digits = item->elements.is_float && isfinite(number) && number != 0;
    return (complexity){
        {isinf(number) ? INFINITE : FINITE, has_digits ? digit_count(item, number) : 0,
         has_digits ? abs(decimal_exponent(number)) : 0, fabsl(number), number < 0}};
}

static bool is_simpler(const subject *item, ls_number left, ls_number right) {
    const complexity first = complexity_of(item, left), second = complexity_of(item, right);
    for (size_t i = 0; i < LS_LENGTH_OF(first.measures); i++)
        if (first.measures[i] != second.measures[i]) return first.measures[i] < second.measures[i];
    return false;
}

/* Some elements: from `start` to `end`, those equal to `*only`, or without it all but the zeroes.
 */
typedef struct selection {
    size_t start, end;
    const ls_number *only;
} selection;

static bool is_selected(const subject *item, selection which, size_t position, ls_number target) {
    const ls_number number = ls_elements_get(&item->elements, position);
    if (which.only) return is_same(number, *which.only);
    return !is_same(number, target) && !is_same(number, item->zero);
}

static bool selects_any(const subject *item, selection which, ls_number target) {
    for (size_t i = which.start; i < which.end; i++)
        if (is_selected(item, which, i, target)) return true;
    return false;
}

static bool try_setting(subject *item, selection which, ls_number target) {
    if (ls_shrinking_is_over(item->work)) return false;
    LS_AUTO(ls_value) *tensor = ls_tensor_clone(item->tensor);
    if (!tensor) return ls_shrinking_offer(item->work, NULL);
    const ls_elements elements = ls_elements_of(tensor);
    for (size_t i = which.start; i < which.end; i++)
        if (is_selected(item, which, i, target)) ls_elements_set(&elements, i, target);
    ls_value *part =
        item->kind == LS_TENSOR ? ls_value_ref(tensor) : ls_scalar_from_tensor(item->kind, tensor);
    if (!ls_shrinking_offer_part(item->work, item->number, part)) return false;
    ls_value_free(item->tensor);
    item->tensor = LS_TAKE(tensor);
    item->elements = elements;
    return true;
}

/* Sets each half to the target, or else the halves of that. */
static void set_by_halves(subject *item, size_t start, size_t end, ls_number target) {
    if (end - start < 2) return;
    const size_t middle = start + (end - start) / 2;
    const selection halves[] = {{middle, end, NULL}, {start, middle, NULL}};
    for (size_t i = 0; i < LS_LENGTH_OF(halves) && !ls_shrinking_is_over(item->work); i++)
        if (selects_any(item, halves[i], target) && !try_setting(item, halves[i], target))
            set_by_halves(item, halves[i].start, halves[i].end, target);
}

/* `*which.only` is the number that the selected elements have now. */
static bool try_simpler(subject *item, selection which, ls_number target) {
    target = item->domain->step == 0 ? ls_number_round(item->elements.dtype, target)
                                     : ls_domain_nearest(item->domain, target);
    return ls_domain_contains(item->domain, target) && is_simpler(item, target, *which.only) &&
           try_setting(item, which, target);
}

static bool try_either_sign(subject *item, selection which, ls_number magnitude) {
    return try_simpler(item, which, magnitude) ||
           (*which.only < 0 && try_simpler(item, which, -magnitude));
}

static bool simplify_float(subject *item, selection which) {
    static const double plain[] = {1, 2, 3, 4, 0.5, 1.5, 2.5};
    const ls_number number = *which.only;
    for (size_t i = 0; i < LS_LENGTH_OF(plain); i++)
        if (try_either_sign(item, which, plain[i])) return true;
    if (isnan(number)) return try_simpler(item, which, INFINITY);
    if (number == 0) return false;
    const int exponent =
        decimal_exponent(isinf(number) ? ls_dtype_max(item->elements.dtype) : number);
    for (int power = 1; power <= abs(exponent) + 1 && !ls_shrinking_is_over(item->work); power++)
        if (try_either_sign(item, which, powl(10, exponent < 0 ? -power : power))) return true;
    if (isinf(number)) return try_simpler(item, which, INFINITY);
    for (int digits = 1; digits < digit_count(item, number); digits++) {
        const ls_number unit = powl(10, exponent - digits + 1),
                        below = floorl(fabsl(number) / unit);
        if (try_either_sign(item, which, with_digits(item, below * unit, digits)) ||
            try_either_sign(item, which, with_digits(item, (below + 1) * unit, digits)))
            return true;
    }
    return try_simpler(item, which, -number);
}

/* Climbs from the simplest, then bisects: a threshold costs few failing trials that way. */
static bool simplify_integer(subject *item, selection which) {
    enum { SMALL = 8 };
    const ls_number number = *which.only, span = fabsl(number - item->zero);
    const int direction = number < item->zero ? -1 : 1;
    for (size_t i = 0; i < item->domain->count; i++)
        if (item->domain->count > 1 && try_simpler(item, which, item->domain->intervals[i].low))
            return true;
    for (int distance = 1; distance <= SMALL; distance++)
        if (try_simpler(item, which, item->zero + distance) ||
            try_simpler(item, which, item->zero - distance))
            return true;
    for (int power = 4; ldexpl(1, power) - 1 < span; power++)
        for (int offset = -1; offset <= 1; offset++)
            if (try_simpler(item, which, item->zero + direction * (ldexpl(1, power) + offset)))
                return true;
    for (int power = ilogbl(span) - 1; power >= 0; power--)
        if (try_simpler(item, which, number - direction * ldexpl(1, power))) return true;
    return try_simpler(item, which, -number);
}

/* The element at `start`, together with those before `end` that equal it. */
static void simplify(subject *item, size_t start, size_t end) {
    while (!ls_shrinking_is_over(item->work)) {
        const ls_number number = ls_elements_get(&item->elements, start);
        const selection which = {start, end, &number};
        if (is_same(number, item->zero) || is_same(number, item->one)) return;
        if (try_simpler(item, which, item->zero) || try_simpler(item, which, item->one)) return;
        if (!(item->elements.is_float ? simplify_float : simplify_integer)(item, which)) return;
    }
}

/* The bytes of one character can go only together, and halving seldom keeps them so. */
static void clear_characters(subject *item) {
    enum { LONGEST = 4 };
    const size_t count = item->elements.count;
    for (size_t i = 0; i < count && !ls_shrinking_is_over(item->work); i++)
        for (size_t end = i + 2; end <= i + LONGEST && end <= count; end++)
            if (!is_selected(item, (selection){0}, i, item->zero) ||
                !is_selected(item, (selection){0}, end - 1, item->zero) ||
                try_setting(item, (selection){i, end, NULL}, item->zero))
                break;
}

static void shrink_elements(subject *item) {
    const size_t count = item->elements.count;
    const selection all = {0, count, NULL};
    if (!selects_any(item, all, item->zero) || try_setting(item, all, item->zero)) return;
    if (selects_any(item, all, item->one)) try_setting(item, all, item->one);
    set_by_halves(item, 0, count, item->zero);
    if (item->elements.size == 1) clear_characters(item);
    set_by_halves(item, 0, count, item->one);
    for (size_t i = 0; i < count && !ls_shrinking_is_over(item->work); i++) {
        const ls_number number = ls_elements_get(&item->elements, i);
        if (is_same(number, item->zero) || is_same(number, item->one)) continue;
        /* A failure may need two elements to be equal. */
        if (selects_any(item, (selection){i + 1, count, &number}, number)) simplify(item, i, count);
        simplify(item, i, i + 1);
    }
}

void ls_shrink_numbers(ls_shrinking *work, size_t number, const ls_domain *domain) {
    const ls_value *part = ls_part_at(work->call, number);
    subject item = {.work = work, .number = number, .kind = ls_value_kind(part), .domain = domain};
    item.tensor =
        item.kind == LS_TENSOR ? ls_tensor_clone(part) : ls_tensor_from_scalar(domain->dtype, part);
    if (!item.tensor) {
        ls_shrinking_offer(work, NULL);
        return;
    }
    item.elements = ls_elements_of(item.tensor);
    item.zero = ls_domain_nearest(domain, 0);
    item.one = ls_domain_nearest(domain, 1);
    shrink_elements(&item);
    ls_value_free(item.tensor);
}
