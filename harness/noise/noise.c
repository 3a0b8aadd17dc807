#include "noise/noise.h"

#include "noise/probe.h"
#include "noise/stored.h"
#include <float.h>
#include <math.h>

/* What may yet explain a real. */
enum {
    IS_FINITE = 1 << 0, /* On both sides. */
    IS_NOT_FINITE = 1 << 1,
    IS_UNSURE = 1 << 2, /* The reference moved in other modes, but may round on purpose. */
    OWN_IS_UNSURE = 1 << 3,
    MAY_JUMP = 1 << 4,    /* A nudge moves the reference about as far as the gap. */
    IS_DWARFED = 1 << 5,  /* Another output is larger than its whole array. */
    SEEMS_EXACT = 1 << 6, /* No mode has moved it. */
    ANY = IS_FINITE | IS_NOT_FINITE,
};

/* Cheapest first. Bounds only grow, so a case goes no further than it takes to explain it. */
static const struct rung {
    ls_side side;
    ls_probe probe;
    size_t points;
    unsigned need;
} ladder[] = {
    {LS_REFERENCE, LS_PROBE_MODES, 1, ANY},
    {LS_CANDIDATE, LS_PROBE_MODES, 1, ANY},
    {LS_REFERENCE, LS_PROBE_OVERFLOW, LS_OVERFLOW_POINTS, IS_NOT_FINITE},
    {LS_REFERENCE, LS_PROBE_NORM, 3, IS_FINITE},
    {LS_REFERENCE, LS_PROBE_NEIGHBOURS, 3, ANY},
    {LS_REFERENCE, LS_PROBE_SENSITIVITY, 12, ANY},
    {LS_REFERENCE, LS_PROBE_NORM, 20, IS_FINITE},
    {LS_REFERENCE, LS_PROBE_JOINT, 6, IS_DWARFED},
    {LS_REFERENCE, LS_PROBE_INTEGERS, 1, IS_FINITE},
    {LS_CANDIDATE, LS_PROBE_NEIGHBOURS, 3, ANY},
    {LS_REFERENCE, LS_PROBE_NEIGHBOURS, 24, MAY_JUMP | IS_NOT_FINITE},
    {LS_REFERENCE, LS_PROBE_NEARBY, 24, MAY_JUMP | IS_NOT_FINITE},

    {LS_REFERENCE, LS_PROBE_ABSORPTION, 4, SEEMS_EXACT},
    {LS_REFERENCE, LS_PROBE_PURPOSE, 2, IS_UNSURE},
    {LS_REFERENCE, LS_PROBE_JITTER, 16, IS_UNSURE},
    {LS_REFERENCE, LS_PROBE_SECANT, 8, IS_UNSURE},
    {LS_CANDIDATE, LS_PROBE_PURPOSE, 2, OWN_IS_UNSURE},
    {LS_CANDIDATE, LS_PROBE_JITTER, 16, OWN_IS_UNSURE},
};

static const ls_value *recorded_noise(const ls_inquiry *inquiry) {
    return inquiry->attempt->outcomes[LS_REFERENCE][inquiry->variants[LS_REFERENCE]]->noise;
}

static ls_bound bound_of(ls_stored_bounds *stored, const ls_inquiry *inquiry,
                         const ls_open_real *real) {
    return ls_side_takes_any_call(inquiry->pair, LS_REFERENCE)
               ? ls_gauge_bound(&inquiry->gauges[LS_REFERENCE], real->leaf, real->position)
               : ls_bounds_load(stored, inquiry, real);
}

static ls_fate fate_of(const ls_inquiry *inquiry, const ls_open_real *real, ls_bound bound) {
    const ls_scale *scale = &inquiry->gauges[LS_REFERENCE].scales[real->leaf];
    const ls_own_error own =
        ls_gauge_own_error(&inquiry->gauges[LS_CANDIDATE], real->leaf, real->position);
    const double first = real->values[LS_REFERENCE], second = real->values[LS_CANDIDATE];
    if (*real->standing == LS_DOUBTED)
        bound.allowed = LS_FAR_BEYOND_NOISE * ls_allowance(scale, first, bound, own);
    if (inquiry->purpose != LS_OF_REPEATS) return ls_fate_of(scale, first, second, bound, own);
    /* Two runs may lie on either side of the reference, and neither has a better claim. */
    bound.allowed *= 2;
    return isfinite(first) ? ls_fate_of(scale, first, second, bound, own)
                           : ls_fate_of(scale, second, first, bound, own);
}

