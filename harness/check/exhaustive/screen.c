/* Millions of inputs can differ by rounding noise, which is too many for the judge. Here the first
 * of its measurements are taken for many at once, and given to the same rule. Further measurements
 * only widen a bound, so what passes here would pass there. */
#include "check/exhaustive/chunk.h"

#include "base/error.h"
#include "noise/probe.h"
#include "noise/rule.h"
#include "signature/type.h"
#include "value/tensor.h"
#include <string.h>
#include <sys/param.h>

enum { MOST_SCREENED = 1 << 14 };
enum { MOST_CHOICES = 1 << 10 }; /* A float with fewer values than this is not nudged. */

typedef struct reading {
    ls_doubt doubt;
    ls_scale scale;
    ls_movement moved[LS_SIDES];
} reading;

typedef struct screen {
    ls_chunk *chunk;
    ls_record *record;
    uint64_t noisy;
    reading *readings;
    size_t count;
    char *inputs[LS_SWEEP_ARGUMENTS];
    double share; /* Of a nudge; 0 if no input can take one. */
} screen;

static void clear_screen(screen *work) {
    free(work->readings);
    for (size_t i = 0; i < LS_SWEEP_ARGUMENTS; i++) free(work->inputs[i]);
}

static bool takes_nudge(const ls_digit *digit) {
    return ls_dtype_is_float(digit->patterns.dtype) && digit->patterns.count > MOST_CHOICES;
}

static double share_for(const ls_chunk *chunk) {
    double input = 0, share = 0;
    for (size_t i = 0; i < chunk->dial.digit_count; i++)
        if (takes_nudge(&chunk->dial.digits[i]))
            input = fmax(input, ls_dtype_epsilon(chunk->dial.digits[i].patterns.dtype));
    for (size_t i = 0; i < chunk->output_count && input > 0; i++) {
        if (!chunk->outputs[i].may_be_noise) continue;
        const ls_scale scale = ls_scale_of(chunk->outputs[i].block.dtype);
        share = fmax(share, ls_nudge_share(input, &scale));
    }
    return share;
}

static void gather_inputs(screen *work, double factor) {
    const ls_chunk *chunk = work->chunk;
    for (size_t k = 0; k < chunk->dial.signature->count; k++)
        for (size_t i = 0, width = chunk->widths[k]; chunk->inputs[k] && i < work->count; i++)
            memcpy(work->inputs[k] + i * width,
                   chunk->inputs[k] + work->readings[i].doubt.row * width, width);
    for (size_t k = 0; k < chunk->dial.digit_count && factor != 1; k++) {
        const ls_digit *digit = &chunk->dial.digits[k];
        const ls_dtype dtype = digit->patterns.dtype;
        char *element = work->inputs[digit->parameter] + digit->offset;
        for (size_t i = 0; takes_nudge(digit) && i < work->count; i++) {
            const double nudged = ls_element_load(dtype, element) * factor;
            if (fabs(nudged) <= ls_dtype_max(dtype)) ls_element_store(dtype, element, nudged);
            element += chunk->widths[digit->parameter];
        }
    }
}

static ls_status measure(screen *work, ls_side side, ls_rounding rounding, ls_error *error) {
    const ls_chunk *chunk = work->chunk;
    ls_sweep sweep = {.count = work->count, .inputs = work->inputs};
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_chunk_sweep(&outcome, &sweep, chunk, side, rounding, error));
    const bool is_nudged = rounding == LS_ROUND_NEAREST;
    for (size_t i = 0; i < work->count && ls_outcome_finished(outcome); i++) {
        reading *next = &work->readings[i];
        const ls_output *output = &chunk->outputs[next->doubt.output];
        const ls_dtype dtype = output->block.dtype;
        const double first = next->doubt.values[side];
        const double value = ls_element_load(
            dtype, sweep.outputs[output->column] + i * chunk->widths[output->column] +
                       output->offset + next->doubt.element * ls_dtype_size(dtype));
        const double gap = fabs(value - first);
        const double movement =
            is_nudged ? gap * (next->scale.epsilon / work->share)
                      : gap - ls_storage_step(&next->scale, ls_larger(fabs(value), fabs(first)));
        double *kept = &next->moved[side].by[is_nudged ? LS_SENSITIVITY : LS_ROUNDING];
        if (isfinite(movement) && movement > *kept) *kept = movement;
    }
    return LS_OK;
}

