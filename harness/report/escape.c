#include "report/escape.h"

#include <string.h>
#include <utf8proc.h>

enum { FIRST_NON_ASCII = 0x80, NOT_UTF8 = -1, NONCHARACTER_FFFE = 0xfffe, LAST_OF_BMP = 0xffff };

typedef struct dialect {
    const char *backslash;           /* What starts an escape. */
    const char *special;             /* ASCII characters, */
    const char *const *replacements; /* and what stands for each. */
    bool unicode_escapes;            /* Whether \u is the format's own escape. */
} dialect;

/* Returns the bytes that the character takes. */
static size_t next_character(utf8proc_int32_t *character, const char *string) {
    const utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)string, -1, character);
    if (length > 0) return (size_t)length;
    *character = NOT_UTF8;
    return 1;
}

static bool is_hidden(utf8proc_int32_t character) {
    /* XML forbids these two. */
    if (character == NONCHARACTER_FFFE || character == LAST_OF_BMP) return true;
    switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP: return true;
    case UTF8PROC_CATEGORY_CF: return character <= LAST_OF_BMP;
    default: return false;
    }
}

static bool is_shown_as_is(utf8proc_int32_t character) {
    return character != NOT_UTF8 && !is_hidden(character);
}

static void add_escaped(ls_text *text, const char *string, const dialect *style) {
    while (*string) {
        utf8proc_int32_t character;
        const size_t length = next_character(&character, string);
        const char *special = strchr(style->special, *string);
        if (special)
            ls_text_add(text, style->replacements[special - style->special]);
        else if (is_shown_as_is(character))
            ls_text_add_bytes(text, string, length);
        else if (character != NOT_UTF8 && style->unicode_escapes)
            ls_text_printf(text, "\\u%04x", (unsigned)character);
        else if (character >= FIRST_NON_ASCII)
            ls_text_printf(text, "%su%04x", style->backslash, (unsigned)character);
        else
            ls_text_printf(text, "%sx%02x", style->backslash, (unsigned char)*string);
        string += length;
    }
}

void ls_text_add_visible(ls_text *text, const char *string, const char *line_break) {
    const char *const replacements[] = {line_break ? line_break : "\\n", "\\r", "\\t"};
    add_escaped(text, string, &(dialect){"\\", "\n\r\t", replacements, false});
}

void ls_text_add_markup(ls_text *text, const char *string) {
    static const char *const replacements[] = {"&amp;", "&lt;", "&gt;", "&quot;",
                                               "&#39;", "\n",   "\\r",  "\\t"};
    add_escaped(text, string, &(dialect){"\\", "&<>\"'\n\r\t", replacements, false});
}

void ls_text_add_dot(ls_text *text, const char *string) {
    /* Graphviz reads entities even in plain labels. */
    static const char *const replacements[] = {"\\\"", "\\\\", "&amp;"};
    add_escaped(text, string, &(dialect){"\\\\", "\"\\&", replacements, false});
}

void ls_text_add_clean_json(ls_text *text, const char *json) {
    /* Within strings these are escaped already, so here they are layout. */
    static const char *const replacements[] = {"\n", " "};
    add_escaped(text, json, &(dialect){"\\\\", "\n\t", replacements, true});
}

void ls_text_add_pasteable_word(ls_text *text, const char *word) {
    LS_AUTO_TEXT quoted = {0};
    bool needs_escapes = false;
    for (const char *rest = word; *rest;) {
        utf8proc_int32_t character;
        const char *end = rest + next_character(&character, rest);
        needs_escapes |= !is_shown_as_is(character);
        for (; rest < end; rest++) {
            if (*rest == '\n')
                ls_text_add(&quoted, "\\n");
            else if (is_shown_as_is(character) && !strchr("\\'", *rest))
                ls_text_add_bytes(&quoted, rest, 1);
            else
                ls_text_printf(&quoted, "\\%03o", (unsigned char)*rest);
        }
    }
    text->failed |= quoted.failed;
    if (needs_escapes)
        ls_text_printf(text, "$'%s'", ls_text_string(&quoted));
    else
        ls_text_add_shell_word(text, word);
}

size_t ls_visible_width(const char *string) {
    size_t width = 0;
    while (*string) {
        const bool has_letter = strchr("\n\r\t", *string) != NULL;
        utf8proc_int32_t character;
        string += next_character(&character, string);
        if (has_letter)
            width += strlen("\\n");
        else if (character != NOT_UTF8 && !is_hidden(character))
            width += (size_t)utf8proc_charwidth(character);
        else
            width += strlen(character >= FIRST_NON_ASCII ? "\\u0000" : "\\x00");
    }
    return width;
}
