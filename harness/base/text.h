/* Building text, and lists of words. */
#ifndef LS_BASE_TEXT_H
#define LS_BASE_TEXT_H

#include <lockstep/status.h>
#include <stdarg.h>

/* A growing buffer of bytes, kept NUL-terminated. Start from {0}. A failed allocation sets
 * `failed` and later additions do nothing, so one check at the end serves. */
typedef struct ls_text {
    char *data;
    size_t length, capacity;
    bool failed;
} ls_text;

void ls_text_add(ls_text *text, const char *string);
void ls_text_add_bytes(ls_text *text, const void *bytes, size_t length);
void ls_text_printf(ls_text *text, const char *format, ...) LS_PRINTF(2, 3);
void ls_text_vprintf(ls_text *text, const char *format, va_list arguments) LS_PRINTF(2, 0);
/* One word of a command that a user can paste into a shell. */
void ls_text_add_shell_word(ls_text *text, const char *word);
/* Adds the bytes, with `to` in place of each `from`. */
void ls_text_add_replacing(ls_text *text, const char *bytes, size_t length, const char *from,
                           const char *to);
void ls_text_truncate(ls_text *text, size_t length);
const char *ls_text_string(const ls_text *text); /* Never NULL. */
/* The string, for the caller to free, or NULL if an addition failed. Leaves `text` empty. */
char *ls_text_take(ls_text *text);
void ls_text_clear(ls_text *text);
#define LS_AUTO_TEXT __attribute__((cleanup(ls_text_clear))) ls_text

/* A new string, or NULL. These and ls_text_printf() write numbers as the C locale does. */
char *ls_format(const char *format, ...) LS_PRINTF(1, 2);
char *ls_vformat(const char *format, va_list arguments) LS_PRINTF(1, 0);
bool ls_copy_string(char **out, const char *string); /* NULL stays NULL; false without memory. */
bool ls_starts_with(const char *text, const char *prefix);
/* strtod() in the C locale, whatever locale the program has set. */
double ls_parse_double(const char *text, char **end);

/* A list of owned strings. Start from {0}; `failed` works as in ls_text. */
typedef struct ls_words {
    char **items;
    size_t count, capacity;
    bool failed;
} ls_words;

void ls_words_add(ls_words *words, const char *word);
void ls_words_add_all(ls_words *words, const char *const *list); /* NULL-terminated, or NULL. */
/* Adds the words of a command with shell-style quoting. Nothing is expanded. */
ls_status ls_words_split(ls_words *words, const char *command, ls_error *error);
const char *const *ls_words_list(const ls_words *words); /* NULL-terminated; never NULL. */
bool ls_list_contains(const char *const *list, const char *word);
void ls_words_clear(ls_words *words);
#define LS_AUTO_WORDS __attribute__((cleanup(ls_words_clear))) ls_words

#endif