static ls_fate fate_of(const reading *of) {
    const double reference = of->doubt.values[LS_REFERENCE];
    const ls_bound bound = ls_bound_of(&of->scale, reference, &of->moved[LS_REFERENCE], 0);
    const ls_own_error own = {
        .rounding = ls_rounding_error(&of->scale, &of->moved[LS_CANDIDATE], LS_ROUNDING)};
    return ls_fate_of(&of->scale, reference, of->doubt.values[LS_CANDIDATE], bound, own);
}

static void settle(screen *work) {
    const ls_chunk *chunk = work->chunk;
    size_t kept = 0;
    for (const reading *next = work->readings; next < work->readings + work->count; next++) {
        const ls_fate fate = fate_of(next);
        if (fate == LS_UNEXPLAINED) work->readings[kept++] = *next;
        if (fate != LS_WITHIN_NOISE) continue;
        work->noisy++;
        ls_record_add(work->record, &next->doubt.errors,
                      chunk->slice->first + chunk->first + next->doubt.row);
    }
    work->count = kept;
}

static ls_status measure_rounding(screen *work, ls_side side, ls_error *error) {
    gather_inputs(work, 1);
    for (ls_rounding mode = LS_ROUND_UP; mode <= LS_ROUND_TO_ZERO && work->count; mode++)
        LS_TRY(measure(work, side, mode, error));
    settle(work);
    return LS_OK;
}

static ls_status screen_readings(screen *work, ls_error *error) {
    for (int sign = -1; sign <= 1 && work->share > 0 && work->count; sign += 2) {
        gather_inputs(work, 1 + sign * work->share);
        LS_TRY(measure(work, LS_REFERENCE, LS_ROUND_NEAREST, error));
        settle(work);
    }
    LS_TRY(measure_rounding(work, LS_REFERENCE, error));
    return measure_rounding(work, LS_CANDIDATE, error);
}

static reading reading_of(const ls_doubt *doubt, const ls_scale *scale, bool has_neighbours) {
    reading made = {*doubt, *scale, {{{0}, 0}, {{0}, 0}}};
    const double reference = doubt->values[LS_REFERENCE];
    made.scale.largest = made.scale.surrounding = isfinite(reference) ? fabs(reference) : 0;
    for (ls_side side = 0; side < LS_SIDES && has_neighbours; side++)
        made.moved[side].by[LS_LASTING] = INFINITY;
    return made;
}

static bool has_float_input(const ls_signature *signature) {
    for (size_t i = 0; i < signature->count; i++) {
        const ls_type *leaf = ls_type_leaf(signature->parameters[i].type);
        if (signature->parameters[i].direction != LS_OUT &&
            (leaf->kind != LS_TYPE_NUMBER || ls_dtype_is_float(leaf->dtype)))
            return true;
    }
    return false;
}

ls_status ls_chunk_screen(uint64_t *noisy, ls_chunk *chunk, ls_record *record, ls_error *error) {
    const size_t total = chunk->doubt_count;
    const size_t most = MIN(total, MIN(chunk->most_rows, MOST_SCREENED));
    if (!total || ls_rules_give_tolerance(chunk->pair->criteria.rules)) return LS_OK;
    __attribute__((cleanup(clear_screen))) screen work = {
        chunk, record, .readings = calloc(most, sizeof(reading)), .share = share_for(chunk)};
    bool is_whole = work.readings;
    for (size_t i = 0; i < LS_SWEEP_ARGUMENTS && is_whole; i++)
        if (chunk->inputs[i]) is_whole = (work.inputs[i] = calloc(most, chunk->widths[i]));
    if (!is_whole) return ls_fail_memory(error);
    const bool has_neighbours = has_float_input(chunk->dial.signature);
    const ls_output *scaled = NULL;
    ls_scale scale = {0};
    chunk->doubt_count = 0;
    for (size_t next = 0; next < total;) {
        for (work.count = 0; next < total && work.count < most; next++) {
            const ls_doubt doubt = chunk->doubts[next];
            const ls_output *output = &chunk->outputs[doubt.output];
            if (!output->may_be_noise) {
                chunk->doubts[chunk->doubt_count++] = doubt;
                continue;
            }
            if (scaled != output) scale = ls_scale_of((scaled = output)->block.dtype);
            work.readings[work.count++] = reading_of(&doubt, &scale, has_neighbours);
        }
        LS_TRY(screen_readings(&work, error));
        for (size_t i = 0; i < work.count; i++)
            chunk->doubts[chunk->doubt_count++] = work.readings[i].doubt;
    }
    *noisy += work.noisy;
    return LS_OK;
}
