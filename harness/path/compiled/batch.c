#include "path/compiled/batch.h"

#include "base/error.h"
#include "path/compiled/marshal.h"
#include "path/compiled/memory/pass.h"
#include "path/compiled/sweep.h"
#include "path/compiled/turns.h"
#include "path/coverage.h"
#include "path/trace/journal.h"
#include "value/tensor.h"
#include <string.h>

enum {
    BATCH_BYTES = 1 << 24, /* A batch that has reached this takes no further request. */
    STRING_ROOM = 1 << 12, /* For a returned string; the rest of a longer one is hashed. */
    ARRAY_ROOM = 1 << 28,  /* The most for what another returned pointer points to. */
};

_Static_assert((int)LS_ROUND_TO_ZERO == LS_HOST_TO_ZERO && (int)LS_ROUND_UP == LS_HOST_UP &&
                   (int)LS_PLACE_AT_START == LS_HOST_AT_START &&
                   (int)LS_PLACE_UNALIGNED == LS_HOST_UNALIGNED &&
                   (int)LS_TEAM_DENIED == LS_HOST_DENIED_TEAM &&
                   (int)LS_MOST_THREADS == LS_HOST_MOST_RACERS,
               "the worker's enums mirror the session's");

/* The plan of one request, while it is laid out. */
typedef struct planner {
    ls_batch *batch;
    const ls_callee *callee;
    const ls_request *request;
    ls_value *flat;
    ls_host_plan plan;
    ls_draft forward, backward;
    ls_error *error;
} planner;

static void start_pass(ls_draft *draft, planner *work, size_t pass) {
    draft->batch = work->batch;
    draft->callee = work->callee;
    draft->plan = &work->plan;
    draft->pass = &work->plan.passes[pass];
    draft->lists = &work->batch->lists[pass];
    draft->flat = work->flat;
    draft->placement = work->request->placement;
    draft->junk_count = 0;
    draft->error = work->error;
    draft->pass->first_piece = (uint32_t)work->batch->piece_count;
}

static ls_host_returning returning_of(const ls_type *result) {
    if (!ls_type_is_buffer(result)) return LS_HOST_RETURNS_BYTES;
    const bool is_string = ls_type_is_spelled(result->element, "char");
    return is_string ? LS_HOST_RETURNS_STRING : LS_HOST_RETURNS_POINTER;
}

static ls_status plan_returned_array(const planner *work, ls_host_pass *pass) {
    const ls_expr *length = work->callee->checked->result_length;
    const ls_wide size = (ls_wide)ls_pointee_size(work->callee->forward->result);
    ls_wide count = 0;
    if (!ls_expr_integer(&count, length, work->flat) || count < 0 || count > ARRAY_ROOM / size)
        return ls_fail(work->error, LS_E_ARGUMENT,
                       "result[%s] has no length for some arguments, or too great a one: bound "
                       "them with --arg",
                       ls_expr_text(length));
    pass->returning = LS_HOST_RETURNS_ARRAY;
    pass->result_room = sizeof(ls_host_pointer) + (size_t)(count * size);
    return LS_OK;
}

static ls_status finish_pass(planner *work, const ls_draft *draft, const ls_signature *signature) {
    ls_host_pass *pass = draft->pass;
    pass->argument_count = (uint32_t)signature->count;
    pass->convention = work->callee->conventions[pass - work->plan.passes];
    pass->returning = returning_of(signature->result);
    pass->result_room = signature->result->size;
    if (pass->returning != LS_HOST_RETURNS_BYTES) pass->result_room = sizeof(ls_host_pointer);
    if (pass->returning == LS_HOST_RETURNS_STRING) pass->result_room += STRING_ROOM;
    if (draft == &work->forward && pass->returning != LS_HOST_RETURNS_BYTES &&
        work->callee->checked->result_length)
        LS_TRY(plan_returned_array(work, pass));
    pass->result = ls_plan_add_output(&work->plan, pass->result_room);
    pass->changed = ls_plan_add_output(&work->plan, pass->buffer_count);
    work->plan.pass_count++;
    if (pass->link_count)
        LS_TRY(ls_batch_add_input(&pass->links, work->batch, draft->lists->links,
                                  pass->link_count * sizeof(ls_host_link), work->error));
    LS_TRY(ls_batch_add_input(&pass->arguments, work->batch, draft->arguments,
                              pass->argument_count * sizeof *draft->arguments, work->error));
    return ls_batch_add_input(&pass->buffers, work->batch, draft->lists->buffers,
                              pass->buffer_count * sizeof(ls_host_buffer), work->error);
}

static ls_status plan_setting(ls_host_setting *out, planner *work, const char *name,
                              const ls_value *value) {
    const ls_global *global = work->callee->globals, *end = global + work->callee->global_count;
    while (global < end && !(global->is_comparable && strcmp(global->name, name) == 0)) global++;
    if (global == end)
        return ls_fail(work->error, LS_E_ARGUMENT,
                       "the call sets the global %s, which %s does not have; a static one must be "
                       "named in the build options",
                       name, work->callee->name);
    out->variable = global->position;
    const bool is_raw = !global->type && ls_value_kind(value) == LS_BYTES;
    if (is_raw && ls_length(value) == global->size)
        return ls_batch_add_input(&out->input, work->batch, ls_as_string(value), global->size,
                                  work->error);
    LS_TRY(ls_batch_add_input(&out->input, work->batch, NULL, global->size, work->error));
    if (global->type && ls_type_has_only_numbers(global->type) &&
        ls_marshal(work->batch->inputs + out->input, global->size, global->type, value))
        return LS_OK;
    return ls_draft_misfit(&work->forward, name, global->type, value);
}

