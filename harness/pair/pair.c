#include "pair/pair.h"

#include "base/error.h"

#include "pair/prepare.h"
#include "signature/sequence/sequence.h"
#include "value/tensor.h"
#include <pthread.h>
#include <string.h>

static ls_status refine_signature(ls_pair *pair, ls_error *error) {
    const char *const *spec = pair->criteria.options.args;
    if (!spec || !*spec) return LS_OK;
    if (!pair->declared)
        return ls_fail(error, LS_E_ARGUMENT, "`args` needs a path with a signature");
    LS_TRY(ls_signature_copy(&pair->refined, pair->declared, error));
    for (; *spec; spec++) LS_TRY(ls_signature_arg(pair->refined, *spec, error));
    pair->declared = pair->refined;
    return LS_OK;
}

static void note_buffers(ls_pair *pair, const ls_signature *signature) {
    for (size_t i = 0; i < ls_signature_total(signature); i++) {
        const ls_parameter *parameter = &signature->parameters[i];
        const ls_type_kind kind = parameter->type->kind;
        pair->has_outputs |= parameter->direction == LS_OUT;
        pair->has_buffers |= kind == LS_TYPE_POINTER || kind == LS_TYPE_STRING;
    }
}

static ls_status adopt_signature(ls_pair *pair, const ls_path *reference, const ls_path *candidate,
                                 ls_error *error) {
    if (reference->signature && candidate->signature)
        LS_TRY(ls_signature_match(reference->signature, candidate->signature, error));
    pair->declared = reference->signature ? reference->signature : candidate->signature;
    LS_TRY(refine_signature(pair, error));
    if (!pair->declared) return LS_OK;
    const bool generates = pair->searching && !ls_path_fixed_cases(reference);
    const ls_status status =
        ls_signature_complete(&pair->signature, pair->declared, generates ? error : NULL);
    if (generates) LS_TRY(status);
    /* Calls that are given bring their own lengths. */
    if (status != LS_OK) LS_TRY(ls_signature_copy(&pair->signature, pair->declared, error));
    for (size_t i = 0; ls_signature_part(pair->signature, i); i++)
        note_buffers(pair, ls_signature_part(pair->signature, i));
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
    const bool apart = !(reference->abilities & (LS_HAS_FRAME_GLOBALS | LS_STAYS_ON_THREAD)) &&
                       pthread_create(&thread, NULL, open_side, &sides[LS_REFERENCE]) == 0;
    if (!apart) open_side(&sides[LS_REFERENCE]);
    open_side(&sides[LS_CANDIDATE]);
    if (apart) pthread_join(thread, NULL);
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (sides[side].status != LS_OK)
            return ls_fail(error, sides[side].status, "%s", sides[side].error.message);
    return LS_OK;
}

/* A recording that does not say how its program was run cannot refuse anything. */
static ls_status refuse_other_invocation(const ls_path *recording, const ls_path *candidate,
                                         ls_error *error) {
    LS_AUTO(ls_value) *then = NULL, *now = NULL;
    if (ls_path_fixed_cases(recording)) LS_TRY(ls_path_invocation(&then, recording, error));
    if (then) LS_TRY(ls_path_invocation(&now, candidate, error));
    for (size_t i = 0; i < ls_length(now); i++) {
        const ls_value *recorded = ls_lookup(then, ls_key(now, i));
        if (ls_value_identical(recorded, ls_item(now, i))) continue;
        enum { WIDTH = 80 };
        LS_AUTO(char) *shown = ls_value_text(recorded, WIDTH);
        return ls_fail(
            error, LS_E_ARGUMENT,
            "the %s was made with other %s, %s: give none to use those, or record it again",
            recording->origin, ls_as_string(ls_key(now, i)), shown ? shown : "");
    }
    return LS_OK;
}

