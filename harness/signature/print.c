/* Signatures as text. */
#include "signature/contract/settle.h"
#include "signature/sequence/sequence.h"
#include "signature/type.h"
#include <string.h>

static void add_name_and_dimensions(ls_text *text, const ls_parameter *parameter) {
    ls_text_add(text, parameter->name);
    for (size_t i = 0; i < parameter->rank; i++)
        ls_text_printf(text, "[%s]", ls_expr_text(parameter->dimensions[i]));
}

static void add_domain(ls_text *text, const ls_parameter *parameter) {
    if (parameter->is_null) ls_text_add(text, "=NULL");
    for (size_t i = 0; i < parameter->functions.count; i++)
        ls_text_printf(text, "%c&%s", i ? '|' : '=', parameter->functions.items[i]);
    for (size_t i = 0; i < parameter->range_count; i++) {
        const ls_range *range = &parameter->ranges[i];
        ls_text_printf(text, "%c%s", i ? '|' : '=', ls_expr_text(range->low));
        if (range->high) ls_text_printf(text, "..%s", ls_expr_text(range->high));
    }
}

static void add_assumption(ls_text *text, const ls_parameter *parameter) {
    add_name_and_dimensions(text, parameter);
    if (parameter->has_assumed_domain)
        add_domain(text, parameter);
    else if (parameter->type->kind == LS_TYPE_STRING)
        ls_text_add(text, " (a string)");
    else if (!parameter->rank)
        ls_text_add(text, " (one struct)");
    if (parameter->assumed && parameter->direction == LS_INOUT) ls_text_add(text, " in/out");
}

void ls_text_add_assumptions(ls_text *text, const ls_signature *signature) {
    const size_t start = text->length;
    if (signature->sequence)
        signature->sequence->operations->add_assumptions(text, signature->sequence);
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        if (parameter->assumed || parameter->has_assumed_domain) {
            if (text->length > start) ls_text_add(text, ", ");
            add_assumption(text, parameter);
        }
        if (!parameter->is_field && !parameter->is_null &&
            ls_type_has_unnamed_pointer(parameter->type))
            ls_text_printf(text, "%snull for the pointers in %s that no --arg names",
                           text->length > start ? ", " : "", parameter->name);
    }
}

const char *ls_direction_word(ls_direction direction) {
    static const char *const words[] = {[LS_IN] = "in", [LS_INOUT] = "inout", [LS_OUT] = "out"};
    return words[direction];
}

void ls_text_add_arg(ls_text *text, const ls_signature *signature, size_t parameter) {
    const ls_parameter *described = &signature->parameters[parameter];
    if (described->direction == LS_OUT || (described->is_field && described->has_direction))
        ls_text_printf(text, "%s ", ls_direction_word(described->direction));
    if (described->type->kind == LS_TYPE_STRING)
        ls_text_add(text, "string ");
    else if (described->type_name)
        ls_text_printf(text, "%s ", described->type_name);
    add_name_and_dimensions(text, described);
    add_domain(text, described);
    for (ls_clause clause = 0; clause < LS_CLAUSES; clause++)
        if (described->clauses[clause])
            ls_text_printf(text, " %s %s", ls_clause_word(clause),
                           ls_expr_text(described->clauses[clause]));
}

/* Types come first, since any expression may name the fields that they bring. */
void ls_signature_add_contracts(ls_words *args, const ls_signature *signature) {
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        if (!parameter->type_name && !parameter->is_field) continue;
        LS_AUTO(char) *arg = parameter->type_name
                                 ? ls_format("%s %s", parameter->type_name, parameter->name)
                                 : strdup(parameter->name);
        ls_words_add(args, arg);
    }
    for (size_t i = signature->count; i < ls_signature_total(signature); i++) {
        ls_text text = {0};
        ls_text_add_arg(&text, signature, i);
        LS_AUTO(char) *arg = ls_text_take(&text);
        ls_words_add(args, arg);
    }
}
