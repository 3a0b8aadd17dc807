#include "signature/contract/layout.h"

#include "signature/expr.h"
#include "signature/parameter.h"

static const ls_wide MAX_SPAN = (ls_wide)1 << 32;

bool ls_parameter_has_layout(const ls_parameter *parameter) {
    ls_expr *const *clauses = parameter->clauses;
    return clauses[LS_CLAUSE_ALIGN] || clauses[LS_CLAUSE_PAD] || clauses[LS_CLAUSE_AT] ||
           clauses[LS_CLAUSE_STRIDE] || parameter->type->indirections;
}

bool ls_is_alignment(ls_wide bytes) {
    return bytes >= 1 && bytes <= LS_MAX_ALIGNMENT && (bytes & (bytes - 1)) == 0;
}

/* 0 without the clause. False if it has no value, or one that no buffer could have. */
static bool evaluate(int64_t *out, const ls_parameter *parameter, ls_clause clause,
                     const ls_value *flat) {
    ls_wide number = 0;
    const ls_expr *expr = parameter->clauses[clause];
    if (expr && !ls_expr_integer(&number, expr, flat)) return false;
    *out = (int64_t)number;
    return number >= -MAX_SPAN && number <= MAX_SPAN;
}

/* The product of some extents, or more than any buffer may have. */
static int64_t product(const ls_shape *shape, size_t from, size_t to) {
    ls_shape part = {0};
    while (from < to) part.extents[part.rank++] = shape->extents[from++];
    const size_t count = ls_shape_elements(&part);
    return count > MAX_SPAN ? (int64_t)MAX_SPAN + 1 : (int64_t)count;
}

/* A pitch in bytes that is no whole number of elements would put the rows elsewhere. */
static bool is_cut_short(const ls_expr *stride, const ls_value *flat) {
    size_t pitch = 0;
    ls_wide unit = 1;
    return ls_expr_is_quotient(stride, &pitch, &unit) &&
           ls_as_int(ls_item(flat, pitch)) % unit != 0;
}

static const char *lay_strided(ls_layout *out, const ls_parameter *parameter,
                               const ls_value *flat) {
    /* With one length, each element is a row, as for BLAS's increments. */
    const size_t rank = out->shape.rank, outer = rank > 1 ? rank - 1 : rank;
    out->rows = product(&out->shape, 0, outer);
    out->row_length = product(&out->shape, outer, rank);
    if (!evaluate(&out->stride, parameter, LS_CLAUSE_STRIDE, flat) ||
        is_cut_short(parameter->clauses[LS_CLAUSE_STRIDE], flat))
        return "its stride is not a whole number of elements";
    if (out->rows > 1 && llabs(out->stride) < out->row_length)
        return "its stride is less than the length of a row, so that rows overlap";
    const ls_wide span = (ls_wide)out->rows * llabs(out->stride) + out->row_length;
    return span * parameter->type->element->size > MAX_SPAN ? "its rows span more than 4 GiB"
                                                            : NULL;
}

static const char *lay_rows(ls_layout *out, const ls_type *type) {
    if (out->shape.rank < type->indirections) return "it has too few lengths";
    out->rows = product(&out->shape, 0, type->indirections);
    out->row_length = product(&out->shape, type->indirections, out->shape.rank);
    for (size_t depth = 1; depth <= type->indirections; depth++)
        if (product(&out->shape, 0, depth) > LS_MAX_ROW_POINTERS)
            return "it has more than 2048 row pointers";
    if (type->holds_table && (size_t)out->shape.extents[0] > type->size / sizeof(void *))
        return "it has more rows than the array has pointers";
    return NULL;
}

const char *ls_parameter_layout(ls_layout *out, const ls_parameter *parameter,
                                const ls_value *flat) {
    ls_expr *const *clauses = parameter->clauses;
    const ls_type *type = parameter->type;
    int64_t pad = 0, alignment = 0;
    *out = (ls_layout){0};
    if (!evaluate(&pad, parameter, LS_CLAUSE_PAD, flat) || pad < 0 || pad > LS_MAX_PAD)
        return "its pad is not from 0 to 16 MiB";
    if (!evaluate(&alignment, parameter, LS_CLAUSE_ALIGN, flat) ||
        (clauses[LS_CLAUSE_ALIGN] && !ls_is_alignment(alignment)))
        return "its align is not a power of 2 up to 4096";
    out->pad = (size_t)pad;
    out->alignment = (size_t)alignment;
    if (!clauses[LS_CLAUSE_AT] && !clauses[LS_CLAUSE_STRIDE] && !type->indirections) return NULL;

    if (!ls_parameter_shape(&out->shape, parameter, flat)) return "a length is negative";
    if (!evaluate(&out->at, parameter, LS_CLAUSE_AT, flat)) return "its `at` has no value";
    if (clauses[LS_CLAUSE_STRIDE]) return lay_strided(out, parameter, flat);
    const int64_t length = product(&out->shape, type->indirections, out->shape.rank);
    if (out->at < 0 || (parameter->rank && out->at > length)) return "its `at` lies outside it";
    return type->indirections ? lay_rows(out, type) : NULL;
}
