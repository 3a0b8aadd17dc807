/* Runs the last call of a check again on both sides, traced. */
#include "explain/trace/trace.h"

#include "base/error.h"
#include "compare/float_mode.h"
#include "explain/trace/alignment.h"
#include "explain/trace/noise.h"
#include "generate/source/stream.h"

#include "value/value.h"

/* A search that passed is drawn on this case, which is past the empty ones. */
enum { SAMPLE_CASE = 32 };

typedef struct tracer {
    ls_path *probed[LS_SIDES]; /* NULL for a side that is traced as it is. */
    ls_pair pair;
    ls_attempt attempt;
    ls_alignment alignment;
} tracer;

static void clear_tracer(tracer *state) {
    ls_alignment_clear(&state->alignment);
    ls_attempt_clear(&state->attempt);
    ls_pair_close(&state->pair);
    for (ls_side side = 0; side < LS_SIDES; side++) ls_path_free(state->probed[side]);
}

/* Leaves the new pair in the state before the last call. */
static ls_status open_traced(tracer *state, const ls_pair *untraced, const ls_value *calls,
                             ls_error *error) {
    const ls_path *paths[LS_SIDES];
    for (ls_side side = 0; side < LS_SIDES; side++) {
        paths[side] = untraced->sessions[side]->path;
        LS_TRY(ls_path_with_probes(&state->probed[side], paths[side], error));
        if (state->probed[side]) paths[side] = state->probed[side];
    }
    LS_TRY(ls_pair_open(&state->pair, paths[LS_REFERENCE], paths[LS_CANDIDATE],
                        &untraced->criteria.options, untraced->searching, error));
    const size_t last = ls_length(calls) - 1;
    LS_TRY(ls_commit_calls(&state->pair, calls, last, error));
    state->attempt.call = ls_value_ref(ls_item(calls, last));
    return LS_OK;
}

static ls_status measure(ls_alignment *alignment, const ls_pair *pair, ls_error *error) {
    LS_DEFAULT_FLOAT_MODE;
    LS_TRY(ls_alignment_match(alignment, error));
    return ls_alignment_measure(alignment, pair, error);
}

static ls_status align(ls_alignment *out, tracer *state, ls_variant variant, ls_error *error) {
    const ls_pair *pair = &state->pair;

    for (ls_side side = 0; side < LS_SIDES; side++) {
        ls_request request;
        LS_TRY(ls_attempt_request(&request, &state->attempt, pair,
                                  side == LS_REFERENCE ? ls_counterpart(pair, variant) : variant,
                                  error));
        request.trace = true;
        LS_TRY(ls_session_run(pair->sessions[side], &request, 1, &out->outcomes[side], error));
        LS_TRY(ls_trace_noise_measure(&out->noise[side], pair, side, &request, out->outcomes[side],
                                      error));
    }
    return measure(out, pair, error);
}

static bool has_found(const ls_alignment *alignment) {
    return alignment->culprit || alignment->symptom;
}

static ls_status ends_as_plain_run(bool *out, tracer *state, ls_variant variant, ls_error *error) {
    const ls_outcome *plain, *other;
    LS_TRY(
        ls_attempt_outcome(&plain, &state->attempt, &state->pair, LS_CANDIDATE, LS_PLAIN, error));
    LS_TRY(ls_attempt_outcome(&other, &state->attempt, &state->pair, LS_CANDIDATE, variant, error));
    *out = ls_value_identical(plain->result, other->result) &&
           ls_value_identical(plain->after, other->after);
    return LS_OK;
}

