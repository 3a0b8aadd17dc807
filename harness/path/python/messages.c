#include "path/python/messages.h"

#include "base/process.h"
#include "path/compiled/marshal.h"
#include "path/trace/record.h"
#include "signature/model.h"
#include "signature/sequence/sequence.h"
#include "value/tensor.h"
#include "value/value.h"
#include <limits.h>
#include <string.h>

static ls_value *string_or_null(const char *text) { return text ? ls_string(text) : ls_null(); }

static ls_value *describe_type(const ls_type *type, unsigned bit_width);

static ls_value *describe_fields(const ls_type *type) {
    LS_AUTO(ls_value) *fields = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < type->count; i++) {
        const ls_member *member = &type->members[i];
        if ((ls_type_has_number(member->type, NULL) || ls_type_has_pointer(member->type)) &&
            ls_put_field(fields, member->name, describe_type(member->type, member->bit_width)))
            return NULL;
    }
    return LS_TAKE(fields);
}

static ls_value *describe_type(const ls_type *type, unsigned bit_width) {
    ls_value *kind = ls_string("kind");
    switch (type->kind) {
    case LS_TYPE_NUMBER:
        return ls_dict(kind, ls_string("number"), ls_string("dtype"),
                       ls_string(ls_dtype_name(type->dtype)), ls_string("bits"),
                       ls_uint(bit_width ? bit_width : CHAR_BIT * ls_dtype_size(type->dtype)));
    case LS_TYPE_ARRAY:
    case LS_TYPE_VECTOR:
        return ls_dict(kind, ls_string("array"), ls_string("length"), ls_uint(type->count),
                       ls_string("element"), describe_type(type->element, 0));
    case LS_TYPE_POINTER:
        return ls_dict(kind, ls_string("pointer"), ls_string("element"),
                       describe_type(type->element, 0));
    case LS_TYPE_FUNCTION: return ls_dict(kind, ls_string("function"));
    case LS_TYPE_STRUCT:
        return ls_dict(kind, ls_string("struct"), ls_string("fields"), describe_fields(type));
    default: return ls_dict(kind, ls_string(type->kind == LS_TYPE_STRING ? "string" : "void"));
    }
}

static ls_value *describe_signature(const ls_signature *signature) {
    static const char *const directions[] = {
        [LS_IN] = "in", [LS_INOUT] = "inout", [LS_OUT] = "out"};
    if (!signature) return ls_null();
    LS_AUTO(ls_value) *parameters = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < signature->count; i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        ls_value *described = ls_dict(
            ls_string("name"), ls_string(parameter->name), ls_string("direction"),
            ls_string(directions[parameter->direction]), ls_string("type"),
            describe_type(parameter->type, 0), ls_string("size"), ls_bool(parameter->is_size),
            ls_string("fixed"), ls_bool(parameter->fixed != NULL));
        if (ls_append(parameters, described) != LS_OK) return NULL;
    }
    return ls_dict(ls_string("result"),
                   signature->result ? describe_type(signature->result, 0) : ls_null(),
                   ls_string("parameters"), LS_TAKE(parameters));
}

static ls_value *describe_steps(const ls_sequence *sequence, const char *functions) {
    LS_AUTO_STEP_NAMES names = {0};
    if (!sequence) return ls_null();
    if (ls_step_names_read(&names, functions, NULL) != LS_OK) return NULL;
    LS_AUTO(ls_value) *steps = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < sequence->count && i < names.functions.count; i++) {
        const ls_sequence_step *step = &sequence->steps[i];
        if (ls_append(steps,
                      ls_dict(ls_string("name"), ls_string(step->name), ls_string("function"),
                              ls_string(names.functions.items[i]), ls_string("signature"),
                              describe_signature(step->signature))) != LS_OK)
            return NULL;
    }
    return LS_TAKE(steps);
}

