#include "generate/shrink/shrinking.h"

#include "generate/alias.h"
#include "signature/contract/fields.h"
#include <math.h>

enum { FIRST_ARGUMENT = 2 }; /* The parts before it are the call and its tuple. */

static void shrink_within(ls_shrinking *work, size_t number, ls_domain *made) {
    LS_AUTO(ls_domain) *domain = made;
    if (!domain)
        ls_shrinking_offer(work, NULL);
    else if (domain->count > 0)
        ls_shrink_numbers(work, number, domain);
}

static bool is_numeric(ls_kind kind) {
    return kind == LS_BOOL || kind == LS_INT || kind == LS_FLOAT || kind == LS_TENSOR;
}

static void shrink_untyped_values(ls_shrinking *work) {
    const ls_value *part;
    for (size_t number = 0; !ls_shrinking_is_over(work) && (part = ls_part_at(work->call, number));
         number++) {
        const ls_kind kind = ls_value_kind(part);
        if (kind == LS_STRING || kind == LS_BYTES) ls_shrink_text(work, number);
        if (!is_numeric(kind)) continue;
        const ls_dtype dtype = kind == LS_TENSOR          ? ls_tensor_dtype(part)
                               : kind == LS_BOOL          ? LS_B8
                               : kind == LS_FLOAT         ? LS_F64
                               : ls_int_is_negative(part) ? LS_I64
                                                          : LS_U64;
        shrink_within(work, number, ls_domain_between(dtype, -INFINITY, INFINITY));
    }
}

static bool is_shrunk_by_value(const ls_parameter *parameter) {
    return !parameter->is_size && !parameter->is_element_size && parameter->direction != LS_OUT &&
           !parameter->fixed && parameter->type->kind != LS_TYPE_FUNCTION;
}

/* Shrinks the part with this number, which looks like `part`, and all that is in it. */
static void shrink_typed(ls_shrinking *work, ls_value *flat, size_t number, const ls_value *part,
                         ls_slot slot) {
    const ls_kind kind = ls_value_kind(part);
    if (!is_shrunk_by_value(slot.parameter)) return;
    if (kind == LS_STRING) {
        ls_shrink_text(work, number);
        return;
    }
    slot.type = ls_type_leaf(slot.type);
    if (is_numeric(kind)) shrink_within(work, number, ls_domain_of_slot(&slot, flat));
    const size_t own = number++;
    for (size_t i = 0; i < ls_length(part) && !ls_shrinking_is_over(work); i++) {
        ls_slot inner = slot;
        const ls_member *member = kind == LS_DICT ? &slot.type->members[i] : NULL;
        if (member) {
            inner.type = member->type;
            inner.bit_width = member->bit_width;
        }
        if (member && member->field) {
            inner.parameter = &work->signature->parameters[member->field];
            if (!ls_flat_enter(flat, slot.type, ls_part_at(work->call, own)))
                ls_shrinking_offer(work, NULL);
        }
        shrink_typed(work, flat, number, ls_item(part, i), inner);
        number += ls_part_count(ls_item(part, i));
    }
}

static bool takes_from_alias(const ls_signature *signature, const ls_value *args, size_t position) {
    for (size_t i = 0; i < signature->alias_count; i++) {
        const ls_alias alias = signature->aliases[i];
        if ((position == alias.first || position == alias.second) && ls_alias_holds(args, alias) &&
            position != ls_alias_giver(signature, alias))
            return true;
    }
    return false;
}

static void shrink_typed_values(ls_shrinking *work) {
    const ls_signature *signature = work->signature;
    /* Values change, but the numbers of the parts do not. */
    LS_AUTO(ls_value) *args = ls_value_ref(ls_call_args(work->call));
    size_t number = FIRST_ARGUMENT;
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        LS_AUTO(ls_value) *flat = ls_flat_args(signature, ls_call_args(work->call));
        if (!flat)
            ls_shrinking_offer(work, NULL);
        else if (!takes_from_alias(signature, args, i))
            shrink_typed(work, flat, number, ls_item(args, i),
                         (ls_slot){parameter, parameter->type, 0});
        number += ls_part_count(ls_item(args, i));
    }
}

static void descend(ls_shrinking *work) {
    size_t steps_before;
    do {
        steps_before = work->shrinker->steps;
        (work->signature ? ls_shrink_sizes : ls_shrink_structure)(work);
        (work->signature ? shrink_typed_values : shrink_untyped_values)(work);
    } while (work->shrinker->steps > steps_before && !ls_shrinking_is_over(work));
}

static bool has_long_buffer(const ls_signature *signature, const ls_value *call) {
    enum { SHORT = 4 };
    const ls_value *args = ls_call_args(call);
    LS_AUTO(ls_value) *flat = ls_flat_args(signature, args);
    for (size_t i = 0; i < ls_length(flat); i++)
        if (ls_tensor_count(ls_item(flat, i)) > SHORT) return true;
    return false;
}

ls_status ls_shrink(ls_value **call, ls_shrinker *shrinker, ls_error *error) {
    const ls_signature *signature = shrinker->signature;
    /* Copying refuses cycles, and rebuilding puts the arguments first. */
    LS_AUTO(ls_value) *copy = NULL;
    LS_TRY(ls_value_copy(&copy, *call, error));
    ls_shrinking work = {.shrinker = shrinker,
                         .signature = signature,
                         .error = error,
                         .is_admitted = signature && ls_signature_admits(signature, copy)};
    work.call = ls_call_from_parts(ls_args_copy(copy), ls_value_ref(ls_call_kwargs(copy)),
                                   ls_value_ref(ls_call_globals(copy)));
    if (!work.call) return ls_fail_memory(error);

    descend(&work);
    if (signature && has_long_buffer(signature, work.call) && ls_shrink_afresh(&work))
        descend(&work);
    ls_value_free(*call);
    *call = work.call;
    return work.status;
}
