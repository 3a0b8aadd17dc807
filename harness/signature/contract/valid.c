/* The `valid` clause: what lies past the valid elements of an output counts as untouched. */
#include "signature/contract/fields.h"

#include "signature/parameter.h"
#include "signature/sequence/sequence.h"
#include "value/tensor.h"

/* Keeps the first `*left` structs. */
static ls_value *masked_structs(const ls_value *after, const ls_value *before, ls_wide *left) {
    if (!ls_is_sequence(after) || ls_length(after) != ls_length(before))
        return ls_value_ref((*left)-- > 0 ? after : before);
    LS_AUTO(ls_value) *list = ls_container_for(ls_value_kind(after), ls_length(after));
    for (size_t i = 0; i < ls_length(after); i++)
        if (ls_append(list, masked_structs(ls_item(after, i), ls_item(before, i), left)) != LS_OK)
            return NULL;
    return LS_TAKE(list);
}

static ls_value *masked_tensor(const ls_value *after, const ls_value *before,
                               const ls_type *element, ls_wide count) {
    ls_shape lanes = {0};
    ls_shape_add_type(&lanes, element);
    const size_t total = ls_tensor_count(after);
    const ls_wide kept = count < total ? count * ls_shape_elements(&lanes) : total;
    if (kept >= total || !ls_tensors_alike(after, before)) return ls_value_ref(after);
    ls_value *tensor = ls_tensor_clone(before);
    if (tensor) ls_tensor_gather(ls_tensor_data(tensor), after, 0, (size_t)kept);
    return tensor;
}

static ls_status mask(ls_value **changed, const ls_visit *visit) {
    const ls_expr *valid = visit->parameter->clauses[LS_CLAUSE_VALID];
    ls_wide count = 0;
    if (!valid || !visit->twin || visit->twin == visit->value ||
        ls_value_kind(visit->value) != ls_value_kind(visit->twin) ||
        !ls_expr_integer(&count, valid, visit->flat))
        return LS_OK;
    if (count < 0) count = 0;
    *changed =
        ls_value_kind(visit->value) == LS_TENSOR
            ? masked_tensor(visit->value, visit->twin, visit->parameter->type->element, count)
            : masked_structs(visit->value, visit->twin, &count);
    return *changed ? LS_OK : ls_fail_memory(visit->error);
}

/* An input that is one buffer with an output is compared as that output, and must not differ. */
static ls_status keep_aliases(ls_value *flat, const ls_signature *signature, const ls_value *before,
                              ls_error *error) {
    for (size_t i = 0; i < 2 * signature->alias_count; i++) {
        const ls_alias alias = signature->aliases[i / 2];
        const size_t from = i % 2 ? alias.first : alias.second;
        const size_t to = alias.first + alias.second - from;
        if (signature->parameters[from].clauses[LS_CLAUSE_VALID] &&
            ls_tensors_alike(ls_item(before, from), ls_item(before, to)) &&
            ls_tensor_data(ls_item(before, from)) == ls_tensor_data(ls_item(before, to)) &&
            ls_replace(flat, to, ls_value_ref(ls_item(flat, from))) != LS_OK)
            return ls_fail_memory(error);
    }
    return LS_OK;
}

bool ls_signature_has_clause(const ls_signature *signature, ls_clause clause) {
    for (size_t i = 0; signature->sequence && i < signature->sequence->count; i++)
        if (ls_signature_has_clause(signature->sequence->steps[i].signature, clause)) return true;
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (signature->parameters[i].clauses[clause]) return true;
    return false;
}

ls_status ls_signature_keep_valid(ls_value **after, const ls_signature *signature,
                                  const ls_value *call, const ls_value *result, ls_error *error) {
    if (signature->sequence)
        return signature->sequence->operations->keep_valid(after, signature->sequence, call, result,
                                                           error);
    if (ls_length(ls_call_args(*after)) != signature->count) return LS_OK;
    LS_AUTO(ls_value) *flat = ls_flat_copy(signature, ls_call_args(*after));
    if (ls_append(flat, result ? ls_value_ref(result) : ls_null()) != LS_OK)
        return ls_fail_memory(error);
    LS_TRY(ls_flat_visit(&(ls_visiting){signature, flat, ls_call_args(call), mask, NULL}, error));
    LS_TRY(keep_aliases(flat, signature, ls_call_args(call), error));
    ls_value *masked =
        ls_call_from_parts(ls_args_of_flat(signature, flat), ls_value_ref(ls_call_kwargs(*after)),
                           ls_value_ref(ls_call_globals(*after)));
    if (!masked) return ls_fail_memory(error);
    ls_value_free(*after);
    *after = masked;
    return LS_OK;
}
