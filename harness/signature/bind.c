/* Binding a call's arguments to a signature's parameters. */
#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/convert.h"
#include "signature/parameter.h"
#include "signature/sequence/sequence.h"
#include "value/tensor.h"

typedef struct binding {
    const ls_signature *signature;
    const ls_value *given[LS_MAX_PARAMETERS]; /* NULL for what the call leaves out. */
    bool missing[LS_MAX_PARAMETERS];
    ls_value *args; /* Flat. */
    ls_error *error;
} binding;

static ls_status assign_keywords(binding *b, const ls_value *kwargs) {
    for (size_t i = 0; i < ls_length(kwargs); i++) {
        const char *name = ls_as_string(ls_key(kwargs, i));
        size_t position = 0;
        if (!name) return ls_fail_value(ls_key(kwargs, i), "is not a parameter's name", b->error);
        if (!ls_signature_find(&position, b->signature, name))
            return ls_signature_unknown(b->signature, name, b->error);
        if (b->given[position]) return ls_fail(b->error, LS_E_SIGNATURE, "%s is given twice", name);
        b->given[position] = ls_item(kwargs, i);
    }
    return LS_OK;
}

static bool may_be_left_out(const ls_signature *signature, size_t position) {
    const ls_parameter *parameter = &signature->parameters[position];
    if (parameter->direction == LS_OUT || parameter->is_null || parameter->fixed ||
        parameter->functions.count == 1)
        return true;
    const bool has_one_value = parameter->range_count == 1 && !parameter->ranges->high;
    return (parameter->type->kind == LS_TYPE_NUMBER && has_one_value) ||
           ls_signature_has_length_using(signature, position);
}

/* In order; but when there are just enough for the parameters that are needed, those get them. */
static ls_status assign_positions(binding *b, const ls_value *args) {
    const ls_signature *signature = b->signature;
    if (ls_length(args) > signature->count)
        return ls_fail(b->error, LS_E_SIGNATURE, "%zu arguments were given for %zu parameters",
                       ls_length(args), signature->count);
    size_t needed = 0;
    for (size_t i = 0; i < signature->count; i++)
        needed += !b->given[i] && !may_be_left_out(signature, i);
    for (size_t i = 0, used = 0; used < ls_length(args); i++) {
        if (needed == ls_length(args) && (b->given[i] || may_be_left_out(signature, i))) continue;
        if (b->given[i])
            return ls_fail(b->error, LS_E_SIGNATURE, "%s is given twice, by position and by name",
                           signature->parameters[i].name);
        b->given[i] = ls_item(args, used++);
    }
    return LS_OK;
}

static bool is_one_buffer(const ls_value *left, const ls_value *right) {
    return ls_tensor_count(left) && ls_tensor_data(left) == ls_tensor_data(right) &&
           (left == right || ls_value_identical(left, right));
}

/* Buffers that were one stay one, though converting copies them. */
static ls_value *converted_alias(const binding *b, size_t position) {
    const ls_type *type = b->signature->parameters[position].type;
    for (size_t i = 0; i < position && type->kind == LS_TYPE_POINTER; i++) {
        const ls_type *other = b->signature->parameters[i].type;
        ls_value *converted = ls_item(b->args, i);
        if (converted != b->given[i] && other->kind == LS_TYPE_POINTER &&
            ls_type_is_spelled(other->element, type->element->spelling) &&
            is_one_buffer(b->given[i], b->given[position]))
            return ls_value_ref(converted);
    }
    return NULL;
}

static ls_status convert_all(binding *b) {
    for (size_t i = 0; i < b->signature->count; i++) {
        const ls_parameter *parameter = &b->signature->parameters[i];
        b->missing[i] = !b->given[i];
        ls_value *value = b->missing[i] ? ls_null() : converted_alias(b, i);
        const ls_status status = value || b->missing[i]
                                     ? LS_OK
                                     : ls_convert(&value, parameter->type, b->given[i], b->error);
        if (status != LS_OK) ls_error_prefix(b->error, "argument %s", parameter->name);
        LS_TRY(status);
        if (ls_replace(b->args, i, value) != LS_OK ||
            !ls_flat_enter(b->args, parameter->type, ls_item(b->args, i)))
            return ls_fail_memory(b->error);
    }
    return LS_OK;
}

