#include "noise/measure.h"

#include "base/error.h"
#include "pair/slots.h"
#include "value/tensor.h"
#include <math.h>

enum { DIRECTED_MODES = 3, MODES = 4, NEIGHBOURS = 3 };
static const double neighbour_step = 1e-5;
static const double largest_nudge = 1.0 / 16;
static const double modest_epsilons = 1024;
static const double near_overflow = 1 + 1.0 / 16, far_overflow = 64;

ls_status ls_gauge_start(ls_gauge *gauge, ls_places *places, const ls_pair *pair,
                         ls_attempt *attempt, ls_variant variant, bool every, ls_error *error) {
    *gauge = (ls_gauge){.pair = pair,
                        .attempt = attempt,
                        .variants = {ls_counterpart(pair, variant), variant},
                        .error = error};
    LS_TRY(ls_suspects_gather(&gauge->suspects, places, every, error));
    const size_t count = gauge->suspects.count;
    if (count == 0) return LS_OK;
    LS_TRY(
        ls_attempt_request(&gauge->request, attempt, pair, gauge->variants[LS_REFERENCE], error));
    LS_TRY(ls_inputs_survey(&gauge->inputs, pair, &gauge->request, error));
    gauge->numbers = calloc(count, 3 * sizeof *gauge->numbers);
    if (!gauge->numbers) return ls_fail_memory(error);
    gauge->baseline = gauge->numbers + count;
    gauge->spare = gauge->baseline + count;
    /* The same signs for every case, so that a verdict depends on nothing but the case. */
    return (gauge->draw = ls_draw_new()) ? LS_OK : ls_fail_memory(error);
}

void ls_gauge_clear(ls_gauge *gauge) {
    ls_suspects_clear(&gauge->suspects);
    free(LS_TAKE(gauge->numbers));
    ls_draw_free(LS_TAKE(gauge->draw));
}

double ls_modest_movement(const ls_gauge *gauge, const ls_suspect *suspect) {
    const double scale =
        fmax(fmax(1, gauge->inputs.largest), ls_complex_size(suspect->values[LS_REFERENCE]));
    const double epsilons = modest_epsilons + 2 * (double)gauge->inputs.longest;
    return epsilons * ls_dtype_epsilon(gauge->suspects.leaves[suspect->leaf].dtype) * scale;
}

/* Requests for one round trip. After a run that did not finish, outcomes may be NULL. */
typedef struct batch {
    ls_request requests[LS_SIGN_PATTERNS];
    ls_value *inputs[LS_SIGN_PATTERNS];
    ls_outcome *outcomes[LS_SIGN_PATTERNS];
    size_t count;
} batch;

static void clear_batch(batch *runs) {
    for (size_t i = 0; i < runs->count; i++) {
        ls_outcome_free(runs->outcomes[i]);
        ls_value_free(runs->inputs[i]);
    }
}
#define AUTO_BATCH __attribute__((cleanup(clear_batch))) batch

static void add_run(batch *runs, ls_request request, ls_rounding rounding) {
    request.rounding = rounding;
    runs->inputs[runs->count] = NULL;
    runs->outcomes[runs->count] = NULL;
    runs->requests[runs->count++] = request;
}

static ls_status add_nudged_run(batch *runs, const ls_gauge *gauge, ls_nudge nudge) {
    const size_t last = runs->count;
    add_run(runs, gauge->request, LS_ROUND_NEAREST);
    return ls_nudge_request(&runs->inputs[last], &runs->requests[last], gauge->pair, nudge,
                            gauge->draw, gauge->error);
}

static ls_status run_batch(batch *runs, const ls_gauge *gauge, ls_side side) {
    return ls_pair_run(gauge->pair, side, runs->requests, runs->count, runs->outcomes,
                       gauge->error);
}

/* Sets `*count` to the number of suspects, or to 0 if the outcome is of no use. */
static ls_status read_numbers(ls_complex *numbers, size_t *count, const ls_gauge *gauge,
                              const ls_outcome *outcome) {
    bool found;
    LS_TRY(ls_suspects_read(numbers, &found, &gauge->suspects, outcome, gauge->error));
    *count = found ? gauge->suspects.count : 0;
    return LS_OK;
}

