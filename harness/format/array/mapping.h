/* The bytes of a file, mapped where that is possible. */
#ifndef LS_FORMAT_ARRAY_MAPPING_H
#define LS_FORMAT_ARRAY_MAPPING_H

#include "format/slice.h"

typedef struct ls_mapping {
    ls_slice bytes;
    bool mapped;
    ls_text held; /* The bytes of a pipe. */
} ls_mapping;

ls_status ls_mapping_open(ls_mapping *out, const char *file, ls_error *error);
/* Maps `length` bytes, at least one. The descriptor may be closed afterwards. */
ls_status ls_mapping_from_descriptor(ls_mapping *out, int descriptor, size_t length,
                                     ls_error *error);
/* Takes a part that has been read out of resident memory. It can still be read again. */
void ls_mapping_drop(const ls_mapping *mapping, size_t offset, size_t length);
void ls_mapping_close(ls_mapping *mapping);

#endif
