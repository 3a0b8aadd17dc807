/* How an expression is stored, and how it is read from text. */
#ifndef LS_SIGNATURE_EXPR_H
#define LS_SIGNATURE_EXPR_H

#include "signature/model.h"

enum { LS_MAX_EXPR_STEPS = 128, LS_MAX_EXPR_DEPTH = 32 };

typedef enum ls_operation {
    /* No operands */
    LS_OP_NUMBER,
    LS_OP_PARAMETER, /* Or a field. Of a pointer, the number that it points to. */
    LS_OP_RESULT,
    /* One */
    LS_OP_NEGATE,
    LS_OP_ABS,
    /* Two */
    LS_OP_ADD,
    LS_OP_SUBTRACT,
    LS_OP_MULTIPLY,
    LS_OP_DIVIDE,
    LS_OP_REMAINDER,
    LS_OP_SHIFT_LEFT,
    LS_OP_SHIFT_RIGHT,
    LS_OP_MIN,
    LS_OP_MAX,
} ls_operation;

typedef struct ls_expr_step {
    ls_operation operation;
    size_t parameter;
    double real;
    bool is_whole; /* Whether `integer` holds the number too. */
    ls_wide integer;
} ls_expr_step;

struct ls_expr {
    char *text;
    size_t count;
    ls_expr_step steps[]; /* In postfix order. */
};

/* What names may mean. */
typedef struct ls_expr_scope {
    ls_signature *signature;
    bool allows_reals;
    bool allows_result;
    bool adds_sizes; /* An unknown name becomes a new, last parameter. */
} ls_expr_scope;

/* Reads the longest expression at *cursor, and moves past it and any spaces. */
ls_status ls_expr_parse(ls_expr **out, const char **cursor, const ls_expr_scope *scope,
                        ls_error *error);
/* An integer expression that is the whole of `text`. */
ls_status ls_expr_from_text(ls_expr **out, const char *text, ls_signature *signature,
                            ls_error *error);
/* NULL if memory runs out. */
ls_expr *ls_expr_make(const char *text, size_t length, const ls_expr_step *steps, size_t count);
ls_expr *ls_expr_copy(const ls_expr *expr);
void ls_expr_free(ls_expr *expr);

LS_DEFINE_AUTO(ls_expr, ls_expr_free)

bool ls_expr_is_constant(const ls_expr *expr);
/* Whether it is a parameter over a number above 0, as pitch/2 is. */
bool ls_expr_is_quotient(const ls_expr *expr, size_t *parameter, ls_wide *divisor);
/* If it is a product of parameters, as m*k is, lists them and gives their number; otherwise 0. */
size_t ls_expr_factors(size_t out[LS_MAX_EXPR_STEPS], const ls_expr *expr);

/* Scanning, which --arg shares. These move the cursor past spaces, before and after. */
bool ls_scan_symbol(const char **cursor, const char *symbol);
/* Gives a C identifier's length, or 0, and where it starts. */
size_t ls_scan_name(const char **start, const char **cursor);
/* A name with any fields, as "img.w" for img.w or img->w; or NULL if there is no name. */
ls_status ls_scan_place(char **out, const char **cursor, ls_error *error);
/* LS_E_ARGUMENT: `what` was expected at the cursor. */
ls_status ls_scan_expected(const char *cursor, const char *what, ls_error *error);

#endif
