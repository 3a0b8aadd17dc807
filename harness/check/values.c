#include "base/error.h"
#include "compare/diff.h"
#include "result/result.h"
#include <lockstep/check.h>

ls_status ls_check_values(ls_result **out, const ls_value *reference, const ls_value *candidate,
                          const ls_compare_options *options, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !reference || !candidate)
        return ls_fail(error, LS_E_ARGUMENT,
                       "a value to compare is NULL, as a constructor returns when it fails");
    LS_AUTO(ls_rules) *rules = NULL;
    LS_TRY(ls_rules_new(&rules, options, error));
    LS_AUTO(ls_result) *result = ls_result_new("values", LS_DIFF_DETAILS);
    if (!result) return ls_fail_memory(error);
    result->cases = 1;
    LS_TRY(ls_diff_compare(result->diff, rules, "value", reference, candidate, error));
    if (ls_diff_count(result->diff))
        LS_TRY(ls_result_conclude(result, error, LS_MISMATCH, "the values differ"));
    else if (ls_diff_distance(result->diff)->compared)
        LS_TRY(ls_result_conclude(result, error, LS_PASS, "the values match"));
    else
        LS_TRY(ls_result_conclude(result, error, LS_UNDECIDED,
                                  "nothing was compared: every place is ignored"));
    *out = LS_TAKE(result);
    return LS_OK;
}
