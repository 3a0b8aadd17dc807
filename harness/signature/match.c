/* Whether two signatures take the same values. */
#include "base/error.h"
#include "signature/parameter.h"
#include <string.h>

static bool same_type(const ls_type *left, const ls_type *right);

static bool same_members(const ls_type *left, const ls_type *right) {
    if (left->count != right->count || left->size != right->size) return false;
    for (size_t i = 0; i < left->count; i++) {
        const ls_member *a = &left->members[i], *b = &right->members[i];
        if (strcmp(a->name, b->name) != 0 || a->bit_offset != b->bit_offset ||
            a->bit_width != b->bit_width || !same_type(a->type, b->type))
            return false;
    }
    return true;
}

static bool same_number(const ls_type *left, const ls_type *right) {
    /* Whether an enum is signed is the compiler's choice. */
    if (left->enumerators || right->enumerators)
        return ls_type_is_integer(left) && ls_type_is_integer(right) && left->size == right->size;
    return left->dtype == right->dtype;
}

/* Bytes that an --arg has given a type may have any other in C, if they are passed alike. */
static bool is_retyped_from(const ls_type *retyped, const ls_type *other) {
    return retyped->is_retyped && ls_type_is_buffer(retyped) && ls_type_is_buffer(other);
}

static bool same_type(const ls_type *left, const ls_type *right) {
    if (is_retyped_from(left, right) || is_retyped_from(right, left)) return true;
    left = ls_type_declared(left);
    right = ls_type_declared(right);
    if (ls_type_is_buffer(left) && ls_type_is_buffer(right))
        return (!left->count || !right->count || left->count == right->count) &&
               same_type(left->element, right->element);
    if (left->kind != right->kind) return false;
    switch (left->kind) {
    case LS_TYPE_NUMBER: return same_number(left, right);
    case LS_TYPE_ARRAY:
    case LS_TYPE_VECTOR:
        return left->count == right->count && same_type(left->element, right->element);
    case LS_TYPE_STRUCT: return same_members(left, right);
    case LS_TYPE_UNSUPPORTED: return ls_type_is_spelled(left, right->spelling);
    default: return true;
    }
}

/* A described size, or integer with a domain, is the same value in an integer of any width, and a
 * described buffer is the same value as a vector. */
static bool describes(const ls_signature *description, size_t position, const ls_type *other) {
    if (description->from_c) return false;
    const ls_parameter *parameter = &description->parameters[position];
    const ls_type *type = parameter->type;
    if (type->kind == LS_TYPE_POINTER && other->element)
        return same_type(type->element, ls_type_leaf(other));
    return ls_type_is_integer(type) && ls_type_is_integer(other) &&
           (type->dtype == LS_B8) == (other->dtype == LS_B8) &&
           (parameter->range_count || ls_signature_has_length_using(description, position));
}

static const char *name_or(const ls_signature *signature, const char *role) {
    return signature->function ? signature->function : role;
}

static ls_status fail_types(const char *what, const ls_type *left, const ls_type *right,
                            ls_error *error) {
    if (ls_type_is_spelled(left, right->spelling))
        return ls_fail(error, LS_E_SIGNATURE, "%s is %s on both sides, but its fields differ", what,
                       left->spelling);
    return ls_fail(error, LS_E_SIGNATURE, "%s is %s in the reference and %s in the candidate", what,
                   left->spelling, right->spelling);
}

static ls_status match(const ls_signature *reference, const ls_signature *candidate,
                       ls_error *error) {
    if (reference->count != candidate->count) {
        const bool has_more = reference->count > candidate->count;
        const ls_signature *longer = has_more ? reference : candidate;
        return ls_fail(error, LS_E_SIGNATURE,
                       "the reference has %zu parameters and the candidate %zu, so %s has no "
                       "counterpart",
                       reference->count, candidate->count,
                       longer->parameters[has_more ? candidate->count : reference->count].name);
    }
    for (size_t i = 0; i < reference->count; i++) {
        const ls_type *left = reference->parameters[i].type, *right = candidate->parameters[i].type;
        if (same_type(left, right) || describes(reference, i, right) ||
            describes(candidate, i, left))
            continue;
        LS_AUTO(char) *what = ls_format("parameter %zu, %s,", i + 1, reference->parameters[i].name);
        return what ? fail_types(what, left, right, error) : ls_fail_memory(error);
    }
    if (reference->result && candidate->result && !same_type(reference->result, candidate->result))
        return fail_types("the result", reference->result, candidate->result, error);
    return LS_OK;
}

ls_status ls_signature_match(const ls_signature *reference, const ls_signature *candidate,
                             ls_error *error) {
    const ls_status status = match(reference, candidate, error);
    if (status == LS_E_SIGNATURE)
        ls_error_prefix(error, "the signatures of %s and %s differ",
                        name_or(reference, "the reference"), name_or(candidate, "the candidate"));
    return status;
}