static bool has_missing_length(const binding *b, const ls_parameter *parameter) {
    for (size_t i = 0; i < b->signature->count; i++)
        if (b->missing[i] && ls_parameter_length_uses(parameter, i)) return true;
    return false;
}

/* Sizes do not follow from an array of another rank, which is then the thing to correct. */
static ls_status check_rank(const binding *b, size_t position) {
    const ls_parameter *parameter = &b->signature->parameters[position];
    const ls_value *value = ls_item(b->args, position);
    if (parameter->rank < 2 || ls_value_kind(value) == LS_NULL || !has_missing_length(b, parameter))
        return LS_OK;
    ls_shape found;
    ls_parameter_measure(&found, parameter, value);
    if (found.rank == parameter->rank) return LS_OK;
    LS_AUTO_TEXT arg = {0};
    ls_text_add_arg(&arg, b->signature, position);
    return ls_fail(b->error, LS_E_SIGNATURE,
                   "argument %s has rank %zu, but '%s' has rank %zu, so the sizes do not follow "
                   "from it; reshape the input, or add the sizes to it",
                   parameter->name, found.rank, ls_text_string(&arg), parameter->rank);
}

static ls_status check_missing(const binding *b) {
    LS_AUTO_TEXT names = {0};
    const char *writable = NULL;
    for (size_t i = 0; i < b->signature->count; i++) {
        const ls_parameter *parameter = &b->signature->parameters[i];
        if (!b->missing[i] || parameter->direction == LS_OUT) continue;
        ls_text_printf(&names, "%s%s", names.length ? ", " : "", parameter->name);
        if (parameter->direction == LS_INOUT) writable = parameter->name;
    }
    if (!names.length) return names.failed ? ls_fail_memory(b->error) : LS_OK;
    if (writable) ls_text_printf(&names, " (if it is only written, add --arg 'out %s')", writable);
    return ls_fail(b->error, LS_E_SIGNATURE,
                   "there is no argument for %s; add it to the input, or give a number one value "
                   "with --arg 'NAME=VALUE'",
                   ls_text_string(&names));
}

static ls_status fail_shape(const binding *b, const ls_parameter *parameter, const ls_shape *found,
                            const ls_shape *needed) {
    LS_AUTO_TEXT text = {0};
    ls_text_printf(&text, "argument %s has the shape ", parameter->name);
    ls_text_add_extents(&text, found);
    ls_text_add(&text, found->rank ? ", but '" : "of one element, but '");
    ls_text_add_arg(&text, b->signature, (size_t)(parameter - b->signature->parameters));
    ls_text_add(&text, "' calls for ");
    ls_text_add_extents(&text, needed);
    if (!needed->rank) ls_text_add(&text, "one element");
    return ls_fail(b->error, LS_E_SIGNATURE, "%s; correct the input, or the length with --arg",
                   ls_text_string(&text));
}

static bool has_derived_length(const binding *b, const ls_parameter *parameter) {
    for (size_t i = 0; i < b->signature->count; i++)
        if (!b->given[i] && ls_parameter_length_uses(parameter, i)) return true;
    return false;
}

/* Checks a buffer against its dimensions, and gives it their shape. Spare room is allowed where
 * the call itself states the sizes. */
static ls_status fit(ls_value **out, const binding *b, const ls_parameter *parameter,
                     const ls_value *value) {
    const bool is_one_struct = !parameter->rank && parameter->assumed && ls_is_container(value);
    if ((!parameter->rank && !is_one_struct) || parameter->lacks_outer) return LS_OK;
    ls_shape found, needed;
    if (!ls_parameter_shape(&needed, parameter, b->args))
        return ls_fail(b->error, LS_E_SIGNATURE, "a length of %s is negative or undefined",
                       parameter->name);
    if (ls_value_kind(value) == LS_NULL) return LS_OK;
    ls_parameter_measure(&found, parameter, value);
    const size_t count = ls_shape_elements(&found), least = ls_shape_elements(&needed);
    if (ls_shape_equal(&found, &needed)) return LS_OK;

    const bool is_tensor = ls_value_kind(value) == LS_TENSOR;
    const bool is_other_matrix = found.rank == needed.rank && found.rank > 1;
    const bool is_other_nesting = !is_tensor && found.rank != needed.rank && count;
    const bool has_rows = parameter->clauses[LS_CLAUSE_STRIDE] || parameter->type->indirections;
    if (count < least || (count > least && (has_rows || has_derived_length(b, parameter))) ||
        (count == least && count && is_other_matrix) || is_other_nesting)
        return fail_shape(b, parameter, &found, &needed);
    if (count > least || !is_tensor) return LS_OK;
    ls_shape_add_type(&needed, parameter->type->element);
    *out = ls_reshaped(value, &needed);
    return *out ? LS_OK : ls_fail_memory(b->error);
}

