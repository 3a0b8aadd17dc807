/* The values of fields. */
#include "signature/contract/fields.h"

#include "signature/parameter.h"
#include "value/value.h"

ls_value *ls_flat_blank(const ls_signature *signature) {
    LS_AUTO(ls_value) *flat = ls_container_for(LS_TUPLE, ls_signature_total(signature));
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (ls_append(flat, ls_null()) != LS_OK) return NULL;
    return LS_TAKE(flat);
}

bool ls_flat_enter(ls_value *flat, const ls_type *type, const ls_value *value) {
    type = ls_type_leaf(type);
    if (type->kind != LS_TYPE_STRUCT) return true;
    while (ls_is_sequence(value)) value = ls_item(value, 0);
    for (const ls_member *member = type->members; member < type->members + type->count; member++) {
        if (!member->field) continue;
        const ls_value *item = ls_field(value, member->name);
        if (ls_replace(flat, member->field, item ? ls_value_ref(item) : ls_null()) != LS_OK ||
            !ls_flat_enter(flat, member->type, item))
            return false;
    }
    return true;
}

ls_value *ls_flat_copy(const ls_signature *signature, const ls_value *args) {
    LS_AUTO(ls_value) *flat = ls_flat_blank(signature);
    for (size_t i = 0; flat && i < signature->count && i < ls_length(args); i++)
        if (ls_replace(flat, i, ls_value_ref(ls_item(args, i))) != LS_OK ||
            !ls_flat_enter(flat, signature->parameters[i].type, ls_item(args, i)))
            return NULL;
    return LS_TAKE(flat);
}

ls_value *ls_flat_args(const ls_signature *signature, const ls_value *args) {
    return signature->field_count ? ls_flat_copy(signature, args) : ls_value_ref(args);
}

ls_value *ls_args_of_flat(const ls_signature *signature, const ls_value *flat) {
    if (ls_length(flat) == signature->count) return ls_value_ref(flat);
    LS_AUTO(ls_value) *args = ls_container_for(LS_TUPLE, signature->count);
    for (size_t i = 0; i < signature->count; i++)
        if (ls_append(args, ls_value_ref(ls_item(flat, i))) != LS_OK) return NULL;
    return LS_TAKE(args);
}

ls_value *ls_call_of_flat(const ls_signature *signature, const ls_value *flat) {
    return ls_call_from_parts(ls_args_of_flat(signature, flat), ls_container(LS_DICT, 0, NULL),
                              ls_container(LS_DICT, 0, NULL));
}

/* Puts an item, which it takes, into a copy of the container that is made when first needed. */
static ls_status change(ls_value **copy, const ls_value *container, size_t position,
                        const char *key, ls_value *item, ls_error *error) {
    if (!item) return LS_OK;
    if (!*copy) *copy = ls_container_clone(container);
    const ls_status status =
        key ? ls_put_field(*copy, key, item) : ls_replace(*copy, position, item);
    return status == LS_OK ? LS_OK : ls_fail_memory(error);
}

static ls_status visit(ls_value **changed, const ls_visiting *visiting, size_t position,
                       const ls_value *value, const ls_value *twin, ls_error *error);

static ls_status visit_structs(ls_value **changed, const ls_visiting *visiting, const ls_type *type,
                               const ls_value *value, const ls_value *twin, ls_error *error) {
    LS_AUTO(ls_value) *copy = NULL;
    for (size_t i = 0; ls_is_sequence(value) && i < ls_length(value); i++) {
        ls_value *item = NULL;
        LS_TRY(visit_structs(&item, visiting, type, ls_item(value, i), ls_item(twin, i), error));
        LS_TRY(change(&copy, value, i, NULL, item, error));
    }
    const bool is_struct = ls_value_kind(value) == LS_DICT;
    if (is_struct && !ls_flat_enter(visiting->flat, type, value)) return ls_fail_memory(error);
    for (size_t i = 0; is_struct && i < type->count; i++) {
        const ls_member *member = &type->members[i];
        const ls_value *field = member->field ? ls_field(value, member->name) : NULL;
        ls_value *item = NULL;
        if (field)
            LS_TRY(
                visit(&item, visiting, member->field, field, ls_field(twin, member->name), error));
        LS_TRY(change(&copy, value, i, member->name, item, error));
    }
    *changed = LS_TAKE(copy);
    return LS_OK;
}

static ls_status visit(ls_value **changed, const ls_visiting *visiting, size_t position,
                       const ls_value *value, const ls_value *twin, ls_error *error) {
    const ls_parameter *parameter = &visiting->signature->parameters[position];
    LS_AUTO(ls_value) *own = NULL;
    LS_TRY(visiting->visitor(
        &own, &(ls_visit){parameter, value, twin, visiting->flat, visiting->user, error}));
    if (ls_parameter_has_fields(parameter))
        LS_TRY(visit_structs(changed, visiting, ls_type_leaf(parameter->type), own ? own : value,
                             twin, error));
    if (!*changed) *changed = LS_TAKE(own);
    return LS_OK;
}

ls_status ls_flat_visit(const ls_visiting *visiting, ls_error *error) {
    for (size_t i = 0; i < visiting->signature->count; i++) {
        ls_value *changed = NULL;
        LS_TRY(visit(&changed, visiting, i, ls_item(visiting->flat, i), ls_item(visiting->twin, i),
                     error));
        if (changed && ls_replace(visiting->flat, i, changed) != LS_OK)
            return ls_fail_memory(error);
    }
    return LS_OK;
}
