#include "check/exhaustive/lane.h"

#include "base/error.h"
#include "base/system.h"
#include "check/finite.h"
#include "check/inputs.h"
#include <sys/param.h>

enum { LEAST_CHUNK = 1 << 10, LARGEST_CHUNK = 1 << 17, LEAST_CHUNKS = 256 };
enum { MOST_GUARDED = 1 << 20 }; /* In a larger space, the calling convention costs too much. */
enum { HISTORY_BYTES = 64 << 20 };

void ls_lane_clear(ls_lane *lane) {
    ls_chunk_clear(&lane->chunk);
    ls_failure_clear(&lane->failure);
}

bool ls_is_float_failure(const ls_finding *finding, const ls_attempt *attempt) {
    const ls_outcome *reference = ls_numeric_reference(finding, attempt);
    const ls_extent floats =
        reference ? ls_extent_where_differing(finding, reference) : (ls_extent){0};
    return floats.finite + floats.nans + floats.infinities > 0;
}

static ls_status note_failure(ls_lane *lane, ls_attempt *attempt, uint64_t position,
                              ls_error *error) {
    ls_course *course = lane->course;
    const ls_value *earlier = lane->run->pair.history.calls;
    if (!course->surveys || !ls_can_sweep(&lane->run->pair) ||
        !ls_is_float_failure(lane->run->finding, attempt))
        course->is_over = true;
    lane->failed = lane->chunk.slice->first + position;
    pthread_mutex_lock(&course->lock);
    course->failed = MIN(course->failed, lane->failed);
    pthread_mutex_unlock(&course->lock);
    lane->failure.calls = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(earlier); i++)
        LS_TRY(ls_add_item(lane->failure.calls, NULL, ls_value_ref(ls_item(earlier, i)), error));
    return ls_add_item(lane->failure.calls, NULL, ls_value_ref(attempt->call), error);
}

static void record_finding(ls_lane *lane, uint64_t position) {
    const ls_finding *finding = lane->run->finding;
    const ls_distance *distance = &finding->distance;
    const ls_errors errors = {.max_ulp = distance->max_ulp,
                              .max_abs = distance->max_abs,
                              .max_rel = distance->max_rel,
                              .least_rtol = distance->least_rtol,
                              .least_atol = distance->least_atol};
    ls_record_add(&lane->record, &errors, lane->chunk.slice->first + position);
}

/* Case by case */

typedef struct queue {
    ls_attempt attempts[LS_LARGEST_BATCH];
    size_t count;
} queue;

static void clear_queue(queue *cases) {
    for (size_t i = 0; i < cases->count; i++) ls_attempt_clear(&cases->attempts[i]);
}
#define AUTO_QUEUE __attribute__((cleanup(clear_queue))) queue

static ls_status enqueue(queue *cases, const ls_lane *lane, uint64_t position, ls_error *error) {
    ls_attempt *attempt = &cases->attempts[cases->count++];
    *attempt = (ls_attempt){.call = ls_dial_call(&lane->chunk.dial, position)};
    return attempt->call ? LS_OK : ls_fail_memory(error);
}

static ls_status fetch_ahead(queue *cases, const ls_pair *pair, ls_error *error) {
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (ls_side_has(pair, side, LS_CAN_BATCH))
            LS_TRY(ls_attempts_fetch(
                cases->attempts, cases->count, pair, side,
                ls_usual_variants(pair, side) | ls_further_variants(pair, side), error));
    return LS_OK;
}

