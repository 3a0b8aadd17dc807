/* A search from its start to its verdict. */

#include "check/advice/advise.h"
#include "check/advice/guess/guess.h"
#include "value/value.h"

static ls_status run_program(ls_run *run, ls_error *error) {
    LS_AUTO(ls_value) *calls = ls_list(ls_call_of(0, NULL));
    if (!calls) return ls_fail_memory(error);
    LS_AUTO(ls_value) *made = NULL;
    LS_TRY(ls_run_calls(&made, NULL, run, calls, error));
    return ls_run_conclude(run, made, NULL, error);
}

ls_status ls_run_search(ls_run *run, ls_error *error) {
    const bool is_program = ls_side_has(&run->pair, LS_REFERENCE, LS_IS_PROGRAM);
    if (is_program && !run->pair.criteria.options.exhaustive) return run_program(run, error);
    LS_AUTO_FAILURE failure = {0};
    LS_TRY(ls_search(&failure, run, error));
    LS_TRY(failure.calls ? ls_advise_and_conclude(run, &failure, error)
                         : ls_run_conclude(run, NULL, NULL, error));
    if (failure.calls) LS_TRY(ls_advise_on_guesses(run, error));
    ls_text text = {0};
    if (run->pair.signature) ls_text_add_assumptions(&text, run->pair.signature);
    return ls_result_take_note(run->result, "assumed", &text, error);
}

ls_status ls_check_search(ls_result **out, const ls_path *reference, const ls_path *candidate,
                          const ls_check_options *options, ls_error *error) {
    if (!out) return ls_fail(error, LS_E_ARGUMENT, "a check needs somewhere to put its result");
    *out = NULL;
    LS_AUTO_RUN run = {0};
    LS_TRY(ls_run_start(&run, reference, candidate, options, true, error));
    LS_TRY(ls_run_search(&run, error));
    *out = ls_run_take_result(&run);
    return LS_OK;
}
