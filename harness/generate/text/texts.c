#include "generate/text/texts.h"

#include "generate/text/numerals.h"
#include <string.h>
#include <utf8proc.h>

enum { UTF8_LONGEST = 4, CASE_BIT = 0x20, ASCII_END = 0x80, ASCII_BITS = 7 };

/* The first and last of the digits, both cases and what prints, and their neighbours. */
static const char class_edges[] = "@AZ[`az{/09:\x1f ~\x7f";

static const char *const malformed[] = {
    /* Surrogates, and a pair of them. */
    "\xed\xa0\x80", "\xed\xbf\xbf", "\xed\xa0\xbd\xed\xb8\x80",
    /* Overlong. */
    "\xc0\x80", "\xc1\xbf", "\xe0\x80\x80", "\xe0\x9f\xbf", "\xf0\x80\x80\x80", "\xf0\x8f\xbf\xbf",
    /* Past U+10FFFF. */
    "\xf4\x90\x80\x80", "\xf5\x80\x80\x80", "\xf8\x88\x80\x80\x80", "\xff",
    /* Cut short. */
    "\xc3", "\xe2\x82", "\xf0\x9f\x98",
    /* A continuation that is stray, one too many, or just out of range. */
    "\x80", "\xc3\xa9\xbf", "\xc3\xc0", "\xe2\x82\x7f"};

