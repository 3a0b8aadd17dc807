/* Eight bytes of length, that much JSON with each tensor's dtype, shape and offsets, then data. */
#include "format/contents.h"

#include "base/error.h"
#include "format/json/json.h"
#include <endian.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

enum { MAX_HEADER = 100000000 }; /* The format's own limit. */

static const char *const dtype_names[] = {
    [LS_B8] = "BOOL", [LS_I8] = "I8",   [LS_I16] = "I16",         [LS_I32] = "I32",
    [LS_I64] = "I64", [LS_U8] = "U8",   [LS_U16] = "U16",         [LS_U32] = "U32",
    [LS_U64] = "U64", [LS_F16] = "F16", [LS_BF16] = "BF16",       [LS_F32] = "F32",
    [LS_F64] = "F64", [LS_C64] = "C64", [LS_F8_E4M3] = "F8_E4M3", [LS_F8_E5M2] = "F8_E5M2",
};

/* These are read as their bytes, and so compared exactly. */
static const struct {
    const char *name;
    int64_t bits;
} foreign_dtypes[] = {{"F8_E8M0", 8}, {"F8_E4M3FNUZ", 8}, {"F8_E5M2FNUZ", 8},
                      {"F6_E2M3", 6}, {"F6_E3M2", 6},     {"F4", 4}};

typedef struct extent {
    size_t start, end;
} extent;
LS_DEFINE_AUTO(extent, free)

/* The last axis becomes bytes. If its rows share bytes, the whole array becomes one row. */
static ls_status take_as_bytes(ls_array *array, const char *name, int64_t bits, ls_error *error) {
    LS_AUTO_TEXT type = {0};
    ls_text_printf(&type, "%s[", name);
    int64_t all_bits = bits;
    bool too_large = false;
    for (size_t axis = 0; axis < array->rank; axis++) {
        ls_text_printf(&type, "%s%" PRId64, axis ? ", " : "", array->shape[axis]);
        too_large |= __builtin_mul_overflow(all_bits, array->shape[axis], &all_bits);
    }
    ls_text_add(&type, "]");
    if (type.failed) return ls_fail_memory(error);
    if (too_large || type.length >= sizeof array->foreign_type)
        return ls_fail(error, LS_E_LIMIT, "its shape is too large for the dtype %s", name);
    if (all_bits % CHAR_BIT)
        return ls_fail(error, LS_E_FORMAT, "%s is not a whole number of bytes: save it again",
                       type.data);
    memcpy(array->foreign_type, type.data, type.length + 1);
    array->dtype = LS_U8;
    if (bits == CHAR_BIT || !all_bits) return LS_OK;
    const int64_t row_bits = array->shape[array->rank - 1] * bits;
    if (row_bits % CHAR_BIT) array->rank = 1;
    array->shape[array->rank - 1] = (row_bits % CHAR_BIT ? all_bits : row_bits) / CHAR_BIT;
    return LS_OK;
}

static ls_status read_dtype(ls_array *array, const char *name, ls_error *error) {
    for (size_t i = 0; name && i < LS_LENGTH_OF(dtype_names); i++) {
        array->dtype = (ls_dtype)i;
        if (dtype_names[i] && strcmp(dtype_names[i], name) == 0) return LS_OK;
    }
    for (size_t i = 0; name && i < LS_LENGTH_OF(foreign_dtypes); i++)
        if (strcmp(foreign_dtypes[i].name, name) == 0)
            return take_as_bytes(array, name, foreign_dtypes[i].bits, error);
    return ls_fail(error, LS_E_FORMAT, "the dtype %s is not supported", name ? name : "given");
}

static bool read_sizes(int64_t *out, const ls_value *list, size_t least, size_t most) {
    if (ls_value_kind(list) != LS_LIST || ls_length(list) < least || ls_length(list) > most)
        return false;
    for (size_t i = 0; i < ls_length(list); i++) {
        out[i] = ls_as_int(ls_item(list, i));
        if (ls_value_kind(ls_item(list, i)) != LS_INT || out[i] < 0) return false;
    }
    return true;
}

