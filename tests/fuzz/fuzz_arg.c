/* Each line of the input describes a parameter, or after a line "--" is an --arg and an --alias.
 * Where none is described, those refine a prototype with structs, unions and pointers. */
#include "signature/model.h"
#include "value/value.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What is printed for a parameter must read back as an --arg. */
static void check_round_trip(ls_signature *signature) {
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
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

static const ls_signature *prototype(void) {
    static const char text[] =
        "typedef struct { union { struct { uint16_t d, m; }; uint32_t dm; }; int8_t q[4]; } block;"
        "typedef struct image { int w, h : 9; uint8_t *pixels, *planes[3]; struct image *next;"
        "                       int (*keep)(int); } image;"
        "typedef union { struct { int low, high; } range; float scale; } params;"
        "int f(void *v, image *img, params p, float **rows, int *len, int n, int (*less)(int));";
    static ls_signature *signature;
    if (!signature && ls_signature_from_prototype(&signature, text, NULL, NULL) != LS_OK) abort();
    return signature;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LS_AUTO(char) *text = size ? strndup((const char *)data, size) : NULL;
    LS_AUTO_WORDS parameters = {0};
    char *rest = text;
    for (const char *line; (line = strsep(&rest, "\n")) && strcmp(line, "--") != 0;)
        if (*line) ls_words_add(&parameters, line);
    LS_AUTO(ls_signature) *signature = NULL;
    if ((parameters.count ? ls_signature_describe(&signature, ls_words_list(&parameters), NULL)
                          : ls_signature_copy(&signature, prototype(), NULL)) != LS_OK)
        return 0;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        ls_signature_arg(signature, line, NULL);
        ls_signature_alias(signature, line, NULL);
    }
    LS_AUTO(ls_signature) *complete = NULL;
    if (ls_signature_complete(&complete, signature, NULL) == LS_OK) evaluate_domains(complete);
    check_round_trip(signature);
    return 0;
}
