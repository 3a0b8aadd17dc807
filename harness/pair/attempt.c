#include "pair/attempt.h"

#include "base/error.h"
#include "value/tensor.h"

static const struct {
    ls_placement placement;
    ls_fill fill;
    ls_rounding rounding;
} variants[LS_VARIANTS] = {
    [LS_PLAIN] = {LS_PLACE_AT_END, LS_FILL_FIRST, LS_ROUND_NEAREST},
    [LS_SHIFTED] = {LS_PLACE_AT_START, LS_FILL_SECOND, LS_ROUND_NEAREST},
    [LS_UNALIGNED] = {LS_PLACE_UNALIGNED, LS_FILL_FIRST, LS_ROUND_NEAREST},
    [LS_REFILLED] = {LS_PLACE_AT_END, LS_FILL_SECOND, LS_ROUND_NEAREST},
    [LS_ROUNDED_UP] = {LS_PLACE_AT_END, LS_FILL_FIRST, LS_ROUND_UP},
    [LS_ROUNDED_DOWN] = {LS_PLACE_AT_END, LS_FILL_FIRST, LS_ROUND_DOWN},
    [LS_ROUNDED_TO_ZERO] = {LS_PLACE_AT_END, LS_FILL_FIRST, LS_ROUND_TO_ZERO},
};

void ls_attempt_forget(ls_attempt *attempt) {
    for (ls_fill fill = 0; fill < LS_FILLS; fill++) ls_value_free(attempt->filled[fill]);
    for (ls_side side = 0; side < LS_SIDES; side++)
        for (ls_variant variant = 0; variant < LS_VARIANTS; variant++)
            ls_outcome_free(attempt->outcomes[side][variant]);
    *attempt = (ls_attempt){.call = attempt->call, .output_gradients = attempt->output_gradients};
}

void ls_attempt_clear(ls_attempt *attempt) {
    ls_attempt_forget(attempt);
    ls_value_free(LS_TAKE(attempt->call));
    ls_value_free(LS_TAKE(attempt->output_gradients));
}

ls_variant ls_counterpart(const ls_pair *pair, ls_variant variant) {
    return pair->has_outputs && variants[variant].fill == LS_FILL_SECOND ? LS_SHIFTED : LS_PLAIN;
}

unsigned ls_usual_variants(const ls_pair *pair, ls_side side) {
    const bool places = side == LS_CANDIDATE && ls_side_has(pair, side, LS_CAN_PLACE);
    /* Where nothing else sets it apart, the shifted run is the repeat that shows a result varying.
     */
    const bool repeats = side == LS_CANDIDATE && pair->searching;
    return LS_VARIANT_BIT(LS_PLAIN) |
           (pair->has_outputs || places || repeats ? LS_VARIANT_BIT(LS_SHIFTED) : 0) |
           (places && pair->has_buffers ? LS_VARIANT_BIT(LS_UNALIGNED) : 0);
}

ls_status ls_attempt_request(ls_request *out, ls_attempt *attempt, const ls_pair *pair,
                             ls_variant variant, ls_error *error) {
    const ls_fill fill = pair->has_outputs ? variants[variant].fill : LS_FILL_FIRST;
    if (!attempt->filled[fill]) {
        LS_AUTO(ls_value) *settled = ls_call_over_globals(attempt->call, pair->settled_globals);
        attempt->filled[fill] = ls_fill_outputs(pair, settled, fill);
        if (!attempt->filled[fill]) return ls_fail_memory(error);
    }
    *out = (ls_request){.call = attempt->filled[fill],
                        .timeout = pair->timeout,
                        .rounding = variants[variant].rounding,
                        .placement = variants[variant].placement,
                        .output_gradients = attempt->output_gradients};
    return LS_OK;
}

ls_status ls_attempt_repeat(ls_outcome **out, ls_attempt *attempt, const ls_pair *pair,
                            ls_side side, ls_variant variant, ls_error *error) {
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, variant, error));
    if (!ls_side_has(pair, side, LS_CAN_BACKWARD)) request.output_gradients = NULL;
    return ls_pair_run(pair, side, &request, 1, out, error);
}

ls_status ls_attempt_outcome(const ls_outcome **out, ls_attempt *attempt, const ls_pair *pair,
                             ls_side side, ls_variant variant, ls_error *error) {
    ls_outcome **slot = &attempt->outcomes[side][variant];
    if (!*slot) LS_TRY(ls_attempt_repeat(slot, attempt, pair, side, variant, error));
    *out = *slot;
    return LS_OK;
}

static bool has_failed(const ls_outcome *outcome) {
    return outcome && !ls_outcome_finished(outcome);
}

