/* Putting what a run found into words. */
#include "base/error.h"
#include "base/file.h"
#include "check/run.h"
#include "check/sides.h"
#include "explain/trace/trace.h"
#include "result/result.h"
#include "signature/sequence/listing.h"
#include "value/tensor.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { EARLIER_CALLS_SHOWN = 4, EARLIER_CALL_WIDTH = 160 };

static bool put_named(ls_value *inputs, const ls_value *dict, const char *prefix) {
    for (size_t i = 0; i < ls_length(dict); i++) {
        const char *key = ls_as_string(ls_key(dict, i));
        LS_AUTO(char) *name = ls_format("%s%s", prefix, key ? key : "?");
        if (!name || ls_put_field(inputs, name, ls_value_ref(ls_item(dict, i))) != LS_OK)
            return false;
    }
    return true;
}

/* Without `out` buffers; or NULL. */
static ls_value *inputs_by_name(const ls_pair *pair, const ls_value *call) {
    const ls_sequence *sequence = pair->signature ? pair->signature->sequence : NULL;
    if (sequence) return ls_dict(ls_string(LS_TURNS_KEY), ls_turns_by_name(sequence, call));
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

static bool holds_subnormal(const ls_value *tensor) {
    const double least_normal = ls_dtype_min_normal(ls_tensor_dtype(tensor));
    for (size_t i = 0; i < ls_tensor_count(tensor); i++) {
        const double size = fabs(ls_tensor_get(tensor, i));
        if (size > 0 && size < least_normal) return true;
    }
    return false;
}

/* Flush-to-zero is the first difference that such a build shows, and may hide the one sought. */
static ls_status note_subnormals(ls_run *run, const ls_value *call, ls_error *error) {
    if (!ls_side_has(&run->pair, LS_CANDIDATE, LS_FLUSHES_SUBNORMALS)) return LS_OK;
    ls_flatten_options floats_only = ls_flatten_defaults();
    floats_only.keep = ls_keep_float_tensors;
    LS_AUTO(ls_value) *tensors = NULL;
    LS_TRY(ls_flatten(&tensors, call, &floats_only, error));
    for (size_t i = 0; i < ls_length(tensors); i++)
        if (holds_subnormal(ls_item(tensors, i)))
            return ls_result_add_note(run->result, error, "subnormal",
                                      "linking with fast math flushes such inputs to zero; to look "
                                      "past that, leave them out with --finite");
    return LS_OK;
}

static ls_status note_earlier_calls(ls_run *run, const ls_value *calls, ls_error *error) {
    const size_t count = ls_length(calls) - 1;
    if (count == 0) return LS_OK;
    LS_AUTO_TEXT text = {0};
    const ls_mismatch *first = ls_diff_at(run->result->diff, 0);
    const bool is_race = first && first->kind == LS_MISMATCH_RACE;
    ls_text_printf(&text, "%s %zu %s call%s",
                   is_race               ? "fails beside"
                   : run->pair.searching ? "fails only after"
                                         : "after",
                   count, is_race ? "other" : "earlier", count == 1 ? "" : "s");
    for (size_t i = 0; count <= EARLIER_CALLS_SHOWN && i < count; i++) {
        LS_AUTO(ls_value) *inputs = inputs_by_name(&run->pair, ls_item(calls, i));
        if (!inputs) return ls_fail_memory(error);
        for (size_t k = 0; k < ls_length(inputs); k++) {
            ls_text_printf(&text, "%s%s = ", k ? ", " : "\n", ls_as_string(ls_key(inputs, k)));
            ls_text_add_value(&text, ls_item(inputs, k), EARLIER_CALL_WIDTH / ls_length(inputs));
        }
    }
    if (text.failed) return ls_fail_memory(error);
    LS_TRY(ls_result_add_note(run->result, error, is_race ? "threads" : "state", "%s", text.data));
    return ls_result_add_detail(run->result, "earlier_calls", ls_uint(count), error);
}

static void add_headline(ls_text *text, const ls_pair *pair, const ls_mismatch *first) {
    const char *candidate = pair->names[LS_CANDIDATE], *reference = pair->names[LS_REFERENCE];
    if (!first || first->kind != LS_MISMATCH_GRADIENT)
        ls_text_printf(text, "%s differs from %s", candidate, reference);
    else if (ls_side_has(pair, LS_REFERENCE, LS_CAN_BACKWARD))
        ls_text_printf(text, "the backward pass of %s differs from that of %s", candidate,
                       reference);
    else
        ls_text_printf(text, "the backward pass of %s does not fit its forward pass",
                       pair->sessions[LS_CANDIDATE]->path->name);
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
    result->cause = finding->cause;
    result->in_backward_pass = finding->in_backward_pass;
    result->input = inputs_by_name(&run->pair, call);
    const ls_sequence *sequence = run->pair.signature ? run->pair.signature->sequence : NULL;
    if (sequence && !(result->input_text = ls_list_turns(sequence, call)))
        return ls_fail_memory(error);
    LS_AUTO_TEXT summary = {0};
    if (finding->verdict == LS_MISMATCH)
        add_headline(&summary, &run->pair, ls_diff_at(result->diff, 0));
    else
        ls_text_add(&summary, ls_text_string(&finding->reason));
    if (when) ls_text_printf(&summary, " (%s)", when);
    if (!result->input || summary.failed || finding->reason.failed) return ls_fail_memory(error);
    LS_TRY(ls_result_conclude(result, error, finding->verdict, "%s", summary.data));
    LS_TRY(note_aliases(run, call, error));
    LS_TRY(note_subnormals(run, call, error));
    LS_TRY(note_earlier_calls(run, calls, error));
    ls_words_add_all(&result->notes, ls_words_list(&finding->notes));
    return result->notes.failed ? ls_fail_memory(error) : LS_OK;
}

static const char *why_nothing_was_compared(const ls_run *run) {
    const bool skipped = run->result->skipped > 0;
    if (run->unread_pointer && !skipped) return "the only result is a pointer to unknown memory";
    if (!(run->pair.criteria.options.aspects & LS_CHECK_GRADIENTS))
        return skipped ? "all that the two sides gave was NaN, or had unbounded noise; narrow the "
                         "inputs with --arg"
                       : "no case gave a result or changed an argument or global";
    return skipped ? "every point was at a kink, not finite, or too ill-conditioned to judge a "
                     "gradient; change the inputs with --arg"
                   : "no chosen input has a gradient, or there is no float output";
}

static ls_status note_gradients(ls_run *run, ls_error *error) {
    const char *inputs = run->differentiated ? run->differentiated : "";
    const ls_resolution finest = run->resolution;
    if (ls_side_has(&run->pair, LS_REFERENCE, LS_CAN_BACKWARD))
        return ls_result_add_note(run->result, error, "gradients",
                                  "of %s agree with the reference's, within the tolerance", inputs);
    if (!finest.elements)
        return ls_result_add_note(run->result, error, "gradients",
                                  "of %s are zero in every case, as central differences are",
                                  inputs);
    LS_TRY(ls_result_add_detail(run->result, "least_visible_error", ls_float(finest.error), error));
    return ls_result_add_note(
        run->result, error, "gradients",
        "of %s agree with central differences, which could have seen an error "
        "of %.2g%% of a typical gradient in 1 of %zu elements",
        inputs, 100 * finest.error, finest.elements);
}

static bool is_nearly_all(const ls_run *run, uint64_t cases) {
    enum { ONE_IN = 10 };
    return run->pair.searching && run->result->cases - cases <= run->result->cases / ONE_IN;
}

static ls_status remark_on_skipped(ls_run *run, bool gradients, ls_error *error) {
    ls_result *result = run->result;
    if (is_nearly_all(run, result->skipped))
        return ls_result_add_warning(
            result, error, LS_WARN_MOSTLY_SKIPPED,
            "%" PRIu64 " of %" PRIu64 " cases %s; narrow the inputs with --arg", result->skipped,
            result->cases,
            run->undefined_cases > result->skipped / 2 ? "had undefined behaviour"
            : gradients                                ? "had no gradient that could be judged"
                                                       : "gave only NaN or overflow");
    if (result->skipped - run->undefined_cases <= (gradients ? 0 : result->cases / 2)) return LS_OK;
    return ls_result_add_note(
        result, error, "skipped", "%s",
        gradients ? "cases at a kink or tie, not finite, or too ill-conditioned to judge"
                  : "most cases gave only NaN or overflow; narrow the inputs with --arg");
}

static ls_status remark_on_raised(ls_run *run, ls_error *error) {
    LS_AUTO(char) *share =
        ls_format("both sides raised the same error in %" PRIu64 " of %" PRIu64 " cases",
                  run->raising_cases, run->result->cases);
    if (!share) return ls_fail_memory(error);
    if (run->result->cases == 1 && !run->pair.searching)
        return ls_result_add_note(run->result, error, "errors", "%s: %s", share,
                                  ls_text_string(&run->finding->reason));
    if (!is_nearly_all(run, run->raising_cases + run->result->skipped))
        return ls_result_add_note(run->result, error, "errors", "%s", share);
    return ls_result_add_warning(run->result, error, LS_WARN_MOSTLY_RAISED,
                                 "%s; narrow the inputs with --arg", share);
}

static ls_status note_undefined(ls_run *run, ls_error *error) {
    const ls_undefined *first = &run->undefined;
    LS_AUTO_TEXT text = {0};
    if (run->result->cases > 1)
        ls_text_printf(&text, "%" PRIu64 " of %" PRIu64 " cases were skipped; the first: ",
                       run->undefined_cases, run->result->cases);
    if (first->file)
        ls_text_printf(&text, "%s:%" PRIu64 ": ", ls_file_basename(first->file), first->line);
    ls_text_add(&text, first->message);
    LS_TRY(ls_result_take_note(run->result, "undefined", &text, error));
    return ls_result_add_detail(run->result, "undefined_cases", ls_uint(run->undefined_cases),
                                error);
}

static ls_status remark_on_discarded(ls_run *run, ls_error *error) {
    enum { ONE_IN = 10 };
    const ls_preparer *preparer = &run->pair.preparer;
    if (!preparer->discarded) return LS_OK;
    LS_AUTO(char) *share =
        ls_format("%s discarded %" PRIu64 " of the %" PRIu64 " cases drawn",
                  preparer->session->path->name, preparer->discarded, preparer->seen);
    if (!share) return ls_fail_memory(error);
    if (preparer->seen - preparer->discarded > preparer->seen / ONE_IN)
        return ls_result_add_note(run->result, error, "prepare", "%s", share);
    return ls_result_add_warning(run->result, error, LS_WARN_MOSTLY_SKIPPED,
                                 "%s; have it mend them instead, or narrow the inputs with --arg",
                                 share);
}

static ls_status conclude_pass(ls_run *run, ls_error *error) {
    ls_result *result = run->result;
    const ls_pair *pair = &run->pair;
    const bool gradients = pair->criteria.options.aspects & LS_CHECK_GRADIENTS;
    /* A call that the user chose may be meant to give null, or NaN. Gradients and unbounded noise
     * are another matter: there, nothing was judged. */
    const bool compared_as_asked = !pair->searching && !gradients && !run->noise.excused &&
                                   !run->unread_pointer &&
                                   ls_diff_distance(result->diff)->compared > 0;
    if (pair->preparer.discarded && !result->cases)
        return ls_result_conclude(result, error, LS_UNDECIDED,
                                  "nothing was compared: --prepare %s returned 0 for all %" PRIu64
                                  " cases, which discards them",
                                  pair->preparer.session->path->name, pair->preparer.discarded);
    LS_TRY(remark_on_discarded(run, error));
    if (run->undefined_cases) LS_TRY(note_undefined(run, error));
    if (run->undefined_cases == result->cases && ls_side_has(pair, LS_REFERENCE, LS_IS_PROGRAM))
        return ls_result_conclude(result, error, LS_SKIPPED,
                                  "the reference has undefined behaviour");
    if (run->undefined_cases && !run->proofs)
        return ls_result_conclude(result, error, LS_UNDECIDED,
                                  "nothing was compared: the reference has undefined behaviour on "
                                  "every case; narrow the inputs with --arg");
    if (pair->searching && run->raising_cases == result->cases)
        return ls_result_conclude(result, error, LS_UNDECIDED,
                                  "nothing was compared: both sides raised an error in every case, "
                                  "such as %s",
                                  ls_text_string(&run->finding->reason));
    if (run->unread_pointer)
        LS_TRY(
            ls_result_add_warning(result, error, LS_WARN_NOT_COMPARED,
                                  "what the returned pointer points to was not compared; if it is "
                                  "numbers, give their count, as in --arg 'result[n]'"));
    if (pair->order_matters)
        LS_TRY(ls_result_add_warning(
            result, error, LS_WARN_NOT_COMPARED,
            "no race could be seen, as results follow from the order of calls even when threads "
            "take turns; check a wrapper whose results do not"));
    if (!run->proofs && !compared_as_asked)
        return ls_result_conclude(result, error, LS_UNDECIDED, "nothing was compared: %s",
                                  why_nothing_was_compared(run));
    if (gradients) LS_TRY(note_gradients(run, error));
    LS_TRY(remark_on_skipped(run, gradients, error));
    LS_TRY(ls_result_conclude(result, error, LS_PASS, "%s matches %s", pair->names[LS_CANDIDATE],
                              pair->names[LS_REFERENCE]));
    if (pair->searching && !ls_side_takes_any_call(pair, LS_REFERENCE))
        LS_TRY(ls_result_add_note(result, error, "cases",
                                  "the recorded ones, whatever --arg and --seed say"));
    if (run->noisy_cases)
        LS_TRY(ls_result_add_note(result, error, "noise",
                                  "%" PRIu64 " of %" PRIu64
                                  " cases differ by no more than rounding noise",
                                  run->noisy_cases, result->cases));
    LS_TRY(ls_noise_report(result, &run->noise, error));
    LS_TRY(ls_warn_of_sides(result, pair, error));
    /* To raise on some inputs is to vary. */
    if (run->raising_cases) return remark_on_raised(run, error);
    return run->is_exhaustive ? LS_OK : ls_variety_warn(result, run->variety, pair, error);
}

ls_status ls_run_conclude(ls_run *run, const ls_value *calls, const char *when, ls_error *error) {
    LS_TRY(ls_result_add_detail(run->result, "noise_cases", ls_uint(run->noisy_cases), error));
    if (run->pair.searching)
        LS_TRY(ls_result_add_detail(run->result, "exhaustive", ls_bool(run->is_exhaustive), error));
    LS_TRY(ls_run_has_failed(run) ? conclude_failure(run, calls, when, error)
                                  : conclude_pass(run, error));
    LS_TRY(ls_relay_warnings(run->result, &run->pair, error));
    LS_TRY(ls_explain_by_trace(run->result, &run->pair, calls, error));
    if (!ls_diff_distance(run->result->diff)->compared) return LS_OK;
    LS_TRY(ls_advise_on_atol(run->result, run->pair.criteria.rules,
                             ls_side_has(&run->pair, LS_REFERENCE, LS_IS_PROGRAM), error));
    if (ls_side_has(&run->pair, LS_REFERENCE, LS_IS_PROGRAM))
        LS_TRY(ls_warn_of_default_tolerance(run->result, run->pair.criteria.rules, error));
    return ls_advise_on_patterns(run->result, run->pair.criteria.rules,
                                 run->pair.criteria.exact_rules, error);
}
