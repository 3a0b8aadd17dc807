/* Patterns of places. A pattern may cover any run of whole steps that starts at a name, in any of
 * the ways that people write a place. fnmatch() cannot serve: it takes brackets for classes, and
 * would need a call for each run. */
#include "compare/rules.h"
#include <string.h>

typedef enum spelling {
    AS_PRINTED,  /* result["layers"][0]["w"] */
    UNQUOTED,    /* result[layers][0][w], which is what a shell leaves of the first */
    DOTTED_KEYS, /* result.layers[0].w */
    ALL_DOTTED,  /* result.layers.0.w */
    SPELLINGS,
} spelling;

/* live[i]: some run of the text fed so far matches the first i bytes of the pattern. */
typedef struct matcher {
    const char *pattern;
    size_t length;
    bool live[LS_PATTERN_LIMIT + 1];
} matcher;

static void pass_stars(matcher *match) {
    for (size_t i = 0; i < match->length; i++)
        if (match->live[i] && match->pattern[i] == '*') match->live[i + 1] = true;
}

static void start_run(matcher *match) {
    match->live[0] = true;
    pass_stars(match);
}

static void feed(matcher *match, char byte) {
    const bool continues_character = ((unsigned char)byte & 0xc0) == 0x80; /* In UTF-8. */
    for (size_t i = match->length; i > 0; i--) {
        const char wanted = match->pattern[i - 1];
        if (wanted == '*' || (wanted == '?' && continues_character)) continue;
        match->live[i] = match->live[i - 1] &&
                         (wanted == byte || wanted == '?' || (wanted == '\'' && byte == '"'));
    }
    match->live[0] = false;
    pass_stars(match);
}

static void feed_text(matcher *match, const char *text, const char *end, bool unescape) {
    for (; text < end; text++) {
        if (unescape && text[0] == '\\' && (text[1] == '"' || text[1] == '\\')) text++;
        feed(match, *text);
    }
}

/* The end of the step at `text`: a name, a dot and a name, or brackets around any value. */
static const char *end_of_step(const char *text) {
    if (*text != '[') return text + 1 + strcspn(text + 1, ".[");
    bool quoted = false;
    for (size_t depth = 0; *text; text++) {
        if (quoted && *text == '\\' && text[1])
            text++;
        else if (*text == '"')
            quoted = !quoted;
        else if (!quoted && *text == '[')
            depth++;
        else if (!quoted && *text == ']' && --depth == 0)
            return text + 1;
    }
    return text;
}

static void feed_step(matcher *match, const char *step, const char *end, spelling style) {
    const bool bracketed = step[0] == '[' && end - step >= 2;
    const bool is_key = bracketed && end - step >= 4 && step[1] == '"' && end[-2] == '"';
    const ptrdiff_t wrapping = bracketed + is_key;
    if (step[0] == '.' || (is_key && style >= DOTTED_KEYS) || (bracketed && style == ALL_DOTTED)) {
        feed(match, '.');
        if (is_key || !bracketed) start_run(match);
        feed_text(match, step + (bracketed ? wrapping : 1), end - wrapping, is_key);
    } else if (is_key && style == UNQUOTED) {
        start_run(match);
        feed(match, '[');
        feed_text(match, step + wrapping, end - wrapping, true);
        feed(match, ']');
    } else {
        if (is_key) start_run(match);
        feed_text(match, step, end, false);
    }
}

bool ls_place_matches(const char *pattern, const char *place) {
    matcher match;
    match.pattern = pattern;
    match.length = strlen(pattern);
    if (match.length > LS_PATTERN_LIMIT) return false;
    for (spelling style = 0; style < SPELLINGS; style++) {
        memset(match.live, 0, match.length + 1);
        start_run(&match);
        if (!*place) return match.live[match.length];
        for (const char *step = place; *step;) {
            const char *end = end_of_step(step);
            feed_step(&match, step, end, style);
            if (match.live[match.length]) return true;
            step = end;
        }
    }
    return false;
}
