#include "path/compiled/batch.h"

#include "base/error.h"
#include "path/compiled/marshal.h"
#include "path/trace/journal.h"
#include "value/tensor.h"
#include <string.h>

enum {
    ALIGNMENT = 64,        /* Enough for any vector that is passed by value. */
    BATCH_BYTES = 1 << 24, /* A batch that has reached this takes no further request. */
    STRING_ROOM = 1 << 12, /* For a returned string; the rest of a longer one is hashed. */
    ARRAY_ROOM = 1 << 28,  /* The most for what another returned pointer points to. */
    SHOWN_VALUE_WIDTH = 80,
};

_Static_assert((int)LS_ROUND_TO_ZERO == LS_HOST_TO_ZERO && (int)LS_ROUND_UP == LS_HOST_UP &&
                   (int)LS_PLACE_AT_START == LS_HOST_AT_START &&
                   (int)LS_PLACE_UNALIGNED == LS_HOST_UNALIGNED,
               "the worker's enums mirror the session's");

typedef struct pass_draft {
    ls_host_pass *pass;
    ls_host_argument arguments[LS_HOST_MAX_ARGUMENTS];
    ls_host_buffer buffers[LS_HOST_MAX_ARGUMENTS];
} pass_draft;

/* The plan of one request, while it is laid out. */
typedef struct planner {
    ls_batch *batch;
    const ls_callee *callee;
    const ls_request *request;
    const ls_value *args;
    ls_host_plan plan;
    pass_draft forward, backward;
    ls_error *error;
} planner;

static size_t aligned(size_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

/* Appends `data`, or zeroes if that is NULL. */
static ls_status add_input(uint64_t *out, ls_batch *batch, const void *data, size_t size,
                           ls_error *error) {
    const size_t start = aligned(batch->length);
    if (size > PTRDIFF_MAX || !LS_GROW(batch->inputs, batch->capacity, start + size + 1))
        return ls_fail_memory(error);
    if (data)
        memcpy(batch->inputs + start, data, size);
    else
        memset(batch->inputs + start, 0, size);
    batch->length = start + size;
    *out = start;
    return LS_OK;
}

static uint64_t add_output(planner *work, size_t size) {
    const size_t start = work->plan.reply_size;
    work->plan.reply_size = aligned(start + size);
    return start;
}

static ls_status fail_misfit(const planner *work, const char *name, const ls_type *type,
                             const ls_value *value) {
    LS_AUTO_TEXT shown = {0};
    ls_text_add_value(&shown, value, SHOWN_VALUE_WIDTH);
    return ls_fail(work->error, LS_E_SIGNATURE, "%s of %s has type %s, and cannot take %s", name,
                   work->callee->name, type ? type->spelling : "bytes", ls_text_string(&shown));
}

static ls_status put(planner *work, uint64_t input, size_t size, const ls_parameter *parameter,
                     const ls_value *value) {
    if (ls_marshal(work->batch->inputs + input, size, parameter->type, value)) return LS_OK;
    return fail_misfit(work, parameter->name, parameter->type, value);
}

static ls_status pass_by_value(planner *work, ls_host_argument *argument,
                               const ls_parameter *parameter, const ls_value *value) {
    *argument = (ls_host_argument){.passing = LS_HOST_BY_VALUE};
    LS_TRY(add_input(&argument->offset, work->batch, NULL, parameter->type->size, work->error));
    return put(work, argument->offset, parameter->type->size, parameter, value);
}

static ls_host_buffer *add_buffer(planner *work, pass_draft *draft, size_t position,
                                  const ls_type *pointer, size_t size) {
    const uint32_t index = draft->pass->buffer_count++;
    draft->arguments[position] = (ls_host_argument){LS_HOST_BY_POINTER, index, 0};
    draft->buffers[index] = (ls_host_buffer){.size = size,
                                             .alignment = ls_pointee_alignment(pointer),
                                             .output = add_output(work, size),
                                             .follows = LS_HOST_NONE};
    return &draft->buffers[index];
}

/* The forward pass */

/* The caller's memory behind an argument; empty if no other argument can share it. */
typedef struct extent {
    uintptr_t start, end;
} extent;

static bool is_declared_alias(const ls_signature *signature, size_t position) {
    for (size_t i = 0; i < signature->alias_count; i++)
        if (signature->aliases[i].first == position || signature->aliases[i].second == position)
            return true;
    return false;
}

static extent extent_of(const planner *work, size_t position) {
    const ls_value *value = ls_item(work->args, position);
    const ls_type *type = ls_callee_parameter(work->callee, position)->type;
    if (!ls_type_is_buffer(type) || ls_value_kind(value) == LS_NULL) return (extent){0, 0};
    if (ls_value_kind(value) == LS_TENSOR && ls_tensor_is_contiguous(value)) {
        const uintptr_t start = (uintptr_t)ls_tensor_data(value);
        return (extent){start, start + ls_marshalled_size(type, value)};
    }
    /* Other values share memory only by being one object, for which its address stands. */
    const bool may_share =
        ls_value_kind(value) == LS_TENSOR || is_declared_alias(work->callee->checked, position);
    return may_share ? (extent){(uintptr_t)value, (uintptr_t)value + 1} : (extent){0, 0};
}

static bool overlap(extent left, extent right) {
    return left.start < left.end && right.start < right.end && left.start < right.end &&
           right.start < left.end;
}

/* Widens an extent to all that overlap it, directly or through others. */
static extent widen(extent whole, const extent *extents, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const extent other = extents[i];
        if (!overlap(whole, other) || (other.start >= whole.start && other.end <= whole.end))
            continue;
        return widen((extent){other.start < whole.start ? other.start : whole.start,
                              other.end > whole.end ? other.end : whole.end},
                     extents, count);
    }
    return whole;
}

