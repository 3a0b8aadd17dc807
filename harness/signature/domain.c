/* Whether domains make sense, and whether values lie within them. */
#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/contract/layout.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include "signature/sequence/sequence.h"
#include "value/tensor.h"
#include <math.h>

/* The nearest number that a real dtype holds. */
static double rounded(ls_dtype dtype, double number) {
    unsigned char element[sizeof(double)];
    ls_element_store(dtype, element, number);
    return ls_element_load(dtype, element);
}

static const ls_expr *high_of(const ls_range *range) {
    return range->high ? range->high : range->low;
}

static ls_status fail_undefined(const ls_expr *bound, ls_error *error) {
    return ls_fail(error, LS_E_ARGUMENT, "%s overflows or divides by zero", ls_expr_text(bound));
}

static ls_status check_integer_bound(const ls_type *type, const ls_expr *bound, ls_error *error) {
    const ls_type *leaf = ls_type_leaf(type);
    const bool is_string = type->kind == LS_TYPE_STRING;
    const ls_limits limits =
        is_string ? (ls_limits){1, UINT8_MAX} : ls_integer_limits(leaf->dtype, 0);
    ls_wide number = 0;
    if (!ls_expr_integer(&number, bound, NULL)) return fail_undefined(bound, error);
    if (number >= limits.least && number <= limits.most) return LS_OK;
    LS_AUTO_TEXT span = {0};
    ls_text_add_limits(&span, limits);
    return ls_fail(error, LS_E_ARGUMENT, "%s is outside the range of %s, %s", ls_expr_text(bound),
                   is_string ? "a string's characters" : leaf->spelling, ls_text_string(&span));
}

static ls_status check_bound(const ls_type *type, const ls_expr *bound, ls_error *error) {
    if (!ls_expr_is_constant(bound)) return LS_OK;
    const ls_type *leaf = ls_type_leaf(type);
    if (ls_type_is_integer(leaf)) return check_integer_bound(type, bound, error);
    double number = 0;
    if (!ls_expr_real(&number, bound, NULL)) return fail_undefined(bound, error);
    if (leaf->kind != LS_TYPE_NUMBER || isinf(number)) return LS_OK;
    const ls_dtype part = ls_dtype_part(leaf->dtype);
    if (isfinite(rounded(part, number))) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "%s is outside the range of %s, which ends at %g, or inf",
                   ls_expr_text(bound), leaf->spelling, ls_dtype_max(part));
}

static bool is_backwards(const ls_range *range, bool is_integer) {
    ls_wide first = 0, last = 0;
    if (is_integer)
        return ls_expr_integer(&first, range->low, NULL) &&
               ls_expr_integer(&last, high_of(range), NULL) && first > last;
    double low = 0, high = 0;
    return ls_expr_real(&low, range->low, NULL) && ls_expr_real(&high, high_of(range), NULL) &&
           low > high;
}

ls_status ls_parameter_check_domain(const ls_parameter *parameter, ls_error *error) {
    for (size_t i = 0; i < parameter->range_count; i++) {
        const ls_range *range = &parameter->ranges[i];
        LS_TRY(check_bound(parameter->type, range->low, error));
        LS_TRY(check_bound(parameter->type, high_of(range), error));
        if (is_backwards(range, ls_type_is_integer(ls_type_leaf(parameter->type))))
            return ls_fail(error, LS_E_ARGUMENT, "%s..%s is empty: put the lower bound first",
                           ls_expr_text(range->low), ls_expr_text(high_of(range)));
    }
    return LS_OK;
}

/* One range, evaluated. An end that cannot be evaluated leaves it empty. */
typedef struct interval {
    ls_limits integers;
    double low, high;
} interval;

typedef struct domain {
    size_t count;
    interval *intervals;
    ls_wide step;     /* Of integers; at least 1. */
    double real_step; /* Or 0. */
} domain;

static ls_wide clamped(double number) {
    static const double limit = 0x1p65;
    return (ls_wide)fmax(-limit, fmin(limit, number));
}

