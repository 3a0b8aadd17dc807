/* What users write about parameters: --arg, --alias and descriptions. */
#include "base/error.h"
#include "signature/contract/retype.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include <string.h>

enum { MAX_HEAD_WORDS = 3 };

/* All that comes before a spec's dimensions. */
typedef struct spec_head {
    ls_words words;
    const char *name, *type; /* The type may be NULL. */
    bool has_direction;
    ls_direction direction;
    const char *rest;
} spec_head;

static void clear_head(spec_head *head) { ls_words_clear(&head->words); }
#define AUTO_HEAD __attribute__((cleanup(clear_head))) spec_head
#define AUTO_PARAMETER __attribute__((cleanup(ls_parameter_clear))) ls_parameter

static ls_status scan_word(ls_words *words, const char **cursor, ls_error *error) {
    const char *start = NULL;
    const size_t length = ls_scan_name(&start, cursor);
    if (!length) return ls_scan_expected(*cursor, "a parameter's name", error);
    LS_AUTO(char) *word = strndup(start, length);
    if (word) ls_words_add(words, word);
    return word && !words->failed ? LS_OK : ls_fail_memory(error);
}

static bool read_direction(ls_direction *out, const char *word) {
    static const char *const names[] = {[LS_IN] = "in", [LS_INOUT] = "inout", [LS_OUT] = "out"};
    for (size_t i = 0; i < LS_LENGTH_OF(names); i++) {
        if (strcmp(word, names[i]) != 0) continue;
        *out = (ls_direction)i;
        return true;
    }
    return false;
}

/* The last word is the name, so a parameter may be called "in" or "out". */
static ls_status parse_head(spec_head *head, const char *spec, ls_error *error) {
    ls_words *words = &head->words;
    head->rest = spec;
    do {
        if (words->count == MAX_HEAD_WORDS) return ls_scan_expected(head->rest, "[ or =", error);
        LS_TRY(scan_word(words, &head->rest, error));
    } while (*head->rest && !strchr("[=", *head->rest));
    head->name = words->items[words->count - 1];
    for (size_t i = 0; i + 1 < words->count; i++) {
        if (!head->has_direction && read_direction(&head->direction, words->items[i]))
            head->has_direction = true;
        else if (!head->type)
            head->type = words->items[i];
        else
            return ls_fail(error, LS_E_ARGUMENT, "%s is not in, out or inout", head->type);
    }
    return LS_OK;
}

static ls_status parse_dimensions(ls_parameter *stated, const char **cursor,
                                  const ls_expr_scope *scope, ls_error *error) {
    while (ls_scan_symbol(cursor, "[")) {
        ls_expr *dimension = NULL;
        LS_TRY(ls_expr_parse(&dimension, cursor, scope, error));
        LS_TRY(ls_parameter_insert_dimension(stated, stated->rank, dimension, error));
        if (!ls_scan_symbol(cursor, "]")) return ls_scan_expected(*cursor, "]", error);
        ls_wide extent = 0;
        if (ls_expr_is_constant(dimension) &&
            (!ls_expr_integer(&extent, dimension, NULL) || extent < 0 || extent > INT64_MAX))
            return ls_fail(error, LS_E_ARGUMENT, "%s is not a length", ls_expr_text(dimension));
    }
    return LS_OK;
}

static ls_status parse_domain(ls_parameter *stated, const char *cursor, ls_signature *signature,
                              ls_error *error) {
    if (!*cursor) return LS_OK;
    if (!ls_scan_symbol(&cursor, "=")) return ls_scan_expected(cursor, "[ or =", error);
    const ls_expr_scope scope = {.signature = signature,
                                 .allows_reals = !ls_type_is_integer(ls_type_leaf(stated->type))};
    do {
        LS_AUTO(ls_expr) *low = NULL;
        ls_expr *high = NULL;
        LS_TRY(ls_expr_parse(&low, &cursor, &scope, error));
        if (ls_scan_symbol(&cursor, "..")) LS_TRY(ls_expr_parse(&high, &cursor, &scope, error));
        LS_TRY(ls_parameter_add_range(stated, (ls_range){LS_TAKE(low), high}, error));
    } while (ls_scan_symbol(&cursor, "|"));
    if (*cursor) return ls_scan_expected(cursor, ".. or |, as in 1..8|64,", error);
    return ls_parameter_check_domain(stated, error);
}

