#include "path/session.h"
#include "signature/model.h"
#include "support/values.h"
#include "value/value.h"
#include <lockstep/python.h>
#include <math.h>

TestSuite(python, .init = enter_scratch, .fini = leave_scratch);

enum { PATIENT = 60 };

static ls_path *path_of(const char *source) {
    write_text("model.py", source);
    ls_python_options options = ls_python_defaults();
    options.interpreter = "/usr/bin/python3";
    ls_path *path;
    assert_ok(ls_path_python(&path, "model.py", "f", &options, &error));
    return path;
}

static ls_session *session_of(const ls_path *path) {
    ls_session *session;
    assert_ok(ls_session_open(&session, path, NULL, &error));
    return session;
}

/* Consumes the call. */
static ls_outcome *ask(ls_session *session, ls_value *given, ls_request request) {
    LS_AUTO(ls_value) *call = given;
    request.call = call;
    if (request.timeout == 0) request.timeout = PATIENT;
    ls_outcome *outcome;
    assert_ok(ls_session_run(session, &request, 1, &outcome, &error));
    return outcome;
}

Test(python, nested_values_pass_through_as_they_are) {
    LS_AUTO(ls_path) *path = path_of("def f(value, *, log):\n  log.append(1)\n  return value\n");
    LS_AUTO(ls_value) *value = ls_dict(
        ls_tuple(ls_int(-1), ls_null()), ls_set(ls_uint(UINT64_MAX)), ls_string("caf\xe9"),
        ls_list(ls_bytes("a\0b", 3), ls_float(-0.0), ls_bool(true), counting(LS_SHAPE(2, 0)),
                counting(0, NULL), ls_vector(LS_BF16, uint16_t, 0x3fc1, 0x7fc1),
                ls_vector(LS_F8_E5M2, uint8_t, 7)));
    LS_AUTO(ls_value) *call = ls_call_with_kwargs(ls_call(ls_value_ref(value)),
                                                  ls_dict(ls_string("log"), ls_list(ls_int(0))));
    LS_AUTO(ls_outcome) *outcome = NULL;
    assert_ok(ls_path_run(&outcome, path, call, PATIENT, &error));
    cr_assert(ls_value_identical(outcome->result, value));
    assert_shows(ls_field(ls_call_kwargs(outcome->after), "log"), "[0, 1]");
}

Test(python, custom_values_and_aliases_survive) {
    LS_AUTO(ls_path) *path = path_of("def f(p, x, y):\n  x += 1\n  return p, y.tolist()\n");
    LS_AUTO(ls_session) *session = session_of(path);
    ls_value *x = counting(LS_SHAPE(2));
    ls_value *backwards =
        ls_tensor_view(LS_I32, LS_SHAPE(2), (int64_t[]){-1}, (int32_t *)ls_tensor_data(x) + 1);
    LS_AUTO(ls_outcome) *outcome =
        ask(session, ls_call(new_point(3, 4), x, backwards), (ls_request){0});
    const point *returned = ls_as_custom(ls_item(outcome->result, 0), &point_type);
    cr_assert(returned && returned->at[1] == 4);
    assert_shows(ls_item(outcome->result, 1), "[2, 1]");
}

Test(python, bf16_is_widened_for_numpy_and_rounded_back_to_even) {
    LS_AUTO(ls_path) *path = path_of("def f(x): return x + 2.0 ** -8\n");
    assert_ok(ls_signature_describe(&path->signature,
                                    (const char *[]){"out bf16 y[n]", "bf16 x[n]", NULL}, &error));
    LS_AUTO(ls_value) *call = ls_call(ls_vector(LS_BF16, uint16_t, 0, 0, 0),
                                      ls_vector(LS_BF16, uint16_t, 0x3f80, 0x3f81, 0x7fc0));
    LS_AUTO(ls_value) *expected = ls_vector(LS_BF16, uint16_t, 0x3f80, 0x3f82, 0x7fc0);
    LS_AUTO(ls_outcome) *outcome = NULL;
    assert_ok(ls_path_run(&outcome, path, call, PATIENT, &error));
    cr_assert(ls_value_identical(ls_item(ls_call_args(outcome->after), 0), expected));
}

