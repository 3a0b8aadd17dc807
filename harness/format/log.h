/* Any text as lines of words and numbers. */
#ifndef LS_FORMAT_LOG_H
#define LS_FORMAT_LOG_H

#include "format/slice.h"

/* Start from {.rest = text}. */
typedef struct ls_lines {
    ls_slice rest;
    ls_slice line; /* Trimmed. */
    size_t number; /* From 1. */
    bool verbatim; /* Keeps blank lines, and trims only the line end. */
} ls_lines;

bool ls_lines_next(ls_lines *lines); /* Passes over blank lines. False at the end. */

typedef enum ls_token_kind {
    LS_TOKEN_END,
    LS_TOKEN_WORD, /* Also what only looks like a number: x86, 0x1f, 1.2.3. */
    LS_TOKEN_MARK, /* One character of punctuation. */
    LS_TOKEN_INTEGER,
    LS_TOKEN_REAL,
} ls_token_kind;

typedef struct ls_token {
    ls_token_kind kind;
    ls_slice text;
    bool is_term; /* A number whose sign touches what precedes it, as in a+1. */
} ls_token;

/* The token at or after *at in a line. Moves *at past it. */
ls_token ls_token_next(ls_slice line, size_t *at);
bool ls_token_is_number(ls_token token);
bool ls_token_is_figure(ls_token token); /* A number, or like 0x1f, 1.2.3 and fe01ab. */

/* The tokens of a line, each with the word before it. Start from {.line = line}. */
typedef struct ls_tokens {
    ls_slice line;
    size_t at;
    ls_token token;
    ls_slice label; /* Empty after a number. Marks do not count. */
} ls_tokens;

bool ls_tokens_next(ls_tokens *tokens); /* False at the end. */

#endif