static ls_status refuse_unfit_paths(const ls_pair *pair, const ls_path *reference,
                                    const ls_path *candidate, ls_error *error) {
    const size_t threads = pair->criteria.options.threads;
    if (threads > LS_MOST_THREADS)
        return ls_fail(error, LS_E_LIMIT, "--threads is at most %d, not %zu", LS_MOST_THREADS,
                       threads);
    if (threads > 1 && !(candidate->abilities & LS_CAN_RACE))
        return ls_fail(
            error, LS_E_ARGUMENT,
            "%s cannot be called from several threads, as only one compiled function can: "
            "leave out --threads",
            candidate->name);
    if (ls_path_fixed_cases(candidate))
        return ls_fail(error, LS_E_ARGUMENT, "%s is a recording, which can only be the reference",
                       candidate->name);
    if ((reference->abilities ^ candidate->abilities) & LS_IS_PROGRAM)
        return ls_fail(error, LS_E_SIGNATURE,
                       "cannot compare %s with %s: one is a program and the other a function",
                       reference->name, candidate->name);
    const ls_path *lacking = reference->abilities & LS_CAN_ERRNO ? candidate : reference;
    if (pair->criteria.options.aspects & LS_CHECK_ERRNO && !(lacking->abilities & LS_CAN_ERRNO))
        return ls_fail(error, LS_E_ARGUMENT, "%s has no errno to compare: leave out --errno",
                       lacking->name);
    if (pair->criteria.options.aspects & LS_CHECK_GRADIENTS &&
        !(candidate->abilities & LS_CAN_BACKWARD))
        return ls_fail(error, LS_E_ARGUMENT, "%s has no backward pass to check: give --backward",
                       candidate->name);
    return LS_OK;
}

/* A side that lacks the function has nothing to set up, but a name that both lack is a mistake. */
static ls_status require_setup(const ls_pair *pair, ls_error *error) {
    const ls_setup one = pair->sessions[LS_REFERENCE]->setup;
    const ls_setup other = pair->sessions[LS_CANDIDATE]->setup;
    const char *name = one.name ? one.name : other.name;
    if (!name || one.has_run || other.has_run) return LS_OK;
    return ls_fail(error, LS_E_ARGUMENT,
                   "--setup %s: neither side has that function; correct its name, or add its file "
                   "with --with",
                   name);
}

ls_status ls_pair_open(ls_pair *pair, const ls_path *reference, const ls_path *candidate,
                       const ls_check_options *options, bool searching, ls_error *error) {
    if (!reference || !candidate)
        return ls_fail(error, LS_E_ARGUMENT, "a check needs a reference and a candidate");
    pair->searching = searching && !(reference->abilities & LS_IS_PROGRAM);
    LS_TRY(ls_criteria_adopt(&pair->criteria, options, error));
    pair->timeout = pair->criteria.options.timeout;
    const ls_fixed_cases *fixed = ls_path_fixed_cases(reference);
    if (fixed) {
        pair->criteria.options.seed = fixed->seed;
        pair->criteria.options.loss = fixed->loss;
    }
    if (!pair->criteria.options.name) pair->criteria.options.name = candidate->name;
    LS_TRY(refuse_unfit_paths(pair, reference, candidate, error));
    LS_TRY(refuse_other_invocation(reference, candidate, error));
    LS_TRY(adopt_signature(pair, reference, candidate, error));
    /* Noise takes the place of the default atol wherever it can be measured, or was recorded so. */
    const ls_fixed_cases *recorded = ls_path_fixed_cases(reference);
    if (!(reference->abilities & LS_IS_PROGRAM) && !(recorded && recorded->version == 1))
        ls_rules_drop_floor(pair->criteria.rules);
    const bool alike = strcmp(reference->name, candidate->name) == 0;
    pair->names[LS_REFERENCE] = ls_format("%s%s", alike ? "the reference " : "", reference->name);
    pair->names[LS_CANDIDATE] = ls_format("%s%s", alike ? "the candidate " : "", candidate->name);

    if (!pair->names[LS_REFERENCE] || !pair->names[LS_CANDIDATE]) return ls_fail_memory(error);
    LS_TRY(open_sessions(pair, reference, candidate, error));
    if (reference != candidate) LS_TRY(require_setup(pair, error));
    const bool draws = pair->searching && ls_side_takes_any_call(pair, LS_REFERENCE);
    return draws ? ls_preparer_open(pair, error) : LS_OK;
}

static void forget(ls_history *history) {
    ls_value_free(history->calls);
    ls_value_free(history->settled_globals);
    *history = (ls_history){0};
}

void ls_pair_close(ls_pair *pair) {
    for (ls_side side = 0; side < LS_SIDES; side++) {
        ls_session_close(pair->sessions[side]);
        free(pair->names[side]);
    }
    ls_session_close(pair->preparer.session);
    ls_signature_free(pair->preparer.signature);
    ls_signature_free(pair->preparer.own);
    ls_signature_free(pair->signature);
    ls_signature_free(pair->refined);
    ls_criteria_clear(&pair->criteria);
    forget(&pair->history);
    *pair = (ls_pair){0};
}

ls_status ls_pair_reset(ls_pair *pair, ls_error *error) {
    forget(&pair->history);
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

bool ls_keep_float_tensors(const ls_value *tensor, void *unused) {
    (void)unused;
    return ls_dtype_is_float(ls_tensor_dtype(tensor));
}
