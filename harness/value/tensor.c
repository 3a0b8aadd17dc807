/* Making tensors, and reaching their elements. */
#include "value/node.h"
#include <math.h>
#include <stdalign.h>
#include <string.h>

bool ls_shape_count(size_t *count, ls_dtype dtype, size_t rank, const int64_t *shape) {
    const int64_t element = (int64_t)ls_dtype_size(dtype);
    if (element == 0 || (rank && !shape)) return false;
    /* The other axes of an empty tensor must fit as well, since they make its strides. */
    int64_t size = element;
    bool empty = false;
    for (size_t axis = 0; axis < rank; axis++) {
        if (shape[axis] == 0)
            empty = true;
        else if (shape[axis] < 0 || __builtin_mul_overflow(size, shape[axis], &size))
            return false;
    }
    *count = empty ? 0 : (size_t)(size / element);
    return true;
}

bool ls_strides_reach(ls_reach *out, ls_dtype dtype, size_t rank, const int64_t *shape,
                      const int64_t *strides) {
    const int64_t element = (int64_t)ls_dtype_size(dtype);
    int64_t low = 0, high = element, size;
    bool empty = false;
    for (size_t axis = 0; axis < rank; axis++) {
        int64_t step, distance, *end = strides[axis] < 0 ? &low : &high;
        empty |= shape[axis] == 0;
        if (shape[axis] > 1 && (__builtin_mul_overflow(strides[axis], element, &step) ||
                                __builtin_mul_overflow(step, shape[axis] - 1, &distance) ||
                                __builtin_add_overflow(*end, distance, end)))
            return false;
    }
    if (__builtin_sub_overflow(high, low, &size)) return false;
    *out = empty ? (ls_reach){0} : (ls_reach){.before = (size_t)-low, .size = (size_t)size};
    return true;
}

/* A row-major tensor, followed by its shape, its strides and `data_size` bytes for its elements. */
static ls_value *new_tensor(ls_dtype dtype, size_t rank, const int64_t *shape, size_t count,
                            size_t data_size) {
    const size_t alignment = alignof(max_align_t);
    const size_t header =
        (sizeof(ls_value) + 2 * rank * sizeof *shape + alignment - 1) / alignment * alignment;
    ls_value *tensor = ls_node_new(LS_TENSOR, header - sizeof *tensor + data_size);
    if (!tensor) return NULL;
    tensor->tensor.dtype = dtype;
    tensor->tensor.contiguous = true;
    tensor->tensor.rank = rank;
    tensor->tensor.count = count;
    tensor->tensor.shape = (int64_t *)(tensor + 1);
    tensor->tensor.strides = tensor->tensor.shape + rank;
    tensor->tensor.data = (char *)tensor + header;
    int64_t stride = 1;
    for (size_t axis = rank; axis-- > 0;) {
        tensor->tensor.shape[axis] = shape[axis];
        tensor->tensor.strides[axis] = stride;
        if (shape[axis]) stride *= shape[axis];
    }
    return tensor;
}

ls_value *ls_tensor_unfilled(ls_dtype dtype, size_t rank, const int64_t *shape) {
    size_t count;
    if (!ls_shape_count(&count, dtype, rank, shape)) return NULL;
    return new_tensor(dtype, rank, shape, count, count * ls_dtype_size(dtype));
}

ls_value *ls_tensor(ls_dtype dtype, size_t rank, const int64_t *shape, const void *data) {
    ls_value *tensor = ls_tensor_unfilled(dtype, rank, shape);
    if (tensor && data) memcpy(tensor->tensor.data, data, ls_tensor_size(tensor));
    if (tensor && !data) memset(tensor->tensor.data, 0, ls_tensor_size(tensor));
    return tensor;
}

ls_value *ls_tensor_view(ls_dtype dtype, size_t rank, const int64_t *shape, const int64_t *strides,
                         void *data) {
    size_t count;
    ls_reach reach;
    if (!ls_shape_count(&count, dtype, rank, shape) || (count && !data) ||
        (strides && !ls_strides_reach(&reach, dtype, rank, shape, strides)))
        return NULL;
    ls_value *view = new_tensor(dtype, rank, shape, count, 0);
    if (!view) return NULL;
    view->tensor.is_view = true;
    if (data) view->tensor.data = data;
    for (size_t axis = 0; strides && axis < rank; axis++) {
        if (count && shape[axis] > 1 && strides[axis] != view->tensor.strides[axis])
            view->tensor.contiguous = false;
        view->tensor.strides[axis] = strides[axis];
    }
    return view;
}

ls_value *ls_tensor_view_of(const ls_value *owner, ls_dtype dtype, size_t rank,
                            const int64_t *shape, const int64_t *strides, void *data) {
    ls_value *view = owner ? ls_tensor_view(dtype, rank, shape, strides, data) : NULL;
    if (!view) return NULL;
    const bool owner_is_view = owner->kind == LS_TENSOR && owner->tensor.is_view;
    view->tensor.owner = ls_value_ref(owner_is_view ? owner->tensor.owner : owner);
    return view;
}

static bool is_tensor(const ls_value *value) { return value && value->kind == LS_TENSOR; }

ls_dtype ls_tensor_dtype(const ls_value *tensor) {
    return is_tensor(tensor) ? tensor->tensor.dtype : LS_B8;
}

size_t ls_tensor_rank(const ls_value *tensor) {
    return is_tensor(tensor) ? tensor->tensor.rank : 0;
}

