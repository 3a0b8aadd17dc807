#include "format/array/npy.h"

#include "base/error.h"
#include "base/file.h"
#include "format/contents.h"
#include "value/tensor.h"
#include <byteswap.h>
#include <string.h>
#include <utf8proc.h>

/* NumPy pads each string with NULs, and stores a U string as UTF-32. */
static ls_value *string_value(const ls_npy_header *header, const char *element) {
    LS_AUTO_TEXT text = {0};
    if (header->character_size == 1) ls_text_add_bytes(&text, element, header->string_size);
    for (size_t at = 0; header->character_size > 1 && at < header->string_size;) {
        uint32_t character;
        memcpy(&character, element + at, sizeof character);
        at += sizeof character;
        if (header->array.swapped) character = bswap_32(character);
        utf8proc_uint8_t encoded[sizeof character];
        const utf8proc_ssize_t length = utf8proc_encode_char((utf8proc_int32_t)character, encoded);
        if (length)
            ls_text_add_bytes(&text, encoded, (size_t)length);
        else
            ls_text_printf(&text, "\\U%08x", character);
    }
    while (text.length && !text.data[text.length - 1]) text.length--;
    return text.failed ? NULL : ls_string_n(ls_text_string(&text), text.length);
}

/* `extent` is the bytes of all the axes from this one on, or of all before it if column-major. */
static ls_value *string_lists(const ls_npy_header *header, size_t axis, const char *first,
                              size_t extent) {
    const ls_array *array = &header->array;
    if (axis == array->rank) return string_value(header, first);
    const size_t length = (size_t)array->shape[axis];
    const size_t step = array->column_major ? extent : extent / length;
    const size_t next = array->column_major ? extent * length : step;
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < length; i++)
        if (ls_append(list, string_lists(header, axis + 1, first + i * step, next)) != LS_OK)
            return NULL;
    return LS_TAKE(list);
}

ls_status ls_npy_strings(ls_value **out, const ls_npy_header *header, const char *elements,
                         ls_error *error) {
    const ls_array *array = &header->array;
    const size_t extent = header->string_size * (array->column_major ? 1 : array->count);
    *out =
        array->count ? string_lists(header, 0, elements, extent) : ls_container(LS_LIST, 0, NULL);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_npy_read(ls_contents *contents, ls_error *error) {
    const ls_slice bytes = contents->mapping.bytes;
    ls_npy_header header;
    LS_TRY(ls_npy_parse_header(&header, bytes, bytes.length, error));
    if (header.string_size)
        return ls_npy_strings(&contents->value, &header, bytes.data + header.array.offset, error);
    header.array.file = contents->file;
    header.array.mapping = &contents->mapping;
    contents->value = ls_array_value(&header.array);
    return contents->value ? LS_OK : ls_fail_memory(error);
}

ls_status ls_npy_tensor(ls_value **out, const ls_value *value, ls_error *error) {
    const uint64_t magnitude = ls_as_uint(value);
    switch (ls_value_kind(value)) {
    case LS_TENSOR:
        *out = ls_tensor_is_contiguous(value) ? ls_value_ref(value) : ls_tensor_clone(value);
        break;
    case LS_BOOL: *out = ls_tensor(LS_B8, 0, NULL, &(uint8_t){ls_as_bool(value)}); break;
    case LS_FLOAT: *out = ls_tensor(LS_F64, 0, NULL, &(double){ls_as_float(value)}); break;
    case LS_INT:
        *out = magnitude > INT64_MAX ? ls_tensor(LS_U64, 0, NULL, &magnitude)
                                     : ls_tensor(LS_I64, 0, NULL, &(int64_t){ls_as_int(value)});
        break;
    default:
        return ls_fail(error, LS_E_FORMAT,
                       "a NumPy array holds a tensor or a number, not a %s: write .json instead",
                       ls_kind_name(ls_value_kind(value)));
    }
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_npy_write(const ls_value *value, const char *file, ls_error *error) {
    LS_AUTO(ls_value) *tensor = NULL;
    LS_TRY(ls_npy_tensor(&tensor, value, error));
    LS_AUTO_TEXT header = {0};
    LS_TRY(ls_npy_write_header(&header, tensor, error));
    ls_staged_file staged;
    LS_TRY(ls_staged_open(&staged, file, error));
    const size_t length = ls_tensor_size(tensor);
    ls_status status = ls_staged_write(&staged, header.data, header.length, error);
    if (status == LS_OK) status = ls_staged_write(&staged, ls_tensor_data(tensor), length, error);
    return ls_staged_close(&staged, status, error);
}