/* A fault may show only with another placement of the buffers, or another fill. */
static ls_status find_culprit(tracer *state, ls_error *error) {
    const unsigned usual = ls_usual_variants(&state->pair, LS_CANDIDATE);
    ls_alignment_blame(&state->alignment, &state->pair);
    for (ls_variant variant = LS_SHIFTED; variant <= LS_UNALIGNED; variant++) {
        if (has_found(&state->alignment) || !(usual & LS_VARIANT_BIT(variant))) continue;
        bool is_alike;
        LS_TRY(ends_as_plain_run(&is_alike, state, variant, error));
        if (is_alike) continue;
        LS_AUTO_ALIGNMENT other = {0};
        LS_TRY(align(&other, state, variant, error));
        ls_alignment_blame(&other, &state->pair);
        if (!has_found(&other)) continue;
        const ls_alignment plain = state->alignment;
        state->alignment = other;
        other = plain;
    }
    return LS_OK;
}

static ls_status look_for_mismatch(bool *vanished, tracer *state, ls_error *error) {
    if (!state->probed[LS_REFERENCE] && !state->probed[LS_CANDIDATE]) return LS_OK;
    LS_AUTO(ls_finding) *finding = ls_finding_new(0);
    if (!finding) return ls_fail_memory(error);
    LS_AUTO_ATTEMPT attempt = {.call = ls_value_ref(state->attempt.call)};
    LS_TRY(ls_judge(finding, &state->pair, &attempt, error));
    *vanished = finding->verdict == LS_PASS;
    return LS_OK;
}

static ls_status trace_calls(tracer *state, const ls_pair *pair, ls_verdict verdict,
                             const ls_value *calls, ls_error *error) {
    LS_TRY(open_traced(state, pair, calls, error));
    LS_TRY(align(&state->alignment, state, LS_PLAIN, error));
    if (verdict == LS_PASS || state->alignment.count == 0) return LS_OK;
    LS_TRY(look_for_mismatch(&state->alignment.vanished, state, error));
    return state->alignment.vanished ? LS_OK : find_culprit(state, error);
}

static ls_status sample_calls(ls_value **out, const ls_pair *pair, ls_error *error) {
    const ls_stream_plan plan = {.signature = pair->signature,
                                 .sources = pair->criteria.options.sources,
                                 .name = pair->criteria.options.name,
                                 .seed = pair->criteria.options.seed,
                                 .cases = SAMPLE_CASE};
    LS_AUTO(ls_stream) *stream = NULL;
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(ls_stream_open(&stream, &plan, error));
    for (int i = 0; i < SAMPLE_CASE; i++) {
        ls_value_free(LS_TAKE(call));
        LS_TRY(ls_stream_next(&call, stream, error));
    }
    return (*out = ls_list(LS_TAKE(call))) ? LS_OK : ls_fail_memory(error);
}

ls_status ls_explain_by_trace(ls_result *result, const ls_pair *pair, const ls_value *calls,
                              ls_error *error) {

    if (!(pair->criteria.options.aspects & LS_CHECK_TRACE) || result->verdict == LS_UNDECIDED)
        return LS_OK;
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (!ls_side_has(pair, side, LS_CAN_TRACE))
            return ls_result_add_note(result, error, "trace",
                                      "%s has no steps: only C functions and callbacks are traced",
                                      pair->names[side]);
    if (result->verdict == LS_MISMATCH && ls_diff_at(result->diff, 0) &&
        ls_diff_at(result->diff, 0)->kind == LS_MISMATCH_GRADIENT)
        return ls_result_add_note(result, error, "trace",
                                  "the forward passes agree, and backward ones are not traced: "
                                  "check the backward function as one of its own");
    __attribute__((cleanup(clear_tracer))) tracer state = {0};
    LS_AUTO(ls_value) *sample = NULL;
    ls_error problem;
    ls_status status = calls ? LS_OK : sample_calls(&sample, pair, &problem);
    if (status == LS_OK)
        status = trace_calls(&state, pair, result->verdict, calls ? calls : sample, &problem);
    /* The verdict stands without a trace. */
    if (status != LS_OK)
        return ls_result_add_note(result, error, "trace", "cannot trace: %s", problem.message);
    return ls_alignment_report(result, &state.alignment, error);
}
