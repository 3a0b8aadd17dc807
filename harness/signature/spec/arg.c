/* Applying --arg and --align. */
#include "signature/spec/spec.h"

#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/contract/layout.h"
#include "signature/contract/retype.h"
#include "signature/sequence/sequence.h"
#include <string.h>

/* Whether a lone dimension counts rows, as in C, rather than all the elements, as c[m*n] does. */
static bool counts_rows(const ls_parameter *parameter, const ls_parameter *stated,
                        size_t parameter_count) {
    size_t alone = 0;
    if (!parameter->has_rows || stated->rank != 1) return false;
    if (ls_expr_is_parameter(stated->dimensions[0], &alone)) return true;
    const ls_expr *row = parameter->dimensions[parameter->rank - 1];
    for (size_t i = 0; i < parameter_count; i++)
        if (ls_expr_uses(row, i) && ls_expr_uses(stated->dimensions[0], i)) return false;
    return true;
}

static ls_status keep_rows(ls_parameter *stated, const ls_parameter *parameter, ls_error *error) {
    for (size_t i = parameter->lacks_outer ? 0 : 1; i < parameter->rank; i++)
        LS_TRY(ls_parameter_insert_dimension(stated, stated->rank,
                                             ls_expr_copy(parameter->dimensions[i]), error));
    stated->has_rows = true;
    return LS_OK;
}

static void adopt_domain(ls_parameter *parameter, ls_parameter *stated) {
    ls_parameter_clear_ranges(parameter);
    ls_expr_free(LS_TAKE(parameter->clauses[LS_CLAUSE_STEP]));
    parameter->ranges = LS_TAKE(stated->ranges);
    parameter->range_count = stated->range_count;
    parameter->functions = stated->functions;
    parameter->is_null = stated->is_null;
    stated->functions = (ls_words){0};
    stated->range_count = 0;
}

/* Moves into the parameter what the spec states, and leaves the rest. */
static void adopt(ls_parameter *parameter, ls_parameter *stated) {
    parameter->direction = stated->direction;
    if (stated->rank || parameter->type->kind != stated->type->kind) {
        ls_parameter_clear_dimensions(parameter);
        parameter->dimensions = LS_TAKE(stated->dimensions);
        parameter->rank = stated->rank;
        parameter->has_rows = stated->has_rows;
        parameter->has_length = true;
        parameter->is_null = false;
        stated->rank = 0;
    }
    if (stated->range_count || stated->functions.count || stated->is_null)
        adopt_domain(parameter, stated);
    for (ls_clause clause = 0; clause < LS_CLAUSES; clause++) {
        if (!stated->clauses[clause]) continue;
        ls_expr_free(parameter->clauses[clause]);
        parameter->clauses[clause] = LS_TAKE(stated->clauses[clause]);
    }
    parameter->type->kind = stated->type->kind;
}

static bool says_string(const ls_spec_head *head) {
    return head->type && strcmp(head->type, "string") == 0;
}

/* Refuses what the parameter's type rules out, and settles whether characters are a string. */
static ls_status reconcile(ls_parameter *stated, const ls_parameter *parameter,
                           const ls_spec_head *head, ls_error *error) {
    const ls_type *type = parameter->type;
    const bool is_output = head->has_direction && head->direction != LS_IN &&
                           !parameter->is_field && !ls_parameter_has_fields(parameter);
    if (!ls_type_is_buffer(type) && (stated->rank || is_output))
        return ls_fail(error, LS_E_SIGNATURE, "%s is a %s and not a pointer, so it %s",
                       parameter->name, type->spelling,
                       stated->rank ? "takes no length" : "cannot be an output");
    if (parameter->is_const && stated->direction == LS_OUT)
        return ls_fail(error, LS_E_SIGNATURE, "%s %s, so it cannot be an output", parameter->name,
                       ls_type_is_buffer(type) ? "points to const" : "cannot be written");
    if (says_string(head)) {
        if (!ls_type_is_buffer(type) || !ls_type_is_integer(type->element) ||
            type->element->size != 1 || type->indirections)
            return ls_fail(error, LS_E_SIGNATURE, "%s is a %s, which cannot be a string",
                           parameter->name, type->spelling);
        stated->type->kind = LS_TYPE_STRING;
    } else if (stated->rank && parameter->assumed) {
        stated->type->kind = LS_TYPE_POINTER;
    }
    if (stated->type->kind == LS_TYPE_STRING && (stated->rank > 1 || stated->direction == LS_OUT))
        return ls_fail(error, LS_E_SIGNATURE, "a string cannot be `out` or have several lengths");
    return LS_OK;
}

static ls_status check_combination(const ls_parameter *parameter, ls_error *error) {
    ls_expr *const *clauses = parameter->clauses;
    if (clauses[LS_CLAUSE_STEP] && !parameter->range_count &&
        !ls_type_is_integer(ls_type_leaf(parameter->type)))
        return ls_fail(error, LS_E_ARGUMENT,
                       "`step` needs a domain here, as in '%s=0..1 step 0.25'", parameter->name);
    ls_wide at = 0;
    if (clauses[LS_CLAUSE_AT] && !clauses[LS_CLAUSE_STRIDE] &&
        ls_expr_integer(&at, clauses[LS_CLAUSE_AT], NULL) && at < 0)
        return ls_fail(error, LS_E_ARGUMENT,
                       "`at %s` lies before the buffer; to allow %s[-2], write '%s[n+2] at 2'",
                       ls_expr_text(clauses[LS_CLAUSE_AT]), parameter->name, parameter->name);
    return LS_OK;
}

