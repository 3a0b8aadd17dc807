#include "worker/host/sweep.h"

#include "worker/host/host.h"
#include <errno.h>
#include <string.h>
#include <sys/param.h>

enum { CALLS_PER_TIMEOUT = 1 << 10 };

/* An argument that goes by value is read where it lies in its column. A buffer is copied to its
 * guarded place and back. */
typedef struct column_view {
    void **argument;
    char *buffer;
    const char *input;
    char *output;
    size_t width, stride;
} column_view;

typedef struct table {
    column_view values[LS_HOST_MAX_ARGUMENTS], buffers[LS_HOST_MAX_ARGUMENTS];
    size_t value_count, buffer_count;
    char *results;
    size_t result_width;
    int *errnos;
} table;

static void lay_out(table *out, const ls_abi_call *call, const ls_host_job *job) {
    const ls_host_sweep *sweep = ls_host_input(job->sweep);
    const ls_host_pass *pass = ((const ls_host_plan *)ls_host_input(job->plan))->passes;
    const ls_host_argument *arguments = ls_host_input(pass->arguments);
    const ls_host_buffer *buffers = ls_host_input(pass->buffers);
    char *reply = ls_host_reply_of(job);
    out->value_count = out->buffer_count = 0;
    for (uint32_t i = 0; i < pass->argument_count; i++) {
        const ls_host_column *column = &sweep->columns[i];
        column_view next = {.argument = &call->arguments[i],
                            .input = ls_host_input(column->input),
                            .width = column->width,
                            .stride = column->input ? column->width : 0};
        if (arguments[i].passing == LS_HOST_BY_VALUE && column->input)
            out->values[out->value_count++] = next;
        if (arguments[i].passing != LS_HOST_BY_POINTER) continue;
        next.buffer = *(char **)call->arguments[i];
        next.output = reply + column->output;
        if (!column->input) next.input = ls_host_input(buffers[arguments[i].buffer].input);
        out->buffers[out->buffer_count++] = next;
    }
    out->results = reply + sweep->columns[LS_HOST_RESULT_COLUMN].output;
    out->result_width = sweep->columns[LS_HOST_RESULT_COLUMN].width;
    const ls_host_column *errnos = &sweep->columns[LS_HOST_ERRNO_COLUMN];
    out->errnos = errnos->width ? (int *)(reply + errnos->output) : NULL;
}

/* The usual function of one or two numbers takes about as long as this loop's own work. */
static void run_plainly(const table *rows, const ls_abi_call *call, size_t row, size_t end) {
    const ls_host_thunk thunk = call->thunk;
    const ls_host_function function = call->function;
    void **arguments = call->arguments;
    const column_view first = rows->values[0], last = rows->values[rows->value_count - 1];
    const char *left = first.input + row * first.stride, *right = last.input + row * last.stride;
    const size_t width = rows->result_width;
    for (char *result = rows->results + row * width; row < end; row++, result += width) {
        *first.argument = (void *)left;
        *last.argument = (void *)right;
        thunk(function, arguments, result);
        left += first.stride;
        right += last.stride;
    }
}

static void run_row(const table *rows, const ls_abi_call *call, size_t row,
                    ls_host_function target) {
    for (const column_view *next = rows->values; next < rows->values + rows->value_count; next++)
        *next->argument = (void *)(next->input + row * next->stride);
    for (const column_view *next = rows->buffers; next < rows->buffers + rows->buffer_count; next++)
        memcpy(next->buffer, next->input + row * next->stride, next->width);
    if (rows->errnos) errno = 0;
    call->thunk(target, call->arguments, rows->results + row * rows->result_width);
    if (rows->errnos) rows->errnos[row] = errno;
    for (const column_view *next = rows->buffers; next < rows->buffers + rows->buffer_count; next++)
        memcpy(next->output + row * next->width, next->buffer, next->width);
}

void ls_sweep_run(const ls_abi_call *call, const ls_host_job *job) {
    const ls_host_sweep *sweep = ls_host_input(job->sweep);
    ls_host_reply *reply = (ls_host_reply *)ls_host_reply_of(job);
    table rows;
    lay_out(&rows, call, job);
    const bool is_plain = !sweep->is_guarded && !rows.buffer_count && !rows.errnos &&
                          (rows.value_count == 1 || rows.value_count == 2);
    const ls_host_function target =
        sweep->is_guarded ? ls_abi_enter(&reply->junked_place, call, job->junked) : call->function;
    for (size_t first = 0; first < sweep->count; first += CALLS_PER_TIMEOUT) {
        const size_t end = MIN(sweep->count, first + CALLS_PER_TIMEOUT);
        ls_board->serial += 2;
        if (is_plain) run_plainly(&rows, call, first, end);
        for (size_t row = first; row < end && !is_plain; row++) {
            run_row(&rows, call, row, target);
            if (sweep->is_guarded) ls_abi_leave(&reply->breach);
        }
    }
}
