#include "noise/learn.h"

#include <math.h>

enum { DIRECTED_MODES = 3, TOWARD_ZERO = 2 };

static void keep_largest(const ls_sample *sample, ls_measure measure, double movement) {
    double *kept = &sample->gauge->measures[measure][sample->at];
    if (movement > *kept && isfinite(movement)) *kept = movement;
}

static void note(const ls_sample *sample, unsigned event) {
    sample->gauge->events[sample->at] |= (uint8_t)event;
}

/* Leaves out what storing in a narrow type does to each of two numbers, which the rule adds. */
static double gap_between(const ls_scale *scale, double left, double right) {
    const double gap = fabs(left - right);
    if (scale->storage_epsilon == 0) return gap;
    return gap - ls_storage_step(scale, fmax(fabs(left), fabs(right)));
}

/* Crossing from the largest numbers to an infinity is one more rounding, and no instability. */
static bool is_unstable(const ls_scale *scale, double left, double right) {
    if (!isfinite(left) == !isfinite(right)) return false;
    const double finite = isfinite(left) ? left : right, other = isfinite(left) ? right : left;
    return isnan(other) || finite / copysign(scale->most, other) < 0.5;
}

static double widest_gap(const ls_sample *sample, double nearest, const double *directed,
                         size_t count) {
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        const double gap = gap_between(sample->scale, nearest, directed[i]);
        if (isfinite(gap) && gap > widest) widest = gap;
        if (!isfinite(gap) && is_unstable(sample->scale, nearest, directed[i]))
            note(sample, LS_UNSTABLE);
    }
    return widest;
}

void ls_learn_repeat(const ls_sample *sample) {
    const double first = sample->value, second = sample->runs[0];
    if (first == second || (isnan(first) && isnan(second))) return;
    if (!(gap_between(sample->scale, first, second) <= ls_modest_movement(sample->scale)))
        note(sample, LS_VARIES);
}

void ls_learn_modes(const ls_sample *sample) {
    keep_largest(sample, LS_ROUNDING,
                 widest_gap(sample, sample->value, sample->runs, DIRECTED_MODES));
    if (isinf(sample->value) &&
        sample->runs[TOWARD_ZERO] == copysign(sample->scale->most, sample->value))
        note(sample, LS_SATURATES);
}

void ls_learn_history(const ls_sample *sample) {
    keep_largest(sample, LS_ROUNDING, widest_gap(sample, sample->value, sample->runs, 1));
}

static void keep_least_lasting(const ls_sample *sample, double movement) {
    double *lasting = &sample->gauge->measures[LS_LASTING][sample->at];
    if (movement < *lasting && isfinite(sample->runs[0])) *lasting = movement;
}

void ls_learn_neighbour(const ls_sample *sample) {
    const double widest = widest_gap(sample, sample->runs[0], sample->runs + 1, DIRECTED_MODES);
    keep_largest(sample, LS_ROUNDING, widest);
    keep_least_lasting(sample, widest);
}

/* At a point too far away for its events to count. */
static double distant_movement(const ls_sample *sample) {
    double widest = 0;
    for (size_t i = 1; i <= DIRECTED_MODES; i++)
        widest = fmax(widest, gap_between(sample->scale, sample->runs[0], sample->runs[i]));
    return widest;
}

/* Cancellation can be as flat between its steps as rint() is, but only on special inputs: small
 * ones for (1 - cos(x)) / x^2, or parallel ones for a normal vector. */
void ls_learn_purpose(const ls_sample *sample) {
    keep_least_lasting(sample, distant_movement(sample));
}

void ls_learn_nearby(const ls_sample *sample) {
    keep_largest(sample, LS_NEARBY,
                 widest_gap(sample, sample->runs[0], sample->runs + 1, DIRECTED_MODES));
}

/* exp(x) - 1 loses all of a tiny x, and a library's exp() may not show that in any mode. It shows
 * on an x that is merely small, as an error far beyond the result's last place. */
void ls_learn_absorption(const ls_sample *sample) {
    enum { LAST_PLACES = 64 };
    if (sample->gauge->measures[LS_ROUNDING][sample->at] > 0) return;
    const double widest = distant_movement(sample);
    if (widest > LAST_PLACES * sample->scale->epsilon * fabs(sample->runs[0]) &&
        widest <= ls_modest_movement(sample->scale))
        keep_largest(sample, LS_ROUNDING, widest);
}

static double bend_of(double left, double middle, double right) {
    return fabs((left - middle) + (right - middle));
}

void ls_learn_jitter(const ls_sample *sample) {
    keep_largest(sample, LS_JITTER, bend_of(sample->runs[0], sample->runs[1], sample->runs[2]));
}

/* For a nudge of one epsilon. One that leaves the domain, as past 1 for acos, says nothing. */
static double response(const ls_sample *sample, double nudged) {
    return fabs(nudged - sample->value) * (sample->scale->epsilon / sample->share);
}

void ls_learn_norm(const ls_sample *sample) {
    keep_largest(sample, LS_NORM_SENSITIVITY, response(sample, sample->runs[0]));
}

void ls_learn_joint(const ls_sample *sample) {
    keep_largest(sample, LS_JOINT_SENSITIVITY, response(sample, sample->runs[0]));
}

void ls_learn_sensitivity(const ls_sample *sample) {
    const double value = sample->value, *runs = sample->runs;
    for (size_t i = 0; i < 2; i++) {
        keep_largest(sample, LS_SENSITIVITY, response(sample, runs[i]));
        if (!isfinite(runs[i]) != !isfinite(value)) note(sample, LS_SINGULAR);
    }
    const double half = fabs(value) / 2;
    if (fabs(value) == sample->scale->largest && fabs(runs[0]) < half && fabs(runs[1]) < half)
        sample->array->events |= LS_NEAR_POLE;
    const double size = fmax(fabs(value), fmax(fabs(runs[0]), fabs(runs[1])));
    keep_largest(sample, LS_BEND,
                 bend_of(runs[0], value, runs[1]) - 2 * ls_storage_step(sample->scale, size));
}

/* An overflow that the code gets over, as 1 / (1 + exp(-x)) does, counts only on huge inputs. */
void ls_learn_overflow(const ls_sample *sample) {
    const ls_scale *scale = sample->scale;
    if (!sample->overflowed || (sample->point > 0 && ls_overflow_is_inherent(scale))) return;
    const ls_subject *subject = &sample->gauge->subject;
    const bool has_flag = ls_side_has(subject->pair, subject->side, LS_CAN_ROUND);
    if (!isfinite(sample->runs[0]) || (has_flag && ls_inputs_are_huge(scale)))
        note(sample, LS_PRONE);
}