static interval evaluate(const ls_range *range, const ls_value *args) {
    interval result = {.integers = {1, 0}};
    if (!ls_expr_real(&result.low, range->low, args) ||
        !ls_expr_real(&result.high, high_of(range), args))
        return (interval){.integers = {1, 0}, .low = (double)NAN};
    /* The domain of a struct may have fractions, and bounds its integer fields too. */
    if (!ls_expr_integer(&result.integers.least, range->low, args))
        result.integers.least = clamped(ceil(result.low));
    if (!ls_expr_integer(&result.integers.most, high_of(range), args))
        result.integers.most = clamped(floor(result.high));
    return result;
}

static bool has_integer(const domain *allowed, ls_wide number) {
    for (const interval *i = allowed->intervals; i < allowed->intervals + allowed->count; i++)
        if (number >= i->integers.least && number <= i->integers.most &&
            (allowed->step == 1 || (number - i->integers.least) % allowed->step == 0))
            return true;
    return false;
}

static bool is_on_step(const domain *allowed, ls_dtype dtype, double low, double number) {
    const double step = allowed->real_step;
    return step == 0 || number == rounded(dtype, low + rint((number - low) / step) * step);
}

static bool has_real(const domain *allowed, ls_dtype dtype, double number) {
    for (const interval *i = allowed->intervals; i < allowed->intervals + allowed->count; i++)
        if ((number >= i->low || number >= rounded(dtype, i->low)) &&
            (number <= i->high || number <= rounded(dtype, i->high)) &&
            is_on_step(allowed, dtype, i->low, number))
            return true;
    return false;
}

static bool has_element(const domain *allowed, ls_dtype dtype, const unsigned char *element) {
    if (!ls_dtype_is_float(dtype))
        return has_integer(allowed, ls_wide_of_bits(dtype, ls_element_load_bits(dtype, element)));
    const ls_dtype part = ls_dtype_part(dtype);
    for (size_t offset = 0; offset < ls_dtype_size(dtype); offset += ls_dtype_size(part))
        if (!has_real(allowed, part, ls_element_load(part, element + offset))) return false;
    return true;
}

/* Leaves out fields, which have domains of their own. */
static bool has_value(const domain *allowed, const ls_type *leaf, const ls_value *value) {
    const ls_kind kind = ls_value_kind(value);
    if (kind == LS_INT || kind == LS_BOOL) return has_integer(allowed, ls_wide_of_value(value));
    for (size_t i = 0; i < ls_tensor_count(value); i++)
        if (!has_element(allowed, ls_tensor_dtype(value), ls_tensor_element(value, i)))
            return false;
    for (size_t i = 0; i < ls_length(value); i++) {
        const ls_member *member =
            kind == LS_DICT && i < leaf->count && leaf->members ? &leaf->members[i] : NULL;
        if (member && member->field) continue;
        if (kind == LS_STRING ? !has_integer(allowed, (unsigned char)ls_as_string(value)[i])
                              : !has_value(allowed, member ? ls_type_leaf(member->type) : leaf,
                                           ls_item(value, i)))
            return false;
    }
    return true;
}

static bool is_in_domain(const ls_parameter *parameter, const ls_value *value,
                         const ls_value *args) {
    const ls_expr *step = parameter->clauses[LS_CLAUSE_STEP];
    if ((!parameter->range_count && !step) || parameter->direction == LS_OUT) return true;
    interval intervals[LS_MAX_RANGES];
    domain allowed = {.count = parameter->range_count, .intervals = intervals, .step = 1};
    if (step && (!ls_expr_real(&allowed.real_step, step, args) || allowed.real_step <= 0))
        return false;
    if (step) ls_expr_integer(&allowed.step, step, args);
    for (size_t i = 0; i < parameter->range_count; i++)
        intervals[i] = evaluate(&parameter->ranges[i], args);
    /* Without a range, steps count from 0. */
    if (!allowed.count && allowed.step > 0) {
        const ls_wide most = clamped(INFINITY);
        intervals[allowed.count++] =
            (interval){.integers = {-most / allowed.step * allowed.step, most}};
    }
    return allowed.step > 0 && has_value(&allowed, ls_type_leaf(parameter->type), value);
}

