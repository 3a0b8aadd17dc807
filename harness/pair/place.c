#include "pair/place.h"

#include "base/error.h"
#include "signature/type.h"
#include "value/value.h"

static const ls_value *section_of(const ls_value *call, ls_section section) {
    if (section == LS_IN_GLOBALS) return ls_call_globals(call);
    const bool positional = section == LS_IN_ARGS || section == LS_IN_ARG_GRADIENTS;
    return positional ? ls_call_args(call) : ls_call_kwargs(call);
}

static bool is_gradient(ls_section section) {
    return section == LS_IN_ARG_GRADIENTS || section == LS_IN_KWARG_GRADIENTS;
}

static const ls_value *call_of(const ls_place *place, const ls_value *call) {
    return place->step ? ls_turn_call(ls_item(ls_call_args(call), place->turn)) : call;
}

static const ls_parameter *parameter_at(const ls_place *place, const ls_pair *pair,
                                        size_t position) {
    if (place->step) return &place->step->signature->parameters[position];
    return place->key ? NULL : ls_pair_parameter(pair, position);
}

ls_value *ls_place_in_call(const ls_place *place, const ls_value *call) {
    const ls_value *section = section_of(call_of(place, call), place->section);
    return place->key ? ls_lookup(section, place->key) : ls_item(section, place->position);
}

ls_value *ls_place_in(const ls_place *place, const ls_outcome *outcome) {
    if (place->section == LS_IN_RESULT && place->step) return ls_item(outcome->result, place->turn);
    if (place->section == LS_IN_RESULT)
        return place->key ? ls_lookup(outcome->result, place->key) : outcome->result;
    return ls_place_in_call(place,
                            is_gradient(place->section) ? outcome->gradients : outcome->after);
}

static void empty(ls_places *places) {
    for (size_t i = 0; i < places->count; i++) {
        free(places->items[i].own_name);
        ls_value_free(places->items[i].values[LS_REFERENCE]);
        ls_value_free(places->items[i].values[LS_CANDIDATE]);
    }
    places->count = 0;
}

void ls_places_clear(ls_places *places) {
    empty(places);
    free(places->items);
    *places = (ls_places){0};
}

typedef struct collector {
    ls_places *places;
    const ls_pair *pair;
    const ls_request *request;
    const ls_outcome *outcomes[LS_SIDES];
    ls_error *error;
} collector;

/* Only callbacks can add and remove globals. Any other side simply has its own set. */
static bool globals_must_pair_up(const ls_pair *pair) {
    return ls_side_has(pair, LS_REFERENCE, LS_HAS_FRAME_GLOBALS) &&
           ls_side_has(pair, LS_CANDIDATE, LS_HAS_FRAME_GLOBALS);
}

/* "y[update #3]", which a pattern takes for a part of y. */
static bool give_name_in_turn(ls_place *place) {
    const char *name = place->section == LS_IN_RESULT
                           ? "result"
                           : place->step->signature->parameters[place->position].name;
    place->own_name = place->step->repeats
                          ? ls_format("%s[%s #%zu]", name, place->step->name, place->turn + 1)
                          : ls_format("%s[%s]", name, place->step->name);
    return (place->name = place->own_name);
}

static bool give_name(ls_place *place, const ls_pair *pair) {
    if (place->step) return give_name_in_turn(place);
    const ls_parameter *parameter = place->key ? NULL : ls_pair_parameter(pair, place->position);
    if (place->section == LS_IN_RESULT)
        place->name = place->key ? ls_as_string(place->key) : "result";
    if (place->section == LS_IN_ARGS && parameter) place->name = parameter->name;
    if (place->section == LS_IN_GLOBALS && !globals_must_pair_up(pair))
        place->name = ls_as_string(place->key);
    if (place->name) return true;
    ls_text name = {0};
    if (is_gradient(place->section)) ls_text_add(&name, LS_GRADIENT_PREFIX);
    if (place->section == LS_IN_GLOBALS) {
        ls_text_add(&name, "globals[");
        ls_text_add_value(&name, place->key, 0);
        ls_text_add(&name, "]");
    } else {
        ls_text_add_argument(&name, pair, place->position, place->key);
    }
    place->name = place->own_name = ls_text_take(&name);
    return place->name;
}

static ls_status add(const collector *into, ls_place place) {
    ls_places *places = into->places;
    if (!LS_GROW(places->items, places->capacity, places->count + 1) ||
        !give_name(&place, into->pair))
        return ls_fail_memory(into->error);
    for (ls_side side = 0; side < LS_SIDES; side++)
        place.values[side] = ls_value_ref(ls_place_in(&place, into->outcomes[side]));
    places->items[places->count++] = place;
    return LS_OK;
}

