/* Comparing the outputs of a chunk, block by block. */
#include "check/exhaustive/chunk.h"

#include "base/error.h"
#include "value/tensor.h"
#include <string.h>
#include <sys/param.h>

static int compare_errors(const ls_record *record, const ls_errors *errors) {
    const ls_errors *worst = &record->worst;
    return record->by_absolute
               ? (errors->max_abs > worst->max_abs) - (errors->max_abs < worst->max_abs)
               : (errors->max_ulp > worst->max_ulp) - (errors->max_ulp < worst->max_ulp);
}

static void offer_worst(ls_record *record, const ls_errors *errors, uint64_t input) {
    const int order = compare_errors(record, errors);
    if (order < 0 || (order == 0 && input >= record->worst_input)) return;
    record->worst = *errors;
    record->worst_input = input;
}

void ls_record_add(ls_record *record, const ls_errors *errors, uint64_t input) {
    ls_errors_merge(&record->errors, errors);
    offer_worst(record, errors, input);
}

void ls_record_merge(ls_record *record, const ls_record *other) {
    ls_errors_merge(&record->errors, &other->errors);
    offer_worst(record, &other->worst, other->worst_input);
    record->compared += other->compared;
}

/* A block of one output's numbers, which are counted row by row. */
typedef struct comparison {
    ls_chunk *chunk;
    ls_record *record;
    const ls_output *output;
    size_t start;
    ls_block block;
    ls_measurement measured;
    unsigned char copies[LS_SIDES][LS_BLOCK_LIMIT * LS_ELEMENT_LIMIT];
} comparison;

static const unsigned char *fetch(comparison *work, ls_side side) {
    const ls_output *output = work->output;
    const size_t size = ls_dtype_size(work->block.dtype);
    const size_t width = work->chunk->widths[output->column];
    const unsigned char *column = (const void *)work->chunk->sweeps[side].outputs[output->column];
    if (width == output->count * size) return column + work->start * size;
    for (size_t i = 0, at = work->start; i < work->block.count; i++, at++)
        memcpy(work->copies[side] + i * size,
               column + at / output->count * width + output->offset + at % output->count * size,
               size);
    return work->copies[side];
}

/* Lists the numbers that failed, and measures the block again as if they were equal. */
static bool set_doubts_aside(comparison *work) {
    ls_chunk *chunk = work->chunk;
    ls_block *block = &work->block;
    const size_t size = ls_dtype_size(block->dtype);
    if (!LS_GROW(chunk->doubts, chunk->doubt_capacity,
                 chunk->doubt_count + work->measured.errors.differing))
        return false;
    unsigned char *copy =
        memmove(work->copies[LS_CANDIDATE], block->candidate, block->count * size);
    for (size_t i = 0; i < block->count; i++) {
        if (!(work->measured.failed[i / LS_WORD_BITS] >> i % LS_WORD_BITS & 1)) continue;
        chunk->doubts[chunk->doubt_count++] =
            (ls_doubt){.row = (uint32_t)((work->start + i) / work->output->count),
                       .output = (uint32_t)(work->output - chunk->outputs),
                       .element = (work->start + i) % work->output->count,
                       .errors = ls_measure_element(block, i),
                       .values = {ls_element_load(block->dtype, block->reference + i * size),
                                  ls_element_load(block->dtype, block->candidate + i * size)}};
        memcpy(copy + i * size, block->reference + i * size, size);
    }
    block->candidate = copy;
    ls_kernel_measure(&work->measured, ls_kernel_fastest(), block);
    return true;
}

static uint64_t input_at(const comparison *work, size_t position) {
    const ls_chunk *chunk = work->chunk;
    return chunk->slice->first + chunk->first + (work->start + position) / work->output->count;
}

static bool compare_block(comparison *work, bool surveys) {
    ls_block *block = &work->block;
    ls_record *record = work->record;
    block->reference = fetch(work, LS_REFERENCE);
    block->candidate = fetch(work, LS_CANDIDATE);
    record->compared += block->count;
    if (memcmp(block->reference, block->candidate, block->count * ls_dtype_size(block->dtype)) == 0)
        return true;
    ls_kernel_measure(&work->measured, ls_kernel_fastest(), block);
    if (work->measured.errors.differing && !surveys && !set_doubts_aside(work)) return false;
    ls_errors_merge(&record->errors, &work->measured.errors);
    const int order = compare_errors(record, &work->measured.errors);
    if (order < 0 || (order == 0 && input_at(work, 0) >= record->worst_input)) return true;
    for (size_t i = 0; i < block->count; i++) {
        const ls_errors errors = ls_measure_element(block, i);
        offer_worst(record, &errors, input_at(work, i));
    }
    return true;
}

LS_DEFINE_AUTO(comparison, free)

ls_status ls_chunk_compare(ls_chunk *chunk, ls_record *record, bool surveys, ls_error *error) {
    LS_AUTO(comparison) *work = malloc(sizeof *work);
    if (!work) return ls_fail_memory(error);
    work->chunk = chunk;
    work->record = record;
    work->measured.special = work->measured.far = false;
    chunk->doubt_count = 0;
    for (size_t i = 0; i < chunk->output_count; i++) {
        work->output = &chunk->outputs[i];
        work->block = work->output->block;
        const size_t total = chunk->rows * work->output->count;
        for (work->start = 0; work->start < total; work->start += LS_BLOCK_LIMIT) {
            work->block.count = MIN(total - work->start, LS_BLOCK_LIMIT);
            if (!compare_block(work, surveys)) return ls_fail_memory(error);
        }
    }
    return LS_OK;
}
