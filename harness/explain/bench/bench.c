#include "base/error.h"
#include "generate/sequence/turns.h"
#include "generate/typical.h"
#include "pair/pair.h"
#include "pair/prepare.h"
#include "result/result.h"
#include "signature/sequence/sequence.h"
#include "value/value.h"
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <lockstep/bench.h>
#include <math.h>
#include <string.h>

enum { ROUNDS = 9, SMALLEST_DIVISOR = 64, DIVISOR_STEP = 8 };
enum { CALLS_OF_A_SLOW_TURN = 3 }; /* One to check it, one to warm up and one lap. */
static const double turn_seconds = 2e-3;
static const double slow_call = 0.01;    /* No larger size follows one that takes this long. */
static const double one_cycle = 0.25e-9; /* No call takes less; a measurement that does is noise. */

typedef struct bench {
    ls_pair pair;
    ls_text note;
    ls_value *timings;
    char *obstacle; /* Why the timings end early; or NULL. */
} bench;

typedef struct timing {
    double seconds[LS_SIDES], speedup; /* Medians over the rounds. */
    double low, high;                  /* The quartiles of the speedup. */
} timing;

static void clear_bench(bench *work) {
    ls_pair_close(&work->pair);
    ls_text_clear(&work->note);
    ls_value_free(work->timings);
    free(work->obstacle);
}

static ls_status set_obstacle(bench *work, ls_error *error, char *obstacle) {
    work->obstacle = obstacle;
    return obstacle ? LS_OK : ls_fail_memory(error);
}

static ls_status take_turn(double *seconds, bench *work, ls_side side, const ls_value *call,
                           ls_error *error) {
    const ls_request request = {.call = call,
                                .timeout = CALLS_OF_A_SLOW_TURN * work->pair.timeout + turn_seconds,
                                .timing = turn_seconds};
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_session_run(work->pair.sessions[side], &request, 1, &outcome, error));
    *seconds = fmax(outcome->seconds, one_cycle);
    if (outcome->ending == LS_RETURNED) return LS_OK;
    LS_AUTO_TEXT ending = {0};
    ls_text_printf(&ending, "when called repeatedly, %s ", work->pair.names[side]);
    ls_text_add_ending(&ending, outcome);
    return set_obstacle(work, error, ls_text_take(&ending));
}

static ls_status time_call(timing *out, bench *work, const ls_value *call, ls_error *error) {
    double seconds[LS_SIDES][ROUNDS], speedups[ROUNDS];
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned turn = 0; turn < LS_SIDES; turn++) {
            const ls_side side = (round + turn) % LS_SIDES; /* Each goes first as often. */
            LS_TRY(take_turn(&seconds[side][round], work, side, call, error));
            if (work->obstacle) return LS_OK;
        }
        speedups[round] = seconds[LS_REFERENCE][round] / seconds[LS_CANDIDATE][round];
    }
    for (ls_side side = 0; side < LS_SIDES; side++)
        out->seconds[side] = gsl_stats_median(seconds[side], 1, ROUNDS);
    gsl_sort(speedups, 1, ROUNDS);
    out->low = speedups[ROUNDS / 4];
    out->speedup = speedups[ROUNDS / 2];
    out->high = speedups[ROUNDS - 1 - ROUNDS / 4];
    return LS_OK;
}

/* A dict by name, or NULL. */
static ls_value *sizes_of(const ls_signature *signature, const ls_value *call) {
    LS_AUTO(ls_value) *sizes = ls_container(LS_DICT, 0, NULL);
    LS_AUTO(ls_value) *flat = ls_flat_args(signature, ls_call_args(call));
    for (size_t i = 0; i < ls_signature_total(signature); i++)
        if (signature->parameters[i].is_size &&
            ls_put_field(sizes, signature->parameters[i].name,
                         flat ? ls_int(ls_as_int(ls_item(flat, i))) : NULL) != LS_OK)
            return NULL;
    return LS_TAKE(sizes);
}

