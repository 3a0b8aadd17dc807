/* A borrowed run of bytes or text. */
#ifndef LS_FORMAT_SLICE_H
#define LS_FORMAT_SLICE_H

#include "base/text.h"

/* What is parsed whole, or comes from a pipe, is refused past this size. */
enum { LS_MAX_HELD_BYTES = 256 << 20 };

typedef struct ls_slice {
    const char *data; /* Never NULL, and not NUL-terminated. */
    size_t length;
} ls_slice;

ls_slice ls_slice_of_text(const ls_text *text);
bool ls_slice_starts_with(ls_slice slice, const char *prefix);
bool ls_slice_is(ls_slice slice, const char *word); /* In any case. */
bool ls_slices_equal(ls_slice left, ls_slice right);
ls_slice ls_slice_from(ls_slice slice, size_t offset);
static inline bool ls_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
ls_slice ls_slice_trim(ls_slice slice);
size_t ls_slice_line_length(ls_slice text); /* Of the first line, with its LF, CRLF or CR. */
size_t ls_slice_line(ls_slice text, size_t offset); /* The line that holds an offset, from 1. */
/* The arguments for "%.*s" in a message, cut short. */
#define LS_EXCERPT(slice) (int)((slice).length < 100 ? (slice).length : 100), (slice).data

/* The text without its byte-order mark. UTF-16 and UTF-32 are converted into `storage`. */
ls_status ls_slice_decode(ls_slice *out, ls_text *storage, ls_slice bytes, ls_error *error);
/* The length of the part at the start that is valid UTF-8. */
size_t ls_slice_valid_utf8(ls_slice text);
/* Whether its first lines are in Unicode's form NFKC, without look-alikes of plainer characters. */
bool ls_slice_is_normalised(ls_slice text);

#endif
