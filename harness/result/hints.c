/* Notes on tolerances and patterns that did not do what their user would expect. */
#include "result/result.h"

#include "base/error.h"
#include <math.h>

ls_status ls_advise_on_patterns(ls_result *result, const ls_rules *rules,
                                const ls_rules *exact_rules, ls_error *error) {
    LS_AUTO_WORDS tolerances = {0};
    LS_AUTO_WORDS ignores = {0};
    LS_AUTO_WORDS exact_ignores = {0};
    ls_rules_unmatched_tolerances(&tolerances, rules);
    ls_rules_unmatched_ignores(&ignores, rules);
    ls_rules_unmatched_ignores(&exact_ignores, exact_rules ? exact_rules : rules);
    if (tolerances.failed || ignores.failed || exact_ignores.failed) return ls_fail_memory(error);
    for (size_t i = 0; i < tolerances.count; i++)
        LS_TRY(ls_result_add_note(
            result, error, "unused", "the --tol pattern '%s' matched no number that was compared%s",
            tolerances.items[i],
            exact_rules ? "; like any tolerance, it turns off the rule for rounding noise" : ""));
    for (size_t i = 0; i < ignores.count; i++)
        if (ls_list_contains(ls_words_list(&exact_ignores), ignores.items[i]))
            LS_TRY(ls_result_add_note(result, error, "unused",
                                      "the --ignore pattern '%s' left nothing out",
                                      ignores.items[i]));
    return LS_OK;
}

ls_status ls_advise_on_atol(ls_result *result, const ls_rules *rules, bool for_files,
                            ls_error *error) {
    static const double large = 1e-3;
    const ls_distance *distance = ls_diff_distance(result->diff);
    /* The least rtol counts only what atol does not cover. */
    const bool owes_to_atol = distance->max_rel > large && distance->least_rtol <= large;
    if (result->verdict != LS_PASS || !owes_to_atol || !ls_rules_have_default_atol(rules) ||
        ls_result_has_warning(result, LS_WARN_DEFAULT_ATOL))
        return LS_OK;
    LS_AUTO(char) *text = ls_format("some tiny values differ by more than %g%% and pass by the "
                                    "default atol alone; if their digits matter, add --atol 0",
                                    100 * large);
    if (!text) return ls_fail_memory(error);
    return for_files ? ls_result_add_warning(result, error, LS_WARN_DEFAULT_ATOL, "%s", text)
                     : ls_result_add_note(result, error, "near zero", "%s", text);
}

ls_status ls_advise_on_integers(ls_result *result, const ls_rules *rules, ls_error *error) {
    for (size_t i = 0; i < ls_diff_count(result->diff) && ls_rules_give_tolerance(rules); i++) {
        const ls_distance *distance = ls_diff_at(result->diff, i)->distance;
        if (distance && distance->compared > 1 && ls_distance_is_of_integers(distance))
            return ls_result_add_note(
                result, error, "integers",
                "must be equal, whatever the tolerance; to allow quantised "
                "values an error, save one side as floats and add --any-dtype");
    }
    return LS_OK;
}

/* No tolerance passes an integer that differs, while some atol passes any finite float. */
bool ls_distance_is_of_integers(const ls_distance *distance) {
    return isinf(distance->least_atol) && isfinite(distance->max_abs);
}

ls_status ls_warn_of_default_tolerance(ls_result *result, const ls_rules *rules, ls_error *error) {
    const ls_distance *distance = ls_diff_distance(result->diff);
    if (result->verdict != LS_PASS || distance->max_abs == 0 || ls_rules_give_tolerance(rules) ||
        ls_result_has_warning(result, LS_WARN_DEFAULT_ATOL))
        return LS_OK;
    return ls_result_add_warning(
        result, error, LS_WARN_DEFAULT_TOLERANCE,
        "numbers in the output differ by up to %.2g, and pass only by the default tolerance; add "
        "--exact to fail on that, or --rtol to allow it",
        distance->max_abs);
}
