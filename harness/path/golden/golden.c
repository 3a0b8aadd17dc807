#include "path/golden/golden.h"

const ls_golden_ability ls_golden_abilities[LS_GOLDEN_ABILITIES] = {
    {"program", LS_IS_PROGRAM},
    {"backward", LS_CAN_BACKWARD},
    {"errno", LS_CAN_ERRNO},
    {"frame_globals", LS_HAS_FRAME_GLOBALS},
};

ls_value *ls_golden_key(uint64_t epoch, const ls_request *request) {
    /* Equal buffers and one shared buffer are equal as values, but are different cases. */
    LS_AUTO(ls_value) *aliased = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0, other; i < ls_length(ls_call_args(request->call)); i++)
        if (ls_call_aliases(&other, request->call, i) && ls_append(aliased, ls_uint(i)) != LS_OK)
            return NULL;
    const ls_value *gradients = request->output_gradients;
    return ls_tuple(ls_uint(epoch), ls_value_ref(request->call), LS_TAKE(aliased),
                    gradients ? ls_value_ref(gradients) : ls_null());
}

const ls_value *ls_golden_find(const ls_value *recording, const ls_value *key) {
    /* A dict takes 0 and -0 for one key, which a function need not. */
    const ls_value *entries = ls_lookup(ls_field(recording, "outcomes"), key);
    for (size_t i = 0; i < ls_length(entries); i++)
        if (ls_value_identical(ls_item(ls_item(entries, i), LS_GOLDEN_KEY), key))
            return ls_item(entries, i);
    return NULL;
}

static void add_type(ls_text *text, const ls_type *type) {
    if (type->element) add_type(text, type->element);
    switch (type->kind) {
    case LS_TYPE_VOID: ls_text_add(text, "void"); break;
    case LS_TYPE_NUMBER: ls_text_add(text, ls_dtype_name(type->dtype)); break;
    case LS_TYPE_STRING: ls_text_add(text, "\"\""); break;
    case LS_TYPE_POINTER: ls_text_add(text, " *"); break;
    case LS_TYPE_ARRAY:
    case LS_TYPE_VECTOR: ls_text_printf(text, "[%zu]", type->count); break;
    case LS_TYPE_FUNCTION:
    case LS_TYPE_UNSUPPORTED: ls_text_add(text, "?"); break;
    case LS_TYPE_STRUCT:
        ls_text_add(text, "{");
        for (size_t i = 0; i < type->count; i++) {
            add_type(text, type->members[i].type);
            ls_text_printf(text, " %s;", type->members[i].name);
        }
        ls_text_add(text, "}");
        break;
    }
}

ls_value *ls_golden_type(const ls_type *type) {
    if (!type) return ls_null();
    LS_AUTO_TEXT text = {0};
    add_type(&text, type);
    return text.failed ? NULL : ls_string(ls_text_string(&text));
}
