/* Binding the parameters of a backward function. */
#include "path/compiled/callee.h"

#include "base/error.h"
#include "path/compiled/marshal.h"
#include "value/tensor.h"
#include <string.h>

#define RESULT_NAME "ret"

static bool has_gradient(const ls_type *type) {
    return ls_type_has_number(ls_type_leaf(type), ls_dtype_is_float);
}

static bool find_named(ls_binding *out, const ls_callee *callee, const char *name) {
    out->role = LS_ROLE_ARGUMENT;
    if (ls_signature_find(&out->argument, callee->forward, name) ||
        ls_signature_find(&out->argument, callee->checked, name))
        return true;
    const ls_type *result = callee->forward->result;
    out->role = LS_ROLE_RESULT;
    return strcmp(name, RESULT_NAME) == 0 && ls_type_has_number(result, NULL);
}

static const ls_type *bound_type(const ls_callee *callee, ls_binding binding) {
    const bool is_result =
        binding.role == LS_ROLE_RESULT || binding.role == LS_ROLE_RESULT_GRADIENT;
    return is_result ? callee->forward->result
                     : ls_callee_parameter(callee, binding.argument)->type;
}

static bool find_binding(ls_binding *out, const ls_callee *callee, const char *name) {
    static const char *const prefixes[] = {"grad_", "d", "d_"};
    if (find_named(out, callee, name)) return true;
    for (size_t i = 0; i < LS_LENGTH_OF(prefixes); i++) {
        const size_t length = strlen(prefixes[i]);
        if (strncmp(name, prefixes[i], length) != 0 || !find_named(out, callee, name + length) ||
            !has_gradient(bound_type(callee, *out)))
            continue;
        out->role = out->role == LS_ROLE_RESULT ? LS_ROLE_RESULT_GRADIENT : LS_ROLE_GRADIENT;
        return true;
    }
    return false;
}

static ls_status fail_unbound(const ls_callee *callee, const char *name, ls_error *error) {
    LS_AUTO_TEXT names = {0};
    for (size_t i = 0; i < callee->forward->count; i++) {
        const ls_parameter *parameter = &callee->forward->parameters[i];
        ls_text_printf(&names, "%s%s", i ? ", " : "", parameter->name);
        if (has_gradient(parameter->type))
            ls_text_printf(&names, ", d%s, grad_%s", parameter->name, parameter->name);
    }
    if (ls_type_has_number(callee->forward->result, ls_dtype_is_float))
        ls_text_printf(&names, "%s" RESULT_NAME ", d" RESULT_NAME, names.length ? ", " : "");
    return ls_fail(error, LS_E_SIGNATURE,
                   "parameter %s of %s binds to nothing in %s; the names that would are: %s", name,
                   callee->backward->function, callee->name, ls_text_string(&names));
}

static bool is_alike(const ls_type *left, const ls_type *right) {
    return left->kind == right->kind && left->size == right->size &&
           (left->kind != LS_TYPE_NUMBER || left->dtype == right->dtype);
}

static bool fits(const ls_callee *callee, const ls_type *type, ls_binding binding) {
    const ls_type *source = bound_type(callee, binding);
    if (source->is_retyped && ls_type_is_buffer(source)) return ls_type_is_buffer(type);
    if (binding.role == LS_ROLE_ARGUMENT && !ls_type_is_buffer(source))
        source = ls_type_declared(source);
    const bool same_leaves = is_alike(ls_type_leaf(type), ls_type_leaf(source));
    const bool converts = type->kind == LS_TYPE_NUMBER && source->kind == LS_TYPE_NUMBER &&
                          ls_dtype_is_float(type->dtype) == ls_dtype_is_float(source->dtype);
    switch (binding.role) {
    case LS_ROLE_ARGUMENT: return converts || (same_leaves && is_alike(type, source));
    case LS_ROLE_GRADIENT: return same_leaves && ls_type_is_buffer(type);
    case LS_ROLE_RESULT: return is_alike(type, source);
    default:
        return converts || (same_leaves && (ls_type_is_buffer(type) || is_alike(type, source)));
    }
}

static bool gives_gradient(const ls_callee *callee, size_t argument) {
    for (size_t i = 0; i < callee->backward->count; i++)
        if (callee->bindings[i].role == LS_ROLE_GRADIENT &&
            callee->bindings[i].argument == argument)
            return true;
    return false;
}

/* A returned float is the gradient of the one float scalar that has no other. */
static int64_t find_returned_gradient(const ls_callee *callee) {
    const ls_type *result = callee->backward->result;
    if (ls_type_is_buffer(result) || !has_gradient(result)) return LS_HOST_NONE;
    int64_t found = LS_HOST_NONE;
    for (size_t i = 0; i < callee->forward->count; i++) {
        if (!is_alike(ls_callee_parameter(callee, i)->type, result) || gives_gradient(callee, i))
            continue;
        if (found != LS_HOST_NONE) return LS_HOST_NONE;
        found = (int64_t)i;
    }
    return found;
}

ls_status ls_callee_bind_backward(ls_callee *callee, ls_error *error) {
    const ls_signature *backward = callee->backward;
    for (size_t i = 0; i < backward->count; i++) {
        const ls_parameter *parameter = &backward->parameters[i];
        ls_binding *binding = &callee->bindings[i];
        if (!find_binding(binding, callee, parameter->name))
            return fail_unbound(callee, parameter->name, error);
        const ls_type *source = bound_type(callee, *binding);
        if (source->indirections || (ls_type_leaf(source)->kind == LS_TYPE_STRUCT &&
                                     ls_type_has_pointer(ls_type_leaf(source))))
            return ls_fail(error, LS_E_SIGNATURE,
                           "parameter %s of %s holds pointers, which a backward function cannot be "
                           "given: check a wrapper that takes the buffers themselves",
                           parameter->name, backward->function);
        if (binding->role == LS_ROLE_RESULT_GRADIENT) callee->takes_gradient[0] = true;
        if (binding->role == LS_ROLE_GRADIENT) callee->takes_gradient[1 + binding->argument] = true;
        if (!fits(callee, parameter->type, *binding))
            return ls_fail(error, LS_E_SIGNATURE,
                           "parameter %s of %s has type %s, but stands for %s %s of %s%s",
                           parameter->name, backward->function, parameter->type->spelling,
                           binding->role == LS_ROLE_GRADIENT ? "the gradient of a" : "a",
                           bound_type(callee, *binding)->spelling, callee->name,
                           binding->role == LS_ROLE_GRADIENT
                               ? ": it must point to numbers of that type"
                               : ": give it that type");
    }
    callee->returned_gradient = find_returned_gradient(callee);
    return LS_OK;
}
