#include "signature/sequence/whole.h"

#include "signature/expr.h"
#include "signature/parameter.h"
#include <string.h>

static const ls_parameter *named(const ls_signature *signature, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(signature->parameters[i].name, name) == 0) return &signature->parameters[i];
    return NULL;
}

const ls_parameter *ls_step_parameter(const ls_sequence_step *step, const char *name) {
    return named(step->signature, step->own_count, name);
}

const ls_parameter *ls_whole_parameter(const ls_sequence *sequence, const char *name) {
    return sequence->whole ? named(sequence->whole, sequence->whole->count, name) : NULL;
}

const ls_sequence_step *ls_repeated_step(const ls_sequence *sequence) {
    for (size_t i = 0; i < sequence->count; i++)
        if (sequence->steps[i].repeats) return &sequence->steps[i];
    return NULL;
}

static const ls_parameter *in_any_step(const ls_sequence *sequence, const char *name,
                                       bool may_repeat) {
    const ls_parameter *found = NULL;
    for (size_t i = 0; i < sequence->count && !found; i++)
        if (may_repeat || !sequence->steps[i].repeats)
            found = ls_step_parameter(&sequence->steps[i], name);
    return found;
}

static bool same_result(const ls_type *left, const ls_type *right) {
    return left->kind == right->kind && left->size == right->size && left->dtype == right->dtype &&
           !left->enumerators == !right->enumerators;
}

/* A last step that frees the object may return nothing, or a status of another type. */
const ls_sequence_step *ls_result_step(const ls_sequence *sequence) {
    const ls_type *result = sequence->whole->result;
    for (size_t i = sequence->count; result->kind != LS_TYPE_VOID && i-- > 0;)
        if (same_result(result, sequence->steps[i].signature->result)) return &sequence->steps[i];
    return NULL;
}

/* Of the sizes that a buffer's first length names, the first that is the step's own. */
static bool is_length_of_piece(const ls_sequence_step *step, size_t position) {
    for (size_t i = 0; i < step->own_count; i++) {
        const ls_parameter *buffer = &step->signature->parameters[i];
        const ls_expr *length = buffer->rank ? buffer->dimensions[0] : NULL;
        for (size_t k = 0; length && k < length->count; k++) {
            const ls_expr_step *part = &length->steps[k];
            if (part->operation != LS_OP_PARAMETER || part->parameter >= step->own_count) continue;
            if (part->parameter == position) return true;
            break;
        }
    }
    return false;
}

ls_share ls_whole_share(const ls_sequence *sequence, const char *name) {
    const ls_sequence_step *step = ls_repeated_step(sequence);
    const ls_parameter *piece = step ? ls_step_parameter(step, name) : NULL;
    const ls_parameter *whole = ls_whole_parameter(sequence, name);
    if (!piece || !whole) return LS_SHARE_SAME;
    if (whole->type->kind == LS_TYPE_STRING ||
        (whole->rank && !ls_expr_is_constant(whole->dimensions[0])))
        return LS_SHARE_JOINED;
    return is_length_of_piece(step, (size_t)(piece - step->signature->parameters)) ? LS_SHARE_SUMMED
                                                                                   : LS_SHARE_SAME;
}

bool ls_counts_valid(const ls_signature *signature, size_t position) {
    for (size_t i = 0; i < signature->count; i++) {
        const ls_expr *valid = signature->parameters[i].clauses[LS_CLAUSE_VALID];
        for (size_t k = 0; valid && position == SIZE_MAX && k < valid->count; k++)
            if (valid->steps[k].operation == LS_OP_RESULT) return true;
        if (ls_expr_uses(valid, position)) return true;
    }
    return false;
}

bool ls_whole_needs_a_piece(const ls_sequence *sequence) {
    const ls_sequence_step *repeated = sequence->whole ? ls_repeated_step(sequence) : NULL;
    if (!repeated) return false;
    for (size_t i = 0; i < repeated->own_count; i++) {
        const char *name = repeated->signature->parameters[i].name;
        if (ls_whole_parameter(sequence, name) && !in_any_step(sequence, name, false) &&
            ls_whole_share(sequence, name) == LS_SHARE_SAME)
            return true;
    }
    return ls_result_step(sequence) == repeated;
}

/* Pairing parameters */

static bool is_like(const ls_parameter *left, const ls_parameter *right) {
    if (ls_type_is_buffer(left->type))
        return ls_type_is_buffer(right->type) && left->is_const == right->is_const;
    return ls_type_is_integer(left->type) && ls_type_is_integer(right->type) &&
           left->type->dtype == right->type->dtype;
}

