#include "format/log.h"

#include "format/number.h"
#include <ctype.h>
#include <string.h>

static ls_slice without_line_end(ls_slice line) {
    while (line.length &&
           (line.data[line.length - 1] == '\n' || line.data[line.length - 1] == '\r'))
        line.length--;
    return line;
}

bool ls_lines_next(ls_lines *lines) {
    while (lines->rest.length) {
        const size_t length = ls_slice_line_length(lines->rest);
        const ls_slice whole = {lines->rest.data, length};
        lines->line = lines->verbatim ? without_line_end(whole) : ls_slice_trim(whole);
        lines->rest = ls_slice_from(lines->rest, length);
        lines->number++;
        if (lines->line.length || lines->verbatim) return true;
    }
    return false;
}

static bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
static bool is_beyond_ascii(char c) { return (unsigned char)c > 0x7F; }
static bool is_letter(char c) { return is_ascii_letter(c) || c == '_' || is_beyond_ascii(c); }
static bool is_in_word(char c) { return is_letter(c) || ls_is_digit(c); }

/* Letters and digits, with single points between them. A digit after a character like ± or 为
 * starts a number. */
static size_t word_length(ls_slice text) {
    for (size_t length = 0;; length++) {
        const char c = ls_slice_at(text, length), next = ls_slice_at(text, length + 1);
        if (is_beyond_ascii(c) && ls_is_digit(next)) return length + 1;
        if (!is_in_word(c) && !(c == '.' && length && is_in_word(next))) return length;
    }
}

/* Whether what is joined to a number is a unit, as in 1.5ms, and not the rest of a word. */
static bool is_unit(ls_slice number, ls_slice joined) {
    if (!ls_is_digit(number.data[number.length - 1]) || joined.data[0] == '.') return false;
    if (memchr(number.data, '.', number.length)) return true;
    bool hexadecimal = true;
    for (size_t i = 0; i < joined.length; i++) {
        if (!is_letter(joined.data[i])) return false;
        hexadecimal = hexadecimal && strchr("abcdefABCDEFxX", joined.data[i]);
    }
    return !hexadecimal;
}

static ls_token number_token(ls_slice line, size_t at) {
    const ls_slice rest = ls_slice_from(line, at);
    ls_slice number = {rest.data, ls_number_length(rest)};
    const ls_token none = {.kind = LS_TOKEN_END, .text = number};
    /* The last point of "loading...5" is not a decimal one. */
    if (!number.length || (rest.data[0] == '.' && at && line.data[at - 1] == '.')) return none;
    const ls_slice after = ls_slice_from(rest, number.length);
    const bool dotted = ls_slice_at(after, 0) == '.' && ls_is_digit(ls_slice_at(after, 1));
    if (dotted) return none;
    const ls_slice joined = {after.data, word_length(after)};
    if (joined.length && !is_unit(number, joined)) return none;
    /* A final point may end a sentence, so it does not make an integer inexact. */
    if (number.data[number.length - 1] == '.') number.length--;
    const bool is_term = ls_is_sign(number.data[0]) && at &&
                         (is_in_word(line.data[at - 1]) || strchr(")]}", line.data[at - 1]));
    if (!ls_number_is_integer(number)) return (ls_token){LS_TOKEN_REAL, number, is_term};
    /* If the comma is a decimal one, 1,05 is not 1,5. */
    const bool fraction = at >= 2 && line.data[at - 1] == ',' && ls_is_digit(line.data[at - 2]) &&
                          number.length > 1 && number.data[0] == '0';
    return (ls_token){fraction ? LS_TOKEN_WORD : LS_TOKEN_INTEGER, number, is_term};
}

ls_token ls_token_next(ls_slice line, size_t *at) {
    while (*at < line.length && ls_is_space(line.data[*at])) ++*at;
    const ls_slice rest = ls_slice_from(line, *at);
    if (!rest.length) return (ls_token){.kind = LS_TOKEN_END, .text = rest};
    ls_token token = number_token(line, *at);
    if (token.kind == LS_TOKEN_END) {
        const size_t length = word_length(rest);
        token = (ls_token){.kind = length ? LS_TOKEN_WORD : LS_TOKEN_MARK,
                           .text = {rest.data, length ? length : 1}};
    }
    *at += token.text.length;
    if (token.kind == LS_TOKEN_INTEGER && ls_slice_at(line, *at) == '.') ++*at;
    return token;
}

bool ls_token_is_number(ls_token token) {
    return token.kind == LS_TOKEN_INTEGER || token.kind == LS_TOKEN_REAL;
}

bool ls_token_is_figure(ls_token token) {
    enum { SHORTEST_HASH = 6 };
    if (ls_token_is_number(token) || ls_is_digit(ls_slice_at(token.text, 0))) return true;
    for (size_t i = 0; i < token.text.length; i++)
        if (!isxdigit((unsigned char)token.text.data[i])) return false;
    return token.text.length >= SHORTEST_HASH;
}

bool ls_tokens_next(ls_tokens *tokens) {
    if (tokens->token.kind != LS_TOKEN_MARK)
        tokens->label =
            tokens->token.kind == LS_TOKEN_WORD ? tokens->token.text : (ls_slice){"", 0};
    tokens->token = ls_token_next(tokens->line, &tokens->at);
    return tokens->token.kind != LS_TOKEN_END;
}