ls_status ls_measure_repeat(ls_gauge *gauge) {
    AUTO_BATCH runs = {.count = 0};
    add_run(&runs, gauge->request, LS_ROUND_NEAREST);
    LS_TRY(run_batch(&runs, gauge, LS_REFERENCE));
    size_t count;
    LS_TRY(read_numbers(gauge->numbers, &count, gauge, runs.outcomes[0]));
    for (size_t i = 0; i < count; i++) {
        ls_suspect *suspect = &gauge->suspects.items[i];
        suspect->varies = ls_complex_gap(gauge->numbers[i], suspect->values[LS_REFERENCE]) >
                          ls_modest_movement(gauge, suspect);
    }
    return LS_OK;
}

static ls_status learn_rounding(ls_gauge *gauge, ls_side side, ls_rounding mode,
                                const ls_outcome *outcome) {
    size_t count;
    LS_TRY(read_numbers(gauge->numbers, &count, gauge, outcome));
    for (size_t i = 0; i < count; i++) {
        ls_suspect *suspect = &gauge->suspects.items[i];
        const ls_complex value = suspect->values[side], rounded = gauge->numbers[i];
        const double gap = ls_complex_gap(rounded, value);
        if (isfinite(gap)) suspect->rounding[side] = fmax(suspect->rounding[side], gap);
        if (side != LS_REFERENCE || isfinite(gap)) continue;
        suspect->unstable = true;
        const double most = ls_dtype_max(gauge->suspects.leaves[suspect->leaf].dtype);
        if (mode == LS_ROUND_TO_ZERO && isinf(value.real))
            suspect->saturates = rounded.real == copysign(most, value.real);
    }
    return LS_OK;
}

ls_status ls_measure_rounding(ls_gauge *gauge, ls_side side) {
    if (!ls_side_has(gauge->pair, side, LS_CAN_ROUND)) return LS_OK;
    ls_outcome *const *outcomes = &gauge->attempt->outcomes[side][LS_ROUNDED_UP];
    AUTO_BATCH runs = {.count = 0};
    if (gauge->variants[side] == LS_PLAIN) {
        LS_TRY(ls_attempts_fetch(gauge->attempt, 1, gauge->pair, side, LS_ROUNDED_VARIANTS,
                                 gauge->error));
    } else {
        ls_request request;
        LS_TRY(ls_attempt_request(&request, gauge->attempt, gauge->pair, gauge->variants[side],
                                  gauge->error));
        for (ls_rounding mode = LS_ROUND_UP; mode <= LS_ROUND_TO_ZERO; mode++)
            add_run(&runs, request, mode);
        LS_TRY(run_batch(&runs, gauge, side));
        outcomes = runs.outcomes;
    }
    for (unsigned i = 0; i < DIRECTED_MODES; i++)
        LS_TRY(learn_rounding(gauge, side, (ls_rounding)(LS_ROUND_UP + i), outcomes[i]));
    return LS_OK;
}

/* `outcomes` are one neighbour's, to nearest first. */
static ls_status learn_neighbour(ls_gauge *gauge, ls_outcome *const *outcomes) {
    size_t known, count;
    LS_TRY(read_numbers(gauge->baseline, &known, gauge, outcomes[LS_ROUND_NEAREST]));
    for (ls_rounding mode = LS_ROUND_UP; known && mode <= LS_ROUND_TO_ZERO; mode++) {
        LS_TRY(read_numbers(gauge->numbers, &count, gauge, outcomes[mode]));
        for (size_t i = 0; i < count; i++) {
            double *rounding = &gauge->suspects.items[i].rounding[LS_REFERENCE];
            const double gap = ls_complex_gap(gauge->numbers[i], gauge->baseline[i]);
            if (isfinite(gap)) *rounding = fmax(*rounding, gap);
        }
    }
    return LS_OK;
}

