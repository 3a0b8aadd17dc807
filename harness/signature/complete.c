/* Making a signature ready for generating cases. */
#include "base/error.h"
#include "signature/contract/fixed.h"
#include "signature/contract/settle.h"
#include "signature/parameter.h"
#include "signature/sequence/sequence.h"

typedef enum visit_state { UNSEEN, OPEN, PLACED } visit_state;

typedef struct sorter {
    ls_signature *signature;
    size_t placed;
    visit_state states[LS_MAX_PARAMETERS + LS_MAX_FIELDS];
} sorter;

static ls_status place(sorter *sort, size_t position, ls_error *error) {
    const ls_signature *signature = sort->signature;
    const ls_parameter *parameter = &signature->parameters[position];
    if (sort->states[position] == PLACED) return LS_OK;
    sort->states[position] = OPEN;
    for (size_t other = 0; other < ls_signature_total(signature); other++) {
        const ls_parameter *field = &signature->parameters[other];
        if (!ls_parameter_uses(parameter, other) && !(field->is_field && field->holder == position))
            continue;
        if (other == position)
            return ls_fail(error, LS_E_SIGNATURE, "the domain of %s depends on itself",
                           parameter->name);
        if (sort->states[other] == OPEN)
            return ls_fail(error, LS_E_SIGNATURE,
                           "the domains of %s and %s depend on each other; give one of them "
                           "bounds that do not need the other",
                           signature->parameters[other].name, parameter->name);
        LS_TRY(place(sort, other, error));
    }
    sort->states[position] = PLACED;
    signature->order[sort->placed++] = position;
    return LS_OK;
}

static ls_status sort_parameters(ls_signature *signature, ls_error *error) {
    free(signature->order);
    signature->order = calloc(ls_signature_total(signature) + 1, sizeof *signature->order);
    if (!signature->order) return ls_fail_memory(error);
    sorter sort = {.signature = signature};
    for (size_t i = 0; i < ls_signature_total(signature); i++) LS_TRY(place(&sort, i, error));
    return LS_OK;
}

/* Backwards through the order, so that all that depend on a parameter are settled before it. */
static void mark_sizes(ls_signature *signature) {
    for (size_t i = ls_signature_total(signature); i-- > 0;) {
        const size_t position = signature->order[i];
        bool is_size = ls_expr_uses(signature->result_length, position);
        for (size_t later = i + 1; later < ls_signature_total(signature); later++) {
            const ls_parameter *user = &signature->parameters[signature->order[later]];
            is_size |=
                ls_parameter_layout_uses(user, position) ||
                ((user->is_size || user->is_element_size) && ls_parameter_uses(user, position));
        }
        ls_parameter *parameter = &signature->parameters[position];
        parameter->is_size = is_size && !parameter->is_repeated;
        parameter->is_element_size = is_size && parameter->is_repeated;
    }
}

static ls_status complete(ls_signature *signature, ls_error *error) {
    LS_TRY(ls_signature_check_types(signature, error));
    LS_TRY(ls_contracts_settle_lengths(signature, error));
    if (signature->from_c) LS_TRY(ls_signature_assume(signature, error));
    LS_TRY(ls_contracts_settle(signature, error));
    LS_TRY(ls_signature_settle_fixed(signature, error));
    LS_TRY(sort_parameters(signature, error));
    mark_sizes(signature);
    return LS_OK;
}

ls_status ls_signature_complete(ls_signature **out, const ls_signature *signature,
                                ls_error *error) {
    LS_TRY(ls_signature_copy(out, signature, error));
    ls_status status = complete(*out, error);
    if (status == LS_OK && signature->sequence)
        status = signature->sequence->operations->complete(*out, error);
    if (status == LS_OK) return LS_OK;
    if (signature->function && !signature->sequence)
        ls_error_prefix(error, "%s", signature->function);
    ls_signature_free(LS_TAKE(*out));
    return status;
}