ls_value *ls_python_greeting(const ls_python_callee *callee, const ls_signature *signature) {
    LS_AUTO(ls_value) *globals = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < callee->globals.count; i++)
        if (ls_append(globals, ls_string(callee->globals.items[i])) != LS_OK) return NULL;
    return ls_dict(ls_string("protocol"), ls_int(LS_PYTHON_PROTOCOL), ls_string("file"),
                   ls_string(callee->file), ls_string("function"), ls_string(callee->function),
                   ls_string("backward"), string_or_null(callee->backward), ls_string("signature"),
                   describe_signature(signature), ls_string("strict"), ls_bool(callee->is_strict),
                   ls_string("globals"), LS_TAKE(globals), ls_string("setup"),
                   string_or_null(callee->setup), ls_string("steps"),
                   describe_steps(signature ? signature->sequence : NULL, callee->function));
}

ls_value *ls_python_request(const ls_request *request) {
    static const char *const modes[] = {[LS_ROUND_NEAREST] = "nearest",
                                        [LS_ROUND_UP] = "up",
                                        [LS_ROUND_DOWN] = "down",
                                        [LS_ROUND_TO_ZERO] = "zero"};
    const ls_value *gradients = request->output_gradients;
    LS_AUTO(ls_value) *message =
        ls_dict(ls_string("args"), ls_value_ref(ls_call_args(request->call)), ls_string("kwargs"),
                ls_value_ref(ls_call_kwargs(request->call)), ls_string("rounding"),
                ls_string(modes[request->rounding]), ls_string("output_gradients"),
                gradients ? ls_value_ref(gradients) : ls_null());
    if (request->trace && ls_put_field(message, "trace", ls_bool(true)) != LS_OK) return NULL;
    return LS_TAKE(message);
}

static const char *text_field(const ls_reply *reply, const char *key) {
    return ls_as_string(ls_field(reply->message, key));
}

ls_status ls_python_abilities(unsigned *out, const ls_reply *reply, ls_error *error) {
    if (!reply->message) {
        LS_AUTO_TEXT ending = {0};
        ls_text_add(&ending, reply->is_late ? "did not load it in time" : "ended with ");
        if (!reply->is_late) ls_text_add_wait_status(&ending, reply->wait_status);
        return ls_fail(error, LS_E_BUILD, "the interpreter %s%s%s", ls_text_string(&ending),
                       reply->printed.length ? ":\n" : "", ls_text_string(&reply->printed));
    }
    if (text_field(reply, "error"))
        return ls_fail(error, LS_E_BUILD, "%s", text_field(reply, "error"));
    if (ls_as_int(ls_field(reply->message, "protocol")) != LS_PYTHON_PROTOCOL)
        return ls_fail(error, LS_E_FORMAT, "the interpreter does not speak protocol %d",
                       LS_PYTHON_PROTOCOL);
    *out = (ls_as_bool(ls_field(reply->message, "backward")) ? LS_CAN_BACKWARD : 0) |
           (ls_as_bool(ls_field(reply->message, "rounding")) ? LS_CAN_ROUND : 0) |
           (ls_as_bool(ls_field(reply->message, "trace")) ? LS_CAN_TRACE : 0);
    return LS_OK;
}

static ls_status read_loss(ls_outcome *outcome, const ls_reply *reply, const ls_request *request,
                           ls_error *error) {
    ls_text message = {0};
    if (reply->is_late) {
        ls_text_printf(&message, "did not return within %g s", request->timeout);
    } else {
        ls_text_add(&message, "ended the interpreter with ");
        ls_text_add_wait_status(&message, reply->wait_status);
    }
    outcome->ending = reply->is_late ? LS_TIMED_OUT : LS_CRASHED;
    outcome->message = ls_text_take(&message);
    outcome->printed = strdup(ls_text_string(&reply->printed));
    return outcome->message && outcome->printed ? LS_OK : ls_fail_memory(error);
}

/* Makes a call from the "args" and "kwargs" of `parts`. It shares with `given` what is unchanged,
 * which a recording then stores once. */
