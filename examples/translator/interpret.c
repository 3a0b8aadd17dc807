/* The reference: slow, and written to be plainly right. */
#include "language.h"

#include <errno.h>
#include <math.h>

static int64_t apply(char symbol, int64_t left, int64_t right) {
    if (symbol == '+') return left + right;
    if (symbol == '-') return left - right;
    if (symbol == '*') return left * right;
    if (right != 0) return (int64_t)floor((double)left / (double)right);
    errno = EDOM;
    return 0;
}

int32_t evaluate(const node *expression, int32_t variables[VARIABLES]) {
    if (expression->kind == NUMBER) return expression->number;
    if (expression->kind == LOAD) return variables[expression->target];
    if (expression->kind == STORE)
        return variables[expression->target] = evaluate(expression->right, variables);
    const int32_t left = evaluate(expression->left, variables);
    const int32_t right = evaluate(expression->right, variables);
    return (int32_t)apply(expression->symbol, left, right);
}
