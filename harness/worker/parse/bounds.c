/* The bounds of array parameters. libclang has a variable one only in the type's spelling, where
 * macros are expanded but enumerators and constants are not. */
#include "worker/parse/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct constant_search {
    const char *name;
    bool found;
    long long value;
} constant_search;

static void evaluate(constant_search *search, CXCursor reference) {
    CXEvalResult result = clang_Cursor_Evaluate(reference);
    if (!result) return;
    search->found = clang_EvalResult_getKind(result) == CXEval_Int;
    search->value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
}

static enum CXChildVisitResult find_constant(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    constant_search *search = data;
    if (cursor.kind != CXCursor_DeclRefExpr) return CXChildVisit_Recurse;
    char *name = ls_take_string(clang_getCursorSpelling(cursor));
    if (strcmp(name, search->name) == 0) evaluate(search, cursor);
    free(name);
    return search->found ? CXChildVisit_Break : CXChildVisit_Continue;
}

static bool is_qualifier(const char *word) {
    static const char *const qualifiers[] = {"static", "const", "volatile", "restrict",
                                             "__restrict"};
    for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
        if (strcmp(word, qualifiers[i]) == 0) return true;
    return false;
}

static void write_word(FILE *out, const char *word, CXCursor parameter) {
    if (is_qualifier(word)) return;
    constant_search search = {.name = word};
    clang_visitChildren(parameter, find_constant, &search);
    if (search.found)
        fprintf(out, search.value < 0 ? "(%lld)" : "%lld", search.value);
    else
        fputs(word, out);
}

/* Writes what lies between the first bracket and its partner, without spaces. */
static void write_variable_bound(FILE *out, CXType array, CXCursor parameter) {
    char *spelling = ls_take_string(clang_getTypeSpelling(array));
    const char *cursor = strchrnul(spelling, '[');
    for (int depth = 0; *cursor;) {
        const size_t length = strspn(cursor, WORD_LETTERS);
        if (length) {
            char *word = ls_checked(strndup(cursor, length));
            write_word(out, word, parameter);
            free(word);
            cursor += length;
            continue;
        }
        if (*cursor == ']' && --depth == 0) break;
        if (depth && *cursor != ' ') fputc(*cursor, out);
        depth += *cursor++ == '[';
    }
    free(spelling);
}

cJSON *ls_describe_bound(CXType canonical_array, CXCursor parameter) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = ls_checked(open_memstream(&text, &length));
    if (canonical_array.kind == CXType_ConstantArray)
        fprintf(out, "%lld", clang_getArraySize(canonical_array));
    else
        write_variable_bound(out, canonical_array, parameter);
    fclose(out);
    ls_checked(text);
    cJSON *bound = length && strcmp(text, "*") != 0 ? cJSON_CreateString(text) : cJSON_CreateNull();
    free(text);
    return bound;
}
