/* Advice about inputs that the reference cannot take. */
#include "judge/pass.h"

#include "base/error.h"
#include "path/program/launch.h"
#include "signature/type.h"
#include "value/tensor.h"
#include <math.h>
#include <string.h>

/* What to suggest in place of a bound that only the user knows. */
enum { USUAL_LIMIT = 1000 };

static bool has_special_float(const ls_value *value) {
    for (size_t i = 0; i < ls_tensor_count(value); i++)
        if (!isfinite(ls_tensor_get(value, i))) return true;
    return false;
}

/* A domain that leaves this argument out, if it is of a kind that functions often refuse. */
static void add_exclusion(ls_text *text, const ls_parameter *parameter, const ls_value *value) {
    const bool is_zero = ls_value_kind(value) == LS_INT && ls_as_int(value) == 0;
    if (parameter->is_size && is_zero)
        ls_text_printf(text, " --arg '%s=1..%d'", parameter->name, USUAL_LIMIT);
    else if (parameter->direction != LS_OUT && has_special_float(value))
        ls_text_printf(text, " --arg '%s=-%d..%d'", parameter->name, USUAL_LIMIT, USUAL_LIMIT);
}

ls_status ls_advise_on_refusal(ls_finding *finding, const ls_pair *pair, const ls_value *call,
                               ls_error *error) {
    if (!pair->signature || !pair->searching) return LS_OK;
    LS_AUTO_TEXT exclusions = {0};
    LS_AUTO_TEXT inputs = {0};
    for (size_t i = 0; i < pair->signature->count; i++) {
        const ls_parameter *parameter = &pair->signature->parameters[i];
        add_exclusion(&exclusions, parameter, ls_item(ls_call_args(call), i));
        if (parameter->direction != LS_OUT && ls_type_leaf(parameter->type)->kind == LS_TYPE_NUMBER)
            ls_text_printf(&inputs, "%s --arg '%s=LOW..HIGH'", inputs.length ? " or" : "",
                           parameter->name);
    }
    if (exclusions.failed || inputs.failed) return ls_fail_memory(error);
    if (!exclusions.length && !inputs.length) return LS_OK;
    return ls_finding_add_note(finding, error, "fix",
                               "if the function is not meant for this input, leave it out with%s",
                               exclusions.length ? exclusions.data : inputs.data);
}

static void add_length_advice(ls_text *text, const ls_signature *signature, const char *buffer) {
    size_t position;
    if (!ls_signature_find(&position, signature, buffer)) return;
    const ls_parameter *parameter = &signature->parameters[position];
    const ls_type *leaf = ls_type_leaf(parameter->type);
    ls_text_printf(text, "give the length that it needs with --arg '%s[LENGTH]'", buffer);
    if (parameter->direction == LS_IN && leaf->kind == LS_TYPE_NUMBER && leaf->size == 1 &&
        parameter->rank <= 1)
        ls_text_printf(text, ", or if it is text, add --arg 'string %s'", buffer);
}

/* Strides, indexes and sizes that nothing bounds are the usual cause. */
static void add_domain_advice(ls_text *text, const ls_signature *signature) {
    const char *lead = text->length ? "; " : "";
    for (size_t i = 0, named = 0; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        const ls_type *leaf = ls_type_leaf(parameter->type);
        if (parameter->range_count || parameter->direction == LS_OUT ||
            leaf->kind != LS_TYPE_NUMBER || ls_dtype_is_float(leaf->dtype))
            continue;
        if (named++ == 0) ls_text_printf(text, "%sif this input is not valid, bound it with", lead);
        ls_text_printf(text, " --arg '%s=%s'", parameter->name,
                       parameter->is_size ? "1..64" : "LOW..HIGH");
    }
}

ls_status ls_advise_on_failure(ls_finding *finding, const ls_pair *pair, const ls_outcome *outcome,
                               ls_error *error) {
    LS_AUTO_TEXT advice = {0};
    if (outcome->ending == LS_TIMED_OUT)
        ls_text_printf(&advice, "allow it longer with %s",
                       outcome->at && strcmp(outcome->at, LS_PROGRAM_BUILD) == 0 ? "--build-timeout"
                                                                                 : "--timeout");
    if (pair->signature && outcome->ending == LS_LEFT_BUFFER && outcome->at)
        add_length_advice(&advice, pair->signature, outcome->at);
    if (pair->signature && pair->searching) add_domain_advice(&advice, pair->signature);
    if (advice.failed) return ls_fail_memory(error);
    return advice.length ? ls_finding_add_note(finding, error, "fix", "%s", advice.data) : LS_OK;
}
