/* The calls of a sequence. */
#include "signature/sequence/whole.h"

#include <string.h>

static const ls_sequence_step *step_named(const ls_sequence *sequence, const char *name) {
    for (size_t i = 0; name && i < sequence->count; i++)
        if (strcmp(sequence->steps[i].name, name) == 0) return &sequence->steps[i];
    return NULL;
}

const ls_sequence_step *ls_turn_step(const ls_sequence *sequence, const ls_value *turn) {
    return step_named(sequence, ls_as_string(ls_item(turn, 0)));
}

ls_value *ls_turn(const ls_sequence_step *step, ls_value *call) {
    return ls_tuple(ls_string(step->name), call);
}

ls_value *ls_call_of_turns(ls_value *turns, const ls_value *like) {
    return ls_call_from_parts(turns, ls_container(LS_DICT, 0, NULL),
                              like ? ls_value_ref(ls_call_globals(like))
                                   : ls_container(LS_DICT, 0, NULL));
}

ls_value *ls_turns_changed(const ls_sequence *sequence, const ls_value *call,
                           ls_turn_change *change, const void *user) {
    const ls_value *old = ls_call_args(call);
    LS_AUTO(ls_value) *turns = old ? ls_container_for(LS_TUPLE, ls_length(old)) : NULL;
    for (size_t i = 0; turns && i < ls_length(old); i++) {
        const ls_value *turn = ls_item(old, i);
        LS_AUTO(ls_value) *changed = change(ls_turn_step(sequence, turn), ls_turn_call(turn), user);
        ls_value *item = changed == ls_turn_call(turn)
                             ? ls_value_ref(turn)
                             : ls_tuple(ls_value_ref(ls_item(turn, 0)), LS_TAKE(changed));
        if (ls_append(turns, item) != LS_OK) return NULL;
    }
    return ls_call_of_turns(LS_TAKE(turns), call);
}

/* Ties */

bool ls_step_is_tied(const ls_sequence *sequence, const ls_sequence_step *step, size_t position) {
    const ls_parameter *parameter = &step->signature->parameters[position];
    if (position >= step->own_count) return true;
    return step->repeats && parameter->direction == LS_IN &&
           ls_whole_parameter(sequence, parameter->name) &&
           ls_whole_share(sequence, parameter->name) == LS_SHARE_SAME;
}

const ls_value *ls_first_argument(const ls_sequence *sequence, const ls_value *turns,
                                  const char *name, bool repeats) {
    for (size_t i = 0; i < ls_length(turns); i++) {
        const ls_sequence_step *step = ls_turn_step(sequence, ls_item(turns, i));
        const ls_parameter *found = step->repeats == repeats ? ls_step_parameter(step, name) : NULL;
        if (found)
            return ls_item(ls_turn_args(ls_item(turns, i)),
                           (size_t)(found - step->signature->parameters));
    }
    return NULL;
}

const ls_value *ls_tied_value(const ls_sequence *sequence, const ls_value *turns,
                              const ls_sequence_step *step, size_t position) {
    const char *name = step->signature->parameters[position].name;
    const ls_value *once = ls_first_argument(sequence, turns, name, false);
    return once ? once : ls_first_argument(sequence, turns, name, true);
}

/* Order */

/* Steps from `*next` on may still run. Neighbours that repeat stay open together. */
static bool may_come_next(const ls_sequence *sequence, const ls_sequence_step **next,
                          const ls_sequence_step *step) {
    for (const ls_sequence_step *skipped = *next; skipped < step; skipped++)
        if (!skipped->repeats) return false;
    if (step < *next) return false;
    *next = step + 1;
    while (step->repeats && *next > sequence->steps && (*next)[-1].repeats) --*next;
    return true;
}

