#include "format/array/mapping.h"

#include "base/error.h"
#include "base/file.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

ls_status ls_mapping_from_descriptor(ls_mapping *out, int descriptor, size_t length,
                                     ls_error *error) {
    const char *data = mmap(NULL, length, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED) return ls_fail_errno(error, "cannot map %zu bytes", length);
    *out = (ls_mapping){.bytes = {data, length}, .mapped = true};
    return LS_OK;
}

ls_status ls_mapping_open(ls_mapping *out, const char *file, ls_error *error) {
    *out = (ls_mapping){.bytes = {"", 0}};
    struct stat found;
    if (stat(file, &found) != 0) return ls_fail_errno(error, "cannot read %s", file);
    if (!S_ISREG(found.st_mode) || found.st_size == 0) {
        LS_TRY(ls_file_read(&out->held, file, LS_MAX_HELD_BYTES, error));
        out->bytes = ls_slice_of_text(&out->held);
        return LS_OK;
    }
    const int descriptor = open(file, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return ls_fail_errno(error, "cannot read %s", file);
    const ls_status status =
        ls_mapping_from_descriptor(out, descriptor, (size_t)found.st_size, error);
    close(descriptor);
    if (status != LS_OK) ls_error_prefix(error, "%s", file);
    return status;
}

void ls_mapping_drop(const ls_mapping *mapping, size_t offset, size_t length) {
    /* A fault maps the pages around it too, so some before the offset may have come back. */
    enum { FAULT_AROUND = 2 << 20 };
    if (!mapping->mapped) return;
    const size_t start = offset - offset % FAULT_AROUND;
    madvise((void *)(mapping->bytes.data + start), offset - start + length, MADV_DONTNEED);
}

void ls_mapping_close(ls_mapping *mapping) {
    if (mapping->mapped) munmap((void *)mapping->bytes.data, mapping->bytes.length);
    ls_text_clear(&mapping->held);
    *mapping = (ls_mapping){.bytes = {"", 0}};
}
