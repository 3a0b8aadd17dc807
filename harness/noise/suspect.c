#include "noise/suspect.h"

#include "base/error.h"
#include "value/tensor.h"
#include <math.h>

bool ls_complex_is_finite(ls_complex number) {
    return isfinite(number.real) && isfinite(number.imaginary);
}

double ls_complex_size(ls_complex number) {
    return number.imaginary == 0 ? fabs(number.real) : hypot(number.real, number.imaginary);
}

static double part_gap(double left, double right) {
    if (left == right || (isnan(left) && isnan(right))) return 0;
    return isnan(left - right) ? INFINITY : left - right;
}

double ls_complex_gap(ls_complex left, ls_complex right) {
    return ls_complex_size(
        (ls_complex){part_gap(left.real, right.real), part_gap(left.imaginary, right.imaginary)});
}

static ls_complex number_at(const ls_value *tensor, size_t position) {
    const ls_dtype dtype = ls_tensor_dtype(tensor), part = ls_dtype_part(dtype);
    const char *element = ls_tensor_element(tensor, position);
    return (ls_complex){ls_element_load(part, element),
                        part == dtype ? 0 : ls_element_load(part, element + ls_dtype_size(part))};
}

static void set_number(const ls_value *tensor, size_t position, ls_complex number) {
    const ls_dtype dtype = ls_tensor_dtype(tensor), part = ls_dtype_part(dtype);
    char *element = ls_tensor_element(tensor, position);
    ls_element_store(part, element, number.real);
    if (part != dtype) ls_element_store(part, element + ls_dtype_size(part), number.imaginary);
}

static ls_status float_tensors(ls_value **out, const ls_value *value, const ls_place *place,
                               ls_error *error) {
    ls_flatten_options options = ls_flatten_defaults();
    options.keep = ls_keep_float_tensors;
    options.key_order = place->values[LS_REFERENCE];
    const ls_status status = ls_flatten(out, value, &options, NULL);
    /* A value of another structure has no counterparts, and its mismatch stands. */
    return status == LS_E_MEMORY ? ls_fail_memory(error) : LS_OK;
}

static bool within_default(ls_complex reference, ls_complex candidate) {
    if (reference.imaginary == 0 && candidate.imaginary == 0)
        return ls_within_default_tolerance(reference.real, candidate.real);
    const double size = ls_complex_size(reference), gap = ls_complex_gap(reference, candidate);
    return gap == 0 || (isfinite(size) && ls_within_default_tolerance(size, size + gap));
}

static bool gather_leaf(ls_suspects *suspects, ls_leaf leaf, const ls_value *reference,
                        const ls_value *candidate, bool every) {
    const size_t before = suspects->count;
    for (size_t i = 0; i < leaf.count; i++) {
        const ls_complex expected = number_at(reference, i), actual = number_at(candidate, i);
        if (!every && within_default(expected, actual)) continue;
        if (!LS_GROW(suspects->items, suspects->capacity, suspects->count + 1)) return false;
        suspects->items[suspects->count++] =
            (ls_suspect){.leaf = suspects->leaf_count, .position = i, .values = {expected, actual}};
    }
    if (suspects->count == before) return true;
    if (!LS_GROW(suspects->leaves, suspects->leaf_capacity, suspects->leaf_count + 1)) return false;
    suspects->leaves[suspects->leaf_count++] = leaf;
    return true;
}

ls_status ls_suspects_gather(ls_suspects *suspects, ls_places *places, bool every,
                             ls_error *error) {
    for (ls_place *place = places->items; place != places->items + places->count; place++) {
        if (place->exact || !(every || place->differs)) continue;
        LS_AUTO(ls_value) *expected = NULL;
        LS_AUTO(ls_value) *actual = NULL;
        LS_TRY(float_tensors(&expected, place->values[LS_REFERENCE], place, error));
        LS_TRY(float_tensors(&actual, place->values[LS_CANDIDATE], place, error));
        for (size_t i = 0; ls_length(actual) == ls_length(expected) && i < ls_length(actual); i++) {
            const ls_value *reference = ls_item(expected, i), *candidate = ls_item(actual, i);
            const ls_leaf leaf = {place, i, ls_tensor_dtype(reference), ls_tensor_count(reference)};
            if (ls_tensor_count(candidate) == leaf.count &&
                !gather_leaf(suspects, leaf, reference, candidate, every))
                return ls_fail_memory(error);
        }
    }
    return LS_OK;
}

ls_status ls_suspects_read(ls_complex *numbers, bool *found, const ls_suspects *suspects,
                           const ls_outcome *outcome, ls_error *error) {
    *found = false;
    if (!outcome || !ls_outcome_finished(outcome)) return LS_OK;
    LS_AUTO(ls_value) *tensors = NULL;
    const ls_place *flattened = NULL;
    for (size_t i = 0; i < suspects->count; i++) {
        const ls_leaf *leaf = &suspects->leaves[suspects->items[i].leaf];
        if (leaf->place != flattened) {
            flattened = leaf->place;
            ls_value_free(LS_TAKE(tensors));
            LS_TRY(float_tensors(&tensors, ls_place_in(flattened, outcome), flattened, error));
        }
        const ls_value *tensor = ls_item(tensors, leaf->index);
        if (ls_tensor_count(tensor) != leaf->count) return LS_OK;
        numbers[i] = number_at(tensor, suspects->items[i].position);
    }
    *found = true;
    return LS_OK;
}

