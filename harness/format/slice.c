#include "format/slice.h"

#include "base/error.h"
#include "base/memory.h"
#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

ls_slice ls_slice_of_text(const ls_text *text) {
    return (ls_slice){ls_text_string(text), text->length};
}

bool ls_slice_starts_with(ls_slice slice, const char *prefix) {
    const size_t length = strlen(prefix);
    return slice.length >= length && memcmp(slice.data, prefix, length) == 0;
}

bool ls_slice_is(ls_slice slice, const char *word) {
    return slice.length == strlen(word) && strncasecmp(slice.data, word, slice.length) == 0;
}

bool ls_slices_equal(ls_slice left, ls_slice right) {
    return left.length == right.length && memcmp(left.data, right.data, left.length) == 0;
}

ls_slice ls_slice_from(ls_slice slice, size_t offset) {
    return (ls_slice){slice.data + offset, slice.length - offset};
}

ls_slice ls_slice_trim(ls_slice slice) {
    while (slice.length && ls_is_space(slice.data[0])) slice = ls_slice_from(slice, 1);
    while (slice.length && ls_is_space(slice.data[slice.length - 1])) slice.length--;
    return slice;
}

size_t ls_slice_line_length(ls_slice text) {
    size_t length = 0;
    while (length < text.length && text.data[length] != '\n' && text.data[length] != '\r') length++;
    if (length < text.length && text.data[length] == '\r') length++;
    return length + (length < text.length && text.data[length] == '\n');
}

size_t ls_slice_line(ls_slice text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset && i < text.length; i++) line += text.data[i] == '\n';
    return line;
}

static ls_status convert(ls_text *out, ls_slice bytes, const char *encoding, ls_error *error) {
    if (bytes.length > LS_MAX_HELD_BYTES)
        return ls_fail(error, LS_E_LIMIT, "%s text is limited to %d bytes: save it as UTF-8",
                       encoding, LS_MAX_HELD_BYTES);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return ls_fail_errno(error, "cannot convert %s", encoding);
    char *input = (char *)bytes.data;
    bool sound = true;
    for (size_t left = bytes.length; sound && left;) {
        char block[1 << 14], *output = block;
        size_t room = sizeof block;
        sound = iconv(converter, &input, &left, &output, &room) != SIZE_MAX || errno == E2BIG;
        ls_text_add_bytes(out, block, sizeof block - room);
    }
    iconv_close(converter);
    if (!sound) return ls_fail(error, LS_E_FORMAT, "its %s text is damaged", encoding);
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_slice_decode(ls_slice *out, ls_text *storage, ls_slice bytes, ls_error *error) {
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    static const struct {
        ls_slice mark;
        const char *encoding;
    } wide[] = {{{"\xFF\xFE\0\0", 4}, "UTF-32"},
                {{"\0\0\xFE\xFF", 4}, "UTF-32"},
                {{"\xFF\xFE", 2}, "UTF-16"},
                {{"\xFE\xFF", 2}, "UTF-16"}};
    *out = bytes;
    for (size_t i = 0; i < LS_LENGTH_OF(wide); i++) {
        const ls_slice mark = wide[i].mark;
        if (bytes.length < mark.length || memcmp(bytes.data, mark.data, mark.length) != 0) continue;
        LS_TRY(convert(storage, bytes, wide[i].encoding, error));
        *out = ls_slice_of_text(storage);
        break;
    }
    while (ls_slice_starts_with(*out, utf8_mark)) *out = ls_slice_from(*out, strlen(utf8_mark));
    return LS_OK;
}

size_t ls_slice_valid_utf8(ls_slice text) {
    size_t done = 0;
    while (done < text.length) {
        if (!(text.data[done] & 0x80)) {
            done++;
            continue;
        }
        utf8proc_int32_t character;
        const utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)text.data + done,
                             (utf8proc_ssize_t)(text.length - done), &character);
        if (length < 0) break;
        done += (size_t)length;
    }
    return done;
}

bool ls_slice_is_normalised(ls_slice text) {
    enum { SAMPLE = 1 << 20 };
    if (text.length > SAMPLE) text.length = SAMPLE;
    text.length = ls_slice_valid_utf8(text);
    utf8proc_uint8_t *normal = NULL;
    const utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.length, &normal,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
    const bool same =
        length < 0 || ls_slices_equal(text, (ls_slice){(char *)normal, (size_t)length});
    free(normal);
    return same;
}