static ls_status read_call(ls_value **out, const ls_value *parts, const ls_value *given,
                           ls_error *error) {
    ls_value *args = ls_field(parts, "args");
    const ls_value *kwargs = ls_field(parts, "kwargs"), *before = ls_call_args(given);
    if (ls_value_kind(args) != LS_TUPLE || ls_length(args) != ls_length(before) ||
        ls_value_kind(kwargs) != LS_DICT)
        return ls_fail(error, LS_E_FORMAT, "a reply lacks a tuple of %zu args, or a dict of kwargs",
                       ls_length(before));
    for (size_t i = 0; i < ls_length(args); i++)
        if (ls_value_identical(ls_item(args, i), ls_item(before, i)) &&
            ls_replace(args, i, ls_value_ref(ls_item(before, i))) != LS_OK)
            return ls_fail_memory(error);
    const ls_value *globals = ls_field(parts, "globals");
    if (ls_value_kind(globals) != LS_DICT) globals = ls_call_globals(given);
    *out = ls_call_from_parts(ls_value_ref(args), ls_value_ref(kwargs), ls_value_ref(globals));
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status add_event(ls_journal *journal, const ls_value *event, ls_error *error) {
    static const char *const names[] = {[LS_EVENT_BEGIN] = "begin",
                                        [LS_EVENT_END] = "end",
                                        [LS_EVENT_INPUT_BUFFER] = "input",
                                        [LS_EVENT_OUTPUT_BUFFER] = "output"};
    const char *name = ls_as_string(ls_item(event, 0));
    const ls_value *subject = ls_item(event, 1);
    ls_journal_entry entry = {.start = ls_as_uint(ls_item(event, 2))};
    while (name && entry.event < LS_LENGTH_OF(names) && strcmp(names[entry.event], name) != 0)
        entry.event++;
    const bool is_buffer = entry.event > LS_EVENT_END;
    if (!name || entry.event == LS_LENGTH_OF(names) ||
        !(is_buffer ? ls_tensor_is_contiguous(subject) : ls_value_kind(subject) == LS_STRING))
        return ls_fail(error, LS_E_FORMAT, "a reply has an event that is none of a trace");
    entry.data_size = is_buffer ? ls_tensor_size(subject) : 0;
    entry.end = entry.start + entry.data_size;
    ls_journal_add(journal, entry,
                   is_buffer ? ls_dtype_name(ls_tensor_dtype(subject)) : ls_as_string(subject),
                   ls_tensor_data(subject));
    return LS_OK;
}

static ls_status read_trace(ls_trace **out, const ls_value *events, ls_error *error) {
    LS_AUTO_RECORDER recorder = {0};
    LS_TRY(ls_recorder_open(&recorder, error));
    for (size_t i = 0; ls_is_container(events) && i < ls_length(events); i++)
        LS_TRY(add_event(recorder.journal, ls_item(events, i), error));
    return ls_trace_read(out, recorder.journal, error);
}

static ls_status read_answer(ls_outcome *outcome, const ls_reply *reply, const ls_request *request,
                             ls_error *error) {
    if (text_field(reply, "error"))
        return ls_fail(error, LS_E_SIGNATURE, "%s", text_field(reply, "error"));
    LS_TRY(read_call(&outcome->after, reply->message, request->call, error));
    outcome->overflowed = ls_as_bool(ls_field(reply->message, "overflowed"));
    if (request->trace)
        LS_TRY(read_trace(&outcome->trace, ls_field(reply->message, "trace"), error));
    if (text_field(reply, "raised")) {
        const char *message = text_field(reply, "message");
        outcome->ending = LS_RAISED;
        outcome->has_stock_message = ls_as_bool(ls_field(reply->message, "stock"));
        outcome->error_kind = strdup(text_field(reply, "raised"));
        outcome->message = strdup(message ? message : "");
        return outcome->error_kind && outcome->message ? LS_OK : ls_fail_memory(error);
    }
    if (!(outcome->result = ls_value_ref(ls_field(reply->message, "result"))))
        return ls_fail(error, LS_E_FORMAT, "a reply has none of result, raised and error");
    if (!request->output_gradients) return LS_OK;
    return read_call(&outcome->gradients, ls_field(reply->message, "gradients"), request->call,
                     error);
}

ls_status ls_python_outcome(ls_outcome **out, const ls_reply *reply, const ls_request *request,
                            ls_error *error) {
    LS_AUTO(ls_outcome) *outcome = ls_outcome_new(LS_RETURNED);
    if (!outcome) return ls_fail_memory(error);
    LS_TRY((reply->message ? read_answer : read_loss)(outcome, reply, request, error));
    *out = LS_TAKE(outcome);
    return LS_OK;
}
