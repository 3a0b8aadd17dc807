/* The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 5), } */
#include "format/array/npy.h"

#include "base/error.h"
#include "format/number.h"
#include <endian.h>
#include <inttypes.h>
#include <string.h>

enum { MAGIC_LENGTH = sizeof LS_NPY_MAGIC - 1, VERSION_END = MAGIC_LENGTH + 2, LAST_VERSION = 3 };
enum { DATA_ALIGNMENT = 64 };

static const char native_order = BYTE_ORDER == LITTLE_ENDIAN ? '<' : '>';

static const char *const codes[] = {
    [LS_B8] = "b1",  [LS_I8] = "i1",  [LS_I16] = "i2", [LS_I32] = "i4",   [LS_I64] = "i8",
    [LS_U8] = "u1",  [LS_U16] = "u2", [LS_U32] = "u4", [LS_U64] = "u8",   [LS_F16] = "f2",
    [LS_F32] = "f4", [LS_F64] = "f8", [LS_C64] = "c8", [LS_C128] = "c16",
};

/* Each take_ function moves past what it finds, and the space before it. */
static bool take(ls_slice *rest, const char *word) {
    *rest = ls_slice_trim(*rest);
    if (!ls_slice_starts_with(*rest, word)) return false;
    *rest = ls_slice_from(*rest, strlen(word));
    return true;
}

static bool take_string(ls_slice *out, ls_slice *rest) {
    if (!take(rest, "'") && !take(rest, "\"")) return false;
    const char *end = memchr(rest->data, rest->data[-1], rest->length);
    if (!end) return false;
    *out = (ls_slice){rest->data, (size_t)(end - rest->data)};
    *rest = ls_slice_from(*rest, out->length + 1);
    return true;
}

static bool take_size(int64_t *out, ls_slice *rest) {
    *rest = ls_slice_trim(*rest);
    const size_t digits = ls_count_digits(*rest, 0);
    *out = 0;
    for (size_t i = 0; i < digits; i++)
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, rest->data[i] - '0', out))
            return false;
    *rest = ls_slice_from(*rest, digits);
    take(rest, "L"); /* Python 2 wrote this after long integers. */
    return digits;
}

static bool take_shape(ls_array *array, ls_slice *rest) {
    if (!take(rest, "(")) return false;
    for (array->rank = 0; !take(rest, ")");) {
        if (array->rank == LS_MAX_FILE_RANK || !take_size(&array->shape[array->rank++], rest))
            return false;
        if (!take(rest, ",")) return take(rest, ")");
    }
    return true;
}

static bool parse_string_type(ls_npy_header *header, ls_slice code) {
    const size_t character_size = take(&code, "U") ? sizeof(uint32_t) : take(&code, "S");
    int64_t length;
    if (!character_size || !take_size(&length, &code) || code.length || length < 1 ||
        length > LS_MAX_HELD_BYTES)
        return false;
    header->character_size = character_size;
    header->string_size = (size_t)length * character_size;
    return true;
}

static ls_status parse_type(ls_npy_header *header, ls_slice descr, ls_error *error) {
    const char order = ls_slice_at(descr, 0);
    const ls_slice code = ls_slice_from(descr, order && strchr("<>|=", order));
    header->array.swapped = (order == '<' || order == '>') && order != native_order;
    for (size_t i = 0; i < LS_LENGTH_OF(codes); i++) {
        if (!codes[i] || !ls_slices_equal(code, (ls_slice){codes[i], strlen(codes[i])})) continue;
        header->array.dtype = (ls_dtype)i;
        if (ls_dtype_size(header->array.dtype) == 1) header->array.swapped = false;
        return LS_OK;
    }
    if (parse_string_type(header, code)) return LS_OK;
    if (ls_slice_at(code, 0) == 'O')
        return ls_fail(error, LS_E_FORMAT,
                       "it holds pickled Python objects, which are never loaded because they can "
                       "run code. Convert them in Python: save each numeric array by name with "
                       "numpy.savez, or other data as JSON");
    return ls_fail(error, LS_E_FORMAT,
                   "the dtype '%.*s' is not supported: convert it with astype(), or save bf16 and "
                   "fp8 as .safetensors",
                   LS_EXCERPT(descr));
}

