/* Making a signature ready for generating cases. */
#include "base/error.h"
#include "signature/parameter.h"

#define WRAPPER_ADVICE "check a wrapper function that "

static ls_status check_types(const ls_signature *signature, ls_error *error) {
    if (signature->obstacle)
        return ls_fail(error, LS_E_SIGNATURE,
                       "it %s; " WRAPPER_ADVICE "has a full prototype with fixed parameters",
                       signature->obstacle);
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        const ls_type *unsupported = ls_type_unsupported(parameter->type);
        if (!unsupported) continue;
        const char *relation = unsupported == parameter->type            ? "is"
                               : unsupported == parameter->type->element ? "points to"
                                                                         : "holds";
        return ls_fail(error, LS_E_SIGNATURE,
                       "cannot generate parameter %s (%s), which %s %s; " WRAPPER_ADVICE
                       "builds it from numbers, buffers and plain structs",
                       parameter->name, parameter->type->spelling, relation, unsupported->obstacle);
    }
    const ls_type *result = signature->result;
    const ls_type *unsupported =
        result && !ls_type_is_buffer(result) ? ls_type_unsupported(result) : NULL;
    if (!unsupported) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE,
                   "cannot compare the result (%s), which %s %s; " WRAPPER_ADVICE
                   "returns numbers or a plain struct",
                   result->spelling, unsupported == result ? "is" : "holds", unsupported->obstacle);
}

typedef enum visit_state { UNSEEN, OPEN, PLACED } visit_state;

typedef struct sorter {
    ls_signature *signature;
    size_t placed;
    visit_state states[LS_MAX_PARAMETERS];
} sorter;

static ls_status place(sorter *sort, size_t position, ls_error *error) {
    const ls_signature *signature = sort->signature;
    const ls_parameter *parameter = &signature->parameters[position];
    if (sort->states[position] == PLACED) return LS_OK;
    sort->states[position] = OPEN;
    for (size_t other = 0; other < signature->count; other++) {
        if (!ls_parameter_uses(parameter, other)) continue;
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
    signature->order = calloc(signature->count + 1, sizeof *signature->order);
    if (!signature->order) return ls_fail_memory(error);
    sorter sort = {.signature = signature};
    for (size_t i = 0; i < signature->count; i++) LS_TRY(place(&sort, i, error));
    return LS_OK;
}

/* Backwards through the order, so that all that depend on a parameter are settled before it. */
static void mark_sizes(ls_signature *signature) {
    for (size_t i = signature->count; i-- > 0;) {
        const size_t position = signature->order[i];
        bool is_size = ls_signature_has_length_using(signature, position);
        for (size_t later = i + 1; later < signature->count; later++) {
            const ls_parameter *user = &signature->parameters[signature->order[later]];
            is_size |= user->is_size && ls_parameter_uses(user, position);
        }
        signature->parameters[position].is_size = is_size;
    }
}

static ls_status complete(ls_signature *signature, ls_error *error) {
    LS_TRY(check_types(signature, error));
    if (signature->from_c) LS_TRY(ls_signature_assume(signature, error));
    LS_TRY(sort_parameters(signature, error));
    mark_sizes(signature);
    return LS_OK;
}

ls_status ls_signature_complete(ls_signature **out, const ls_signature *signature,
                                ls_error *error) {
    LS_TRY(ls_signature_copy(out, signature, error));
    const ls_status status = complete(*out, error);
    if (status == LS_OK) return LS_OK;
    if (signature->function) ls_error_prefix(error, "%s", signature->function);
    ls_signature_free(LS_TAKE(*out));
    return status;
}
