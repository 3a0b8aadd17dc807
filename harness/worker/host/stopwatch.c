/* A lap is a run of calls, each with its own copy of the buffers that a call changes. The copies
 * are restored between laps. */
#include "worker/host/stopwatch.h"

#include "worker/host/host.h"
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    MOST_CALLS = 64,     /* In a lap. */
    LAP_BYTES = 1 << 14, /* Of copies, so that they stay in the first cache. */
    CACHE_LINE = 64,
};
#define LONG_LAP 1e-5 /* Seconds, beside which the clock's cost and resolution are small. */

typedef struct lap_call {
    char *buffers[LS_HOST_MAX_ARGUMENTS];
    void *pointers[LS_HOST_MAX_ARGUMENTS];
    void *arguments[LS_HOST_MAX_ARGUMENTS];
} lap_call;

typedef struct course {
    const ls_host_pass *pass;
    const ls_host_buffer *buffers;
    uint64_t changed; /* A bit for each buffer. */
    void (*target)(void);
    char *memory, *result;
    size_t size, call_count;
    lap_call *calls;
} course;

static bool is_changed(const course *track, uint32_t buffer) {
    return track->changed >> buffer & 1;
}

static size_t room_for(const ls_host_buffer *buffer) { return buffer->size + CACHE_LINE; }

static char *take_room(char **next, size_t size) {
    char *start = *next;
    *next += roundup(size, (size_t)CACHE_LINE);
    return start;
}

static void point_at_buffers(lap_call *call, const ls_host_pass *pass) {
    const ls_host_argument *arguments = ls_host_input(pass->arguments);
    for (uint32_t i = 0; i < pass->argument_count; i++) {
        const ls_host_argument *argument = &arguments[i];
        if (argument->passing == LS_HOST_BY_POINTER)
            call->pointers[i] = call->buffers[argument->buffer] + argument->offset;
        call->arguments[i] = argument->passing == LS_HOST_BY_VALUE
                                 ? (void *)ls_host_input(argument->offset)
                                 : &call->pointers[i];
    }
}

static void lay_out(course *track) {
    size_t shared = 0, own = 0;
    for (uint32_t i = 0; i < track->pass->buffer_count; i++)
        *(is_changed(track, i) ? &own : &shared) += room_for(&track->buffers[i]);
    track->call_count = own ? MIN(MOST_CALLS, MAX(1, LAP_BYTES / own)) : MOST_CALLS;
    track->size = track->call_count * (sizeof(lap_call) + own) + shared + track->pass->result_room;
    char *next = track->memory = ls_host_map(track->size, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    track->calls = (lap_call *)take_room(&next, track->call_count * sizeof(lap_call));
    for (lap_call *call = track->calls; call < track->calls + track->call_count; call++) {
        for (uint32_t i = 0; i < track->pass->buffer_count; i++) {
            const ls_host_buffer *buffer = &track->buffers[i];
            call->buffers[i] = call == track->calls || is_changed(track, i)
                                   ? memcpy(take_room(&next, buffer->size),
                                            ls_host_input(buffer->input), buffer->size)
                                   : track->calls->buffers[i];
        }
        point_at_buffers(call, track->pass);
    }
    track->result = next;
}

static void restore(const course *track) {
    for (size_t call = 0; call < track->call_count; call++)
        for (uint32_t i = 0; i < track->pass->buffer_count; i++)
            if (is_changed(track, i))
                memcpy(track->calls[call].buffers[i], ls_host_input(track->buffers[i].input),
                       track->buffers[i].size);
}

/* The volatile keeps the compiler from treating the empty thunk differently. */
static double lap(const course *track, volatile ls_host_thunk thunk, size_t call_count) {
    const double start = ls_host_seconds_on(CLOCK_MONOTONIC);
    for (size_t i = 0; i < call_count; i++)
        thunk(track->target, track->calls[i].arguments, track->result);
    return ls_host_seconds_on(CLOCK_MONOTONIC) - start;
}

static void do_nothing(void (*target)(void), void *const *arguments, void *result) {
    (void)target, (void)arguments, (void)result;
}

/* Interruptions only ever lengthen a lap, so the quickest one is taken. */
double ls_stopwatch_run(const ls_module *module, const ls_host_job *job) {
    const ls_host_plan *plan = ls_host_input(job->plan);
    const ls_host_reply *reply = (const ls_host_reply *)ls_host_reply_of(job);
    const ls_host_thunk thunk = module->thunks[LS_HOST_FORWARD];
    course track = {.pass = &plan->passes[LS_HOST_FORWARD],
                    .buffers = ls_host_input(plan->passes[LS_HOST_FORWARD].buffers),
                    .changed = reply->changed[LS_HOST_FORWARD],
                    .target = module->target};
    lay_out(&track);
    const double end = ls_host_seconds_on(CLOCK_MONOTONIC) + job->timing;
    if (lap(&track, thunk, 1) > LONG_LAP) track.call_count = 1;
    double quickest = INFINITY, quickest_empty = INFINITY;
    do {
        restore(&track);
        quickest_empty = fmin(quickest_empty, lap(&track, do_nothing, track.call_count));
        quickest = fmin(quickest, lap(&track, thunk, track.call_count));
    } while (ls_host_seconds_on(CLOCK_MONOTONIC) < end);
    munmap(track.memory, track.size);
    return (quickest - quickest_empty) / (double)track.call_count;
}
