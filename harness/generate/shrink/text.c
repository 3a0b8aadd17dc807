/* Shrinking strings and bytes. */
#include "generate/shrink/shrinking.h"

#include "generate/text/texts.h"
#include <string.h>

static bool is_utf8_string(const ls_value *text) {
    return ls_value_kind(text) == LS_STRING && ls_is_utf8(ls_as_string(text), ls_length(text));
}

/* Consumes `text`. UTF-8 stays UTF-8: a path may have no way to take half a character. */
static bool offer_text(ls_shrinking *work, size_t number, ls_value *text) {
    if (!text || is_utf8_string(text) || !is_utf8_string(ls_part_at(work->call, number)))
        return ls_shrinking_offer_part(work, number, text);
    ls_value_free(text);
    return false;
}

static bool offer_shorter_text(ls_shrinking *work, void *axis, int64_t length, ls_cut cut) {
    const size_t number = *(const size_t *)axis;
    return offer_text(work, number, ls_cut_text(ls_part_at(work->call, number), length, cut));
}

static bool offer_filled(ls_shrinking *work, size_t number, size_t start, size_t end, char byte) {
    const ls_value *old = ls_part_at(work->call, number);
    LS_AUTO_TEXT text = {0};
    ls_text_add_bytes(&text, ls_as_string(old), ls_length(old));
    if (!text.failed) memset(text.data + start, byte, end - start);
    return offer_text(work, number, ls_text_like(old, &text));
}

/* Makes the bytes from `start` to `end` plain, or else those of each half. */
static void flatten_text(ls_shrinking *work, size_t number, size_t start, size_t end) {
    const ls_value *old = ls_part_at(work->call, number);
    if (start == end || ls_shrinking_is_over(work)) return;
    const bool is_string = ls_value_kind(old) == LS_STRING;
    const char *bytes = ls_as_string(old) + start;
    const bool are_digits = is_string && strspn(bytes, "0123456789") >= end - start;
    const bool are_zeroes = are_digits && strspn(bytes, "0") >= end - start;
    if (offer_filled(work, number, start, end, is_string ? 'a' : '\0')) return;
    if (are_digits && !are_zeroes && offer_filled(work, number, start, end, '0')) return;
    if (end - start == 1) return;
    flatten_text(work, number, start, start + (end - start) / 2);
    flatten_text(work, number, start + (end - start) / 2, end);
}

void ls_shrink_text(ls_shrinking *work, size_t number) {
    ls_shrink_axis(work, offer_shorter_text, &number, 0,
                   (int64_t)ls_length(ls_part_at(work->call, number)));
    flatten_text(work, number, 0, ls_length(ls_part_at(work->call, number)));
}
