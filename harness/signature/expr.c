/* Evaluating and examining expressions. */
#include "signature/expr.h"

#include "signature/type.h"
#include "value/tensor.h"
#include <math.h>
#include <string.h>

enum { MAX_SHIFT = 64 };

ls_expr *ls_expr_make(const char *text, size_t length, const ls_expr_step *steps, size_t count) {
    LS_AUTO(ls_expr) *expr = malloc(sizeof *expr + count * sizeof *steps);
    if (!expr) return NULL;
    expr->text = strndup(text, length);
    expr->count = count;
    memcpy(expr->steps, steps, count * sizeof *steps);
    return expr->text ? LS_TAKE(expr) : NULL;
}

ls_expr *ls_expr_copy(const ls_expr *expr) {
    return ls_expr_make(expr->text, strlen(expr->text), expr->steps, expr->count);
}

void ls_expr_free(ls_expr *expr) {
    if (expr) free(expr->text);
    free(expr);
}

static bool divide(ls_wide *out, ls_operation operation, ls_wide left, ls_wide right) {
    if (right == 0) return false;
    /* The least integer over -1 would trap. */
    if (right == -1) return !__builtin_mul_overflow(left, operation == LS_OP_DIVIDE ? -1 : 0, out);
    *out = operation == LS_OP_DIVIDE ? left / right : left % right;
    return true;
}

static bool shift(ls_wide *out, ls_operation operation, ls_wide left, ls_wide right) {
    if (right < 0 || right > MAX_SHIFT) return false;
    if (operation == LS_OP_SHIFT_LEFT)
        return !__builtin_mul_overflow(left, (ls_wide)1 << right, out);
    *out = left >> right;
    return true;
}

/* An operation of one operand takes `right`. */
static bool apply_integer(ls_wide *out, ls_operation operation, ls_wide left, ls_wide right) {
    switch (operation) {
    case LS_OP_NEGATE: return !__builtin_mul_overflow(right, -1, out);
    case LS_OP_ABS: return !__builtin_mul_overflow(right, right < 0 ? -1 : 1, out);
    case LS_OP_ADD: return !__builtin_add_overflow(left, right, out);
    case LS_OP_SUBTRACT: return !__builtin_sub_overflow(left, right, out);
    case LS_OP_MULTIPLY: return !__builtin_mul_overflow(left, right, out);
    case LS_OP_DIVIDE:
    case LS_OP_REMAINDER: return divide(out, operation, left, right);
    case LS_OP_SHIFT_LEFT:
    case LS_OP_SHIFT_RIGHT: return shift(out, operation, left, right);
    case LS_OP_MIN: *out = left < right ? left : right; return true;
    case LS_OP_MAX: *out = left > right ? left : right; return true;
    default: return false;
    }
}

/* NaN stands for failure. */
static double apply_real(ls_operation operation, double left, double right) {
    switch (operation) {
    case LS_OP_NEGATE: return -right;
    case LS_OP_ABS: return fabs(right);
    case LS_OP_ADD: return left + right;
    case LS_OP_SUBTRACT: return left - right;
    case LS_OP_MULTIPLY: return left * right;
    case LS_OP_DIVIDE: return right == 0 ? (double)NAN : left / right;
    case LS_OP_REMAINDER: return fmod(left, right);
    case LS_OP_SHIFT_LEFT: return left * exp2(right);
    case LS_OP_SHIFT_RIGHT: return floor(left / exp2(right));
    case LS_OP_MIN: return fmin(left, right);
    case LS_OP_MAX: return fmax(left, right);
    default: return (double)NAN;
    }
}

/* NULL if it is not set. */
static const ls_value *argument(const ls_value *args, const ls_expr_step *step) {
    const ls_value *value =
        ls_item(args, step->operation == LS_OP_RESULT ? ls_length(args) - 1 : step->parameter);
    return ls_value_kind(value) == LS_NULL ? NULL : value;
}

static bool is_integer(const ls_value *value) {
    return ls_value_kind(value) != LS_TENSOR ||
           (ls_tensor_count(value) == 1 && !ls_dtype_is_float(ls_tensor_dtype(value)));
}

/* Both evaluators keep the top of the stack in `top`, and the rest in `below`. */
bool ls_expr_integer(ls_wide *out, const ls_expr *expr, const ls_value *args) {
    ls_wide below[LS_MAX_EXPR_STEPS], top = 0;
    size_t depth = 0;
    for (const ls_expr_step *step = expr->steps; step < expr->steps + expr->count; step++) {
        if (step->operation == LS_OP_NUMBER) {
            if (!step->is_whole) return false;
            below[depth++] = top;
            top = step->integer;
        } else if (step->operation <= LS_OP_RESULT) {
            const ls_value *value = argument(args, step);
            if (!value || !is_integer(value)) return false;
            below[depth++] = top;
            top = ls_wide_of_value(value);
        } else {
            const ls_wide left = step->operation >= LS_OP_ADD && depth ? below[--depth] : 0;
            if (!apply_integer(&top, step->operation, left, top)) return false;
        }
    }
    *out = top;
    return true;
}

bool ls_expr_real(double *out, const ls_expr *expr, const ls_value *args) {
    double below[LS_MAX_EXPR_STEPS], top = 0;
    size_t depth = 0;
    for (const ls_expr_step *step = expr->steps; step < expr->steps + expr->count; step++) {
        if (step->operation == LS_OP_NUMBER) {
            below[depth++] = top;
            top = step->real;
        } else if (step->operation <= LS_OP_RESULT) {
            const ls_value *value = argument(args, step);
            if (!value) return false;
            below[depth++] = top;
            top = ls_as_float(value);
        } else {
            const double left = step->operation >= LS_OP_ADD && depth ? below[--depth] : 0;
            top = apply_real(step->operation, left, top);
        }
        if (isnan(top)) return false;
    }
    *out = top;
    return true;
}

bool ls_expr_uses(const ls_expr *expr, size_t parameter) {
    for (size_t i = 0; expr && i < expr->count; i++)
        if (expr->steps[i].operation == LS_OP_PARAMETER && expr->steps[i].parameter == parameter)
            return true;
    return false;
}

bool ls_expr_is_parameter(const ls_expr *expr, size_t *parameter) {
    if (expr->count != 1 || expr->steps[0].operation != LS_OP_PARAMETER) return false;
    *parameter = expr->steps[0].parameter;
    return true;
}

bool ls_expr_is_constant(const ls_expr *expr) {
    for (size_t i = 0; i < expr->count; i++)
        if (expr->steps[i].operation == LS_OP_PARAMETER || expr->steps[i].operation == LS_OP_RESULT)
            return false;
    return true;
}

bool ls_expr_is_quotient(const ls_expr *expr, size_t *parameter, ls_wide *divisor) {
    const ls_expr_step *steps = expr->steps;
    if (expr->count != 3 || steps[0].operation != LS_OP_PARAMETER || !steps[1].is_whole ||
        steps[1].integer <= 0 || steps[2].operation != LS_OP_DIVIDE)
        return false;
    *parameter = steps[0].parameter;
    *divisor = steps[1].integer;
    return true;
}

size_t ls_expr_factors(size_t out[LS_MAX_EXPR_STEPS], const ls_expr *expr) {
    size_t count = 0;
    for (size_t i = 0; i < expr->count; i++) {
        if (expr->steps[i].operation == LS_OP_MULTIPLY) continue;
        if (expr->steps[i].operation != LS_OP_PARAMETER) return 0;
        out[count++] = expr->steps[i].parameter;
    }
    return count;
}

const char *ls_expr_text(const ls_expr *expr) { return expr->text; }
