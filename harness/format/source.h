/* The bytes of a file, mapped where that is possible. */
#ifndef LS_FORMAT_SOURCE_H
#define LS_FORMAT_SOURCE_H

#include "format/slice.h"

typedef struct ls_source {
    ls_slice bytes;
    bool mapped;
    ls_text held; /* The bytes of a pipe. */
} ls_source;

ls_status ls_source_open(ls_source *out, const char *file, ls_error *error);
/* Maps `length` bytes, at least one. The descriptor may be closed afterwards. */
ls_status ls_source_map(ls_source *out, int descriptor, size_t length, ls_error *error);
/* Takes a part that has been read out of resident memory. It can still be read again. */
void ls_source_drop(const ls_source *source, size_t offset, size_t length);
void ls_source_close(ls_source *source);

#endif
