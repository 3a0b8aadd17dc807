#include "check/advice/traits.h"

#include "check/finite.h"
#include "check/inputs.h"
#include "value/tensor.h"
#include <math.h>

/* Past the first, any input is far. Within it a wrong result is a fault, such as a missing
 * saturation, unless the reference is leaving its own range or the gap is mere rounding. The last
 * serves only to bound a loss that no tolerance may cover. */
static const double reaches[] = {1e6, 1e4, 1000, 500, 100, 64, 32, 10};

bool ls_input_can_narrow(const ls_pair *pair, size_t input) {
    double low, high;
    return ls_input_bounds(&low, &high, pair, input) && low <= 1 && high >= -1;
}

bool ls_input_can_drop_negatives(const ls_pair *pair, const ls_value *call, size_t input) {
    double low, high;
    return ls_input_bounds(&low, &high, pair, input) && high > 0 &&
           ls_input_extent(pair, call, input).has_negative;
}

static double off_zero(double number, ls_dtype dtype, const void *high) {
    if (number != 0) return number;
    return copysign(fmax(LS_LEAST_NONZERO, ls_dtype_min_normal(dtype)),
                    *(const double *)high > 0 ? 1 : -1);
}

ls_status ls_input_drop_zeros(bool *changed, ls_value **call, const ls_pair *pair, size_t input,
                              ls_error *error) {
    double low, high;
    /* Most of the domain must be left. */
    if (!ls_input_bounds(&low, &high, pair, input) || high - low < sqrt(LS_LEAST_NONZERO) ||
        !ls_input_extent(pair, *call, input).zeros)
        return LS_OK;
    return ls_input_map(changed, call, pair, input, off_zero, &high, error);
}

typedef struct interval {
    double low, high;
} interval;

static double off_ends(double number, ls_dtype dtype, const void *user) {
    (void)dtype;
    const interval *inner = user;
    return fmin(fmax(number, inner->low), inner->high);
}

ls_status ls_input_drop_ends(bool *changed, ls_value **call, const ls_pair *pair, size_t input,
                             ls_error *error) {
    enum { WIDTHS_FROM_ZERO = 10 }; /* Further out, advice would need many digits. */
    double low, high;
    if (!ls_input_bounds(&low, &high, pair, input) || !isfinite(high - low) ||
        fmax(-low, high) > WIDTHS_FROM_ZERO * (high - low))
        return LS_OK;
    const double cut = LS_END_SHARE * (high - low);
    return ls_input_map(changed, call, pair, input, off_ends, &(interval){low + cut, high - cut},
                        error);
}

/* Finds the points at which the candidate's own formula breaks down, as in 0 / 0. */
static ls_status find_breakdown(ls_traits *traits, const ls_finding *finding,
                                const ls_attempt *attempt, const ls_pair *pair, ls_error *error) {
    static const struct {
        unsigned trait;
        ls_status (*drop)(bool *, ls_value **, const ls_pair *, size_t, ls_error *);
    } points[] = {{LS_TRAIT_ZERO, ls_input_drop_zeros}, {LS_TRAIT_END, ls_input_drop_ends}};
    const ls_extent here =
        ls_extent_where_differing(finding, attempt->outcomes[LS_CANDIDATE][LS_PLAIN]);
    for (size_t i = 0; here.nans + here.infinities && i < LS_LENGTH_OF(points); i++) {
        LS_AUTO(ls_value) *call = ls_value_ref(attempt->call);
        bool changed = false;
        for (size_t input = 0; input < ls_input_count(call); input++)
            LS_TRY(points[i].drop(&changed, &call, pair, input, error));
        LS_AUTO(ls_outcome) *outcome = NULL;
        if (changed) LS_TRY(ls_ask_side(&outcome, pair, LS_CANDIDATE, call, error));
        if (outcome && ls_extent_where_differing(finding, outcome).finite > here.finite)
            traits->bits |= points[i].trait;
    }
    return LS_OK;
}

static void find_in_inputs(ls_traits *traits, const ls_extent *results, const ls_pair *pair,
                           const ls_value *call, bool is_rounding) {
    double largest = 0;
    for (size_t input = 0; input < ls_input_count(call); input++) {
        if (results->nans && ls_input_can_drop_negatives(pair, call, input))
            traits->bits |= LS_TRAIT_NEGATIVE;
        if (ls_input_can_narrow(pair, input))
            largest = fmax(largest, ls_input_extent(pair, call, input).largest);
    }
    const bool is_tail = is_rounding || traits->gap.is_input_rounding ||
                         results->nans + results->infinities + results->huge;
    const size_t count = traits->is_gross_loss ? LS_LENGTH_OF(reaches)
                         : is_tail             ? LS_LENGTH_OF(reaches) - 1
                                               : 1;
    for (size_t i = 0; i < count; i++) {
        if (largest <= LS_REACH_MARGIN * reaches[i]) continue;
        traits->bits |= LS_TRAIT_FAR;
        traits->reach = reaches[i];
        return;
    }
}

ls_status ls_traits_find(ls_traits *out, const ls_finding *finding, const ls_attempt *attempt,
                         const ls_pair *pair, bool is_rounding, ls_error *error) {
    *out = (ls_traits){0};
    bool is_finite, is_singular;
    LS_TRY(ls_is_finite(&is_finite, attempt->call, pair, error));
    LS_TRY(ls_is_singular(&is_singular, finding, attempt, pair, error));
    LS_TRY(ls_gap_measure(&out->gap, finding, attempt, pair, error));
    if (!is_finite) out->bits |= LS_TRAIT_EXTREME;
    if (is_singular) out->bits |= LS_TRAIT_SINGULAR;
    is_rounding |= ls_gap_is_loss(&out->gap, finding);
    out->is_gross_loss = is_rounding && !out->gap.is_bounded;
    if (is_rounding && out->gap.is_bounded) out->bits |= LS_TRAIT_CANCELLED;
    const ls_outcome *reference = ls_numeric_reference(finding, attempt);
    const ls_extent results =
        reference ? ls_extent_where_differing(finding, reference) : (ls_extent){0};
    out->largest_result = results.largest;
    if (!ls_side_takes_any_call(pair, LS_REFERENCE)) return LS_OK;
    find_in_inputs(out, &results, pair, attempt->call, is_rounding);
    return reference ? find_breakdown(out, finding, attempt, pair, error) : LS_OK;
}
