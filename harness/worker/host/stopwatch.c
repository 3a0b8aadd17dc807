/* A lap is a run of calls, each with its own copy of the buffers that a call changes. The copies
 * are restored between laps. */
#include "worker/host/stopwatch.h"

#include "worker/host/host.h"
#include "worker/host/links.h"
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
    char **buffers;
    void *pointers[LS_HOST_MAX_ARGUMENTS];
    void *arguments[LS_HOST_MAX_ARGUMENTS];
} lap_call;

typedef struct course {
    const ls_host_pass *pass;
    const ls_host_buffer *buffers;
    const char *changed; /* A byte for each buffer. */
    const ls_module *module;
    char *memory, *result;
    size_t size, call_count;
    lap_call *calls;
} course;

/* A buffer with links leads to the other buffers of its own call. */
static bool is_copied(const course *track, uint32_t buffer) {
    return track->changed[buffer] || track->pass->link_count;
}

/* Arguments that are passed by value have no copies, and so can lead to only one call's buffers. */
static bool links_values_to_buffers(const ls_host_pass *pass) {
    const ls_host_link *links = ls_host_input(pass->links);
    for (uint32_t i = 0; i < pass->link_count; i++)
        if (links[i].buffer == LS_HOST_NONE &&
            ls_host_target_area(links[i].target) >= LS_HOST_FIRST_BUFFER)
            return true;
    return false;
}

static size_t alignment_of(const ls_host_buffer *buffer) {
    return MAX(buffer->alignment, (size_t)CACHE_LINE);
}

static size_t room_for(const ls_host_buffer *buffer) { return buffer->size + alignment_of(buffer); }

static char *take_room(char **next, const ls_host_buffer *buffer) {
    char *start = *next + (-((uintptr_t)*next + buffer->anchor) & (alignment_of(buffer) - 1));
    *next = start + buffer->size;
    return start;
}

static void point_at_buffers(lap_call *call, const ls_host_pass *pass) {
    const ls_host_argument *arguments = ls_host_input(pass->arguments);
    for (uint32_t i = 0; i < pass->argument_count; i++) {
        const ls_host_argument *argument = &arguments[i];
        if (argument->passing == LS_HOST_BY_POINTER)
            call->pointers[i] = call->buffers[argument->buffer] + argument->offset;
        call->arguments[i] = argument->passing == LS_HOST_BY_VALUE
                                 ? (void *)ls_host_input((uint64_t)argument->offset)
                                 : &call->pointers[i];
    }
}

static void lay_out(course *track) {
    const uint32_t count = track->pass->buffer_count;
    size_t shared = 0, own = 0;
    for (uint32_t i = 0; i < count; i++)
        *(is_copied(track, i) ? &own : &shared) += room_for(&track->buffers[i]);
    track->call_count = own ? MIN(MOST_CALLS, MAX(1, LAP_BYTES / own)) : MOST_CALLS;
    if (links_values_to_buffers(track->pass)) track->call_count = 1;
    const ls_host_buffer result = {.size = track->pass->result_room};
    track->size = track->call_count * (sizeof(lap_call) + count * sizeof(char *) + own) + shared +
                  room_for(&result);
    track->memory = ls_host_map(track->size, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    track->calls = (lap_call *)track->memory;
    char **addresses = (char **)(track->calls + track->call_count);
    char *next = (char *)(addresses + track->call_count * count);
    for (lap_call *call = track->calls; call < track->calls + track->call_count;
         call++, addresses += count) {
        call->buffers = addresses;
        for (uint32_t i = 0; i < count; i++) {
            const ls_host_buffer *buffer = &track->buffers[i];
            call->buffers[i] =
                call == track->calls || is_copied(track, i)
                    ? memcpy(take_room(&next, buffer), ls_host_input(buffer->input), buffer->size)
                    : track->calls->buffers[i];
        }
        point_at_buffers(call, track->pass);
        ls_links_to_addresses(track->module, track->pass, call->buffers);
    }
    track->result = take_room(&next, &result);
}

static void restore(const course *track) {
    for (const lap_call *call = track->calls; call < track->calls + track->call_count; call++) {
        for (uint32_t i = 0; i < track->pass->buffer_count; i++)
            if (track->changed[i])
                memcpy(call->buffers[i], ls_host_input(track->buffers[i].input),
                       track->buffers[i].size);
        ls_links_to_addresses(track->module, track->pass, call->buffers);
    }
}

/* The volatile keeps the compiler from treating the empty thunk differently. */
static double lap(const course *track, volatile ls_host_thunk thunk, size_t call_count) {
    const double start = ls_host_seconds_on(CLOCK_MONOTONIC);
    for (size_t i = 0; i < call_count; i++)
        thunk(track->module->targets[LS_HOST_FORWARD], track->calls[i].arguments, track->result);
    return ls_host_seconds_on(CLOCK_MONOTONIC) - start;
}

static void do_nothing(void (*target)(void), void *const *arguments, void *result) {
    (void)target, (void)arguments, (void)result;
}

/* Interruptions only ever lengthen a lap, so the quickest one is taken. */
double ls_stopwatch_run(const ls_module *module, const ls_host_job *job) {
    const ls_host_plan *plan = ls_host_input(job->plan);
    const ls_host_thunk thunk = module->thunks[LS_HOST_FORWARD];
    course track = {.pass = &plan->passes[LS_HOST_FORWARD],
                    .buffers = ls_host_input(plan->passes[LS_HOST_FORWARD].buffers),
                    .changed = ls_host_reply_of(job) + plan->passes[LS_HOST_FORWARD].changed,
                    .module = module};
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
