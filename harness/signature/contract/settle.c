#include "signature/contract/settle.h"

#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include <string.h>

enum { ASSUMED_GAP = 16 }; /* The most elements between rows, where a pitch has no domain. */

/* In any expression of `user`, even `valid`. */
static bool mentions(const ls_parameter *user, size_t position) {
    return ls_parameter_uses(user, position) ||
           ls_expr_uses(user->clauses[LS_CLAUSE_VALID], position);
}

static bool is_used(const ls_signature *signature, size_t position,
                    bool (*uses)(const ls_parameter *, size_t)) {
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (uses(&signature->parameters[i], position)) return true;
    return ls_expr_uses(signature->result_length, position);
}

static bool has_one_element(const ls_parameter *parameter) {
    ls_shape shape;
    if (!ls_parameter_shape(&shape, parameter, NULL) || parameter->lacks_outer) return false;
    const ls_type *type = parameter->type;
    ls_shape_add_type(&shape, ls_type_is_buffer(type) ? type->element : type);
    return ls_shape_elements(&shape) == 1;
}

/* Lengths */

static ls_status settle_by_address(ls_signature *signature, size_t position, ls_error *error) {
    ls_parameter *pointer = &signature->parameters[position];
    const char *name = pointer->name;
    if (pointer->direction == LS_OUT && is_used(signature, position, ls_parameter_uses))
        return ls_fail(
            error, LS_E_SIGNATURE,
            "*%s is read before the call, so %s cannot be `out`: give --arg 'inout %s[1]'", name,
            name, name);
    if (!has_one_element(pointer) || pointer->is_null)
        return ls_fail(error, LS_E_SIGNATURE,
                       "*%s needs %s to point to one number: give --arg '%s[1]'", name, name, name);
    if (pointer->rank) return LS_OK;
    ls_expr *one = NULL;
    LS_TRY(ls_expr_from_text(&one, "1", signature, error));
    return ls_parameter_insert_dimension(pointer, 0, one, error);
}

static ls_status settle_length(ls_signature *signature, size_t position, ls_error *error) {
    ls_parameter *pointer = &signature->parameters[position];
    const ls_type *type = pointer->type;
    if (type->kind != LS_TYPE_POINTER) return LS_OK;
    if (is_used(signature, position, mentions))
        return settle_by_address(signature, position, error);
    const bool is_whole = type->element->kind != LS_TYPE_NUMBER;
    if (pointer->is_null || pointer->rank + is_whole > type->indirections) {
        const bool is_one_struct = pointer->is_field && !pointer->rank && !pointer->is_null;
        pointer->assumed |= is_one_struct;
        return LS_OK;
    }
    if (!pointer->is_field && !type->indirections) return LS_OK;
    LS_AUTO_TEXT form = {0};
    for (size_t i = 0; i < type->indirections; i++) ls_text_add(&form, "[ROWS]");
    return ls_fail(error, LS_E_SIGNATURE, "%s %s: give --arg '%s%s[LENGTH]'", pointer->name,
                   type->indirections ? "points to pointers, and lacks a length"
                                      : "is a pointer without a length",
                   pointer->name, ls_text_string(&form));
}

ls_status ls_contracts_settle_lengths(ls_signature *signature, ls_error *error) {
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        LS_TRY(settle_length(signature, i, error));
    return LS_OK;
}

/* A pitch that nothing bounds leaves a small gap between rows. */
static ls_status assume_pitch(ls_signature *signature, size_t position, ls_error *error) {
    const ls_parameter *buffer = &signature->parameters[position];
    const ls_expr *stride = buffer->clauses[LS_CLAUSE_STRIDE];
    size_t pitch = 0;
    ls_wide unit = 1;
    if (!stride ||
        (!ls_expr_is_parameter(stride, &pitch) && !ls_expr_is_quotient(stride, &pitch, &unit)) ||
        signature->parameters[pitch].range_count || unit > INT32_MAX ||
        ls_signature_has_length_using(signature, pitch))
        return LS_OK;
    const char *row = buffer->rank > 1 ? ls_expr_text(buffer->dimensions[buffer->rank - 1]) : "1";
    LS_AUTO(char) *least = unit > 1             ? ls_format("%d*(%s)", (int)unit, row)
                           : strpbrk(row, "<>") ? ls_format("(%s)", row)
                                                : strdup(row);
    if (!least) return ls_fail_memory(error);
    LS_AUTO_TEXT arg = {0};
    ls_text_printf(&arg, "%s=%s..%s+%jd", signature->parameters[pitch].name, least, least,
                   (intmax_t)unit * ASSUMED_GAP);
    if (unit > 1) ls_text_printf(&arg, " step %d", (int)unit);
    LS_TRY(arg.failed ? ls_fail_memory(error) : ls_signature_arg(signature, arg.data, error));
    signature->parameters[pitch].has_assumed_domain = true;
    return LS_OK;
}

/* Fields */

