/* Reading expressions, by recursive descent. */
#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include "value/tensor.h"
#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

enum { MAX_LITERAL = 64, DECIMAL = 10, HEXADECIMAL = 16, FIRST_NON_ASCII = 0x80 };
static const double WHOLE_LIMIT = 0x1p64;

typedef struct parser {
    const char *cursor;
    const ls_expr_scope *scope;
    ls_error *error;
    size_t depth, count;
    ls_expr_step steps[LS_MAX_EXPR_STEPS];
} parser;

enum { SHIFTS, SUMS, PRODUCTS, OPERANDS };

static const struct {
    const char *symbol;
    int level;
    ls_operation operation;
} operators[] = {
    {"<<", SHIFTS, LS_OP_SHIFT_LEFT}, {">>", SHIFTS, LS_OP_SHIFT_RIGHT},
    {"+", SUMS, LS_OP_ADD},           {"-", SUMS, LS_OP_SUBTRACT},
    {"*", PRODUCTS, LS_OP_MULTIPLY},  {"/", PRODUCTS, LS_OP_DIVIDE},
    {"%", PRODUCTS, LS_OP_REMAINDER},
};

static const struct {
    const char *name;
    ls_operation operation;
} functions[] = {{"min", LS_OP_MIN}, {"max", LS_OP_MAX}, {"abs", LS_OP_ABS}};

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

static bool starts_name(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           letter == '$' || (unsigned char)letter >= FIRST_NON_ASCII;
}

static void skip_spaces(const char **cursor) { *cursor += strspn(*cursor, SPACES); }

bool ls_scan_symbol(const char **cursor, const char *symbol) {
    skip_spaces(cursor);
    if (strncmp(*cursor, symbol, strlen(symbol)) != 0) return false;
    *cursor += strlen(symbol);
    skip_spaces(cursor);
    return true;
}

size_t ls_scan_name(const char **start, const char **cursor) {
    skip_spaces(cursor);
    const char *name = *start = *cursor;
    size_t length = 0;
    while (starts_name(name[length]) || (length && is_digit(name[length]))) length++;
    *cursor += length;
    skip_spaces(cursor);
    return length;
}

static bool scan_field_sign(const char **cursor) {
    const char *after = *cursor;
    if (!(ls_scan_symbol(&after, ".") || ls_scan_symbol(&after, "->")) || !starts_name(*after))
        return false;
    *cursor = after;
    return true;
}

