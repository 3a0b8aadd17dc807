#include "format/source.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

ls_status ls_source_map(ls_source *out, int descriptor, size_t length, ls_error *error) {
    const char *data = mmap(NULL, length, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED) return ls_fail_errno(error, "cannot map %zu bytes", length);
    *out = (ls_source){.bytes = {data, length}, .mapped = true};
    return LS_OK;
}

ls_status ls_source_open(ls_source *out, const char *file, ls_error *error) {
    *out = (ls_source){.bytes = {"", 0}};
    struct stat found;
    if (stat(file, &found) != 0) return ls_fail_errno(error, "cannot read %s", file);
    if (!S_ISREG(found.st_mode) || found.st_size == 0) {
        LS_TRY(ls_file_read(&out->held, file, LS_MAX_HELD_BYTES, error));
        out->bytes = (ls_span){ls_text_string(&out->held), out->held.length};
        return LS_OK;
    }
    const int descriptor = open(file, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return ls_fail_errno(error, "cannot read %s", file);
    const ls_status status = ls_source_map(out, descriptor, (size_t)found.st_size, error);
    close(descriptor);
    if (status != LS_OK) ls_error_prefix(error, "%s", file);
    return status;
}

void ls_source_drop(const ls_source *source, size_t offset, size_t length) {
    /* A fault maps the pages around it too, so some before the offset may have come back. */
    enum { FAULT_AROUND = 2 << 20 };
    if (!source->mapped) return;
    const size_t start = offset - offset % FAULT_AROUND;
    madvise((void *)(source->bytes.data + start), offset - start + length, MADV_DONTNEED);
}

void ls_source_close(ls_source *source) {
    if (source->mapped) munmap((void *)source->bytes.data, source->bytes.length);
    ls_text_clear(&source->held);
    *source = (ls_source){.bytes = {"", 0}};
}

bool ls_span_starts_with(ls_span span, const char *prefix) {
    const size_t length = strlen(prefix);
    return span.length >= length && memcmp(span.data, prefix, length) == 0;
}

bool ls_span_is(ls_span span, const char *word) {
    return span.length == strlen(word) && strncasecmp(span.data, word, span.length) == 0;
}

bool ls_spans_equal(ls_span left, ls_span right) {
    return left.length == right.length && memcmp(left.data, right.data, left.length) == 0;
}

ls_span ls_span_from(ls_span span, size_t offset) {
    return (ls_span){span.data + offset, span.length - offset};
}

size_t ls_span_line(ls_span text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset && i < text.length; i++) line += text.data[i] == '\n';
    return line;
}

static ls_status convert(ls_text *out, ls_span bytes, const char *encoding, ls_error *error) {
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

ls_status ls_span_decode(ls_span *out, ls_text *storage, ls_span bytes, ls_error *error) {
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    static const struct {
        ls_span mark;
        const char *encoding;
    } wide[] = {{{"\xFF\xFE\0\0", 4}, "UTF-32"},
                {{"\0\0\xFE\xFF", 4}, "UTF-32"},
                {{"\xFF\xFE", 2}, "UTF-16"},
                {{"\xFE\xFF", 2}, "UTF-16"}};
    *out = bytes;
    for (size_t i = 0; i < LS_LENGTH_OF(wide); i++) {
        const ls_span mark = wide[i].mark;
        if (bytes.length < mark.length || memcmp(bytes.data, mark.data, mark.length) != 0) continue;
        LS_TRY(convert(storage, bytes, wide[i].encoding, error));
        *out = (ls_span){ls_text_string(storage), storage->length};
        break;
    }
    while (ls_span_starts_with(*out, utf8_mark)) *out = ls_span_from(*out, strlen(utf8_mark));
    return LS_OK;
}

size_t ls_span_valid_utf8(ls_span text) {
    size_t done = 0;
    while (done < text.length) {
        utf8proc_int32_t character;
        const utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)text.data + done,
                             (utf8proc_ssize_t)(text.length - done), &character);
        if (length < 0) break;
        done += (size_t)length;
    }
    return done;
}