static ls_status check_order(const ls_sequence *sequence, const ls_value *turns, ls_error *error) {
    const ls_sequence_step *next = sequence->steps, *end = next + sequence->count;
    bool has_repeat = false;
    for (size_t i = 0; i < ls_length(turns); i++) {
        const ls_sequence_step *step = ls_turn_step(sequence, ls_item(turns, i));
        if (!step || !may_come_next(sequence, &next, step))
            return ls_fail(error, LS_E_SIGNATURE, "call %zu, of %s, is out of the steps' order",
                           i + 1, step ? step->name : "no step");
        has_repeat |= step->repeats;
    }
    while (next < end && next->repeats) next++;
    if (next == end && !has_repeat && ls_whole_needs_a_piece(sequence))
        next = ls_repeated_step(sequence);
    return next == end ? LS_OK
                       : ls_fail(error, LS_E_SIGNATURE, "no call of %s is given", next->name);
}

bool ls_sequence_admits(const ls_sequence *sequence, const ls_value *call) {
    const ls_value *turns = ls_call_args(call);
    if (!turns || check_order(sequence, turns, NULL) != LS_OK) return false;
    for (size_t i = 0; i < ls_length(turns); i++) {
        const ls_value *turn = ls_item(turns, i);
        const ls_sequence_step *step = ls_turn_step(sequence, turn);
        if (!ls_signature_admits(step->signature, ls_turn_call(turn))) return false;
        for (size_t k = 0; k < step->signature->count; k++)
            if (ls_step_is_tied(sequence, step, k) &&
                !ls_value_identical(ls_item(ls_turn_args(turn), k),
                                    ls_tied_value(sequence, turns, step, k)))
                return false;
    }
    return true;
}

/* Binding */

/* The members that name parameters of the step, with what it borrows from the turns so far. */
static ls_value *call_by_name(const ls_sequence *sequence, const ls_sequence_step *step,
                              const ls_value *members, bool takes_all, const ls_value *turns) {
    LS_AUTO(ls_value) *kwargs = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0, position; i < ls_length(members); i++) {
        const char *name = ls_as_string(ls_key(members, i));
        if ((takes_all || (name && ls_signature_find(&position, step->signature, name))) &&
            ls_put(kwargs, ls_value_ref(ls_key(members, i)), ls_value_ref(ls_item(members, i))))
            return NULL;
    }
    for (size_t i = step->own_count; i < step->signature->count; i++)
        if (ls_put_field(kwargs, step->signature->parameters[i].name,
                         ls_value_ref(ls_tied_value(sequence, turns, step, i))) != LS_OK)
            return NULL;
    return ls_call_with_kwargs(ls_call_of(0, NULL), LS_TAKE(kwargs));
}

/* Consumes the call. */
static ls_status add_bound(ls_value *turns, const ls_sequence_step *step, ls_value *call,
                           ls_error *error) {
    LS_AUTO(ls_value) *given = call;
    ls_value *bound = NULL;
    const ls_status status =
        given ? ls_signature_bind(&bound, step->signature, given, error) : ls_fail_memory(error);
    if (status != LS_OK)
        ls_error_prefix(error, "call %zu, of %s", ls_length(turns) + 1, step->name);
    LS_TRY(status);
    return ls_add_item(turns, NULL, ls_turn(step, bound), error);
}

static ls_status bind_turn(ls_value *turns, const ls_sequence *sequence, const ls_value *given,
                           ls_error *error) {
    const bool is_named = ls_value_kind(given) == LS_DICT && ls_length(given) == 1;
    const ls_sequence_step *step = is_named ? step_named(sequence, ls_as_string(ls_key(given, 0)))
                                            : ls_turn_step(sequence, given);
    const ls_value *content = is_named ? ls_item(given, 0) : ls_turn_call(given);
    if (!step || ls_value_kind(content) != LS_DICT || (!is_named && !ls_call_args(content)))
        return ls_fail(error, LS_E_SIGNATURE,
                       "call %zu is not the name of a step with its arguments, as in "
                       "{\"%s\": {\"PARAMETER\": 1}}",
                       ls_length(turns) + 1, sequence->steps->name);
    if (step->own_count < step->signature->count &&
        !ls_tied_value(sequence, turns, step, step->signature->count - 1))
        return ls_fail(error, LS_E_SIGNATURE, "%s comes before the step that it depends on",
                       step->name);
    return add_bound(turns, step,
                     is_named ? call_by_name(sequence, step, content, true, turns)
                              : ls_value_ref(content),
                     error);
}