/* Those of a sequence are the number of its calls, and the sizes in each step's last one. */
static ls_value *sizes_of_turns(const ls_sequence *sequence, const ls_value *call) {
    const ls_value *turns = ls_call_args(call);
    LS_AUTO(ls_value) *sizes = ls_dict(ls_string("calls"), ls_uint(ls_length(turns)));
    for (size_t i = 0; i < ls_length(turns); i++) {
        const ls_value *turn = ls_item(turns, i);
        LS_AUTO(ls_value) *own =
            sizes_of(ls_turn_step(sequence, turn)->signature, ls_turn_call(turn));
        if (!own) return NULL;
        for (size_t k = 0; k < ls_length(own); k++)
            if (ls_put(sizes, ls_value_ref(ls_key(own, k)), ls_value_ref(ls_item(own, k))) != LS_OK)
                return NULL;
    }
    return LS_TAKE(sizes);
}

/* `*out` is NULL if no call has such sizes, or --prepare discards all that are tried. */
static ls_status typical_call(ls_value **out, const ls_pair *pair, int64_t divisor,
                              ls_error *error) {
    enum { ATTEMPTS = 100 };
    LS_AUTO(ls_draw) *draw = ls_draw_new();
    if (!draw) return ls_fail_memory(error);
    for (uint64_t attempt = 0; attempt < ATTEMPTS && !*out; attempt++) {
        LS_AUTO(ls_value) *drawn = NULL;
        ls_draw_restart(draw, pair->criteria.options.seed, attempt);
        const ls_sequence *sequence = pair->signature->sequence;
        LS_TRY(sequence ? ls_typical_sequence(&drawn, sequence, divisor, draw, error)
                        : ls_typical_case(&drawn, pair->signature, divisor, draw, error));
        if (!drawn) break;
        LS_TRY(ls_pair_prepare(out, pair, drawn, error));
    }
    return LS_OK;
}

static void add_duration(ls_text *text, double seconds) {
    enum { STEP = 1000 };
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds < 1 && unit + 1 < LS_LENGTH_OF(units); unit++) seconds *= STEP;
    ls_text_printf(text, "%.*f %s", (seconds < 10) + (seconds < 100), seconds, units[unit]);
}

static ls_status add_timing(bench *work, const ls_value *sizes, const timing *found,
                            ls_error *error) {
    for (size_t i = 0; i < ls_length(sizes); i++) {
        ls_text_printf(&work->note, "%s = ", ls_as_string(ls_key(sizes, i)));
        ls_text_add_value(&work->note, ls_item(sizes, i), 0);
        ls_text_add(&work->note, i + 1 < ls_length(sizes) ? ", " : ": ");
    }
    ls_text_printf(&work->note, "%.3g times the reference's speed (quartiles %.3g to %.3g), ",
                   found->speedup, found->low, found->high);
    add_duration(&work->note, found->seconds[LS_CANDIDATE]);
    ls_text_add(&work->note, " against ");
    add_duration(&work->note, found->seconds[LS_REFERENCE]);
    ls_text_add(&work->note, "\n");
    ls_value *entry =
        ls_dict(ls_string("sizes"), ls_value_ref(sizes),                                //
                ls_string("reference_seconds"), ls_float(found->seconds[LS_REFERENCE]), //
                ls_string("candidate_seconds"), ls_float(found->seconds[LS_CANDIDATE]), //
                ls_string("speedup"), ls_float(found->speedup),                         //
                ls_string("spread"), ls_list(ls_float(found->low), ls_float(found->high)));
    return ls_append(work->timings, entry) == LS_OK ? LS_OK : ls_fail_memory(error);
}

static bool was_just_timed(const bench *work, const ls_value *sizes) {
    const size_t count = ls_length(work->timings);
    return count && ls_value_identical(sizes, ls_field(ls_item(work->timings, count - 1), "sizes"));
}