/* Whether a lone dimension counts rows, as in C, rather than all the elements, as c[m*n] does. */
static bool counts_rows(const ls_parameter *parameter, const ls_parameter *stated,
                        size_t parameter_count) {
    size_t alone = 0;
    if (!parameter->has_rows || stated->rank != 1) return false;
    if (ls_expr_is_parameter(stated->dimensions[0], &alone)) return true;
    const ls_expr *row = parameter->dimensions[parameter->rank - 1];
    for (size_t i = 0; i < parameter_count; i++)
        if (ls_expr_uses(row, i) && ls_expr_uses(stated->dimensions[0], i)) return false;
    return true;
}

static ls_status keep_rows(ls_parameter *stated, const ls_parameter *parameter, ls_error *error) {
    for (size_t i = parameter->lacks_outer ? 0 : 1; i < parameter->rank; i++)
        LS_TRY(ls_parameter_insert_dimension(stated, stated->rank,
                                             ls_expr_copy(parameter->dimensions[i]), error));
    stated->has_rows = true;
    return LS_OK;
}

/* Moves into the parameter what the spec states, and leaves the rest. */
static void adopt(ls_parameter *parameter, ls_parameter *stated) {
    parameter->direction = stated->direction;
    if (stated->rank || parameter->type->kind != stated->type->kind) {
        ls_parameter_clear_dimensions(parameter);
        parameter->dimensions = LS_TAKE(stated->dimensions);
        parameter->rank = stated->rank;
        parameter->has_rows = stated->has_rows;
        parameter->has_length = true;
        stated->rank = 0;
    }
    if (stated->range_count) {
        ls_parameter_clear_ranges(parameter);
        parameter->ranges = LS_TAKE(stated->ranges);
        parameter->range_count = stated->range_count;
        stated->range_count = 0;
    }
    parameter->type->kind = stated->type->kind;
}

/* Refuses what the parameter's type rules out, and settles whether characters are a string. */
static ls_status reconcile(ls_parameter *stated, const ls_parameter *parameter,
                           const spec_head *head, ls_error *error) {
    const ls_type *type = parameter->type;
    if (!ls_type_is_buffer(type) && (stated->rank || stated->direction != LS_IN))
        return ls_fail(error, LS_E_SIGNATURE, "%s is a %s and not a pointer, so it %s",
                       parameter->name, type->spelling,
                       stated->rank ? "has no length" : "cannot be an output");
    if (parameter->is_const && stated->direction == LS_OUT)
        return ls_fail(error, LS_E_SIGNATURE, "%s points to const, so it cannot be an output",
                       parameter->name);
    if (head->type && strcmp(head->type, "string") == 0) {
        if (!ls_type_is_buffer(type) || !ls_type_is_integer(type->element) ||
            type->element->size != 1)
            return ls_fail(error, LS_E_SIGNATURE, "%s is a %s, which cannot be a string",
                           parameter->name, type->spelling);
        stated->type->kind = LS_TYPE_STRING;
    } else if (stated->rank && parameter->assumed) {
        stated->type->kind = LS_TYPE_POINTER;
    }
    if (stated->type->kind == LS_TYPE_STRING && (stated->rank > 1 || stated->direction == LS_OUT))
        return ls_fail(error, LS_E_SIGNATURE, "a string cannot be `out` or have several lengths");
    return LS_OK;
}

