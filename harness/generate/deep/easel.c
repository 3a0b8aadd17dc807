#include "generate/deep/easel.h"

#include "generate/sequence/turns.h"
#include <sys/param.h>

ls_status ls_easel_open(ls_easel *easel, const ls_signature *signature, ls_error *error) {
    easel->sequence = signature->sequence;
    if (!(easel->draw = ls_draw_new())) return ls_fail_memory(error);
    for (size_t i = 0; ls_signature_part(signature, i); i++) {
        ls_sketch *sketch = &easel->sketches[easel->count++];
        LS_TRY(ls_sketch_open(sketch, ls_signature_part(signature, i), easel->draw, error));
        size_t kept = 0;
        for (const ls_axis *axis = sketch->axes; axis < sketch->axes + sketch->axis_count; axis++)
            if (!easel->sequence || axis->parameter < easel->sequence->steps[i].own_count ||
                axis->parameter >= sketch->signature->count)
                sketch->axes[kept++] = *axis; /* A borrowed size is its lender's to change. */
        sketch->axis_count = kept;
        if (sketch->columns.count + sketch->axis_count > 0) continue;
        ls_sketch_clear(sketch);
        easel->sketches[--easel->count] = (ls_sketch){0};
    }
    return LS_OK;
}

void ls_easel_clear(ls_easel *easel) {
    for (size_t i = 0; i < easel->count; i++) ls_sketch_clear(&easel->sketches[i]);
    ls_draw_free(easel->draw);
    ls_value_free(easel->frame);
}

bool ls_easel_has_failed(const ls_easel *easel) {
    for (size_t i = 0; i < easel->count; i++)
        if (easel->sketches[i].failed) return true;
    return false;
}

static bool is_turn_of(const ls_easel *easel, const ls_sketch *sketch, const ls_value *turn) {
    return ls_turn_step(easel->sequence, turn)->signature == sketch->signature;
}

/* Takes the case as the frame, if the sketch's step has a turn in it. */
static bool choose_turn(ls_easel *easel, const ls_sketch *sketch, const ls_value *call) {
    const ls_value *turns = ls_call_args(call);
    size_t seen = 0;
    for (size_t i = 0; i < ls_length(turns); i++)
        if (is_turn_of(easel, sketch, ls_item(turns, i)) && ls_draw_one_in(easel->draw, ++seen))
            easel->turn = i;
    ls_value_free(easel->frame);
    easel->frame = seen ? ls_value_ref(call) : NULL;
    return seen;
}

/* The sketch then changes the second of two equal turns, so that a sequence can grow. */
static bool repeat_turn(ls_easel *easel) {
    const ls_value *old = ls_call_args(easel->frame);
    if (!ls_turn_step(easel->sequence, ls_item(old, easel->turn))->repeats) return true;
    LS_AUTO(ls_value) *turns = ls_container_for(LS_TUPLE, ls_length(old) + 1);
    for (size_t i = 0; i <= ls_length(old); i++)
        if (ls_append(turns, ls_value_ref(ls_item(old, i - (i > easel->turn)))) != LS_OK)
            return false;
    ls_value *longer = ls_call_of_turns(LS_TAKE(turns), easel->frame);
    if (!longer) return false;
    ls_value_free(easel->frame);
    easel->frame = longer;
    easel->turn++;
    return true;
}

ls_sketch *ls_easel_start_from(ls_easel *easel, const ls_value *call) {
    enum { REPEAT_RARITY = 4 };
    ls_sketch *sketch = easel->sketches;
    if (!easel->sequence) {
        ls_sketch_start_from(sketch, call);
        return sketch;
    }
    sketch += ls_draw_below(easel->draw, easel->count);
    if (!choose_turn(easel, sketch, call)) {
        ls_sketch_start(sketch, 1);
        return sketch;
    }
    if (ls_draw_one_in(easel->draw, REPEAT_RARITY)) sketch->failed |= !repeat_turn(easel);
    ls_sketch_start_from(sketch, ls_turn_call(ls_item(ls_call_args(easel->frame), easel->turn)));
    return sketch;
}

/* A few short turns, which leave the object in the middle of something. */
static ls_status draw_frame(ls_easel *easel, const ls_sketch *sketch, ls_error *error) {
    enum { ATTEMPTS = 20 };
    static const double warmth = 0.05;
    for (int i = 0; i < ATTEMPTS && !easel->frame; i++) {
        LS_AUTO(ls_value) *call = NULL;
        ls_draw_set_warmth(easel->draw, warmth);
        LS_TRY(ls_sequence_case(&call, easel->sequence, false, easel->draw, error));
        choose_turn(easel, sketch, call);
    }
    return LS_OK;
}

ls_status ls_easel_finish(ls_value **out, ls_easel *easel, ls_sketch *sketch, ls_error *error) {
    if (!easel->sequence) return ls_sketch_finish(out, sketch, error);
    *out = NULL;
    LS_AUTO(ls_value) *own = NULL;
    LS_TRY(ls_sketch_finish(&own, sketch, error));
    if (own) LS_TRY(draw_frame(easel, sketch, error));
    LS_AUTO(ls_value) *frame = LS_TAKE(easel->frame);
    if (!own || !frame) return LS_OK;
    LS_TRY(ls_turns_replacing(out, easel->sequence, frame, easel->turn, own, error));
    if (!ls_sequence_admits(easel->sequence, *out)) ls_value_free(LS_TAKE(*out));
    return LS_OK;
}

int64_t ls_easel_length(const ls_easel *easel, ls_sketch *sketch, const ls_axis *axis,
                        const ls_value *call) {
    if (!easel->sequence) return ls_axis_length(sketch, axis, call);
    const ls_value *turns = ls_call_args(call);
    int64_t most = INT64_MIN;
    for (size_t i = 0; i < ls_length(turns); i++) {
        if (!is_turn_of(easel, sketch, ls_item(turns, i))) continue;
        const int64_t length = ls_axis_length(sketch, axis, ls_turn_call(ls_item(turns, i)));
        most = MAX(most, length);
    }
    return most;
}
