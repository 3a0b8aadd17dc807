/* Types that cannot be generated as they stand, and what to do about each. */
#include "signature/contract/settle.h"

#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/contract/retype.h"
#include "signature/parameter.h"
#include <string.h>

#define WRAPPER_ADVICE "check a wrapper function that "

bool ls_type_has_unnamed_pointer(const ls_type *type) {
    type = ls_type_leaf(type);
    for (size_t i = 0; type->kind == LS_TYPE_STRUCT && i < type->count; i++)
        if (ls_type_has_unnamed_pointer(type->members[i].type)) return true;
    return ls_type_is_unnamed_pointer(type);
}

/* The first unsupported type that is in no field. Adds the way to it to `path`. */
static const ls_type *find_obstacle(ls_text *path, const ls_type *type, bool allows_null) {
    const ls_type *leaf = ls_type_leaf(type);
    if (leaf->kind == LS_TYPE_UNSUPPORTED) return leaf;
    const size_t length = path->length;
    for (size_t i = 0; leaf->kind == LS_TYPE_STRUCT && i < leaf->count; i++) {
        const ls_member *member = &leaf->members[i];
        if (member->field || (allows_null && ls_type_is_unnamed_pointer(member->type))) continue;
        if (*member->name && !strchr(member->name, '(')) ls_text_printf(path, ".%s", member->name);
        const ls_type *found = find_obstacle(path, member->type, allows_null);
        if (found) return found;
        ls_text_truncate(path, length);
    }
    return NULL;
}

static ls_status add_choices(ls_text *text, const ls_signature *signature, const ls_type *type,
                             const char *path, ls_error *error) {
    LS_AUTO_WORDS names = {0};
    LS_TRY(ls_type_list_members(&names, type, signature, error));
    ls_text_add(text, "choose a member with");
    for (size_t i = 0; i < names.count; i++)
        ls_text_printf(text, "%s --arg '%s.%s'", i ? " or" : "", path, names.items[i]);
    return LS_OK;
}

static void add_remedy(ls_text *text, const ls_parameter *parameter, const ls_type *obstacle,
                       const char *path) {
    const bool is_element = obstacle == parameter->type->element;
    if (obstacle->hides == LS_HIDES_FUNCTION && !is_element)
        ls_text_printf(text, "name a function with --arg '%s=&NAME', or give --arg '%s=NULL'", path,
                       path);
    else if (obstacle->hides == LS_HIDES_POINTER && is_element && !parameter->has_rows)
        ls_text_printf(
            text, "give the number of rows and their length with --arg '%s[ROWS][LENGTH]'", path);
    else if (obstacle->hides == LS_HIDES_POINTER && !is_element)
        ls_text_printf(text, "give its length with --arg '%s[LENGTH]', or give --arg '%s=NULL'",
                       path, path);
    else if (is_element && ls_type_is_buffer(parameter->type))
        ls_text_printf(text,
                       "say what its bytes are with --arg 'TYPE %s[LENGTH]', give --arg '%s=NULL', "
                       "or " WRAPPER_ADVICE "builds it",
                       path, path);
    else
        ls_text_add(text, WRAPPER_ADVICE "builds it from numbers, buffers and structs");
}

static ls_status check_parameter(const ls_signature *signature, const ls_parameter *parameter,
                                 ls_error *error) {
    if (parameter->is_null) return LS_OK;
    if (parameter->type->kind == LS_TYPE_FUNCTION && !parameter->functions.count)
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s is a function pointer; name a function with --arg '%s=&NAME'",
                       parameter->name, parameter->name);
    LS_AUTO_TEXT path = {0}, remedy = {0};
    ls_text_add(&path, parameter->name);
    /* Whoever describes some of a struct has seen its pointers. */
    const bool allows_null = parameter->is_field || ls_parameter_has_fields(parameter);
    const ls_type *obstacle = find_obstacle(&path, parameter->type, allows_null);
    if (!obstacle) return LS_OK;
    if (obstacle->hides == LS_HIDES_UNION)
        LS_TRY(add_choices(&remedy, signature, obstacle, ls_text_string(&path), error));
    else
        add_remedy(&remedy, parameter, obstacle, ls_text_string(&path));
    const char *relation = obstacle == parameter->type            ? "is"
                           : obstacle == parameter->type->element ? "points to"
                                                                  : "holds";
    return ls_fail(error, LS_E_SIGNATURE, "cannot generate %s %s (%s), which %s %s; %s",
                   parameter->is_field ? "field" : "parameter", parameter->name,
                   parameter->type->spelling, relation, obstacle->obstacle,
                   ls_text_string(&remedy));
}

ls_status ls_signature_check_types(const ls_signature *signature, ls_error *error) {
    if (signature->obstacle)
        return ls_fail(error, LS_E_SIGNATURE,
                       "it %s; " WRAPPER_ADVICE "has a full prototype with fixed parameters",
                       signature->obstacle);
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        LS_TRY(check_parameter(signature, &signature->parameters[i], error));
    const ls_type *result = signature->result;
    const ls_type *unsupported =
        result && !ls_type_is_buffer(result) ? ls_type_unsupported(result) : NULL;
    if (!unsupported) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE,
                   "cannot compare the result (%s), which %s %s; " WRAPPER_ADVICE
                   "returns numbers or a plain struct",
                   result->spelling, unsupported == result ? "is" : "holds", unsupported->obstacle);
}
