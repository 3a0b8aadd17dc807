#include "signature/contract/fixed.h"

#include "base/error.h"
#include "signature/contract/fields.h"
#include "signature/convert.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include "value/value.h"
#include <string.h>

/* The signature with its fields as further parameters, as in flat arguments. It owns nothing. */
static ls_signature flattened(const ls_signature *signature) {
    return (ls_signature){.count = ls_signature_total(signature),
                          .parameters = signature->parameters};
}

static ls_status find(ls_parameter **out, ls_signature *signature, const char *name,
                      ls_error *error) {
    const ls_signature flat = flattened(signature);
    LS_AUTO(char) *joined = strdup(name);
    if (!joined) return ls_fail_memory(error);
    for (char *dot = joined; (dot = strchr(dot, '.'));) *dot = '_';
    size_t position = 0;
    const bool is_found =
        ls_signature_find(&position, &flat, name) || ls_signature_find(&position, &flat, joined);
    *out = is_found ? &signature->parameters[position] : NULL;
    return LS_OK;
}

ls_status ls_signature_fix(ls_signature *signature, const ls_value *values, ls_words *unused,
                           ls_error *error) {
    for (size_t i = 0; i < ls_length(values); i++) {
        const char *name = ls_as_string(ls_key(values, i));
        ls_parameter *parameter = NULL;
        LS_TRY(find(&parameter, signature, name, error));
        if (!parameter || parameter->direction == LS_OUT) {
            ls_words_add(unused, name);
            continue;
        }
        if (ls_parameter_has_fields(parameter))
            return ls_fail(error, LS_E_SIGNATURE,
                           "an --arg names fields of %s, so fix those one by one, as %s.FIELD",
                           name, name);
        ls_value_free(LS_TAKE(parameter->fixed));
        const ls_status status =
            ls_convert(&parameter->fixed, parameter->type, ls_item(values, i), error);
        if (status != LS_OK) ls_error_prefix(error, "%s", name);
        LS_TRY(status);
    }
    return unused->failed ? ls_fail_memory(error) : LS_OK;
}

static bool decides(const ls_signature *flat, size_t position) {
    bool is_decided = flat->parameters[position].fixed != NULL;
    for (size_t i = 0; i < flat->count; i++)
        is_decided |=
            flat->parameters[i].fixed && ls_parameter_length_uses(&flat->parameters[i], position);
    return is_decided;
}

static bool is_excluded(const ls_parameter *parameter, ls_wide number) {
    for (size_t i = 0; i < parameter->range_count; i++) {
        const ls_range range = parameter->ranges[i];
        const ls_expr *last = range.high ? range.high : range.low;
        ls_wide low = 0, high = 0;
        if (!ls_expr_is_constant(range.low) || !ls_expr_is_constant(last) ||
            !ls_expr_integer(&low, range.low, NULL) || !ls_expr_integer(&high, last, NULL) ||
            (low <= number && number <= high))
            return false;
    }
    return parameter->range_count > 0 && !parameter->has_assumed_domain;
}

static ls_status pin(ls_parameter *parameter, const ls_value *value, ls_error *error) {
    const ls_wide number = ls_wide_of_value(value);
    LS_AUTO_TEXT text = {0};
    ls_text_add_value(&text, value, 0);
    if (text.failed) return ls_fail_memory(error);
    if (is_excluded(parameter, number))
        return ls_fail(error, LS_E_SIGNATURE,
                       "--fix makes %s %s, which its --arg excludes; correct one of them",
                       parameter->name, text.data);
    const ls_expr_step step = {
        .operation = LS_OP_NUMBER, .real = (double)number, .is_whole = true, .integer = number};
    ls_parameter_clear_ranges(parameter);
    parameter->has_assumed_domain = false;
    const ls_range only = {ls_expr_make(text.data, text.length, &step, 1), NULL};
    return only.low ? ls_parameter_add_range(parameter, only, error) : ls_fail_memory(error);
}

static ls_status give_shape(ls_signature *signature, size_t position, const ls_value *flat,
                            ls_error *error) {
    ls_parameter *parameter = &signature->parameters[position];
    ls_shape found, needed;
    ls_parameter_measure(&found, parameter, parameter->fixed);
    const bool is_known = ls_parameter_shape(&needed, parameter, flat);
    if (is_known && ls_shape_equal(&found, &needed)) return LS_OK;
    const bool is_other_matrix = is_known && found.rank == needed.rank;
    if (!is_known || is_other_matrix || ls_value_kind(parameter->fixed) != LS_TENSOR ||
        ls_shape_elements(&found) != ls_shape_elements(&needed)) {
        LS_AUTO_TEXT text = {0};
        ls_text_add_extents(&text, &found);
        ls_text_add(&text, ", which does not fit '");
        ls_text_add_arg(&text, signature, position);
        return ls_fail(error, LS_E_SIGNATURE,
                       "--fix gives %s the shape %s'; correct the file, or the length with --arg",
                       parameter->name, ls_text_string(&text));
    }
    ls_shape_add_type(&needed, parameter->type->element);
    LS_AUTO(ls_value) *given = parameter->fixed;
    parameter->fixed = ls_reshaped(given, &needed);
    return parameter->fixed ? LS_OK : ls_fail_memory(error);
}

ls_status ls_signature_settle_fixed(ls_signature *signature, ls_error *error) {
    const ls_signature all = flattened(signature);
    bool missing[LS_MAX_PARAMETERS + LS_MAX_FIELDS], has_any = false;
    for (size_t i = 0; i < all.count; i++) has_any |= !(missing[i] = !all.parameters[i].fixed);
    if (!has_any) return LS_OK;
    LS_AUTO(ls_value) *flat = ls_flat_blank(signature);
    if (!flat) return ls_fail_memory(error);
    for (size_t i = 0; i < all.count; i++)
        if (!missing[i] && ls_replace(flat, i, ls_value_ref(all.parameters[i].fixed)) != LS_OK)
            return ls_fail_memory(error);
    LS_TRY(ls_signature_solve(&all, flat, missing, error));
    for (size_t i = 0; i < all.count; i++) {
        ls_parameter *parameter = &signature->parameters[i];
        if (!decides(&all, i)) continue;
        if (missing[i])
            return ls_fail(error, LS_E_SIGNATURE,
                           "%s does not follow from the shapes that --fix gives; add it to the "
                           "file, or give it one value with --arg '%s=N'",
                           parameter->name, parameter->name);
        if (ls_type_is_integer(parameter->type)) LS_TRY(pin(parameter, ls_item(flat, i), error));
    }
    for (size_t i = 0; i < all.count; i++)
        if (all.parameters[i].fixed && all.parameters[i].rank)
            LS_TRY(give_shape(signature, i, flat, error));
    return LS_OK;
}
