/* Signatures as text. */
#include "signature/type.h"

static void add_name_and_dimensions(ls_text *text, const ls_parameter *parameter) {
    ls_text_add(text, parameter->name);
    for (size_t i = 0; i < parameter->rank; i++)
        ls_text_printf(text, "[%s]", ls_expr_text(parameter->dimensions[i]));
}

void ls_text_add_assumptions(ls_text *text, const ls_signature *signature) {
    const char *separator = "";
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        if (!parameter->assumed) continue;
        ls_text_add(text, separator);
        separator = ", ";
        add_name_and_dimensions(text, parameter);
        if (parameter->type->kind == LS_TYPE_STRING)
            ls_text_add(text, " (a string)");
        else if (!parameter->rank)
            ls_text_add(text, " (one struct)");
        if (parameter->direction == LS_INOUT) ls_text_add(text, " in/out");
    }
}

void ls_text_add_arg(ls_text *text, const ls_signature *signature, size_t parameter) {
    const ls_parameter *described = &signature->parameters[parameter];
    if (described->direction == LS_OUT) ls_text_add(text, "out ");
    if (described->type->kind == LS_TYPE_STRING)
        ls_text_add(text, "string ");
    else if (described->type_name)
        ls_text_printf(text, "%s ", described->type_name);
    add_name_and_dimensions(text, described);
    for (size_t i = 0; i < described->range_count; i++) {
        const ls_range *range = &described->ranges[i];
        ls_text_printf(text, "%c%s", i ? '|' : '=', ls_expr_text(range->low));
        if (range->high) ls_text_printf(text, "..%s", ls_expr_text(range->high));
    }
}
