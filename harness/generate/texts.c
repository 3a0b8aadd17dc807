#include "generate/texts.h"

#include <string.h>
#include <utf8proc.h>

enum { UTF8_LONGEST = 4, CASE_BIT = 0x20, ASCII_END = 0x80 };

size_t ls_character_start(const char *text, size_t length, size_t position) {
    enum { TAG = 0xc0, CONTINUATION = 0x80 };
    for (int back = 1; back < UTF8_LONGEST && position > 0 && position < length; back++) {
        if ((text[position] & TAG) != CONTINUATION) break;
        position--;
    }
    return position;
}

static void add_byte(ls_text *text, int64_t byte) {
    ls_text_add_bytes(text, &(unsigned char){(unsigned char)byte}, 1);
}

static void add_wide_character(ls_text *text, ls_draw *draw) {
    /* Where encodings change length, beside the surrogates, and some in everyday use. */
    static const int32_t characters[] = {0x80,   0xa0,    0xdf,    0xe9,    0xff,   0x130,
                                         0x7ff,  0x800,   0x20ac,  0x4e2d,  0xd7ff, 0xe000,
                                         0xfeff, 0x10000, 0x1f600, 0x10ffff};
    uint8_t bytes[UTF8_LONGEST];
    ls_text_add_bytes(text, bytes,
                      (size_t)utf8proc_encode_char(LS_DRAW_FROM(draw, characters), bytes));
}

static void add_character(ls_text *text, ls_draw *draw, const char *alphabet) {
    add_byte(text, alphabet ? alphabet[ls_draw_below(draw, strlen(alphabet))]
                            : ls_draw_int(draw, 1, ASCII_END - 1));
}

static void add_prose(ls_text *text, ls_draw *draw, size_t length, bool any_bytes) {
    static const char *const alphabets[] = {NULL,
                                            NULL,
                                            "a",
                                            "ab",
                                            "abcdefghijklmnopqrstuvwxyz   ",
                                            "@AMZ[`amz{/09:",
                                            "0123456789",
                                            "0123456789abcdefABCDEF",
                                            " \t\n\rab",
                                            "\"'\\/,.;%&<>=-+_a1 "};
    const char *alphabet = LS_DRAW_FROM(draw, alphabets);
    /* One character in this many is not ASCII; 0 for none. */
    const uint64_t rarities[] = {0, 0, 0, 1, 4, length + 1};
    const uint64_t rarity = LS_DRAW_FROM(draw, rarities);
    const bool raw = any_bytes && ls_draw_one_in(draw, 2);
    while (text->length < length && !text->failed) {
        if (rarity == 0 || !ls_draw_one_in(draw, rarity))
            add_character(text, draw, alphabet);
        else if (raw)
            add_byte(text, ls_draw_int(draw, ASCII_END, UINT8_MAX));
        else
            add_wide_character(text, draw);
    }
}

static void add_numeral(ls_text *text, ls_draw *draw) {
    static const char *const prefixes[] = {"", "", "", "", "-", "-", "+", " ", "0", "0x"};
    static const char *const suffixes[] = {"", "", "", "", "", "0", " ", ".5", "e3", "x"};
    static const unsigned widths[] = {0, 7, 8, 15, 16, 31, 32, 63};
    uint64_t number = ls_draw_bits(draw);
    number >>= ls_draw_below(draw, 64);
    if (ls_draw_one_in(draw, 2)) {
        number = (uint64_t)1 << LS_DRAW_FROM(draw, widths);
        number += (uint64_t)ls_draw_int(draw, -1, 1);
    }
    ls_text_printf(text, "%s%ju", LS_DRAW_FROM(draw, prefixes), (uintmax_t)number);
    ls_text_add(text, LS_DRAW_FROM(draw, suffixes));
}

/* The same text, or a part of it, perhaps with a letter in the other case or one more at the end.
 */
static void add_likeness(ls_text *text, ls_draw *draw, const ls_value *earlier) {
    const char *model = ls_as_string(earlier);
    const size_t length = ls_length(earlier);
    size_t start = 0, end = length;
    if (ls_draw_one_in(draw, 3))
        end = ls_character_start(model, length, ls_draw_below(draw, length + 1));
    if (ls_draw_one_in(draw, 3))
        start = ls_character_start(model, end, ls_draw_below(draw, end + 1));
    ls_text_add_bytes(text, model + start, end - start);
    if (text->length > 0 && ls_draw_one_in(draw, 3)) {
        char *changed = &text->data[ls_draw_below(draw, text->length)];
        if ((unsigned char)*changed >= '@' && (unsigned char)*changed < ASCII_END)
            *changed ^= CASE_BIT;
    }
    if (ls_draw_one_in(draw, 8)) add_wide_character(text, draw);
    if (ls_draw_one_in(draw, 8)) add_character(text, draw, NULL);
}

static void fit_length(ls_text *text, ls_draw *draw, size_t length) {
    if (text->length > length)
        ls_text_truncate(text, ls_character_start(text->data, text->length, length));
    while (text->length < length && !text->failed) add_character(text, draw, NULL);
}

ls_value *ls_draw_string(ls_draw *draw, int64_t length, const ls_value *earlier, bool any_bytes) {
    LS_AUTO_TEXT text = {0};
    if (earlier && ls_draw_one_in(draw, 2))
        add_likeness(&text, draw, earlier);
    else if (ls_draw_one_in(draw, 6))
        add_numeral(&text, draw);
    else
        add_prose(&text, draw, length == LS_ANY_LENGTH ? ls_draw_size(draw) : (size_t)length,
                  any_bytes);
    if (length != LS_ANY_LENGTH) fit_length(&text, draw, (size_t)length);
    return text.failed ? NULL : ls_string_n(ls_text_string(&text), text.length);
}

bool ls_is_utf8(const char *text, size_t length) {
    return utf8proc_decompose((const uint8_t *)text, (utf8proc_ssize_t)length, NULL, 0, 0) >= 0;
}

ls_value *ls_text_like(const ls_value *like, const ls_text *text) {
    if (text->failed) return NULL;
    return ls_value_kind(like) == LS_STRING ? ls_string_n(ls_text_string(text), text->length)
                                            : ls_bytes(ls_text_string(text), text->length);
}