ls_status ls_measure_neighbours(ls_gauge *gauge) {
    if (!gauge->inputs.floats || !ls_side_has(gauge->pair, LS_REFERENCE, LS_CAN_ROUND))
        return LS_OK;
    const double step = fmax(neighbour_step, gauge->inputs.epsilon);
    AUTO_BATCH runs = {.count = 0};
    for (size_t k = 0; k < NEIGHBOURS; k++) {
        LS_TRY(add_nudged_run(&runs, gauge, (ls_nudge){.factor = 1 - (double)(k + 1) * step}));
        for (ls_rounding mode = LS_ROUND_UP; mode <= LS_ROUND_TO_ZERO; mode++)
            add_run(&runs, runs.requests[k * MODES], mode);
    }
    LS_TRY(run_batch(&runs, gauge, LS_REFERENCE));
    for (size_t k = 0; k < NEIGHBOURS; k++)
        LS_TRY(learn_neighbour(gauge, &runs.outcomes[k * MODES]));
    return LS_OK;
}

/* The error of one rounding is a sawtooth, and three neighbours lie on one of its slopes more often
 * than not. With this many spacings, one of them all but surely spans a tooth. */
ls_status ls_measure_jitter(ls_gauge *gauge) {
    enum { SPACINGS = LS_SIGN_PATTERNS / NEIGHBOURS };
    if (!gauge->inputs.floats || !ls_side_has(gauge->pair, LS_REFERENCE, LS_CAN_ROUND))
        return LS_OK;
    AUTO_BATCH runs = {.count = 0};
    for (size_t spacing = 0; spacing < SPACINGS; spacing++) {
        const double step = fmax(neighbour_step / sqrt((double)spacing + 1), gauge->inputs.epsilon);
        for (size_t k = 1; k <= NEIGHBOURS; k++)
            LS_TRY(add_nudged_run(&runs, gauge, (ls_nudge){.factor = 1 - (double)k * step}));
    }
    LS_TRY(run_batch(&runs, gauge, LS_REFERENCE));
    for (size_t run = 0; run < runs.count; run += NEIGHBOURS) {
        size_t counts[NEIGHBOURS];
        ls_complex *const at[NEIGHBOURS] = {gauge->baseline, gauge->numbers, gauge->spare};
        for (size_t k = 0; k < NEIGHBOURS; k++)
            LS_TRY(read_numbers(at[k], &counts[k], gauge, runs.outcomes[run + k]));
        for (size_t i = 0; counts[0] && counts[1] && i < counts[2]; i++) {
            const double bend =
                hypot(at[0][i].real - 2 * at[1][i].real + at[2][i].real,
                      at[0][i].imaginary - 2 * at[1][i].imaginary + at[2][i].imaginary);
            double *jitter = &gauge->suspects.items[i].jitter;
            if (isfinite(bend)) *jitter = fmax(*jitter, bend);
        }
    }
    return LS_OK;
}

ls_status ls_measure_sensitivity(ls_gauge *gauge, size_t patterns) {
    if (!gauge->inputs.floats) return LS_OK;
    const double epsilons = fmin(LS_NUDGE_EPSILONS, largest_nudge / gauge->inputs.epsilon);
    AUTO_BATCH runs = {.count = 0};
    for (size_t run = 0; run < patterns; run++)
        LS_TRY(add_nudged_run(&runs, gauge, (ls_nudge){.epsilons = epsilons}));
    LS_TRY(run_batch(&runs, gauge, LS_REFERENCE));
    for (size_t run = 0; run < patterns; run++) {
        size_t count;
        LS_TRY(read_numbers(gauge->numbers, &count, gauge, runs.outcomes[run]));
        for (size_t i = 0; i < count; i++) {
            ls_suspect *suspect = &gauge->suspects.items[i];
            /* Coarse inputs do not make fine arithmetic on them any noisier. */
            const double fineness = ls_dtype_epsilon(gauge->suspects.leaves[suspect->leaf].dtype) /
                                    gauge->inputs.epsilon;
            const double gap = ls_complex_gap(gauge->numbers[i], suspect->values[LS_REFERENCE]);
            /* A nudge out of the domain, as past 1 for acos, says nothing about the input. */
            if (isfinite(gap))
                suspect->sensitivity =
                    fmax(suspect->sensitivity, gap / epsilons * fmin(1, fineness));
        }
    }
    return LS_OK;
}

