/* Composite callbacks, and the graph of one run. */
#include "path/trace/trace.h"
#include "signature/model.h"
#include "support/support.h"
#include "value/value.h"
#include <lockstep/compiled.h>
#include <signal.h>

enum { TIMEOUT = 60 };

static ls_path *path_with(const char *name, ls_callback callback, void *user, bool isolate) {
    ls_callback_options options = ls_callback_defaults();
    options.user = user;
    options.isolate = isolate;
    ls_path *path;
    assert_ok(ls_path_callback(&path, name, callback, &options, &error));
    return path;
}

static ls_value *double_in_place(ls_frame *frame, void *unused) {
    (void)unused;
    ls_value *x = ls_frame_arg(frame, 0);
    for (size_t i = 0; i < ls_tensor_count(x); i++) ls_tensor_set(x, i, 2 * ls_tensor_get(x, i));
    return ls_null();
}

static ls_value *raise_error(ls_frame *frame, void *unused) {
    (void)unused;
    return ls_frame_raise(frame, "KeyError", "no %s", "weights");
}

static ls_value *crash(ls_frame *frame, void *unused) {
    (void)frame, (void)unused;
    raise(SIGSEGV);
    return ls_null();
}

static ls_value *give_nothing(ls_frame *frame, void *unused) {
    (void)frame, (void)unused;
    return NULL;
}

static ls_value *invoke_on_argument(ls_frame *frame, const ls_path *path) {
    return ls_frame_invoke(frame, path, ls_call(ls_value_ref(ls_frame_arg(frame, 0))));
}

static ls_value *invoke_twice(ls_frame *frame, void *path) {
    ls_value_free(invoke_on_argument(frame, path));
    return invoke_on_argument(frame, path);
}

static ls_value *catch_key_error(ls_frame *frame, void *path) {
    ls_value_free(invoke_on_argument(frame, path));
    return ls_bool(!ls_frame_catch(frame, "ValueError") && ls_frame_catch(frame, "KeyError"));
}

static ls_outcome *trace_of(const ls_path *path) {
    LS_AUTO(ls_value) *call = ls_call(ls_vector_f32(1, 2));
    ls_outcome *outcome;
    assert_ok(ls_path_trace(&outcome, path, call, TIMEOUT, &error));
    return outcome;
}

static double second_element_after(const ls_outcome *outcome) {
    return ls_tensor_get(ls_item(ls_call_args(ls_outcome_after(outcome)), 0), 1);
}

Test(trace, steps_nest_and_count_their_calls_in_this_process_or_a_child) {
    for (int isolate = 0; isolate <= 1; isolate++) {
        LS_AUTO(ls_path) *layer = path_with("layer", double_in_place, NULL, false);
        LS_AUTO(ls_path) *block = path_with("block", invoke_twice, layer, false);
        LS_AUTO(ls_path) *net = path_with("net", invoke_twice, block, isolate);
        LS_AUTO(ls_outcome) *outcome = trace_of(net);
        const ls_trace *trace = ls_outcome_trace(outcome);
        cr_assert_eq(second_element_after(outcome), 32);
        cr_assert_eq(ls_trace_count(trace), 6);
        cr_assert_null(ls_trace_flaw(trace));
        cr_assert_null(ls_trace_find(trace, "layer", 5));

        const ls_step *third = ls_trace_find(trace, "layer", 3);
        cr_assert_eq(third->parent, ls_trace_find(trace, "block", 2));
        cr_assert_eq(ls_tensor_get(ls_field(third->inputs, "args[0]"), 1), 8);
        cr_assert_eq(ls_tensor_get(ls_field(third->outputs, "args[0]"), 1), 16);
        cr_assert_eq(third->producer_count, 1);
        const ls_step *second = third->producers[0];
        cr_assert_eq(second, ls_trace_find(trace, "layer", 2));
        cr_assert_eq(second->reader_count, 2);
        cr_assert_eq(second->readers[0], third->parent);
        cr_assert_eq(second->parent->reader_count, 0);
    }
}

