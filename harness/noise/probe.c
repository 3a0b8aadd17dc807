#include "noise/probe.h"

#include "noise/learn.h"
#include "pair/slots.h"
#include <float.h>
#include <math.h>

/* Runs share a round trip only while they are small, which bounds the memory that they hold. */
enum { MOST_BATCHED_RUNS = 48, MOST_BATCHED_REALS = 1 << 16 };
static const double neighbour_step = 1e-5, largest_nudge = 0.25, ordinary_size = 1.0 / 16;
/* Code that rounds on purpose is flat between its steps, and shows its slope only across several.
 */
static const double secant_share = 1.0 / 32;
static const double near_overflow = 1 + 1.0 / 16, far_overflow = 16;

#define MEASURE(measure) (1u << (measure))
static const struct {
    unsigned runs; /* At each point. */
    bool rounds, nudges;
    ls_lesson *learn;
    unsigned measures;
} probes[LS_PROBES] = {
    [LS_PROBE_REPEAT] = {1, false, false, ls_learn_repeat, 0},
    [LS_PROBE_MODES] = {3, true, false, ls_learn_modes, MEASURE(LS_ROUNDING)},
    [LS_PROBE_OVERFLOW] = {1, false, true, ls_learn_overflow, 0},
    [LS_PROBE_NORM] = {1, false, true, ls_learn_norm, MEASURE(LS_NORM_SENSITIVITY)},
    [LS_PROBE_JOINT] = {1, false, true, ls_learn_joint, MEASURE(LS_JOINT_SENSITIVITY)},
    [LS_PROBE_SENSITIVITY] = {2, false, true, ls_learn_sensitivity,
                              MEASURE(LS_SENSITIVITY) | MEASURE(LS_BEND)},
    [LS_PROBE_INTEGERS] = {2, false, false, NULL, MEASURE(LS_SENSITIVITY)},
    [LS_PROBE_NEIGHBOURS] = {4, true, true, ls_learn_neighbour,
                             MEASURE(LS_ROUNDING) | MEASURE(LS_LASTING)},
    [LS_PROBE_JITTER] = {3, false, true, ls_learn_jitter, MEASURE(LS_JITTER)},
    [LS_PROBE_NEARBY] = {4, true, true, ls_learn_nearby, MEASURE(LS_NEARBY)},
    [LS_PROBE_ABSORPTION] = {4, true, true, ls_learn_absorption, MEASURE(LS_ROUNDING)},
    [LS_PROBE_PURPOSE] = {4, true, true, ls_learn_purpose, MEASURE(LS_LASTING)},
    [LS_PROBE_SECANT] = {1, false, true, ls_learn_norm, MEASURE(LS_NORM_SENSITIVITY)},
    [LS_PROBE_HISTORY] = {1, true, false, ls_learn_history, MEASURE(LS_ROUNDING)},
};

double ls_nudge_share(double input_epsilon, const ls_scale *output) {
    const double input = input_epsilon * (input_epsilon > FLT_EPSILON ? 2 : LS_NUDGE_EPSILONS);
    const double shown = fmax(LS_NUDGE_EPSILONS * output->epsilon, 2 * output->storage_epsilon);
    return fmin(fmax(input, shown), largest_nudge);
}

static double nudge_share(const ls_gauge *gauge) {
    const double input = gauge->subject.inputs->epsilon;
    double share = ls_nudge_share(input, &(ls_scale){0});
    for (size_t i = 0; i < gauge->leaves.count; i++)
        if (gauge->leaves.items[i].count)
            share = fmax(share, ls_nudge_share(input, &gauge->scales[i]));
    return share;
}

