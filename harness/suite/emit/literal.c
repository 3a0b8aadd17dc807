#include "suite/emit/literal.h"

#include "value/tensor.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LINE_WIDTH = 84 };
static const char NEW_LINE[] = "\n            ";

static const struct {
    const char *constant;
    const char *c_type; /* Of one part; the bits, for a float that C has no type for. */
} DTYPES[] = {
    [LS_B8] = {"LS_B8", "uint8_t"},           [LS_I8] = {"LS_I8", "int8_t"},
    [LS_I16] = {"LS_I16", "int16_t"},         [LS_I32] = {"LS_I32", "int32_t"},
    [LS_I64] = {"LS_I64", "int64_t"},         [LS_U8] = {"LS_U8", "uint8_t"},
    [LS_U16] = {"LS_U16", "uint16_t"},        [LS_U32] = {"LS_U32", "uint32_t"},
    [LS_U64] = {"LS_U64", "uint64_t"},        [LS_F16] = {"LS_F16", "uint16_t"},
    [LS_BF16] = {"LS_BF16", "uint16_t"},      [LS_F32] = {"LS_F32", "float"},
    [LS_F64] = {"LS_F64", "double"},          [LS_C64] = {"LS_C64", "float"},
    [LS_C128] = {"LS_C128", "double"},        [LS_F8_E4M3] = {"LS_F8_E4M3", "uint8_t"},
    [LS_F8_E5M2] = {"LS_F8_E5M2", "uint8_t"},
};

void ls_text_add_c_string(ls_text *text, const char *bytes, size_t length) {
    ls_text_add(text, "\"");
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        const bool starts_trigraph = byte == '?' && i > 0 && bytes[i - 1] == '?';
        if (byte == '"' || byte == '\\' || starts_trigraph)
            ls_text_printf(text, "\\%c", byte);
        else if (isascii(byte) && isprint(byte))
            ls_text_add_bytes(text, &byte, 1);
        else
            ls_text_printf(text, "\\%03o", byte);
    }
    ls_text_add(text, "\"");
}

static void add_separator(ls_text *text) {
    const char *line = text->length ? memrchr(text->data, '\n', text->length) : NULL;
    const size_t width = line ? (size_t)(text->data + text->length - line) : text->length;
    ls_text_add(text, ",");
    ls_text_add(text, width > LINE_WIDTH ? NEW_LINE : " ");
}

static void add_signed(ls_text *text, int64_t number) {
    if (number == INT64_MIN)
        ls_text_add(text, "INT64_MIN");
    else
        ls_text_printf(text, "%" PRId64, number);
}

static void add_unsigned(ls_text *text, uint64_t number) {
    ls_text_printf(text, "%" PRIu64 "%s", number, number > INT64_MAX ? "u" : "");
}

/* C11 has no way to write a NaN's payload, but gcc and clang do. */
static void add_nan(ls_text *text, uint64_t bits, bool is_single) {
    const uint64_t quiet = UINT64_C(1) << (is_single ? 22 : 51);
    const uint64_t payload = bits & (quiet - 1);
    if (bits >> (is_single ? 31 : 63)) ls_text_add(text, "-");
    if (!payload)
        ls_text_add(text, "NAN");
    else
        ls_text_printf(text, "__builtin_nan%s%s(\"%#" PRIx64 "\")", bits & quiet ? "" : "s",
                       is_single ? "f" : "", payload);
}

/* An f32 or an f64. */
static void add_real(ls_text *text, ls_dtype dtype, const void *element) {
    const double number = ls_element_load(dtype, element);
    if (isnan(number)) {
        add_nan(text, ls_element_load_bits(dtype, element), dtype == LS_F32);
    } else if (isinf(number)) {
        ls_text_add(text, number < 0 ? "-INFINITY" : "INFINITY");
    } else {
        const size_t start = text->length;
        ls_text_add_element(text, dtype, element);
        if (!strpbrk(ls_text_string(text) + start, ".e")) ls_text_add(text, ".0");
        if (dtype == LS_F32) ls_text_add(text, "f");
    }
}