/* Gives the place a value of its own on this side, and lists its float tensors. */
static ls_status make_writable(ls_value **tensors, ls_place *place, ls_side side, ls_error *error) {
    ls_value *copy;
    LS_TRY(ls_value_copy(&copy, place->values[side], error));
    ls_value_free(place->values[side]);
    place->values[side] = copy;
    ls_value_free(LS_TAKE(*tensors));
    return float_tensors(tensors, copy, place, error);
}

ls_status ls_suspects_erase(const ls_suspects *suspects, ls_error *error) {
    LS_AUTO(ls_value) *expected = NULL;
    LS_AUTO(ls_value) *actual = NULL;
    const ls_place *writable = NULL;
    for (size_t i = 0; i < suspects->count; i++) {
        const ls_suspect *suspect = &suspects->items[i];
        const ls_leaf *leaf = &suspects->leaves[suspect->leaf];
        if (suspect->fate == LS_UNEXPLAINED) continue;
        if (leaf->place != writable) {
            writable = leaf->place;
            LS_TRY(make_writable(&expected, leaf->place, LS_REFERENCE, error));
            LS_TRY(make_writable(&actual, leaf->place, LS_CANDIDATE, error));
        }
        const ls_value *candidate = ls_item(actual, leaf->index);
        set_number(candidate, suspect->position,
                   suspect->fate == LS_UNBOUNDED ? (ls_complex){NAN, NAN}
                                                 : suspect->values[LS_REFERENCE]);
        /* By way of the candidate, whose dtype may be the coarser one. */
        set_number(ls_item(expected, leaf->index), suspect->position,
                   number_at(candidate, suspect->position));
    }
    return LS_OK;
}

void ls_suspects_clear(ls_suspects *suspects) {
    free(suspects->items);
    free(suspects->leaves);
    *suspects = (ls_suspects){0};
}

/* Stored noise has, for each leaf, a row of these for each element. */
enum { ROUNDING, SENSITIVITY, JITTER, FLAGS, COLUMNS };
enum { UNSTABLE = 1, SATURATES = 2 };

static ls_value *leaf_key(const ls_leaf *leaf) {
    return ls_tuple(ls_string(leaf->place->name), ls_uint(leaf->index));
}

ls_value *ls_suspects_store(const ls_suspects *suspects) {
    LS_AUTO(ls_value) *stored = ls_dict(ls_string("near"), ls_bool(suspects->overflows_near),
                                        ls_string("far"), ls_bool(suspects->overflows_far));
    ls_value *table = NULL;
    for (size_t i = 0; i < suspects->count; i++) {
        const ls_suspect *suspect = &suspects->items[i];
        const ls_leaf *leaf = &suspects->leaves[suspect->leaf];
        if (suspect->position == 0) {
            const ls_dtype dtype = ls_dtype_part(leaf->dtype) == LS_F64 ? LS_F64 : LS_F32;
            table = ls_tensor(dtype, LS_SHAPE((int64_t)leaf->count, COLUMNS), NULL);
            if (ls_put(stored, leaf_key(leaf), table) != LS_OK) return NULL;
        }
        const size_t row = suspect->position * COLUMNS;
        ls_tensor_set(table, row + ROUNDING, suspect->rounding[LS_REFERENCE]);
        ls_tensor_set(table, row + SENSITIVITY, suspect->sensitivity);
        ls_tensor_set(table, row + JITTER, suspect->jitter);
        ls_tensor_set(table, row + FLAGS,
                      (suspect->unstable ? UNSTABLE : 0) | (suspect->saturates ? SATURATES : 0));
    }
    return LS_TAKE(stored);
}

void ls_suspects_load(ls_suspects *suspects, const ls_value *stored) {
    suspects->overflows_near = ls_as_bool(ls_field(stored, "near"));
    suspects->overflows_far = ls_as_bool(ls_field(stored, "far"));
    const ls_value *table = NULL;
    for (size_t i = 0; i < suspects->count; i++) {
        ls_suspect *suspect = &suspects->items[i];
        const ls_leaf *leaf = &suspects->leaves[suspect->leaf];
        if (i == 0 || suspect->leaf != suspect[-1].leaf) {
            LS_AUTO(ls_value) *key = leaf_key(leaf);
            table = ls_lookup(stored, key);
        }
        if (ls_tensor_count(table) != leaf->count * COLUMNS) continue;
        const size_t row = suspect->position * COLUMNS;
        const double flags = ls_tensor_get(table, row + FLAGS);
        suspect->rounding[LS_REFERENCE] = ls_tensor_get(table, row + ROUNDING);
        suspect->sensitivity = ls_tensor_get(table, row + SENSITIVITY);
        suspect->jitter = ls_tensor_get(table, row + JITTER);
        suspect->unstable = flags == UNSTABLE || flags == (UNSTABLE | SATURATES);
        suspect->saturates = flags >= SATURATES;
    }
}
