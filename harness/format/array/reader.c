#include "format/array/array.h"

#include "base/error.h"
#include "base/file.h"
#include "value/tensor.h"
#include <byteswap.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* A column-major member of an archive is unpacked first: up to this size in memory. */
enum { MAX_UNPACKED_IN_MEMORY = 4 << 20 };

struct ls_array_reader {
    ls_array array;
    size_t position;
    size_t dropped; /* Bytes of the array that have left resident memory. */
    zip_file_t *member;
    ls_mapping unpacked;
    char *buffer;
    size_t capacity;
};

static ls_status damaged_member(zip_file_t *member, zip_int64_t got, ls_error *error) {
    return ls_fail(error, LS_E_FORMAT, "the archive is damaged (%s): save or copy it again",
                   got < 0 ? zip_file_strerror(member) : "a member is not the size that it claims");
}

ls_status ls_member_read(void *out, zip_file_t *member, size_t length, ls_error *error) {
    for (size_t done = 0; done < length;) {
        const zip_int64_t got = zip_fread(member, (char *)out + done, length - done);
        if (got <= 0) return damaged_member(member, got, error);
        done += (size_t)got;
    }
    return LS_OK;
}

ls_status ls_member_finish(zip_file_t *member, ls_error *error) {
    char extra;
    const zip_int64_t got = zip_fread(member, &extra, 1);
    return got == 0 ? LS_OK : damaged_member(member, got, error);
}

static ls_status read_into_buffer(ls_array_reader *reader, size_t length, ls_error *error) {
    if (!LS_GROW(reader->buffer, reader->capacity, length)) return ls_fail_memory(error);
    return ls_member_read(reader->buffer, reader->member, length, error);
}