/* Gives the argument at `first`, and all that share memory with it, one buffer. */
static ls_status pass_buffer(planner *work, size_t first, const extent *extents) {
    const ls_signature *signature = work->callee->forward;
    const extent whole = widen(extents[first], extents, signature->count);
    const size_t own = ls_marshalled_size(ls_callee_parameter(work->callee, first)->type,
                                          ls_item(work->args, first));
    const size_t size = whole.end - whole.start > own ? whole.end - whole.start : own;
    ls_host_buffer *buffer = add_buffer(work, &work->forward, first,
                                        ls_callee_parameter(work->callee, first)->type, size);
    LS_TRY(add_input(&buffer->input, work->batch, NULL, size, work->error));
    for (size_t i = first; i < signature->count; i++) {
        if (i != first && !overlap(whole, extents[i])) continue;
        const ls_parameter *parameter = ls_callee_parameter(work->callee, i);
        const ls_value *value = ls_item(work->args, i);
        const size_t offset = extents[i].start - whole.start;
        const size_t part = i == first ? own : ls_marshalled_size(parameter->type, value);
        if (offset + part > size) return fail_misfit(work, parameter->name, parameter->type, value);
        work->forward.arguments[i] = work->forward.arguments[first];
        work->forward.arguments[i].offset = offset;
        if (ls_pointee_alignment(parameter->type) > buffer->alignment)
            buffer->alignment = ls_pointee_alignment(parameter->type);
        LS_TRY(put(work, buffer->input + offset, part, parameter, value));
    }
    return LS_OK;
}

static ls_status plan_forward(planner *work) {
    const ls_signature *signature = work->callee->forward;
    if (ls_length(work->args) != signature->count)
        return ls_fail(work->error, LS_E_SIGNATURE, "%s takes %zu arguments, not %zu",
                       work->callee->name, signature->count, ls_length(work->args));
    extent extents[LS_HOST_MAX_ARGUMENTS];
    for (size_t i = 0; i < signature->count; i++) {
        extents[i] = extent_of(work, i);
        work->forward.arguments[i] = (ls_host_argument){.passing = LS_HOST_NULL};
    }
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *parameter = ls_callee_parameter(work->callee, i);
        const ls_value *value = ls_item(work->args, i);
        ls_host_argument *argument = &work->forward.arguments[i];
        if (!ls_type_is_buffer(parameter->type))
            LS_TRY(pass_by_value(work, argument, parameter, value));
        else if (argument->passing == LS_HOST_NULL && ls_value_kind(value) != LS_NULL)
            LS_TRY(pass_buffer(work, i, extents));
    }
    return LS_OK;
}

/* The backward pass */

static ls_status pass_gradient(planner *work, size_t position, size_t size, const ls_value *value) {
    const ls_parameter *parameter = &work->callee->backward->parameters[position];
    ls_host_buffer *buffer = add_buffer(work, &work->backward, position, parameter->type, size);
    LS_TRY(add_input(&buffer->input, work->batch, NULL, size, work->error));
    return put(work, buffer->input, size, parameter, value);
}