ls_status ls_scan_place(char **out, const char **cursor, ls_error *error) {
    *out = NULL;
    LS_AUTO_TEXT place = {0};
    do {
        const char *start = NULL;
        const size_t length = ls_scan_name(&start, cursor);
        if (!length) return LS_OK;
        if (place.length) ls_text_add(&place, ".");
        ls_text_add_bytes(&place, start, length);
    } while (scan_field_sign(cursor));
    *out = ls_text_take(&place);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_scan_expected(const char *cursor, const char *what, ls_error *error) {
    if (!*cursor) return ls_fail(error, LS_E_ARGUMENT, "expected %s at the end", what);
    return ls_fail(error, LS_E_ARGUMENT, "expected %s before \"%.40s\"", what, cursor);
}

static ls_status expect(parser *p, const char *symbol) {
    if (ls_scan_symbol(&p->cursor, symbol)) return LS_OK;
    ls_scan_expected(p->cursor, symbol, p->error);
    return LS_E_ARGUMENT;
}

static ls_status emit(parser *p, ls_expr_step step) {
    if (p->count == LS_MAX_EXPR_STEPS)
        return ls_fail(p->error, LS_E_LIMIT,
                       "an expression may have %d numbers, names and operators", LS_MAX_EXPR_STEPS);
    p->steps[p->count++] = step;
    return LS_OK;
}

static ls_status emit_operation(parser *p, ls_operation operation) {
    return emit(p, (ls_expr_step){.operation = operation});
}

static ls_status emit_integer(parser *p, ls_wide number) {
    return emit(p, (ls_expr_step){.operation = LS_OP_NUMBER,
                                  .real = (double)number,
                                  .is_whole = true,
                                  .integer = number});
}

static ls_status emit_real(parser *p, double number, const char *literal) {
    if (number < WHOLE_LIMIT && number == floor(number)) return emit_integer(p, (ls_wide)number);
    if (!p->scope->allows_reals)
        return ls_fail(p->error, LS_E_ARGUMENT, "%s is not an integer of up to 64 bits", literal);
    return emit(p, (ls_expr_step){.operation = LS_OP_NUMBER, .real = number});
}

static ls_status parse_number(parser *p) {
    /* On a copy that stops at "..", whose first dot strtod() would take. */
    char literal[MAX_LITERAL + 1] = {0};
    memcpy(literal, p->cursor, strnlen(p->cursor, MAX_LITERAL));
    char *dots = strstr(literal, "..");
    if (dots) *dots = '\0';

    char *real_end = NULL, *end = NULL;
    const double real = ls_parse_double(literal, &real_end);
    const bool is_hex = literal[0] == '0' && (literal[1] == 'x' || literal[1] == 'X');
    errno = 0;
    const uint64_t integer = strtoull(literal, &end, is_hex ? HEXADECIMAL : DECIMAL);
    const bool is_integer = errno == 0 && end >= real_end;
    if (!is_integer) end = real_end;
    p->cursor += (size_t)(end - literal) + strspn(end, is_integer ? "uUlL" : "fF");
    *end = '\0';
    return is_integer ? emit_integer(p, integer) : emit_real(p, real, literal);
}

static ls_status parse_level(parser *p, int level);

static ls_status parse_call(parser *p, const char *name) {
    for (size_t i = 0; i < LS_LENGTH_OF(functions); i++) {
        if (strcmp(name, functions[i].name) != 0) continue;
        LS_TRY(parse_level(p, SHIFTS));
        do {
            if (functions[i].operation != LS_OP_ABS) {
                LS_TRY(expect(p, ","));
                LS_TRY(parse_level(p, SHIFTS));
            }
            LS_TRY(emit_operation(p, functions[i].operation));
        } while (functions[i].operation != LS_OP_ABS && *p->cursor == ',');
        return expect(p, ")");
    }
    return ls_fail(p->error, LS_E_ARGUMENT, "%s is not one of the functions min, max and abs",
                   name);
}

static ls_status emit_parameter(parser *p, size_t position, bool is_by_address) {
    const ls_parameter *parameter = &p->scope->signature->parameters[position];
    const ls_type *type = parameter->type;
    const bool is_pointer = type->kind == LS_TYPE_POINTER && !type->indirections;
    if (is_by_address && !is_pointer)
        return ls_fail(p->error, LS_E_ARGUMENT,
                       "%s is a %s and not a pointer to a number, so it takes no *",
                       parameter->name, type->spelling);
    if (!is_by_address && is_pointer && ls_type_is_integer(type->element))
        return ls_fail(p->error, LS_E_ARGUMENT,
                       "%s is a pointer; for the number that it points to, write *%s",
                       parameter->name, parameter->name);
    if (is_by_address) type = type->element;
    const bool is_real = type->kind == LS_TYPE_NUMBER && !ls_dtype_is_complex(type->dtype);
    if (!ls_type_is_integer(type) && !(is_real && p->scope->allows_reals))
        return ls_fail(p->error, LS_E_ARGUMENT, "%s has the type %s, where %s is needed",
                       parameter->name, type->spelling,
                       p->scope->allows_reals ? "a number" : "an integer");
    return emit(p, (ls_expr_step){.operation = LS_OP_PARAMETER, .parameter = position});
}

static ls_status emit_result(parser *p) {
    const ls_type *type = p->scope->signature->result;
    if (!p->scope->allows_result)
        return ls_fail(p->error, LS_E_ARGUMENT,
                       "only `valid` may use the result, as in 'out dst[cap] valid result'");
    if (type && !ls_type_is_integer(type))
        return ls_fail(p->error, LS_E_ARGUMENT,
                       "the result has the type %s, where an integer is needed", type->spelling);
    return emit_operation(p, LS_OP_RESULT);
}

/* The parameter or field that has a member of that name; or NULL. */
static const ls_parameter *find_holder(const ls_signature *signature, const char *name) {
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const ls_type *leaf = ls_type_leaf(signature->parameters[i].type);
        for (size_t k = 0; leaf->members && k < leaf->count; k++)
            if (strcmp(leaf->members[k].name, name) == 0) return &signature->parameters[i];
    }
    return NULL;
}

static ls_status fail_unknown(parser *p, const char *name) {
    const ls_parameter *holder = find_holder(p->scope->signature, name);
    if (holder)
        return ls_fail(p->error, LS_E_SIGNATURE, "%s is a field: write %s.%s", name, holder->name,
                       name);
    if (strcasecmp(name, "NULL") == 0 || strcmp(name, "nullptr") == 0)
        return ls_fail(
            p->error, LS_E_SIGNATURE,
            "a null pointer is NULL alone, as in 'bias=NULL', so it needs a check of its own");
    ls_error unknown;
    const ls_status status = ls_signature_unknown(p->scope->signature, name, &unknown);
    const bool is_like_macro = name[1] && !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
    return ls_fail(p->error, status, "%s%s", unknown.message,
                   is_like_macro ? ". Macros are not known, so write the number" : "");
}

