#include "suite/reduce/symptom.h"

#include "base/error.h"
#include "base/process.h"
#include "path/program/builder.h"
#include "path/program/launch.h"
#include "value/value.h"
#include <ctype.h>
#include <string.h>

/* Parts of the names of gcc's and clang's warnings that point at undefined behaviour. */
static const char *const UNDEFINED_SIGNS[] = {"uninitialized",
                                              "return-type",
                                              "implicit-function",
                                              "implicit-int",
                                              "int-conversion",
                                              "incompatible",
                                              "format",
                                              "sequence-point",
                                              "unsequenced",
                                              "bounds",
                                              "aliasing",
                                              "builtin-declaration",
                                              "return-local-addr",
                                              "return-stack-address",
                                              "dangling",
                                              "by-zero",
                                              "shift-count",
                                              "pointer-to-int",
                                              "int-to-pointer",
                                              "main",
                                              "stringop",
                                              "nonnull",
                                              "null-dereference",
                                              "aggressive-loop",
                                              "non-prototype",
                                              "tentative-definition",
                                              "excess-initializers",
                                              "discard"};

/* A compiler rejects many programs, and all but one complaint would be another fault. */
static void add_complaint(ls_text *text, const char *printed) {
    const char *complaint = printed ? strcasestr(printed, "error") : NULL;
    for (const char *c = complaint; c && *c && *c != '\n' && *c != '/'; c++)
        if (isalpha((unsigned char)*c)) ls_text_add_bytes(text, c, 1);
}

char *ls_symptom_of(const ls_result *result) {
    const ls_mismatch *first = ls_diff_at(result->diff, 0);
    ls_text text = {0};
    if (result->verdict != LS_MISMATCH || !first) return ls_text_take(&text);
    const bool is_of_output = first->kind == LS_MISMATCH_VALUE || first->kind == LS_MISMATCH_LENGTH;
    ls_text_printf(&text, "%s of %.*s",
                   is_of_output ? "output" : ls_mismatch_kind_name(first->kind),
                   (int)strcspn(first->at, ".["), first->at);
    if (first->kind == LS_MISMATCH_BUILD) {
        ls_text_add(&text, first->message);
        add_complaint(&text, ls_result_note(result, "printed"));
    }
    return ls_text_take(&text);
}

static const char *sign_in(const char *line, size_t length) {
    const char *option = memmem(line, length, "[-W", strlen("[-W"));
    /* What no option can turn off breaks a rule of the language. */
    if (!option) return "constraint";
    for (size_t i = 0; i < LS_LENGTH_OF(UNDEFINED_SIGNS); i++)
        if (memmem(option, length - (size_t)(option - line), UNDEFINED_SIGNS[i],
                   strlen(UNDEFINED_SIGNS[i])))
            return UNDEFINED_SIGNS[i];
    return NULL;
}

static bool add_to(ls_value *counts, const char *sign, int64_t amount) {
    return ls_put_field(counts, sign, ls_int(ls_as_int(ls_field(counts, sign)) + amount)) == LS_OK;
}

/* A declaration without a prototype lets a call leave out arguments unseen. A definition without
 * one does not, and gets both of these warnings. */
static int64_t unchecked_declarations(const char *line, size_t length) {
    static const char declared[] = "[-Wstrict-prototypes]", defined[] = "[-Wold-style-definition]";
    return (memmem(line, length, declared, strlen(declared)) != NULL) -
           (memmem(line, length, defined, strlen(defined)) != NULL);
}

static bool count_signs(ls_value *counts, const char *log) {
    for (const char *line = log; (line = strstr(line, ": warning: "));) {
        const size_t length = strcspn(line, "\n");
        const char *sign = sign_in(line, length);
        if (sign && !add_to(counts, sign, 1)) return false;
        if (!add_to(counts, "unprototyped", unchecked_declarations(line, length))) return false;
        line += length;
    }
    return true;
}

ls_status ls_count_warnings(ls_value **out, const char *command, const char *folder,
                            const char *file, bool thorough, ls_error *error) {
    static const char *const always[] = {"-Wall",
                                         "-Wextra",
                                         "-Wstrict-prototypes",
                                         "-Wold-style-definition",
                                         "-Wno-error",
                                         "-fdiagnostics-color=never",
                                         NULL};
    /* gcc sees uninitialised reads and broken aliasing only when it optimises. */
    static const char *const optimised[] = {"-O1", "-fstrict-aliasing", "-S", NULL};
    *out = NULL;
    LS_AUTO_WORDS given = {0}, without_product = {0}, argv = {0};
    LS_TRY(ls_words_split(&given, command, error));
    ls_words_add_replacing(&without_product, &given, LS_PRODUCT_MARK, "/dev/null");
    ls_words_add_replacing(&argv, &without_product, LS_SOURCE_MARK, file);
    ls_words_add_all(&argv, always);
    ls_words_add_all(&argv, thorough ? optimised : (const char *[]){"-fsyntax-only", NULL});
    LS_AUTO(ls_value) *counts = ls_container(LS_DICT, 0, NULL);
    if (without_product.failed || argv.failed || !counts) return ls_fail_memory(error);
    LS_AUTO_CAPTURE capture = {0};
    const ls_command compile = {.argv = ls_words_list(&argv),
                                .environment = (const char *[]){"LC_ALL=C", NULL},
                                .folder = folder};
    LS_TRY(ls_process_run(&capture, &compile, error));
    if (!ls_capture_succeeded(&capture))
        return ls_fail(error, LS_E_BUILD, "%s cannot look for warnings in %s:\n%s", argv.items[0],
                       file, ls_text_string(&capture.err));
    if (!count_signs(counts, ls_text_string(&capture.err))) return ls_fail_memory(error);
    *out = LS_TAKE(counts);
    return LS_OK;
}

bool ls_has_new_warnings(const ls_value *counts, const ls_value *before) {
    for (size_t i = 0; i < ls_length(counts); i++)
        if (ls_as_int(ls_item(counts, i)) > ls_as_int(ls_lookup(before, ls_key(counts, i))))
            return true;
    return false;
}
