/* Values as one line of text that is safe to print. */
#include "value/node.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

enum { STEP_WIDTH = 80, LEAST_PLAIN_EXPONENT = -4, MOST_PLAIN_EXPONENT = 15, DECIMAL = 10 };
/* Smaller whole numbers show every digit: a bf16 of 1024 should not read 1020. */
static const double whole_limit = 1e10;

static bool reads_back(bool *failed, ls_dtype dtype, double number, int digits) {
    LS_AUTO(char) *text = ls_format("%.*e", digits - 1, number);
    *failed |= !text;
    if (!text) return false;
    double element;
    ls_element_store(dtype, &element, ls_parse_double(text, NULL));
    return ls_element_load(dtype, &element) == number;
}

static int fewest_digits(bool *failed, ls_dtype dtype, double number) {
    int too_few = 0, enough = dtype == LS_F64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
    while (enough - too_few > 1) {
        const int middle = (too_few + enough) / 2;
        *(reads_back(failed, dtype, number, middle) ? &enough : &too_few) = middle;
    }
    return enough;
}

static void add_real(ls_text *text, ls_dtype dtype, double number) {
    if (isnan(number)) {
        ls_text_add(text, "nan");
        return;
    }
    if (isinf(number) || (number == trunc(number) && fabs(number) < whole_limit)) {
        ls_text_printf(text, "%.0f", number);
        return;
    }
    const int decimals = fewest_digits(&text->failed, dtype, number) - 1;
    LS_AUTO(char) *scientific = ls_format("%.*e", decimals, number);
    if (!scientific) {
        text->failed = true;
        return;
    }
    const int exponent = (int)strtol(strchr(scientific, 'e') + 1, NULL, DECIMAL);
    if (exponent < LEAST_PLAIN_EXPONENT || exponent > MOST_PLAIN_EXPONENT)
        ls_text_add(text, scientific);
    else
        ls_text_printf(text, "%.*f", decimals > exponent ? decimals - exponent : 0,
                       ls_parse_double(scientific, NULL));
}

void ls_text_add_element(ls_text *text, ls_dtype dtype, const void *element) {
    const ls_dtype part = ls_dtype_part(dtype);
    const uint64_t bits = ls_element_load_bits(part, element);
    if (dtype == LS_B8)
        ls_text_add(text, bits ? "true" : "false");
    else if (ls_dtype_is_signed(dtype))
        ls_text_printf(text, "%" PRId64, (int64_t)bits);
    else if (!ls_dtype_is_float(dtype))
        ls_text_printf(text, "%" PRIu64, bits);
    else
        add_real(text, part, ls_element_load(part, element));
    if (part == dtype) return;
    const double imaginary = ls_element_load(part, (const char *)element + ls_dtype_size(part));
    if (isnan(imaginary) || !signbit(imaginary)) ls_text_add(text, "+");
    add_real(text, part, imaginary);
    ls_text_add(text, "i");
}

typedef struct printer {
    ls_text *text;
    size_t limit; /* Once the text is this long, whatever is open is cut short and closed. */
} printer;

static bool is_full(const printer *out) {
    return out->text->failed || out->text->length >= out->limit;
}

/* Controls, line breaks, and marks that reorder text or cannot be seen. */
static bool needs_escape(utf8proc_int32_t character) {
    const utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
           category == UTF8PROC_CATEGORY_CN;
}

/* Returns how many bytes it took. */
static size_t add_character(ls_text *text, const uint8_t *bytes, size_t length) {
    static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *found = *bytes ? strchr(special, *bytes) : NULL;
    utf8proc_int32_t character;
    const utf8proc_ssize_t size = utf8proc_iterate(bytes, (utf8proc_ssize_t)length, &character);
    if (found)
        ls_text_printf(text, "\\%c", letters[found - special]);
    else if (size > 0 && !needs_escape(character))
        ls_text_add_bytes(text, bytes, (size_t)size);
    else if (size > 1)
        ls_text_printf(text, character > UINT16_MAX ? "\\U%08x" : "\\u%04x", (unsigned)character);
    else
        ls_text_printf(text, "\\x%02x", *bytes);
    return size > 0 ? (size_t)size : 1;
}

static void add_string(printer *out, const ls_value *string) {
    const uint8_t *bytes = (const uint8_t *)string->string.data;
    const size_t length = string->string.length, ellipsis = strlen("...");
    const bool is_bytes = string->kind == LS_BYTES;
    size_t done = 0;
    ls_text_add(out->text, is_bytes ? "b\"" : "\"");
    while (done < length && (!is_full(out) || length - done <= ellipsis))
        done += add_character(out->text, bytes + done, is_bytes ? 1 : length - done);
    ls_text_add(out->text, done < length ? "\"..." : "\"");
}

void ls_text_add_tensor_type(ls_text *text, const ls_value *tensor) {
    ls_text_printf(text, "%s[", ls_dtype_name(tensor->tensor.dtype));
    for (size_t axis = 0; axis < tensor->tensor.rank; axis++)
        ls_text_printf(text, "%s%" PRId64, axis ? ", " : "", tensor->tensor.shape[axis]);
    ls_text_add(text, "]");
}

