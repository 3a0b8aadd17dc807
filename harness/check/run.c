#include "check/run.h"

#include "base/error.h"
#include "base/system.h"
#include "check/finite.h"

#include "value/value.h"

ls_status ls_run_start(ls_run *run, const ls_path *reference, const ls_path *candidate,
                       const ls_check_options *options, bool searching, ls_error *error) {
    run->started = ls_now();
    LS_TRY(ls_pair_open(&run->pair, reference, candidate, options, searching, error));
    run->seed = run->pair.criteria.options.seed;
    run->result = ls_result_new(run->pair.criteria.options.name, 0);
    /* A search looks at details once, when it has the failure that it will show. */
    run->finding = ls_finding_new(run->pair.searching ? 0 : LS_DIFF_DETAILS);
    run->variety = ls_variety_new();
    if (!run->result || !run->finding || !run->variety ||
        !ls_copy_string(&run->result->reference, reference->origin) ||
        !ls_copy_string(&run->result->candidate, candidate->origin))
        return ls_fail_memory(error);
    return LS_OK;
}

void ls_run_clear(ls_run *run) {
    free(run->differentiated);
    ls_variety_free(run->variety);
    ls_screen_free(run->screen);
    ls_undefined_clear(&run->undefined);
    ls_finding_free(run->finding);
    ls_result_free(run->result);
    ls_pair_close(&run->pair);
}

static void keep_resolution(ls_resolution *kept, ls_resolution found) {
    if (found.elements > 2 * kept->elements ||
        (found.elements >= kept->elements && found.error < kept->error))
        *kept = found;
}

static ls_status gather_doubts(ls_run *run, const ls_attempt *attempt, ls_error *error) {
    const ls_pair *pair = &run->pair;
    if (ls_side_has(pair, LS_REFERENCE, LS_IS_PROGRAM))
        return ls_program_warn(run->result, pair, attempt, error);
    /* Gradients and errno are outputs that lie in no place of the forward call. */
    if (!pair->searching || run->finding->raised ||
        pair->criteria.options.aspects & (LS_CHECK_GRADIENTS | LS_CHECK_ERRNO))
        return LS_OK;
    return ls_variety_add(run->variety, pair, attempt->call, &run->finding->places, error);
}

/* The cases of a recording cannot be made finite, so they are run and not held against it. */
static ls_status is_left_out(bool *out, const ls_finding *finding, ls_run *run,
                             const ls_attempt *attempt, ls_error *error) {
    const ls_pair *pair = &run->pair;
    bool is_finite = true;
    if (!ls_side_takes_any_call(pair, LS_REFERENCE))
        LS_TRY(ls_is_finite(&is_finite, attempt->call, pair, error));
    LS_TRY(ls_is_singular(out, finding, attempt, pair, error));
    run->singular_cases += *out;
    *out |= !is_finite;
    return LS_OK;
}

static ls_status screen(ls_finding *finding, ls_run *run, ls_attempt *attempt, ls_error *error) {
    LS_AUTO_UNDEFINED found = {0};
    LS_TRY(ls_screen_case(&found, &run->screen, &run->pair, attempt, error));
    if (!found.message) return LS_OK;
    ls_finding_reset(finding);
    finding->evidence = LS_INCONCLUSIVE;
    finding->is_undefined = true;
    if (run->undefined.message) return LS_OK;
    run->undefined = found;
    found = (ls_undefined){0};
    return LS_OK;
}

/* A program that never ends would take the sanitized build ten times as long to give up on. */
ls_status ls_run_judge_if_defined(ls_finding *finding, ls_run *run, ls_attempt *attempt,
                                  ls_error *error) {
    LS_TRY(ls_judge(finding, &run->pair, attempt, error));
    const bool is_endless = finding->cause == LS_CAUSE_REFERENCE_TIMED_OUT &&
                            ls_side_has(&run->pair, LS_REFERENCE, LS_IS_PROGRAM);
    return run->pair.criteria.options.skip_undefined && !is_endless
               ? screen(finding, run, attempt, error)
               : LS_OK;
}

