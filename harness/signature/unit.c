/* Reading what lockstep-parse prints. */
#include "signature/unit.h"

#include "base/error.h"
#include "signature/expr.h"
#include "signature/parameter.h"
#include "signature/parsed/json.h"
#include "value/value.h"
#include "worker/parse/protocol.h"
#include <ctype.h>
#include <string.h>

/* What was read before a failure stays in place, for its owner to free. */

static size_t fixed_row_length(const ls_parameter *parameter) {
    ls_wide length = 0;
    if (!parameter->has_rows) return 0;
    return ls_expr_integer(&length, parameter->dimensions[parameter->rank - 1], NULL)
               ? (size_t)length
               : 0;
}

static ls_status read_bounds(ls_parameter *parameter, const cJSON *bounds, ls_signature *signature,
                             ls_error *error) {
    const cJSON *bound = NULL;
    cJSON_ArrayForEach(bound, bounds) {
        const char *text = cJSON_GetStringValue(bound);
        if (!text && bound == bounds->child) {
            parameter->lacks_outer = bound->next != NULL;
            continue;
        }
        ls_expr *dimension = NULL;
        ls_status status =
            text ? ls_expr_from_text(&dimension, text, signature, NULL) : LS_E_FORMAT;
        if (status == LS_OK)
            status = ls_parameter_insert_dimension(parameter, parameter->rank, dimension, NULL);
        if (status == LS_OK) continue;
        /* Not an error yet: an --arg may give the length. */
        ls_parameter_clear_dimensions(parameter);
        parameter->unread_bound = status == LS_E_MEMORY ? NULL : strdup(text ? text : "*");
        return parameter->unread_bound ? LS_OK : ls_fail_memory(error);
    }
    parameter->has_rows = count_of(bounds) > 1;
    if (parameter->has_rows) parameter->type->count = fixed_row_length(parameter);
    return LS_OK;
}

static ls_status read_parameter(ls_signature *signature, const cJSON *json, ls_error *error) {
    const char *name = string_at(json, "name");
    LS_AUTO(char) *own = name && *name ? strdup(name) : ls_format("arg%zu", signature->count + 1);
    if (!own) return ls_fail_memory(error);
    LS_AUTO(ls_type) *type = NULL;
    LS_TRY(ls_type_read(&type, field(json, "type"), error));
    LS_TRY(ls_signature_add(signature, own, LS_TAKE(type), error));
    ls_parameter *parameter = &signature->parameters[signature->count - 1];
    parameter->is_const = flag_at(json, "const");
    parameter->is_size_t = flag_at(json, "size_t");
    if (parameter->type->kind == LS_TYPE_POINTER && !parameter->is_const)
        parameter->direction = LS_INOUT;
    return LS_OK;
}

/* System headers write `__x` to keep clear of users' macros; people know it as `x`. */
static void drop_reserved_prefixes(ls_signature *signature) {
    for (size_t i = 0; i < signature->count; i++) {
        char *name = signature->parameters[i].name;
        const size_t prefix = strspn(name, "_");
        bool can_drop = prefix >= 2 && isalpha((unsigned char)name[prefix]);
        for (size_t other = 0; other < signature->count && can_drop; other++)
            can_drop = strcmp(signature->parameters[other].name, name + prefix) != 0;
        if (can_drop) memmove(name, name + prefix, strlen(name + prefix) + 1);
    }
}

static ls_status read_signature(ls_signature **out, const cJSON *json, ls_error *error) {
    ls_signature *signature = *out = calloc(1, sizeof *signature);
    if (!signature) return ls_fail_memory(error);
    signature->from_c = true;
    LS_TRY(read_string(&signature->function, json, "name", error));
    LS_TRY(ls_type_read(&signature->result, field(json, "result"), error));
    signature->has_own_convention = field(json, "own_convention") != NULL;
    if (field(json, "obstacle")) LS_TRY(read_string(&signature->obstacle, json, "obstacle", error));
    const cJSON *parameters = field(json, "parameters"), *each = NULL;
    cJSON_ArrayForEach(each, parameters) { LS_TRY(read_parameter(signature, each, error)); }
    ls_parameter *parameter = signature->parameters;
    cJSON_ArrayForEach(each, parameters) {
        if (parameter->type->kind == LS_TYPE_POINTER)
            LS_TRY(read_bounds(parameter, field(each, "bounds"), signature, error));
        parameter++;
    }
    drop_reserved_prefixes(signature);
    ls_signature_assume_strings(signature);
    return LS_OK;
}

