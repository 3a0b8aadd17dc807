#include "toolchain/reads/mentions.h"

#include "base/memory.h"
#include "toolchain/words.h"
#include <ctype.h>
#include <string.h>

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

/* Where `word` starts, if it and then blanks come just before `place`; or NULL. */
static const char *before(const char *text, const char *place, const char *word) {
    while (place > text && isblank((unsigned char)place[-1])) place--;
    const size_t length = strlen(word);
    return (size_t)(place - text) >= length && ls_after(place - length, word) ? place - length
                                                                              : NULL;
}

static bool add_header(ls_mentions *out, const char *operand, bool is_next) {
    if (*operand != LS_MENTION_QUOTED && *operand != LS_MENTION_ANGLED) return false;
    const size_t length = strcspn(operand + 1, *operand == LS_MENTION_QUOTED ? "\"\n" : ">\n");
    if (!length || operand[1 + length] == '\n') return false;
    LS_AUTO(char) *entry = strndup(operand, 1 + length);
    if (entry && is_next) *entry = LS_MENTION_NEXT;
    ls_words_add(&out->headers, entry);
    return true;
}

/* Whether plain words lead from here to the end of a comment, on this line. */
static bool ends_comment(const char *text) {
    return ls_after(text + strcspn(text, "*/\"'\n"), "*/");
}

/* `rest` follows the operator's name. */
static void read_test(ls_mentions *out, const char *text, const char *start, const char *rest,
                      bool is_next) {
    if (before(text, start, "define")) return; /* A stand-in for compilers that lack it. */
    if (*rest == '(') {
        out->has_unknown |= !add_header(out, skip_blanks(rest + 1), is_next);
        return;
    }
    const char *bracket = before(text, start, "(");
    const bool is_mere_name = before(text, bracket ? bracket : start, "defined") ||
                              before(text, start, "def") || before(text, start, "/*") ||
                              before(text, start, "//") || ends_comment(rest);
    out->has_unknown |= !is_mere_name;
}

static void read_includes(ls_mentions *out, const char *text) {
    for (const char *word = text; (word = strstr(word, "include")); word++) {
        const char *rest = word + strlen("include"), *after_next = ls_after(rest, "_next");
        if (after_next) rest = after_next;
        if (isalnum((unsigned char)*rest) || *rest == '_') continue;
        rest = skip_blanks(rest);
        const char *test = before(text, word, "__has_");
        if (test)
            read_test(out, text, test, rest, after_next);
        else if (before(text, word, "#") || before(text, word, "*/"))
            out->has_computed |= !add_header(out, rest, after_next);
    }
}

static bool has_directive(const char *text, const char *name) {
    for (const char *word = text; (word = strstr(word, name)); word++)
        if (before(text, word, "#")) return true;
    return false;
}

/* The assembler's directive, as opposed to a member of that name: an operand follows. */
static bool has_assembler_include(const char *text) {
    for (const char *dot = text; (dot = strcasestr(dot, ".include")); dot++) {
        const char *rest = dot + strlen(".include"), *operand = skip_blanks(rest);
        if (*operand == '"' || *operand == '\\' ||
            (operand > rest && (isalpha((unsigned char)*operand) || *operand == '_')))
            return true;
    }
    return false;
}

void ls_mentions_read(ls_mentions *out, const char *text) {
    static const char *const unknown[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", "__has_embed"};
    for (size_t i = 0; i < LS_LENGTH_OF(unknown); i++)
        out->has_unknown |= strstr(text, unknown[i]) != NULL;
    out->has_unknown |=
        strcasestr(text, "incbin") || has_assembler_include(text) || has_directive(text, "embed");
    out->has_computed |= has_directive(text, "import");
    read_includes(out, text);
}