/* As far as a failure or a change of state. */
static ls_status run_cases(bool *changed, ls_lane *lane, uint64_t *position, uint64_t end,
                           ls_error *error) {
    ls_run *run = lane->run;
    AUTO_QUEUE cases;
    cases.count = 0;
    const size_t most = *changed ? 1 : LS_LARGEST_BATCH;
    for (uint64_t next = *position; next < end && cases.count < most; next++)
        LS_TRY(enqueue(&cases, lane, next, error));
    /* Clauses can rule out inputs that the domains allow, and those must not run. */
    bool is_admitted[LS_LARGEST_BATCH] = {0}, all_admitted = true;
    for (size_t i = 0; i < cases.count; i++)
        all_admitted &= is_admitted[i] =
            ls_signature_admits(run->pair.signature, cases.attempts[i].call);
    if (all_admitted) LS_TRY(fetch_ahead(&cases, &run->pair, error));
    *changed = false;
    for (size_t i = 0; i < cases.count && !*changed; i++, ++*position) {
        if (!is_admitted[i]) continue;
        LS_TRY(ls_run_case(changed, run, &cases.attempts[i], error));
        if (ls_run_has_failed(run)) return note_failure(lane, &cases.attempts[i], *position, error);
        record_finding(lane, *position);
    }
    const ls_history *history = &run->pair.history;
    lane->met_state |= history->changes > LS_SETTLING_CALLS;
    const bool restarts = *changed && run->finding->noise.drifted;
    return restarts || history->bytes > HISTORY_BYTES ? ls_pair_reset(&run->pair, error) : LS_OK;
}

/* Gives how many of the inputs were tried. */
static ls_status run_each(size_t *rows, ls_lane *lane, uint64_t first, ls_error *error) {
    uint64_t position = first;
    for (bool changed = true;
         position < first + *rows && !lane->failure.calls && ls_now() < lane->course->deadline;)
        LS_TRY(run_cases(&changed, lane, &position, first + *rows, error));
    *rows = position - first;
    return LS_OK;
}

/* In sweeps */

static int by_row(const void *left, const void *right) {
    const ls_doubt *first = left, *second = right;
    return (first->row > second->row) - (first->row < second->row);
}

/* Clears `*all_recur` if the sides agree on some input when it is tried alone, or time runs out. */
static ls_status judge_doubts(bool *all_recur, ls_lane *lane, ls_error *error) {
    ls_chunk *chunk = &lane->chunk;
    ls_run *run = lane->run;
    const ls_doubt *doubt = chunk->doubts, *end = doubt + chunk->doubt_count;
    qsort(chunk->doubts, chunk->doubt_count, sizeof *doubt, by_row);
    for (size_t most = 1; doubt < end; most = MIN(2 * most, LS_LARGEST_BATCH)) {
        if (ls_now() >= lane->course->deadline) {
            *all_recur = false;
            break;
        }
        AUTO_QUEUE cases;
        uint64_t positions[LS_LARGEST_BATCH] = {0};
        for (cases.count = 0; doubt < end && cases.count < most; doubt++) {
            if (doubt > chunk->doubts && doubt[-1].row == doubt->row) continue;
            positions[cases.count] = chunk->first + doubt->row;
            LS_TRY(enqueue(&cases, lane, positions[cases.count], error));
        }
        LS_TRY(fetch_ahead(&cases, &run->pair, error));
        for (size_t i = 0; i < cases.count; i++) {
            const ls_finding *finding = run->finding;
            LS_TRY(ls_run_judge(run->finding, run, &cases.attempts[i], error));
            if (ls_run_has_failed(run))
                return note_failure(lane, &cases.attempts[i], positions[i], error);
            record_finding(lane, positions[i]);
            lane->undefined += finding->is_undefined;
            lane->noisy += finding->noise.accepted > 0;
            *all_recur &= finding->distance.max_ulp || finding->noise.excused ||
                          finding->evidence == LS_INCONCLUSIVE || finding->noise.drifted;
        }
    }
    return LS_OK;
}

/* Sweeps keep no record of the globals after each call. */
static bool globals_end_alike(const ls_chunk *chunk) {
    const ls_value *globals = ls_call_globals(chunk->outcomes[LS_REFERENCE]->after);
    for (size_t i = 0; i < ls_length(globals); i++) {
        const ls_value *key = ls_key(globals, i);
        const ls_value *other =
            ls_lookup(ls_call_globals(chunk->outcomes[LS_CANDIDATE]->after), key);
        if (other && !ls_rules_ignore(chunk->pair->criteria.rules, ls_as_string(key)) &&
            !ls_value_identical(ls_item(globals, i), other))
            return false;
    }
    return true;
}

