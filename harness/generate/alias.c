#include "generate/alias.h"

#include "value/tensor.h"

static int claim_to_give(const ls_parameter *parameter) {
    if (parameter->direction == LS_OUT) return 0;
    return 1 + (parameter->direction == LS_IN) + (parameter->range_count > 0 ? 2 : 0);
}

size_t ls_alias_giver(const ls_signature *signature, ls_alias alias) {
    const ls_parameter *parameters = signature->parameters;
    return claim_to_give(&parameters[alias.first]) > claim_to_give(&parameters[alias.second])
               ? alias.first
               : alias.second;
}

bool ls_alias_holds(const ls_value *args, ls_alias alias) {
    const ls_value *first = ls_item(args, alias.first), *second = ls_item(args, alias.second);
    return first == second ||
           (ls_tensor_count(first) > 0 && ls_tensor_data(first) == ls_tensor_data(second));
}

static ls_value *view_like(const ls_value *owner, const ls_value *like) {
    return ls_tensor_view_of(owner, ls_tensor_dtype(like), ls_tensor_rank(like),
                             ls_tensor_shape(like), NULL, ls_tensor_data(owner));
}

bool ls_alias_join(ls_value *args, const ls_signature *signature, ls_alias alias) {
    const size_t giver = ls_alias_giver(signature, alias),
                 taker = alias.first + alias.second - giver;
    const ls_value *given = ls_item(args, giver), *taken = ls_item(args, taker);
    if (ls_value_kind(given) != LS_TENSOR || ls_value_kind(taken) != LS_TENSOR) return true;
    if (ls_tensors_alike(given, taken))
        return ls_replace(args, taker, ls_value_ref(given)) == LS_OK;
    if (ls_tensor_size(given) >= ls_tensor_size(taken))
        return ls_replace(args, taker, view_like(given, taken)) == LS_OK;

    LS_AUTO(ls_value) *longer = ls_tensor_clone(taken);
    if (!longer) return false;
    ls_tensor_gather(ls_tensor_data(longer), given, 0, ls_tensor_count(given));
    return ls_replace(args, giver, view_like(longer, given)) == LS_OK &&
           ls_replace(args, taker, LS_TAKE(longer)) == LS_OK;
}
