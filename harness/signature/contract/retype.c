#include "signature/contract/retype.h"

#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/parameter.h"
#include "signature/parsed/json.h"
#include "signature/sequence/sequence.h"
#include "value/tensor.h"
#include <string.h>

bool ls_dtype_from_word(ls_dtype *out, const char *word) {
    static const struct {
        const char *word;
        ls_dtype dtype;
    } synonyms[] = {{"float", LS_F32},          {"double", LS_F64},     {"int", LS_I32},
                    {"size", LS_U64},           {"size_t", LS_U64},     {"short", LS_I16},
                    {"unsigned short", LS_U16}, {"unsigned", LS_U32},   {"unsigned int", LS_U32},
                    {"unsigned char", LS_U8},   {"signed char", LS_I8}, {"char", LS_I8}};
    for (size_t i = 0; i < LS_LENGTH_OF(synonyms); i++) {
        if (strcmp(word, synonyms[i].word) != 0) continue;
        *out = synonyms[i].dtype;
        return true;
    }
    return ls_dtype_from_name(out, word);
}

static ls_status look_up(ls_type **out, const ls_signature *signature, const char *key,
                         ls_error *error) {
    *out = NULL;
    for (size_t i = 0; i < ls_length(signature->type_tables); i++) {
        LS_AUTO(cJSON) *table = cJSON_Parse(ls_as_string(ls_item(signature->type_tables, i)));
        if (!table) return ls_fail_memory(error);
        const cJSON *json = field(table, key);
        if (!json) continue;
        LS_AUTO(ls_type) *type = NULL;
        LS_TRY(ls_type_read(&type, json, error));
        *out = type->kind == LS_TYPE_VOID ? ls_type_number(LS_U8, "void") : LS_TAKE(type);
        return *out ? LS_OK : ls_fail_memory(error);
    }
    return LS_OK;
}

ls_status ls_type_named(ls_type **out, const ls_signature *signature, const char *name,
                        ls_error *error) {
    ls_dtype dtype = LS_U8;
    if (!ls_dtype_from_word(&dtype, name)) return look_up(out, signature, name, error);
    *out = ls_type_number(dtype, name);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_type_target(ls_type **out, const ls_signature *signature, const ls_type *hiding,
                         ls_error *error) {
    LS_TRY(look_up(out, signature, hiding->target, error));
    if (*out) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE, "the source does not say what %s stands for",
                   hiding->spelling);
}

ls_status ls_signature_learn_types(ls_signature *signature, const ls_signature *other,
                                   ls_error *error) {
    other = ls_signature_part(other, 0);
    if (signature->sequence)
        return signature->sequence->operations->learn_types(signature->sequence, other, error);
    LS_AUTO(ls_value) *tables = ls_container(LS_LIST, 0, NULL);
    const ls_value *const both[] = {signature->type_tables, other->type_tables};
    for (size_t side = 0; side < LS_LENGTH_OF(both); side++)
        for (size_t i = 0; i < ls_length(both[side]); i++)
            if (ls_append(tables, ls_value_ref(ls_item(both[side], i))) != LS_OK)
                return ls_fail_memory(error);
    ls_value_free(signature->type_tables);
    signature->type_tables = LS_TAKE(tables);
    return signature->type_tables ? LS_OK : ls_fail_memory(error);
}

ls_status ls_type_keep_declared(ls_type *type, ls_error *error) {
    if (!type->declared) type->declared = ls_type_copy(type);
    return type->declared ? LS_OK : ls_fail_memory(error);
}

ls_status ls_type_become(ls_type *type, ls_type *other, ls_error *error) {
    LS_AUTO(ls_type) *owned = other;
    if (!owned) return ls_fail_memory(error);
    LS_TRY(ls_type_keep_declared(type, error));
    ls_type_free(owned->declared);
    owned->declared = LS_TAKE(type->declared);
    if (type->promise > owned->promise) owned->promise = type->promise;
    const ls_type old = *type;
    *type = *owned;
    *owned = old;
    return LS_OK;
}

static ls_status retype_elements(ls_parameter *parameter, ls_type *element, ls_error *error) {
    LS_AUTO(ls_type) *owned = element;
    ls_type *pointer = parameter->type;
    LS_TRY(ls_type_keep_declared(pointer, error));
    /* Bounds in the prototype count the elements that C declares. */
    if (owned->size != pointer->element->size && !pointer->is_retyped && !parameter->has_length)
        ls_parameter_clear_dimensions(parameter);
    if (owned->promise > pointer->promise) pointer->promise = owned->promise;
    ls_type_free(pointer->element);
    pointer->element = LS_TAKE(owned);
    pointer->kind = LS_TYPE_POINTER;
    pointer->is_retyped = true;
    parameter->assumed = false;
    return LS_OK;
}

/* What is passed by value keeps its size. An array keeps its shape, if its elements can. */
static ls_status retype_value(ls_parameter *parameter, ls_type *wanted, ls_error *error) {
    LS_AUTO(ls_type) *owned = wanted;
    ls_type *type = parameter->type, *leaf = (ls_type *)ls_type_leaf(type);
    const bool is_divisible = type->kind != LS_TYPE_NUMBER && type->size % owned->size == 0;
    if (leaf->size != owned->size && !is_divisible)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s is a %s of %zu bytes and not a pointer, so it cannot be a %s of %zu",
                       parameter->name, type->spelling, type->size, owned->spelling, owned->size);
    LS_TRY(ls_type_keep_declared(type, error));
    if (leaf->size == owned->size)
        LS_TRY(ls_type_become(leaf, LS_TAKE(owned), error));
    else
        LS_TRY(ls_type_become(type, ls_type_array(LS_TAKE(owned), type->size), error));
    type->is_retyped = true;
    return LS_OK;
}

ls_status ls_parameter_retype(ls_parameter *parameter, const ls_signature *signature,
                              const char *name, ls_error *error) {
    if (parameter->type_name && strcmp(parameter->type_name, name) == 0) return LS_OK;
    if (ls_parameter_has_fields(parameter))
        return ls_fail(error, LS_E_SIGNATURE, "give %s its type before an --arg names its fields",
                       parameter->name);
    if (parameter->bit_width || parameter->type->kind == LS_TYPE_FUNCTION)
        return ls_fail(error, LS_E_SIGNATURE, "%s is a %s, so it cannot be a %.200s",
                       parameter->name, parameter->bit_width ? "bit-field" : "function pointer",
                       name);
    LS_AUTO(ls_type) *type = NULL;
    LS_TRY(ls_type_named(&type, signature, name, error));
    if (!type)
        return ls_fail(error, LS_E_ARGUMENT,
                       "%.200s is not in, out, inout, string, a dtype or a typedef of the source; "
                       "write, for example, 'out f16 %s[n]'",
                       name, parameter->name);
    if (!type->size)
        return ls_fail(error, LS_E_SIGNATURE, "the source does not define the fields of %s", name);
    free(parameter->type_name);
    if (!(parameter->type_name = strdup(name))) return ls_fail_memory(error);
    return (ls_type_is_buffer(parameter->type) ? retype_elements
                                               : retype_value)(parameter, LS_TAKE(type), error);
}