Test(trace, an_error_propagates_and_leaves_no_hook_behind) {
    LS_AUTO(ls_path) *layer = path_with("layer", raise_error, NULL, false);
    LS_AUTO(ls_path) *net = path_with("net", invoke_twice, layer, false);
    LS_AUTO(ls_session) *session = NULL;
    assert_ok(ls_session_open(&session, net, NULL, &error));
    LS_AUTO(ls_value) *call = ls_call(ls_vector_f32(1));
    const ls_request requests[] = {
        {.call = call, .trace = true}, {.call = call}, {.call = call, .trace = true}};
    ls_outcome *outcomes[LS_LENGTH_OF(requests)];
    assert_ok(ls_session_run(session, requests, LS_LENGTH_OF(requests), outcomes, &error));
    for (size_t i = 0; i < LS_LENGTH_OF(requests); i++) {
        cr_assert_str_eq(ls_outcome_error_kind(outcomes[i]), "KeyError");
        cr_assert_str_eq(ls_outcome_message(outcomes[i]), "no weights");
        cr_assert_eq(ls_trace_count(ls_outcome_trace(outcomes[i])), requests[i].trace);
        ls_outcome_free(outcomes[i]);
    }
}

Test(trace, a_callback_can_catch_the_error_of_a_sub_path) {
    for (int isolate = 0; isolate <= 1; isolate++) {
        LS_AUTO(ls_path) *layer = path_with("layer", raise_error, NULL, isolate);
        LS_AUTO(ls_path) *net = path_with("net", catch_key_error, layer, false);
        LS_AUTO(ls_outcome) *outcome = trace_of(net);
        cr_assert_eq(ls_outcome_ending(outcome), LS_RETURNED);
        cr_assert(ls_as_bool(ls_outcome_result(outcome)));
        const ls_step *step = ls_trace_at(ls_outcome_trace(outcome), 0);
        cr_assert_str_eq(ls_as_string(ls_field(step->outputs, "error[\"kind\"]")), "KeyError");
    }
}

Test(trace, a_crash_keeps_the_steps_before_it_whichever_path_is_isolated) {
    for (int outer = 0; outer <= 1; outer++) {
        LS_AUTO(ls_path) *layer = path_with("layer", crash, NULL, !outer);
        LS_AUTO(ls_path) *net = path_with("net", invoke_twice, layer, outer);
        LS_AUTO(ls_outcome) *outcome = trace_of(net);
        cr_assert_eq(ls_outcome_ending(outcome), LS_CRASHED);
        assert_contains(ls_outcome_message(outcome), "SIGSEGV");
        cr_assert_eq(ls_trace_count(ls_outcome_trace(outcome)), 1);
        cr_assert_not(ls_trace_at(ls_outcome_trace(outcome), 0)->ended);
    }
}

Test(trace, misuse_is_an_error_of_the_run) {
    LS_AUTO(ls_value) *call = ls_call(ls_vector_f32(1));
    LS_AUTO(ls_path) *layer = path_with("layer", give_nothing, NULL, false);
    LS_AUTO(ls_path) *net = path_with("net", invoke_twice, layer, false);
    LS_AUTO(ls_path) *empty = path_with("net", invoke_twice, NULL, false);
    ls_outcome *outcome;
    assert_fails(ls_path_trace(&outcome, net, call, TIMEOUT, &error), LS_E_ARGUMENT,
                 "layer returned NULL");
    assert_fails(ls_path_run(&outcome, empty, call, TIMEOUT, &error), LS_E_ARGUMENT,
                 "needs a path");
    assert_fails(ls_path_trace(&outcome, NULL, call, TIMEOUT, &error), LS_E_ARGUMENT,
                 "needs a path");
}

Test(trace, a_c_function_is_a_sub_path_and_has_steps_of_its_own, .init = enter_scratch,
     .fini = leave_scratch) {
    write_text("twice.c", "#include <lockstep/probe.h>\n"
                          "void twice(float x[2]) {\n"
                          "    LS_PROBE_BEGIN(\"scale\");\n"
                          "    x[0] *= 2, x[1] *= 2;\n"
                          "    LS_PROBE_OUTPUT(x, f32, 2);\n"
                          "    LS_PROBE_END(\"scale\");\n"
                          "}\n");
    LS_AUTO(ls_path) *twice = NULL;
    assert_ok(ls_path_source(&twice, "twice.c", "twice", NULL, &error));
    LS_AUTO(ls_path) *net = path_with("net", invoke_twice, twice, false);
    LS_AUTO(ls_outcome) *outer = trace_of(net);
    cr_assert_eq(second_element_after(outer), 8);
    cr_assert_eq(ls_trace_find(ls_outcome_trace(outer), "twice", 2)->producer_count, 1);

    LS_AUTO(ls_outcome) *inner = trace_of(twice);
    const ls_step *scale = ls_trace_find(ls_outcome_trace(inner), "scale", 1);
    cr_assert_eq(ls_tensor_get(ls_field(scale->outputs, "output[0]"), 1), 4);
}

