/* The rules that split a named dimension of a signature. */
#include "path/split/splitter.h"

#include "signature/parameter.h"
#include "value/tensor.h"

ls_status ls_check_part_count(size_t count, ls_error *error) {
    if (count >= 1 && count <= LS_MAX_SHARDS) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "the number of shards must be from 1 to %d, not %zu",
                   LS_MAX_SHARDS, count);
}

static bool is_integer(const ls_type *type) {
    return type->kind == LS_TYPE_NUMBER && type->dtype != LS_B8 && !ls_dtype_is_float(type->dtype);
}

static ls_status find_dimension(size_t *out, const ls_signature *signature, const char *dimension,
                                ls_error *error) {
    if (ls_signature_find(out, signature, dimension) &&
        is_integer(signature->parameters[*out].type))
        return LS_OK;
    LS_AUTO_TEXT names = {0};
    for (size_t i = 0; i < signature->count; i++)
        if (is_integer(signature->parameters[i].type))
            ls_text_printf(&names, "%s%s", names.length ? ", " : "", signature->parameters[i].name);
    return ls_fail(error, LS_E_SIGNATURE,
                   "cannot split %s: no integer parameter has that name (there are: %s)", dimension,
                   names.length ? ls_text_string(&names) : "none");
}

static size_t least_common_multiple(size_t first, size_t second) {
    size_t multiple = first;
    while (multiple % second) multiple += first;
    return multiple;
}

ls_status ls_signature_multiple(ls_signature *signature, const char *dimension, size_t count,
                                ls_error *error) {
    if (!signature || !dimension)
        return ls_fail(error, LS_E_ARGUMENT, "splitting needs a signature and a dimension's name");
    size_t position;
    LS_TRY(ls_check_part_count(count, error));
    LS_TRY(find_dimension(&position, signature, dimension, error));
    size_t *multiple = &signature->parameters[position].multiple;
    const size_t combined = least_common_multiple(*multiple ? *multiple : 1, count);
    LS_TRY(ls_check_part_count(combined, error));
    *multiple = combined;
    return LS_OK;
}

static ls_status refuse(const ls_signature *signature, size_t dimension, size_t culprit,
                        const char *cause, ls_error *error) {
    LS_AUTO_TEXT arg = {0};
    ls_text_add_arg(&arg, signature, culprit);
    return ls_fail(error, LS_E_SIGNATURE, "cannot split %s: in '%s', %s",
                   signature->parameters[dimension].name, ls_text_string(&arg), cause);
}

static bool holds_structs(const ls_type *type) {
    while (type->element) type = type->element;
    return type->kind == LS_TYPE_STRUCT;
}

static ls_status find_rule(ls_split *out, const ls_signature *signature, size_t dimension,
                           size_t position, ls_error *error) {
    const ls_parameter *parameter = &signature->parameters[position];
    if (ls_parameter_domain_uses(parameter, dimension))
        return refuse(signature, dimension, position,
                      "the domain depends on it, and would not hold within a shard", error);
    *out = (ls_split){.rule = parameter->direction == LS_IN ? LS_SPLIT_SAME : LS_SPLIT_SUM};
    bool found = false;
    for (size_t axis = 0, named; axis < parameter->rank; axis++) {
        if (!ls_expr_uses(parameter->dimensions[axis], dimension)) continue;
        if (!ls_expr_is_parameter(parameter->dimensions[axis], &named) ||
            parameter->type->kind == LS_TYPE_STRING)
            return refuse(signature, dimension, position,
                          "it is not an axis of its own. With --arg, give each factor its own "
                          "brackets: a[m][k], not a[m*k]",
                          error);
        if (found)
            return refuse(signature, dimension, position,
                          "it is two axes, but must be one axis of its own", error);
        found = true;
        *out = (ls_split){holds_structs(parameter->type) ? LS_SPLIT_ITEMS : LS_SPLIT_AXIS,
                          (int64_t)axis};
    }
    return LS_OK;
}

