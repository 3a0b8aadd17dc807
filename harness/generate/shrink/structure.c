/* Shrinking lengths that no signature describes: those of lists and tensors. */
#include "generate/shrink/shrinking.h"

#include <string.h>

/* Tensors and lists of one length are cut alike, and ints of that value follow: they may say how
 * much there is to read. */
typedef struct shared_length {
    int64_t old, new;
    ls_cut cut;
    ls_value *done; /* Pairs of an old part and its new one, so that aliases stay. */
} shared_length;

static int64_t length_of(const ls_value *part) {
    if (ls_value_kind(part) == LS_LIST) return (int64_t)ls_length(part);
    return ls_value_kind(part) == LS_TENSOR && ls_tensor_rank(part) > 0 ? ls_tensor_shape(part)[0]
                                                                        : -1;
}

static ls_value *cut_list(const ls_value *list, int64_t length, ls_cut cut) {
    LS_AUTO(ls_value) *shorter = ls_container_for(LS_LIST, (size_t)length);
    for (int64_t i = 0; i < length; i++) {
        const size_t origin = (size_t)ls_cut_origin(cut, i, length_of(list), length);
        if (ls_append(shorter, ls_value_ref(ls_item(list, origin))) != LS_OK) return NULL;
    }
    return LS_TAKE(shorter);
}

static ls_value *cut_tensor(const ls_value *tensor, int64_t length, ls_cut cut) {
    const size_t rank = ls_tensor_rank(tensor),
                 row = ls_tensor_count(tensor) / (size_t)length_of(tensor);
    int64_t *shape = malloc(rank * sizeof *shape);
    if (!shape) return NULL;
    memcpy(shape, ls_tensor_shape(tensor), rank * sizeof *shape);
    shape[0] = length;
    ls_value *shorter = ls_tensor(ls_tensor_dtype(tensor), rank, shape, NULL);
    free(shape);
    for (int64_t i = 0; shorter && row > 0 && i < length; i++)
        ls_tensor_gather(ls_tensor_element(shorter, (size_t)i * row), tensor,
                         (size_t)ls_cut_origin(cut, i, length_of(tensor), length) * row, row);
    return shorter;
}

static bool cut_part(ls_value **out, const ls_value *part, size_t number, void *user) {
    (void)number;
    const shared_length *length = user;
    if (ls_value_kind(part) == LS_INT && ls_as_int(part) == length->old)
        return (*out = ls_int(length->new)) != NULL;
    if (length_of(part) != length->old) return true;
    for (size_t i = 0; i < ls_length(length->done); i += 2)
        if (ls_same_buffer(ls_item(length->done, i), part))
            return (*out = ls_value_ref(ls_item(length->done, i + 1))) != NULL;
    LS_AUTO(ls_value) *shorter =
        (ls_value_kind(part) == LS_LIST ? cut_list : cut_tensor)(part, length->new, length->cut);
    if (ls_append(length->done, ls_value_ref(part)) != LS_OK ||
        ls_append(length->done, ls_value_ref(shorter)) != LS_OK)
        return false;
    *out = LS_TAKE(shorter);
    return true;
}

static bool offer_shared_length(ls_shrinking *work, void *axis, int64_t length, ls_cut cut) {
    int64_t *current = axis;
    LS_AUTO(ls_value) *done = ls_container(LS_LIST, 0, NULL);
    if (!ls_shrinking_offer(work, ls_parts_changed(work->call, cut_part,
                                                   &(shared_length){*current, length, cut, done})))
        return false;
    *current = length;
    return true;
}

static bool offer_list(ls_shrinking *work, void *axis, int64_t length, ls_cut cut) {
    const size_t number = *(const size_t *)axis;
    return ls_shrinking_offer_part(work, number,
                                   cut_list(ls_part_at(work->call, number), length, cut));
}

void ls_shrink_structure(ls_shrinking *work) {
    const ls_value *part;
    for (size_t number = 0; !ls_shrinking_is_over(work) && (part = ls_part_at(work->call, number));
         number++) {
        int64_t length = length_of(part);
        if (length <= 0) continue;
        const bool is_list = ls_value_kind(part) == LS_LIST;
        ls_shrink_axis(work, offer_shared_length, &length, 0, length);
        /* Cutting an earlier list may have given the number to another part. */
        part = ls_part_at(work->call, number);
        if (is_list && ls_value_kind(part) == LS_LIST)
            ls_shrink_axis(work, offer_list, &number, 0, length_of(part));
    }
}
