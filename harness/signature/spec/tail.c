/* What follows the place in an --arg: lengths, a domain and clauses. */
#include "signature/spec/spec.h"

#include "base/error.h"
#include "signature/contract/layout.h"
#include <string.h>

ls_status ls_spec_read_lengths(ls_parameter *stated, const char **cursor,
                               const ls_expr_scope *scope, ls_error *error) {
    while (ls_scan_symbol(cursor, "[")) {
        ls_expr *dimension = NULL;
        LS_TRY(ls_expr_parse(&dimension, cursor, scope, error));
        LS_TRY(ls_parameter_insert_dimension(stated, stated->rank, dimension, error));
        if (!ls_scan_symbol(cursor, "]"))
            return ls_scan_expected(*cursor, **cursor == ',' ? "][, as in x[h][w]," : "]", error);
        ls_wide extent = 0;
        if (ls_expr_is_constant(dimension) &&
            (!ls_expr_integer(&extent, dimension, NULL) || extent < 0 || extent > INT64_MAX))
            return ls_fail(error, LS_E_ARGUMENT, "%s is not a length", ls_expr_text(dimension));
    }
    return LS_OK;
}

/* Domains */

static bool holds_floats(const ls_parameter *stated) {
    return !ls_type_is_integer(ls_type_leaf(stated->type));
}

static ls_status read_functions(ls_parameter *stated, const char **cursor, ls_error *error) {
    do {
        const char *start = NULL;
        const bool has_sign = ls_scan_symbol(cursor, "&");
        const size_t length = has_sign ? ls_scan_name(&start, cursor) : 0;
        if (!length)
            return ls_scan_expected(*cursor, "& and a function's name, as in &by_value,", error);
        LS_AUTO(char) *name = strndup(start, length);
        ls_words_add(&stated->functions, name);
    } while (ls_scan_symbol(cursor, "|"));
    return stated->functions.failed ? ls_fail_memory(error) : LS_OK;
}

static bool scan_null(const char **cursor) {
    const char *start = NULL, *after = *cursor;
    if (ls_scan_name(&start, &after) != strlen("NULL") ||
        strncmp(start, "NULL", strlen("NULL")) != 0)
        return false;
    *cursor = after;
    return true;
}

ls_status ls_spec_read_domain(ls_parameter *stated, const char **cursor, ls_signature *signature,
                              ls_error *error) {
    if (!ls_scan_symbol(cursor, "=")) return LS_OK;
    const ls_type *type = stated->type;
    const bool is_function = type->kind == LS_TYPE_FUNCTION;
    stated->is_null = scan_null(cursor);
    if (stated->is_null && ls_scan_symbol(cursor, "|"))
        return ls_fail(error, LS_E_ARGUMENT,
                       "NULL takes no alternatives: give it a check of its own");
    if (stated->is_null && (is_function || ls_type_is_buffer(type))) return LS_OK;
    if (is_function) return read_functions(stated, cursor, error);
    if (stated->is_null || **cursor == '&')
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s is a %s and not a %s, so it takes a domain such as 0..9", stated->name,
                       type->spelling, stated->is_null ? "pointer" : "function pointer");
    const ls_expr_scope scope = {.signature = signature, .allows_reals = holds_floats(stated)};
    do {
        LS_AUTO(ls_expr) *low = NULL;
        ls_expr *high = NULL;
        LS_TRY(ls_expr_parse(&low, cursor, &scope, error));
        if (ls_scan_symbol(cursor, "..")) LS_TRY(ls_expr_parse(&high, cursor, &scope, error));
        LS_TRY(ls_parameter_add_range(stated, (ls_range){LS_TAKE(low), high}, error));
    } while (ls_scan_symbol(cursor, "|"));
    return ls_parameter_check_domain(stated, error);
}

/* Clauses */

static const struct {
    const char *word, *example, *needs;
} clauses[LS_CLAUSES] = {
    [LS_CLAUSE_STEP] = {"step", "n=32..4096 step 32", "a number above 0"},
    [LS_CLAUSE_ALIGN] = {"align", "x[n] align 32", "a power of 2 up to 4096"},
    [LS_CLAUSE_PAD] = {"pad", "src[n] pad 16", "from 0 to 16777216 bytes"},
    [LS_CLAUSE_AT] = {"at", "src[n+5] at 2", "a position in the buffer"},
    [LS_CLAUSE_STRIDE] = {"stride", "dst[h][w] stride pitch", "a number of elements"},
    [LS_CLAUSE_VALID] = {"valid", "out dst[cap] valid result", "a number of elements"},
};

