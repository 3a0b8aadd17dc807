#include "worker/host/job.h"

#include "worker/host/arena.h"
#include "worker/host/host.h"
#include "worker/host/links.h"
#include "worker/host/modes.h"
#include "worker/host/probes.h"
#include "worker/host/stopwatch.h"
#include <errno.h>
#include <malloc.h>
#include <string.h>

enum { SCRIBBLED_STACK = 1 << 14 };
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

/* Returns errno. */
static int invoke(ls_host_thunk thunk, void (*target)(void), const call *current) {
    const unsigned char byte = scribbles[ls_board->serial / 2 % sizeof scribbles];
    /* malloc() fills with the complement of this byte. Zero would turn that off. */
    mallopt(M_PERTURB, byte == UINT8_MAX ? 1 : UINT8_MAX - byte);
    errno = 0;
    scribble_stack(byte);
    thunk(target, current->arguments, current->reply + current->pass->result);
    const int errno_after = errno;
    mallopt(M_PERTURB, 0);
    return errno_after;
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

static bool run_pass(const ls_module *module, const ls_host_job *job, uint32_t pass) {
    call current;
    current.plan = ls_host_input(job->plan);
    current.pass = &current.plan->passes[pass];
    current.buffers = ls_host_input(current.pass->buffers);
    current.reply = ls_host_reply_of(job);
    ls_host_reply *reply = (ls_host_reply *)current.reply;
    ls_board->pass = pass;
    place_arguments(&current, job->placement);
    ls_links_to_addresses(module, current.pass, current.placed);
    const int errno_after = invoke(module->thunks[pass], module->target, &current);
    if (pass == LS_HOST_FORWARD) reply->errno_after = errno_after;
    ls_host_failure failure = {.cause = LS_HOST_LEFT_BUFFER, .access = LS_HOST_WROTE};
    if (ls_arenas_find_damage(&failure)) {
        ls_board->failure = failure;
        return false;
    }
    if (current.pass->returning != LS_HOST_RETURNS_BYTES) describe_returned_pointer(&current);
    ls_links_to_targets(module, current.pass, current.placed);
    reply->changes_buffers |= collect_buffers(&current);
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
    ls_modes_enter(reply, job->rounding);
    bool is_intact = true;
    for (uint32_t pass = 0; pass < plan->pass_count && is_intact; pass++)
        is_intact = run_pass(module, job, pass);
    if (is_intact && job->timing > 0) reply->seconds = ls_stopwatch_run(module, job);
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
        const bool is_sent =
            !may_differ || !plan->pass_count || may_differ(variable->address, variable->size);
        *next++ = (char)is_sent;
        if (is_sent) memcpy(next, variable->address, variable->size);
        next += variable->size;
    }
}
