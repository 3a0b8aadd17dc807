#include "noise/inquiry.h"

#include <float.h>
#include <math.h>

/* The comparison rounds its own tolerance, and what it fails must be a suspect. */
static const double suspect_rtol = 0.999 * LS_DEFAULT_RTOL;

static ls_value *read_places(const ls_outcome *outcome, const void *user) {
    const ls_inquiry *inquiry = user;
    LS_AUTO(ls_value) *values = ls_container_for(LS_TUPLE, inquiry->place_count);
    for (size_t i = 0; i < inquiry->place_count; i++) {
        const ls_value *value = ls_place_in(inquiry->places[i], outcome);
        if (ls_append(values, value ? ls_value_ref(value) : ls_null()) != LS_OK) return NULL;
    }
    return LS_TAKE(values);
}

static ls_value *compared_values(const ls_inquiry *inquiry, ls_side side) {
    LS_AUTO(ls_value) *values = ls_container_for(LS_TUPLE, inquiry->place_count);
    for (size_t i = 0; i < inquiry->place_count; i++)
        if (ls_append(values, ls_value_ref(inquiry->places[i]->values[side])) != LS_OK) return NULL;
    return LS_TAKE(values);
}

static ls_status find_compared(ls_inquiry *inquiry) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        LS_AUTO(ls_value) *values = compared_values(inquiry, side);
        if (!values) return ls_fail_memory(inquiry->error);
        if (!inquiry->guide) inquiry->guide = ls_value_ref(values);
        ls_leaves_clear(&inquiry->compared[side]);
        LS_TRY(ls_leaves_add(&inquiry->compared[side], values, inquiry->guide, inquiry->error));
    }
    return LS_OK;
}

static void mark_leaf(ls_inquiry *inquiry, size_t index, bool doubts) {
    const ls_leaf *expected = &inquiry->compared[LS_REFERENCE].items[index];
    const ls_leaf *actual = &inquiry->compared[LS_CANDIDATE].items[index];
    const bool differs = inquiry->places[expected->root]->differs;
    doubts &= expected->dtype == LS_F64 && actual->dtype == LS_F64;
    /* The scalar floats of callbacks are exact. */
    if (ls_value_kind(actual->value) != LS_TENSOR || !(differs || doubts)) return;
    const double rtol = inquiry->purpose == LS_OF_REPEATS ? 0 : suspect_rtol;
    const bool is_complex = ls_leaf_is_complex(expected);
    for (size_t k = 0; k < expected->count; k++) {
        const double reference = ls_leaf_get(expected, k), candidate = ls_leaf_get(actual, k);
        if (reference == candidate || (isnan(reference) && isnan(candidate))) continue;
        double gap = fabs(candidate - reference), size = fabs(reference);
        if (is_complex) {
            gap = hypot(gap, ls_leaf_get(actual, k ^ 1) - ls_leaf_get(expected, k ^ 1));
            size = hypot(size, ls_leaf_get(expected, k ^ 1));
        }
        if (!(gap <= rtol * size && isfinite(size)) && differs) {
            inquiry->standings[expected->first + k] = LS_SUSPECT;
            inquiry->suspects++;
        } else if (doubts && gap > LS_DOUBTFUL_EPSILONS * DBL_EPSILON * size && isfinite(gap)) {
            inquiry->standings[expected->first + k] = LS_DOUBTED;
            inquiry->doubted++;
        }
    }
}

ls_status ls_inquiry_open(ls_inquiry *inquiry, ls_places *places, bool doubts) {
    const bool every = doubts || inquiry->purpose == LS_OF_REFERENCE;
    inquiry->all_places = places;
    inquiry->places = calloc(places->count + 1, sizeof(ls_place *));
    if (!inquiry->places) return ls_fail_memory(inquiry->error);
    for (size_t i = 0; i < places->count; i++) {
        ls_place *place = &places->items[i];
        if (!place->exact && place->values[LS_REFERENCE] && place->values[LS_CANDIDATE] &&
            (place->differs ||
             (every && !ls_rules_ignore(inquiry->pair->criteria.rules, place->name))))
            inquiry->places[inquiry->place_count++] = place;
    }
    LS_TRY(find_compared(inquiry));
    const ls_leaves *leaves = &inquiry->compared[LS_REFERENCE];
    if (!(inquiry->standings = calloc(leaves->reals + 1, 1))) return ls_fail_memory(inquiry->error);
    for (size_t i = 0; i < leaves->count; i++) mark_leaf(inquiry, i, doubts);
    return LS_OK;
}

