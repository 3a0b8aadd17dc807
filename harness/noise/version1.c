/* The rule of recordings of version 1. It is frozen with that format, so that they keep their
 * verdicts; a complex element is one number to it. */
#include "noise/stored.h"

#include <math.h>

/* A tensor's table has a row of these for each element. */
enum { ROUNDING, SENSITIVITY, JITTER, FLAGS, COLUMNS };
enum { UNSTABLE = 1, SATURATES = 2 };

typedef struct circumstances {
    double largest_input, longest_input, input_epsilon;
    bool overflows_near, overflows_far, is_backward;
} circumstances;

typedef struct element {
    double reference, candidate; /* The real parts. */
    double size, gap, own;
    bool is_finite;
    double row[COLUMNS];
} element;

static bool has_flag(const element *number, int flag) {
    return number->row[FLAGS] == flag || number->row[FLAGS] == (UNSTABLE | SATURATES);
}

static double allowance(const circumstances *call, const element *number, double epsilon) {
    const double moved = number->row[ROUNDING], sensitivity = number->row[SENSITIVITY];
    const double longest = call->longest_input, largest = call->largest_input;
    const double modest = (1024 + 2 * longest) * epsilon * fmax(fmax(1, largest), number->size);
    const bool credible =
        call->input_epsilon == 0 || moved <= modest || moved <= 64 * longest * number->row[JITTER];
    const double jump = largest * largest * call->input_epsilon >= 1
                            ? 2 * fmin(fmax(moved, number->own), 64 * sensitivity)
                            : 0;
    const double long_sum = longest * fmax(sensitivity, epsilon * number->size);
    return 8 * fmax(credible ? moved : 0, sensitivity) + jump +
           (call->is_backward ? 8 * number->own : fmin(number->own, long_sum));
}

static ls_fate fate_of(const circumstances *call, const element *number, const ls_leaf *leaf) {
    bool excused = has_flag(number, UNSTABLE);
    if (number->is_finite) {
        if (number->gap <= allowance(call, number, ls_dtype_epsilon(leaf->dtype)))
            return LS_WITHIN_NOISE;
    } else if (call->largest_input >= 1e6 ||
               (double)ls_tensor_count(leaf->value) < call->longest_input) {
        excused |= call->overflows_far;
    } else if (has_flag(number, SATURATES)) {
        excused =
            number->candidate / copysign(ls_dtype_max(leaf->dtype), number->reference) > 0.125;
    } else {
        excused |= call->overflows_near;
    }
    return excused ? LS_PROVES_NOTHING : LS_UNEXPLAINED;
}

static element element_at(const ls_inquiry *inquiry, const ls_open_real *real,
                          const ls_value *table) {
    const ls_leaf *expected = &inquiry->compared[LS_REFERENCE].items[real->leaf];
    const ls_leaf *actual = &inquiry->compared[LS_CANDIDATE].items[real->leaf];
    const double *own = inquiry->gauges[LS_CANDIDATE].measures[LS_ROUNDING];
    const size_t parts = ls_leaf_is_complex(expected) ? 2 : 1, index = real->position / parts;
    element number = {.is_finite = true};
    for (size_t k = (index + 1) * parts; k-- > index * parts;) {
        number.reference = ls_leaf_get(expected, k);
        number.candidate = ls_leaf_get(actual, k);
        number.is_finite &= isfinite(number.reference) && isfinite(number.candidate);
        number.size = hypot(number.size, number.reference);
        number.gap = hypot(number.gap, number.candidate - number.reference);
        /* The gauge leaves out what storing in a narrow type does. */
        if (own)
            number.own = hypot(
                number.own, own[expected->first + k] +
                                ls_storage_step(&inquiry->gauges[LS_CANDIDATE].scales[real->leaf],
                                                fabs(number.candidate)));
    }
    const bool fits = ls_tensor_count(table) == expected->count / parts * COLUMNS;
    for (size_t i = 0; fits && i < COLUMNS; i++)
        number.row[i] = ls_tensor_get(table, index * COLUMNS + i);
    return number;
}

static double largest_input(const ls_inputs *inputs) {
    double largest = inputs->largest;
    for (size_t i = 0; i < inputs->leaves.count; i++) {
        const ls_leaf *leaf = &inputs->leaves.items[i];
        for (size_t k = 0; !leaf->count && k < ls_tensor_count(leaf->value); k++)
            largest = fmax(largest, fabs(ls_tensor_get(leaf->value, k)));
    }
    return largest;
}

static bool is_float_tensor(const ls_leaf *leaf) {
    return ls_value_kind(leaf->value) == LS_TENSOR && ls_dtype_is_float(leaf->dtype);
}

void ls_settle_by_version1(ls_inquiry *inquiry, const ls_value *stored) {
    const circumstances call = {largest_input(&inquiry->inputs),
                                fmax(1, (double)inquiry->inputs.leaves.longest),
                                inquiry->inputs.epsilon,
                                ls_as_bool(ls_field(stored, "near")),
                                ls_as_bool(ls_field(stored, "far")),
                                inquiry->attempt->output_gradients != NULL};
    const ls_leaf *leaves = inquiry->compared[LS_REFERENCE].items;
    size_t leaf = 0, index = 0; /* Tables go by the index among the float tensors of a place. */
    for (ls_open_real real = {0}; ls_inquiry_next(&real, inquiry);) {
        for (; leaf < real.leaf; leaf++)
            index = leaves[leaf + 1].root == leaves[leaf].root
                        ? index + is_float_tensor(&leaves[leaf])
                        : 0;
        LS_AUTO(ls_value) *key =
            ls_tuple(ls_string(inquiry->places[leaves[leaf].root]->name), ls_uint(index));
        const element number = element_at(inquiry, &real, ls_lookup(stored, key));
        const bool passes =
            number.is_finite && ls_within_default_tolerance(number.size, number.size + number.gap);
        ls_inquiry_settle(inquiry, &real,
                          passes ? LS_WITHIN_NOISE : fate_of(&call, &number, &leaves[leaf]));
    }
}
