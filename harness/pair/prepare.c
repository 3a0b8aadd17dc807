#include "pair/prepare.h"

#include "signature/expr.h"
#include "signature/parameter.h"

enum { SHOWN_INPUT_WIDTH = 200 };

static ls_status check_parameters(const ls_signature *signature, const ls_path *function,
                                  ls_error *error) {
    if (!signature || signature->sequence)
        return ls_fail(error, LS_E_ARGUMENT,
                       "it takes the parameters of one function, and this check has %s",
                       signature ? "a sequence of calls: bound each step with --arg" : "none");
    if (!function->signature) return LS_OK;
    ls_signature own = *function->signature;
    own.result = NULL;
    ls_error problem;
    if (ls_signature_match(signature, &own, &problem) == LS_OK) return LS_OK;
    LS_AUTO_TEXT wanted = {0};
    for (size_t i = 0; i < signature->count; i++)
        ls_text_printf(&wanted, "%s%s %s", i ? ", " : "",
                       ls_type_declared(signature->parameters[i].type)->spelling,
                       signature->parameters[i].name);
    return ls_fail(error, LS_E_SIGNATURE,
                   "it must take the reference's parameters, const aside: (%s)",
                   ls_text_string(&wanted));
}

/* The same layouts, but nothing about what the reference returns, and no bounds on what buffers
 * hold. */
static ls_status describe_arguments(ls_signature **out, const ls_signature *signature,
                                    ls_error *error) {
    LS_TRY(ls_signature_copy(out, signature, error));
    ls_type_free(LS_TAKE((*out)->result));
    ls_expr_free(LS_TAKE((*out)->result_length));
    for (size_t i = 0; i < ls_signature_total(*out); i++) {
        ls_parameter *parameter = &(*out)->parameters[i];
        ls_expr_free(LS_TAKE(parameter->clauses[LS_CLAUSE_VALID]));
        parameter->direction = LS_IN;
        if (parameter->is_size || !(parameter->is_field || ls_type_is_buffer(parameter->type)))
            continue;
        ls_parameter_clear_ranges(parameter);
        ls_expr_free(LS_TAKE(parameter->clauses[LS_CLAUSE_STEP]));
    }
    return LS_OK;
}

static ls_status open_preparer(ls_preparer *preparer, const ls_signature *signature,
                               const ls_path *function, ls_error *error) {
    LS_TRY(check_parameters(signature, function, error));
    LS_TRY(describe_arguments(&preparer->signature, signature, error));
    return ls_session_open(&preparer->session, function, preparer->signature, error);
}

ls_status ls_preparer_open(ls_pair *pair, ls_error *error) {
    const ls_path *function = pair->criteria.options.prepare;
    if (!function || !pair->searching || !ls_side_takes_any_call(pair, LS_REFERENCE)) return LS_OK;
    const ls_status status = open_preparer(&pair->preparer, pair->signature, function, error);
    if (status != LS_OK) ls_error_prefix(error, "--prepare %s", function->name);
    return status;
}

static ls_status fail_to_return(const ls_pair *pair, const ls_outcome *outcome,
                                const ls_value *call, ls_error *error) {
    LS_AUTO_TEXT text = {0};
    ls_text_add_ending(&text, outcome);
    ls_text_add(&text, ", given ");
    ls_text_add_value(&text, ls_call_args(call), SHOWN_INPUT_WIDTH);
    return ls_fail(error, LS_E_ARGUMENT,
                   "--prepare %s %s; it must take every case that --arg allows",
                   pair->preparer.session->path->name, ls_text_string(&text));
}

ls_status ls_pair_prepare(ls_value **out, const ls_pair *pair, const ls_value *call,
                          ls_error *error) {
    *out = pair->preparer.session ? NULL : ls_value_ref(call);
    if (*out) return LS_OK;
    const ls_request request = {.call = call, .timeout = pair->criteria.options.timeout};
    LS_AUTO(ls_outcome) *outcome = NULL;
    LS_TRY(ls_session_run(pair->preparer.session, &request, 1, &outcome, error));
    if (outcome->ending != LS_RETURNED) return fail_to_return(pair, outcome, call, error);
    const ls_kind kind = ls_value_kind(outcome->result);
    if ((kind == LS_INT || kind == LS_BOOL) && !ls_as_bool(outcome->result)) return LS_OK;
    *out =
        ls_call_from_parts(ls_value_ref(ls_call_args(outcome->after)),
                           ls_value_ref(ls_call_kwargs(call)), ls_value_ref(ls_call_globals(call)));
    return *out ? LS_OK : ls_fail_memory(error);
}

ls_status ls_attempt_prepare(ls_attempt *attempt, ls_pair *pair, ls_error *error) {
    if (!pair->preparer.session) return LS_OK;
    attempt->drawn = LS_TAKE(attempt->call);
    LS_TRY(ls_pair_prepare(&attempt->call, pair, attempt->drawn, error));
    pair->preparer.seen++;
    pair->preparer.discarded += !attempt->call;
    if (!attempt->call) ls_attempt_clear(attempt);
    return LS_OK;
}
