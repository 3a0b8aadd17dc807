/* Calls as values. */
#include "value/node.h"

#define CONSTANT_STRING(text)                                                                      \
    {                                                                                              \
        .kind = LS_STRING, .string = { text, sizeof(text) - 1 }                                    \
    }

static const ls_value args_key = CONSTANT_STRING("args");
static const ls_value kwargs_key = CONSTANT_STRING("kwargs");
static const ls_value globals_key = CONSTANT_STRING("globals");

enum { ARGS, KWARGS, GLOBALS, PART_COUNT };

ls_value *ls_call_from_parts(ls_value *args, ls_value *kwargs, ls_value *globals) {
    return ls_dict(ls_value_ref(&args_key), args, ls_value_ref(&kwargs_key), kwargs,
                   ls_value_ref(&globals_key), globals);
}

ls_value *ls_call_of(size_t count, ls_value *const *args) {
    return ls_call_from_parts(ls_container(LS_TUPLE, count, args), ls_container_for(LS_DICT, 0),
                              ls_container_for(LS_DICT, 0));
}

static ls_value *part_of(const ls_value *dict, const ls_value *key, ls_kind kind) {
    ls_value *part = ls_lookup(dict, key);
    return part && part->kind == kind ? part : NULL;
}

/* A call that was built here has its own keys in their usual places, which saves hashing. */
static ls_value *call_part(const ls_value *call, size_t wanted) {
    if (ls_value_kind(call) != LS_DICT || call->container.count != PART_COUNT) return NULL;
    const ls_entry *usual = call->container.entries;
    if (usual[ARGS].key == &args_key && usual[KWARGS].key == &kwargs_key &&
        usual[GLOBALS].key == &globals_key && usual[ARGS].item->kind == LS_TUPLE &&
        usual[KWARGS].item->kind == LS_DICT && usual[GLOBALS].item->kind == LS_DICT)
        return usual[wanted].item;
    ls_value *const parts[] = {part_of(call, &args_key, LS_TUPLE),
                               part_of(call, &kwargs_key, LS_DICT),
                               part_of(call, &globals_key, LS_DICT)};
    return parts[ARGS] && parts[KWARGS] && parts[GLOBALS] ? parts[wanted] : NULL;
}

ls_value *ls_call_args(const ls_value *call) { return call_part(call, ARGS); }
ls_value *ls_call_kwargs(const ls_value *call) { return call_part(call, KWARGS); }
ls_value *ls_call_globals(const ls_value *call) { return call_part(call, GLOBALS); }

/* Passes on a dict with string keys, and frees anything else. */
static ls_value *only_names(ls_value *dict) {
    bool sound = ls_value_kind(dict) == LS_DICT;
    for (size_t i = 0; sound && i < ls_length(dict); i++)
        sound = ls_value_kind(ls_key(dict, i)) == LS_STRING;
    if (sound) return dict;
    ls_value_free(dict);
    return NULL;
}

/* These two make a new call, since others may hold the one that they were given. */
ls_value *ls_call_with_kwargs(ls_value *call, ls_value *kwargs) {
    ls_value *changed = ls_call_from_parts(ls_value_ref(ls_call_args(call)), only_names(kwargs),
                                           ls_value_ref(ls_call_globals(call)));
    ls_value_free(call);
    return changed;
}

ls_value *ls_call_with_globals(ls_value *call, ls_value *globals) {
    ls_value *changed = ls_call_from_parts(ls_value_ref(ls_call_args(call)),
                                           ls_value_ref(ls_call_kwargs(call)), only_names(globals));
    ls_value_free(call);
    return changed;
}

ls_value *ls_call_replacing(const ls_value *call, size_t position, ls_value *arg) {
    const ls_value *old = ls_call_args(call);
    LS_AUTO(ls_value) *args = ls_container_for(LS_TUPLE, ls_length(old));
    for (size_t i = 0; args && i < ls_length(old); i++)
        ls_append(args, ls_value_ref(ls_item(old, i))); /* There is room for it. */
    if (ls_replace(args, position, arg) != LS_OK) return NULL;
    return ls_call_from_parts(LS_TAKE(args), ls_value_ref(ls_call_kwargs(call)),
                              ls_value_ref(ls_call_globals(call)));
}

bool ls_call_aliases(size_t *other, const ls_value *call, size_t position) {
    const ls_value *args = ls_call_args(call), *arg = ls_item(args, position);
    if (ls_tensor_count(arg) == 0) return false;
    for (*other = 0; *other < ls_length(args); ++*other) {
        const ls_value *another = ls_item(args, *other);
        if (*other != position && ls_tensor_count(another) && ls_tensors_overlap(arg, another))
            return true;
    }
    return false;
}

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