static ls_status parse_place(parser *p, const char *name, bool is_by_address) {
    ls_signature *signature = p->scope->signature;
    size_t position = signature->count;
    const bool is_known = ls_signature_find(&position, signature, name);
    if (!is_known && !is_by_address && strcmp(name, "result") == 0) return emit_result(p);
    if (p->scope->adds_sizes && !is_by_address && !strchr(name, '.')) {
        position = signature->count;
        LS_TRY(ls_signature_add(signature, name, ls_type_number(LS_U64, "size"), p->error));
    } else if (!is_known && !strchr(name, '.')) {
        return fail_unknown(p, name);
    } else {
        LS_TRY(ls_signature_reach(&position, signature, name, p->error));
    }
    return emit_parameter(p, position, is_by_address);
}

static ls_status parse_name(parser *p, const char *name) {
    if (ls_scan_symbol(&p->cursor, "(")) return parse_call(p, name);
    ls_signature *signature = p->scope->signature;
    ls_wide number = 0;
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        if (strcmp(signature->parameters[i].name, name) == 0) return emit_parameter(p, i, false);
        if (ls_type_enumerator(&number, ls_type_leaf(signature->parameters[i].type), name))
            return emit_integer(p, number);
    }
    if (strcmp(name, "inf") == 0 || strcmp(name, "INFINITY") == 0)
        return emit_real(p, (double)INFINITY, name);
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0)
        return emit_integer(p, name[0] == 't');
    return parse_place(p, name, false);
}

static ls_status parse_operand(parser *p) {
    if (ls_scan_symbol(&p->cursor, "+")) return parse_level(p, OPERANDS);
    if (ls_scan_symbol(&p->cursor, "-")) {
        LS_TRY(parse_level(p, OPERANDS));
        return emit_operation(p, LS_OP_NEGATE);
    }
    if (ls_scan_symbol(&p->cursor, "(")) {
        LS_TRY(parse_level(p, SHIFTS));
        return expect(p, ")");
    }
    const char *start = p->cursor;
    if (is_digit(start[0]) || (start[0] == '.' && is_digit(start[1]))) return parse_number(p);
    if (start[0] == '\'' && start[1] && start[2] == '\'') {
        p->cursor += strlen("'c'");
        return emit_integer(p, (unsigned char)start[1]);
    }
    const bool is_by_address = ls_scan_symbol(&p->cursor, "*");
    LS_AUTO(char) *name = NULL;
    LS_TRY(ls_scan_place(&name, &p->cursor, p->error));
    if (!name)
        return ls_scan_expected(
            p->cursor, is_by_address ? "a pointer's name" : "a number or a name", p->error);
    return is_by_address ? parse_place(p, name, true) : parse_name(p, name);
}

static bool scan_operator(ls_operation *out, parser *p, int level) {
    for (size_t i = 0; i < LS_LENGTH_OF(operators); i++) {
        if (operators[i].level != level || !ls_scan_symbol(&p->cursor, operators[i].symbol))
            continue;
        *out = operators[i].operation;
        return true;
    }
    return false;
}

static ls_status parse_level(parser *p, int level) {
    if (level == OPERANDS) {
        if (p->depth++ > LS_MAX_EXPR_DEPTH)
            return ls_fail(p->error, LS_E_LIMIT, "an expression may nest %d deep",
                           LS_MAX_EXPR_DEPTH);
        LS_TRY(parse_operand(p));
        p->depth--;
        return LS_OK;
    }
    LS_TRY(parse_level(p, level + 1));
    for (ls_operation operation; scan_operator(&operation, p, level);) {
        LS_TRY(parse_level(p, level + 1));
        LS_TRY(emit_operation(p, operation));
    }
    return LS_OK;
}

ls_status ls_expr_parse(ls_expr **out, const char **cursor, const ls_expr_scope *scope,
                        ls_error *error) {
    *out = NULL;
    skip_spaces(cursor);
    parser p = {.cursor = *cursor, .scope = scope, .error = error};
    LS_TRY(parse_level(&p, SHIFTS));
    const char *end = p.cursor;
    while (strchr(SPACES, end[-1])) end--;
    *out = ls_expr_make(*cursor, (size_t)(end - *cursor), p.steps, p.count);
    *cursor = p.cursor;
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_expr_from_text(ls_expr **out, const char *text, ls_signature *signature,
                            ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_expr) *expr = NULL;
    LS_TRY(ls_expr_parse(&expr, &text, &(ls_expr_scope){.signature = signature}, error));
    if (*text) return ls_scan_expected(text, "an operator", error);
    *out = LS_TAKE(expr);
    return LS_OK;
}