static ls_nudge nudge_at(const ls_gauge *gauge, ls_probe probe, size_t point, size_t run) {
    static const ls_nudge_kind magnifications[LS_OVERFLOW_POINTS] = {
        LS_SCALE_ALL, LS_MAGNIFY, LS_MAGNIFY_SIZES, LS_MAGNIFY_MIXED, LS_MAGNIFY_MIXED};
    const double epsilon = gauge->subject.inputs->epsilon, ordinal = (double)point + 1;
    switch (probe) {
    case LS_PROBE_OVERFLOW:
        return (ls_nudge){magnifications[point], point ? far_overflow : near_overflow, point};
    case LS_PROBE_NORM: return (ls_nudge){LS_MOVE_BY_NORM, nudge_share(gauge), ~point};
    case LS_PROBE_JOINT: return (ls_nudge){LS_MOVE_JOINTLY, nudge_share(gauge), ~point};
    case LS_PROBE_SENSITIVITY:
        return (ls_nudge){LS_MOVE_EACH, run ? -nudge_share(gauge) : nudge_share(gauge), point};
    case LS_PROBE_NEARBY: return (ls_nudge){LS_MOVE_BY_ULPS, point % 2 ? 1.5 : 0.75, point};
    case LS_PROBE_ABSORPTION: return (ls_nudge){LS_RAISE_TINY, sqrt(epsilon / ordinal), 0};
    case LS_PROBE_SECANT: return (ls_nudge){LS_MOVE_EACH, secant_share, point};
    case LS_PROBE_PURPOSE:
        return point ? (ls_nudge){LS_MOVE_EACH, secant_share, point}
                     : (ls_nudge){LS_RAISE_TINY, ordinary_size, 0};
    case LS_PROBE_NEIGHBOURS:
        /* Even steps could all fall on one place between two floats. */
        return (ls_nudge){LS_SCALE_ALL,
                          1 - (ordinal + sqrt(ordinal) - 1) * fmax(neighbour_step, epsilon), 0};
    default:
        /* The error of one rounding is a sawtooth, and three points lie on one of its slopes more
         * often than not. Of many spacings, one all but surely spans a tooth. */
        return (ls_nudge){LS_SCALE_ALL,
                          1 - (double)(run + 1) * fmax(neighbour_step / sqrt(ordinal), epsilon), 0};
    }
}

/* Requests for one round trip. After a run that did not finish, outcomes may be NULL. */
typedef struct batch {
    ls_request requests[MOST_BATCHED_RUNS];
    ls_value *inputs[MOST_BATCHED_RUNS];
    ls_outcome *outcomes[MOST_BATCHED_RUNS];
    size_t count;
} batch;

static void clear_batch(batch *runs) {
    for (size_t i = 0; i < runs->count; i++) {
        ls_outcome_free(runs->outcomes[i]);
        ls_value_free(runs->inputs[i]);
    }
}
#define AUTO_BATCH __attribute__((cleanup(clear_batch))) batch

static ls_status add_point(batch *runs, const ls_gauge *gauge, ls_probe probe, size_t point) {
    for (size_t run = 0; run < probes[probe].runs; run++) {
        const size_t last = runs->count++;
        ls_request *request = &runs->requests[last];
        const bool same_inputs = probes[probe].rounds && run > 0;
        *request = same_inputs ? request[-1] : gauge->subject.request;
        if (probes[probe].rounds)
            request->rounding = (ls_rounding)(probe == LS_PROBE_MODES ? run + 1 : run);
        if (probes[probe].nudges && !same_inputs)
            LS_TRY(ls_nudge_request(&runs->inputs[last], request, gauge->subject.inputs,
                                    nudge_at(gauge, probe, point, run), gauge->error));
    }
    return LS_OK;
}

static ls_status run_batch(batch *runs, const ls_gauge *gauge) {
    return ls_pair_run(gauge->subject.pair, gauge->subject.side, runs->requests, runs->count,
                       runs->outcomes, gauge->error);
}

/* The leaves of the runs at one point; none at all if a run did not finish. */
typedef struct readings {
    ls_leaves runs[LS_MOST_RUNS];
    size_t count;
} readings;

static void clear_readings(readings *read) {
    for (size_t run = 0; run < LS_MOST_RUNS; run++) ls_leaves_clear(&read->runs[run]);
}
#define AUTO_READINGS __attribute__((cleanup(clear_readings))) readings

static ls_status take_readings(readings *out, const ls_gauge *gauge, ls_outcome *const *outcomes,
                               size_t count) {
    const ls_subject *subject = &gauge->subject;
    for (size_t run = 0; run < count; run++) {
        if (!outcomes[run] || outcomes[run]->ending != subject->outcome->ending) return LS_OK;
        LS_AUTO(ls_value) *values = subject->reader.read(outcomes[run], subject->reader.user);
        if (!values) return ls_fail_memory(gauge->error);
        LS_TRY(ls_leaves_add(&out->runs[run], values, subject->guide, gauge->error));
    }
    out->count = count;
    return LS_OK;
}

