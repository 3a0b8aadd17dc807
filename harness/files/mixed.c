/* Text has no dtype, so against a binary tensor its numbers are read as that tensor's. */
#include "files/file_pair.h"

#include "compare/rules.h"
#include "compare/tally.h"
#include "files/text_tree.h"
#include "value/tensor.h"
#include <math.h>
#include <string.h>

typedef struct numbers {
    ls_packed lists;
    size_t rank;
    int64_t shape[LS_MAX_FILE_RANK];
    bool is_reference;
    bool exact; /* Whether an integer must be held as it is, not rounded. */
    size_t stored;
    bool failed; /* For want of memory. */
} numbers;

/* False unless the lists are rectangular. An empty list has any axes that follow in `like`. */
static bool find_shape(numbers *text, const ls_array *like) {
    text->rank = like->rank;
    memcpy(text->shape, like->shape, sizeof text->shape);
    return ls_packed_has_shape(text->lists, text->rank, text->shape) ||
           ls_packed_find_shape(&text->rank, text->shape, LS_MAX_FILE_RANK, text->lists);
}

/* Rounding is part of reading; overflow is not. */
static bool store_real(ls_dtype dtype, void *element, double number) {
    ls_element_store(dtype, element, number);
    const double stored = ls_element_load(dtype, element);
    return isfinite(stored) || stored == number || isnan(number);
}

static bool store_integer(ls_dtype dtype, void *element, const ls_value *number) {
    const double real = ls_as_float(number);
    const bool negative = real < 0;
    const bool whole = real == trunc(real) && real >= -0x1p63 && real < 0x1p64;
    if (ls_value_kind(number) == LS_FLOAT && !whole) return false;
    const uint64_t bits = negative ? (uint64_t)ls_as_int(number) : ls_as_uint(number);
    ls_element_store_bits(dtype, element, bits);
    if (dtype == LS_B8) return bits <= 1;
    const bool reads_negative = ls_dtype_is_signed(dtype) && bits > INT64_MAX;
    return ls_element_load_bits(dtype, element) == bits && reads_negative == negative;
}

/* Whether a float that was stored for an integer is that integer. */
static bool is_unrounded(double stored, const ls_value *integer) {
    return stored < 0 ? stored == (long double)ls_as_int(integer)
                      : stored == (long double)ls_as_uint(integer);
}

/* False if the dtype cannot hold an item, such as 1.5 or 300 for i8. */
static bool store_all(ls_value *tensor, numbers *text, ls_packed part) {
    if (ls_packed_is_list(part)) {
        for (ls_packed_items each = ls_packed_items_of(part); ls_packed_next(&each);)
            if (!store_all(tensor, text, each.item)) return false;
        return true;
    }
    const ls_dtype dtype = ls_tensor_dtype(tensor);
    void *element = ls_tensor_element(tensor, text->stored++);
    /* As pandas writes it. */
    if (part.kind == LS_PACKED_BLANK && ls_dtype_is_float(dtype))
        return store_real(dtype, element, NAN);
    LS_AUTO(ls_value) *item = ls_unpack(part);
    text->failed |= !item;
    const ls_kind kind = ls_value_kind(item);
    if (kind != LS_INT && kind != LS_FLOAT && !(kind == LS_BOOL && dtype == LS_B8)) return false;
    if (!ls_dtype_is_float(dtype)) return store_integer(dtype, element, item);
    return store_real(dtype, element, ls_as_float(item)) &&
           (kind != LS_INT || !text->exact || is_unrounded(ls_element_load(dtype, element), item));
}

static ls_value *element_value(const ls_value *tensor, size_t position) {
    const ls_dtype dtype = ls_tensor_dtype(tensor);
    const void *element = ls_tensor_element(tensor, position);
    if (ls_dtype_is_complex(dtype)) return ls_tensor(dtype, 0, NULL, element);
    if (ls_dtype_is_float(dtype)) return ls_float(ls_element_load(dtype, element));
    const uint64_t bits = ls_element_load_bits(dtype, element);
    if (dtype == LS_B8) return ls_bool(bits);
    return ls_dtype_is_signed(dtype) ? ls_int((int64_t)bits) : ls_uint(bits);
}

