#include "helpers.h"
#include "signature/type.h"

ls_signature *described(const char *const *parameters) {
    ls_signature *signature = NULL;
    assert_ok(ls_signature_describe(&signature, parameters, &error));
    return signature;
}

ls_signature *declared(const char *prototype, const char *const *args) {
    ls_signature *signature = NULL;
    assert_ok(ls_signature_from_prototype(&signature, prototype, NULL, &error));
    for (; args && *args; args++) assert_ok(ls_signature_arg(signature, *args, &error));
    return signature;
}

ls_signature *completed(ls_signature *signature) {
    ls_signature *complete = NULL;
    assert_ok(ls_signature_complete(&complete, signature, &error));
    ls_signature_free(signature);
    return complete;
}

void assert_args(const ls_signature *signature, const char *expected) {
    LS_AUTO_TEXT text = {0};
    for (size_t i = 0; i < signature->count; i++) {
        if (i) ls_text_add(&text, " ");
        ls_text_add_arg(&text, signature, i);
    }
    cr_assert_str_eq(ls_text_string(&text), expected, "got \"%s\", not \"%s\"", text.data,
                     expected);
}

static void add_type(ls_text *text, const ls_type *type);

static void add_members(ls_text *text, const ls_type *type) {
    ls_text_add(text, "{");
    for (size_t i = 0; i < type->count; i++) {
        const ls_member *member = &type->members[i];
        if (i) ls_text_add(text, ", ");
        add_type(text, member->type);
        ls_text_printf(text, " %s", member->name);
        if (member->bit_width) ls_text_printf(text, ":%u", member->bit_width);
    }
    ls_text_add(text, "}");
}

static void add_type(ls_text *text, const ls_type *type) {
    if (type->element) add_type(text, type->element);
    switch (type->kind) {
    case LS_TYPE_NUMBER: ls_text_add(text, ls_dtype_name(type->dtype)); break;
    case LS_TYPE_STRING:
    case LS_TYPE_POINTER: ls_text_add(text, "*"); break;
    case LS_TYPE_ARRAY: ls_text_printf(text, "[%zu]", type->count); break;
    case LS_TYPE_VECTOR: ls_text_printf(text, "x%zu", type->count); break;
    case LS_TYPE_STRUCT: add_members(text, type); break;
    default: ls_text_add(text, type->spelling); break;
    }
}

static void add_prototype(ls_text *text, const ls_signature *signature) {
    ls_text_add(text, "(");
    for (size_t i = 0; i < signature->count; i++) {
        if (i) ls_text_add(text, ", ");
        add_type(text, signature->parameters[i].type);
        ls_text_printf(text, " %s", signature->parameters[i].name);
    }
    ls_text_add(text, ")");
    if (!signature->result) return;
    ls_text_add(text, " -> ");
    add_type(text, signature->result);
}

void assert_prototype(const ls_signature *signature, const char *expected) {
    LS_AUTO_TEXT text = {0};
    add_prototype(&text, signature);
    cr_assert_str_eq(ls_text_string(&text), expected, "got \"%s\", not \"%s\"", text.data,
                     expected);
}
