/* From the journal of a run to its graph. */
#include "base/error.h"
#include "format/wire/wire.h"
#include "path/trace/trace.h"
#include "path/trace/writers.h"
#include "value/value.h"

#define DAMAGED "was damaged by a stray write"

typedef struct reader {
    ls_trace *trace;
    ls_value *calls; /* How often each name has begun. */
    size_t open, depth, ports;
    ls_writers writers;
    /* What the latest step to begin has written. It counts if that step ends as a leaf. */
    ls_span *written;
    size_t written_count, written_capacity;
    bool stopped;
    ls_error *error;
} reader;

static void clear_reader(reader *in) {
    ls_trace_free(in->trace);
    ls_value_free(in->calls);
    ls_writers_clear(&in->writers);
    free(in->written);
}

/* Keeps the first flaw, unless this one stops the reading. */
static LS_PRINTF(3, 4) ls_status note_flaw(reader *in, bool stops, const char *format, ...) {
    in->stopped = stops;
    if (in->trace->flaw && !stops) return LS_OK;
    free(in->trace->flaw);
    va_list arguments;
    va_start(arguments, format);
    in->trace->flaw = ls_vformat(format, arguments);
    va_end(arguments);
    return in->trace->flaw ? LS_OK : ls_fail_memory(in->error);
}

static ls_status stop_at_limit(reader *in, int limit, const char *what) {
    return note_flaw(in, true, "stops at the limit of %d %s", limit, what);
}

static ls_status begin_step(reader *in, const char *name) {
    ls_trace *trace = in->trace;
    if (trace->count == LS_MOST_STEPS) return stop_at_limit(in, LS_MOST_STEPS, "steps");
    if (in->depth == LS_MAX_DEPTH) return stop_at_limit(in, LS_MAX_DEPTH, "nested steps");
    if (!LS_GROW(trace->nodes, trace->capacity, trace->count + 1)) return ls_fail_memory(in->error);
    ls_node *node = &trace->nodes[trace->count];
    *node = (ls_node){.parent = in->open,
                      .name = ls_string(name),
                      .inputs = ls_container(LS_DICT, 0, NULL),
                      .outputs = ls_container(LS_DICT, 0, NULL)};
    node->step = (ls_step){.name = ls_as_string(node->name),
                           .call = ls_as_uint(ls_field(in->calls, name)) + 1,
                           .position = trace->count++,
                           .is_leaf = true,
                           .inputs = node->inputs,
                           .outputs = node->outputs};
    if (in->open != LS_NO_STEP) trace->nodes[in->open].step.is_leaf = false;
    in->open = node->step.position;
    in->depth++;
    in->written_count = 0;
    const bool whole = node->name && node->inputs && node->outputs &&
                       ls_put_field(in->calls, name, ls_uint(node->step.call)) == LS_OK;
    return whole ? LS_OK : ls_fail_memory(in->error);
}

static ls_status leave_step(reader *in) {
    const ls_node *node = &in->trace->nodes[in->open];
    for (size_t i = 0; node->step.is_leaf && i < in->written_count; i++)
        if (!ls_writers_put(&in->writers, in->written[i], in->open))
            return ls_fail_memory(in->error);
    in->open = node->parent;
    in->depth--;
    return LS_OK;
}

static ls_status end_step(reader *in, const char *name) {
    ls_node *nodes = in->trace->nodes;
    size_t ending = in->open;
    while (ending != LS_NO_STEP && strcmp(nodes[ending].step.name, name) != 0)
        ending = nodes[ending].parent;
    if (ending == LS_NO_STEP) return note_flaw(in, false, "ends %s, which had not begun", name);
    while (in->open != ending) {
        const ls_step *inner = &nodes[in->open].step;
        LS_TRY(note_flaw(in, false, "never ends %s#%zu", inner->name, inner->call));
        LS_TRY(leave_step(in));
    }
    nodes[ending].step.ended = true;
    return leave_step(in);
}

static ls_status add_edges(reader *in, ls_span span) {
    ls_trace *trace = in->trace;
    for (size_t writer; ls_writers_next(&writer, &in->writers, &span);) {
        if (trace->edge_count == LS_MOST_EDGES) return stop_at_limit(in, LS_MOST_EDGES, "edges");
        if (!LS_GROW(trace->edges, trace->edge_capacity, trace->edge_count + 1))
            return ls_fail_memory(in->error);
        trace->edges[trace->edge_count++] = (ls_edge){writer, in->open};
    }
    return LS_OK;
}

