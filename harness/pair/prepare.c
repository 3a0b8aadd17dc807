#include "pair/prepare.h"

#include "path/pieces/join.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include <string.h>

enum { SHOWN_INPUT_WIDTH = 200 };

/* Those that a step borrows are left out. */
static ls_signature own_parameters(const ls_signature *part, const ls_sequence *sequence) {
    ls_signature own = *part;
    for (size_t i = 0; sequence && i < sequence->count; i++)
        if (sequence->steps[i].signature == part) own.count = sequence->steps[i].own_count;
    return own;
}

/* Those whose parameters the function may take, in turn; NULL at the end. */
static ls_signature *offered_part(const ls_signature *signature, size_t position) {
    ls_signature *whole = signature->sequence ? signature->sequence->whole : NULL;
    return whole && position == 0 ? whole
                                  : ls_signature_part(signature, position - (whole != NULL));
}

static ls_status find_part(ls_signature **out, const ls_signature *signature,
                           const ls_path *function, ls_error *error) {
    LS_AUTO_TEXT wanted = {0};
    for (size_t i = 0; (*out = offered_part(signature, i)); i++) {
        const ls_signature part = own_parameters(*out, signature->sequence);
        if (signature->sequence && !part.count) continue;
        if (!function->signature) return LS_OK;
        ls_signature own = *function->signature;
        own.result = NULL;
        const ls_status status = ls_signature_match(&part, &own, NULL);
        if (status == LS_OK || status == LS_E_MEMORY) return status ? ls_fail_memory(error) : LS_OK;
        ls_text_add(&wanted, wanted.length ? " or (" : "(");
        for (size_t k = 0; k < part.count; k++)
            ls_text_printf(&wanted, "%s%s %s", k ? ", " : "",
                           ls_type_declared(part.parameters[k].type)->spelling,
                           part.parameters[k].name);
        ls_text_add(&wanted, ")");
    }
    return ls_fail(
        error, LS_E_SIGNATURE, "it must take the reference's parameters%s, const aside: %s",
        signature->sequence ? " in one step, without the object" : "", ls_text_string(&wanted));
}

static void drop_bounds_of_buffers(ls_signature *part) {
    for (size_t i = 0; i < ls_signature_total(part); i++) {
        ls_parameter *parameter = &part->parameters[i];
        if (parameter->is_size || parameter->functions.count ||
            !(parameter->is_field || ls_type_is_buffer(parameter->type)))
            continue;
        ls_parameter_clear_ranges(parameter);
        ls_expr_free(LS_TAKE(parameter->clauses[LS_CLAUSE_STEP]));
    }
}

/* The layouts stay, but nothing about what the reference returns or writes. */
static void drop_outputs(ls_signature *part) {
    ls_type_free(LS_TAKE(part->result));
    ls_expr_free(LS_TAKE(part->result_length));
    for (size_t i = 0; i < ls_signature_total(part); i++) {
        ls_expr_free(LS_TAKE(part->parameters[i].clauses[LS_CLAUSE_VALID]));
        part->parameters[i].direction = LS_IN;
    }
}

static ls_status open_preparer(ls_preparer *preparer, const ls_signature *signature,
                               const ls_path *function, ls_error *error) {
    if (!signature)
        return ls_fail(error, LS_E_ARGUMENT, "this check has no parameters for it to take");
    LS_TRY(ls_signature_copy(&preparer->signature, signature, error));
    ls_signature *part = NULL;
    for (size_t i = 0; (part = offered_part(preparer->signature, i)); i++)
        drop_bounds_of_buffers(part);
    LS_TRY(find_part(&part, preparer->signature, function, error));
    LS_TRY(ls_signature_copy(&preparer->own, part, error));
    drop_outputs(preparer->own);
    preparer->part = part;
    return ls_session_open(&preparer->session, function, preparer->own, error);
}

ls_status ls_preparer_open(ls_pair *pair, ls_error *error) {
    const ls_path *function = pair->criteria.options.prepare;
    if (!function) return LS_OK;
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

static ls_status prepare_call(ls_value **out, const ls_pair *pair, const ls_value *call,
                              ls_error *error) {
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

static ls_status prepare_joined(ls_value **out, const ls_pair *pair, const ls_sequence *sequence,
                                const ls_value *call, ls_error *error) {
    LS_AUTO(ls_value) *whole = NULL;
    LS_AUTO(ls_value) *left = NULL;
    LS_TRY(ls_pieces_join(&whole, sequence, call, error));
    LS_TRY(prepare_call(&left, pair, whole, error));
    return !left || (*out = ls_pieces_spread(sequence, call, left)) ? LS_OK : ls_fail_memory(error);
}

/* A repeated call that is discarded only drops out of its sequence. */
static ls_status prepare_turns(ls_value **out, const ls_pair *pair, const ls_sequence *sequence,
                               const ls_value *call, ls_error *error) {
    const ls_value *old = ls_call_args(call);
    LS_AUTO(ls_value) *turns = ls_container_for(LS_TUPLE, ls_length(old));
    size_t kept = 0, dropped = 0;
    for (size_t i = 0; i < ls_length(old); i++) {
        const ls_sequence_step *step = ls_turn_step(sequence, ls_item(old, i));
        const bool is_prepared =
            strcmp(step->signature->function, pair->preparer.part->function) == 0;
        ls_value *own = is_prepared ? NULL : ls_value_ref(ls_turn_call(ls_item(old, i)));
        if (is_prepared) LS_TRY(prepare_call(&own, pair, ls_turn_call(ls_item(old, i)), error));
        if (!own && !step->repeats) return LS_OK;
        kept += own && is_prepared;
        dropped += !own;
        if (own) LS_TRY(ls_add_item(turns, NULL, ls_turn(step, own), error));
    }
    if (dropped && !kept) return LS_OK;
    return (*out = ls_call_of_turns(LS_TAKE(turns), call)) ? LS_OK : ls_fail_memory(error);
}

ls_status ls_pair_prepare(ls_value **out, const ls_pair *pair, const ls_value *call,
                          ls_error *error) {
    const ls_preparer *preparer = &pair->preparer;
    *out = preparer->session ? NULL : ls_value_ref(call);
    if (!preparer->session) return LS_OK;
    const ls_sequence *sequence = pair->signature->sequence;
    if (!sequence) return prepare_call(out, pair, call, error);
    const bool takes_whole = preparer->part == preparer->signature->sequence->whole;
    return (takes_whole ? prepare_joined : prepare_turns)(out, pair, sequence, call, error);
}
