/* Whether two signatures take the same values. */
#include "base/error.h"
#include "signature/parameter.h"
#include "signature/sequence/sequence.h"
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
    /* So is that of plain char, and both sides get the same bytes. */
    return left->dtype == right->dtype ||
           (ls_type_is_spelled(left, "char") && ls_type_is_spelled(right, "char"));
}

static const char *past_qualifiers(const char *text) {
    static const char *const ignored[] = {" ", "const", "volatile", "restrict", "__restrict"};
    for (size_t i = 0; i < LS_LENGTH_OF(ignored); i++)
        if (strncmp(text, ignored[i], strlen(ignored[i])) == 0)
            return past_qualifiers(text + strlen(ignored[i]));
    return text;
}

static bool same_unsupported(const ls_type *left, const ls_type *right) {
    if (left->hides != right->hides || left->size != right->size) return false;
    if (left->hides == LS_HIDES_FUNCTION) return left->count == right->count;
    /* A type without a name is spelled by its place in the source. */
    if (left->hides && strchr(left->spelling, '(') && strchr(right->spelling, '(')) return true;
    const char *one = past_qualifiers(left->spelling), *other = past_qualifiers(right->spelling);
    while (*one && *one == *other)
        one = past_qualifiers(one + 1), other = past_qualifiers(other + 1);
    return *one == *other;
}

/* Bytes that an --arg has given a type may have any other in C, if they are passed alike. */
static bool is_retyped_from(const ls_type *retyped, const ls_type *other) {
    return retyped->is_retyped && ls_type_is_buffer(retyped) && ls_type_is_buffer(other);
}

static bool same_type(const ls_type *left, const ls_type *right) {
    if (is_retyped_from(left, right) || is_retyped_from(right, left)) return true;
    left = ls_type_declared(left);
    right = ls_type_declared(right);
    /* Text is the same bytes, whatever the sign of char. */
    if (left->kind == LS_TYPE_STRING && right->kind == LS_TYPE_STRING) return true;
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
    case LS_TYPE_UNSUPPORTED: return same_unsupported(left, right);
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

static bool takes_any_buffer(const ls_type *type, const ls_type *other) {
    return ls_type_is_buffer(type) && ls_type_is_spelled(type->element, "void") &&
           ls_type_is_buffer(other);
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
        if (same_type(left, right) || takes_any_buffer(right, left) ||
            describes(reference, i, right) || describes(candidate, i, left))
            continue;
        if (takes_any_buffer(left, right))
            return ls_fail(
                error, LS_E_SIGNATURE,
                "parameter %zu is %s in the reference and %s in the candidate; say what it "
                "points to with --arg 'TYPE %s[LENGTH]'",
                i + 1, left->spelling, right->spelling, reference->parameters[i].name);
        LS_AUTO(char) *what = ls_format("parameter %zu, %s,", i + 1, reference->parameters[i].name);
        return what ? fail_types(what, left, right, error) : ls_fail_memory(error);
    }
    if (reference->result && candidate->result && !same_type(reference->result, candidate->result))
        return fail_types("the result", reference->result, candidate->result, error);
    return LS_OK;
}

ls_status ls_signature_match(const ls_signature *reference, const ls_signature *candidate,
                             ls_error *error) {
    const ls_sequence *sequence = reference->sequence ? reference->sequence : candidate->sequence;
    if (sequence) return sequence->operations->match(reference, candidate, error);
    const ls_status status = match(reference, candidate, error);
    if (status == LS_E_SIGNATURE)
        ls_error_prefix(error, "the signatures of %s and %s differ",
                        name_or(reference, "the reference"), name_or(candidate, "the candidate"));
    return status;
}
