#include "pair/attempt.h"

#include "base/error.h"
#include "pair/prepare.h"
#include "pair/slots.h"
#include "value/tensor.h"

static const struct {
    ls_placement placement;
    ls_fill fill;
    ls_rounding rounding;
    ls_team team;
} variants[LS_VARIANTS] = {
    [LS_PLAIN] = {.placement = LS_PLACE_AT_END},
    [LS_SHIFTED] = {.placement = LS_PLACE_AT_START, .fill = LS_FILL_SECOND},
    [LS_UNALIGNED] = {.placement = LS_PLACE_UNALIGNED},
    [LS_REFILLED] = {.fill = LS_FILL_SECOND},
    [LS_ROUNDED_UP] = {.rounding = LS_ROUND_UP},
    [LS_ROUNDED_DOWN] = {.rounding = LS_ROUND_DOWN},
    [LS_ROUNDED_TO_ZERO] = {.rounding = LS_ROUND_TO_ZERO},
    [LS_JUNKED] = {.placement = LS_PLACE_AT_END},
    [LS_ONE_THREAD] = {.team = LS_TEAM_OF_ONE},
    [LS_ODD_THREADS] = {.team = LS_TEAM_ODD},
    [LS_FEWER_THREADS] = {.team = LS_TEAM_DENIED},
};

void ls_attempt_forget(ls_attempt *attempt) {
    for (ls_fill fill = 0; fill < LS_FILLS; fill++) ls_value_free(attempt->filled[fill]);
    for (ls_side side = 0; side < LS_SIDES; side++)
        for (ls_variant variant = 0; variant < LS_VARIANTS; variant++)
            ls_outcome_free(attempt->outcomes[side][variant]);
    if (attempt->backward) ls_attempt_clear(attempt->backward);
    free(attempt->backward);
    *attempt = (ls_attempt){.call = attempt->call,
                            .drawn = attempt->drawn,
                            .output_gradients = attempt->output_gradients};
}

void ls_attempt_clear(ls_attempt *attempt) {
    ls_attempt_forget(attempt);
    ls_value_free(LS_TAKE(attempt->call));
    ls_value_free(LS_TAKE(attempt->drawn));
    ls_value_free(LS_TAKE(attempt->output_gradients));
}

ls_variant ls_counterpart(const ls_pair *pair, ls_variant variant) {
    if (variants[variant].team && ls_side_has(pair, LS_REFERENCE, LS_CAN_TEAM)) return variant;
    return pair->has_outputs && variants[variant].fill == LS_FILL_SECOND ? LS_SHIFTED : LS_PLAIN;
}

unsigned ls_usual_variants(const ls_pair *pair, ls_side side) {
    if (pair->plain_only) return LS_VARIANT_BIT(LS_PLAIN);
    const bool places = side == LS_CANDIDATE && ls_side_has(pair, side, LS_CAN_PLACE);
    /* Where nothing else sets it apart, the shifted run is the repeat that shows a result varying.
     */
    const bool repeats = side == LS_CANDIDATE && pair->searching;
    return LS_VARIANT_BIT(LS_PLAIN) |
           (pair->has_outputs || places || repeats ? LS_VARIANT_BIT(LS_SHIFTED) : 0) |
           (places && pair->has_buffers ? LS_VARIANT_BIT(LS_UNALIGNED) : 0);
}

unsigned ls_further_variants(const ls_pair *pair, ls_side side) {
    const unsigned teams = LS_VARIANT_BIT(LS_ONE_THREAD) | LS_VARIANT_BIT(LS_ODD_THREADS) |
                           LS_VARIANT_BIT(LS_FEWER_THREADS);
    if (side == LS_REFERENCE) return 0;
    return (ls_side_has(pair, side, LS_CAN_JUNK) ? LS_VARIANT_BIT(LS_JUNKED) : 0) |
           (ls_side_has(pair, side, LS_CAN_TEAM) ? teams : 0);
}

ls_status ls_attempt_request(ls_request *out, ls_attempt *attempt, const ls_pair *pair,
                             ls_variant variant, ls_error *error) {
    const ls_fill fill = pair->has_outputs ? variants[variant].fill : LS_FILL_FIRST;
    if (!attempt->filled[fill]) {
        LS_AUTO(ls_value) *settled =
            ls_call_over_globals(attempt->call, pair->history.settled_globals);
        attempt->filled[fill] = ls_fill_outputs(pair, settled, fill);
        if (!attempt->filled[fill]) return ls_fail_memory(error);
    }
    *out = (ls_request){.call = attempt->filled[fill],
                        .timeout = pair->timeout,
                        .rounding = variants[variant].rounding,
                        .placement = variants[variant].placement,
                        .team = variants[variant].team,
                        .junked = variant == LS_JUNKED ? LS_ALL_JUNKED : 0,
                        .output_gradients = attempt->output_gradients};
    return LS_OK;
}

ls_status ls_pair_run(const ls_pair *pair, ls_side side, const ls_request *requests, size_t count,
                      ls_outcome **outcomes, ls_error *error) {
    ls_status status = ls_session_run(pair->sessions[side], requests, count, outcomes, error);
    for (size_t i = 0; status == LS_OK && i < count; i++)
        status = ls_keep_chosen_gradients(outcomes[i], pair, requests[i].call, error);
    for (size_t i = 0; status != LS_OK && i < count; i++) ls_outcome_free(LS_TAKE(outcomes[i]));
    return status;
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

ls_status ls_attempt_prepare(ls_attempt *attempt, ls_pair *pair, ls_error *error) {
    if (!pair->preparer.session) return LS_OK;
    attempt->drawn = LS_TAKE(attempt->call);
    LS_TRY(ls_pair_prepare(&attempt->call, pair, attempt->drawn, error));
    pair->preparer.seen++;
    pair->preparer.discarded += !attempt->call;
    if (!attempt->call) ls_attempt_clear(attempt);
    return LS_OK;
}
