/* The outcomes of jobs that returned. They share with the request all that did not change. */
#include "path/compiled/batch.h"

#include "path/compiled/convention.h"
#include "path/compiled/marshal.h"
#include "path/compiled/memory/read.h"
#include "path/compiled/sweep.h"
#include "value/tensor.h"
#include <inttypes.h>
#include <string.h>

static const ls_host_argument *arguments_of(const ls_answer *answer, int pass) {
    return ls_batch_at(answer->batch, answer->plan->passes[pass].arguments);
}

static const ls_value *given_arg(const ls_answer *answer, size_t position) {
    return ls_item(ls_call_args(answer->request->call), position);
}

/* Reads an argument of a pass that has the type and shape of the forward one at `like`. */
static ls_value *read_like_arg(const ls_answer *answer, int pass, size_t position, size_t like) {
    const ls_type *type = ls_callee_parameter(answer->callee, like)->type;
    if (pass == LS_HOST_FORWARD || ls_type_is_buffer(type))
        return ls_answer_read(answer, pass, position, type, given_arg(answer, like));
    /* The gradient of what is passed by value. */
    return ls_unmarshal(ls_answer_bytes(answer, pass, position), type, NULL);
}

static ls_value *empty_dict(void) { return ls_container(LS_DICT, 0, NULL); }

/* Results */

static ls_value *returned_pointer(bool *is_unread, const ls_answer *answer,
                                  const ls_host_pass *pass) {
    const char *text = answer->reply + pass->result + sizeof(ls_host_pointer);
    const ls_host_pointer pointer = *(const ls_host_pointer *)(answer->reply + pass->result);
    const size_t room = pass->result_room - sizeof pointer;
    if (pointer.is_null) return ls_null();
    if (pass->returning == LS_HOST_RETURNS_ARRAY) {
        const ls_type *element = answer->callee->forward->result->element;
        return ls_tensor(element->dtype, LS_SHAPE((int64_t)(room / element->size)), text);
    }
    if (pointer.has_text && pointer.length <= room) return ls_string_n(text, pointer.length);
    LS_AUTO_TEXT description = {0};
    if (pointer.has_text) {
        ls_text_add_bytes(&description, text, room);
        ls_text_printf(&description, "... (%" PRIu64 " bytes with hash %016" PRIx64 ")",
                       pointer.length, pointer.hash);
    }
    const ls_piece *piece = ls_answer_buffer_piece(answer, LS_HOST_FORWARD, pointer.buffer);
    if (piece && !description.length)
        ls_text_add_address(&description, piece, (int64_t)pointer.offset);
    *is_unread = !description.length;
    if (*is_unread) ls_text_add(&description, "a pointer outside the arguments");
    return description.failed ? NULL : ls_string_n(description.data, description.length);
}

static ls_value *result_of(bool *is_unread, const ls_answer *answer) {
    const ls_host_pass *pass = &answer->plan->passes[LS_HOST_FORWARD];
    if (pass->returning != LS_HOST_RETURNS_BYTES) return returned_pointer(is_unread, answer, pass);
    return ls_unmarshal(answer->reply + pass->result, answer->callee->forward->result, NULL);
}

/* Globals */

ls_value *ls_answer_globals(const ls_answer *answer, const ls_value *committed) {
    const ls_callee *callee = answer->callee;
    const char *start = answer->reply + answer->plan->variables, *next = start;
    bool any_sent = !committed;
    for (size_t i = 0; i < callee->global_count; next += 1 + callee->globals[i++].size)
        any_sent |= *next != 0;
    if (!any_sent) return ls_value_ref(committed);
    LS_AUTO(ls_value) *globals = empty_dict();
    next = start;
    for (size_t i = 0; i < callee->global_count; next += 1 + callee->globals[i++].size) {
        const ls_global *global = &callee->globals[i];
        if (!global->is_comparable) continue;
        ls_value *value = !*next         ? ls_value_ref(ls_field(committed, global->name))
                          : global->type ? ls_unmarshal(next + 1, global->type, NULL)
                                         : ls_bytes(next + 1, global->size);
        if (ls_put_field(globals, global->name, value) != LS_OK) return NULL;
    }
    return LS_TAKE(globals);
}