ls_status ls_attempts_fetch(ls_attempt *attempts, size_t count, const ls_pair *pair, ls_side side,
                            unsigned wanted, ls_error *error) {
    enum { MOST = LS_LARGEST_BATCH * LS_VARIANTS };
    ls_request requests[MOST];
    ls_outcome **slots[MOST], *outcomes[MOST];
    size_t total = 0;
    bool stopped = false;
    for (size_t i = 0; i < count && !stopped; i++) {
        stopped = has_failed(attempts[i].outcomes[LS_REFERENCE][LS_PLAIN]);
        for (ls_variant variant = 0; variant < LS_VARIANTS && !stopped; variant++) {
            if (!(wanted & LS_VARIANT_BIT(variant))) continue;
            ls_outcome **slot = &attempts[i].outcomes[side][variant];
            stopped = has_failed(*slot);
            if (*slot) continue;
            LS_TRY(ls_attempt_request(&requests[total], &attempts[i], pair, variant, error));
            slots[total++] = slot;
        }
    }
    if (total == 0) return LS_OK;
    LS_TRY(ls_pair_run(pair, side, requests, total, outcomes, error));
    for (size_t i = 0; i < total; i++) *slots[i] = outcomes[i];
    return LS_OK;
}

static bool is_compared(const ls_pair *pair, const ls_value *key) {
    const char *name = ls_as_string(key);
    return name && !ls_rules_ignore(pair->rules, name) &&
           (!pair->options.globals || ls_list_contains(pair->options.globals, name));
}

/* A float global that passed within rounding noise would drift further with each case, until it
 * failed. So from then on both sides start each case from the reference's value. */
static ls_status settle_globals(ls_pair *pair, const ls_outcome *reference,
                                const ls_outcome *candidate, ls_error *error) {
    if (ls_rules_give_tolerance(pair->rules) || !(pair->options.aspects & LS_CHECK_GLOBALS))
        return LS_OK;
    ls_flatten_options floats_only = ls_flatten_defaults();
    floats_only.keep = ls_keep_float_tensors;
    const ls_value *globals = ls_call_globals(reference->after);
    LS_AUTO(ls_value) *settled = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < ls_length(globals); i++) {
        const ls_value *key = ls_key(globals, i), *value = ls_item(globals, i);
        const ls_value *other = ls_lookup(ls_call_globals(candidate->after), key);
        if (!other || !is_compared(pair, key) || ls_value_identical(value, other)) continue;
        LS_AUTO(ls_value) *floats = NULL;
        LS_TRY(ls_flatten(&floats, value, &floats_only, error));
        if (ls_length(floats) && ls_put(settled, ls_value_ref(key), ls_value_ref(value)) != LS_OK)
            return ls_fail_memory(error);
    }
    ls_value_free(pair->settled_globals);
    pair->settled_globals = LS_TAKE(settled);
    return LS_OK;
}

static ls_status remember(ls_pair *pair, const ls_value *call, ls_error *error) {
    enum { BYTES_PER_ARGUMENT = 128 };
    const ls_value *args = ls_call_args(call);
    for (size_t i = 0; i <= ls_length(args); i++) {
        const ls_value *arg = ls_item(args, i);
        pair->history_bytes +=
            BYTES_PER_ARGUMENT +
            (ls_tensor_count(arg) ? ls_tensor_size(arg) : BYTES_PER_ARGUMENT * ls_length(arg));
    }
    if (!pair->history) pair->history = ls_container(LS_LIST, 0, NULL);
    return ls_append(pair->history, ls_value_ref(call)) == LS_OK ? LS_OK : ls_fail_memory(error);
}

ls_status ls_attempt_commit(bool *changed, ls_attempt *attempt, ls_pair *pair, ls_error *error) {
    *changed = false;
    const ls_outcome *outcomes[LS_SIDES];
    for (ls_side side = 0; side < LS_SIDES; side++) {
        LS_TRY(ls_attempt_outcome(&outcomes[side], attempt, pair, side, LS_PLAIN, error));
        if (!ls_outcome_finished(outcomes[side])) return LS_OK;
    }
    *changed = outcomes[LS_REFERENCE]->changes_state || outcomes[LS_CANDIDATE]->changes_state;
    if (!*changed) return LS_OK;
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, LS_PLAIN, error));
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (outcomes[side]->changes_state || ls_length(pair->settled_globals))
            LS_TRY(ls_session_commit(pair->sessions[side], &request, outcomes[side], error));
    LS_TRY(remember(pair, attempt->call, error));
    return settle_globals(pair, outcomes[LS_REFERENCE], outcomes[LS_CANDIDATE], error);
}

ls_status ls_commit_calls(ls_pair *pair, const ls_value *calls, size_t count, ls_error *error) {
    for (size_t i = 0; i < count; i++) {
        LS_AUTO_ATTEMPT attempt = {.call = ls_value_ref(ls_item(calls, i))};
        bool changed;
        LS_TRY(ls_attempt_commit(&changed, &attempt, pair, error));
    }
    return LS_OK;
}
