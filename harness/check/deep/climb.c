/* The ladder: each size in turn climbs past the powers of 2, as far as its cost allows. Then two or
 * three climb together, for code that works in tiles. */
#include "check/deep/state.h"

#include "base/system.h"
#include "generate/deep/cases.h"
#include "signature/parameter.h"
#include <inttypes.h>
#include <math.h>

static const double ladder_budget = LS_WORK_MILLIONS(250);
/* A rung has further cases while they fit into these. Faults of length seldom mend as it grows, so
 * the top one stands for the rungs below it. */
static const double rung_budget = LS_WORK_MILLIONS(5), large_budget = LS_WORK_MILLIONS(20),
                    top_budget = LS_WORK_MILLIONS(80);
static const double ladder_seconds = 1.5, emulated_seconds = 6, rung_share = 0.15;
static const double joint_share = 0.25; /* Of the work and the time, and on top of them. */
static const double most_bytes = 110e6;
/* From the large rung on, a case has just one placement of its buffers, and every other rung is
 * left out. The large rung itself has each fill, as so many counters end there. */
enum { MOST_TURNS = 32, LARGE_TURNS = 10, TOP_TURNS = 4, LARGE_RUNG = 16 };
enum { FIRST_JOINT_RUNG = 6, JOINT_TURNS = 2 };

/* Of one case. */
typedef struct cost {
    double work, seconds, bytes;
} cost;

typedef struct climb {
    ls_deep *deep;
    ls_sketch *sketch; /* The rung's axis is one of its. */
    ls_watched *trapping;
    ls_rung rung;
    double budget, deadline, rung_seconds; /* This size's share. */
    cost latest, earlier;                  /* The first cases of the last two rungs. */
    int stride;                            /* How far apart those were. */
    int64_t length;                        /* Of the latest of those. */
    ls_value *highest;                     /* That case. */
    bool is_over, was_hurried;
    bool was_excused[LS_EXCUSES];
} climb;

typedef struct climber {
    ls_sketch *sketch;
    const ls_axis *axis;
} climber;

static bool is_joint(const climb *state) { return state->rung.partners[0] != NULL; }

static bool is_large(const climb *state) {
    return is_joint(state) || state->rung.exponent >= LARGE_RUNG;
}

static const char *name_of(const climb *state, const ls_axis *axis) {
    return state->sketch->signature->parameters[axis->parameter].name;
}

static void add_lengths(ls_text *text, const climb *state, int64_t length) {
    const ls_axis *axis = state->rung.axis;
    ls_text_printf(text, "%s%s = %" PRId64, axis->is_string ? "the length of " : "",
                   name_of(state, axis), length);
    for (size_t i = 0; state->rung.partners[i]; i++)
        ls_text_printf(text, " %s %s", i ? "and" : "with", name_of(state, state->rung.partners[i]));
    if (is_joint(state)) ls_text_add(text, " large too");
}

static ls_text *remark(const climb *state, const char *verb, int64_t length) {
    ls_text *text = &state->deep->ladder_remarks;
    ls_text_printf(text, "%s%s ", text->length ? "\n" : "", verb);
    add_lengths(text, state, length);
    ls_text_add(text, ": ");
    return text;
}

static void note_excuse(climb *state, ls_excuse excuse, int64_t length) {
    static const char *const reasons[LS_EXCUSES] = {
        [LS_REFERENCE_FAILS] = "the reference raised an error",
        [LS_CANDIDATE_IS_SLOW] = "the candidate did not return in time",
        [LS_CANDIDATE_LACKS_STACK] = "the candidate overflowed the stack",
        [LS_ROUNDING_OUTGROWS_TOLERANCE] = "rounding noise alone exceeds the tolerance",
        [LS_REFERENCE_IS_UNDEFINED] = "the reference overflows an integer or an array"};
    const ls_finding *finding = state->deep->run->finding;
    state->is_over = excuse < LS_ROUNDING_OUTGROWS_TOLERANCE;
    if (state->was_excused[excuse]) return;
    state->was_excused[excuse] = true;
    ls_text_add(remark(state, state->is_over ? "ended at" : "left out cases from", length),
                finding->verdict == LS_UNDECIDED ? ls_text_string(&finding->reason)
                                                 : reasons[excuse]);
}

/* Excuses come before the run's own pardon, which would otherwise widen a tolerance for them. */
static ls_status judge(ls_excuse *excuse, climb *state, ls_attempt *attempt, bool is_open,
                       ls_error *error) {
    ls_run *run = state->deep->run;
    const ls_pardon pardon = run->pardon;
    run->pardon = (ls_pardon){0};
    run->pair.plain_only = is_large(state);
    const ls_status status = ls_deep_judge(state->deep, attempt, error);
    run->pair.plain_only = false;
    run->pardon = pardon;
    LS_TRY(status);
    if (!ls_run_has_failed(run)) return LS_OK;
    if (is_open) LS_TRY(ls_find_excuse(excuse, state->trapping, run, attempt, error));
    return !*excuse && pardon.grants ? ls_run_judge(run->finding, run, attempt, error) : LS_OK;
}

