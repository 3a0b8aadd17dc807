#include "check/advice/gap.h"

#include "check/advice/terms.h"
#include "check/finite.h"
#include "check/inputs.h"
#include "generate/random.h"
#include <float.h>
#include <math.h>

enum { FEWEST_SAMPLES = 2, MOST_SAMPLES = 6, ROUNDINGS = 16, OUT_OF_REACH = 10000 };
static const double gross_error = 1e-3; /* As a share of a typical result. */
static const double digits_kept = 0.75; /* By a slight loss. */

typedef struct spread {
    ls_draw *draw;
    double low, high;
} spread;

static double spread_evenly(double number, ls_dtype dtype, const void *user) {
    (void)number;
    (void)dtype;
    const spread *over = user;
    return ls_draw_float(over->draw, over->low, over->high);
}

/* Draws the floats afresh, up to 1 or, if `as_large`, up to their input's largest. */
static ls_status scramble(ls_value **call, const ls_pair *pair, ls_draw *draw, bool as_large,
                          ls_error *error) {
    for (size_t input = 0; input < ls_input_count(*call); input++) {
        const ls_extent extent = ls_input_extent(pair, *call, input);
        const double reach = as_large ? fmax(1, extent.largest) : 1;
        spread over = {draw, -reach, reach};
        double low, high;
        if (ls_input_bounds(&low, &high, pair, input)) {
            const double nearest = fmin(fmax(0, low), high), radius = fmax(reach, fabs(nearest));
            over = (spread){draw, fmax(low, nearest - radius), fmin(high, nearest + radius)};
        }
        if (extent.epsilon > 0 && isfinite(over.high - over.low))
            LS_TRY(ls_input_map(NULL, call, pair, input, spread_evenly, &over, error));
    }
    return LS_OK;
}

/* The mean magnitude at the place where that is least, among those that differ. */
static double typical_result(const ls_finding *finding, const ls_outcome *outcome) {
    double least = INFINITY;
    for (size_t i = 0; i < finding->places.count; i++) {
        const ls_place *place = &finding->places.items[i];
        if (!ls_finding_names_place(finding, place)) continue;
        const ls_extent extent = ls_extent_of(ls_place_in(place, outcome));
        least = fmin(least, extent.finite ? extent.total / (double)extent.finite : 0);
    }
    return isfinite(least) ? least : 0;
}

/* The largest typical result of a few scrambled calls, or of fewer if one reaches `wanted`. */
static ls_status sample_results(double *out, double wanted, bool as_large,
                                const ls_finding *finding, const ls_attempt *attempt,
                                const ls_pair *pair, ls_error *error) {
    LS_AUTO(ls_draw) *draw = ls_draw_new();
    if (!draw) return ls_fail_memory(error);
    double inputs = 0;
    *out = 0;
    for (int i = 0; i < MOST_SAMPLES && *out < wanted; i++) {
        if (i >= FEWEST_SAMPLES && *out > 0 && *out * OUT_OF_REACH < wanted) break;
        LS_AUTO(ls_value) *call = ls_value_ref(attempt->call);
        LS_AUTO(ls_outcome) *outcome = NULL;
        LS_TRY(scramble(&call, pair, draw, as_large, error));
        LS_TRY(ls_ask_side(&outcome, pair, LS_REFERENCE, call, error));
        if (!outcome) break;
        *out = fmax(*out, typical_result(finding, outcome));
        inputs = ls_extent_of(ls_call_args(call)).largest;
    }
    /* Some results are always 0, as the variance of one number is. */
    if (*out == 0 && !as_large) *out = inputs;
    return LS_OK;
}

/* What rounding may cost as a share of a result. Each term of a sum may add an epsilon. */
static double rounding_share(const ls_extent *outputs, const ls_pair *pair, const ls_value *call) {
    double terms = 0, epsilon = outputs->epsilon;
    for (size_t input = 0; input < ls_input_count(call); input++) {
        const ls_extent extent = ls_input_extent(pair, call, input);
        terms += (double)extent.finite / fmax(1, (double)outputs->finite);
        /* Narrower inputs are usually worked on in f32. */
        epsilon = fmax(epsilon, fmin(extent.epsilon, FLT_EPSILON));
    }
    return (ROUNDINGS + terms) * epsilon;
}

ls_status ls_gap_measure(ls_gap *out, const ls_finding *finding, const ls_attempt *attempt,
                         const ls_pair *pair, ls_error *error) {
    *out = (ls_gap){.atol = INFINITY};
    const ls_outcome *reference = ls_numeric_reference(finding, attempt);
    if (!reference || !ls_side_takes_any_call(pair, LS_REFERENCE)) return LS_OK;
    out->atol = ls_diff_distance(finding->diff)->least_atol;
    if (isinf(out->atol)) return LS_OK;
    const ls_extent outputs = ls_extent_where_differing(finding, reference);
    const double share = rounding_share(&outputs, pair, attempt->call);
    const double slight_share = pow(share, digits_kept), for_slight = out->atol / slight_share;
    /* In f64 a slight loss is still far within what any result may be off. */
    const double for_rounding = slight_share < LS_TRIAL_RTOL ? for_slight : out->atol / share;
    const double for_bound = LS_ATOL_MARGIN * out->atol / gross_error;
    double unit, large = 0;
    LS_TRY(
        sample_results(&unit, fmax(for_rounding, for_bound), false, finding, attempt, pair, error));
    const double largest_input = ls_extent_of(attempt->call).largest;
    if (unit < for_rounding && largest_input > 1)
        LS_TRY(sample_results(&large, for_rounding, true, finding, attempt, pair, error));
    out->is_rounding = fmax(unit, large) >= for_rounding;
    out->is_slight = fmax(unit, large) >= for_slight;
    out->is_input_rounding = largest_input * share >= out->atol;
    out->is_bounded = unit >= for_bound;
    return LS_OK;
}

bool ls_gap_is_loss(const ls_gap *gap, const ls_finding *finding) {
    return gap->is_rounding ||
           ((gap->is_slight || gap->is_input_rounding) && ls_is_own_rounding(finding));
}