static ls_status survey(size_t *rows, ls_lane *lane, uint64_t first, ls_error *error) {
    bool is_regular;
    LS_TRY(ls_chunk_run(&is_regular, &lane->chunk, first, *rows, error));
    if (is_regular) return ls_chunk_compare(&lane->chunk, &lane->record, true, error);
    lane->course->is_over = true;
    *rows = 0;
    return LS_OK;
}

/* What a sweep cannot pin on one input is left to the same inputs, case by case. */
static ls_status sweep(size_t *rows, ls_lane *lane, uint64_t first, ls_error *error) {
    ls_chunk *chunk = &lane->chunk;
    ls_pair *pair = &lane->run->pair;
    const uint64_t undefined = lane->undefined;
    bool is_settled;
    LS_TRY(ls_chunk_run(&is_settled, chunk, first, *rows, error));
    if (is_settled) {
        const bool changes_state = chunk->outcomes[LS_REFERENCE]->changes_state ||
                                   chunk->outcomes[LS_CANDIDATE]->changes_state;
        lane->met_state |= changes_state;
        is_settled = !changes_state || globals_end_alike(chunk);
        LS_TRY(ls_chunk_compare(chunk, &lane->record, false, error));
        LS_TRY(ls_chunk_screen(&lane->noisy, chunk, &lane->record, error));
        if (chunk->doubt_count) LS_TRY(judge_doubts(&is_settled, lane, error));
    }
    if (is_settled || lane->failure.calls) return LS_OK;
    lane->undefined = undefined; /* The run counts what goes case by case. */
    const size_t earlier = ls_length(pair->history.calls);
    LS_TRY(run_each(rows, lane, first, error));
    if (lane->failure.calls || ls_length(pair->history.calls) == earlier) return LS_OK;
    return ls_enter_state(pair, lane->course->first_calls, ls_length(lane->course->first_calls),
                          error);
}

/* Leaves `*rows` 0 if there is no more to do. */
static ls_status take_chunk(uint64_t *first, size_t *rows, ls_lane *lane, ls_error *error) {
    ls_course *course = lane->course;
    const ls_space *space = course->space;
    const size_t most = MIN(LARGEST_CHUNK, MAX(LEAST_CHUNK, space->count / LEAST_CHUNKS));
    *rows = 0;
    if (course->is_over || course->next == space->count || ls_now() >= course->deadline)
        return LS_OK;
    while (course->next >= course->slice->first + course->slice->count) course->slice++;
    LS_TRY(ls_chunk_enter(&lane->chunk, space, course->slice, most, error));
    *first = course->next - course->slice->first;
    course->next += *rows = MIN(lane->chunk.most_rows, course->slice->count - *first);
    return LS_OK;
}

ls_status ls_lane_run(ls_lane *lane, ls_error *error) {
    ls_course *course = lane->course;
    const ls_pair *pair = &lane->run->pair;
    const bool sweeps = ls_can_sweep(pair);
    lane->chunk = (ls_chunk){.pair = pair, .is_guarded = course->space->count <= MOST_GUARDED};
    for (;;) {
        uint64_t first = 0;
        size_t rows;
        pthread_mutex_lock(&course->lock);
        const ls_status status = take_chunk(&first, &rows, lane, error);
        pthread_mutex_unlock(&course->lock);
        if (status != LS_OK || !rows) return status;
        const uint64_t number = lane->chunk.slice->first + first;
        const size_t taken = rows;
        const ls_record earlier = lane->record;
        if (number < course->failed)
            LS_TRY(sweeps ? sweep(&rows, lane, first, error) : run_each(&rows, lane, first, error));
        if (!course->is_over && course->failed < number + taken) {
            rows = taken;
            lane->record = earlier;
            LS_TRY(survey(&rows, lane, first, error));
        }
        lane->tried += rows;
        const ls_check_options *options = &pair->criteria.options;
        if (options->progress)
            options->progress(options->progress_user, options->name, number + rows,
                              course->space->count);
    }
}