static ls_status make_output(ls_value **out, const binding *b, const ls_parameter *parameter) {
    if (b->signature->from_c && !b->signature->order && !parameter->is_null &&
        ls_type_is_buffer(parameter->type) && (!parameter->rank || parameter->lacks_outer))
        return ls_fail(b->error, LS_E_SIGNATURE,
                       "cannot make the output %s without its length; add --arg 'out %s[LENGTH]'",
                       parameter->name, parameter->name);
    return ls_parameter_zeroes(out, parameter, b->args, b->error);
}

/* A field that a struct leaves out is null so far. */
static ls_status make_field(ls_value **out, const binding *b, const ls_parameter *field) {
    if (field->direction == LS_OUT) return make_output(out, b, field);
    LS_TRY(ls_parameter_only_value(out, field, b->args, b->error));
    if (*out) return LS_OK;
    return ls_fail(b->error, LS_E_SIGNATURE, "the field %s is missing; add it to the input",
                   field->name);
}

static ls_status finish(ls_value **out, const ls_visit *visit) {
    const binding *b = visit->user;
    const ls_parameter *parameter = visit->parameter;
    if (parameter->is_field && ls_value_kind(visit->value) == LS_NULL && !parameter->is_null)
        return make_field(out, b, parameter);
    if (!parameter->is_field && b->missing[parameter - b->signature->parameters])
        return make_output(out, b, parameter);
    return fit(out, b, parameter, visit->value);
}

static ls_status bind(binding *b, const ls_value *call) {
    LS_TRY(assign_keywords(b, ls_call_kwargs(call)));
    LS_TRY(assign_positions(b, ls_call_args(call)));
    LS_TRY(convert_all(b));
    LS_TRY(ls_signature_solve(b->signature, b->args, b->missing, b->error));
    for (size_t i = 0; i < b->signature->count; i++) LS_TRY(check_rank(b, i));
    LS_TRY(check_missing(b));
    return ls_flat_visit(&(ls_visiting){b->signature, b->args, NULL, finish, b}, b->error);
}

static ls_value *bound_call(const ls_value *args, const ls_value *call) {
    ls_value *items[LS_MAX_PARAMETERS];
    bool is_same = !ls_length(ls_call_kwargs(call));
    for (size_t i = 0; i < ls_length(args); i++)
        is_same &= ls_item(args, i) == ls_item(ls_call_args(call), i);
    if (is_same) return ls_value_ref(call);
    for (size_t i = 0; i < ls_length(args); i++) items[i] = ls_value_ref(ls_item(args, i));
    return ls_call_with_globals(ls_call_of(ls_length(args), items),
                                ls_value_ref(ls_call_globals(call)));
}

ls_status ls_signature_bind(ls_value **out, const ls_signature *signature, const ls_value *call,
                            ls_error *error) {
    *out = NULL;
    if (!ls_call_args(call)) return ls_fail(error, LS_E_ARGUMENT, "the value is not a call");
    if (signature->sequence)
        return signature->sequence->operations->bind(out, signature->sequence, call, error);
    /* What is left out may follow from the lengths that would be assumed. */
    LS_AUTO(ls_signature) *completed = NULL;
    const size_t given = ls_length(ls_call_args(call)) + ls_length(ls_call_kwargs(call));
    if (!signature->order && given < signature->count &&
        ls_signature_complete(&completed, signature, NULL) == LS_OK)
        signature = completed;

    LS_AUTO(ls_value) *flat = ls_flat_blank(signature);
    if (!flat) return ls_fail_memory(error);
    LS_TRY(bind(&(binding){.signature = signature, .args = flat, .error = error}, call));
    LS_AUTO(ls_value) *args = ls_args_of_flat(signature, flat);
    *out = args ? bound_call(args, call) : NULL;
    return *out ? LS_OK : ls_fail_memory(error);
}