/* Arguments afterwards */

static ls_value *arg_after(const ls_answer *answer, const ls_value *earlier, size_t position) {
    const ls_value *given = given_arg(answer, position);
    const bool has_pieces = ls_answer_argument_piece(answer, LS_HOST_FORWARD, position);
    if (has_pieces ? !ls_answer_has_changed(answer, LS_HOST_FORWARD, position)
                   : !ls_tensor_rank(given))
        return ls_value_ref(given);
    const ls_host_argument *arguments = arguments_of(answer, LS_HOST_FORWARD);
    /* Aliases stay aliases. */
    for (size_t i = 0; i < position && ls_value_kind(given) == LS_TENSOR; i++) {
        const ls_value *other = ls_item(earlier, i);
        if (memcmp(&arguments[i], &arguments[position], sizeof *arguments) == 0 &&
            ls_tensor_count(other) == ls_tensor_count(given) &&
            ls_tensor_dtype(other) == ls_tensor_dtype(given))
            return ls_tensor_view_of(other, ls_tensor_dtype(given), ls_tensor_rank(given),
                                     ls_tensor_shape(given), NULL, ls_tensor_data(other));
    }
    return read_like_arg(answer, LS_HOST_FORWARD, position, position);
}

/* Where the backward pass has written to a const argument, that argument shows it. */
static bool add_backward_writes(ls_value *args, const ls_answer *answer) {
    const ls_callee *callee = answer->callee;
    for (size_t i = 0; i < callee->backward->count; i++) {
        const ls_binding binding = callee->bindings[i];
        if (binding.role != LS_ROLE_ARGUMENT ||
            !ls_answer_has_changed(answer, LS_HOST_BACKWARD, i) ||
            callee->backward->parameters[i].direction != LS_IN)
            continue;
        if (ls_replace(args, binding.argument,
                       read_like_arg(answer, LS_HOST_BACKWARD, i, binding.argument)) != LS_OK)
            return false;
    }
    return true;
}

static ls_value *args_after(const ls_answer *answer) {
    LS_AUTO(ls_value) *args = ls_container_for(LS_TUPLE, answer->callee->forward->count);
    for (size_t i = 0; i < answer->callee->forward->count; i++)
        if (ls_append(args, arg_after(answer, args, i)) != LS_OK) return NULL;
    if (answer->request->output_gradients && !add_backward_writes(args, answer)) return NULL;
    return LS_TAKE(args);
}

static ls_value *call_after(const ls_answer *answer, const ls_value *committed) {
    const ls_host_reply *reply = (const ls_host_reply *)answer->reply;
    const ls_value *call = answer->request->call;
    const bool any_changed = reply->changes_buffers;
    if (!any_changed && !answer->callee->global_count) return ls_value_ref(call);
    return ls_call_from_parts(any_changed ? args_after(answer) : ls_value_ref(ls_call_args(call)),
                              ls_value_ref(ls_call_kwargs(call)),
                              ls_answer_globals(answer, committed));
}

/* Gradients */

static ls_value *gradient_of(const ls_answer *answer, size_t argument) {
    const ls_callee *callee = answer->callee;
    const ls_direction direction = callee->checked->parameters[argument].direction;
    if (callee->returned_gradient == (int64_t)argument)
        return ls_unmarshal(answer->reply + answer->plan->passes[LS_HOST_BACKWARD].result,
                            ls_callee_parameter(callee, argument)->type, NULL);
    for (size_t i = 0; i < callee->backward->count && direction != LS_OUT; i++) {
        const ls_binding binding = callee->bindings[i];
        /* Through a const pointer, the gradient of an in/out argument only comes in. */
        const bool goes_out =
            direction == LS_IN || callee->backward->parameters[i].direction != LS_IN;
        if (binding.role == LS_ROLE_GRADIENT && binding.argument == argument && goes_out &&
            arguments_of(answer, LS_HOST_BACKWARD)[i].passing == LS_HOST_BY_POINTER)
            return read_like_arg(answer, LS_HOST_BACKWARD, i, argument);
    }
    return ls_null();
}