/* `data` is the part of the file that the offsets count from. */
static ls_status read_entry(ls_array *array, const ls_value *entry, extent data, ls_error *error) {
    int64_t offsets[2] = {0};
    if (!read_sizes(array->shape, ls_field(entry, "shape"), 0, LS_MAX_FILE_RANK) ||
        !read_sizes(offsets, ls_field(entry, "data_offsets"), 2, 2) || offsets[0] > offsets[1])
        return ls_fail(error, LS_E_FORMAT, "its shape or offsets are damaged");
    array->rank = ls_length(ls_field(entry, "shape"));
    LS_TRY(read_dtype(array, ls_as_string(ls_field(entry, "dtype")), error));
    if ((size_t)offsets[1] > data.end - data.start)
        return ls_fail(error, LS_E_FORMAT,
                       "the file is cut short: this tensor ends at byte %zu of %zu bytes of data; "
                       "save or copy it again",
                       (size_t)offsets[1], data.end - data.start);
    const size_t size = ls_dtype_size(array->dtype);
    array->offset = data.start + (size_t)offsets[0];
    array->swapped = BYTE_ORDER != LITTLE_ENDIAN && size > 1;
    return ls_array_measure(array, size, (uint64_t)(offsets[1] - offsets[0]), error);
}

static int by_position(const void *left, const void *right) {
    const extent *a = left, *b = right;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

/* Bytes outside every tensor would never be compared. */
static ls_status check_coverage(const ls_value *arrays, extent data, ls_error *error) {
    const size_t count = ls_length(arrays);
    LS_AUTO(extent) *extents = calloc(count + 1, sizeof *extents);
    if (!extents) return ls_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const ls_array *array = ls_as_array(ls_item(arrays, i));
        extents[i] = (extent){array->offset, array->offset + ls_array_bytes(array)};
    }
    qsort(extents, count, sizeof *extents, by_position);
    extents[count].start = data.end;
    for (size_t i = 0, end = data.start; i <= count; end = extents[i++].end)
        if (extents[i].start != end)
            return ls_fail(error, LS_E_FORMAT,
                           "the header's offsets overlap, or leave data out, at byte %zu", end);
    return LS_OK;
}

static ls_status read_entries(ls_contents *contents, const ls_value *header, extent data,
                              ls_error *error) {
    contents->value = ls_container(LS_DICT, 0, NULL);
    if (!contents->value) return ls_fail_memory(error);
    contents->metadata = ls_value_ref(ls_field(header, LS_METADATA));
    for (size_t i = 0; i < ls_length(header); i++) {
        const char *name = ls_as_string(ls_key(header, i));
        if (strcmp(name, LS_METADATA) == 0) continue;
        ls_array array = {.file = contents->file, .mapping = &contents->mapping};
        const ls_status status = read_entry(&array, ls_item(header, i), data, error);
        if (status != LS_OK) {
            ls_error_prefix(error, "%s", name);
            return status;
        }
        if (ls_put_field(contents->value, name, ls_array_value(&array)) != LS_OK)
            return ls_fail_memory(error);
    }
    return check_coverage(contents->value, data, error);
}

ls_status ls_safetensors_read(ls_contents *contents, ls_error *error) {
    const ls_slice bytes = contents->mapping.bytes;
    uint64_t length = 0;
    if (bytes.length >= sizeof length) memcpy(&length, bytes.data, sizeof length);
    length = le64toh(length);
    if (bytes.length < sizeof length || length > bytes.length - sizeof length)
        return ls_fail(error, LS_E_FORMAT,
                       "its header is longer than the file: it is cut short, or not safetensors");
    if (length > MAX_HEADER)
        return ls_fail(error, LS_E_LIMIT, "its header is longer than the limit of %d bytes",
                       MAX_HEADER);
    LS_AUTO(ls_value) *header = NULL;
    const ls_status status =
        ls_json_parse(&header, (ls_slice){bytes.data + sizeof length, length}, error);
    if (status != LS_OK) {
        ls_error_prefix(error, "its header is damaged");
        return status;
    }
    if (ls_value_kind(header) != LS_DICT)
        return ls_fail(error, LS_E_FORMAT, "its header is not a JSON object");
    return read_entries(contents, header, (extent){sizeof length + length, bytes.length}, error);
}
