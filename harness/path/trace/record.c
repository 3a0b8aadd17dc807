#include "path/trace/record.h"

#include "base/error.h"
#include "format/wire/wire.h"
#include "signature/model.h"
#include "value/tensor.h"
#include "value/value.h"
#include <sys/mman.h>

ls_status ls_recorder_open(ls_recorder *recorder, ls_error *error) {
    void *journal = mmap(NULL, sizeof(ls_journal), PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (journal == MAP_FAILED) return ls_fail_errno(error, "cannot make room for a trace");
    *recorder = (ls_recorder){journal, ls_container(LS_LIST, 0, NULL)};
    return recorder->produced ? LS_OK : ls_fail_memory(error);
}

void ls_recorder_close(ls_recorder *recorder) {
    if (recorder->journal) munmap(recorder->journal, sizeof(ls_journal));
    ls_value_free(recorder->produced);
}

/* A walk over the leaves of one step's values. */
typedef struct walk {
    ls_recorder *recorder;
    ls_event event;
    ls_value *copies;       /* For inputs: gains each leaf as it is now, by place. */
    const ls_value *before; /* For outputs: leaves that are as they were here are left out. */
    ls_text place;
    ls_error *error;
} walk;

static void clear_walk(walk *state) { ls_text_clear(&state->place); }

/* A scalar that is handed on is the same object. All bools are two objects, which tell nothing. */
static ls_span span_of(const ls_value *leaf) {
    const ls_kind kind = ls_value_kind(leaf);
    if (kind == LS_TENSOR) return ls_tensor_span(leaf);
    return (ls_span){(uintptr_t)leaf, (uintptr_t)leaf + (kind != LS_BOOL)};
}

static ls_status record_leaf(walk *state, const ls_value *leaf) {
    if (state->place.failed) return ls_fail_memory(state->error);
    const char *place = state->place.data;
    if (ls_value_identical(leaf, ls_field(state->before, place))) return LS_OK;
    const bool is_tensor = ls_value_kind(leaf) == LS_TENSOR;
    ls_journal *journal = state->recorder->journal;
    if (is_tensor && ls_tensor_size(leaf) > LS_JOURNAL_ROOM) journal->is_full = true;
    if (journal->is_full) return LS_OK;
    LS_AUTO(ls_value) *copy = is_tensor ? ls_tensor_clone(leaf) : ls_value_ref(leaf);
    if (!copy) return ls_fail_memory(state->error);
    LS_AUTO_TEXT bytes = {0};
    LS_TRY(ls_wire_encode(&bytes, copy, state->error));
    const ls_span span = span_of(leaf);
    const ls_journal_entry entry = {
        .event = state->event, .start = span.start, .end = span.end, .data_size = bytes.length};
    ls_journal_add(journal, entry, place, bytes.data);
    const ls_status kept = state->copies ? ls_put_field(state->copies, place, LS_TAKE(copy))
                                         : ls_append(state->recorder->produced, ls_value_ref(leaf));
    return kept == LS_OK ? LS_OK : ls_fail_memory(state->error);
}

static ls_status record_value(walk *state, const ls_value *value, size_t depth) {
    const ls_kind kind = ls_value_kind(value);
    if (kind == LS_NULL || state->recorder->journal->is_full) return LS_OK;
    LS_TRY(ls_check_depth(depth, state->error));
    if (kind == LS_CUSTOM) {
        if (!ls_custom_type_of(value)->flatten) return LS_OK;
        LS_AUTO(ls_value) *parts = NULL;
        LS_TRY(ls_custom_parts(&parts, value, state->error));
        return record_value(state, parts, depth + 1);
    }
    if (!ls_is_container(value)) return record_leaf(state, value);
    if (kind == LS_SET) return LS_OK; /* Its members have no places that two sides would share. */
    const size_t length = state->place.length;
    for (size_t i = 0; i < ls_length(value); i++) {
        ls_text_add_step(&state->place, value, i);
        LS_TRY(record_value(state, ls_item(value, i), depth + 1));
        ls_text_truncate(&state->place, length);
    }
    return LS_OK;
}

static ls_status record_root(walk *state, const char *place, const ls_value *value) {
    ls_text_truncate(&state->place, 0);
    ls_text_add(&state->place, place);
    return record_value(state, value, 0);
}

/* An `out` buffer is no input, and so is an output even if it held the same numbers before. */
static ls_status record_call(walk *state, const ls_signature *signature, const ls_value *call) {
    const ls_value *args = ls_call_args(call);
    for (size_t i = 0; i < ls_length(args); i++) {
        if (state->event == LS_EVENT_INPUT_VALUE && signature && i < signature->count &&
            signature->parameters[i].direction == LS_OUT)
            continue;
        ls_text_truncate(&state->place, 0);
        ls_text_printf(&state->place, "args[%zu]", i);
        LS_TRY(record_value(state, ls_item(args, i), 0));
    }
    LS_TRY(record_root(state, "kwargs", ls_call_kwargs(call)));
    return record_root(state, "globals", ls_call_globals(call));
}

ls_status ls_record_begin(ls_value **before, ls_recorder *recorder, const ls_path *path,
                          const ls_value *call, ls_error *error) {
    if (!(*before = ls_container(LS_DICT, 0, NULL))) return ls_fail_memory(error);
    ls_journal_add(recorder->journal, (ls_journal_entry){.event = LS_EVENT_BEGIN}, path->name,
                   NULL);
    __attribute__((cleanup(clear_walk))) walk state = {
        .recorder = recorder, .event = LS_EVENT_INPUT_VALUE, .copies = *before, .error = error};
    return record_call(&state, path->signature, call);
}

ls_status ls_record_end(ls_recorder *recorder, const ls_path *path, const ls_value *call,
                        const ls_value *before, const ls_value *result, const ls_outcome *outcome,
                        ls_error *error) {
    __attribute__((cleanup(clear_walk))) walk state = {
        .recorder = recorder, .event = LS_EVENT_OUTPUT_VALUE, .before = before, .error = error};
    LS_TRY(record_call(&state, path->signature, call));
    LS_TRY(record_root(&state, "result", result));
    if (outcome->ending == LS_RAISED) {
        LS_AUTO(ls_value) *raised = ls_dict(ls_string("kind"), ls_string(outcome->error_kind),
                                            ls_string("message"), ls_string(outcome->message));
        if (!raised) return ls_fail_memory(error);
        LS_TRY(record_root(&state, "error", raised));
    }
    ls_journal_add(recorder->journal, (ls_journal_entry){.event = LS_EVENT_END}, path->name, NULL);
    return LS_OK;
}