static ls_status apply_to_result(ls_signature *signature, spec_head *head, ls_error *error) {
    const ls_type *type = signature->result;
    if (!type || !ls_type_is_buffer(type) || type->element->kind != LS_TYPE_NUMBER)
        return ls_fail(error, LS_E_SIGNATURE,
                       "only a result that is a pointer to numbers can be given a length");
    AUTO_PARAMETER stated = {0};
    LS_TRY(parse_dimensions(&stated, &head->rest, &(ls_expr_scope){.signature = signature}, error));
    if (stated.rank != 1 || *head->rest || head->words.count != 1)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the result takes one length and nothing else, as in result[m*n]");
    ls_expr_free(signature->result_length);
    signature->result_length = LS_TAKE(stated.dimensions[0]);
    free(LS_TAKE(signature->order));
    return LS_OK;
}

static ls_status apply_arg(ls_signature *signature, const char *spec, ls_error *error) {
    AUTO_HEAD head = {0};
    LS_TRY(parse_head(&head, spec, error));
    size_t position = 0;
    if (!ls_signature_find(&position, signature, head.name))
        return strcmp(head.name, "result") == 0 ? apply_to_result(signature, &head, error)
                                                : ls_signature_unknown(signature, head.name, error);
    ls_parameter *parameter = &signature->parameters[position];
    if (head.type && strcmp(head.type, "string") != 0)
        LS_TRY(ls_parameter_retype(parameter, signature, head.type, error));

    AUTO_PARAMETER stated = {.type = ls_type_copy(parameter->type)};
    if (!stated.type) return ls_fail_memory(error);
    stated.direction = head.has_direction ? head.direction : parameter->direction;
    LS_TRY(parse_dimensions(&stated, &head.rest, &(ls_expr_scope){.signature = signature}, error));
    LS_TRY(reconcile(&stated, parameter, &head, error));
    LS_TRY(parse_domain(&stated, head.rest, signature, error));
    if (counts_rows(parameter, &stated, signature->count))
        LS_TRY(keep_rows(&stated, parameter, error));
    adopt(parameter, &stated);
    if (head.type) parameter->assumed = false;
    free(LS_TAKE(signature->order));
    return LS_OK;
}

static ls_status in_spec(ls_status status, const char *option, const char *spec, ls_error *error) {
    if (status != LS_OK) ls_error_prefix(error, "%s '%.200s'", option, spec);
    return status;
}

ls_status ls_signature_arg(ls_signature *signature, const char *spec, ls_error *error) {
    if (!signature || !spec)
        return ls_fail(error, LS_E_ARGUMENT, "--arg needs a signature and text");
    /* On a copy, so that a bad one changes nothing. */
    LS_AUTO(ls_signature) *changed = NULL;
    LS_TRY(ls_signature_copy(&changed, signature, error));
    LS_TRY(in_spec(apply_arg(changed, spec, error), "--arg", spec, error));
    const ls_signature old = *signature;
    *signature = *changed;
    *changed = old;
    return LS_OK;
}

static ls_status find_aliased(size_t *out, const ls_signature *signature, const char *name,
                              ls_error *error) {
    if (!ls_signature_find(out, signature, name))
        return ls_signature_unknown(signature, name, error);
    const ls_type *type = signature->parameters[*out].type;
    if (type->kind == LS_TYPE_POINTER && ls_type_leaf(type)->kind == LS_TYPE_NUMBER) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE, "%s is not a buffer of numbers", name);
}

static ls_status apply_alias(ls_signature *signature, const char *cursor, ls_error *error) {
    LS_AUTO_WORDS names = {0};
    LS_TRY(scan_word(&names, &cursor, error));
    if (!ls_scan_symbol(&cursor, "=")) return ls_scan_expected(cursor, "=, as in y=x,", error);
    LS_TRY(scan_word(&names, &cursor, error));
    if (*cursor) return ls_scan_expected(cursor, "just two names, as in y=x,", error);

    ls_alias alias = {0};
    LS_TRY(find_aliased(&alias.first, signature, ls_words_list(&names)[0], error));
    LS_TRY(find_aliased(&alias.second, signature, ls_words_list(&names)[1], error));
    if (alias.first == alias.second)
        return ls_fail(error, LS_E_SIGNATURE, "name two different parameters");
    const ls_type *first = signature->parameters[alias.first].type->element;
    const ls_type *second = signature->parameters[alias.second].type->element;
    if (first->size != second->size)
        return ls_fail(error, LS_E_SIGNATURE, "the elements, %s and %s, differ in size",
                       first->spelling, second->spelling);

    for (size_t i = 0; i < signature->alias_count; i++)
        if (memcmp(&signature->aliases[i], &alias, sizeof alias) == 0) return LS_OK;
    ls_alias *aliases = reallocarray(signature->aliases, signature->alias_count + 1, sizeof alias);
    if (!aliases) return ls_fail_memory(error);
    signature->aliases = aliases;
    aliases[signature->alias_count++] = alias;
    return LS_OK;
}

