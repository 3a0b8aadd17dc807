#include "signature/chars.h"

#include "signature/sequence/sequence.h"
#include "signature/type.h"

static bool is_plain_char(const ls_type *type) {
    return type->kind == LS_TYPE_NUMBER && ls_type_is_spelled(type, "char");
}

static void replace_signs(ls_type *type, ls_dtype for_signed) {
    if (!type) return;
    if (is_plain_char(type)) type->dtype = type->dtype == LS_I8 ? for_signed : LS_I8;
    replace_signs(type->element, for_signed);
    for (size_t i = 0; type->members && i < type->count; i++)
        replace_signs(type->members[i].type, for_signed);
}

void ls_type_make_chars_signed(ls_type *type) { replace_signs(type, LS_I8); }

void ls_signature_flip_char_sign(ls_signature *signature) {
    for (size_t i = 0; signature->sequence && i < signature->sequence->count; i++)
        ls_signature_flip_char_sign(ls_signature_part(signature, i));
    replace_signs(signature->result, LS_U8);
    for (size_t i = 0; i < signature->count; i++)
        replace_signs(signature->parameters[i].type, LS_U8);
}

static bool is_wide_char(const ls_type *type) {
    return type->kind == LS_TYPE_NUMBER && ls_type_is_spelled(type, "wchar_t");
}

static void adopt(ls_type *type, const ls_type *model) {
    if (!type || !model) return;
    const bool are_wide = is_wide_char(type) && is_wide_char(model) && type->size == model->size;
    if (are_wide || (is_plain_char(type) && is_plain_char(model))) type->dtype = model->dtype;
    adopt(type->element, model->element);
    if (!type->members || !model->members || type->count != model->count) return;
    for (size_t i = 0; i < type->count; i++) adopt(type->members[i].type, model->members[i].type);
}

void ls_signature_adopt_char_sign(ls_signature *signature, const ls_signature *model) {
    if (!signature || !model || signature->count != model->count) return;
    for (size_t i = 0; signature->sequence && model->sequence && i < model->sequence->count; i++)
        ls_signature_adopt_char_sign(ls_signature_part(signature, i), ls_signature_part(model, i));
    adopt(signature->result, model->result);
    for (size_t i = 0; i < signature->count; i++)
        adopt(signature->parameters[i].type, model->parameters[i].type);
}