static void add_number(ls_text *text, ls_dtype dtype, const void *element) {
    const uint64_t bits = ls_element_load_bits(dtype, element);
    if (dtype == LS_F32 || dtype == LS_F64)
        add_real(text, dtype, element);
    else if (ls_dtype_is_float(dtype))
        ls_text_printf(text, "0x%" PRIx64, bits);
    else if (ls_dtype_is_signed(dtype))
        add_signed(text, (int64_t)bits);
    else
        add_unsigned(text, bits);
}

static void add_elements(ls_text *text, const ls_value *tensor) {
    const ls_dtype dtype = ls_tensor_dtype(tensor), part = ls_dtype_part(dtype);
    ls_text_add(text, "{");
    for (size_t i = 0; i < ls_tensor_count(tensor); i++) {
        const char *element = ls_tensor_element(tensor, i);
        for (size_t offset = 0; offset < ls_dtype_size(dtype); offset += ls_dtype_size(part)) {
            if (i || offset) add_separator(text);
            add_number(text, part, element + offset);
        }
    }
    ls_text_add(text, "}");
}

static void add_dtype_and_shape(ls_text *text, const ls_value *tensor) {
    const size_t rank = ls_tensor_rank(tensor);
    ls_text_printf(text, "%s, %s", DTYPES[ls_tensor_dtype(tensor)].constant,
                   rank ? "LS_SHAPE(" : "0, NULL");
    for (size_t i = 0; i < rank; i++)
        ls_text_printf(text, "%" PRId64 "%s", ls_tensor_shape(tensor)[i],
                       i + 1 < rank ? ", " : ")");
}

static void add_tensor(ls_text *text, const ls_value *tensor) {
    ls_text_add(text, "ls_tensor(");
    add_dtype_and_shape(text, tensor);
    if (ls_tensor_count(tensor)) {
        ls_text_printf(text, ", (%s[])", DTYPES[ls_tensor_dtype(tensor)].c_type);
        add_elements(text, tensor);
    } else {
        ls_text_add(text, ", NULL");
    }
    ls_text_add(text, ")");
}

static void add_container(ls_text *text, const ls_value *container, const char *constructor,
                          const char *kind) {
    if (ls_length(container) == 0) {
        ls_text_printf(text, "ls_container(%s, 0, NULL)", kind);
        return;
    }
    ls_text_printf(text, "%s(", constructor);
    for (size_t i = 0; i < ls_length(container); i++) {
        if (i) add_separator(text);
        if (ls_value_kind(container) == LS_DICT) {
            ls_text_add_constructor(text, ls_key(container, i));
            ls_text_add(text, ", ");
        }
        ls_text_add_constructor(text, ls_item(container, i));
    }
    ls_text_add(text, ")");
}

static void add_bytes(ls_text *text, const ls_value *value) {
    const size_t length = ls_length(value);
    const bool is_string = ls_value_kind(value) == LS_STRING;
    const bool is_plain = is_string && strlen(ls_as_string(value)) == length;
    ls_text_add(text, is_plain ? "ls_string(" : is_string ? "ls_string_n(" : "ls_bytes(");
    ls_text_add_c_string(text, ls_as_string(value), length);
    if (!is_plain) ls_text_printf(text, ", %zu", length);
    ls_text_add(text, ")");
}

static void add_int(ls_text *text, const ls_value *value) {
    const bool is_huge = !ls_int_is_negative(value) && ls_as_uint(value) > INT64_MAX;
    ls_text_add(text, is_huge ? "ls_uint(" : "ls_int(");
    if (is_huge)
        add_unsigned(text, ls_as_uint(value));
    else
        add_signed(text, ls_as_int(value));
    ls_text_add(text, ")");
}

static void add_float(ls_text *text, double number) {
    ls_text_add(text, "ls_float(");
    add_real(text, LS_F64, &number);
    ls_text_add(text, ")");
}

