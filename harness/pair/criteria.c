#include "pair/criteria.h"

#include "base/error.h"

ls_status ls_criteria_adopt(ls_criteria *criteria, const ls_check_options *given, ls_error *error) {
    ls_check_options *options = &criteria->options;
    *options = ls_check_defaults();
    LS_TRY(ls_options_adopt(options, given, error));
    if (!(options->timeout > 0))
        return ls_fail(error, LS_E_ARGUMENT, "the timeout must be above 0 seconds");
    if (!(options->time >= 0 && options->shrink_time >= 0))
        return ls_fail(error, LS_E_ARGUMENT, "a time budget cannot be negative");

    ls_compare_options given_rules = ls_compare_defaults(), exact = ls_compare_defaults();
    LS_TRY(ls_options_adopt(&given_rules, options->compare, error));
    LS_TRY(ls_rules_new(&criteria->rules, &given_rules, error));
    exact.exact = true;
    exact.ignore = given_rules.ignore;
    exact.any_key_order = given_rules.any_key_order;
    exact.threads = given_rules.threads;
    return ls_rules_new(&criteria->exact_rules, &exact, error);
}

void ls_criteria_clear(ls_criteria *criteria) {
    ls_rules_free(criteria->rules);
    ls_rules_free(criteria->exact_rules);
}
