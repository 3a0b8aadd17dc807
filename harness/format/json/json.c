#include "format/json/json.h"

#include "base/error.h"
#include "value/value.h"
#include <json-c/json.h>
#include <lockstep/format.h>
#include <string.h>

LS_DEFINE_AUTO(json_object, json_object_put)

static ls_value *convert(json_object *node);

static ls_value *convert_array(json_object *array) {
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < json_object_array_length(array); i++)
        if (ls_append(list, convert(json_object_array_get_idx(array, i))) != LS_OK) return NULL;
    return LS_TAKE(list);
}

static ls_value *convert_object(json_object *object) {
    LS_AUTO(ls_value) *dict = ls_container(LS_DICT, 0, NULL);
    json_object_iter member;
    json_object_object_foreachC(object, member) {
        if (ls_put_field(dict, member.key, convert(member.val)) != LS_OK) return NULL;
    }
    return LS_TAKE(dict);
}

/* NULL if memory runs out. */
static ls_value *convert(json_object *node) {
    switch (json_object_get_type(node)) {
    case json_type_null: return ls_null();
    case json_type_boolean: return ls_bool(json_object_get_boolean(node));
    case json_type_double: return ls_float(json_object_get_double(node));
    case json_type_int:
        return json_object_get_int64(node) < 0 ? ls_int(json_object_get_int64(node))
                                               : ls_uint(json_object_get_uint64(node));
    case json_type_string:
        return ls_string_n(json_object_get_string(node), (size_t)json_object_get_string_len(node));
    case json_type_array: return convert_array(node);
    case json_type_object: return convert_object(node);
    }
    return NULL;
}

static ls_status explain(enum json_tokener_error problem, size_t line, ls_error *error) {
    if (problem == json_tokener_error_depth)
        return ls_fail(error, LS_E_LIMIT, "line %zu: nesting is deeper than the limit of %d levels",
                       line, LS_MAX_DEPTH);
    if (problem == json_tokener_continue)
        return ls_fail(error, LS_E_FORMAT, "the JSON is cut short: it ends inside a value");
    return ls_fail(error, LS_E_FORMAT,
                   "line %zu is not valid JSON (%s): look for a comment, a stray comma or quote",
                   line, json_tokener_error_desc(problem));
}

static size_t skip_space(ls_slice text, size_t at) {
    while (at < text.length && ls_is_space(text.data[at])) at++;
    return at;
}

/* Parses the value at *at, and moves past it and the space that follows. */
static ls_status parse_next(ls_value **out, json_tokener *tokener, ls_slice text, size_t *at,
                            ls_error *error) {
    json_tokener_reset(tokener);
    LS_AUTO(json_object) *tree =
        json_tokener_parse_ex(tokener, text.data + *at, (int)(text.length - *at));
    *at += json_tokener_get_parse_end(tokener);
    /* A number or a word at the very end is not complete until something follows it. */
    if (json_tokener_get_error(tokener) == json_tokener_continue)
        tree = json_tokener_parse_ex(tokener, " ", 1);
    const enum json_tokener_error problem = json_tokener_get_error(tokener);
    if (problem != json_tokener_success) return explain(problem, ls_slice_line(text, *at), error);
    *at = skip_space(text, *at);
    *out = convert(tree);
    return *out ? LS_OK : ls_fail_memory(error);
}

static ls_status parse_values(ls_value *list, json_tokener *tokener, ls_slice text, bool several,
                              ls_error *error) {
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    for (size_t at = skip_space(text, 0); at < text.length;) {
        if (ls_length(list) && !several)
            return ls_fail(error, LS_E_FORMAT,
                           "line %zu: text follows the JSON value; a file with a value on each "
                           "line needs the extension .jsonl",
                           ls_slice_line(text, at));
        ls_value *value = NULL;
        LS_TRY(parse_next(&value, tokener, text, &at, error));
        if (ls_append(list, value) != LS_OK) return ls_fail_memory(error);
    }
    return ls_json_audit(text, error);
}

static ls_status parse_list(ls_value **out, ls_slice text, bool several, ls_error *error) {
    *out = NULL;
    if (text.length > LS_MAX_HELD_BYTES)
        return ls_fail(error, LS_E_LIMIT,
                       "JSON is limited to %d MiB: save large tensors as .npy or .safetensors",
                       LS_MAX_HELD_BYTES >> 20);
    if (memchr(text.data, '\0', text.length))
        return ls_fail(error, LS_E_FORMAT, "the JSON holds NUL bytes: save it as UTF-8 text");
    LS_AUTO(ls_value) *list = ls_container(LS_LIST, 0, NULL);
    json_tokener *tokener = list ? json_tokener_new_ex(LS_MAX_DEPTH) : NULL;
    if (!tokener) return ls_fail_memory(error);
    const ls_status status = parse_values(list, tokener, text, several, error);
    json_tokener_free(tokener);
    if (status == LS_OK) *out = LS_TAKE(list);
    return status;
}

ls_status ls_json_parse_lines(ls_value **out, ls_slice text, ls_error *error) {
    return parse_list(out, text, true, error);
}

ls_status ls_json_parse(ls_value **out, ls_slice text, ls_error *error) {
    LS_AUTO(ls_value) *list = NULL;
    *out = NULL;
    LS_TRY(parse_list(&list, text, false, error));
    *out = ls_value_ref(ls_item(list, 0));
    return *out ? LS_OK : ls_fail(error, LS_E_FORMAT, "the JSON is empty");
}

ls_status ls_value_from_json(ls_value **out, const char *json, ls_error *error) {
    if (out) *out = NULL;
    if (!out || !json) return ls_fail(error, LS_E_ARGUMENT, "ls_value_from_json was given NULL");
    return ls_json_parse(out, (ls_slice){json, strlen(json)}, error);
}