const int64_t *ls_tensor_shape(const ls_value *tensor) {
    return is_tensor(tensor) ? tensor->tensor.shape : NULL;
}

const int64_t *ls_tensor_strides(const ls_value *tensor) {
    return is_tensor(tensor) ? tensor->tensor.strides : NULL;
}

size_t ls_tensor_count(const ls_value *tensor) {
    return is_tensor(tensor) ? tensor->tensor.count : 0;
}

void *ls_tensor_data(const ls_value *tensor) {
    return is_tensor(tensor) ? tensor->tensor.data : NULL;
}

size_t ls_tensor_size(const ls_value *tensor) {
    return ls_tensor_count(tensor) * ls_dtype_size(ls_tensor_dtype(tensor));
}

bool ls_tensor_is_contiguous(const ls_value *tensor) {
    return is_tensor(tensor) && tensor->tensor.contiguous;
}

bool ls_tensors_alike(const ls_value *left, const ls_value *right) {
    return is_tensor(left) && is_tensor(right) && left->tensor.dtype == right->tensor.dtype &&
           left->tensor.rank == right->tensor.rank &&
           !memcmp(left->tensor.shape, right->tensor.shape, left->tensor.rank * sizeof(int64_t));
}

void *ls_tensor_element(const ls_value *tensor, size_t position) {
    const int64_t element = (int64_t)ls_dtype_size(tensor->tensor.dtype);
    int64_t rest = (int64_t)position, offset = 0;
    if (tensor->tensor.contiguous) return tensor->tensor.data + rest * element;
    for (size_t axis = tensor->tensor.rank; rest && axis-- > 0;) {
        offset += rest % tensor->tensor.shape[axis] * tensor->tensor.strides[axis];
        rest /= tensor->tensor.shape[axis];
    }
    return tensor->tensor.data + offset * element;
}

void ls_tensor_unravel(int64_t *index, const ls_value *tensor, size_t position) {
    int64_t rest = (int64_t)position;
    for (size_t axis = tensor->tensor.rank; axis-- > 0;) {
        const int64_t length = tensor->tensor.shape[axis] ? tensor->tensor.shape[axis] : 1;
        index[axis] = rest % length;
        rest /= length;
    }
}

double ls_tensor_get(const ls_value *tensor, size_t position) {
    if (position >= ls_tensor_count(tensor)) return NAN;
    return ls_element_load(tensor->tensor.dtype, ls_tensor_element(tensor, position));
}

void ls_tensor_set(ls_value *tensor, size_t position, double number) {
    if (position >= ls_tensor_count(tensor)) return;
    ls_element_store(tensor->tensor.dtype, ls_tensor_element(tensor, position), number);
}

/* Inlined with a constant `size`, each memcpy() becomes one move. */
static inline void gather_each(char *out, const char *first, int64_t stride, size_t count,
                               size_t size) {
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * size, first + (int64_t)(i * size) * stride, size);
}

static void gather_run(char *out, const char *first, int64_t stride, size_t count, size_t size) {
    if (stride == 1) {
        memcpy(out, first, count * size);
        return;
    }
    switch (size) {
    case sizeof(uint8_t): gather_each(out, first, stride, count, sizeof(uint8_t)); break;
    case sizeof(uint16_t): gather_each(out, first, stride, count, sizeof(uint16_t)); break;
    case sizeof(uint32_t): gather_each(out, first, stride, count, sizeof(uint32_t)); break;
    case sizeof(uint64_t): gather_each(out, first, stride, count, sizeof(uint64_t)); break;
    default: gather_each(out, first, stride, count, size); break;
    }
}

void ls_tensor_gather(void *out, const ls_value *tensor, size_t position, size_t count) {
    const size_t size = ls_dtype_size(tensor->tensor.dtype), last = tensor->tensor.rank - 1;
    const bool flat = tensor->tensor.contiguous;
    const size_t row = flat ? tensor->tensor.count : (size_t)tensor->tensor.shape[last];
    const int64_t stride = flat ? 1 : tensor->tensor.strides[last];
    for (size_t done = 0, run; done < count; done += run) {
        run = row - (position + done) % row;
        if (run > count - done) run = count - done;
        gather_run((char *)out + done * size, ls_tensor_element(tensor, position + done), stride,
                   run, size);
    }
}

ls_value *ls_tensor_clone(const ls_value *tensor) {
    if (!is_tensor(tensor)) return NULL;
    ls_value *clone = new_tensor(tensor->tensor.dtype, tensor->tensor.rank, tensor->tensor.shape,
                                 tensor->tensor.count, ls_tensor_size(tensor));
    if (clone) ls_tensor_gather(clone->tensor.data, tensor, 0, tensor->tensor.count);
    return clone;
}

ls_span ls_tensor_span(const ls_value *tensor) {
    ls_reach reach = {.size = ls_tensor_size(tensor)};
    if (!tensor->tensor.contiguous)
        ls_strides_reach(&reach, tensor->tensor.dtype, tensor->tensor.rank, tensor->tensor.shape,
                         tensor->tensor.strides);
    const uintptr_t start = (uintptr_t)tensor->tensor.data - reach.before;
    return (ls_span){start, start + reach.size};
}

bool ls_tensors_overlap(const ls_value *left, const ls_value *right) {
    if (!ls_tensor_count(left) || !ls_tensor_count(right)) return false;
    const ls_span first = ls_tensor_span(left), second = ls_tensor_span(right);
    return first.start < second.end && second.start < first.end;
}