static bool is_enumerator(const ls_type *type, const ls_value *value) {
    for (size_t i = 0; i < type->count; i++)
        if (ls_wide_of_bits(type->dtype, (uint64_t)type->enumerators[i]) == ls_wide_of_value(value))
            return true;
    return false;
}

static bool has_dimensions(const ls_parameter *parameter, const ls_value *value,
                           const ls_value *args) {
    if (!parameter->rank || parameter->lacks_outer) return true;
    ls_shape needed, found;
    if (!ls_parameter_shape(&needed, parameter, args)) return false;
    ls_parameter_measure(&found, parameter, value);
    /* An empty list does not show the dimensions inside it. */
    if (ls_value_kind(value) == LS_LIST && !ls_shape_elements(&found) && found.rank < needed.rank)
        needed.rank = found.rank;
    return ls_shape_equal(&needed, &found);
}

static bool admits(const ls_parameter *parameter, const ls_value *value, const ls_value *args) {
    const ls_type *type = parameter->type;
    ls_layout layout;
    if (parameter->fixed)
        return value == parameter->fixed || ls_value_identical(value, parameter->fixed);
    if (parameter->is_null) return ls_value_kind(value) == LS_NULL;
    if (type->kind == LS_TYPE_FUNCTION)
        return ls_as_string(value) &&
               ls_list_contains(ls_words_list(&parameter->functions), ls_as_string(value));
    if (ls_parameter_has_layout(parameter) && ls_parameter_layout(&layout, parameter, args))
        return false;
    if (ls_type_is_integer(type)) {
        const ls_wide number = ls_wide_of_value(value);
        const ls_limits limits = ls_integer_limits(type->dtype, parameter->bit_width);
        if (number < limits.least || number > limits.most) return false;
        if (parameter->multiple > 1 && number % parameter->multiple != 0) return false;
        if (type->enumerators && !parameter->range_count) return is_enumerator(type, value);
    }
    return has_dimensions(parameter, value, args) && is_in_domain(parameter, value, args);
}

/* Two buffers can be one only where their rows lie alike. */
static bool admits_alias(const ls_signature *signature, ls_alias alias, const ls_value *flat) {
    const ls_parameter *first = &signature->parameters[alias.first],
                       *second = &signature->parameters[alias.second];
    const void *data = ls_tensor_data(ls_item(flat, alias.first));
    if (!ls_parameter_has_layout(first) || data != ls_tensor_data(ls_item(flat, alias.second)))
        return true;
    ls_layout one, other;
    return !ls_parameter_layout(&one, first, flat) && !ls_parameter_layout(&other, second, flat) &&
           one.at == other.at && one.stride == other.stride && one.rows == other.rows &&
           one.row_length == other.row_length;
}

static ls_status require_admitted(ls_value **changed, const ls_visit *visit) {
    (void)changed;
    return admits(visit->parameter, visit->value, visit->flat) ? LS_OK : LS_E_ARGUMENT;
}

bool ls_signature_admits(const ls_signature *signature, const ls_value *call) {
    if (signature->sequence)
        return signature->sequence->operations->admits(signature->sequence, call);
    const ls_value *args = ls_call_args(call);
    if (!args || ls_length(args) != signature->count) return false;
    LS_AUTO(ls_value) *flat = ls_flat_args(signature, args);
    if (!flat ||
        ls_flat_visit(&(ls_visiting){signature, flat, NULL, require_admitted, NULL}, NULL) != LS_OK)
        return false;
    for (size_t i = 0; i < signature->alias_count; i++)
        if (!admits_alias(signature, signature->aliases[i], flat)) return false;
    return true;
}
