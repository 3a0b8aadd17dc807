#include "check/finite.h"

#include "check/inputs.h"
#include "generate/random.h"
#include "value/tensor.h"
#include <math.h>

/* It keeps the order of numbers, on which domains and patterns may depend. */
static double to_ordinary(double number, ls_dtype dtype, const void *unused) {
    (void)unused;
    if (isnan(number)) return 1;
    const double limit = ls_ordinary_limit(dtype);
    return number == 0 ? number : copysign(fmin(fmax(fabs(number), 1 / limit), limit), number);
}

static double to_largest(double number, ls_dtype dtype, const void *unused) {
    (void)unused;
    return isfinite(number) ? number : copysign(ls_dtype_max(dtype), number);
}

static double to_zero(double number, ls_dtype dtype, const void *unused) {
    (void)dtype;
    (void)unused;
    return isfinite(number) ? number : 0;
}

ls_status ls_make_finite(bool *changed, ls_value **call, const ls_pair *pair, ls_error *error) {
    /* The later ones are for domains that have no ordinary number to move to. */
    static ls_float_map *const maps[] = {to_ordinary, to_largest, to_zero};
    for (size_t input = 0; input < ls_input_count(*call); input++) {
        const ls_extent extent = ls_input_extent(pair, *call, input);
        const size_t tries =
            extent.nans + extent.infinities ? LS_LENGTH_OF(maps) : extent.extreme > 0;
        bool moved = false;
        for (size_t i = 0; i < tries && !moved; i++)
            LS_TRY(ls_input_map(&moved, call, pair, input, maps[i], NULL, error));
        *changed |= moved;
    }
    return LS_OK;
}

ls_status ls_is_finite(bool *out, const ls_value *call, const ls_pair *pair, ls_error *error) {
    LS_AUTO(ls_value) *moved = ls_value_ref(call);
    bool changed = false;
    LS_TRY(ls_make_finite(&changed, &moved, pair, error));
    *out = !changed;
    return LS_OK;
}

const ls_outcome *ls_numeric_reference(const ls_finding *finding, const ls_attempt *attempt) {
    if (finding->verdict != LS_MISMATCH || finding->in_backward_pass) return NULL;
    for (size_t i = 0; i < ls_diff_count(finding->diff); i++) {
        const ls_mismatch *mismatch = ls_diff_at(finding->diff, i);
        if (!mismatch->distance ||
            (mismatch->kind != LS_MISMATCH_VALUE && mismatch->kind != LS_MISMATCH_GLOBAL))
            return NULL;
    }
    return attempt->outcomes[LS_REFERENCE][LS_PLAIN];
}

typedef struct nudge {
    ls_draw *draw;
    double of_zero; /* What a zero may become. */
} nudge;

/* Toward zero, which stays within most domains and changes no sign. */
static double nudged(double number, ls_dtype dtype, const void *user) {
    (void)dtype;
    static const double step = 0x1p-6; /* Even bf16 feels it. */
    const nudge *how = user;
    const double share = step * (1 - ls_draw_unit(how->draw));
    return number == 0 ? how->of_zero * share : number * (1 - share);
}

ls_status ls_is_singular(bool *out, const ls_finding *finding, const ls_attempt *attempt,
                         const ls_pair *pair, ls_error *error) {
    *out = false;
    const ls_outcome *reference = ls_numeric_reference(finding, attempt);
    if (!reference || !ls_side_takes_any_call(pair, LS_REFERENCE)) return LS_OK;
    const ls_extent here = ls_extent_where_differing(finding, reference);
    if (here.nans + here.infinities == 0) return LS_OK;
    LS_AUTO(ls_draw) *draw = ls_draw_new();
    if (!draw) return ls_fail_memory(error);
    ls_draw_restart(draw, 0, 0);
    LS_AUTO(ls_value) *call = ls_value_ref(attempt->call);
    for (size_t input = 0; input < ls_input_count(call); input++) {
        const ls_extent extent = ls_input_extent(pair, call, input);
        const double size = extent.largest > 0 ? extent.largest : 1;
        const double zeros[] = {size, -size, 0};
        bool moved = extent.finite == 0;
        for (size_t i = 0; i < LS_LENGTH_OF(zeros) && !moved; i++)
            LS_TRY(
                ls_input_map(&moved, &call, pair, input, nudged, &(nudge){draw, zeros[i]}, error));
    }
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_ask_reference(&outcome, pair, call, error));
    if (!outcome) return LS_OK;
    const ls_extent nearby = ls_extent_where_differing(finding, outcome);
    *out = nearby.nans + nearby.infinities < here.nans + here.infinities;
    return LS_OK;
}
