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

bool ls_is_own_rounding(const ls_finding *finding) {
    const ls_excess *excess = &finding->noise.excess;
    return excess->cancelled == excess->finite && excess->finite + excess->nonfinite > 0;
}

typedef struct nudge {
    ls_draw *draw;
    double step;      /* The most that a number moves, as a share of itself. */
    bool is_inward;   /* Only toward zero, which changes no sign and leaves few domains. */
    double of_zero;   /* What a zero moves by a share of. */
    double low, high; /* The domain. */
} nudge;

static double nudged(double number, ls_dtype dtype, const void *user) {
    (void)dtype;
    const nudge *how = user;
    const double unit = 1 - ls_draw_unit(how->draw);
    const double share = how->step * (how->is_inward ? unit : 2 * unit - 1);
    const double moved = number == 0 ? how->of_zero * share : number * (1 - share);
    return fmin(fmax(moved, how->low), how->high);
}

/* What the reference gives nearby, at the places that differ; nothing if it does not return. */
static ls_status look_nearby(ls_extent *out, nudge how, uint64_t pattern, const ls_finding *finding,
                             const ls_attempt *attempt, const ls_pair *pair, ls_error *error) {
    LS_AUTO(ls_draw) *draw = how.draw = ls_draw_new();
    if (!draw) return ls_fail_memory(error);
    ls_draw_restart(draw, 0, pattern);
    LS_AUTO(ls_value) *call = ls_value_ref(attempt->call);
    for (size_t input = 0; input < ls_input_count(call); input++) {
        const ls_extent extent = ls_input_extent(pair, call, input);
        const double size = extent.largest > 0 ? extent.largest : 1;
        const double zeros[] = {size, -size, 0};
        if (!ls_input_bounds(&how.low, &how.high, pair, input)) how.low = -(how.high = INFINITY);
        bool moved = extent.finite == 0;
        for (size_t i = 0; i < LS_LENGTH_OF(zeros) && !moved; i++) {
            how.of_zero = zeros[i];
            LS_TRY(ls_input_map(&moved, &call, pair, input, nudged, &how, error));
        }
    }
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_ask_side(&outcome, pair, LS_REFERENCE, call, error));
    *out = outcome ? ls_extent_where_differing(finding, outcome) : (ls_extent){0};
    return LS_OK;
}

/* On two opposite sides, as at a pole. Results that merely grow, as those of exp() do, fall on one.
 */
static ls_status falls_below(bool *out, double level, const ls_finding *finding,
                             const ls_attempt *attempt, const ls_pair *pair, ls_error *error) {
    enum { PATTERNS = 4 };
    static const double step = 0.5;
    for (uint64_t pattern = 0; pattern < PATTERNS && !*out; pattern++) {
        *out = true;
        for (int side = -1; side <= 1 && *out; side += 2) {
            ls_extent nearby;
            LS_TRY(look_nearby(&nearby, (nudge){.step = side * step}, pattern, finding, attempt,
                               pair, error));
            *out =
                nearby.largest > 0 && !nearby.nans && !nearby.infinities && nearby.largest < level;
        }
    }
    return LS_OK;
}

static ls_status is_near_pole(bool *out, const ls_extent *here, const ls_finding *finding,
                              const ls_attempt *attempt, const ls_pair *pair, ls_error *error) {
    enum { GENTLE_FALL = 4, STEEP_FALL = 256, STEEP_SLOPE = 8, WILD_SHARE = 16 };
    static const nudge faint = {.step = 0x1p-15, .is_inward = true};
    ls_extent beside; /* At the pole itself, the reference may give anything. */
    LS_TRY(look_nearby(&beside, faint, 0, finding, attempt, pair, error));
    const double peak = fmax(here->largest, beside.largest);
    /* A gentle pole counts only if the candidate's own rounding makes the difference, or if the
     * reference is wild there: rounding errors in a divisor blunt the top of a pole. */
    const double change = fabs(here->largest - beside.largest);
    const bool is_wild = here->largest > 0 && beside.largest > 0 && WILD_SHARE * change > peak;
    if (is_wild || ls_is_own_rounding(finding))
        return falls_below(out, peak / GENTLE_FALL, finding, attempt, pair, error);
    /* The top of a bell is flat. */
    if (change <= STEEP_SLOPE * faint.step * peak) return LS_OK;
    return falls_below(out, peak / STEEP_FALL, finding, attempt, pair, error);
}

ls_status ls_is_singular(bool *out, const ls_finding *finding, const ls_attempt *attempt,
                         const ls_pair *pair, ls_error *error) {
    *out = false;
    const ls_outcome *reference = ls_numeric_reference(finding, attempt);
    if (!reference || !ls_side_takes_any_call(pair, LS_REFERENCE)) return LS_OK;
    const ls_extent here = ls_extent_where_differing(finding, reference);
    if (here.epsilon == 0) return LS_OK; /* Only integers differ. */
    if (here.nans + here.infinities == 0)
        return is_near_pole(out, &here, finding, attempt, pair, error);
    static const nudge slight = {.step = 0x1p-6, .is_inward = true}; /* Even bf16 feels it. */
    ls_extent nearby;
    LS_TRY(look_nearby(&nearby, slight, 0, finding, attempt, pair, error));
    *out = nearby.finite > here.finite;
    return LS_OK;
}
