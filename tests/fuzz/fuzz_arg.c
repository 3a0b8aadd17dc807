/* Each line of the input describes a parameter, or after a line "--" is an --arg and an --alias. */
#include "signature/model.h"
#include "value/value.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What is printed for a parameter must read back as an --arg. */
static void check_round_trip(ls_signature *signature) {
    for (size_t i = 0; i < signature->count; i++) {
        LS_AUTO_TEXT arg = {0};
        ls_text_add_arg(&arg, signature, i);
        if (!arg.failed && ls_signature_arg(signature, arg.data, NULL) == LS_E_ARGUMENT) abort();
    }
}

static void evaluate_domains(const ls_signature *signature) {
    LS_AUTO(ls_value) *call = ls_call_of(0, NULL);
    for (size_t i = 0; call && i < signature->count; i++)
        ls_append(ls_call_args(call), ls_int((int64_t)i));
    ls_signature_admits(signature, call);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(char) *text = size ? strndup((const char *)data, size) : NULL;
    LS_AUTO_WORDS parameters = {0};
    char *rest = text;
    for (const char *line; (line = strsep(&rest, "\n")) && strcmp(line, "--") != 0;)
        if (*line) ls_words_add(&parameters, line);
    LS_AUTO(ls_signature) *signature = NULL;
    if (ls_signature_describe(&signature, ls_words_list(&parameters), NULL) != LS_OK) return 0;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        ls_signature_arg(signature, line, NULL);
        ls_signature_alias(signature, line, NULL);
    }
    LS_AUTO(ls_signature) *complete = NULL;
    if (ls_signature_complete(&complete, signature, NULL) == LS_OK) evaluate_domains(complete);
    check_round_trip(signature);
    return 0;
}
