/* Applying --alias. */
#include "signature/spec/spec.h"

#include "base/error.h"
#include "signature/sequence/sequence.h"
#include <string.h>

static ls_status find_aliased(size_t *out, const ls_signature *signature, const char *name,
                              ls_error *error) {
    if (!ls_signature_find(out, signature, name))
        return ls_signature_unknown(signature, name, error);
    const ls_type *type = signature->parameters[*out].type;
    if (type->kind == LS_TYPE_POINTER && ls_type_leaf(type)->kind == LS_TYPE_NUMBER) return LS_OK;
    return ls_fail(error, LS_E_SIGNATURE, "%s is not a buffer of numbers", name);
}

ls_status ls_spec_apply_alias(ls_signature *signature, const char *spec, ls_error *error) {
    const char *cursor = spec;
    LS_AUTO(char) *one = NULL;
    LS_AUTO(char) *other = NULL;
    LS_TRY(ls_scan_place(&one, &cursor, error));
    if (!one || !ls_scan_symbol(&cursor, "="))
        return ls_scan_expected(cursor, "=, as in y=x,", error);
    LS_TRY(ls_scan_place(&other, &cursor, error));
    if (!other || *cursor) return ls_scan_expected(cursor, "just two names, as in y=x,", error);

    ls_alias alias = {0};
    LS_TRY(find_aliased(&alias.first, signature, one, error));
    LS_TRY(find_aliased(&alias.second, signature, other, error));
    if (alias.first == alias.second)
        return ls_fail(error, LS_E_SIGNATURE, "name two different parameters");
    const ls_type *first = signature->parameters[alias.first].type->element;
    const ls_type *second = signature->parameters[alias.second].type->element;
    if (first->size != second->size)
        return ls_fail(error, LS_E_SIGNATURE, "the elements, %s and %s, differ in size",
                       first->spelling, second->spelling);

    for (size_t i = 0; i < signature->alias_count; i++)
        if (memcmp(&signature->aliases[i], &alias, sizeof alias) == 0) return LS_OK;
    ls_alias *aliases = reallocarray(signature->aliases, signature->alias_count + 1, sizeof alias);
    if (!aliases) return ls_fail_memory(error);
    signature->aliases = aliases;
    aliases[signature->alias_count++] = alias;
    return LS_OK;
}

ls_status ls_signature_alias(ls_signature *signature, const char *spec, ls_error *error) {
    if (!signature || !spec)
        return ls_fail(error, LS_E_ARGUMENT, "--alias needs a signature and text");
    return ls_spec_blame(signature->sequence ? signature->sequence->operations->alias(
                                                   signature->sequence, spec, error)
                                             : ls_spec_apply_alias(signature, spec, error),
                         "--alias", spec, error);
}
