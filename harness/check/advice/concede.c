#include "check/advice/concede.h"

#include "check/advice/traits.h"
#include "check/finite.h"
#include "check/inputs.h"
#include "value/value.h"
#include <math.h>

typedef struct examination {
    ls_terms *terms;
    ls_failure *failure;
    ls_run *run;
    ls_compare_options rules; /* The user's. */
    ls_traits traits;
    bool conceded, replaced;
} examination;

typedef ls_status call_change(bool *changed, ls_value **call, const examination *work, size_t input,
                              ls_error *error);

/* Whether the failure is gone once all its calls are changed. If not, they replace it. */
static ls_status is_cured_by(bool *cured, examination *work, call_change *change, size_t input,
                             ls_error *error) {
    *cured = false;
    LS_AUTO(ls_value) *calls = ls_container(LS_LIST, 0, NULL);
    bool changed = false;
    for (size_t i = 0; i < ls_length(work->failure->calls); i++) {
        LS_AUTO(ls_value) *call = ls_value_ref(ls_item(work->failure->calls, i));
        LS_TRY(change(&changed, &call, work, input, error));
        LS_TRY(ls_add_item(calls, NULL, LS_TAKE(call), error));
    }
    if (!changed) return LS_OK;
    /* A recording has no answer for a changed call, so the rerun alone must tell. */
    ls_verdict verdict = LS_PASS;
    if (ls_side_takes_any_call(&work->run->pair, LS_REFERENCE))
        LS_TRY(ls_failure_retry(&verdict, work->failure, work->run, calls, error));
    *cured = verdict == LS_PASS;
    work->replaced |= verdict == LS_MISMATCH;
    work->conceded |= *cured;
    return LS_OK;
}

static ls_status make_finite(bool *changed, ls_value **call, const examination *work, size_t input,
                             ls_error *error) {
    (void)input;
    return ls_make_finite(changed, call, &work->run->pair, error);
}

static ls_status concede_extremes(examination *work, ls_error *error) {
    if (work->run->pair.criteria.options.finite) return LS_OK;
    LS_TRY(is_cured_by(&work->terms->finite, work, make_finite, 0, error));
    if (work->conceded) ls_terms_name_extreme(work->terms, &work->run->pair, work->failure->calls);
    return LS_OK;
}

static ls_status concede_singular(examination *work, ls_error *error) {
    (void)error;
    if (work->traits.bits & LS_TRAIT_SINGULAR && !work->run->pair.criteria.options.finite)
        work->conceded = work->terms->finite = true;
    return LS_OK;
}

static double without_sign(double number, ls_dtype dtype, const void *unused) {
    (void)dtype;
    (void)unused;
    return fabs(number);
}

static ls_status drop_signs(bool *changed, ls_value **call, const examination *work, size_t input,
                            ls_error *error) {
    const ls_pair *pair = &work->run->pair;
    if (!ls_input_can_drop_negatives(pair, *call, input)) return LS_OK;
    return ls_input_map(changed, call, pair, input, without_sign, NULL, error);
}

static ls_status drop_zeros(bool *changed, ls_value **call, const examination *work, size_t input,
                            ls_error *error) {
    return ls_input_drop_zeros(changed, call, &work->run->pair, input, error);
}

static ls_status drop_ends(bool *changed, ls_value **call, const examination *work, size_t input,
                           ls_error *error) {
    if (work->terms->bounds[input].has_no_ends) return LS_OK;
    return ls_input_drop_ends(changed, call, &work->run->pair, input, error);
}

/* Changes each parameter in turn, until that has an effect. `*cure` is the one that cures, or NULL.
 */
static ls_status find_cure(ls_bounds **cure, examination *work, unsigned trait, call_change *change,
                           ls_error *error) {
    *cure = NULL;
    if (!(work->traits.bits & trait)) return LS_OK;
    for (size_t i = 0; ls_pair_parameter(&work->run->pair, i) && !*cure && !work->replaced; i++) {
        bool cured;
        LS_TRY(is_cured_by(&cured, work, change, i, error));
        if (cured) *cure = &work->terms->bounds[i];
    }
    return LS_OK;
}

