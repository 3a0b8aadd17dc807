#include "check/advice/traits.h"

#include "check/finite.h"
#include "check/inputs.h"
#include <math.h>

/* Past the first, any input is far. Within it a wrong result is a fault, such as a missing
 * saturation, unless the reference is leaving its own range or the gap is mere rounding. */
static const double reaches[] = {1e6, 1e4, 1000, 500, 100, 64, 32};

bool ls_input_can_narrow(const ls_pair *pair, size_t input) {
    double low, high;
    return ls_input_bounds(&low, &high, pair, input) && low <= 1 && high >= -1;
}

bool ls_input_can_drop_negatives(const ls_pair *pair, const ls_value *call, size_t input) {
    double low, high;
    return ls_input_bounds(&low, &high, pair, input) && high > 0 &&
           ls_input_extent(pair, call, input).has_negative;
}

static void find_in_inputs(ls_traits *traits, const ls_extent *results, const ls_pair *pair,
                           const ls_value *call, bool is_noise) {
    double largest = 0;
    for (size_t input = 0; input < ls_input_count(call); input++) {
        if (results->nans && ls_input_can_drop_negatives(pair, call, input))
            traits->bits |= LS_TRAIT_NEGATIVE;
        if (ls_input_can_narrow(pair, input))
            largest = fmax(largest, ls_input_extent(pair, call, input).largest);
    }
    const bool is_tail =
        is_noise || traits->gap.is_rounding || results->nans + results->infinities + results->huge;
    for (size_t i = 0; i < (is_tail ? LS_LENGTH_OF(reaches) : 1); i++) {
        if (largest <= LS_REACH_MARGIN * reaches[i]) continue;
        traits->bits |= LS_TRAIT_FAR;
        traits->reach = reaches[i];
        return;
    }
}

ls_status ls_traits_find(ls_traits *out, const ls_finding *finding, const ls_attempt *attempt,
                         const ls_pair *pair, bool is_noise, ls_error *error) {
    *out = (ls_traits){0};
    bool is_finite, is_singular;
    LS_TRY(ls_is_finite(&is_finite, attempt->call, pair, error));
    LS_TRY(ls_is_singular(&is_singular, finding, attempt, pair, error));
    LS_TRY(ls_gap_measure(&out->gap, finding, attempt, pair, error));
    if (!is_finite) out->bits |= LS_TRAIT_EXTREME;
    if (is_singular) out->bits |= LS_TRAIT_SINGULAR;
    if (out->gap.is_rounding && out->gap.is_bounded) out->bits |= LS_TRAIT_CANCELLED;
    const ls_outcome *reference = ls_numeric_reference(finding, attempt);
    const ls_extent results =
        reference ? ls_extent_where_differing(finding, reference) : (ls_extent){0};
    out->largest_result = results.largest;
    if (ls_side_takes_any_call(pair, LS_REFERENCE))
        find_in_inputs(out, &results, pair, attempt->call, is_noise);
    return LS_OK;
}