static ls_status follow(climb *state, const ls_value *call, ls_error *error) {
    ls_follower *follower = &state->deep->follower;
    double work = 0;
    if (!call || !ls_follower_find_unreached(follower, NULL, NULL)) return LS_OK;
    return ls_follow(&work, follower, LS_CANDIDATE, &call, 1, false, error);
}

static ls_status note_failure(const climb *state, int64_t length, ls_error *error) {
    if (is_joint(state)) return LS_OK;
    const char *name = name_of(state, state->rung.axis);
    return ls_result_add_note(state->deep->run->result, error, "ladder",
                              "first met at %s = %" PRId64
                              "; if the function is not meant for such "
                              "sizes, give their limit, as in --arg '%s=0..1024'",
                              name, length, name);
}

static ls_status try_case(cost *spent, climb *state, ls_error *error) {
    ls_deep *deep = state->deep;
    const double started = ls_now(), work_before = deep->work;
    const ls_axis *axis = state->rung.axis;
    ls_deep_next_case(deep);
    ls_ladder_case(state->sketch, &state->rung);
    /* Domains bound each size alone, and do not promise that all can be large at once. */
    const bool is_open = is_joint(state) || isinf(ls_axis_top(state->sketch, axis));
    LS_AUTO_CASE_BATCH batch = {0};
    LS_TRY(ls_deep_take_sketch(&batch, deep, state->sketch, error));
    if (batch.count == 0) return LS_OK;
    ls_attempt *attempt = batch.attempts;
    const int64_t length = ls_easel_length(&deep->easel, state->sketch, axis, attempt->call);
    if (state->rung.turn == 0) {
        /* Its domain has ended, or a buffer would be past the limit. */
        state->is_over = length <= state->length;
        if (state->is_over) return LS_OK;
        state->length = length;
    }
    ls_excuse excuse = LS_NO_EXCUSE;
    ls_error problem;
    const ls_status status = judge(&excuse, state, attempt, is_open, &problem);
    if (status != LS_OK && !is_open) return ls_fail(error, status, "%s", problem.message);
    if (status != LS_OK) {
        /* A path may be unable to take so large a call. */
        ls_text_add(remark(state, "ended at", length), problem.message);
        ls_finding_reset(deep->run->finding);
        state->is_over = true;
        return LS_OK;
    }
    /* A loop over each size, one inside the other, costs far more than its buffers do. */
    if (is_joint(state)) deep->work += 2 * pow((double)length, state->rung.partners[1] ? 3 : 2);
    *spent = (cost){deep->work - work_before, ls_now() - started, ls_call_weight(attempt->call)};
    if (excuse) {
        note_excuse(state, excuse, length);
        ls_finding_reset(deep->run->finding);
        return LS_OK;
    }
    LS_TRY(ls_deep_count(deep, attempt, error));
    if (deep->failure->calls) {
        deep->run->slowest_case = fmax(deep->run->slowest_case, state->latest.seconds);
        return is_open && !axis->is_string ? note_failure(state, length, error) : LS_OK;
    }
    if (!is_large(state)) return follow(state, attempt->call, error);
    if (state->rung.turn > 0) return LS_OK;
    ls_value_free(state->highest);
    state->highest = ls_value_ref(attempt->call);
    return LS_OK;
}

static ls_status try_rung(climb *state, ls_error *error) {
    ls_deep *deep = state->deep;
    ls_rung *rung = &state->rung;
    const bool is_top = rung->exponent == LS_TOP_RUNG;
    const double share = state->budget / ladder_budget;
    const double budget = deep->work + share * (is_top                         ? top_budget
                                                : rung->exponent == LARGE_RUNG ? large_budget
                                                                               : rung_budget);
    const double deadline = is_top ? state->deadline : ls_now() + state->rung_seconds;
    if (rung->exponent > LARGE_RUNG) rung->fill = is_top ? 0 : 1;
    cost spent = {0};
    const uint64_t turns = is_joint(state)    ? JOINT_TURNS
                           : !is_large(state) ? MOST_TURNS
                           : is_top           ? TOP_TURNS
                                              : LARGE_TURNS;
    for (rung->turn = 0; rung->turn < turns && !state->is_over; rung->turn++, rung->fill++) {
        if (!ls_deep_goes_on(deep, rung->turn ? budget - spent.work : INFINITY)) break;
        if (rung->turn && ls_now() + spent.seconds > deadline) {
            state->was_hurried = true;
            break;
        }
        LS_TRY(try_case(&spent, state, error));
        if (rung->turn > 0) continue;
        state->earlier = state->latest;
        state->latest = spent;
    }
    return LS_OK;
}

/* From one rung to the next, by how it grew over the last `stride` of them: linear to cubic. */
static double growth_of(double latest, double earlier, int stride) {
    enum { CUBIC = 8 };
    return earlier > 0 ? fmin(fmax(pow(latest / earlier, 1.0 / stride), 2), CUBIC) : CUBIC;
}

