#include "support/values.h"
#include <lockstep/dlpack.h>

static int32_t data[] = {0, 1, 2, 3, 4, 5, 6};
static int64_t shape[] = {3, 2};

static DLTensor matrix(void) {
    return (DLTensor){
        .data = data, .device = {kDLCPU, 0}, .ndim = 2, .dtype = {kDLInt, 32, 1}, .shape = shape};
}

static void assert_views_as(DLTensor tensor, const char *expected) {
    LS_AUTO(ls_value) *view = NULL;
    assert_ok(ls_tensor_from_dlpack(&view, &tensor, &error));
    assert_shows(view, expected);
}

static void assert_refused(DLTensor tensor, const char *cause) {
    ls_value *view;
    assert_fails(ls_tensor_from_dlpack(&view, &tensor, &error), LS_E_ARGUMENT, cause);
}

Test(dlpack, honours_strides_offsets_and_lanes) {
    DLTensor tensor = matrix();
    assert_views_as(tensor, "[[0, 1], [2, 3], [4, 5]]");
    tensor.strides = (int64_t[]){1, 3};
    tensor.byte_offset = sizeof *data;
    assert_views_as(tensor, "[[1, 4], [2, 5], [3, 6]]");
    tensor.ndim = 1;
    tensor.dtype.lanes = 2;
    assert_views_as(tensor, "[[1, 2], [3, 4], [5, 6]]");
}

Test(dlpack, refuses_what_cannot_be_read) {
    DLTensor tensor = matrix();
    tensor.data = NULL;
    assert_refused(tensor, "no data");
    tensor.shape = (int64_t[]){-1, 2};
    assert_refused(tensor, "negative length");
    tensor.dtype.bits = 4;
    assert_refused(tensor, "4 bits");
    tensor.shape = NULL;
    assert_refused(tensor, "no shape");
    tensor.device.device_type = kDLCUDA;
    assert_refused(tensor, "copy it to the CPU");
}

static void count_deletion(DLManagedTensor *managed) { ++*(int *)managed->manager_ctx; }

Test(dlpack, the_deleter_runs_once_after_the_last_view_or_a_failure) {
    int deletions = 0;
    DLManagedTensor managed = {matrix(), &deletions, count_deletion};
    ls_value *view;
    assert_ok(ls_tensor_from_dlpack_managed(&view, &managed, &error));
    ls_value *row = ls_tensor_view_of(view, LS_I32, LS_SHAPE(2), NULL, ls_tensor_data(view));
    ls_value_free(view);
    cr_assert_eq(deletions, 0);
    ls_value_free(row);
    cr_assert_eq(deletions, 1);
    managed.dl_tensor.ndim = -1;
    assert_fails(ls_tensor_from_dlpack_managed(&view, &managed, &error), LS_E_ARGUMENT, "rank");
    cr_assert_eq(deletions, 2);
}

Test(dlpack, every_dtype_goes_out_and_back_without_a_copy) {
    for (ls_dtype dtype = LS_B8; dtype <= LS_F8_E5M2; dtype++) {
        LS_AUTO(ls_value) *tensor = ls_tensor(dtype, LS_SHAPE(2, 3), NULL);
        LS_AUTO(ls_value) *view = NULL;
        DLManagedTensor *managed;
        assert_ok(ls_tensor_to_dlpack(&managed, tensor, &error));
        assert_ok(ls_tensor_from_dlpack_managed(&view, managed, &error));
        cr_assert(ls_tensors_alike(view, tensor));
        cr_assert_eq(ls_tensor_data(view), ls_tensor_data(tensor));
    }
}