static bool has_unread_result(const collector *into) {
    return into->outcomes[LS_REFERENCE]->result_is_unread ||
           into->outcomes[LS_CANDIDATE]->result_is_unread;
}

/* A result in parts has a place for each: a program's "stdout", or a joined output. */
static ls_status add_result(const collector *into, bool is_in_parts) {
    ls_place place = {
        .section = LS_IN_RESULT, .kind = LS_MISMATCH_VALUE, .is_unread = has_unread_result(into)};
    if (!is_in_parts) return add(into, place);
    for (size_t i = 0; (place.key = ls_key(into->outcomes[LS_REFERENCE]->result, i)); i++)
        LS_TRY(add(into, place));
    return LS_OK;
}

static ls_status add_argument(const collector *into, ls_place place) {
    const ls_parameter *parameter = parameter_at(&place, into->pair, place.position);
    const bool is_output = parameter && parameter->direction != LS_IN;
    if (is_output && into->request->output_gradients) return LS_OK;
    place.before = ls_place_in_call(&place, into->request->call);
    place.kind = is_output ? LS_MISMATCH_VALUE : LS_MISMATCH_SIDE_EFFECT;
    if (is_output) return add(into, place);
    place.exact =
        ls_value_identical(place.before, ls_place_in(&place, into->outcomes[LS_REFERENCE]));
    if (place.exact &&
        ls_value_identical(place.before, ls_place_in(&place, into->outcomes[LS_CANDIDATE])))
        return LS_OK;
    /* An input that is also an output is compared once, as the output. */
    size_t other;
    if (parameter &&
        ls_call_aliases(&other, call_of(&place, into->request->call), place.position) &&
        parameter_at(&place, into->pair, other)->direction != LS_IN)
        return LS_OK;
    return add(into, place);
}

static ls_status add_global(const collector *into, ls_place place) {
    const char *const *named = into->pair->criteria.options.globals;
    const char *name = ls_as_string(place.key);
    const bool is_named = named && name && ls_list_contains(named, name);
    const bool is_picked = !is_named && ls_side_has(into->pair, LS_REFERENCE, LS_PICKS_GLOBALS);
    if (named && *named && !is_named && !is_picked) return LS_OK;
    const ls_outcome *reference = into->outcomes[LS_REFERENCE];
    const ls_value *value = ls_place_in(&place, reference);
    const bool paired = value && ls_place_in(&place, into->outcomes[LS_CANDIDATE]);
    if (!paired && !globals_must_pair_up(into->pair)) return LS_OK;
    place.kind = LS_MISMATCH_GLOBAL;
    const bool may_be_new = reference->changes_state || is_picked;
    place.before = may_be_new ? ls_place_in_call(&place, into->request->call) : value;
    return add(into, place);
}

static ls_status add_gradient(const collector *into, ls_place place) {
    place.kind = LS_MISMATCH_GRADIENT;
    for (ls_side side = 0; side < LS_SIDES; side++)
        if (ls_value_kind(ls_place_in(&place, into->outcomes[side])) != LS_NULL)
            return add(into, place);
    return LS_OK;
}

/* Offers `add_one` each item that either side has in the section. */
static ls_status add_section(const collector *into, ls_section section,
                             ls_status (*add_one)(const collector *, ls_place)) {
    const ls_value *reference = NULL;
    for (ls_side side = 0; side < LS_SIDES; side++) {
        const ls_outcome *outcome = into->outcomes[side];
        const ls_value *items =
            section_of(is_gradient(section) ? outcome->gradients : outcome->after, section);
        const bool keyed = ls_value_kind(items) == LS_DICT;
        for (size_t i = keyed ? 0 : ls_length(reference); i < ls_length(items); i++) {
            const ls_value *key = keyed ? ls_key(items, i) : NULL;
            if (!key || !ls_lookup(reference, key))
                LS_TRY(add_one(into, (ls_place){.section = section, .position = i, .key = key}));
        }
        reference = items;
    }
    return LS_OK;
}

