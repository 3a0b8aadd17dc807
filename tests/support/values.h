/* Assertions on values, and values that several tests need. */
#ifndef LS_TESTS_VALUES_H
#define LS_TESTS_VALUES_H

#include "support.h"
#include "value/tensor.h"

#define assert_shows(value, expected)                                                              \
    do {                                                                                           \
        LS_AUTO(char) *shown_ = ls_value_text(value, 0);                                           \
        cr_assert_str_eq(shown_, expected);                                                        \
    } while (0)

/* An i32 tensor that holds 0, 1, 2, ... */
ls_value *counting(size_t rank, const int64_t *shape);
/* `depth` lists, one inside the other, around an int. */
ls_value *nested_lists(size_t depth);
/* Likewise, but each holds the next twice, so that there are 2^depth routes to the int. */
ls_value *doubled_lists(size_t depth);

/* A custom type whose one part is a view of its two numbers. */
typedef struct point {
    float at[2];
} point;

extern const ls_custom_type point_type;
ls_value *new_point(float x, float y);

#endif