static size_t character_start(const char *text, size_t length, size_t position) {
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
                                            "aaab",
                                            "abc",
                                            "abcdefghijklmnopqrstuvwxyz   ",
                                            class_edges,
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

static void fit_length(ls_text *text, ls_draw *draw, size_t length) {
    if (text->length > length)
        ls_text_truncate(text, character_start(text->data, text->length, length));
    while (text->length < length && !text->failed) add_character(text, draw, NULL);
}

static size_t length_for(ls_draw *draw, ls_text_request request) {
    return request.length == LS_ANY_LENGTH ? ls_draw_size(draw) : (size_t)request.length;
}

/* Zeros after the sign bring a numeral to a given length, and leave its value alone. */
static void add_padded_numeral(ls_text *text, ls_draw *draw, const ls_text *numeral,
                               int64_t length) {
    const char *digits = ls_text_string(numeral);
    const size_t sign = strspn(digits, " +-");
    ls_text_add_bytes(text, digits, sign);
    for (int64_t used = (int64_t)numeral->length; used < length; used++) add_byte(text, '0');
    ls_text_add(text, digits + sign);
    text->failed |= numeral->failed;
    if (length != LS_ANY_LENGTH) fit_length(text, draw, (size_t)length);
}

void ls_draw_numeral_text(ls_text *text, ls_draw *draw, ls_text_request request, uint64_t step) {
    LS_AUTO_TEXT numeral = {0};
    ls_text_add_edge_numeral(&numeral, step);
    add_padded_numeral(text, draw, &numeral, request.length);
}

void ls_draw_periodic_text(ls_text *text, ls_draw *draw, ls_text_request request, uint64_t step) {
    static const char *const units[] = {"a", "ab", "a", "aab"};
    const char *unit = units[step % LS_LENGTH_OF(units)];
    for (size_t left = length_for(draw, request); left > 0; left--)
        add_byte(text, left == 1 ? 'c' : unit[left % strlen(unit)]);
}

/* Texts like an earlier one */

static void add_part(ls_text *text, ls_text_request request, size_t start, size_t end) {
    start = character_start(request.model, request.model_length, start);
    end = character_start(request.model, request.model_length, end);
    if (end > start) ls_text_add_bytes(text, request.model + start, end - start);
}

/* The model after false starts, which a search for it must back out of. */
static void add_surrounded(ls_text *text, ls_draw *draw, ls_text_request request, size_t length) {
    const size_t room = length - request.model_length;
    const size_t lead = ls_draw_one_in(draw, 4) ? 0 : ls_draw_one_in(draw, 2) ? room : room / 2;
    while (text->length < lead && !text->failed) {
        const size_t before = text->length;
        add_part(text, request, 0, ls_draw_below(draw, request.model_length + 1));
        if (text->length == before) add_character(text, draw, NULL);
    }
    fit_length(text, draw, lead);
    add_part(text, request, 0, request.model_length);
}

/* Flips bits of an ASCII character, unless that would make it NUL. */
static void flip(ls_text *text, size_t position, unsigned bits) {
    const unsigned byte = (unsigned char)text->data[position];
    if (byte < ASCII_END && byte != bits) text->data[position] = (char)(byte ^ bits);
}

static void change_slightly(ls_text *text, ls_draw *draw) {
    enum change { NONE, ONE_CASE, ONE_BIT, ALL_CASES };
    static const enum change changes[] = {NONE, NONE, NONE, ONE_CASE, ONE_BIT, ONE_BIT, ALL_CASES};
    if (text->length == 0) return;
    const size_t position =
        ls_draw_one_in(draw, 3) ? text->length - 1 : ls_draw_below(draw, text->length);
    switch (LS_DRAW_FROM(draw, changes)) {
    case NONE: break;
    case ONE_CASE: flip(text, position, CASE_BIT); break;
    case ONE_BIT: flip(text, position, 1U << ls_draw_below(draw, ASCII_BITS)); break;
    case ALL_CASES:
        for (size_t i = 0; i < text->length; i++) {
            const int lower = text->data[i] | CASE_BIT;
            if (lower >= 'a' && lower <= 'z') flip(text, i, CASE_BIT);
        }
        break;
    }
}

static size_t likeness_length(ls_draw *draw, ls_text_request request) {
    enum { SHORT = 8 };
    if (request.length != LS_ANY_LENGTH) return (size_t)request.length;
    const size_t same = request.model_length, few = 1 + ls_draw_below(draw, SHORT);
    const size_t shorter = ls_draw_below(draw, same + 1), longer = same + ls_draw_size(draw);
    const size_t lengths[] = {same, same, same, few, few, shorter, same + few, longer};
    return LS_DRAW_FROM(draw, lengths);
}

/* The model, a part of it, or a text that it is a part of; perhaps only nearly. */
static void add_likeness(ls_text *text, ls_draw *draw, ls_text_request request) {
    const size_t length = likeness_length(draw, request);
    if (length > request.model_length) {
        add_surrounded(text, draw, request, length);
    } else {
        const size_t last = request.model_length - length;
        const size_t starts[] = {0, last, ls_draw_below(draw, last + 1)};
        const size_t start = LS_DRAW_FROM(draw, starts);
        add_part(text, request, start, start + length);
    }
    fit_length(text, draw, length);
    change_slightly(text, draw);
}

/* Texts with one oddity */

/* Returns whether it belongs at the very end of a text. */
static bool add_oddity(ls_text *text, uint64_t step, bool any_bytes) {
    static const char *const unfinished[] = {"\xc3", "\xe2\x82", "\xf0\x9f\x98"};
    if (!any_bytes || step % 2 == 0) {
        add_byte(text, class_edges[step / 2 % strlen(class_edges)]);
        return false;
    }
    const size_t count = LS_LENGTH_OF(malformed);
    const size_t which = step / 2 % (count + LS_LENGTH_OF(unfinished));
    ls_text_add(text, which < count ? malformed[which] : unfinished[which - count]);
    return which >= count;
}

void ls_draw_odd_text(ls_text *text, ls_draw *draw, ls_text_request request, uint64_t step,
                      size_t spot) {
    if (request.model) {
        add_part(text, request, 0, request.model_length);
        if (text->length) flip(text, spot % text->length, CASE_BIT);
        if (request.length != LS_ANY_LENGTH) fit_length(text, draw, (size_t)request.length);
        return;
    }
    LS_AUTO_TEXT oddity = {0};
    const bool at_end = add_oddity(&oddity, step, request.any_bytes);
    size_t length = length_for(draw, request);
    if (request.length == LS_ANY_LENGTH && length < oddity.length) length = oddity.length;
    if (length >= oddity.length && !oddity.failed) {
        const size_t last = length - oddity.length;
        const size_t start = at_end ? last : spot % (last + 1);
        add_prose(text, draw, start, false);
        fit_length(text, draw, start);
        ls_text_add(text, ls_text_string(&oddity));
    }
    text->failed |= oddity.failed;
    fit_length(text, draw, length);
}

void ls_draw_text(ls_text *text, ls_draw *draw, ls_text_request request) {
    if (request.model && !ls_draw_one_in(draw, 3)) {
        add_likeness(text, draw, request);
    } else if (ls_draw_one_in(draw, 6)) {
        LS_AUTO_TEXT numeral = {0};
        ls_text_add_numeral(&numeral, draw);
        add_padded_numeral(text, draw, &numeral, request.length);
    } else if (ls_draw_one_in(draw, 5)) {
        const uint64_t step = ls_draw_bits(draw);
        ls_draw_odd_text(text, draw, request, step, (size_t)ls_draw_bits(draw));
    } else {
        add_prose(text, draw, length_for(draw, request), request.any_bytes);
        if (request.length != LS_ANY_LENGTH) fit_length(text, draw, (size_t)request.length);
    }
}

bool ls_is_utf8(const char *text, size_t length) {
    return utf8proc_decompose((const uint8_t *)text, (utf8proc_ssize_t)length, NULL, 0, 0) >= 0;
}

ls_value *ls_text_like(const ls_value *like, const ls_text *text) {
    if (text->failed) return NULL;
    return ls_value_kind(like) == LS_STRING ? ls_string_n(ls_text_string(text), text->length)
                                            : ls_bytes(ls_text_string(text), text->length);
}
