#include "check/run.h"

#include "base/error.h"
#include "base/system.h"
#include "check/golden.h"
#include "check/program_review.h"
#include "check/trace.h"
#include "value/value.h"
#include <inttypes.h>
#include <string.h>

enum { EARLIER_CALLS_SHOWN = 4, EARLIER_CALL_WIDTH = 160 };

static bool copy_origin(char **out, const ls_path *path) {
    return !path->origin || (*out = strdup(path->origin));
}

ls_status ls_run_start(ls_run *run, const ls_path *reference, const ls_path *candidate,
                       const ls_check_options *options, bool searching, ls_error *error) {
    run->started = ls_now();
    LS_TRY(ls_pair_open(&run->pair, reference, candidate, options, searching, error));
    if (reference->abilities & LS_IS_RECORDING)
        ls_golden_restore_options(&run->pair.options, reference);
    run->result = ls_result_new(run->pair.options.name, 0);
    /* A search looks at details once, when it has the failure that it will show. */
    run->finding = ls_finding_new(run->pair.searching ? 0 : LS_DIFF_DETAILS);
    if (!run->result || !run->finding || !copy_origin(&run->result->reference, reference) ||
        !copy_origin(&run->result->candidate, candidate))
        return ls_fail_memory(error);
    return LS_OK;
}

void ls_run_clear(ls_run *run) {
    ls_finding_free(run->finding);
    ls_result_free(run->result);
    ls_pair_close(&run->pair);
}

static void keep_resolution(ls_resolution *kept, ls_resolution found) {
    if (found.elements > 2 * kept->elements ||
        (found.elements >= kept->elements && found.error < kept->error))
        *kept = found;
}

ls_status ls_run_case(bool *changed, ls_run *run, ls_attempt *attempt, ls_error *error) {
    *changed = false;
    const ls_finding *finding = run->finding;
    LS_TRY(ls_judge(run->finding, &run->pair, attempt, error));
    if (ls_side_has(&run->pair, LS_REFERENCE, LS_IS_PROGRAM))
        LS_TRY(ls_program_review(run, attempt, error));
    run->result->cases++;
    if (finding->verdict != LS_PASS) return LS_OK;
    run->result->skipped += finding->evidence == LS_INCONCLUSIVE;
    run->proofs += finding->evidence == LS_PROOF;
    run->noisy_cases += finding->within_noise;
    run->raising_cases += finding->raised;
    run->unbounded |= finding->unbounded;
    keep_resolution(&run->resolution, finding->resolution);
    ls_diff_add_distance(run->result->diff, &finding->distance);
    if (run->pair.recording) LS_TRY(ls_golden_add(&run->pair, attempt, error));
    return ls_attempt_commit(changed, attempt, &run->pair, error);
}

ls_status ls_run_calls(ls_value **made, ls_run *run, const ls_value *calls, ls_error *error) {
    *made = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(calls) && !ls_run_has_failed(run); i++) {
        LS_AUTO_ATTEMPT attempt = {0};
        LS_TRY(ls_pair_bind(&attempt.call, &run->pair, ls_item(calls, i), error));
        if (ls_append(*made, ls_value_ref(attempt.call)) != LS_OK) return ls_fail_memory(error);
        bool changed;
        LS_TRY(ls_run_case(&changed, run, &attempt, error));
    }
    return LS_OK;
}

static bool put_named(ls_value *inputs, const ls_value *dict, const char *prefix) {
    for (size_t i = 0; i < ls_length(dict); i++) {
        const char *key = ls_as_string(ls_key(dict, i));
        LS_AUTO(char) *name = ls_format("%s%s", prefix, key ? key : "?");
        if (!name || ls_put_field(inputs, name, ls_value_ref(ls_item(dict, i))) != LS_OK)
            return false;
    }
    return true;
}

ls_value *ls_inputs_by_name(const ls_pair *pair, const ls_value *call) {
    LS_AUTO(ls_value) *inputs = ls_container(LS_DICT, 0, NULL);
    const ls_value *args = ls_call_args(call);
    for (size_t i = 0; i < ls_length(args); i++) {
        const ls_parameter *parameter = ls_pair_parameter(pair, i);
        size_t other;
        if (parameter && parameter->direction == LS_OUT && !ls_call_aliases(&other, call, i))
            continue;
        LS_AUTO(char) *name = parameter ? strdup(parameter->name) : ls_format("args[%zu]", i);
        if (!name || ls_put_field(inputs, name, ls_value_ref(ls_item(args, i))) != LS_OK)
            return NULL;
    }
    const bool whole = put_named(inputs, ls_call_kwargs(call), "") &&
                       put_named(inputs, ls_call_globals(call), "global ");
    return whole ? LS_TAKE(inputs) : NULL;
}

static ls_status note_aliases(ls_run *run, const ls_value *call, ls_error *error) {
    const ls_pair *pair = &run->pair;
    for (size_t i = 0, other; ls_pair_parameter(pair, i); i++)
        if (ls_call_aliases(&other, call, i) && other > i)
            LS_TRY(ls_result_add_note(run->result, error, "aliased", "%s and %s are one buffer",
                                      ls_pair_parameter(pair, i)->name,
                                      ls_pair_parameter(pair, other)->name));
    return LS_OK;
}