void ls_text_add_constructor(ls_text *text, const ls_value *value) {
    switch (ls_value_kind(value)) {
    case LS_NULL: ls_text_add(text, "ls_null()"); break;
    case LS_BOOL: ls_text_add(text, ls_as_bool(value) ? "ls_bool(true)" : "ls_bool(false)"); break;
    case LS_INT: add_int(text, value); break;
    case LS_FLOAT: add_float(text, ls_as_float(value)); break;
    case LS_STRING:
    case LS_BYTES: add_bytes(text, value); break;
    case LS_TENSOR: add_tensor(text, value); break;
    case LS_LIST: add_container(text, value, "ls_list", "LS_LIST"); break;
    case LS_TUPLE: add_container(text, value, "ls_tuple", "LS_TUPLE"); break;
    case LS_DICT: add_container(text, value, "ls_dict", "LS_DICT"); break;
    case LS_SET: add_container(text, value, "ls_set", "LS_SET"); break;
    case LS_CUSTOM: text->failed = true; break;
    }
}

static size_t byte_size(const ls_value *tensor) {
    return ls_tensor_count(tensor) * ls_dtype_size(ls_tensor_dtype(tensor));
}

/* The position of the longest argument that starts where this one does, or SIZE_MAX if no other
 * does. */
static size_t buffer_owner(const ls_value *args, size_t position) {
    const ls_value *tensor = ls_item(args, position);
    size_t owner = SIZE_MAX, sharers = 0;
    for (size_t i = 0; ls_tensor_count(tensor) && i < ls_length(args); i++) {
        const ls_value *other = ls_item(args, i);
        if (!ls_tensor_count(other) || ls_tensor_data(other) != ls_tensor_data(tensor)) continue;
        if (!sharers++ || byte_size(other) > byte_size(ls_item(args, owner))) owner = i;
    }
    return sharers > 1 ? owner : SIZE_MAX;
}

void ls_text_add_shared_buffers(ls_text *text, const ls_value *call, size_t number) {
    const ls_value *args = ls_call_args(call);
    for (size_t i = 0; i < ls_length(args); i++) {
        if (buffer_owner(args, i) != i) continue;
        const ls_value *tensor = ls_item(args, i);
        ls_text_printf(text,
                       "    static %s shared_%zu_%zu[] = ", DTYPES[ls_tensor_dtype(tensor)].c_type,
                       number, i + 1);
        add_elements(text, tensor);
        ls_text_add(text, ";\n");
    }
}

static void add_argument(ls_text *text, const ls_value *args, size_t position, size_t number) {
    const size_t owner = buffer_owner(args, position);
    if (owner == SIZE_MAX) {
        ls_text_add_constructor(text, ls_item(args, position));
        return;
    }
    ls_text_add(text, "ls_tensor_view(");
    add_dtype_and_shape(text, ls_item(args, position));
    ls_text_printf(text, ", NULL, shared_%zu_%zu)", number, owner + 1);
}

static void add_last_argument(ls_text *text, const ls_value *dict) {
    if (!ls_length(dict)) return;
    ls_text_add(text, ",\n        ");
    ls_text_add_constructor(text, dict);
    ls_text_add(text, ")");
}

void ls_text_add_call(ls_text *text, const ls_value *call, size_t number,
                      const ls_signature *signature) {
    const ls_value *args = ls_call_args(call);
    if (ls_length(ls_call_globals(call))) ls_text_add(text, "ls_call_with_globals(");
    if (ls_length(ls_call_kwargs(call))) ls_text_add(text, "ls_call_with_kwargs(");
    ls_text_add(text, ls_length(args) ? "ls_call(" : "ls_call_of(0, NULL");
    for (size_t i = 0; i < ls_length(args); i++) {
        const char *name = signature ? ls_signature_name(signature, i) : NULL;
        ls_text_add(text, i ? ",\n        " : "\n        ");
        if (name) ls_text_printf(text, "/* %s */ ", name);
        add_argument(text, args, i, number);
    }
    ls_text_add(text, ")");
    add_last_argument(text, ls_call_kwargs(call));
    add_last_argument(text, ls_call_globals(call));
}