Test(python, the_interpreter_lives_on_and_is_restarted_after_a_crash_or_timeout) {
    LS_AUTO(ls_path) *path = path_of("import os, time\ncalls = []\ndef f(what):\n"
                                     "  calls.append(what)\n"
                                     "  if what == 'raise': raise KeyError('w')\n"
                                     "  if what == 'crash': print('last words'); os.abort()\n"
                                     "  if what == 'hang': time.sleep(600)\n"
                                     "  return len(calls)\n");
    LS_AUTO(ls_session) *session = session_of(path);
    static const struct {
        const char *what, *ending;
        double timeout;
    } steps[] = {
        {"raise", "raised KeyError: 'w'", 0},
        {"count", "returned 2", 0},
        {"crash", "ended the interpreter with SIGABRT", 0},
        {"count", "returned 1", 0},
        {"hang", "did not return within 0.05 s", 0.05},
        {"count", "returned 1", 0},
    };
    for (size_t i = 0; i < LS_LENGTH_OF(steps); i++) {
        LS_AUTO(ls_outcome) *outcome = ask(session, ls_call(ls_string(steps[i].what)),
                                           (ls_request){.timeout = steps[i].timeout});
        LS_AUTO_TEXT ending = {0};
        ls_text_add_ending(&ending, outcome);
        assert_contains(ending.data, steps[i].ending);
        if (outcome->ending == LS_CRASHED) assert_contains(outcome->printed, "last words");
    }
}

Test(python, numpy_follows_the_rounding_mode_and_shows_overflow) {
    LS_AUTO(ls_path) *path = path_of("def f(x): return 1 / (x * x)\n");
    LS_AUTO(ls_session) *session = session_of(path);
    cr_assert_eq(session->abilities, LS_CAN_ROUND);
    LS_AUTO(ls_outcome) *up =
        ask(session, ls_call(ls_vector_f32(3)), (ls_request){.rounding = LS_ROUND_UP});
    LS_AUTO(ls_outcome) *down =
        ask(session, ls_call(ls_vector_f32(3)), (ls_request){.rounding = LS_ROUND_DOWN});
    LS_AUTO(ls_outcome) *large = ask(session, ls_call(ls_vector_f32(1e30f)), (ls_request){0});
    cr_assert_eq(ls_as_float(up->result), nextafterf((float)ls_as_float(down->result), 1));
    cr_assert(large->overflowed && !up->overflowed);
}

Test(python, autograd_gives_null_for_no_gradient_and_keeps_nothing_between_calls) {
    LS_AUTO(ls_path) *path = path_of("import numpy, torch\n"
                                     "def f(batch: torch.Tensor, unused, plain: numpy.ndarray):\n"
                                     "  assert isinstance(plain, numpy.ndarray)\n"
                                     "  assert batch['half'].dtype == torch.bfloat16\n"
                                     "  return {'y': batch['x'] ** 2}\n");
    LS_AUTO(ls_session) *session = session_of(path);
    cr_assert(session->abilities & LS_CAN_BACKWARD);
    LS_AUTO(ls_value) *weights = ls_tuple(ls_dict(ls_string("y"), ls_vector_f32(1, 10)),
                                          ls_tuple(ls_null(), ls_null(), ls_null()));
    LS_AUTO(ls_value) *expected =
        ls_tuple(ls_dict(ls_string("x"), ls_vector_f32(4, 60), ls_string("half"), ls_null()),
                 ls_null(), ls_null());
    for (int round = 0; round < 2; round++) {
        ls_value *batch = ls_dict(ls_string("x"), ls_vector_f32(2, 3), ls_string("half"),
                                  ls_vector(LS_BF16, uint16_t, 0x3f80));
        LS_AUTO(ls_outcome) *outcome =
            ask(session, ls_call(batch, ls_vector_f32(1), ls_vector_f32(1)),
                (ls_request){.output_gradients = weights});
        cr_assert_eq(outcome->ending, LS_RETURNED, "%s", outcome->message);
        cr_assert(ls_value_identical(ls_call_args(outcome->gradients), expected));
    }
}

Test(python, a_result_that_is_no_value_is_an_error) {
    LS_AUTO(ls_path) *path = path_of("def f(x): return object()\n");
    LS_AUTO(ls_value) *call = ls_call(ls_int(1));
    ls_outcome *outcome;
    assert_fails(ls_path_run(&outcome, path, call, PATIENT, &error), LS_E_SIGNATURE,
                 "cannot use model.py:f: it gave a value of type object");
    ls_path *none;
    assert_fails(ls_path_python(&none, NULL, "f", NULL, &error), LS_E_ARGUMENT, "needs a file");
}
