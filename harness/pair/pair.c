#include "pair/pair.h"

#include "base/error.h"
#include "pair/slots.h"
#include "value/tensor.h"
#include <pthread.h>
#include <string.h>

static ls_status adopt_options(ls_pair *pair, const ls_check_options *given, ls_error *error) {
    ls_check_options *options = &pair->options;
    *options = ls_check_defaults();
    LS_TRY(ls_options_adopt(options, given, error));
    if (!(options->timeout > 0))
        return ls_fail(error, LS_E_ARGUMENT, "the timeout must be above 0 seconds");
    if (!(options->time >= 0 && options->shrink_time >= 0))
        return ls_fail(error, LS_E_ARGUMENT, "a time budget cannot be negative");
    pair->timeout = options->timeout;

    ls_compare_options given_rules = ls_compare_defaults(), exact = ls_compare_defaults();
    LS_TRY(ls_options_adopt(&given_rules, options->compare, error));
    LS_TRY(ls_rules_new(&pair->rules, &given_rules, error));
    exact.exact = true;
    exact.ignore = given_rules.ignore;
    exact.any_key_order = given_rules.any_key_order;
    exact.threads = given_rules.threads;
    return ls_rules_new(&pair->exact_rules, &exact, error);
}

static ls_status adopt_signature(ls_pair *pair, const ls_path *reference, const ls_path *candidate,
                                 ls_error *error) {
    if (reference->signature && candidate->signature)
        LS_TRY(ls_signature_match(reference->signature, candidate->signature, error));
    pair->declared = reference->signature ? reference->signature : candidate->signature;
    if (!pair->declared) return LS_OK;
    const bool generates = pair->searching && !(reference->abilities & LS_IS_RECORDING);
    const ls_status status =
        ls_signature_complete(&pair->signature, pair->declared, generates ? error : NULL);
    if (generates) LS_TRY(status);
    /* Calls that are given bring their own lengths. */
    if (status != LS_OK) LS_TRY(ls_signature_copy(&pair->signature, pair->declared, error));
    for (size_t i = 0; i < pair->signature->count; i++) {
        const ls_parameter *parameter = &pair->signature->parameters[i];
        const ls_type_kind kind = parameter->type->kind;
        pair->has_outputs |= parameter->direction == LS_OUT;
        pair->has_buffers |= kind == LS_TYPE_POINTER || kind == LS_TYPE_STRING;
    }
    return LS_OK;
}

typedef struct opening {
    ls_session **session;
    const ls_path *path;
    const ls_signature *signature;
    ls_status status;
    ls_error error;
} opening;

static void *open_side(void *argument) {
    opening *side = argument;
    side->status = ls_session_open(side->session, side->path, side->signature, &side->error);
    return NULL;
}

/* Opening may compile, so the two sides do it at once. Callbacks stay on the caller's thread. */
static ls_status open_sessions(ls_pair *pair, const ls_path *reference, const ls_path *candidate,
                               ls_error *error) {
    opening sides[LS_SIDES] = {
        {.session = &pair->sessions[LS_REFERENCE], .path = reference, .signature = pair->signature},
        {.session = &pair->sessions[LS_CANDIDATE], .path = candidate, .signature = pair->signature},
    };
    pthread_t thread;
    const bool apart = !(reference->abilities & LS_HAS_FRAME_GLOBALS) &&
                       pthread_create(&thread, NULL, open_side, &sides[LS_REFERENCE]) == 0;
    if (!apart) open_side(&sides[LS_REFERENCE]);
    open_side(&sides[LS_CANDIDATE]);
    if (apart) pthread_join(thread, NULL);
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (sides[side].status != LS_OK)
            return ls_fail(error, sides[side].status, "%s", sides[side].error.message);
    return LS_OK;
}

static ls_status refuse_unfit_paths(const ls_pair *pair, const ls_path *reference,
                                    const ls_path *candidate, ls_error *error) {
    if (candidate->abilities & LS_IS_RECORDING)
        return ls_fail(error, LS_E_ARGUMENT, "%s is a recording, which can only be the reference",
                       candidate->name);
    if ((reference->abilities ^ candidate->abilities) & LS_IS_PROGRAM)
        return ls_fail(error, LS_E_SIGNATURE,
                       "cannot compare %s with %s: one is a program and the other a function",
                       reference->name, candidate->name);
    const ls_path *lacking = reference->abilities & LS_CAN_ERRNO ? candidate : reference;
    if (pair->options.aspects & LS_CHECK_ERRNO && !(lacking->abilities & LS_CAN_ERRNO))
        return ls_fail(error, LS_E_ARGUMENT, "%s has no errno to compare: leave out --errno",
                       lacking->name);
    if (pair->options.aspects & LS_CHECK_GRADIENTS && !(candidate->abilities & LS_CAN_BACKWARD))
        return ls_fail(error, LS_E_ARGUMENT, "%s has no backward pass to check: give --backward",
                       candidate->name);
    return LS_OK;
}

