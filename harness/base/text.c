#include "base/text.h"

#include "base/error.h"
#include "base/memory.h"
#include <locale.h>
#include <popt.h>
#include <stdio.h>
#include <string.h>

static bool reserve(ls_text *text, size_t more) {
    if (!text->failed)
        text->failed = more >= SIZE_MAX - text->length ||
                       !LS_GROW(text->data, text->capacity, text->length + more + 1);
    return !text->failed;
}

void ls_text_add_bytes(ls_text *text, const void *bytes, size_t length) {
    if (!reserve(text, length)) return;
    if (length) memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void ls_text_add(ls_text *text, const char *string) {
    ls_text_add_bytes(text, string, strlen(string));
}

char *ls_vformat(const char *format, va_list arguments) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return NULL;
    const locale_t previous = uselocale(plain);
    char *string;
    if (vasprintf(&string, format, arguments) < 0) string = NULL;
    uselocale(previous);
    freelocale(plain);
    return string;
}

char *ls_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = ls_vformat(format, arguments);
    va_end(arguments);
    return string;
}

bool ls_copy_string(char **out, const char *string) {
    return (*out = string ? strdup(string) : NULL) || !string;
}

bool ls_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

double ls_parse_double(const char *text, char **end) {
    /* glibc hands out its one static object for "C", so this neither allocates nor fails. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const double number = strtod_l(text, end, plain);
    freelocale(plain);
    return number;
}

void ls_text_vprintf(ls_text *text, const char *format, va_list arguments) {
    LS_AUTO(char) *string = ls_vformat(format, arguments);
    if (string)
        ls_text_add(text, string);
    else
        text->failed = true;
}

void ls_text_printf(ls_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ls_text_vprintf(text, format, arguments);
    va_end(arguments);
}

void ls_text_add_shell_word(ls_text *text, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*word && !word[strspn(word, plain)]) {
        ls_text_add(text, word);
        return;
    }
    ls_text_add(text, "'");
    for (; *word; word++) {
        if (*word == '\'')
            ls_text_add(text, "'\\''");
        else
            ls_text_add_bytes(text, word, 1);
    }
    ls_text_add(text, "'");
}

void ls_text_add_replacing(ls_text *text, const char *bytes, size_t length, const char *from,
                           const char *to) {
    const char *end = bytes + length;
    for (const char *found; (found = memmem(bytes, (size_t)(end - bytes), from, strlen(from)));) {
        ls_text_add_bytes(text, bytes, (size_t)(found - bytes));
        ls_text_add(text, to);
        bytes = found + strlen(from);
    }
    ls_text_add_bytes(text, bytes, (size_t)(end - bytes));
}

void ls_text_truncate(ls_text *text, size_t length) {
    if (length >= text->length) return;
    text->length = length;
    text->data[length] = '\0';
}

const char *ls_text_string(const ls_text *text) { return text->data ? text->data : ""; }

char *ls_text_take(ls_text *text) {
    ls_text_add(text, "");
    char *string = text->failed ? NULL : LS_TAKE(text->data);
    ls_text_clear(text);
    return string;
}

void ls_text_clear(ls_text *text) {
    free(text->data);
    *text = (ls_text){0};
}

void ls_text_free(char *text) { free(text); }

void ls_words_add(ls_words *words, const char *word) {
    if (words->failed) return;
    char *copy = word ? strdup(word) : NULL;
    if (!copy || !LS_GROW(words->items, words->capacity, words->count + 2)) {
        free(copy);
        words->failed = true;
        return;
    }
    words->items[words->count++] = copy;
    words->items[words->count] = NULL;
}

void ls_words_add_all(ls_words *words, const char *const *list) {
    for (; list && *list; list++) ls_words_add(words, *list);
}

ls_status ls_words_split(ls_words *words, const char *command, ls_error *error) {
    if (!command[strspn(command, " \t\r\n\f\v")]) return LS_OK;
    int count;
    const char **split;
    const int problem = poptParseArgvString(command, &count, &split);
    if (problem)
        return ls_fail(error, LS_E_ARGUMENT, "cannot split \"%s\" into words: %s", command,
                       poptStrerror(problem));
    ls_words_add_all(words, split);
    free(split);
    return words->failed ? ls_fail_memory(error) : LS_OK;
}

const char *const *ls_words_list(const ls_words *words) {
    static const char *const none[] = {NULL};
    return words->count ? (const char *const *)words->items : none;
}

bool ls_list_contains(const char *const *list, const char *word) {
    for (; list && *list; list++)
        if (strcmp(*list, word) == 0) return true;
    return false;
}

void ls_words_clear(ls_words *words) {
    for (size_t i = 0; i < words->count; i++) free(words->items[i]);
    free(words->items);
    *words = (ls_words){0};
}
