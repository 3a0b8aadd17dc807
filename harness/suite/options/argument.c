/* The forms of options' arguments. Nothing is read in part: "10x" and "1,5" are errors. */
#include "base/error.h"
#include "suite/options/options.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* Reads digits up to `last`, and gives what follows that; or NULL. */
static const char *parse_whole_until(uint64_t *out, const char *text, char last) {
    const bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    if (!strspn(text, DIGITS)) return NULL;
    char *end;
    errno = 0;
    *out = strtoull(text, &end, hex ? 16 : 10);
    return errno == 0 && *end == last ? end + 1 : NULL;
}

bool ls_parse_whole(uint64_t *out, const char *text) { return parse_whole_until(out, text, '\0'); }

bool ls_parse_shard(size_t *shard, size_t *count, const char *text) {
    uint64_t index, total;
    const char *rest = parse_whole_until(&index, text, '/');
    if (!rest || !ls_parse_whole(&total, rest) || index < 1 || index > total || total > INT32_MAX)
        return false;
    *shard = (size_t)index;
    *count = (size_t)total;
    return true;
}

static bool is_whole_in(const char *text, uint64_t low, uint64_t high) {
    uint64_t number;
    return ls_parse_whole(&number, text) && number >= low && number <= high;
}

/* NaN unless all of the text is a finite number. */
static double number_of(const char *text) {
    char *end;
    const double number = ls_parse_double(text, &end);
    return end != text && !*end && isfinite(number) ? number : NAN;
}

static bool is_choice(const char *text, const char *choices) {
    while (*choices) {
        const size_t length = strcspn(choices, "|");
        if (strlen(text) == length && strncmp(text, choices, length) == 0) return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

/* What the argument should have been, or NULL if it is that. */
static const char *expected_form(const ls_option *option, const char *text) {
    size_t shard, count;
    switch (option->form) {
    case LS_FORM_NONE:
    case LS_FORM_WORD: return NULL;
    case LS_FORM_TEXT:
    case LS_FORM_FILE: return text[strspn(text, " \t")] ? NULL : option->argument;
    case LS_FORM_CHOICE: return is_choice(text, option->argument) ? NULL : option->argument;
    case LS_FORM_COUNT: return is_whole_in(text, 1, INT64_MAX) ? NULL : "a whole number from 1";
    case LS_FORM_WHOLE: return is_whole_in(text, 0, INT64_MAX) ? NULL : "a whole number from 0";
    case LS_FORM_SEED:
        return is_whole_in(text, 0, UINT64_MAX) ? NULL : "a whole number from 0 to 2^64 - 1";
    case LS_FORM_NUMBER: return number_of(text) >= 0 ? NULL : "a number from 0, such as 1e-3";
    case LS_FORM_DURATION: return number_of(text) > 0 ? NULL : "a number of seconds above 0";
    case LS_FORM_SHARE:
        return number_of(text) >= 0 && number_of(text) <= 1 ? NULL : "a number from 0 to 1";
    case LS_FORM_SHARD:
        return ls_parse_shard(&shard, &count, text) ? NULL : "I/N with I from 1 to N, such as 1/4";
    }
    return NULL;
}

ls_status ls_argument_check(const ls_option *option, const char *argument, ls_error *error) {
    if (!option->argument)
        return argument ? ls_fail(error, LS_E_ARGUMENT, "%s takes no argument", option->name)
                        : LS_OK;
    /* Another option in the argument's place means that the argument was left out. */
    ls_option_id other;
    if (!argument || (option->form != LS_FORM_WORD && strncmp(argument, "--", 2) == 0 &&
                      ls_option_find(&other, argument, ~0U, NULL) == LS_OK))
        return ls_fail(error, LS_E_ARGUMENT, "%s needs an argument: %s %s", option->name,
                       option->name, option->argument);
    const char *expected = expected_form(option, argument);
    if (!expected) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT, "%s needs %s, not \"%s\"", option->name, expected,
                   argument);
}