static bool has_leaf(const readings *read, const ls_gauge *gauge, size_t leaf) {
    for (size_t run = 0; run < read->count; run++)
        if (leaf >= read->runs[run].count || !read->runs[run].items[leaf].value) return false;
    return read->count && gauge->leaves.items[leaf].value;
}

static ls_status learn_point(ls_gauge *gauge, ls_probe probe, size_t point,
                             ls_outcome *const *outcomes) {
    AUTO_READINGS read = {0};
    LS_TRY(take_readings(&read, gauge, outcomes, probes[probe].runs));
    if (!read.count) return LS_OK;
    const bool has_flag = ls_side_has(gauge->subject.pair, gauge->subject.side, LS_CAN_ROUND);
    ls_sample sample = {.gauge = gauge,
                        .point = point,
                        .share = probe == LS_PROBE_SECANT ? secant_share : nudge_share(gauge),
                        .overflowed = outcomes[0]->overflowed || !has_flag};
    for (size_t i = 0; i < gauge->leaves.count; i++) {
        if (!has_leaf(&read, gauge, i)) continue;
        const ls_leaf *leaf = &gauge->leaves.items[i];
        sample.scale = &gauge->scales[i];
        sample.array = &gauge->arrays[leaf->leader];
        for (size_t k = 0; k < leaf->count; k++) {
            sample.at = leaf->first + k;
            sample.value = ls_leaf_get(leaf, k);
            for (size_t run = 0; run < read.count; run++)
                sample.runs[run] = ls_leaf_get(&read.runs[run].items[i], k);
            probes[probe].learn(&sample);
        }
    }
    return LS_OK;
}

static ls_status take_points(ls_gauge *gauge, ls_probe probe, size_t from, size_t to) {
    const size_t runs_each = probes[probe].runs;
    const size_t reals = gauge->leaves.reals + gauge->subject.inputs->leaves.longest +
                         gauge->subject.inputs->leaves.reals;
    while (from < to) {
        AUTO_BATCH runs = {0};
        size_t end = from;
        do {
            LS_TRY(add_point(&runs, gauge, probe, end++));
        } while (end < to && runs.count + runs_each <= MOST_BATCHED_RUNS &&
                 runs.count * reals < MOST_BATCHED_REALS);
        LS_TRY(run_batch(&runs, gauge));
        for (size_t first = 0; from < end; from++, first += runs_each)
            LS_TRY(learn_point(gauge, probe, from, &runs.outcomes[first]));
    }
    return LS_OK;
}

/* An integer that enters float arithmetic, as a position does an angle, is rounded like any input.
 * Only a leaf that follows it smoothly counts: a seed or a flag is no such number. */
static void learn_integer(ls_gauge *gauge, const readings *read, size_t index, double size) {
    const ls_leaf *here = &gauge->leaves.items[index];
    const ls_leaf *next = &read->runs[0].items[index], *last = &read->runs[1].items[index];
    double roughness = 0;
    for (size_t k = 0; k < here->count; k++) {
        const double near = ls_leaf_get(next, k) - ls_leaf_get(here, k);
        const double far = ls_leaf_get(last, k) - ls_leaf_get(next, k);
        if (isfinite(near + far)) roughness += fabs(far - near) - fabs(far + near);
    }
    double *sensitivity = gauge->measures[LS_SENSITIVITY] + here->first;
    for (size_t k = 0; roughness < 0 && k < here->count; k++) {
        const double middle = ls_leaf_get(next, k);
        const double step =
            fmax(fabs(middle - ls_leaf_get(here, k)), fabs(middle - ls_leaf_get(last, k)));
        if (isfinite(step))
            sensitivity[k] = fmax(sensitivity[k], step * (size * gauge->scales[index].epsilon));
    }
}

