/* A .npz file is a zip archive of .npy files. */
#include "format/array/npy.h"

#include "base/error.h"
#include "base/file.h"
#include "format/contents.h"
#include "value/tensor.h"
#include <string.h>
#include <sys/param.h>

/* No deflate stream grows more than this, so a larger size in the directory is a lie. */
enum { MAX_DEFLATE_RATIO = 1032 };

static const char member_extension[] = ".npy";

static void close_member(zip_file_t *member) {
    if (member) zip_fclose(member);
}
LS_DEFINE_AUTO(zip_file_t, close_member)
LS_DEFINE_AUTO(zip_t, zip_discard)

static ls_status open_archive(ls_contents *contents, ls_error *error) {
    const ls_slice bytes = contents->mapping.bytes;
    zip_error_t problem;
    zip_error_init(&problem);
    /* Read through the mapping, the whole archive would become resident. */
    zip_source_t *source = contents->mapping.mapped
                               ? zip_source_file_create(contents->file, 0, -1, &problem)
                               : zip_source_buffer_create(bytes.data, bytes.length, 0, &problem);
    contents->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &problem) : NULL;
    if (!contents->zip) {
        zip_source_free(source);
        ls_error_set(error, LS_E_FORMAT,
                     "the archive is cut short or damaged (%s): save or copy it again",
                     zip_error_strerror(&problem));
    }
    zip_error_fini(&problem);
    return contents->zip ? LS_OK : LS_E_FORMAT;
}

static ls_status check_sizes(const zip_stat_t *entry, size_t archive_size, ls_error *error) {
    if (entry->comp_method != ZIP_CM_STORE && entry->comp_method != ZIP_CM_DEFLATE)
        return ls_fail(error, LS_E_FORMAT,
                       "its compression is not deflate: write it with numpy.savez_compressed");
    const uint64_t ratio = entry->comp_method == ZIP_CM_STORE ? 1 : MAX_DEFLATE_RATIO;
    if (entry->comp_size > archive_size || entry->size / ratio > entry->comp_size)
        return ls_fail(error, LS_E_FORMAT, "the archive is too small for the size that it claims");
    return LS_OK;
}

/* `start` holds what has been read of the member so far. */
static ls_status read_strings(ls_value **out, const ls_npy_header *header, zip_file_t *member,
                              ls_slice start, size_t size, ls_error *error) {
    if (size > LS_MAX_HELD_BYTES)
        return ls_fail(error, LS_E_LIMIT, "an array of strings is limited to %d MiB",
                       LS_MAX_HELD_BYTES >> 20);
    LS_AUTO(char) *whole = malloc(size);
    if (!whole) return ls_fail_memory(error);
    memcpy(whole, start.data, start.length);
    LS_TRY(ls_member_read(whole + start.length, member, size - start.length, error));
    LS_TRY(ls_member_finish(member, error));
    return ls_npy_strings(out, header, whole + header->array.offset, error);
}

