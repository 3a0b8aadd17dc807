/* The arguments that a recorded call may leave out, because they follow from the others. */
#include "base/error.h"
#include "signature/convert.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include "value/value.h"

static const int64_t LARGEST_SIZE = (int64_t)1 << 40;

typedef struct solver {
    const ls_signature *signature;
    ls_value *args;
    bool *missing;
    bool has_progressed;
    ls_error *error;
} solver;

static ls_status put(solver *s, size_t position, ls_value *value) {
    return ls_replace(s->args, position, value) == LS_OK ? LS_OK : ls_fail_memory(s->error);
}

/* Takes the value. */
static ls_status settle(solver *s, size_t position, ls_value *value) {
    LS_AUTO(ls_value) *owned = value;
    if (!owned) return ls_fail_memory(s->error);
    const ls_parameter *parameter = &s->signature->parameters[position];
    ls_value *converted = NULL;
    const ls_status status = ls_convert(&converted, parameter->type, owned, s->error);
    if (status != LS_OK) {
        ls_error_prefix(s->error, "%s, which follows from the other arguments", parameter->name);
        return status;
    }
    s->missing[position] = false;
    s->has_progressed = true;
    return put(s, position, converted);
}

/* The product of some dimensions, and what it has to equal. */
typedef struct equation {
    ls_expr *const *factors;
    size_t count;
    size_t total;
} equation;

static bool find_sole_unknown(size_t *out, const solver *s, const equation *e) {
    size_t unknowns = 0;
    for (size_t i = 0; i < s->signature->count; i++) {
        bool is_used = false;
        for (size_t j = 0; s->missing[i] && j < e->count; j++)
            is_used |= ls_expr_uses(e->factors[j], i);
        if (is_used) *out = i;
        unknowns += is_used;
    }
    return unknowns == 1;
}

/* How far the product lies above its goal at a trial value: -1, 0 or 1. */
static ls_status try_size(int *out, solver *s, const equation *e, size_t unknown, int64_t size) {
    LS_TRY(put(s, unknown, ls_int(size)));
    ls_wide product = 1, factor = 0;
    *out = -1;
    for (size_t i = 0; i < e->count; i++) {
        if (!ls_expr_integer(&factor, e->factors[i], s->args)) return LS_OK;
        if (__builtin_mul_overflow(product, factor, &product)) product = (ls_wide)UINT64_MAX + 1;
    }
    *out = (product > e->total) - (product < e->total);
    return LS_OK;
}

/* Lengths grow with their sizes, so bisection finds the least solution. It counts only if it is
 * the only one: a buffer of (n+7)/8 bytes does not tell n. */
static ls_status solve_equation(solver *s, const equation *e) {
    size_t unknown = 0;
    if (!find_sole_unknown(&unknown, s, e)) return LS_OK;
    const size_t multiple = s->signature->parameters[unknown].multiple;
    const int64_t step = multiple > 1 ? (int64_t)multiple : 1;
    int64_t low = 0, high = LARGEST_SIZE / step;
    int excess = 0, next_excess = 0;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        LS_TRY(try_size(&excess, s, e, unknown, middle * step));
        if (excess < 0)
            low = middle + 1;
        else
            high = middle;
    }
    LS_TRY(try_size(&excess, s, e, unknown, low * step));
    LS_TRY(try_size(&next_excess, s, e, unknown, (low + 1) * step));
    if (excess == 0 && next_excess != 0) return settle(s, unknown, ls_int(low * step));
    return put(s, unknown, ls_null());
}

static bool measure(ls_shape *out, const solver *s, size_t position) {
    const ls_parameter *buffer = &s->signature->parameters[position];
    const ls_value *value = ls_item(s->args, position);
    if (!buffer->rank || buffer->lacks_outer || ls_value_kind(value) == LS_NULL) return false;
    ls_parameter_measure(out, buffer, value);
    return true;
}

