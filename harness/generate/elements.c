#include "generate/elements.h"

#include <math.h>
#include <string.h>

ls_elements ls_elements_of(const ls_value *tensor) {
    const ls_dtype dtype = ls_tensor_dtype(tensor), part = ls_dtype_part(dtype);
    return (ls_elements){.dtype = part,
                         .is_float = ls_dtype_is_float(part),
                         .count = ls_tensor_count(tensor) * (part == dtype ? 1 : 2),
                         .size = ls_dtype_size(part),
                         .data = ls_tensor_data(tensor)};
}

ls_number ls_elements_get(const ls_elements *elements, size_t position) {
    const char *element = elements->data + position * elements->size;
    if (elements->is_float) return ls_element_load(elements->dtype, element);
    const uint64_t bits = ls_element_load_bits(elements->dtype, element);
    return ls_dtype_is_signed(elements->dtype) ? (ls_number)(int64_t)bits : (ls_number)bits;
}

void ls_elements_set(const ls_elements *elements, size_t position, ls_number number) {
    char *element = elements->data + position * elements->size;
    if (elements->is_float)
        ls_element_store(elements->dtype, element, (double)number);
    else
        ls_element_store_bits(elements->dtype, element, ls_number_bits(number));
}

void ls_elements_repeat(const ls_elements *elements, size_t period) {
    for (size_t done = period; done > 0 && done < elements->count; done *= 2) {
        const size_t left = elements->count - done;
        memcpy(elements->data + done * elements->size, elements->data,
               (left < done ? left : done) * elements->size);
    }
}

ls_value *ls_scalar_from_tensor(ls_kind kind, const ls_value *tensor) {
    if (!tensor) return NULL;
    const ls_elements elements = ls_elements_of(tensor);
    const ls_number number = ls_elements_get(&elements, 0);
    if (kind == LS_BOOL) return ls_bool(number != 0);
    if (kind == LS_FLOAT) return ls_float((double)number);
    return number < 0 ? ls_int((int64_t)number) : ls_uint((uint64_t)number);
}

ls_value *ls_tensor_from_scalar(ls_dtype dtype, const ls_value *scalar) {
    ls_value *tensor = ls_tensor(dtype, 0, NULL, NULL);
    if (!tensor) return NULL;
    const ls_elements element = ls_elements_of(tensor);
    ls_elements_set(&element, 0,
                    element.is_float             ? (ls_number)ls_as_float(scalar)
                    : ls_int_is_negative(scalar) ? (ls_number)ls_as_int(scalar)
                                                 : (ls_number)ls_as_uint(scalar));
    return tensor;
}

ls_number ls_number_round(ls_dtype dtype, ls_number number) {
    if (dtype == LS_F32) return (float)(double)number;
    if (dtype == LS_F64) return (double)number;
    if (!ls_dtype_is_float(dtype)) return rintl(number);
    uint64_t element;
    ls_element_store(dtype, &element, (double)number);
    return ls_element_load(dtype, &element);
}

ls_number ls_number_step(ls_dtype dtype, ls_number number, int direction) {
    if (!ls_dtype_is_float(dtype)) return number + direction;
    if (!isfinite(number)) return number;
    /* Bit patterns count up with magnitude, so step that and put the sign back. */
    const int sign = number == 0 ? direction : number < 0 ? -1 : 1;
    uint64_t element;
    ls_element_store(dtype, &element, fabs((double)number));
    const uint64_t bits = ls_element_load_bits(dtype, &element);
    ls_element_store_bits(dtype, &element, sign == direction ? bits + 1 : bits - 1);
    return sign * ls_element_load(dtype, &element);
}