/* What could raise the reference's bound for a real as far as this gap. */
static unsigned needs_of(const ls_gauge *gauge, size_t leaf, size_t position, double gap) {
    const ls_scale *scale = &gauge->scales[leaf];
    const ls_movement moved = ls_gauge_movement(gauge, leaf, position);
    return (ls_gauge_doubts(gauge, leaf, position) ? IS_UNSURE : 0) |
           (gap <= 4 * LS_NUDGE_EPSILONS * moved.by[LS_SENSITIVITY] ? MAY_JUMP : 0) |

           (moved.by[LS_ROUNDING] == 0 ? SEEMS_EXACT : 0) |
           (scale->surrounding > scale->largest ? IS_DWARFED : 0);
}

/* Settles what the measurements so far explain, and gives the needs of the rest. */
static unsigned settle(ls_inquiry *inquiry) {
    ls_stored_bounds stored = {.stored = recorded_noise(inquiry)};
    const ls_gauge *gauges = inquiry->gauges;
    unsigned needs = 0;
    for (ls_open_real real = {0}; ls_inquiry_next(&real, inquiry);) {
        const ls_fate fate = fate_of(inquiry, &real, bound_of(&stored, inquiry, &real));
        ls_inquiry_settle(inquiry, &real, fate);
        if (fate != LS_UNEXPLAINED) continue;
        const double gap = fabs(real.values[LS_CANDIDATE] - real.values[LS_REFERENCE]);
        const bool finite = isfinite(real.values[0]) && isfinite(real.values[1]);
        needs |= finite ? IS_FINITE : IS_NOT_FINITE;
        needs |= needs_of(&gauges[LS_REFERENCE], real.leaf, real.position, gap);
        if (ls_gauge_doubts(&gauges[LS_CANDIDATE], real.leaf, real.position))
            needs |= OWN_IS_UNSURE;
    }
    return needs;
}

static ls_status probe(ls_inquiry *inquiry, ls_side side, ls_probe kind, size_t points) {
    ls_gauge *gauge;
    LS_TRY(ls_inquiry_gauge(&gauge, inquiry, side));
    return ls_gauge_probe(gauge, kind, points);
}

static ls_status climb(bool *drifted, ls_inquiry *inquiry) {
    const ls_pair *pair = inquiry->pair;
    const bool is_live = ls_side_takes_any_call(pair, LS_REFERENCE);
    unsigned needs = settle(inquiry);
    /* State that a session cannot undo would pass for noise. */
    if (needs && is_live &&
        (pair->reference_varies || !ls_side_has(pair, LS_REFERENCE, LS_CAN_UNDO)))
        LS_TRY(probe(inquiry, LS_REFERENCE, LS_PROBE_REPEAT, 1));
    for (const struct rung *rung = ladder; rung != ladder + LS_LENGTH_OF(ladder); rung++) {
        if (!(needs & rung->need) || (rung->side == LS_REFERENCE && !is_live)) continue;
        LS_TRY(probe(inquiry, rung->side, rung->probe, rung->points));
        needs = settle(inquiry);
    }
    *drifted = needs && is_live && pair->history.calls;
    if (!*drifted) return LS_OK;
    LS_TRY(probe(inquiry, LS_REFERENCE, LS_PROBE_HISTORY, 1));
    settle(inquiry);
    return LS_OK;
}

static bool is_version1(const ls_pair *pair) {
    const ls_fixed_cases *recorded = ls_path_fixed_cases(pair->sessions[LS_REFERENCE]->path);
    return recorded && recorded->version == 1;
}

static ls_status inquire(bool *drifted, ls_inquiry *inquiry) {
    ls_gauge *reference;
    LS_TRY(ls_inquiry_gauge(&reference, inquiry, LS_REFERENCE));
    if (!is_version1(inquiry->pair)) return climb(drifted, inquiry);
    ls_settle_by_version1(inquiry, recorded_noise(inquiry));
    if (!inquiry->suspects) return LS_OK;
    LS_TRY(probe(inquiry, LS_CANDIDATE, LS_PROBE_MODES, 1));
    ls_settle_by_version1(inquiry, recorded_noise(inquiry));
    return LS_OK;
}

static void add_excess(ls_excess *excess, const ls_inquiry *inquiry, const ls_open_real *real,
                       ls_bound bound) {
    const double reference = real->values[LS_REFERENCE], candidate = real->values[LS_CANDIDATE];
    const ls_gauge *own = &inquiry->gauges[LS_CANDIDATE];
    const ls_own_error error = ls_gauge_own_error(own, real->leaf, real->position);
    excess->overflowed |= (bound.events | error.events) & LS_OVERFLOWED;
    if (!isfinite(reference) || !isfinite(candidate)) {
        excess->nonfinite++;
        return;
    }
    const ls_scale *scale = &inquiry->gauges[LS_REFERENCE].scales[real->leaf];
    const double gap = fabs(candidate - reference);
    excess->finite++;
    excess->cancelled += gap <= 4 * error.rounding;
    excess->gap = fmax(excess->gap, gap);
    excess->of_bound = fmax(excess->of_bound, gap / ls_allowance(scale, reference, bound, error));
    excess->of_norm = fmax(excess->of_norm, gap / scale->largest);
}

