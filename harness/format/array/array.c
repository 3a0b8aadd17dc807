#include "format/array/array.h"

#include "base/error.h"
#include "value/tensor.h"
#include <inttypes.h>
#include <string.h>

static void *copy_array(const void *array) {
    ls_array *copy = malloc(sizeof *copy);
    return copy ? memcpy(copy, array, sizeof *copy) : NULL;
}

static const ls_custom_type array_type = {
    .size = sizeof array_type, .name = "tensor", .copy = copy_array, .release = free};

ls_value *ls_array_value(const ls_array *array) {
    void *copy = copy_array(array);
    return copy ? ls_custom(&array_type, copy) : NULL;
}

const ls_array *ls_as_array(const ls_value *value) { return ls_as_custom(value, &array_type); }

ls_status ls_array_measure(ls_array *array, size_t item_size, uint64_t available, ls_error *error) {
    /* Strides must not overflow even where another axis is empty. */
    int64_t extent = (int64_t)item_size;
    size_t long_axes = 0;
    array->count = 1;
    for (size_t axis = 0; axis < array->rank; axis++) {
        const int64_t length = array->shape[axis];
        if (length && __builtin_mul_overflow(extent, length, &extent))
            return ls_fail(error, LS_E_FORMAT, "the header gives an impossibly large shape");
        array->count *= (size_t)length;
        long_axes += length > 1;
    }
    if (long_axes < 2 || !array->count) array->column_major = false;
    const uint64_t needed = array->count * item_size;
    if (needed == available) return LS_OK;
    return ls_fail(error, LS_E_FORMAT,
                   "%s: the header promises %" PRIu64 " bytes of data and there are %" PRIu64
                   "; save or copy it again",
                   needed > available ? "it is cut short" : "more follows the array", needed,
                   available);
}

size_t ls_array_bytes(const ls_array *array) { return array->count * ls_dtype_size(array->dtype); }

ls_array ls_array_transposed(const ls_array *array) {
    ls_array transposed = *array;
    transposed.column_major = !array->column_major;
    for (size_t axis = 0; axis < array->rank; axis++)
        transposed.shape[axis] = array->shape[array->rank - 1 - axis];
    return transposed;
}

ls_value *ls_array_view(const ls_array *array) {
    if (array->zip || array->swapped || array->column_major) return NULL;
    return ls_tensor_view(array->dtype, array->rank, array->shape, NULL,
                          (void *)(array->mapping->bytes.data + array->offset));
}

void ls_array_drop(const ls_array *array) {
    if (!array->zip) ls_mapping_drop(array->mapping, array->offset, ls_array_bytes(array));
}