static ls_status note_earlier_calls(ls_run *run, const ls_value *calls, ls_error *error) {
    const size_t count = ls_length(calls) - 1;
    if (count == 0) return LS_OK;
    LS_AUTO_TEXT text = {0};
    ls_text_printf(&text, "%s %zu earlier call%s",
                   run->pair.searching ? "fails only after" : "after", count,
                   count == 1 ? "" : "s");
    for (size_t i = 0; count <= EARLIER_CALLS_SHOWN && i < count; i++) {
        LS_AUTO(ls_value) *inputs = ls_inputs_by_name(&run->pair, ls_item(calls, i));
        if (!inputs) return ls_fail_memory(error);
        for (size_t k = 0; k < ls_length(inputs); k++) {
            ls_text_printf(&text, "%s%s = ", k ? ", " : "\n", ls_as_string(ls_key(inputs, k)));
            ls_text_add_value(&text, ls_item(inputs, k), EARLIER_CALL_WIDTH / ls_length(inputs));
        }
    }
    if (text.failed) return ls_fail_memory(error);
    LS_TRY(ls_result_add_note(run->result, error, "state", "%s", text.data));
    return ls_result_add_detail(run->result, "earlier_calls", ls_uint(count), error);
}

static ls_status conclude_failure(ls_run *run, const ls_value *calls, const char *when,
                                  ls_error *error) {
    ls_result *result = run->result;
    ls_finding *finding = run->finding;
    ls_diff *passing_cases = result->diff;
    result->diff = finding->diff;
    finding->diff = passing_cases;
    const ls_value *call = ls_item(calls, ls_length(calls) - 1);
    result->calls = ls_value_ref(calls);
    result->input = ls_inputs_by_name(&run->pair, call);
    LS_AUTO_TEXT summary = {0};
    if (finding->verdict == LS_MISMATCH)
        ls_text_printf(&summary, "%s differs from %s", run->pair.names[LS_CANDIDATE],
                       run->pair.names[LS_REFERENCE]);
    ls_text_add(&summary, ls_text_string(&finding->reason));
    if (when) ls_text_printf(&summary, " (%s)", when);
    if (!result->input || summary.failed || finding->reason.failed) return ls_fail_memory(error);
    LS_TRY(ls_result_conclude(result, error, finding->verdict, "%s", summary.data));
    LS_TRY(note_aliases(run, call, error));
    LS_TRY(note_earlier_calls(run, calls, error));
    for (size_t i = 0; i + 1 < finding->notes.count; i += 2)
        LS_TRY(ls_result_add_note(result, error, finding->notes.items[i], "%s",
                                  finding->notes.items[i + 1]));
    return LS_OK;
}

static const char *why_nothing_was_compared(const ls_run *run) {
    const bool skipped = run->result->skipped > 0;
    if (!(run->pair.options.aspects & LS_CHECK_GRADIENTS))
        return skipped ? "all that the two sides gave was NaN, or had unbounded noise; narrow the "
                         "inputs with --arg"
                       : "no case gave a result or changed an argument or global";
    return skipped ? "every point was at a kink, not finite, or too ill-conditioned to judge a "
                     "gradient; change the inputs with --arg"
                   : "no chosen input has a gradient, or there is no float output";
}

static ls_status note_gradients(ls_run *run, ls_error *error) {
    if (ls_side_has(&run->pair, LS_REFERENCE, LS_CAN_BACKWARD))
        return ls_result_add_note(run->result, error, "gradients",
                                  "agree with the reference's backward pass, within the tolerance");
    const ls_resolution finest = run->resolution;
    if (!finest.elements)
        return ls_result_add_note(run->result, error, "gradients",
                                  "are zero, as central differences are, in every case");
    LS_TRY(ls_result_add_detail(run->result, "least_visible_error", ls_float(finest.error), error));
    return ls_result_add_note(run->result, error, "gradients",
                              "agree with central differences, which could have seen an error of "
                              "%.2g%% of a typical gradient in 1 of %zu elements",
                              100 * finest.error, finest.elements);
}

static ls_status conclude_pass(ls_run *run, ls_error *error) {
    ls_result *result = run->result;
    const ls_pair *pair = &run->pair;
    const bool gradients = pair->options.aspects & LS_CHECK_GRADIENTS;
    /* A call that the user chose may be meant to give null, or NaN. Gradients and unbounded noise
     * are another matter: there, nothing was judged. */
    const bool compared_as_asked = !pair->searching && !gradients && !run->unbounded &&
                                   ls_diff_distance(result->diff)->compared > 0;
    if (!run->proofs && !compared_as_asked)
        return ls_result_conclude(result, error, LS_UNDECIDED, "nothing was compared: %s",
                                  why_nothing_was_compared(run));
    if (gradients) LS_TRY(note_gradients(run, error));
    LS_TRY(ls_result_conclude(result, error, LS_PASS, "%s matches %s", pair->names[LS_CANDIDATE],
                              pair->names[LS_REFERENCE]));
    if (run->noisy_cases)
        LS_TRY(ls_result_add_note(result, error, "noise",
                                  "%" PRIu64 " of %" PRIu64
                                  " cases differ by no more than rounding noise",
                                  run->noisy_cases, result->cases));
    if (run->raising_cases)
        LS_TRY(ls_result_add_note(result, error, "errors",
                                  "both sides raised the same error in %" PRIu64 " of %" PRIu64
                                  " cases",
                                  run->raising_cases, result->cases));
    return LS_OK;
}

ls_status ls_run_conclude(ls_run *run, const ls_value *calls, const char *when, ls_error *error) {
    LS_TRY(ls_result_add_detail(run->result, "noise_cases", ls_uint(run->noisy_cases), error));
    LS_TRY(ls_run_has_failed(run) ? conclude_failure(run, calls, when, error)
                                  : conclude_pass(run, error));
    return ls_run_trace(run, calls, error);
}

ls_result *ls_run_take_result(ls_run *run) {
    run->result->seed = run->pair.options.seed;
    run->result->seconds = ls_now() - run->started;
    return LS_TAKE(run->result);
}
