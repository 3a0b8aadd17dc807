#include "format/table/cell.h"

#include "base/memory.h"
#include "format/number.h"
#include <string.h>

enum { GROUP_DIGITS = 3 };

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

static bool respell(plain_number *out, ls_slice rest, unsigned mark) {
    static const char minus_sign[] = u8"\u2212";
    out->length = 0;
    if (!rest.length || rest.length > sizeof out->text) return false;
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
    plain_number number;
    return (respell(&number, cell, LS_MARK_POINT) ? LS_MARK_POINT : 0U) |
           (respell(&number, cell, LS_MARK_COMMA) ? LS_MARK_COMMA : 0U);
}

static bool holds(ls_slice cell, char c) { return memchr(cell.data, c, cell.length); }

unsigned ls_cell_evidence(ls_slice cell) {
    const unsigned marks = ls_cell_marks(cell);
    /* 192.168.100.200 would be a number under a decimal comma, but is no sign of one. */
    if (marks == LS_MARK_EITHER || (marks == LS_MARK_COMMA && !holds(cell, ','))) return 0;
    return marks;
}

bool ls_cell_is_ambiguous(ls_slice cell) {
    return (holds(cell, '.') || holds(cell, ',')) && ls_cell_marks(cell) == LS_MARK_EITHER;
}

ls_value *ls_cell_value(ls_slice cell, unsigned mark) {
    if (!cell.length) return ls_null();
    if (ls_slice_is(cell, "true") || ls_slice_is(cell, "false"))
        return ls_bool(ls_slice_is(cell, "true"));
    plain_number number;
    ls_value *value;
    /* A number that 64 bits cannot hold stays text, which is compared exactly. */
    if (respell(&number, cell, mark) &&
        ls_number_to_value(&value, (ls_slice){number.text, number.length}) != LS_E_LIMIT)
        return value;
    return ls_string_n(cell.data, cell.length);
}