static ls_status plan_settings(planner *work, const ls_value *globals) {
    ls_host_setting setting;
    work->plan.setting_count = (uint32_t)ls_length(globals);
    LS_TRY(ls_batch_add_input(&work->plan.settings, work->batch, NULL,
                              ls_length(globals) * sizeof setting, work->error));
    for (size_t i = 0; i < ls_length(globals); i++) {
        const char *name = ls_as_string(ls_key(globals, i));
        LS_TRY(plan_setting(&setting, work, name ? name : "", ls_item(globals, i)));
        memcpy(work->batch->inputs + work->plan.settings + i * sizeof setting, &setting,
               sizeof setting);
    }
    return LS_OK;
}

static ls_status plan_call(planner *work) {
    const ls_callee *callee = work->callee;
    const ls_value *args = ls_call_args(work->request->call);
    if (ls_length(args) != callee->forward->count)
        return ls_fail(work->error, LS_E_SIGNATURE, "%s takes %zu arguments, not %zu", callee->name,
                       callee->forward->count, ls_length(args));
    LS_AUTO(ls_value) *flat = work->flat = ls_flat_args(callee->checked, args);
    if (!flat) return ls_fail_memory(work->error);
    start_pass(&work->forward, work, LS_HOST_FORWARD);
    LS_TRY(plan_settings(work, ls_call_globals(work->request->call)));
    LS_TRY(ls_draft_forward(&work->forward));
    LS_TRY(finish_pass(work, &work->forward, callee->forward));
    if (!work->request->output_gradients) return LS_OK;
    if (!callee->backward)
        return ls_fail(work->error, LS_E_ARGUMENT, "%s has no backward function", callee->name);
    start_pass(&work->backward, work, LS_HOST_BACKWARD);
    LS_TRY(ls_draft_backward(&work->backward, &work->forward, work->request->output_gradients));
    return finish_pass(work, &work->backward, callee->backward);
}

static ls_status plan_sequence(planner *work) {
    start_pass(&work->forward, work, LS_HOST_FORWARD);
    LS_TRY(plan_settings(work, ls_call_globals(work->request->call)));
    return ls_plan_turns(&work->plan, work->batch, work->callee, work->request, work->error);
}

ls_status ls_batch_add_plan(uint64_t *out, ls_batch *batch, const ls_callee *callee,
                            const ls_request *request, ls_error *error) {
    planner work; /* Not zeroed: its drafts are large, and this runs for every case. */
    work.batch = batch;
    work.callee = callee;
    work.request = request;
    work.error = error;
    work.flat = NULL;
    work.plan = (ls_host_plan){.reply_size = ls_batch_aligned(sizeof(ls_host_reply))};
    if (request->call) LS_TRY(callee->steps ? plan_sequence(&work) : plan_call(&work));
    size_t variables = 0;
    for (size_t i = 0; i < callee->global_count; i++) variables += 1 + callee->globals[i].size;
    work.plan.variables = ls_plan_add_output(&work.plan, variables);
    return ls_batch_add_input(out, batch, &work.plan, sizeof work.plan, error);
}

ls_status ls_batch_fill(ls_batch *batch, const ls_callee *callee, const ls_request *requests,
                        size_t count, ls_error *error) {
    batch->length = batch->reply_size = batch->piece_count = batch->job_count = 0;
    uint64_t plan = 0;
    /* Its jobs stay together, and share no plan, into which the worker writes addresses. */
    const bool is_race = requests[count - 1].race.threads;
    for (size_t i = 0; i < count && i < LS_BATCH_MOST_JOBS; i++) {
        if (batch->length + batch->reply_size >= BATCH_BYTES && !is_race) break;
        const ls_request *request = &requests[i];
        if (i == 0 || is_race || request->call != request[-1].call ||
            request->output_gradients != request[-1].output_gradients ||
            (callee->has_junk && request->placement != request[-1].placement))
            LS_TRY(ls_batch_add_plan(&plan, batch, callee, request, error));
        const uint64_t reply_size = ((const ls_host_plan *)ls_batch_at(batch, plan))->reply_size;
        batch->jobs[batch->job_count++] = (ls_host_job){
            .plan = plan,
            .reply = batch->reply_size,
            .journal = request->trace ? reply_size : 0,
            .coverage = request->coverage ? reply_size : 0,
            .timeout = request->timeout * callee->slowdown,
            .timing = request->timing,
            .rounding = (ls_host_rounding)request->rounding,
            .placement = (ls_host_placement)request->placement,
            .team = (ls_host_team)request->team,
            .race = {request->race.threads, request->race.pauses, request->race.in_turn},
            .junked = request->junked,
        };
        batch->reply_size +=
            reply_size + (request->trace ? ls_batch_aligned(sizeof(ls_journal)) : 0);
        if (request->coverage)
            batch->reply_size += ls_batch_aligned(LS_COVERAGE_SIZE(LS_MOST_FOOTPRINTS));
        if (request->sweep) LS_TRY(ls_batch_add_sweep(batch, callee, request->sweep, error));
    }
    return LS_OK;
}

void ls_batch_clear(ls_batch *batch) {
    for (size_t pass = 0; pass < LS_HOST_PASSES; pass++) {
        free(batch->lists[pass].buffers);
        free(batch->lists[pass].links);
    }
    free(batch->pieces);
    free(batch->inputs);
}