static ls_status step_integer(ls_gauge *gauge, size_t position) {
    const ls_subject *subject = &gauge->subject;
    AUTO_BATCH runs = {.requests = {subject->request, subject->request}, .count = 2};
    for (int direction = 1; direction >= -1 && !runs.inputs[1]; direction -= 2)
        for (int i = 0; i < 2; i++) {
            ls_value_free(LS_TAKE(runs.inputs[i]));
            LS_TRY(ls_step_integer(&runs.inputs[i], subject->pair, subject->request.call, position,
                                   direction * (i + 1), gauge->error));
            runs.requests[i].call = runs.inputs[i];
        }
    if (!runs.inputs[0] || !runs.inputs[1]) return LS_OK;
    LS_TRY(run_batch(&runs, gauge));
    AUTO_READINGS read = {0};
    LS_TRY(take_readings(&read, gauge, runs.outcomes, runs.count));
    if (read.count == 0) return LS_OK;
    const double size = fabs(ls_as_float(ls_item(ls_call_args(subject->request.call), position)));
    for (size_t i = 0; i < gauge->leaves.count; i++)
        if (has_leaf(&read, gauge, i)) learn_integer(gauge, &read, i, size);
    return LS_OK;
}

/* Rounding that earlier calls left in the state shows when they are all made in another mode. */
static ls_status relive(ls_gauge *gauge, ls_rounding mode) {
    const ls_pair *pair = gauge->subject.pair;
    ls_error *error = gauge->error;
    LS_AUTO(ls_session) *session = NULL;
    LS_TRY(ls_session_open(&session, pair->sessions[gauge->subject.side]->path, pair->signature,
                           error));
    ls_request request = {.timeout = pair->timeout, .rounding = mode};
    for (size_t i = 0; i < ls_length(pair->history.calls); i++) {
        LS_AUTO(ls_value) *call =
            ls_fill_outputs(pair, ls_item(pair->history.calls, i), LS_FILL_FIRST);
        if (!call) return ls_fail_memory(error);
        request.call = call;
        LS_AUTO(ls_outcome) *outcome = NULL;
        LS_TRY(ls_session_run(session, &request, 1, &outcome, error));
        if (!ls_outcome_finished(outcome)) return LS_OK;
        if (outcome->changes_state) LS_TRY(ls_session_commit(session, &request, outcome, error));
    }
    request = gauge->subject.request;
    request.rounding = mode;
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_session_run(session, &request, 1, &outcome, error));
    LS_TRY(ls_keep_chosen_gradients(outcome, pair, request.call, error));
    return learn_point(gauge, LS_PROBE_HISTORY, 0, &outcome);
}

static ls_status take(ls_gauge *gauge, ls_probe probe, size_t from, size_t to) {
    const ls_subject *subject = &gauge->subject;
    if (probe == LS_PROBE_INTEGERS) {
        for (size_t i = 0; ls_pair_parameter(subject->pair, i); i++) LS_TRY(step_integer(gauge, i));
        return LS_OK;
    }
    if (probe == LS_PROBE_HISTORY) {
        LS_TRY(relive(gauge, LS_ROUND_UP));
        return relive(gauge, LS_ROUND_DOWN);
    }
    if (probe != LS_PROBE_MODES || !subject->attempt) return take_points(gauge, probe, from, to);
    LS_TRY(ls_attempts_fetch(subject->attempt, 1, subject->pair, subject->side, LS_ROUNDED_VARIANTS,
                             gauge->error));
    return learn_point(gauge, probe, 0, &subject->attempt->outcomes[subject->side][LS_ROUNDED_UP]);
}

/* Each run of a long reduction is dear, and is an average of many samples already. */
static size_t points_worth_taking(const ls_gauge *gauge, size_t points) {
    enum { FAN_IN = 256, FEW = LS_OVERFLOW_POINTS };
    const size_t inputs = gauge->subject.inputs->leaves.reals;
    const bool is_long = inputs > MOST_BATCHED_REALS && inputs / FAN_IN > gauge->leaves.reals;
    return is_long && points > FEW ? FEW : points;
}

ls_status ls_gauge_probe(ls_gauge *gauge, ls_probe probe, size_t points) {
    const ls_subject *subject = &gauge->subject;
    points = points_worth_taking(gauge, points);
    const size_t taken = gauge->points[probe];
    if (taken >= points || !gauge->leaves.reals ||
        (probes[probe].nudges && !subject->inputs->leaves.reals) ||
        (probes[probe].rounds && !ls_side_has(subject->pair, subject->side, LS_CAN_ROUND)))
        return LS_OK;
    gauge->points[probe] = points;
    for (ls_measure measure = 0; measure < LS_MEASURES; measure++)
        if (probes[probe].measures & MEASURE(measure)) LS_TRY(ls_gauge_make_room(gauge, measure));
    LS_TRY(take(gauge, probe, taken, points));
    ls_gauge_review(gauge);
    return LS_OK;
}
