/* Moving the state of both sides on. */
#include "base/error.h"
#include "pair/attempt.h"
#include "value/tensor.h"

static bool is_compared(const ls_pair *pair, const ls_value *key) {
    const char *name = ls_as_string(key);
    return name && !ls_rules_ignore(pair->criteria.rules, name) &&
           (!pair->criteria.options.globals ||
            ls_list_contains(pair->criteria.options.globals, name));
}

/* A float global that passed within rounding noise would drift further with each case, until it
 * failed. So from then on both sides start each case from the reference's value. */
static ls_status settle_globals(ls_pair *pair, const ls_outcome *reference,
                                const ls_outcome *candidate, ls_error *error) {
    if (ls_rules_give_tolerance(pair->criteria.rules) ||
        !(pair->criteria.options.aspects & LS_CHECK_GLOBALS))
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
    ls_value_free(pair->history.settled_globals);
    pair->history.settled_globals = LS_TAKE(settled);
    return LS_OK;
}

static ls_status remember(ls_pair *pair, const ls_value *call, ls_error *error) {
    enum { BYTES_PER_ARGUMENT = 128 };
    const ls_value *args = ls_call_args(call);
    for (size_t i = 0; i <= ls_length(args); i++) {
        const ls_value *arg = ls_item(args, i);
        pair->history.bytes +=
            BYTES_PER_ARGUMENT +
            (ls_tensor_count(arg) ? ls_tensor_size(arg) : BYTES_PER_ARGUMENT * ls_length(arg));
    }
    if (!pair->history.calls) pair->history.calls = ls_container(LS_LIST, 0, NULL);
    return ls_append(pair->history.calls, ls_value_ref(call)) == LS_OK ? LS_OK
                                                                       : ls_fail_memory(error);
}

ls_status ls_attempt_commit(bool *changed, ls_attempt *attempt, ls_pair *pair, ls_error *error) {
    *changed = false;
    const ls_outcome *outcomes[LS_SIDES];
    for (ls_side side = 0; side < LS_SIDES; side++) {
        LS_TRY(ls_attempt_outcome(&outcomes[side], attempt, pair, side, LS_PLAIN, error));
        if (!ls_outcome_finished(outcomes[side])) return LS_OK;
    }
    *changed = outcomes[LS_REFERENCE]->changes_state || outcomes[LS_CANDIDATE]->changes_state;
    if (!*changed)
        return pair->criteria.options.threads > 1 ? remember(pair, attempt->call, error) : LS_OK;
    ls_request request;
    LS_TRY(ls_attempt_request(&request, attempt, pair, LS_PLAIN, error));
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (outcomes[side]->changes_state || ls_length(pair->history.settled_globals))
            LS_TRY(ls_session_commit(pair->sessions[side], &request, outcomes[side], error));
    pair->history.changes++;
    pair->history.latest_change = ls_length(pair->history.calls);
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
