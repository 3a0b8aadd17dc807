#include "path/compiled/sweep.h"

#include "base/error.h"
#include "path/compiled/memory/draft.h"

_Static_assert((int)LS_SWEEP_RESULT == LS_HOST_RESULT_COLUMN &&
                   (int)LS_SWEEP_COLUMNS == LS_HOST_COLUMNS,
               "the worker's columns mirror the session's");

ls_status ls_batch_add_sweep(ls_batch *batch, const ls_callee *callee, const ls_sweep *sweep,
                             ls_error *error) {
    ls_host_job *job = &batch->jobs[batch->job_count - 1];
    ls_host_sweep table = {.count = sweep->count, .is_guarded = sweep->is_guarded};
    for (size_t i = 0; i < LS_SWEEP_COLUMNS; i++) {
        ls_host_column *column = &table.columns[i];
        const bool is_argument = i < callee->forward->count;
        const size_t size = sweep->count * (column->width = sweep->widths[i]);
        if (is_argument && sweep->inputs[i])
            LS_TRY(ls_batch_add_input(&column->input, batch, sweep->inputs[i], size, error));
        if (is_argument && !ls_type_is_buffer(callee->forward->parameters[i].type)) continue;
        column->output = batch->reply_size - job->reply;
        batch->reply_size += ls_batch_aligned(size);
    }
    return ls_batch_add_input(&job->sweep, batch, &table, sizeof table, error);
}

void ls_answer_fill_sweep(const ls_answer *answer) {
    const ls_host_sweep *table = ls_batch_at(answer->batch, answer->batch->jobs[0].sweep);
    for (size_t i = 0; i < LS_SWEEP_COLUMNS; i++)
        answer->request->sweep->outputs[i] = answer->reply + table->columns[i].output;
}