static ls_status from_lengths(solver *s, size_t position) {
    const ls_parameter *buffer = &s->signature->parameters[position];
    ls_shape shape;
    if (!measure(&shape, s, position)) return LS_OK;
    if (shape.rank != buffer->rank)
        return solve_equation(
            s, &(equation){buffer->dimensions, buffer->rank, ls_shape_elements(&shape)});
    for (size_t i = 0; i < shape.rank; i++)
        LS_TRY(solve_equation(s, &(equation){&buffer->dimensions[i], 1, (size_t)shape.extents[i]}));
    return LS_OK;
}

/* For a[m*k], a matrix gives m and k, in that order. */
static ls_status from_factors(solver *s, size_t position) {
    const ls_parameter *buffer = &s->signature->parameters[position];
    ls_shape shape;
    size_t factors[LS_MAX_EXPR_STEPS];
    if (!measure(&shape, s, position) || buffer->rank != 1 ||
        ls_expr_factors(factors, buffer->dimensions[0]) != shape.rank)
        return LS_OK;
    for (size_t i = 0; i < shape.rank; i++)
        if (factors[i] < s->signature->count && s->missing[factors[i]])
            LS_TRY(settle(s, factors[i], ls_int(shape.extents[i])));
    return LS_OK;
}

/* False unless the range is one number. `*out` is NULL if memory runs out. */
static bool only_number(ls_value **out, const ls_parameter *parameter, const ls_value *args) {
    if (parameter->type->kind != LS_TYPE_NUMBER || parameter->range_count != 1) return false;
    const ls_expr *low = parameter->ranges->low;
    const ls_expr *high = parameter->ranges->high ? parameter->ranges->high : low;
    if (ls_type_is_integer(parameter->type)) {
        ls_wide first = 0, last = 0;
        const bool is_single = ls_expr_integer(&first, low, args) &&
                               ls_expr_integer(&last, high, args) && first == last &&
                               first >= INT64_MIN && first <= UINT64_MAX;
        if (is_single) *out = ls_value_of_wide(first);
        return is_single;
    }
    double first = 0, last = 0;
    const bool is_single =
        ls_expr_real(&first, low, args) && ls_expr_real(&last, high, args) && first == last;
    if (is_single) *out = ls_float(first);
    return is_single;
}

ls_status ls_parameter_only_value(ls_value **out, const ls_parameter *parameter,
                                  const ls_value *args, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_value) *value = NULL;
    if (parameter->fixed)
        value = ls_value_ref(parameter->fixed);
    else if (parameter->is_null)
        value = ls_null();
    else if (parameter->functions.count == 1)
        value = ls_string(parameter->functions.items[0]);
    else if (!only_number(&value, parameter, args))
        return LS_OK;
    return value ? ls_convert(out, parameter->type, value, error) : ls_fail_memory(error);
}

static ls_status from_domain(solver *s, size_t position) {
    ls_value *value = NULL;
    if (s->missing[position])
        LS_TRY(ls_parameter_only_value(&value, &s->signature->parameters[position], s->args,
                                       s->error));
    return value ? settle(s, position, value) : LS_OK;
}

/* `missing` is written through the solver. */
// NOLINTNEXTLINE(readability-non-const-parameter)
ls_status ls_signature_solve(const ls_signature *signature, ls_value *args, bool *missing,
                             ls_error *error) {
    /* From the surest to the least sure. Each finding starts the list again. */
    ls_status (*const ways[])(solver *, size_t) = {from_lengths, from_factors, from_domain};
    solver s = {.signature = signature, .args = args, .missing = missing, .error = error};
    for (size_t way = 0; way < LS_LENGTH_OF(ways); way = s.has_progressed ? 0 : way + 1) {
        s.has_progressed = false;
        for (size_t i = 0; i < signature->count && !s.has_progressed; i++) LS_TRY(ways[way](&s, i));
    }
    return LS_OK;
}