static const char *why_not_higher(const climb *state, int rungs) {
    const cost *latest = &state->latest, *earlier = &state->earlier;
    const double growth = pow(growth_of(latest->bytes, earlier->bytes, state->stride), rungs);
    if (latest->bytes * growth > most_bytes ||
        state->deep->work + latest->work * growth > state->budget)
        return "a larger case would be too much work";
    const double seconds =
        latest->seconds * pow(growth_of(latest->seconds, earlier->seconds, state->stride), rungs);
    return ls_now() + seconds > fmin(state->deadline, state->deep->deadline)
               ? "a larger case would take too long"
               : NULL;
}

static ls_status climb_axis(climb *state, ls_error *error) {
    const ls_axis *axis = state->rung.axis;
    const int64_t usual = axis->usual < LS_USUAL_SIZE_LIMIT ? axis->usual : LS_USUAL_SIZE_LIMIT;
    state->length = is_joint(state) ? 0 : usual;
    ls_rung *rung = &state->rung;
    rung->exponent = is_joint(state) ? FIRST_JOINT_RUNG : ilogb((double)usual + 1);
    state->stride = 1;
    LS_TRY(try_rung(state, error));
    while (rung->exponent < LS_TOP_RUNG && !state->is_over && !state->deep->failure->calls) {
        const char *reason = why_not_higher(state, 1);
        if (reason) {
            ls_text_add(remark(state, "ended at", is_joint(state) ? state->length : axis->largest),
                        reason);
            state->was_hurried = false;
            break;
        }
        const bool leaps = rung->exponent >= LARGE_RUNG && rung->exponent % 2 == 0;
        state->stride = leaps && !why_not_higher(state, 2) ? 2 : 1;
        rung->exponent += state->stride;
        LS_TRY(try_rung(state, error));
    }
    if (state->was_hurried && !is_joint(state))
        ls_text_add(remark(state, "reached", axis->largest), "for want of time, with fewer cases");
    return state->deep->failure->calls ? LS_OK : follow(state, state->highest, error);
}

/* Whether a size can be larger than it has been, or is so large that it has had few cases. */
static bool can_climb(ls_deep *deep, ls_sketch *sketch, const ls_axis *axis) {
    ls_deep_next_case(deep);
    ls_sketch_start(sketch, 1);
    return axis->usual > LS_USUAL_SIZE_LIMIT ||
           ls_axis_top(sketch, axis) > fmax((double)axis->usual, 64);
}

/* The first of `count` climbers leads, and has this share of the ladder's work and time. */
static ls_status climb_with(ls_deep *deep, ls_watched *trapping, const climber *climbers,
                            size_t count, double share, ls_error *error) {
    const ls_pair *pair = &deep->run->pair;
    const bool is_emulated = ls_side_has(pair, LS_REFERENCE, LS_IS_EMULATED) ||
                             ls_side_has(pair, LS_CANDIDATE, LS_IS_EMULATED);
    const double seconds =
        (is_emulated ? emulated_seconds : ladder_seconds) * ls_crowding() * share;
    climb state = {.deep = deep,
                   .trapping = trapping,
                   .sketch = climbers->sketch,
                   .rung.axis = climbers->axis,
                   .budget = ladder_budget * share,
                   .deadline = ls_now() + seconds,
                   .rung_seconds = rung_share * seconds};
    for (size_t i = 1; i < count; i++) state.rung.partners[i - 1] = climbers[i].axis;
    deep->work = 0;
    const ls_status status = climb_axis(&state, error);
    ls_value_free(state.highest);
    return status;
}

static bool can_climb_together(const climber *climbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (climbers[i].axis->is_string || climbers[i].sketch != climbers->sketch) return false;
    return count > 1 && count <= 1 + LS_MOST_PARTNERS;
}

ls_status ls_deep_climb(ls_deep *deep, ls_error *error) {
    const ls_pair *pair = &deep->run->pair;
    /* A callback runs in its user's process, where a crash could not just end the ladder. */
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (ls_side_has(pair, side, LS_HAS_FRAME_GLOBALS)) return LS_OK;
    climber climbers[LS_MAX_PARAMETERS];
    size_t count = 0;
    for (size_t part = 0; part < deep->easel.count; part++) {
        ls_sketch *sketch = &deep->easel.sketches[part];
        for (size_t i = 0; i < sketch->axis_count && count < LS_LENGTH_OF(climbers); i++) {
            if (can_climb(deep, sketch, &sketch->axes[i]))
                climbers[count++] = (climber){sketch, &sketch->axes[i]};
        }
    }
    LS_AUTO_WATCHED trapping = {0};
    for (size_t i = 0; i < count && !deep->failure->calls; i++)
        LS_TRY(climb_with(deep, &trapping, &climbers[i], 1, 1 / (double)count, error));
    if (deep->failure->calls || !can_climb_together(climbers, count)) return LS_OK;
    return climb_with(deep, &trapping, climbers, count, joint_share, error);
}