static ls_status pass_result_gradient(planner *work, size_t position) {
    const ls_parameter *parameter = &work->callee->backward->parameters[position];
    const ls_value *gradient = ls_item(work->request->output_gradients, 0);
    if (ls_type_is_buffer(parameter->type))
        return pass_gradient(work, position, work->callee->forward->result->size, gradient);
    return pass_by_value(work, &work->backward.arguments[position], parameter, gradient);
}

static ls_status pass_bound_argument(planner *work, size_t position, ls_binding binding) {
    const ls_parameter *parameter = &work->callee->backward->parameters[position];
    const ls_value *value = ls_item(work->args, binding.argument);
    const ls_host_argument *forward = &work->forward.arguments[binding.argument];
    const ls_direction direction = work->callee->checked->parameters[binding.argument].direction;
    if (forward->passing == LS_HOST_NULL) return LS_OK;
    if (!ls_type_is_buffer(parameter->type))
        return pass_by_value(work, &work->backward.arguments[position], parameter, value);
    const size_t size =
        ls_marshalled_size(ls_callee_parameter(work->callee, binding.argument)->type, value);
    if (binding.role == LS_ROLE_GRADIENT) {
        const ls_value *of_outputs = ls_item(work->request->output_gradients, 1);
        return pass_gradient(work, position, size,
                             direction == LS_IN ? NULL : ls_item(of_outputs, binding.argument));
    }
    ls_host_buffer *buffer = add_buffer(work, &work->backward, position, parameter->type, size);
    buffer->input = work->forward.buffers[forward->buffer].input + forward->offset;
    if (direction != LS_IN) buffer->follows = forward->buffer;
    return LS_OK;
}

static ls_status plan_backward(planner *work) {
    for (size_t i = 0; i < work->callee->backward->count; i++) {
        const ls_binding binding = work->callee->bindings[i];
        work->backward.arguments[i] = (ls_host_argument){.passing = LS_HOST_NULL};
        if (binding.role == LS_ROLE_RESULT)
            work->backward.arguments[i].passing = LS_HOST_FORWARD_RESULT;
        else if (binding.role == LS_ROLE_RESULT_GRADIENT)
            LS_TRY(pass_result_gradient(work, i));
        else
            LS_TRY(pass_bound_argument(work, i, binding));
    }
    return LS_OK;
}

/* Plans */

static ls_host_returning returning_of(const ls_type *result) {
    if (!ls_type_is_buffer(result)) return LS_HOST_RETURNS_BYTES;
    const bool is_string = ls_type_is_spelled(result->element, "char");
    return is_string ? LS_HOST_RETURNS_STRING : LS_HOST_RETURNS_POINTER;
}

static ls_status plan_returned_array(const planner *work, ls_host_pass *pass) {
    const ls_expr *length = work->callee->checked->result_length;
    const ls_wide size = (ls_wide)ls_pointee_size(work->callee->forward->result);
    ls_wide count = 0;
    if (!ls_expr_integer(&count, length, work->args) || count < 0 || count > ARRAY_ROOM / size)
        return ls_fail(work->error, LS_E_ARGUMENT,
                       "result[%s] has no length for some arguments, or too great a one: bound "
                       "them with --arg",
                       ls_expr_text(length));
    pass->returning = LS_HOST_RETURNS_ARRAY;
    pass->result_room = sizeof(ls_host_pointer) + (size_t)(count * size);
    return LS_OK;
}

static ls_status finish_pass(planner *work, const pass_draft *draft,
                             const ls_signature *signature) {
    ls_host_pass *pass = draft->pass;
    pass->argument_count = (uint32_t)signature->count;
    pass->returning = returning_of(signature->result);
    pass->result_room = signature->result->size;
    if (pass->returning != LS_HOST_RETURNS_BYTES) pass->result_room = sizeof(ls_host_pointer);
    if (pass->returning == LS_HOST_RETURNS_STRING) pass->result_room += STRING_ROOM;
    if (draft == &work->forward && pass->returning != LS_HOST_RETURNS_BYTES &&
        work->callee->checked->result_length)
        LS_TRY(plan_returned_array(work, pass));
    pass->result = add_output(work, pass->result_room);
    work->plan.pass_count++;
    LS_TRY(add_input(&pass->arguments, work->batch, draft->arguments,
                     pass->argument_count * sizeof *draft->arguments, work->error));
    return add_input(&pass->buffers, work->batch, draft->buffers,
                     pass->buffer_count * sizeof *draft->buffers, work->error);
}

