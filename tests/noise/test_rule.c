/* The rule alone: measurements that are written down here, and the bounds that they give. */
#include "noise/rule.h"
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

static const double eps = FLT_EPSILON;
static const ls_movement unmoved = {.by[LS_LASTING] = INFINITY};
static const ls_own_error quiet = {0};

static ls_scale array_of(ls_dtype dtype, double largest) {
    ls_scale scale = ls_scale_of(dtype);
    scale.largest = scale.surrounding = largest;
    scale.largest_input = 1;
    return scale;
}

static ls_scale sum_of(double terms, double result) {
    ls_scale scale = array_of(LS_F32, result);
    scale.terms = scale.fan_in = terms;
    return scale;
}

static ls_movement moved(ls_measure measure, double by) {
    ls_movement movement = unmoved;
    movement.by[measure] = by;
    return movement;
}

static ls_own_error noisy(double rounding) { return (ls_own_error){rounding, rounding, 0}; }

static ls_fate fate(ls_scale scale, double reference, double candidate, ls_movement movement,
                    ls_own_error own) {
    const double noisiest = ls_rounding_error(&scale, &movement, LS_ROUNDING);
    return ls_fate_of(&scale, reference, candidate,
                      ls_bound_of(&scale, reference, &movement, noisiest), own);
}

static ls_movement seen(unsigned events) { return (ls_movement){.events = events}; }

Test(rule, a_small_element_may_be_off_by_eight_epsilons_of_the_largest) {
    const ls_scale scale = array_of(LS_F32, 100);
    cr_assert_eq(fate(scale, 0, 799 * eps, unmoved, quiet), LS_WITHIN_NOISE);
    cr_assert_eq(fate(scale, 0, 801 * eps, unmoved, quiet), LS_UNEXPLAINED);
}

Test(rule, the_only_floor_is_the_least_normal_number) {
    cr_assert_eq(fate(array_of(LS_F64, 1e-11), 1e-11, 1.1e-11, unmoved, quiet), LS_UNEXPLAINED);
    cr_assert_eq(fate(array_of(LS_F32, 0), 0, FLT_MIN / 2, unmoved, quiet), LS_WITHIN_NOISE);
    cr_assert_eq(fate(array_of(LS_F32, 0), 0, FLT_MIN * 2, unmoved, quiet), LS_UNEXPLAINED);
}

Test(rule, each_measure_of_the_reference_counts_eight_times) {
    const ls_measure measures[] = {LS_ROUNDING, LS_SENSITIVITY, LS_NORM_SENSITIVITY};
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
        const ls_movement movement = moved(measures[i], 10 * eps);
        cr_assert_eq(fate(array_of(LS_F32, 1), 1, 1 + 79 * eps, movement, quiet), LS_WITHIN_NOISE);
        cr_assert_eq(fate(array_of(LS_F32, 1), 1, 1 + 81 * eps, movement, quiet), LS_UNEXPLAINED);
    }
}

Test(rule, another_output_lends_its_size_only_if_the_inputs_join_them) {
    ls_scale scale = array_of(LS_F32, 1e-16);
    scale.surrounding = 1;
    cr_assert_eq(fate(scale, 1e-16, 0, unmoved, quiet), LS_UNEXPLAINED);
    cr_assert_eq(fate(scale, 1e-16, 0, moved(LS_JOINT_SENSITIVITY, eps), quiet), LS_WITHIN_NOISE);
    cr_assert_eq(fate(scale, 1e-16, 1e-5, moved(LS_JOINT_SENSITIVITY, 1), quiet), LS_UNEXPLAINED);
}

Test(rule, an_element_borrows_only_so_much_from_a_noisier_one) {
    const ls_scale scale = array_of(LS_F32, 1);
    cr_assert_float_eq(ls_bound_of(&scale, 1, &unmoved, 10 * eps).allowed, 80 * eps, eps);
    cr_assert_float_eq(ls_bound_of(&scale, 1, &unmoved, 0.5).allowed, 512 * eps, eps);
}

Test(rule, a_step_is_noise_unless_it_lasts_on_a_flat_function) {
    const ls_scale scale = array_of(LS_F32, 3);
    ls_movement step = moved(LS_ROUNDING, 1);
    cr_assert_eq(fate(scale, 3, 2, step, quiet), LS_UNEXPLAINED, "before neighbours are asked");
    step.by[LS_LASTING] = 1;
    cr_assert_eq(fate(scale, 3, 2, step, quiet), LS_UNEXPLAINED, "as rint() moves");
    step.by[LS_JITTER] = 1;
    cr_assert_eq(fate(scale, 3, 2, step, quiet), LS_WITHIN_NOISE, "a rough function");
    step.by[LS_JITTER] = step.by[LS_LASTING] = 0;
    cr_assert_eq(fate(scale, 3, 2, step, quiet), LS_WITHIN_NOISE, "rounding tipped a tie");
    cr_assert_eq(fate(scale, 3, 0, step, quiet), LS_UNEXPLAINED, "but not by three steps");
}

