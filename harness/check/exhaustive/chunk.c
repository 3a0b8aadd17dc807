#include "check/exhaustive/chunk.h"

#include "base/error.h"
#include "check/exhaustive/cells.h"
#include "compare/scan.h"
#include "pair/attempt.h"
#include "signature/contract/layout.h"
#include <string.h>
#include <sys/param.h>

enum { CHUNK_BYTES = 1 << 20 };

bool ls_can_sweep(const ls_pair *pair) {
    const ls_signature *signature = pair->signature;
    const ls_type *result = signature->result;
    for (size_t i = 0; i < signature->count; i++)
        if (ls_parameter_has_layout(&signature->parameters[i])) return false;
    return ls_side_has(pair, LS_REFERENCE, LS_CAN_SWEEP) &&
           ls_side_has(pair, LS_CANDIDATE, LS_CAN_SWEEP) && signature->from_c &&
           !(pair->criteria.options.aspects & LS_CHECK_GRADIENTS) &&
           !ls_signature_has_clause(signature, LS_CLAUSE_VALID) && !ls_type_is_buffer(result) &&
           (result->kind == LS_TYPE_VOID || ls_has_plain_cells(result));
}

/* One that passes nothing which the judge would fail. */
static ls_tolerance tolerance_of(const ls_rules *rules, const char *place, const ls_cell *cell) {
    const ls_stated_tolerance *whole = ls_rules_whole_setting(rules, place);
    if (ls_has_whole_limit(whole) || (cell->is_member && rules->patterns.count))
        return (ls_tolerance){.test = LS_TEST_EXACT};
    const ls_dtype dtype = cell->type->dtype;
    if (whole) return (ls_tolerance){.rtol = whole->norm * (1 - 4 * ls_dtype_epsilon(dtype))};
    return ls_rules_tolerance(rules, place, dtype, false);
}

static bool add_outputs(ls_chunk *chunk, size_t column, const char *place, const ls_type *type,
                        bool is_exact) {
    const ls_rules *rules = chunk->pair->criteria.rules;
    if (ls_rules_ignore(rules, place)) return true;
    LS_AUTO_CELLS cells = {0};
    ls_cells_add(&cells, chunk->pair->signature, NULL, type, chunk->widths[column]);
    if (cells.failed ||
        !LS_GROW(chunk->outputs, chunk->output_capacity, chunk->output_count + cells.count + 1))
        return false;
    for (size_t i = 0; i < cells.count; i++) {
        const ls_cell *cell = &cells.items[i];
        const ls_dtype dtype = cell->type->dtype;
        const bool is_inexact = !is_exact && ls_dtype_is_float(dtype);
        const ls_tolerance tolerance =
            is_inexact ? tolerance_of(rules, place, cell) : (ls_tolerance){.test = LS_TEST_EXACT};
        chunk->outputs[chunk->output_count++] = (ls_output){
            column, cell->offset, cell->count, ls_block_for(dtype, dtype, &tolerance),
            is_inexact && !ls_dtype_is_complex(dtype) && !ls_rules_give_tolerance(rules)};
    }
    return true;
}

static bool list_outputs(ls_chunk *chunk) {
    static const ls_type errno_type = {
        .kind = LS_TYPE_NUMBER, .size = sizeof(int), .dtype = LS_I32};
    const ls_signature *signature = chunk->pair->signature;
    const unsigned aspects = chunk->pair->criteria.options.aspects;
    if (signature->result->kind != LS_TYPE_VOID)
        chunk->widths[LS_SWEEP_RESULT] = signature->result->size;
    if (aspects & LS_CHECK_ERRNO) chunk->widths[LS_SWEEP_ERRNO] = sizeof(int);
    bool is_whole = add_outputs(chunk, LS_SWEEP_RESULT, "result", signature->result, false) &&
                    add_outputs(chunk, LS_SWEEP_ERRNO, "errno", &errno_type, true);
    for (size_t i = 0; i < signature->count && is_whole; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        chunk->widths[i] = chunk->dial.sizes[i];
        if (ls_type_is_buffer(parameter->type) && aspects & LS_CHECK_ARGUMENTS)
            is_whole = add_outputs(chunk, i, parameter->name, parameter->type,
                                   parameter->direction == LS_IN);
    }
    return is_whole;
}

