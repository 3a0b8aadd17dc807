/* Signatures made of --args alone, for callbacks. */
#include "signature/spec/spec.h"

#include "base/error.h"
#include "signature/contract/retype.h"
#include <string.h>

static ls_status declare(ls_signature *signature, ls_spec_head *head, ls_error *error) {
    ls_dtype dtype = LS_I8;
    const bool is_string = head->type && strcmp(head->type, "string") == 0;
    if (!is_string && (!head->type || !ls_dtype_from_word(&dtype, head->type)))
        return ls_fail(error, LS_E_ARGUMENT,
                       "put a type before %s: bool, i8 to i64, u8 to u64, f16, bf16, f32, f64, "
                       "c64, c128, int, size, float, double or string",
                       head->place);
    if (strchr(head->place, '.'))
        return ls_fail(error, LS_E_ARGUMENT, "%s is a field, and only a C prototype has structs",
                       head->place);
    for (size_t i = 0; i < signature->count; i++)
        if (strcmp(signature->parameters[i].name, head->place) == 0)
            return ls_fail(error, LS_E_ARGUMENT, "there are two parameters called %s", head->place);

    ls_type *type = ls_type_number(dtype, is_string ? "char" : head->type);
    if (is_string || *head->rest == '[' || head->direction != LS_IN) type = ls_type_pointer(type);
    if (type && is_string) type->kind = LS_TYPE_STRING;
    return ls_signature_add(signature, head->place, type, error);
}

static ls_status declare_sizes(ls_signature *signature, ls_spec_head *head, ls_error *error) {
    LS_AUTO_PARAMETER unused = {0};
    const ls_expr_scope scope = {.signature = signature, .adds_sizes = true};
    return ls_spec_read_lengths(&unused, &head->rest, &scope, error);
}

/* What is left of a description without its type is an --arg. */
static ls_status refine(ls_signature *signature, ls_spec_head *head, ls_error *error) {
    free(LS_TAKE(head->type));
    return ls_spec_apply(signature, head, error);
}

ls_status ls_signature_describe(ls_signature **out, const char *const *parameters,
                                ls_error *error) {
    if (out) *out = NULL;
    if (!out || !parameters) return ls_fail(error, LS_E_ARGUMENT, "there is nothing to describe");
    LS_AUTO(ls_signature) *signature = calloc(1, sizeof *signature);
    if (!signature) return ls_fail_memory(error);
    /* In passes, since an expression may name a parameter that comes later. */
    ls_status (*const passes[])(ls_signature *, ls_spec_head *,
                                ls_error *) = {declare, declare_sizes, refine};
    for (size_t i = 0; i < LS_LENGTH_OF(passes); i++) {
        for (const char *const *spec = parameters; *spec; spec++) {
            LS_AUTO_SPEC_HEAD head = {0};
            ls_status status = ls_spec_read_head(&head, *spec, &(ls_signature){0}, error);
            if (status == LS_OK) status = passes[i](signature, &head, error);
            LS_TRY(ls_spec_blame(status, "parameter", *spec, error));
        }
    }
    *out = LS_TAKE(signature);
    return LS_OK;
}