static void take_tally(ls_noise_tally *tally, const ls_inquiry *inquiry) {
    for (size_t at = 0; at < inquiry->compared[LS_REFERENCE].reals; at++) {
        tally->accepted += inquiry->standings[at] == LS_ACCEPTED;
        tally->excused += inquiry->standings[at] == LS_EXCUSED;
    }
    ls_stored_bounds stored = {.stored = recorded_noise(inquiry)};
    for (ls_open_real real = {0}; ls_inquiry_next(&real, inquiry);) {
        const double *values = real.values;
        if (*real.standing == LS_SUSPECT)
            add_excess(&tally->excess, inquiry, &real, bound_of(&stored, inquiry, &real));
        else
            tally->beyond_noise =
                fmax(tally->beyond_noise,
                     fmin(fabs(values[LS_CANDIDATE] / values[LS_REFERENCE] - 1), LS_DEFAULT_RTOL));
    }
}

static ls_inquiry new_inquiry(const ls_pair *pair, ls_attempt *attempt, ls_purpose purpose,
                              ls_variant variant, ls_error *error) {
    return (ls_inquiry){.pair = pair,
                        .attempt = attempt,
                        .purpose = purpose,
                        .variants = {ls_counterpart(pair, variant), variant},
                        .error = error};
}

ls_status ls_noise_excuse(ls_noise_tally *out, ls_places *places, const ls_diff *diff,
                          const ls_pair *pair, ls_attempt *attempt, ls_variant variant,
                          ls_error *error) {
    *out = (ls_noise_tally){0};
    const bool doubts = !pair->lost_precision && !is_version1(pair) &&
                        ls_diff_distance(diff)->max_rel > LS_DOUBTFUL_EPSILONS * DBL_EPSILON;
    if (!ls_diff_count(diff) && !doubts) return LS_OK;
    LS_AUTO_INQUIRY inquiry = new_inquiry(pair, attempt, LS_OF_SIDES, variant, error);
    LS_TRY(ls_inquiry_open(&inquiry, places, doubts));
    if (!inquiry.suspects && !inquiry.doubted) return LS_OK;
    LS_TRY(inquire(&out->drifted, &inquiry));
    take_tally(out, &inquiry);
    return out->accepted || out->excused ? ls_inquiry_erase(&inquiry) : LS_OK;
}

ls_status ls_noise_excuse_repeat(ls_places *places, const ls_pair *pair, ls_attempt *attempt,
                                 ls_variant variant, ls_error *error) {
    LS_AUTO_INQUIRY inquiry = new_inquiry(pair, attempt, LS_OF_REPEATS, variant, error);
    LS_TRY(ls_inquiry_open(&inquiry, places, false));
    if (!inquiry.suspects) return LS_OK;
    bool drifted;
    LS_TRY(inquire(&drifted, &inquiry));
    return ls_inquiry_erase(&inquiry);
}

/* With no candidate at hand, supposes one that is off in the third digit. */
static unsigned needs_of_any_candidate(const ls_gauge *gauge) {
    unsigned needs = ANY;
    for (size_t i = 0; i < gauge->leaves.count; i++)
        for (size_t k = 0; k < gauge->leaves.items[i].count; k++)
            needs |= needs_of(gauge, i, k, gauge->scales[i].largest / 256);
    return needs;
}

ls_status ls_noise_measure(ls_value **out, ls_places *places, const ls_pair *pair,
                           ls_attempt *attempt, ls_variant variant, ls_error *error) {
    *out = NULL;
    LS_AUTO_INQUIRY inquiry = new_inquiry(pair, attempt, LS_OF_REFERENCE, variant, error);
    LS_TRY(ls_inquiry_open(&inquiry, places, false));
    if (!inquiry.compared[LS_REFERENCE].reals) return LS_OK;
    ls_gauge *gauge;
    LS_TRY(ls_inquiry_gauge(&gauge, &inquiry, LS_REFERENCE));
    for (const struct rung *rung = ladder; rung != ladder + LS_LENGTH_OF(ladder); rung++)
        if (rung->side == LS_REFERENCE &&
            (rung->need & ANY || rung->need & needs_of_any_candidate(gauge)))
            LS_TRY(ls_gauge_probe(gauge, rung->probe, rung->points));
    return (*out = ls_bounds_store(&inquiry)) ? LS_OK : ls_fail_memory(error);
}