static ls_status read_assumptions(ls_words *out, const cJSON *owner, ls_error *error) {
    const cJSON *assumptions = field(owner, "assumptions"), *json = NULL;
    cJSON_ArrayForEach(json, assumptions) {
        if (!json->string || !cJSON_IsString(json)) return fail_damaged(error);
        ls_words_add_all(out, (const char *[]){json->string, json->valuestring, NULL});
    }
    return out->failed ? ls_fail_memory(error) : LS_OK;
}

static ls_status read_functions(ls_unit *unit, const cJSON *functions, ls_error *error) {
    unit->functions = calloc(count_of(functions) + 1, sizeof *unit->functions);
    if (!unit->functions) return ls_fail_memory(error);
    const cJSON *json = NULL;
    cJSON_ArrayForEach(json, functions) {
        ls_function *function = &unit->functions[unit->function_count++];
        function->is_static = flag_at(json, "static");
        function->is_defined = flag_at(json, "defined");
        function->is_inline = flag_at(json, "inline");
        LS_TRY(read_string(&function->name, json, "name", error));
        LS_TRY(read_string(&function->symbol, json, "symbol", error));
        LS_TRY(read_signature(&function->signature, json, error));
        LS_TRY(read_assumptions(&function->assumptions, json, error));
    }
    return LS_OK;
}

static ls_status share_types(const ls_unit *unit, const char *table, ls_error *error) {
    if (!table) return LS_OK;
    LS_AUTO(ls_value) *tables = ls_list(ls_string(table));
    for (size_t i = 0; i < unit->function_count; i++)
        unit->functions[i].signature->type_tables = ls_value_ref(tables);
    return tables ? LS_OK : ls_fail_memory(error);
}

static ls_status read_variables(ls_unit *unit, const cJSON *variables, ls_error *error) {
    unit->variables = calloc(count_of(variables) + 1, sizeof *unit->variables);
    if (!unit->variables) return ls_fail_memory(error);
    const cJSON *json = NULL;
    cJSON_ArrayForEach(json, variables) {
        ls_variable *variable = &unit->variables[unit->variable_count++];
        variable->is_static = flag_at(json, "static");
        variable->is_defined = flag_at(json, "defined");
        variable->is_const = flag_at(json, "const");
        variable->is_thread_local = flag_at(json, "thread_local");
        LS_TRY(read_string(&variable->name, json, "name", error));
        LS_TRY(ls_type_read(&variable->type, field(json, "type"), error));
        LS_TRY(read_assumptions(&variable->assumptions, json, error));
    }
    return LS_OK;
}

static ls_status read_words(ls_words *words, const cJSON *list, ls_error *error) {
    const cJSON *json = NULL;
    cJSON_ArrayForEach(json, list) {
        if (!cJSON_IsString(json)) return fail_damaged(error);
        ls_words_add(words, json->valuestring);
    }
    return words->failed ? ls_fail_memory(error) : LS_OK;
}

ls_status ls_unit_read(ls_unit **out, const char *parser_output, ls_error *error) {
    *out = NULL;
    LS_AUTO(cJSON) *root = cJSON_Parse(parser_output);
    if (size_at(root, "format") != LS_PARSE_FORMAT) return fail_damaged(error);
    LS_AUTO(ls_unit) *unit = calloc(1, sizeof *unit);
    if (!unit) return ls_fail_memory(error);
    LS_TRY(read_functions(unit, field(root, "functions"), error));
    LS_TRY(share_types(unit, string_at(root, "types"), error));
    LS_TRY(read_variables(unit, field(root, "variables"), error));
    LS_TRY(read_words(&unit->other_names, field(root, "other_names"), error));
    *out = LS_TAKE(unit);
    return LS_OK;
}

void ls_unit_free(ls_unit *unit) {
    if (!unit) return;
    for (size_t i = 0; i < unit->function_count; i++) {
        free(unit->functions[i].name);
        free(unit->functions[i].symbol);
        ls_signature_free(unit->functions[i].signature);
        ls_words_clear(&unit->functions[i].assumptions);
    }
    for (size_t i = 0; i < unit->variable_count; i++) {
        free(unit->variables[i].name);
        ls_type_free(unit->variables[i].type);
        ls_words_clear(&unit->variables[i].assumptions);
    }
    free(unit->functions);
    free(unit->variables);
    ls_words_clear(&unit->other_names);
    free(unit);
}