/* Against a single function, the outputs of the turns are compared once they are joined. */
static ls_status add_turns(const collector *into, const ls_sequence *sequence) {
    const bool have_returned =
        into->outcomes[LS_REFERENCE]->result && into->outcomes[LS_CANDIDATE]->result;
    if (sequence->whole && have_returned) LS_TRY(add_result(into, true));
    const ls_value *turns = ls_call_args(into->request->call);
    for (size_t i = 0; i < ls_length(turns); i++) {
        const ls_sequence_step *step = ls_turn_step(sequence, ls_item(turns, i));
        const ls_type *result = step->signature->result;
        ls_place place = {.section = LS_IN_RESULT,
                          .step = step,
                          .turn = i,
                          .kind = LS_MISMATCH_VALUE,
                          .is_unread = ls_type_is_buffer(result) && has_unread_result(into)};
        if (!sequence->whole && have_returned && result->kind != LS_TYPE_VOID)
            LS_TRY(add(into, place));
        if (!(into->pair->criteria.options.aspects & LS_CHECK_ARGUMENTS)) continue;
        for (place = (ls_place){.section = LS_IN_ARGS, .step = step, .turn = i};
             place.position < step->own_count; place.position++)
            if (!sequence->whole || step->signature->parameters[place.position].direction == LS_IN)
                LS_TRY(add_argument(into, place));
    }
    return LS_OK;
}

static ls_status require_named_globals(const collector *into) {
    const ls_pair *pair = into->pair;
    for (const char *const *name = pair->criteria.options.globals; name && *name; name++) {
        bool has[LS_SIDES];
        for (ls_side side = 0; side < LS_SIDES; side++)
            has[side] = ls_field(ls_call_globals(into->outcomes[side]->after), *name);
        if (globals_must_pair_up(pair) ? has[0] || has[1] : has[0] && has[1]) continue;
        return ls_fail(into->error, LS_E_ARGUMENT,
                       "%s has no global \"%s\" that can be compared: check the name and its type",
                       pair->names[has[LS_REFERENCE] ? LS_CANDIDATE : LS_REFERENCE], *name);
    }
    return LS_OK;
}

static bool may_have_written(const collector *into) {
    for (size_t i = 0; ls_pair_parameter(into->pair, i); i++)
        if (ls_pair_parameter(into->pair, i)->direction != LS_IN) return true;
    return into->outcomes[LS_REFERENCE]->after != into->request->call ||
           into->outcomes[LS_CANDIDATE]->after != into->request->call;
}

ls_status ls_places_collect(ls_places *places, const ls_pair *pair, const ls_request *request,
                            const ls_outcome *reference, const ls_outcome *candidate,
                            ls_error *error) {
    empty(places);
    const collector into = {places, pair, request, {reference, candidate}, error};
    const ls_type *type = pair->signature ? pair->signature->result : NULL;
    const ls_sequence *sequence = pair->signature ? pair->signature->sequence : NULL;
    if (sequence) {
        LS_TRY(add_turns(&into, sequence));
    } else if (reference->gradients && candidate->gradients) {
        LS_TRY(add_section(&into, LS_IN_ARG_GRADIENTS, add_gradient));
        LS_TRY(add_section(&into, LS_IN_KWARG_GRADIENTS, add_gradient));
    } else if (!request->output_gradients && reference->result && candidate->result &&
               !(type && type->kind == LS_TYPE_VOID)) {
        LS_TRY(add_result(&into, ls_side_has(pair, LS_REFERENCE, LS_IS_PROGRAM)));
    }
    if (pair->criteria.options.aspects & LS_CHECK_ARGUMENTS && !sequence &&
        may_have_written(&into)) {
        LS_TRY(add_section(&into, LS_IN_ARGS, add_argument));
        LS_TRY(add_section(&into, LS_IN_KWARGS, add_argument));
    }
    if (!(pair->criteria.options.aspects & LS_CHECK_GLOBALS) || request->output_gradients)
        return LS_OK;
    LS_TRY(require_named_globals(&into));
    return add_section(&into, LS_IN_GLOBALS, add_global);
}

ls_status ls_places_compare(ls_diff *diff, ls_places *places, const ls_pair *pair,
                            const ls_rules *rules, ls_error *error) {
    for (size_t i = 0; i < places->count; i++) {
        ls_place *place = &places->items[i];
        const size_t first = ls_diff_count(diff), before = first + ls_diff_omitted(diff);
        const ls_value *reference = place->values[LS_REFERENCE];
        const ls_value *candidate = place->values[LS_CANDIDATE];
        if (reference && candidate)
            LS_TRY(ls_diff_compare(diff, place->exact ? pair->criteria.exact_rules : rules,
                                   place->name, reference, candidate, error));
        else if (!ls_rules_ignore(rules, place->name))
            LS_TRY(ls_diff_add(diff, error, place->kind, place->name, "only the %s has it",
                               reference ? "reference" : "candidate"));
        place->differs = ls_diff_count(diff) + ls_diff_omitted(diff) > before;
        if (place->differs && place->kind != LS_MISMATCH_VALUE)
            ls_diff_relabel(diff, first, place->kind);
    }
    return LS_OK;
}