static const ls_parameter *first_unpaired(const ls_sequence *sequence, const ls_sequence_step *step,
                                          const ls_parameter *like) {
    for (size_t i = 0; step && i < step->own_count; i++) {
        const ls_parameter *parameter = &step->signature->parameters[i];
        if (is_like(like, parameter) && !ls_whole_parameter(sequence, parameter->name))
            return parameter;
    }
    return NULL;
}

/* Buffers pair up in order. An integer pairs only as the length that follows a buffer on both
 * sides, or as the only one of its type. */
static const ls_parameter *find_partner(const ls_sequence *sequence, size_t position) {
    const ls_signature *whole = sequence->whole;
    const ls_parameter *own = &whole->parameters[position];
    const ls_sequence_step *repeated = ls_repeated_step(sequence);
    const ls_parameter *found = first_unpaired(sequence, repeated, own);
    for (size_t i = 0; ls_type_is_buffer(own->type) && i < sequence->count && !found; i++)
        found = first_unpaired(sequence, &sequence->steps[i], own);
    if (!found || ls_type_is_buffer(own->type)) return found;
    if (position && found > repeated->signature->parameters &&
        strcmp(own[-1].name, found[-1].name) == 0)
        return found;
    for (size_t i = 0; i < whole->count; i++)
        if (i != position && is_like(own, &whole->parameters[i]) &&
            !in_any_step(sequence, whole->parameters[i].name, true))
            return NULL;
    return found;
}

static bool give_name(const ls_parameter *parameter, const char *name) {
    char *copy = parameter ? strdup(name) : NULL;
    if (!copy) return !parameter;
    free(parameter->name);
    ((ls_parameter *)parameter)->name = copy;
    return true;
}

static ls_status pair_up(ls_sequence *sequence, bool single_is_reference, ls_error *error) {
    for (size_t i = 0; i < sequence->whole->count; i++) {
        const ls_parameter *own = &sequence->whole->parameters[i];
        if (in_any_step(sequence, own->name, true)) continue;
        const ls_parameter *partner = find_partner(sequence, i);
        if (!partner) continue;
        LS_AUTO(char) *name = strdup(partner->name);
        bool renamed = name && (single_is_reference || give_name(own, name));
        for (size_t k = 0; renamed && single_is_reference && k < sequence->count; k++)
            renamed = give_name(ls_step_parameter(&sequence->steps[k], name), own->name);
        if (!renamed) return ls_fail_memory(error);
    }
    return LS_OK;
}

static ls_status add_parameters(ls_signature *whole, const ls_sequence_step *step,
                                ls_error *error) {
    for (size_t i = 0; i < step->own_count; i++) {
        const ls_parameter *parameter = &step->signature->parameters[i];
        if (named(whole, whole->count, parameter->name)) continue;
        LS_TRY(ls_signature_add(whole, parameter->name, ls_type_copy(parameter->type), error));
        ls_parameter *added = &whole->parameters[whole->count - 1];
        added->direction = parameter->direction;
        added->is_const = parameter->is_const;
        added->is_size_t = parameter->is_size_t;
        if (parameter->rank == 1 && ls_expr_is_constant(parameter->dimensions[0]))
            LS_TRY(ls_parameter_insert_dimension(added, 0, ls_expr_copy(parameter->dimensions[0]),
                                                 error));
    }
    return LS_OK;
}

static ls_status gather_whole(ls_sequence *sequence, ls_error *error) {
    ls_signature *whole = sequence->whole = calloc(1, sizeof *whole);
    if (!whole) return ls_fail_memory(error);
    whole->from_c = true;
    whole->type_tables = ls_value_ref(sequence->steps->signature->type_tables);
    const ls_sequence_step *last = &sequence->steps[sequence->count - 1];
    if (last->signature->result->kind == LS_TYPE_VOID && !last->own_count && !last[-1].repeats)
        last--;
    if (!(whole->result = ls_type_copy(last->signature->result))) return ls_fail_memory(error);
    for (size_t i = 0; i < sequence->count; i++)
        LS_TRY(add_parameters(whole, &sequence->steps[i], error));
    return LS_OK;
}