/* Contracts that a shard would break. */
static ls_status check_contracts(const ls_signature *signature, size_t dimension, ls_error *error) {
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        const char *cause = NULL;
        if (parameter->clauses[LS_CLAUSE_VALID])
            cause = "`valid` would give each shard a count of its own";
        else if (i == dimension && parameter->clauses[LS_CLAUSE_STEP])
            cause = "a shard's size would not keep to the `step`";
        else if (parameter->is_field &&
                 (ls_parameter_uses(parameter, dimension) ||
                  (ls_type_is_buffer(parameter->type) && parameter->direction != LS_IN)))
            cause = "a field cannot be divided";
        if (cause) return refuse(signature, dimension, i, cause, error);
    }
    return LS_OK;
}

static bool is_sliced(ls_split split) {
    return split.rule == LS_SPLIT_AXIS || split.rule == LS_SPLIT_ITEMS;
}

static ls_status find_rules(ls_split *rules, const ls_signature *signature, size_t dimension,
                            ls_error *error) {
    LS_TRY(check_contracts(signature, dimension, error));
    bool sliced = false;
    for (size_t i = 0; i < signature->count; i++) {
        LS_TRY(find_rule(&rules[i], signature, dimension, i, error));
        sliced |= is_sliced(rules[i]);
    }
    const char *name = signature->parameters[dimension].name;
    if (!sliced)
        return ls_fail(error, LS_E_SIGNATURE,
                       "cannot split %s: no buffer has it as an axis of its own. Describe one that "
                       "does, as in --arg 'x[%s]'",
                       name, name);
    rules[dimension].rule = LS_SPLIT_LENGTH;
    for (size_t i = 0; i < signature->alias_count; i++) {
        const ls_alias *alias = &signature->aliases[i];
        const ls_split first = rules[alias->first], second = rules[alias->second];
        if (first.rule != second.rule || first.axis != second.axis)
            return ls_fail(error, LS_E_SIGNATURE,
                           "cannot split %s: %s and %s may be one buffer, but would be divided in "
                           "different ways. Leave out that --alias",
                           name, signature->parameters[alias->first].name,
                           signature->parameters[alias->second].name);
    }
    return LS_OK;
}

ls_status ls_dimension_split_make(ls_dimension_split *out, const ls_signature *signature,
                                  const char *dimension, ls_error *error) {
    if (!signature)
        return ls_fail(error, LS_E_SIGNATURE,
                       "cannot split %s: neither path has a signature that names its dimensions",
                       dimension);
    size_t position;
    LS_TRY(find_dimension(&position, signature, dimension, error));
    LS_TRY(ls_signature_complete(&out->signature, signature, error));
    out->rules = calloc(out->signature->count, sizeof *out->rules);
    if (!out->rules) return ls_fail_memory(error);
    return find_rules(out->rules, out->signature, position, error);
}

ls_status ls_dimension_split_admit(const ls_dimension_split *split, const ls_value *call,
                                   ls_error *error) {
    const ls_value *args = ls_call_args(call);
    for (size_t i = 0; i < split->signature->count; i++) {
        const ls_parameter *parameter = &split->signature->parameters[i];
        ls_shape found, needed;
        if (!is_sliced(split->rules[i]) || ls_value_kind(ls_item(args, i)) == LS_NULL ||
            !ls_parameter_shape(&needed, parameter, args))
            continue;
        ls_parameter_measure(&found, parameter, ls_item(args, i));
        if (ls_shape_elements(&found) != ls_shape_elements(&needed))
            return ls_fail(error, LS_E_ARGUMENT,
                           "cannot split %s: it has %zu elements where its dimensions call for "
                           "%zu. Give it exactly that many",
                           parameter->name, ls_shape_elements(&found), ls_shape_elements(&needed));
    }
    return LS_OK;
}

void ls_dimension_split_clear(ls_dimension_split *split) {
    ls_signature_free(split->signature);
    free(split->rules);
}