static ls_status apply_to_result(ls_signature *signature, const ls_spec_head *head,
                                 ls_error *error) {
    const ls_type *type = signature->result;
    if (!type || !ls_type_is_buffer(type) || type->element->kind != LS_TYPE_NUMBER)
        return ls_fail(error, LS_E_SIGNATURE,
                       "only a result that is a pointer to numbers can be given a length");
    LS_AUTO_PARAMETER stated = {0};
    const char *cursor = head->rest;
    LS_TRY(ls_spec_read_lengths(&stated, &cursor, &(ls_expr_scope){.signature = signature}, error));
    if (stated.rank != 1 || *cursor || head->type || head->has_direction)
        return ls_fail(error, LS_E_ARGUMENT,
                       "the result takes one length and nothing else, as in result[m*n]");
    ls_expr_free(signature->result_length);
    signature->result_length = LS_TAKE(stated.dimensions[0]);
    return LS_OK;
}

static ls_status apply_type(ls_parameter *parameter, const ls_signature *signature,
                            const ls_spec_head *head, ls_error *error) {
    LS_TRY(ls_parameter_open(parameter, signature, error));
    if (!head->type || says_string(head)) return LS_OK;
    LS_TRY(ls_parameter_retype(parameter, signature, head->type, error));
    return ls_parameter_open(parameter, signature, error); /* The typedef may be a pointer. */
}

ls_status ls_spec_apply(ls_signature *signature, const ls_spec_head *head, ls_error *error) {
    free(LS_TAKE(signature->order));
    size_t position = 0;
    if (strcmp(head->place, "result") == 0 && !ls_signature_find(&position, signature, head->place))
        return apply_to_result(signature, head, error);
    LS_TRY(ls_signature_reach(&position, signature, head->place, error));
    LS_TRY(apply_type(&signature->parameters[position], signature, head, error));

    const ls_parameter *before = &signature->parameters[position];
    LS_AUTO_PARAMETER stated = {.name = strdup(before->name),
                                .type = ls_type_copy(before->type),
                                .direction =
                                    head->has_direction ? head->direction : before->direction};
    if (!stated.name || !stated.type) return ls_fail_memory(error);
    const char *cursor = head->rest;
    LS_TRY(ls_spec_read_lengths(&stated, &cursor, &(ls_expr_scope){.signature = signature}, error));
    LS_TRY(reconcile(&stated, &signature->parameters[position], head, error));
    LS_TRY(ls_spec_read_domain(&stated, &cursor, signature, error));
    LS_TRY(ls_spec_read_clauses(&stated, cursor, signature, error));

    ls_parameter *parameter = &signature->parameters[position];
    if (counts_rows(parameter, &stated, signature->count))
        LS_TRY(keep_rows(&stated, parameter, error));
    adopt(parameter, &stated);
    parameter->has_direction |= head->has_direction;
    if (head->type) parameter->assumed = false;
    return check_combination(parameter, error);
}

ls_status ls_spec_apply_text(ls_signature *signature, const char *spec, ls_error *error) {
    LS_AUTO_SPEC_HEAD head = {0};
    LS_TRY(ls_spec_read_head(&head, spec, signature, error));
    return ls_spec_apply(signature, &head, error);
}

ls_status ls_spec_blame(ls_status status, const char *option, const char *spec, ls_error *error) {
    if (status != LS_OK) ls_error_prefix(error, "%s '%.200s'", option, spec);
    return status;
}

ls_status ls_signature_arg(ls_signature *signature, const char *spec, ls_error *error) {
    if (!signature || !spec)
        return ls_fail(error, LS_E_ARGUMENT, "--arg needs a signature and text");
    /* On a copy, so that a bad one changes nothing. */
    LS_AUTO(ls_signature) *changed = NULL;
    LS_TRY(ls_signature_copy(&changed, signature, error));
    LS_TRY(ls_spec_blame(changed->sequence
                             ? changed->sequence->operations->arg(changed->sequence, spec, error)
                             : ls_spec_apply_text(changed, spec, error),
                         "--arg", spec, error));
    const ls_signature old = *signature;
    *signature = *changed;
    *changed = old;
    return LS_OK;
}

ls_status ls_signature_align(ls_signature *signature, size_t bytes, ls_error *error) {
    if (!signature) return ls_fail(error, LS_E_ARGUMENT, "--align needs a signature");
    if (!ls_is_alignment(bytes))
        return ls_fail(error, LS_E_ARGUMENT,
                       "--align needs a power of 2 up to %d, such as 32, not %zu", LS_MAX_ALIGNMENT,
                       bytes);
    signature->alignment = bytes;
    return LS_OK;
}
