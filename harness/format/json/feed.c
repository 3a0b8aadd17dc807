/* yajl refuses NaN and Infinity, which Python writes, numbers such as 1. and -.5, and control
 * characters in strings; so it gets a standard token in the place of each. And it would turn half
 * of a surrogate pair into "?", and overlook a last string that never ends. */
#include "format/json/feed.h"

#include "base/error.h"
#include "base/memory.h"
#include "format/number.h"
#include <string.h>

enum { ESCAPE_LENGTH = sizeof "\\u0000" - 1, SURROGATE_BITS = 10 };
enum { HIGH_SURROGATE = 0xD800 >> SURROGATE_BITS, LOW_SURROGATE = 0xDC00 >> SURROGATE_BITS };

size_t ls_json_feed_offset(const ls_json_feed *feed) {
    return feed->fed +
           (feed->original.length ? feed->original.length : yajl_get_bytes_consumed(feed->parser));
}

ls_status ls_json_refuse(const ls_json_feed *feed, ls_slice what, const char *cause) {
    return ls_fail(feed->error, LS_E_FORMAT, "line %zu: %.*s %s",
                   ls_slice_line(feed->text, (size_t)(what.data - feed->text.data)),
                   LS_EXCERPT(what), cause);
}

static ls_status refuse_cut(const ls_json_feed *feed) {
    return ls_fail(feed->error, LS_E_FORMAT, "the JSON is cut short: it ends inside a value");
}

static ls_status parse(ls_json_feed *feed, ls_slice piece) {
    const yajl_status status =
        yajl_parse(feed->parser, (const unsigned char *)piece.data, piece.length);
    if (status != yajl_status_error) return feed->refusal;
    char *problem = (char *)yajl_get_error(feed->parser, false, NULL, 0);
    if (!problem) return ls_fail_memory(feed->error);
    ls_error_set(feed->error, LS_E_FORMAT,
                 "line %zu is not valid JSON (%.*s): look for a comment, a stray comma or quote",
                 ls_slice_line(feed->text, ls_json_feed_offset(feed)), (int)strcspn(problem, "\n"),
                 problem);
    yajl_free_error(feed->parser, (unsigned char *)problem);
    return LS_E_FORMAT;
}

static ls_status feed_until(ls_json_feed *feed, const char *end) {
    const char *start = feed->text.data + feed->fed;
    LS_TRY(parse(feed, (ls_slice){start, (size_t)(end - start)}));
    feed->fed += (size_t)(end - start);
    return LS_OK;
}

static ls_status feed_stand_in(ls_json_feed *feed, ls_slice token, ls_slice stand_in) {
    LS_TRY(feed_until(feed, token.data));
    LS_TRY(parse(feed, (ls_slice){" ", 1})); /* Ends any number that touches the token. */
    feed->original = token;
    LS_TRY(parse(feed, stand_in));
    feed->original.length = 0;
    feed->fed += token.length;
    return LS_OK;
}

static bool is_control(char c) { return (unsigned char)c < ' '; }

static ls_status feed_escaped(ls_json_feed *feed, ls_slice string) {
    LS_AUTO_TEXT escaped = {0};
    for (size_t i = 0; i < string.length; i++) {
        const char *next = string.data + i;
        if (is_control(*next))
            ls_text_printf(&escaped, "\\u%04x", (unsigned)*next);
        else if (*next == '\\')
            ls_text_add_bytes(&escaped, string.data + i++, 2);
        else
            ls_text_add_bytes(&escaped, next, 1);
    }
    if (escaped.failed) return ls_fail_memory(feed->error);
    return feed_stand_in(feed, string, ls_slice_of_text(&escaped));
}

/* The top bits of the \u escape at an offset, or 0 if there is none. */
static unsigned long escape_range(ls_slice text, size_t at) {
    if (text.length - at < ESCAPE_LENGTH || !ls_slice_starts_with(ls_slice_from(text, at), "\\u"))
        return 0;
    char digits[ESCAPE_LENGTH - 1] = "";
    memcpy(digits, text.data + at + 2, sizeof digits - 1);
    return strtoul(digits, NULL, 16) >> SURROGATE_BITS;
}

/* These two look at the token that `rest` starts with, and set its length. */
static ls_status pass_string(size_t *length, ls_json_feed *feed, ls_slice rest) {
    bool has_control = false;
    size_t at = 1;
    while (at < rest.length && rest.data[at] != '"') {
        if (rest.data[at] != '\\') {
            has_control |= is_control(rest.data[at++]);
            continue;
        }
        const unsigned long range = escape_range(rest, at);
        const bool pair =
            range == HIGH_SURROGATE && escape_range(rest, at + ESCAPE_LENGTH) == LOW_SURROGATE;
        if (!pair && (range == HIGH_SURROGATE || range == LOW_SURROGATE))
            return ls_json_refuse(feed, (ls_slice){rest.data + at, ESCAPE_LENGTH},
                                  "is half of a surrogate pair, which is not a character");
        at += pair ? 2 * ESCAPE_LENGTH : 2;
    }
    *length = at + 1;
    if (at < rest.length)
        return has_control ? feed_escaped(feed, (ls_slice){rest.data, *length}) : LS_OK;
    LS_TRY(feed_until(feed, rest.data));
    return refuse_cut(feed);
}

static ls_status pass_number(size_t *length, ls_json_feed *feed, ls_slice rest) {
    const ls_slice number = {rest.data, ls_number_length(rest)};
    *length = number.length ? number.length : 1;
    if (!number.length) return LS_OK;
    const size_t sign = rest.data[0] == '-', digits = ls_count_digits(number, sign);
    const char after = ls_slice_at(rest, number.length);
    if (after == '-' || after == '.') {
        LS_TRY(feed_until(feed, rest.data));
        return ls_json_refuse(feed, (ls_slice){rest.data, number.length + 1}, "is not a number");
    }
    const bool standard = digits && (digits == 1 || number.data[sign] != '0') &&
                          (ls_slice_at(number, sign + digits) != '.' ||
                           ls_is_digit(ls_slice_at(number, sign + digits + 1)));
    return standard ? LS_OK : feed_stand_in(feed, number, (ls_slice){"0 ", 2});
}

ls_status ls_json_feed_all(ls_json_feed *feed) {
    for (ls_slice rest = feed->text; rest.length;) {
        const char next = rest.data[0];
        size_t length = 1;
        if (next == '"')
            LS_TRY(pass_string(&length, feed, rest));
        else if (ls_is_digit(next) || next == '-' || next == 'N' || next == 'I')
            LS_TRY(pass_number(&length, feed, rest));
        rest = (ls_slice){rest.data + length, rest.length - length};
    }
    LS_TRY(feed_until(feed, feed->text.data + feed->text.length));
    const yajl_status status = yajl_complete_parse(feed->parser);
    return status == yajl_status_error ? refuse_cut(feed) : feed->refusal;
}
