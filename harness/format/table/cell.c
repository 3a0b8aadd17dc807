#include "format/table/cell.h"

#include "base/memory.h"
#include "format/number.h"
#include "format/packed/packed.h"
#include <stdio.h>
#include <string.h>

enum { GROUP_DIGITS = 3, SHORTEST_CHECKSUM = 7 };

/* A number respelt with a decimal point and nothing between its digits. */
typedef struct plain_number {
    char text[LS_MAX_NUMBER_LENGTH];
    size_t length;
} plain_number;

static void move_bytes(plain_number *out, ls_slice *rest, size_t length) {
    memcpy(out->text + out->length, rest->data, length);
    out->length += length;
    *rest = ls_slice_from(*rest, length);
}

static size_t group_separator_length(ls_slice text, unsigned mark) {
    static const char *const separators[] = {" ", "'", u8"\u00A0", u8"\u202F", u8"\u2019"};
    if (ls_slice_at(text, 0) == (mark == LS_MARK_POINT ? ',' : '.')) return 1;
    for (size_t i = 0; text.length > GROUP_DIGITS && i < LS_LENGTH_OF(separators); i++)
        if (ls_slice_starts_with(text, separators[i])) return strlen(separators[i]);
    return 0;
}

/* Moves the groups of three digits that follow, and returns whether there were any. */
static bool move_groups(plain_number *out, ls_slice *rest, unsigned mark) {
    for (bool any = false;; any = true) {
        const size_t separator = group_separator_length(*rest, mark);
        if (!separator || ls_count_digits(*rest, separator) != GROUP_DIGITS) return any;
        *rest = ls_slice_from(*rest, separator);
        move_bytes(out, rest, GROUP_DIGITS);
    }
}

/* Hexadecimal digits such as 0e12 or 1234567e1, which nobody writes for a number. */
static bool is_checksum(ls_slice cell) {
    const size_t digits = ls_count_digits(cell, 0);
    const char letter = ls_slice_at(cell, digits);
    if ((letter != 'e' && letter != 'E') ||
        digits + 1 + ls_count_digits(cell, digits + 1) != cell.length)
        return false;
    return cell.length >= SHORTEST_CHECKSUM || (cell.data[0] == '0' && !ls_slice_is(cell, "0e0"));
}

/* The commonest cell, which needs no respelling. */
static bool is_plain_integer(ls_slice cell) {
    return cell.length && cell.length <= LS_MAX_NUMBER_LENGTH &&
           ls_count_digits(cell, 0) == cell.length && (cell.length == 1 || cell.data[0] != '0');
}

static bool respell(plain_number *out, ls_slice rest, unsigned mark) {
    static const char minus_sign[] = u8"\u2212";
    out->length = 0;
    if (!rest.length || rest.length > sizeof out->text || is_checksum(rest)) return false;
    if (ls_slice_starts_with(rest, minus_sign)) {
        out->text[out->length++] = '-';
        rest = ls_slice_from(rest, strlen(minus_sign));
    } else if (ls_is_sign(rest.data[0])) {
        move_bytes(out, &rest, 1);
    }
    const size_t digits = ls_count_digits(rest, 0);
    const bool leading_zero = ls_slice_at(rest, 0) == '0';
    move_bytes(out, &rest, digits);
    /* 007 is a label, or what follows a decimal comma that was taken for a separator. */
    if (leading_zero && digits > 1 && !rest.length) return false;
    const bool grouped =
        digits && digits <= GROUP_DIGITS && !leading_zero && move_groups(out, &rest, mark);
    const char next = ls_slice_at(rest, 0);
    if (next == (mark == LS_MARK_POINT ? '.' : ',')) {
        out->text[out->length++] = '.';
        rest = ls_slice_from(rest, 1);
    } else if (next == '.' || (grouped && next)) {
        return false;
    }
    move_bytes(out, &rest, rest.length);
    return ls_number_length((ls_slice){out->text, out->length}) == out->length;
}

unsigned ls_cell_marks(ls_slice cell) {
    if (is_plain_integer(cell)) return LS_MARK_EITHER;
    plain_number number;
    return (respell(&number, cell, LS_MARK_POINT) ? LS_MARK_POINT : 0U) |
           (respell(&number, cell, LS_MARK_COMMA) ? LS_MARK_COMMA : 0U);
}

static bool holds(ls_slice cell, char c) { return memchr(cell.data, c, cell.length); }

unsigned ls_cell_evidence(ls_slice cell) {
    if (is_plain_integer(cell)) return 0;
    const unsigned marks = ls_cell_marks(cell);
    /* 192.168.100.200 would be a number under a decimal comma, but is no sign of one. */
    if (marks == LS_MARK_EITHER || (marks == LS_MARK_COMMA && !holds(cell, ','))) return 0;
    return marks;
}

bool ls_cell_is_ambiguous(ls_slice cell) {
    return (holds(cell, '.') || holds(cell, ',')) && ls_cell_marks(cell) == LS_MARK_EITHER;
}

void ls_cell_pack(ls_text *tree, ls_slice cell, unsigned mark) {
    plain_number respelt;
    ls_slice number = {"", 0};
    if (is_plain_integer(cell))
        number = cell;
    else if (respell(&respelt, cell, mark))
        number = (ls_slice){respelt.text, respelt.length};
    /* A number that 64 bits cannot hold stays text, which is compared exactly. */
    if (number.length && ls_number_fits(number))
        ls_pack_leaf(tree, LS_PACKED_NUMBER, number);
    else if (ls_cell_is_bool(cell))
        ls_head_add(tree, ls_slice_is(cell, "true") ? LS_PACKED_TRUE : LS_PACKED_FALSE, 0);
    else
        ls_pack_leaf(tree, cell.length ? LS_PACKED_STRING : LS_PACKED_BLANK, cell);
}

bool ls_cell_is_bool(ls_slice cell) {
    return ls_slice_is(cell, "true") || ls_slice_is(cell, "false");
}

bool ls_cell_spells(ls_slice cell, size_t number) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%zu", number);
    return ls_slice_is(cell, digits);
}