ls_status ls_run_judge(ls_finding *finding, ls_run *run, ls_attempt *attempt, ls_error *error) {
    ls_pair *pair = &run->pair;
    LS_TRY(ls_run_judge_if_defined(finding, run, attempt, error));
    if (finding->verdict != LS_MISMATCH) return LS_OK;
    bool left_out = false, pardoned = false;
    if (pair->searching && pair->criteria.options.finite)
        LS_TRY(is_left_out(&left_out, finding, run, attempt, error));
    if (!left_out && run->pardon.grants)
        LS_TRY(run->pardon.grants(&pardoned, run->pardon.user, finding, pair, attempt, error));
    if (!left_out && !pardoned) return LS_OK;
    ls_finding_reset(finding);
    ls_places_clear(&finding->places);
    finding->evidence = left_out ? LS_INCONCLUSIVE : LS_PROOF;
    finding->noise.drifted = true; /* The states may differ from here on. */
    return LS_OK;
}

ls_status ls_run_count(ls_run *run, ls_attempt *attempt, ls_error *error) {
    ls_finding *finding = run->finding;
    run->result->cases++;
    if (finding->verdict != LS_PASS) return LS_OK;
    run->result->skipped += finding->evidence == LS_INCONCLUSIVE;
    run->undefined_cases += finding->is_undefined;
    if (finding->is_undefined) return LS_OK;
    run->proofs += finding->evidence == LS_PROOF;
    run->noisy_cases += finding->noise.accepted > 0;
    run->raising_cases += finding->raised;
    ls_noise_tally_add(&run->noise, &finding->noise);
    run->unread_pointer |= ls_places_have_unread_pointer(&finding->places);
    keep_resolution(&run->resolution, finding->resolution);
    if (!run->differentiated && finding->differentiated.length)
        run->differentiated = ls_text_take(&finding->differentiated);
    ls_diff_add_distance(run->result->diff, &finding->distance);
    if (!run->pair.searching) ls_words_add_all(&run->result->notes, ls_words_list(&finding->notes));
    if (run->result->notes.failed) return ls_fail_memory(error);
    return gather_doubts(run, attempt, error);
}

ls_status ls_run_case(bool *changed, ls_run *run, ls_attempt *attempt, ls_error *error) {
    *changed = false;
    LS_TRY(ls_run_judge(run->finding, run, attempt, error));
    LS_TRY(ls_run_count(run, attempt, error));
    if (ls_run_has_failed(run) || run->finding->is_undefined) return LS_OK;
    if (run->observer.passed) LS_TRY(run->observer.passed(run->observer.user, attempt, error));
    return ls_attempt_commit(changed, attempt, &run->pair, error);
}

ls_status ls_run_calls(ls_value **made, ls_attempt *failed, ls_run *run, const ls_value *calls,
                       ls_error *error) {
    *made = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(calls) && !ls_run_has_failed(run); i++) {
        LS_AUTO_ATTEMPT attempt = {0};
        LS_TRY(ls_pair_bind(&attempt.call, &run->pair, ls_item(calls, i), error));
        if (ls_append(*made, ls_value_ref(attempt.call)) != LS_OK) return ls_fail_memory(error);
        bool changed;
        LS_TRY(ls_run_case(&changed, run, &attempt, error));
        if (!failed || !ls_run_has_failed(run)) continue;
        *failed = attempt;
        attempt = (ls_attempt){0};
    }
    return LS_OK;
}

ls_result *ls_run_take_result(ls_run *run) {
    run->result->seed = run->pair.criteria.options.seed;
    run->result->seconds = ls_now() - run->started;
    if (run->pair.criteria.options.strict) ls_result_make_strict(run->result);
    return LS_TAKE(run->result);
}
