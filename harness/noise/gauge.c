#include "noise/gauge.h"

#include <math.h>

static ls_scale scale_of(const ls_gauge *gauge, const ls_leaf *leaf) {
    const ls_leaves *outputs = &gauge->leaves, *inputs = &gauge->subject.inputs->leaves;
    ls_scale scale = ls_scale_of(leaf->dtype);
    scale.largest = ls_leaf_norm(outputs, leaf);
    scale.surrounding = fmax(scale.largest, gauge->subject.surrounding);
    scale.largest_input = gauge->subject.inputs->largest;
    const double elements = fmax(1, (double)outputs->items[leaf->leader].elements);
    scale.fan_in = fmax(1, (double)inputs->longest / elements);
    scale.terms =
        fmax(scale.fan_in, fmax((double)inputs->longest_axis, (double)outputs->longest_axis));
    return scale;
}

ls_status ls_gauge_open(ls_gauge *gauge, const ls_subject *subject, ls_error *error) {
    *gauge = (ls_gauge){.subject = *subject, .error = error};
    LS_AUTO(ls_value) *values = subject->reader.read(subject->outcome, subject->reader.user);
    if (!values) return ls_fail_memory(error);
    LS_TRY(ls_leaves_add(&gauge->leaves, values, subject->guide, error));
    ls_leaves_survey(&gauge->leaves);
    gauge->scales = calloc(gauge->leaves.count + 1, sizeof *gauge->scales);
    gauge->arrays = calloc(gauge->leaves.count + 1, sizeof *gauge->arrays);
    gauge->events = calloc(gauge->leaves.reals + 1, sizeof *gauge->events);
    if (!gauge->scales || !gauge->arrays || !gauge->events) return ls_fail_memory(error);
    for (size_t i = 0; i < gauge->leaves.count; i++)
        gauge->scales[i] = scale_of(gauge, &gauge->leaves.items[i]);
    return LS_OK;
}

void ls_gauge_clear(ls_gauge *gauge) {
    ls_leaves_clear(&gauge->leaves);
    for (ls_measure measure = 0; measure < LS_MEASURES; measure++) free(gauge->measures[measure]);
    free(gauge->scales);
    free(gauge->arrays);
    free(gauge->events);
    *gauge = (ls_gauge){0};
}

void ls_gauge_coarsen(ls_gauge *gauge, size_t leaf, ls_dtype dtype) {
    ls_leaf coarse = gauge->leaves.items[leaf];
    if (ls_dtype_epsilon(dtype) <= ls_dtype_epsilon(coarse.dtype)) return;
    coarse.dtype = dtype;

    gauge->scales[leaf] = scale_of(gauge, &coarse);
}

ls_status ls_gauge_make_room(ls_gauge *gauge, ls_measure measure) {
    if (gauge->measures[measure]) return LS_OK;
    double *column = gauge->measures[measure] = calloc(gauge->leaves.reals + 1, sizeof *column);
    if (!column) return ls_fail_memory(gauge->error);
    for (size_t i = 0; measure == LS_LASTING && i < gauge->leaves.reals; i++) column[i] = INFINITY;
    return LS_OK;
}

ls_movement ls_gauge_movement(const ls_gauge *gauge, size_t leaf, size_t position) {
    const size_t at = gauge->leaves.items[leaf].first + position;
    /* Without float inputs there are no neighbours to ask, and any movement is believed. */
    ls_movement movement = {.by[LS_LASTING] = gauge->subject.inputs->leaves.reals ? INFINITY : 0,
                            .events = gauge->events[at] |
                                      gauge->arrays[gauge->leaves.items[leaf].leader].events};
    for (ls_measure measure = 0; measure < LS_MEASURES; measure++)
        if (gauge->measures[measure]) movement.by[measure] = gauge->measures[measure][at];
    if (gauge->subject.outcome->overflowed) movement.events |= LS_OVERFLOWED;
    return movement;
}

void ls_gauge_review(ls_gauge *gauge) {
    const double *moved = gauge->measures[LS_ROUNDING];
    for (size_t i = 0; moved && i < gauge->leaves.count; i++) {
        const ls_leaf *leaf = &gauge->leaves.items[i];
        double *noisiest = &gauge->arrays[leaf->leader].noisiest;
        for (size_t k = 0; k < leaf->count; k++) {
            if (moved[leaf->first + k] <= *noisiest) continue;
            const ls_movement movement = ls_gauge_movement(gauge, i, k);
            *noisiest =
                fmax(*noisiest, ls_rounding_error(&gauge->scales[i], &movement, LS_ROUNDING));
        }
    }
}

ls_bound ls_gauge_bound(const ls_gauge *gauge, size_t leaf, size_t position) {
    const ls_leaf *item = &gauge->leaves.items[leaf];
    const ls_movement movement = ls_gauge_movement(gauge, leaf, position);
    return ls_bound_of(&gauge->scales[leaf], ls_leaf_get(item, position), &movement,
                       gauge->arrays[item->leader].noisiest);
}

ls_own_error ls_gauge_own_error(const ls_gauge *gauge, size_t leaf, size_t position) {
    if (!gauge->events) return (ls_own_error){0};
    const ls_movement movement = ls_gauge_movement(gauge, leaf, position);
    return (ls_own_error){ls_rounding_error(&gauge->scales[leaf], &movement, LS_ROUNDING),
                          gauge->arrays[gauge->leaves.items[leaf].leader].noisiest,
                          movement.events};
}

bool ls_gauge_doubts(const ls_gauge *gauge, size_t leaf, size_t position) {
    if (!gauge->events) return false;
    const ls_movement movement = ls_gauge_movement(gauge, leaf, position);
    const ls_scale *scale = &gauge->scales[leaf];
    return ls_rounding_error(scale, &movement, LS_ROUNDING) < movement.by[LS_ROUNDING] ||
           ls_rounding_error(scale, &movement, LS_NEARBY) < movement.by[LS_NEARBY];
}
