/* Whether a search tries every input. */
#include "check/exhaustive/exhaustive.h"

#include "base/error.h"
#include "check/exhaustive/chunk.h"

enum { DEFAULT_BITS = 16, CASE_BY_CASE_BITS = 24, MOST_BITS = 32 };
enum { DEFAULT_BYTES = 1 << 27 };

void ls_exhaustion_free(ls_exhaustion *exhaustion) {
    if (!exhaustion) return;
    ls_space_clear(&exhaustion->space);
    ls_value_free(exhaustion->first_calls);
    free(exhaustion);
}

static const char *why_there_is_no_space(const ls_run *run) {
    const ls_pair *pair = &run->pair;
    if (ls_side_has(pair, LS_REFERENCE, LS_IS_PROGRAM)) return "a program has no inputs to count";
    if (!ls_side_takes_any_call(pair, LS_REFERENCE)) return "a recording has only its own cases";
    if (run->observer.passed) return "a recording would grow too large";
    if (!pair->signature) return "without a signature, the inputs are not known";
    if (pair->signature->sequence) return "a sequence of calls may be of any length";
    if (pair->preparer.session) return "the inputs that --prepare leaves are not counted";
    if (pair->signature->alias_count) return "calls that --alias allows are not counted";
    return NULL;
}

static ls_status refuse(const ls_space *space, const ls_pair *pair, ls_error *error) {
    const char *name = space->culprit ? space->culprit->name : pair->names[LS_CANDIDATE];
    switch (space->obstacle) {
    case LS_SPACE_OPEN_SIZE:
        return ls_fail(error, LS_E_LIMIT,
                       "the size %s has no domain: give one, as in --arg '%s=0..3'", name, name);
    case LS_SPACE_NOT_NUMBERS:
        return ls_fail(error, LS_E_SIGNATURE,
                       "%s is or holds a string, a function, a bit-field or a further pointer: "
                       "check a wrapper that takes numbers",
                       name);
    case LS_SPACE_HIDDEN_SIZE:
        return ls_fail(error, LS_E_SIGNATURE,
                       "other arguments depend on %s, which is not passed by value: check a "
                       "wrapper that takes it so",
                       name);
    case LS_SPACE_TOO_MANY_SLICES:
        return ls_fail(error, LS_E_LIMIT,
                       "other arguments depend on %s, and may depend on at most %d values: narrow "
                       "it with --arg",
                       name, LS_MOST_SLICES);
    default:
        return ls_fail(error, LS_E_LIMIT,
                       "%s has more than 2^%d inputs%s: narrow its parameters with --arg, and mark "
                       "those that it only writes as `out`",
                       name, ls_can_sweep(pair) ? MOST_BITS : CASE_BY_CASE_BITS,
                       ls_can_sweep(pair) ? "" : ", the limit where each needs a case of its own");
    }
}

ls_status ls_exhaustion_plan(ls_exhaustion **out, ls_run *run, ls_error *error) {
    *out = NULL;
    const ls_pair *pair = &run->pair;
    ls_check_options *options = &run->pair.criteria.options;
    const bool is_asked = options->exhaustive;
    if (!is_asked && options->cases && !(options->time > 0)) return LS_OK;
    const char *reason = why_there_is_no_space(run);
    if (reason && !is_asked) return LS_OK;
    if (reason) return ls_fail(error, LS_E_ARGUMENT, "%s: leave out --exhaustive", reason);
    LS_AUTO(ls_exhaustion) *plan = calloc(1, sizeof *plan);
    if (!plan) return ls_fail_memory(error);
    const int bits = !is_asked ? DEFAULT_BITS : ls_can_sweep(pair) ? MOST_BITS : CASE_BY_CASE_BITS;
    plan->run = run;
    plan->space = (ls_space){.signature = pair->signature,
                             .finite = options->finite,
                             .most_inputs = UINT64_C(1) << bits,
                             .most_bytes = is_asked ? UINT64_MAX : DEFAULT_BYTES};
    LS_TRY(ls_space_count(&plan->space, error));
    if (plan->space.obstacle && is_asked) {
        const ls_status status = refuse(&plan->space, pair, error);
        ls_error_prefix(error, "--exhaustive");
        return status;
    }
    if (plan->space.obstacle || !plan->space.count) return LS_OK;
    /* Advice would take all the inputs again, several times over. */
    options->first_failure |= plan->space.count > UINT64_C(1) << DEFAULT_BITS;
    *out = LS_TAKE(plan);
    return LS_OK;
}
