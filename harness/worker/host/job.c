#include "worker/host/job.h"

#include "worker/host/abi/abi.h"
#include "worker/host/arena.h"
#include "worker/host/hooks/coverage.h"
#include "worker/host/hooks/probes.h"
#include "worker/host/host.h"
#include "worker/host/links.h"
#include "worker/host/modes.h"
#include "worker/host/sequence.h"
#include "worker/host/stopwatch.h"
#include "worker/host/sweep.h"
#include "worker/host/threads/openmp.h"
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <string.h>

enum { SCRIBBLED_STACK = 1 << 14, SHORT_BATCH = 16 };
#define FNV_BASIS UINT64_C(0xCBF29CE484222325)
#define FNV_PRIME UINT64_C(0x100000001B3)

/* What uninitialised memory holds, by turns. As floats these are large, of both signs, zero and
 * NaN, so that no sum absorbs them all. Their number is prime, to fall in with no batch's rhythm.
 */
static const unsigned char scribbles[] = {0x4B, 0x00, 0xC7, 0x55, 0xFF, 0xD3, 0x7E};

/* One pass of a job in progress. */
typedef struct call {
    const ls_host_plan *plan;
    const ls_host_pass *pass;
    const ls_host_buffer *buffers;
    char *reply;
    char *const *placed;
    void *pointers[LS_HOST_MAX_ARGUMENTS];
    void *arguments[LS_HOST_MAX_ARGUMENTS];
} call;

void ls_job_begin(const ls_host_job *job) {
    /* It takes a system call, which code that has never printed is spared in a long batch. */
    if (ls_board->has_printed || ls_board->finished == 0 || ls_board->job_count <= SHORT_BATCH)
        ls_host_clear_output();
    ls_board->pass = LS_HOST_FORWARD;
    ls_board->timeout = job->timeout;
    ls_board->serial++;
}

void ls_job_end(void) { ls_board->serial++; }

static const void *initial_contents(const call *current, const ls_host_buffer *buffer) {
    const char *changed = current->reply + current->plan->passes[LS_HOST_FORWARD].changed;
    if (buffer->follows == LS_HOST_NONE || !changed[buffer->follows])
        return ls_host_input(buffer->input);
    const ls_host_buffer *forward = ls_host_input(current->plan->passes[LS_HOST_FORWARD].buffers);
    return current->reply + forward[buffer->follows].output + buffer->input -
           forward[buffer->follows].input;
}

static void place_arguments(call *current, ls_host_placement placement) {
    current->placed = ls_arenas_place(current->buffers, current->pass->buffer_count, placement);
    for (uint32_t i = 0; i < current->pass->buffer_count; i++) {
        const ls_host_buffer *buffer = &current->buffers[i];
        memcpy(current->placed[i], initial_contents(current, buffer), buffer->size);
    }
    const ls_host_argument *arguments = ls_host_input(current->pass->arguments);
    for (uint32_t i = 0; i < current->pass->argument_count; i++) {
        const ls_host_argument *argument = &arguments[i];
        current->pointers[i] = NULL;
        current->arguments[i] = &current->pointers[i];
        switch (argument->passing) {
        case LS_HOST_NULL: break;
        case LS_HOST_BY_POINTER:
            current->pointers[i] = current->placed[argument->buffer] + argument->offset;
            break;
        case LS_HOST_BY_VALUE:
            current->arguments[i] = (void *)ls_host_input((uint64_t)argument->offset);
            break;
        case LS_HOST_FORWARD_RESULT:
            current->arguments[i] = current->reply + current->plan->passes[LS_HOST_FORWARD].result;
            break;
        }
    }
}

