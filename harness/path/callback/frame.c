#include "path/callback/frame.h"

#include "base/error.h"
#include "value/value.h"
#include <errno.h>
#include <fenv.h>
#include <string.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

ls_value *ls_frame_call(const ls_frame *frame) { return frame ? frame->call : NULL; }

ls_value *ls_frame_arg(const ls_frame *frame, size_t position) {
    return ls_item(ls_call_args(ls_frame_call(frame)), position);
}

ls_value *ls_frame_kwarg(const ls_frame *frame, const char *name) {
    return ls_field(ls_call_kwargs(ls_frame_call(frame)), name);
}

ls_value *ls_frame_globals(const ls_frame *frame) { return ls_call_globals(ls_frame_call(frame)); }

const ls_value *ls_frame_output(const ls_frame *frame, size_t position) {
    return frame ? ls_item(frame->outputs, position) : NULL;
}

const ls_value *ls_frame_output_gradient(const ls_frame *frame, size_t position) {
    return frame ? ls_item(frame->output_gradients, position) : NULL;
}

ls_value *ls_frame_raise(ls_frame *frame, const char *kind, const char *format, ...) {
    if (!frame || !kind || !format || frame->run->outcome->ending != LS_RETURNED) return NULL;
    ls_outcome *outcome = frame->run->outcome;
    va_list arguments;
    va_start(arguments, format);
    outcome->message = ls_vformat(format, arguments);
    va_end(arguments);
    outcome->error_kind = strdup(kind);
    outcome->ending = LS_RAISED;
    if (!outcome->message || !outcome->error_kind)
        frame->run->status = ls_fail_memory(frame->run->error);
    return NULL;
}

/* The settings of the floating-point unit that a callback must leave as it found them. */
typedef struct control {
    unsigned rounding, flushing;
} control;

static control read_control(void) {
    control now = {.rounding = (unsigned)fegetround()};
#ifdef __SSE__
    enum { DENORMALS_ARE_ZERO = 1 << 6 };
    now.rounding |= _MM_GET_ROUNDING_MODE();
    now.flushing = _mm_getcsr() & (_MM_FLUSH_ZERO_MASK | DENORMALS_ARE_ZERO);
#endif
    return now;
}

typedef struct surroundings {
    fenv_t callers;
    control given;
} surroundings;

static void enter(surroundings *around, ls_rounding rounding) {
    static const int modes[] = {[LS_ROUND_NEAREST] = FE_TONEAREST,
                                [LS_ROUND_UP] = FE_UPWARD,
                                [LS_ROUND_DOWN] = FE_DOWNWARD,
                                [LS_ROUND_TO_ZERO] = FE_TOWARDZERO};
    fegetenv(&around->callers);
    fesetround(modes[rounding]);
    feclearexcept(FE_OVERFLOW);
    around->given = read_control();
    errno = 0;
}

static void leave(ls_frame_state *run, const surroundings *around) {
    ls_outcome *outcome = run->outcome;
    outcome->errno_after = errno;
    outcome->overflowed |= fetestexcept(FE_OVERFLOW) != 0;
    const control left = read_control();
    fesetenv(&around->callers);
    const char *changed = left.rounding != around->given.rounding   ? "the rounding mode"
                          : left.flushing != around->given.flushing ? "flush-to-zero"
                                                                    : NULL;
    if (changed && !outcome->fp_env && !(outcome->fp_env = strdup(changed)))
        run->status = ls_fail_memory(run->error);
}

ls_status ls_frame_check_return(const ls_frame *frame, const char *name, const ls_value *returned) {
    LS_TRY(frame->run->status);
    if (returned || frame->run->outcome->ending != LS_RETURNED) return LS_OK;
    return ls_fail(frame->run->error, LS_E_ARGUMENT,
                   "%s returned NULL: return ls_null() for no result, or ls_frame_raise()", name);
}

/* Copies what was returned, since it may view memory that the next call writes again. */
static ls_status keep(ls_value **out, const ls_value *returned, const ls_frame *frame,
                      const ls_callback_target *callee, ls_error *error) {
    LS_TRY(ls_frame_check_return(frame, callee->name, returned));
    return frame->run->outcome->ending == LS_RETURNED ? ls_value_copy(out, returned, error) : LS_OK;
}

static ls_status run_forward(ls_outcome *outcome, const ls_callback_target *callee,
                             const ls_request *request, ls_error *error) {
    LS_AUTO(ls_value) *call = NULL;
    LS_TRY(ls_value_copy(&call, request->call, error));
    ls_frame_state run = {request, outcome, callee->subpaths, callee->recorder, LS_OK, error};
    ls_frame frame = {.call = call, .run = &run};
    surroundings around;
    enter(&around, request->rounding);
    LS_AUTO(ls_value) *returned = callee->forward(&frame, callee->user);
    leave(&run, &around);
    LS_TRY(keep(&outcome->result, returned, &frame, callee, error));
    if (!ls_call_args(call))
        return ls_fail(error, LS_E_ARGUMENT, "%s replaced a part of its frame's call",
                       callee->name);
    return ls_outcome_finished(outcome) ? ls_value_copy(&outcome->after, call, error) : LS_OK;
}

static ls_status run_backward(ls_outcome *outcome, const ls_callback_target *callee,
                              const ls_request *request, ls_error *error) {
    LS_AUTO(ls_value) *call = NULL;
    LS_AUTO(ls_value) *result = NULL;
    LS_AUTO(ls_value) *gradients = NULL;
    LS_TRY(ls_value_copy(&call, request->call, error));
    LS_TRY(ls_value_copy(&result, outcome->result, error));
    LS_TRY(ls_value_copy(&gradients, request->output_gradients, error));
    ls_frame_state run = {request, outcome, callee->subpaths, NULL, LS_OK, error};
    ls_frame frame = {.call = call,
                      .run = &run,
                      .outputs = ls_call_args(outcome->after),
                      .output_gradients = ls_item(gradients, 1)};
    surroundings around;
    enter(&around, request->rounding);
    LS_AUTO(ls_value) *returned =
        callee->backward(&frame, result, ls_item(gradients, 0), callee->user);
    leave(&run, &around);
    if (outcome->ending != LS_RETURNED) ls_value_free(LS_TAKE(outcome->result));
    return keep(&outcome->gradients, returned, &frame, callee, error);
}

void ls_subpaths_clear(ls_subpaths *subpaths) {
    for (size_t i = 0; i < subpaths->count; i++) ls_session_close(subpaths->sessions[i]);
    free(subpaths->sessions);
    *subpaths = (ls_subpaths){0};
}

ls_status ls_frame_run(ls_outcome **out, const ls_callback_target *callee,
                       const ls_request *request, ls_error *error) {
    LS_AUTO(ls_outcome) *outcome = ls_outcome_new(LS_RETURNED);
    if (!outcome) return ls_fail_memory(error);
    LS_TRY(run_forward(outcome, callee, request, error));
    if (request->output_gradients && callee->backward && outcome->ending == LS_RETURNED)
        LS_TRY(run_backward(outcome, callee, request, error));
    *out = LS_TAKE(outcome);
    return LS_OK;
}