static ls_status read_member(ls_value **out, const ls_contents *contents, const zip_stat_t *entry,
                             ls_error *error) {
    LS_TRY(check_sizes(entry, contents->mapping.bytes.length, error));
    LS_AUTO(zip_file_t) *member = zip_fopen_index(contents->zip, entry->index, 0);
    if (!member) return ls_fail(error, LS_E_FORMAT, "%s", zip_strerror(contents->zip));
    char block[LS_NPY_MAX_HEADER];
    const ls_slice start = {block, MIN(entry->size, sizeof block)};
    LS_TRY(ls_member_read(block, member, start.length, error));
    ls_npy_header header;
    LS_TRY(ls_npy_parse_header(&header, start, entry->size, error));
    if (header.string_size) return read_strings(out, &header, member, start, entry->size, error);
    header.array.file = contents->file;
    header.array.zip = contents->zip;
    header.array.member = entry->index;
    *out = ls_array_value(&header.array);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status add_member(ls_contents *contents, const zip_stat_t *entry, ls_error *error) {
    size_t length = strlen(entry->name);
    if (ls_file_has_extension(entry->name, member_extension)) length -= strlen(member_extension);
    LS_AUTO(ls_value) *name = ls_string_n(entry->name, length);
    if (!name) return ls_fail_memory(error);
    if (ls_lookup(contents->value, name))
        return ls_fail(error, LS_E_FORMAT, "the name is in the archive twice");
    ls_value *member;
    LS_TRY(read_member(&member, contents, entry, error));
    return ls_put(contents->value, LS_TAKE(name), member) == LS_OK ? LS_OK : ls_fail_memory(error);
}

/* Whether an archive that is not named .npz holds nothing but arrays. */
static bool holds_only_arrays(zip_t *zip, zip_uint64_t count) {
    for (zip_uint64_t i = 0; i < count; i++) {
        const char *name = zip_get_name(zip, i, 0);
        if (!name || !ls_file_has_extension(name, member_extension)) return false;
    }
    return true;
}

ls_status ls_npz_read(ls_contents *contents, ls_error *error) {
    LS_TRY(open_archive(contents, error));
    if (zip_name_locate(contents->zip, "data.pkl", ZIP_FL_NODIR) >= 0)
        return ls_fail(error, LS_E_FORMAT, "it is a PyTorch file; " LS_PYTORCH_ADVICE);
    if (zip_name_locate(contents->zip, "xl/workbook.xml", 0) >= 0)
        return ls_fail(error, LS_E_FORMAT, "it is an Excel workbook: save the sheet as CSV");
    const zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(contents->zip, 0);
    if (!ls_file_has_extension(contents->file, ".npz") &&
        !holds_only_arrays(contents->zip, count)) {
        contents->format = LS_FORMAT_UNKNOWN;
        return LS_OK;
    }
    contents->value = ls_container(LS_DICT, 0, NULL);
    if (!contents->value) return ls_fail_memory(error);
    for (zip_uint64_t i = 0; i < count; i++) {
        zip_stat_t entry;
        if (zip_stat_index(contents->zip, i, 0, &entry) != 0)
            return ls_fail(error, LS_E_FORMAT, "%s", zip_strerror(contents->zip));
        const ls_status status = add_member(contents, &entry, error);
        if (status == LS_OK) continue;
        ls_error_prefix(error, "%s", entry.name);
        return status;
    }
    return LS_OK;
}

/* The archive reads the header and the elements when it is closed, so `kept` holds them. */
static ls_status write_member(zip_t *zip, ls_value *kept, const char *name, const ls_value *value,
                              ls_error *error) {
    LS_AUTO(ls_value) *tensor = NULL;
    LS_TRY(ls_npy_tensor(&tensor, value, error));
    LS_AUTO_TEXT text = {0};
    LS_TRY(ls_npy_write_header(&text, tensor, error));
    LS_AUTO(ls_value) *header = ls_bytes(text.data, text.length);
    LS_AUTO(char) *file = ls_format("%s%s", name, member_extension);
    if (!file || ls_append(kept, ls_tuple(ls_value_ref(header), ls_value_ref(tensor))) != LS_OK)
        return ls_fail_memory(error);
    const zip_buffer_fragment_t parts[] = {
        {(zip_uint8_t *)ls_as_string(header), ls_length(header)},
        {ls_tensor_data(tensor), ls_tensor_size(tensor)},
    };
    zip_source_t *source = zip_source_buffer_fragment(zip, parts, parts[1].length ? 2 : 1, 0);
    const zip_int64_t index = source ? zip_file_add(zip, file, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) zip_source_free(source);
    if (index < 0 || zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0) != 0)
        return ls_fail(error, LS_E_IO, "%s", zip_strerror(zip));
    return LS_OK;
}

static ls_status write_members(zip_t *zip, ls_value *kept, const ls_value *dict, ls_error *error) {
    for (size_t i = 0; i < ls_length(dict); i++) {
        const ls_value *key = ls_key(dict, i);
        if (ls_value_kind(key) != LS_STRING || strlen(ls_as_string(key)) != ls_length(key))
            return ls_fail(error, LS_E_FORMAT, "the keys of a .npz file must be plain strings");
        const ls_status status =
            write_member(zip, kept, ls_as_string(key), ls_item(dict, i), error);
        if (status == LS_OK) continue;
        ls_error_prefix(error, "%s", ls_as_string(key));
        return status;
    }
    return LS_OK;
}

ls_status ls_npz_write(const ls_value *value, const char *file, ls_error *error) {
    if (ls_value_kind(value) != LS_DICT || !ls_length(value))
        return ls_fail(error, LS_E_FORMAT,
                       "a .npz file holds a dict of one or more tensors: write .npy or .json");
    LS_AUTO(char) *folder = ls_file_folder(file);
    LS_AUTO(ls_value) *kept = ls_container(LS_LIST, 0, NULL);
    if (!folder || !kept) return ls_fail_memory(error);
    LS_TRY(ls_folder_make(folder, error));
    /* libzip writes under a temporary name, then renames. */
    LS_AUTO(zip_t) *zip = zip_open(file, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    if (!zip) return ls_fail_errno(error, "cannot open it");
    LS_TRY(write_members(zip, kept, value, error));
    if (zip_close(zip) != 0) return ls_fail(error, LS_E_IO, "%s", zip_strerror(zip));
    zip = NULL;
    return LS_OK;
}
