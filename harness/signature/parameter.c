#include "signature/parameter.h"

#include "base/error.h"
#include "signature/expr.h"
#include <string.h>

ls_status ls_parameter_insert_dimension(ls_parameter *parameter, size_t position,
                                        ls_expr *dimension, ls_error *error) {
    LS_AUTO(ls_expr) *owned = dimension;
    if (parameter->rank == LS_MAX_DIMENSIONS)
        return ls_fail(error, LS_E_LIMIT, "a parameter may have %d dimensions", LS_MAX_DIMENSIONS);
    if (!parameter->dimensions)
        parameter->dimensions = calloc(LS_MAX_DIMENSIONS, sizeof *parameter->dimensions);
    if (!owned || !parameter->dimensions) return ls_fail_memory(error);
    ls_expr **place = parameter->dimensions + position;
    memmove(place + 1, place, (parameter->rank++ - position) * sizeof *place);
    *place = LS_TAKE(owned);
    return LS_OK;
}

ls_status ls_parameter_add_range(ls_parameter *parameter, ls_range range, ls_error *error) {
    LS_AUTO(ls_expr) *low = range.low;
    LS_AUTO(ls_expr) *high = range.high;
    if (parameter->range_count == LS_MAX_RANGES)
        return ls_fail(error, LS_E_LIMIT, "a domain may have %d alternatives", LS_MAX_RANGES);
    ls_range *ranges = reallocarray(parameter->ranges, parameter->range_count + 1, sizeof *ranges);
    if (!ranges) return ls_fail_memory(error);
    parameter->ranges = ranges;
    ranges[parameter->range_count++] = (ls_range){LS_TAKE(low), LS_TAKE(high)};
    return LS_OK;
}

ls_status ls_parameter_copy_ranges(ls_parameter *parameter, const ls_parameter *source,
                                   ls_error *error) {
    for (size_t i = 0; i < source->range_count; i++) {
        const ls_range *range = &source->ranges[i];
        const ls_range own = {ls_expr_copy(range->low),
                              range->high ? ls_expr_copy(range->high) : NULL};
        LS_TRY(ls_parameter_add_range(parameter, own, error));
        if (!own.low || (range->high && !own.high)) return ls_fail_memory(error);
    }
    return LS_OK;
}

void ls_parameter_clear_dimensions(ls_parameter *parameter) {
    while (parameter->rank) ls_expr_free(parameter->dimensions[--parameter->rank]);
    free(LS_TAKE(parameter->dimensions));
    free(LS_TAKE(parameter->unread_bound));
    parameter->has_rows = parameter->lacks_outer = parameter->assumed = false;
}

void ls_parameter_clear_ranges(ls_parameter *parameter) {
    for (size_t i = 0; i < parameter->range_count; i++) {
        ls_expr_free(parameter->ranges[i].low);
        ls_expr_free(parameter->ranges[i].high);
    }
    free(LS_TAKE(parameter->ranges));
    parameter->range_count = 0;
    ls_words_clear(&parameter->functions);
}

void ls_parameter_clear(ls_parameter *parameter) {
    ls_parameter_clear_dimensions(parameter);
    ls_parameter_clear_ranges(parameter);
    for (ls_clause clause = 0; clause < LS_CLAUSES; clause++)
        ls_expr_free(LS_TAKE(parameter->clauses[clause]));
    if (!parameter->is_field) ls_type_free(LS_TAKE(parameter->type));
    free(LS_TAKE(parameter->name));
    free(LS_TAKE(parameter->type_name));
    ls_value_free(LS_TAKE(parameter->fixed));
}

bool ls_parameter_length_uses(const ls_parameter *parameter, size_t other) {
    for (size_t i = 0; i < parameter->rank; i++)
        if (ls_expr_uses(parameter->dimensions[i], other)) return true;
    return false;
}

bool ls_parameter_layout_uses(const ls_parameter *parameter, size_t other) {
    for (ls_clause clause = LS_CLAUSE_ALIGN; clause <= LS_CLAUSE_STRIDE; clause++)
        if (ls_expr_uses(parameter->clauses[clause], other)) return true;
    return ls_parameter_length_uses(parameter, other);
}

bool ls_parameter_domain_uses(const ls_parameter *parameter, size_t other) {
    for (size_t i = 0; i < parameter->range_count; i++) {
        const ls_range *range = &parameter->ranges[i];
        if (ls_expr_uses(range->low, other) || ls_expr_uses(range->high, other)) return true;
    }
    return ls_expr_uses(parameter->clauses[LS_CLAUSE_STEP], other);
}

bool ls_parameter_uses(const ls_parameter *parameter, size_t other) {
    return ls_parameter_domain_uses(parameter, other) || ls_parameter_layout_uses(parameter, other);
}

bool ls_parameter_shape(ls_shape *out, const ls_parameter *parameter, const ls_value *args) {
    for (out->rank = 0; out->rank < parameter->rank; out->rank++) {
        ls_wide extent = 0;
        if (!ls_expr_integer(&extent, parameter->dimensions[out->rank], args)) return false;
        if (extent < 0 || extent > INT64_MAX) return false;
        out->extents[out->rank] = (int64_t)extent;
    }
    return true;
}

void ls_parameter_measure(ls_shape *out, const ls_parameter *parameter, const ls_value *value) {
    out->rank = 0;
    if (ls_value_kind(value) == LS_STRING) {
        out->extents[out->rank++] = (int64_t)ls_length(value);
    } else if (ls_value_kind(value) == LS_TENSOR) {
        ls_shape element = {0};
        ls_shape_add_type(&element, parameter->type->element);
        for (; out->rank + element.rank < ls_tensor_rank(value) && out->rank < LS_MAX_SHAPE;
             out->rank++)
            out->extents[out->rank] = ls_tensor_shape(value)[out->rank];
    }
    for (; ls_value_kind(value) == LS_LIST && out->rank < LS_MAX_SHAPE; value = ls_item(value, 0))
        out->extents[out->rank++] = (int64_t)ls_length(value);
}