static ls_status plan_setting(ls_host_setting *out, planner *work, const char *name,
                              const ls_value *value) {
    const ls_global *global = work->callee->globals, *end = global + work->callee->global_count;
    while (global < end && !(global->is_comparable && strcmp(global->name, name) == 0)) global++;
    if (global == end)
        return ls_fail(work->error, LS_E_ARGUMENT,
                       "the call sets the global %s, which %s does not have; a static one must be "
                       "named in the build options",
                       name, work->callee->name);
    out->variable = global->position;
    const bool is_raw = !global->type && ls_value_kind(value) == LS_BYTES;
    if (is_raw && ls_length(value) == global->size)
        return add_input(&out->input, work->batch, ls_as_string(value), global->size, work->error);
    LS_TRY(add_input(&out->input, work->batch, NULL, global->size, work->error));
    if (global->type && ls_type_has_only_numbers(global->type) &&
        ls_marshal(work->batch->inputs + out->input, global->size, global->type, value))
        return LS_OK;
    return fail_misfit(work, name, global->type, value);
}

static ls_status plan_settings(planner *work, const ls_value *globals) {
    ls_host_setting setting;
    work->plan.setting_count = (uint32_t)ls_length(globals);
    LS_TRY(add_input(&work->plan.settings, work->batch, NULL, ls_length(globals) * sizeof setting,
                     work->error));
    for (size_t i = 0; i < ls_length(globals); i++) {
        const char *name = ls_as_string(ls_key(globals, i));
        LS_TRY(plan_setting(&setting, work, name ? name : "", ls_item(globals, i)));
        memcpy(work->batch->inputs + work->plan.settings + i * sizeof setting, &setting,
               sizeof setting);
    }
    return LS_OK;
}

static ls_status plan_call(planner *work) {
    const ls_callee *callee = work->callee;
    work->args = ls_call_args(work->request->call);
    work->forward.pass = &work->plan.passes[LS_HOST_FORWARD];
    work->backward.pass = &work->plan.passes[LS_HOST_BACKWARD];
    LS_TRY(plan_settings(work, ls_call_globals(work->request->call)));
    LS_TRY(plan_forward(work));
    LS_TRY(finish_pass(work, &work->forward, callee->forward));
    if (!work->request->output_gradients) return LS_OK;
    if (!callee->backward)
        return ls_fail(work->error, LS_E_ARGUMENT, "%s has no backward function", callee->name);
    LS_TRY(plan_backward(work));
    return finish_pass(work, &work->backward, callee->backward);
}

static ls_status add_plan(uint64_t *out, ls_batch *batch, const ls_callee *callee,
                          const ls_request *request, ls_error *error) {
    planner work; /* Not zeroed: its drafts are large, and this runs for every case. */
    work.batch = batch;
    work.callee = callee;
    work.request = request;
    work.error = error;
    work.plan = (ls_host_plan){.reply_size = aligned(sizeof(ls_host_reply))};
    if (request->call) LS_TRY(plan_call(&work));
    size_t variables = 0;
    for (size_t i = 0; i < callee->global_count; i++) variables += 1 + callee->globals[i].size;
    work.plan.variables = add_output(&work, variables);
    return add_input(out, batch, &work.plan, sizeof work.plan, error);
}

ls_status ls_batch_fill(ls_batch *batch, const ls_callee *callee, const ls_request *requests,
                        size_t count, ls_error *error) {
    batch->length = batch->reply_size = batch->job_count = 0;
    uint64_t plan = 0;
    for (size_t i = 0; i < count && i < LS_BATCH_MOST_JOBS; i++) {
        if (batch->length + batch->reply_size >= BATCH_BYTES) break;
        const ls_request *request = &requests[i];
        if (i == 0 || request->call != request[-1].call ||
            request->output_gradients != request[-1].output_gradients)
            LS_TRY(add_plan(&plan, batch, callee, request, error));
        const uint64_t reply_size = ((const ls_host_plan *)ls_batch_at(batch, plan))->reply_size;
        batch->jobs[batch->job_count++] = (ls_host_job){
            .plan = plan,
            .reply = batch->reply_size,
            .journal = request->trace ? reply_size : 0,
            .timeout = request->timeout,
            .timing = request->timing,
            .rounding = (ls_host_rounding)request->rounding,
            .placement = (ls_host_placement)request->placement,
        };
        batch->reply_size += reply_size + (request->trace ? aligned(sizeof(ls_journal)) : 0);
    }
    return LS_OK;
}
