#include "values.h"

ls_value *counting(size_t rank, const int64_t *shape) {
    ls_value *tensor = ls_tensor(LS_I32, rank, shape, NULL);
    for (size_t i = 0; i < ls_tensor_count(tensor); i++) ls_tensor_set(tensor, i, (double)i);
    return tensor;
}

ls_value *nested_lists(size_t depth) {
    ls_value *value = ls_int(1);
    for (size_t i = 0; i < depth; i++) value = ls_list(value);
    return value;
}

ls_value *doubled_lists(size_t depth) {
    ls_value *value = ls_int(1);
    for (size_t i = 0; i < depth; i++) value = ls_list(value, ls_value_ref(value));
    return value;
}

static void *copy_point(const void *object) {
    point *copy = malloc(sizeof *copy);
    if (copy) *copy = *(const point *)object;
    return copy;
}

static ls_value *flatten_point(void *object) {
    return ls_tensor_view(LS_F32, LS_SHAPE(2), NULL, ((point *)object)->at);
}

static void *rebuild_point(const void *like, const ls_value *parts) {
    (void)like;
    return copy_point(&(point){{(float)ls_tensor_get(parts, 0), (float)ls_tensor_get(parts, 1)}});
}

const ls_custom_type point_type = {.size = sizeof point_type,
                                   .name = "point",
                                   .copy = copy_point,
                                   .release = free,
                                   .flatten = flatten_point,
                                   .rebuild = rebuild_point};

ls_value *new_point(float x, float y) {
    return ls_custom(&point_type, copy_point(&(point){{x, y}}));
}
