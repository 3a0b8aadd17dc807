/* Requests laid out for the worker, and its replies read back as outcomes. */
#ifndef LS_PATH_COMPILED_BATCH_H
#define LS_PATH_COMPILED_BATCH_H

#include "path/compiled/callee.h"
#include "path/compiled/memory/piece.h"

enum { LS_BATCH_MOST_JOBS = 256 };

/* The lists of a pass while it is laid out, kept for their memory. */
typedef struct ls_pass_lists {
    ls_host_buffer *buffers;
    ls_host_link *links;
    size_t buffer_capacity, link_capacity;
} ls_pass_lists;

/* Start from {0}. The worker gets a copy of `inputs`, so that replies are read by offsets which no
 * stray write can have changed. */
typedef struct ls_batch {
    char *inputs;
    size_t length, capacity;
    size_t reply_size;
    ls_piece *pieces;
    size_t piece_count, piece_capacity;
    ls_pass_lists lists[LS_HOST_PASSES];
    uint32_t job_count;
    ls_host_job jobs[LS_BATCH_MOST_JOBS];
} ls_batch;

/* Lays out as many of the requests as make one batch, and at least one. A request with no call
 * reads the globals. */
ls_status ls_batch_fill(ls_batch *batch, const ls_callee *callee, const ls_request *requests,
                        size_t count, ls_error *error);

/* Lays out one request, and gives where its plan lies among the inputs. */
ls_status ls_batch_add_plan(uint64_t *out, ls_batch *batch, const ls_callee *callee,
                            const ls_request *request, ls_error *error);

void ls_batch_clear(ls_batch *batch);

/* Inputs and outputs start at multiples of this, which suits any vector that is passed by value. */
static inline size_t ls_batch_aligned(size_t size) {
    enum { ALIGNMENT = 64 };
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static inline const void *ls_batch_at(const ls_batch *batch, uint64_t input) {
    return batch->inputs + input;
}

/* One job of a batch that has run. */
typedef struct ls_answer {
    const ls_batch *batch;
    const ls_callee *callee;
    const ls_request *request;
    const ls_host_plan *plan;
    const char *reply;
} ls_answer;

/* These give NULL if memory runs out. `committed` holds the globals before the job, or is NULL. */
ls_value *ls_answer_globals(const ls_answer *answer, const ls_value *committed);
ls_outcome *ls_answer_returned(const ls_answer *answer); /* All but the values. */
ls_outcome *ls_answer_outcome(const ls_answer *answer, const ls_value *committed);
ls_outcome *ls_answer_failure(const ls_answer *answer, const ls_host_failure *failure,
                              bool in_backward);

#endif