Test(rule, a_step_nearby_counts_only_if_rounding_tips_the_candidate) {
    const ls_movement nearby = {.by[LS_NEARBY] = 1};
    cr_assert_eq(fate(array_of(LS_F32, 3), 3, 2, nearby, quiet), LS_UNEXPLAINED);
    cr_assert_eq(fate(array_of(LS_F32, 3), 3, 2, nearby, noisy(1)), LS_WITHIN_NOISE);
    cr_assert_eq(fate(array_of(LS_F32, 3), 3, 2, unmoved, noisy(1)), LS_UNEXPLAINED);
}

Test(rule, a_long_sum_may_err_by_n_epsilons_if_it_is_seen_to_round_so) {
    const ls_scale scale = sum_of(1 << 22, 1);
    cr_assert_eq(fate(scale, 1, 1.04, unmoved, noisy(0.2)), LS_WITHIN_NOISE);
    cr_assert_eq(fate(scale, 1, 1.04, unmoved, quiet), LS_UNEXPLAINED);
}

Test(rule, half_precision_in_a_sum_of_floats_does_not_excuse_itself) {
    cr_assert_eq(fate(sum_of(256, 1), 1, 1.002, unmoved, noisy(0.06)), LS_UNEXPLAINED);
}

Test(rule, a_residue_of_terms_that_cancel_exactly_is_noise) {
    cr_assert_eq(fate(array_of(LS_F32, 0), 0, 1e-5, unmoved, noisy(1e-5)), LS_WITHIN_NOISE);
    cr_assert_eq(fate(array_of(LS_F32, 0), 0, 1e-5, unmoved, quiet), LS_UNEXPLAINED);
}

Test(rule, a_narrow_type_is_storage_unless_the_reference_is_seen_to_work_in_it) {
    const double half = 0x1p-10;
    const ls_scale scale = array_of(LS_F16, 100);
    ls_movement movement = moved(LS_SENSITIVITY, 10 * eps);
    cr_assert_eq(fate(scale, 1, 1 + half, movement, quiet), LS_WITHIN_NOISE);
    cr_assert_eq(fate(scale, 1, 1 + 4 * half, movement, quiet), LS_UNEXPLAINED);
    movement.by[LS_BEND] = half;
    cr_assert_eq(fate(scale, 1, 1 + 4 * half, movement, quiet), LS_WITHIN_NOISE);
}

Test(rule, a_reference_that_varies_excuses_nothing) {
    cr_assert_eq(fate(array_of(LS_F32, 1), 1, 1 + eps, seen(LS_VARIES), quiet), LS_UNEXPLAINED);
}

Test(rule, overflow_is_excused_only_where_the_reference_was_seen_to_be_prone_to_it) {
    ls_scale scale = array_of(LS_F32, 2e38);
    scale.largest_input = FLT_MAX;
    const ls_own_error overflowed = {.events = LS_OVERFLOWED | LS_UNSTABLE};
    cr_assert_eq(fate(scale, 2e38, INFINITY, unmoved, overflowed), LS_UNEXPLAINED);
    cr_assert_eq(fate(scale, 2e38, INFINITY, seen(LS_PRONE), overflowed), LS_PROVES_NOTHING);
}

Test(rule, a_result_that_truly_overflows_must_be_huge_in_the_candidate) {
    const ls_scale scale = array_of(LS_F32, 0);
    const ls_movement saturated = seen(LS_SATURATES | LS_OVERFLOWED | LS_PRONE);
    cr_assert_eq(fate(scale, INFINITY, 3e38, saturated, quiet), LS_PROVES_NOTHING);
    cr_assert_eq(fate(scale, INFINITY, 12345, saturated, quiet), LS_UNEXPLAINED);
    cr_assert_eq(fate(scale, INFINITY, -INFINITY, saturated, quiet), LS_UNEXPLAINED);
}

Test(rule, nan_proves_nothing_against_an_infinity_but_fails_against_a_number) {
    const ls_scale scale = array_of(LS_F32, 0);
    cr_assert_eq(fate(scale, INFINITY, NAN, unmoved, quiet), LS_PROVES_NOTHING);
    cr_assert_eq(fate(scale, NAN, -INFINITY, unmoved, quiet), LS_PROVES_NOTHING);
    cr_assert_eq(fate(scale, NAN, 0, unmoved, quiet), LS_UNEXPLAINED);
    cr_assert_eq(fate(scale, 0, NAN, unmoved, quiet), LS_UNEXPLAINED);
    cr_assert_eq(fate(scale, 0, NAN, seen(LS_UNSTABLE), quiet), LS_PROVES_NOTHING);
}

Test(rule, near_a_pole_rounding_has_no_bound) {
    const ls_scale scale = array_of(LS_F32, 1e7);
    cr_assert_eq(fate(scale, 1e7, -9e7, seen(LS_NEAR_POLE), quiet), LS_UNEXPLAINED);
    cr_assert_eq(fate(scale, 1e7, -9e7, seen(LS_NEAR_POLE), noisy(1e6)), LS_PROVES_NOTHING);
    cr_assert_eq(fate(scale, 1e7, -9e7, unmoved, noisy(1e6)), LS_UNEXPLAINED);
}
