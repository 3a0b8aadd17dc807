#include "path/compiled/turns.h"

#include "path/compiled/memory/draft.h"
#include "path/compiled/thunk.h"
#include "signature/sequence/sequence.h"
#include <string.h>
#include <sys/param.h>

enum { ROOM_IN_A_LIBRARY = 1 << 16, ALIGNMENT_IN_A_LIBRARY = 64 };

_Static_assert((int)LS_OBJECT_BY_ADDRESS == LS_HOST_OBJECT_BY_ADDRESS &&
                   (int)LS_OBJECT_BY_VALUE == LS_HOST_OBJECT_BY_VALUE,
               "the worker's enum mirrors the signature's");

ls_status ls_callee_add_steps(ls_callee *callee, bool is_library, ls_error *error) {
    const ls_sequence *own = callee->forward->sequence, *checked = callee->checked->sequence;
    callee->object = (ls_host_buffer){
        .size = MAX(own->object_size, is_library ? ROOM_IN_A_LIBRARY : 0),
        .alignment = MAX(own->object_alignment, is_library ? ALIGNMENT_IN_A_LIBRARY : 1)};
    if (!(callee->steps = calloc(own->count, sizeof *callee->steps))) return ls_fail_memory(error);
    for (size_t i = 0; i < own->count; i++) {
        const ls_signature *prototype = own->steps[i].prototype;
        const ls_signature *signature = checked->steps[i].signature;
        LS_TRY(ls_thunk_check(prototype->function, prototype, error));
        if (signature->count >= LS_HOST_MAX_ARGUMENTS)
            return ls_fail(error, LS_E_LIMIT, "a step may have %d parameters and borrowed sizes",
                           LS_HOST_MAX_ARGUMENTS);
        callee->steps[i] = (ls_callee){.name = prototype->function,
                                       .forward = signature,
                                       .checked = signature,
                                       .functions = callee->functions,
                                       .has_junk = callee->has_junk};
    }
    return LS_OK;
}

ls_status ls_plan_turns(ls_host_plan *plan, ls_batch *batch, const ls_callee *callee,
                        const ls_request *request, ls_error *error) {
    const ls_sequence *checked = callee->checked->sequence;
    const ls_value *turns = ls_call_args(request->call);
    plan->turn_count = (uint32_t)ls_length(turns);
    plan->object = callee->object;
    plan->current_turn = ls_plan_add_output(plan, sizeof(uint32_t));
    LS_TRY(ls_batch_add_input(&plan->turns, batch, NULL, ls_length(turns) * sizeof(ls_host_turn),
                              error));
    for (size_t i = 0; i < ls_length(turns); i++) {
        const size_t step = (size_t)(ls_turn_step(checked, ls_item(turns, i)) - checked->steps);
        const ls_sequence_step *taken = &callee->forward->sequence->steps[step];
        ls_host_turn turn = {.step = (uint32_t)step,
                             .object_at = (uint32_t)taken->object_at,
                             .use = (ls_host_object_use)taken->use,
                             .keeps_buffers = !checked->steps[step].repeats};
        ls_request own = *request;
        own.call = ls_turn_call(ls_item(turns, i));
        LS_TRY(ls_batch_add_plan(&turn.plan, batch, &callee->steps[step], &own, error));
        turn.reply = ls_plan_add_output(
            plan, ((const ls_host_plan *)ls_batch_at(batch, turn.plan))->reply_size);
        memcpy(batch->inputs + plan->turns + i * sizeof turn, &turn, sizeof turn);
    }
    return LS_OK;
}

/* `request` is for the answer to point to. */
static ls_answer answer_to_turn(ls_request *request, const ls_answer *answer, size_t position) {
    const ls_host_turn *turn =
        (const ls_host_turn *)ls_batch_at(answer->batch, answer->plan->turns) + position;
    *request = *answer->request;
    request->call = ls_turn_call(ls_item(ls_call_args(request->call), position));
    return (ls_answer){.batch = answer->batch,
                       .callee = &answer->callee->steps[turn->step],
                       .request = request,
                       .plan = ls_batch_at(answer->batch, turn->plan),
                       .reply = answer->reply + turn->reply};
}

/* Consumes the outcome. */
static ls_outcome *in_turn(ls_outcome *failed, const ls_answer *turn, size_t position) {
    LS_AUTO(ls_outcome) *outcome = failed;
    if (!outcome) return NULL;
    LS_AUTO(char) *message = outcome->message;
    outcome->message = ls_format("%s, in call %zu (%s)", message, position + 1, turn->callee->name);
    return outcome->message ? LS_TAKE(outcome) : NULL;
}

ls_outcome *ls_turns_failure(const ls_answer *answer, const ls_host_failure *failure) {
    const uint32_t position = *(const uint32_t *)(answer->reply + answer->plan->current_turn);
    if (position < answer->plan->turn_count) {
        ls_request request;
        const ls_answer turn = answer_to_turn(&request, answer, position);
        return in_turn(ls_answer_failure(&turn, failure, false), &turn, position);
    }
    if (failure->cause != LS_HOST_LEFT_BUFFER) return ls_answer_failure(answer, failure, false);
    LS_AUTO(ls_outcome) *outcome = ls_outcome_new(LS_LEFT_BUFFER);
    if (!outcome || !(outcome->at = strdup("object"))) return NULL;
    outcome->message = ls_format("wrote at byte %jd of its object, which has %ju bytes",
                                 (intmax_t)failure->offset, (uintmax_t)answer->plan->object.size);
    return outcome->message ? LS_TAKE(outcome) : NULL;
}

ls_outcome *ls_turns_outcome(const ls_answer *answer, const ls_value *committed) {
    const ls_value *given = ls_call_args(answer->request->call);
    LS_AUTO(ls_outcome) *outcome = ls_answer_returned(answer);
    LS_AUTO(ls_value) *turns = ls_container_for(LS_TUPLE, ls_length(given));
    if (!outcome || !(outcome->result = ls_container_for(LS_TUPLE, ls_length(given)))) return NULL;
    for (size_t i = 0; i < ls_length(given); i++) {
        ls_request request;
        const ls_answer turn = answer_to_turn(&request, answer, i);
        LS_AUTO(ls_outcome) *own = ls_answer_outcome(&turn, ls_call_globals(request.call));
        if (!own || own->ending != LS_RETURNED) return in_turn(LS_TAKE(own), &turn, i);
        outcome->result_is_unread |= own->result_is_unread;
        if (own->errno_after) outcome->errno_after = own->errno_after;
        ls_value *left =
            own->after == request.call
                ? ls_value_ref(ls_item(given, i))
                : ls_tuple(ls_value_ref(ls_item(ls_item(given, i), 0)), LS_TAKE(own->after));
        if (ls_append(turns, left) != LS_OK ||
            ls_append(outcome->result, LS_TAKE(own->result)) != LS_OK)
            return NULL;
    }
    outcome->after = ls_call_from_parts(LS_TAKE(turns), ls_container(LS_DICT, 0, NULL),
                                        ls_answer_globals(answer, committed));
    return outcome->after ? LS_TAKE(outcome) : NULL;
}
