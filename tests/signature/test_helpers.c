#include "helpers.h"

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

void assert_prototype(const ls_signature *signature, const char *expected) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_prototype(&text, signature);
    cr_assert_str_eq(ls_text_string(&text), expected, "got \"%s\", not \"%s\"", text.data,
                     expected);
}