static ls_status time_sizes(bench *work, ls_error *error) {
    const ls_pair *pair = &work->pair;
    for (int64_t divisor = SMALLEST_DIVISOR; divisor > 0; divisor /= DIVISOR_STEP) {
        LS_AUTO(ls_value) *call = NULL;
        LS_TRY(typical_call(&call, pair, divisor, error));
        if (!call) continue;
        LS_AUTO(ls_value) *sizes = pair->signature->sequence
                                       ? sizes_of_turns(pair->signature->sequence, call)
                                       : sizes_of(pair->signature, call);
        if (!sizes) return ls_fail_memory(error);
        if (was_just_timed(work, sizes)) continue;
        timing found = {0};
        LS_TRY(time_call(&found, work, call, error));
        if (work->obstacle) return LS_OK;
        LS_TRY(add_timing(work, sizes, &found, error));
        if (fmax(found.seconds[LS_REFERENCE], found.seconds[LS_CANDIDATE]) > slow_call) break;
    }
    if (ls_length(work->timings)) return LS_OK;
    return set_obstacle(work, error, strdup("none of the sizes tried fits the arguments' domains"));
}

static ls_status time_paths(bench *work, const ls_path *const paths[LS_SIDES],
                            const ls_check_options *options, ls_error *error) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const char *name = paths[side]->name;
        if (!(paths[side]->abilities & LS_CAN_TIME))
            return set_obstacle(
                work, error,
                ls_format("%s is not a whole C function from a source or a library", name));
        if (paths[side]->abilities & LS_IS_EMULATED)
            return set_obstacle(
                work, error,
                ls_format("%s has a runner, whose speed says nothing of the code's", name));
    }
    ls_error problem;
    const ls_status status = ls_pair_open(&work->pair, paths[LS_REFERENCE], paths[LS_CANDIDATE],
                                          options, true, &problem);
    if (status == LS_E_SIGNATURE) return set_obstacle(work, error, strdup(problem.message));
    if (status != LS_OK) return ls_fail(error, status, "%s", problem.message);
    return time_sizes(work, error);
}

static void add_origins(ls_text *note, const ls_path *const paths[LS_SIDES]) {
    static const char *const roles[] = {"reference", "candidate"};
    for (ls_side side = 0; side < LS_SIDES; side++)
        ls_text_printf(note, "%s%s: %s", side ? "\n" : "", roles[side], paths[side]->origin);
    if (paths[LS_REFERENCE]->abilities & LS_IS_UNOPTIMISED)
        ls_text_add(note, "\nthe reference is built at -O0, which almost any build beats: "
                          "to compare the code alone, give --ref-cc the candidate's command");
}

ls_status ls_bench(ls_result *result, const ls_path *reference, const ls_path *candidate,
                   const ls_check_options *options, ls_error *error) {
    if (!result || !reference || !candidate)
        return ls_fail(error, LS_E_ARGUMENT, "ls_bench needs a result and two paths");
    const ls_path *const paths[LS_SIDES] = {reference, candidate};
    __attribute__((cleanup(clear_bench))) bench work = {.timings = ls_container(LS_LIST, 0, NULL)};
    if (!work.timings) return ls_fail_memory(error);
    LS_TRY(time_paths(&work, paths, options, error));

    const bool timed = ls_length(work.timings) > 0;
    if (work.obstacle)
        ls_text_printf(&work.note, timed ? "larger sizes not timed: %s\n" : "not timed: %s",
                       work.obstacle);
    if (timed) add_origins(&work.note, paths);
    if (work.note.failed) return ls_fail_memory(error);
    LS_TRY(ls_result_add_note(result, error, "bench", "%s", work.note.data));
    ls_value *detail = ls_dict(
        ls_string("timings"), LS_TAKE(work.timings),                                           //
        ls_string("reference_unoptimised"), ls_bool(reference->abilities & LS_IS_UNOPTIMISED), //
        ls_string("not_timed"), work.obstacle ? ls_string(work.obstacle) : ls_null());
    return ls_result_add_detail(result, "bench", detail, error);
}