__attribute__((noinline)) static void scribble_stack(unsigned char byte) {
    unsigned char below[SCRIBBLED_STACK];
    memset(below, byte, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
}

static void scribble_memory(void) {
    const unsigned char byte = scribbles[ls_board->serial / 2 % sizeof scribbles];
    /* malloc() fills with the complement of this byte. Zero would turn that off. */
    mallopt(M_PERTURB, byte == UINT8_MAX ? 1 : UINT8_MAX - byte);
    errno = 0;
    scribble_stack(byte);
}

static void invoke(const ls_module *module, const ls_host_job *job, uint32_t pass, call *current) {
    ls_host_reply *reply = (ls_host_reply *)current->reply;
    const ls_abi_call checked = {module->thunks[pass], module->targets[pass],
                                 &current->pass->convention, current->arguments,
                                 current->reply + current->pass->result};
    const ls_host_function target = ls_abi_enter(&reply->junked_place, &checked, job->junked);
    ls_openmp_enter(job->team);
    scribble_memory();
    if (job->sweep)
        ls_sweep_run(&checked, job);
    else
        checked.thunk(target, checked.arguments, checked.result);
    if (pass == LS_HOST_FORWARD) reply->errno_after = errno;
    if (ls_abi_leave(&reply->breach)) reply->breach.in_backward = pass == LS_HOST_BACKWARD;
    mallopt(M_PERTURB, 0);
    ls_openmp_leave(job->team);
}

static void copy_text(ls_host_pointer *result, size_t room, const char *text, size_t limit) {
    result->length = strnlen(text, limit);
    result->has_text = result->length < limit;
    result->hash = FNV_BASIS;
    for (size_t i = 0; i < result->length; i++)
        result->hash = (result->hash ^ (unsigned char)text[i]) * FNV_PRIME;
    memcpy(result + 1, text, result->length < room ? result->length : room);
}

static void describe_returned_pointer(const call *current) {
    ls_host_pointer *result = (ls_host_pointer *)(current->reply + current->pass->result);
    const char *pointer;
    memcpy(&pointer, result, sizeof pointer);
    *result = (ls_host_pointer){.is_null = !pointer, .buffer = LS_HOST_NONE};
    size_t readable = PTRDIFF_MAX;
    ls_host_failure where;
    if (ls_arenas_locate(&where, pointer)) {
        const uint64_t size = current->buffers[where.buffer].size;
        result->buffer = where.buffer;
        result->offset = (uint64_t)where.offset;
        readable = result->offset < size ? size - result->offset : 0;
    }
    if (pointer && current->pass->returning == LS_HOST_RETURNS_STRING)
        copy_text(result, current->pass->result_room - sizeof *result, pointer, readable);
    if (pointer && current->pass->returning == LS_HOST_RETURNS_ARRAY)
        memcpy(result + 1, pointer, current->pass->result_room - sizeof *result);
}

/* Returns whether any has changed. */
static bool collect_buffers(const call *current) {
    char *changed = current->reply + current->pass->changed;
    bool any_changed = false;
    for (uint32_t i = 0; i < current->pass->buffer_count; i++) {
        const ls_host_buffer *buffer = &current->buffers[i];
        changed[i] = (char)(memcmp(current->placed[i], initial_contents(current, buffer),
                                   buffer->size) != 0);
        if (!changed[i]) continue;
        memcpy(current->reply + buffer->output, current->placed[i], buffer->size);
        any_changed = true;
    }
    return any_changed;
}

static void find_call(call *current, const ls_host_job *job, uint32_t pass, char *reply) {
    current->plan = ls_host_input(job->plan);
    current->pass = &current->plan->passes[pass];
    current->buffers = ls_host_input(current->pass->buffers);
    current->reply = reply;
}

static void begin_call(call *current, const ls_module *module, const ls_host_job *job,
                       uint32_t pass, char *reply) {
    find_call(current, job, pass, reply);
    place_arguments(current, job->placement);
    ls_links_to_addresses(module, current->pass, current->placed);
}

static bool check_canaries(ls_host_failure *failure) {
    ls_host_failure damage = {.cause = LS_HOST_LEFT_BUFFER, .access = LS_HOST_WROTE};
    if (!ls_arenas_find_damage(&damage)) return true;
    *failure = damage;
    return false;
}

static void read_back(const ls_module *module, const call *current) {
    ls_links_to_targets(module, current->pass, current->placed);
    ((ls_host_reply *)current->reply)->changes_buffers |= collect_buffers(current);
}

static bool end_call(ls_host_failure *failure, const ls_module *module, const call *current) {
    if (!check_canaries(failure)) return false;
    if (current->pass->returning != LS_HOST_RETURNS_BYTES) describe_returned_pointer(current);
    read_back(module, current);
    return true;
}

static bool run_pass(const ls_module *module, const ls_host_job *job, uint32_t pass) {
    call current;
    ls_board->pass = pass;
    begin_call(&current, module, job, pass, ls_host_reply_of(job));
    invoke(module, job, pass, &current);
    return end_call(&ls_board->failure, module, &current);
}

bool ls_job_repeat(ls_host_failure *failure, const ls_module *module, const ls_host_job *job,
                   char *reply, _Atomic bool *is_in_call) {
    call current;
    begin_call(&current, module, job, LS_HOST_FORWARD, reply);
    atomic_store_explicit(is_in_call, true, memory_order_relaxed);
    module->thunks[LS_HOST_FORWARD](module->targets[LS_HOST_FORWARD], current.arguments,
                                    reply + current.pass->result);
    atomic_store_explicit(is_in_call, false, memory_order_relaxed);
    return end_call(failure, module, &current);
}

bool ls_job_check_canaries(void) { return check_canaries(&ls_board->failure); }

char *const *ls_job_call_turn(const ls_module *module, const ls_host_job *job,
                              const ls_turn_call *turn) {
    call current;
    ls_host_reply *reply = (ls_host_reply *)ls_host_reply_of(job);
    *reply = (ls_host_reply){0};
    begin_call(&current, module, job, LS_HOST_FORWARD, (char *)reply);
    if (turn->object) {
        void **slot = current.arguments + turn->object_at;
        memmove(slot + 1, slot, (current.pass->argument_count - turn->object_at) * sizeof *slot);
        *slot = turn->object;
    }
    void *result = turn->result ? turn->result : current.reply + current.pass->result;
    ls_openmp_enter(job->team);
    if (!turn->seconds) scribble_memory();
    const double start = turn->seconds ? ls_host_seconds_on(CLOCK_MONOTONIC) : 0;
    turn->step->thunk(turn->step->target, current.arguments, result);
    reply->errno_after = errno;
    if (turn->seconds) *turn->seconds += ls_host_seconds_on(CLOCK_MONOTONIC) - start;
    mallopt(M_PERTURB, 0);
    ls_openmp_leave(job->team);
    if (!ls_job_check_canaries()) return NULL;
    if (current.pass->returning != LS_HOST_RETURNS_BYTES) describe_returned_pointer(&current);
    return current.placed;
}

bool ls_job_finish_turn(const ls_module *module, const ls_host_job *job, char *const *placed) {
    call current;
    find_call(&current, job, LS_HOST_FORWARD, ls_host_reply_of(job));
    current.placed = placed;
    if (!ls_job_check_canaries()) return false;
    read_back(module, &current);
    return true;
}

bool ls_job_run(const ls_module *module, const ls_host_job *job) {
    const ls_host_plan *plan = ls_host_input(job->plan);
    const ls_host_setting *settings = ls_host_input(plan->settings);
    for (uint32_t i = 0; i < plan->setting_count; i++) {
        const ls_module_variable *variable = &module->variables[settings[i].variable];
        const void *value = ls_host_input(settings[i].input);
        if (memcmp(variable->address, value, variable->size) != 0)
            memcpy(variable->address, value, variable->size);
    }
    ls_host_reply *reply = (ls_host_reply *)ls_host_reply_of(job);
    *reply = (ls_host_reply){0};
    ls_probes_begin(job);
    ls_coverage_begin(module, job);
    ls_modes_enter(reply, job->rounding);
    bool is_intact = !plan->turn_count || ls_sequence_run(module, job);
    for (uint32_t pass = 0; pass < plan->pass_count && is_intact; pass++)
        is_intact = run_pass(module, job, pass);
    if (is_intact && plan->pass_count && job->timing > 0)
        reply->seconds = ls_stopwatch_run(module, job);
    ls_modes_leave(reply);
    return is_intact;
}

void ls_job_report_variables(const ls_module *module, const ls_host_job *job,
                             bool (*may_differ)(const char *start, size_t size)) {
    const ls_host_plan *plan = ls_host_input(job->plan);
    char *next = ls_host_reply_of(job) + plan->variables;
    for (size_t i = 0; i < module->variable_count; i++) {
        const ls_module_variable *variable = &module->variables[i];
        if (!variable->address) continue;
        const bool is_sent = !may_differ || !(plan->pass_count || plan->turn_count) ||
                             may_differ(variable->address, variable->size);
        *next++ = (char)is_sent;
        if (is_sent) memcpy(next, variable->address, variable->size);
        next += variable->size;
    }
}
