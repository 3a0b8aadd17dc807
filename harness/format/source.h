/* The bytes of a file, mapped where that is possible. */
#ifndef LS_FORMAT_SOURCE_H
#define LS_FORMAT_SOURCE_H

#include "base/text.h"

/* What is parsed whole, or comes from a pipe, is refused past this size. */
enum { LS_MAX_HELD_BYTES = 256 << 20 };

typedef struct ls_span {
    const char *data; /* Never NULL, and not NUL-terminated. */
    size_t length;
} ls_span;

typedef struct ls_source {
    ls_span bytes;
    bool mapped;
    ls_text held; /* The bytes of a pipe. */
} ls_source;

ls_status ls_source_open(ls_source *out, const char *file, ls_error *error);
/* Maps `length` bytes, at least one. The descriptor may be closed afterwards. */
ls_status ls_source_map(ls_source *out, int descriptor, size_t length, ls_error *error);
/* Takes a part that has been read out of resident memory. It can still be read again. */
void ls_source_drop(const ls_source *source, size_t offset, size_t length);
void ls_source_close(ls_source *source);

bool ls_span_starts_with(ls_span span, const char *prefix);
bool ls_span_is(ls_span span, const char *word); /* In any case. */
bool ls_spans_equal(ls_span left, ls_span right);
ls_span ls_span_from(ls_span span, size_t offset);
size_t ls_span_line(ls_span text, size_t offset); /* The line that holds an offset, from 1. */
/* The arguments for "%.*s" in a message, cut short. */
#define LS_EXCERPT(span) (int)((span).length < 100 ? (span).length : 100), (span).data

/* The text without its byte-order mark. UTF-16 and UTF-32 are converted into `storage`. */
ls_status ls_span_decode(ls_span *out, ls_text *storage, ls_span bytes, ls_error *error);
/* The length of the part at the start that is valid UTF-8. */
size_t ls_span_valid_utf8(ls_span text);

#endif