static ls_status find_largest_output(double *out, const ls_inquiry *inquiry) {
    const ls_places *places = inquiry->all_places;
    for (size_t i = 0; i < places->count; i++) {
        const ls_value *value = places->items[i].values[LS_REFERENCE];
        if (places->items[i].exact || value == places->items[i].before) continue;
        LS_AUTO_LEAVES leaves = {0};
        LS_TRY(ls_leaves_add(&leaves, value, value, inquiry->error));
        ls_leaves_survey(&leaves);
        for (size_t k = 0; k < leaves.count; k++)
            *out = fmax(*out, ls_leaf_norm(&leaves, &leaves.items[k]));
    }
    return LS_OK;
}

ls_status ls_inquiry_gauge(ls_gauge **out, ls_inquiry *inquiry, ls_side side) {
    ls_gauge *gauge = *out = &inquiry->gauges[side];
    if (gauge->events) return LS_OK;
    const ls_variant variant = inquiry->variants[side];
    ls_subject subject = {.pair = inquiry->pair,
                          .side = side,
                          .inputs = &inquiry->inputs,
                          .outcome = inquiry->attempt->outcomes[side][variant],
                          .reader = {read_places, inquiry},
                          .guide = inquiry->guide,
                          .attempt = variant == LS_PLAIN ? inquiry->attempt : NULL};
    ls_error *error = inquiry->error;
    LS_TRY(ls_attempt_request(&subject.request, inquiry->attempt, inquiry->pair, variant, error));
    if (!inquiry->inputs.guide)
        LS_TRY(ls_inputs_survey(&inquiry->inputs, inquiry->pair, &subject.request, error));
    if (side == LS_REFERENCE) LS_TRY(find_largest_output(&subject.surrounding, inquiry));
    LS_TRY(ls_gauge_open(gauge, &subject, error));
    for (size_t i = 0; i < gauge->leaves.count; i++)
        ls_gauge_coarsen(gauge, i, inquiry->compared[LS_CANDIDATE].items[i].dtype);
    return LS_OK;
}

void ls_inquiry_clear(ls_inquiry *inquiry) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        ls_gauge_clear(&inquiry->gauges[side]);
        ls_leaves_clear(&inquiry->compared[side]);
    }
    ls_inputs_clear(&inquiry->inputs);
    ls_value_free(inquiry->guide);
    free(inquiry->standings);
    free(inquiry->places);
}

static bool next_in(ls_open_real *real, const ls_inquiry *inquiry, ls_standing one,
                    ls_standing other) {
    const ls_leaves *leaves = &inquiry->compared[LS_REFERENCE];
    size_t at = real->next;
    while (at < leaves->reals && inquiry->standings[at] != one && inquiry->standings[at] != other)
        at++;
    if (at == leaves->reals) return false;
    while (at >= leaves->items[real->leaf].first + leaves->items[real->leaf].count) real->leaf++;
    real->position = at - leaves->items[real->leaf].first;
    real->standing = &inquiry->standings[at];
    real->next = at + 1;
    for (ls_side side = 0; side < LS_SIDES; side++)
        real->values[side] =
            ls_leaf_get(&inquiry->compared[side].items[real->leaf], real->position);
    return true;
}

bool ls_inquiry_next(ls_open_real *real, const ls_inquiry *inquiry) {
    return next_in(real, inquiry, LS_SUSPECT, LS_DOUBTED);
}

void ls_inquiry_settle(ls_inquiry *inquiry, const ls_open_real *real, ls_fate fate) {
    if (fate == LS_UNEXPLAINED) return;
    if (*real->standing == LS_DOUBTED) {
        *real->standing = LS_AGREES;
        inquiry->doubted--;
        return;
    }
    *real->standing = fate == LS_WITHIN_NOISE ? LS_ACCEPTED : LS_EXCUSED;
    inquiry->suspects--;
}

ls_status ls_inquiry_erase(ls_inquiry *inquiry) {
    for (size_t i = 0; i < inquiry->place_count; i++)
        for (ls_side side = 0; side < LS_SIDES && inquiry->places[i]->differs; side++) {
            ls_value **value = &inquiry->places[i]->values[side], *copy;
            LS_TRY(ls_value_copy(&copy, *value, inquiry->error));
            ls_value_free(*value);
            *value = copy;
        }
    LS_TRY(find_compared(inquiry));
    for (ls_open_real real = {0}; next_in(&real, inquiry, LS_ACCEPTED, LS_EXCUSED);) {
        const ls_leaf *candidate = &inquiry->compared[LS_CANDIDATE].items[real.leaf];
        ls_leaf_set(candidate, real.position,
                    *real.standing == LS_EXCUSED ? NAN : real.values[LS_REFERENCE]);
        /* By way of the candidate, whose dtype may be the coarser one. */
        ls_leaf_set(&inquiry->compared[LS_REFERENCE].items[real.leaf], real.position,
                    ls_leaf_get(candidate, real.position));
    }
    return LS_OK;
}
