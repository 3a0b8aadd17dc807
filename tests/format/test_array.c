#include "format/array/array.h"
#include "support/support.h"
#include "value/tensor.h"

Test(array, any_piece_of_a_column_major_array_comes_out_in_row_major_order) {
    enum { COUNT = 3 * 1 * 4 * 5 };
    uint16_t stored[COUNT];
    for (size_t i = 0; i < COUNT; i++) stored[i] = (uint16_t)i;
    const ls_mapping mapping = {.bytes = {(const char *)stored, sizeof stored}};
    const ls_array array = {.dtype = LS_U16,
                            .rank = 4,
                            .shape = {3, 1, 4, 5},
                            .count = COUNT,
                            .column_major = true,
                            .mapping = &mapping};
    LS_AUTO(ls_value) *view =
        ls_tensor_view(LS_U16, array.rank, array.shape, (int64_t[]){1, 3, 3, 12}, stored);
    for (size_t first = 0; first < COUNT; first++)
        for (size_t count = 1; first + count <= COUNT; count++) {
            uint16_t piece[COUNT] = {0}, expected[COUNT] = {0};
            ls_array_gather(piece, &array, first, count);
            ls_tensor_gather(expected, view, first, count);
            cr_assert_eq(memcmp(piece, expected, sizeof piece), 0, "%zu from %zu", count, first);
        }
}