const char *ls_clause_word(ls_clause clause) { return clauses[clause].word; }

bool ls_clause_from_word(ls_clause *out, const char *word) {
    for (*out = 0; *out < LS_CLAUSES; ++*out)
        if (strcmp(word, clauses[*out].word) == 0) return true;
    return false;
}

static bool is_sensible(ls_clause clause, const ls_expr *constant) {
    double real = 0;
    ls_wide number = 0;
    if (clause == LS_CLAUSE_STEP) return ls_expr_real(&real, constant, NULL) && real > 0;
    if (!ls_expr_integer(&number, constant, NULL)) return false;
    if (clause == LS_CLAUSE_ALIGN) return ls_is_alignment(number);
    return clause != LS_CLAUSE_PAD || (number >= 0 && number <= LS_MAX_PAD);
}

/* Why the type rules the clause out; or NULL. */
static const char *objection(const ls_type *type, ls_clause clause) {
    if (clause == LS_CLAUSE_STEP)
        return type->kind == LS_TYPE_STRING || type->kind == LS_TYPE_FUNCTION ? "holds no numbers"
                                                                              : NULL;
    if (clause == LS_CLAUSE_VALID && type->kind == LS_TYPE_ARRAY) return NULL;
    if (!ls_type_is_buffer(type)) return "is not a buffer";
    if (clause == LS_CLAUSE_STRIDE && type->indirections) return "has a pointer for each row";
    const bool counts_elements = clause == LS_CLAUSE_STRIDE || clause == LS_CLAUSE_VALID;
    return counts_elements && type->kind == LS_TYPE_STRING ? "is a string" : NULL;
}

static ls_status read_clause(ls_parameter *stated, ls_clause clause, const char **cursor,
                             ls_signature *signature, ls_error *error) {
    const char *word = clauses[clause].word, *example = clauses[clause].example;
    const char *cause = objection(stated->type, clause);
    if (cause)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s %s, so it takes no `%s`, which is for such as '%s'", stated->name, cause,
                       word, example);
    if (stated->clauses[clause]) return ls_fail(error, LS_E_ARGUMENT, "`%s` is given twice", word);
    if (!**cursor || **cursor == '=')
        return ls_fail(error, LS_E_ARGUMENT, "`%s` needs %s after it, as in '%s'", word,
                       clauses[clause].needs, example);
    const ls_expr_scope scope = {.signature = signature,
                                 .allows_reals = clause == LS_CLAUSE_STEP && holds_floats(stated),
                                 .allows_result = clause == LS_CLAUSE_VALID};
    LS_TRY(ls_expr_parse(&stated->clauses[clause], cursor, &scope, error));
    const ls_expr *expr = stated->clauses[clause];
    if (!ls_expr_is_constant(expr) || is_sensible(clause, expr)) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "`%s` needs %s, as in '%s', and not %s", word,
                   clauses[clause].needs, example, ls_expr_text(expr));
}

ls_status ls_spec_read_clauses(ls_parameter *stated, const char *cursor, ls_signature *signature,
                               ls_error *error) {
    for (ls_scan_symbol(&cursor, ""); *cursor; ls_scan_symbol(&cursor, "")) {
        const char *start = NULL;
        const size_t length = ls_scan_name(&start, &cursor);
        if (!length)
            return ls_scan_expected(cursor,
                                    stated->range_count
                                        ? ".. or |, as in 1..8|64,"
                                        : "[, = or a clause, as in x[n]=0..9 align 32,",
                                    error);
        LS_AUTO(char) *word = strndup(start, length);
        ls_clause clause = LS_CLAUSE_STEP;
        if (!word) return ls_fail_memory(error);
        if (!ls_clause_from_word(&clause, word))
            return ls_fail(
                error, LS_E_ARGUMENT,
                "%.200s is not one of the clauses step, align, pad, at, stride and valid, "
                "as in 'x[n] align 32'",
                word);
        LS_TRY(read_clause(stated, clause, &cursor, signature, error));
        if (*cursor == '=')
            return ls_fail(error, LS_E_ARGUMENT,
                           "the domain comes before `%s`, as in 'x[n]=0..9 align 32'", word);
    }
    return LS_OK;
}
