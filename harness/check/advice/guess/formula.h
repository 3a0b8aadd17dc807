/* Finding the expression that gives some measured lengths. */
#ifndef LS_CHECK_ADVICE_GUESS_FORMULA_H
#define LS_CHECK_ADVICE_GUESS_FORMULA_H

#include "signature/model.h"

enum { LS_MOST_MEASUREMENTS = 13 };

typedef struct ls_measurements {
    size_t count;
    const ls_value *args[LS_MOST_MEASUREMENTS];
    int64_t lengths[LS_MOST_MEASUREMENTS];
} ls_measurements;

typedef enum ls_term_kind { LS_TERM_NONE, LS_TERM_ONE, LS_TERM_PRODUCT, LS_TERM_SUM } ls_term_kind;

/* factor * (term / divisor) + offset, where the term is made of the parameters `left` and `right`.
 */
typedef struct ls_formula {
    ls_term_kind kind;
    size_t left, right;
    int64_t factor, divisor, offset;
    bool rounds_up;
} ls_formula;

/* The simplest that gives every length exactly, if there is one. */
bool ls_formula_fit(ls_formula *out, const ls_signature *signature,
                    const ls_measurements *measured);
void ls_text_add_formula(ls_text *text, const ls_formula *formula, const ls_signature *signature);

#endif