static ls_status inherit(ls_signature *signature, size_t position, ls_error *error) {
    ls_parameter *field = &signature->parameters[position];
    const ls_parameter *holder = &signature->parameters[field->holder];
    field->is_repeated = holder->is_repeated || !has_one_element(holder);
    field->array = has_one_element(holder) ? holder->array : field->holder;
    if (ls_type_is_buffer(field->type)) return LS_OK;
    const bool is_read = is_used(signature, position, ls_parameter_uses);
    if (!field->has_direction) {
        const bool is_given =
            is_read || field->range_count || field->type->kind == LS_TYPE_FUNCTION;
        field->direction = holder->direction == LS_OUT && is_given ? LS_INOUT : holder->direction;
    }
    if (field->direction == LS_OUT && is_read)
        return ls_fail(error, LS_E_SIGNATURE, "%s is read before the call, so it cannot be `out`",
                       field->name);
    if (field->range_count || field->type->kind == LS_TYPE_FUNCTION) return LS_OK;
    if (holder->clauses[LS_CLAUSE_STEP] && !field->clauses[LS_CLAUSE_STEP] &&
        !(field->clauses[LS_CLAUSE_STEP] = ls_expr_copy(holder->clauses[LS_CLAUSE_STEP])))
        return ls_fail_memory(error);
    return ls_parameter_copy_ranges(field, holder, error);
}

/* An `out` struct that also brings something in is in/out, and its other members are `out`. */
static ls_status share_out(ls_signature *signature, size_t holder, ls_error *error) {
    const ls_type *type = ls_type_leaf(signature->parameters[holder].type);
    for (size_t i = 0, added; i < type->count; i++) {
        const ls_member *member = &type->members[i];
        if (member->field || ls_type_is_unnamed_pointer(member->type)) continue;
        LS_TRY(ls_signature_add_field(&added, signature, holder, member->name, error));
        LS_TRY(inherit(signature, added, error));
    }
    return LS_OK;
}

static ls_status pass_direction_up(ls_signature *signature, size_t position, ls_error *error) {
    const ls_parameter *field = &signature->parameters[position];
    const size_t holder = field->holder;
    const ls_direction direction = signature->parameters[holder].direction;
    if (field->direction == direction && !(direction == LS_OUT && ls_type_is_buffer(field->type)))
        return LS_OK;
    if (direction == LS_OUT) LS_TRY(share_out(signature, holder, error));
    signature->parameters[holder].direction = LS_INOUT;
    return LS_OK;
}

/* What does not combine */

static bool lies_in(const ls_signature *signature, const ls_parameter *field, size_t holder) {
    for (; field->is_field; field = &signature->parameters[field->holder])
        if (field->holder == holder) return true;
    return false;
}

static ls_status check_repeats(const ls_signature *signature, const ls_parameter *user,
                               ls_error *error) {
    for (size_t i = signature->count; i < ls_signature_total(signature); i++) {
        const ls_parameter *field = &signature->parameters[i];
        if (field->is_repeated && mentions(user, i) && !lies_in(signature, user, field->array))
            return ls_fail(error, LS_E_SIGNATURE,
                           "%s depends on %s, of which each element of %s has its own; only "
                           "fields of the same element may",
                           user->name, field->name, signature->parameters[field->array].name);
    }
    return LS_OK;
}

static ls_status check_clauses(const ls_parameter *parameter, ls_error *error) {
    const char *name = parameter->name;
    if (parameter->clauses[LS_CLAUSE_VALID] && parameter->direction == LS_IN)
        return ls_fail(
            error, LS_E_SIGNATURE,
            "%s is an input, and `valid` is for outputs, as in 'out dst[n] valid result'", name);
    if (parameter->clauses[LS_CLAUSE_STRIDE] && !parameter->rank)
        return ls_fail(error, LS_E_SIGNATURE, "`stride` needs rows, as in '%s[h][w] stride pitch'",
                       name);
    return LS_OK;
}

static bool same_clause(const ls_parameter *left, const ls_parameter *right, ls_clause clause) {
    const ls_expr *one = left->clauses[clause], *other = right->clauses[clause];
    if (!one || !other) return one == other;
    return !ls_expr_is_constant(one) || strcmp(ls_expr_text(one), ls_expr_text(other)) == 0;
}

static ls_status check_alias(const ls_signature *signature, ls_alias alias, ls_error *error) {
    const ls_parameter *first = &signature->parameters[alias.first];
    const ls_parameter *second = &signature->parameters[alias.second];
    if (same_clause(first, second, LS_CLAUSE_AT) && same_clause(first, second, LS_CLAUSE_STRIDE) &&
        first->type->indirections == second->type->indirections && !first->is_null &&
        !second->is_null)
        return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE,
                   "--alias %s=%s needs two buffers that are laid out alike, with the same `at` "
                   "and `stride`",
                   first->name, second->name);
}

ls_status ls_contracts_settle(ls_signature *signature, ls_error *error) {
    const size_t total = ls_signature_total(signature);
    for (size_t i = 0; i < total; i++) LS_TRY(assume_pitch(signature, i, error));
    for (size_t i = signature->count; i < total; i++) LS_TRY(inherit(signature, i, error));
    for (size_t i = total; i-- > signature->count;) LS_TRY(pass_direction_up(signature, i, error));
    for (size_t i = 0; i < total; i++) {
        LS_TRY(check_repeats(signature, &signature->parameters[i], error));
        LS_TRY(check_clauses(&signature->parameters[i], error));
    }
    for (size_t i = 0; i < signature->alias_count; i++)
        LS_TRY(check_alias(signature, signature->aliases[i], error));
    return LS_OK;
}