ls_status ls_pair_open(ls_pair *pair, const ls_path *reference, const ls_path *candidate,
                       const ls_check_options *options, bool searching, ls_error *error) {
    if (!reference || !candidate)
        return ls_fail(error, LS_E_ARGUMENT, "a check needs a reference and a candidate");
    pair->searching = searching && !(reference->abilities & LS_IS_PROGRAM);
    LS_TRY(adopt_options(pair, options, error));
    if (!pair->options.name) pair->options.name = candidate->name;
    LS_TRY(refuse_unfit_paths(pair, reference, candidate, error));
    LS_TRY(adopt_signature(pair, reference, candidate, error));
    const bool alike = strcmp(reference->name, candidate->name) == 0;
    pair->names[LS_REFERENCE] = ls_format("%s%s", alike ? "the reference " : "", reference->name);
    pair->names[LS_CANDIDATE] = ls_format("%s%s", alike ? "the candidate " : "", candidate->name);
    pair->draw = ls_draw_new();
    if (!pair->names[LS_REFERENCE] || !pair->names[LS_CANDIDATE] || !pair->draw)
        return ls_fail_memory(error);
    return open_sessions(pair, reference, candidate, error);
}

void ls_pair_close(ls_pair *pair) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        ls_session_close(pair->sessions[side]);
        free(pair->names[side]);
    }
    ls_signature_free(pair->signature);
    ls_rules_free(pair->rules);
    ls_rules_free(pair->exact_rules);
    ls_draw_free(pair->draw);
    ls_value_free(pair->settled_globals);
    ls_value_free(pair->recording);
    ls_value_free(pair->history);
    *pair = (ls_pair){0};
}

ls_status ls_pair_reset(ls_pair *pair, ls_error *error) {
    ls_value_free(LS_TAKE(pair->settled_globals));
    ls_value_free(LS_TAKE(pair->history));
    pair->history_bytes = 0;
    pair->epoch = 0;
    LS_TRY(ls_session_reset(pair->sessions[LS_REFERENCE], error));
    return ls_session_reset(pair->sessions[LS_CANDIDATE], error);
}

ls_status ls_pair_bind(ls_value **out, const ls_pair *pair, const ls_value *call, ls_error *error) {
    *out = NULL;
    if (!ls_call_args(call))
        return ls_fail(error, LS_E_ARGUMENT, "a value is not a call: make it with ls_call()");
    /* Results keep their calls, and must not depend on memory that the caller only lent. */
    LS_AUTO(ls_value) *copy = NULL;
    LS_TRY(ls_value_copy(&copy, call, error));
    if (pair->declared) return ls_signature_bind(out, pair->declared, copy, error);
    *out = LS_TAKE(copy);
    return LS_OK;
}

ls_status ls_pair_run(const ls_pair *pair, ls_side side, const ls_request *requests, size_t count,
                      ls_outcome **outcomes, ls_error *error) {
    ls_status status = ls_session_run(pair->sessions[side], requests, count, outcomes, error);
    for (size_t i = 0; status == LS_OK && i < count; i++)
        status = ls_keep_chosen_gradients(outcomes[i], pair, requests[i].call, error);
    for (size_t i = 0; status != LS_OK && i < count; i++) ls_outcome_free(LS_TAKE(outcomes[i]));
    return status;
}

void ls_text_add_argument(ls_text *text, const ls_pair *pair, size_t position,
                          const ls_value *key) {
    if (key) {
        ls_text_add(text, "kwargs[");
        ls_text_add_value(text, key, 0);
        ls_text_add(text, "]");
    } else if (ls_pair_parameter(pair, position)) {
        ls_text_add(text, ls_pair_parameter(pair, position)->name);
    } else {
        ls_text_printf(text, "args[%zu]", position);
    }
}

const ls_parameter *ls_pair_parameter(const ls_pair *pair, size_t position) {
    const ls_signature *signature = pair->signature;
    return signature && position < signature->count ? &signature->parameters[position] : NULL;
}

bool ls_call_aliases(size_t *other, const ls_value *call, size_t position) {
    const ls_value *args = ls_call_args(call), *arg = ls_item(args, position);
    if (ls_tensor_count(arg) == 0) return false;
    for (*other = 0; *other < ls_length(args); ++*other) {
        const ls_value *another = ls_item(args, *other);
        if (*other != position && ls_tensor_count(another) && ls_tensors_overlap(arg, another))
            return true;
    }
    return false;
}

bool ls_keep_float_tensors(const ls_value *tensor, void *unused) {
    (void)unused;
    return ls_dtype_is_float(ls_tensor_dtype(tensor));
}