static ls_value *gradients_of(const ls_answer *answer) {
    LS_AUTO(ls_value) *gradients = ls_container_for(LS_TUPLE, answer->callee->forward->count);
    for (size_t i = 0; i < answer->callee->forward->count; i++)
        if (ls_append(gradients, gradient_of(answer, i)) != LS_OK) return NULL;
    return ls_call_from_parts(LS_TAKE(gradients), empty_dict(), empty_dict());
}

/* The floating-point environment */

static void add_rounding_change(ls_text *text, const char *unit, uint8_t before, uint8_t after) {
    static const char *const names[] = {"nearest", "up", "down", "toward zero"};
    if (before == after) return;
    ls_text_printf(text, "%s%srounding mode from %s to %s", text->length ? ", " : "", unit,
                   names[before % LS_LENGTH_OF(names)], names[after % LS_LENGTH_OF(names)]);
}

static void add_switch_change(ls_text *text, const char *name, uint8_t before, uint8_t after) {
    if (before == after) return;
    ls_text_printf(text, "%s%s from %s", text->length ? ", " : "", name,
                   after ? "off to on" : "on to off");
}

static void add_mode_changes(ls_text *text, ls_host_modes before, ls_host_modes after) {
    add_rounding_change(text, "", before.rounding, after.rounding);
    if (after.x87_rounding != after.rounding || before.rounding == after.rounding)
        add_rounding_change(text, "x87 ", before.x87_rounding, after.x87_rounding);
    add_switch_change(text, "flush-to-zero", before.flush_to_zero, after.flush_to_zero);
    add_switch_change(text, "denormals-are-zero", before.denormals_are_zero,
                      after.denormals_are_zero);
}

ls_outcome *ls_answer_returned(const ls_answer *answer) {
    const ls_host_reply reply = *(const ls_host_reply *)answer->reply;
    LS_AUTO(ls_outcome) *outcome = ls_outcome_new(LS_RETURNED);
    if (!outcome) return NULL;
    outcome->seconds = reply.seconds;
    outcome->errno_after = reply.errno_after;
    outcome->overflowed = reply.overflowed != 0;
    outcome->changes_state = reply.changes_state != 0;
    outcome->took_a_process = reply.ends_runner != 0;
    outcome->was_disturbed = reply.was_disturbed != 0;
    if (answer->request->sweep) ls_answer_fill_sweep(answer);
    if (!ls_answer_add_convention(outcome, answer)) return NULL;
    if (memcmp(&reply.modes_before, &reply.modes_after, sizeof reply.modes_after) != 0) {
        LS_AUTO_TEXT changes = {0};
        add_mode_changes(&changes, reply.modes_before, reply.modes_after);
        if (!(outcome->fp_env = ls_text_take(&changes))) return NULL;
    }
    return LS_TAKE(outcome);
}

ls_outcome *ls_answer_outcome(const ls_answer *answer, const ls_value *committed) {
    ls_host_failure stray;
    for (int pass = 0; answer->callee->has_junk && pass < (int)answer->plan->pass_count; pass++)
        if (ls_answer_find_stray_write(&stray, answer, pass))
            return ls_answer_failure(answer, &stray, pass == LS_HOST_BACKWARD);
    LS_AUTO(ls_outcome) *outcome = ls_answer_returned(answer);
    if (!outcome) return NULL;
    if (answer->request->output_gradients && !(outcome->gradients = gradients_of(answer)))
        return NULL;
    outcome->result = result_of(&outcome->result_is_unread, answer);
    outcome->after = call_after(answer, committed);
    return outcome->result && outcome->after ? LS_TAKE(outcome) : NULL;
}