static void add_repeated(ls_text *text, const char *string, size_t count) {
    for (size_t i = 0; i < count; i++) ls_text_add(text, string);
}

/* How many of the innermost axes start afresh at a row-major position. */
static size_t axes_starting(const ls_value *tensor, size_t position) {
    const size_t rank = tensor->tensor.rank;
    size_t count = 0;
    for (; count < rank; count++) {
        const size_t length = (size_t)tensor->tensor.shape[rank - 1 - count];
        if (position % length) break;
        position /= length;
    }
    return count;
}

static void add_tensor(printer *out, const ls_value *tensor) {
    const size_t count = tensor->tensor.count, rank = tensor->tensor.rank;
    size_t done = 0;
    for (; done < count && (done == 0 || !is_full(out)); done++) {
        add_repeated(out->text, "[", axes_starting(tensor, done));
        ls_text_add_element(out->text, tensor->tensor.dtype, ls_tensor_element(tensor, done));
        add_repeated(out->text, "]", axes_starting(tensor, done + 1));
        if (done + 1 < count) ls_text_add(out->text, ", ");
    }
    if (count == 0) ls_text_add(out->text, "[]");
    if (done < count) {
        ls_text_add(out->text, "...");
        add_repeated(out->text, "]", rank - axes_starting(tensor, done));
    }
    if (done < count || (count == 0 && rank > 1)) {
        ls_text_add(out->text, " ");
        ls_text_add_tensor_type(out->text, tensor);
    }
}

static void add_value(printer *out, const ls_value *value, size_t depth);

static void add_container(printer *out, const ls_value *container, size_t depth) {
    const ls_kind kind = container->kind;
    const size_t count = container->container.count;
    if (kind == LS_SET && count == 0) {
        ls_text_add(out->text, "set()");
        return;
    }
    const char *brackets = kind == LS_LIST ? "[]" : kind == LS_TUPLE ? "()" : "{}";
    ls_text_add_bytes(out->text, brackets, 1);
    for (size_t i = 0; i < count; i++) {
        if (i) ls_text_add(out->text, ", ");
        if (is_full(out)) {
            ls_text_add(out->text, "...");
            break;
        }
        if (kind == LS_DICT) {
            add_value(out, ls_key(container, i), depth + 1);
            ls_text_add(out->text, ": ");
        }
        add_value(out, ls_item(container, i), depth + 1);
    }
    if (kind == LS_TUPLE && count == 1) ls_text_add(out->text, ",");
    ls_text_add(out->text, brackets + 1);
}

static void add_custom(printer *out, const ls_value *custom, size_t depth) {
    LS_AUTO(ls_value) *parts = NULL;
    ls_text_printf(out->text, "%s(", custom->custom.type->name);
    if (!is_full(out) && ls_custom_parts(&parts, custom, NULL) == LS_OK)
        add_value(out, parts, depth + 1);
    else
        ls_text_add(out->text, "...");
    ls_text_add(out->text, ")");
}

/* With a point, so that 1.0 does not read as the int 1. */
static void add_float(ls_text *text, double number) {
    const size_t start = text->length;
    add_real(text, LS_F64, number);
    if (!text->failed && isfinite(number) && !strpbrk(text->data + start, ".e"))
        ls_text_add(text, ".0");
}

static void add_value(printer *out, const ls_value *value, size_t depth) {
    const ls_kind kind = ls_value_kind(value);
    if (depth >= LS_MAX_DEPTH && (kind == LS_CUSTOM || ls_is_container(value))) out->limit = 0;
    switch (kind) {
    case LS_NULL: ls_text_add(out->text, "null"); break;
    case LS_BOOL: ls_text_add(out->text, value->integer.bits ? "true" : "false"); break;
    case LS_INT:
        ls_text_add_element(out->text, value->integer.negative ? LS_I64 : LS_U64,
                            &value->integer.bits);
        break;
    case LS_FLOAT: add_float(out->text, value->real); break;
    case LS_STRING:
    case LS_BYTES: add_string(out, value); break;
    case LS_TENSOR: add_tensor(out, value); break;
    case LS_CUSTOM: add_custom(out, value, depth); break;
    default: add_container(out, value, depth); break;
    }
}

void ls_text_add_value(ls_text *text, const ls_value *value, size_t width) {
    const bool whole = width == 0 || width > SIZE_MAX - text->length;
    add_value(&(printer){text, whole ? SIZE_MAX : text->length + width}, value, 0);
}

void ls_text_add_step(ls_text *text, const ls_value *container, size_t position) {
    const ls_value *key = ls_key(container, position);
    ls_text_add(text, "[");
    /* Places are matched against patterns, so a name is never shortened. */
    if (key)
        ls_text_add_value(text, key, key->kind == LS_STRING ? 0 : STEP_WIDTH);
    else
        ls_text_printf(text, "%zu", position);
    ls_text_add(text, "]");
}

char *ls_value_text(const ls_value *value, size_t width) {
    ls_text text = {0};
    ls_text_add_value(&text, value, width);
    return ls_text_take(&text);
}
