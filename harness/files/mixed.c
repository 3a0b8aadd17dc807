/* Text has no dtype, so against a binary tensor its numbers are read as that tensor's. */
#include "files/file_pair.h"

#include "compare/rules.h"
#include "compare/tally.h"
#include "value/tensor.h"
#include <math.h>
#include <string.h>

typedef struct numbers {
    const ls_value *lists;
    size_t rank;
    int64_t shape[LS_MAX_FILE_RANK];
    bool empty_is_nan; /* As pandas writes it. */
    bool exact;        /* Whether an integer must be held as it is, not rounded. */
    size_t stored;
} numbers;

static bool has_shape(const ls_value *lists, size_t rank, const int64_t *shape) {
    if (rank == 0) return !ls_is_container(lists);
    if (ls_value_kind(lists) != LS_LIST || ls_length(lists) != (size_t)shape[0]) return false;
    for (size_t i = 0; i < ls_length(lists); i++)
        if (!has_shape(ls_item(lists, i), rank - 1, shape + 1)) return false;
    return true;
}

/* False unless the lists are rectangular. An empty list has any axes that follow in `like`. */
static bool find_shape(numbers *text, const ls_array *like) {
    text->rank = like->rank;
    memcpy(text->shape, like->shape, sizeof text->shape);
    if (has_shape(text->lists, text->rank, text->shape)) return true;
    text->rank = 0;
    for (const ls_value *list = text->lists;
         ls_value_kind(list) == LS_LIST && text->rank < LS_MAX_FILE_RANK; list = ls_item(list, 0))
        text->shape[text->rank++] = (int64_t)ls_length(list);
    return has_shape(text->lists, text->rank, text->shape);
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
static bool store_all(ls_value *tensor, numbers *text, const ls_value *item) {
    const ls_kind kind = ls_value_kind(item);
    if (kind == LS_LIST) {
        for (size_t i = 0; i < ls_length(item); i++)
            if (!store_all(tensor, text, ls_item(item, i))) return false;
        return true;
    }
    const ls_dtype dtype = ls_tensor_dtype(tensor);
    void *element = ls_tensor_element(tensor, text->stored++);
    if (kind == LS_NULL && text->empty_is_nan && ls_dtype_is_float(dtype))
        return store_real(dtype, element, NAN);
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

static ls_value *tensor_lists(const ls_value *tensor, size_t axis, size_t *position) {
    if (axis == ls_tensor_rank(tensor)) return element_value(tensor, (*position)++);
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    for (int64_t i = 0; i < ls_tensor_shape(tensor)[axis]; i++)
        if (ls_append(list, tensor_lists(tensor, axis + 1, position)) != LS_OK) return NULL;
    return LS_TAKE(list);
}

/* The lists with each number as the tensor holds it, if it can. */
static ls_value *held_lists(ls_value *tensor, numbers *text, const ls_value *item) {
    if (ls_value_kind(item) != LS_LIST)
        return store_all(tensor, text, item) ? element_value(tensor, text->stored - 1)
                                             : ls_value_ref(item);
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(item); i++)
        if (ls_append(list, held_lists(tensor, text, ls_item(item, i))) != LS_OK) return NULL;
    return LS_TAKE(list);
}

/* Both sides as tensors; or, where that would hide a difference, both as lists of numbers. */
static ls_status make_alike(ls_value **binary, ls_value **textual, const ls_array *array,
                            numbers *text, bool same_shape, ls_error *error) {
    LS_TRY(ls_array_load(binary, array, error));
    *textual = ls_tensor(array->dtype, text->rank, text->shape, NULL);
    if (!*textual) return ls_fail_memory(error);
    if (store_all(*textual, text, text->lists) || !same_shape) return LS_OK;
    LS_AUTO(ls_value) *tensor = *binary;
    *binary = tensor_lists(tensor, 0, &(size_t){0});
    LS_AUTO(ls_value) *scratch = *textual;
    text->stored = 0;
    *textual = held_lists(scratch, text, text->lists);
    return *binary && *textual ? LS_OK : ls_fail_memory(error);
}

static ls_status report_unlike(const ls_file_pair *pair, const char *place, const ls_value *text,
                               bool text_is_reference) {
    const bool list = ls_value_kind(text) == LS_LIST;
    return ls_diff_add(pair->diff, pair->error, list ? LS_MISMATCH_SHAPE : LS_MISMATCH_TYPE, place,
                       "the %s is one tensor, but the %s is %s",
                       text_is_reference ? "candidate" : "reference",
                       text_is_reference ? "reference" : "candidate",
                       list ? "a list that is not rectangular" : "a dict of named members");
}

ls_status ls_file_pair_compare_mixed(ls_file_pair *pair, const char *place,
                                     const ls_value *reference, const ls_value *candidate) {
    const bool text_first = !ls_as_array(reference);
    const ls_array *array = ls_as_array(text_first ? candidate : reference);
    const ls_tolerance tolerance = ls_rules_tolerance(pair->rules, place, array->dtype, false);
    numbers text = {.lists = text_first ? reference : candidate,
                    .empty_is_nan = pair->has_table,
                    .exact = tolerance.test == LS_TEST_EXACT ||
                             (tolerance.rtol == 0 && tolerance.atol == 0)};
    if (!find_shape(&text, array)) return report_unlike(pair, place, text.lists, text_first);

    size_t count = 0;
    if (!ls_shape_count(&count, array->dtype, text.rank, text.shape) || count != array->count) {
        /* The shapes alone decide, so a large array is not read. */
        const ls_tensor_form forms[] = {{array->dtype, array->rank, array->shape},
                                        {array->dtype, text.rank, text.shape}};
        LS_AUTO(ls_tally) *unused = NULL;
        return ls_tally_begin(&unused, pair->diff, pair->rules, place, &forms[text_first],
                              &forms[!text_first], pair->error);
    }
    LS_AUTO(ls_value) *binary = NULL;
    LS_AUTO(ls_value) *textual = NULL;
    const bool same_shape = has_shape(text.lists, array->rank, array->shape);
    LS_TRY(make_alike(&binary, &textual, array, &text, same_shape, pair->error));
    return ls_diff_compare(pair->diff, pair->rules, place, text_first ? textual : binary,
                           text_first ? binary : textual, pair->error);
}