static ls_status parse_fields(ls_npy_header *header, ls_slice rest, ls_error *error) {
    ls_slice key, descr = {"", 0};
    bool has_order = false, has_shape = false, sound = take(&rest, "{");
    while (sound && take_string(&key, &rest)) {
        sound = take(&rest, ":");
        if (ls_slice_is(key, "descr")) {
            if (take(&rest, "["))
                return ls_fail(error, LS_E_FORMAT,
                               "structured arrays are not supported: save the fields with "
                               "numpy.savez(FILE, **{name: a[name] for name in a.dtype.names})");
            sound = sound && take_string(&descr, &rest);
        } else if (ls_slice_is(key, "fortran_order")) {
            header->array.column_major = take(&rest, "True");
            sound = has_order = sound && (header->array.column_major || take(&rest, "False"));
        } else {
            sound = has_shape =
                sound && ls_slice_is(key, "shape") && take_shape(&header->array, &rest);
        }
        if (!take(&rest, ",")) break;
    }
    if (!sound || !descr.length || !has_order || !has_shape || !take(&rest, "}") || rest.length)
        return ls_fail(error, LS_E_FORMAT, "the .npy header is damaged: save or copy it again");
    return parse_type(header, descr, error);
}

static ls_status cut_short(ls_error *error) {
    return ls_fail(error, LS_E_FORMAT, "it is cut short inside its header: save or copy it again");
}

ls_status ls_npy_parse_header(ls_npy_header *out, ls_slice start, uint64_t total, ls_error *error) {
    *out = (ls_npy_header){0};
    if (start.length < VERSION_END + sizeof(uint32_t)) return cut_short(error);
    if (!ls_slice_starts_with(start, LS_NPY_MAGIC))
        return ls_fail(error, LS_E_FORMAT,
                       "it does not start as a .npy file does: write it with numpy.save, or give "
                       "a bare dump another extension and use --raw");
    const unsigned version = (unsigned char)start.data[MAGIC_LENGTH];
    if (version < 1 || version > LAST_VERSION)
        return ls_fail(error, LS_E_FORMAT, "it is in version %u of .npy, and only 1 to %d are read",
                       version, LAST_VERSION);
    const size_t field = version == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    uint32_t length = 0;
    memcpy(&length, start.data + VERSION_END, field);
    const ls_slice fields = {start.data + VERSION_END + field, le32toh(length)};
    const size_t end = VERSION_END + field + fields.length;
    if (end > total) return cut_short(error);
    if (end > LS_NPY_MAX_HEADER)
        return ls_fail(error, LS_E_LIMIT, "its header is longer than the limit of %d bytes",
                       LS_NPY_MAX_HEADER);
    LS_TRY(parse_fields(out, fields, error));
    out->array.offset = end;
    const size_t size = out->string_size ? out->string_size : ls_dtype_size(out->array.dtype);
    return ls_array_measure(&out->array, size, total - end, error);
}

ls_status ls_npy_write_header(ls_text *out, const ls_value *tensor, ls_error *error) {
    const ls_dtype dtype = ls_tensor_dtype(tensor);
    if ((size_t)dtype >= LS_LENGTH_OF(codes) || !codes[dtype])
        return ls_fail(error, LS_E_FORMAT, "NumPy has no dtype for %s: convert the tensor to f32",
                       ls_dtype_name(dtype));
    if (ls_tensor_rank(tensor) > LS_MAX_FILE_RANK)
        return ls_fail(error, LS_E_LIMIT, "NumPy allows at most %d dimensions", LS_MAX_FILE_RANK);
    LS_AUTO_TEXT fields = {0};
    ls_text_printf(&fields, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                   ls_dtype_size(dtype) == 1 ? '|' : native_order, codes[dtype]);
    for (size_t axis = 0; axis < ls_tensor_rank(tensor); axis++)
        ls_text_printf(&fields, "%" PRId64 ", ", ls_tensor_shape(tensor)[axis]);
    ls_text_add(&fields, "), }");
    const size_t used = VERSION_END + sizeof(uint16_t) + fields.length;
    ls_text_printf(&fields, "%*s", (int)(DATA_ALIGNMENT - used % DATA_ALIGNMENT), "\n");

    const uint16_t length = htole16((uint16_t)fields.length);
    ls_text_add_bytes(out, LS_NPY_MAGIC "\1\0", VERSION_END);
    ls_text_add_bytes(out, &length, sizeof length);
    ls_text_add(out, ls_text_string(&fields));
    return fields.failed || out->failed ? ls_fail_memory(error) : LS_OK;
}
