#include "path/session.h"
#include "value/value.h"

static bool put_all(ls_value *dict, const ls_value *from) {
    for (size_t i = 0; i < ls_length(from); i++)
        if (ls_put(dict, ls_value_ref(ls_key(from, i)), ls_value_ref(ls_item(from, i))) != LS_OK)
            return false;
    return true;
}

ls_value *ls_call_over_globals(const ls_value *call, const ls_value *globals) {
    if (ls_length(globals) == 0) return ls_value_ref(call);
    LS_AUTO(ls_value) *merged = ls_container(LS_DICT, 0, NULL);
    LS_AUTO(ls_value) *copy = ls_container(LS_DICT, 0, NULL);
    if (!put_all(merged, globals) || !put_all(merged, ls_call_globals(call)) ||
        !put_all(copy, call))
        return NULL;
    return ls_put_field(copy, "globals", LS_TAKE(merged)) == LS_OK ? LS_TAKE(copy) : NULL;
}