/* Journals, written as probes write them */

enum { BYTES = 64 };

LS_DEFINE_AUTO(ls_journal, free)

static void mark(ls_journal *journal, ls_event event, const char *name) {
    ls_journal_add(journal, (ls_journal_entry){.event = event}, name, NULL);
}

static void add_bytes(ls_journal *journal, ls_event event, uint64_t start, uint64_t end) {
    static const char zeroes[BYTES];
    const ls_journal_entry entry = {
        .event = event, .start = start, .end = end, .data_size = end - start};
    ls_journal_add(journal, entry, "u8", zeroes);
}

static ls_trace *read_journal(const ls_journal *journal) {
    ls_trace *trace;
    assert_ok(ls_trace_read(&trace, journal, &error));
    return trace;
}

Test(trace, edges_come_from_the_last_writer_of_each_byte) {
    enum { STEPS = 300 };
    LS_AUTO(ls_journal) *journal = calloc(1, sizeof *journal);
    size_t writers[BYTES] = {0};
    static bool expected[STEPS + 1][STEPS + 1];
    unsigned seed = 1;
    for (size_t step = 1; step <= STEPS; step++) {
        mark(journal, LS_EVENT_BEGIN, "step");
        for (ls_event event = LS_EVENT_INPUT_BUFFER; event <= LS_EVENT_OUTPUT_BUFFER; event++) {
            const size_t start = (size_t)rand_r(&seed) % BYTES;
            const size_t end = start + (size_t)rand_r(&seed) % (BYTES - start + 1);
            add_bytes(journal, event, start, end);
            for (size_t i = start; i < end; i++)
                if (event == LS_EVENT_INPUT_BUFFER)
                    expected[step][writers[i]] = true;
                else
                    writers[i] = step;
        }
        mark(journal, LS_EVENT_END, "step");
    }
    LS_AUTO(ls_trace) *trace = read_journal(journal);
    for (size_t call = 1; call <= STEPS; call++) {
        const ls_step *step = ls_trace_at(trace, call - 1);
        size_t count = 0;
        for (size_t writer = 1; writer <= STEPS; writer++) count += expected[call][writer];
        cr_assert_eq(step->producer_count, count);
        for (size_t i = 0; i < count; i++) cr_assert(expected[call][step->producers[i]->call]);
    }
}

Test(trace, ending_a_step_ends_those_left_open_within_it) {
    LS_AUTO(ls_journal) *journal = calloc(1, sizeof *journal);
    mark(journal, LS_EVENT_BEGIN, "outer");
    mark(journal, LS_EVENT_BEGIN, "inner");
    mark(journal, LS_EVENT_END, "outer");
    mark(journal, LS_EVENT_END, "stranger");
    add_bytes(journal, LS_EVENT_INPUT_BUFFER, 0, 1);
    mark(journal, LS_EVENT_BEGIN, "next");
    LS_AUTO(ls_trace) *trace = read_journal(journal);
    cr_assert_str_eq(ls_trace_flaw(trace), "never ends inner#1");
    cr_assert(ls_trace_find(trace, "outer", 1)->ended);
    cr_assert_null(ls_trace_find(trace, "next", 1)->parent);
}

Test(trace, a_trace_stops_at_its_limits_and_at_damage) {
    LS_AUTO(ls_journal) *journal = calloc(1, sizeof *journal);
    mark(journal, LS_EVENT_BEGIN, "first");
    const uint64_t length = journal->length;
    ls_journal_add(journal,
                   (ls_journal_entry){.event = LS_EVENT_INPUT_BUFFER, .data_size = SIZE_MAX}, "u8",
                   NULL);
    mark(journal, LS_EVENT_BEGIN, "second");
    LS_AUTO(ls_trace) *full = read_journal(journal);
    cr_assert_eq(ls_trace_count(full), 1);
    assert_contains(ls_trace_flaw(full), "256 MiB");

    journal->is_full = false;
    for (int i = 0; i < LS_MAX_DEPTH; i++) mark(journal, LS_EVENT_BEGIN, "deeper");
    LS_AUTO(ls_trace) *deep = read_journal(journal);
    assert_contains(ls_trace_flaw(deep), "256 nested steps");

    memset(journal->entries + length, UINT8_MAX, sizeof(ls_journal_entry));
    LS_AUTO(ls_trace) *damaged = read_journal(journal);
    cr_assert_eq(ls_trace_count(damaged), 1);
    assert_contains(ls_trace_flaw(damaged), "damaged");
}
