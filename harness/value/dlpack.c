#include "value/tensor.h"
#include <limits.h>
#include <lockstep/dlpack.h>

/* Codes of DLPack releases later than 0.6, which a producer may use whatever our header has. */
enum { CODE_BOOL = 6, CODE_F8_E4M3FN = 10, CODE_F8_E5M2 = 12 };

static uint8_t code_of(ls_dtype dtype) {
    switch (dtype) {
    case LS_B8: return CODE_BOOL;
    case LS_BF16: return kDLBfloat;
    case LS_F8_E4M3: return CODE_F8_E4M3FN;
    case LS_F8_E5M2: return CODE_F8_E5M2;
    case LS_C64:
    case LS_C128: return kDLComplex;
    default: break;
    }
    return ls_dtype_is_float(dtype) ? kDLFloat : ls_dtype_is_signed(dtype) ? kDLInt : kDLUInt;
}

static ls_status find_dtype(ls_dtype *out, DLDataType type, ls_error *error) {
    for (*out = LS_B8; type.lanes && ls_dtype_size(*out); (*out)++)
        if (code_of(*out) == type.code && ls_dtype_size(*out) * CHAR_BIT == type.bits) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "the DLPack dtype with code %d, %d bits and %d lanes is not supported",
                   type.code, type.bits, type.lanes);
}

static ls_status check_tensor(const DLTensor *tensor, ls_error *error) {
    const DLDeviceType device = tensor->device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost &&
        device != kDLCUDAManaged)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the DLPack tensor is on a device of type %d: copy it to the CPU first",
                       (int)device);
    if (tensor->ndim < 0 || (tensor->ndim > 0 && !tensor->shape))
        return ls_fail(error, LS_E_ARGUMENT, "the DLPack tensor has a negative rank or no shape");
    return LS_OK;
}

/* Lanes become a last axis, so strides then count lanes. False if one overflows. */
static bool read_axes(int64_t *shape, int64_t *strides, const DLTensor *tensor) {
    shape[tensor->ndim] = tensor->dtype.lanes;
    strides[tensor->ndim] = 1;
    for (int axis = 0; axis < tensor->ndim; axis++) {
        shape[axis] = tensor->shape[axis];
        if (tensor->strides &&
            __builtin_mul_overflow(tensor->strides[axis], tensor->dtype.lanes, &strides[axis]))
            return false;
    }
    return true;
}

static ls_status make_view(ls_value **out, const DLTensor *tensor, const ls_value *owner,
                           ls_error *error) {
    ls_dtype dtype;
    LS_TRY(check_tensor(tensor, error));
    LS_TRY(find_dtype(&dtype, tensor->dtype, error));
    const int64_t room = (int64_t)tensor->ndim + 1;
    LS_AUTO(ls_value) *axes = ls_tensor(LS_I64, LS_SHAPE(2, room), NULL);
    if (!axes) return ls_fail_memory(error);
    int64_t *shape = ls_tensor_data(axes);
    const int64_t *strides = tensor->strides ? shape + room : NULL;
    const size_t rank = (size_t)tensor->ndim + (tensor->dtype.lanes > 1);
    size_t count;
    if (!read_axes(shape, shape + room, tensor) || !ls_shape_count(&count, dtype, rank, shape) ||
        (strides && !ls_strides_reach(&(ls_reach){0}, dtype, rank, shape, strides)) ||
        tensor->byte_offset > PTRDIFF_MAX)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the DLPack tensor has a negative length, or is too large for any memory");
    if (count && !tensor->data)
        return ls_fail(error, LS_E_ARGUMENT, "the DLPack tensor has elements but no data");
    char *first = tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL;
    *out = owner ? ls_tensor_view_of(owner, dtype, rank, shape, strides, first)
                 : ls_tensor_view(dtype, rank, shape, strides, first);
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_tensor_from_dlpack(ls_value **out, const DLTensor *tensor, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !tensor) return ls_fail(error, LS_E_ARGUMENT, "there is no DLPack tensor");
    return make_view(out, tensor, NULL, error);
}

static void delete_imported(void *object) {
    DLManagedTensor *managed = object;
    if (managed->deleter) managed->deleter(managed);
}

ls_status ls_tensor_from_dlpack_managed(ls_value **out, DLManagedTensor *managed, ls_error *error) {
    static const ls_custom_type imported = {
        .size = sizeof imported, .name = "DLManagedTensor", .release = delete_imported};
    LS_AUTO(ls_value) *owner = ls_custom(&imported, managed);
    if (out) *out = NULL;
    if (!out || !managed) return ls_fail(error, LS_E_ARGUMENT, "there is no DLPack tensor");
    return owner ? make_view(out, &managed->dl_tensor, owner, error) : ls_fail_memory(error);
}

static void delete_exported(DLManagedTensor *managed) {
    ls_value_free(managed->manager_ctx);
    free(managed);
}

ls_status ls_tensor_to_dlpack(DLManagedTensor **out, const ls_value *tensor, ls_error *error) {
    if (out) *out = NULL;
    if (!out || ls_value_kind(tensor) != LS_TENSOR || ls_tensor_rank(tensor) > INT_MAX)
        return ls_fail(error, LS_E_ARGUMENT, "only a tensor can go to DLPack");
    *out = malloc(sizeof **out);
    if (!*out) return ls_fail_memory(error);
    const ls_dtype dtype = ls_tensor_dtype(tensor);
    **out = (DLManagedTensor){
        .dl_tensor = {.data = ls_tensor_count(tensor) ? ls_tensor_data(tensor) : NULL,
                      .device = {kDLCPU, 0},
                      .ndim = (int)ls_tensor_rank(tensor),
                      .dtype = {code_of(dtype), (uint8_t)(ls_dtype_size(dtype) * CHAR_BIT), 1},
                      .shape = (int64_t *)ls_tensor_shape(tensor),
                      .strides = (int64_t *)ls_tensor_strides(tensor)},
        .manager_ctx = ls_value_ref(tensor),
        .deleter = delete_exported};
    return LS_OK;
}