static ls_status concede_negatives(examination *work, ls_error *error) {
    ls_bounds *cure;
    LS_TRY(find_cure(&cure, work, LS_TRAIT_NEGATIVE, drop_signs, error));
    if (cure) cure->has_no_negatives = true;
    return LS_OK;
}

static ls_status concede_zeros(examination *work, ls_error *error) {
    ls_bounds *cure;
    LS_TRY(find_cure(&cure, work, LS_TRAIT_ZERO, drop_zeros, error));
    if (cure) cure->has_no_zeros = true;
    return LS_OK;
}

static ls_status concede_ends(examination *work, ls_error *error) {
    ls_bounds *cure;
    LS_TRY(find_cure(&cure, work, LS_TRAIT_END, drop_ends, error));
    if (cure) cure->has_no_ends = true;
    return LS_OK;
}

static double clamped(double number, ls_dtype dtype, const void *reach) {
    (void)dtype;
    return fabs(number) > *(const double *)reach ? copysign(*(const double *)reach, number)
                                                 : number;
}

static bool is_far(const examination *work, const ls_value *call, size_t input) {
    const ls_pair *pair = &work->run->pair;
    return ls_input_can_narrow(pair, input) &&
           ls_input_extent(pair, call, input).largest > LS_REACH_MARGIN * work->traits.reach;
}

static ls_status clamp(bool *changed, ls_value **call, const examination *work, size_t input,
                       ls_error *error) {
    if (!is_far(work, *call, input)) return LS_OK;
    const double reach = LS_REACH_MARGIN * work->traits.reach;
    return ls_input_map(changed, call, &work->run->pair, input, clamped, &reach, error);
}

static ls_status concede_tails(examination *work, ls_error *error) {
    ls_bounds *cure;
    LS_TRY(find_cure(&cure, work, LS_TRAIT_FAR, clamp, error));
    if (cure) cure->reach = work->traits.reach;
    return LS_OK;
}

static ls_status concede_rtol(examination *work, ls_error *error) {
    (void)error;
    ls_terms *terms = work->terms;
    if (terms->tolerant && !terms->wider_rtol && work->rules.rtol == LS_UNSET &&
        work->traits.gap.atol <= LS_WIDER_TRIAL_RTOL * work->traits.largest_result)
        work->conceded = terms->wider_rtol = true;
    return LS_OK;
}

/* A user who has said how small results are judged is not told otherwise. */
static ls_status concede_atol(examination *work, ls_error *error) {
    (void)error;
    const ls_compare_options *rules = &work->rules;
    const bool is_settled = rules->atol != LS_UNSET || rules->ulp != LS_UNSET || rules->exact ||
                            (rules->tolerances && *rules->tolerances);
    if (work->traits.bits & LS_TRAIT_CANCELLED && !work->terms->tolerant && !is_settled)
        work->conceded = work->terms->tolerant = true;
    return LS_OK;
}

ls_status ls_concede(ls_diagnosis *out, ls_terms *terms, ls_failure *failure, ls_run *run,
                     const ls_check_options *asked, ls_error *error) {
    /* A tolerance comes last, as it costs every case the rule for rounding noise. */
    static ls_status (*const steps[])(examination *, ls_error *) = {
        concede_extremes, concede_singular, concede_negatives, concede_zeros,
        concede_rtol,     concede_tails,    concede_ends,      concede_atol};
    enum { MOST_REPLACEMENTS = 32 };
    examination work = {terms, failure, run, ls_stated_rules(asked), .replaced = true};
    for (int round = 0; work.replaced && !work.conceded && round < MOST_REPLACEMENTS; round++) {
        work.replaced = false;
        LS_TRY(ls_traits_find(&work.traits, run->finding, &failure->attempt, &run->pair,
                              terms->met_rounding, error));
        for (size_t i = 0; i < LS_LENGTH_OF(steps) && !work.replaced && !work.conceded; i++)
            LS_TRY(steps[i](&work, error));
    }
    *out = (ls_diagnosis){work.conceded, work.traits.is_gross_loss};
    return LS_OK;
}