static ls_status decode_buffer(ls_value **out, const char *dtype_name, const char *data,
                               size_t size) {
    ls_dtype dtype;
    if (!ls_dtype_from_name(&dtype, dtype_name)) return LS_E_FORMAT;
    *out = ls_tensor(dtype, LS_SHAPE((int64_t)(size / ls_dtype_size(dtype))), data);
    return *out ? LS_OK : LS_E_MEMORY;
}

static ls_status add_port(reader *in, const ls_journal_entry *entry, const char *text) {
    if (in->open == LS_NO_STEP) return note_flaw(in, false, "has a buffer outside any step");
    if (in->ports++ == LS_MOST_PORTS) return stop_at_limit(in, LS_MOST_PORTS, "inputs and outputs");
    const bool is_buffer = entry->event <= LS_EVENT_OUTPUT_BUFFER;
    const bool is_input =
        entry->event == LS_EVENT_INPUT_BUFFER || entry->event == LS_EVENT_INPUT_VALUE;
    const char *data = text + entry->text_size;
    LS_AUTO(ls_value) *value = NULL;
    const ls_status status = is_buffer ? decode_buffer(&value, text, data, entry->data_size)
                                       : ls_wire_decode(&value, data, entry->data_size, NULL, NULL);
    if (status == LS_E_MEMORY) return ls_fail_memory(in->error);
    if (status != LS_OK) return note_flaw(in, true, DAMAGED);

    ls_node *node = &in->trace->nodes[in->open];
    node->from_probes |= is_buffer;
    ls_value *ports = is_input ? node->inputs : node->outputs;
    LS_AUTO(char) *place =
        is_buffer ? ls_format("%s[%zu]", is_input ? "input" : "output", ls_length(ports))
                  : strdup(text);
    if (!place || ls_put_field(ports, place, LS_TAKE(value)) != LS_OK ||
        !LS_GROW(in->written, in->written_capacity, in->written_count + 1))
        return ls_fail_memory(in->error);
    const ls_span span = {entry->start, entry->end};
    if (is_input) return add_edges(in, span);
    in->written[in->written_count++] = span;
    return LS_OK;
}

static ls_status read_entry(reader *in, const char **next, const char *end) {
    ls_journal_entry entry;
    if ((size_t)(end - *next) < sizeof entry) return note_flaw(in, true, DAMAGED);
    memcpy(&entry, *next, sizeof entry);
    const char *text = *next + sizeof entry;
    const size_t left = (size_t)(end - text);
    if (entry.event > LS_EVENT_OUTPUT_VALUE || entry.text_size == 0 || entry.text_size > left ||
        entry.data_size > left - entry.text_size || text[entry.text_size - 1] != '\0')
        return note_flaw(in, true, DAMAGED);
    *next = text + entry.text_size + entry.data_size;
    if (entry.event == LS_EVENT_BEGIN) return begin_step(in, text);
    return entry.event == LS_EVENT_END ? end_step(in, text) : add_port(in, &entry, text);
}

ls_status ls_trace_decode(ls_trace **out, const char *entries, size_t length, bool is_full,
                          ls_error *error) {
    __attribute__((cleanup(clear_reader))) reader in = {.trace = calloc(1, sizeof *in.trace),
                                                        .calls = ls_container(LS_DICT, 0, NULL),
                                                        .open = LS_NO_STEP,
                                                        .error = error};
    if (!in.trace || !in.calls) return ls_fail_memory(error);
    for (const char *next = entries; next < entries + length && !in.stopped;)
        LS_TRY(read_entry(&in, &next, entries + length));
    if (is_full && !in.stopped) LS_TRY(stop_at_limit(&in, LS_JOURNAL_MEBIBYTES, "MiB"));
    if (in.open != LS_NO_STEP && !in.stopped) {
        const ls_step *open = in.trace->open = &in.trace->nodes[in.open].step;
        LS_TRY(note_flaw(&in, false, "never ends %s#%zu", open->name, open->call));
    }
    LS_TRY(ls_trace_link(in.trace, error));
    *out = LS_TAKE(in.trace);
    return LS_OK;
}

ls_status ls_trace_read(ls_trace **out, const ls_journal *journal, ls_error *error) {
    const uint64_t length = journal->length;
    return ls_trace_decode(out, journal->entries,
                           length < LS_JOURNAL_ROOM ? length : LS_JOURNAL_ROOM,
                           journal->is_full != 0, error);
}
