/* A tensor that is still in its file, so that one of any size can be read piece by piece. */
#ifndef LS_FORMAT_ARRAY_ARRAY_H
#define LS_FORMAT_ARRAY_ARRAY_H

#include "format/array/mapping.h"
#include "value/value.h"
#include <zip.h>

enum { LS_MAX_FILE_RANK = 64 }; /* As in NumPy. */
enum { LS_FOREIGN_TYPE_SIZE = 96 };

/* It borrows from the ls_contents that it came from. */
typedef struct ls_array {
    ls_dtype dtype;
    size_t rank;
    int64_t shape[LS_MAX_FILE_RANK];
    size_t count;
    /* For elements that no dtype of ours holds: their type and shape, as in "F4[2, 8]". The array
     * is then of their bytes. Otherwise empty. */
    char foreign_type[LS_FOREIGN_TYPE_SIZE];
    bool swapped; /* In the other byte order than this machine's. */
    bool column_major;
    const char *file;
    const ls_mapping *mapping; /* The elements start `offset` bytes into this, */
    zip_t *zip;                /* or, if there is an archive, into one of its members. */
    zip_uint64_t member;
    size_t offset;
} ls_array;

ls_value *ls_array_value(const ls_array *array);    /* A custom value with a copy, or NULL. */
const ls_array *ls_as_array(const ls_value *value); /* NULL for any other value. */

/* Sets the count from the shape, and checks that the elements take exactly `available` bytes. */
ls_status ls_array_measure(ls_array *array, size_t item_size, uint64_t available, ls_error *error);
size_t ls_array_bytes(const ls_array *array);
ls_array ls_array_transposed(const ls_array *array); /* The same storage with the axes reversed. */

/* A read-only view of the file's own bytes; NULL if they cannot serve as they are. */
ls_value *ls_array_view(const ls_array *array);
void ls_array_drop(const ls_array *array); /* Takes what a view has read out of memory. */
ls_status ls_array_load(ls_value **out, const ls_array *array, ls_error *error); /* Owned. */

/* Gives the elements in row-major order and this machine's byte order, in bounded memory. */
typedef struct ls_array_reader ls_array_reader;

ls_status ls_array_reader_new(ls_array_reader **out, const ls_array *array, ls_error *error);
/* The next `count` elements, valid until the next call. */
ls_status ls_array_read(const void **out, ls_array_reader *reader, size_t count, ls_error *error);
void ls_array_reader_free(ls_array_reader *reader);
LS_DEFINE_AUTO(ls_array_reader, ls_array_reader_free)

/* Reads exactly `length` bytes of a member of an archive. */
ls_status ls_member_read(void *out, zip_file_t *member, size_t length, ls_error *error);
/* Reads the end of the member, which is when its checksum is verified. */
ls_status ls_member_finish(zip_file_t *member, ls_error *error);

/* Copies `count` elements, from a row-major position on, out of a column-major array in a mapping.
 */
void ls_array_gather(void *out, const ls_array *array, size_t position, size_t count);

#endif