static ls_status compare_sides(const ls_file_pair *pair, const char *place, const numbers *text,
                               const ls_value *binary, const ls_value *textual) {
    if (!binary || !textual || text->failed) return ls_fail_memory(pair->error);
    return ls_diff_compare(pair->diff, pair->rules, place, text->is_reference ? textual : binary,
                           text->is_reference ? binary : textual, pair->error);
}

/* Each number as the tensor holds it, if it can, and otherwise as it is. */
static ls_status compare_one_by_one(const ls_file_pair *pair, ls_text *place, numbers *text,
                                    ls_packed part, const ls_value *binary, ls_value *scratch) {
    if (place->failed) return ls_fail_memory(pair->error);
    if (!ls_packed_is_list(part)) {
        const size_t position = text->stored;
        LS_AUTO(ls_value) *element = element_value(binary, position);
        LS_AUTO(ls_value) *number =
            store_all(scratch, text, part) ? element_value(scratch, position) : ls_unpack(part);
        return compare_sides(pair, place->data, text, element, number);
    }
    const size_t length = place->length;
    ls_packed_items each = ls_packed_items_of(part);
    for (size_t i = 0; ls_packed_next(&each); i++) {
        ls_text_add_packed_step(place, &each, i);
        LS_TRY(compare_one_by_one(pair, place, text, each.item, binary, scratch));
        ls_text_truncate(place, length);
    }
    return LS_OK;
}

/* As two tensors, unless that would hide a difference. */
static ls_status compare_elements(const ls_file_pair *pair, const char *place,
                                  const ls_array *array, numbers *text) {
    LS_AUTO(ls_value) *binary = NULL;
    LS_TRY(ls_array_load(&binary, array, pair->error));
    LS_AUTO(ls_value) *textual = ls_tensor(array->dtype, text->rank, text->shape, NULL);
    if (!textual) return ls_fail_memory(pair->error);
    if (store_all(textual, text, text->lists) ||
        !ls_packed_has_shape(text->lists, array->rank, array->shape))
        return compare_sides(pair, place, text, binary, textual);
    LS_AUTO_TEXT element_place = {0};
    ls_text_add(&element_place, place);
    text->stored = 0;
    return compare_one_by_one(pair, &element_place, text, text->lists, binary, textual);
}

static ls_status report_unlike(const ls_file_pair *pair, const char *place, const numbers *text) {
    const bool list = ls_packed_is_list(text->lists);
    return ls_diff_add(pair->diff, pair->error, list ? LS_MISMATCH_SHAPE : LS_MISMATCH_TYPE, place,
                       "the %s is one tensor, but the %s is %s",
                       text->is_reference ? "candidate" : "reference",
                       text->is_reference ? "reference" : "candidate",
                       list ? "a list that is not rectangular" : "a dict of named members");
}

ls_status ls_file_pair_compare_mixed(ls_file_pair *pair, const char *place, const ls_array *array,
                                     ls_packed text, bool text_is_reference) {
    if (*array->foreign_type)
        return ls_file_pair_report_foreign(pair, place, text_is_reference ? NULL : array,
                                           text_is_reference ? array : NULL);
    const ls_tolerance tolerance = ls_rules_tolerance(pair->rules, place, array->dtype, false);
    numbers found = {.lists = text,
                     .is_reference = text_is_reference,
                     .exact = tolerance.test == LS_TEST_EXACT ||
                              (tolerance.rtol == 0 && tolerance.atol == 0)};
    if (!find_shape(&found, array)) return report_unlike(pair, place, &found);

    size_t count = 0;
    if (ls_shape_count(&count, array->dtype, found.rank, found.shape) && count == array->count)
        return compare_elements(pair, place, array, &found);
    /* The shapes alone decide, so a large array is not read. */
    const ls_tensor_form forms[] = {{array->dtype, array->rank, array->shape},
                                    {array->dtype, found.rank, found.shape}};
    LS_AUTO(ls_tally) *unused = NULL;
    return ls_tally_begin(&unused, pair->diff, pair->rules, place, &forms[text_is_reference],
                          &forms[!text_is_reference], pair->error);
}