/* A file without a name, so that nothing is left behind. */
static ls_status open_scratch(ls_staged_file *out, ls_error *error) {
    LS_AUTO(char) *folder = NULL;
    LS_TRY(ls_folder_make_unique(&folder, NULL, error));
    out->file = ls_file_join(folder, "unpacked");
    out->descriptor = out->file ? open(out->file, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    const ls_status status =
        out->descriptor < 0 ? ls_fail_errno(error, "cannot write in %s", folder) : LS_OK;
    ls_folder_remove(folder, NULL);
    return status;
}

static ls_status unpack_to_disk(ls_array_reader *reader, size_t length, ls_error *error) {
    ls_staged_file scratch = {.descriptor = -1};
    ls_status status = open_scratch(&scratch, error);
    for (size_t done = 0; status == LS_OK && done < length; done += MAX_UNPACKED_IN_MEMORY) {
        const size_t piece = MIN(length - done, MAX_UNPACKED_IN_MEMORY);
        status = read_into_buffer(reader, piece, error);
        if (status == LS_OK) status = ls_staged_write(&scratch, reader->buffer, piece, error);
    }
    if (status == LS_OK)
        status = ls_mapping_from_descriptor(&reader->unpacked, scratch.descriptor, length, error);
    return ls_staged_close(&scratch, status, error);
}

/* An archive can only be read from front to back, which is not row-major order here. */
static ls_status unpack(ls_array_reader *reader, ls_error *error) {
    const size_t length = ls_array_bytes(&reader->array);
    if (length > MAX_UNPACKED_IN_MEMORY) {
        LS_TRY(unpack_to_disk(reader, length, error));
    } else {
        LS_TRY(read_into_buffer(reader, length, error));
        ls_text_add_bytes(&reader->unpacked.held, reader->buffer, length);
        if (reader->unpacked.held.failed) return ls_fail_memory(error);
        reader->unpacked.bytes = (ls_slice){reader->unpacked.held.data, length};
    }
    reader->array.zip = NULL;
    reader->array.mapping = &reader->unpacked;
    reader->array.offset = 0;
    return ls_member_finish(reader->member, error);
}

static ls_status open_member(ls_array_reader *reader, ls_error *error) {
    const ls_array *array = &reader->array;
    reader->member = zip_fopen_index(array->zip, array->member, 0);
    if (!reader->member) return ls_fail(error, LS_E_FORMAT, "%s", zip_strerror(array->zip));
    LS_TRY(read_into_buffer(reader, array->offset, error));
    if (!array->count) return ls_member_finish(reader->member, error);
    return array->column_major ? unpack(reader, error) : LS_OK;
}

ls_status ls_array_reader_new(ls_array_reader **out, const ls_array *array, ls_error *error) {
    *out = NULL;
    LS_AUTO(ls_array_reader) *reader = calloc(1, sizeof *reader);
    if (!reader) return ls_fail_memory(error);
    reader->array = *array;
    const ls_status status = array->zip ? open_member(reader, error) : LS_OK;
    if (status == LS_OK)
        *out = LS_TAKE(reader);
    else
        ls_error_prefix(error, "%s", array->file);
    return status;
}

#define DEFINE_SWAP(bits)                                                                          \
    static void swap_##bits(char *out, const char *in, size_t length) {                            \
        for (size_t at = 0; at < length; at += sizeof(uint##bits##_t)) {                           \
            uint##bits##_t word;                                                                   \
            memcpy(&word, in + at, sizeof word);                                                   \
            word = bswap_##bits(word);                                                             \
            memcpy(out + at, &word, sizeof word);                                                  \
        }                                                                                          \
    }
DEFINE_SWAP(16)
DEFINE_SWAP(32)
DEFINE_SWAP(64)

static void swap_bytes(char *out, const char *in, size_t length, ls_dtype dtype) {
    switch (ls_dtype_size(ls_dtype_part(dtype))) {
    case sizeof(uint16_t): swap_16(out, in, length); break;
    case sizeof(uint32_t): swap_32(out, in, length); break;
    default: swap_64(out, in, length); break;
    }
}

/* The next elements, in the file's byte order. */
static ls_status fetch(const char **out, ls_array_reader *reader, size_t count, ls_error *error) {
    const ls_array *array = &reader->array;
    const size_t size = ls_dtype_size(array->dtype), done = reader->position * size;
    if (array->zip || array->column_major || array->swapped)
        if (!LS_GROW(reader->buffer, reader->capacity, count * size)) return ls_fail_memory(error);
    *out = reader->buffer;
    if (array->zip) {
        LS_TRY(ls_member_read(reader->buffer, reader->member, count * size, error));
        if (reader->position + count == array->count)
            LS_TRY(ls_member_finish(reader->member, error));
    } else if (array->column_major) {
        ls_array_gather(reader->buffer, array, reader->position, count);
    } else {
        ls_mapping_drop(array->mapping, array->offset + reader->dropped, done - reader->dropped);
        reader->dropped = done;
        *out = array->mapping->bytes.data + array->offset + done;
    }
    return LS_OK;
}

ls_status ls_array_read(const void **out, ls_array_reader *reader, size_t count, ls_error *error) {
    const ls_array *array = &reader->array;
    const char *elements;
    const ls_status status = fetch(&elements, reader, count, error);
    if (status != LS_OK) {
        ls_error_prefix(error, "%s", array->file);
        return status;
    }
    reader->position += count;
    if (array->swapped)
        swap_bytes(reader->buffer, elements, count * ls_dtype_size(array->dtype), array->dtype);
    *out = array->swapped ? reader->buffer : elements;
    return LS_OK;
}

void ls_array_reader_free(ls_array_reader *reader) {
    if (!reader) return;
    if (reader->array.mapping) ls_array_drop(&reader->array);
    if (reader->member) zip_fclose(reader->member);
    ls_mapping_close(&reader->unpacked);
    free(reader->buffer);
    free(reader);
}

ls_status ls_array_load(ls_value **out, const ls_array *array, ls_error *error) {
    enum { PIECE = 1 << 20 };
    *out = NULL;
    LS_AUTO(ls_array_reader) *reader = NULL;
    LS_TRY(ls_array_reader_new(&reader, array, error));
    LS_AUTO(ls_value) *tensor = ls_tensor_unfilled(array->dtype, array->rank, array->shape);
    if (!tensor) return ls_fail_memory(error);
    const size_t size = ls_dtype_size(array->dtype);
    for (size_t done = 0; done < array->count; done += PIECE) {
        const size_t count = array->count - done < PIECE ? array->count - done : PIECE;
        const void *piece;
        LS_TRY(ls_array_read(&piece, reader, count, error));
        memcpy((char *)ls_tensor_data(tensor) + done * size, piece, count * size);
    }
    *out = LS_TAKE(tensor);
    return LS_OK;
}