void ls_chunk_clear(ls_chunk *chunk) {
    ls_dial_clear(&chunk->dial);
    ls_value_free(chunk->call);
    for (size_t i = 0; i < LS_SWEEP_ARGUMENTS; i++) free(chunk->inputs[i]);
    for (ls_side side = 0; side < LS_SIDES; side++) ls_outcome_free(chunk->outcomes[side]);
    free(chunk->outputs);
    free(chunk->doubts);
    *chunk = (ls_chunk){.pair = chunk->pair, .is_guarded = chunk->is_guarded};
}

ls_status ls_chunk_enter(ls_chunk *chunk, const ls_space *space, const ls_slice *slice,
                         size_t most_rows, ls_error *error) {
    if (chunk->slice == slice) return LS_OK;
    ls_chunk_clear(chunk);
    LS_TRY(ls_dial_open(&chunk->dial, space, slice, error));
    chunk->slice = slice;
    chunk->most_rows = MIN(most_rows, slice->count);
    if (!ls_can_sweep(chunk->pair)) return LS_OK;
    LS_AUTO(ls_value) *first = ls_dial_call(&chunk->dial, 0);
    chunk->call = first ? ls_fill_outputs(chunk->pair, first, LS_FILL_FIRST) : NULL;
    if (!chunk->call || !list_outputs(chunk)) return ls_fail_memory(error);
    const size_t row_bytes = chunk->dial.bytes + chunk->widths[LS_SWEEP_RESULT];
    chunk->most_rows = MIN(chunk->most_rows, MAX(1, CHUNK_BYTES / MAX(1, row_bytes)));
    for (size_t i = 0; i < space->signature->count; i++)
        if (chunk->dial.has_digits[i] &&
            !(chunk->inputs[i] = calloc(chunk->most_rows, chunk->widths[i])))
            return ls_fail_memory(error);
    return LS_OK;
}

ls_status ls_chunk_sweep(ls_outcome **out, ls_sweep *sweep, const ls_chunk *chunk, ls_side side,
                         ls_rounding rounding, ls_error *error) {
    sweep->widths = chunk->widths;
    sweep->is_guarded = chunk->is_guarded && side == LS_CANDIDATE;
    const ls_request request = {.call = chunk->call,
                                .timeout = chunk->pair->timeout,
                                .rounding = rounding,
                                .junked = sweep->is_guarded ? LS_ALL_JUNKED : 0,
                                .sweep = sweep};
    return ls_session_run(chunk->pair->sessions[side], &request, 1, out, error);
}

ls_status ls_chunk_run(bool *is_regular, ls_chunk *chunk, uint64_t first, size_t rows,
                       ls_error *error) {
    *is_regular = false;
    chunk->first = first;
    chunk->rows = rows;
    for (size_t i = 0; i < chunk->dial.signature->count; i++)
        if (chunk->inputs[i]) ls_dial_write(chunk->inputs[i], &chunk->dial, i, first, rows);
    ls_outcome **outcomes = chunk->outcomes;
    for (ls_side side = 0; side < LS_SIDES; side++) {
        ls_sweep *sweep = &chunk->sweeps[side];
        *sweep = (ls_sweep){.count = rows, .inputs = chunk->inputs};
        ls_outcome_free(LS_TAKE(outcomes[side]));
        LS_TRY(ls_chunk_sweep(&outcomes[side], sweep, chunk, side, LS_ROUND_NEAREST, error));
        if (!ls_outcome_finished(outcomes[side]) || outcomes[side]->breach ||
            outcomes[side]->fp_env)
            return LS_OK;
    }
    *is_regular = true;
    return LS_OK;
}
