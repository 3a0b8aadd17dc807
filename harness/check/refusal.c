#include "check/refusal.h"

#include "base/error.h"
#include "signature/type.h"
#include "value/tensor.h"
#include <math.h>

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
