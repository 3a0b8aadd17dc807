/* Naming fields. */
#include "signature/contract/fields.h"

#include "base/error.h"
#include "signature/contract/retype.h"
#include "signature/parameter.h"
#include <string.h>

bool ls_parameter_has_fields(const ls_parameter *parameter) {
    const ls_type *leaf = ls_type_leaf(parameter->type);
    for (size_t i = 0; leaf->kind == LS_TYPE_STRUCT && i < leaf->count; i++)
        if (leaf->members[i].field) return true;
    return false;
}

static ls_status fail_not_struct(const ls_parameter *holder, const char *name, ls_error *error) {
    const ls_type *leaf = ls_type_leaf(holder->type);
    if (!ls_type_is_buffer(holder->type))
        return ls_fail(error, LS_E_SIGNATURE, "%s is a %s, which has no field %.200s", holder->name,
                       holder->type->spelling, name);
    return ls_fail(error, LS_E_SIGNATURE,
                   "%s points to %s, which has no field %.200s; if it really points to a struct, "
                   "first say which, as in --arg 'TYPE %s[n]'",
                   holder->name, leaf->obstacle ? leaf->obstacle : leaf->spelling, name,
                   holder->name);
}

static ls_status append_field(size_t *out, ls_signature *signature, size_t position,
                              ls_member *member, ls_error *error) {
    const size_t total = ls_signature_total(signature);
    if (signature->field_count == LS_MAX_FIELDS)
        return ls_fail(error, LS_E_LIMIT, "contracts may name %d fields", LS_MAX_FIELDS);
    ls_parameter *all = reallocarray(signature->parameters, total + 1, sizeof *all);
    if (!all) return ls_fail_memory(error);
    signature->parameters = all;
    const ls_parameter *holder = &all[position];
    all[total] = (ls_parameter){.name = ls_format("%s.%s", holder->name, member->name),
                                .type = member->type,
                                .bit_width = member->bit_width,
                                .is_const = holder->is_const ||
                                            (!holder->is_field && !ls_type_is_buffer(holder->type)),
                                .is_field = true,
                                .holder = position};
    signature->field_count++;
    *out = member->field = total;
    return all[total].name ? ls_parameter_open(&all[total], signature, error)
                           : ls_fail_memory(error);
}

ls_status ls_signature_add_field(size_t *out, ls_signature *signature, size_t holder,
                                 const char *name, ls_error *error) {
    ls_parameter *parameter = &signature->parameters[holder];
    LS_TRY(ls_parameter_open(parameter, signature, error));
    ls_type *leaf = (ls_type *)ls_type_leaf(parameter->type);
    if (leaf->kind != LS_TYPE_STRUCT && leaf->hides != LS_HIDES_UNION)
        return fail_not_struct(parameter, name, error);
    ls_member *member = NULL;
    LS_TRY(ls_type_choose_member(&member, leaf, signature, parameter->name, name, error));
    *out = member->field;
    return member->field ? LS_OK : append_field(out, signature, holder, member, error);
}

ls_status ls_signature_reach(size_t *out, ls_signature *signature, const char *path,
                             ls_error *error) {
    LS_AUTO(char) *copy = strdup(path);
    if (!copy) return ls_fail_memory(error);
    char *rest = copy;
    const char *name = strsep(&rest, ".");
    if (!ls_signature_find(out, signature, name))
        return ls_signature_unknown(signature, name, error);
    while ((name = strsep(&rest, ".")))
        LS_TRY(ls_signature_add_field(out, signature, *out, name, error));
    return LS_OK;
}
