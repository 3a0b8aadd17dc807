/* Packed lists of numbers as tensors. */
#include "format/packed/packed.h"

#include "format/number.h"
#include "value/tensor.h"
#include <float.h>
#include <sys/param.h>

enum { MOST_AXES = 8, MOST_INTEGER_DIGITS = 18 };

bool ls_packed_has_shape(ls_packed lists, size_t rank, const int64_t *shape) {
    if (rank == 0) return !ls_packed_is_container(lists);
    if (!ls_packed_is_list(lists) || lists.length != (size_t)shape[0]) return false;
    for (ls_packed_items each = ls_packed_items_of(lists); ls_packed_next(&each);)
        if (!ls_packed_has_shape(each.item, rank - 1, shape + 1)) return false;
    return true;
}

bool ls_packed_find_shape(size_t *rank, int64_t *shape, size_t most_axes, ls_packed lists) {
    *rank = 0;
    for (ls_packed list = lists; ls_packed_is_list(list) && *rank < most_axes;
         list = ls_packed_first(list))
        shape[(*rank)++] = (int64_t)list.length;
    return ls_packed_has_shape(lists, *rank, shape);
}

typedef struct number_range {
    size_t digits; /* Of the longest integer. */
    bool has_float;
} number_range;

/* False if a leaf is no number. */
static bool widen(number_range *range, ls_packed part) {
    for (ls_packed_items each = ls_packed_items_of(part); ls_packed_next(&each);)
        if (!widen(range, each.item)) return false;
    if (part.kind != LS_PACKED_NUMBER) return ls_packed_is_list(part);
    if (ls_number_is_integer(ls_packed_text(part)))
        range->digits = MAX(range->digits, part.length - ls_is_sign(part.body[0]));
    else
        range->has_float = true;
    return true;
}

static bool find_exact_dtype(ls_dtype *out, ls_packed lists) {
    static const struct {
        size_t digits;
        ls_dtype dtype;
    } integers[] = {{2, LS_I8}, {4, LS_I16}, {9, LS_I32}, {MOST_INTEGER_DIGITS, LS_I64}};
    number_range range = {0};
    if (!widen(&range, lists)) return false;
    *out = LS_F64;
    if (range.has_float) return range.digits <= DBL_DIG;
    for (size_t i = LS_LENGTH_OF(integers); i-- > 0 && range.digits <= integers[i].digits;)
        *out = integers[i].dtype;
    return range.digits && range.digits <= MOST_INTEGER_DIGITS;
}

static bool fill(ls_value *tensor, size_t *position, ls_packed part) {
    for (ls_packed_items each = ls_packed_items_of(part); ls_packed_next(&each);)
        if (!fill(tensor, position, each.item)) return false;
    if (ls_packed_is_list(part)) return true;
    LS_AUTO(ls_value) *number = ls_unpack(part);
    void *element = ls_tensor_element(tensor, (*position)++);
    if (ls_tensor_dtype(tensor) == LS_F64)
        ls_element_store(LS_F64, element, ls_as_float(number));
    else
        ls_element_store_bits(ls_tensor_dtype(tensor), element, (uint64_t)ls_as_int(number));
    return number;
}

ls_value *ls_unpack_dense(ls_packed part) {
    size_t rank;
    int64_t shape[MOST_AXES];
    ls_dtype dtype;
    if (!ls_packed_find_shape(&rank, shape, MOST_AXES, part) || !rank ||
        !find_exact_dtype(&dtype, part))
        return ls_unpack(part);
    LS_AUTO(ls_value) *tensor = ls_tensor_unfilled(dtype, rank, shape);
    return tensor && fill(tensor, &(size_t){0}, part) ? LS_TAKE(tensor) : NULL;
}
