#include "pair/slots.h"

#include "pair/floats.h"

static bool append_or_null(ls_value *list, const ls_value *item) {
    return ls_append(list, item ? ls_value_ref(item) : ls_null()) == LS_OK;
}

ls_value *ls_input_slots(const ls_value *call, const ls_value *from) {
    LS_AUTO(ls_value) *slots = ls_container(LS_LIST, 0, NULL);
    for (size_t i = 0; i < ls_length(ls_call_args(call)); i++)
        if (!append_or_null(slots, ls_item(ls_call_args(from), i))) return NULL;
    const ls_value *kwargs = ls_call_kwargs(call);
    for (size_t i = 0; i < ls_length(kwargs); i++)
        if (!append_or_null(slots, ls_lookup(ls_call_kwargs(from), ls_key(kwargs, i)))) return NULL;
    return LS_TAKE(slots);
}

void ls_input_names(ls_words *out, const ls_pair *pair, const ls_value *call) {
    const size_t positional = ls_length(ls_call_args(call));
    const ls_value *kwargs = ls_call_kwargs(call);
    for (size_t i = 0; i < positional + ls_length(kwargs); i++) {
        ls_text name = {0};
        ls_text_add_argument(&name, pair, i,
                             i < positional ? NULL : ls_key(kwargs, i - positional));
        LS_AUTO(char) *text = ls_text_take(&name);
        ls_words_add(out, text);
    }
}

static ls_value *tuple_of(const ls_value *list, size_t from, size_t to) {
    LS_AUTO(ls_value) *tuple = ls_container_for(LS_TUPLE, to - from);
    for (size_t i = from; i < to; i++)
        if (!append_or_null(tuple, ls_item(list, i))) return NULL;
    return LS_TAKE(tuple);
}

ls_value *ls_call_from_slots(const ls_value *call, const ls_value *slots) {
    const size_t positional = ls_length(ls_call_args(call));
    const ls_value *keys = ls_call_kwargs(call);
    LS_AUTO(ls_value) *kwargs = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < ls_length(keys); i++)
        if (ls_put(kwargs, ls_value_ref(ls_key(keys, i)),
                   ls_value_ref(ls_item(slots, positional + i))) != LS_OK)
            return NULL;
    return ls_call_from_parts(tuple_of(slots, 0, positional), LS_TAKE(kwargs),
                              ls_value_ref(ls_call_globals(call)));
}

ls_value *ls_output_slots(const ls_pair *pair, const ls_outcome *outcome) {
    LS_AUTO(ls_value) *slots = ls_container(LS_LIST, 0, NULL);
    if (!append_or_null(slots, outcome->result)) return NULL;
    for (size_t i = 0; ls_pair_parameter(pair, i); i++) {
        const bool is_output = ls_pair_parameter(pair, i)->direction != LS_IN;
        if (!append_or_null(slots, is_output ? ls_item(ls_call_args(outcome->after), i) : NULL))
            return NULL;
    }
    return LS_TAKE(slots);
}

void ls_output_names(ls_words *out, const ls_pair *pair) {
    ls_words_add(out, "result");
    for (size_t i = 0; ls_pair_parameter(pair, i); i++)
        ls_words_add(out, ls_pair_parameter(pair, i)->name);
}

ls_value *ls_output_gradients_from_slots(const ls_value *slots) {
    return ls_tuple(ls_value_ref(ls_item(slots, 0)), tuple_of(slots, 1, ls_length(slots)));
}

ls_status ls_keep_chosen_gradients(ls_outcome *outcome, const ls_pair *pair, const ls_value *call,
                                   ls_error *error) {
    if (!outcome || !outcome->gradients) return LS_OK;
    if (!ls_call_args(outcome->gradients))
        return ls_fail(error, LS_E_ARGUMENT,
                       "a backward callback must return its gradients as ls_call(...)");
    const char *const *patterns = pair->criteria.options.gradients_of;
    if (!patterns || !*patterns) return LS_OK;
    LS_AUTO(ls_value) *slots = ls_input_slots(call, outcome->gradients);
    LS_AUTO_WORDS names = {0};
    ls_input_names(&names, pair, call);
    LS_AUTO_FLOATS chosen = {0};
    LS_TRY(ls_floats_find(&chosen, slots, &names, (ls_float_filter){.patterns = patterns}, error));
    ls_value_free(outcome->gradients);
    outcome->gradients = ls_call_from_slots(call, chosen.form);
    return outcome->gradients ? LS_OK : ls_fail_memory(error);
}