ls_status ls_sequence_set_whole(ls_sequence *sequence, const ls_signature *single,
                                bool single_is_reference, ls_error *error) {
    const ls_sequence_step *repeated = ls_repeated_step(sequence);
    for (const ls_sequence_step *step = sequence->steps; step < sequence->steps + sequence->count;
         step++)
        if (step->repeats && step != repeated)
            return ls_fail(error, LS_E_SIGNATURE,
                           "against one function, only one step may repeat, but %s and %s do",
                           repeated->name, step->name);
    ls_signature_free(LS_TAKE(sequence->whole));
    if (!single) return gather_whole(sequence, error);
    if (!single->result)
        return ls_fail(error, LS_E_SIGNATURE,
                       "against a sequence, a function needs a C prototype, or no signature");
    LS_TRY(ls_signature_copy(&sequence->whole, single, error));
    return pair_up(sequence, single_is_reference, error);
}

/* Turns a step's length into one of the whole, if that has all its sizes. */
static bool translate(ls_expr *length, const ls_sequence_step *step, const ls_signature *whole) {
    for (ls_expr_step *part = length->steps; part < length->steps + length->count; part++) {
        if (part->operation != LS_OP_PARAMETER) continue;
        const ls_parameter *size =
            named(whole, whole->count, step->signature->parameters[part->parameter].name);
        if (!size) return false;
        part->parameter = (size_t)(size - whole->parameters);
    }
    return true;
}

static ls_status inherit_length(ls_parameter *own, const ls_sequence *sequence, ls_error *error) {
    const ls_sequence_step *step = ls_repeated_step(sequence);
    if (!step || !ls_step_parameter(step, own->name)) step = sequence->steps;
    while (step + 1 < sequence->steps + sequence->count && !ls_step_parameter(step, own->name))
        step++;
    const ls_parameter *partner = ls_step_parameter(step, own->name);
    if (!partner || partner->rank != 1 || !ls_type_is_buffer(partner->type) ||
        partner->type->element->size != own->type->element->size ||
        (step->repeats && ls_expr_is_constant(partner->dimensions[0])))
        return LS_OK;
    LS_AUTO(ls_expr) *length = ls_expr_copy(partner->dimensions[0]);
    if (length && !translate(length, step, sequence->whole)) return LS_OK;
    return ls_parameter_insert_dimension(own, 0, LS_TAKE(length), error);
}

ls_status ls_whole_inherit_lengths(const ls_sequence *sequence, ls_error *error) {
    for (size_t i = 0; i < sequence->whole->count; i++) {
        ls_parameter *own = &sequence->whole->parameters[i];
        if (own->type->kind == LS_TYPE_POINTER && !own->rank && !own->is_null && !own->unread_bound)
            LS_TRY(inherit_length(own, sequence, error));
    }
    return LS_OK;
}

/* Checking */

static bool has_one_value(const ls_parameter *parameter) {
    return parameter->is_null || (parameter->range_count == 1 && !parameter->ranges->high);
}

static ls_status check_parameter(const ls_sequence *sequence, size_t position, ls_error *error) {
    const ls_signature *whole = sequence->whole;
    const ls_parameter *own = &whole->parameters[position];
    const ls_parameter *partner = in_any_step(sequence, own->name, true);
    const char *function = whole->function ? whole->function : "the single function";
    if (!partner && (has_one_value(own) || ls_signature_has_length_using(whole, position) ||
                     (own->direction == LS_OUT && ls_counts_valid(whole, position))))
        return LS_OK;
    if (!partner)
        return ls_fail(error, LS_E_SIGNATURE,
                       "no step has the parameter %s of %s; if it is an input, give it one value, "
                       "as in --arg '%s=%s'",
                       own->name, function, own->name, ls_type_is_buffer(own->type) ? "NULL" : "0");
    if (ls_type_is_buffer(own->type) != ls_type_is_buffer(partner->type))
        return ls_fail(error, LS_E_SIGNATURE, "%s is a %s in %s, but a %s in a step", own->name,
                       own->type->spelling, function, partner->type->spelling);
    return LS_OK;
}

ls_status ls_whole_check(const ls_sequence *sequence, ls_error *error) {
    const ls_signature *whole = sequence->whole;
    for (size_t i = 0; i < whole->count; i++) LS_TRY(check_parameter(sequence, i, error));
    if (whole->result->kind == LS_TYPE_VOID || ls_result_step(sequence) ||
        ls_counts_valid(whole, SIZE_MAX))
        return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE,
                   "%s returns %s, which no step does: end the sequence with the step that gives "
                   "the result",
                   whole->function, whole->result->spelling);
}
