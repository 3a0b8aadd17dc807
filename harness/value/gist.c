#include "value/gist.h"

#include "value/tensor.h"
#include <string.h>

enum { LEAST_WIDTH = 16, MOST_ITEMS = 1 << 24 }; /* A view can have far more than memory holds. */

static size_t count_of(const ls_value *value) {
    return ls_value_kind(value) == LS_TENSOR ? ls_tensor_count(value) : ls_length(value);
}

static bool are_same(const ls_value *value, size_t first, size_t second) {
    if (ls_value_kind(value) == LS_STRING)
        return ls_as_string(value)[first] == ls_as_string(value)[second];
    if (ls_value_kind(value) == LS_LIST)
        return ls_value_identical(ls_item(value, first), ls_item(value, second));
    return !memcmp(ls_tensor_element(value, first), ls_tensor_element(value, second),
                   ls_dtype_size(ls_tensor_dtype(value)));
}

static size_t end_of_run(const ls_value *value, size_t start) {
    size_t end = start + 1;
    while (end < count_of(value) && are_same(value, start, end)) end++;
    return end;
}

/* The position of an item that makes up at least half, by Boyer and Moore's vote; or SIZE_MAX. */
static size_t find_majority(const ls_value *value) {
    const size_t count = count_of(value);
    size_t leader = 0, lead = 0, votes = 0;
    for (size_t i = 0; i < count; i++) {
        if (lead == 0) leader = i;
        lead = are_same(value, leader, i) ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; i < count; i++) votes += are_same(value, leader, i);
    return 2 * votes >= count ? leader : SIZE_MAX;
}

static void add_item(ls_text *text, const ls_value *value, size_t position, size_t width) {
    if (ls_value_kind(value) == LS_LIST)
        ls_text_add_gist(text, ls_item(value, position), width / 2);
    else
        ls_text_add_element(text, ls_tensor_dtype(value), ls_tensor_element(value, position));
}

static void add_index(ls_text *text, const ls_value *value, size_t position) {
    const size_t rank = ls_tensor_rank(value);
    size_t stride = count_of(value);
    ls_text_add(text, "[");
    for (size_t axis = 0; axis + 1 < rank; axis++) {
        stride /= (size_t)ls_tensor_shape(value)[axis];
        ls_text_printf(text, "%zu, ", position / stride);
        position %= stride;
    }
    ls_text_printf(text, "%zu]", position);
}

static void add_exceptions(ls_text *text, const ls_value *value, size_t usual, size_t width) {
    const size_t limit = text->length + width;
    ls_text_add(text, "all ");
    add_item(text, value, usual, width);
    const char *lead = " but ";
    for (size_t start = 0, end; start < count_of(value); start = end) {
        end = end_of_run(value, start);
        if (are_same(value, usual, start)) continue;
        ls_text_add(text, lead);
        if (text->length >= limit) {
            ls_text_add(text, "...");
            break;
        }
        lead = ", ";
        add_index(text, value, start);
        if (end - start > 1) {
            ls_text_add(text, "..");
            add_index(text, value, end - 1);
        }
        ls_text_add(text, " = ");
        add_item(text, value, start, width);
    }
    ls_text_add(text, " (");
    if (ls_value_kind(value) == LS_TENSOR)
        ls_text_add_tensor_type(text, value);
    else
        ls_text_printf(text, "%zu items", count_of(value));
    ls_text_add(text, ")");
}

static void add_part(ls_text *text, const ls_value *string, size_t start, size_t end,
                     size_t width) {
    LS_AUTO(ls_value) *part = ls_string_n(ls_as_string(string) + start, end - start);
    text->failed |= !part;
    if (start > 0) ls_text_add(text, " + ");
    ls_text_add_value(text, part, width);
}

static void add_runs(ls_text *text, const ls_value *string, size_t width) {
    enum { LONG_RUN = 16 };
    const size_t limit = text->length + width, count = count_of(string);
    size_t done = 0;
    for (size_t start = 0, end; start < count && text->length < limit; start = end) {
        end = end_of_run(string, start);
        if (end - start < LONG_RUN) continue;
        if (start > done) add_part(text, string, done, start, width / 2);
        add_part(text, string, start, start + 1, width);
        ls_text_printf(text, " * %zu", end - start);
        done = end;
    }
    if (done < count) add_part(text, string, done, count, done ? width / 2 : width);
}

static bool is_zero(const ls_value *value) {
    const ls_kind kind = ls_value_kind(value);
    return kind == LS_NULL || (kind == LS_INT && ls_as_int(value) == 0);
}

/* A shrunk struct is mostly zeroes, which would crowd out the fields that matter. */
static void add_set_fields(ls_text *text, const ls_value *fields, size_t width) {
    const size_t limit = text->length + 2 * width;
    size_t zeroes = 0, nulls = 0, shown = 0;
    ls_text_add(text, "{");
    for (size_t i = 0; i < ls_length(fields); i++) {
        if (is_zero(ls_item(fields, i))) {
            zeroes++;
            nulls += ls_value_kind(ls_item(fields, i)) == LS_NULL;
            continue;
        }
        if (shown++) ls_text_add(text, ", ");
        if (text->length >= limit) {
            ls_text_add(text, "...}");
            return;
        }
        ls_text_add_value(text, ls_key(fields, i), width);
        ls_text_add(text, ": ");
        ls_text_add_gist(text, ls_item(fields, i), width / 2);
    }
    if (zeroes)
        ls_text_printf(text, "%s 0%s", shown ? ", the rest" : "all", nulls ? " or null" : "");
    ls_text_add(text, "}");
}

void ls_text_add_gist(ls_text *text, const ls_value *value, size_t width) {
    const size_t start = text->length;
    const ls_kind kind = ls_value_kind(value);
    ls_text_add_value(text, value, width);
    if (text->length - start < width || width < LEAST_WIDTH || count_of(value) > MOST_ITEMS) return;
    if (kind == LS_DICT) {
        ls_text_truncate(text, start);
        add_set_fields(text, value, width);
        return;
    }
    const bool has_items = (kind == LS_TENSOR || kind == LS_LIST) && count_of(value) > 2;
    const size_t usual = has_items ? find_majority(value) : SIZE_MAX;
    if (usual == SIZE_MAX && kind != LS_STRING) return;
    ls_text_truncate(text, start);
    if (kind == LS_STRING)
        add_runs(text, value, width);
    else
        add_exceptions(text, value, usual, width);
}
