#include "check/advice/guess/formula.h"

#include "signature/type.h"
#include <inttypes.h>

enum { MOST_FACTOR = 64, MOST_DIVISOR = 64, MOST_OPERAND = 1 << 20 };

static bool evaluate(int64_t *out, const ls_formula *formula, const ls_value *args) {
    const int64_t left = ls_as_int(ls_item(args, formula->left)),
                  right = ls_as_int(ls_item(args, formula->right));
    *out = formula->offset;
    if (formula->kind == LS_TERM_NONE) return true;
    if (left < 0 || right < 0 || left > MOST_OPERAND || right > MOST_OPERAND) return false;
    const int64_t term = formula->kind == LS_TERM_PRODUCT ? left * right
                         : formula->kind == LS_TERM_SUM   ? left + right
                                                          : left;
    *out += (term + (formula->rounds_up ? formula->divisor - 1 : 0)) / formula->divisor *
            formula->factor;
    return true;
}

/* Sets the offset. */
static bool fits(ls_formula *formula, const ls_measurements *measured) {
    int64_t length = 0;
    formula->offset = 0;
    if (!evaluate(&length, formula, measured->args[0])) return false;
    formula->offset = measured->lengths[0] - length;
    for (size_t i = 0; i < measured->count; i++)
        if (!evaluate(&length, formula, measured->args[i]) || length != measured->lengths[i])
            return false;
    return true;
}

static bool fit_term(ls_formula *formula, const ls_measurements *measured) {
    formula->divisor = 1;
    for (formula->factor = 1; formula->factor <= MOST_FACTOR; formula->factor++)
        if (fits(formula, measured)) return true;
    for (formula->divisor = 2; formula->divisor <= MOST_DIVISOR; formula->divisor++) {
        for (int variant = 0; variant < 4; variant++) {
            formula->rounds_up = variant % 2;
            formula->factor = variant / 2 ? formula->divisor : 1;
            if (fits(formula, measured)) return true;
        }
    }
    return false;
}

bool ls_formula_fit(ls_formula *out, const ls_signature *signature,
                    const ls_measurements *measured) {
    *out = (ls_formula){.kind = LS_TERM_NONE};
    if (fits(out, measured)) return true;
    for (ls_term_kind kind = LS_TERM_ONE; kind <= LS_TERM_SUM; kind++) {
        for (size_t left = 0; left < signature->count; left++) {
            for (size_t right = left; right < (kind == LS_TERM_ONE ? left + 1 : signature->count);
                 right++) {
                *out = (ls_formula){.kind = kind, .left = left, .right = right};
                if (ls_type_is_integer(signature->parameters[left].type) &&
                    ls_type_is_integer(signature->parameters[right].type) &&
                    fit_term(out, measured))
                    return true;
            }
        }
    }
    return false;
}

static void add_term(ls_text *text, const ls_formula *formula, const ls_signature *signature) {
    const bool is_scaled = formula->factor > 1 || formula->divisor > 1;
    const bool is_enclosed = formula->rounds_up || (is_scaled && formula->kind == LS_TERM_SUM);
    if (formula->divisor == 1 && is_scaled) ls_text_printf(text, "%" PRId64 "*", formula->factor);
    ls_text_printf(text, "%s%s", is_enclosed ? "(" : "", signature->parameters[formula->left].name);
    if (formula->kind != LS_TERM_ONE)
        ls_text_printf(text, "%c%s", formula->kind == LS_TERM_SUM ? '+' : '*',
                       signature->parameters[formula->right].name);
    if (formula->rounds_up) ls_text_printf(text, "+%" PRId64, formula->divisor - 1);
    if (is_enclosed) ls_text_add(text, ")");
    if (formula->divisor > 1) ls_text_printf(text, "/%" PRId64, formula->divisor);
    if (formula->divisor > 1 && formula->factor > 1)
        ls_text_printf(text, "*%" PRId64, formula->factor);
}

void ls_text_add_formula(ls_text *text, const ls_formula *formula, const ls_signature *signature) {
    if (formula->kind == LS_TERM_NONE) {
        ls_text_printf(text, "%" PRId64, formula->offset);
        return;
    }
    if (formula->offset < 0) ls_text_add(text, "max(");
    add_term(text, formula, signature);
    if (formula->offset) ls_text_printf(text, "%+" PRId64, formula->offset);
    if (formula->offset < 0) ls_text_add(text, ",0)");
}