ls_status ls_signature_alias(ls_signature *signature, const char *spec, ls_error *error) {
    if (!signature || !spec)
        return ls_fail(error, LS_E_ARGUMENT, "--alias needs a signature and text");
    return in_spec(apply_alias(signature, spec, error), "--alias", spec, error);
}

static ls_status declare(ls_signature *signature, const char *spec, ls_error *error) {
    AUTO_HEAD head = {0};
    LS_TRY(parse_head(&head, spec, error));
    ls_dtype dtype = LS_I8;
    const bool is_string = head.type && strcmp(head.type, "string") == 0;
    if (!is_string && (!head.type || !ls_dtype_from_word(&dtype, head.type)))
        return ls_fail(error, LS_E_ARGUMENT,
                       "put a type before %s: bool, i8 to i64, u8 to u64, f16, bf16, f32, f64, "
                       "c64, c128, int, size, float, double or string",
                       head.name);
    for (size_t i = 0; i < signature->count; i++)
        if (strcmp(signature->parameters[i].name, head.name) == 0)
            return ls_fail(error, LS_E_ARGUMENT, "there are two parameters called %s", head.name);

    ls_type *type = ls_type_number(dtype, is_string ? "char" : head.type);
    if (is_string || *head.rest == '[' || head.direction != LS_IN) type = ls_type_pointer(type);
    if (type && is_string) type->kind = LS_TYPE_STRING;
    return ls_signature_add(signature, head.name, type, error);
}

static ls_status declare_sizes(ls_signature *signature, const char *spec, ls_error *error) {
    AUTO_HEAD head = {0};
    AUTO_PARAMETER unused = {0};
    LS_TRY(parse_head(&head, spec, error));
    const ls_expr_scope scope = {.signature = signature, .adds_sizes = true};
    return parse_dimensions(&unused, &head.rest, &scope, error);
}

/* What is left of a description without its type is an --arg. */
static ls_status refine(ls_signature *signature, const char *spec, ls_error *error) {
    static const char *const prefixes[] = {[LS_IN] = "", [LS_INOUT] = "inout ", [LS_OUT] = "out "};
    AUTO_HEAD head = {0};
    LS_TRY(parse_head(&head, spec, error));
    LS_AUTO(char) *arg = ls_format("%s%s%s", prefixes[head.direction], head.name, head.rest);
    return arg ? apply_arg(signature, arg, error) : ls_fail_memory(error);
}

ls_status ls_signature_describe(ls_signature **out, const char *const *parameters,
                                ls_error *error) {
    if (out) *out = NULL;
    if (!out || !parameters) return ls_fail(error, LS_E_ARGUMENT, "there is nothing to describe");
    LS_AUTO(ls_signature) *signature = calloc(1, sizeof *signature);
    if (!signature) return ls_fail_memory(error);
    /* In passes, since an expression may name a parameter that comes later. */
    ls_status (*const passes[])(ls_signature *, const char *, ls_error *) = {declare, declare_sizes,
                                                                             refine};
    for (size_t i = 0; i < LS_LENGTH_OF(passes); i++)
        for (const char *const *spec = parameters; *spec; spec++)
            LS_TRY(in_spec(passes[i](signature, *spec, error), "parameter", *spec, error));
    *out = LS_TAKE(signature);
    return LS_OK;
}