/* A side that cannot see the overflow flag shows it by a finite suspect that ceases to be. */
static ls_status overflowed(bool *out, ls_gauge *gauge, const ls_outcome *outcome) {
    *out = outcome && outcome->overflowed;
    if (ls_side_has(gauge->pair, LS_REFERENCE, LS_CAN_ROUND)) return LS_OK;
    size_t count;
    LS_TRY(read_numbers(gauge->numbers, &count, gauge, outcome));
    for (size_t i = 0; i < count; i++)
        *out |= ls_complex_is_finite(gauge->suspects.items[i].values[LS_REFERENCE]) &&
                !ls_complex_is_finite(gauge->numbers[i]);
    return LS_OK;
}

ls_status ls_measure_overflow(ls_gauge *gauge) {
    AUTO_BATCH runs = {.count = 0};
    LS_TRY(add_nudged_run(&runs, gauge, (ls_nudge){.factor = near_overflow}));
    /* A sum that is infinite already would not overflow, whatever came after. */
    LS_TRY(add_nudged_run(&runs, gauge, (ls_nudge){.factor = far_overflow, .finite_only = true}));
    LS_TRY(run_batch(&runs, gauge, LS_REFERENCE));
    ls_suspects *suspects = &gauge->suspects;
    LS_TRY(overflowed(&suspects->overflows_near, gauge, runs.outcomes[0]));
    LS_TRY(overflowed(&suspects->overflows_far, gauge, runs.outcomes[1]));
    suspects->overflows_near |=
        gauge->attempt->outcomes[LS_REFERENCE][gauge->variants[LS_REFERENCE]]->overflowed;
    /* Inputs that cannot grow so far are cut off alike, and may then cancel. */
    suspects->overflows_far |=
        suspects->overflows_near || gauge->inputs.fullness * far_overflow > 1;
    return LS_OK;
}

static ls_status relive(ls_session *session, ls_gauge *gauge, ls_rounding mode) {
    const ls_pair *pair = gauge->pair;
    ls_request request = {.timeout = pair->timeout, .rounding = mode};
    for (size_t i = 0; i < ls_length(pair->history.calls); i++) {
        LS_AUTO(ls_value) *call =
            ls_fill_outputs(pair, ls_item(pair->history.calls, i), LS_FILL_FIRST);
        if (!call) return ls_fail_memory(gauge->error);
        request.call = call;
        LS_AUTO(ls_outcome) *outcome = NULL;
        LS_TRY(ls_session_run(session, &request, 1, &outcome, gauge->error));
        if (!ls_outcome_finished(outcome)) return LS_OK;
        if (outcome->changes_state)
            LS_TRY(ls_session_commit(session, &request, outcome, gauge->error));
    }
    request = gauge->request;
    request.rounding = mode;
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_session_run(session, &request, 1, &outcome, gauge->error));
    LS_TRY(ls_keep_chosen_gradients(outcome, pair, request.call, gauge->error));
    return learn_rounding(gauge, LS_REFERENCE, mode, outcome);
}

ls_status ls_measure_history(ls_gauge *gauge) {
    const ls_pair *pair = gauge->pair;
    if (!ls_side_has(pair, LS_REFERENCE, LS_CAN_ROUND)) return LS_OK;
    for (size_t i = 0; i < ls_length(pair->history.calls); i++) {
        ls_inputs earlier;
        const ls_request request = {.call = ls_item(pair->history.calls, i)};
        LS_TRY(ls_inputs_survey(&earlier, pair, &request, gauge->error));
        gauge->inputs.longest += earlier.longest;
        gauge->inputs.largest = fmax(gauge->inputs.largest, earlier.largest);
    }
    LS_AUTO(ls_session) *session = NULL;
    LS_TRY(ls_session_open(&session, pair->sessions[LS_REFERENCE]->path, pair->signature,
                           gauge->error));
    LS_TRY(relive(session, gauge, LS_ROUND_UP));
    LS_TRY(ls_session_reset(session, gauge->error));
    return relive(session, gauge, LS_ROUND_DOWN);
}