ls_status ls_sequence_bind(ls_value **out, const ls_sequence *sequence, const ls_value *call,
                           ls_error *error) {
    const ls_value *members = ls_call_kwargs(call), *listed = ls_field(members, LS_TURNS_KEY);
    const ls_value *given = ls_is_sequence(listed) ? listed : ls_call_args(call);
    LS_AUTO(ls_value) *turns = ls_container(LS_TUPLE, 0, NULL);
    for (size_t i = 0; i < ls_length(given); i++)
        LS_TRY(bind_turn(turns, sequence, ls_item(given, i), error));
    /* Arguments by name alone stand for one call of each step. */
    for (size_t i = 0; !ls_length(given) && i < sequence->count; i++) {
        const ls_sequence_step *step = &sequence->steps[i];
        LS_TRY(add_bound(turns, step, call_by_name(sequence, step, members, false, turns), error));
    }
    LS_TRY(check_order(sequence, turns, error));
    return (*out = ls_call_of_turns(LS_TAKE(turns), call)) ? LS_OK : ls_fail_memory(error);
}

static ls_value *arguments_by_name(const ls_sequence_step *step, const ls_value *call) {
    LS_AUTO(ls_value) *named = ls_container(LS_DICT, 0, NULL);
    for (size_t i = 0; i < step->own_count; i++) {
        const ls_parameter *parameter = &step->signature->parameters[i];
        size_t other;
        if ((parameter->direction != LS_OUT || ls_call_aliases(&other, call, i)) &&
            ls_put_field(named, parameter->name, ls_value_ref(ls_item(ls_call_args(call), i))))
            return NULL;
    }
    return LS_TAKE(named);
}

ls_value *ls_turns_by_name(const ls_sequence *sequence, const ls_value *call) {
    LS_AUTO(ls_value) *list = ls_container(LS_TUPLE, 0, NULL);
    for (size_t i = 0; i < ls_length(ls_call_args(call)); i++) {
        const ls_value *turn = ls_item(ls_call_args(call), i);
        const ls_sequence_step *step = ls_turn_step(sequence, turn);
        if (ls_append(list, ls_dict(ls_string(step->name),
                                    arguments_by_name(step, ls_turn_call(turn)))) != LS_OK)
            return NULL;
    }
    return LS_TAKE(list);
}

ls_status ls_sequence_keep_valid(ls_value **after, const ls_sequence *sequence,
                                 const ls_value *call, const ls_value *result, ls_error *error) {
    /* Against one function, the valid parts are cut out when the pieces are joined. */
    if (sequence->whole) return LS_OK;
    LS_AUTO(ls_value) *turns = ls_container(LS_TUPLE, 0, NULL);
    for (size_t i = 0; i < ls_length(ls_call_args(call)); i++) {
        const ls_value *before = ls_item(ls_call_args(call), i);
        const ls_sequence_step *step = ls_turn_step(sequence, before);
        LS_AUTO(ls_value) *left = ls_value_ref(ls_turn_call(ls_item(ls_call_args(*after), i)));
        if (ls_signature_has_clause(step->signature, LS_CLAUSE_VALID))
            LS_TRY(ls_signature_keep_valid(&left, step->signature, ls_turn_call(before),
                                           ls_item(result, i), error));
        LS_TRY(ls_add_item(turns, NULL, ls_turn(step, LS_TAKE(left)), error));
    }
    LS_AUTO(ls_value) *unmasked = *after;
    return (*after = ls_call_of_turns(LS_TAKE(turns), unmasked)) ? LS_OK : ls_fail_memory(error);
}
